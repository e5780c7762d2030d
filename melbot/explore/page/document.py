"""Putting the page together from its template, style, script and data."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template

from melbot import __version__
from melbot.evaluation import evaluate
from melbot.explore.page import sections
from melbot.explore.page.charts import charts
from melbot.explore.page.markup import text
from melbot.explore.page.tree_data import tree_data
from melbot.model.model import Model, as_model
from melbot.model.outline import outline


def report_page(model: Model, *, title: str | None = None) -> str:
    """A page that needs no network: the figures, charts, the tree, and each secret's path.

    >>> from melbot import fit
    >>> "<h1>Cats &amp; dogs</h1>" in report_page(fit(["cat", "cot", "dog"]), title="Cats & dogs")
    True
    """
    model = as_model(model)
    evaluation, openings, script = (
        evaluate(model),
        outline(model.problem, model.tree),
        _asset("page.js"),
    )
    return Template(_asset("page.html")).substitute(
        title=text(title or f"A strategy for {model.rules.name}"),
        summary=sections.summary(model),
        figures=sections.figures(evaluation),
        charts=charts(evaluation, openings),
        losses=sections.losses(evaluation),
        settings=sections.settings(model),
        version=__version__,
        style=_asset("page.css"),
        data=_script_json(tree_data(model, openings, evaluation.rounds)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files("melbot.explore.page").joinpath(name).read_text(encoding="utf-8")


def _script_json(data: object) -> str:
    """JSON without a `<`, so that no word can end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
