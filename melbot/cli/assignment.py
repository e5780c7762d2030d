"""`melbot assignment`, which writes the kit that a teacher hands out."""

from pathlib import Path
from typing import Annotated

import typer

from melbot.cli import options as o
from melbot.cli.flags import GameFlags
from melbot.cli.inputs import read_inputs
from melbot.cli.output import notice
from melbot.core.errors import MelbotError
from melbot.grading.arguments import MEMORY, TIME_LIMIT
from melbot.outputs import Output
from melbot.progress import working


def assignment(
    flags: GameFlags,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="DIR", help="The folder for the kit.")
    ],
    solution: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Also write a strong submission, outside the kit."),
    ] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="The limit that you will grade with.")
    ] = TIME_LIMIT,
    memory: Annotated[
        float, typer.Option(metavar="MIB", help="The memory cap that you will grade with.")
    ] = MEMORY,
    force: o.Force = False,
) -> None:
    """Write a kit for students: the task, the list, the rules and a starter.

    The list goes into the kit, so name the public one. Of a file with your own
    rules, the kit gets only what the class needs. Its docstring describes the
    game in the kit's README.md. The starter is tried out first.

    Examples:
        melbot assignment public.txt -o kit
        melbot assignment public.txt --rules game.py:Jotto -o kit --solution solution.py
    """
    from melbot.grading.assignment import Assignment
    from melbot.grading.sandbox.processes import Limits
    from melbot.kit.writing import kit_files, solution_for
    from melbot.problem.options import in_characters

    if flags.weighted:
        raise MelbotError("the grader counts every secret once, so a kit cannot be --weighted")
    if solution and Path(solution).resolve().is_relative_to(Path(output).resolve()):
        raise MelbotError(f"students would get the solution: put {solution} outside {output}")
    Output(solution, "kit", force).check(flags.words, flags.queries)
    words, options = read_inputs(flags)
    with working("Writing the kit"):
        terms = Assignment(options.problem(in_characters(words)), words), Limits(time_limit, memory)
        texts = {Path(output, name): text for name, text in kit_files(*terms).items()}
        if solution:
            texts[Path(solution)] = solution_for(*terms)
    Path(output).mkdir(parents=True, exist_ok=True)
    targets = [Output(str(path), "kit", force).check(flags.words, flags.queries) for path in texts]
    for target, text in zip(targets, texts.values(), strict=True):
        target.write(text)
    notice(f"wrote {', '.join(map(str, texts))}")
