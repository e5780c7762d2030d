"""Perfect play on small seeded lists, by trying every query straight from the rules."""

import math
import random
from functools import cache

from melbot.rules.built_in import BUILT_IN_RULES
from tests.rules.own_rules import Jotto, KeepTheInitial

RULES = [*BUILT_IN_RULES.values(), Jotto(), KeepTheInitial()]


class Perfect:
    """A position is a length and a history. A total is infinite where a round must be lost."""

    def __init__(self, rules, secrets, queries, limit, weights=None):
        self.rules, self.secrets, self.limit = rules, secrets, limit
        self.queries = sorted({*secrets, *queries})
        self.weights = weights or dict.fromkeys(secrets, 1)
        self.options = {
            "rules": rules,
            "queries": queries,
            "max_queries": limit,
            "weights": weights,
        }
        self._least, self._respond = cache(self._least), cache(rules.respond)
        self._still_legal, self._allows = cache(self._still_legal), cache(rules.allows)
        self._split, self.mass = cache(self._split), cache(self.mass)

    @classmethod
    def drawn(cls, rules, seed, weighted):
        rng = random.Random(seed)
        letters, lengths = "abcdef"[: rng.randint(3, 6)], (3,) if rules.one_length else (2, 3, 3)

        def words(count):
            return {"".join(rng.choices(letters, k=rng.choice(lengths))) for _ in range(count)}

        secrets = sorted(words(rng.randint(3, 12)) | {first + "aa" for first in letters})
        weights = {word: rng.choice([0, 0, 1, 2.5, 7, 400]) for word in secrets} | {"aaa": 3}
        limit = rng.choice([2, 3, 3, 4, 5, 7])
        return cls(rules, secrets, sorted(words(4)), limit, weights if weighted else None)

    def unweighted(self):
        return Perfect(self.rules, self.secrets, self.queries, self.limit)

    def candidates(self, length, history):
        return tuple(
            word
            for word in self.secrets
            if len(word) == length
            and all(word != query and self.rules.respond(query, word) == r for query, r in history)
        )

    def legal(self, history):
        return tuple(w for w in self.queries if all(self.rules.allows(w, *t) for t in history))

    def mass(self, candidates):
        return sum(map(self.weights.get, candidates))

    def least(self, length, history):
        return self._least(*self._state(length, history))

    def asking(self, query, length, history):
        return self._asking(query, *self._state(length, history))

    def _state(self, length, history):
        return self.candidates(length, history), self.legal(history), self.limit - len(history)

    def _least(self, candidates, legal, left):
        if left == 0:
            return math.inf
        if len(candidates) == 1:
            return self.mass(candidates)
        return min(self._asking(query, candidates, legal, left) for query in legal)

    def _asking(self, query, candidates, legal, left):
        total = self.mass(candidates)
        for response, group in self._split(query, candidates):
            total += self._least(group, self._still_legal(legal, query, response), left - 1)
        return total

    def _split(self, query, candidates):
        groups = {}
        for secret in candidates:
            if secret != query:
                groups.setdefault(self._respond(query, secret), []).append(secret)
        return [(response, tuple(group)) for response, group in groups.items()]

    def _still_legal(self, legal, query, response):
        return tuple(word for word in legal if self._allows(word, query, response))

    def random_round(self, seed):
        """A secret, and turns with any legal queries. It may be won, lost or unfinished."""
        rng = random.Random(seed)
        secret, history = rng.choice(self.secrets), []
        for _ in range(min(rng.randint(1, 6), self.limit)):
            fitting = self.candidates(len(secret), history)
            query = rng.choice(rng.choice([fitting, self.legal(history)]))
            history.append((query, self.rules.respond(query, secret)))
            if query == secret:
                break
        return secret, history
