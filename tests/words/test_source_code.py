"""Lists inside programs, and files that hold several."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melbot.core.errors import MelbotError
from melbot.words import read_words

WORDS = ("apple", "lemon", "café")
ONE_LIST = {
    "const": 'const WORDS = ["apple", "lemon", "café"];',
    "default": "export default [ 'apple', 'lemon', 'café' ];",
    "commonjs": "'use strict';\nmodule.exports = [`apple`, `lemon`, `café`]",
    "typescript": "export const WORDS: readonly string[] = ['apple',\n'lemon','café',] as const",
    "generic": 'const w: Set<string> = new Set<string>(["apple", "lemon", "café"]);',
    "frozen": 'window.words = Object.freeze(["apple", "lemon", "café"])',
    "comments": '/* It\'s old = ["fig"] */\nlet w = [ // don\'t\n"apple", /* "fig", */ "lemon",\n'
    '// "plum",\n"café"];',
    "escapes": r'var w = ["apple", "\x6cemon", "caf\u00e9"]',
    "among code": 'import {pick} from "./pick";\nconst ROWS = [1, 2], quote = /["]/g, W = ["apple",'
    '"lemon","café"];\nexport function today() { const w = pick(W)["word"]; return w + "!"; }',
    "in an object": 'export default {version: 2, words: ["apple", "lemon", "café"], has(w) {}}',
    "records": 'const W = [{word: "apple", hint: "a, b"}, {word: "lemon"}, {"word": "café"}]',
    "python": '"""It\'s a = ["b"]."""\nimport random\n\nWORDS = [\n    "apple",  # "x"\n'
    '    "lemon",\n    "café",\n]\n\nif __name__ == "__main__":\n    print("a", "b")\n',
    "tuple": "WORDS: tuple[str, ...] = ('apple', 'lemon', 'café')",
    "no tuple": "TITLE = ('Fruit')\nWORDS\xa0=\xa0['apple', 'lemon', 'café']",
    "set": 'WORDS = frozenset({"apple", "lemon", "café"})',
    "fenced": '```js\nconst WORDS = ["apple", "lemon", "café"];\n```\n',
    "bare": "['apple', // it's red\n'lemon', 'café']",
}
TWO_LISTS = {
    "json": '{"solutions": ["apple", "lemon"], "day": 3, "guesses": ["aalii", "zymic", "xylyl"]}',
    "nested": '{"en": {"solutions": ["apple", "lemon"], "guesses": ["aalii","zymic","xylyl"]}}',
    "minified": '!function(){var solutions=["apple","lemon"],guesses=["aalii","zymic","xylyl"]}();',
    "object": 'const w = {solutions: ["apple", "lemon"], "guesses": new Set(["aalii", "zymic",'
    '"xylyl"])};\nexport default w;',
    "python": 'solutions = ["apple", "lemon"]\nguesses = {"aalii", "zymic", "xylyl"}\n'
    "everything = [*solutions, *guesses]\n",
}


@pytest.mark.parametrize("skip_invalid", [False, True])
@pytest.mark.parametrize("content", ONE_LIST.values(), ids=ONE_LIST)
def test_the_one_list_of_a_program(read, content, skip_invalid):
    found = read(content, skip_invalid=skip_invalid)
    assert (found.words, found.counts) == (WORDS, None)


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("c", '#include "a.h"\nconst char w[][6] = {WORDS};\nint main() { printf("%s", "a"); }'),
        ("cpp", "std::vector<std::string> w{WORDS};"),
        ("cpp", 'std::vector<std::u16string> w = {u"APPLE", u"LEMON", u"CAF\\u00c9"};'),
        ("cs", "var w = new List<string>\n{\nWORDS};"),
        ("go", "package w\nvar W = []string{WORDS}"),
        ("java", "class A { static final List<String> W = List.of(WORDS); }"),
        ("js", "// Fruit\nexport const w = shuffle(7, [WORDS,]);"),
        ("kt", "val w = listOf(WORDS)"),
        ("lua", '-- x = {"fig"}\nreturn {WORDS}'),
        ("php", "<?php $w = array(WORDS);"),
        ("py", 'W = """\napple lemon\ncafé""".split()'),
        ("r", "w <- c(WORDS)"),
        ("rs", "const W: [&str; 3] = [WORDS];"),
        ("toml", "w = [WORDS]"),
        ("pl", "apple\nlemon\ncafé\n"),
        ("json", '{"apple": "a fruit", "lemon": "a sour one", "café": "an inn"}'),
        ("json", '{"apple": {"is": "a fruit"}, "lemon": {"is": "so too"}, "café": {}}'),
        ("json", '{"1": "apple", "2": "lemon", "3": "café"}'),
        ("json", '{"apple": 0, "lemon": 1, "café": 2}'),
        ("jsonl", '{"word": "apple"}\n{"word": "lemon"}\n\n{"word": "café"}\n'),
        ("yaml", "apple: a fruit\nlemon: a sour one\ncafé: an inn\n"),
    ],
)
def test_the_ending_names_the_language(read, ending, code):
    found = read(code.replace("WORDS", '"apple", "lemon", "café"'), ending=ending)
    assert (found.words, found.counts) == (WORDS, None)


