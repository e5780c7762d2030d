import io
import re
import subprocess
import sys
import unicodedata

import pytest

from melbot.core.errors import MelbotError
from melbot.words import read_words

WORDS = ("apple", "café", "niño", "fig", "null")
CLEAN = "apple\ncafé\nniño\nfig\nnull\n"
FIVES = "about\nbeach\ncrane\ndelta\neagle\nfable\ngrape\nhouse\nigloo\njelly\n"

SAME_WORDS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "joined files": "\ufeffapple\ncafé\n\ufeffniño\nfig\nnull\n\x1a",
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "upper case": CLEAN.upper(),
    "title case": CLEAN.title(),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "spaces": " apple\ncafé\t\n\xa0niño \n\nfig\u200b\n  \nnull",
    "comments": "# fruit, 1\napple # red\ncafé\n  # fig\nniño\nfig\nnull\n",
    "one line": "apple café niño fig null",
    "commas": "apple, café,\nniño, fig,\nnull",
    "wrapped": "apple café niño fig\nnull",
    "quoted": '"apple"\n\'café\'\n“niño”\n" fig "\n"null",\n',
    "spreadsheet": "apple,,\ncafé,,\n,,\nniño,,\nfig,,\nnull,,\n",
    "fenced": f"```text\n{CLEAN}```\n",
    "json": '["apple", "caf\\u00e9", "NIÑO", " fig", "null"]',
    "json objects": "[" + ",".join(f'{{"Word": "{word}"}}' for word in WORDS) + "]",
    "json with remarks": '```json\n// fruit\n["apple", "café", "niño", "fig", "null"]\n```',
}


@pytest.mark.parametrize("content", SAME_WORDS.values(), ids=SAME_WORDS)
def test_forms_that_need_no_guess(read, content):
    found = read(content)
    assert (found.words, found.counts, found.notices) == (WORDS, None, ())


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        (CLEAN.encode("cp1252"), "cp1252, which gives 'café'"),
        ("['apple', 'café',  # two\n 'niño', 'fig', 'null',]\n", "from 'words'"),
        (CLEAN.replace("fig", "#pear\nfig"), "line 4, '#pear'"),
        (CLEAN.replace("fig", "fig #pear"), "line 4, 'fig #pear'"),
        (CLEAN.encode("utf-16-le"), "utf-16-le"),
        (CLEAN.encode("utf-16-be"), "utf-16-be"),
        (CLEAN.encode("utf-32-le"), "utf-32-le"),
        (CLEAN + "Fig\napple\n", "2 duplicates, such as 'fig'"),
        (CLEAN + "null\n", "1 duplicate, such as 'null'"),
        ("My word list\n" + CLEAN, "line 1, 'My word list', for a title"),
        ("# saved\nTop 5 words\n" + CLEAN, "line 2, 'Top 5 words', for a title"),
        ("5\n" + CLEAN, "title"),
        ("[fruit]\n" + CLEAN, "title"),
        ("Word\n" + CLEAN, "title"),
        ("word\n" + CLEAN.upper(), "title"),
        ("Fruit\n\n" + CLEAN, "title"),
        ("Fruit list\napple café niño fig null\n", "title"),
        ("apple\ncafé\nniño fig\nnull\n", "split line 3"),
        ('{"v": 1, "words": ["apple", "café", "niño", "fig", "null"]}', "from 'words'"),
    ],
)
def test_each_guess_gets_one_notice(read, content, notice):
    found = read(content)
    assert found.words == WORDS
    assert len(found.notices) == 1
    assert notice in found.notices[0]


def test_the_word_that_shows_a_guessed_encoding_has_no_line_end(read):
    assert "which gives 'jelly'." in read(FIVES.encode("utf-16-le")).notices[0]


@pytest.mark.parametrize("heading", ["Fruit\n=====\n", "My list\n\nWord\n"])
def test_a_title_may_have_a_rule_or_a_column_name_under_it(read, heading):
    found = read(heading + CLEAN)
    assert (found.words, len(found.notices)) == (WORDS, 2)


@pytest.mark.parametrize("first", ["word", "words", "count", "null", "true", "nan", "Aaron"])
def test_a_real_word_on_the_first_line_stays(read, first):
    assert read(f"{first}\napple\npear\n").words == (first.lower(), "apple", "pear")


def test_a_column_name_stands_out_among_words_of_one_length(read):
    assert read("word\n" + FIVES)[0] == "about"
    kept = read("words\n" + FIVES)
    assert kept[0] == "words"
    assert "--header" in kept.notices[0]


@pytest.mark.parametrize("title", ["Top 500", "My word list", "Words:"])
def test_a_title_above_two_wrapped_lines_takes_no_words_along(read, title):
    assert read(f"{title}\nfig,plum\npear\n").words == ("fig", "plum", "pear")


