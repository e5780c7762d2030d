import importlib.metadata
import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient.exceptions import CellExecutionError

# What each notebook's prose claims, checked in its kernel after its last cell.
CLAIMS = {
    "build_a_learner": """
import plain_submit
assert totals.iloc[:5].is_unique and totals.is_monotonic_decreasing
assert totals.diff().idxmin() == totals.index[1]
assert all(figures["win rate"] == "100%" for figures in steps.values())
assert openers.total.idxmin() != 0
assert graded.figures.total == totals["Any word, by estimated queries"] and not graded.warnings
plain_submit.WIDTH = 5
assert referee(plain_submit.my_fit(words), words).total == totals["Lookahead"]
""",
    "validation": """
assert result.figures.win_rate == 1 and not result.warnings
assert wasted.attrs["total"] == result.figures.total
""",
    "explore_splits": """
by_hand = tiny.table().loc["cat"]
assert (by_hand.expected_size, round(by_hand.entropy, 2), by_hand.total) == (1.4, 1.92, 10)
assert not table.dropna(subset="total").sort_values("score").total.is_monotonic_increasing
totals = [melbot.evaluate(tree).total for tree in (model, greedy, balanced)]
assert totals[0] < totals[1] < totals[2]
def largest_groups(tree):
    return explore.node_table(tree).query("depth == 2").groupby("parent")["size"].max().sum()
assert largest_groups(balanced) < largest_groups(greedy)
assert melbot.evaluate(ours).total < melbot.evaluate(yours).total
assert wasted.regret.sum() == melbot.evaluate(yours).total - wasted.attrs["best_total"] > 0
assert there.optimal().proven and there.optimal().extra <= -worst.regret
assert ahead.table().lookahead.idxmin() == ahead.choice
""",
    "weights": """
assert tiny.path("wight")[:3] == ["night", "light", "fight"]
before, after = (melbot.evaluate(tree, weights=weights) for tree in (plain, weighted))
assert before.total < after.total and after.weighted_total < before.weighted_total
assert not after.lost and abs(before.weighted_average - before.average) < 0.15
assert gains.weighted.iloc[0] < gains.plain.iloc[0] and gains.weighted.iloc[4] > gains.plain.iloc[4]
assert not splits.groups()["size"][:8].is_monotonic_decreasing
""",
    "wordle": """
assert best.proven and best.lower_bound == best.total == melbot.evaluate(best.model).total
assert best.total <= melbot.evaluate(model).total < melbot.evaluate(greedy).total
""",
}
# A reader keeps work beside the notebooks, so none of them may write there.
LIST_FILES = "import glob; files = sorted(glob.glob('../*') + glob.glob('*'))"
FILES_STAND = "assert files == sorted(glob.glob('../*') + glob.glob('*'))"
MAX_BYTES = 250_000


@pytest.fixture
def read(project):
    return lambda name: nbformat.read(project / "notebooks" / f"{name}.ipynb", as_version=4)


