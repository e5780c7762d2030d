"""What can be asked at one position of a round, and what comes of it."""

import math
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from melbot.core.checks import bad_option, checked_words, is_whole
from melbot.explore.extra import from_extra
from melbot.explore.measures import measure
from melbot.explore.reasons import Reason, learner_of, reason
from melbot.explore.tallies import shown_columns
from melbot.model.model import Model, ModelLike, as_model, openings_of
from melbot.model.outline import Branch, unfold, worths
from melbot.problem import Position
from melbot.problem.history import find_position, legal_query
from melbot.problem.worth import Worth, best_of
from melbot.text import counted, one_line

if TYPE_CHECKING:
    from pandas import DataFrame

DIGITS = 6  # of a weighted total, when it is printed
# A `Worth`'s fields, as the split table names them.
WORTH_COLUMNS = "query", "losses", "total", "weighted_total", "proven"


@dataclass(frozen=True, repr=False, kw_only=True)
class Cost:
    """What comes of asking `query` in place of `choice`, over all the candidates.

    total, losses        the queries asked from here on, this one included, and the rounds lost
    extra, extra_losses  how many more those are than after `choice`; negative where fewer. The
                         same player goes on after both words: the model's learner
    player_gain          for a tree that the learner did not grow, the queries that the learner
                         would save by playing on after `choice` in the tree's place

    For a model with weights, `weighted_total`, `weighted_extra` and `player_gain` count each query
    times the weight of its secret.
    """

    query: str
    choice: str
    total: int
    losses: int
    extra: int
    extra_losses: int
    weighted_total: float | None = None
    weighted_extra: float | None = None
    player_gain: float = 0

    def __repr__(self) -> str:
        return self._in_words(compared=True)

    def _in_words(self, compared: bool) -> str:
        """Each figure, and if it is to be `compared`, how much more it is than the choice's."""
        figures = {f"total {self.total:,}": f"{self.extra:+,} against {self.choice}"}
        if self.weighted_total is not None:
            weighted = f"weighted {self._rounded(self.weighted_total):,}"
            figures[weighted] = f"{self._rounded(self.weighted_extra):+,}"
        if self.losses or self.extra_losses:
            figures[f"{counted(self.losses, 'round')} lost"] = f"{self.extra_losses:+,}"
        text = ", ".join(map("{} ({})".format, figures, figures.values()) if compared else figures)
        if self.player_gain:
            change = self._rounded(-self.player_gain)
            text += (
                f"; the learner, playing on after {self.choice}, totals {change:+,} "
                "against the tree"
            )
        return one_line(f"{self.query}: {text}")

    def _rounded(self, figure: Any) -> float:
        """To the last place that is worth reading in the total, and whole if it can be."""
        places = DIGITS - 1 - math.floor(math.log10(self.weighted_total or self.total))
        figure = round(figure, max(places, 0))
        return figure if figure % 1 else int(figure)


@dataclass(frozen=True, repr=False, kw_only=True)
class Optimal(Cost):
    """The `Cost` of the search's query, with the search's own tree after it.

    Its `extra` is against the tree as it stands.

    proven  whether no tree from here does better; with `losses`, whether none wins every round
    """

    proven: bool

    def __repr__(self) -> str:
        claim = "that no tree wins every round" if self.losses else "optimal"
        return f"{super().__repr__()}, {'proven' if self.proven else 'not proven'} {claim}"


