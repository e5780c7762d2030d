"""Letters of several characters, from the list to all that is made of it."""

import json
import pickle
import re
import subprocess
import sys
import unicodedata

import pandas as pd
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import melbot
from melbot import MelbotError, Rules, evaluate, fit, load, my_fit
from melbot.evaluation import referee
from melbot.explore import plot_path
from melbot.play import Assistant
from melbot.words import WordList, clusters, select_words
from melbot.words.clusters import Word, in_letters

TAMIL = ["அம்மா", "அப்பா", "பாட்டி", "தம்பி", "அக்கா"]
# Twins: each Cyrillic letter stands for a Devanagari one, in the same order.
LONG = dict(zip("бгджзл", ["का", "कि", "क्षे", "ता", "ब", "मां"], strict=True))
SHORT = "бгд бгж бдж гбз гзл джб жжл злб лгд ллз дгд зж лб бгдж"


def long(text):
    return text.translate(str.maketrans(LONG))


class Jotto(Rules):
    name = "jotto"

    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))


@pytest.mark.parametrize(
    ("word", "letters"),
    [
        ("किताब", "कि ता ब"),
        ("அம்மா", "அ ம் மா"),
        ("क्षमा", "क्ष मा"),
        ("ทำดี", "ทำ ดี"),
        ("ẹ̀kọ́", "ẹ̀ k ọ́"),
        ("👍🏽🇮🇳", "👍🏽 🇮🇳"),
        ("café", "c a f é"),
    ],
)
def test_a_letter_is_what_a_reader_takes_for_one(word, letters):
    assert list(in_letters(word)) == letters.split()
    assert list(pickle.loads(pickle.dumps(in_letters(word)))) == letters.split()


def test_what_skips_the_library_never_joins():
    simple = [c for c in map(chr, range(128, sys.maxunicode + 1)) if clusters.is_simple(c)]
    text = "".join(f"{c}{c}a가{c}가" for c in simple)
    assert len(regex.findall(r"\X", text)) == len(text)


def test_ordinary_lists_load_no_library(project):
    code = "import sys, melbot; melbot.fit(['мир', 'été']); print('regex' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=project).strip() == b"False"


def test_lengths_and_responses():
    model = fit(TAMIL, rules="wordle")
    assert (len(model.secrets), model.problem.lengths) == (5, [3])
    assert select_words(WordList((*TAMIL, "கல்")), length=3).words == tuple(TAMIL)
    assistant = Assistant(TAMIL)
    assistant.tell("அம்மா", "_ம்_")
    assert (assistant.history, assistant.candidates) == ((("அம்மா", "_ ம் _"),), ["தம்பி"])


def test_the_tamil_case(shared):
    words = melbot.read_words(shared / "cases/tamil.txt")
    assert list(map(len, fit(words, rules="wordle").secrets)) == [3] * 5


