"""A solver's round, as `melbot solve` shows it."""

from functools import partial

from melbot.console.board import Board
from melbot.core.settings import Settings
from melbot.evaluation.candidates import candidates_line
from melbot.evaluation.solvers import SOLVERS
from melbot.model import Model
from melbot.model.fitting import fit_problem
from melbot.model.model import query_at
from melbot.play import Game, Step
from melbot.problem.position import Position, Strategy
from melbot.text import counted


class Watching(Board[Game]):
    def run(self, word: str | None, name: str, model: Model | None) -> None:
        """The solver of that `name`, or the `model`, looks for `word` or else the game's secret."""
        game, secrets = self.round, self.round.secrets
        secret = game.secret if word is None else game._listed(word)
        start = Position(game.problem, len(secret))
        with self.working("Solving"):
            played = game._steps(start, _strategy(game, name, model), secret)
        title = "Not among the secrets"
        if secret in secrets:
            title = f"Game {secrets.index(secret) + 1} of {len(secrets)}"
        self.say(f"{title} ({game.rules.name}), solver: {name}", bold=True)
        candidates = counted(len(start.candidates), "candidate")
        self.say(f"The secret has {counted(len(secret), 'letter')}: {candidates}.")
        self.say(self.notation.legend)
        self.show_steps(played)
        asked = counted(len(played), "query")
        if played and played[-1].won:
            outcome = f"Won in {asked}"
        elif len(played) < start.queries_left:
            outcome = f"Lost: the tree stops after {asked}"
        else:
            outcome = f"Lost at the limit of {asked}; --max-queries N raises it"
        self.say(f"\n{outcome}. The {self.notation.noun} was {secret}.", bold=True)

    def show_steps(self, played: list[Step]) -> None:
        """Each step, with what is known after it."""
        problem, history = self.round.problem, [step[:2] for step in played]
        for turn, row in enumerate(self.rows(history)):
            print(f"\n{row}")
            if left := self.round._likeliest_first(played[turn].candidates):
                self.say(f"    Known: {'; '.join(self.notation.known(history[: turn + 1], left))}")
                fits = left[0] in problem.secrets
                lead = "" if fits else "No secret fits. Among the other allowed words, "
                chances = problem.chances(left) if fits and problem.weights else None
                self.say(f"    {lead}{candidates_line(left, chances)}")


def _strategy(game: Game, name: str, model: Model | None) -> Strategy:
    problem = game.problem
    if model or name == "tree":
        tree = model or fit_problem(problem, Settings(max_queries=problem.max_queries))
        return partial(query_at, tree)
    if name in SOLVERS:
        return SOLVERS[name](problem, game._lists[0].by_frequency())
    return game._hint_at
