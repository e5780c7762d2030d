"""The last step for every format: from the entries that it has found to a word list."""

import math
import shlex
from collections.abc import Container, Iterable, Sequence
from functools import partial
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
    if distinct.difference(numbers) or not (words := _usual_words(texts, file)):
        words = list(map(partial(_checked, file, numbers), places, texts, cells or repeat("")))
    if file.faults:
        _report_faults(file, len(places))
    if words is not texts:
        wanted = _wanted(words, texts, file)
        words, texts, cells = (list(compress(each, wanted)) for each in (words, texts, cells))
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


def _checked(file: ListFile, numbers: Container[str], place: int, text: str, cell: str) -> str:
    """The word of a row, or "" if the row is empty or invalid."""
    if cell not in numbers:
        file.faults.append((place, f"{quoted(cell)} is not a count for {quoted(text)}"))
        return ""
    word = file.word(text)
    if not word and (text or cell):
        fault = file.alphabet.fault(file.spelt(text)) or _SIZE
        file.faults.append((place, f"{quoted(text)} is not a word: {fault}"))
    return word


def _wanted(words: list[str], texts: list[str], file: ListFile) -> Sequence[object]:
    """For each row, whether it has a word, and that word is no unwanted name."""
    if names := [text for text in compress(texts, words) if text != text.lower()]:
        some = f"{counted(len(names), 'entry')} with a capital, such as {names[0]!r}"
        if file.no_names:
            file.note(f"left out {some}")
            return [word and text == text.lower() for word, text in zip(words, texts, strict=True)]
        # One capital is a slip or a title, and mostly capitals is a style.
        if 1 < len(names) <= len(words) / 2:
            file.note(f"kept {some}; if they are names, melbot words --no-names drops them")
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
