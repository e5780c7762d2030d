"""The tree as the page's script reads it. Every round is played here: the script knows no game."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from melbot.evaluation import Round
from melbot.model import Model
from melbot.model.outline import Branch
from melbot.text import counted, one_line


def tree_data(model: Model, openings: list[Branch], rounds: Iterable[Round]) -> dict[str, Any]:
    """The JSON for the script, in which all text is fit to be shown.

    nodes   [parent, response, query] for each node, after its parent. Node 0 is the start, and the
            responses to it are the lengths. A node without a query is where rounds end.
    rounds  [secret, queries charged, won, the node where it ends] for each secret
    tiles   how to draw responses, or None for plain text
    """
    notation = model.problem.notation
    # A letter that has to be spelt out does not fit on a tile.
    tiles = notation.tiles if all(map(str.isprintable, model.queries)) else None
    shown = notation.cells if tiles else one_line
    nodes: list[tuple[int | None, str | None, str | None]] = [(None, None, None)]
    ends: dict[str, int] = {}
    for opening in openings:
        ancestors, length = [0], counted(len(opening.candidates[0]), "letter")
        for branch in opening.walk():
            ancestors[branch.depth :] = [len(nodes)]
            response = length if branch is opening else shown(branch.response)
            nodes.append((ancestors[-2], response, one_line(branch.query)))
            for last_response, secrets in _endings(model, branch):
                ends.update(dict.fromkeys(secrets, len(nodes)))
                nodes.append((ancestors[-1], shown(last_response), None))
    played = [(one_line(secret), queries, won, ends[secret]) for secret, queries, won in rounds]
    return {"nodes": nodes, "rounds": played, "tiles": tiles}


def _endings(model: Model, branch: Branch) -> list[tuple[str, list[str]]]:
    """The responses that end a round here, each with its secrets: the win, then the losses."""
    respond, query = model.rules.respond, branch.query
    lost = defaultdict(list)
    for secret in branch.lost:
        lost[respond(query, secret)].append(secret)
    won = [(respond(query, query), [query])] if branch.wins else []
    return won + sorted(lost.items())
