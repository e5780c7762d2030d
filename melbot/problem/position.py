"""A point in a round, and what the learner makes of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.learner import learn_from, make_chooser
from melbot.core.meter import Meter
from melbot.core.nodes import Nodes
from melbot.core.settings import Settings
from melbot.core.splits import Split
from melbot.problem.problem import Problem
from melbot.problem.worth import Worth

# What tells a position from the others of its problem: the secret's length, and the history.
Place = tuple[int, tuple[tuple[str, str], ...]]


class IllegalQuery(MelbotError):
    """A query that the rules forbid. `as_shown` cites the response as the board shows it."""

    as_shown = ""


class Position:
    """The secret has `length` letters, and the queries in `history` had these responses.

    There may be no candidate left. The queries must be in the problem's list only where the rules
    restrict later ones.
    """

    def __init__(
        self,
        problem: Problem,
        length: int,
        history: Iterable[tuple[str, str]] = (),
        candidates: list[str] | None = None,
    ) -> None:
        self.problem = problem
        self.length = length
        self.history = tuple(history)
        if candidates is not None:  # Whoever knows them spares a pass over all the secrets.
            self.candidates = candidates

    @cached_property
    def candidates(self) -> list[str]:
        """The secrets that fit every response. A query that did not end the round is not one."""
        words = [secret for secret in self.problem.secrets if len(secret) == self.length]
        respond = self.problem.rules.respond
        for query, response in self.history:
            words = [word for word in words if word != query and respond(query, word) == response]
        return words

    @cached_property
    def legal_queries(self) -> list[str]:
        queries = self.problem.queries
        return list(filter(self.allows, queries) if self.problem.rules.restricts else queries)

    @property
    def place(self) -> Place:
        return self.length, self.history

    @property
    def queries_left(self) -> int:
        return self.problem.max_queries - len(self.history)

    @cached_property
    def node(self) -> Nodes:
        """The candidates as a batch of one node, for the learner."""
        if not self.candidates:
            raise MelbotError("no secret fits these responses")
        indices = np.array([self.problem.indices[word] for word in self.candidates])
        node = Nodes(indices, np.array([len(indices)]))
        if self.problem.rules.restricts:
            asked = [self.problem.query_index(query) for query, _ in self.history]
            node.history = np.array([asked], np.intp)
        return node

    def is_won(self, secret: str | None = None) -> bool:
        """Whether the last query was the secret.

        It then got the response that it gives itself. Under some rules other words give that too,
        as anagrams may, so without the `secret` none of those must be left.
        """
        if not self.history:
            return False
        query, response = self.history[-1]
        is_own = len(query) == self.length and response == self.problem.rules.respond(query, query)
        return is_own and (not self.candidates if secret is None else query == secret)

    def after(self, query: str, response: str, candidates: list[str] | None = None) -> "Position":
        return Position(self.problem, self.length, (*self.history, (query, response)), candidates)

    def split(self, query: str) -> "dict[str, Position]":
        """The position after each response that `query` can get without winning."""
        groups = defaultdict(list)
        for secret in self.candidates:
            if secret != query:
                groups[self.problem.rules.respond(query, secret)].append(secret)
        return {response: self.after(query, response, group) for response, group in groups.items()}

    def play_out(self, ask: "Strategy") -> "Iterator[tuple[Position, str | None]]":
        """Each position that `ask` comes to from here, depth first, with its query.

        There is none at the limit, or where `ask` gives none.
        """
        pending = [self]
        while pending:
            position = pending.pop()
            query = ask(position) if position.queries_left else None
            yield position, query
            if query:
                pending += reversed(position.split(query).values())

    def rest(self, secrets: Sequence[str] | None = None) -> Problem:
        """The smaller problem that is left: the candidates, the legal queries, the queries left.

        `secrets` takes the place of the candidates, such as a sample or another order of them.
        """
        secrets = tuple(self.candidates if secrets is None else secrets)
        queries = tuple(dict.fromkeys([*secrets, *self.legal_queries]))
        rules, alphabet = self.problem.rules, self.problem.alphabet
        return Problem(rules, secrets, queries, self._horizon, self._weights(secrets), alphabet)

    def allows(self, query: str) -> bool:
        return all(self.problem.rules.allows(query, *turn) for turn in self.history)

    def check_legal(self, query: str) -> None:
        """Raise `IllegalQuery` if an earlier response forbids `query`."""
        rules, notation = self.problem.rules, self.problem.notation
        for earlier, response in self.history if rules.restricts else ():
            if not rules.allows(query, earlier, response):
                error = IllegalQuery(notation.refusal(query, earlier, response, response))
                error.as_shown = notation.refusal(query, earlier, response, notation.show(response))
                raise error

    def best_query(self, settings: Settings | None = None) -> str:
        """What the learner would ask here. Past the limit, it plays on as if it were far off."""
        settings = settings or Settings()
        chosen = make_chooser(self.problem.game, settings, Meter()).choose(self.node, self._horizon)
        return self.problem.queries[chosen[0]]

    def grown(self, settings: Settings | None = None, first: str | None = None) -> list[Split]:
        """The levels of the subtree that the learner grows from here, asking `first` if given."""
        openers = None if first is None else np.array([self.problem.query_index(first)])
        game = self.problem.game
        return learn_from(game, self.node, settings or Settings(), self._horizon, openers, Meter())

    def learnt_worth(self, settings: Settings | None = None, first: str | None = None) -> Worth:
        """How the rounds end in that subtree."""
        problem, levels = self.problem, self.grown(settings, first)
        asked = [problem.secrets[at] for level in levels for at in level.nodes.candidates.tolist()]
        query, lost = problem.queries[levels[0].queries[0]], len(levels[-1].children.candidates)
        return Worth(query, lost, len(asked), problem.weight_of(asked))

    def _weights(self, secrets: Sequence[str]) -> tuple[float, ...] | None:
        """None also where all that are left weigh nothing, and so are equally likely."""
        weights, indices = self.problem.weights, self.problem.indices
        left = weights and tuple(weights[indices[secret]] for secret in secrets)
        return left if left and any(left) else None

    @property
    def _horizon(self) -> int:
        """The queries left; past the limit, enough to waste one and then ask every candidate."""
        return self.queries_left if self.queries_left > 0 else len(self.candidates) + 1


Strategy = Callable[[Position], str | None]


def paths_by(problem: Problem, ask: Strategy) -> list[list[int]]:
    """[secret] The queries that `ask` gives in its round."""
    paths: list[list[int]] = [[] for _ in problem.secrets]
    for length in problem.lengths:
        for position, query in Position(problem, length).play_out(ask):
            if query:
                for secret in position.candidates:
                    paths[problem.indices[secret]].append(problem.indices[query])
    return paths
