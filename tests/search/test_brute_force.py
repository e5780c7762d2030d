"""The search against plain brute force, on small seeded dictionaries."""

import itertools
import math
import random

import numpy as np
import pytest

from melbot import evaluate
from melbot.problem import Position, make_problem
from melbot.search import rank_openers, search
from melbot.search.kernel import store
from melbot.search.kernel.engine import Engine
from melbot.search.kernel.state import EXACT, LOST, Device
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, TablePosition
from tests.perfect import RULES, Perfect

GAMES = ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", "jotto", "strict-jotto"]
DEVICES = [Device.ALL, 0] + [Device.ALL ^ device for device in Device if device != Device.ALL]


def kernel_total(table, devices, cache=None):
    if len(table.secrets) == 1:
        return table.least_total(np.arange(1))
    engine = Engine(cache or Cache(1 << 16), np.zeros(1, np.int8), devices)
    at = table.locate(Position(table.problem, table.length))
    ranking, best = engine.rank(table, at, EXACT), LOST
    for query, floor in zip(ranking.queries, ranking.totals, strict=True):
        tries = ranking._replace(queries=np.array([query]), totals=np.array([best]))
        total = engine.attempt(table, at, EXACT, tries)[0]
        assert total >= min(floor, best)
        best = min(best, total)
    return None if best == LOST else best


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_the_brute_force_skips_no_query_that_matters(rules, brute_force):
    for seed in range(8):
        perfect = Perfect.drawn(rules, seed, weighted=seed % 2)
        game = rules, perfect.secrets, perfect.queries, perfect.limit
        for length, least in brute_force(*game, None, perfect.weights).items():
            assert perfect.least(length, ()) == (math.inf if least is None else least), seed


