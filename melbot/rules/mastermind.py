"""Mastermind: the rules, their pegs as people write them, and the fast game."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from string import ascii_lowercase
from typing import Any, ClassVar

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.nodes import Nodes, scrambled
from melbot.rules.base import History, Rules
from melbot.rules.notation import PADDING, Notation, bare, known_length
from melbot.rules.one_length import (
    MAX_LENGTH,
    OneLengthGame,
    count_true,
    has_fact,
    letter_pairs,
    none_of,
)
from melbot.text import counted, quoted
from melbot.words.clusters import Word, letters_in
from melbot.words.codes import are_codes

RESPONSE = re.compile("([0-9]{1,2})B([0-9]{1,2})W")

# Books number the colours, as in Knuth's opener 1122, which is aabb.
DIGITS = "123456789"
# The signs for one peg, or for an empty hole. Some sets have red pegs in place of black ones.
SIGNS = {
    **dict.fromkeys("brx●•⚫⬛🔴", "B"),
    **dict.fromkeys("wo○◦⚪⬜", "W"),
    **dict.fromkeys("-_.", "-"),
}
# Each way of writing how many there are. In Bulls and Cows, 1A2B is one black and two white.
BLACK, WHITE = "(?P<B>[0-9]{1,2})", "(?P<W>[0-9]{1,2})"
TALLIES = [
    f"{BLACK}[ -]{WHITE}",
    "(?P<B>[0-9])(?P<W>[0-9])",
    f"{BLACK} ?a ?{WHITE} ?b",
    f"{BLACK} ?[br]( ?{WHITE} ?w)?",
    f"{WHITE} ?w( ?{BLACK} ?[br])?",
    f"[br] ?{BLACK}( ?w ?{WHITE})?",
    f"w ?{WHITE}( ?[br] ?{BLACK})?",
    "0|no|none|nothing",
]
ABBREVIATIONS = {"(black|red|bull)s?": "b", "(white|cow)s?": "w", "pegs?|and|[():=/+]": " "}

# Per unit of effort: the candidates and the other codes shortlisted.
CANDIDATES, POOL = 32, 128
# A trial, whose effort is 1, only has to tell good queries from poor ones, so it tries fewer.
TRIAL_CANDIDATES, TRIAL_POOL = 16, 48
# A large node comes early, when most colours are still alike, so few queries differ there. Its
# effort times its size stays below this. So does effort times nodes, which bounds the memory.
AFFORDABLE_EFFORT = 16384


class Mastermind(Rules):
    """A black peg (B) for each colour in its place, and a white (W) for each other one shared.

    All codes have one length, of up to 15 pegs. A typed code may have spaces between its colours.
    It may also have the digits 1 to 9 for `a` to `i`, unless the list is in digits or signs.

    One black and two white pegs may be typed in any of these ways:

        counts, black first  1 2, 1,2, 1/2, 1-2 or 12; and 0 for no peg
        named counts         1B2W, W2 B1, 1 black 2 white or 1 red 2 white; and none
        a sign for each peg  BWW, XOO or ●○○, with a - for each empty hole if you like
        Bulls and Cows       1A2B or 1 bull 2 cows; and 0A0B

    >>> Mastermind().respond("aabc", "abad")
    '1B2W'
    """

    name = "mastermind"
    swap_invariant = True
    max_queries = 10
    one_length = True
    max_length = MAX_LENGTH

    def respond(self, query: str, secret: str) -> str:
        black, unmatched = 0, list(secret)
        for asked, colour in letter_pairs(query, secret):
            black += asked == colour
            if asked in unmatched:
                unmatched.remove(asked)
        shared = len(secret) - len(unmatched)
        return f"{black}B{shared - black}W"


def black_and_white(response: str) -> tuple[int, int]:
    match = isinstance(response, str) and RESPONSE.fullmatch(response)
    if not match:
        raise MelbotError(f"the response {response!r} is not black and white pegs such as '1B2W'")
    return int(match[1]), int(match[2])


def pegs_code(response: str, length: int | None = None) -> int:
    """Pegs as the integer that trees store: their place in order of all pegs, then of black ones.

    >>> [pegs_code(response) for response in ("0B0W", "0B1W", "1B0W", "0B2W", "4B0W")]
    [0, 1, 2, 3, 14]
    """
    black, white = black_and_white(response)
    shared = black + white
    if length is not None and shared > length:
        raise MelbotError(f"the response {response!r} has more than {length} pegs")
    return shared * (shared + 1) // 2 + black


class Pegs(Notation):
    """
    >>> pegs = Pegs(Mastermind())
    >>> {pegs.read_response(text, "aabc", 4, []) for text in ("1,2", "2 white 1 black", "bww-")}
    {'1B2W'}
    >>> pegs.known([("aabc", "2B0W")], ["aadd", "aade"])
    ['a a d _', 'has a twice', 'no b, c']
    """

    noun = "code"
    legend = "A black peg is a colour in the right place, a white peg one that belongs elsewhere."
    intro = (
        f"Each letter or digit is a colour, which may repeat if the list has such codes.\n{legend}"
    )
    about = (
        f"Each letter or digit is a colour. {legend} The pegs do not say which colours they mean."
    )
    typing = "Write the pegs as 1B2W, 1 2, BWW or 1 black 2 white; 0 for none."
    tiles: ClassVar[dict[str, Any]] = {
        "key": [
            ["B", "black", "black peg: right place"],
            ["W", "white", "white peg: elsewhere"],
            ["-", "miss", "no peg"],
        ],
        "other": "miss",
        "lettered": False,
        "taps": ["-", "B", "W"],
        "spellings": [SIGNS],
        "tallies": [tally.replace("?P<", "?<") for tally in TALLIES],
        "abbreviations": ABBREVIATIONS,
    }

    @cached_property
    def colours(self) -> str:
        """Those of a list of codes. Any other list has none, and takes every letter."""
        return Word(sorted(letters_in(self.words))) if are_codes(self.words) else ""

    def spell(self, text: str) -> str:
        code = PADDING.sub("", text)
        is_numbered = not self.alphabet.symbols and not code.strip(DIGITS)
        if is_numbered and ascii_lowercase.startswith(self.colours):
            code = code.translate(str.maketrans(DIGITS, ascii_lowercase[: len(DIGITS)]))
        return super().spell(code)

    def read_query(self, text: str, length: int | None) -> str:
        if self.colours and not set(self.spell(text)) <= set(self.colours):
            colours = ", ".join(self.colours)
            raise MelbotError(f"{quoted(text)} is not a code: the colours are {colours}")
        return super().read_query(text, length)

    def read_response(self, text: str, query: str, length: int | None, words: Iterable[str]) -> str:
        length, pegs = known_length(length), typed_pegs(text)
        if pegs is None:
            raise MelbotError(
                f"cannot read the pegs {quoted(text)}: write the black and then the white ones, "
                "as in 1B2W, 1 2 or BWW"
            )
        if pegs.total() > length:
            raise MelbotError(
                f"{quoted(text)} has {counted(pegs.total(), 'peg')}, but a code has only {length}"
            )
        black, white = pegs["B"], pegs["W"]
        if (black, white) == (length - 1, 1):
            raise MelbotError(
                f"{quoted(text)} cannot be: with {black} black, "
                "no other place is left for the white peg's colour"
            )
        return f"{black}B{white}W"

    def slips(self, typed: str, meant: str) -> int:
        """The pegs to add, remove or recolour. To swap the two counts is a single slip."""
        said, true = black_and_white(typed), black_and_white(meant)
        black, white = said[0] - true[0], said[1] - true[1]
        changed = max(abs(black), abs(white), abs(black + white))
        return min(changed, 1) if said == true[::-1] else changed

    def show(self, response: str) -> str:
        return "{} black, {} white".format(*black_and_white(response))

    def cells(self, response: str) -> str:
        black, white = black_and_white(response)
        return "B" * black + "W" * white or "-"

    def known(self, history: History, candidates: Sequence[str]) -> list[str]:
        """No peg tells of any one colour, so these are the facts that all candidates share."""
        facts, absent = super().known(history, candidates), []
        for colour in sorted(letters_in(query for query, _ in history)):
            counts = {code.count(colour) for code in candidates}
            if min(counts):
                facts.append(has_fact(colour, min(counts), exactly=len(counts) == 1))
            elif not max(counts):
                absent.append(colour)
        return facts + none_of(absent)


def typed_pegs(text: str) -> Counter[str] | None:
    """How many black pegs (B), white pegs (W) and empty holes (-) `text` writes, if legible."""
    text = unicodedata.normalize("NFKC", text).lower()
    for long, short in ABBREVIATIONS.items():
        text = re.sub(long, short, text)
    signs = bare(text)
    if signs and SIGNS.keys() >= set(signs):
        return Counter(SIGNS[sign] for sign in signs)
    text = " ".join(PADDING.sub(" ", text).split())
    for tally in TALLIES:
        if match := re.fullmatch(tally, text):
            return Counter({cell: int(count) for cell, count in match.groupdict("0").items()})
    return None


class MastermindGame(OneLengthGame):
    """Responses are `pegs_code`s."""

    has_twins = True

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return partial(pegs_code, length=length)

    def code_bits(self, length: int) -> int:
        return pegs_code(f"{length}B0W").bit_length()

    def _codes(self, asked: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        # The second red of a query earns a peg if the secret has two or more.
        earns = [
            count_true([colour == other for other in hidden])
            >= count_true(asked[: at + 1] == colour)
            for at, colour in enumerate(asked)
        ]
        shared = count_true(earns)
        black = count_true([a == h for a, h in zip(asked, hidden, strict=True)])
        return shared * (shared + 1) // 2 + black

    def shortlist(self, nodes: Nodes, effort: int) -> np.ndarray:
        """No trait of a code foretells its pegs, so these are some candidates and a fixed pool."""
        units = min(effort, max(AFFORDABLE_EFFORT // nodes.sizes.max(initial=len(nodes)), 1))
        candidates, others = CANDIDATES * units, POOL * units
        if effort == 1:
            candidates, others = TRIAL_CANDIDATES, TRIAL_POOL
        pool = self._shuffled[:others, None].repeat(len(nodes), axis=1)
        return np.vstack([nodes.sample(candidates), pool])

    @cached_property
    def _shuffled(self) -> np.ndarray:
        """Codes taken at even steps through their list could all end in the same colours."""
        return scrambled(np.arange(len(self.words))).argsort(kind="stable")
