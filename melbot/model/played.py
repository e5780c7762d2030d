"""The model of someone else's tree, from the rounds that it played before the referee."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from melbot.core.errors import MelbotError
from melbot.model.model import Model, asked_indices
from melbot.model.replay import tree_from_paths
from melbot.problem import Problem


def model_from_asked(
    problem: Problem, asked: Mapping[str, Sequence[str | None]], method: str = "import_tree"
) -> Model:
    """The model that plays these rounds, and is charged the same for each, if any tree does.

    `asked[secret]` is the words of that round, and None for a forfeit: an index outside the list,
    or a query that the rules forbid. The referee's `record` gives it.

    >>> from melbot.problem import make_problem
    >>> asked = {"cat": ["cat"], "cot": ["cat", "cat"], "dog": ["cat", "cat"]}
    >>> model_from_asked(make_problem(asked), asked).path("dog")
    ['cat', 'cat']
    """
    outside = problem.forfeit_index
    rounds = [
        [outside if word is None else problem.indices[word] for word in asked[secret]]
        for secret in problem.secrets
    ]
    # A root that is a leaf ends each round after one query. In a `Tree`, only the limit can.
    if max(map(len, rounds)) == 1 and any(r[0] not in (s, outside) for s, r in enumerate(rounds)):
        problem = replace(problem, max_queries=1)
    paths = [_nodes_visited(problem, secret, own) for secret, own in enumerate(rounds)]
    model = Model(problem, tree_from_paths(problem, paths), {"method": method})
    for secret, own in zip(problem.secrets, rounds, strict=True):
        if (replayed := asked_indices(model, secret)) != own:
            raise MelbotError(
                "this is not one fixed strategy, since it answers the same responses in "
                f"different ways: for {secret!r} it asks {_listed(problem, own)}, where its "
                f"other rounds lead to {_listed(problem, replayed)}"
            )
    return model


def _nodes_visited(problem: Problem, secret: int, asked: list[int]) -> list[int]:
    """The query of each node on the way. A leaf that does not win is asked once more."""
    is_over = asked[-1] in (secret, problem.forfeit_index) or len(asked) == problem.max_queries
    return asked if is_over else asked[:-1] or asked


def _listed(problem: Problem, asked: Iterable[int]) -> str:
    names = [*map(repr, problem.queries), "an index outside the list"]
    return ", ".join(names[index] for index in asked)
