"""Model files and pickled models."""

import json
import os
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from melbot import MelbotError, Model, evaluate, export, fit, import_strategy, load
from melbot.model import imports, loading, model_file
from melbot.model.outline import outline
from melbot.rules import Wordle
from tests.core import naive
from tests.rules.own_rules import Jotto

AT = ["bat", "cat", "hat", "mat"]


def essence(model):
    return model.rules.name, model.queries, model.max_queries, model.settings, export(model)


def test_the_file_round_trips(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json", rules=model.rules)
    assert (essence(loaded), loaded.fit_seconds) == (essence(model), model.fit_seconds)


@pytest.mark.parametrize("letter", ["\u2028", "\x85", "\ufeff", "\0", "\r", "\ud800", '"', "É"])
def test_the_file_keeps_any_letter(letter, tmp_path):
    model = fit(["a" + letter, "ab"], max_queries=1)
    model.save(tmp_path / "model.json")
    assert essence(load(tmp_path / "model.json")) == essence(model)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_survives_an_editor(encoding, saved):
    model = fit(["café", "cafe"])
    text = json.dumps(json.loads(model_file.model_json(model)), indent=2, sort_keys=True)
    assert essence(load(saved(text.replace("\n", "\r\n").encode(encoding)))) == essence(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "version 99 needs a newer Melbot"),
        ({"version": 0}, "version 0 is unknown"),
        ({"format": "other"}, "not a model file"),
        ({"rules": "os:system"}, "not built in: give them with --rules"),
        ({"rules": "melbot"}, "damaged"),
        ({"rules": "wordle-hard"}, "chm breaks hard mode: after pat scored BGG"),
        ({"max_queries": 2}, "damaged"),
        ({"max_queries": True}, '"max_queries" has True where a whole number belongs'),
        ({"secrets": AT[::-1]}, "repeated, out of order"),
        ({"secrets": [1]}, '"secrets" has 1 where a string belongs'),
        ({"letters": [["b", 7]]}, '"letters" has 7 where a string belongs'),
        ({"letters": [["b", ""]]}, '"letters" has an empty letter'),
        ({"weights": 1}, '"weights" has 1 where a list belongs'),
        ({"tree": {"queries": [0]}}, '"child_counts" is missing'),
        ({"other_queries": []}, "asks a word that is not in its lists"),
        ({"fit_seconds": -1}, '"fit_seconds" is not a time'),
        ({"tree": {"queries": [0], "responses": [], "child_counts": []}}, "does not find all"),
    ],
)
def test_a_damaged_file_is_explained(change, message, saved):
    text = model_file.model_json(fit(AT, rules="wordle", queries=["chm", "pat"], first="pat"))
    with pytest.raises(MelbotError, match=f"saved: .*{message}"):
        load(saved(json.dumps(json.loads(text) | change)))


@pytest.mark.parametrize(
    "content", ["", "cat\ndog", "[]", "[" * 10**5, "9" * 10**4, pickle.dumps(AT)], ids=len
)
def test_other_files_are_refused(content, saved):
    with pytest.raises(MelbotError, match=r"not a model file|binary"):
        load(saved(content))


def test_own_rules_must_be_given_and_be_the_same(saved):
    class Changed(Jotto):
        def respond(self, query, secret):
            return "none"

    path = saved(model_file.model_json(fit(AT, rules=Jotto())))
    for rules, message in [
        (None, "not built in"),
        ("wordle", "not 'wordle'"),
        (Changed(), "agree"),
    ]:
        with pytest.raises(MelbotError, match=message):
            load(path, rules=rules)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "limit", "mib"),
    [(load, loading.MAX_BYTES, 512), (import_strategy, imports.MAX_BYTES, 256)],
)
def test_a_file_past_the_limit_is_refused(read, limit, mib, tmp_path):
    with (tmp_path / "sparse").open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(MelbotError, match=f"larger than the limit of {mib} MiB"):
        read(tmp_path / "sparse", rules="melbot")


def test_the_pickle_round_trips_and_does_not_grow_with_use(model):
    dump = pickle.dumps(model)
    loaded = pickle.loads(dump)
    assert essence(loaded) == essence(model)
    assert evaluate(loaded) == evaluate(model)
    assert len(pickle.dumps(loaded)) == len(dump) < len("_".join(model.queries).encode()) + 1500


def test_the_pickle_names_nothing_but_the_two_classes():
    words = np.array(AT)
    dump = pickle.dumps(fit(words, rules="wordle", first=words[0], width=np.int8(2)))
    texts = [value for _, value, _ in pickletools.genops(dump) if isinstance(value, str)]
    modules = [text for text in texts if text.startswith(("numpy", "melbot"))]
    assert modules == ["melbot.model.model", "melbot.core.tree"]


def test_the_pickle_keeps_what_was_set_on_built_in_rules():
    rules = Wordle()
    rules.max_queries = 9
    assert pickle.loads(pickle.dumps(fit(AT, rules=rules))).rules.max_queries == 9


def test_a_newer_pickle_is_refused():
    with pytest.raises(MelbotError, match=r"model was pickled in format 4.*newer Melbot"):
        Model.__new__(Model).__setstate__((4, {}))


@pytest.mark.slow
def test_a_tree_deeper_than_the_recursion_limit(saved):
    words = [chr(0x4E00 + n) for n in range(1010)]
    model = fit(words, max_queries=5000, lookahead=0)
    assert model.path(words[-1]) == words
    assert not pickle.loads(pickle.dumps(model.root)).is_leaf
    assert naive.play(pickle.loads(pickle.dumps(model.tree)), words, words[-1]) == words
    assert pickle.loads(pickle.dumps(model)).path(words[-1]) == words
    assert load(saved(model_file.model_json(model))).path(words[-1]) == words
    assert outline(model.problem, model.tree)[0].depth == 1
    for format, lines in {"csv": 1011, "text": 1010, "dot": 2025, "tree": 1010}.items():
        assert (text := export(model, format)).count("\n") == lines
    assert import_strategy(saved(text), rules="melbot", max_queries=5000).path(words[-1]) == words


def test_the_grader_reads_its_reference_with_numpy_alone(project, tmp_path):
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (tmp_path / part.name).symlink_to(part)
    (tmp_path / "words.txt").write_text("\n".join(AT))
    fit(AT).save(tmp_path / "best.json")
    (tmp_path / "marks.py").write_text("def mark(grade, reference):\n    return 1\n")
    arguments = "words.txt", "--trials=1", "--reference=best.json", "--marks=marks.py:mark"
    subprocess.run(
        [sys.executable, "-S", project / "eval" / "validate.py", *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        check=True,
    )
