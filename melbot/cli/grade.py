"""`melbot grade`, whose arguments are those of `eval/validate.py`."""

import argparse
import re
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import melbot
from melbot.grading.arguments import GRADING, Argument, make_parser


def grade(context: typer.Context, **_shown_only: object) -> None:
    """Grade submitted files or zips on the four figures, strictly or as the course does.

    --submit takes a bulk download from Moodle, Canvas or Gradescope, zipped or
    unpacked. In a folder or zip of your own, the student is ann in each of these:

        ann.py, ann.zip, ann/src/submit.py, ann/submit.zip
        ann/hw2.zip            beside bob/hw2.zip
        ann/final.zip          where most zips have a folder to themselves
        monday/ann.zip         where most zips share their folders
        monday/ann/submit.py   beside monday/bob/; monday is her section

    A student's submission is their outermost submit.py, or else the file that
    defines my_fit, their zip, or their only Python file. With none or several,
    the row fails. Files that are left out are named on standard error.

    A last slash, as in class.zip/, says that a zip is a whole class. To pick one
    of a student's files, name it too: --submit class/ class/ann/v2.py.

    A row of --passwords names a zip by its file, or by its student's name, id or
    email. Each cell of the row is tried as the password, in UTF-8.
    ZipCrypto and AES both work.

    The pages of --reports need Jinja2, and their advice needs numba. A second
    run adds to the folder, and writes every page again. A student is withdrawn
    when the folder or zip that held their work is graded again without it.
    Ctrl-C keeps the results so far, without advice.

    A student's feedback shows no word of a list of your own, and no text that
    the submission chose. Its tree, lost words, messages and advice come from
    a run on the --public list. A built-in list is public.

    The default reference is the tree of melbot fit --lookahead deep. For over
    10,000 secrets or your own rules, it is the default learner's. A submission
    that wins fewer rounds than the reference is not measured against it, and
    counts only in the median of the win rate.

    The exit status is 1 if a submission failed, and 2 if a library is missing.
    Ctrl-C, SIGTERM and SIGHUP stop the running submissions, and every finished
    row is kept.

    Examples:
        melbot grade words.txt --submit mine.py -o model.json
        melbot grade words.txt --submit class/ --passwords passwords.csv --course --csv
        melbot grade words.txt --submit download.zip --public public.txt --reports marked/
        melbot grade --option lookahead=0 --json
    """
    from melbot.classroom import grade_as_told

    args = context.obj
    source = b"" if args.submit else melbot.make_submission().encode()
    raise typer.Exit(grade_as_told(args, "melbot.py", source))


class GradeCommand(TyperCommand):
    """Typer shows the arguments, and argparse reads them: Typer has no `--submit A B C`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if set(args) & set(ctx.help_option_names):
            return super().parse_args(ctx, ["--help"])
        parser = make_parser(None, GRADING)
        parser.error = ctx.fail  # type: ignore[method-assign]
        ctx.obj = parser.parse_args(args)
        return []


def _parameter(argument: Argument) -> Parameter:
    """The argument as Typer expects to find it in a command's signature."""
    name, *aliases = argument.names
    shown: Any = {"metavar": argument.metavar, "help": argument.meaning, "show_default": False}
    if argument.settings.get("action") is argparse.BooleanOptionalAction:
        info = typer.Option(f"{name}/--no-{name[2:]}", **shown)
    else:
        info = typer.Option(name, *aliases, **shown) if name[0] == "-" else typer.Argument(**shown)
    annotation = Annotated[str, info] if argument.metavar else Annotated[bool, info]
    return Parameter(
        re.sub(r"\W", "", name), Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


_CONTEXT = Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
grade.__signature__ = Signature([_CONTEXT, *map(_parameter, GRADING)])  # type: ignore[attr-defined]
