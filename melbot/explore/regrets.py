"""Where a tree wastes queries, as a table."""

from typing import TYPE_CHECKING

from melbot.evaluation.audit import Audit, Verdict, mistakes
from melbot.explore.extra import from_extra
from melbot.model.model import ModelLike, as_model, openings_of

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

    audit = Audit(openings_of(as_model(model)))
    resources = Resources(jobs=jobs, memory=memory, time_limit=time_limit)
    known = list(map(audit.winning_paths, audit.nodes))
    found = best_at(audit.nodes, resources, paths=known, width=width, exact=exact)
    verdicts, types = audit.judge(audit.nodes, found), COLUMNS | {"regret": type(audit.total)}
    table = pd.DataFrame(map(_row, mistakes(verdicts)), columns=list(types))
    table = table.astype(types).set_index("node")
    tops = [verdicts[opening].best for opening in audit.openings]
    best_total, proven = sum(top.weighted_total for top in tops), all(top.proven for top in tops)
    table.attrs.update(total=audit.total, best_total=best_total, proven=proven)
    return table


def _row(verdict: Verdict) -> tuple[object, ...]:
    node = verdict.branch
    move = node.index, *node.place, len(node.candidates), node.query, verdict.best.query
    return *move, verdict.wasted, verdict.losses, verdict.proven
