"""Run the notebooks and store their outputs, so that they can be read without running.

python tools/make_notebooks.py [NOTEBOOK ...]

A cell that draws has "alts" in its metadata: a list that describes each picture in words, for those
who cannot see it. Needs the `dev` extra.
"""

import base64
import io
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
MARKUP = re.compile(r"<style.*?</style>|<[^>]*>", re.S)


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
            _describe_pictures(cell)


def _describe_pictures(cell: Any) -> None:
    pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
    # A cell may draw less than it can, as for a submission that fails.
    for picture, alt in zip(pictures, cell.metadata.get("alts", ()), strict=False):
        picture.data["text/plain"], picture.metadata = alt, {"image/png": {"alt": alt}}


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


def shown_text(cell: Any) -> str:
    """Its outputs, less what differs between machines: times, markup, spacing and pixels."""
    texts = []
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        html = MARKUP.sub(" ", data.get("text/html", ""))
        texts.append(output.get("text") or data.get("text/plain") or html)
    return " ".join(SECONDS.sub("", " ".join(texts)).split())


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    run(notebook)
    trim(notebook)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sorted(PROJECT.glob("notebooks/*.ipynb")):
        refresh(path)
