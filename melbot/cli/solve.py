"""`melbot solve`."""

from enum import Enum
from typing import TYPE_CHECKING, Annotated

import typer

from melbot.cli import options as o
from melbot.cli.output import examples
from melbot.cli.terminal import GameNumber, Plain, Terminal
from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from melbot.play import Step
    from melbot.rules import Rules
    from melbot.words import WordList

EXAMPLES = examples(
    "melbot solve violation",
    "melbot solve --model model.json",
    "melbot solve --rules wordle --game 42 --solver frequency",
    "melbot solve perch --rules wordle --solver elimination --max-queries 12",
)


class Solver(str, Enum):
    tree = "tree"
    frequency = "frequency"
    elimination = "elimination"


def command(
    word: Annotated[
        str | None, typer.Argument(metavar="[WORD]", help="The secret.", show_default=False)
    ] = None,
    game: GameNumber = None,
    solver: Annotated[
        Solver, typer.Option(help="The tree that melbot fit learns, or a classic solver.")
    ] = Solver.tree,
    model: o.SavedModel = None,
    rules: o.AnyRules = None,
    words: o.WordsOption = None,
    queries: o.Queries = None,
    length: o.Length = None,
    header: o.Header = None,
    max_queries: o.MaxQueries = None,
    plain: Plain = False,
) -> None:
    """Watch a solver play one round, step by step."""
    from melbot.cli.inputs import read_inputs, read_model
    from melbot.evaluation import Player
    from melbot.evaluation.solvers import SOLVERS
    from melbot.model import fit
    from melbot.play.game import draw, secrets_in_order
    from melbot.play.steps import watch
    from melbot.problem import make_problem
    from melbot.text import counted
    from melbot.words import WordList, normalize

    if word is not None and game is not None:
        raise MelbotError("give the secret as WORD or as --game N, not both")
    terminal = Terminal(plain, prompts=False)
    if model is None:
        inputs = read_inputs(words, rules or "melbot", queries, length, header)
        problem = make_problem(inputs.words, **inputs.keywords(), max_queries=max_queries)
        listed = inputs.words
    elif solver is not Solver.tree or {words, queries, length, max_queries} != {None}:
        raise MelbotError(
            "a model has its own tree, words and limit: leave out --model, or else "
            "--solver, --words, --queries, --length and --max-queries"
        )
    else:
        saved = read_model(model, rules)
        problem, listed = saved.problem, WordList(saved.secrets)
    secrets = secrets_in_order(listed, problem)
    if word is not None:
        game = secrets.index(problem.secrets[problem.secret_index(normalize(word.strip()))]) + 1
    number, secret = draw(secrets, game)
    player: Player
    with terminal.working("Solving"):
        if model is not None:
            player = saved
        elif solver is Solver.tree:
            player = fit(inputs.words, **inputs.keywords(), max_queries=max_queries)
        else:
            player = SOLVERS[solver.value](problem, listed.by_frequency())
        steps = watch(player, problem, secret)
    title = (
        f"Game {number} of {len(secrets)} ({problem.rules.name}), solver: {model or solver.value}"
    )
    terminal.say(title, bold=True)
    alike = sum(len(other) == len(secret) for other in secrets)
    terminal.say(f"The secret has {counted(len(secret), 'letter')}: {counted(alike, 'candidate')}.")
    show_steps(terminal, problem.rules, listed, steps)
    terminal.say(f"\n{outcome(steps)} The word was {secret}.", bold=True)


def show_steps(terminal: Terminal, rules: "Rules", words: "WordList", steps: list["Step"]) -> None:
    from melbot.cli.board import LEGEND, board, candidates_line
    from melbot.play.advice import commonest_first
    from melbot.play.knowledge import known
    from melbot.play.typed import gives_marks

    if gives_marks(rules):
        terminal.say(f"Marks: {LEGEND}.")
    history = [(step.query, step.response) for step in steps]
    for turn, (line, step) in enumerate(
        zip(board(terminal, rules, history), steps, strict=True), 1
    ):
        print(f"\n{line}")
        if not step.won:
            terminal.say(f"    Known: {known(rules, history[:turn], step.candidates)}")
            terminal.say(f"    {candidates_line(commonest_first(step.candidates, words))}")


def outcome(steps: list["Step"]) -> str:
    from melbot.cli.board import queries

    if steps[-1].won:
        return f"Won in {queries(len(steps))}."
    return f"Lost at the limit of {queries(len(steps))}; --max-queries N raises it."
