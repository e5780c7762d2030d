"""Caps and the sharing between limits, also in games with two or three responses."""

import hashlib
import random
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from melbot.problem import Position, make_problem
from melbot.rules import Rules
from melbot.search.kernel.engine import Engine, Ranking
from melbot.search.kernel.state import EXACT, LOST, Device, Reach
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable
from tests.search.test_brute_force import kernel_total


class Arbitrary(Rules):
    """Responses with no pattern. Most are the first, so that many splits refine others."""

    name = "arbitrary"

    def __init__(self, responses, seed):
        self.responses, self.seed = responses, seed

    def respond(self, query, secret):
        byte = hashlib.sha256(f"{self.seed} {query} {secret}".encode()).digest()[0]
        return str(max(byte % (self.responses + 2) - 2, 0))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("responses", [2, 3])
def test_made_up_games_under_limits_that_bind(
    responses, weighted, brute_force, random_words, seeds
):
    outcomes = set()
    for seed in seeds(15):
        rng, rules = random.Random(seed), Arbitrary(responses, seed)
        secrets, queries = random_words(seed, rng.randint(6, 13)), random_words(-seed - 1, 12)
        weights = {word: rng.choice([1, 2, 7]) for word in secrets} if weighted else None
        cache = Cache(1 << 18)  # What the looser limits leave here must do the tighter no harm.
        for limit in 8, 4, 3, 5:
            options = {"rules": rules, "queries": queries, "weights": weights}
            table = FilledTable(make_problem(secrets, **options, max_queries=limit), 3)
            [least] = brute_force(rules, secrets, queries, limit, None, weights).values()
            totals = {kernel_total(table, Device.ALL, cache)}
            totals.add(kernel_total(table, Device.ALL ^ Device.LIMITS))
            assert totals == {least}, (seed, limit)
            outcomes.add(least is None)
    assert outcomes == {True, False}


def masks_of(query, secrets):
    groups = defaultdict(list)
    for secret in set(secrets) - {query}:
        groups[tuple(map(str.__eq__, query, secret))].append(secret)
    return list(map(frozenset, groups.values()))


@pytest.mark.parametrize("devices", [Device.ALL, Device.ALL ^ Device.VECTORS])
def test_capped_sizes_allow_all_that_three_queries_can_win(devices, random_words):
    @cache
    def most_won(secrets, left):
        if left == 1:
            return 1
        return max(
            (query in secrets)
            + sum(most_won(group, left - 1) for group in masks_of(query, secrets))
            for query in words
        )

    words = random_words(1, 45, (3,), "abcde")
    table = FilledTable(make_problem(words), 3)
    at = table.locate(Position(table.problem, 3))

    def allowed(devices):
        engine = Engine(Cache(0), np.zeros(1, np.int8), devices)
        return engine.rank(table, at, EXACT).reach.within_three

    assert most_won(frozenset(words), 3) <= allowed(devices) < allowed(devices ^ Device.UNKNOWNS)


@pytest.mark.parametrize(("length", "letters"), [(3, "abcdef"), (4, "abcd"), (5, "abc"), (6, "ab")])
def test_no_capped_floor_is_above_the_total_that_a_search_without_caps_finds(
    length, letters, random_words, seeds
):
    for seed in seeds(8):
        table = FilledTable(make_problem(random_words(seed, 64, (length,), letters)), length)
        at = table.locate(Position(table.problem, length))
        capped = Engine(Cache(0), np.zeros(1, np.int8))
        plain = Engine(Cache(1 << 22), np.zeros(1, np.int8), Device.ALL ^ Device.UNKNOWNS)
        reach, floors = plain.rank(table, at, EXACT).reach, capped.rank(table, at, EXACT)
        totals = plain.attempt(table, at, EXACT, floors._replace(reach=reach))
        assert len(totals) == len(floors.totals) and (totals >= floors.totals).all(), seed
        assert kernel_total(table, Device.ALL) == kernel_total(table, Device.ALL ^ Device.UNKNOWNS)


@pytest.mark.parametrize(("length", "letters"), [(2, "abcdefgh"), (3, "abcdef"), (4, "abcd")])
def test_weighing_by_code_leaves_the_totals_alone(length, letters, random_words, seeds):
    for seed in seeds(8):
        rng, words = random.Random(seed), random_words(seed, 40 * length, (length,), letters)
        # Nearly equal weights make the bounds tightest.
        weights = {word: rng.randint(*rng.choice([(9, 10), (1, 50)])) for word in words}
        table = FilledTable(make_problem(words, weights=weights), length)
        plain = Device.ALL ^ Device.UNKNOWNS ^ Device.VECTORS
        totals = {kernel_total(table, devices, Cache(1 << 22)) for devices in (Device.ALL, plain)}
        assert len(totals) == 1, seed


def earliest_turns(count, reach, unknowns):
    won, turn, turns = 1, 1, []
    for rank in range(count):
        while rank >= won:
            turn += 1
            won += min(reach.ruled_out, (min(reach.branching, 2**unknowns) - 1) * won)
            won = min(won, turn**unknowns, reach.within_three if turn == 3 else won)
        turns.append(turn)
    return np.array(turns)


def test_weighed_floors_charge_no_candidate_twice(random_words):
    """Most words share a letter, so a query's largest group has a cap of its own."""
    weights = {"a" + rest: 10 for rest in random_words(0, 100, (3,), "abcdef")} | {"bbbb": 11}
    words = list(weights)
    table = FilledTable(make_problem(words, queries=["zzzz"], weights=weights), 4, (len(words),))
    at = table.locate(Position(table.problem, 4))
    engine = Engine(Cache(1 << 22), np.zeros(1, np.int8))
    # Only a node below the top is weighed by code. A query that splits nothing puts it there.
    loose = Reach(branching=16, ruled_out=len(words), within_three=len(words), unknowns=4)
    engine.attempt(table, at, EXACT, Ranking([table.column_of(len(words))], [LOST], loose))
    floors, node = engine._state.floors[1], engine._state.nodes[1]
    reach = Reach(*(int(node[name]) for name in Reach._fields))
    assert reach.branching < loose.branching and np.count_nonzero(floors) > len(words) / 2
    for column in np.flatnonzero(floors):
        query, most = table.problem.queries[table.words[column]], sum(weights.values())
        for group in masks_of(query, words):
            unknowns = sum(map(str.__ne__, query, min(group)))
            # A survey knows of the group's own unknowns only as far as its third query.
            own, inherited = (earliest_turns(len(group), reach, count) for count in (unknowns, 4))
            turns = np.maximum(np.minimum(own, 3), inherited)
            most += turns @ sorted(map(weights.get, group), reverse=True)
        assert floors[column] <= most, query