@given(
    st.sets(st.text(sorted(LONG), min_size=3, max_size=3), min_size=1, max_size=12),
    st.sampled_from(["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto()]),
)
def test_a_game_is_the_same_as_with_a_character_for_each_letter(words, rules):
    short, model = fit(words, rules=rules), fit(map(long, words), rules=rules)
    for word in words:
        assert model.path(long(word)) == list(map(long, short.path(word)))
    assert evaluate(model).total == evaluate(short).total


def searching(line):
    """A quick test of a word list must not wait for the search to compile."""
    return pytest.param(line, marks=pytest.mark.slow)


@pytest.mark.parametrize("rules", ["melbot", "wordle-hard", "mastermind"])
@pytest.mark.parametrize(
    "line",
    [
        "evaluate model.json",
        "solve гзл --model model.json",
        "solve гзл --words list.txt --length 3 RULES",
        "solve гзл --words list.txt --length 3 --solver frequency RULES",
        searching("search list.txt --length 3 --exact --first бгд --json RULES"),
        searching("review --words list.txt RULES --length 3 --secret гзл бгд гбз"),
        "play --words list.txt --length 3 --game 1 RULES",
        "export model.json --format csv",
        "export model.json --format tree",
        "export model.json --format text",
        "export model.json --format dot",
        "import tree.txt RULES",
        "compare list.txt --length 3 --format csv RULES",
    ],
)
def test_so_is_each_command(command, tmp_path, monkeypatch, line, rules):
    monkeypatch.chdir(tmp_path)
    results = []
    for spell in (str, long):
        (tmp_path / "list.txt").write_text(spell(SHORT.replace(" ", "\n")), encoding="utf-8")
        (tmp_path / "model.json").unlink(missing_ok=True)
        command("fit", "list.txt", "--rules", rules, "--length", 3, "-o", "model.json")
        tree = command("export", "model.json", "--format", "tree").out
        (tmp_path / "tree.txt").write_text(tree, encoding="utf-8")
        arguments = spell(line).replace("RULES", f"--rules {rules}").split()
        status, out, err = command(*arguments, stdin=spell("бгд\nhint\nзлб\nлгд\nquit\n"))
        assert status == 0, err
        out = re.sub(r"\\u(\w{4})", lambda escape: chr(int(escape[1], 16)), out)
        results.append(re.sub(r"\d+\.\d{3,}(e-\d+)?|[\d.]+ m?s\b", "", long(out)).split())
    assert results[0] == results[1]


OWN_RULES = """
from melbot import Rules

class Vowels(Rules):
    name = "vowels"

    def respond(self, query, secret):
        return "".join(letter for letter in secret if letter in query and len(letter) > 1) or "-"

    def allows(self, query, earlier_query, response):
        return len(query) == 3
"""


@pytest.mark.parametrize(
    "flags",
    [
        "--rules melbot --first அம்மா",
        "--rules melbot --after கீமீமா=___",
        "--rules wordle-hard --after தம்பி=BBB",
        "--rules mastermind",
        "--rules own.py:Vowels",
    ],
)
@pytest.mark.slow
def test_a_certificate_has_the_letters(command, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("\n".join(TAMIL), encoding="utf-8")
    (tmp_path / "own.py").write_text(OWN_RULES)
    line = f"search list.txt {flags} --exact --certificate proof.json -o model.json"
    assert command(*line.split()).status == 0
    file = json.loads((tmp_path / "proof.json").read_bytes())
    assert (file["secrets"], list(file["lengths"])) == (sorted(TAMIL), ["3"])
    rules = " ".join(flags.split()[:2])
    for named in (f"--words list.txt {flags}", f"--model model.json {rules}"):
        status, out, err = command("verify", "proof.json", "--json", *named.split())
        assert status == 0, err
        assert json.loads(out)["proven"]


def test_a_stored_certificate_keeps_its_letters(command, project, tmp_path):
    stored, words = project / "tests/fixtures", tmp_path / "list.txt"
    words.write_text("\n".join(TAMIL), encoding="utf-8")
    new, old = stored / "letters-certificate-v2.json", stored / "certificate-characters-v1.json"
    assert "total of at least 10," in command("verify", new, "--words", words).out
    assert "is optimal" in command("verify", old, "--model", stored / "characters-v1.json").out
    assert "other letters" in command("verify", old, "--words", words).err
    alone = subprocess.check_output([sys.executable, project / "melbot/verifier.py", new])
    assert json.loads(alone)["total"] == 10


def test_the_course_counts_characters(command, tmp_path):
    model = fit(TAMIL)
    for words in (TAMIL, model.secrets):
        tree = my_fit(words)
        assert sorted(tree.responses[1 : 1 + tree.child_counts[0]]) == [5, 6]
        assert not referee(tree, words).lost
    assert melbot.import_tree(my_fit(TAMIL), TAMIL).problem.lengths == [5, 6]
    assert melbot.import_tree(model, TAMIL).problem.lengths == [3]
    assert referee(model, TAMIL, queries=sorted(TAMIL)).total == evaluate(model).total
    (tmp_path / "list.txt").write_text("\n".join(TAMIL), encoding="utf-8")
    status, out, _ = command("grade", tmp_path / "list.txt", "--trials", 1, "--json")
    assert (status, json.loads(out)["total"]) == (0, referee(my_fit(TAMIL), TAMIL).total)


@pytest.mark.parametrize(
    ("name", "lengths", "path"),
    [("characters-v1", [5, 6], "தம்பி அப்பா"), ("letters-v3", [3], "அம்மா அக்கா அப்பா")],
)
def test_a_stored_model_keeps_its_letters(project, monkeypatch, name, lengths, path):
    monkeypatch.setitem(sys.modules, "regex", None)
    stored = project / "tests/fixtures" / name
    for model in load(f"{stored}.json"), pickle.loads(stored.with_suffix(".pickle").read_bytes()):
        assert model.problem.lengths == lengths
        assert Assistant.from_model(model, length=lengths[0]).length == lengths[0]
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "regex", regex)
            assert model.path("அப்பா") == path.split()


def test_letters_that_unicode_now_joins_stay_apart_in_a_stored_model(tmp_path):
    words = [Word(["क्", "ष", "मा"]), Word(["क्", "ष", "ण"])]
    fit(words, rules="wordle").save(tmp_path / "model.json")
    assistant = Assistant.from_model(load(tmp_path / "model.json"))
    assistant.tell("क्षण", "GGB")
    assert assistant.candidates == ["क्षमा"]


@pytest.mark.parametrize("change", [{"letters": [[1]]}, {"letters": ["அம்மா"]}])
def test_damaged_letters(project, tmp_path, change):
    fields = json.loads((project / "tests/fixtures/letters-v3.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(fields | change))
    with pytest.raises(MelbotError, match="damaged"):
        load(tmp_path / "model.json")


@pytest.mark.filterwarnings("ignore:.*(Glyph|support Tamil)")
def test_a_picture_takes_a_secret_as_plain_text():
    axes = plot_path(fit(TAMIL, first="அம்மா"), "தம்பி")
    assert "அம்மா → _ ம் _" in axes.get_yticklabels()[0].get_text()


def test_a_program_may_give_decomposed_words():
    assert fit([unicodedata.normalize("NFD", "café"), "cake"]).problem.lengths == [4]


@pytest.mark.parametrize(
    ("words", "turn", "code"),
    [("\u0643تاب \u0643باب پنیر", "\u06a9تاب=GBGG", "fa"), ("şapte şarpe", "șapte=GGYBG", "ro")],
)
def test_another_form_of_a_letter_is_named_as_the_cause(command, tmp_path, words, turn, code):
    (tmp_path / "list.txt").write_text(words.replace(" ", "\n"), encoding="utf-8")
    line = ["assist", "--rules", "wordle", "--words", tmp_path / "list.txt", turn]
    _, out, err = command(*line)
    assert f"with --language {code} they are one" in err
    assert "mistyped" not in out + err
    assert (
        json.loads(command(*line, "--language", code, "--json").out)["suggestion"][1:]
        == (words.split()[1][1:])
    )


def test_a_data_frame_gives_its_one_column():
    frame = pd.DataFrame({"word": ["fig", "oak"], "count": [3, 1]})
    assert fit(frame[["word"]], queries=frame[["word"]]).queries == ("fig", "oak")
    assert select_words(WordList(("fig", "yew")), exclude=frame[["word"]]).words == ("yew",)
    for take in (fit, my_fit, Assistant):
        with pytest.raises(MelbotError, match=r"has the columns \['word', 'count'\]"):
            take(frame)
