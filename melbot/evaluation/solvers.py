"""The classic heuristics, as strategies. Like a tree, they see responses and never the secret."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.model import Model
from melbot.model.replay import tree_from_paths
from melbot.problem import Position, Problem, make_problem
from melbot.problem.position import paths_by
from melbot.rules import Rules
from melbot.words.clusters import letters_in
from melbot.words.letters import without_accents
from melbot.words.word_list import as_word_list, merged

OPENER = "roate"
COVERING_QUERIES = 6
VOWELS = frozenset("aeiou")


class Frequency:
    """A strategy that asks the commonest secret that fits everything learnt so far.

    `ranking` holds words, commonest first. Those that it lacks come last, in the problem's order.
    Among the secrets, weights come before it.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        self.problem = problem
        listed = filter(problem.indices.__contains__, ranking)
        self._ranked = list(map(problem.listed, dict.fromkeys([*listed, *problem.queries])))
        secrets = filter(set(problem.secrets).__contains__, self._ranked)
        self._ranks = {secret: rank for rank, secret in enumerate(problem.heaviest_first(secrets))}

    def __call__(self, position: Position) -> str:
        return min(position.candidates, key=self._ranks.__getitem__)

    def model(self) -> Model:
        """Its play in every round, as a tree."""
        return Model(self.problem, tree_from_paths(self.problem, paths_by(self.problem, self)), {})


class Elimination(Frequency):
    """Spends up to six queries on covering the alphabet, then asks the commonest candidate.

    Covering ends early once the secret is known, or when no legal word has an unseen letter.
    Of the words that cover equally much, the commonest is asked.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        super().__init__(problem, ranking)
        words, lengths = self._ranked, word_lengths(self._ranked)
        self._order = np.array([problem.indices[word] for word in words])
        self._alphabet = ["", *sorted(letters_in(words))]
        self._covering = cache(self._covering)  # type: ignore[method-assign]
        # [position, rank] Indices into the alphabet. A repeat or no letter is "".
        self._letters = letters = letter_matrix(words, lengths, int(lengths.max())).T.copy()
        for at in range(1, len(letters)):
            letters[at, (letters[:at] == letters[at]).any(axis=0)] = 0

    def __call__(self, position: Position) -> str:
        problem, history, commonest = self.problem, position.history, super().__call__(position)
        if len(position.candidates) == 1 or len(history) >= COVERING_QUERIES:
            return commonest
        if not history and OPENER in problem.indices:
            return OPENER
        seen = frozenset(letter for query, _ in history for letter in query[: position.length])
        asked = [problem.indices[query] for query, _ in history]
        covering = self._covering(position.length, seen)
        likely = problem.game.maybe_legal(covering, asked, problem.indices[commonest])
        return next(filter(position.allows, map(problem.queries.__getitem__, likely)), commonest)

    def _covering(self, length: int, seen: frozenset[str]) -> np.ndarray:
        """The queries with an unseen letter, best first. Letters past `length` are never tested."""
        points = [0 if letter in seen else points_for(letter) for letter in self._alphabet]
        scores = np.array(points, np.int16)[self._letters[:length]].sum(axis=0, dtype=np.int16)
        return self._order[(-scores).argsort(kind="stable")[: np.count_nonzero(scores)]]


def points_for(letter: str) -> int:
    """What covering a letter is worth.

    >>> [points_for(letter) for letter in ("a", "é", "y", "")]
    [2, 2, 1, 0]
    """
    return 2 if without_accents(letter) in VOWELS else int(bool(letter))


SOLVERS: dict[str, type[Frequency]] = {"frequency": Frequency, "elimination": Elimination}


def classic_solver(
    name: str,
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
) -> Model:
    """The model of the player "frequency" or "elimination", with no limit on a round.

    "frequency" asks the commonest secret that fits everything learnt so far. It goes by the weights
    or the list's counts, or else by the built-in ranking, and then by the order of the file.

    "elimination" opens with `roate`, if the lists have it. Until six queries are spent, it asks the
    legal word that covers the most unseen letters: a vowel scores 2 points, a consonant 1, and a
    repeat 0. Ties go to the commoner secret, and letters beyond the secret's length do not count.
    It stops covering once the secret is known or no word has an unseen letter, and then plays as
    "frequency" does.

    Both always win.

    >>> from melbot.evaluation import referee
    >>> words = ["bear", "dear", "fear"]
    >>> referee(classic_solver("frequency", words), words).total
    6
    """
    if name not in SOLVERS:
        raise MelbotError(f"name must be {' or '.join(SOLVERS)}, not {name!r}")
    listed = merged(as_word_list(words))
    enough = COVERING_QUERIES + len(listed)
    problem = make_problem(listed, rules=rules, queries=queries, length=length, max_queries=enough)
    return SOLVERS[name](problem, listed.by_frequency()).model()
