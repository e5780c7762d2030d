"""Word lists in JSON and in source code, where one file may hold several."""

import json
import re
from collections.abc import Iterator
from typing import Any

from melbot.core.errors import MelbotError
from melbot.text import counted, one_line, quoted
from melbot.words.counts import Record, add_records, names_counts
from melbot.words.entries import Entries, shown
from melbot.words.plain import WORD_LABELS, content_lines, label, read_plain
from melbot.words.source_code import declarations

# A first line such as `[fruit]` with more lines after it is a title.
_JSON_START = re.compile(r"\s*(?:\{|\[(?![^\n\"'\]]*\][^\S\n]*\n\s*\S))")
_REMARK = re.compile(r"^[ \t]*(?:#|//|```).*", re.MULTILINE)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_ARRAY_LITERAL = re.compile(r"(\s*)\[([^][{}]*)\];?\s*")
_MAX_DEPTH = 6
_KEYS_SHOWN = 10

# The arrays and objects of a file by their keys, such as `solutions` or `en.solutions`.
Named = dict[str, Any]


def json_text(text: str) -> str | None:
    """`text` with its comment lines and Markdown's fences blanked, if it is meant as JSON."""
    if "[" not in text and "{" not in text:
        return None
    text = _REMARK.sub("", text)
    return text if _JSON_START.match(text) else None


def read_json(text: str, entries: Entries, key: str | None) -> None:
    entries.check_size(text.count(",") + 1, "entries")
    try:
        document = json.loads(text)
    except (RecursionError, ValueError) as error:
        # A flat array that is not JSON is source code, or without quotes a plain list in brackets.
        if not (array := _ARRAY_LITERAL.fullmatch(text)):
            raise _not_json(error, entries.name) from error
        if not array[2].lstrip().startswith(("'", '"')):
            check_no_key(key, entries)
            return read_plain(content_lines(array[1] + array[2]), entries)
        document = declarations(f"array = {array[1]}[{array[2]}]", entries).get("array", [])
    if isinstance(document, list):
        check_no_key(key, entries)
        return _add(document, entries)
    named = dict(_nested(document))
    # An array at the top outranks those deeper down, such as the tags among the file's own data.
    lists = [name for name, value in document.items() if isinstance(value, list)]
    lists = lists if len(lists) == 1 and key is None else _lists(named) or lists
    return _add(chosen_list(named, lists, key, entries) if lists or key else document, entries)


def read_source_code(text: str, entries: Entries, key: str | None) -> bool:
    """Take the list that `text` declares. False if it declares none."""
    declared = declarations(_FENCE.sub("", text) if "```" in text else text, entries)
    named = dict(_nested(declared))
    lists = _lists(named) or [name for name, value in declared.items() if _is_numbers(value)]
    if lists:
        _add(chosen_list(named, lists, key, entries), entries)
    return bool(lists)


def check_no_key(key: str | None, entries: Entries) -> None:
    if key is not None:
        raise MelbotError(f"{entries.file} holds no lists by name: leave out {quoted('#' + key)}")


def _nested(document: dict[str, Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    for key, value in document.items():
        if isinstance(value, list | dict):
            yield ".".join((*above, key)), value
        if isinstance(value, dict) and len(above) < _MAX_DEPTH:
            yield from _nested(value, (*above, key))


def _lists(named: Named) -> list[str]:
    """The keys of the arrays that may hold words."""
    return [
        key
        for key, value in named.items()
        if isinstance(value, list) and any(isinstance(_word_and_count(v)[0], str) for v in value)
    ]


def _is_numbers(value: Any) -> bool:
    """Whether it holds counts under their words, or numbers that may be words themselves."""
    numbers = value.values() if isinstance(value, dict) else value
    return all(isinstance(number, int | float) for number in numbers)


def chosen_list(named: Named, lists: list[str], key: str | None, entries: Entries) -> Any:
    """The list that `key` names, in full or by its last parts. Without a key, the only one."""
    if key is None and len(lists) == 1:
        entries.note(f"took the words from the array {quoted(lists[0])}")
        return named[lists[0]]
    fitting = [key] if key in named else [name for name in lists if name.endswith(f".{key}")]
    if key is not None and len(fitting) == 1:
        return named[fitting[0]]
    if not lists:
        check_no_key(key, entries)
    if key is None or fitting:
        lists, trouble = fitting or lists, "holds several lists"
    else:
        trouble = f"has no list {quoted(key)}"
    raise MelbotError(f"{entries.file} {trouble}. {_choices(named, lists, entries.path)}")


def _choices(named: Named, lists: list[str], path: str) -> str:
    """Of many, the longest: a program has short arrays for much else."""
    longest = sorted(lists, key=lambda key: -len(named[key]))[:_KEYS_SHOWN]
    sizes = {key: counted(len(named[key]), "entry", "entries") for key in longest}
    lines = [one_line(f"  {path}#{key[:100]}  ({size})") for key, size in sizes.items()]
    more = [f"  and {len(lists) - len(longest):,} more"] if len(lists) > len(longest) else []
    return "\n".join(["Pick one by its key:", *lines, *more])


def _add(found: list[Any] | dict[str, Any], entries: Entries) -> None:
    """Add an array of words, or an object of words and their counts."""
    entries.unit = "item"
    items = found if isinstance(found, list) else [list(pair) for pair in found.items()]
    add_records(list(_records(items, entries)), entries)


def _not_json(error: Exception, name: str) -> MelbotError:
    if not isinstance(error, json.JSONDecodeError):
        return MelbotError(f"{name} is JSON too deep, or with too long a number")
    place = f"line {error.lineno}, column {error.colno}"
    return MelbotError(f"{name}, {place}: this is not valid JSON: {error.msg}")


def _records(items: list[Any], entries: Entries) -> Iterator[Record]:
    for place, item in enumerate(items, 1):
        word, count = _word_and_count(item)
        is_number = type(word) is int
        if isinstance(word, str) or (is_number and entries.alphabet.symbols):
            yield place, str(word), count.strip() if isinstance(count, str) else count
        else:
            advice = "; a number needs --symbols" if is_number else ""
            entries.refuse(place, f"{shown(item)} is not a word in quotes{advice}")


def _word_and_count(item: Any) -> tuple[Any, Any]:
    if isinstance(item, list) and len(item) == 2:
        return item[0], item[1]
    if isinstance(item, dict):
        fields = {label(key): value for key, value in item.items()}
        words = (fields[key] for key in sorted(fields, key="word".__ne__) if key in WORD_LABELS)
        counts = (fields[key] for key in fields if names_counts(key))
        return next(words, None), next(counts, fields.get("weight"))
    return item, None
