"""The grid of coloured squares by which people show a round without giving its words away.

A square stands for a tile of the game's `Notation`, so a game without tiles has no grid.
"""

import re
from collections.abc import Sequence
from typing import Any

from melbot.core.errors import MelbotError
from melbot.play.assistant import Assistant
from melbot.play.game import Game
from melbot.text import counted, located, one_line

# The signs for each look of a tile. We write the first; a light or high-contrast theme has others.
SQUARES = {"hit": "🟩🟧", "near": "🟨🟦", "miss": "⬛⬜"}
# Pegs have no places, so they must not pass for squares.
PEGS = {"black": "⚫🔴⬛", "white": "⚪⬜", "miss": "➖"}
# Other games' colours count as part of a row too, so that they are refused and not skipped.
RUN = re.compile("[{}🟥🟪🟫]+".format("".join([*SQUARES.values(), *PEGS.values()])))
INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
# What is copied out of a chat may have names in place of the squares, as in :large_green_square:.
NAMED = re.compile(":(?:large_)?(green|orange|yellow|blue|black|white)_(?:large_)?square:")
BY_NAME = {
    "green": "🟩",
    "orange": "🟧",
    "yellow": "🟨",
    "blue": "🟦",
    "black": "⬛",
    "white": "⬜",
}
# Wordle's title ends in a star after a round in hard mode: Wordle 1,234 4/6*
HARD_MODE = re.compile(r"[\dX]/\d+\*")


def shared_grid(game: Game) -> list[str]:
    """A title and a row for each turn, or no lines if the game has no tiles.

    >>> game = Game(["pear", "reap"], rules="wordle", number=2)
    >>> _ = game.ask("pear"), game.ask("reap")
    >>> shared_grid(game)
    ['Melbot 2 (wordle) 2/6', '🟨🟩🟩🟨', '🟩🟩🟩🟩']
    """
    notation = game.notation
    if notation.tiles is None:
        return []
    signs, other = _signs(notation.tiles), notation.tiles["other"]
    looks = {cell: look for cell, look, _ in notation.tiles["key"]}
    score = f"{len(game.history) if game.won else 'X'}/{game.problem.max_queries}"
    lines = [f"Melbot {game.number} ({one_line(game.rules.name)}) {score}"]
    for _, response in game.history:
        row = "".join(signs[looks.get(cell, other)][0] for cell in notation.cells(response))
        lines.append(row.ljust(len(game.secret), signs["miss"][0]))
    return lines


def grid_rows(text: str) -> list[str]:
    """The rows of squares in a pasted message, whatever stands around them.

    >>> grid_rows("🟩 Wordle 1,234 2/6\\n\\n> ⬜ 🟨 ⬜\\n🟩🟩🟩 got it")
    ['⬜🟨⬜', '🟩🟩🟩']
    """
    text = NAMED.sub(lambda name: BY_NAME[name[1]], INVISIBLE.sub("", text))
    rows = []
    for line in text.splitlines():
        runs = RUN.findall(line)
        if whole := [run for run in runs if len(run) > 1]:
            rows += whole
        # A row may be spaced out, but a single square among other text is an ornament.
        elif len(runs) > 1 or line.strip() in runs:
            rows.append("".join(runs))
    return rows


def tell_grid(assistant: Assistant, text: str, queries: Sequence[str]) -> None:
    """Take each of the `queries`, with its row of the grid in `text` for the response."""
    notation, rows = assistant.notation, grid_rows(text)
    if notation.tiles is None:
        raise MelbotError(f"{notation.rules.name} has no squares: give each turn as QUERY=RESPONSE")
    if len(rows) != len(queries):
        raise MelbotError(
            f"the grid has {counted(len(rows), 'row')} of coloured squares, but it comes with "
            f"{counted(len(queries), notation.noun)}: give the query of each row, in order"
        )
    for number, (query, row) in enumerate(zip(queries, rows, strict=True), 1):
        with located(f"row {number} of the grid"):
            assistant.tell(query, _response(notation.tiles, notation.spell(query), row))


def _response(tiles: dict[str, Any], query: str, row: str) -> str:
    """As one may type it."""
    cells = {sign: cell for cell, look, _ in tiles["key"] for sign in _signs(tiles)[look]}
    response = ""
    for at, sign in enumerate(row):
        if sign not in cells:
            advice = "; Wordle's grid needs --rules wordle" * (sign in "".join(SQUARES.values()))
            raise MelbotError(f"this game has no {sign}{advice}")
        shows_letter = None in tiles["taps"] and sign in SQUARES["hit"]  # as a mask does
        if shows_letter and at >= len(query):
            raise MelbotError(f"it has a hit beyond the end of {one_line(query)}")
        response += query[at] if shows_letter else cells[sign]
    return response


def _signs(tiles: dict[str, Any]) -> dict[str, str]:
    return PEGS if "tallies" in tiles else SQUARES
