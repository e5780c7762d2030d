"""`melbot assignment`, which writes the kit that a teacher hands out."""

from pathlib import Path
from typing import Annotated

import typer

from melbot.cli.flags import GameFlags
from melbot.cli.inputs import read_inputs
from melbot.cli.output import notice
from melbot.core.errors import MelbotError
from melbot.evaluation.grading.arguments import MEMORY, TIME_LIMIT
from melbot.files import MIB, read_bytes, write_text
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
) -> None:
    """Write a kit for students: the task, the list, the rules and a starter.

    The list goes into the kit, so name the public one. Of a file with your own
    rules, the kit gets only what the class needs. Its docstring describes the
    game in the kit's README.md. The starter is tried out first.

    Examples:
        melbot assignment public.txt -o kit
        melbot assignment public.txt --rules game.py:Jotto -o kit --solution solution.py
    """
    from melbot.evaluation.grading.assignment import Assignment
    from melbot.evaluation.grading.processes import Limits
    from melbot.kit.writing import Kit

    if flags.weighted:
        raise MelbotError("the grader counts every secret once, so a kit cannot be --weighted")
    if solution and Path(solution).resolve().is_relative_to(Path(output).resolve()):
        raise MelbotError(f"students would get the solution: put {solution} outside {output}")
    words, options = read_inputs(flags)
    with working("Writing the kit"):
        kit = Kit(Assignment(options.problem(words), words), Limits(time_limit, memory))
        texts = {Path(output, name): text for name, text in kit.files().items()}
        texts |= {Path(solution): kit.solution()} if solution else {}
    for path, text in texts.items():
        if path.exists() and read_bytes(path, 256 * MIB) != text.encode():
            raise MelbotError(f"{path} is there already, and differs: move it away")
    Path(output).mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        write_text(path, text)
    notice(f"wrote {', '.join(map(str, texts))}")
