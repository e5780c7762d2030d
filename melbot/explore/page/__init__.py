"""The report page: one HTML file with a model's figures, its charts and its tree.

`page.html` lays out what can be read without a script, and the `scripts` walk the tree.
"""

import base64
import hashlib
from collections import Counter
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined, Template

from melbot import __version__
from melbot.evaluation import Score, evaluate
from melbot.evaluation.figures import format_chance, format_weight, format_win_rate, seconds
from melbot.explore.page.data import loss_note, script_data
from melbot.explore.tallies import (
    average_by_length,
    average_sizes,
    chances_by,
    weighted_average_by_length,
)
from melbot.model.model import Model, ModelLike, as_model
from melbot.model.outline import Branch, outline
from melbot.text import counted, one_line


def report_page(model: ModelLike, *, title: str | None = None) -> str:
    """A page that needs no network: the figures, charts, the tree, and each secret's path.

    >>> from melbot import fit
    >>> "<h1>Cats &amp; dogs</h1>" in report_page(fit(["cat", "cot", "dog"]), title="Cats & dogs")
    True
    """
    model = as_model(model)
    played, openings = evaluate(model), outline(model.problem, model.tree)
    script = _script()
    return _template().render(
        title=title or f"A strategy for {model.rules.name}",
        model=model,
        played=played,
        openings=openings,
        loss_note=loss_note(model, played),
        spread=_spread(played),
        candidates_left=dict(enumerate(average_sizes(openings, len), 1)),
        averages=average_by_length(played),
        weighted=_weighted_charts(model, played, openings) if model.weights else None,
        data=script_data(model, openings, played),
        version=__version__,
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, finalize=_visible, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    helpers = counted, seconds, format_chance, format_weight, format_win_rate
    return environment.from_string(_asset("page.html"), {each.__name__: each for each in helpers})


def _visible(value: object) -> object:
    """Spells out what is invisible in a value that the template shows, unless it is markup."""
    return value if hasattr(value, "__html__") else one_line(str(value))


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _script() -> str:
    """The scripts as one, each after those that it needs as it loads."""
    basics = "tree", "notation", "pieces"
    jobs = "position", "entry", "assist", "links", "look_up", "moving"
    parts = (_asset(f"scripts/{name}.js") for name in (*basics, *jobs, "main"))
    return "\n".join(['"use strict";', *parts])


def _spread(score: Score) -> dict[int | str, int]:
    """The rounds won with each number of queries, and then the lost ones."""
    won = Counter(played.queries for played in score.rounds if played.won)
    spread: dict[int | str, int] = {n: won[n] for n in range(1, max(won, default=0) + 1)}
    if score.lost:
        spread["lost"] = len(score.lost)
    return spread


def _weighted_charts(model: Model, score: Score, openings: list[Branch]) -> dict[str, Any]:
    """The same charts, for a secret that is drawn by the weights."""
    chances = chances_by(score, [each.queries if each.won else "lost" for each in score.rounds])
    return {
        "spread": {queries: chances.get(queries, 0) for queries in _spread(score)},
        "candidates_left": dict(enumerate(average_sizes(openings, model.problem.weight_of), 1)),
        "averages": weighted_average_by_length(score),
    }