@pytest.mark.parametrize(
    "content", ['{"fig": "feige", "oak": "eiche"}', '{"fig": ["a"], "oak": ["b"]}']
)
def test_an_object_with_two_readings_needs_a_key(read, content):
    with pytest.raises(MelbotError, match="#1"):
        read(content)
    assert read(content, "1").words == ("fig", "oak")


def test_the_fields_of_a_record_are_no_words(read):
    with pytest.raises(MelbotError, match="holds no array of words"):
        read('{"name": "my list", "words": "fig oak"}')


@pytest.mark.parametrize("literal", ["{'fig': 3, 'plum': 1.5}", "[('fig', 3), ('plum', 1.5)]"])
def test_counts_in_a_program(read, literal):
    assert read(f"COUNTS = {literal}\n").weights() == {"fig": 3, "plum": 1.5}


@pytest.mark.parametrize("content", TWO_LISTS.values(), ids=TWO_LISTS)
def test_a_key_picks_one_of_several_lists(tmp_path, content):
    path = tmp_path / "lists"
    path.write_text(content)
    with pytest.raises(MelbotError, match="several lists") as caught:
        read_words(path, skip_invalid=True)
    offered = re.findall(r"^  (\S+)  \('(\w+)'", str(caught.value), re.MULTILINE)
    assert [(len(read_words(key)), word) for key, word in offered] == [(3, "aalii"), (2, "apple")]
    picked = read_words(f"{path}#solutions")
    assert (picked.words, picked.notices) == (("apple", "lemon"), ())
    with pytest.raises(MelbotError, match=r"(?s)several lists.*guesses.*solutions"):
        read_words(f"{path}#answers")


def test_a_short_key_must_name_one_list(tmp_path):
    path = tmp_path / "lists.json"
    path.write_text('{"en": {"all": ["fig"]}, "de": {"all": ["feige"]}, "n": {"fig": 3}}')
    with pytest.raises(MelbotError, match=r"(?s)several lists.*#en\.all.*#de\.all"):
        read_words(f"{path}#all")
    assert read_words(f"{path}#de.all").words == ("feige",)
    assert read_words(f"{path}#n").weights() == {"fig": 3}


def test_an_array_at_the_top_outranks_deeper_ones(read):
    assert read('{"about": {"tags": ["fruit"]}, "words": ["fig"]}').words == ("fig",)


def test_a_file_may_have_a_hash_in_its_name(tmp_path):
    (tmp_path / "list").write_text('{"1": ["fig"], "2": ["plum"], "c#": ["lime"]}')
    (tmp_path / "list#1").write_text('{"a": ["pear"]}')
    keys = {"1": "pear", "2": "plum", "1#a": "pear", "c#": "lime"}
    assert {key: read_words(f"{tmp_path}/list#{key}")[0] for key in keys} == keys


@pytest.mark.parametrize("content", ["fig\n", '["fig"]', "[fig]", '{"fig": 3}', "fig,3\n"])
def test_a_key_is_never_ignored(tmp_path, content):
    (tmp_path / "list").write_text(content)
    with pytest.raises(MelbotError, match="has no column 'all'"):
        read_words(f"{tmp_path}/list#all")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('W = ["fig", "lime", "apple" "lemon"]', "item 3: '… (not in quotes)'"),
        ('const W = ["fig", ...more]', "item 2: '… (not in quotes)'"),
        ('const W = ["fig", "ice cream"]', "item 2: 'ice cream' is not a word"),
        ('\nconst W = ["fig", "plum", "li', "ends before its last ]"),
        ('W = ["fig"]\nW += ["plum"]', "list.txt#W-2"),
        ('W = ["fig"] + ["plum"]', "list.txt#W-2"),
        ('W = ["fig"].concat(["plum"])', "list.txt#W-2"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(MelbotError, match=re.escape(message)):
        read(content)


words = st.lists(st.text("abcéñ", min_size=1, max_size=6), min_size=1, max_size=6, unique=True)
lists = st.dictionaries(st.text("abcXY_", min_size=1, max_size=4), words, min_size=1, max_size=4)
spellings = st.sampled_from([repr, ascii, json.dumps, lambda words: repr(tuple(words))])


@given(lists, spellings, st.sampled_from(["{} = {}\n", "export const {}: T[] = {};", "{}={},"]))
def test_each_declared_list_comes_back(tmp_path_factory, lists, spell, form):
    path = tmp_path_factory.getbasetemp() / "declared"
    path.write_text("".join(form.format(key, spell(lists[key])) for key in lists), "utf-8")
    assert {key: list(read_words(f"{path}#{key}")) for key in lists} == lists


@given(st.sampled_from([*ONE_LIST.values()]), st.integers(0, 200), st.text("\"'`\\[](){}:,=/#\n"))
@settings(max_examples=150)
def test_damaged_code_gives_words_or_our_error(read, content, at, splinter):
    try:
        assert read(content[:at] + splinter + content[at:])
    except MelbotError as error:
        assert "list.txt" in str(error)
