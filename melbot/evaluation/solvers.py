"""The classic heuristics, as players. Like a tree, they see responses and never the secret."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.masks import mask, mask_cells
from melbot.problem import Position, Problem, make_problem
from melbot.rules import Rules
from melbot.rules.base import History
from melbot.words.letters import without_accents
from melbot.words.word_list import as_word_list

OPENER = "roate"
COVERING_QUERIES = 6
VOWELS = frozenset("aeiou")


class Solver(ABC):
    """A player whose nodes are made when a round first reaches them, and then remembered.

    `ranking` holds words, commonest first. Those that it lacks come last, in the problem's order.
    Among the secrets, weights come before it. The player's indices refer to `queries`.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        self.problem = problem
        self.queries = problem.queries
        listed = [problem.indices[word] for word in ranking if word in problem.indices]
        self._ranked = np.array(list(dict.fromkeys([*listed, *range(len(problem.queries))])))
        secrets = [problem.secrets[at] for at in self._ranked.tolist() if at < len(problem.secrets)]
        likeliest = problem.heaviest_first(secrets)
        self.root = Root(self, np.array([problem.indices[secret] for secret in likeliest]))

    @abstractmethod
    def _choose(self, candidates: np.ndarray, history: History) -> int:
        """The query to ask, given the candidates, commonest first."""


class Root:
    """Where a round starts. The blank mask tells the secret's length."""

    is_leaf = False

    def __init__(self, solver: Solver, secrets: np.ndarray) -> None:
        self._solver = solver
        self._secrets = secrets
        self._children: dict[str, SolverNode] = {}

    def get_query(self) -> int:
        return 0

    def get_child(self, response: str) -> "SolverNode":
        if response not in self._children:
            lengths = self._solver.problem.game.lengths[self._secrets]
            candidates = self._secrets[lengths == len(mask_cells(response))]
            if not len(candidates) or response != mask("", mask_cells(response)):
                raise MelbotError(f"the response {response!r} is not the blank mask of any secret")
            self._children[response] = SolverNode(self._solver, candidates, ())
        return self._children[response]


class SolverNode:
    """The candidates, commonest first, that fit these queries and responses."""

    def __init__(self, solver: Solver, candidates: np.ndarray, history: History) -> None:
        self._solver = solver
        self._candidates = candidates
        self._history = history
        self._query = solver._choose(candidates, history)
        self._children: dict[str, SolverNode] = {}
        self.is_leaf = len(candidates) == 1 and self._query == int(candidates[0])

    def get_query(self) -> int:
        return self._query

    def get_child(self, response: str) -> "SolverNode":
        if response not in self._children:
            problem = self._solver.problem
            history = (*self._history, (problem.queries[self._query], response))
            self._children[response] = SolverNode(self._solver, self._fitting(response), history)
        return self._children[response]

    def _fitting(self, response: str) -> np.ndarray:
        code = self._solver.problem.game.encoder()(response)
        fits = (self._responses == code) & (self._candidates != self._query)
        if not fits.any():
            raise MelbotError(f"the response {response!r} fits no secret")
        return self._candidates[fits]

    @cached_property
    def _responses(self) -> np.ndarray:
        asked = np.full(len(self._candidates), self._query)
        return self._solver.problem.game.responses(asked, self._candidates)


class Frequency(Solver):
    """Asks the commonest secret that fits everything learnt so far."""

    def _choose(self, candidates: np.ndarray, history: History) -> int:
        return int(candidates[0])


class Elimination(Solver):
    """Spends up to six queries on covering the alphabet, then asks the commonest candidate.

    Covering ends early once the secret is known, or when no legal word has an unseen letter.
    Of the words that cover equally much, the commonest is asked.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        super().__init__(problem, ranking)
        self._coverings: dict[tuple[int, frozenset[str]], np.ndarray] = {}

    def _choose(self, candidates: np.ndarray, history: History) -> int:
        problem, commonest = self.problem, int(candidates[0])
        if len(candidates) == 1 or len(history) >= COVERING_QUERIES:
            return commonest
        if not history and OPENER in problem.indices:
            return problem.indices[OPENER]
        length = len(problem.secrets[commonest])
        seen = frozenset(letter for query, _ in history for letter in query[:length])
        asked = [problem.indices[query] for query, _ in history]
        for query in problem.game.maybe_legal(self._covering(length, seen), asked, commonest):
            if Position(problem, length, history).allows(problem.queries[query]):
                return int(query)
        return commonest

    def _covering(self, length: int, seen: frozenset[str]) -> np.ndarray:
        """The queries with an unseen letter, best first. Letters past `length` are never tested."""
        if (length, seen) not in self._coverings:
            alphabet, letters = self._letters
            points = np.array([0 if letter in seen else points_for(letter) for letter in alphabet])
            scores = points.astype(np.int16)[letters[:length]].sum(axis=0, dtype=np.int16)
            order = (-scores).argsort(kind="stable")[: np.count_nonzero(scores)]
            self._coverings[length, seen] = self._ranked[order]
        return self._coverings[length, seen]

    @cached_property
    def _letters(self) -> tuple[list[str], np.ndarray]:
        """The alphabet, and [position, rank] indices into it. A repeat or no letter is ""."""
        words = [self.problem.queries[query] for query in self._ranked.tolist()]
        lengths = word_lengths(words)
        letters = letter_matrix(words, lengths, int(lengths.max())).T.copy()
        for at in range(1, len(letters)):
            letters[at, (letters[:at] == letters[at]).any(axis=0)] = 0
        return ["", *sorted(set("".join(words)))], letters


def points_for(letter: str) -> int:
    """What covering a letter is worth.

    >>> [points_for(letter) for letter in ("a", "é", "y", "")]
    [2, 2, 1, 0]
    """
    return 2 if without_accents(letter) in VOWELS else len(letter)


SOLVERS: dict[str, type[Solver]] = {"frequency": Frequency, "elimination": Elimination}


def classic_solver(
    name: str,
    words: Iterable[str],
    *,
    rules: str | Rules = "melbot",
    queries: Iterable[str] | None = None,
    length: int | None = None,
) -> Solver:
    """The player "frequency" or "elimination", with a `root` and the `queries` that it indexes.

    "frequency" asks the commonest secret that fits everything learnt so far. It goes by the weights
    or the list's counts, or else by the built-in ranking, and then by the order of the file.

    "elimination" opens with `roate`, if the lists have it. Until six queries are spent, it asks the
    legal word that covers the most unseen letters: a vowel scores 2 points, a consonant 1, and a
    repeat 0. Ties go to the commoner secret, and letters beyond the secret's length do not count.
    It stops covering once the secret is known or no word has an unseen letter, and then plays as
    "frequency" does.

    With no limit, both always win.

    >>> from melbot.evaluation import referee
    >>> words = ["bear", "dear", "fear"]
    >>> referee(classic_solver("frequency", words), words).total
    6
    """
    if name not in SOLVERS:
        raise MelbotError(f"name must be {' or '.join(SOLVERS)}, not {name!r}")
    listed = as_word_list(words)
    problem = make_problem(listed, rules=rules, queries=queries, length=length)
    return SOLVERS[name](problem, listed.by_frequency())
