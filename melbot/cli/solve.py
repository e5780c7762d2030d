"""`melbot solve`."""

from enum import Enum
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import examples
from melbot.console.terminal import Terminal
from melbot.core.errors import MelbotError

EXAMPLES = examples(
    "melbot solve violation",
    "melbot solve --model model.json",
    "melbot solve --rules wordle --game 42 --solver frequency",
    "melbot solve perch --rules wordle --solver elimination --max-queries 12",
)


class SolverName(str, Enum):
    hints = "hints"
    tree = "tree"
    frequency = "frequency"
    elimination = "elimination"


def command(
    word: Annotated[
        str | None, typer.Argument(metavar="[WORD]", help="The secret.", show_default=False)
    ] = None,
    game: o.GameNumber = None,
    solver: Annotated[
        SolverName | None,
        typer.Option(
            help="The game's hints (the default), the tree of melbot fit, or a classic solver.",
            show_default=False,
        ),
    ] = None,
    model: o.SavedModel = None,
    rules: o.AnyRules = None,
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    max_queries: o.MaxQueries = None,
    plain: o.Plain = False,
) -> None:
    """Watch a solver play one round, step by step."""
    from melbot.cli.inputs import read_inputs, read_model
    from melbot.console.watching import watch
    from melbot.problem import make_problem
    from melbot.words import WordList

    if word is not None and game is not None:
        raise MelbotError("give the secret as WORD or as --game N, not both")
    if model is None:
        inputs = read_inputs(words, rules or "melbot", queries, length, header)
        problem = make_problem(inputs.words, **inputs.keywords(), max_queries=max_queries)
        listed, name, saved = inputs.words, (solver or SolverName.hints).value, None
    elif solver not in (None, SolverName.tree) or {words, queries, length, max_queries} != {None}:
        raise MelbotError(
            "a model has its own tree, words and limit: leave out --model, or else "
            "--solver, --words, --queries, --length and --max-queries"
        )
    else:
        saved = read_model(model, rules)
        problem, listed, name = saved.problem, WordList(saved.secrets), model
    watch(
        Terminal(plain, prompts=False), problem, listed, name, saved, game if word is None else word
    )
