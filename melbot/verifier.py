"""Checks a Melbot certificate, with numpy alone:  python verifier.py FILE [--json]

A *position* is a set of candidates, the queries that are legal, and how many may still be asked.
A tree's *total* is the sum, over the candidates, of weight times queries asked. A *claim* says that
every tree which wins all the rounds of a position totals at least so much.

A tree asks some query, and goes on in each *group* of candidates that share a response. So a claim
holds if, for every legal query, the candidates' weight plus a bound for each group reaches it.
A group's bound is a lemma's or another claim's. Groups are smaller than what they came from, so by
induction on size all claims are true if each passes its own check, in whatever order.
"""

import argparse
import gzip
import hashlib
import json
import re
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

FORMAT = "melbot-certificate", 1
MAX_BYTES = 1 << 30  # Of the file, once unpacked.
MAX_CELLS = 1 << 28  # Secrets times queries. So a secret's number fits in 16 bits.
MAX_WEIGHT = 1 << 30  # Of a whole weight. So no total leaves 64 bits.
WORD = re.compile(r"[^\s\0-\x1f\x7f-\x9f]{1,999}")  # No spaces, and nothing that steers a terminal.
LOST = float("inf")  # The bound of a position in which no tree wins every round.
Group = tuple[int, ...]  # Candidates by their numbers, ascending.


class Refused(Exception):
    """The file does not prove what it says."""


# The games. In each, the player learns the secret's length, and wins by asking the secret.


def letters(words: Any) -> np.ndarray:
    return np.array(words).view(np.uint32).reshape(len(words), -1).T.copy()  # [position, word]


def spelt(cells: np.ndarray) -> list[str]:
    return np.ascontiguousarray(cells.T, np.uint32).view(f"U{len(cells)}").ravel().tolist()


def masks(query: str, secrets: np.ndarray) -> list[str]:
    """The secret's letters that the query has in the same place, and _ for the others."""
    hidden = letters(secrets)
    asked = letters([query[: len(hidden)].ljust(len(hidden))])
    return spelt(np.where(hidden == asked, hidden, ord("_")))


def pegs(query: str, secrets: np.ndarray) -> list[str]:
    """A black peg for each colour in its place, and a white for each other that is shared."""
    hidden = letters(secrets)
    black = (hidden == letters([query])).sum(axis=0)
    shared = sum(np.minimum((hidden == ord(c)).sum(axis=0), query.count(c)) for c in set(query))
    return list(map("{}B{}W".format, black.tolist(), (shared - black).tolist()))


def marks(query: str, secrets: np.ndarray) -> list[str]:
    """Green in the right place. Then from the left, yellow while the secret has a copy to spare."""
    hidden = letters(secrets)
    missed = hidden != letters([query])
    cells = np.where(missed, ord("B"), ord("G"))
    spare = {letter: ((hidden == ord(letter)) & missed).sum(axis=0) for letter in set(query)}
    for at, letter in enumerate(query):
        cells[at, missed[at] & (spare[letter] > 0)] = ord("Y")
        spare[letter] -= missed[at]
    return spelt(cells)


@cache
def traits(word: str) -> set[object]:
    """Such as (2, "e") for an e in that place, and "ee" for a second e. Marks tell just which of
    the query's traits the secret has: green shows the first kind, and either colour the second."""
    return {*enumerate(word), *(c * word[: at + 1].count(c) for at, c in enumerate(word))}


class Game(NamedTuple):
    """Once a secret has answered a query, a later query is legal if it `meets` all `demands`."""

    respond: Callable[[str, np.ndarray], list[str]]
    demands: Callable[[str, str], Iterable[Any]] | None = None
    meets: Callable[[str, Any, Any], bool] = lambda word, trait, has: (trait in traits(word)) == has


