"""One kernel is compiled, whatever the platform's arrays and LLVM look like."""

import sys
from itertools import product
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite import ir
from packaging.requirements import Requirement

from melbot.problem import make_problem
from melbot.search import search
from melbot.search.kernel import lanes, planes, vectors
from melbot.search.kernel.engine import Engine, prepare_kernel
from melbot.search.kernel.entry import run
from melbot.search.kernel.network import list_exchanges
from melbot.search.kernel.state import EXACT, LANES
from melbot.search.kernel.store import Cache
from melbot.search.kernel.table import FilledTable, TablePosition

WORDS = ["bat", "cat", "hat", "mat", "cot", "cut", "hut"]
CAP = 5


def best_total(table, kind=np.int64):
    engine, at = (
        Engine(Cache(0), np.zeros(1, bool)),
        TablePosition(table.scope, np.arange(7, dtype=kind), 15),
    )
    queries, totals, reach = ranking = engine.rank(table, at, EXACT)
    tries = ranking._make((queries[:1].astype(kind), totals[:1].astype(kind) + 99, reach))
    return engine.attempt(table, at, EXACT, tries)[0]


@pytest.mark.parametrize("game", ["melbot", "wordle", "wordle-hard"])
def test_a_prepared_kernel_serves_every_job(game):
    prepare_kernel(FilledTable(make_problem(WORDS, rules=game), 3))
    prepared = run.quick.signatures
    assert search(WORDS, rules=game, exact=True, jobs=1).proven
    assert run.quick.signatures == prepared


@pytest.mark.parametrize("game", ["melbot", "wordle-hard"])
def test_other_integers_and_layouts_need_no_other_kernel(game):
    table, odd = (FilledTable(make_problem(WORDS, rules=game), 3) for _ in range(2))
    expected, prepared = best_total(table), run.quick.signatures
    odd.letters = np.asfortranarray(odd.letters, np.int64)
    odd.families, odd.offered = odd.families.astype(np.int64), odd.offered.astype(np.int64)
    for array in (odd.hashes, odd.revealed, odd.kept):
        array.flags.writeable = False
    assert best_total(odd, np.int32) == expected
    assert run.quick.signatures == prepared


def measure_with(module, counting):
    rank_lanes, copy_lanes, sort_lanes = module.rank_lanes, module.copy_lanes, module.sort_lanes
    rank_sorted_lanes, strike_lanes = module.rank_sorted_lanes, module.strike_lanes
    count_lanes, weigh_lanes = counting.count_lanes, counting.weigh_lanes
    lanes_below = module.lanes_below

    def measure(table, rows, loads, pairs, caps, tile, surveys, costs, sizes, alive):
        rank_lanes(table, rows[:29], 3, loads, surveys[0], costs[0], 1, CAP, True)
        copy_lanes(table, rows, tile, 3)
        count_lanes(tile, sizes, caps, surveys[1], costs[1], 1, CAP, True)
        if loads is not None:
            weigh_lanes(tile, len(sizes), caps[0], loads, costs[3], 1)
        sort_lanes(tile, pairs)
        rank_sorted_lanes(tile, surveys[2], costs[2], 1, CAP, len(rows) < 256)
        strike_lanes(table, pairs[:3], alive, 3)
        return lanes_below(costs[1, 0], 1, costs[1, 0, 9])

    return measure


def cap_of(turn, code):
    return 1 + turn + code % 7


