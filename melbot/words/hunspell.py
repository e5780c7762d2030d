"""Hunspell's dictionaries: a count, then on each line a stem and the flags of its affixes."""

import os
import re
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, read_bytes
from melbot.words.entries import Entries
from melbot.words.lines import Lines

# Flags follow a slash that is not escaped. Notes on grammar follow a tab, or look like `po:noun`.
_ENTRY = re.compile(r"(.*?)(?:(?<!\\)/(\S*)|\t|\s\w\w:|$)")
# The settings that each name a flag for entries which are no words by themselves.
_NO_WORD = "FORBIDDENWORD|NEEDAFFIX|PSEUDOROOT|ONLYINCOMPOUND"


class Affixes(NamedTuple):
    """The text of the affix file beside a dictionary, and the encoding of both."""

    text: str
    encoding: str | None

    def values(self, setting: str) -> list[str]:
        return re.findall(rf"(?am)(?:^|\ufeff|ï»¿)[ \t]*(?:{setting})[ \t]+(\S+)", self.text)


def read_affixes(dictionary: PathLike, encoding: str | None) -> Affixes:
    """Those of `NAME.aff` beside `NAME.dic`, if any. A given `encoding` outranks its own."""
    stem, suffix = os.path.splitext(dictionary)  # noqa: PTH122, as Path refuses some names
    path = stem + ".aff"
    if suffix.lower() != ".dic" or not os.path.isfile(path):  # noqa: PTH113
        return Affixes("", encoding)
    content = read_bytes(path, 64 * MIB)
    for name in Affixes(content.decode("latin-1"), None).values("SET"):
        # Python knows microsoft-cp1251 and TIS620-2533 by shorter names.
        encoding = encoding or re.sub("(?i)microsoft-|-2533", "", name)
    try:
        # Its comments are often in another encoding.
        return Affixes(content.decode(encoding or "latin-1", "replace"), encoding)
    except LookupError as error:
        raise MelbotError(f"{path}: {error}; give --encoding") from None


def is_hunspell(lines: Lines, file: str) -> bool:
    """Under another name than *.dic it takes many flags: a lone `and/or` is no stem."""
    text = "\n".join(lines.sample())
    flagged = len(re.findall(r"\n *[^\W\d][^\s/]*/\S", text))
    is_named = file.lower().endswith(".dic")
    has_count = re.match(r"\s*\d+\s" if flagged else r"\s*\d+ *\n", text)
    return bool(has_count) and (is_named or 3 * flagged >= max(text.count("\n"), 4))


def read_hunspell(lines: Lines, affixes: Affixes, entries: Entries) -> None:
    entries.note(
        "this is a Hunspell dictionary, so its words are stems, without the forms that its "
        "affix file makes of them"
    )
    no_word, left_out = set(affixes.values(_NO_WORD)), ""
    # Aliases number sets of flags. The first says how many there are.
    aliases = {str(number): flags for number, flags in enumerate(affixes.values("AF"))}
    one_flag = {"long": "..", "num": "[0-9]+"}.get("".join(affixes.values("FLAG")), ".")
    for number, line in zip(*lines.after(1), strict=True):
        stem, flags = _ENTRY.findall(line)[0]
        if no_word.intersection(re.findall(one_flag, aliases.get(flags, flags))):
            left_out = left_out or stem
        elif stem:  # A comment starts with a tab or a slash.
            entries.add(number, stem)
    if left_out:
        entries.note(f"left out what the affix file allows as no word alone, such as {left_out!r}")
