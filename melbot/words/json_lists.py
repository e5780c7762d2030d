"""Word lists in JSON, and in the array syntax of Python and JavaScript."""

import json
import re
from typing import Any

from melbot.core.errors import MelbotError
from melbot.text import quoted
from melbot.words.counts import as_count
from melbot.words.entries import Entries
from melbot.words.headings import WORD_LABELS, label
from melbot.words.tables import COUNT_LABELS, add_counted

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


def array_body(text: str) -> str | None:
    """The inside of a flat array that is not JSON, as with single quotes, line for line."""
    match = _ARRAY_LITERAL.fullmatch(text)
    return match[1] + match[2] if match and _fails_as_json(text) else None


def read_json(text: str, entries: Entries) -> None:
    entries.unit = "item"
    items = _items(_parse(text, entries.name), entries)
    places, words, counts = [], [], []
    for place, item in enumerate(items, 1):
        word, count = _word_and_count(item)
        if isinstance(word, str):
            places.append(place)
            words.append(word)
            counts.append(count)
        else:
            entries.refuse(place, f"{_shown(item)} is not a word in quotes")
    if any(count is not None for count in counts):
        add_counted(entries, places, words, [_count_text(count) for count in counts])
    else:
        for place, word in zip(places, words, strict=True):
            entries.add(place, word)


def _parse(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MelbotError(f"{name}, {place}: this is not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise MelbotError(f"{name} is JSON too deep, or with too long a number") from error


def _fails_as_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return True
    return False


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
        return next(words, None), next(counts, None)
    return item, None


def _count_text(count: Any) -> str:
    """A count as a table would hold it. The exponent keeps 1.234 from reading as 1,234."""
    if isinstance(count, float) and as_count(count) is not None:
        return f"{count:.17e}"
    if isinstance(count, str):
        return count.strip()
    return "" if count is None else _shown(count)


def _shown(item: Any) -> str:
    if isinstance(item, list | dict):
        return "an array" if isinstance(item, list) else "an object"
    return json.dumps(item)[:50]
