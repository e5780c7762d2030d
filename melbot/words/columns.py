"""Which of a table's columns holds the words, and which their counts."""

import re
from typing import NamedTuple

from melbot.core.errors import MelbotError
from melbot.text import one_line, quoted
from melbot.words.counts import is_numeric, names_counts
from melbot.words.entries import Entries, as_word, unquoted
from melbot.words.letters import Alphabet
from melbot.words.plain import WORD_LABELS, label

INDEX_LABELS = frozenset({"rank", "index", "id", "no", "number", "length"})
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})?|\d{4}\.\d\d?\.\d\d?")
_COLUMNS_SHOWN = 10
_CELLS_SHOWN = 3


class Column(NamedTuple):
    """Its place from 0, its heading in lower case or "", and its cells in the first rows."""

    at: int
    name: str
    cells: list[str]

    def words(self, alphabet: Alphabet) -> list[str]:
        return [word for cell in self.cells if (word := as_word(cell, alphabet))]

    def is_mostly_words(self, alphabet: Alphabet) -> bool:
        return 2 * len(self.words(alphabet)) > len(self.cells)

    def is_mostly_numbers(self) -> bool:
        return 2 * sum(map(is_numeric, self.cells)) > len(self.cells)

    def is_mostly_phrases(self) -> bool:
        return 2 * sum(" " in cell for cell in self.cells) > len(self.cells)

    def is_rank(self, rows: int) -> bool:
        """Whether it rises from 0 or 1 over so many rows. Invalid ones may have left gaps."""
        digits = [cell.rstrip(".") for cell in self.cells if is_numeric(cell)]
        numbers = [int(text) for text in digits if text.isdecimal()]
        rising = numbers == sorted(set(numbers))
        return 0 < len(numbers) == len(self.cells) and rising and numbers[-1] <= 2 * rows


class Table(NamedTuple):
    """What the first lines of a file show. Its `columns` were taken from so many `rows`."""

    delimiter: str
    heading_lines: int
    columns: list[Column]
    rows: int
    has_numbers: bool

    def of_words(self, alphabet: Alphabet) -> list[Column]:
        return [column for column in self.columns if column.is_mostly_words(alphabet)]


def columns_of(body: list[list[str]], names: list[str], width: int) -> list[Column]:
    names = names + [""] * (width - len(names))
    return [
        Column(at, name, [unquoted(row[at]) if at < len(row) else "" for row in body])
        for at, name in enumerate(names)
    ]


def word_column(table: Table, key: str | None, entries: Entries) -> Column:
    """The column that `key` picks, or else one named like `word`, or else the only one of words."""
    if key is not None:
        return _picked(table, key, entries)
    if not table.has_numbers:
        named = [column for column in table.columns if column.name in WORD_LABELS]
        if not named:
            raise unnamed(table, entries)
        return min(named, key=lambda column: column.name not in ("word", "words"))

    def fit(column: Column) -> tuple[bool, ...]:
        is_named = column.name in WORD_LABELS and bool(column.words(entries.alphabet))
        numbers = all(map(is_numeric, column.cells))  # With symbols, those are words too.
        spoken_for = numbers and (names_counts(column.name) or column.is_rank(table.rows))
        return is_named, column.is_mostly_words(entries.alphabet), not numbers, not spoken_for

    best = max(table.columns, key=fit)
    if best.name not in WORD_LABELS and _has_rival(best, table, entries.alphabet):
        raise _undecided("has several columns of words", table, entries)
    return best


def count_column(table: Table, words: Column, alphabet: Alphabet) -> Column | None:
    """The column named like `count`, or else the first of numbers that do not number the rows."""
    others = [column for column in table.columns if column is not words and table.has_numbers]
    if named := [column for column in others if names_counts(column.name)]:
        return named[0]
    numbers = [
        column
        for column in others
        if column.is_mostly_numbers()
        and column.name not in INDEX_LABELS
        and not any(map(_DOTTED_DATE.fullmatch, column.cells[:1]))
        and not (column.at < words.at and column.is_rank(table.rows))
    ]
    texts = [column for column in table.of_words(alphabet) if not column.is_mostly_numbers()]
    is_mixed = any(column.at < words.at for column in texts) or _has_rival(words, table, alphabet)
    if numbers and is_mixed and words.name not in WORD_LABELS:
        # Such a table has numbers of any kind, as dates are. Only `fig noun 35` is plain enough.
        is_plain = len(numbers) == 1 and not numbers[0].name and numbers[0].at > words.at
        return numbers[0] if is_plain else None
    return numbers[0] if numbers else None


def _has_rival(column: Column, table: Table, alphabet: Alphabet) -> bool:
    """Whether another column could be the list. One that only repeats a word cannot."""
    own = len(set(column.words(alphabet)))
    return any(
        len(set(other.words(alphabet))) > (1 if other.is_mostly_words(alphabet) else own)
        for other in table.columns
        if other is not column and not other.is_mostly_numbers()
    )


def _picked(table: Table, key: str, entries: Entries) -> Column:
    by_number = [column for column in table.columns if str(column.at + 1) == key]
    fitting = by_number or [column for column in table.columns if column.name == label(key)]
    if len(fitting) != 1:
        trouble = "several columns" if fitting else "no column"
        raise _undecided(f"has {trouble} {quoted(key)}", table, entries)
    return fitting[0]


def unnamed(table: Table, entries: Entries) -> MelbotError:
    return _undecided("is a table with no heading like 'word'", table, entries)


def _undecided(trouble: str, table: Table, entries: Entries) -> MelbotError:
    """An error that lists the columns which hold any word, each with the key that picks it."""
    names = [column.name for column in table.columns]
    offered = [column for column in table.columns if column.words(entries.alphabet)]
    lines = [f"{entries.file} {trouble}. Pick a column by its heading or number:"]
    for column in (offered or table.columns)[:_COLUMNS_SHOWN]:
        is_handy = as_word(column.name) and names.count(column.name) == 1
        key = column.name if is_handy else column.at + 1
        examples = ", ".join(map(quoted, list(dict.fromkeys(column.cells))[:_CELLS_SHOWN]))
        lines.append(one_line(f"  {entries.path}#{key}  ({examples})"))
    if len(offered) > _COLUMNS_SHOWN:
        lines.append(f"  and {len(offered) - _COLUMNS_SHOWN:,} more")
    return MelbotError("\n".join(lines))
