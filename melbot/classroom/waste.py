"""The few nodes of each tree that waste most, without searching all the others.

Until its children are searched, a node is charged with all the waste beneath it, so no node down
there can be worse. It is enough to search the children of the worst few, again and again, until
those have none left to search. That is a few hundred of a tree's thousands of nodes.
"""

import heapq
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from melbot.classroom.reference import reference_for
from melbot.classroom.results import Result, shape_of
from melbot.core.settings import Settings
from melbot.core.tree import Tree
from melbot.explore.audit import Audit, Regret
from melbot.model import Model
from melbot.model.outline import Branch, all_branches
from melbot.problem import Position, Problem
from melbot.problem.worth import Worth
from melbot.search.positions import Ask, consult
from melbot.search.running.workers import Resources

SHOWN, CANDIDATES_SHOWN = 5, 6
# The narrow search takes half the time, and may be ten queries off at a large node. That matters
# only in a tree whose total is within this factor of the reference's.
WIDE, NARROW, CLOSE = 8, 4, 1.1
# Most trees need under ten steps down. One that wastes alike everywhere would need hundreds.
MAX_STEPS = 30
# Many times what a dictionary of some thousand words needs. A hard game must end too.
SECONDS_FOR_A_TREE = 20
# The search has a table of secrets against queries. So many pairs fit in so many MiB.
MAX_PAIRS, MEMORY = 10**8, 320

# A `Regret` as plain values, which can be stored and shown without the search.
Waste = dict[str, Any]


def advise(results: Sequence[Result], problem: Problem, reference: Model) -> None:
    """Give each result its advice, as far as the search comes. Equal trees are searched once."""
    for narrow in {result.narrow for result in results}:
        game = replace(problem, queries=problem.secrets) if narrow else problem
        models = {each: each.model for each in results if each.model and each.narrow == narrow}
        trees = {shape_of(model): _within(game, model.tree) for model in models.values()}
        found: dict[str, list[Waste]] = {}
        try:
            # Only a tree of the same words and queries can set the par.
            is_par = reference.secrets == game.secrets and set(reference.queries) <= set(
                game.queries
            )
            find_waste(game, trees, reference if is_par else reference_for(game).model, found)
        finally:
            for result, model in models.items():
                result.advice = found.get(shape_of(model))


def _within(problem: Problem, tree: Tree) -> Tree:
    """The index that stands for a forfeit is the length of the list."""
    return Tree(tree.queries.clip(max=problem.forfeit_index), tree.responses, tree.child_counts)


def _waste(regret: Regret) -> Waste:
    """It `stops` if it gives up here. The last response may be `like_a_win` without being one."""
    branch, best, wasted, losses, _ = regret
    position, history = branch.position, branch.position.history
    return {
        "length": position.length,
        "history": history,
        "like_a_win": bool(history) and position.is_won(history[-1][0]),
        "count": len(position.candidates),
        "candidates": position.candidates[:CANDIDATES_SHOWN],
        "query": branch.query,
        "stops": _stops_early(branch),
        "best": best,
        "losses": losses,
        "wasted": wasted,
    }


def find_waste(
    problem: Problem, trees: Mapping[str, Tree], reference: Model, found: dict[str, list[Waste]]
) -> None:
    """Put each tree's worst nodes in `found`, which so keeps what is done if the search stops."""

    def inquiry(ask: Ask) -> None:
        # All trees share their first positions, where the advice must not trail the reference.
        par = Audit(reference.problem, reference.tree)
        starts = [Position(problem, length) for length in problem.lengths]
        best = ask(starts, list(map(par.winning_paths, par.openings)), WIDE)
        known = dict(zip(map(_key, starts), best, strict=True))
        careful, quick = Adviser(ask, WIDE, known), Adviser(ask, NARROW, known)
        for key, tree in trees.items():
            audit = Audit(problem, tree)
            adviser = careful if audit.total <= CLOSE * par.total else quick
            found[key] = list(map(_waste, adviser.worst_nodes(audit)))

    if len(problem.secrets) * len(problem.queries) > MAX_PAIRS:
        inquiry(_ask_the_learner)
        return
    indices = {query for tree in trees.values() for query in tree.queries.tolist()}
    # Most positions take a millisecond, which is less than it takes to hand one to a thread.
    resources = Resources(jobs=1, memory=MEMORY, time_limit=SECONDS_FOR_A_TREE * (len(trees) + 1))
    consult(problem, inquiry, resources, asked=indices - {problem.forfeit_index})


def _ask_the_learner(positions: Sequence[Position], _paths: object, width: int) -> list[Worth]:
    """It finds a little less than the search, and needs no table."""
    settings = Settings(lookahead="full") if width == WIDE else None
    return [position.learnt_worth(settings) for position in positions]


class Adviser:
    """Searches a position once, however many trees come to it."""

    def __init__(self, ask: Ask, width: int, known: Mapping[Hashable, Worth]) -> None:
        self._ask, self._width, self._known = ask, width, dict(known)

    def worst_nodes(self, audit: Audit) -> list[Regret]:
        # Losses count first, and where a tree often gives up, its leaves show the worst.
        leaves = filter(_stops_early, all_branches(audit.openings))
        stops = heapq.nlargest(SHOWN, leaves, key=lambda leaf: len(leaf.lost))
        if len(stops) == SHOWN and (worst := self._search(audit, stops)):
            return worst
        unsearched = audit.openings
        for _ in range(MAX_STEPS):
            blamed = self._search(audit, unsearched)
            unsearched = [child for each in blamed[:SHOWN] for child in _open(audit, each.branch)]
            if not unsearched:
                break
        return [each for each in blamed if not _open(audit, each.branch)][:SHOWN]

    def _search(self, audit: Audit, branches: Sequence[Branch]) -> list[Regret]:
        """The nodes that may be to blame once these are searched too, the worst first."""
        keys = {branch: _key(branch.position) for branch in branches}
        new = [branch for branch in branches if keys[branch] not in self._known]
        places, paths = [each.position for each in new], list(map(audit.winning_paths, new))
        best = self._ask(places, paths, self._width)
        self._known.update(zip(map(keys.get, new), best, strict=True))
        audit.found.update({branch: self._known[keys[branch]] for branch in branches})
        return [regret for regret in audit.regrets() if not _is_cleared(audit, regret)]


def _stops_early(branch: Branch) -> bool:
    return not branch.query or (bool(branch.lost) and branch.position.queries_left > 1)


def _open(audit: Audit, branch: Branch) -> list[Branch]:
    """Its children that are not searched yet, and may waste something."""

    def is_flawless(child: Branch) -> bool:
        """It wins one round at once, and all others a query later."""
        own = audit.own[child]
        return not own.lost and own.total == 2 * len(child.candidates) - 1

    children = branch.children.values()
    return [child for child in children if not (child in audit.found or is_flawless(child))]


def _is_cleared(audit: Audit, regret: Regret) -> bool:
    """The search asks the same query there, and merely did better than it did at the children."""
    branch = regret.branch
    return regret.best == branch.query and bool(branch.children) and not _open(audit, branch)


def _key(position: Position) -> Hashable:
    """What decides the best play. The way there matters only if it restricts the queries."""
    way = position.history if position.problem.rules.restricts else len(position.history)
    return tuple(position.candidates), way
