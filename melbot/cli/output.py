"""What commands print and write. Results go to standard output, and all else to standard error."""

import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import melbot
from melbot.core.errors import MelbotError
from melbot.files import check_writable
from melbot.outputs import MODEL, Output, Proof
from melbot.programs import tell
from melbot.progress import working
from melbot.text import counted

if TYPE_CHECKING:
    from melbot.evaluation import Figures
    from melbot.model import Model

# No file gets content of another kind than its ending promises.
EXPORTS = {
    ".csv": "csv",
    ".txt": "text",
    ".dot": "dot",
    ".gv": "dot",
    ".tree": "tree",
    ".html": "html",
}
PICTURES = (".png", ".pdf", ".svg", ".jpg")
# What makes each kind of file that a model file could be mistaken for.
MAKERS = {
    **dict.fromkeys(EXPORTS, "`melbot export` turns a model into that"),
    **dict.fromkeys(PICTURES, "in Python, melbot.explore draws pictures"),
    **dict.fromkeys((".pkl", ".pickle"), "in Python, pickle takes a model"),
    ".py": "`melbot submission` writes a submit.py",
}


def notice(*messages: str) -> None:
    with suppress(OSError):  # The work goes on if nobody is left to read of it.
        for message in messages:
            tell(f"note: {message}")


def notice_opening(model: "Model") -> None:
    """Say where the model does not ask its opening as it was given."""
    from melbot.problem import Position
    from melbot.problem.opening import after_opening, opening_in

    problem, opening = model.problem, opening_in(model.settings)
    for word, length in product(opening, problem.lengths):
        asked = problem.stand_in(word, length)
        if asked != word:
            notice(
                f"words of {counted(length, 'letter')} open with {asked}, not {word}: "
                "it gets the same responses, and can win"
            )
    starts = (Position(problem, length) for length in problem.lengths if len(opening) > 1)
    free = (position for start in starts for position in after_opening(start, opening))
    if cut := sum(len(at.candidates) for at in free if len(at.history) < len(opening)):
        notice(
            f"in {counted(cut, 'round')} the rules forbid the opening's next word, "
            "so the opening ends there and play is free"
        )


def print_json(figures: Any) -> None:
    print(json.dumps(figures))


def save_and_report(
    model: "Model",
    target: Output,
    as_json: bool,
    more: dict[str, Any] | None = None,
    text: str = "",
    played: "Figures | None" = None,
) -> None:
    """Save the model if asked to, and print its figures, with `more` of them or their `text`.

    `played` spares playing every round again. The failure of either does not hold up the other.
    """
    is_piped = target.path == "-"

    def report() -> None:
        with working("Playing every round"):
            figures = played or melbot.evaluate(model)
        game = {"rules": model.rules.name, "max_queries": model.max_queries}
        fields = game | figures.to_dict() | (more or {})
        shown = json.dumps(fields) if as_json else f"{figures}\n{text}".rstrip()
        print(shown, file=sys.stderr if is_piped else sys.stdout, flush=True)

    try:
        target.save(model)
    except (MelbotError, OSError) as failure:
        if not (is_piped and isinstance(failure, BrokenPipeError)):  # `| head` wants no more.
            with suppress(OSError):
                report()
        raise
    report()


def ending(output: str) -> str:
    return Path(output).suffix.lower()


def format_of(output: str, formats: Mapping[str, str], default: str) -> str:
    """The format that the name asks for, or `default` if it has no ending.

    >>> format_of("Tree.GV", EXPORTS, "csv"), format_of("-", EXPORTS, "csv")
    ('dot', 'csv')
    """
    end = ending(output)
    if end and end not in formats:
        hint = f"; {MAKERS[end]}" if end in PICTURES else ""
        raise MelbotError(
            f"cannot write {output}: end its name in {', '.join(formats)}, or give --format{hint}"
        )
    return formats.get(end, default)


def model_output(
    output: str | None, force: bool, *inputs: str | None, may_prove: Proof = Proof.NONE
) -> Output:
    """Refuse a place for a model now, rather than after the work."""
    check_writable(output, inputs=() if force else inputs)
    if maker := MAKERS.get(ending(output or "")):
        raise MelbotError(
            f"cannot write {output}: a model file is JSON, so name it like model.json; {maker}"
        )
    return Output(output, MODEL, force).check(may_prove=may_prove)
