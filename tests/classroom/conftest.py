import csv
from pathlib import Path
from typing import NamedTuple

import pytest

from melbot import read_words

WORDS = [word for word in read_words("english") if len(word) in (4, 5)][::12]
LEARNER = """
class Node:
    def __init__(self, query, children):
        self.query, self.children, self.is_leaf = query, children, not children
    def get_query(self):
        return self.query
    def get_child(self, response):
        return self.children[response]

class Tree:
    def __init__(self, root):
        self.root = root

def split(words, indices, query):
    groups = {}
    for index in indices:
        shown = [c if query[at : at + 1] == c else "_" for at, c in enumerate(words[index])]
        groups.setdefault(" ".join(shown), []).append(index)
    return {response: grow(words, group) for response, group in groups.items()}

def grow(words, indices):
    query = indices[0]
    return Node(query, {} if len(indices) <= 1 else split(words, indices, words[query]))

def my_fit(words):
    return Tree(Node(-1, split(words, range(len(words)), "")))
"""
SOURCES = {
    "first": LEARNER,
    "copy": "# All my own work.\n" + LEARNER,
    "last": LEARNER.replace("indices[0]", "indices[-1]"),
    "hasty": LEARNER.replace("<= 1", "<= 2"),
    "quitter": LEARNER.replace("return Tree(Node(-1, split", "return Tree(Node(0, {} and split"),
    "fickle": "import itertools\nturns = itertools.count()\n"
    + LEARNER.replace("return self.query", "return next(turns) % 7").replace(
        "self.children[response]", "self"
    ),
    "crash": "def my_fit(words):\n    print('<b>out</b>')\n    raise KeyError('<i>oh</i>')\n",
}


class Marked(NamedTuple):
    status: int
    out: str
    err: str
    folder: Path

    @property
    def rows(self):
        with (self.folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def page(self, name):
        return (self.folder / f"{name}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def words():
    return WORDS


@pytest.fixture(scope="session")
def sources():
    return SOURCES


@pytest.fixture
def hand_in(tmp_path):
    """Writes a class, from each file's stem and its kind, and returns the arguments to mark it."""

    def hand_in(students, folder="class"):
        (tmp_path / "words.txt").write_text("\n".join(WORDS))
        for name, kind in students.items():
            file = tmp_path / folder / f"{name}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(SOURCES.get(kind, kind), encoding="utf-8")
        places = "--submit", tmp_path / folder, "--reports", tmp_path / "marked"
        # Confining takes a third of each process's time, and tests/grading covers it.
        return [tmp_path / "words.txt", "--trials", "1", "--trust", *places]

    return hand_in


@pytest.fixture
def mark(command, hand_in, tmp_path):
    def mark(students, *options, folder="class", public="words.txt"):
        options = (*options, "--public", tmp_path / public) if public else options
        return Marked(*command("grade", *hand_in(students, folder), *options), tmp_path / "marked")

    return mark


@pytest.fixture
def formula(tmp_path):
    """Writes a function that returns this expression on its line 3, and gives the option."""

    def formula(expression="100 * grade.win_rate"):
        text = f"import math\ndef mark(grade, reference):\n    return {expression}\n"
        (tmp_path / "marks.py").write_text(text)
        return "--marks", f"{tmp_path / 'marks.py'}:mark"

    return formula
