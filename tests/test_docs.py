"""The examples of the README and the manual run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]
PAGES = [PROJECT / "README.md", PROJECT / "CONTRIBUTING.md", *sorted(PROJECT.glob("docs/**/*.md"))]

# Runs a page's blocks in order: Python in one namespace, and each `melbot` line in a shell.
RUNNER = """
import re, subprocess, sys

with open(sys.argv[1], encoding="utf-8") as page:
    blocks = re.findall(r"^```(python|sh)\\n(.*?)^```", page.read(), re.M | re.S)
namespace = {"__name__": "__main__"}
for language, code in blocks:
    if language == "python":
        exec(code, namespace)
    else:
        for line in re.findall(r"^melbot .*", code.replace("\\\\\\n", ""), re.M):
            subprocess.run(["bash", "-o", "pipefail", "-c", line], check=True)
"""


def name_of(page):
    return page.relative_to(PROJECT).as_posix()


def has_examples(page):
    return re.search(r"^```(python|sh)$", page.read_text(encoding="utf-8"), re.M)


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=name_of)
def test_examples_run(page, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, "-c", RUNNER, page],
        cwd=tmp_path,
        env=os.environ | {"PATH": path, "MPLBACKEND": "Agg"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [PAGES[0]]
    while waiting:
        page = waiting.pop()
        reached.add(page)
        names = re.findall(r"\]\((?!http)([^)#\s]+\.md)", page.read_text(encoding="utf-8"))
        waiting += {(page.parent / name).resolve() for name in names} - reached
    assert set(PAGES) - reached == set()
