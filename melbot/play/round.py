"""What a game and an assistant share: the lists, how likely their words are, and the turns."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from typing import Any

from melbot.model import Model
from melbot.problem import GameOptions, Problem
from melbot.words import WordList
from melbot.words.clusters import letters_in
from melbot.words.word_list import as_word_list, in_alphabet, merged


class Round:
    """`_lists` are the user's own: the secrets in their order, and then any wider list."""

    def __init__(self, words: Iterable[str], options: GameOptions) -> None:
        lists = [as_word_list(words)]
        if options.queries is not None:
            lists.append(as_word_list(options.queries))
            options = options._replace(queries=lists[1])
        self.problem = problem = options.problem(lists[0])
        self.rules, self.notation = problem.rules, problem.notation
        self._lists = [in_alphabet(merged(each), problem.alphabet) for each in lists]
        self.history: tuple[tuple[str, str], ...] = ()

    @property
    def queries_left(self) -> int:
        """How many more the limit allows."""
        return max(self.problem.max_queries - len(self.history), 0)

    @cached_property
    def letters(self) -> set[str]:
        """Those that the listed words have."""
        return letters_in(self.problem.queries)

    def is_listed(self, word: str) -> bool:
        """Whether `word` is among the secrets or the queries."""
        return self.problem.spelt(word) in self.problem.indices

    def _listed(self, word: str) -> str:
        """As the lists spell it. An unlisted word is an error."""
        return self.problem.queries[self.problem.query_index(self.problem.spelt(word))]

    def _likeliest_first(self, words: Iterable[str]) -> list[str]:
        """The secrets by their weights, and then the other words. The commoner wins a tie."""
        ranks = self._secret_ranks
        return sorted(words, key=lambda word: ranks.get(word) or self._ranks.get(word, math.inf))

    @cached_property
    def _secret_ranks(self) -> dict[str, int]:
        """All below 0. Most rounds need no others, and ranking a wider list takes time."""
        secrets = self.problem.heaviest_first(self._secrets_among(self._lists[0].by_frequency()))
        return dict(zip(secrets, count(-len(secrets))))

    @cached_property
    def _ranks(self) -> dict[str, float]:
        commonest = chain(*(each.by_frequency() for each in self._lists))
        return dict(zip(dict.fromkeys(commonest), count()))

    def _secrets_among(self, words: Iterable[str]) -> Iterable[str]:
        return filter(set(self.problem.secrets).__contains__, words)


def with_words(problem: Problem, secrets: Iterable[str], queries: Iterable[str]) -> Problem:
    """The same game on other lists. A new secret weighs as much as the lightest."""
    secrets, weights = tuple(secrets), problem.weights
    if weights:
        known, lightest = dict(zip(problem.secrets, weights, strict=True)), min(weights)
        weights = tuple(known.get(word, lightest) for word in secrets) or None
    queries = tuple(dict.fromkeys([*secrets, *queries]))
    return replace(problem, secrets=secrets, queries=queries, weights=weights)


def game_of(model: Model) -> dict[str, Any]:
    """The arguments with which a `Game` or an `Assistant` plays the game of `model`."""
    options = {
        name: getattr(model, name) for name in ("rules", "queries", "weights", "max_queries")
    }
    return {"words": WordList(model.secrets, alphabet=model.problem.alphabet), **options}