@pytest.mark.parametrize("text", ["fig,\nplum\npear\nlime\n", "fig,\nplum,pear\nlime,\n"])
def test_a_stray_separator_makes_no_title(read, text):
    assert read(text).words == ("fig", "plum", "pear", "lime")


def test_a_title_may_have_several_lines(read):
    found = read("My list\nby Ann Lee\n\n" + CLEAN)
    assert (found.words, len(found.notices)) == (WORDS, 2)


def test_an_error_tells_of_the_guesses_before_it(read):
    with pytest.raises(MelbotError, match=r"line 4: 'e-mail'.*\n.*took line 1"):
        read("My list\nfig\nplum\ne-mail\npear\nlime\n")


def test_header_overrides_the_guess(read):
    assert read("fruit\n" + CLEAN, header=True) == read(CLEAN)
    kept = read("my list\n" + CLEAN, header=False)
    assert kept.words == ("my", "list", *WORDS)
    with pytest.raises(MelbotError, match="line 1"):
        read("list:\n" + CLEAN, header=False)


def test_any_script(read):
    assert read("किताब\nΛΌΓΟΣ\nİzmir\n日本語\n").words == ("किताब", "λόγος", "izmir", "日本語")


@pytest.mark.parametrize(
    "bad", ["=======", "don't", "'tis", "c#", "a_b", "42", "route 66", "\x1b[m"]
)
def test_an_invalid_line_gives_the_place_and_the_way_out(read, bad):
    content = f"apple\n\npear\n{bad}\n"
    way_out = r"list\.txt, line 4: .* melbot words \S+list\.txt --skip-invalid -o clean\.txt$"
    with pytest.raises(MelbotError, match=way_out) as caught:
        read(content)
    assert str(caught.value).isprintable()
    skipped = read(content, skip_invalid=True)
    assert skipped.words == ("apple", "pear")
    assert "skipped 1 invalid entry, the first at line 4" in skipped.notices[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no words"),
        ("# nothing\n\n", "holds no words"),
        ("[]", "holds no words"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(range(1, 256)), "binary"),
        (b"word\n" * 20_000 + b"\0", "binary"),
        (b"PK\x03\x04", "an archive"),
        ("né\nété\ncafé".encode()[:-1], "line 3: this is not valid utf-8"),
        ("fig\nné\n".encode() + b"caf\xe9\nplum\n", "read it as cp1252"),
        (b"{\\rtf1 fig}", "a document"),
        ("apple\npear".encode("utf-16")[:-1], "line 2: this is not valid utf-16"),
        ('["apple",\n"pe', "line 2 column 1"),
        ('["apple", true]', "item 2: 'True (not in quotes)'"),
        ('["apple", "ice cream"]', "item 2: 'ice cream' is not a word"),
        ('["\\ud800"]', "item 1"),
        ('{"answers": ["a"], "guesses": ["b"]}', "several lists"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(read, content, message):
    with pytest.raises(MelbotError, match=re.escape(message)):
        read(content)


def test_among_several_words_to_a_line_only_the_invalid_one_is_skipped(read):
    assert read("fig plum\npear it's\n", skip_invalid=True).words == ("fig", "plum", "pear")


def test_an_accent_far_into_a_file_decides_its_encoding(read):
    assert read(b"fig\n#" + b" " * 300_000 + b"\ncaf\xe9\nplum\n").words == ("fig", "café", "plum")


def test_a_list_in_utf8_needs_no_library(read, monkeypatch):
    for library in ("chardet", "regex", "yaml", "pygments.lexers"):
        monkeypatch.setitem(sys.modules, library, None)
    assert read("Fruit (top 2):\r\nfig # red\r\nplum\r\n", ending="lst").words == ("fig", "plum")
    assert read("\ufeffniño\nкот\n".encode()).words == ("niño", "кот")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    found = read_words("-")
    assert (found.words, found.name) == (WORDS, "standard input")


def test_a_misspelt_name_gets_the_right_ones():
    with pytest.raises(MelbotError, match=r"cannot read inglish.*english, wordle-answers"):
        read_words("inglish")


def test_reading_loads_no_numpy(project):
    code = "import sys, melbot.words as w; w.read_words('english'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=project).strip() == b"False"


def test_the_course_list_as_people_saved_it(shared):
    folder = shared / "data" / "melbot"
    expected = tuple((folder / "course.txt").read_text().split())
    assert read_words(folder / "course-crlf.txt").words == expected
    with pytest.raises(MelbotError, match="line 5168"):
        read_words(folder / "course-merge-conflict.txt")
    assert read_words(folder / "course-merge-conflict.txt", skip_invalid=True).words == expected
