"""Melbot's masks: as people type and see them, and as arrays."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from melbot.core.errors import MelbotError
from melbot.core.mask_game import MaskGame
from melbot.core.masks import mask, mask_cells, mask_code
from melbot.rules.base import History, Rules
from melbot.rules.full_game import FullGame
from melbot.rules.notation import PADDING, Notation, bare
from melbot.rules.wordle import typed_marks
from melbot.text import counted, quoted
from melbot.words.clusters import Word

HIDDEN = "_-.?*"


class Masks(Notation):
    """
    >>> from melbot.rules import Melbot
    >>> Masks(Melbot()).read_response("VI_la...", "violation", 8, [])
    'v i _ l a _ _ _'
    >>> Masks(Melbot()).known([("bear", "_ e _ _"), ("melon", "_ e l _")], ["help"])
    ['_ e l _', '1 not b, m', '4 not o, r']
    """

    intro = "Ask words of any length. The letters in the right place are shown."
    about = (
        "A query may have any length, and its response shows the secret's letters "
        "that it has in the right place."
    )
    typing = "Write a mask with _ for each hidden letter, with or without spaces: vi_la___"
    tiles: ClassVar[dict[str, Any]] = {
        "key": [["a", "hit", "a letter in the right place"], ["_", "miss", "still hidden"]],
        "other": "hit",
        "lettered": False,
        "taps": ["_", None],
        "spellings": [dict.fromkeys(HIDDEN, "_")],
    }

    def read_response(self, text: str, query: str, length: int | None, words: Iterable[str]) -> str:
        cells = self.alphabet.spell(PADDING.sub("", text))
        hidden = "_" if self.alphabet.symbols else HIDDEN  # The others are letters then.
        for at, cell in enumerate(cells):
            if cell not in hidden and cell.casefold() != bare(query[at : at + 1]).casefold():
                expected = f"_ or {query[at]}" if at < len(query) else "_"
                advice = "; Wordle's marks need --rules wordle" if typed_marks(text) else ""
                raise MelbotError(
                    f"{quoted(text)} is not a mask for {query}: position {at + 1} can show only "
                    f"{expected}, not {cell!r}{advice}"
                )
        if not cells:
            raise MelbotError("the mask is empty: write _ for each hidden letter")
        if length not in (None, len(cells)):
            raise MelbotError(
                f"{quoted(text)} has {counted(len(cells), 'position')}, "
                f"but the secret has {counted(length, 'letter')}"
            )
        return mask(query, Word("_" if c in hidden else query[at] for at, c in enumerate(cells)))

    def secret_length(self, response: str) -> int:
        return len(mask_cells(response))

    def cells(self, response: str) -> str:
        return Word(mask_cells(response))

    def looks(self, query: str, response: str) -> list[str | None]:
        shown = dict(enumerate(mask_cells(response)))
        return ["hit" if shown.get(at) == letter else None for at, letter in enumerate(query)]

    def known(self, history: History, candidates: Sequence[str]) -> list[str]:
        columns = zip(*(mask_cells(response) for _, response in history), strict=True)
        placed = [next((cell for cell in column if cell != "_"), "_") for column in columns]
        facts = [" ".join(placed)]
        for at, cell in enumerate(placed):
            tried = sorted({query[at] for query, _ in history if at < len(query)})
            if cell == "_" and tried:
                facts.append(f"{at + 1} not {', '.join(tried)}")
        return facts


class MelbotGame(MaskGame, FullGame):
    def __init__(self, rules: Rules, queries: list[str], secret_count: int) -> None:
        FullGame.__init__(self, rules, queries, secret_count)
        MaskGame.__init__(self, queries, secret_count)

    @staticmethod
    def encoder(length: int | None = None) -> Callable[[str], int]:
        return mask_code

    def stand_in(self, query: int, length: int) -> int:
        """A secret that `query` extends splits alike and can win, so it is asked instead."""
        beginning = self.words[query][:length]
        return self._secret_at.get(beginning, query) if len(beginning) == length else query

    @cached_property
    def _secret_at(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words[: len(self.lengths)])}

    def code_bits(self, length: int) -> int:
        return length
