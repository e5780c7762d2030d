import errno
import hashlib
import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, read_words
from melbot.problem import make_problem
from melbot.search import OpenersInterrupted, rank_openers, search
from melbot.search.running.checkpoint import SEARCH, open_checkpoint
from tests.search.seams import failing_after, first_queries, handing_out

FEW = "able bake cake came cane care dare date fate gate hate lake lane late made make".split()  # noqa: SIM905


@pytest.fixture
def handed():
    with handing_out() as tasks:
        yield tasks


def tried(handed):
    return first_queries(handed, make_problem(FEW))


def finished(path):
    parts = json.loads(path.read_text())["parts"].values() if path.exists() else []
    return {(t["width"], query) for part in parts for t in part["tried"] for query in t["queries"]}


@pytest.mark.slow
def test_a_killed_run_frees_its_checkpoint_and_no_first_query_is_redone(tmp_path, handed):
    path = tmp_path / "search.json"
    command = [sys.executable, "-m", "melbot", "search", "--length", "8", "--exact", "--jobs", "1"]
    with subprocess.Popen([*command, "--checkpoint", path], stderr=subprocess.DEVNULL) as run:
        while run.poll() is None and len(finished(path)) < 200:
            time.sleep(0.02)
        with pytest.raises(MelbotError, match="in use by another run"):
            search(FEW, checkpoint=path)
        run.kill()
    before = finished(path)
    assert len(before) >= 200

    resumed = search(read_words("english"), length=8, exact=True, checkpoint=path)
    assert handed and not before.intersection(first_queries(handed, resumed.model.problem))
    assert (
        resumed.proven
        and resumed.total == search(read_words("english"), length=8, exact=True).total
    )


def test_a_finished_run_leaves_nothing_to_do(tmp_path, handed):
    first = search(FEW, exact=True, checkpoint=tmp_path / "search.json")
    handed.clear()
    again = search(FEW, exact=True, checkpoint=tmp_path / "search.json")
    assert (again.total, again.proven, handed) == (first.total, True, [])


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
    assert {file.name for file in tmp_path.iterdir()} <= {"search.json.lock"}


def test_another_file_is_not_overwritten(tmp_path):
    (path := tmp_path / "words.txt").write_text("able\n")
    with pytest.raises(MelbotError, match="not a checkpoint"):
        search(FEW, checkpoint=path)
    assert path.read_text() == "able\n"


def test_version_1_still_resumes(project, tmp_path, handed):
    path = tmp_path / "search.json"
    shutil.copy(project / "tests/fixtures/checkpoint-v1.json", path)
    before = finished(path)
    resumed = search(FEW, width=2, exact=True, checkpoint=path)
    assert before and not before.intersection(tried(handed))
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
        with open_checkpoint(path, SEARCH, make_problem(FEW)):
            pass
    except MelbotError as error:
        assert str(path) in str(error)
    else:
        assert json.loads(content) == json.loads(original.read_bytes())


@pytest.mark.parametrize("run", [search, rank_openers])
def test_a_second_run_is_refused_under_any_name_until_the_first_ends(tmp_path, run):
    path, link = tmp_path / "search.json", tmp_path / "link.json"
    link.symlink_to(path)
    with open_checkpoint(path, SEARCH, make_problem(FEW)):
        for name in (path, link):
            with pytest.raises(MelbotError, match="in use by another run"):
                run(FEW, checkpoint=name)
    assert not path.exists()
    run(FEW, checkpoint=link)
    assert path.exists()


def test_an_error_saves_the_work_and_frees_the_checkpoint(tmp_path):
    with failing_after(0, ZeroDivisionError), pytest.raises(ZeroDivisionError):
        search(FEW, checkpoint=(path := tmp_path / "search.json"))
    assert json.loads(path.read_text())["parts"]["0"]["lower_bound"] > 2 * len(FEW) - 1
    assert search(FEW, exact=True, checkpoint=path).proven


def forge(path, fields):
    """Write these fields with a checksum that fits them."""
    content = json.dumps({key: fields[key] for key in ("inputs", "parts")}, sort_keys=True)
    path.write_text(json.dumps(fields | {"sha256": hashlib.sha256(content.encode()).hexdigest()}))
    return path


@pytest.fixture(scope="module")
def version_1(project):
    return lambda: json.loads((project / "tests/fixtures/checkpoint-v1.json").read_text())


@pytest.mark.parametrize(
    ("field", "change", "message"),
    [
        ("lower_bound", lambda _: 99, "bound of the part that holds 'able' is above its total"),
        ("tried", lambda _: [{"width": 0, "queries": [13], "totals": [99]}], "above its total"),
        ("paths", lambda paths: paths[:-1], "misshapen"),
        ("paths", lambda paths: [path[:-1] for path in paths], "does not play its rounds"),
        ("paths", lambda paths: [[*path, path[-1]] for path in paths], "does not play its rounds"),
        ("paths", lambda paths: [[secret] for secret in range(len(paths))], "does not play"),
        ("paths", lambda paths: [[99], *paths[1:]], "misshapen"),
        ("found", lambda _: [], "array` of length 2"),
    ],
)
def test_a_valid_checksum_does_not_make_it_true(version_1, tmp_path, field, change, message):
    fields = version_1()
    fields["parts"]["0"][field] = change(fields["parts"]["0"][field])
    before = (path := forge(tmp_path / "search.json", fields)).read_bytes()
    with pytest.raises(MelbotError, match=f"search.json is damaged: .*{message}"):
        search(FEW, exact=True, checkpoint=path)
    assert path.read_bytes() == before


