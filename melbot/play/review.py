"""What the review of a round reports, as figures and in words."""

from dataclasses import asdict, dataclass
from typing import Any

from melbot.tables import TextTable, html_text, notebook_html
from melbot.text import counted, first_of, one_line

HEADINGS = "", "Query", "Response", "Candidates", "Best", "Loss ", "Luck ", ""
UNPROVEN = "?"
KEY = (
    "Loss is the expected queries that a move cost against the best.\n"
    "Luck is the expected queries that its response saved."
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

    @property
    def proven(self) -> bool:
        """Whether all its figures are, the `loss` among them."""
        return self.best_proven and self.luck_proven


@dataclass(frozen=True, repr=False)
class Review:
    """The `turns` of a round, and while it goes on, the outlook for the `next`.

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
    won: bool
    next: Outlook | None
    added: tuple[str, ...]

    @property
    def loss(self) -> float | None:
        """The sum of the turns' losses."""
        return _summed([turn.loss for turn in self.turns])

    @property
    def luck(self) -> float | None:
        """The sum of the turns' luck."""
        return _summed([turn.luck for turn in self.turns])

    @property
    def proven(self) -> bool:
        """Whether every figure is proven."""
        ahead = self.next is None or self.next.best_proven
        return ahead and all(turn.proven for turn in self.turns)

    def to_dict(self) -> dict[str, Any]:
        """The review as JSON holds it, with a key for each attribute."""
        turns = [asdict(turn) | {"proven": turn.proven} for turn in self.turns]
        whole = {name: getattr(self, name) for name in ("loss", "luck", "won", "proven", "added")}
        return {"turns": turns, **whole, "next": self.next and asdict(self.next)}

    def __repr__(self) -> str:
        return "\n".join([self._table().plain(), "", *map(one_line, self._remarks())])

    def _repr_html_(self) -> str:
        remarks = "<br>".join(map(html_text, self._remarks()))
        return notebook_html(self._table().html(), f"<p>{remarks}</p>")

    def _table(self) -> TextTable:
        rows = [_row(number, turn) for number, turn in enumerate(self.turns, 1)]
        if len(rows) > 1 and self.loss is not None and self.luck is not None:
            loss = _marked(f"{self.loss:.4f}", all(turn.proven for turn in self.turns))
            luck = _marked(f"{self.luck:+.4f}", all(turn.luck_proven for turn in self.turns))
            rows.append(["", "In all", "", "", "", loss, luck, ""])
        return TextTable(HEADINGS, rows, left=(1, 2, 4, 7))

    def _remarks(self) -> list[str]:
        unproven = f"{UNPROVEN} marks what is not proven: the best that the search found."
        proof = "Every figure is proven." if self.proven else unproven
        added = [f"Added to the secrets, to fit this round: {first_of(self.added)}"]
        return [self._standing(), *(added if self.added else []), *KEY.splitlines(), proof]

    def _standing(self) -> str:
        asked, start = counted(len(self.turns), "query", "queries"), self.turns[0]
        if self.next is None:
            outcome = f"Won in {asked}" if self.won else f"Lost after {asked}"
            if start.expected is None:
                return f"{outcome}."
            return f"{outcome}; the best play takes {_expected(start)} on average."
        left = counted(len(self.next.candidates), "candidate")
        if self.next.best is None:
            return f"Next: {left}, and {_no_sure_win(self.next.best_proven)}."
        return f"Next: {left}. Ask {self.next.best}, and expect {_expected(self.next)} more."


def _row(number: int, turn: Turn) -> list[str]:
    best = _marked(turn.best or "none", turn.best_proven)
    cells = [f"{number:2}", turn.query, turn.response, f"{len(turn.candidates):,}", best]
    if turn.loss is None or turn.luck is None:
        proven = turn.luck_proven if turn.best else turn.best_proven
        return [*cells, "", "", f"{_no_sure_win(proven)} {'after' if turn.best else 'before'} it"]
    loss, luck = f"{turn.loss:.4f}", f"{turn.luck:+.4f}"
    return [*cells, _marked(loss, turn.proven), _marked(luck, turn.luck_proven), ""]


def _no_sure_win(proven: bool) -> str:
    return "not every round can be won" if proven else "no way was found to win every round"


def _expected(outlook: Outlook) -> str:
    return _marked(f"{outlook.expected:.4f}", outlook.best_proven).rstrip()


def _marked(figure: str, proven: bool) -> str:
    return figure + (" " if proven else UNPROVEN)


def _summed(figures: list[float | None]) -> float | None:
    return None if None in figures else sum(filter(None, figures), 0.0)
