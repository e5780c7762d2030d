"""A notebook widget that walks a tree by clicking."""

from html import escape
from typing import Any

from melbot.core.errors import MelbotError
from melbot.explore.extra import from_extra
from melbot.explore.splits import Splits, as_splits
from melbot.model import Model
from melbot.tables import NO_MATH
from melbot.text import counted, one_line

WORDS_SHOWN = 60
QUERIES_SHOWN = 6
GROUPS_SHOWN = 250


def explorer(splits: Splits | Model) -> Any:
    """An ipywidgets box: click a response to follow it, or type a word to ask that instead."""
    return Explorer(as_splits(splits)).box


class Explorer:
    """The controls, and the position and query that they show."""

    def __init__(self, splits: Splits) -> None:
        with from_extra("ipywidgets"):
            import ipywidgets as w
        lengths = sorted(set(map(len, splits.model.secrets)))
        self._splits = splits
        self._new_button = w.Button
        self._buttons: list[Any] = []
        self._turns: list[tuple[str, str]] = []
        self._length = w.Dropdown(description="Letters", options=lengths, value=splits.length)
        self._length.layout.width = "11em"
        self._back = w.Button(description="Back", tooltip="Take back the last turn")
        self._word = w.Text(description="Ask instead", continuous_update=False)
        self._place, self._verdict, self._table = w.HTML(), w.HTML(), w.HTML()
        self._groups = w.Box(layout={"flex_flow": "row wrap"})
        controls = w.Box([self._length, self._back, self._word], layout={"flex_flow": "row wrap"})
        self.box = w.VBox([controls, self._place, self._verdict, self._groups, self._table])
        self._length.observe(lambda change: self._start(change.new), "value")
        self._word.observe(lambda change: self._ask(change.new), "value")
        self._back.on_click(lambda _: self._take_back())
        self._go(splits)

    def _start(self, length: int) -> None:
        self._go(Splits(self._splits.model, length=length))

    def _take_back(self) -> None:
        here = self._splits
        self._go(Splits(here.model, here.history[:-1], length=here.length))

    def _follow(self, button: Any) -> None:
        # A second click may arrive after the first has taken its button away.
        if button in self._groups.children and not button.disabled:
            self._go(self._splits.after(*self._turns[self._buttons.index(button)]))

    def _go(self, splits: Splits) -> None:
        self._splits = splits
        self._back.disabled = not splits.history
        self._place.value = _describe(splits)
        self._word.placeholder = splits.choice
        self._word.value = ""
        self._ask("")
        self._table.value = _best_queries(splits)

    def _ask(self, word: str) -> None:
        splits = self._splits
        try:
            cost = splits.cost(word if word.strip() else splits.choice)
        except MelbotError as error:
            self._verdict.value = _paragraph(f"Cannot ask that: {error}")
            self._groups.children = ()
            return
        groups = splits.groups(cost.query)
        asks = "The tree asks" if splits.on_tree else "Off the tree, the learner would ask"
        verdict = f"{asks} {cost.query}: total {cost.total:,}" if not word.strip() else repr(cost)
        step = "Click a response to follow it" if splits.queries_left > 1 else "No query is left"
        if len(groups) > GROUPS_SHOWN:
            step += f" (the largest {GROUPS_SHOWN} of {len(groups):,} groups are shown)"
        self._verdict.value = _paragraph(f"{verdict}. {step}.")
        self._offer(cost.query, groups[:GROUPS_SHOWN].to_dict("records"))

    def _offer(self, query: str, groups: list[Any]) -> None:
        """A button for each group. They are used again, since a kernel never frees a widget."""
        while len(self._buttons) < len(groups):
            self._buttons.append(self._new_button(layout={"width": "auto"}))
            self._buttons[-1].on_click(self._follow)
        self._turns = [(query, group["response"]) for group in groups]
        for button, group in zip(self._buttons, groups, strict=False):
            size = "wins" if group["wins"] else f"{group['size']:,}"
            with button.hold_sync():
                button.description = one_line(f"{group['response']} ({size})")
                button.tooltip = _some_of(group["candidates"])
                button.disabled = group["wins"] or self._splits.queries_left == 1
        self._groups.children = self._buttons[: len(groups)]


def _describe(splits: Splits) -> str:
    turns = [f"{query} → {response}" for query, response in splits.history]
    candidates = f"{counted(len(splits.candidates), 'candidate')}: {_some_of(splits.candidates)}"
    return _paragraph(f"Asked: {'; '.join(turns) or 'nothing yet'}") + _paragraph(candidates)


def _best_queries(splits: Splits) -> str:
    try:
        best = splits.table(width=QUERIES_SHOWN - 1)[:QUERIES_SHOWN].reset_index()
    except MelbotError as error:
        return _paragraph(str(error))
    table = best.to_html(index=False, border=0, justify="right", float_format="{:.3f}".format)
    spaced = table.replace("<th>", '<th style="padding-left:1.2em">')
    return f'<div class="{NO_MATH}" style="text-align:right;overflow-x:auto">{spaced}</div>'


def _some_of(words: list[str]) -> str:
    return one_line(", ".join(words[:WORDS_SHOWN]) + ", ..." * (len(words) > WORDS_SHOWN))


def _paragraph(text: str) -> str:
    style = "line-height:1.4;margin:0.4em 0"
    return f'<p class="{NO_MATH}" style="{style}">{escape(one_line(text))}</p>'
