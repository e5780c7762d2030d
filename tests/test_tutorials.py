"""Each tutorial is followed as a reader would, and must print what it shows."""

import csv
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import melbot
from melbot.core.masks import mask
from melbot.search import search

BLOCK = re.compile(r'^```(?:console|python title="(.*)")\n((?s:.*?))^```', re.M)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
SETTING_UP = "make ", "source ", "pip "  # The tests' own environment stands in for these.


def without_times(text):
    lines = re.sub(r"\d[\d.]* s\b", "TIME", text).splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)


def shows(shown, printed):
    """Whether the two are the same but for times, where a line of `...` stands for any lines."""
    lines = without_times(shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in lines)
    return bool(re.fullmatch(pattern, without_times(printed)))


def save(path, code):
    """Write a new file, or replace the function of the same name in one that is there."""
    if path.exists():
        name = re.match(r"def (\w+)", code)[1]
        function = re.search(rf"^def {name}\(.*\n(?:    .*\n)+", path.read_text(), re.M)[0]
        code = path.read_text().replace(function, code)
    path.write_text(code)


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


@pytest.fixture
def follow(project, tmp_path):
    """Follows a tutorial in `tmp_path`, and returns its text."""
    (tmp_path / "eval").symlink_to(project / "eval")
    # Compiled here, or the first search would add notes on compiling to what it prints.
    search(["bat", "cat", "hat", "cot"], exact=True)

    def follow(name):
        page = (project / "docs" / "tutorials" / name).read_text(encoding="utf-8")
        for file, code in BLOCK.findall(page):
            if file:
                save(tmp_path / file, code)
            for command, shown in COMMAND.findall(code):
                if not command.startswith(SETTING_UP):
                    printed = run(command, tmp_path)
                    assert shows(shown, printed), f"$ {command}\n{printed}"
        return page

    return follow


@pytest.mark.slow
def test_learn(follow):
    follow("learn.md")


@pytest.mark.slow
def test_solve(follow):
    follow("solve.md")


@pytest.mark.slow
def test_teach(follow, tmp_path):
    page = follow("teach.md")
    assert all((tmp_path / name).exists() for name in re.findall(r"`(marked/.*?)`", page))
    with (tmp_path / "marked" / "roster.csv").open(encoding="utf-8-sig") as file:
        marks = {row["Full name"]: float(row["Grade"]) for row in csv.DictReader(file)}
    assert marks["Student A"] > marks["Student B"] > marks["Student C"] == 0
    assert "is here already" in run("python eval/sample_class.py game.py game.py", tmp_path)


@pytest.mark.slow
def test_the_sample_of_locked_zips_is_graded(project, tmp_path):
    run(f"python {project / 'eval/sample_class.py'}", tmp_path)
    grade = "melbot grade --length 12 --submit class --passwords passwords.csv --csv 2>/dev/null"
    rows = csv.DictReader(run(grade, tmp_path).splitlines())
    assert [row["status"] for row in rows] == ["failed", *["graded"] * 4]


def test_only_times_and_marked_gaps_may_differ():
    printed = "Time 0.25 s\nTotal 7\nWorst 3\n"
    assert shows("Time 12 s\n...\nWorst 3\n", printed)
    assert not shows("Time 0.25 s\nWorst 3\n", printed)
    assert not shows("...\nTotal 8\n...\n", printed)


def test_the_readmes_round_follows_the_lowest_branch_of_its_picture(project):
    readme = (project / "README.md").read_text(encoding="utf-8")
    shown = re.findall(r"^(\w+) {2,}(\w(?: \w)+)$", readme, re.M)
    model = melbot.fit(melbot.read_words("english"))
    secret, left = shown[-1][0], [word for word in model.secrets if len(word) == 5]
    assert shown == [(query, mask(query, secret)) for query in model.path(secret)]
    for query, response in shown[:-1]:  # The picture draws the two largest groups of each query.
        assert Counter(mask(query, word) for word in left).most_common(2)[1][0] == response
        left = [word for word in left if mask(query, word) == response]
