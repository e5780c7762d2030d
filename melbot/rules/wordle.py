"""Wordle and its hard mode: the rules, their marks as people write them, and the fast game."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial, reduce
from typing import Any, ClassVar

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.nodes import Nodes
from melbot.core.shortlist import Pool, best_candidates
from melbot.rules.base import History, Rules
from melbot.rules.full_game import Hints
from melbot.rules.notation import Notation, bare, known_length
from melbot.rules.one_length import (
    MAX_LENGTH,
    OneLengthGame,
    count_true,
    has_fact,
    letter_pairs,
    none_of,
)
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
CANDIDATES, OTHERS, POOL = 12, 48, 16384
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
    max_length = MAX_LENGTH

    def respond(self, query: str, secret: str) -> str:
        pairs = letter_pairs(query, secret)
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
    for at, mark in enumerate(response):
        if mark == GREEN and query[at : at + 1] != earlier_query[at]:
            return f"letter {at + 1} must be {earlier_query[at]}"
    found = coloured(earlier_query, response)
    for letter in found:
        if query.count(letter) < (least := found.count(letter)):
            return f"it must contain {letter}" + (f" {least} times" if least > 1 else "")
    return None


def coloured(query: str, response: str) -> list[str]:
    """The letters that are green or yellow. One that is grey too has no more copies than these."""
    return [letter for letter, mark in zip(query, response, strict=True) if mark != GREY]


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
        facts, no_other, absent = [" ".join(placed)], [], []
        for letter in sorted({letter for _, (letter, _) in cells}):
            count = max(coloured(*turn).count(letter) for turn in history)
            is_exact = any(cell == (letter, GREY) for _, cell in cells)
            missed = {at + 1 for at, (asked, _) in cells if asked == letter and at not in greens}
            if count > placed.count(letter) or (missed and not is_exact):
                where = f" (not at {', '.join(map(str, sorted(missed)))})" if missed else ""
                facts.append(has_fact(letter, count, is_exact) + where)
            elif not count:
                absent.append(letter)
            elif is_exact:
                no_other.append(f"no other {letter}")
        return facts + no_other + none_of(absent)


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


class WordleGame(OneLengthGame):
    """Responses are `marks_code`s.

    A word has two traits for each letter: "e in third place", which green reveals, and "a second
    e", which any colour reveals. Those are also exactly the hints that hard mode enforces.
    """

    # From the bits of the words that have a trait, and all ones if the secret lacks it: the bits of
    # the words that stay legal. In hard mode, a trait that the secret lacks forbids nothing.
    _keepers: np.ufunc = np.bitwise_or

    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        super().__init__(rules, queries, secret_count)
        letters, length = self._letters, len(self._letters)
        self._response_type = np.min_scalar_type(3**length - 1)
        copies_before = [(letters[:at] == letters[at]).sum(axis=0) for at in range(length)]
        base = letters.astype(np.intp) * 2 * length
        traits = np.vstack([base + np.arange(length)[:, None], base + length + copies_before])
        self._traits = (np.bincount(traits.ravel()) > 0).cumsum()[traits] - 1  # [slot, word]
        self._trait_count = int(self._traits.max()) + 1
        self._pools: dict[int, Pool] = {}

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return partial(marks_code, length=length)

    def code_bits(self, length: int) -> int:
        return int(3**length - 1).bit_length()

    def row_maker(self, queries: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """The marks that a letter earns depend only on its places in the query and in the secret.

        So a secret's row is the sum of a row for each of its letters, and those recur. A set of
        places is a number with a bit for each position.
        """
        asked = self._letters.take(queries, axis=1)
        bits = 1 << np.arange(len(asked), dtype=np.uint16)
        # [position, places] Made-up secrets with the letter 1 in just those places, and else 0.
        # Their queries have 2 for 0, so that no other letter earns a mark.
        made_up = np.sign(np.arange(1 << len(bits)) & bits[:, None])

        @cache
        def places_in_queries(letter: int) -> np.ndarray:
            return bits @ (asked == letter)

        @cache
        def marks_against(places: int) -> np.ndarray:
            return self._codes(2 - made_up, made_up[:, places, None])

        @cache
        def earned_by(letter: int, places: int) -> np.ndarray:
            return marks_against(places).take(places_in_queries(letter))

        def row(word: list[int]) -> np.ndarray:
            places = dict.fromkeys(word, 0)
            for at, letter in enumerate(word):
                places[letter] |= 1 << at
            return reduce(np.add, map(earned_by, places, places.values()))

        return lambda secrets: np.array([*map(row, self._letters[:, secrets].T.tolist())])

    def _codes(self, asked: np.ndarray, hidden: np.ndarray) -> np.ndarray:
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
        kept = self._unpacked(self._holders)
        return Hints(self._traits.T, kept[:, : len(self.lengths)], kept)

    def maybe_legal(self, queries: np.ndarray, asked: list[int], secret: int) -> np.ndarray:
        if not (self.restricts and asked):
            return queries
        return queries[self._legal(np.array([asked]), np.array([secret]))[0][queries]]

    def _shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        candidates, worth = best_candidates(
            nodes, self._traits, self._trait_count, self.weights, CANDIDATES * effort
        )
        if nodes.history is None:
            if effort not in self._pools:
                self._pools[effort] = self._pool(np.arange(len(self.words)), effort)
            return np.vstack([candidates, self._pools[effort].best(worth)])
        legal = self._legal(nodes.history, nodes.first())
        others = self._pool(np.flatnonzero(legal.any(axis=0)), effort).best(worth, legal)
        padded = np.where(legal[np.arange(len(nodes)), others], others, candidates[-1])
        return np.vstack([candidates, padded])

    def _pool(self, words: np.ndarray, effort: int) -> Pool:
        """These words, or every so many of them if the effort does not allow all."""
        step = math.ceil(len(words) / (POOL * effort))
        return Pool(words[::step], self._traits, OTHERS * effort)

    def _legal(self, history: np.ndarray, secrets: np.ndarray) -> np.ndarray:
        """[node, word] Whether it keeps the hints that `history[node]` gave about the secret."""
        asked = self._traits[:, history.T].reshape(-1, len(secrets))  # [trait, node]
        lacked = (asked[:, None] != self._traits[:, secrets]).all(axis=1)
        keepers = self._keepers(self._holders[asked], lacked[..., None] * np.uint8(255))
        return self._unpacked(np.bitwise_and.reduce(keepers))

    @cached_property
    def _holders(self) -> np.ndarray:
        """[trait, byte] A bit for each word that has the trait."""
        byte, bit = np.divmod(np.arange(len(self.words)), 8)
        holders = np.zeros((self._trait_count, byte[-1] + 1), np.uint8)
        np.bitwise_or.at(holders, (self._traits, byte), (128 >> bit).astype(np.uint8))
        return holders

    def _unpacked(self, bits: np.ndarray) -> np.ndarray:
        return np.unpackbits(bits, axis=1, count=len(self.words)).view(bool)
