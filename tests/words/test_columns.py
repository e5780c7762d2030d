"""Picking a column of a table, and the tables that need one picked."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, read_words

PLANTS = ("oak", "mint", "sage")
NAMED = "id,kind,name,height\n1,tree,oak,30\n2,herb,mint,1\n3,herb,sage,1\n"
# Each table with the keys of its plants. Without one, it is refused.
AMBIGUOUS = {
    "headings": (NAMED, ["name", "NAME", "3"]),
    "a title above": ("Plants of the garden\n\n" + NAMED.replace(",", ";"), ["name", "3"]),
    "a number sign for a heading": (NAMED.replace("id", "#", 1), ["name", "3"]),
    "markdown": (
        "| kind | name | m |\n|---|:--|--:|\n| a | oak | 3 |\n| b | mint | 1 |\n| b | sage | 1 |",
        ["name", "2"],
    ),
    "dates": ("Jun 29 2021 Day 0 OAK\nJun 30 2021 Day 1 MINT\nJul 01 2021 Day 2 SAGE\n", ["6"]),
    "dates in one cell": ("Jun 29 2021\tOAK\nJun 30 2021\tMINT\nJul 01 2021\tSAGE\n", ["2"]),
    "iso dates": ("2021-06-29,oak\n2021-06-30,mint\n2021-07-01,sage\n", ["2"]),
    "iso dates and spaces": ("2021-06-29 OAK\n2021-06-30 MINT\n2021-07-01 SAGE\n", ["2"]),
    "definitions": ("OAK\ta tree [n -S]\nMINT\ta herb / to coin [v]\nSAGE\twise [adj]\n", ["1"]),
    "bare definitions": ("Our plants\n\noak\ta tree\nmint\ta herb\nsage\ta herb\n", ["1"]),
    "commas in definitions": ("oak,a tree\nmint,a herb, or a coin\nsage,a herb\n", ["1"]),
    "after a space": ("OAK a tree [n -S]\nMINT a herb, or a coin [n]\nSAGE wise [adj]\n", ["1"]),
    "after a colon": ('oak: a "tree"\nmint: a herb\nsage: a herb\n', ["1"]),
    "after bullets": ("- oak: a tree\n- mint: a herb\n- sage: a herb\n", ["1"]),
}


@pytest.mark.parametrize(("content", "keys"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_the_error_names_a_key_that_gives_the_words(read, content, keys):
    with pytest.raises(MelbotError, match=re.escape(f"list.txt#{keys[0]} ")):
        read(content)
    for key in keys:
        found = read(content, key)
        assert (found.words, found.counts) == (PLANTS, None)


PICKED = {
    "rows that start with a sign": ("# May\nday,name\n#1,oak\n#2,mint # new\nlast,sage\n", "name"),
    "cells that start with one": ("id,hue,name\n1,#f00,oak\n2,#0f0,mint\n3,#,sage\n", "name"),
    "the longer column": ("name,rare\noak,yew\nmint,\nsage,\n", "name"),
    "the shorter column": ("a,name\nb,oak\nc,mint\nd,sage\ne,\nf,\ng\nh,\ni,\n", "name"),
    "aligned": ("rare  name\nyew   oak\nrue   mint\nbox   sage\n", "name"),
    "dotted dates": ("29.06.2021;oak\n30.06.2021;mint\n01.07.2021;sage\n", "2"),
    "a cell of several lines": ('name,is\noak,"a ""tall""\n\nold,\ntree"\nmint,b\nsage,c', "name"),
    "such a cell first": ('is;name\r\n"a\r\ntree";oak\r\nb;mint\r\nc;sage\r\n', "name"),
    "stray quotes": ('oak,"a tree\nmint,"a herb\nsage,"wise"\n', "1"),
    "a heading in capitals": ("German,English\neiche,oak\nminze,mint\nsalbei,sage\n", "2"),
}


@pytest.mark.parametrize(("content", "key"), PICKED.values(), ids=PICKED)
def test_a_key_gives_the_whole_column_and_nothing_else(read, content, key):
    found = read(content, key)
    assert (found.words, found.counts) == (PLANTS, None)


@pytest.mark.parametrize(
    ("content", "key", "advice"),
    [
        ("day,name\n#1,oak\n#2,mint\nlast,sage\n", None, "line 2, '#1,oak', and any like it"),
        ("name,rare\noak,yew\nfig,box\nmint,\nsage,\nrue,\nash,\n", None, "list.txt#1"),
        ("name,rare\noak,yew\nmint,box\nsage,\n", None, "list.txt#1"),
        ("sep=;\nname;kind\noak;tree\nmint;herb\n", "1", "'name;kind'; --header drops it"),
        ("Plants\nname;kind\noak;tree\nmint;herb\n", "1", "kept line 2, 'name;kind'"),
    ],
)
def test_a_doubt_names_what_settles_it(read, content, key, advice):
    assert advice in "\n".join(read(content, key).notices)


def test_the_header_is_the_line_after_a_separator_hint(read):
    assert read("sep=;\nname;kind\noak;a\nmint;b\nsage;c\n", "1", header=True).words == PLANTS


def test_a_short_row_between_spaces_is_refused(read):
    with pytest.raises(MelbotError, match=r"line 3: .* does not have 2 columns"):
        read("name  rare\noak   yew\n   rue\nmint  box\n", "name")


def test_rows_keep_their_numbers_after_a_cell_of_several_lines(read):
    with pytest.raises(MelbotError, match="line 4: 'e-mail'"):
        read('name,is\noak,"a\ntree"\ne-mail,post\nmint,herb\n', "name")


@pytest.mark.parametrize(
    "content",
    [
        "Jun 01 2021 OAK\nJun 02 2021 MINT\nJun 03 2021 SAGE\n",
        "oak\n  a tall\n  tree\nmint\n  a herb\nsage\n\ta herb\n",
    ],
)
def test_the_only_words_among_other_things_get_a_notice(read, content):
    found = read(content)
    assert (found.words, found.counts, len(found.notices)) == (PLANTS, None, 1)


@pytest.mark.parametrize("top", ["word", '"word",', "My plants\n\nword"])
def test_a_spreadsheet_of_one_column_has_a_heading(read, top):
    assert read(top + "\noak\nmint\nsage\n", ending="csv").words == PLANTS


def test_the_error_lists_each_column_of_words(read):
    with pytest.raises(MelbotError) as refusal:
        read(NAMED, skip_invalid=True)
    offers = re.findall("#(.*)", str(refusal.value))
    assert offers == ["kind  ('tree', 'herb')", "name  ('oak', 'mint', 'sage')"]


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("kind,name,year,count\na,oak,1990,7\nb,mint,1991,2\nb,sage,1992,5\n", "name"),
        ("Wort;Anzahl\noak;7\nmint;2\nsage;5\n", "wort"),
        ("oak noun 7\nmint verb 2\nsage adj 5\n", "1"),
        ("oak en 7\nmint en 2\nsage en 5\n", None),
        ("word,name,count\nx,oak,7\ny,mint,2\nz,sage,5\n", "name"),
    ],
)
def test_the_counts_stay_with_the_column(read, content, key):
    found = read(content, key)
    assert (found.words, found.counts) == (PLANTS, (7, 2, 5))


def test_a_table_of_single_words_is_a_plain_list_until_a_column_is_picked(read):
    content = "german,english\neiche,oak\nminze,mint\nsalbei,sage\n"
    assert len(read(content)) == 8
    assert "list.txt#1" in read(content).notices[0]
    assert read(content, "english").words == read(content, "2", header=True).words == PLANTS
    assert "--header drops it" in read(content, "2").notices[0]
    assert read("name\noak\nmint\nsage", "name").words == PLANTS


@pytest.mark.parametrize("key", ["0", "5", "colour", "²", "9" * 5000], ids=lambda key: key[:6])
def test_a_column_that_is_not_there(read, key):
    with pytest.raises(MelbotError, match=r"(?s)has no column .*#name"):
        read(NAMED, key)


def test_two_columns_that_are_headed_like_words_need_a_key(read):
    with pytest.raises(MelbotError, match=r"(?s)several columns.*#answers.*#guesses"):
        read("answers,guesses\noak,yew\nmint,rue\nsage,box\n", ending="csv")


def test_the_header_of_uneven_columns_gives_no_words(read):
    found = read("name,rare\noak,yew\nmint,\nsage,\n")
    assert found.words == ("oak", "yew", "mint", "sage")


def test_a_word_without_a_count_is_no_header(read):
    found = read("oak,12\nanswer\nmint,775\nsage,79\n")
    assert found.words == ("oak", "answer", "mint", "sage")


def test_bullets_with_nothing_after_them(read):
    with pytest.raises(MelbotError, match="holds no words"):
        read("-  |", "2", skip_invalid=True)


def test_a_heading_that_stands_twice_picks_nothing(read):
    with pytest.raises(MelbotError, match=r"(?s)'name', or several.*#2 .*#3 "):
        read(NAMED.replace("kind", "name"), "name")


@pytest.mark.parametrize("heading", ["", "rank\tword\tcount\n"])
@pytest.mark.parametrize("signs", [1, 8, 300])
def test_signs_in_the_first_rows_cost_no_count(read, heading, signs):
    entries = [*(['"', "#", ",", "'s", "42", "?!"] * signs)[:signs], *PLANTS]
    counts = [900] * signs + [7, 2, 5]
    rows = map("{}\t{}\t{}\n".format, range(1, len(counts) + 1), entries, counts)
    found = read(heading + "".join(rows), skip_invalid=True)
    assert (found.words, found.counts) == (PLANTS, (7, 2, 5))


def test_signs_do_not_make_the_part_of_speech_the_word(read):
    rows = "!,sign,9\n?,sign,9\n&,sign,9\n%,sign,9\noak,noun,7\nmint,noun,2\nsage,noun,5\n"
    assert read("word,kind,count\n" + rows, skip_invalid=True).words == PLANTS
    with pytest.raises(MelbotError, match="#1 "):
        read(rows, skip_invalid=True)


@given(
    st.lists(st.lists(st.text("abé", min_size=1, max_size=4), min_size=3, max_size=3), min_size=1),
    st.sampled_from(",;\t| "),
    st.integers(0, 2),
    st.booleans(),
)
def test_any_column_of_any_table(read, rows, delimiter, at, is_numbered):
    names = ["north", "east", "west"]
    lines = [[*names, "id"], *([*row, str(number)] for number, row in enumerate(rows))]
    content = "\n".join(delimiter.join(line[: 3 + is_numbered]) for line in lines)
    expected = tuple(dict.fromkeys(row[at] for row in rows))
    assert read(content, names[at]).words == read(content, at + 1, header=True).words == expected


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("named-columns.csv#title", "thorn briar coral pearl ember"),
        ("dated-answers.txt#6", "apple lemon mango peach melon"),
        ("definitions.txt#1", "apple lemon mango"),
    ],
)
def test_the_shared_cases(shared, case, expected):
    assert list(read_words(shared / "cases" / case)) == expected.split()
    with pytest.raises(MelbotError, match=case):
        read_words(shared / "cases" / case.partition("#")[0])
