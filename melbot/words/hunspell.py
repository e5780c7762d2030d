"""Hunspell's dictionaries: a count, then on each line a stem and the flags of its affixes."""

import re

from melbot.words.entries import Entries
from melbot.words.plain import Lines

# Flags follow a slash that is not escaped. Notes on grammar follow a tab, or look like `po:noun`.
_AFTER_STEM = re.compile(r"(?<!\\)/|\t|\s\w\w:")
_FLAGGED = re.compile(r"[^\W\d][^\s/]*/\S")


def is_hunspell(lines: Lines, file: str) -> bool:
    """Under another name than *.dic it takes many flags: a lone `and/or` is no stem."""
    first, *rest = lines.sample() or [""]
    if not rest or not first.split()[0].isdecimal():
        return False
    flagged = sum(bool(_FLAGGED.match(line.strip())) for line in rest)
    is_named = file.lower().endswith(".dic") and (flagged or first.strip().isdecimal())
    return bool(is_named) or (flagged > 1 and 3 * flagged >= len(rest))


def read_hunspell(lines: Lines, entries: Entries) -> None:
    entries.note(
        "this is a Hunspell dictionary, so its words are stems, without the forms that its "
        "affix file makes of them"
    )
    for number, line in lines.after(1).numbered():
        if not line.startswith(("\t", "/")):  # Those are its comments.
            entries.add(number, _AFTER_STEM.split(line, maxsplit=1)[0])
