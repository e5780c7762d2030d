"""Lists with a bullet before each word, as in Markdown and YAML."""

import re

from melbot.text import quoted
from melbot.words.entries import Entries, unquoted
from melbot.words.json_lists import chosen_list
from melbot.words.plain import BULLETS, Lines, without_heading

_BULLET = re.compile(rf"\s*(?:[{re.escape(''.join(BULLETS))}]|[0-9]+\))\s+(?=\S)")
_KEY = re.compile(r"(\s*)([^\s:][^:]*):\s*")
_DOCUMENT_MARKS = ("---", "...")

Section = list[tuple[int, str]]


def is_bulleted(lines: Lines) -> bool:
    """Whether most lines have a bullet, apart from those that give YAML its structure."""
    sample = [line for line in lines.sample() if line.strip() not in _DOCUMENT_MARKS]
    others = [line for line in sample if not _BULLET.match(line)]
    return len(sample) - len(others) > sum(not _KEY.fullmatch(line) for line in others)


def bulleted_list(
    lines: Lines, key: str | None, entries: Entries, header: bool | None
) -> tuple[Lines, str | None]:
    """The lines of the list without their bullets, and `key` if it is left to pick a column."""
    sections = _by_key(lines)
    lists = {name: found for name, found in sections.items() if _has_bullets(found)}
    if others := [found[0] for name, found in sections.items() if name not in lists]:
        number, line = others[0]
        entries.note(f"passed over what is in no list, such as line {number}, {quoted(line)}")
    if len(lists) > 1 or (key is not None and not key.isdecimal()):
        found, key = chosen_list(lists, list(lists), key, entries), None
    else:
        (found,) = lists.values()
    lines = Lines([number for number, _ in found], [line for _, line in found])
    if header is not False:
        titles = next(at for at, line in enumerate(lines.texts) if _BULLET.match(line))
        lines = without_heading(lines, titles, entries, header)
    return Lines(lines.numbers, list(map(_unbulleted, lines.texts))), key


def _by_key(lines: Lines) -> dict[str, Section]:
    """The numbered lines under each key, such as `answers` or `en.answers`."""
    lists: dict[str, Section] = {}
    keys: dict[int, str] = {}  # Those that the line stands under, by their indentation.
    for number, line in lines.numbered():
        if not _BULLET.match(line) and (heading := _KEY.fullmatch(line)):
            depth = len(heading[1])
            keys = {above: key for above, key in keys.items() if above < depth}
            keys[depth] = unquoted(heading[2])
        elif line.strip() not in _DOCUMENT_MARKS:
            lists.setdefault(".".join(keys.values()) or "default", []).append((number, line))
    return lists


def _has_bullets(section: Section) -> bool:
    return any(_BULLET.match(line) for _, line in section)


def _unbulleted(line: str) -> str:
    bullet = _BULLET.match(line)
    return line[bullet.end() :] if bullet else line