GAMES = {
    "melbot": Game(masks),
    "mastermind": Game(pegs),
    "wordle": Game(marks),
    # Greens stay in place, and every coloured letter is used again.
    "wordle-hard": Game(marks, lambda q, secret: [(t, True) for t in traits(q) & traits(secret)]),
    # A later query must be one that would have given the same marks.
    "wordle-ultra": Game(marks, lambda q, secret: [(t, t in traits(secret)) for t in traits(q)]),
}

# The lemmas. Candidates always stand heaviest first. So if we know how many rounds can be won by
# each turn, giving the earliest wins to the first candidates bounds the total. In the array
# `places[candidate, query]`, the members of each group count up from 1, and a win has 0.


def needless(places: np.ndarray) -> np.ndarray:
    """[query] Whether it leaves all candidates in one group. Cut such a query out of a tree, and
    all later ones stay legal and no round gets longer. So no claim rests on itself, and no position
    has a use for more queries than it has candidates."""
    return places[-1] == len(places)


def most_wins(places: np.ndarray, left: int) -> list[int]:
    """[t] The most rounds that t queries win, here or in any later position.

    Later positions have no other candidates or legal queries, so no query does more there than the
    best does here. One query wins one round. With t, each group of the first query, counting its
    win as one, yields no more than t - 1 queries win; and all but the largest yield no more than
    the candidates that they hold. For t = 3 it pays to add that up for each query."""
    most_groups = int((places <= 1).sum(axis=0, dtype=np.uint16).max())
    outside_largest = len(places) - int(places.max(axis=0).min())
    within_three = int((places <= most_groups).sum(axis=0, dtype=np.uint16).max())
    wins = [0, 1]
    for turn in range(2, left + 1):
        won = wins[-1] + min((most_groups - 1) * wins[-1], outside_largest)
        wins.append(min(won, within_three if turn == 3 else len(places)))
    return wins


def places_in_families(words: list[str]) -> Iterator[int]:
    """Under masks, a query singles out at most one of a *family*: words that differ at only one
    position. So t queries win at most t of them, and we may charge the kth member k queries.
    Families must not overlap, so each word joins only its largest; of equals, the leftmost."""
    patterns = [[(word[:at], word[at + 1 :]) for at in range(len(word))] for word in words]
    sizes, joined = Counter(pattern for own in patterns for pattern in own), Counter[object]()
    for family in (max(own, key=sizes.__getitem__) for own in patterns):
        joined[family] += 1
        yield joined[family]


def by_turns(weights: np.ndarray, wins: list[int], charges: np.ndarray) -> float:
    """A total is the sum, over the turns, of the weight that is still in play. For each turn, take
    what `most_wins` shows of that or what the families' charges do, whichever is more."""
    if wins[-1] < len(weights) or charges.max() >= len(wins):
        return LOST
    return sum(int(max(weights[won:].sum(), weights @ (charges > t))) for t, won in enumerate(wins))


