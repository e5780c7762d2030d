"""Help with a round that is played elsewhere."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

from melbot.core.checks import bad_option, checked_words, is_whole
from melbot.core.errors import MelbotError
from melbot.model import Model
from melbot.model.model import ModelLike, as_model, query_at
from melbot.play.advice import (
    SECONDS_TO_PROVE,
    Suggestion,
    likeliest_first,
    probe,
    search_for,
    searched,
    suggest,
    widened,
    without,
)
from melbot.play.corrections import Correction, likely_corrections
from melbot.play.judging import judge
from melbot.play.review import Review
from melbot.problem import (
    GameOptions,
    IllegalQuery,
    Position,
    with_game_options,
)
from melbot.problem.opening import Opening, checked_opening, next_in_opening
from melbot.rules.built_in import as_rules
from melbot.rules.notation import known_length
from melbot.text import counted
from melbot.words import WordList
from melbot.words.clusters import letters_in
from melbot.words.word_list import as_word_list, in_alphabet


class Assistant:
    """Is told each query and its response, and suggests the next query.

    The arguments are those of `fit`, but `length` is the secret's. Where the words have several
    lengths and none is given, the first mask tells it. With `exact` the search makes the
    suggestions, and has `time_limit` seconds to prove each, with the `jobs` and `memory` of
    `search`. The words of an `opening` are suggested first, whatever the responses.

    The opening lasts until one of its words wins, the rules forbid the next, or you ask another.
    Without `exact`, and off a model's tree, the learner suggests. Under your own rules it judges by
    a sample of up to 150 candidates, which with weights are the heaviest.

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
        self.exact = exact
        self._limits = {"time_limit": time_limit, "jobs": jobs, "memory": memory}
        if exact:
            searched([], exact, **self._limits)  # which refuses a bad limit before the round
        self.rules = as_rules(options.rules)
        listed = words if isinstance(words, WordList) else checked_words(words)
        wider = as_word_list(listed if options.queries is None else options.queries)
        # Where the rules take several lengths, a later round may have another.
        only = options.length if self.rules.one_length else None
        self._problem = options._replace(queries=wider, length=only).problem(listed)
        self.alphabet = self._problem.alphabet
        self._words = in_alphabet(as_word_list(listed), self.alphabet)
        self._wider = self._words if options.queries is None else in_alphabet(wider, self.alphabet)
        self.opening = checked_opening(self._problem, opening)
        self._model: Model | None = None
        self._rejected: set[str] = set()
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
        assistant = cls(
            WordList(model.secrets, alphabet=model.problem.alphabet),
            rules=model.rules,
            queries=[*model.queries, *(() if queries is None else as_word_list(queries))],
            length=length,
            weights=model.weights,
            max_queries=model.max_queries if max_queries is None else max_queries,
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
        lengths = self._problem.lengths
        self._given_length = lengths[0] if length is None and len(lengths) == 1 else length
        self._set_history(())

    def tell(self, query: str, response: str) -> None:
        """Take a query and its response, as people type them. The query need not be in the list."""
        if self.solved:
            raise MelbotError(f"this round is over: the secret was {self.history[-1][0]}")
        notation = self._problem.notation
        query, response = notation.read_turn(query, response, self.length, self._problem.queries)
        if length := notation.secret_length(response):
            self._check_length(length)
        self._set_history((*self.history, (query, response)))

    def reject(self, word: str) -> None:
        """Strike a word that the game refuses, for this round and all later ones.

        >>> assistant = Assistant(["bat", "cat"], rules="wordle")
        >>> assistant.reject("bat")
        >>> assistant.suggestion, assistant.candidates
        ('cat', ['cat'])
        """
        self._rejected.add(self._listed(word))
        self._set_history(self.history)

    def restore(self, word: str) -> None:
        """Take back the `reject` of a word."""
        self._rejected.discard(self._listed(word))
        self._set_history(self.history)

    @property
    def rejected(self) -> frozenset[str]:
        """The words that are struck."""
        return frozenset(self._rejected)

    def undo(self) -> tuple[str, str]:
        """Take back the last query and response, and return them."""
        if not self.history:
            raise MelbotError("there is nothing to undo")
        last = self.history[-1]
        self._set_history(self.history[:-1])
        return last

    def correct(self, correction: Correction) -> None:
        """Change a response, as one of `corrections` proposes."""
        if correction not in self.corrections:
            raise MelbotError("this correction is not for the responses as they now stand")
        history = list(self.history)
        history[correction.turn] = correction.query, correction.response
        self._set_history(tuple(history))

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
        return judge(self._among_secrets, secret, self.candidates, self._words, search)

    def replay(self, queries: Iterable[str], secret: str) -> None:
        """Begin the round in which `queries` were asked, and work out their responses."""
        secret = self._listed(secret)
        read = partial(self._problem.notation.read_query, length=len(secret))
        asked = list(map(read, checked_words(queries, "queries")))
        self.start(len(secret))
        self._set_history(tuple((query, self.rules.respond(query, secret)) for query in asked))

    @property
    def history(self) -> tuple[tuple[str, str], ...]:
        """Each query with its response, as the rules write it."""
        return self._history

    @property
    def length(self) -> int | None:
        """The secret's length, or None while that is not known."""
        if self._given_length is None and self.history:
            return self._problem.notation.secret_length(self.history[0][1])
        return self._given_length

    @property
    def queries_left(self) -> int:
        """How many more the limit allows. Suggestions go on when none is left."""
        return max(self._problem.max_queries - len(self.history), 0)

    @cached_property
    def letters(self) -> set[str]:
        """Those that the listed words have."""
        return letters_in(self._problem.queries)

    def is_listed(self, word: str) -> bool:
        """Whether `word` is among the secrets or the queries."""
        return self._problem.spelt(word) in self._problem.indices

    @property
    def solved(self) -> bool:
        """Whether the last query got the response that it gives itself, and no other word fits."""
        if not self.history:
            return False
        # The wider list takes time to go through, so it has a say only once the secrets have none.
        return self._among_secrets.is_won() and self._position.is_won()

    @property
    def widened(self) -> bool:
        """Whether no secret fits, so that the candidates come from the wider list of queries."""
        return not self._among_secrets.candidates and bool(self._position.candidates)

    @property
    def candidates(self) -> list[str]:
        """The words that fit every response, likeliest first."""
        if self.solved:
            return [self.history[-1][0]]
        position = self._position
        return likeliest_first(position.candidates, position.problem, self._ranked)

    @property
    def chances(self) -> dict[str, float] | None:
        """How likely each candidate is. None without weights, which the wider list lacks too.

        Where all that are left weigh nothing, they are equally likely.
        """
        if self._problem.weights is None or self.widened:
            return None
        if self.solved:
            return dict.fromkeys(self.candidates, 1.0)
        return self._problem.chances(self.candidates)

    @property
    def follows_model(self) -> bool:
        """Whether the suggestion is the model's."""
        query = self._model_query()
        return query is not None and self._opening_query() in (None, query)

    @property
    def follows_opening(self) -> bool:
        """Whether the suggestion is a word of the `opening`."""
        return self._opening_query() is not None

    @property
    def opening_notice(self) -> str | None:
        """Why the `opening` ends early, at the turn where the rules forbid its next word."""
        asked, opening = [query for query, _ in self.history], self._opening_left()
        position = self._position
        if position.candidates and opening[: len(asked)] == asked and opening != asked:
            try:
                position.check_legal(opening[len(asked)])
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
        return self._suggested.proven

    @property
    def impossible(self) -> bool:
        """Whether the search has proven that no query wins every round within the limit."""
        return self._suggested.impossible

    @property
    def probe(self) -> str | None:
        """When nothing fits, a word to go on with in case the secret is unlisted.

        It is the legal word whose untried letters are commonest in the lists.
        """
        return None if self.candidates else probe(self._position)

    @property
    def corrections(self) -> list[Correction]:
        """When nothing fits, the likeliest slips, up to three.

        Each changes one response in the fewest marks, and the one that leaves the most secrets
        comes first. If several responses are wrong, the earliest is corrected first.
        """
        return [] if self.candidates else list(self._corrections)

    @property
    def _ranked(self) -> WordList:
        return self._wider if self.widened else self._words

    @cached_property
    def _suggested(self) -> Suggestion:
        position = self._position
        if not position.candidates:
            return Suggestion("")
        if query := self._opening_query() or self._model_query():
            return Suggestion(query)
        if self.exact:
            return search_for(position, self._ranked, **self._limits)
        return Suggestion(suggest(position, self._ranked))

    def _listed(self, word: str) -> str:
        problem = self._problem
        return problem.queries[problem.query_index(problem.spelt(word))]

    @cached_property
    def _among_secrets(self) -> Position:
        problem = without(self._problem, self._rejected) if self._rejected else self._problem
        return Position(problem, known_length(self.length), self.history)

    @cached_property
    def _position(self) -> Position:
        """Among the secrets while one fits, and then among all the words that may be asked."""
        narrow = self._among_secrets
        return narrow if narrow.candidates else widened(narrow)

    @cached_property
    def _corrections(self) -> list[Correction]:
        ranked = dict.fromkeys([*self._words.by_frequency(), *self._wider.by_frequency()])
        words = [w for w in ranked if len(w) == self.length and w not in self._rejected]
        return likely_corrections(self.rules, self.history, words, self._words)

    def _set_history(self, history: tuple[tuple[str, str], ...]) -> None:
        self._history = history
        for worked_out in "_among_secrets", "_position", "_corrections", "_suggested":
            vars(self).pop(worked_out, None)

    def _opening_left(self) -> list[str]:
        """A word that the game refuses drops out, and those after it move up."""
        refused = self._rejected.difference(query for query, _ in self.history)
        return [word for word in self.opening if word not in refused]

    def _opening_query(self) -> str | None:
        position, opening = self._position, self._opening_left()
        if not position.candidates or len(opening) <= len(self.history):
            return None
        # The whole lists, since a word may have been struck after it was asked.
        query = next_in_opening(Position(self._problem, position.length, self.history), opening)
        return opening[len(self.history)] if query in self._rejected else query

    def _model_query(self) -> str | None:
        among_secrets = self._among_secrets
        query = None if self._model is None else query_at(self._model, among_secrets)
        if query in self._rejected:
            return None
        # The tree may be telling the last candidates from words that have been struck since.
        left = among_secrets.candidates
        return None if self._rejected and len(left) <= 2 and query not in left else query

    def _check_length(self, length: int) -> None:
        if not is_whole(length, 1):
            raise bad_option("length", length, "a whole number from 1")
        if length not in map(len, self._problem.queries):
            raise MelbotError(f"no word in the list has {counted(length, 'letter')}")
