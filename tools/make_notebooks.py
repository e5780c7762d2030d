"""Run the notebooks and store their outputs, so that they can be read without running.

python tools/make_notebooks.py [NOTEBOOK ...]

A notebook is left as it is unless more than its timings has changed. Tag a cell "timed" if it shows
them other than as "0.5 s", as a picture does. Needs the `dev` extra.
"""

import base64
import io
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from PIL import Image

PROJECT = Path(__file__).resolve().parents[1]
# What the notebooks take from the clone around them.
NEIGHBOURS = "submit.py", "eval/dummy_submit.py", "eval/plain_submit.py"
WIDGET = "application/vnd.jupyter.widget-view+json"
COLOURS = 48
SECONDS = re.compile(r"[\d,]+\.\d+(?= s\b)")


def run(notebook: Any) -> None:
    """Execute it in a scratch clone, where the files that it writes do no harm."""
    with tempfile.TemporaryDirectory() as scratch:
        for folder in "notebooks", "eval":
            Path(scratch, folder).mkdir()
        for name in NEIGHBOURS:
            shutil.copy(PROJECT / name, Path(scratch, name))
        client = NotebookClient(
            notebook, record_timing=False, store_widget_state=False, coalesce_streams=True
        )
        client.execute(cwd=str(Path(scratch, "notebooks")))


def trim(notebook: Any) -> None:
    """Drop what is large, of this run alone, or of no use without a kernel."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_spent_status(output)]
            for output in cell.outputs:
                if "data" in output:
                    output.data = _one_form(output.data)


def _is_spent_status(output: Any) -> bool:
    return "data" in output and not any(output.data.values())


def _one_form(data: dict[str, Any]) -> dict[str, Any]:
    if WIDGET in data:
        return {"text/plain": "(Run the notebook to click through the tree here.)"}
    if "image/png" in data:
        return {"image/png": _with_few_colours(data["image/png"])}
    return {"text/html": data["text/html"]} if "text/html" in data else data


def _with_few_colours(png: str) -> str:
    image, small = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"), io.BytesIO()
    image.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(small, "png", optimize=True)
    return base64.b64encode(small.getvalue()).decode()


def without_timings(notebook: Any) -> str:
    """All that it shows, but for figures in seconds and the outputs of timed cells."""
    shown = [
        len(cell.outputs) if "timed" in cell.metadata.get("tags", ()) else cell.outputs
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]
    return SECONDS.sub("", json.dumps(shown, sort_keys=True))


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    before = without_timings(notebook)
    run(notebook)
    trim(notebook)
    changed = without_timings(notebook) != before
    if changed:
        nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
    print(f"{path.name}: {'refreshed' if changed else 'unchanged'}")


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sorted(PROJECT.glob("notebooks/*.ipynb")):
        refresh(path)
