"""The classic heuristics, as players. Like a tree, they see responses and never the secret."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.letters import letter_matrix, word_lengths
from melbot.core.masks import mask
from melbot.problem import Position, Problem, make_problem
from melbot.rules import Rules
from melbot.words.clusters import letters_in
from melbot.words.letters import without_accents
from melbot.words.word_list import as_word_list

OPENER = "roate"
COVERING_QUERIES = 6
VOWELS = frozenset("aeiou")


class Frequency:
    """Asks the commonest secret that fits everything learnt so far.

    Call it with a position, or play it from its `root`, whose indices refer to `queries`. `ranking`
    holds words, commonest first. Those that it lacks come last, in the problem's order. Among the
    secrets, weights come before it.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        self.problem = problem
        self.queries = problem.queries
        listed = [problem.indices[word] for word in ranking if word in problem.indices]
        self._ranked = np.array(list(dict.fromkeys([*listed, *range(len(problem.queries))])))
        secrets = [problem.secrets[at] for at in self._ranked.tolist() if at < len(problem.secrets)]
        self._ranks = {secret: rank for rank, secret in enumerate(problem.heaviest_first(secrets))}
        starts = (Position(problem, length) for length in problem.lengths)
        by_blank = {mask("", start.candidates[0]): start for start in starts}
        self.root = SolverNode(self, self.queries[0], by_blank)

    def __call__(self, position: Position) -> str:
        return min(position.candidates, key=self._ranks.__getitem__)


class SolverNode:
    """A query, and the position after each response to it. It has the grader's protocol."""

    def __init__(self, solver: Frequency, query: str, groups: dict[str, Position]) -> None:
        self._solver, self._query, self._groups = solver, query, groups
        self._children: dict[str, SolverNode] = {}
        self.is_leaf = not groups

    def get_query(self) -> int:
        return self._solver.problem.indices[self._query]

    def get_child(self, response: str) -> "SolverNode":
        if response not in self._groups:
            raise MelbotError(f"the response {response!r} fits no secret")
        if response not in self._children:
            position = self._groups[response]
            query = self._solver(position)
            self._children[response] = SolverNode(self._solver, query, position.split(query))
        return self._children[response]


class Elimination(Frequency):
    """Spends up to six queries on covering the alphabet, then asks the commonest candidate.

    Covering ends early once the secret is known, or when no legal word has an unseen letter.
    Of the words that cover equally much, the commonest is asked.
    """

    def __init__(self, problem: Problem, ranking: Iterable[str]) -> None:
        super().__init__(problem, ranking)
        self._coverings: dict[tuple[int, frozenset[str]], np.ndarray] = {}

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
        return next(filter(position.allows, map(self.queries.__getitem__, likely)), commonest)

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
        return ["", *sorted(letters_in(words))], letters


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
) -> Frequency:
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
