"""The few nodes of each tree that waste most, without searching all the others.

Until its children are searched, a node is charged with all the waste beneath it, so no node down
there can be worse. It is enough to search the children of the worst few, again and again, until
those have none left to search. That is a few hundred of a tree's thousands of nodes.
"""

import heapq
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from melbot.classroom.reference import reference_for
from melbot.classroom.results import Result, shape_of
from melbot.core.settings import Settings
from melbot.core.tree import Tree
from melbot.evaluation.audit import Audit, Verdict, mistakes
from melbot.model import Model
from melbot.model.model import openings_of
from melbot.model.outline import Branch, outline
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


def advise(results: Sequence[Result], problem: Problem, reference: Model) -> None:
    """Give each result its advice, as far as the search comes. Equal trees are searched once."""
    for narrow in {result.narrow for result in results}:
        game = replace(problem, queries=problem.secrets) if narrow else problem
        # Only a tree of the same words and queries can set the par.
        is_par = reference.secrets == game.secrets and set(reference.queries) <= set(game.queries)
        alike = defaultdict(list)
        for result in results:
            if result.model and result.narrow == narrow:
                alike[shape_of(result.model)].append(result)
        _advise(alike.values(), game, reference if is_par else reference_for(game).model)


def _advise(groups: Collection[list[Any]], problem: Problem, reference: Model) -> None:
    """The results in each of the `groups` have one tree."""
    trees = [group[0].model.tree for group in groups]

    def inquiry(ask: Ask) -> None:
        # All trees share their first positions, where the advice must not trail the reference.
        par = Audit(openings_of(reference))
        starts = [Position(problem, length) for length in problem.lengths]
        best = ask(starts, list(map(par.winning_paths, par.openings)), WIDE)
        known = dict(zip(map(_key, starts), best, strict=True))
        careful, quick = Adviser(ask, WIDE, known), Adviser(ask, NARROW, known)
        for tree, group in zip(trees, groups, strict=True):
            # The index that stands for a forfeit is the length of the list.
            within = tree.queries.clip(max=problem.forfeit_index)
            audit = Audit(outline(problem, Tree(within, tree.responses, tree.child_counts)))
            adviser = careful if audit.total <= CLOSE * par.total else quick
            advice = list(map(_stored, adviser.worst_nodes(audit)))
            for result in group:
                result.advice = advice

    if len(problem.secrets) * len(problem.queries) > MAX_PAIRS:
        return inquiry(_ask_the_learner)
    asked = {query for tree in trees for query in tree.queries.tolist()}
    # Most positions take a millisecond, which is too little to share among threads.
    resources = Resources(jobs=1, memory=MEMORY, time_limit=SECONDS_FOR_A_TREE * (len(trees) + 1))
    return consult(problem, inquiry, resources, asked=asked & set(problem.indices.values()))


def _stored(verdict: Verdict) -> dict[str, Any]:
    """Plain values, which a page can show without the search.

    The node `stops` if it gives up. The last response may be `like_a_win` without being one.
    """
    node = verdict.branch
    return {
        "length": node.length,
        "history": node.history,
        "like_a_win": bool(node.history) and node.is_won(node.history[-1][0]),
        "count": len(node.candidates),
        "candidates": node.candidates[:CANDIDATES_SHOWN],
        "query": node.query,
        "stops": _stops_early(node),
        "best": verdict.best.query,
        "losses": verdict.losses,
        "wasted": verdict.wasted,
    }


def _ask_the_learner(positions: Sequence[Position], _paths: object, width: int) -> list[Worth]:
    """It finds a little less than the search, and needs no table."""
    settings = Settings(lookahead="full") if width == WIDE else None
    return [position.learnt_worth(settings) for position in positions]


class Adviser:
    """Searches a position once, however many trees come to it."""

    def __init__(self, ask: Ask, width: int, known: Mapping[Hashable, Worth]) -> None:
        self._ask, self._width, self._known = ask, width, dict(known)

    def worst_nodes(self, audit: Audit) -> list[Verdict]:
        # Losses count first, and where a tree often gives up, its leaves show the worst.
        leaves = filter(_stops_early, reversed(audit.nodes))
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

    def _search(self, audit: Audit, branches: Sequence[Branch]) -> list[Verdict]:
        """The nodes that may be to blame once these are searched too, the worst first."""
        new = [branch for branch in branches if _key(branch) not in self._known]
        best = self._ask(new, list(map(audit.winning_paths, new)), self._width)
        self._known.update(zip(map(_key, new), best, strict=True))
        verdicts = audit.judge(branches, (self._known[_key(branch)] for branch in branches))
        return [each for each in mistakes(verdicts) if not _is_cleared(audit, each)]


def _stops_early(branch: Branch) -> bool:
    return not branch.query or (bool(branch.lost) and branch.queries_left > 1)


def _open(audit: Audit, branch: Branch) -> list[Branch]:
    """Its children that are not searched yet, and may waste something.

    A child wastes nothing if it wins one round at once, and all others a query later.
    """
    unsearched = ((b, audit.own[b]) for b in branch.children.values() if b not in audit.found)
    return [
        child for child, own in unsearched if own.lost or own.total >= 2 * len(child.candidates)
    ]


def _is_cleared(audit: Audit, verdict: Verdict) -> bool:
    """The search asks the same query there, and merely did better than it did at the children."""
    branch, played, best = verdict
    return best.query == played.query and not branch.lost and not _open(audit, branch)


def _key(position: Position) -> Hashable:
    """What decides the best play. The way there matters only if it restricts the queries."""
    way = position.history if position.problem.rules.restricts else len(position.history)
    return tuple(position.candidates), way
