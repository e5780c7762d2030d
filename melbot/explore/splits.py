"""What can be asked at one position of a round, and what comes of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from melbot.core.checks import bad_option, checked_words, is_whole
from melbot.core.criteria import CRITERIA
from melbot.core.settings import Settings
from melbot.core.splits import Split
from melbot.explore.extra import from_extra
from melbot.explore.measures import measure
from melbot.model import Model
from melbot.model.model import ModelLike, as_model, forfeits, query_at
from melbot.problem.history import find_position, legal_query
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from pandas import DataFrame


class Outcome(NamedTuple):
    """How the candidates' rounds end, counted from a position on. Lower is better."""

    losses: int
    total: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Cost:
    """What comes of asking `query` in place of `choice`, over all the candidates.

    total, losses        the queries asked from here on, this one included, and the rounds lost
    extra, extra_losses  how many more those are than after `choice`; negative where fewer
    """

    query: str
    choice: str
    total: int
    losses: int
    extra: int
    extra_losses: int

    def __repr__(self) -> str:
        text = f"{self.query}: total {self.total:,} ({self.extra:+,} against {self.choice})"
        if self.losses or self.extra_losses:
            text += f", {counted(self.losses, 'round')} lost ({self.extra_losses:+,})"
        return one_line(text)


class Splits:
    """The position that `history`, a list of (query, response) pairs, leads to in `model`.

    The history may leave the tree; the model's learner then plays on. `length` is the secret's.
    By default it is read from the responses, or before any, it is the commonest length.

    >>> from melbot import fit
    >>> splits = Splits(fit(["bat", "cat", "cot", "dog"]))
    >>> splits
    <Splits of 4 candidates of 3 letters: the tree asks bat>
    >>> splits.cost("dog")
    dog: total 8 (+1 against bat)
    >>> splits.after("dog", "_ _ _").candidates
    ['bat', 'cat']
    """

    def __init__(
        self,
        model: ModelLike,
        history: Iterable[tuple[str, str]] = (),
        *,
        length: int | None = None,
    ) -> None:
        self.model = model = as_model(model)
        self._position = find_position(model.problem, history, length)
        self._settings = _learner_settings(model)
        self._outcomes: dict[str, Outcome] = {}

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        return self._position.history

    @property
    def length(self) -> int:
        return self._position.length

    @property
    def queries_left(self) -> int:
        return self._position.queries_left

    @property
    def candidates(self) -> list[str]:
        """The secrets that are still possible, sorted."""
        return list(self._position.candidates)

    @cached_property
    def on_tree(self) -> bool:
        """Whether the tree itself comes here."""
        return query_at(self.model, self._position) is not None

    @cached_property
    def choice(self) -> str:
        """What the tree asks here; off the tree, what its learner would."""
        asked = query_at(self.model, self._position)
        return asked or self.model.queries[self._regrown[0].queries[0]]

    def after(self, query: str, response: str) -> "Splits":
        """The position one turn later."""
        return Splits(self.model, [*self.history, (query, response)], length=self.length)

    def table(self, queries: Iterable[str] | None = None, *, width: int = 10) -> "DataFrame":
        """A row for the choice and for each of `queries`, by default every legal one; best first.

        chosen, candidate  whether it is the `choice`, and whether it can win at once
        entropy            the bits that its response tells, on average
        groups, largest    the number of its groups, the win among them, and the largest's size
        expected_size      the size of the secret's group, on average
        score              the model's criterion plus its balance penalty; lower is better
        total, losses      as in `cost`, for the choice and the `width` best other scores
        """
        with from_extra("pandas"):
            import pandas as pd
        if not is_whole(width, 0):
            raise bad_option("width", width, "a whole number from 0")
        words = list(dict.fromkeys([self.choice, *self._legal(queries)]))
        table = pd.DataFrame(measure(self._position, words, self._settings), index=words)
        table.insert(0, "chosen", table.index == self.choice)
        table = table.sort_values(["score", "candidate"], ascending=[True, False])
        tried = [self.choice, *table.index[~table["chosen"]][:width]]
        outcomes = pd.DataFrame(map(self._outcome, tried), index=tried, dtype="Int64")
        table = table.join(outcomes[["total", "losses"]]).rename_axis("query")
        return table.sort_values(["losses", "total", "chosen"], ascending=[True, True, False])

    def groups(self, query: str | None = None) -> "DataFrame":
        """The groups that `query`, by default the choice, makes: a row for each, largest first.

        A candidate that is asked is a group of its own, the one that `wins`.
        """
        with from_extra("pandas"):
            import pandas as pd
        query = self.choice if query is None else legal_query(self._position, query)
        split = self._position.split(query).items()
        rows = [(text, len(left.candidates), False, left.candidates) for text, left in split]
        if query in self._position.candidates:
            rows.append((self.model.rules.respond(query, query), 1, True, [query]))
        rows.sort(key=lambda row: (-row[1], row[2], row[0]))
        groups = pd.DataFrame(rows, columns=["response", "size", "wins", "candidates"])
        groups.attrs["query"] = query
        return groups

    def cost(self, query: str) -> Cost:
        """What it costs to ask `query` here, and then let the model's learner grow the rest."""
        query = legal_query(self._position, query)
        asked, chosen = self._outcome(query), self._outcome(self.choice)
        return Cost(
            query=query,
            choice=self.choice,
            total=asked.total,
            losses=asked.losses,
            extra=asked.total - chosen.total,
            extra_losses=asked.losses - chosen.losses,
        )

    def __repr__(self) -> str:
        candidates = counted(len(self._position.candidates), "candidate")
        asks = "the tree asks" if self.on_tree else "off the tree, the learner would ask"
        letters = counted(self.length, "letter")
        return one_line(f"<Splits of {candidates} of {letters}: {asks} {self.choice}>")

    @cached_property
    def _regrown(self) -> list[Split]:
        return self._position.grown(self._settings)

    def _legal(self, queries: Iterable[str] | None) -> list[str]:
        if queries is None:
            return self._position.legal_queries
        return [legal_query(self._position, word) for word in checked_words(queries, "queries")]

    def _outcome(self, query: str) -> Outcome:
        if query not in self._outcomes:
            if query != self.choice:
                outcome = _outcome_of(self._position.grown(self._settings, query))
            else:
                outcome = self._tree_outcome() if self.on_tree else _outcome_of(self._regrown)
            self._outcomes[query] = outcome
        return self._outcomes[query]

    def _tree_outcome(self) -> Outcome:
        paths = {secret: self.model.path(secret) for secret in self._position.candidates}
        losses = sum(path[-1] != secret for secret, path in paths.items())
        charged = [
            self.model.max_queries if forfeits(self.model, secret) else len(path)
            for secret, path in paths.items()
        ]
        return Outcome(losses, sum(charged) - len(paths) * len(self.history))


def _outcome_of(levels: list[Split]) -> Outcome:
    total = sum(len(level.nodes.candidates) for level in levels)
    return Outcome(len(levels[-1].children.candidates), total)


def _learner_settings(model: Model) -> Settings:
    """The options that `model` was fitted with, or the defaults where it does not hold them."""
    made_by = model.settings if model.settings.get("method") == "fit" else {}
    names = ["lookahead", "width", "balance"]
    if made_by.get("criterion") in list(CRITERIA):
        names.append("criterion")
    return Settings(**{name: made_by[name] for name in names if name in made_by})
