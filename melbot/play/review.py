"""What the review of a round reports, as figures and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from melbot.tables import TextTable, html_text, notebook_html
from melbot.text import counted, first_of, one_line

HEADINGS = "", "Query", "Response", "Candidates", "Best", "Loss ", "Luck ", ""
NOT_PROVEN = "? marks what is not proven: the best that the search found."
KEY = (
    "Loss is the expected queries that a move cost against the best.",
    "Luck is the expected queries that its response saved.",
)


@dataclass(frozen=True, kw_only=True)
class Outlook:
    """What the best play makes of a position. `Review` describes the fields."""

    candidates: tuple[str, ...]
    best: str | None
    expected: float | None
    best_proven: bool


@dataclass(frozen=True, kw_only=True)
class Turn(Outlook):
    """A move, with the outlook before it. `Review` describes the fields."""

    query: str
    response: str
    safe: bool
    loss: float | None
    luck: float | None
    luck_proven: bool
    proven: bool


@dataclass(frozen=True, repr=False)
class Review:
    """The `turns` of a round, and while it goes on, the outlook for the `next`.

    `loss` and `luck` are the sums of the turns', and `proven` tells whether every figure is.
    `added` are the words that were taken as secrets too, since no listed one fitted the round. Each
    turn has these fields, and `next` has the first four:

    candidates       the secrets that were possible before it, likeliest first
    best             the best query there, which is yours if none does better; None, as is
                     `expected`, if no query can win every round
    expected         the queries that the best play takes from there, on average
    best_proven      whether those two are proven
    query, response  the move
    safe             whether every round can still be won after this query; if not, `loss` and
                     `luck` are None
    loss             the expected queries that it cost against the best
    luck             the expected queries still to come before its response was seen, minus those
                     after
    luck_proven      whether `safe` and `luck` are proven
    proven           whether all is, the `loss` too

    With weights, the expectations go by them, as the search rounds them.
    """

    turns: tuple[Turn, ...]
    loss: float | None
    luck: float | None
    won: bool
    proven: bool
    added: tuple[str, ...]
    next: Outlook | None

    def to_dict(self) -> dict[str, Any]:
        """The review as JSON holds it, with a key for each attribute."""
        return asdict(self)

    def __repr__(self) -> str:
        return "\n".join([self._table().plain(), "", *map(one_line, self._remarks())])

    def _repr_html_(self) -> str:
        remarks = "<br>".join(map(html_text, self._remarks()))
        return notebook_html(self._table().html(), f"<p>{remarks}</p>")

    def _table(self) -> TextTable:
        rows = [_row(number, turn) for number, turn in enumerate(self.turns, 1)]
        if len(rows) > 1 and self.loss is not None:
            rows.append(["", "In all", "", "", "", *_loss_and_luck(self, self.turns), ""])
        return TextTable(HEADINGS, rows, left=(1, 2, 4, 7))

    def _remarks(self) -> Iterator[str]:
        yield self._standing()
        if self.added:
            yield f"Added to the secrets, to fit this round: {first_of(self.added)}"
        yield from KEY
        yield "Every figure is proven." if self.proven else NOT_PROVEN

    def _standing(self) -> str:
        if ahead := self.next:
            left = f"Next: {counted(len(ahead.candidates), 'candidate')}"
            if ahead.best:
                return f"{left}. Ask {ahead.best}, and expect {_expected(ahead)} more."
            return f"{left}, and {_no_sure_win(ahead.best_proven)}."
        start, asked = self.turns[0], counted(len(self.turns), "query")
        par = f"; the best play takes {_expected(start)} on average" if start.best else ""
        return f"{'Won in' if self.won else 'Lost after'} {asked}{par}."


def _row(number: int, turn: Turn) -> list[str]:
    best = _marked(turn.best or "none", turn.best_proven)
    cells = [f"{number:2}", turn.query, turn.response, f"{len(turn.candidates):,}", best]
    if turn.loss is not None:
        return [*cells, *_loss_and_luck(turn, [turn]), ""]
    proven, when = (turn.luck_proven, "after") if turn.best else (turn.best_proven, "before")
    return [*cells, "", "", f"{_no_sure_win(proven)} {when} it"]


def _loss_and_luck(sums: Review | Turn, turns: Sequence[Turn]) -> tuple[str, str]:
    loss = _marked(f"{sums.loss:.4f}", all(turn.proven for turn in turns))
    return loss, _marked(f"{sums.luck:+.4f}", all(turn.luck_proven for turn in turns))


def _no_sure_win(proven: bool) -> str:
    return "not every round can be won" if proven else "no way was found to win every round"


def _expected(outlook: Outlook) -> str:
    return _marked(f"{outlook.expected:.4f}", outlook.best_proven).rstrip()


def _marked(figure: str, proven: bool) -> str:
    return figure + (" " if proven else "?")
