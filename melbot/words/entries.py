"""The last step for every format: from the entries that it has found to a word list."""

import math
import shlex
from collections.abc import Container, Iterable, Sequence
from itertools import compress, repeat
from operator import not_

from melbot.core.masks import MAX_LETTERS, MAX_WORDS
from melbot.text import counted, quoted
from melbot.words.counts import read_numbers
from melbot.words.languages import language_advice
from melbot.words.list_file import ListFile, spread
from melbot.words.word_list import WordList, merged

_SIZE = "it is empty, or over the limit of 64 letters and marks"


def word_list(
    file: ListFile, places: Sequence[int], texts: list[str], cells: Sequence[str] = ()
) -> WordList:
    """The words that `texts` spell, with the counts in any `cells`. Empty rows are passed over."""
    numbers = read_numbers(distinct := set(cells), file)
    if cells and texts[2:] and _ends_in_total(texts, map(numbers.get, cells, repeat(0))):
        file.note(f"took {file.unit} {places[-1]} for the total of the counts, not a word")
        texts, cells = texts[:-1], cells[:-1]
    if file.no_names or distinct.difference(numbers) or not (words := _usual_words(texts, file)):
        words = _checked(zip(places, texts, cells or repeat(""), strict=False), numbers, file)
        words, texts, cells = (list(compress(each, words)) for each in (words, texts, cells))
    if file.faults:
        _report_faults(file, len(places))
    if not words:
        raise file.error(" holds no words")

    if not file.alphabet.language:
        for advice in language_advice(spread(texts)):
            file.note(advice)
    counts = tuple(map(numbers.__getitem__, cells)) or None
    if uncounted := tuple(compress(words, map(not_, cells))):
        file.note(f"counted 0 where a count is missing, as for {uncounted[0]!r}")
    notices = tuple(file.notices)
    found = merged(WordList(tuple(words), file.name, notices, counts, uncounted, file.alphabet))
    file.check_size(len(found), "words", MAX_WORDS)
    return found


def _ends_in_total(texts: list[str], counts: Iterable[float]) -> bool:
    if texts[-1].lower() not in ("total", "grand total", "sum"):
        return False
    *others, last = counts
    return math.isclose(last, sum(others))


def are_letters(texts: list[str]) -> bool:
    return all(map(str.isalpha, texts))


def _usual_words(texts: list[str], file: ListFile) -> list[str]:
    """The fast path: the words of a list that has nothing else, and none for any other list."""
    if not (texts and are_letters(texts)):
        return []
    text = "\n".join(texts)
    spelt = file.alphabet.spell(text)
    words = texts if spelt == text else spelt.split("\n")
    return words if max(map(len, words)) <= MAX_LETTERS else []


def _checked(
    rows: Iterable[tuple[int, str, str]], numbers: Container[str], file: ListFile
) -> list[str]:
    """The word of each row, or "" if it is empty, invalid, or a name that is not wanted."""
    words, names = [], []
    for place, text, cell in rows:
        word = file.word(text)
        if cell not in numbers:
            file.faults.append((place, f"{quoted(cell)} is not a count for {quoted(text)}"))
            word = ""
        elif not word and (text or cell):
            fault = file.alphabet.fault(file.spelt(text)) or _SIZE
            file.faults.append((place, f"{quoted(text)} is not a word: {fault}"))
        elif file.no_names and text != text.lower():
            names.append(text)
            word = ""
        words.append(word)
    if names:
        some = counted(len(names), "entry")
        file.note(f"left out {some} with a capital, such as {names[0]!r}")
    return words


def _report_faults(file: ListFile, rows: int) -> None:
    invalid = len(file.faults)
    first = "{} {}: {}".format(file.unit, *min(file.faults))
    if file.skip_invalid:
        file.note(f"skipped {counted(invalid, 'invalid entry')}, the first at {first}")
        return
    if 2 * invalid > rows:
        raise file.error(f", {first}. Most of it is invalid")
    given = file.alphabet.options() | {"no-names": file.no_names, "encoding": file.encoding}
    options = "".join(f" --{n} {v}".removesuffix(" True") for n, v in given.items() if v)
    raise file.error(
        f", {first}. Correct it, or leave out all that is invalid: "
        f"melbot words {shlex.quote(str(file.source))} --skip-invalid{options} -o clean.txt"
    )
