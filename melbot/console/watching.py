"""A solver's round, as `melbot solve` shows it."""

from functools import partial

from melbot.console.board import board, queries
from melbot.console.terminal import Terminal
from melbot.core.settings import Settings
from melbot.evaluation.candidates import candidates_line
from melbot.evaluation.solvers import SOLVERS
from melbot.model import Model
from melbot.model.fitting import fit_problem
from melbot.model.model import query_at
from melbot.play import Game, Step
from melbot.play.game import Strategy
from melbot.problem import Position
from melbot.text import counted


def watch(terminal: Terminal, game: Game, word: str | None, name: str, model: Model | None) -> None:
    """The solver of that `name`, or the `model`, looks for `word`, or else the game's secret."""
    problem, secrets = game.problem, game.secrets
    secret = game.secret if word is None else game._listed(word)
    with terminal.working("Solving"):
        played = game._steps(_strategy(game, name, model), secret)
    title = "Not among the secrets"
    if secret in secrets:
        title = f"Game {secrets.index(secret) + 1} of {len(secrets)}"
    terminal.say(f"{title} ({game.rules.name}), solver: {name}", bold=True)
    candidates = counted(len(Position(problem, len(secret)).candidates), "candidate")
    terminal.say(f"The secret has {counted(len(secret), 'letter')}: {candidates}.")
    _show_steps(terminal, game, played)
    if played and played[-1].won:
        outcome = "Won in {}."
    elif len(played) < problem.max_queries:
        outcome = "Lost: the tree stops after {}."
    else:
        outcome = "Lost at the limit of {}; --max-queries N raises it."
    outcome = outcome.format(queries(len(played)))
    terminal.say(f"\n{outcome} The {game.notation.noun} was {secret}.", bold=True)


def _show_steps(terminal: Terminal, game: Game, played: list[Step]) -> None:
    """Each step, with what is known after it."""
    problem, notation, history = game.problem, game.notation, [step[:2] for step in played]
    if notation.legend:
        terminal.say(notation.legend)
    for turn, line in enumerate(board(terminal, notation, history)):
        print(f"\n{line}")
        if left := game._likeliest_first(played[turn].candidates):
            terminal.say(f"    Known: {'; '.join(notation.known(history[: turn + 1], left))}")
            fits = left[0] in problem.secrets
            lead = "" if fits else "No secret fits. Among the other allowed words, "
            chances = problem.chances(left) if fits and problem.weights else None
            terminal.say(f"    {lead}{candidates_line(left, chances)}")


def _strategy(game: Game, name: str, model: Model | None) -> Strategy:
    problem = game.problem
    if model or name == "tree":
        tree = model or fit_problem(problem, Settings(max_queries=problem.max_queries))
        return partial(query_at, tree)
    if name in SOLVERS:
        return SOLVERS[name](problem, game._lists[0].by_frequency())
    return game._hint_at
