"""A language and symbols, from the list to the model, its files, and what a player types."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, QueryTree, evaluate, export, fit, import_strategy, import_tree, load
from melbot.core.fit import my_fit
from melbot.explore import Splits
from melbot.play import Assistant, Game
from melbot.words import read_words

TURKISH = ["ILIK", "İLİK", "KIRK", "KİRA"]
EQUATIONS = ["12+35=47", "9*8-2=70", "10/2+3=8", "-1+11=10", "3*3-2=07"]


def paths(model):
    return {secret: model.path(secret) for secret in model.secrets}


@pytest.fixture
def turkish(tmp_path):
    (tmp_path / "list.txt").write_text("\n".join(TURKISH), encoding="utf-8")
    return read_words(tmp_path / "list.txt", language="tr")


def test_a_list_hands_its_language_on(turkish):
    imported = import_tree(my_fit(list(turkish)), turkish)
    for model in (fit(turkish), QueryTree().fit(turkish).model_, imported):
        assert (model.language, model.symbols, model.path("ILIK")[-1]) == ("tr", False, "ılık")


def test_the_keyword_spells_all_that_a_program_gives():
    weights = dict(zip(TURKISH, [1, 2, 3, 4], strict=True))
    model = fit([*TURKISH, "ılık"], language="TR", queries=["SIRA"], first="SIRA", weights=weights)
    assert model.queries == ("ilik", "kira", "kırk", "ılık", "sıra")
    assert (model.weights, model.settings["first"]) == ((2, 4, 3, 1), "sıra")
    assert evaluate(model, weights=weights).weighted_total == evaluate(model).weighted_total


def test_without_it_a_program_s_words_stay_as_they_are():
    assert fit(TURKISH).secrets == tuple(sorted(TURKISH))


@pytest.mark.parametrize("options", [{}, {"language": "tr"}, {"symbols": True}])
def test_files_and_pickles_remember(tmp_path, options):
    model = fit(TURKISH, **options)
    model.save(tmp_path / "model.json")
    fields = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))
    assert {name: fields[name] for name in ("language", "symbols") if name in fields} == options
    for again in (load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert (again.language, again.symbols) == (model.language, model.symbols)
        assert paths(again) == paths(model)


@pytest.mark.parametrize("change", [{"language": "xx"}, {"language": ["tr"]}, {"symbols": "yes"}])
def test_a_damaged_alphabet_is_refused(tmp_path, change):
    file = tmp_path / "model.json"
    fit(TURKISH, language="tr").save(file)
    file.write_text(json.dumps(json.loads(file.read_text(encoding="utf-8")) | change))
    with pytest.raises(MelbotError, match="damaged"):
        load(file)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("strategies") / "strategy"


@pytest.mark.parametrize("format", ["csv", "tree", "guesses"])
@given(
    words=st.lists(st.text("012=+-@:.?*/\\<&", min_size=3, max_size=3), min_size=1, max_size=8),
    rules=st.sampled_from(["melbot", "wordle", "mastermind"]),
)
def test_any_symbols_come_back_from_an_export(file, format, words, rules):
    model = fit(words, rules=rules, symbols=True, max_queries=9)
    file.unlink(missing_ok=True)  # Writing over a file may wait for the disk.
    file.write_text(export(model, format), encoding="utf-8")
    again = import_strategy(file, rules=rules, symbols=True, max_queries=9)
    assert (paths(again), again.symbols) == (paths(model), True)


@pytest.mark.parametrize("delimiter", [",", ";", "\t", ", "])
@pytest.mark.parametrize("first_line", [0, 1])
def test_a_table_of_numbers_is_not_taken_for_a_tree(file, delimiter, first_line):
    model = fit(["10061", "10067", "10069", "00001"], symbols=True)
    lines = export(model).replace(",", delimiter).splitlines()
    file.write_text("\n".join(lines[first_line:]), encoding="utf-8")
    assert paths(import_strategy(file, rules="melbot", symbols=True)) == paths(model)
    with pytest.raises(MelbotError, match=rf"line {2 - first_line}: .* without --symbols"):
        import_strategy(file, rules="melbot")


def test_no_equation_is_a_formula_in_a_spreadsheet():
    assert "\n'-1+11=10," in export(fit(EQUATIONS, symbols=True))


@pytest.mark.parametrize("format", ["csv", "tree", "guesses"])
@pytest.mark.parametrize(
    ("words", "language"),
    [(TURKISH, "tr"), (["거울", "겨울"], "ko"), (["col·la", "می\u200cروم", "می\u200cرود"], None)],
)
def test_letters_of_languages_come_back_too(file, format, words, language):
    model = fit(words, language=language)
    file.write_text(export(model, format), encoding="utf-8")
    again = import_strategy(file, rules="melbot", language=language)
    assert (paths(again), again.language) == (paths(model), language)


def test_a_strategy_in_capitals(file):
    file.write_text("ILIK _L_K1 İLİK İLİK2\n     ILIK1\n", encoding="utf-8")
    model = import_strategy(file, rules="melbot", language="tr")
    assert paths(model) == {"ilik": ["ılık", "ilik"], "ılık": ["ılık"]}


def test_typed_queries_masks_and_histories_are_spelt(turkish):
    model = fit(turkish)
    for assistant in (Assistant(TURKISH, language="tr"), Assistant.from_model(model)):
        assistant.tell("SIRA", "_IR_")
        assert assistant.candidates == ["kırk"] and assistant.is_listed("KIRK")
    assert list(Splits(model, [("KIRK", "_ _ _ k")]).candidates) == ["ilik", "ılık"]


def test_korean_is_typed_in_syllables():
    game = Game(["거울", "겨울", "가을"], rules="wordle", language="ko", number=2)
    assert (game.ask("거울"), game.ask("겨울"), game.won) == ("GBGGG", "GGGGG", True)
    assistant = Assistant(["거울", "겨울", "가을"], language="ko")
    assistant.tell("거울", "ㄱ_울")
    assert assistant.candidates == ["ㄱㅕㅇㅜㄹ"]


def test_among_symbols_only_the_underscore_hides():
    assistant = Assistant(EQUATIONS, symbols=True)
    with pytest.raises(MelbotError, match="position 1 can show only _ or 9"):
        assistant.tell("9*8-2=70", "-*--2=--")
    assistant.tell("9*8-2=70", "_*_-2=__")
    assert assistant.candidates == ["3*3-2=07"]
