"""The model of someone else's tree, from the rounds that it played before the referee."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from melbot.core.errors import MelbotError
from melbot.model.model import Model, asked_indices
from melbot.model.replay import tree_from_paths
from melbot.problem import Problem


def model_from_asked(problem: Problem, asked: Mapping[str, Sequence[str | None]]) -> Model:
    """The model that plays these rounds, and is charged the same for each.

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
    return model_from_rounds(problem, rounds, "import_tree")


def model_from_rounds(problem: Problem, rounds: Sequence[list[int]], method: str) -> Model:
    """The model for which the referee hears `rounds[secret]`, if any tree plays like that."""
    paths = [_nodes_visited(problem, secret, asked) for secret, asked in enumerate(rounds)]
    model = Model(problem, tree_from_paths(problem, paths), {"method": method})
    for secret, asked in zip(problem.secrets, rounds, strict=True):
        if (replayed := asked_indices(model, secret)) != asked:
            raise MelbotError(
                "this is not one fixed strategy, since it answers the same responses in "
                f"different ways: for {secret!r} it asks {_listed(problem, asked)}, where its "
                f"other rounds lead to {_listed(problem, replayed)}"
            )
    return model


def _nodes_visited(problem: Problem, secret: int, asked: list[int]) -> list[int]:
    """The query of each node on the way. A leaf that does not win is asked once more."""
    if asked[-1] in (secret, problem.forfeit_index) or len(asked) == problem.max_queries:
        return asked
    if asked[-2:-1] != asked[-1:]:
        raise MelbotError(
            f"this is not one fixed strategy: for {problem.secrets[secret]!r} it asks "
            f"{_listed(problem, asked)} and stops at a leaf, which should ask the same word twice"
        )
    return asked[:-1]


def _listed(problem: Problem, asked: Iterable[int]) -> str:
    outside = problem.forfeit_index
    return ", ".join(
        "an index outside the list" if index == outside else repr(problem.queries[index])
        for index in asked
    )
