"""Plain lists: the words on each line, and the title above them."""

import re

from melbot.words.columns import names_words
from melbot.words.entries import MAX_ENTRIES, Entries, unquoted
from melbot.words.lines import Lines, note_kept, only_capital, without_heading

_SEPARATOR = re.compile(r"[\s,;|，、،]+")
_IN_QUOTES = re.compile(r'(?<![^\s,;|])" *([^\s"]+) *"')
# A sign of code, the end of a sentence, or no letter or digit at all.
_SYNTAX = re.compile(r'[][(){}<>=:"]|[^\W\d][.!?]$|^\W*$')
_is_rule = re.compile(r"\s*[-=_*~]{3,}\s*").fullmatch


def read_plain(lines: Lines, entries: Entries) -> None:
    lines = without_heading(lines, _title_lines(lines, entries), entries)
    if entries.add_clean(lines.texts):
        return
    one_to_a_line, split, size = _mostly_single(lines.sample()), [], 0
    for number, line in zip(*lines, strict=True):
        found = split_entries(line)
        entries.check_size(size := size + len(found), "entries")
        if found[1:] and not _is_several_words(line, found, one_to_a_line, entries):
            found = [line]
        if found[1:] and one_to_a_line:
            split.append(number)
        for entry in found:
            entries.add(number, entry)
    if split:
        entries.note(f"split line {split[0]}, and any like it, into several words")


def _is_several_words(line: str, found: list[str], one_to_a_line: bool, entries: Entries) -> bool:
    """Skipping `<<<<<<< HEAD` must not leave `head` behind, nor `const words = …` any word."""
    flawed = [unquoted(entry) for entry in found if not (entry.isalpha() or entries.word(entry))]
    if one_to_a_line:  # `ice cream` may not have been meant as two words.
        return not (flawed or (entries.skip_invalid and found == line.split()))
    return not any(map(_SYNTAX.search, flawed))


def split_entries(line: str) -> list[str]:
    """The entries of one line.

    >>> split_entries('"apple", pear;plum fig,')
    ['apple', 'pear', 'plum', 'fig']
    """
    # Quotes go first, because there may be spaces inside them: `" apple "`.
    return list(filter(unquoted, _SEPARATOR.split(_IN_QUOTES.sub(r"\1", line), MAX_ENTRIES + 1)))


def _mostly_single(lines: list[str]) -> bool:
    """Whether `lines` have one entry each, with few exceptions."""
    return 3 * sum(len(split_entries(line)) == 1 for line in lines) >= 2 * len(lines)


def _title_lines(lines: Lines, entries: Entries) -> int:
    """How many lines are a title, and the rule or column name under that."""
    sample = lines.sample()
    if entries.header is False or not sample:
        return 0
    if entries.header or (sample[1:] and _is_title(lines, entries)):
        rest = sample[1:]
        return 1 + bool(rest[1:] and (_is_rule(rest[0]) or _is_column_name(rest, entries)))
    # With symbols, a word above numbers or equations is likely to be their title.
    is_odd = sample[0].isalpha() and not re.search(r"[^\W\d]", "".join(sample[1:]) or "a")
    if is_odd or only_capital(sample) or names_words(sample[0]):
        note_kept(lines, entries)
    return 0


def _is_title(lines: Lines, entries: Entries) -> bool:
    """Whether the shape of the first line differs from that of the rest."""
    sample = lines.sample()
    if len(sample[0]) > 200:
        return False  # No title is that long.
    first, *rest = ([bool(entries.word(e)) for e in split_entries(line)] for line in sample)
    if not all(first):
        return not any(first) or any(other != first for other in rest)
    # A list of several words to a line may have a single word left for its second and last.
    is_wrapped = len(rest) == 1 and sample[0].islower()
    is_set_apart = lines.numbers[1] > lines.numbers[0] + 1 or _is_rule(sample[1])
    return bool(
        (first[1:] and _mostly_single(sample[1:]) and not is_wrapped)
        or (only_capital(sample) and (is_set_apart or first[1:]))
        or _is_column_name(sample, entries)
    )


def _is_column_name(sample: list[str], entries: Entries) -> bool:
    """`word` is a word too, so it heads a column only in a spreadsheet, or if it stands out."""
    first, *rest = map(unquoted, sample)
    lengths = set(map(len, rest))
    # Fewer words may well have one length by chance.
    odd_length = len(rest) >= 10 and len(lengths) == 1 and len(first) not in lengths
    odd_case = only_capital(sample) or "".join(rest).isupper() != first.isupper()
    is_sheet = re.search(r"(?i)\.[ct]sv$", entries.path)
    return bool(names_words(first) and (is_sheet or odd_case or odd_length))
