"""Wordle and its hard mode: the rules, their marks as people write them, and the fast game."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial, reduce
from typing import Any, ClassVar

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.nodes import Nodes
from melbot.core.shortlist import (
    best_candidates,
    best_of_pool,
    pool_blocks,
    pool_scores,
    spread,
    trait_cells,
    trait_worth,
)
from melbot.rules.base import History, Rules
from melbot.rules.full_game import FullGame, Hints
from melbot.rules.notation import Notation, bare, known_length
from melbot.text import counted, quoted

GREY, YELLOW, GREEN = MARKS = "BYG"
DIGITS, SIGNS = str.maketrans(MARKS, "012"), str.maketrans(MARKS, "_o#")
LOOKS = {GREEN: "hit", YELLOW: "near", GREY: "miss"}
# Each way of writing marks: its signs for grey, yellow and green. A response keeps to one of them,
# or else a 0 typed for an o would pass for grey.
SPELLINGS = [
    ("bx_-.", "y", "g"),
    ("_-.", "o", "#"),
    ("/", "|", "+"),
    ("0", "1", "2"),
    ("⬛⬜", "🟨🟦", "🟩🟧"),
]
MEANINGS = [
    {sign: mark for mark, signs in zip(MARKS, spelling, strict=True) for sign in signs}
    for spelling in SPELLINGS
]

# Per unit of effort: the candidates and the other words shortlisted, and the words they come from.
CANDIDATES = 12
OTHERS = 48
POOL = 16384
MAX_SCORES = 1 << 20


class Wordle(Rules):
    """Each letter of the query is green (G), yellow (Y) or grey (B, for black).

    Greens are marked first. Then, from left to right, a letter is yellow while the secret has an
    unmatched copy of it. All words have one length, of up to 15 letters.

    >>> Wordle().respond("geese", "those"), Wordle().respond("sease", "essay")
    ('BBBGG', 'YYYYB')
    """

    name = "wordle"
    swap_invariant = True
    max_queries = 6
    one_length = True
    max_length = 15

    def respond(self, query: str, secret: str) -> str:
        if len(query) != len(secret):
            raise MelbotError(f"the query {query!r} does not have {len(secret)} letters")
        pairs = list(zip(query, secret, strict=True))
        unmatched = [letter for asked, letter in pairs if asked != letter]
        marks = []
        for asked, letter in pairs:
            if asked == letter:
                marks.append(GREEN)
            elif asked in unmatched:
                marks.append(YELLOW)
                unmatched.remove(asked)
            else:
                marks.append(GREY)
        return "".join(marks)


class HardWordle(Wordle):
    """Wordle in which greens stay in place and every coloured letter is used again.

    A letter that is coloured n times in one response must appear at least n times in each later
    query. Grey letters may come again, and a yellow may stay where it was.

    >>> [HardWordle().allows(query, "tarse", "BGBBY") for query in ("pagle", "paint")]
    [True, False]
    """

    name = "wordle-hard"
    swap_invariant = True

    def allows(self, query: str, earlier_query: str, response: str) -> bool:
        return broken_hint(query, earlier_query, response) is None


def broken_hint(query: str, earlier_query: str, response: str) -> str | None:
    """Why hard mode forbids `query`, if it does."""
    marked = list(zip(earlier_query, response, strict=True))
    for at, (letter, mark) in enumerate(marked):
        if mark == GREEN and query[at : at + 1] != letter:
            return f"letter {at + 1} must be {letter}"
    coloured = [letter for letter, mark in marked if mark != GREY]
    for letter in coloured:
        if query.count(letter) < (least := coloured.count(letter)):
            return f"it must contain {letter}" + (f" {least} times" if least > 1 else "")
    return None


def marks_code(response: str, length: int | None = None) -> int:
    """Marks as the integer that trees store: base 3, with the first letter most significant.

    The code does not show how many marks there were, so give the `length` that they must have.

    >>> marks_code("BBBYG")
    5
    """
    if not isinstance(response, str) or not response or response.strip(MARKS):
        raise MelbotError(f"the response {response!r} is not made of the marks B, Y and G")
    if length not in (None, len(response)):
        raise MelbotError(f"the response {response!r} does not have {length} marks")
    return int(response.translate(DIGITS), 3)


class Marks(Notation):
    """
    >>> marks = Marks(Wordle())
    >>> {marks.read_response(text, "cat", 3, []) for text in ("byg", "_ o #", "012", "⬛🟨🟩")}
    {'BYG'}
    >>> marks.known([("geese", "BYBBG")], ["elope"])
    ['_ _ _ _ e', 'has e twice (not at 2, 3)', 'no g, s']
    """

    intro = legend = "Marks: # right place, o elsewhere, _ absent."
    about = (
        "The response marks each letter of the query: green (G) if it is in the right place, "
        "yellow (Y) if the secret has it elsewhere, and grey (B) if not."
    )
    typing = "Write absent, elsewhere, right place as BYG, _o#, /|+, 012 or pasted squares."
    tiles: ClassVar[dict[str, Any]] = {
        "key": [
            [GREEN, LOOKS[GREEN], "right place"],
            [YELLOW, LOOKS[YELLOW], "elsewhere"],
            [GREY, LOOKS[GREY], "absent"],
        ],
        "other": "miss",
        "lettered": True,
        "taps": list(MARKS),
        "spellings": MEANINGS,
    }

    def read_response(self, text: str, query: str, length: int | None, words: Iterable[str]) -> str:
        marks = typed_marks(text)
        if marks is None:
            raise MelbotError(
                f"cannot read the marks {quoted(text)}: write absent, elsewhere and right place in "
                "just one of these ways: BYG, _o#, /|+, 012 or coloured squares"
            )
        if len(marks) != known_length(length):
            raise MelbotError(f"{quoted(text)} has {counted(len(marks), 'mark')}, not {length}")
        return marks

    def show(self, response: str) -> str:
        return response.translate(SIGNS)

    def looks(self, query: str, response: str) -> list[str | None]:
        return [LOOKS[mark] for mark in response]

    def known(self, history: History, candidates: Sequence[str]) -> list[str]:
        cells = [cell for turn in history for cell in enumerate(zip(*turn, strict=True))]
        greens = {at: letter for at, (letter, mark) in cells if mark == GREEN}
        placed = [greens.get(at, "_") for at in range(len(history[0][0]))]
        at_least: Counter[str] = Counter()
        for turn in history:
            at_least |= Counter(letter for letter, mark in zip(*turn, strict=True) if mark != GREY)
        # A grey letter has no more copies than were coloured.
        capped = {letter for _, (letter, mark) in cells if mark == GREY}
        facts = [" ".join(placed)]
        for letter, count in sorted(at_least.items()):
            missed = {at + 1 for at, (asked, _) in cells if asked == letter and at not in greens}
            if count > placed.count(letter) or (missed and letter not in capped):
                where = f" (not at {', '.join(map(str, sorted(missed)))})" if missed else ""
                facts.append(has_fact(letter, count, letter in capped) + where)
        done = [letter for letter in sorted(capped) if at_least[letter] == placed.count(letter)]
        facts += [f"no other {letter}" for letter in done if letter in placed]
        absent = [letter for letter in done if letter not in placed]
        return facts + ([f"no {', '.join(absent)}"] if absent else [])


class HardMarks(Marks):
    about = f"{Marks.about} Later queries must keep the greens in place and use the yellows."

    def refusal(self, query: str, earlier_query: str, response: str, cited: str) -> str:
        hint = broken_hint(query, earlier_query, response)
        return f"{query} breaks hard mode: after {earlier_query} scored {cited}, {hint}"


def typed_marks(text: str) -> str | None:
    signs = bare(unicodedata.normalize("NFKC", text))
    for meaning in MEANINGS:
        if meaning.keys() >= set(signs):
            return "".join(meaning[sign] for sign in signs)
    return None


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def has_fact(letter: str, count: int, exactly: bool) -> str:
    """That the secret has `letter` so many times, or at least so many."""
    if exactly:
        return f"has {letter} {times(count)}"
    return f"has {letter}" + (f" at least {times(count)}" if count > 1 else "")


class WordleGame(FullGame):
    """Responses are `marks_code`s.

    A word has two traits for each letter: "e in third place", which green reveals, and "a second
    e", which any colour reveals. Those are also exactly the hints that hard mode enforces.
    """

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        super().__init__(rules, queries, secret_count)
        length = len(queries[0])
        self.lengths = np.full(secret_count, length)
        self.response_bits = (3**length - 1).bit_length()
        self._response_type = np.min_scalar_type(3**length - 1)
        self._letters = letter_matrix(queries, word_lengths(queries), length).T.copy()
        self._traits = word_traits(self._letters)
        self._trait_count = int(self._traits.max()) + 1
        self._pools: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    @staticmethod
    def can_play(rules: Rules) -> bool:
        return rules.one_length and rules.max_length <= Wordle.max_length

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return partial(marks_code, length=length)

    def responses(self, queries: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        return self._marks(self._letters.take(queries, axis=1), self._letters.take(secrets, axis=1))

    def row_maker(self, queries: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The marks that a letter earns depend only on its places in the query and in the secret.

        So a secret's row is the sum of a row for each of its letters, and those recur. A set of
        places is a number with a bit for each position.
        """
        asked = self._letters.take(queries, axis=1)
        bits = 1 << np.arange(len(asked))
        is_in_set = (np.arange(1 << len(bits)) & bits[:, None]) > 0  # [position, places]
        # For each set, a made-up secret and query with the letter 1 in just those places. Their
        # other letters differ, and so earn nothing.
        made_up_secrets = np.where(is_in_set, 1, 0).astype(np.uint8)
        made_up_queries = np.where(is_in_set, 1, 2).astype(np.uint8)

        @cache
        def places_in_queries(letter: int) -> np.ndarray:
            return bits @ (asked == letter)

        @cache
        def marks_against(places: int) -> np.ndarray:
            return self._marks(made_up_queries, made_up_secrets[:, places, None])

        @cache
        def earned_by(letter: int, places: int) -> np.ndarray:
            return marks_against(places).take(places_in_queries(letter))

        def row(word: list[int]) -> np.ndarray:
            places = dict.fromkeys(word, 0)
            for at, letter in enumerate(word):
                places[letter] |= 1 << at
            return reduce(np.add, map(earned_by, places, places.values()))

        return lambda secrets: np.array(list(map(row, self._letters[:, secrets].T.tolist())))

    def _marks(self, asked: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        """Letters are [position, ..., pair], so that each step works on whole arrays of bytes."""
        missed = [(a != h).view(np.uint8) for a, h in zip(asked, hidden, strict=True)]
        unmatched = [h * miss for h, miss in zip(hidden, missed, strict=True)]
        codes = np.zeros(missed[0].shape, self._response_type)
        for at, letter in enumerate(asked):
            copies = count_true([letter == spare for spare in unmatched])
            # This letter's turn for a yellow among the misses with the same letter, from 1.
            turn = count_true([(letter == asked[i]) & missed[i].view(bool) for i in range(at + 1)])
            codes *= 3
            codes += 2 - missed[at] * ((turn > copies).view(np.uint8) + np.uint8(1))
        return codes

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        words = min(len(self.words), POOL * effort)
        parts = nodes.portions(max(MAX_SCORES // max(words, self._trait_count), 16))
        return np.hstack([self._shortlist(part, effort) for part in parts])

    def hints(self) -> Hints:
        return self._hints

    def maybe_legal(self, queries: np.ndarray, asked: list[int], secret: int) -> np.ndarray:
        if not (self.restricts and asked):
            return queries
        offered = self._hints.offered[asked]
        revealed = offered[self._hints.revealed[offered, secret]]
        return queries[self._hints.kept[revealed].all(axis=0)[queries]]

    @cached_property
    def _hints(self) -> Hints:
        kept = self._has_trait()
        return Hints(self._traits.T, kept[:, : len(self.lengths)], kept)

    def _has_trait(self) -> np.ndarray:
        """[trait, word]"""
        has = np.zeros((self._trait_count, len(self.words)), bool)
        has[self._traits, np.arange(len(self.words))] = True
        return has

    def _shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        cells = trait_cells(nodes, self._traits)
        worth = trait_worth(nodes, cells, self._trait_count, self.weights)
        candidates = best_candidates(nodes, cells, worth, CANDIDATES * effort)
        count = OTHERS * effort
        if nodes.history is None:
            if effort not in self._pools:
                self._pools[effort] = self._pool(np.arange(len(self.words)), effort)
            blocks, traits = self._pools[effort]
            return np.vstack([candidates, best_of_pool(blocks, pool_scores(traits, worth), count)])
        legal = self._legal(nodes.history, nodes.first())
        blocks, traits = self._pool(np.flatnonzero(legal.any(axis=0)), effort)
        scores = pool_scores(traits, worth) * legal.take(blocks.ravel(), axis=1).T
        others = best_of_pool(blocks, np.ascontiguousarray(scores), count)
        padded = np.where(legal[np.arange(len(nodes)), others], others, candidates[-1])
        return np.vstack([candidates, padded])

    def _pool(self, words: np.ndarray, effort: int) -> tuple[np.ndarray, np.ndarray]:
        """The words to shortlist from, in blocks, and their traits."""
        blocks = pool_blocks(spread(words, POOL * effort), OTHERS * effort)
        return blocks, self._traits.take(blocks.ravel(), axis=1)

    def _legal(self, history: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[node, word] Whether it keeps the hints that `history[node]` gave about the secret."""
        asked = self._traits[:, history.T].reshape(-1, len(secrets))
        shared = (asked[:, None] == self._traits[:, secrets]).any(axis=1)
        bits = np.bitwise_and.reduce(self._keepers(asked, shared), axis=0)
        return np.unpackbits(bits, axis=1, count=len(self.words), bitorder="little").view(bool)

    def _keepers(self, asked: np.ndarray, shared: np.ndarray) -> np.ndarray:
        """[..., byte] A bit for each word that is legal once a trait is found `shared` or not."""
        return self._holders[np.where(shared, asked, -1)]

    @cached_property
    def _holders(self) -> np.ndarray:
        """[trait, byte] A bit for each word that has the trait. A last row has them all."""
        words = np.arange(len(self.words))
        holders = np.zeros((self._trait_count + 1, len(words) // 8 + 1), np.uint8)
        for bit in range(8):
            holders[self._traits[:, bit::8], words[bit::8] // 8] |= 1 << bit
        holders[-1] = 255
        return holders


def count_true(conditions: list[np.ndarray]) -> np.ndarray:
    """How many of the conditions hold, element by element. Overwrites the first."""
    count = conditions[0].view(np.uint8)
    for condition in conditions[1:]:
        count += condition.view(np.uint8)
    return count


def word_traits(letters: np.ndarray) -> np.ndarray:
    """[slot, word] Traits numbered from 0, given `letters[position, word]`."""
    length = len(letters)
    copies_before = np.array([(letters[:at] == letters[at]).sum(axis=0) for at in range(length)])
    base = letters.astype(np.intp) * 2 * length
    traits = np.concatenate([base + np.arange(length)[:, None], base + length + copies_before])
    return (np.bincount(traits.ravel()) > 0).cumsum()[traits] - 1
