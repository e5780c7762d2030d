"""Help with a round that is played elsewhere."""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import filterfalse
from typing import Any

from melbot.core.checks import check_count, checked_words
from melbot.core.errors import MelbotError
from melbot.model import Model
from melbot.model.model import ModelLike, as_model, query_at
from melbot.play.advice import afresh, probe, searched, suggest, widened
from melbot.play.corrections import Correction, likely_corrections
from melbot.play.judging import judge
from melbot.play.review import Review
from melbot.play.round import Round, game_of, with_words
from melbot.problem import GameOptions, IllegalQuery, Position, with_game_options
from melbot.problem.opening import Opening, checked_opening
from melbot.problem.worth import Worth
from melbot.rules.built_in import as_rules
from melbot.rules.notation import known_length
from melbot.text import counted
from melbot.words.word_list import as_word_list

# A proof for the start of a round can take hours, and someone is waiting.
SECONDS_TO_PROVE = 10


class Assistant(Round):
    """Is told each query and its response, and suggests the next query.

    The arguments are those of `fit`, but `length` is the secret's. Where the words have several
    lengths and none is given, the first mask tells it. With `exact` the search makes the
    suggestions, and has `time_limit` seconds to prove each, with the `jobs` and `memory` of
    `search`. The words of an `opening` are suggested first, whatever the responses.

    The opening lasts until one of its words wins, the rules forbid the next, or you ask another.
    Without `exact`, and off a model's tree, the learner suggests. Under your own rules it judges by
    a sample of up to 150 candidates, which with weights are the heaviest.

    `history` has each query with its response, as the rules write it, and `rejected` the words that
    are struck. Suggestions go on when no query is left.

    It prints nothing. What it refuses raises `MelbotError`, and changes nothing.

    >>> assistant = Assistant(["bat", "cat", "hat", "mat"], rules="wordle", queries=["chm"])
    >>> assistant.suggestion
    'chm'
    >>> assistant.tell("chm", "_o_")
    >>> assistant.candidates
    ['hat']
    """

    @with_game_options
    def __init__(
        self,
        words: Iterable[str],
        *,
        opening: Opening | None = None,
        exact: bool = False,
        time_limit: float | None = SECONDS_TO_PROVE,
        jobs: int | None = None,
        memory: int | None = None,
        **game: Any,
    ) -> None:
        options = GameOptions(**game)
        # Where the rules take several lengths, a later round may have another.
        only = options.length if as_rules(options.rules).one_length else None
        super().__init__(words, options._replace(length=only))
        self.exact, self.opening = exact, checked_opening(self.problem, opening)
        self._search = partial(
            searched, exact=True, time_limit=time_limit, jobs=jobs, memory=memory
        )
        if exact:
            self._search([])  # which refuses a bad limit before the round
        self._model: Model | None = None
        self.rejected: frozenset[str] = frozenset()
        self.start(options.length)

    @classmethod
    def from_model(
        cls,
        model: ModelLike,
        *,
        queries: Iterable[str] | None = None,
        length: int | None = None,
        max_queries: int | None = None,
        opening: Opening | None = None,
        exact: bool = False,
        time_limit: float | None = SECONDS_TO_PROVE,
        jobs: int | None = None,
        memory: int | None = None,
    ) -> "Assistant":
        """An assistant that follows `model` for as long as the user does. `queries` adds words."""
        model = as_model(model)
        game = game_of(model)
        if queries is not None:
            game["queries"] += as_word_list(queries).words
        if max_queries is not None:
            game["max_queries"] = max_queries
        assistant = cls(
            **game,
            length=length,
            opening=opening,
            exact=exact,
            time_limit=time_limit,
            jobs=jobs,
            memory=memory,
        )
        assistant._model = model
        return assistant

    def start(self, length: int | None = None) -> None:
        """Begin another round, with a secret of this length."""
        if length is not None:
            self._check_length(length)
        lengths = self.problem.lengths
        self._given_length = length or (lengths[0] if len(lengths) == 1 else None)
        self._set_history(())

    def tell(self, query: str, response: str) -> None:
        """Take a query and its response, as people type them. The query need not be in the list."""
        if self.solved:
            raise MelbotError(f"this round is over: the secret was {self.history[-1][0]}")
        query, response = self.notation.read_turn(
            query, response, self.length, self.problem.queries
        )
        if length := self.notation.secret_length(response):
            self._check_length(length)
        self._set_history((*self.history, (query, response)))

    def reject(self, word: str) -> None:
        """Strike a word that the game refuses, for this round and all later ones.

        >>> assistant = Assistant(["bat", "cat"], rules="wordle")
        >>> assistant.reject("bat")
        >>> assistant.suggestion, assistant.candidates
        ('cat', ['cat'])
        """
        self.rejected |= {self._listed(word)}
        self._set_history(self.history)

    def restore(self, word: str) -> None:
        """Take back the `reject` of a word."""
        self.rejected -= {self._listed(word)}
        self._set_history(self.history)

    def undo(self) -> tuple[str, str]:
        """Take back the last query and response, and return them."""
        if not self.history:
            raise MelbotError("there is nothing to undo")
        *earlier, last = self.history
        self._set_history(earlier)
        return last

    def correct(self, correction: Correction) -> None:
        """Change a response, as one of `corrections` proposes."""
        if correction not in self.corrections:
            raise MelbotError("this correction is not for the responses as they now stand")
        history = list(self.history)
        history[correction.turn] = correction.query, correction.response
        self._set_history(history)

    def review(
        self,
        *,
        secret: str | None = None,
        exact: bool = False,
        time_limit: float | None = None,
        jobs: int | None = None,
        memory: int | None = None,
    ) -> Review:
        """Judge each move so far against the search's best. Unless `exact`, prove what is cheap.

        Give the `secret` where other words would get the same last response, as anagrams may.
        The other options are those of `search`. What they cut short is marked as not proven.

        Positions of up to 300 candidates are cheap. In a game with few responses, whose proofs are
        slower, the bound is as low as 50. Larger positions get the search's default width.

        Where no listed secret fits, the words of the wider list that do are added to the secrets,
        or just the `secret`, which must be listed. They weigh as much as the lightest secret.
        Responses that no word fits are an error.
        """
        if not self.history:
            raise MelbotError("there is no turn to review yet")
        secret = None if secret is None else self._listed(secret)
        search = partial(searched, exact=exact, time_limit=time_limit, jobs=jobs, memory=memory)
        return judge(self._among_secrets, secret, self.candidates, self._likeliest_first, search)

    def replay(self, queries: Iterable[str], secret: str) -> None:
        """Begin the round in which `queries` were asked, and work out their responses."""
        secret = self._listed(secret)
        given = checked_words(queries, "queries")
        asked = [self.notation.read_query(query, len(secret)) for query in given]
        self.start(len(secret))
        self._set_history((query, self.rules.respond(query, secret)) for query in asked)

    @property
    def length(self) -> int | None:
        """The secret's length, or None while that is not known."""
        if self._given_length is None and self.history:
            return self.notation.secret_length(self.history[0][1])
        return self._given_length

    @property
    def solved(self) -> bool:
        """Whether the last query got the response that it gives itself, and no other word fits."""
        return bool(self.history) and self._position.is_won()

    @property
    def widened(self) -> bool:
        """Whether no secret fits, so that the candidates come from the wider list of queries."""
        return not self._among_secrets.candidates and bool(self._position.candidates)

    @property
    def candidates(self) -> list[str]:
        """The words that fit every response, likeliest first."""
        if self.solved:
            return [self.history[-1][0]]
        return self._likeliest_first(self._position.candidates)

    @property
    def chances(self) -> dict[str, float] | None:
        """How likely each candidate is. None without weights, which the wider list lacks too.

        Where all that are left weigh nothing, they are equally likely.
        """
        if self.problem.weights is None or self.widened:
            return None
        candidates = self.candidates
        return dict.fromkeys(candidates, 1.0) if self.solved else self.problem.chances(candidates)

    @property
    def follows_model(self) -> bool:
        """Whether the suggestion is the model's."""
        query = self._model_query()
        return query is not None and query == self.suggestion

    @property
    def follows_opening(self) -> bool:
        """Whether the suggestion is a word of the `opening`."""
        return bool(self._opening_word()) and not self.opening_notice

    @property
    def opening_notice(self) -> str | None:
        """Why the `opening` ends early, at the turn where the rules forbid its next word."""
        try:
            if word := self._opening_word():
                self._position.check_legal(word)
        except IllegalQuery as error:
            return f"the opening ends here, and play is free: {error}"
        return None

    @property
    def suggestion(self) -> str | None:
        """What to ask next; None once the round is solved, or when nothing fits."""
        return self._suggested.query or None

    @property
    def proven(self) -> bool:
        """Whether the search has proven that no query does better than the suggestion."""
        return self._suggested.proven and not self._suggested.lost

    @property
    def impossible(self) -> bool:
        """Whether the search has proven that no query wins every round within the limit."""
        return self._suggested.proven and self._suggested.lost > 0

    @property
    def probe(self) -> str | None:
        """When nothing fits, a word to go on with in case the secret is unlisted.

        It is the legal word whose untried letters are commonest in the lists.
        """
        return None if self.candidates else probe(self._position, self._likeliest_first)

    @cached_property
    def corrections(self) -> list[Correction]:
        """When nothing fits, the likeliest slips, up to three.

        Each changes one response in the fewest marks, and the one that leaves the most secrets
        comes first. If several responses are wrong, the earliest is corrected first.
        """
        if self.candidates:
            return []
        return likely_corrections(self._among_secrets, self._likeliest_first)

    @cached_property
    def _suggested(self) -> Worth:
        """Only the search gives more than a query."""
        position = self._position
        query = self._opening_word() if self.follows_opening else self._model_query()
        best = Worth(query or "")
        if query or not position.candidates:
            return best
        if self.exact:
            [best] = self._search([afresh(position, self.candidates)])
        if best.lost or not best.query:  # The search does not count its losses. The learner does.
            return best._replace(query=suggest(position, self._likeliest_first))
        return best

    @cached_property
    def _among_secrets(self) -> Position:
        problem, is_struck = self.problem, self.rejected.__contains__
        if self.rejected:
            lists = (filterfalse(is_struck, each) for each in (problem.secrets, problem.queries))
            problem = with_words(problem, *lists)
        return Position(problem, known_length(self.length), self.history)

    @cached_property
    def _position(self) -> Position:
        return widened(self._among_secrets)

    def _set_history(self, history: Iterable[tuple[str, str]]) -> None:
        self.history = tuple(history)
        for worked_out in "_among_secrets", "_position", "corrections", "_suggested":
            vars(self).pop(worked_out, None)

    def _opening_word(self) -> str:
        """The next, legal or not, while the round keeps to the opening. Struck words drop out."""
        asked, position = [query for query, _ in self.history], self._position
        opening = [word for word in self.opening if word in asked or word not in self.rejected]
        if not position.candidates or len(asked) >= len(opening):
            return ""
        stand_in, length = position.problem.stand_in, position.length
        opening = [word if word in asked else stand_in(word, length) for word in opening]
        return opening[len(asked)] if opening[: len(asked)] == asked else ""

    def _model_query(self) -> str | None:
        query = query_at(self._model, self._among_secrets) if self._model else None
        # The tree may be telling the last candidates from words that have been struck since.
        left = self._among_secrets.candidates
        is_needless = self.rejected and len(left) <= 2 and query not in left
        return None if is_needless or query in self.rejected else query

    def _check_length(self, length: int) -> None:
        check_count("length", length)
        if length not in map(len, self.problem.queries):
            raise MelbotError(f"no word in the list has {counted(length, 'letter')}")