def test_version_1_has_its_own_number_for_an_opener_that_loses(project, tmp_path):
    fields = json.loads((project / "tests/fixtures/openers-checkpoint-v1.json").read_text())
    (tried,) = fields["parts"]["4"]["tried"]
    tried["totals"][0] = 2**24 - 1
    path = forge(tmp_path / "openers.json", fields)
    for _ in range(2):
        (opener,) = rank_openers(FEW, first=[FEW[tried["queries"][0]]], exact=True, checkpoint=path)
        assert opener.total is None and json.loads(path.read_text())["version"] == 2


def test_a_bound_that_a_later_tree_beats_is_no_proof(tmp_path):
    job = {"words": read_words("english"), "length": 7, "checkpoint": tmp_path / "search.json"}
    with failing_after(0):
        learnt = search(**job).total
    fields = json.loads(job["checkpoint"].read_text())
    fields["parts"]["0"]["lower_bound"] = learnt - 1
    forge(job["checkpoint"], fields)
    with pytest.raises(MelbotError, match="exceeds a known total"):
        search(**job)


def places(value):
    """Each container in a JSON value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    return [place for key in keys for place in [(value, key), *places(value[key])]]


@given(data=st.data())
def test_any_content_is_refused_or_gives_a_true_total(version_1, tmp_path_factory, data):
    fields = version_1()
    spots = [spot for spot in places(fields) if type(spot[1]) is str] * 5 + places(fields)
    container, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    container[key] = data.draw(st.sampled_from([None, -1, 3, 2**70, 1.5, "x", [], {}, [[]], True]))
    path = forge(tmp_path_factory.mktemp("forged") / "search.json", fields)
    try:
        result = search(FEW, exact=True, checkpoint=path, jobs=1)
    except MelbotError as error:
        assert str(path) in str(error)
    else:
        assert result.total == evaluate(result.model).total == search(FEW, exact=True).total


@pytest.mark.parametrize("limit", [1, 2, 3])
@pytest.mark.parametrize("options", [{}, {"first": "able"}, {"rules": "wordle-hard"}])
def test_trees_that_lose_rounds_resume_too(tmp_path, options, limit):
    job = {"max_queries": limit, "checkpoint": tmp_path / "search.json", **options}
    first, again = search(FEW, **job), search(FEW, **job)
    assert first.lost and (again.total, again.lost) == (first.total, first.lost)


def test_openers_resume_without_redoing_those_that_were_finished(tmp_path):
    path = tmp_path / "openers.json"
    with failing_after(2, KeyboardInterrupt), pytest.raises(OpenersInterrupted):
        rank_openers(FEW, top=2, checkpoint=path, jobs=1)
    before = finished(path)
    with handing_out() as handed:
        resumed = rank_openers(FEW, top=2, checkpoint=path)
    assert len(before) == 2 and len(handed) == 4 and not before.intersection(tried(handed))
    assert resumed == rank_openers(FEW, top=2)


def test_an_opener_found_under_a_width_does_not_pass_for_proven(tmp_path, handed):
    job = {"words": FEW, "first": ["able"], "checkpoint": tmp_path / "openers.json"}
    for exact in (False, True, False, True):
        assert rank_openers(**job, width=1, exact=exact)[0].proven == exact
    assert tried(handed) == [(1, 0), (0, 0)]


def test_the_openers_version_1_still_resumes(project, tmp_path, handed):
    shutil.copy(project / "tests/fixtures/openers-checkpoint-v1.json", path := tmp_path / "o.json")
    resumed = rank_openers(FEW, top=2, exact=True, checkpoint=path)
    assert not handed and resumed == rank_openers(FEW, top=2, exact=True)


@pytest.mark.parametrize("total", [0, 30, 241])
def test_an_openers_total_that_no_tree_has_is_refused(project, tmp_path, total):
    fields = json.loads((project / "tests/fixtures/openers-checkpoint-v1.json").read_text())
    fields["parts"]["4"]["tried"][0]["totals"][0] = total
    with pytest.raises(MelbotError, match="is damaged: no tree under"):
        rank_openers(FEW, checkpoint=forge(tmp_path / "openers.json", fields))


@pytest.mark.parametrize(
    ("writer", "reader", "owner"),
    [(search, rank_openers, "search"), (rank_openers, search, "openers")],
)
def test_one_commands_checkpoint_is_not_the_others(tmp_path, writer, reader, owner):
    writer(FEW, checkpoint=tmp_path / "work.json")
    with pytest.raises(MelbotError, match=f"is a checkpoint of `melbot {owner}`"):
        reader(FEW, checkpoint=tmp_path / "work.json")
