"""Reading rows of cells: which column holds the words, and which their counts."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from operator import itemgetter
from typing import NamedTuple

from melbot.words.counts import is_numeric
from melbot.words.entries import word_list
from melbot.words.list_file import ListFile, mostly
from melbot.words.word_list import WordList

names_words = re.compile(
    '(?i)"?(words?|wordlist|dictionary|vocabulary|term|token|lemma|answers?|guess(es)?'
    '|palabra|mot|wort|parola|palavra)"?[,;\t]*',
).fullmatch
# The whole heading must fit: `letter_count` and `frequency_rank` are no counts.
names_counts = re.compile(
    r"""(?ix) (?!.{80})
    ((word|term|token|total|raw|corpus|usage|abs(olute)?|rel(ative)?|(number|num|no|n)([\W_]*of)?)
      [\W_]*)*
    ((counts?|cnt|n|freqs?|frequenc(y|ies|ia)|occurr?ences?|hits|uses|times|weights?|prob(ability)?
      |anzahl|häufigkeit|frequenz|frequenza|fréquence|frecuencia|frequência|frequentie|aantal
      |частота) [\W\d_]*){1,2}
    (total|raw|pm|per[\W_]*million([\W_]*words)?|in[\W_]*corpus)? \W*"""
).fullmatch
_is_date = re.compile(r"\d\d?\.\d\d?\.\d*|\d{4}\.\d\d?\.\d\d?|20[0-3]\d[01]\d[0-3]\d").fullmatch


class Column(NamedTuple):
    """Its place from 1, its heading or "", a sample of its cells, and the words among those."""

    number: int
    name: str
    cells: list[str]
    words: set[str]
    is_numbers: bool


def columns_of(names: list[str], rows: Iterable[list[str]], file: ListFile) -> list[Column]:
    """Those with a heading or a cell, in a sample of `rows`."""
    return [
        Column(
            number,
            name.lower(),
            cells,
            set(filter(None, map(file.word, cells))),
            mostly(map(is_numeric, filter(None, cells))),
        )
        for number, (name, *cells) in enumerate(zip_longest(names, *rows, fillvalue=""), 1)
        if name or any(cells)
    ]


def read_rows(
    places: Sequence[int], rows: Iterable[list[str]], columns: list[Column], file: ListFile
) -> WordList:
    """Each of the `rows` has a cell for every column, or more."""
    words = _word_column(columns, file)
    counts = _count_column([c for c in columns if c.is_numbers and c is not words], words)
    # Nothing was guessed if the headings or the key account for it.
    if not (counts.name and len(columns) == 2 if counts else file.key or len(columns) == 1):
        beside = f"counts from column {counts.number}" if counts else "no counts"
        file.note(
            f"took words from column {words.number}, and {beside}; the heading 'count' marks "
            "counts, and melbot words writes a list without them"
        )
    # Millions of rows are never kept, since the garbage collector would go through them all.
    pair = itemgetter(words.number - 1, (counts or words).number - 1)
    cells = list(chain.from_iterable(map(pair, rows)))
    return word_list(file, places, cells[::2], cells[1::2] if counts else ())


def _word_column(columns: list[Column], file: ListFile) -> Column:
    """The one that is picked, or headed like `word`, or else the only one that could be meant."""
    if key := file.key.lower():
        fitting = [column for column in columns if key in (str(column.number), column.name)]
        if len(fitting) != 1:
            raise which_column(f"has no column {key!r:.50}, or several", columns, file)
        return fitting[0]
    best, *others = sorted(columns, key=_fitness, reverse=True)
    # A column of a few recurring words holds labels, such as `noun`.
    rivals = [c for c in others if not c.is_numbers and len(c.words) > max(1, len(best.words) / 4)]
    if _claim(best) in map(_claim, rivals):
        raise which_column("has several columns of words", columns, file)
    return best


def _claim(column: Column) -> tuple[bool, bool]:
    """How plainly its heading says that it holds the words."""
    return column.name == "word", bool(column.words and names_words(column.name))


def _fitness(column: Column) -> tuple[object, ...]:
    """With symbols numbers are words too, unless they count something."""
    is_free = not (names_counts(column.name) or _is_rank(column))
    return _claim(column), not column.is_numbers and len(column.words), is_free


def _count_column(numbers: list[Column], words: Column) -> Column | None:
    """The one whose heading says so. Without headings, the only one that could hold counts."""
    if any(column.name for column in numbers):
        named = [column for column in numbers if names_counts(column.name)]
        return min(named, key=lambda column: column.name != "count", default=None)
    lengths = [str(len(word)) for word in words.cells]
    # Numbers before the words are counts only as `uniq -c` writes them. Others are such as dates.
    fitting = [
        column
        for column in numbers
        if (column.number > words.number or words.number == 2)
        and not _is_rank(column)
        and not _is_date(column.cells[0])
        and not (column.cells == lengths and lengths[2:])
    ]
    return fitting[0] if len(fitting) == 1 else None


def _is_rank(column: Column) -> bool:
    """Whether it rises throughout, from the start or one by one. Two rows may do so by chance."""
    numbers = list(map(int, re.findall(r"(?m)^(\d{1,9})[.)]?$", "\n".join(column.cells))))
    fewest = max(len(column.cells), 3) if column.number > 1 else 1
    rises = len(numbers) >= fewest and numbers == sorted(set(numbers))
    return rises and (numbers[0] < 2 or numbers[0] + 2 in numbers[2:3])


def which_column(trouble: str, columns: list[Column], file: ListFile) -> Exception:
    names = [column.name for column in columns]
    choices = {
        name if name.isalpha() and names.count(name) == 1 else number: dict.fromkeys(cells)
        for number, name, cells, words, _ in columns
        if words
    }
    return file.question(f"{trouble}. Pick a column by its heading or number:", choices)
