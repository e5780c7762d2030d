import math
import random
from functools import cache

import pytest

from melbot.rules.built_in import as_rules
from melbot.search import search
from melbot.search.kernel import swaps
from tests.rules.own_rules import Jotto


@pytest.fixture(scope="session", autouse=True)
def compiled_kernel():
    """So that no test's time limit is spent in the compiler."""
    search(["bat", "cat", "hat", "mat", "cot"], exact=True)


class StrictJotto(Jotto):
    """Once a query has shared a letter with the secret, later ones must share one with it."""

    name = "strict-jotto"

    def allows(self, query, earlier_query, response):
        return response == "0" or bool(set(query) & set(earlier_query))


@pytest.fixture(scope="session")
def own_rules():
    return {"jotto": Jotto(), "strict-jotto": StrictJotto()}


@pytest.fixture(scope="session")
def random_words():
    def make(seed, count, lengths=(3,), letters="abcd"):
        rng = random.Random(seed)
        words = ("".join(rng.choices(letters, k=rng.choice(lengths))) for _ in range(count))
        return sorted(set(words))

    return make


@pytest.fixture
def few_spot_checks(monkeypatch):
    """For a test that fills many tables under the same rules, each of which would check them."""
    monkeypatch.setattr(swaps, "SPOT_CHECKS", 50)


@pytest.fixture
def case(own_rules, random_words, few_spot_checks, few_rescues):
    def make(game, seed):
        rng = random.Random(seed)
        rules = own_rules.get(game) or as_rules(game)
        lengths = rng.choice(
            [(2,), (3,), (3,), (4,)] if rules.one_length else [(3,), (2, 3), (3, 9)]
        )
        letters = "abcdefg"[: rng.randint(3, 7)]
        secrets = random_words(seed, rng.randint(3, 16), lengths, letters)
        if seed % 3 == 0:
            family = {letter + secrets[0][1:] for letter in "abcdefg"[: rng.randint(3, 7)]}
            secrets = sorted(family.union(secrets))
        queries = random_words(-seed - 1, rng.randint(1, 8), lengths, letters)
        return rules, secrets, queries, rng.choice([1, 2, 3, 3, 4, 4, 5, 7])

    return make


@pytest.fixture(scope="session")
def brute_force():
    """The least total for each length, straight from the rules; None where a round must be lost."""

    def least_totals(rules, secrets, queries, max_queries, first=None, weights=None):
        respond, allows = cache(rules.respond), cache(rules.allows)
        weights = weights or dict.fromkeys(secrets, 1)

        @cache
        def split(query, candidates):
            groups = {}
            for secret in candidates:
                if secret != query:
                    groups.setdefault(respond(query, secret), []).append(secret)
            return [(response, tuple(group)) for response, group in groups.items()]

        def total_of(query, candidates, legal, left):
            total = sum(map(weights.get, candidates))
            for response, group in split(query, candidates):
                if left == 1:
                    return math.inf
                if len(group) == 1:
                    total += weights[group[0]]
                else:
                    total += least(group, still_legal(legal, query, response), left - 1)
            return total

        @cache
        def still_legal(legal, query, response):
            return frozenset(word for word in legal if allows(word, query, response))

        @cache
        def floor_of(query, candidates):
            """Each secret that it misses takes a second query; all but one of a group, a third."""
            groups = [list(map(weights.get, group)) for _, group in split(query, candidates)]
            return sum(map(weights.get, candidates)) + sum(2 * sum(g) - max(g) for g in groups)

        @cache
        def least(candidates, legal, left):
            # A query that parts nothing only uses up a turn, and perhaps forbids others.
            useful = (q for q in legal if [g for _, g in split(q, candidates)] != [candidates])
            best = math.inf
            for floor, query in sorted((floor_of(query, candidates), query) for query in useful):
                if floor < best:
                    best = min(best, total_of(query, candidates, legal, left))
            return best

        everything, totals = frozenset([*secrets, *queries]), {}
        for length in set(map(len, secrets)):
            start = tuple(word for word in secrets if len(word) == length), everything, max_queries
            if first is None:
                total = least(*start)
            else:
                stands_in = rules.name == "melbot" and first[:length] in start[0]
                total = total_of(first[:length] if stands_in else first, *start)
            totals[length] = None if total == math.inf else total
        return totals

    return least_totals
