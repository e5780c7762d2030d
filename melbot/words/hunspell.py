"""Hunspell's dictionaries: a count, then on each line a stem and the flags of its affixes."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes
from melbot.text import counted, quoted
from melbot.words.decoding import is_encoding
from melbot.words.entries import Entries
from melbot.words.plain import Lines

# Flags follow a slash that is not escaped. Notes on grammar follow a tab, or look like `po:noun`.
_AFTER_STEM = re.compile(r"(?<!\\)/|\t|\s\w\w:")
_FLAGS = re.compile(r"/(\S+)")
_FLAGGED = re.compile(r"[^\W\d][^\s/]*/\S")
_MAX_AFFIX_BYTES = 64 * MIB
# The settings that each name a flag for entries which are no words by themselves.
_NO_WORD = ("FORBIDDENWORD", "NEEDAFFIX", "PSEUDOROOT", "ONLYINCOMPOUND")
_SETTING = re.compile(rf"^[ \t]*(FLAG|AF|{'|'.join(_NO_WORD)})[ \t]+(\S+)", re.MULTILINE | re.ASCII)
_SET = re.compile(rb"(?:^|\xef\xbb\xbf)[ \t]*SET[ \t]+([!-~]+)", re.MULTILINE)
_PYTHON_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}
# What one flag looks like, by the setting FLAG. Otherwise it is one character.
_ONE_FLAG = {"long": "..", "num": "[0-9]+"}


class Affixes(NamedTuple):
    """What the affix file says of the dictionary beside it. `aliases` number sets of flags."""

    encoding: str | None = None
    one_flag: str = "."
    aliases: Mapping[str, str] = {}
    no_word: frozenset[str] = frozenset()

    def is_word_alone(self, flags: str) -> bool:
        return self.no_word.isdisjoint(re.findall(self.one_flag, self.aliases.get(flags, flags)))


def read_affixes(dictionary: PathLike, encoding: str | None) -> Affixes:
    """Those of `NAME.aff` beside `NAME.dic`, if any. A given `encoding` outranks its own."""
    stem, suffix = os.path.splitext(dictionary)  # noqa: PTH122, as Path refuses some names
    path = Path(stem + (".AFF" if suffix.isupper() else ".aff"))
    if suffix.lower() != ".dic" or not path.is_file():
        return Affixes(encoding)
    content = read_bytes(path, _MAX_AFFIX_BYTES)
    if encoding is None and (declared := _SET.search(content)):
        name = declared[1].decode()
        encoding = _PYTHON_NAMES.get(name.lower(), name)
        if not is_encoding(encoding):
            raise MelbotError(f"{path}: the encoding {quoted(name)} is unknown; give --encoding")
    # Its comments are often in another encoding.
    text = content.removeprefix(BOM_UTF8).decode(encoding or "cp1252", "replace")
    settings = _SETTING.findall(text)
    aliases = [value for name, value in settings if name == "AF"][1:]  # The first is their number.
    return Affixes(
        encoding,
        _ONE_FLAG.get(dict(settings).get("FLAG", ""), "."),
        {str(number): flags for number, flags in enumerate(aliases, 1)},
        frozenset(value for name, value in settings if name in _NO_WORD),
    )


def is_hunspell(lines: Lines, file: str) -> bool:
    """Under another name than *.dic it takes many flags: a lone `and/or` is no stem."""
    first, *rest = lines.sample() or [""]
    if not rest or not first.split()[0].isdecimal():
        return False
    flagged = sum(bool(_FLAGGED.match(line.strip())) for line in rest)
    is_named = file.lower().endswith(".dic") and (flagged or first.strip().isdecimal())
    return bool(is_named) or (flagged > 1 and 3 * flagged >= len(rest))


def read_hunspell(lines: Lines, affixes: Affixes, entries: Entries) -> None:
    entries.note(
        "this is a Hunspell dictionary, so its words are stems, without the forms that its "
        "affix file makes of them"
    )
    left_out = []
    for number, line in lines.after(1).numbered():
        if line.startswith(("\t", "/")):  # Those are its comments.
            continue
        stem = _AFTER_STEM.split(line, maxsplit=1)[0]
        flags = _FLAGS.match(line, len(stem))
        if flags is None or affixes.is_word_alone(flags[1]):
            entries.add(number, stem)
        else:
            left_out.append(stem)
    if left_out:
        entries.note(
            f"left out {counted(len(left_out), 'entry', 'entries')} that the affix file allows "
            f"only as part of a word or not at all, such as {quoted(left_out[0])}"
        )
