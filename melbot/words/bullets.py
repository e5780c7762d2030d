"""Lists with a bullet before each word, as in Markdown and YAML."""

import re

from melbot.core.errors import MelbotError
from melbot.text import counted, quoted
from melbot.words.entries import MAX_ENTRIES, Entries, unquoted
from melbot.words.json_lists import chosen_list
from melbot.words.plain import BULLETS, Lines, without_heading

_BULLET = re.compile(rf"\s*(?:[{re.escape(''.join(BULLETS))}]|[0-9]+\))\s+(?=\S)")
_KEY = re.compile(r"(\s*)([^\s:][^:]*):\s*")
_IN_BRACKETS = re.compile(r"(\s*[\w\"'][^:]*:)\s+\[([^][]*)\]\s*")
_FIELD = re.compile(r"[\w-]+:(?:\s|$)")
_RECORD = re.compile(r"( *)- \w+: .*\n\1  \w+: ")
_DOCUMENT_MARKS = ("---", "...")

Section = list[tuple[int, str]]


def without_front_matter(lines: Lines, entries: Entries, header: bool | None) -> Lines:
    """`lines` after the fields that a Markdown page may have on top, between two `---`."""
    top = [line.rstrip() for line in lines.sample()]
    if header is False or top[:1] != ["---"] or "---" not in top[2:-1] or not _FIELD.match(top[1]):
        return lines
    end = top.index("---", 2)
    entries.note(
        f"took lines {lines.numbers[0]} to {lines.numbers[end]} for front matter; "
        "--no-header keeps them"
    )
    return lines.after(end + 1)


def refuse_records(lines: Lines, entries: Entries) -> None:
    for (number, line), following in zip(lines.numbered(), lines.sample()[1:], strict=False):
        if _RECORD.match(f"{line}\n{following}"):
            raise MelbotError(
                f"{entries.file}, line {number}: {quoted(line.strip())} starts a YAML record of "
                "several fields, which is not read. Save the list as JSON or as a table"
            )


def with_bullets_for_brackets(lines: Lines) -> Lines:
    """YAML's lists on one line, written out.

    >>> with_bullets_for_brackets(Lines([7], ["fruit: [fig, plum]"]))
    Lines(numbers=[7, 7, 7], texts=['fruit:', '- fig', '- plum'])
    """
    if not any(": [" in line for line in lines.texts):
        return lines
    written = Lines([], [])
    for number, line in lines.numbered():
        texts = [line]
        if found := _IN_BRACKETS.fullmatch(line):
            items = map(str.strip, found[2].split(",", MAX_ENTRIES))
            texts = [found[1], *(f"- {item}" for item in items if item)]
        written.numbers.extend([number] * len(texts))
        written.texts.extend(texts)
    return written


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
    lines = _as_lines(found)
    if header is not False:
        titles = next(at for at, line in enumerate(lines.texts) if _BULLET.match(line))
        lines = _only_items(without_heading(lines, titles, entries, header), entries)
    return Lines(lines.numbers, list(map(_unbulleted, lines.texts))), key


def _only_items(lines: Lines, entries: Entries) -> Lines:
    """A line without a bullet among the items is a heading or a remark."""
    items = [(number, line) for number, line in lines.numbered() if _BULLET.match(line)]
    if others := [(number, line) for number, line in lines.numbered() if not _BULLET.match(line)]:
        number, line = others[0]
        entries.note(
            f"passed over {counted(len(others), 'line')} without a bullet, such as line {number}, "
            f"{quoted(line.strip())}; --no-header keeps such lines"
        )
    return _as_lines(items)


def _as_lines(section: Section) -> Lines:
    return Lines([number for number, _ in section], [line for _, line in section])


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
