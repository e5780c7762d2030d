"""A notebook widget that walks a tree by clicking."""

from functools import partial
from typing import TYPE_CHECKING, Any

from melbot.core.errors import MelbotError
from melbot.evaluation.candidates import candidates_line
from melbot.evaluation.figures import format_chance, format_weight
from melbot.explore.extra import from_extra
from melbot.explore.splits import Splits, as_splits
from melbot.explore.tallies import group_labels
from melbot.model.model import ModelLike
from melbot.tables import html_text, notebook_html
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
# With weights, these columns would push the deciding ones out of sight.
LESSER_COLUMNS = ["candidate", "largest", "expected_size", "total"]
WRAPPED = {"flex_flow": "row wrap"}

# The second half of a double click would land on whichever button has just appeared in that place.
# Only the browser knows when that was, so there a new button ignores the mouse while it fades in.
STYLE = """<style>
@keyframes melbot-appear { from { opacity: 0.3; pointer-events: none } to { pointer-events: none } }
.melbot-responses button { animation: melbot-appear 0.5s }
.melbot-explorer p { line-height: 1.4; margin: 0.4em 0 }
.melbot-explorer table { display: block; overflow-x: auto; text-align: right }
.melbot-explorer th { padding-left: 1.2em }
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
        model = splits.model
        self._new_button = partial(w.Button, layout=w.Layout(width="auto"), style=w.ButtonStyle())
        self._retired: tuple[Any, ...] = ()
        length = w.Dropdown(
            description="Letters", options=model.problem.lengths, value=splits.length
        )
        length.layout.width = "11em"
        length.observe(lambda change: self._go(Splits(model, length=change.new)), "value")
        self._back = w.Button(description="Back", tooltip="Take back the last turn")
        self._back.on_click(self._take_back)
        self._word = w.Text(description="Ask instead")
        self._word.observe(self._show, "value")
        self._above, self._below = w.HTML(), w.HTML()
        self._groups = w.Box(layout=WRAPPED).add_class("melbot-responses")
        controls = w.Box([length, self._back, self._word, w.HTML(STYLE)], layout=WRAPPED)
        self.box = w.VBox([controls, self._above, self._groups, self._below])
        self.box.add_class("melbot-explorer")
        self._go(splits)

    def _take_back(self, _button: object) -> None:
        here = self._splits
        if here.history:
            *earlier, (query, _) = here.history
            before = Splits(here.model, earlier, length=here.length)
            self._go(before, "" if query == before.choice else query)

    def _follow(self, start: Splits, query: str, response: str, _button: object) -> None:
        # A click may arrive after its button has gone: twice, or late.
        if start is self._splits:
            self._go(start.after(query, response))

    def _go(self, splits: Splits, word: str = "") -> None:
        self._splits, self._query, self._best = splits, "", _best_queries(splits)
        self._back.disabled = not splits.history
        self._word.placeholder, self._word.value = splits.choice, word
        self._show()

    def _show(self, _change: object = None) -> None:
        """What comes of the typed word, or while that may not be asked, of the choice."""
        splits, lines = self._splits, _describe(self._splits)
        try:
            cost = splits.cost(self._word.value.strip() or splits.choice)
        except MelbotError as error:
            cost = splits.cost(splits.choice)
            lines.append(f"Cannot ask that: {error}.")
        groups = splits.groups(cost.query)
        if cost.query != self._query:
            self._query, why = cost.query, _paragraph(f"Why {splits.choice}? {splits.why}")
            self._below.value = notebook_html(why, _table(splits, self._best, cost.query))
            self._offer(groups[:GROUPS_SHOWN])
        verdict = repr(cost)
        if cost.query == splits.choice:
            verdict = f"{splits._who_asks.capitalize()} {cost._in_words(compared=False)}"
        lines.append(f"{verdict}. {_next_step(splits, groups)}.")
        # This invites a click, so it comes last: until now the buttons were another query's.
        self._above.value = notebook_html(*map(_paragraph, lines))

    def _offer(self, groups: "DataFrame") -> None:
        # A kernel frees only the widgets that are closed. The last ones may still get a click.
        for button in self._retired:
            button.close()
        self._retired, labels = (
            self._groups.children,
            group_labels(self._splits.model.problem, groups),
        )
        self._groups.children = list(map(self._button, groups.itertuples(), labels))

    def _button(self, group: Any, label: str) -> Any:
        splits = self._splits
        likeliest = splits.model.problem.heaviest_first(group.candidates)
        button = self._new_button(
            description=one_line(f"{group.response} ({label})"),
            tooltip=one_line(first_of(likeliest, WORDS_SHOWN)),
            disabled=group.wins or splits.queries_left == 1,
        )
        button.on_click(partial(self._follow, splits, self._query, group.response))
        return button


def _describe(splits: Splits) -> list[str]:
    """The turns, and the candidates: with weights the likeliest first, each with its chance."""
    problem, turns = splits.model.problem, "; ".join(map(" → ".join, splits.history))
    words = problem.heaviest_first(splits.candidates)
    chances = problem.chances(words) if problem.weights else None
    return [f"Asked: {turns or 'nothing yet'}", candidates_line(words, chances, WORDS_SHOWN)]


def _next_step(splits: Splits, groups: "DataFrame") -> str:
    if groups["wins"].all():
        return f"That wins the round, in {counted(len(splits.history) + 1, 'query')}"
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
    rows["lookahead"] = rows["lookahead"].where(rows.pop("tried"))
    rows = rows.dropna(axis="columns", how="all")
    if query != splits.choice:
        rows = rows.rename({query: f"{query} (yours)"})
    if splits.model.weights:
        rows = rows.drop(columns=LESSER_COLUMNS)
    return rows.reset_index().to_html(
        index=False, border=0, na_rep="", float_format="{:.3f}".format, formatters=FORMATS
    )


def _paragraph(text: str) -> str:
    return f"<p>{html_text(text)}</p>"
