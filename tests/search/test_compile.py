"""One kernel is compiled, whatever the platform's arrays and LLVM look like."""

import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from llvmlite import ir
from packaging.requirements import Requirement

from melbot.problem import make_problem
from melbot.search import search
from melbot.search.kernel import lanes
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
    prepared = run.signatures
    assert search(WORDS, rules=game, exact=True, jobs=1).proven
    assert run.signatures == prepared


@pytest.mark.parametrize("game", ["melbot", "wordle-hard"])
def test_other_integers_and_layouts_need_no_other_kernel(game):
    table, odd = (FilledTable(make_problem(WORDS, rules=game), 3) for _ in range(2))
    expected, prepared = best_total(table), run.signatures
    odd.letters = np.asfortranarray(odd.letters, np.int64)
    odd.families, odd.offered = odd.families.astype(np.int64), odd.offered.astype(np.int64)
    for array in (odd.hashes, odd.revealed, odd.kept):
        array.flags.writeable = False
    assert best_total(odd, np.int32) == expected
    assert run.signatures == prepared


def measure(table, rows, survey, sizes):
    lanes.rank_lanes(table, rows, survey, 3, 2, 1, None)
    lanes.count_lanes(table, rows, sizes, 3, table[0, 0])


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
    numba.njit(measure)(table, rows, survey, sizes)

    assert callers and lanes.__name__ not in callers
    assert "pointee" not in Path(lanes.__file__).read_text()
    for lane, column in enumerate(table[rows, 3:].T):
        groups = np.unique(column, return_counts=True)[1]
        figures = [len(rows) - len(groups), groups.max() - 1, np.minimum(groups, 2).sum()]
        assert survey[:3, 1 + lane].tolist() == figures
        assert sizes[lane] == 1 + (column == table[0, 0]).sum()


@pytest.mark.parametrize(
    ("system", "machine", "has_newer_wheels"),
    [("darwin", "x86_64", False), ("darwin", "arm64", True), ("linux", "x86_64", True)],
)
def test_intel_macs_get_the_last_numba_that_has_a_wheel(system, machine, has_newer_wheels):
    tomllib = pytest.importorskip("tomllib")
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    platform = {"sys_platform": system, "platform_machine": machine}
    ranges = [
        needed.specifier
        for needed in map(Requirement, project["dependencies"])
        if needed.name == "numba" and (not needed.marker or needed.marker.evaluate(platform))
    ]
    assert all("0.62.1" in versions for versions in ranges)
    assert all("0.63.0" in versions for versions in ranges) == has_newer_wheels