def mirrored(images: np.ndarray, candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """[query] Whether a symmetry that maps the candidates onto themselves maps it to an earlier
    query. Each tree that starts with the one then has an equal that starts with the other."""
    fitting = images[(np.sort(images[:, candidates]) == candidates).all(axis=1)]
    return (fitting[:, queries] < queries).any(axis=0)


def unrounded(bound: int, given: list[Fraction], whole: list[int], left: int) -> Fraction:
    """From a bound under whole weights to one under those given. Each given weight is a unit times
    the whole one, plus an error, and a tree counts that error between 1 and `left` times."""
    unit = given[0] / (whole[0] or 1)
    errors = [weight - unit * units for weight, units in zip(given, whole, strict=True)]
    return max(unit * bound + sum(min(error, error * left) for error in errors), Fraction())


class Claim(NamedTuple):
    bound: float
    left: int
    legal: int  # A bit for each query.
    candidates: Group
    mass: int  # What they weigh together.


class Proof:
    """A certificate. Its `verdict` is true if each of its `steps` passes `check`. Words are
    numbered as it lists the queries, where the secrets that fit the history, `live`, come first."""

    def __init__(self, file: dict[str, Any], games: dict[str, Game] = GAMES) -> None:
        need((file["format"], file["version"]) == FORMAT, "this is no certificate of version 1")
        need(file["rules"] in games, f"it is about {file['rules']!r:.80}: give those --rules")
        self.file, self.game, self.meeting = file, games[file["rules"]], cache(self._meeting)
        self.queries, self.secrets = words(file["queries"]), words(file["secrets"])
        need(len(self.secrets) * len(self.queries) <= MAX_CELLS, "the lists are too long")
        self.numbers = {query: number for number, query in enumerate(self.queries)}
        self._read_history(file["history"])
        self._read_weights(file["weights"], file["whole_weights"])
        self.claims = [self._read_claim(*claim) for claim in file["claims"]]
        self.claims_on = defaultdict(list)
        for claim in sorted(self.claims, reverse=True):
            self.claims_on[claim.candidates].append(claim)
        self.images = np.array(file["symmetries"], np.intp).reshape(-1, len(self.queries))
        self.steps, self.labels = len(self.claims) + len(self.images), self._tabulate()

    def _read_history(self, history: list[list[str]]) -> None:
        asked, fit, respond = [words([q])[0] for q, _ in history], self.secrets, self.game.respond
        lengths = set(map(len, self.secrets + self.queries + asked))
        need(len(lengths) == 1 or respond not in (marks, pegs), "the words differ in length")
        for query, response in history:
            fit = [s for s in fit if s != query and respond(query, np.array([s])) == [response]]
        self.live, self.starts = self.queries[: len(fit)], defaultdict(list)
        need(fit and set(fit) == set(self.live), "the queries do not start with the candidates")
        for number, secret in enumerate(self.live):
            self.starts[len(secret)].append(number)
        need(len(self.starts) == 1 or not history, "the history fits secrets of several lengths")
        self.legal = self.after((1 << len(self.queries)) - 1, asked, 0)
        self.left = whole(self.file["limit"], len(history) + 1) - len(history)

    def _read_weights(self, given: list[float] | None, units: list[int]) -> None:
        given = given or [1] * len(self.secrets)
        need(all(type(w) in (int, float) and 0 <= w < 1e300 for w in given), "a weight is unusable")
        self.given = {s: Fraction(str(w)) for s, w in zip(self.secrets, given, strict=True)}
        order = [(len(s), -whole(w, 0, MAX_WEIGHT)) for s, w in zip(self.live, units, strict=True)]
        need(order == sorted(order), "the candidates are not by length, and then heaviest first")
        self.weights = np.array(units, np.int64)

    def _read_claim(self, bound: Any, left: Any, numbers: Any, asked: Any) -> Claim:
        group = tuple(sorted({whole(number, 0, len(self.live) - 1) for number in numbers}))
        need(len(self.live[group[0]]) == len(self.live[group[-1]]), "a claim mixes lengths")
        legal = self.after(self.legal, [self.queries[whole(n)] for n in asked], group[0])
        left, mass = min(whole(left, 1), len(group)), int(self.weights.take(group).sum())
        return Claim(LOST if bound is None else whole(bound), left, legal, group, mass)

    def _tabulate(self) -> np.ndarray:
        """[secret, query] A number for each response. A win has one of its own."""
        labels = np.empty((len(self.queries), len(self.live)), np.uint16)
        for first, end in ((start[0], start[-1] + 1) for start in self.starts.values()):
            secrets = np.array(self.live[first:end])
            for number, query in enumerate(self.queries):
                responses: list[Any] = self.game.respond(query, secrets)
                if first <= number < end:
                    responses[number - first] = None
                label = {response: n for n, response in enumerate(set(responses), first)}
                labels[number, first:end] = [label[response] for response in responses]
        return labels.T.astype(np.min_scalar_type(labels.max()), order="C")

    def _meeting(self, *demand: Any) -> int:
        return sum(1 << n for n, word in enumerate(self.queries) if self.game.meets(word, *demand))

    def after(self, legal: int, asked: list[str], secret: int) -> int:
        """Those of the legal queries that still are, once this secret has answered those asked."""
        for query in asked:
            for demand in self.game.demands(query, self.live[secret]) if self.game.demands else ():
                legal &= self.meeting(*demand)
        return legal

    def split(self, group: Group, query: int) -> list[Group]:
        parts, label = defaultdict(list), self.labels[:, query].item
        for secret in group:
            parts[label(secret)].append(secret)
        return [tuple(part) for part in parts.values() if part != [query]]

    def claimed(self, group: Group, legal: int, left: int) -> float:
        """The best claim that applies. More queries, legal or left, never do harm. A bound above
        what the rounds total if each takes all the queries left shows that one of them is lost."""
        for claim in self.claims_on.get(group, ()):
            if claim.left >= min(left, len(group)) and claim.legal & legal == legal:
                return claim.bound if claim.bound <= claim.mass * left else LOST
        return 0

    def check(self, step: int) -> None:
        if (swap := step - len(self.claims)) >= 0:
            need(self.is_symmetry(self.images[swap]), f"symmetry {swap} is false")
        elif query := next(self.unanswered(claim := self.claims[step]), None):
            some = f"{self.live[claim.candidates[0]]} and {len(claim.candidates) - 1:,} more"
            what = "cannot all be won" if claim.bound == LOST else f"total {claim.bound:,} or more"
            raise Refused(f"claim {step}, that {some} {what}, does not follow if {query} is asked")

    def is_symmetry(self, image: np.ndarray) -> bool:
        """It permutes the queries, maps secrets to secrets of the same weight, and each query's
        groups into its image's, and so onto them. Rules that make demands are allowed none."""
        secrets, is_permutation = image[: len(self.live)], sorted(image) == [*range(len(image))]
        if self.game.demands or not is_permutation or secrets.max() >= len(secrets):
            return False
        moved, renamed = self.labels[secrets].take(image, axis=1), np.empty_like(self.labels)
        np.put_along_axis(renamed, self.labels, moved, axis=0)
        keeps_groups = (np.take_along_axis(renamed, self.labels, axis=0) == moved).all()
        return bool(keeps_groups and (self.weights[secrets] == self.weights).all())

    def unanswered(self, claim: Claim) -> Iterator[str]:
        """The legal queries for which the claim's bound does not follow."""
        secrets, queries = np.array(claim.candidates), members(claim.legal)
        weights, goal = self.weights[secrets], min(claim.bound, claim.mass * claim.left + 1)
        places = count_up(self.labels[np.ix_(secrets, queries) if self.game.demands else secrets])
        places[np.intersect1d(secrets, queries, assume_unique=True, return_indices=True)[1:]] = 0
        wins, names = most_wins(places, claim.left), [self.live[n] for n in claim.candidates]
        charges = places_in_families(names) if self.game.respond is masks else [1] * len(names)
        if by_turns(weights, wins, np.array([*charges])) >= goal:
            return
        # Charge the kth member of a group as many further queries as it takes to win k rounds.
        turns = np.searchsorted(wins, np.arange(len(secrets) + 1))
        more: Any = sum((places > won).view(np.uint8) for won in wins if won < len(secrets))
        totals: Any = claim.mass + sum(w * more[weights == w].sum(0, np.int64) for w in {*weights})
        winnable = places.max(axis=0) <= wins[claim.left - 1]
        doubtful = np.flatnonzero((totals < goal) & winnable & ~needless(places))
        doubtful = doubtful[~mirrored(self.images, secrets, queries[doubtful])]
        for query, total in zip(queries[doubtful].tolist(), totals[doubtful].tolist(), strict=True):
            for group in self.split(claim.candidates, query):
                if total < goal and group in self.claims_on:
                    legal = self.after(claim.legal, [self.queries[query]], group[0])
                    charged = int(self.weights.take(group) @ turns[1 : len(group) + 1])
                    total += max(self.claimed(group, legal, claim.left - 1) - charged, 0)
            if total < goal:
                yield self.queries[query]

    def least(self, group: Group, legal: int, left: int, opening: list[str]) -> float:
        """A bound for the trees that ask the opening, for as long as its next word is legal."""
        mass, asked, rest = int(self.weights.take(group).sum()), opening[:1], opening[1:]
        if not (left and asked and legal >> self.numbers[asked[0]] & 1):
            return max(mass, self.claimed(group, legal, left)) if left else LOST
        parts = self.split(group, self.numbers[asked[0]])
        below = ((part, self.after(legal, asked, part[0])) for part in parts)
        return mass + sum(self.least(*position, left - 1, rest) for position in below)

    def play(self, tree: Any, group: Group, legal: int, opening: list[str]) -> dict[int, int]:
        """The queries taken by each round that is won. A tree is empty, or else a query and then a
        tree for each of its groups, in the order of their first members."""
        if not tree:
            return {}
        query, asked = self.numbers[tree[0]], tree[:1]
        opening = opening if opening and legal >> self.numbers[opening[0]] & 1 else []
        need(legal >> query & 1 and opening[:1] in ([], asked), f"the tree may not ask {tree[0]}")
        parts, won = self.split(group, query), {query: 1} if query in group else {}
        need(len(parts) == len(tree) - 1, f"the tree's branches do not fit the groups of {tree[0]}")
        for part, branch in zip(parts, tree[1:], strict=True):
            below = self.play(branch, part, self.after(legal, asked, part[0]), opening[1:])
            won |= {secret: turns + 1 for secret, turns in below.items()}
        return won

    def verdict(self) -> dict[str, Any]:
        """Play the tree, and see that the claims lead to the bounds which the file states."""
        shown, won, bounds, is_tight = self.terms(), dict[int, int](), [], False
        for length, numbers in self.starts.items():
            own, start = self.file["lengths"][str(length)], (tuple(numbers), self.legal)
            opening = shown["openings"][str(length)] = words(own["opening"])
            won |= self.play(own["tree"], *start, opening)
            bound = LOST if own["bound"] is None else whole(own["bound"])
            reached, if_tighter = (self.least(*start, self.left - n, opening) for n in (0, 1))
            need(reached >= bound, f"the claims do not lead to the bound for length {length}")
            weights = [self.given[self.live[n]] for n in numbers], self.weights[numbers].tolist()
            bounds.append(LOST if bound == LOST else unrounded(int(bound), *weights, self.left))
            is_tight |= if_tighter == LOST
        need(max(won.values(), default=0) <= self.left, "the tree goes on past the limit")
        rounds = {secret: won.get(number, self.left) for number, secret in enumerate(self.live)}
        total, lost, least = sum(rounds.values()), len(rounds) - len(won), sum(bounds)
        need(total == self.file["total"], f"the tree totals {total:,}, not what the file says")
        weighted = sum(self.given[secret] * turns for secret, turns in rounds.items())
        shown |= {"total": total, "weighted_total": plain(weighted), "lower_bound": plain(least)}
        shown |= {"lost": lost, "impossible": least == LOST, "worst_proven": is_tight and not lost}
        return shown | {"proven": least == weighted and not lost}

    def terms(self) -> dict[str, Any]:
        shown = {"openings": {}, **{key: self.file[key] for key in ("rules", "limit", "history")}}
        weights = [f"{secret} {weight}" for secret, weight in self.given.items()]
        lists = {"secrets": self.secrets, "queries": self.queries, "weights": weights}
        return shown | {name: digest(lines) for name, lines in lists.items() if self.file[name]}


def count_up(labels: np.ndarray) -> np.ndarray:
    """[row, column] How many cells of that column, down to this one, have its label."""
    if len(labels) <= 160:  # With so few rows, it is quickest to compare every pair.
        alike = (labels[: row + 1] == labels[row] for row in range(len(labels)))
        return np.array([rows.view(np.uint8).sum(axis=0, dtype=np.uint8) for rows in alike])
    places, width = np.empty(labels.shape, np.uint16), labels.shape[1]
    seen, columns = np.zeros((int(labels.max()) + 1) * width, np.uint16), np.arange(width)
    for row, cells in enumerate(own.astype(np.intp) * width + columns for own in labels):
        places[row] = seen[cells] = seen[cells] + 1
    return places


def need(condition: object, failure: str) -> None:
    if not condition:
        raise Refused(failure)


def whole(number: Any, low: int = 0, high: int = 1 << 60) -> int:
    if type(number) is not int or not low <= number <= high:
        raise Refused(f"{number!r:.40} is not a whole number from {low:,} to {high:,}")
    return number


def words(listed: list[str]) -> list[str]:
    need(all(map(WORD.fullmatch, listed)), "a word is empty, too long or not printable")
    need(len(set(listed)) == len(listed), "a word stands twice")
    return list(listed)


def members(bits: int) -> np.ndarray:
    octets = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
    return np.flatnonzero(np.unpackbits(octets, bitorder="little").view(bool))


def digest(lines: Iterable[str]) -> dict[str, Any]:
    text = "".join(f"{line}\n" for line in sorted(lines))  # As from `LC_ALL=C sort FILE`.
    return {"count": text.count("\n"), "sha256": hashlib.sha256(text.encode()).hexdigest()}


def plain(number: Any) -> float | None:
    return None if number == LOST else int(number) if number.denominator == 1 else float(number)


def sentence(shown: dict[str, Any]) -> str:
    lists = {name: shown[name] for name in ("secrets", "weights", "queries") if name in shown}
    terms = [f"{it['count']:,} {name} (SHA-256 {it['sha256'][:16]})" for name, it in lists.items()]
    terms += [f"after {query}={response}" for query, response in shown["history"]]
    openings = {n: " then ".join(opening) for n, opening in shown["openings"].items()}
    where = " at length {}" * (len(set(openings.values())) > 1)
    terms += {f"opening with {them}{where.format(n)}": n for n, them in openings.items() if them}
    game = f"In {shown['rules']} with {', '.join(terms)}"
    wins, least = f"wins every round within {shown['limit']}", shown["lower_bound"]
    if shown["impossible"]:
        return f"{game}, no tree {wins}."
    bound = f"a {'weighted ' * ('weights' in lists)}total of at least {least:,}"
    own = "loses rounds" if shown["lost"] else f"has {shown['weighted_total']:,}"
    own += ", so it is optimal" * shown["proven"] + "; no lower limit wins" * shown["worst_proven"]
    return f"{game}, every tree that {wins} has {bound}, and the tree given {own}."


@contextmanager
def opened(path: str, games: dict[str, Game] = GAMES) -> Iterator[Proof]:
    """Within it, whatever is missing from the file or is of the wrong kind leads to `Refused`."""
    try:
        with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        need(len(content) <= MAX_BYTES, "the file holds more than 1 GiB")
        yield Proof(json.loads(content), games)
    except (OSError, EOFError, zlib.error, MemoryError) as error:
        raise Refused(f"cannot read the file: {error}") from error
    except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise Refused(f"this is no certificate, or a damaged one: {error!r:.200}") from error


def main() -> None:
    parser = argparse.ArgumentParser(description="Check a Melbot certificate.")
    parser.add_argument("file")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    arguments = parser.parse_args()
    try:
        with opened(arguments.file) as proof:
            shown = proof.verdict()
            for step in range(proof.steps):
                proof.check(step)
    except Refused as refusal:
        sys.exit(f"refused: {refusal}")
    print(json.dumps(shown) if arguments.json else sentence(shown))


if __name__ == "__main__":
    main()
