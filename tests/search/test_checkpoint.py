import errno
import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, read_words
from melbot.problem import make_problem
from melbot.search import search
from melbot.search.checkpoint import Checkpoint
from melbot.search.workers import Workers

FEW = "able bake cake came cane care dare date fate gate hate lake lane late made make".split()  # noqa: SIM905


@pytest.fixture
def tried(monkeypatch):
    """The (width, first query) of all that gets handed to a worker."""
    handed, reports = [], Workers.reports

    def noted(workers, tasks):
        for label, task in tasks:
            words = workers.tables[task.at.length].words[task.tries.queries]
            handed.extend((task.width, query) for query in words.tolist())
            yield label, task

    monkeypatch.setattr(Workers, "reports", lambda self, tasks: reports(self, noted(self, tasks)))
    return handed


def finished(path):
    parts = json.loads(path.read_text())["parts"].values() if path.exists() else []
    return {(t["width"], query) for part in parts for t in part["tried"] for query in t["queries"]}


@pytest.mark.slow
def test_a_killed_run_resumes_without_redoing_first_queries(tmp_path, tried):
    path = tmp_path / "search.json"
    command = [sys.executable, "-m", "melbot", "search", "--length", "8", "--exact", "--jobs", "1"]
    with subprocess.Popen([*command, "--checkpoint", path], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and len(finished(path)) < 200:
            time.sleep(0.02)
        run.kill()
    before = finished(path)
    assert len(before) >= 200

    resumed = search(read_words("english"), length=8, exact=True, checkpoint=path)
    assert tried and not before.intersection(tried)
    assert (
        resumed.proven
        and resumed.total == search(read_words("english"), length=8, exact=True).total
    )


def test_a_finished_run_leaves_nothing_to_do(tmp_path, tried):
    first = search(FEW, exact=True, checkpoint=tmp_path / "search.json")
    tried.clear()
    again = search(FEW, exact=True, checkpoint=tmp_path / "search.json")
    assert (again.total, again.proven, tried) == (first.total, True, [])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"words": FEW[1:]}, "secrets"),
        ({"queries": ["zone"]}, "queries"),
        ({"rules": "wordle", "max_queries": 15}, "rules"),
        ({"max_queries": 9}, "max_queries"),
        ({"first": "able"}, "first"),
    ],
)
def test_other_inputs_are_refused(tmp_path, change, named):
    path = tmp_path / "search.json"
    search(FEW, checkpoint=path)
    before = path.read_bytes()
    with pytest.raises(MelbotError, match=rf"other inputs \({named}"):
        search(**{"words": FEW, **change}, checkpoint=path)
    assert path.read_bytes() == before


def test_changed_rules_under_the_same_name_are_refused(tmp_path, own_rules):
    class Changed(type(own_rules["jotto"])):
        def respond(self, query, secret):
            return str(sum(map(str.__eq__, query, secret)))

    search(FEW, rules=own_rules["jotto"], checkpoint=tmp_path / "search.json")
    with pytest.raises(MelbotError, match=r"other inputs \(rules"):
        search(FEW, rules=Changed(), checkpoint=tmp_path / "search.json")


def test_a_change_in_what_the_rules_allow_is_refused(tmp_path, own_rules):
    class Looser(type(own_rules["strict-jotto"])):
        def allows(self, query, earlier_query, response):
            return True

    words = [*FEW, "fish", "zoom"]
    search(words, rules=own_rules["strict-jotto"], checkpoint=tmp_path / "search.json")
    with pytest.raises(MelbotError, match=r"other inputs \(rules"):
        search(words, rules=Looser(), checkpoint=tmp_path / "search.json")


def test_a_checkpoint_that_cannot_be_saved_does_not_cost_the_tree(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.warns(UserWarning, match="No space left on device; the search goes on"):
        assert search(FEW, exact=True, checkpoint=tmp_path / "search.json").proven
    assert list(tmp_path.iterdir()) == []


def test_another_file_is_not_overwritten(tmp_path):
    (path := tmp_path / "words.txt").write_text("able\n")
    with pytest.raises(MelbotError, match="not a checkpoint"):
        search(FEW, checkpoint=path)
    assert path.read_text() == "able\n"


def test_version_1_still_resumes(project, tmp_path, tried):
    path = tmp_path / "search.json"
    shutil.copy(project / "tests/fixtures/checkpoint-v1.json", path)
    before = finished(path)
    resumed = search(FEW, width=2, exact=True, checkpoint=path)
    assert before and not before.intersection(tried)
    assert resumed.proven and resumed.total == search(FEW, exact=True).total


@given(data=st.data())
def test_a_mutated_file_is_read_as_it_was_or_refused(project, tmp_path_factory, data):
    original = project / "tests/fixtures/checkpoint-v1.json"
    content = bytearray(original.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at : at + data.draw(st.integers(0, 3))] = data.draw(
        st.binary(max_size=2) | st.sampled_from([b"1", b"9", b" ", b",", b"[]", b"null"])
    )
    (path := tmp_path_factory.mktemp("mutated") / "search.json").write_bytes(content)
    try:
        Checkpoint(path, make_problem(FEW), None)
    except MelbotError as error:
        assert str(path) in str(error)
    else:
        assert json.loads(content) == json.loads(original.read_bytes())
