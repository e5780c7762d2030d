"""A solver's round, as `melbot solve` shows it."""

from functools import partial

from melbot.console.board import board, candidates_line, queries
from melbot.console.terminal import Terminal
from melbot.core.settings import Settings
from melbot.evaluation.solvers import SOLVERS
from melbot.model import Model
from melbot.model.fitting import fit_problem
from melbot.model.model import query_at
from melbot.play import Step
from melbot.play.advice import likeliest_first, suggest
from melbot.play.game import Strategy, draw, secrets_in_order, steps
from melbot.problem import Position, Problem
from melbot.text import counted
from melbot.words import WordList
from melbot.words.word_list import in_alphabet


def watch(
    terminal: Terminal,
    problem: Problem,
    words: WordList,
    solver: str,
    model: Model | None,
    game: int | str | None,
) -> None:
    """`solver` names the `model`, if one is given. `game` is a number, a word, or any game."""
    words = in_alphabet(words, problem.alphabet)
    secrets = secrets_in_order(words, problem)
    if isinstance(game, str):
        secret = problem.queries[problem.query_index(problem.spelt(game))]
        number = secrets.index(secret) + 1 if secret in secrets else None
    else:
        number, secret = draw(problem, secrets, game)
    start = Position(problem, len(secret))
    with terminal.working("Solving"):
        played = steps(problem, _strategy(problem, words, solver, model), secret)
    title = f"Game {number} of {len(secrets)}" if number else "Not among the secrets"
    terminal.say(f"{title} ({problem.rules.name}), solver: {solver}", bold=True)
    candidates = counted(len(start.candidates), "candidate")
    terminal.say(f"The secret has {counted(len(secret), 'letter')}: {candidates}.")
    show_round(terminal, problem, words, played)
    won = f"Won in {queries(len(played))}."
    lost = f"Lost at the limit of {queries(len(played))}; --max-queries N raises it."
    if len(played) < problem.max_queries:
        lost = f"Lost: the tree stops after {queries(len(played))}."
    outcome = won if played and played[-1].won else lost
    terminal.say(f"\n{outcome} The {problem.notation.noun} was {secret}.", bold=True)


def show_round(terminal: Terminal, problem: Problem, words: WordList, played: list[Step]) -> None:
    """Each step, with what is known after it."""
    notation = problem.notation
    if notation.legend:
        terminal.say(notation.legend)
    history = [(step.query, step.response) for step in played]
    lines = board(terminal, notation, history)
    for turn, (line, step) in enumerate(zip(lines, played, strict=True), 1):
        print(f"\n{line}")
        if not step.won:
            terminal.say(f"    Known: {'; '.join(notation.known(history[:turn], step.candidates))}")
            terminal.say(f"    {_left(step.candidates, problem, words)}")


def _left(candidates: tuple[str, ...], problem: Problem, words: WordList) -> str:
    if problem.indices[candidates[0]] >= len(problem.secrets):
        wider = candidates_line(WordList(candidates).by_frequency(), None)
        return f"No secret fits. Among the other allowed words, {wider}"
    ranked = likeliest_first(candidates, problem, words)
    return candidates_line(ranked, problem.chances(ranked) if problem.weights else None)


def _strategy(problem: Problem, words: WordList, solver: str, model: Model | None) -> Strategy:
    if model is not None or solver == "tree":
        tree = model or fit_problem(problem, Settings(max_queries=problem.max_queries))
        return partial(query_at, tree)
    if solver in SOLVERS:
        return SOLVERS[solver](problem, words.by_frequency())
    return partial(suggest, words=words)
