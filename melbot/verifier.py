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
import json
import re
import sys
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from gzip import GzipFile
from itertools import chain, count, repeat
from lzma import LZMADecompressor, LZMAError
from math import inf
from operator import or_
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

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
    uint64,
    unique,
    where,
    zeros,
    zeros_like,
)

FORMAT = "melbot-certificate"
VERSION = 2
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

Word: TypeAlias = tuple[str, ...]  # Its letters, of which one may have several characters.


class Refused(Exception):
    """The file does not prove what it says."""


# 1. The games. In each, the player learns the secret's length, and wins by asking the secret.


def numbered(things: Iterable[Hashable]) -> np.ndarray:
    """A number for each, in the order in which they first come: a, b, a, c gives 0, 1, 0, 2."""
    seen: dict[Hashable, int] = {}
    numbers = [seen.setdefault(thing, len(seen)) for thing in things]
    return array(numbers, min_scalar_type(len(seen)))


def letters(words: list[Word], length: int) -> np.ndarray:
    """[position, word] Each word is cut to this length, or filled up with a letter of no word."""
    return numbered(word[at : at + 1] for at in range(length) for word in words).reshape(length, -1)


class Game:
    """In the games of this file, a response is a number:

    respond  gives [secret] from the letters of query[position, 1] and secrets[position, secret]
    text     gives a response as a history has it
    longest  is up to how many letters no two responses share a number
    """

    respond: Callable[..., np.ndarray]
    text: Callable[..., str]
    longest: int
    one_length = True  # Whether all words must have the same.
    restricts = False  # Whether it makes `demands`.

    def responses(self, words: list[Word], secrets: Sequence[int]) -> Iterator[np.ndarray]:
        """For each word as the query, the responses of those words whose numbers are `secrets`."""
        spelt = letters(words, len(words[secrets[0]]))
        return map(self.respond, spelt.T[..., None], repeat(spelt.take(secrets, axis=1)))

    def said(self, query: Word, secret: Word) -> str:
        return self.text(next(self.responses([query, secret], [1])).item(), secret)

    def demands(self, query: Word, secret: Word) -> Iterable[Any]:
        """Once the secret has answered the query, a later query is legal if it `meets` all these.
        They depend on the secret only through its response."""
        return ()

    def meets(self, word: Word, demand: Any) -> bool:
        trait, is_wanted = demand
        return (trait in traits(word)) == is_wanted


