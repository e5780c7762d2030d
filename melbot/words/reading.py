"""The one reader of word lists: it finds a file's format, and hands the file to that format."""

import os
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes, source_name, split_key
from melbot.words.bullets import (
    bulleted_list,
    is_bulleted,
    refuse_records,
    with_bullets_for_brackets,
    without_front_matter,
)
from melbot.words.decoding import check_encoding, decode
from melbot.words.entries import Entries
from melbot.words.hunspell import is_hunspell, read_affixes, read_hunspell
from melbot.words.json_lists import check_no_key, json_text, read_json, read_source_code
from melbot.words.letters import Alphabet, is_word
from melbot.words.plain import (
    Lines,
    content_lines,
    read_plain,
    skip_title,
    with_definitions_beside,
    without_heading,
)
from melbot.words.tables import (
    find_table,
    is_empty_table,
    note_columns,
    note_numbered_comments,
    read_table,
    table_lines,
    with_whole_cells,
)
from melbot.words.word_list import BUILT_IN, WordList, built_in_words, is_built_in

MAX_BYTES = 64 * MIB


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
    encoding      that of a file which is not evidently Unicode; by default Windows-1252. With a
                  chardet before 7.4.3, such as Colab's, all files but UTF-8 need it

    Whatever was dropped or guessed is in the result's `notices`. Duplicates are dropped, and their
    counts are added up. These formats are read:

    plain list    one word to a line, or several between spaces, tabs, commas, semicolons or `|`.
                  A `#` starts a comment, and a word may follow a bullet, as in Markdown or YAML
    table         `word,count` with any of those separators, and with other columns too. One of
                  single words alone is a plain list, unless it has a key or the heading `word`.
                  With a key, `#1` is a cell and no comment, and empty cells are passed over
    JSON          `["fig"]`, `{"fig": 3}`, `[["fig", 3]]`, `[{"word": "fig", "count": 3}]`, or an
                  object that holds such arrays. `weight` will do for `count`
    source code   `const WORDS = ['fig'];` in JavaScript, TypeScript or Python, which is never run
    Hunspell      the stems of a `.dic` file, without their inflected forms. The `.aff` file beside
                  it gives the encoding, and tells which entries are no words alone

    The counts are the column named like `count` or `frequency`, or else the first of numbers that
    are no ranks. If there are several columns of words, head the counts `count`. `1,234.5`,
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
    file, key = split_key(source)
    content, affixes = _content(file), read_affixes(file, encoding)
    text, notices = decode(content, source_name(file), affixes.encoding)
    entries = Entries(os.fspath(file), key, notices, skip_invalid, no_names, alphabet, encoding)
    entries.check_size(text.count("\n") + (not text.endswith("\n")), "lines")
    if document := json_text(text):
        read_json(document, entries, key)
    elif not read_source_code(text, entries, key):
        text = with_whole_cells(text)
        lines = content_lines(text)
        if is_hunspell(lines, entries.path):
            check_no_key(key, entries)
            read_hunspell(lines, affixes, entries)
        else:
            _read_lines(text, lines, key, entries, header)
    return entries.word_list()


def _built_in(name: str, alphabet: Alphabet) -> WordList:
    words = built_in_words(name, alphabet)
    has_symbols = not all(map(is_word, words))
    hidden = f"{name}: took the built-in list; write ./{name} for the file of that name"
    notices = (hidden,) if os.path.isfile(name) else ()  # noqa: PTH113, as Path may raise
    return WordList(words, name, notices, alphabet=alphabet.given(None, has_symbols))


def _content(source: PathLike) -> bytes:
    try:
        return read_bytes(source, MAX_BYTES)
    except MelbotError as error:
        # Perhaps a name was misspelt.
        if isinstance(error.__cause__, FileNotFoundError) and not Path(source).suffix:
            names = (
                f"{', '.join(BUILT_IN)}, and codes such as codes-4x6 and distinct-4-of-0123456789"
            )
            raise MelbotError(f"{error}; the built-in lists are {names}") from error
        raise


def _read_lines(
    text: str, lines: Lines, key: str | None, entries: Entries, header: bool | None
) -> None:
    if key is None:
        note_numbered_comments(text, entries)
    elif not is_bulleted(with_bullets_for_brackets(lines)):
        lines = table_lines(text)
    lines = without_front_matter(lines, entries, header)
    refuse_records(lines, entries)
    if is_bulleted(items := with_bullets_for_brackets(lines)):
        lines, key = bulleted_list(items, key, entries, header)
        header = False
    else:
        lines = with_definitions_beside(lines)
    if table := find_table(lines, key, header, entries.alphabet):
        read_table(lines, table, key, entries, header)
    elif header is not False and is_empty_table(lines):
        without_heading(lines, len(lines.texts), entries, header)
    else:
        lines = skip_title(lines, entries, header)
        read_plain(lines, entries)
        note_columns(lines, entries)
