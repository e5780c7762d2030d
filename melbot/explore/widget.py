"""A notebook widget that walks a tree by clicking."""

import math
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

from melbot.core.errors import MelbotError
from melbot.evaluation.figures import format_chance, format_weight
from melbot.explore.extra import from_extra
from melbot.explore.plots import as_splits
from melbot.explore.splits import Cost, Splits, both_players, rounded
from melbot.explore.tallies import beside
from melbot.model.model import ModelLike, has_ended
from melbot.tables import NO_MATH
from melbot.text import counted, first_of, one_line

if TYPE_CHECKING:
    from pandas import DataFrame

WORDS_SHOWN = 60
QUERIES_SHOWN = 6
GROUPS_SHOWN = 250
FORMATS: dict[str, Any] = {
    "probability": format_chance,
    "likeliest_group": format_chance,
    "weighted_total": format_weight,
}

# The second half of a double click would land on whichever button has just appeared in that place.
# Only the browser knows when that was, so there a new button ignores the mouse while it fades in.
STYLE = """<style>
@keyframes melbot-appear { from { opacity: 0.3; pointer-events: none } to { pointer-events: none } }
.melbot-responses button { animation: melbot-appear 0.5s }
</style>"""


def explorer(splits: Splits | ModelLike) -> Any:
    """An ipywidgets box: click a response to follow it, or type a word to ask that instead.

    It starts from a model or from `Splits`. It shows the candidates, why the choice was made, and
    the best queries, with their chances if there are weights.
    """
    return Explorer(as_splits(splits)).box


class Explorer:
    """The controls, and the position and query that they show.

    What is clicked is what is followed: a button keeps its one meaning for life, and a word counts
    as it is typed, so that nothing changes when a click takes the focus from it.
    """

    def __init__(self, splits: Splits) -> None:
        with from_extra("ipywidgets"):
            import ipywidgets as w
        lengths = splits.model.problem.lengths
        self._new_button = partial(w.Button, layout=w.Layout(width="auto"), style=w.ButtonStyle())
        self._retired: tuple[Any, ...] = ()
        self._length = w.Dropdown(description="Letters", options=lengths, value=splits.length)
        self._length.layout.width = "11em"
        self._back = w.Button(description="Back", tooltip="Take back the last turn")
        self._word = w.Text(description="Ask instead")
        self._place, self._verdict, self._why, self._table = (w.HTML() for _ in range(4))
        self._groups = w.Box(layout={"flex_flow": "row wrap"})
        self._groups.add_class("melbot-responses")
        controls = w.Box([self._length, self._back, self._word], layout={"flex_flow": "row wrap"})
        style = w.HTML(STYLE, layout={"display": "none"})
        shown = self._place, self._verdict, self._groups, self._why, self._table
        self.box = w.VBox([style, controls, *shown])
        self._length.observe(lambda change: self._start(change.new), "value")
        self._word.observe(lambda change: self._ask(change.new), "value")
        self._back.on_click(lambda _: self._take_back())
        self._go(splits)

    def _start(self, length: int) -> None:
        self._go(Splits(self._splits.model, length=length))

    def _take_back(self) -> None:
        here = self._splits
        if here.history:
            *earlier, (query, _) = here.history
            before = Splits(here.model, earlier, length=here.length)
            self._go(before, "" if query == before.choice else query)

    def _follow(self, start: Splits, query: str, response: str, _button: object) -> None:
        # A click may arrive after its button has gone: twice, or late.
        here = self._splits
        if here.length == start.length and here.history == start.history:
            self._go(start.after(query, response))

    def _go(self, splits: Splits, word: str = "") -> None:
        self._splits, self._query = splits, ""
        self._best = _best_queries(splits)
        self._back.disabled = not splits.history
        self._place.value = _describe(splits)
        self._why.value = _paragraph(f"Why {splits.choice}? {splits.why}")
        self._word.placeholder = splits.choice
        self._word.value = word
        self._ask(word)

    def _ask(self, word: str) -> None:
        """Show what comes of `word`, or while that may not be asked, of the choice."""
        splits, refusal = self._splits, ""
        try:
            cost = splits.cost(word if word.strip() else splits.choice)
        except MelbotError as error:
            cost, refusal = splits.cost(splits.choice), _paragraph(f"Cannot ask that: {error}.")
        groups = splits.groups(cost.query)
        if cost.query != self._query:
            self._query = cost.query
            self._table.value = _table(splits, self._best, cost.query)
            self._offer(groups[:GROUPS_SHOWN].to_dict("records"))
        # This invites a click, so it comes last: until now the buttons were another query's.
        self._verdict.value = refusal + _paragraph(
            f"{_verdict(splits, cost)}. {_next_step(splits, groups)}."
        )

    def _offer(self, groups: list[Any]) -> None:
        # A kernel frees only the widgets that are closed. The last ones may still get a click.
        for button in self._retired:
            button.close()
        self._retired = self._groups.children
        self._groups.children = [self._button(group) for group in groups]

    def _button(self, group: Any) -> Any:
        size = "wins" if group["wins"] else f"{group['size']:,}"
        problem = self._splits.model.problem
        size = beside(problem, size, group.get("probability", 0))
        likeliest = first_of(problem.heaviest_first(group["candidates"]), WORDS_SHOWN)
        button = self._new_button(
            description=one_line(f"{group['response']} ({size})"),
            tooltip=one_line(likeliest),
            disabled=group["wins"] or self._splits.queries_left == 1,
        )
        if not button.disabled:
            button.on_click(partial(self._follow, self._splits, self._query, group["response"]))
        return button


