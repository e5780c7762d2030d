"""The model of someone else's tree, from the rounds that it played before the referee."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from melbot.model.model import Model
from melbot.model.replay import check_paths, tree_from_paths
from melbot.problem import Problem
from melbot.text import located


def model_from_asked(problem: Problem, asked: Mapping[str, Sequence[str | None]]) -> Model:
    """The model that plays these rounds, and is charged the same for each, if any tree does.

    `asked[secret]` is the words of that round, and None for a forfeit: an index outside the list,
    or a query that the rules forbid. The referee's `record` gives it.

    >>> from melbot.problem import make_problem
    >>> asked = {"cat": ["cat"], "cot": ["cat", "cat"], "dog": ["cat", "cat"]}
    >>> model_from_asked(make_problem(asked), asked).path("dog")
    ['cat', 'cat']
    """
    # A root that is a leaf ends each round after one query. In a `Tree`, only the limit can.
    if max(map(len, asked.values())) == 1 and any(
        word not in (secret, None) for secret, [word] in asked.items()
    ):
        problem = replace(problem, max_queries=1)
    paths = {problem.indices[secret]: _path(problem, secret, own) for secret, own in asked.items()}
    with located("this is not one fixed strategy"):
        check_paths(problem, paths)
    return Model(problem, tree_from_paths(problem, paths), {"method": "import_tree"})


def _path(problem: Problem, secret: str, asked: Sequence[str | None]) -> list[int]:
    """The query of each node on the way. A leaf that does not win is asked once more."""
    path = [problem.indices[word] if word else problem.forfeit_index for word in asked]
    is_over = asked[-1] in (secret, None) or len(asked) == problem.max_queries
    return path if is_over else path[:-1] or path
