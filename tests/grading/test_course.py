"""`--course` against a plain version of the course's script; chance; and the saved model."""

import csv
import importlib.util
import json
import pickle
import random
import sys

import numpy as np
import pytest

import melbot
from melbot.evaluation import grade

WORDS = "pear abler able bear wear ably tiger timer liger tile tiles time bean".split()  # noqa: SIM905
DRAW = "candidates[rng.integers(len(candidates))]"
START = "    rng = np.random.default_rng(0)\n"
# Each is a list of changes to the dummy.
CHANGES = {
    "plain": [],
    "sorts": [(START, f"{START}    words.sort()\n")],
    "rotates": [(START, f"{START}    words.append(words.pop(0))\n")],
    "global": [
        (START, f"{START}    global WORDS\n    WORDS = words\n"),
        ("return self.query", "return self.query % len(WORDS)"),
    ],
    "random": [
        (DRAW, "random.choice([candidates[0], candidates[np.random.randint(len(candidates))]])"),
        ("import numpy", "import random\nimport numpy"),
    ],
    "random in play": [("return self.query", "return self.query - 99 * (np.random.rand() < 0.2)")],
    "loses": [("not children", "len(children) < 2")],
    "prefix": [(DRAW, "len(words[candidates[0]]) == 4 and 2 in candidates and 1 or candidates[0]")],
}