class Masks(Game):
    """A bit for each position in which the query has the secret's letter."""

    longest = 64
    one_length = False

    def respond(self, query: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        return 2 ** arange(len(query), dtype=uint64) @ (secrets == query)

    def text(self, response: int, secret: Word) -> str:
        return "".join(letter if response >> at & 1 else "_" for at, letter in enumerate(secret))


def marks(query: np.ndarray, secrets: np.ndarray) -> np.ndarray:
    """[position, secret] 2 for a letter in the right place. Then from the left, 1 while the secret
    has a copy to spare."""
    missed = secrets != query
    spare = {c: how_many((secrets == c) & missed).view(int8) for c in {*query.flat}}
    digits = int64(2) * ~missed
    for at, letter in enumerate(query.flat):
        digits[at] += missed[at] & (spare[letter] > 0)
        spare[letter] -= missed[at]
    return digits


class Pegs(Game):
    """100 for each colour in its place, and 1 for each other that is shared."""

    longest = 99

    def respond(self, query: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        return array([0, 1, 100]).take(marks(query, secrets)).sum(axis=0)

    def text(self, response: int, secret: Word) -> str:
        return f"{response // 100}B{response % 100}W"


class Marks(Game):
    """A digit for the mark of each letter."""

    longest = 39

    def respond(self, query: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        return 3 ** arange(len(query), dtype=int64) @ marks(query, secrets)

    def text(self, response: int, secret: Word) -> str:
        return "".join("BYG"[response // 3**at % 3] for at in range(len(secret)))


@cache
def traits(word: Word) -> set[object]:
    """Such as (2, "e") for an e in that place, and ("e", 2) for a second e. Marks tell just which
    of the query's traits the secret has: green shows the first kind, either colour the second."""
    return {*enumerate(word), *((c, word[:end].count(c)) for end, c in enumerate(word, 1))}


class Hard(Marks):
    """Greens stay in place, and every coloured letter is used again."""

    restricts = True

    def demands(self, query: Word, secret: Word) -> Iterable[Any]:
        return zip(traits(query) & traits(secret), repeat(True))


class Ultra(Hard):
    """A later query must be one that would have given the same marks."""

    def demands(self, query: Word, secret: Word) -> Iterable[Any]:
        return [(trait, trait in traits(secret)) for trait in traits(query)]


GAMES = {
    "melbot": Masks(),
    "mastermind": Pegs(),
    "wordle": Marks(),
    "wordle-hard": Hard(),
    "wordle-ultra": Ultra(),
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

    def places(self) -> np.ndarray:
        """[member] How many come before it in its set."""
        return arange(len(self.members)) - self.spread(self.starts)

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

    Under masks, also:

    asked      [position, column] the letters of its query; `letters` has those of the rows
    misses     [row, column] in how many positions the two words differ
    families   [position, row] a number for the word with that position left out
    """

    def __init__(self, proof: "Proof", length: int, images: list[list[int]]) -> None:
        self.proof = proof
        self.numbers = numbers = proof.lengths[length]
        self.weights = proof.weights[numbers]
        self.images = array(images, int64).reshape(len(images), len(proof.queries))
        self.restricts = proof.game.restricts
        need(not (self.restricts and images), "rules that make demands allow no symmetries")
        need(length <= proof.game.longest, "the words are too long")
        need(self.weights.sum() <= MAX_MASS, "the whole weights are too large")
        labels = empty((len(proof.queries), len(numbers)), uint16)
        for number, responses in enumerate(proof.game.responses(proof.queries, numbers)):
            labels[number] = unique(responses, return_inverse=True)[1] + 1
        labels[numbers, range(len(numbers))] = 0
        keeps_all = self.restricts or images
        self.column_of = numbered(range(len(labels)) if keeps_all else map(bytes, labels))
        self.queries = unique(self.column_of, return_index=True)[1]
        self.labels = labels[self.queries].T.astype(min_scalar_type(labels.max()), order="C")
        self.winners = self.column_of[numbers]
        self.words = [proof.queries[number] for number in numbers]
        self.has_masks = isinstance(proof.game, Masks)
        if self.has_masks:
            self.asked = letters(proof.queries, length).take(self.queries, axis=1)
            self.letters = self.asked.take(self.winners, axis=1)
            self.misses = array([how_many(w[:, None] != self.asked) for w in self.letters.T])
            blanked = ((w[:at], w[at + 1 :]) for at in range(length) for w in self.words)
            self.families = numbered(blanked).reshape(length, -1)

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
        ranks[kin.members] = kin.places()
    return ranks


def by_turns(table: Table, sets: Sets, left: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """[set] A total is the sum, over the turns, of the weight that is still in play.

    That is least if the heaviest are won first. For each turn, take what `most_wins` shows of it
    or what the families do, whichever is more."""
    weights = table.weights[sets.members]
    ranks = ranks_in_families(table, sets)
    places = sets.places()
    totals = sets.sum(weights)
    lost = left < 1
    for turn, won in enumerate(most_wins(reach, unknowns(table, sets)), 1):
        unwon = sets.sum(weights * (places >= sets.spread(won)))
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


def unrounded(bound: int, given: np.ndarray, whole: np.ndarray, left: int) -> Any:
    """From a bound under whole weights to one under those given. Each given weight is a unit times
    the whole one, plus an error, and a tree counts that error between 1 and `left` times.

    Both arrays hold Python's own numbers, so nothing is rounded."""
    if bound == LOST:
        return inf
    unit = given[0] / (whole[0] or 1)
    errors = given - whole * unit
    return max(unit * bound + minimum(errors, errors * left).sum(), 0)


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
        super().__init__(proof, length, own["symmetries"])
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
        members = []
        figures = []
        self.ways = []
        for number, (bound, left, candidates, asked) in enumerate(claims):
            with within(f"claim {number}"):
                rows = set(map(self.numbers.index, candidates))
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

    def check(self, share: int, shares: int) -> None:
        """All is true once each of the shares has passed."""
        for number in range(share, len(self.images), shares):
            need(is_symmetry(self, self.images[number]), f"symmetry {number} is false")
        own = arange(share, len(self.bounds), shares)
        # A claim in hand takes a byte for each column, and about 32 for each candidate.
        for some in portions(self.sets.sizes[own] + len(self.queries) // 32):
            for claim, column in self.unanswered(own[some]):
                query = self.proof.file["queries"][self.queries[column]]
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
    """A certificate. Its `verdict` is true if each of its `lengths` passes the `check`.

    Words are numbered as it lists the queries. The secrets that fit the history, `live`, come
    first, and `lengths` has their numbers for each length. They weigh `given`, which is exact, and
    the claims use their whole `weights`."""

    def __init__(self, file: dict[str, Any], games: Mapping[str, Game] = GAMES) -> None:
        need(file["version"] == VERSION, "not of version 2: try `melbot verify`")
        need(file["rules"] in games, f"it is about {file['rules']!r:.80}: give those --rules")
        self.file = file
        self.game = games[file["rules"]]
        self.meeting = lru_cache(1 << 12)(self._meeting)  # Wordle has a few hundred demands.
        self.claims = lru_cache(1)(partial(Claims, self))  # Only one length's are in memory.
        with within("the lists"):
            self._splits = {"".join(own): own for own in file.get("letters", ())}
            need(all(map(WORD.fullmatch, chain(*self._splits.values()))), "a letter is unusable")
            self.queries = self._words(file["queries"])
            secrets = self._words(file["secrets"])
            need(len(secrets) * len(self.queries) <= MAX_CELLS, "they are too long")
        self.numbers = {query: number for number, query in enumerate(file["queries"])}
        with within("the history and the limit"):
            self._read_history(file["history"], secrets)
            self.left = whole(file["limit"], len(self.history) + 1, MAX_MASS) - len(self.history)
        with within("the weights"):
            self._read_weights(
                secrets, file["weights"] or [1] * len(secrets), file["whole_weights"]
            )

    def _words(self, listed: list[str]) -> list[Word]:
        need(len(set(listed)) == len(listed), "a word stands twice")
        return list(map(self._word, listed))

    def _word(self, text: str) -> Word:
        need(WORD.fullmatch(text), f"{text!r:.80} is no word")
        return tuple(self._splits.get(text, text))

    def _read_history(self, history: list[list[str]], fit: list[Word]) -> None:
        self.history = [self._word(query) for query, _ in history]
        lengths = set(map(len, fit + self.queries + self.history))
        need(len(lengths) == 1 or not self.game.one_length, "words differ in length")
        for query, (_, response) in zip(self.history, history, strict=True):
            fit = [s for s in fit if s != query and self.game.said(query, s) == response]
        self.live = self.queries[: len(fit)]
        need(fit and set(fit) == set(self.live), "the queries do not start with the candidates")
        sizes = list(map(len, self.live))  # `_read_weights` sees that they ascend.
        self.lengths = {n: range(bisect_left(sizes, n), bisect_right(sizes, n)) for n in sizes}
        need(len(self.lengths) == 1 or not history, "secrets of several lengths fit")

    def _read_weights(self, secrets: list[Word], given: list[float], units: list[int]) -> None:
        need(all(0 <= weight < 1e300 for weight in given), "one is unusable")
        weight_of = dict(zip(secrets, given, strict=True))
        self.given = array([Fraction(str(weight_of[secret])) for secret in self.live])
        order = [(len(s), -whole(w)) for s, w in zip(self.live, units, strict=True)]
        need(order == sorted(order), "the candidates are not by length, and then heaviest first")
        self.weights = array(units, int64)

    def _meeting(self, demand: Any) -> np.ndarray:
        return array([self.game.meets(word, demand) for word in self.queries], bool)

    def legal(self, asked: list[int], secret: Word) -> np.ndarray:
        """[query] Whether it is legal once this secret has answered the history, and then these."""
        legal = ones(len(self.queries), bool)
        for query in self.history + [self.queries[number] for number in asked]:
            for demand in self.game.demands(query, secret):
                legal &= self.meeting(demand)
        return legal

    def number(self, word: str) -> int:
        need(word in self.numbers, f"{word!r:.80} is not among the queries")
        return self.numbers[word]

    def check(self, length: int, share: int = 0, shares: int = 1) -> None:
        """The claims on this length are true once each of the shares has passed."""
        with within(f"length {length}"):
            self.claims(length).check(share, shares)

    def verdict(self) -> dict[str, Any]:
        """Play the tree, and see that the claims lead to the bounds which the file states."""
        need(len(self.file["lengths"]) == len(self.lengths), "its lengths are not the secrets'")
        won: dict[int, int] = {}
        least: Any = 0
        is_tight = False  # Whether it is shown that no tree wins with one query fewer.
        for length, numbers in self.lengths.items():
            with within(f"length {length}"):
                claims = self.claims(length)
                own = self.file["lengths"][str(length)]
                opening = [*map(self.number, own["opening"])]
                bound = bound_of(own["bound"])
                start = Position(claims, arange(len(numbers)), [], opening)
                need(start.least(self.left) >= bound, "the claims do not lead to the bound")
                is_tight |= start.least(self.left - 1) >= LOST
                with within("the tree"):
                    won.update(start.play(own["tree"], self.left))
            least += unrounded(bound, self.given[numbers], claims.weights.astype(object), self.left)
        turns = [won.get(number, self.left) for number in range(len(self.live))]
        total = sum(turns)
        need(total == self.file["total"], f"the tree totals {total}, not what the file says")
        weighted = self.given @ turns
        lost = len(turns) - len(won)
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
        asked = [*self.asked, query]
        return [Position(self.claims, rows, asked, self.opening[1:]) for rows in groups]

    def least(self, left: int) -> int:
        """A bound for the trees that ask the opening."""
        if not left:
            return LOST
        alone = Sets(self.rows, array([len(self.rows)]))
        mass = self.claims.mass(alone).item()
        if self.opening:
            return mass + sum(below.least(left - 1) for below in self.split(self.opening[0]))
        return max(mass, self.claims.claimed(alone, array([left]), lambda _: self.legal).item())

    def play(self, tree: Any, left: int) -> Iterator[tuple[int, int]]:
        """The number of each secret that is won, and the queries of its round. A tree is empty, or
        else a query and then a tree for each of its groups."""
        if not tree:
            return
        word, *branches = tree
        query = self.claims.proof.number(word)
        is_allowed = left and self.legal[query] and self.opening[:1] in ([], [query])
        need(is_allowed, f"the limit, the rules or the opening forbid its query {word}")
        groups = self.split(query)
        need(len(groups) == len(branches), f"its branches do not fit the groups of {word}")
        if query - self.claims.numbers.start in self.rows:
            yield query, len(self.asked) + 1
        for below, branch in zip(groups, branches, strict=True):
            yield from below.play(branch, left - 1)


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
    except (
        ArithmeticError,
        AttributeError,
        IndexError,
        RecursionError,
        TypeError,
        ValueError,
        LZMAError,
    ) as error:
        raise Refused(f"{place}: a value is out of range, or of the wrong kind or size") from error


def whole(number: Any, low: int = 0, high: int = LOST - 1) -> int:
    if type(number) is not int or not low <= number <= high:
        raise Refused(f"{number!r:.40} is not a whole number from {low:,} to {high:,}")
    return number


def bound_of(stated: Any) -> int:
    return LOST if stated is None else whole(stated)


def is_permutation(numbers: np.ndarray) -> bool:
    return set(numbers.tolist()) == set(range(len(numbers)))


def plain(number: Any) -> float | None:
    return None if number == inf else int(number) if number.denominator == 1 else float(number)


def read(path: str | PathLike[str]) -> dict[str, Any]:
    try:
        with Path(path).open("rb") as raw:
            is_packed = raw.peek().startswith(b"\x1f\x8b")
            content = (GzipFile(fileobj=raw) if is_packed else raw).read(MAX_BYTES + 1)
        need(len(content) <= MAX_BYTES, "it holds more than 1 GiB")
        file = json.loads(content)
    except (OSError, EOFError, zlib.error, RecursionError, ValueError) as error:
        raise Refused(f"cannot read it as JSON: {error}") from error
    need(isinstance(file, dict) and file.get("format") == FORMAT, "this is no certificate")
    return file


def check(path: str) -> dict[str, Any]:
    """The verdict on a file, if all of it holds."""
    with within(path):
        proof = Proof(read(path))
        for length in proof.lengths:
            proof.check(length)
        return proof.verdict()


if __name__ == "__main__":
    paths = [argument for argument in sys.argv if argument != "--json"]  # It always prints JSON.
    try:
        print(json.dumps(check(paths[-1])))
    except Refused as refusal:
        sys.exit(f"refused: {refusal}")
