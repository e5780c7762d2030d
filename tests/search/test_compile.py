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
from melbot.search.kernel import lanes, vectors
from melbot.search.kernel.engine import Cache, Engine, prepare_kernel
from melbot.search.kernel.entry import run
from melbot.search.kernel.state import EXACT, LANES
from melbot.search.kernel.table import FilledTable, TablePosition

WORDS = ["bat", "cat", "hat", "mat", "cot", "cut", "hut"]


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


def measure_with(module):
    rank_lanes, count_lanes = module.rank_lanes, module.count_lanes

    def measure(table, rows, survey, sizes, loads):
        rank_lanes(table, rows, survey, 3, 2, 1, loads)
        count_lanes(table, rows, sizes, 3, table[0, 0])

    return measure


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_vectors_do_without_typed_pointers(kind, monkeypatch):
    callers = set()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*arguments, **options):
            callers.add(sys._getframe(1).f_globals["__name__"])
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(ir.Type, "as_pointer")
    watch(ir.IRBuilder, "gep")
    codes = np.iinfo(kind).max - np.random.default_rng(0).integers(0, 5, (30, LANES + 3))
    table, rows = codes.astype(kind), np.arange(1, 30, 2, dtype=np.int32)
    survey, sizes = np.zeros((4, LANES + 1), np.int32), np.ones(LANES, np.int32)
    numba.njit(measure_with(vectors))(table, rows, survey, sizes, None)

    assert callers and vectors.__name__ not in callers
    assert "pointee" not in Path(vectors.__file__).read_text()
    for lane, column in enumerate(table[rows, 3:].T):
        groups = np.unique(column, return_counts=True)[1]
        figures = [len(rows) - len(groups), groups.max() - 1, np.minimum(groups, 2).sum()]
        assert survey[:3, 1 + lane].tolist() == figures
        assert sizes[lane] == 1 + (column == table[0, 0]).sum()


@pytest.mark.parametrize("weighted", [False, True])
def test_the_plain_loops_give_what_the_vectors_do(weighted):
    random = np.random.default_rng(0)
    table = random.choice(3, (60, LANES + 3), p=[0.85, 0.1, 0.05]).astype(np.uint8)
    rows = random.permutation(60)[:55].astype(np.int32)
    loads = random.integers(1, 1000, (55, 2), np.int32) if weighted else None
    surveys, sizes = np.zeros((2, 5, LANES + 1), np.int32), np.ones((2, LANES), np.int32)
    measure_with(lanes)(table, rows, surveys[0], sizes[0], loads)
    numba.njit(measure_with(vectors))(table, rows, surveys[1], sizes[1], loads)
    assert surveys[0].tolist() == surveys[1].tolist() and sizes[0].tolist() == sizes[1].tolist()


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
