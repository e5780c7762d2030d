"""One kernel is compiled, whatever the platform's arrays and LLVM look like."""

import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from melbot.problem import make_problem
from melbot.search import search
from melbot.search.kernel import vectors
from melbot.search.kernel.engine import Engine, prepare_kernel
from melbot.search.kernel.entry import run
from melbot.search.kernel.jit import EntryPoint
from melbot.search.kernel.state import EXACT, EXCESS, LOST, Device
from melbot.search.kernel.store import Cache
from melbot.search.kernel.survey import survey
from melbot.search.kernel.table import FilledTable, TablePosition
from melbot.search.kernel.tally import BY_CODE, BY_PAIRS, BY_SORTING, SINGLY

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


def test_tasks_with_other_integers_need_no_other_kernel():
    table = FilledTable(make_problem(WORDS), 3)
    expected, prepared = best_total(table), run.quick.signatures
    assert best_total(table, np.int32) == expected
    assert run.quick.signatures == prepared


@EntryPoint
def survey_below_the_top(s):
    """There a node is measured without estimates, which opens the ways that the top never takes."""
    return survey(s, 1)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.slow
def test_each_way_of_measuring_counts_as_numpy_does(weighted, random_words):
    ways = set()
    for rules, length in ("melbot", 4), ("melbot", 5), ("melbot", 6), ("wordle", 5):
        words = random_words(length, 600, (length,), "abcdef")
        weights = {word: 1 + at % 7 for at, word in enumerate(words)} if weighted else None
        table = FilledTable(make_problem(words, rules=rules, weights=weights), length)
        for size in 9, 29, 70, 255, 300:
            state = surveyed(table, size)
            ways.add(int(state.control["method"][0]))
            found = np.vstack([state.survey, state.costs[EXCESS]]).T[: len(words)]
            expected = [figures_of(table, size, query) for query in range(len(words))]
            assert found.tolist() == expected, (rules, length, size)
    assert ways == {BY_PAIRS, BY_CODE, SINGLY if weighted else BY_SORTING}


def surveyed(table, size):
    engine = Engine(Cache(0), np.zeros(1, np.int8), Device.ALL ^ Device.UNKNOWNS)
    top = engine._prepare(table, TablePosition(table.scope, np.arange(size), 15), EXACT, LOST)
    top["branching"], state = CAP, engine._state
    state.nodes[1], state.candidates[1] = top, state.candidates[0]
    survey_below_the_top(state)
    return state


def figures_of(table, size, query):
    """Repeats, top rank, capped and excess."""
    responses, weights = table.responses[:size, query], table.scale.whole[:size]
    ranks = np.tril(responses[:, None] == responses, -1).sum(axis=1)
    excess = weights @ (ranks > 0) + weights @ (ranks >= CAP) - weights[query : query + 1].sum()
    return [np.count_nonzero(ranks), ranks.max(), np.count_nonzero(ranks < CAP), excess]


def test_no_vector_needs_a_pointer_to_have_a_type():
    """Newer LLVMs have no typed pointers, so numba must work out every address."""
    source = Path(vectors.__file__).read_text()
    assert not [name for name in ("pointee", "as_pointer", "builder.gep") if name in source]


@pytest.mark.slow
def test_public_numba_finds_the_same_totals(monkeypatch):
    def totals():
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
