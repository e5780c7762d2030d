import nbformat
import pytest
from nbclient import NotebookClient

# What each notebook's prose claims, checked in its kernel after its last cell.
CLAIMS = {
    "validation": """
assert result.figures.win_rate == 1 and not result.warnings
""",
    "explore_splits": """
by_hand = tiny.table().loc["cat"]
assert (by_hand.expected_size, round(by_hand.entropy, 2), by_hand.total) == (1.4, 1.92, 10)
assert table.score.idxmin() != table.index[0] and splits.cost(table.index[0]).extra < 0
totals = [melbot.evaluate(tree).total for tree in (model, greedy, balanced)]
assert totals[0] < totals[1] < totals[2]
assert explore.Splits(balanced, length=5).groups()["size"][0] < splits.groups()["size"][0]
""",
    "wordle": """
assert best.proven and best.lower_bound == best.total == melbot.evaluate(best.model).total
assert best.total <= melbot.evaluate(model).total < melbot.evaluate(greedy).total
""",
}


def test_every_notebook_is_run_here(project):
    assert {path.stem for path in (project / "notebooks").glob("*.ipynb")} == set(CLAIMS)


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_a_notebook_runs_and_its_claims_hold(name, project, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(project / "notebooks" / f"{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS[name]))
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
