"""Joining `melbot/core` into the single file that a grader takes."""

import ast
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from melbot.core.errors import MelbotError
from melbot.core.settings import Settings

__all__ = ["make_submission"]

# In the order of their imports: each part uses only those before it.
PARTS = (
    "errors",
    "meter",
    "masks",
    "checks",
    "weights",
    "nodes",
    "game",
    "letters",
    "shortlist",
    "mask_game",
    "splits",
    "criteria",
    "grower",
    "greedy",
    "settings",
    "lookahead",
    "rescue",
    "packing",
    "tree",
    "learner",
    "fit",
)

HEADER = '''\
"""Melbot: learn a decision tree that plays the word-guessing game.

Start at `my_fit`, at the end. Then read `learn_from`, which grows the tree a level at a time;
`Greedy`, which scores each node's queries; and `Lookahead.race`, which tries out the best of them.
The parts follow in this order, each under its name, and each uses only those before it:

    errors, meter, masks, checks, weights   bad input, counting work, and the rule of the game
    nodes, game                             a level as arrays, and what a game must tell
    letters, shortlist, mask_game           Melbot's responses, and its queries worth scoring
    splits, criteria                        the groups that a query makes, and how good they are
    grower, greedy, settings, lookahead     choosing each node's query
    rescue                                  winning back the rounds lost to the limit
    packing, tree                           the tree that the grader walks, and its small pickle
    learner, fit                            all of it put together

Generated from melbot/core by `melbot submission`: make changes there. MIT licence.
"""

from __future__ import annotations

import numpy as np

__all__ = ["Node", "Tree", "my_fit"]
'''
LINE_LENGTH = 100
# Methods that only the rest of the package calls.
LEFT_OUT = {"as_dict"}
REGION_START = "# Non Editable Region Starting #"
REGION_END = "#  Non Editable Region Ending  #"
COURSE_ENTRY = f"""\
{"#" * 32}
{REGION_START}
{"#" * 32}
def my_fit( words, verbose = False ):
{"#" * 32}
{REGION_END}
{"#" * 32}
    return fit_tree(words, verbose)
"""


def make_submission(*, course: bool = False, **options: Any) -> str:
    """The text of a `submit.py` whose `my_fit` has these keyword options as its defaults.

    With `course`, `my_fit` stands exactly as in the course's skeleton, and so takes no options.
    """
    if callable(options.get("criterion")):
        raise MelbotError("a function cannot be baked into submit.py: give a criterion's name")
    defaults = Settings(**options).as_dict()
    # The usual width stays open, so that it follows a `lookahead` that the caller passes.
    defaults["width"] = options.get("width") and defaults["width"]
    constants = {f"DEFAULT_{name.upper()}": value for name, value in defaults.items()}
    parts = [_part(name, constants, course) for name in PARTS]
    return "\n\n".join([HEADER, *parts, *[COURSE_ENTRY] * bool(course)])


def _part(name: str, constants: dict[str, object], course: bool) -> str:
    """A module under a banner made of its docstring, without its imports."""
    source = (files("melbot.core") / f"{name}.py").read_text(encoding="utf-8")
    module = ast.parse(source)
    lines = source.splitlines()
    # From the bottom up, so that the line numbers still to come stay true.
    for start, end, replacement in sorted(_edits(module, constants, course), reverse=True):
        lines[start:end] = replacement
    preamble = [statement for statement in module.body[1:] if _is_import(statement)]
    body = "\n".join(lines[(preamble or module.body[:1])[-1].end_lineno :]).strip()
    gap = "\n\n" if body.startswith(("class ", "def ", REGION_START)) else "\n"
    return f"{_banner(name, module)}{gap}{body}\n"


def _banner(name: str, module: ast.Module) -> str:
    title = f"# ==== {name}.py ".ljust(LINE_LENGTH, "=")
    about = (ast.get_docstring(module) or "").splitlines()
    return "\n".join([title, *(f"# {line}".rstrip() for line in about), ""])


def _is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return ast.unparse(statement.test) == "TYPE_CHECKING"
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _edits(
    module: ast.Module, constants: dict[str, object], course: bool
) -> Iterator[tuple[int, int, list[str]]]:
    """Slices of lines and what replaces them: the defaults, unused methods, the course's marks."""
    for statement in module.body:
        line = statement.lineno - 1
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if name in constants:
                yield line, line + 1, [f"{name} = {constants[name]!r}".replace("'", '"')]
            case ast.ClassDef(body=methods):
                for method in methods:
                    if isinstance(method, ast.FunctionDef) and method.name in LEFT_OUT:
                        yield method.lineno - 2, method.end_lineno or 0, []
            case ast.FunctionDef(name="my_fit") if course:
                yield line, line + 1, ["def fit_tree("]
            case ast.FunctionDef(name="my_fit", body=[docstring, *_]):
                yield line, line, [REGION_START]
                yield docstring.lineno - 1, docstring.lineno - 1, [f"    {REGION_END}"]
