"""Filling in the templates, of the report page and of any other page that shows a tree."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from melbot import __version__
from melbot.evaluation import Figures
from melbot.evaluation.figures import format_chance, format_weight, format_win_rate, seconds
from melbot.explore.page.data import script_data
from melbot.model.model import Model
from melbot.model.outline import Branch
from melbot.text import counted, one_line

HOME = "melbot.explore.page"
# Each stands after those that it needs as it loads.
SCRIPTS = (
    "tree",
    "notation",
    "contradictions",
    "pieces",
    "position",
    "entry",
    "assist",
    "links",
    "look_up",
    "moving",
    "main",
)


class TreeSection(NamedTuple):
    """The part of a page that `tree_script` brings to life, and the rounds that it shows."""

    html: Markup
    total: int
    lost: frozenset[str]


def render(template: str, *, package: str = HOME, script: str = "", **values: Any) -> str:
    """A page that runs `script`. Another `package` may use our templates, and adds its page.css."""
    styles = (asset("page.css", home) for home in dict.fromkeys([HOME, package]))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _environment(package).get_template(template)
    return page.render(values, style="\n".join(styles), script=script, script_hash=digest)


def tree_section(
    model: Model, openings: list[Branch], played: Figures, others: Sequence[str] = ()
) -> TreeSection:
    """It shows no word but the tree's own, and the `others` where no secret fits."""
    data = script_data(model, openings, played) | {"others": others}
    html = _environment(HOME).get_template("tree.html").render(model=model, data=data)
    return TreeSection(Markup(html), played.total, frozenset(played.lost))


def tree_script() -> str:
    return "\n".join(['"use strict";', *(asset(f"scripts/{name}.js") for name in SCRIPTS)])


@cache
def asset(name: str, package: str = HOME) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


@cache
def _environment(package: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(home, "") for home in (package, HOME)]),
        autoescape=True,
        finalize=_visible,
        undefined=StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    helpers = counted, seconds, format_chance, format_weight, format_win_rate
    environment.globals.update({each.__name__: each for each in helpers}, version=__version__)
    return environment


def _visible(value: object) -> object:
    """Spells out what is invisible in a value that the template shows, unless it is markup."""
    return value if hasattr(value, "__html__") else one_line(str(value))