@pytest.fixture
def tool(project, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    return SimpleNamespace(**runpy.run_path(str(project / "tools" / "make_notebooks.py")))


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def assert_fit_to_read(notebook, project):
    text, outputs = nbformat.writes(notebook), outputs_of(notebook)
    assert len(text) < MAX_BYTES
    assert not any(path in text for path in (str(project), sys.prefix + "/", "/tmp/"))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    for output in outputs:
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "image/png" in output.get("data", {}):
            assert len(output.metadata["image/png"]["alt"].split()) > 8
        elif output.output_type == "execute_result":
            assert "," not in output.data.get("text/plain", "").partition("(")[2]


def test_every_notebook_is_run_here(project):
    assert {path.stem for path in (project / "notebooks").glob("*.ipynb")} == set(CLAIMS)


@pytest.mark.parametrize("name", CLAIMS)
def test_a_notebook_is_stored_with_its_outputs(name, read, project):
    notebook = read(name)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert_fit_to_read(notebook, project)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_notebook_shows_what_is_stored_and_its_claims_hold(name, read, tool, project):
    notebook = read(name)
    before, *after = map(nbformat.v4.new_code_cell, (LIST_FILES, CLAIMS[name], FILES_STAND))
    notebook.cells = [before, *notebook.cells, *after]
    tool.run(notebook)
    tool.trim(notebook)
    assert_fit_to_read(notebook, project)
    for fresh, stored in zip(notebook.cells[1:-2], read(name).cells, strict=True):
        assert tool.shown_text(fresh) == tool.shown_text(stored), "run make notebook-outputs"


def test_an_interrupted_search_is_not_called_the_proven_optimum(read):
    [cell] = [cell for cell in read("build_a_learner").cells if "exact=True" in cell.source]
    rows, stopped = [], SimpleNamespace(proven=False)
    names = {
        "words": [],
        "search": lambda *_, **__: stopped,
        "measure": lambda *row: rows.append(row),
    }
    with pytest.raises(RuntimeError, match="stopped before"):
        exec(cell.source, names)
    assert not rows


@pytest.mark.slow
def test_validation_finds_the_clones_files_and_names_a_missing_one(read, tool):
    notebook = read("validation")
    install, choose = [cell for cell in notebook.cells if cell.cell_type == "code"][:2]
    sources = [
        choose.source.replace('SUBMISSION = ""', 'SUBMISSION = "eval/dummy_submit.py"')
        + "\nassert 'choose_query' in Path(submission).read_text()",
        choose.source.replace('WORDS = "english"', 'WORDS = "missing.txt"'),
    ]
    notebook.cells = [install, *map(nbformat.v4.new_code_cell, sources)]
    with pytest.raises(CellExecutionError, match=r"missing\.txt"):
        tool.run(notebook)
    assert "\n".join(outputs_of(notebook)[-1].traceback).strip().count("\n") == 0


@pytest.mark.slow
def test_validation_says_which_of_two_files_it_grades_and_outlives_its_failure(read, tool):
    notebook = read("validation")
    install, choose, *rest = [cell for cell in notebook.cells if cell.cell_type == "code"]
    write_both = nbformat.v4.new_code_cell("for top in '.', '..': Path(top, 'mine.py').touch()")
    choose.source = choose.source.replace('SUBMISSION = ""', 'SUBMISSION = "mine.py"')
    notebook.cells = [install, write_both, choose, *rest]
    tool.run(notebook)
    said = "".join(output.get("text", "") for output in outputs_of(notebook))
    assert re.search(r"Taking .*notebooks.mine\.py, and not .*mine\.py", said)
    assert "Grading mine.py\n" in said and "Failed" in said


def test_only_what_an_output_says_makes_it_stale(tool):
    def shown(text, kind="text/html"):
        output = nbformat.v4.new_output("display_data", {kind: text})
        return tool.shown_text(nbformat.v4.new_code_cell(outputs=[output]))

    assert shown("0.0614 s,  4.01") == shown("1.25 s, 4.01") != shown("1.25 s, 4.02")
    assert shown("<style>td {}</style><td>7</td>") == shown('<td id="a">7') != shown("<td>8")
    assert shown("AAAA", "image/png") == shown("BBBB", "image/png")


@pytest.mark.parametrize(
    ("cloned", "installed", "sources"),
    [(True, False, ["./melbot"]), (False, False, ["uploaded.zip"]), (True, True, [])],
)
def test_on_colab_a_clones_folder_is_not_taken_for_the_package(
    cloned, installed, sources, read, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    if cloned:
        Path("melbot/eval").mkdir(parents=True)
        Path("melbot/eval/dummy_submit.py").touch()
    colab = SimpleNamespace(files=SimpleNamespace(upload=lambda: {"uploaded.zip": b""}))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    monkeypatch.setitem(sys.modules, "melbot", sys.modules["melbot"])
    monkeypatch.setattr(importlib.metadata, "distributions", lambda name: [name] * installed)
    given = []
    shell = SimpleNamespace(run_line_magic=lambda *_: given.append(names["source"]))
    names = {"get_ipython": lambda: shell}
    exec(TransformerManager().transform_cell(read("validation").cells[1].source), names)
    assert given == sources
