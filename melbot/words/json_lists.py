"""Word lists in JSON, and in the array syntax of Python and JavaScript."""

import json
import re
from collections.abc import Iterator
from typing import Any

from melbot.core.errors import MelbotError
from melbot.text import quoted
from melbot.words.entries import Entries, shown
from melbot.words.plain import WORD_LABELS, content_lines, label, read_plain
from melbot.words.tables import COUNT_LABELS, Record, add_records

# A first line such as `[fruit]` with more lines after it is a title.
_JSON_START = re.compile(r"\s*(?:\{|\[(?![^\n\"'\]]*\][^\S\n]*\n\s*\S))")
_REMARK = re.compile(r"^[ \t]*(?:#|//|```).*", re.MULTILINE)
_ARRAY_LITERAL = re.compile(r"(\s*)\[([^][{}]*)\];?\s*")


def json_text(text: str) -> str | None:
    """`text` with its comment lines and Markdown's fences blanked, if it is meant as JSON."""
    if "[" not in text and "{" not in text:
        return None
    text = _REMARK.sub("", text)
    return text if _JSON_START.match(text) else None


def read_json(text: str, entries: Entries) -> None:
    entries.check_size(text.count(",") + 1, "entries")
    try:
        document = json.loads(text)
    except (RecursionError, ValueError) as error:
        # A flat array that is not JSON, as with single quotes, is a plain list in brackets.
        if not (array := _ARRAY_LITERAL.fullmatch(text)):
            raise _not_json(error, entries.name) from error
        read_plain(content_lines(array[1] + array[2]), entries)
    else:
        entries.unit = "item"
        add_records(list(_records(document, entries)), entries)


def _not_json(error: Exception, name: str) -> MelbotError:
    if not isinstance(error, json.JSONDecodeError):
        return MelbotError(f"{name} is JSON too deep, or with too long a number")
    place = f"line {error.lineno}, column {error.colno}"
    return MelbotError(f"{name}, {place}: this is not valid JSON: {error.msg}")


def _records(document: list[Any] | dict[str, Any], entries: Entries) -> Iterator[Record]:
    for place, item in enumerate(_items(document, entries), 1):
        word, count = _word_and_count(item)
        if isinstance(word, str):
            yield place, word, count.strip() if isinstance(count, str) else count
        else:
            entries.refuse(place, f"{shown(item)} is not a word in quotes")


def _items(document: list[Any] | dict[str, Any], entries: Entries) -> list[Any]:
    """The array that holds the words, or the (word, count) pairs of an object."""
    if isinstance(document, list):
        return document
    arrays = [key for key, value in document.items() if isinstance(value, list)]
    if len(arrays) > 1:
        keys = ", ".join(map(quoted, arrays[:5]))
        raise MelbotError(f"{entries.name} holds several lists ({keys}); save the one to use alone")
    if arrays:
        entries.note(f"took the words from the array {quoted(arrays[0])}")
        return document[arrays[0]]
    return [[word, count] for word, count in document.items()]


def _word_and_count(item: Any) -> tuple[Any, Any]:
    if isinstance(item, list) and len(item) == 2:
        return item[0], item[1]
    if isinstance(item, dict):
        fields = {label(key): value for key, value in item.items()}
        words = (fields[key] for key in sorted(fields, key="word".__ne__) if key in WORD_LABELS)
        counts = (fields[key] for key in fields if any(part in key for part in COUNT_LABELS))
        return next(words, None), next(counts, fields.get("weight"))
    return item, None
