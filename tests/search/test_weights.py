"""The search with weights, against plain brute force on small seeded dictionaries."""

import hashlib
import json
import pickle
import random
import shutil
from fractions import Fraction

import numpy as np
import pytest

from melbot import MelbotError, evaluate
from melbot.problem import make_problem
from melbot.search import rank_openers, search
from melbot.search.kernel.engine import Engine
from melbot.search.kernel.entry import run
from melbot.search.kernel.state import EXACT, Device
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, TablePosition
from tests.search.seams import failing_after, stalling_after
from tests.search.test_brute_force import DEVICES, GAMES, kernel_total

FEW = "able bake cake came cane care dare date fate gate hate lake lane late made make".split()  # noqa: SIM905
SQUARES = {word: place**2 for place, word in enumerate(FEW)}
DRAWS = [
    lambda rng: int(10 ** rng.uniform(0, 5)),
    lambda rng: rng.choice([1, 1, 2, 3]),
    lambda rng: rng.choice([0, 0, 0, 1, 40]),
    lambda rng: rng.randint(0, 30) * 10**10,
]


def draw(secrets, seed):
    """Skewed, tied, mostly zero or huge weights, in turn."""
    rng = random.Random(seed)
    weights = {word: DRAWS[seed % 4](rng) for word in secrets}
    return weights if any(weights.values()) else weights | {secrets[-1]: 1}


def played(model, weights, length):
    rounds = evaluate(model).rounds
    return sum(weights[word] * queries for word, queries, _ in rounds if len(word) == length)


