"""Spelling dictionaries, and what is left out of a list on request."""

import pytest

from melbot.core.errors import MelbotError
from melbot.words import read_words

HUNSPELL = "5\n\tA licence\npear/SM\nfig/12,7\tpo:noun\nabaft\nplum po:noun\nlime/M # green\n"
SYSTEM = "Abel\nAbel's\nNATO\nBill\nbill\nfig\nfig's\niPod\nplum\n"


def test_hunspell_gives_its_stems(read):
    found = read(HUNSPELL)
    assert (found.words, found.counts) == (("pear", "fig", "abaft", "plum", "lime"), None)
    assert ["stems" in notice for notice in found.notices] == [True]


def test_few_flags_make_a_dictionary_only_under_its_name(tmp_path, read):
    content = "4\nfig\nplum\nlime\nand/or\n"
    assert read(content, skip_invalid=True).words == ("fig", "plum", "lime")
    (tmp_path / "en.dic").write_text(content + "km\\/h/M\n")
    assert read_words(tmp_path / "en.dic", skip_invalid=True)[3:] == ("and",)
    (tmp_path / "custom.dic").write_text("fig\nplum\n")
    assert read_words(tmp_path / "custom.dic").words == ("fig", "plum")


def test_names_are_left_out_on_request_and_else_pointed_out(read):
    found = read(SYSTEM, skip_invalid=True, no_names=True)
    assert found.words == ("bill", "fig", "plum")
    assert "left out 4 entries with a capital, such as 'Abel'" in found.notices[-1]
    assert "--no-names" in read("fig\nAbel\nNATO\nplum\n").notices[0]
    with pytest.raises(MelbotError, match="--skip-invalid --no-names -o"):
        read(SYSTEM, no_names=True)


@pytest.mark.parametrize("content", ["Rome,9\nfig,3\nOslo,\n", '{"Rome": 9, "fig": 3}'])
def test_a_name_takes_its_count_along(read, content):
    assert read(content, no_names=True).weights() == {"fig": 3}


def test_a_list_in_capitals_says_why_nothing_is_left(read):
    with pytest.raises(MelbotError, match=r"holds no words\n.*left out 2 entries with a capital"):
        read("FIG\nPLUM\n", no_names=True)


@pytest.mark.parametrize(
    "content", ["word,count\n", '"Rank";"Word";"Frequency"', "My counts\n\nword\tcount\n,\n"]
)
def test_a_header_alone_holds_no_words(read, content):
    with pytest.raises(MelbotError, match=r"(?s)holds no words.*--no-header"):
        read(content)
    assert "word" in read(content, header=False)


@pytest.mark.parametrize("content", ["word,count,fig", "word,guess"])
def test_words_that_could_head_a_table_are_words_among_others(read, content):
    assert "word" in read(content)


@pytest.mark.parametrize(
    "content",
    [
        "const words = lime + pear;\nfig plum\n",
        "fig plum\n<li> lime </li>\n",
        "fig plum\nMade by a program.\n",
        "fig plum\nlime - a green fruit\n",
        "fig\nice cream\nplum\n",
        "- fig\n- plum\n",
        "['fig', 'rum and cola', 'plum']",
    ],
)
def test_skipping_invents_no_word(read, content):
    assert read(content, skip_invalid=True, header=False).words == ("fig", "plum")


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ("fig\na-b\nc-d\n", "line 2"),
        ('["fig", 1, 2, 3]', "item 2"),
        ("a-b\nc-d\n", "line 1"),
    ],
)
def test_skipping_is_not_advised_where_it_would_drop_most(read, content, place):
    with pytest.raises(MelbotError, match=f"{place}.*Most of it") as caught:
        read(content)
    assert "--skip-invalid" not in str(caught.value)


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("array-oneline.js", {}, "apple lemon mango"),
        ("array-export.js", {}, "apple lemon mango"),
        ("two-lists.json#solutions", {}, "apple lemon"),
        ("small.dic", {}, "apple lemon mango abaft peach"),
        ("system-dict.txt", {"skip_invalid": True, "no_names": True}, "apple lemon mango"),
    ],
)
def test_the_shared_cases(shared, case, options, expected):
    assert list(read_words(shared / "cases" / case, **options)) == expected.split()
