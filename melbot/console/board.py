"""Showing rounds. What colour says, the text always says too."""

from melbot.console.terminal import Terminal
from melbot.rules.base import History
from melbot.rules.notation import Notation
from melbot.tables import screen_width
from melbot.text import counted, one_line

COLOURS = {
    "hit": {"fg": 16, "bg": 71},
    "near": {"fg": 16, "bg": 221},
    "miss": {"fg": 231, "bg": 240},
}


def board(terminal: Terminal, notation: Notation, history: History) -> list[str]:
    """A numbered line for each query and its response, ready to print."""
    width = max((screen_width(query) for query, _ in history), default=0)
    lines = []
    for turn, (query, response) in enumerate(history, 1):
        padding = " " * (width - screen_width(query))
        asked = _coloured(terminal, notation, query, response)
        lines.append(f"{turn:2}  {asked}{padding}  {notation.show(response)}")
    return lines


def queries(count: int) -> str:
    return counted(count, "query", "queries")


def _coloured(terminal: Terminal, notation: Notation, query: str, response: str) -> str:
    if terminal.plain:
        return one_line(query)
    margin = " " if notation.tiles and notation.tiles["lettered"] else ""
    return "".join(
        terminal.paint(margin + letter + margin, **COLOURS[look]) if look else one_line(letter)
        for letter, look in zip(query, notation.looks(query, response), strict=True)
    )
