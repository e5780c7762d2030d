"""A whole tree as a pandas table."""

from typing import TYPE_CHECKING

from melbot.explore.extra import from_extra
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
    totals = [0] + [branch.spent for branch in branches[1:]]
    losses = [len(branch.lost) for branch in branches]
    for node in range(len(branches) - 1, 0, -1):
        totals[parents[node]] += totals[node]
        losses[parents[node]] += losses[node]
    rows = [
        (parent, b.depth, b.response, b.query, len(b.candidates), b.wins, len(b.children), *below)
        for b, parent, *below in zip(branches, parents, totals, losses, strict=True)
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).rename_axis("node")
