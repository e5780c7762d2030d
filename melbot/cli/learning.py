"""The commands that run the learner."""

import re
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Annotated, Any

import typer

import melbot
from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import read_choose, read_criterion, read_inputs
from melbot.cli.output import (
    model_output,
    notice_opening,
    save_and_report,
)
from melbot.outputs import Output
from melbot.progress import working


@dataclass(frozen=True)
class LearnerFlags:
    criterion: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="queries (the default), entropy, expected_size, largest or groups. "
            "To fit, also FILE.py:FUNCTION for your own.",
        ),
    ] = None
    lookahead: Annotated[
        str | None,
        typer.Option(
            metavar="N|full|deep",
            help="Levels grown before a query is judged. 0 is greedy; deep comes close to the "
            "optimum.",
        ),
    ] = None
    width: Annotated[
        int | None, typer.Option(metavar="N", help="How many queries each node tries.")
    ] = None
    balance: Annotated[
        float | None,
        typer.Option(metavar="WEIGHT", help="The weight of the penalty on uneven splits."),
    ] = None

    def keywords(self) -> dict[str, Any]:
        """Those that were given. The learner says which values it takes."""
        is_number = re.fullmatch("[0-9]{1,9}", levels := self.lookahead or "")
        return o.given(
            criterion=self.criterion and read_criterion(self.criterion),
            lookahead=int(levels) if is_number else self.lookahead,
            width=self.width,
            balance=self.balance,
        )


def fit(
    flags: GameFlags,
    learner: LearnerFlags,
    first: o.First = None,
    opening: o.Opening = None,
    shortlist: Annotated[
        bool,
        o.flag(
            "--shortlist/--no-shortlist",
            help="Score a node's promising queries, as by default, or all that are legal.",
        ),
    ] = True,
    choose: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:FUNCTION", help="Your own rule for what to ask."),
    ] = None,
    output: o.ModelOutput = None,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Learn a strategy in a moment, and print its figures.

    Examples:
        melbot fit words.txt -o model.json
        melbot fit counts.csv --weighted
        melbot fit answers.txt --queries guesses.txt --rules wordle --first salet
        melbot fit --lookahead full --width 8 --json
        melbot fit --rules mastermind --criterion largest --lookahead 0 --no-shortlist
    """
    target = model_output(output, force, flags.words, flags.queries)
    inputs = read_inputs(flags)
    options = learner.keywords() | o.given(
        first=o.parse_first(first),
        opening=o.parse_opening(opening),
        shortlist=shortlist,
        choose=None if choose is None else read_choose(choose),
    )
    with working("Learning"), redirect_stdout(sys.stderr):  # The user's code may print.
        model = melbot.fit(inputs.words, **inputs.keywords(), **options)
    notice_opening(model)
    save_and_report(model, target, as_json)


def submission(
    learner: LearnerFlags,
    max_queries: o.MaxQueries = None,
    course: Annotated[
        bool, o.flag("--course", help="Keep my_fit's line exactly as in the course's skeleton.")
    ] = False,
    output: o.Output = "-",
    force: o.Force = False,
) -> None:
    """Write a single-file submit.py, with these options as the defaults of its my_fit.

    Examples:
        melbot submission -o submit.py
        melbot submission --lookahead deep --course -o submit.py
    """
    defaults = learner.keywords() | o.given(max_queries=max_queries)
    target = Output(output, "submission", force).check()
    target.write(melbot.make_submission(course=course, **defaults))