def measured(measure, kind, size, codes, weighted):
    """Returns the responses that were measured, and all that the lanes wrote."""
    random = np.random.default_rng(codes)
    table = ((random.geometric(0.5, (300, 2 * LANES)) - 1) * (codes // 3) % codes).astype(kind)
    rows = random.permutation(300)[:size].astype(np.int32)
    loads = random.integers(1, 1000, (size, 2), np.int32) if weighted else None
    pairs = np.zeros((5000, 2), np.int32)
    pairs = pairs[: list_exchanges(size, pairs)]
    caps = np.zeros((2, 9), np.int64)
    for turn, digit, code in product(range(2), range(9), range(codes)):
        caps[turn, digit] |= np.int64(cap_of(turn, code) >> digit & 1) << np.int64(code)
    tile, surveys = np.zeros((size, LANES), kind), np.zeros((3, 3, LANES + 1), np.uint16)
    costs = np.zeros((4, 2, LANES + 1), np.int32)
    sizes, alive = np.zeros((codes, LANES), np.uint16), np.ones(2 * LANES, np.uint8)
    below = measure(table, rows, loads, pairs, caps, tile, surveys, costs, sizes, alive)
    # The estimate of a sorted tile is only written where it is wanted.
    costs[2, 1] *= size < 256
    return table[rows, 3 : LANES + 3], tile, surveys, costs, sizes, alive, below % 2**64


def figures_of(column, by_code=False):
    """Repeats, top rank, capped and excess."""
    codes, groups = np.unique(column, return_counts=True)
    beyond = np.maximum(groups - CAP, 0)
    later = np.zeros_like(beyond)
    if by_code:
        others = np.arange(len(groups)) != groups.argmax()
        beyond[others] = np.maximum(groups - cap_of(0, codes), 0)[others]
        later[others] = np.maximum(groups - cap_of(1, codes), 0)[others]
    repeats = len(column) - len(groups)
    return [repeats, groups.max() - 1, len(column) - beyond.sum(), repeats + (beyond + later).sum()]


@pytest.mark.parametrize(("kind", "weighted"), [(np.uint8, False), (np.uint16, True)])
@pytest.mark.slow
def test_the_vectors_count_as_numpy_and_the_plain_loops_do(kind, weighted, monkeypatch):
    callers = set()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*arguments, **options):
            callers.add(sys._getframe(1).f_globals["__name__"])
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(ir.Type, "as_pointer")
    watch(ir.IRBuilder, "gep")
    compiled = numba.njit(measure_with(vectors, planes))
    for size, codes in (29, 16), (260, 17), (48, 64):
        case = kind, size, codes, weighted
        responses, tile, surveys, costs, _, alive, below = found = measured(compiled, *case)
        plain = measured(measure_with(lanes, lanes), *case)
        assert all(map(np.array_equal, found, plain)) and not alive.all() and below
        assert np.array_equal(tile, np.sort(responses, axis=0))
        for lane, column in enumerate(responses.T, 1):
            by_pairs, by_code, by_sorting = np.hstack([surveys, costs[:3, :1]])[..., lane].tolist()
            assert by_pairs[: 4 - weighted] == figures_of(column[:29])[: 4 - weighted]
            assert by_code == figures_of(column, by_code=True)
            assert by_sorting == figures_of(column)
    # Newer LLVMs have no typed pointers, so numba must work out every address.
    assert callers and not callers & {vectors.__name__, planes.__name__}
    assert "pointee" not in Path(vectors.__file__).read_text()


@pytest.mark.slow
def test_public_numba_finds_the_same_totals(monkeypatch):
    def totals():
        # One kernel serves both games, and between them they reach the vectors' stand-ins.
        words = ["".join(letters) for letters in product("abcde", repeat=3)]
        games = "wordle", "wordle-hard"
        return [search(words[::2], rules=game, exact=True, jobs=1).total for game in games]

    expected = totals()
    monkeypatch.setitem(sys.modules, "melbot.search.kernel.unit", None)
    monkeypatch.setattr(run, "_quick", None)
    monkeypatch.setattr(run, "_public", None)
    with pytest.warns(UserWarning, match="the quick way .* slower"):
        assert totals() == expected


@pytest.mark.parametrize(
    ("system", "machine", "python", "admitted"),
    [
        ("darwin", "x86_64", "3.13", ["0.62.1"]),
        ("darwin", "x86_64", "3.14", None),
        ("darwin", "arm64", "3.14", ["0.62.1", "0.63.0"]),
        ("linux", "x86_64", "3.14", ["0.62.1", "0.63.0"]),
    ],
)
def test_intel_macs_ask_only_for_a_numba_that_has_a_wheel(system, machine, python, admitted):
    tomllib = pytest.importorskip("tomllib")
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    asked = [
        list(needed.specifier.filter(["0.62.1", "0.63.0"]))
        for needed in map(Requirement, project["dependencies"])
        if needed.name == "numba" and needed.marker.evaluate(platform)
    ]
    assert asked == ([admitted] if admitted else [])
