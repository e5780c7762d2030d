"""Joining `melbot/core` into the single file that a grader takes."""

import re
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
# A part begins with its docstring and its imports, of which some are for type checkers only.
PART = re.compile(
    r'''"""(?P<about>.*?)"""
    (   \n
      | (from|import)\ [\w., ]+ (\(.*?\))?
      | if\ TYPE_CHECKING: (\n+\ {4}[^\n]*)+
    )*
    (?P<code>.*)''',
    re.DOTALL | re.VERBOSE,
)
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
    text = "\n\n".join([HEADER, *map(_part, PARTS)])
    for name, value in defaults.items():
        constant, literal = f"DEFAULT_{name.upper()}", repr(value).replace("'", '"')
        text = re.sub(f"(?m)^{constant} = .*", f"{constant} = {literal}", text)
    if course:
        return text.replace("def my_fit(", "def fit_tree(") + f"\n\n{COURSE_ENTRY}"
    return re.sub(r"(?s)def my_fit\(.*?:\n", rf"{REGION_START}\n\g<0>    {REGION_END}\n", text)


def _part(name: str) -> str:
    """A module under a banner made of its docstring, without its imports."""
    part = PART.match((files("melbot.core") / f"{name}.py").read_text(encoding="utf-8"))
    assert part is not None
    title = f"# ==== {name}.py ".ljust(LINE_LENGTH, "=")
    about = "".join(f"# {line}".rstrip() + "\n" for line in part["about"].splitlines())
    return f"{title}\n{about}\n\n{part['code']}"
