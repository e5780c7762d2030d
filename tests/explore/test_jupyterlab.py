"""The explorer and the status line in a real JupyterLab, on loopback, in headless Chromium."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest

from melbot import fit, read_words
from melbot.rules import Melbot

pytest.importorskip("jupyterlab")
sync_api = pytest.importorskip("playwright.sync_api")

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(CHROMIUM is None, reason="no chromium on the PATH"),
]

PATIENCE = 120
# Nothing that would ask the network for news, updates or extensions.
SERVER = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
CELLS = [
    """import melbot
from melbot import explore
explore.explorer(melbot.fit(melbot.read_words("english")[::3], length=5))""",
    """import itertools, time
from melbot.progress import working
with working() as show:
    for step in itertools.count():
        show(f"step <{step}>")
        time.sleep(0.05)""",
]
# Tells what the mouse would hit in the middle of the next response button, once that is drawn.
UNDER_THE_MOUSE = """(box) => ({ landed: new Promise((resolve) => {
  const old = [...box.querySelectorAll(".melbot-responses button")];
  (function look() {
    const button = box.querySelector(".melbot-responses button");
    if (!button?.offsetWidth || old.includes(button)) return requestAnimationFrame(look);
    const { x, y, width, height } = button.getBoundingClientRect();
    resolve(document.elementFromPoint(x + width / 2, y + height / 2).tagName);
  })();
}) })"""
MODEL = fit(read_words("english")[::3], length=5)
respond = Melbot().respond


def address_of(server, runtime):
    for _ in range(10 * PATIENCE):
        assert server.poll() is None
        if list(runtime.glob("jpserver-*-open.html")):
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["url"]
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start")


@contextmanager
def opened(home, folder, path="", options=()):
    """A page of a JupyterLab that is started in `folder`, and keeps its own files in `home`."""
    token = secrets.token_hex()
    folders = "JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"
    env = os.environ | {name: str(home / name) for name in folders} | {"JUPYTER_TOKEN": token}
    line = [sys.executable, "-m", "jupyterlab", *SERVER, *options]
    server = subprocess.Popen(line, cwd=folder, env=env)
    try:
        address = address_of(server, home / "JUPYTER_RUNTIME_DIR")
        with sync_api.sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
            page = browser.new_page(viewport={"width": 1300, "height": 1200})
            page.set_default_timeout(1000 * PATIENCE)
            page.goto(f"{address}{path}?token={token}")
            yield page
    finally:
        server.terminate()
        server.wait()


def test_under_make_notebook_a_link_out_of_the_folder_opens(project, tmp_path):
    recipe = re.search(r"jupyter lab .*\)((?:.*\\\n)*.*)", (project / "Makefile").read_text())[1]
    for folder in "notebooks", "eval":
        (tmp_path / "clone" / folder).mkdir(parents=True)
    shutil.copy(project / "eval/plain_submit.py", tmp_path / "clone/eval")
    (tmp_path / "clone/notebooks/start.ipynb").write_text(
        nbformat.writes(
            nbformat.v4.new_notebook(
                cells=[nbformat.v4.new_markdown_cell("[The file](../eval/plain_submit.py)")],
                metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            )
        )
    )
    with opened(tmp_path, tmp_path / "clone", options=recipe.replace("\\", "").split()) as page:
        page.locator(".jp-DirListing-item", has_text="start.ipynb").dblclick()
        page.get_by_role("link", name="The file").click()
        shows(page.locator(".jp-FileEditor"), "import numpy")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A page that has the notebook open, with its kernel ready."""
    home = tmp_path_factory.mktemp("lab")
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, home / "test.ipynb")
    with opened(home, home, "lab/tree/test.ipynb") as page:
        page.get_by_text("| Idle").wait_for()
        yield page


def run_cell(page, number):
    cell = page.locator(".jp-CodeCell").nth(number)
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def shows(place, text):
    sync_api.expect(place).to_contain_text(text, timeout=1000 * PATIENCE)


def test_clicking_through_the_explorer(lab):
    box = run_cell(lab, 0)
    word, back = box.get_by_label("Ask instead"), box.get_by_role("button", name="Back")
    secret = max(MODEL.secrets, key=lambda each: len(MODEL.path(each)))
    path = MODEL.path(secret)
    own = next(each for each in MODEL.secrets if each not in path)

    def button(*queries):
        # The buttons before these stay a moment, and may have the same response but not its size.
        group = [
            each
            for each in MODEL.secrets
            if all(respond(query, each) == respond(query, secret) for query in queries)
        ]
        label = f"{respond(queries[-1], secret)} ({len(group):,})"
        return box.locator(".melbot-responses button", has_text=label)

    def after(*queries):
        turns = "; ".join(f"{query} → {respond(query, secret)}" for query in queries)
        box.get_by_text(f"Asked: {turns or 'nothing yet'}", exact=True).wait_for()

    # A double click, whose second half comes at the worst time: just as the next buttons appear.
    after()
    button(path[0]).wait_for()
    second_click = box.evaluate_handle(UNDER_THE_MOUSE)
    button(path[0]).dblclick()
    assert second_click.evaluate("({ landed }) => landed") != "BUTTON"
    after(path[0])
    back.click()
    after()

    # A word counts without Enter, has a row, outlives Back, and an unlisted one does no harm.
    word.press_sequentially(own)
    shows(box.locator("table"), f"{own} (yours)")
    button(own).click()
    after(own)
    back.click()
    after()
    sync_api.expect(word).to_have_value(own)
    word.fill("zzzzz")
    shows(box, "Cannot ask that: 'zzzzz' is not among")

    for turn, query in enumerate(path[:-1], 1):
        shows(box, f"The tree asks {query}:")
        button(*path[:turn]).click()
        after(*path[:turn])
    shows(box, f"That wins the round, in {len(path)} queries")
    assert "Click a response" not in box.inner_text()


def test_the_status_line_changes_and_goes_with_an_interrupt(lab):
    output = run_cell(lab, 1)
    shows(output, "step <")
    first = output.inner_text()
    sync_api.expect(output).not_to_have_text(first)
    assert output.inner_text().count("step <") == 1
    lab.get_by_role("button", name="Interrupt the kernel").click()
    shows(output, "KeyboardInterrupt")
    assert not re.search(r"step <\d", output.inner_text())
