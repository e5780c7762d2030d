"""A whole tree as a pandas table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from melbot.explore.extra import from_extra
from melbot.explore.looks import look_for
from melbot.model.model import ModelLike, as_model
from melbot.model.outline import Branch, outline

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = "parent", "depth", "response", "query", "size", "wins", "children", "total", "losses"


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
    openings = {opening.response: opening for opening in outline(model.problem, model.tree)}
    root = Branch(0, "", "", 0, 0, list(model.secrets), openings)
    branches = sorted(root.walk(), key=lambda branch: branch.index)
    parents = [-1] + [branch.index for branch in branches for _ in branch.children]
    totals = _summed_up([0] + [branch.spent for branch in branches[1:]], parents)
    losses = _summed_up([len(branch.lost) for branch in branches], parents)
    rows = [
        (parent, b.depth, b.response, b.query, len(b.candidates), b.wins, len(b.children), *below)
        for b, parent, *below in zip(branches, parents, totals, losses, strict=True)
    ]
    table = pd.DataFrame(rows, columns=list(COLUMNS)).rename_axis("node")
    masses = [model.problem.weight_of(branch.candidates) for branch in branches]
    spent = [0] + [branch.weighted_spent(model.problem) for branch in branches[1:]]
    table["probability"] = [mass / masses[0] for mass in masses]
    table["weighted_total"] = _summed_up(spent, parents)
    return table.drop(columns=list(look_for(model.weights).redundant), errors="ignore")


def _summed_up(own: Sequence[float], parents: list[int]) -> list[float]:
    """[node] Its own figure, with those of all the nodes below it."""
    sums = list(own)
    for node in range(len(sums) - 1, 0, -1):
        sums[parents[node]] += sums[node]
    return sums
