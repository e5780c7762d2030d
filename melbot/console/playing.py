"""The conversation of `melbot play`."""

import shlex
import sys
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from melbot.console.board import Board
from melbot.console.terminal import whole_number
from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.play import Game, Step
from melbot.play.grid import shared_grid
from melbot.problem import IllegalQuery
from melbot.tables import TextTable
from melbot.text import counted, one_line

HELP = """\
WORD      ask that word
ask WORD  the same, for a word that is also a command, such as hint
hint      what the solver would ask
give up   end this game, and see the word
new       start a random game
load N    start game N
quit      leave; so do Ctrl-C and Ctrl-D"""
COMMANDS = ("hint", "new", "load", "help", "quit")
NEXT = "Type new, load N or quit."
REVIEW = "", "You asked", "Candidates left", "  Solver's choice", "Candidates left"
LETTERS_WIDTH = 124


class Playing(Board[Game]):
    def run(self, options: Sequence[str]) -> None:
        """`options` are those of the command line that make this game: rules, lists and limit."""
        self.options, noun = options, self.notation.noun
        self.say(f"Type a {noun} to ask it, or hint, give up, new, load N, help or quit.")
        self.say(self.notation.intro)
        if clash := next(filter(self.round.is_listed, COMMANDS), None):
            self.say(f"To ask a word that is also a command, put ask before it: ask {clash}")
        self.start(self.round.number)
        self.converse(self.answer)

    def answer(self, line: str) -> None:
        match line.lower().split():
            case ["new"]:
                self.start(None)
            case ["load", *rest]:
                self.start(whole_number(" ".join(rest), "load needs a game's number: load 42"))
            case ["help" | "?"]:
                self.say(HELP)
            case _ if self.round.over:
                self.say(f"This game is over. {NEXT}")
            case ["hint"]:
                hint = self.round.hint()
                self.say(f"Hint: {hint}" + f" (type: ask {hint})" * (hint in COMMANDS))
            case ["give", "up"]:
                self.round.give_up()
                self.show_end()
            case ["ask", _]:
                self.ask(line.split()[1])
            case _:
                self.ask(line)

    def start(self, number: int | None) -> None:
        game = self.round
        game.start(number)
        self.say(f"\nGame {game.number} of {len(game.secrets)} ({game.rules.name})", bold=True)
        self.say(f"The secret has {counted(len(game.secret), 'letter')}: {mask('', game.secret)}")
        self.show_status()

    def ask(self, query: str) -> None:
        try:
            self.round.ask(query)
        except MelbotError as error:
            cause = error.as_shown if isinstance(error, IllegalQuery) else error
            raise MelbotError(f"{cause}. That cost no turn.") from None
        print(*self.rows(self.round.history), sep="\n")
        if self.round.over:
            self.show_end()
        else:
            self.show_status()

    def show_status(self) -> None:
        letters = textwrap.shorten(
            " ".join(self.round.unused_letters), LETTERS_WIDTH, placeholder=" ..."
        )
        self.say(f"{counted(self.round.queries_left, 'query')} left. Not used: {letters or 'none'}")

    def show_end(self) -> None:
        game = self.round
        ending = "You gave up." if game.queries_left else "No queries are left."
        outcome = f"You won in {counted(len(game.history), 'query')}!" if game.won else ending
        self.say(f"\n{outcome} The {game.notation.noun} was {game.secret}.", bold=True)
        self.show_review()
        if game.history:
            self.show_review_command()
            self.show_grid()
        self.say(NEXT)

    def show_review(self) -> None:
        with self.working("Reviewing"):
            moves, solution = self.round.review(), self.round.solution()
        rows = [
            [f"{turn:2}", own.query, left(own), f"  {advised.query}", left(advised)]
            for turn, (own, advised) in enumerate(moves, 1)
        ]
        if rows:
            self.say(f"\n{TextTable(REVIEW, rows, left=(0, 1, 3)).plain()}\n\n")
        result = f"wins in {counted(len(solution), 'query')}" if solution[-1].won else "loses"
        path = ", ".join(s.query if s.won else f"{s.query} ({left(s)} left)" for s in solution)
        self.say(f"On its own the solver {result}:\n  {path}")

    def show_review_command(self) -> None:
        asked = [query for query, _ in self.round.history]
        # Where signs are letters, a word may look like an option.
        guard = ["--"] * any(query.startswith("-") for query in asked)
        arguments = *self.options, "--secret", self.round.secret, *guard, *asked
        self.say("For what each move cost against the best, and your luck:")
        print(one_line(f"  melbot review {shlex.join(arguments)}"))  # One line, to be copied.

    def show_grid(self) -> None:
        with suppress(UnicodeEncodeError):  # Escapes in place of the squares are of no use.
            grid = "\n".join(shared_grid(self.round))
            if grid.encode(sys.stdout.encoding or "utf-8"):
                print(f"\n{grid}\n")  # Never wrapped, as it is to be copied.


def left(step: Step) -> str:
    return "won" if step.won else f"{len(step.candidates):,}"