@pytest.mark.parametrize("game", GAMES)
def test_each_speed_up_leaves_the_total_alone(game, case, brute_force, seeds):
    outcomes = set()
    for seed in seeds(100):
        rules, secrets, queries, limit = case(game, seed)
        problem = make_problem(secrets, rules=rules, queries=queries, max_queries=limit)
        for length, least in brute_force(rules, secrets, queries, limit).items():
            table = FilledTable(problem, length)
            found = {devices: kernel_total(table, devices) for devices in DEVICES}
            assert found == dict.fromkeys(DEVICES, least), seed
            assert kernel_total(table, Device.ALL, Cache(0)) == least, seed
            outcomes.add(least is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize("game", GAMES)
def test_exact_search_proves_the_least_total_or_that_none_wins(game, case, brute_force, seeds):
    for seed in seeds(100, 160):
        rules, secrets, queries, limit = case(game, seed)
        first = random.Random(seed).choice([None, None, secrets[-1], queries[0]])
        options = {"rules": rules, "queries": queries, "max_queries": limit, "first": first}
        result = search(secrets, **options, exact=True, width=1, jobs=1)
        played = evaluate(result.model)
        assert (played.total, played.lost) == (result.total, result.lost)
        for length, least in brute_force(rules, secrets, queries, limit, first).items():
            bounds = result.lengths[length]
            assert bounds.total == played.by_length[length]
            assert (bounds.proven, bounds.impossible) == (least is not None, least is None), seed
            assert least is None or bounds.total == bounds.lower_bound == least, seed


@pytest.mark.parametrize("game", GAMES)
def test_bounds_under_a_width_limit_are_true(game, case, brute_force, seeds):
    open_gaps = 0
    for seed in seeds(200, 260):
        rules, secrets, queries, limit = case(game, seed)
        result = search(secrets, rules=rules, queries=queries, max_queries=limit, width=1, jobs=1)
        for length, least in brute_force(rules, secrets, queries, limit).items():
            bounds = result.lengths[length]
            open_gaps += not bounds.proven and not bounds.impossible
            if least is None:
                assert bounds.lost and not bounds.proven, seed
            else:
                assert not bounds.impossible and bounds.lower_bound <= least, seed
                assert bounds.lost or least <= bounds.total, seed
    assert seeds.are_few or open_gaps


@pytest.mark.parametrize(("letters", "unknowns"), [(9, 1), (12, 2), (7, 3), (5, 4), (3, 5)])
def test_the_bound_by_unknowns_is_reached_where_every_word_exists(letters, unknowns):
    # Asking the first letter that is still possible in each position wins t ** d rounds by turn t.
    spellings = list(itertools.product(range(letters), repeat=unknowns))
    total = sum(max(spelling) + 1 for spelling in spellings)
    words = ["xy" + "".join(chr(ord("a") + letter) for letter in word) for word in spellings]
    result = search(words, width=1, jobs=1)
    assert (result.total, result.lower_bound) == (total, total)


@pytest.mark.parametrize("game", GAMES)
def test_named_openers_get_their_least_totals(game, case, brute_force, seeds):
    for seed in seeds(300, 315):
        rules, secrets, queries, limit = case(game, seed)
        named = sorted({*secrets[:2], *queries[:2]})
        options = {"rules": rules, "queries": queries, "max_queries": limit}
        ranked = rank_openers(secrets, **options, first=named, exact=True, jobs=1)
        expected = {
            (length, first): total
            for first in named
            for length, total in brute_force(rules, secrets, queries, limit, first).items()
        }
        assert {(opener.length, opener.query): opener.total for opener in ranked} == expected
        order = [(opener.length, opener.total or LOST) for opener in ranked]
        assert order == sorted(order)


@pytest.mark.parametrize(
    ("game", "count", "length"),
    [
        ("melbot", 45, 4),
        ("melbot", 65, 3),
        ("melbot", 25, 2),
        ("wordle", 90, 4),
        ("wordle-hard", 90, 4),
    ],
)
def test_speed_ups_agree_beyond_the_reach_of_brute_force(game, count, length, random_words):
    for seed in range(2):
        problem = make_problem(random_words(seed, count, (length,), "abcdef"), rules=game)
        table = FilledTable(problem, length)
        totals = {kernel_total(table, on, Cache(1 << 24)) for on in DEVICES if on}
        assert len(totals) == 1


@pytest.mark.parametrize(
    ("game", "length", "letters", "kind"),
    [
        ("melbot", 4, "abcdefgh", np.uint8),
        ("melbot", 5, "abcde", np.uint8),
        ("melbot", 6, "abcd", np.uint8),
        ("mastermind", 4, "abcdefg", np.uint8),
        ("wordle-hard", 5, "abcdefg", np.uint8),
        ("wordle", 5, "abcdefg", np.uint8),
        # Wider responses compile a second kernel.
        pytest.param("wordle-hard", 14, "abc", np.uint16, marks=pytest.mark.slow),
    ],
)
def test_vectors_rank_queries_as_counting_does(game, length, letters, kind, random_words):
    table = FilledTable(make_problem(random_words(1, 900, (length,), letters), rules=game), length)
    assert table.responses.dtype == kind
    for size in (3, 17, 64, 133, 255, 256, 600):
        at, stop = TablePosition(table.scope, np.arange(size), 15), np.zeros(1, np.int8)
        # What the unknowns add to the floors depends on the way of counting.
        plain = Device.ALL ^ Device.UNKNOWNS
        with_vectors, without, with_unknowns = (
            Engine(Cache(0), stop, devices).rank(table, at, EXACT)
            for devices in (plain, plain ^ Device.VECTORS, Device.ALL)
        )
        assert len(with_vectors.queries) >= size
        assert all(map(np.array_equal, with_vectors, without))
        assert np.array_equal(with_unknowns.queries, without.queries)
        assert (with_unknowns.totals >= without.totals).all()


def test_a_cache_that_grows_midway_changes_nothing(monkeypatch, random_words):
    sizes = set()

    class Watched(Cache):
        def buckets(self, table_cells, new_entries):
            # Each entry counts for many, so that it soon seems full.
            sizes.add((buckets := super().buckets(table_cells, 500 * new_entries)).nbytes)
            return buckets

    table = FilledTable(make_problem(random_words(0, 110, (4,), "abcdefgh")), 4)
    expected = kernel_total(table, Device.ALL, Cache(1 << 24))
    monkeypatch.setattr(store, "FIRST_CACHE_BYTES", 0)
    assert kernel_total(table, Device.ALL, Watched(1 << 23)) == expected
    assert len(sizes) > 2 and sum(sorted(sizes)[-2:]) <= 1 << 23


def test_a_cache_that_has_grown_knows_what_it_knew(random_words):
    table = FilledTable(make_problem(random_words(0, 110, (4,), "abcdefgh")), 4)
    cache = Cache(1 << 24)

    def entries_after_solving():
        kernel_total(table, Device.ALL, cache)
        return np.count_nonzero(cache.buckets(0, 0)[..., 0])

    known, small = entries_after_solving(), cache.buckets(0, 0)
    assert cache.buckets(0, cache.room + 1).nbytes > small.nbytes
    # An entry in the wrong bucket would not be found, and so be stored a second time.
    assert entries_after_solving() == known > 100


@pytest.mark.parametrize("length", [1, 3, 5])
def test_a_wordle_table_holds_the_responses_of_the_rules(length, random_words):
    problem = make_problem(random_words(0, 60, (length,), "abc"), rules="wordle")
    rows, code = problem.game.row_maker(np.arange(len(problem.queries))), problem.game.encoder()
    for secret, row in zip(problem.secrets, rows(np.arange(len(problem.secrets))), strict=True):
        assert row.tolist() == [code(problem.rules.respond(q, secret)) for q in problem.queries]


@pytest.mark.parametrize("game", GAMES)
def test_the_table_agrees_with_the_position_on_candidates_and_legal_queries(game, case, seeds):
    for seed in seeds(400, 420):
        rules, secrets, queries, _ = case(game, seed)
        problem, rng = make_problem(secrets, rules=rules, queries=queries), random.Random(seed)
        table = FilledTable(problem, len(secrets[0]))
        words = np.array(problem.queries)[table.words]
        pending = [Position(problem, table.length)]
        while pending:
            at = table.locate(position := pending.pop())
            assert words[at.rows].tolist() == position.candidates, seed
            if rules.restricts:
                bits = table.legal(at)[:, None] >> np.arange(64) & 1
                assert set(words[np.flatnonzero(bits)]) == set(position.legal_queries), seed
            column = rng.choice(at.rows.tolist())
            pending += (after := position.split(str(words[column])).values())
            groups = sorted(words[group.rows].tolist() for group in table.split(at, column))
            assert groups == sorted(group.candidates for group in after), seed
