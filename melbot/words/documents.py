"""Word lists in arrays and objects, as JSON, YAML and source code give them."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from melbot.words.columns import columns_of, names_words, read_rows
from melbot.words.counts import Literal, is_numeric
from melbot.words.entries import word_list
from melbot.words.list_file import ListFile, spread
from melbot.words.word_list import WordList


def parse_json(text: str, ending: str) -> Any:
    if ending in (".jsonl", ".ndjson"):
        text = "[" + re.sub(r"(?<=\S)(?=\s*\n\s*\S)", ",", text) + "]"
    return json.loads(text, parse_int=Literal, parse_float=Literal)


def parse_yaml(text: str, file: ListFile) -> Any:
    import yaml

    try:
        # Any other loader would turn the words `no` and `on` into truth values.
        return yaml.load(text.rstrip("-\n"), yaml.CBaseLoader)
    except yaml.YAMLError as error:
        cause = re.sub(r'\s+(in "<unicode string>", )?', " ", str(error))
        raise file.error(f" is not valid YAML: {cause}") from error


def read_document(document: Any, file: ListFile) -> WordList:
    """Read it as a table. An object's keys are a first column, and a word is a row of one."""
    file.unit = "item"
    if isinstance(document, dict):
        document = _chosen(document, file)
    places = range(1, len(document) + 1)
    if isinstance(document, dict):
        document = [{-1: key} | _fields(value) for key, value in document.items()]
    elif not file.key and set(map(type, document)) == {str}:
        return word_list(file, places, document)
    records = list(map(_fields, document))
    keys = dict.fromkeys(chain.from_iterable(records))

    def row(record: dict[Any, Any]) -> list[str]:
        return list(map(_cell, map(record.get, keys)))

    names = [key if type(key) is str else "" for key in keys]
    if columns := columns_of(names, map(row, spread(records)), file):
        return read_rows(places, map(row, records), columns, file)
    raise file.error(" holds no words")


def _chosen(document: dict[str, Any], file: ListFile) -> Any:
    """The part that the key names, in full or by its end. Without a key, the only list.

    A key that names no part is left to pick a column.
    """
    key, named = file.key, dict(_nested(document, ""))
    fitting = [key] if key in named else [name for name in named if name.endswith(f".{key}")]
    if len(fitting) == 1:
        file.key = ""
        return named[fitting[0]]
    lists = [name for name in named if _may_hold_words(named[name])]
    # An array at the top outranks those deeper down, such as the tags among the file's own data.
    top = [name for name in lists if name in document]
    offered = fitting or (top if len(top) == 1 else lists)
    if not (offered or key) and len(document) < 5:  # So few keys may be the fields of a record.
        if any(type(document[name]) is str for name in filter(names_words, document)):
            raise file.error(" holds no array of words; to take its keys, add #1 to its name")
        offered = list(named) * (len(named) == 1)
    if len(offered) == 1:
        file.note(f"took the words from {offered[0]!r}")
        return named[offered[0]]
    if not offered or key.isdecimal():
        return document
    # The longest come first: a program has short arrays for much else.
    choices = {name: named[name] for name in sorted(offered, key=lambda name: -len(named[name]))}
    raise file.question("holds several lists. Pick one by its key, or the keys by #1:", choices)


def _nested(document: dict[str, Any], above: str) -> Iterator[tuple[str, Any]]:
    """The arrays and objects by their keys, such as `solutions` or `en.solutions`."""
    for key, value in document.items():
        if isinstance(value, list | dict):
            yield above + key, value
        if isinstance(value, dict):
            yield from _nested(value, f"{above}{key}.")


def _may_hold_words(part: Any) -> bool:
    return type(part) is list and any(str in map(type, _fields(item).values()) for item in part)


def _fields(item: Any) -> dict[Any, Any]:
    return item if type(item) is dict else dict(enumerate(item if type(item) is list else [item]))


def _cell(value: Any) -> str:
    """What is neither a string nor a number must not pass for a word."""
    is_text = type(value) is str or (type(value) is Literal and is_numeric(value))
    return value if is_text else "" if value is None else f"{value} (not in quotes)"
