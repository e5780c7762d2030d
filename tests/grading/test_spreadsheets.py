"""Tables as Excel and its like will read them."""

import codecs
import csv
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import melbot
from melbot.tables import csv_text
from melbot.text import from_spreadsheet

ROWS = st.lists(st.text('x;,"=+-@ ', max_size=6), min_size=2, max_size=4)


@given(ROWS, st.sampled_from(",;\t"))
def test_no_way_of_splitting_finds_a_formula(row, delimiter):
    line = csv_text([row])
    cells = [*next(csv.reader([line], delimiter=delimiter)), *line.split(";")]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


@given(ROWS)
def test_every_cell_can_be_read_back(row):
    assert list(map(from_spreadsheet, next(csv.reader([csv_text([row])])))) == row


def test_numbers_stay_numbers_and_a_semicolon_is_quoted():
    assert csv_text([[-1, 0.25, None, "a; b"]]) == '-1,0.25,,"a; b"\n'


@pytest.fixture
def line(submission, tmp_path, words, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("\n".join(words))
    submission(name="class/Zoë;=1+1.py")
    return ["words.txt", "--submit", "class", "--trials=1"]


def test_grades_have_a_mark_only_at_the_start_of_a_file(line, command, monkeypatch):
    assert command("grade", *line, "--csv").out.startswith("submission,")
    for _ in range(2):
        with Path("grades.csv").open("a") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", file)
            command("grade", *line, "--csv")
    content = Path("grades.csv").read_text(encoding="utf-8")
    assert (content.rfind("\ufeff"), content.count("Zoë;'=1+1")) == (0, 4)


def test_a_comparison_has_a_mark_as_csv_alone(line, command):
    for name in ("table.csv", "table.md"):
        command("compare", *line, "--lookahead=0", "--no-solvers", "-o", name)
        assert Path(name).read_bytes().startswith(codecs.BOM_UTF8) == name.endswith(".csv")
    assert "Zoë;'=1+1.py" in Path("table.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("word", ["nino", "niño"])
def test_a_strategy_has_a_mark_if_it_needs_one(line, command, word):
    melbot.fit([word, "gato"]).save("model.json")
    command("export", "model.json", "-o", "paths.csv")
    assert Path("paths.csv").read_bytes().startswith(codecs.BOM_UTF8) == (word == "niño")
    assert word in melbot.import_strategy("paths.csv", rules="melbot").secrets
