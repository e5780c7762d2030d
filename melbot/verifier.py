"""Checks a Melbot certificate, with numpy alone:  python verifier.py FILE

A *position* is a set of candidates, the queries that are legal, and how many may still be asked.
A tree's *total* is the sum, over the candidates, of weight times queries asked. A *claim* says that
every tree which wins all the rounds of a position totals at least so much.

A tree asks some query, and goes on in each *group* of candidates that share a response. So a claim
holds if, for every legal query, the candidates' weight plus a bound for each group reaches it.
A group's bound is a lemma's or another claim's. Groups are smaller than what they came from, so by
induction on size all claims are true if each passes its own check, in whatever order.

The file has five parts: the games; the `Table` of their responses; the lemmas; the `Claims`, which
take the step of the induction; and the `Proof`, which plays the tree and draws the conclusion.
"""

import base64
import gzip
import json
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import count
from lzma import LZMADecompressor, LZMAError
from math import inf
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy import (
    append,
    arange,
    array,
    array_equal,
    concatenate,
    diff,
    einsum,
    empty,
    flatnonzero,
    frombuffer,
    full,
    int8,
    int64,
    ix_,
    lexsort,
    maximum,
    min_scalar_type,
    minimum,
    not_equal,
    ones,
    ones_like,
    put_along_axis,
    take_along_axis,
    uint8,
    uint16,
    uint32,
    uint64,
    unique,
    where,
    zeros,
    zeros_like,
)

FORMAT = "melbot-certificate", 2
MAX_BYTES = 1 << 30  # Of the file, once gzip is undone.
MAX_CELLS = 1 << 28  # Secrets times queries. So there are at most 2 ** 14 secrets.
MAX_MASS = 1 << 30  # The whole weights of one length together. So no total passes 2 ** 44.
MAX_CLAIMS = 1 << 24  # For one length. With the next, this bounds the memory.
MAX_MEMBERS = 1 << 29  # The candidates of all those claims.
LOST = 1 << 46  # The bound where no tree wins every round. One for each secret fits in 64 bits.
MANY = 14  # With so many unknowns, two queries might win every secret, and no bound follows.
AT_ONCE = 1 << 19  # Cells in one step: enough to hide numpy's overhead, and few for the cache.
FEW_ROWS = 80  # Up to here, as measured, comparing all pairs is faster than keeping counters.
FLOOR_TURNS = 1, 2, 3, 4  # Few groups last longer, and those get their due in a later step.
WORD = re.compile(r"[^\s_\0-\x1f\x7f-\x9f]{1,999}")  # No blank, and nothing to steer a terminal.


class Refused(Exception):
    """The file does not prove what it says."""


# 1. The games. In each, the player learns the secret's length, and wins by asking the secret.
# A response is a number here, and `secrets` holds letters, as [position, secret].


def letters(words: list[str], length: int) -> np.ndarray:
    """[position, word] Each word is cut to this length, or filled up with a letter of no word."""
    return array(words, f"U{length}").view(uint32).reshape(-1, length).T.copy()


def masks(query: str, secrets: np.ndarray) -> np.ndarray:
    """A bit for each position in which the query has the secret's letter."""
    matches = secrets == letters([query], len(secrets))
    return 2 ** arange(len(secrets), dtype=uint64) @ matches


def pegs(query: str, secrets: np.ndarray) -> np.ndarray:
    """100 for each colour in its place, and 1 for each other that is shared."""
    black = (secrets == letters([query], len(secrets))).sum(axis=0)
    shared = sum(minimum((secrets == ord(c)).sum(axis=0), query.count(c)) for c in set(query))
    return 100 * black + shared - black


def marks(query: str, secrets: np.ndarray) -> np.ndarray:
    """A digit for each letter: 2 in the right place. Then from the left, 1 while the secret has a
    copy to spare."""
    missed = secrets != letters([query], len(secrets))
    spare = {c: how_many((secrets == ord(c)) & missed).view(int8) for c in set(query)}
    digits = int64(2) * ~missed
    for at, letter in enumerate(query):
        digits[at] += missed[at] & (spare[letter] > 0)
        spare[letter] -= missed[at]
    return 3 ** arange(len(query), dtype=int64) @ digits


def mask_text(code: int, secret: str) -> str:
    return "".join(letter if code >> at & 1 else "_" for at, letter in enumerate(secret))


def pegs_text(code: int, secret: str) -> str:
    return f"{code // 100}B{code % 100}W"