class Splits:
    """The position that `history`, a list of (query, response) pairs, leads to in `model`.

    Each query must be in the model's list, and legal at its turn. Responses are as the rules write
    them, such as "_ _ _ _ e" or "BYBBG". The history may leave the tree; the model's learner then
    plays on.

    `length` is the secret's. By default it is read from the responses, or before any, it is the
    commonest length. Give it where the responses fit several, as under some rules of your own.

    history, length  as they were given, or found
    queries_left     how many more the limit allows
    candidates       the secrets that are still possible, sorted
    on_tree          whether the tree itself comes here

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
        self._position = at = find_position(model.problem, history, length)
        self.history, self.length, self.queries_left = at.history, at.length, at.queries_left
        self.candidates = list(at.candidates)
        self._own = _node_at(model, at)
        self.on_tree = bool(self._own and self._own.query)
        self._settings, self._grew_all, self._notice = learner_of(model)
        self._learnt = cache(partial(at.learnt_worth, self._settings))

    @property
    def choice(self) -> str:
        """What the tree asks here; off the tree, what its learner would."""
        return self._branch.query

    @property
    def why(self) -> str:
        """What decided the `choice`, in a sentence or two.

        It names the winner and the runner-up of the lookahead, or the rule that settled the node
        without a race. It runs the races of that level of the tree again, to watch them.
        No such race decides in a tree from the search or an import.
        """
        return one_line(self._reason.text)

    def after(self, query: str, response: str) -> "Splits":
        """The position one turn later."""
        return Splits(self.model, [*self.history, (query, response)], length=self.length)

    def table(self, queries: Iterable[str] | None = None, *, width: int = 10) -> "DataFrame":
        """A row for the choice and for each of `queries`, by default every legal one; best first.

        chosen, candidate  whether it is the `choice`, and whether it can win at once
        entropy            the bits that its response tells, on average, to within 0.00001
        groups, largest    the number of its groups, the win among them, and the largest's size
        expected_size      the size of the secret's group, on average
        score              the model's criterion plus its balance penalty; lower is better
        total, losses      as in `cost`, for the choice and the `width` best other scores
        tried, lookahead   whether the learner grew it further here, and the score that it got
                           there, which is what decided; infinite if it was not tried

        A total takes a whole subtree, which is why few rows get one. Those come first, by `losses`
        and then `total`, and the others follow by `score`. Where the learner races queries in
        several heats, each has the `lookahead` of the last one that it ran.

        With weights, `entropy`, `expected_size` and `score` go by them, the rows are in the order
        of `weighted_total`, and there are two more columns: the `probability` that the query
        wins at once, and that of its `likeliest_group`.
        """
        with from_extra("pandas"):
            import pandas as pd
        if not is_whole(width, 0):
            raise bad_option("width", width, "a whole number from 0")
        if self._notice:
            warnings.warn(one_line(self._notice), stacklevel=2)
        words = list(dict.fromkeys([self.choice, *self._legal(queries)]))
        table = measure(self._position, words, self._settings)
        table.insert(0, "chosen", table.index == self.choice)
        table = table.sort_values(["score", "candidate"], ascending=[True, False])
        grown = [self.choice, *table.index.drop(self.choice)[:width]]
        worths = pd.DataFrame(list(map(self._worth, grown)), grown, WORTH_COLUMNS)
        table[["total", "losses"]] = worths[["total", "losses"]].astype("Int64")
        table["weighted_total"] = worths["weighted_total"]
        raced = {query: score for query, (_, score) in self._reason.trials.items()}
        table["tried"] = table.index.isin(raced)
        table["lookahead"] = table.index.map(raced).fillna(math.inf)
        order = ["losses", "weighted_total", "chosen"]
        table = table.sort_values(order, ascending=[True, True, False])
        return shown_columns(self.model.problem, table.rename_axis("query"))

    def groups(self, query: str | None = None) -> "DataFrame":
        """The groups that `query`, by default the choice, makes: a row for each, largest first.

        The columns are `response`, `size`, `wins` and `candidates`. A candidate that is asked is a
        group of its own, the one that `wins`. With weights each has its `probability`, and the
        likeliest comes first.
        """
        with from_extra("pandas"):
            import pandas as pd
        query = self.choice if query is None else legal_query(self._position, query)
        problem, candidates = self.model.problem, self._position.candidates
        split = defaultdict(list)
        for word in candidates:
            split[problem.rules.respond(query, word), word == query].append(word)
        chances = problem.chances(candidates)
        rows = [
            (response, len(words), math.fsum(chances[word] for word in words), wins, words)
            for (response, wins), words in split.items()
        ]
        columns = ["response", "size", "probability", "wins", "candidates"]
        groups = pd.DataFrame(rows, columns=columns).sort_values(["wins", "response"])
        groups = groups.sort_values(["probability", "size"], ascending=False, ignore_index=True)
        groups.attrs["query"] = query
        return shown_columns(problem, groups)

    def cost(self, query: str) -> Cost:
        """What it costs to ask `query` here, and then let the model's learner grow the rest.

        For the choice, that is what the tree itself totals. Any other word gets a new subtree,
        grown with the model's settings. That can beat the tree, which tried fewer words and looked
        less far.

        A model from the search or an import holds no such settings, so the defaults stand in, and
        beside a proven tree `extra` is an upper bound. They also stand in, with a warning, for a
        criterion of your own once the model has been saved and loaded.
        """
        query = legal_query(self._position, query)
        chosen, played = self._worth(self.choice), self._played
        pair = (played, played) if query == self.choice else (self._worth(query), chosen)
        # Sums of fractions differ with the order of their terms, which is no gain.
        differ = chosen.beats(played) or played.beats(chosen)
        gain = played.weighted_total - chosen.weighted_total if differ else 0
        return Cost(**self._compared(*pair), player_gain=gain)

    def optimal(
        self,
        *,
        width: int | None = None,
        exact: bool = False,
        time_limit: float | None = None,
        jobs: int | None = None,
        memory: int | None = None,
    ) -> Optimal:
        """The best query here and its total, by the search. The choice stands unless it is beaten.

        A small position is proven. A large one is searched at `width`, unless you want it `exact`.
        The options are those of `search`, and a result that they cut short is not `proven`.
        """
        from melbot.search.positions import best_at
        from melbot.search.running.workers import Resources

        resources = Resources(jobs=jobs, memory=memory, time_limit=time_limit)
        [found] = best_at([self._position], resources, width=width, exact=exact)
        best = best_of(found, self._played)
        return Optimal(**self._compared(best, self._played), proven=best.proven)

    def __repr__(self) -> str:
        return one_line(f"<Splits of {self._subject}: {self._who_asks} {self.choice}>")

    @property
    def _subject(self) -> str:
        return f"{counted(len(self.candidates), 'candidate')} of {counted(self.length, 'letter')}"

    @property
    def _who_asks(self) -> str:
        if self.on_tree:
            return "the tree asks"
        where = "the tree stops here, and loses the round;" if self._own else "off the tree,"
        return f"{where} the learner would ask"

    @cached_property
    def _reason(self) -> Reason:
        return reason(self.model, self._position, self.choice, self.on_tree)

    @cached_property
    def _branch(self) -> Branch:
        """The tree from here on; off the tree, the learner's."""
        if self._own and self.on_tree:
            return self._own
        return unfold(self.model.problem, self._position.grown(self._settings), self.history)[0]

    @cached_property
    def _played(self) -> Worth:
        return worths([self._branch])[self._branch]

    def _compared(self, asked: Worth, chosen: Worth) -> dict[str, Any]:
        """The fields of a `Cost`."""
        weighted = {
            "weighted_total": asked.weighted_total,
            "weighted_extra": asked.weighted_total - chosen.weighted_total,
        }
        return {
            "query": asked.query,
            "choice": chosen.query,
            "total": asked.total,
            "losses": asked.lost,
            "extra": asked.total - chosen.total,
            "extra_losses": asked.lost - chosen.lost,
            **(weighted if self.model.weights else {}),
        }

    def _legal(self, queries: Iterable[str] | None) -> list[str]:
        if queries is None:
            return self._position.legal_queries
        return [legal_query(self._position, word) for word in checked_words(queries, "queries")]

    def _worth(self, query: str) -> Worth:
        """`query`, with the learner after it."""
        is_known = query == self.choice and (self._grew_all or not self.on_tree)
        return self._played if is_known else self._learnt(query)


def as_splits(place: Splits | ModelLike) -> Splits:
    """A model stands for its largest node."""
    return place if isinstance(place, Splits) else Splits(place)


def _node_at(model: Model, at: Position) -> Branch | None:
    """That of the tree, if it comes there. Where it comes only to give up, it has no query."""
    given_up = Branch(0, at.problem, at.history, at.candidates, "")
    branch = openings_of(model)[at.problem.lengths.index(at.length)]
    for query, response in at.history:
        if query != branch.query:
            return None
        branch = branch.children.get(response, given_up)
    return branch
