"""Where a tree wastes queries, as a table."""

from typing import TYPE_CHECKING

from melbot.explore.audit import Audit
from melbot.explore.extra import from_extra
from melbot.model.model import ModelLike, as_model
from melbot.model.outline import all_branches

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = {
    "node": int,
    "length": int,
    "history": object,
    "size": int,
    "query": str,
    "best": str,
    "regret": int,
    "losses": int,
    "proven": bool,
}


def regret(
    model: ModelLike,
    *,
    width: int | None = None,
    exact: bool = False,
    time_limit: float | None = None,
    jobs: int | None = None,
    memory: int | None = None,
) -> "DataFrame":
    """A row for each node where the tree's query is worse than the search's; the worst first.

    length, history  where it is, as `Splits` takes them. The index is that of `node_table`
    size             how many candidates it has
    query, best      what the tree asks, and what the search would
    regret           the queries that this one choice wastes, with the best play after either.
                     With weights, each counts times its secret's weight
    losses           the rounds that it loses beyond those of the best. A round that is given up
                     early is cheap, so beside losses a regret may be negative
    proven           whether these figures are

    The regrets sum to the tree's total minus the search's, which `attrs` has as `total` and
    `best_total`. Small nodes are proven, and the others searched at `width`; with `exact`, all.
    The options are those of `search`, and figures that they cut short are not `proven`.

    `attrs` also says whether `best_total` is `proven`. The rows go by `losses`, and then by
    `regret`. Where a tree merely stops too soon, `best` may be its own query. Where it beats the
    search, its own play counts as the best. Where no tree wins every round, the search does not
    look for the fewest losses, and the learner's tree stands in.

    >>> from melbot import fit
    >>> regret(fit(["bat", "cat", "cot"], first="bat", queries=["dog"])).empty
    True
    >>> regret(fit(["bat", "cat", "cot"], first="dog", queries=["dog"]))[["query", "regret"]]
    ... # doctest: +NORMALIZE_WHITESPACE
         query  regret
    node
    1      dog       2
    """
    with from_extra("pandas"):
        import pandas as pd
    from melbot.search.positions import best_at
    from melbot.search.running.workers import Resources

    model = as_model(model)
    audit = Audit(model.problem, model.tree)
    branches = all_branches(audit.openings)
    places = [branch.position for branch in branches]
    resources = Resources(jobs=jobs, memory=memory, time_limit=time_limit)
    known = list(map(audit.winning_paths, branches))
    found = best_at(places, resources, paths=known, width=width, exact=exact)
    audit.found.update(zip(branches, found, strict=True))
    rows = [
        (branch.index, *branch.position.place, len(branch.candidates), branch.query, *figures)
        for branch, *figures in audit.regrets()
    ]
    total = audit.total
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS | {"regret": type(total)})
    table = table.set_index("node")
    tops = [audit.best[opening] for opening in audit.openings]
    best_total, proven = sum(top.weighted_total for top in tops), all(top.proven for top in tops)
    table.attrs.update(total=total, best_total=best_total, proven=proven)
    return table
