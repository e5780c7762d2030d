"""The grid of coloured squares by which people show a round without giving its words away.

A square stands for a tile of the game's `Notation`, so a game without tiles has no grid.
"""

import re
from collections.abc import Sequence
from typing import Any

from melbot.core.errors import MelbotError
from melbot.play.game import Game
from melbot.rules.built_in import notation_of
from melbot.rules.notation import Notation
from melbot.text import counted, one_line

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
    """A title and a row for each turn, or no lines where there is nothing to show.

    >>> game = Game(["pear", "reap"], rules="wordle", number=2)
    >>> _ = game.ask("pear"), game.ask("reap")
    >>> shared_grid(game)
    ['Melbot 2 (wordle) 2/6', '🟨🟩🟩🟨', '🟩🟩🟩🟩']
    """
    notation, turns = notation_of(game.rules), len(game.history)
    if notation.tiles is None or not turns:
        return []
    signs, other = _signs(notation.tiles), notation.tiles["other"]
    looks = {cell: look for cell, look, _ in notation.tiles["key"]}
    score = f"{turns if game.won else 'X'}/{turns + game.queries_left}"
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
        if RUN.fullmatch(line.strip()):
            rows.append(line.strip())
            continue
        runs = RUN.findall(line)
        is_spaced_out = all(len(run) == 1 for run in runs)
        # A single square among other text is an ornament.
        rows += [row for row in (["".join(runs)] if is_spaced_out else runs) if len(row) > 1]
    return rows


def grid_turns(notation: Notation, text: str, queries: Sequence[str]) -> list[tuple[str, str]]:
    """Each of the `queries` with its row of the grid in `text`, as a response that one may type."""
    rows = grid_rows(text)
    if notation.tiles is None:
        raise MelbotError(f"{notation.rules.name} has no squares: give each turn as QUERY=RESPONSE")
    if not rows:
        raise MelbotError("the grid has no row of coloured squares")
    if len(rows) != len(queries):
        given = counted(len(queries), notation.noun)
        raise MelbotError(
            f"the grid has {counted(len(rows), 'row')}, but it comes with {given}: "
            f"give the {notation.noun} that was asked in each row, in order"
        )
    return [
        (query, _response(notation.tiles, notation.spell(query), row, number))
        for number, (query, row) in enumerate(zip(queries, rows, strict=True), 1)
    ]


def _response(tiles: dict[str, Any], query: str, row: str, number: int) -> str:
    cells = {sign: cell for cell, look, _ in tiles["key"] for sign in _signs(tiles)[look]}
    if foreign := next((sign for sign in row if sign not in cells), None):
        advice = "; Wordle's grid needs --rules wordle" * (foreign in "".join(SQUARES.values()))
        raise MelbotError(f"row {number} of the grid: this game has no {foreign}{advice}")
    if None not in tiles["taps"]:
        return "".join(cells[sign] for sign in row)
    # In a mask, a hit stands for the query's letter.
    hits = [sign in SQUARES["hit"] for sign in row]
    if any(hits[len(query) :]):
        raise MelbotError(f"row {number} of the grid has a hit beyond the end of {one_line(query)}")
    return "".join(query[at] if hit else cells[row[at]] for at, hit in enumerate(hits))


def _signs(tiles: dict[str, Any]) -> dict[str, str]:
    return PEGS if "tallies" in tiles else SQUARES