def marks_text(code: int, secret: str) -> str:
    return "".join("BYG"[code // 3**at % 3] for at in range(len(secret)))


@cache
def traits(word: str) -> set[object]:
    """Such as (2, "e") for an e in that place, and "ee" for a second e. Marks tell just which of
    the query's traits the secret has: green shows the first kind, and either colour the second."""
    return {*enumerate(word), *(c * word[: at + 1].count(c) for at, c in enumerate(word))}


def hard(query: str, secret: str) -> list[Any]:
    """Greens stay in place, and every coloured letter is used again."""
    return [(trait, True) for trait in traits(query) & traits(secret)]


def ultra(query: str, secret: str) -> list[Any]:
    """A later query must be one that would have given the same marks."""
    return [(trait, trait in traits(secret)) for trait in traits(query)]


class Game(NamedTuple):
    """Once a secret has answered a query, a later query is legal if it `meets` all `demands`.
    Those depend on the secret only through its response."""

    respond: Callable[[str, np.ndarray], np.ndarray]
    text: Callable[[Any, str], str]  # A response, as a history has it.
    longest: int  # Up to so many letters, no two responses share a number.
    demands: Callable[[str, str], Iterable[Any]] | None = None
    meets: Callable[[str, Any, Any], bool] = lambda word, trait, has: (trait in traits(word)) == has


GAMES = {
    "melbot": Game(masks, mask_text, 64),
    "mastermind": Game(pegs, pegs_text, 99),
    "wordle": Game(marks, marks_text, 39),
    "wordle-hard": Game(marks, marks_text, 39, hard),
    "wordle-ultra": Game(marks, marks_text, 39, ultra),
}


# 2. The table of responses, and sets of its rows. Claims are many, so all is done for many at once.


class Sets:
    """Sets of secrets, end to end: {0, 4} and {1} have `members` 0, 4, 1 and `sizes` 2, 1.

    None is empty. Each is ascending, and so has its heaviest member first."""

    def __init__(self, members: np.ndarray, sizes: np.ndarray) -> None:
        self.members = members
        self.sizes = sizes
        self.starts = sizes.cumsum(dtype=int64) - sizes

    def take(self, chosen: Any) -> "Sets":
        sizes = self.sizes[chosen]
        shifts = self.starts[chosen] + sizes - sizes.cumsum()
        return Sets(self.members[arange(sizes.sum()) + shifts.repeat(sizes)], sizes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """[set] The sum of a value for each member."""
        return np.add.reduceat(values, self.starts, dtype=int64)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """[member] The value of its set."""
        return values.repeat(self.sizes)

    def firsts(self, chosen: Any = ...) -> Any:
        """[set] Its first member."""
        return self.members[self.starts[chosen]]

    def divide(self, labels: np.ndarray) -> "Sets":
        """Each set in parts, by a label for each member. The parts hold places in `members`.

        One sort does it. A set's start, a label and a place each fit in 20 bits: see `portions`."""
        keys = np.sort(self.spread(self.starts << 20) + labels << 20 | arange(len(labels)))
        starts = flatnonzero(diff(keys >> 20, prepend=-1))
        return Sets(keys & 0xFFFFF, diff(starts, append=len(keys)))


def portions(sizes: np.ndarray) -> list[np.ndarray]:
    """The numbers of these sets, in runs that pass `AT_ONCE` members by one set at most."""
    cuts = flatnonzero(diff(sizes.cumsum() // AT_ONCE))
    return np.split(arange(len(sizes)), cuts + 1)


class Table:
    """The game for the secrets of one length, which are its rows.

    numbers    [row] its number as a query
    labels     [row, column] 0 for a win, and otherwise a number for each response
    column_of  [query] Queries with the same labels throughout share a column, as either does what
               the other does. With demands or symmetries, each keeps its own number.
    queries    [column] its first query
    winners    [row] the column that wins it
    misses     [row, column] the positions in which the two words differ
    families   [position, row] a number for the word with that position left out
    """

    def __init__(self, proof: "Proof", numbers: list[int], images: list[list[int]]) -> None:
        self.proof = proof
        self.numbers = array(numbers)
        self.restricts = bool(proof.game.demands)
        need(not (self.restricts and images), "rules that make demands allow no symmetries")
        self.words = [proof.queries[number] for number in numbers]
        self.weights = proof.weights[numbers]
        self.has_masks = proof.game.respond is masks
        self.images = array(images, int64).reshape(len(images), len(proof.queries))
        length = len(self.words[0])
        need(length <= proof.game.longest, "the words are too long")
        need(self.weights.sum() <= MAX_MASS, "the whole weights are too large")
        self.letters = letters(self.words, length)
        labels = empty((len(proof.queries), len(numbers)), uint16)
        for number, query in enumerate(proof.queries):
            responses = proof.game.respond(query, self.letters)
            labels[number] = unique(responses, return_inverse=True)[1] + 1
        labels[numbers, range(len(numbers))] = 0
        firsts: Any = range(len(labels))
        if not (self.restricts or images):
            seen: dict[bytes, int] = {}
            firsts = [seen.setdefault(labels[number].tobytes(), number) for number in firsts]
        self.queries, self.column_of = unique(firsts, return_inverse=True)
        self.labels = labels[self.queries].T.astype(min_scalar_type(labels.max()), order="C")
        self.winners = self.column_of[numbers]
        self.asked = letters(proof.queries, length).take(self.queries, axis=1)
        if self.has_masks:
            self.misses = array([how_many(w[:, None] != self.asked) for w in self.letters.T])
            blanked = [[f"{w[:at]}_{w[at + 1 :]}" for w in self.words] for at in range(length)]
            self.families = unique(blanked, return_inverse=True)[1].reshape(length, -1)

    def mass(self, sets: Sets) -> np.ndarray:
        return sets.sum(self.weights[sets.members])

    def split(self, sets: Sets, columns: np.ndarray) -> tuple[Sets, np.ndarray]:
        """The groups that each set's query leaves, and the set from which each group comes."""
        labels = self.labels[sets.members, sets.spread(columns)]
        parts = sets.divide(labels)
        parts = parts.take(labels[parts.firsts()] > 0)
        owners = sets.starts.searchsorted(parts.firsts(), "right") - 1
        return Sets(sets.members[parts.members], parts.sizes), owners


def count_up(labels: np.ndarray) -> np.ndarray:
    """[row, ...] The *rank* of each cell: how many of the rows above it have its label there."""
    ranks = zeros(labels.shape, min_scalar_type(len(labels)))
    if len(labels) <= FEW_ROWS:
        for row in range(1, len(labels)):
            ranks[row] = how_many(labels[:row] == labels[row])
        return ranks
    kinds = int(labels.max()) + 1
    counters = zeros(labels[0].size * kinds, ranks.dtype)
    firsts = arange(0, len(counters), kinds).reshape(labels[0].shape)
    for row, own in enumerate(labels):
        cells = firsts + own
        ranks[row] = counters.take(cells)
        counters[cells] = ranks[row] + 1
    return ranks


def how_many(truths: np.ndarray) -> np.ndarray:
    """Down the first axis, in the narrowest type that holds the count, which is far the fastest."""
    return np.add.reduce(truths.view(uint8), dtype=min_scalar_type(len(truths)))


def weigh(weights: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """[set, column] From weights[member, set] and queries[member, set, column], which are bytes."""
    if (weights == weights[0]).all():
        return weights[0][:, None] * queries.sum(axis=0, dtype=uint16)
    return einsum("ms,msc->sc", weights, queries)


# 3. The lemmas, in the order of the manual. Where one takes `labels` or `ranks`, those are
# [member, set, column] for some sets of one size.


def needless(labels: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """[set, column] Whether the query wins nothing and leaves all candidates in one group.

    Cut such a query out of a tree: all later ones stay legal, and no round gets longer. So no claim
    rests on itself, and no position has a use for more queries than it has candidates."""
    return (ranks[-1] == len(ranks) - 1) & (labels[-1] > 0)


def beyond_limit(bounds: np.ndarray, mass: np.ndarray, left: np.ndarray) -> np.ndarray:
    """A tree that wins takes at most `left` queries a round. A higher bound means none does."""
    return where(bounds > mass * left, LOST, bounds)


def by_candidates(table: Table, rows: np.ndarray) -> np.ndarray:
    """[set] A bound from trying only the candidates, which are rows[member, set].

    After any other query, every round needs a second. After a candidate, all but its own do. And
    in each group all rounds but one need a third: at best, all but that of the heaviest."""
    labels = table.labels[rows[:, :, None], table.winners[rows.T]]
    weights = table.weights[rows]
    saved = weights.T - weigh(weights, count_up(labels) > 0)
    return 2 * weights.sum(axis=0) - saved.max(axis=1, initial=0)


def unknowns(table: Table, sets: Sets) -> np.ndarray:
    """[set] Under masks, the number d of positions in which its words differ.

    Then t queries win at most t ** d of them. For a response that shows k of those positions
    leaves d - k, and so by induction the groups yield at most the sum over k of
    C(d, k) * (t - 1) ** (d - k), which is t ** d. The term for k = d is one word, won or not."""
    if not table.has_masks:
        return full(len(sets.sizes), MANY)
    firsts = sets.spread(sets.firsts())
    differing = sum(sets.sum(own[sets.members] != own[firsts]) > 0 for own in table.letters)
    return minimum(differing, MANY)


def crowded(table: Table, rows: np.ndarray, ranks: np.ndarray) -> dict[int, np.ndarray]:
    """For t = 2 and 3: [member, set, column] whether its rank is t ** h or more, where its response
    leaves h of the set's unknowns hidden. By the last lemma, t more queries win only so many."""
    if not table.has_masks:
        return {}
    spelt = table.letters[:, rows.T]  # [position, set, member]
    is_known = (spelt == spelt[..., :1]).all(axis=2, keepdims=True)
    misses_first = not_equal(spelt[..., :1], table.asked[:, None], order="C")
    hidden = table.misses[rows] - how_many(misses_first & is_known)
    for_three = ((hidden == h) & (ranks >= 3**h) for h in (1, 2, 3))  # More would seldom pay.
    return {2: ranks >> hidden > 0, 3: reduce(or_, for_three)}


def reach_of(ranks: np.ndarray, is_crowded: Any) -> np.ndarray:
    """[figure, set] The *reach*: the most that any legal query does, with a win counted as a group.

    Its figures are the groups that a query makes, the candidates that it leaves outside its largest
    group, and the rounds that it and two more queries win. Two queries win no more rounds of a
    group than one query makes groups. A later position has no other candidates and no other legal
    queries, so no query does more there."""
    groups = how_many(ranks == 0).max(axis=1)
    outside_largest = len(ranks) - 1 - ranks.max(axis=0).min(axis=1)
    within_three = how_many((ranks < groups[:, None]) > is_crowded).max(axis=1)
    return array([groups, outside_largest, within_three], int64)


def most_wins(reach: np.ndarray, unknown: np.ndarray) -> Iterator[np.ndarray]:
    """For t = 1, 2 and so on: [set] the most rounds that t queries win, here or later.

    One query wins one round. With t, each group of the first yields no more than t - 1 queries win,
    and all but the largest together yield no more than the candidates that they hold."""
    groups, outside_largest, within_three = reach
    groups = minimum(groups, 2**unknown)
    won = ones_like(groups)
    for turn in count(2):
        yield won
        powers = array([min(turn**d, 2**MANY) for d in range(MANY + 1)])
        won = minimum(won + minimum((groups - 1) * won, outside_largest), powers[unknown])
        if turn == 3:
            won = minimum(won, within_three)


def ranks_in_families(table: Table, sets: Sets) -> np.ndarray:
    """[member] Under masks, how many earlier members of its set are in its *family*.

    The words of a family differ at only one position, so t queries win at most t of them. Families
    must not overlap, so each word joins only its largest; of equals, the leftmost."""
    ranks = zeros(len(sets.members), int64)
    if table.has_masks:
        largest, chosen, sizes = zeros((3, len(ranks)), int64)
        for families in table.families.take(sets.members, axis=1):
            kin = sets.divide(families)
            sizes[kin.members] = kin.spread(kin.sizes)
            chosen = where(sizes > largest, families, chosen)
            largest = maximum(sizes, largest)
        kin = sets.divide(chosen)
        ranks[kin.members] = arange(len(ranks)) - kin.spread(kin.starts)
    return ranks


def by_turns(table: Table, sets: Sets, left: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """[set] A total is the sum, over the turns, of the weight that is still in play.

    That is least if the heaviest are won first. For each turn, take what `most_wins` shows of it
    or what the families do, whichever is more."""
    weights = table.weights[sets.members]
    ranks = ranks_in_families(table, sets)
    running = append(0, weights.cumsum())
    ends = sets.starts + sets.sizes
    totals = sets.sum(weights)
    lost = left < 1
    for turn, won in enumerate(most_wins(reach, unknowns(table, sets)), 1):
        unwon = running[ends] - running[minimum(sets.starts + won, ends)]
        in_play = maximum(unwon, sets.sum(weights * (ranks >= turn)))
        goes_on = (won < sets.sizes) | (in_play > 0)
        if not goes_on.any():
            break
        totals += in_play
        lost |= goes_on & (turn >= left)
    return where(lost, LOST, totals)


def dominated(own: np.ndarray, answered: np.ndarray) -> Any:
    """Whether the query with labels own[member] wins nothing, and each group of some query with
    labels answered[member, column] lies within one of its groups.

    Take a tree that asks it, and ask the finer query in its place. In each group, play on as the
    tree did in the group that holds it. No round gets longer. But what follows must stay legal, so
    this does not hold where the rules make demands."""
    for row, label in enumerate(own):
        joins_another = answered[own != label] == answered[row]
        answered = answered[:, ~joins_another.any(axis=0)]
    return own.all() and answered.size > 0


def is_symmetry(table: Table, image: np.ndarray) -> bool:
    """Whether it permutes the queries, maps the secrets to secrets of the same weight, and maps
    each query's groups into those of its image, and so onto them."""
    rows = image[table.winners] - table.winners[0]
    if not (is_permutation(image) and is_permutation(rows)):
        return False
    labels = table.labels
    moved = labels[rows].take(image, axis=1)
    if not array_equal(moved, labels):  # Then the groups may still be the same, under other labels.
        renamed = empty((len(rows) + 1, len(image)), labels.dtype)
        put_along_axis(renamed, labels, moved, axis=0)
        labels = take_along_axis(renamed, labels, axis=0)
    return array_equal(moved, labels) and array_equal(table.weights[rows], table.weights)


def mirrored(table: Table, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """[column] Whether a symmetry that maps the candidates onto themselves maps it to an earlier
    query. Each tree that starts with the one then has an equal that starts with the other."""
    candidates = table.winners[rows]
    fitting = flatnonzero((np.sort(table.images[:, candidates]) == candidates).all(axis=1))
    return (table.images[ix_(fitting, columns)] < columns).any(axis=0)


def unrounded(bound: int, given: list[Fraction], whole: list[int], left: int) -> Any:
    """From a bound under whole weights to one under those given. Each given weight is a unit times
    the whole one, plus an error, and a tree counts that error between 1 and `left` times."""
    if bound == LOST:
        return inf
    unit = given[0] / (whole[0] or 1)
    errors = [weight - unit * units for weight, units in zip(given, whole, strict=True)]
    return max(unit * bound + sum(min(error, error * left) for error in errors), Fraction())


# 4. The claims.


class Claims(Table):
    """A table, with the claims about it. Each has its entry in `sets`, `bounds` and `left`.

    Where the rules make demands, it also has one in `ways`: its legal queries are those that
    remain once its first candidate has answered these. Any claim may be stated, since each is
    checked. So nothing in how the file names a claim's candidates needs to be trusted."""

    sets: Sets
    bounds: np.ndarray
    left: np.ndarray

    def __init__(self, proof: "Proof", length: int) -> None:
        own = proof.file["proofs"][str(length)]
        super().__init__(proof, proof.lengths[length], own["symmetries"])
        self._read_listed(own["claims"])
        for number, packed in enumerate(own["generations"], 1):
            with within(f"generation {number}"):
                self._read_generation(packed)
        self.left = minimum(self.left, self.sets.sizes)  # See `needless`.
        # Equal sets have equal prints, and sets with equal prints have the same size.
        self._keys = np.random.default_rng(0).integers(1 << 46, 1 << 46 | 1 << 32, len(self.words))
        prints = concatenate([self._print(self.sets.take(p)) for p in portions(self.sets.sizes)])
        self._by_print = prints.argsort()
        self._prints = append(prints[self._by_print], 1 << 62)  # No search passes the last.

    def _print(self, sets: Sets) -> np.ndarray:
        return sets.sum(self._keys[sets.members])

    def _read_listed(self, claims: list[Any]) -> None:
        first = self.numbers[0]
        last = self.numbers[-1]
        members = []
        figures = []
        self.ways = []
        for number, (bound, left, candidates, asked) in enumerate(claims):
            with within(f"claim {number}"):
                rows = {whole(n, first, last) - first for n in candidates}
                members += sorted(rows)
                figures.append((bound_of(bound), whole(left), whole(len(rows), 1)))
                self.ways.append([*map(whole, asked)])
        self.bounds, self.left, sizes = array(figures, int64).reshape(-1, 3).T
        self.sets = Sets(array(members, uint16), sizes)

    def _read_generation(self, packed: str) -> None:
        """Each claim is about those candidates of an earlier claim, its parent, that answer a query
        as its witness does."""
        content = LZMADecompressor().decompress(base64.b64decode(packed), 20 * MAX_CLAIMS)
        # Each claim has five numbers of four bytes.
        steps, queries, witnesses, left, bounds = frombuffer(content, "<u4").reshape(5, -1)
        need(len(self.bounds) + len(bounds) <= MAX_CLAIMS, "there are too many claims")
        parents = steps.cumsum()
        members = [self.sets.members]
        sizes = [self.sets.sizes]
        for some in portions(self.sets.sizes[parents]):
            sets = self.sets.take(parents[some])
            columns = self.column_of[queries[some]]
            wanted = sets.spread(self.labels[witnesses[some], columns])
            kept = self.labels[sets.members, sets.spread(columns)] == wanted
            members.append(sets.members[kept])
            sizes.append(sets.sum(kept))
            need(sizes[-1].all(), "a claim has no candidates")
            need(sum(map(len, members)) <= MAX_MEMBERS, "the claims have too many candidates")
        self.sets = Sets(concatenate(members), concatenate(sizes))
        self.bounds = append(self.bounds, bounds)
        self.left = append(self.left, left)
        if self.restricts:
            self.ways += [[*self.ways[p], q] for p, q in zip(parents, queries, strict=True)]

    def legal(self, claim: int) -> np.ndarray:
        return self.proof.legal(self.ways[claim], self.words[self.sets.firsts(claim)])

    def claimed(self, sets: Sets, left: np.ndarray, legal: Callable[[int], Any]) -> np.ndarray:
        """[set] The best claim on just that set, whose queries are `legal(set)`; or else 0.

        More queries, legal or left, never do harm, so a claim that has more applies too.
        A print only finds a claim. Its members are then compared one by one."""
        prints = self._print(sets)
        bounds = zeros_like(prints)
        sought = arange(len(prints))
        places = self._prints.searchsorted(prints)
        while (found := self._prints[places] == prints[sought]).any():
            sought = sought[found]
            places = places[found]
            claims = self._by_print[places]
            ours = sets.take(sought)
            applies = ours.sum(ours.members != self.sets.take(claims).members) == 0
            applies &= self.left[claims] >= minimum(left[sought], ours.sizes)
            for at in flatnonzero(applies & self.restricts):
                applies[at] = (self.legal(claims[at]) >= legal(sought[at])).all()
            maximum.at(bounds, sought, self.bounds[claims] * applies)
            places += 1
        return beyond_limit(bounds, self.mass(sets), left)

    def check(self, share: int = 0, shares: int = 1) -> None:
        """All is true once each of the shares has passed."""
        for number in range(share, len(self.images), shares):
            need(is_symmetry(self, self.images[number]), f"symmetry {number} is false")
        own = arange(share, len(self.bounds), shares)
        # A claim in hand takes a byte for each column, and about 32 for each candidate.
        for some in portions(self.sets.sizes[own] + len(self.queries) // 32):
            for claim, column in self.unanswered(own[some]):
                query = self.proof.queries[self.queries[column]]
                raise Refused(f"claim {claim} does not follow if {query} is asked")

    def unanswered(self, claims: np.ndarray) -> Iterator[tuple[int, int]]:
        """Each of these claims with each column for which it does not follow.

        A column is in doubt until one of four steps answers it, the cheapest first."""
        sets = self.sets.take(claims)
        left = self.left[claims]
        goals = minimum(self.bounds[claims], self.mass(sets) * left + 1)  # See `beyond_limit`.
        # First, a floor for every query.
        doubtful = zeros((len(claims), len(self.queries)), bool)
        reach = ones((3, len(claims)), int64)
        for batch in self._batches(sets.sizes, goals):
            reach[:, batch], doubtful[batch] = self._survey(claims[batch], goals[batch])
        # Second, a bound for the position as a whole.
        some = flatnonzero(doubtful.any(axis=1))
        holds = by_turns(self, sets.take(some), left[some], reach[:, some]) >= goals[some]
        doubtful[some[holds]] = False
        # Third, a bound for each group.
        places, columns = doubtful.nonzero()
        for some in portions(sets.sizes[places]):
            at = places[some]
            tried = columns[some]
            doubtful[at, tried] = self._totals(claims[at], tried, reach[:, at]) < goals[at]
        # Last, another query that does as well.
        for place in flatnonzero(doubtful.any(axis=1)):
            rows = sets.take([place]).members
            columns = flatnonzero(doubtful[place])
            labels = self.labels[rows]
            answered = labels[:, ~doubtful[place]]
            for column in columns[~mirrored(self, rows, columns)]:
                if self.restricts or not dominated(labels[:, column], answered):
                    yield claims[place], column

    def _batches(self, sizes: np.ndarray, goals: np.ndarray) -> list[np.ndarray]:
        """Claims that have the same size and the same legal queries, with like goals together."""
        order = lexsort((goals, sizes))
        steps = sizes[order].cumsum() * len(self.queries) // AT_ONCE
        starts = diff(sizes[order] + steps, prepend=0) + self.restricts
        return np.split(order, flatnonzero(starts))[1:]

    def _survey(self, claims: np.ndarray, goals: np.ndarray) -> tuple[Any, Any]:
        """Their reach, and [claim, column] whether the query's floor leaves the goal in doubt.

        The floor charges a candidate this query, the next unless it is won, and one more for each
        turn by which `most_wins` cannot have come to its rank in its group."""
        sets = self.sets.take(claims)
        left = self.left[claims, None]
        rows = sets.members.reshape(len(claims), -1).T
        if (goals <= 2 * self.mass(sets)).all() and (by_candidates(self, rows) >= goals).all():
            return 1, False
        labels = self.labels[rows]
        legal = ones(len(self.queries), bool)
        if self.restricts:
            legal = self.legal(claims[0])
            legal[self.winners[rows]] = True  # More queries can only lower a bound.
            labels = labels.compress(legal, axis=2)
        ranks = count_up(labels)
        is_crowded = crowded(self, rows, ranks)
        reach = reach_of(ranks, is_crowded.get(2, False))
        hopeless = needless(labels, ranks)
        charges = 1 + (labels > 0).view(uint8)
        for turn, won in zip(FLOOR_TURNS, most_wins(reach, unknowns(self, sets)), strict=False):
            outlasts = ranks >= minimum(won, len(rows)).astype(ranks.dtype)[:, None]
            if turn in is_crowded:
                outlasts |= is_crowded[turn]
            charges += outlasts.view(uint8)
            hopeless |= outlasts.any(axis=0) & (left <= turn + 1)
        doubtful = zeros((len(claims), len(legal)), bool)
        doubtful[:, legal] = (weigh(self.weights[rows], charges) < goals[:, None]) > hopeless
        return reach, doubtful

    def _totals(self, claims: np.ndarray, columns: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """[claim] A bound on its total if it asks its column: its weight, plus its groups'."""
        sets = self.sets.take(claims)
        groups, owners = self.split(sets, columns)
        left = self.left[claims[owners]] - 1
        totals = self.mass(sets)

        def legal(group: int) -> np.ndarray:
            owner = owners[group]
            secret = self.words[groups.firsts(group)]
            return self.legal(claims[owner]) & self.proof.legal([columns[owner]], secret)

        by_lemmas = by_turns(self, groups, left, reach[:, owners])
        np.add.at(totals, owners, maximum(by_lemmas, self.claimed(groups, left, legal)))
        return totals


# 5. The conclusion.


class Proof:
    """A certificate. Its `verdict` is true if the `claims` of each length pass their `check`.

    Words are numbered as it lists the queries. The secrets that fit the history, `live`, come
    first, and `lengths` has their numbers for each length."""

    def __init__(self, file: dict[str, Any], games: dict[str, Game] = GAMES) -> None:
        need((file["format"], file["version"]) == FORMAT, "not of version 2: try `melbot verify`")
        need(file["rules"] in games, f"it is about {file['rules']!r:.80}: give those --rules")
        self.file = file
        self.game = games[file["rules"]]
        self.meeting = lru_cache(1 << 12)(self._meeting)  # Wordle has a few hundred demands.
        self.claims = lru_cache(1)(partial(Claims, self))  # Only one length's are in memory.
        with within("the lists"):
            self.spelling = Spelling(file)
            self.queries = self.spelling.coded(file["queries"])
            self.secrets = self.spelling.coded(file["secrets"])
            need(len(self.secrets) * len(self.queries) <= MAX_CELLS, "they are too long")
        self.numbers = {query: number for number, query in enumerate(file["queries"])}
        with within("the history and the limit"):
            self._read_history(file["history"])
            self.left = whole(file["limit"], len(self.history) + 1, MAX_MASS) - len(self.history)
        with within("the weights"):
            self._read_weights(file["weights"] or [1] * len(self.secrets), file["whole_weights"])

    def _read_history(self, history: list[list[str]]) -> None:
        self.history = [self.spelling.coded([query])[0] for query, _ in history]
        fit = self.secrets
        lengths = set(map(len, self.secrets + self.queries + self.history))
        need(len(lengths) == 1 or self.game.respond not in (marks, pegs), "words differ in length")
        for query, (_, response) in zip(self.history, history, strict=True):
            said = {s: self.game.respond(query, letters([s], len(s))).item() for s in fit}
            texts = {s: self.spelling.text(self.game.text(said[s], s)) for s in fit}
            fit = [s for s in fit if s != query and texts[s] == response]
        self.live = self.queries[: len(fit)]
        self.lengths = defaultdict(list)
        need(fit and set(fit) == set(self.live), "the queries do not start with the candidates")
        for number, secret in enumerate(self.live):
            self.lengths[len(secret)].append(number)
        need(len(self.lengths) == 1 or not history, "secrets of several lengths fit")

    def _read_weights(self, given: list[float], units: list[int]) -> None:
        need(all(type(w) in (int, float) and 0 <= w < 1e300 for w in given), "one is unusable")
        self.given = {s: Fraction(str(w)) for s, w in zip(self.secrets, given, strict=True)}
        order = [(len(s), -whole(w)) for s, w in zip(self.live, units, strict=True)]
        need(order == sorted(order), "the candidates are not by length, and then heaviest first")
        self.weights = array(units, int64)

    def _meeting(self, *demand: Any) -> np.ndarray:
        return array([self.game.meets(word, *demand) for word in self.queries], bool)

    def legal(self, asked: list[int], secret: str) -> np.ndarray:
        """[query] Whether it is legal once this secret has answered the history, and then these."""
        legal = ones(len(self.queries), bool)
        for query in self.history + [self.queries[number] for number in asked]:
            for demand in self.game.demands(query, secret) if self.game.demands else ():
                legal &= self.meeting(*demand)
        return legal

    def number(self, word: str) -> int:
        need(word in self.numbers, f"{word!r:.80} is not among the queries")
        return self.numbers[word]

    def verdict(self) -> dict[str, Any]:
        """Play the tree, and see that the claims lead to the bounds which the file states."""
        won: dict[str, int] = {}
        least: Any = 0
        is_tight = False  # Whether it is shown that no tree wins with one query fewer.
        for length in self.lengths:
            with within(f"length {length}"):
                claims = self.claims(length)
                own = self.file["lengths"][str(length)]
                opening = [*map(self.number, own["opening"])]
                bound = bound_of(own["bound"])
                start = Position(claims, arange(len(claims.words)), [], opening)
                need(start.least(self.left) >= bound, "the claims do not lead to the bound")
                is_tight |= start.least(self.left - 1) >= LOST
                with within("the tree"):
                    won |= start.play(own["tree"], self.left)
            given = [*map(self.given.__getitem__, claims.words)]
            least += unrounded(bound, given, claims.weights.tolist(), self.left)
        total = sum(won.get(secret, self.left) for secret in self.live)
        need(total == self.file["total"], f"the tree totals {total}, not what the file says")
        weighted = sum(self.given[secret] * won.get(secret, self.left) for secret in self.live)
        lost = len(self.live) - len(won)
        return {
            "total": total,
            "weighted_total": plain(weighted),
            "lower_bound": plain(least),
            "lost": lost,
            "impossible": least == inf,
            "proven": least == weighted and not lost,
            "worst_proven": is_tight and not lost,
        }


class Position:
    """One that the tree or the opening reaches: the candidates' rows, the queries asked since the
    history, and the rest of the opening. That ends where its next word is illegal."""

    def __init__(self, claims: Claims, rows: Any, asked: list[int], opening: list[int]) -> None:
        self.claims = claims
        self.rows = rows
        self.asked = asked
        self.legal = claims.proof.legal(asked, claims.words[rows[0]])
        self.opening = opening if opening and self.legal[opening[0]] else []

    def split(self, query: int) -> list["Position"]:
        """The groups, in the order of their first members."""
        labels = self.claims.labels[self.rows, self.claims.column_of[query]]
        groups = [self.rows[labels == label] for label in dict.fromkeys(labels) if label]
        return [
            Position(self.claims, own, [*self.asked, query], self.opening[1:]) for own in groups
        ]

    def least(self, left: int) -> int:
        """A bound for the trees that ask the opening."""
        alone = Sets(self.rows, array([len(self.rows)]))
        mass = self.claims.mass(alone).item()
        if not left:
            return LOST
        if self.opening:
            return mass + sum(below.least(left - 1) for below in self.split(self.opening[0]))
        return max(mass, self.claims.claimed(alone, array([left]), lambda _: self.legal).item())

    def play(self, tree: Any, left: int) -> dict[str, int]:
        """The queries taken by each round that is won. A tree is empty, or else a query and then a
        tree for each of its groups."""
        if not tree:
            return {}
        word, *branches = tree
        query = self.claims.proof.number(word)
        is_allowed = left and self.legal[query] and self.opening[:1] in ([], [query])
        need(is_allowed, f"the limit, the rules or the opening forbid its query {word}")
        groups = self.split(query)
        need(len(groups) == len(branches), f"its branches do not fit the groups of {word}")
        won = (
            {self.claims.proof.queries[query]: 1} if query in self.claims.numbers[self.rows] else {}
        )
        for below, branch in zip(groups, branches, strict=True):
            won |= {secret: turns + 1 for secret, turns in below.play(branch, left - 1).items()}
        return won


# Reading the file, and saying what it shows.


def need(condition: object, failure: str) -> None:
    if not condition:
        raise Refused(failure)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Whatever is wrong in this part of the file leads to a refusal that names it."""
    try:
        yield
    except Refused as refusal:
        raise Refused(f"{place}: {refusal}") from refusal.__cause__
    except KeyError as error:
        raise Refused(f"{place}: the field {error} is missing") from error
    except (ArithmeticError, IndexError, RecursionError, TypeError, ValueError, LZMAError) as error:
        raise Refused(f"{place}: a value is out of range, or of the wrong kind or size") from error


def whole(number: Any, low: int = 0, high: int = LOST - 1) -> int:
    if type(number) is not int or not low <= number <= high:
        raise Refused(f"{number!r:.40} is not a whole number from {low:,} to {high:,}")
    return number


def bound_of(stated: Any) -> int:
    return LOST if stated is None else whole(stated)


def words(listed: list[str]) -> list[str]:
    for word in listed:
        need(WORD.fullmatch(word), f"{word!r:.80} is no word")
    need(len(set(listed)) == len(listed), "a word stands twice")
    return list(listed)


class Spelling:
    """The file's `letters` split each word that has a letter of several characters. Each of those
    gets a character that no word has, so all the rest may take a character for a letter."""

    def __init__(self, file: dict[str, Any]) -> None:
        splits = [[words([letter])[0] for letter in own] for own in file.get("letters", ())]
        used = set("".join([*file["queries"], *file["secrets"], *map("".join, file["history"])]))
        unused = (chr(code) for code in count(0xF0000) if chr(code) not in used)
        codes = {c: next(unused) for c in sorted({c for own in splits for c in own if c[1:]})}
        self.letters = {ord(code): letter for letter, code in codes.items()}
        self.codes = {"".join(own): "".join(codes.get(c, c) for c in own) for own in splits}

    def coded(self, listed: list[str]) -> list[str]:
        return [self.codes.get(word, word) for word in words(listed)]

    def text(self, coded: str) -> str:
        return coded.translate(self.letters)


def is_permutation(numbers: np.ndarray) -> bool:
    return set(numbers.tolist()) == set(range(len(numbers)))


def plain(number: Any) -> float | None:
    return None if number == inf else int(number) if number.denominator == 1 else float(number)


def read(path: str) -> Any:
    try:
        with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
        need(len(content) <= MAX_BYTES, "it holds more than 1 GiB")
        return json.loads(content)
    except (OSError, EOFError, zlib.error, RecursionError, ValueError) as error:
        raise Refused(f"cannot read it as JSON: {error}") from error


def check(path: str) -> dict[str, Any]:
    """The verdict on a file, if all of it holds."""
    with within(path):
        proof = Proof(read(path))
        for length in proof.lengths:
            with within(f"length {length}"):
                proof.claims(length).check()
        return proof.verdict()


if __name__ == "__main__":
    paths = [argument for argument in sys.argv if argument != "--json"]  # It always prints JSON.
    try:
        print(json.dumps(check(paths[-1])))
    except Refused as refusal:
        sys.exit(f"refused: {refusal}")
