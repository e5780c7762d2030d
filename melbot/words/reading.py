"""The one reader of word lists: it finds a file's format, and hands the file to that format."""

import os
from dataclasses import replace
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes, source_name, split_key
from melbot.words.decoding import decode
from melbot.words.entries import Entries
from melbot.words.hunspell import is_hunspell, read_hunspell
from melbot.words.json_lists import check_no_key, json_text, read_json, read_source_code
from melbot.words.letters import Alphabet
from melbot.words.plain import Lines, content_lines, read_plain, skip_title, without_heading
from melbot.words.tables import find_layout, is_empty_table, read_table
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
) -> WordList:
    """The words of a file, of standard input (`"-"`), or of a built-in list.

    Those are named in `BUILT_IN`, or like `"codes-4x6"`: all rows of 4 pegs in 6 colours.
    A built-in name wins over a file of that name; `"./english"` or a `Path` means the file.
    `"FILE#key"` picks one of the lists in JSON or in source code.
    `header` says whether the first line is a title or header; by default its shape decides.
    `skip_invalid` passes over entries that are not words, which otherwise raise `MelbotError`.
    `language`, such as `"tr"`, says what a letter is; with `symbols`, digits and signs are too.
    `no_names` leaves out entries that have a capital letter.
    Whatever was dropped or guessed is in the result's `notices`.

    >>> read_words("english")
    <WordList 'english': 5,500 words>
    """
    alphabet = Alphabet(language, symbols)
    if is_built_in(source):
        return replace(_built_in(source), alphabet=alphabet)
    file, key = split_key(source)
    text, notices = decode(_content(file), source_name(file))
    entries = Entries(os.fspath(file), key, notices, skip_invalid, no_names, alphabet)
    entries.check_size(text.count("\n") + (not text.endswith("\n")), "lines")
    if document := json_text(text):
        read_json(document, entries, key)
    elif not read_source_code(text, entries, key):
        check_no_key(key, entries)
        _read_lines(content_lines(text), entries, header)
    return entries.word_list()


def _built_in(name: str) -> WordList:
    hidden = f"{name}: took the built-in list; write ./{name} for the file of that name"
    return WordList(built_in_words(name), name, (hidden,) if Path(name).is_file() else ())


def _content(source: PathLike) -> bytes:
    try:
        return read_bytes(source, MAX_BYTES)
    except MelbotError as error:
        # Perhaps a name was misspelt.
        if isinstance(error.__cause__, FileNotFoundError) and not Path(source).suffix:
            names = f"{', '.join(BUILT_IN)}, and codes such as codes-4x6"
            raise MelbotError(f"{error}; the built-in lists are {names}") from error
        raise


def _read_lines(lines: Lines, entries: Entries, header: bool | None) -> None:
    if is_hunspell(lines, entries.path):
        read_hunspell(lines, entries)
    elif layout := find_layout(lines, header, entries.alphabet):
        read_table(lines, layout, entries, header)
    elif header is not False and is_empty_table(lines):
        without_heading(lines, len(lines.texts), entries, header)
    else:
        read_plain(skip_title(lines, entries, header), entries)
