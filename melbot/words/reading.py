"""The one reader of word lists: it finds a file's format, and hands the file to that format."""

import json
import os
import re
from typing import Any

from melbot.core.errors import MelbotError
from melbot.files import PathLike
from melbot.words.decoding import check_encoding, read_text
from melbot.words.documents import parse_json, parse_yaml, read_document
from melbot.words.hunspell import affix_encoding, is_hunspell, read_hunspell
from melbot.words.letters import Alphabet, is_word
from melbot.words.lines import content_lines, only_items
from melbot.words.list_file import MAX_BYTES, ListFile
from melbot.words.source_code import declarations
from melbot.words.tables import read_lines
from melbot.words.word_list import BUILT_IN, WordList, built_in_words, is_built_in

# What shows YAML in a file whose ending says nothing: a key above a list, or a record.
_YAML = r"(?m)^ *[\w-]+: *(?:\[|\n *- )|^ *- \w+: .*\n +\w+: "
# The fields that a Markdown page may have on top, and the fences around a list copied from one.
_MARKDOWN = r"(?m)^(?:\A---\n[\w-]+:.*\n(?:.*\n){0,99}?---\n(?=\s*\S)|```.*)"
# A first line such as `[fruit]` with more lines after it is a title.
_JSON_START = r"\s*(?:\{|\[(?![^\n\"'\]]*\][^\S\n]*\n\s*\S))"
# A flat array that is not JSON: that of a program, or a plain list in brackets.
_LOOSE_ARRAY = r"\s*\[[^][{}]*\];?\s*"


def read_words(
    source: PathLike,
    *,
    header: bool | None = None,
    skip_invalid: bool = False,
    language: str | None = None,
    symbols: bool = False,
    no_names: bool = False,
    encoding: str | None = None,
) -> WordList:
    """The words of a file, of standard input (`"-"`), or of a built-in list.

    The built-in lists are named in `BUILT_IN`, or like `"codes-4x6"`, `"codes-4-of-rgbyop"` and
    `"distinct-4-of-0123456789"`: all rows of 4 pegs, in 6 colours or in those symbols. Codes have
    up to 15 pegs in up to 26 colours. A built-in name wins over a file of that name; `"./english"`
    or a `Path` means the file.

    `"FILE#key"` picks one of a file's lists, or a table's column by its heading or number. Columns
    count from 1. A nested key such as `en.solutions` may be cut to `solutions`, if that is unique.

    header        whether the first line is a title or header. By default it is one if its shape
                  differs from the rest, as `Top 500` does above words, and `Fruit` does not
    skip_invalid  passes over lines that are not words, which otherwise raise `MelbotError`. Of
                  several words on a line, just the invalid entry goes, unless the line has signs
                  of code or prose, such as `=`, a bracket or a full stop
    language      a code such as `"tr"`, which says what a letter is
    symbols       whether digits and signs are letters too. Spaces, quotes and `_#,;|[]{}` never are
    no_names      leaves out entries that have a capital letter
    encoding      that of a file which is not evidently Unicode; by default chardet guesses it

    Whatever was dropped or guessed is in the result's `notices`. Duplicates are dropped, and their
    counts are added up. The file's ending says which of these formats it has. With an ending such
    as `.txt`, or none, its content does.

    plain list    one word to a line, or several between spaces, tabs, commas, semicolons or `|`.
                  A `#` starts a comment, and a word may follow a bullet, as in Markdown
    table         `word,count` with any of those separators, and with other columns too. One of
                  single words alone is a plain list, unless it has a key or the heading `word`.
                  With a key, `#1` is a cell and no comment. Empty cells are passed over
    JSON, YAML    `["fig"]`, `{"fig": 3}`, `{"fig": "a fruit"}`, or an object that holds such lists.
                  `[["fig", 3]]`, `[{"word": "fig", "count": 3}]` and JSON Lines are tables.
                  An object's keys are its column 1
    source code   `const WORDS = ['fig'];` in any language that Pygments knows. It is never run
    Hunspell      the stems of a `.dic` file, without their inflected forms. The `.aff` file beside
                  it gives the encoding, and tells which entries are no words alone

    The counts are the column whose whole heading is like `count`, `word_frequency` or `weight`.
    Without headings, they are the only numbers that are no ranks, dates or lengths. `1,234.5`,
    `1.234,5`, `1 234` and `1.2e3` are all read. The whole column decides what `.` and `,` mean; if
    it fits both readings, they separate thousands. An empty count is 0, and a last row `Total` that
    holds the sum is dropped.

    With `symbols` a number may be a word. A table of counts then needs a header, unless it has just
    two columns and its cells differ in length. A title needs `header=True`, and whole numbers in
    JSON and source code need no quotes.

    >>> read_words("english")
    <WordList 'english': 5,500 words>
    """
    alphabet = Alphabet(language, symbols)
    check_encoding(encoding)
    if is_built_in(source):
        return _built_in(source, alphabet)
    file = ListFile(source, alphabet, header, skip_invalid, no_names, encoding)
    if not (file.ending or file.path == "-" or os.path.lexists(file.path)):  # A misspelt name?
        raise MelbotError(
            f"cannot read {source}: there is no such file; the built-in lists are "
            f"{', '.join(BUILT_IN)}, and codes such as codes-4x6 and distinct-4-of-0123456789"
        )
    file.encoding = encoding or affix_encoding(file)
    text, file.notices = read_text(file.path, MAX_BYTES, file.encoding)
    file.check_size(text.count("\n", 0, -1) + 1, "lines")
    try:
        return _read(text, file)
    except RecursionError:
        raise file.error(" is nested too deeply") from None


def _read(text: str, file: ListFile) -> WordList:
    if not isinstance(document := _parsed(text, file), str):
        return read_document(document or [], file)
    lines = content_lines(document, file)
    if not lines.texts:
        raise file.error(" holds no words")
    if not file.key and is_hunspell(lines, file):
        return read_hunspell(lines, file)
    return read_lines(only_items(lines, file), file)


def _parsed(text: str, file: ListFile) -> Any:
    """The arrays and objects of a file that has any, or else its text."""
    if not any(sign in text for sign in "-:`[({"):  # The usual list is spared the searches below.
        return text
    text = re.sub(_MARKDOWN, lambda found: "\n" * found[0].count("\n"), text)
    if file.ending in (".yaml", ".yml") or (
        file.ending in ("", ".txt") and re.search(_YAML, text[:2000])
    ):
        return parse_yaml(text, file)
    as_json = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", text)  # People put remarks in it.
    if not re.match(_JSON_START, as_json):
        return declarations(text, file) or text
    file.check_size(text.count(",") + 1, "entries")
    try:
        return parse_json(as_json, file.ending)
    except json.JSONDecodeError as error:
        if not re.fullmatch(_LOOSE_ARRAY, as_json):
            raise file.error(f" is not valid JSON: {error}") from error
    file.ending = ""
    is_code = re.search("['\"]", as_json)
    return declarations(f"words = {as_json}", file) if is_code else re.sub("[][]", "", as_json)


def _built_in(name: str, alphabet: Alphabet) -> WordList:
    words = built_in_words(name, alphabet)
    has_symbols = not all(map(is_word, words))
    hidden = f"{name}: took the built-in list; write ./{name} for the file of that name"
    notices = (hidden,) * os.path.isfile(name)  # noqa: PTH113, as Path may raise
    return WordList(words, name, notices, alphabet=alphabet.given(None, has_symbols))