@pytest.mark.parametrize("game", GAMES)
def test_each_speed_up_leaves_the_weighted_total_alone(game, case, brute_force, seeds):
    outcomes = set()
    for seed in seeds(80):
        rules, secrets, queries, limit = case(game, seed)
        weights = draw(secrets, seed)
        options = {"rules": rules, "queries": queries, "max_queries": limit, "weights": weights}
        problem = make_problem(secrets, **options)
        for length, least in brute_force(rules, secrets, queries, limit, None, weights).items():
            table = FilledTable(problem, length)
            found = {kernel_total(table, devices) for devices in DEVICES}
            (total,) = found | {kernel_total(table, Device.ALL, Cache(0))}
            assert (None if total is None else table.scale.bound(total)) == least, seed
            outcomes.add(least is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("game", GAMES)
def test_totals_bounds_and_proofs_are_true(game, exact, case, brute_force, seeds):
    for seed in seeds(100, 160):
        rules, secrets, queries, limit = case(game, seed + 1000 * exact)
        weights = draw(secrets, seed)
        first = random.Random(seed).choice([None, None, secrets[-1], queries[0]])
        options = {"rules": rules, "queries": queries, "max_queries": limit, "first": first}
        result = search(secrets, **options, weights=weights, exact=exact, width=1, jobs=1)
        score = evaluate(result.model)
        assert (score.total, score.weighted_total) == (result.total, result.weighted_total)
        for length, least in brute_force(rules, secrets, queries, limit, first, weights).items():
            bounds = result.lengths[length]
            assert bounds.weighted_total == played(result.model, weights, length)
            assert not bounds.rounded and (bounds.proven or bounds.impossible or not exact), seed
            if least is None:
                assert bounds.lost and not bounds.proven, seed
            else:
                assert not bounds.impossible and bounds.lower_bound <= least, seed
                assert bounds.proven == (bounds.lower_bound == bounds.weighted_total) or bounds.lost
                assert not bounds.proven or bounds.weighted_total == least, seed


@pytest.mark.parametrize("scale", [1, 1e-14])
def test_rounded_weights_keep_a_true_bound(scale, case, brute_force, seeds):
    rounded = 0
    for seed in seeds(40):
        rules, secrets, queries, _ = case("melbot", seed)
        rng = random.Random(seed)
        weights = {word: int(10 ** rng.uniform(0, 12)) * scale for word in secrets}
        result = search(secrets, queries=queries, weights=weights, exact=True, jobs=1)
        # Whole numbers are as exact as fractions, and far quicker to add.
        unit = Fraction(1, max(weight.as_integer_ratio()[1] for weight in weights.values()))
        exactly = {word: int(Fraction(weight) / unit) for word, weight in weights.items()}
        least = unit * sum(brute_force(rules, secrets, queries, 15, None, exactly).values())
        assert result.proven and result.lower_bound <= least * (1 + Fraction(1, 10**14))
        assert result.lower_bound == pytest.approx(result.weighted_total, rel=1e-5)
        assert ("for the rounded weights" in str(result)) == result.rounded
        rounded += result.rounded
    assert rounded > len(seeds(40)) / 2


@pytest.mark.parametrize("game", GAMES)
def test_named_openers_get_their_least_weighted_totals(game, case, brute_force, seeds):
    for seed in seeds(300, 316):
        rules, secrets, queries, limit = case(game, seed)
        named, weights = sorted({*secrets[:2], *queries[:2]}), draw(secrets, seed)
        options = {"rules": rules, "queries": queries, "max_queries": limit, "weights": weights}
        ranked = rank_openers(secrets, **options, first=named, exact=True, jobs=1)
        assert {(opener.length, opener.query): opener.weighted_total for opener in ranked} == {
            (length, first): total
            for first in named
            for length, total in brute_force(rules, secrets, queries, limit, first, weights).items()
        }
        order = [(o.length, o.total is None, o.weighted_total or 0) for o in ranked]
        assert order == sorted(order)


@pytest.mark.parametrize(("game", "count"), [("melbot", 40), ("wordle", 80), ("wordle-hard", 80)])
def test_speed_ups_agree_beyond_the_reach_of_brute_force(game, count, random_words):
    for seed in range(3):
        words = random_words(seed, count, (4,), "abcdef")
        table = FilledTable(make_problem(words, rules=game, weights=draw(words, seed)), 4)
        assert len({kernel_total(table, on, Cache(1 << 24)) for on in DEVICES if on}) == 1


@pytest.mark.parametrize("game", ["melbot", "wordle-hard"])
def test_vectors_weigh_queries_as_counting_does(game, random_words):
    words = random_words(1, 900, (4,), "abcdefgh")
    table = FilledTable(make_problem(words, rules=game, weights=draw(words, 0)), 4)
    for size in (3, 64, 255, 256, 600):
        at, stop = TablePosition(table.scope, np.arange(size), 15), np.zeros(1, np.int8)
        with_vectors, without = (
            Engine(Cache(0), stop, devices ^ Device.UNKNOWNS).rank(table, at, EXACT)
            for devices in (Device.ALL, Device.ALL ^ Device.VECTORS)
        )
        assert len(with_vectors.queries) >= size
        assert all(map(np.array_equal, with_vectors, without))


def test_equal_weights_give_the_plain_tree_from_the_plain_kernel(random_words):
    words = random_words(0, 120, (3, 4), "abcdef")
    plain, kernels = search(words), run.quick.signatures
    result = search(words, weights=[0.5] * len(words))
    assert list(map(result.model.path, words)) == list(map(plain.model.path, words))
    assert (result.weighted_total, result.lower_bound) == (plain.total / 2, plain.lower_bound / 2)
    assert run.quick.signatures == kernels


def test_the_tree_is_the_same_for_any_number_of_workers(random_words):
    words = random_words(0, 150, (4,), "abcdefg")
    one, three = (search(words, weights=draw(words, 1), jobs=jobs).model for jobs in (1, 3))
    assert list(map(one.path, words)) == list(map(three.path, words))


def test_every_form_of_a_result_says_what_is_bounded():
    result = search(["bat", "cat", "hat", "mat", "ox"], weights=[1, 2, 3, 4, 0.5], exact=True)
    assert (result.total, result.weighted_total, result.lower_bound) == (11, 20.5, 20.5)
    assert result.to_dict()["bound_of"] == result.to_dict()["lengths"]["3"]["bound_of"]
    assert result.to_dict()[result.to_dict()["bound_of"]] == 20.5
    assert "20.5 for the weighted total" in str(result)
    assert "Weighted total 20.5 (plain 11), proven optimal for these weights." in repr(result)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_a_result_pickled_before_weights_has_none(project):
    result = pickle.loads((project / "tests/fixtures/search-result.pickle").read_bytes())
    for bounds in (result, *result.lengths.values()):
        assert (bounds.weighted_total, bounds.rounded, bounds.proven) == (None, False, True)
        assert "weight" not in f"{bounds} {bounds.to_dict()}" and repr(bounds)


def test_progress_has_both_totals():
    def until_seen(now):
        seen.append(now)
        if len(handed) > 1:
            raise KeyboardInterrupt

    seen = []
    with stalling_after(1) as handed:
        result = search(FEW, weights=SQUARES, exact=True, jobs=1, progress=until_seen)
    assert seen[-1] == (result.total, result.lower_bound, False, result.weighted_total)
    assert "best weighted total" in str(seen[-1])


@pytest.mark.parametrize("work", [search, rank_openers])
def test_a_checkpoint_belongs_to_its_weights(work, tmp_path):
    plain, weighted = tmp_path / "plain.json", tmp_path / "weighted.json"
    work(FEW, checkpoint=plain)
    work(FEW, weights=SQUARES, checkpoint=weighted)
    assert [json.loads(path.read_text())["version"] for path in (plain, weighted)] == [2, 2]
    for path, weights in [(plain, SQUARES), (weighted, None), (weighted, SQUARES | {"able": 1})]:
        with pytest.raises(MelbotError, match=r"other inputs \(weights\)"):
            work(FEW, weights=weights, checkpoint=path)


@pytest.mark.parametrize("weights", [None, SQUARES])
def test_a_checkpoint_keeps_that_no_tree_wins(weights, tmp_path):
    path = tmp_path / "search.json"
    for _ in range(2):
        assert search(FEW, weights=weights, max_queries=2, checkpoint=path).impossible
        assert [part["lower_bound"] for part in json.loads(path.read_text())["parts"].values()] == [
            2**30 - 1
        ]


def test_version_2_still_resumes(project, tmp_path):
    fresh = search(FEW, weights=SQUARES, exact=True)
    path = shutil.copy(project / "tests/fixtures/checkpoint-v2.json", tmp_path)
    with failing_after(0, AssertionError):
        assert search(FEW, weights=SQUARES, checkpoint=path).lower_bound == fresh.weighted_total


def test_the_openers_version_2_still_resumes(project, tmp_path):
    options = {"weights": SQUARES, "first": ["able", "date", "make"], "exact": True}
    fresh = rank_openers(FEW, **options)
    path = shutil.copy(project / "tests/fixtures/openers-checkpoint-v2.json", tmp_path)
    with failing_after(0, AssertionError):
        resumed = rank_openers(FEW, **options, checkpoint=path)
    assert [(o.query, o.weighted_total) for o in resumed] == [
        (o.query, o.weighted_total) for o in fresh
    ]


def test_rounds_that_do_not_give_an_openers_total_are_refused(project, tmp_path):
    fields = json.loads((project / "tests/fixtures/openers-checkpoint-v2.json").read_text())
    fields["parts"]["4"]["tried"][0]["rounds"][0][0] += 1
    content = json.dumps({key: fields[key] for key in ("inputs", "parts")}, sort_keys=True)
    path = tmp_path / "openers.json"
    path.write_text(json.dumps(fields | {"sha256": hashlib.sha256(content.encode()).hexdigest()}))
    with pytest.raises(MelbotError, match="do not add up"):
        rank_openers(FEW, weights=SQUARES, checkpoint=path)