def _describe(splits: Splits) -> str:
    turns = [f"{query} → {response}" for query, response in splits.history]
    candidates = (
        f"{counted(len(splits.candidates), 'candidate')}: {first_of(_listed(splits), WORDS_SHOWN)}"
    )
    return _paragraph(f"Asked: {'; '.join(turns) or 'nothing yet'}") + _paragraph(candidates)


def _listed(splits: Splits) -> list[str]:
    """The candidates; with weights the likeliest first, each with its chance."""
    problem = splits.model.problem
    if not problem.weights:
        return splits.candidates
    chances = problem.chances(problem.heaviest_first(splits.candidates))
    return [f"{word} ({format_chance(chance)})" for word, chance in chances.items()]


def _verdict(splits: Splits, cost: Cost) -> str:
    if cost.query != cost.choice:
        return repr(cost)
    if splits.on_tree:
        asks = "The tree asks"
    elif has_ended(splits.model, splits.candidates[0], splits.history):
        asks = "The tree stops here, and loses the round. The learner would ask"
    else:
        asks = "Off the tree, the learner would ask"
    verdict = f"{asks} {cost.query}: total {cost.total:,}"
    if cost.weighted_total is not None:
        verdict += f", weighted {rounded(cost, cost.weighted_total):,}"
    if cost.player_gain:
        verdict += f"; {both_players(cost)}"
    return verdict


def _next_step(splits: Splits, groups: "DataFrame") -> str:
    if groups["wins"].all():
        return f"That wins the round, in {counted(len(splits.history) + 1, 'query', 'queries')}"
    step = "Click a response to follow it" if splits.queries_left > 1 else "No query is left"
    if len(groups) > GROUPS_SHOWN:
        first = "likeliest" if splits.model.weights else "largest"
        step += f" (the {first} {GROUPS_SHOWN} of {len(groups):,} groups are shown)"
    return step


def _best_queries(splits: Splits) -> list[str]:
    try:
        return list(splits.table(width=QUERIES_SHOWN - 1).index[:QUERIES_SHOWN])
    except MelbotError:  # There are too many pairs to rank every query.
        return []


def _table(splits: Splits, best: list[str], query: str) -> str:
    """The best queries, with the user's own word in its place among them."""
    rows = splits.table([*best, query], width=QUERIES_SHOWN + 1)
    if query != splits.choice:
        rows = rows.rename(index={query: f"{query} (yours)"})
    rows["lookahead"] = rows["lookahead"].replace(math.inf, math.nan)
    if not rows.pop("tried").any():
        del rows["lookahead"]
    if splits.model.weights:  # These would push the deciding columns out of sight.
        rows = rows.drop(columns=["candidate", "largest", "expected_size", "total"])
    table = rows.reset_index().to_html(
        index=False,
        border=0,
        justify="right",
        na_rep="",
        float_format="{:.3f}".format,
        formatters=FORMATS,
    )
    spaced = table.replace("<th>", '<th style="padding-left:1.2em">')
    return f'<div class="{NO_MATH}" style="text-align:right;overflow-x:auto">{spaced}</div>'


def _paragraph(text: str) -> str:
    style = "line-height:1.4;margin:0.4em 0"
    return f'<p class="{NO_MATH}" style="{style}">{escape(one_line(text))}</p>'
