"""Showing rounds. What colour says, the text always says too."""

from collections.abc import Sequence

from rich.cells import cell_len

from melbot.cli.terminal import Terminal
from melbot.play.typed import gives_marks, gives_masks
from melbot.rules import Rules
from melbot.rules.wordle import GREEN, GREY, MARKS, YELLOW
from melbot.text import counted, one_line

SIGNS = str.maketrans(MARKS, "_o#")
LEGEND = "# right place, o elsewhere, _ absent"
TILES = {
    GREEN: {"fg": 16, "bg": 71},
    YELLOW: {"fg": 16, "bg": 221},
    GREY: {"fg": 231, "bg": 240},
}
WORDS_SHOWN = 6


def board(terminal: Terminal, rules: Rules, history: Sequence[tuple[str, str]]) -> list[str]:
    """A numbered line for each query and its response, ready to print."""
    width = max((cell_len(query) for query, _ in history), default=0)
    lines = []
    for turn, (query, response) in enumerate(history, 1):
        padding = " " * (width - cell_len(query))
        asked = _coloured(terminal, rules, query, response)
        lines.append(f"{turn:2}  {asked}{padding}  {shown(rules, response)}")
    return lines


def shown(rules: Rules, response: str) -> str:
    return response.translate(SIGNS) if gives_marks(rules) else one_line(response)


def queries(count: int) -> str:
    return counted(count, "query", "queries")


def first_of(words: Sequence[str], most: int = WORDS_SHOWN) -> str:
    if len(words) <= most + 1:
        return ", ".join(words)
    return f"{', '.join(words[:most])} and {len(words) - most:,} more"


def candidates_line(candidates: Sequence[str]) -> str:
    return f"{counted(len(candidates), 'candidate')}: {first_of(candidates)}"


def table(rows: Sequence[Sequence[str]], right: Sequence[int]) -> str:
    """Rows in columns, with the columns numbered in `right` aligned to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(at: int, cell: str) -> str:
        padding = " " * (widths[at] - cell_len(cell))
        return padding + cell if at in right else cell + padding

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def _coloured(terminal: Terminal, rules: Rules, query: str, response: str) -> str:
    if terminal.plain:
        return one_line(query)
    if gives_marks(rules):
        tiles = zip(query, response, strict=True)
        return "".join(terminal.paint(f" {letter} ", **TILES[mark]) for letter, mark in tiles)
    cells = response[::2] if gives_masks(rules) else ""
    return "".join(
        terminal.paint(letter, **TILES[GREEN]) if cells[at : at + 1] == letter else one_line(letter)
        for at, letter in enumerate(query)
    )
