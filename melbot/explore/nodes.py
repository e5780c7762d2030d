"""A whole tree as a pandas table."""

from typing import TYPE_CHECKING

from melbot.explore.extra import from_extra
from melbot.explore.tallies import shown_columns
from melbot.model.model import ModelLike, as_model, openings_of
from melbot.model.outline import worths
from melbot.problem.worth import summed

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = [
    *("parent", "depth", "response", "query", "size", "wins", "children"),
    *("total", "losses", "probability", "weighted_total"),
]


def node_table(model: ModelLike) -> "DataFrame":
    """A row for each node, numbered as in the `Tree`. Node 0 is the root, which asks nothing.

    parent, response  the node above, or -1, and the response that leads from there
    depth, query      the number of its query in the round, and the word
    size, wins        how many candidates it has, and whether the query is one of them
    children          how many nodes follow it
    total, losses     the queries charged from here on, over all candidates; and the rounds lost

    A model with weights has two more columns:

    probability       the chance that a round comes here
    weighted_total    as `total`, with each candidate's queries times its weight

    >>> from melbot import fit
    >>> nodes = node_table(fit(["cat", "cot", "dog"]))
    >>> nodes["query"].tolist(), nodes["total"].tolist()
    (['', 'cat', 'dog', 'cot'], [5, 5, 1, 1])
    """
    with from_extra("pandas"):
        import pandas as pd
    model = as_model(model)
    problem, openings = model.problem, openings_of(model)
    own, mass = worths(openings), sum(problem.masses)
    _, lost, total, weighted, _ = summed(own[top] for top in openings)
    rows = {
        0: (-1, 0, "", "", len(model.secrets), False, len(openings), total, lost, 1.0, weighted)
    }
    for node, (query, lost, total, weighted, _) in own.items():
        place = node.parent, node.depth, node.response
        split = query, len(node.candidates), node.wins, len(node.children)
        chance = problem.weight_of(node.candidates) / mass
        rows[node.index] = *place, *split, total, lost, chance, weighted
    table = pd.DataFrame.from_dict(rows, "index", columns=COLUMNS)
    return shown_columns(problem, table.sort_index().rename_axis("node"))
