"""What the name of an output promises. No file gets content of another kind than its ending's."""

from collections.abc import Mapping
from pathlib import Path

from melbot.core.errors import MelbotError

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


def check_model_name(output: str | None) -> None:
    if output is not None and ending(output) in MAKERS:
        raise MelbotError(
            f"cannot write {output}: a model file is JSON, so name it like model.json; "
            + MAKERS[ending(output)]
        )
