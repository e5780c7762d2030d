"""Where a tree wastes queries."""

from typing import TYPE_CHECKING

from melbot.explore.extra import from_extra
from melbot.model.model import ModelLike, as_model
from melbot.model.outline import Branch, positions
from melbot.problem import Position
from melbot.problem.worth import Worth, best_of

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
    problem, nodes = model.problem, list(positions(model.problem, model.tree))
    paths = {secret: model.path(secret) for secret in model.secrets}
    known = [_winning_paths(at, paths) for _, at in nodes]
    resources = Resources(jobs=jobs, memory=memory, time_limit=time_limit)
    found = best_at([at for _, at in nodes], resources, paths=known, width=width, exact=exact)
    best: dict[Branch, Worth] = {}
    rows = []
    total: float = 0
    # Children come before their parent, so that it is charged with none of their waste.
    for (branch, at), optimum in zip(nodes[::-1], found[::-1], strict=True):
        spent = branch.spent, branch.weighted_spent(problem)
        asking = Worth(branch.query, len(branch.lost), *spent, proven=True)
        played = asking.followed_by([best[child] for child in branch.children.values()])
        best[branch] = better = best_of(optimum, played)
        total += asking.weighted_total
        if better.beats(played):
            wasted = played.weighted_total - better.weighted_total, played.lost - better.lost
            place = branch.index, at.length, at.history, len(at.candidates)
            proven = better.proven and played.proven
            rows.append((*place, played.query, better.query, *wasted, proven))
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS | {"regret": type(total)})
    table = table.set_index("node").sort_index()
    table = table.sort_values(["losses", "regret"], ascending=False, kind="stable")
    tops = [worth for branch, worth in best.items() if branch.depth == 1]
    best_total, proven = sum(top.weighted_total for top in tops), all(top.proven for top in tops)
    table.attrs.update(total=total, best_total=best_total, proven=proven)
    return table


def _winning_paths(at: Position, paths: dict[str, list[str]]) -> dict[str, list[str]] | None:
    """The tree's play from here. Where that loses a round, the learner's is a better start."""
    rest = {secret: paths[secret][len(at.history) :] for secret in at.candidates}
    return rest if all(path[-1:] == [secret] for secret, path in rest.items()) else None