@pytest.fixture
def student(project, tmp_path, monkeypatch):
    """Write one of the changed dummies, in a folder that holds words.txt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("\n".join(WORDS))

    def write(kind, *more):
        source = (project / "eval/dummy_submit.py").read_text()
        for old, new in [*CHANGES[kind], *more]:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source)
        return tmp_path / "mine.py"

    return write


def course_round(model, words, secret):
    node, response = model.root, " ".join("_" * len(secret))
    for asked in range(1, 16):
        done = node.is_leaf
        node = node if done else node.get_child(response)
        index = node.get_query()
        if not 0 <= index < len(words):
            return 15, False
        query = words[index].ljust(len(secret))
        response = " ".join(s if s == q else "_" for s, q in zip(secret, query, strict=False))
        if "_" not in response or done:
            return asked, "_" not in response
    return 15, False


def course_script(path, words, seed, monkeypatch):
    """The mean pickle size, average queries and win rate."""
    random.seed(seed)
    np.random.seed(seed)
    spec = importlib.util.spec_from_file_location("submit", path)
    monkeypatch.setitem(sys.modules, "submit", importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules["submit"])
    size = queries = wins = 0
    for _ in range(5):
        model = sys.modules["submit"].my_fit(words)
        size += len(pickle.dumps(model, pickle.HIGHEST_PROTOCOL))
        rounds = [course_round(model, words, secret) for secret in words]
        queries += sum(asked for asked, _ in rounds) / len(words)
        wins += sum(won for _, won in rounds) / len(words)
    return size / 5, queries / 5, wins / 5


@pytest.mark.parametrize("kind", [kind for kind in CHANGES if kind != "random in play"])
def test_the_figures_are_those_of_the_courses_script(student, monkeypatch, kind):
    path = student(kind)
    result = grade(path, WORDS, course=True, seed=3)
    figures = result.figures
    expected = course_script(path, list(WORDS), 3, monkeypatch)
    assert (figures.pickle_bytes, figures.average, figures.win_rate) == pytest.approx(expected)
    assert figures.total == pytest.approx(expected[1] * len(WORDS))
    assert figures.fit_seconds == pytest.approx(sum(t.fit_seconds for t in result.trials) / 5)
    assert (figures.win_rate < 1) == (kind == "loses")
    assert ("Over 5 trials" in str(result)) == (kind in ("random", "rotates"))


@pytest.mark.parametrize(
    ("kind", "cause"), [("sorts", "changed the list of words"), ("global", "my_fit sets WORDS")]
)
def test_the_strict_grade_names_the_cause_and_the_way_out(student, kind, cause):
    report = str(grade(student(kind), WORDS, trials=1))
    assert all(part in report for part in ("Failed", cause, "--course"))


@pytest.mark.parametrize(
    ("body", "read", "name"),
    [
        ("KEPT.extend(words)", "len(KEPT)", "KEPT"),
        ("Tree.count = len(words)", "getattr(Tree, 'count', 0)", "Tree.count"),
    ],
)
def test_a_global_that_only_loses_rounds_is_named_too(submission, words, body, read, name):
    after = f"KEPT = []\nNode.get_query = lambda self: min(self.index, {read})"
    result = grade(submission(body, after=after), words, trials=1)
    assert len(result.figures.lost) == 3
    assert result.warnings[-1].endswith(f"my_fit sets {name}")


def test_a_global_that_the_model_does_not_need_gets_no_blame(submission, words):
    body = "global CALLS; CALLS = 1"
    assert grade(submission(body), words, trials=1).warnings == ()
    broken = submission(body, after="Node.get_query = lambda self: 1 / 0")
    assert grade(broken, words, trials=1).warnings == ()


def test_a_later_trial_that_fails_is_named(submission, words):
    result = grade(submission("1 / LEFT.pop()", after="LEFT = [0, 1]"), words, course=True)
    assert result.error.startswith("in trial 2, in my_fit, line 2: ZeroDivisionError")
    assert "or dropped from it" in grade(submission("words.clear()"), words, course=True).error


@pytest.mark.slow
def test_each_of_the_courses_trials_has_the_whole_time_limit(submission, words):
    sleeper = submission("import time; time.sleep(options['pause'])")
    terms = {"course": True, "time_limit": 2}
    assert grade(sleeper, words, options={"pause": 0.5}, **terms).error is None
    assert "time limit of 2 s" in grade(sleeper, words, options={"pause": 9}, **terms).error


def test_a_seed_repeats_a_grade_whose_trials_still_differ(student, command):
    path = student("random in play", *CHANGES["random"])
    totals = [trial.total for trial in grade(path, WORDS, seed=5).trials]
    assert len(set(totals)) == 3
    [row] = csv.DictReader(
        command("grade", "words.txt", "--submit", path, "--seed=5", "--csv").out.splitlines()
    )
    assert int(row["total"]) == totals[0]
    shown = [float(row[f"average_{name}"]) * len(WORDS) for name in ("mean", "min", "max")]
    assert shown == pytest.approx([sum(totals) / 3, min(totals), max(totals)])


@pytest.mark.usefixtures("student")
def test_without_a_submission_the_learner_is_graded(command):
    status, out, _ = command("grade", "words.txt", "--trials=1", "--option=max_queries=2", "--json")
    own = melbot.evaluation.referee(melbot.my_fit(WORDS, max_queries=2), WORDS)
    assert (status, json.loads(out)["total"], json.loads(out)["warnings"]) == (0, own.total, [])


@pytest.mark.parametrize(
    ("kind", "flags"), [("loses", []), ("random", []), ("sorts", ["--course"])]
)
def test_the_saved_model_has_the_graded_total(student, command, kind, flags):
    line = ["words.txt", "--submit", student(kind), "--trials=1", "--json", "-o", "model.json"]
    status, out, err = command("grade", *line, *flags)
    saved, report = melbot.evaluate(melbot.load("model.json")), json.loads(out)
    assert (status, err) == (0, "")
    assert (saved.total, sorted(saved.lost)) == (report["total"], sorted(report["lost"]))
    assert saved.pickle_bytes == report["pickle_bytes"]


@pytest.mark.parametrize("goes_on", [True, False])
def test_in_the_saved_model_a_prefix_does_not_win(student, command, goes_on):
    stops = [("self.children[response]", "self.children[response * ('_' in response)]")]
    path = student("prefix", *([] if goes_on else stops))
    _, out, err = command("grade", "words.txt", "--submit", path, "--course", "--json", "-o", "m")
    model = melbot.load("m")
    assert model.path("able") == ["abler", "able"][: 1 + goes_on]
    assert melbot.evaluate(model).total == json.loads(out)["total"] + (1 if goes_on else 14)
    assert "only the secret itself wins" in err


def test_a_model_that_plays_at_random_is_saved_with_its_first_answers(student, command):
    line = ["words.txt", "--submit", student("random in play"), "--seed=1", "--trials=1", "--json"]
    status, out, _ = command("grade", *line, "-o", "model.json")
    assert (status, melbot.evaluate(melbot.load("model.json")).total) == (
        0,
        json.loads(out)["total"],
    )


@pytest.mark.parametrize(
    "read",
    [
        "open('dict_secret').read().split('\\n')[:-1]",
        "open('./dict').read().split()",
        "__import__('numpy').loadtxt('dict', str).tolist()",
    ],
)
def test_the_dictionarys_file_is_there_only_in_the_course(submission, words, read):
    path = submission(f"assert {read} == words")
    assert grade(path, words, course=True, trials=1).error is None
    error = grade(path, words, trials=1).error
    assert "reads the words from dict" in error
    assert "--course" in error


def test_a_file_that_the_course_lacks_too_gets_no_such_advice(submission, words):
    assert "--course" not in grade(submission("open('/absent/dict')"), words, trials=1).error


@pytest.mark.parametrize("index", ["float('inf')", "-0.5", "4.0"])
def test_in_the_course_any_number_outside_the_list_gives_up(submission, words, index):
    path = submission(after=f"Node.get_query = lambda self: {index} if self.index else 0")
    assert grade(path, words, course=True, trials=1).figures.total == 1 + 1 + 15 + 15
    assert "--course" in grade(path, words, trials=1).error


@pytest.mark.parametrize("index", ["1.0", "None"])
def test_what_is_neither_an_index_nor_outside_fails_in_the_course(submission, words, index):
    path = submission(after=f"Node.get_query = lambda self: {index}")
    assert grade(path, words, course=True).cause == "get_query() gave no integer index"
