"""Plain lists: a file's lines, the words on them, and the title above them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from melbot.text import counted, quoted
from melbot.words.entries import MAX_ENTRIES, Entries, as_word, unquoted
from melbot.words.letters import PLAIN, SEPARATORS, Alphabet

WORD_LABELS = frozenset(
    {"word", "words", "wordlist", "dictionary", "vocabulary", "term", "token", "lemma"}
    | {"answer", "answers", "guess", "guesses", "palabra", "mot", "wort", "parola", "palavra"}
)

_SEPARATOR = re.compile(rf"[\s{SEPARATORS}]+")
# After a letter `#` is no comment: `c#` must not turn into the word `c`.
_COMMENT = re.compile(rf'(?:^"?|[\s{SEPARATORS}])#')
# In a table `#1` and `#ff0000` are cells, so there a comment needs a space after its sign.
_TABLE_COMMENT = re.compile(r'(?:^"?| )#+(?: (?! *\|)|$)')
# `#` is no comment as the heading of a column of row numbers, as in `#,name`.
_NUMBER_SIGN = re.compile(r'\A"?#"?(?=([,;\t]).*\n"?[0-9]+"?\1)')
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)[|: ]*---[-|: ]*$", re.MULTILINE)
_IN_QUOTES = re.compile(rf'(?<![^\s{SEPARATORS}])" *([^\s"]+) *"')
BULLETS = ("-", "*", "+", "•")
# A sign of code, the end of a sentence, or no letter or digit at all.
_SYNTAX = re.compile(r'[][(){}<>=:"]|[^\W\d][.!?]$|^\W*$')
_FILLER = f' \t"{SEPARATORS}'
# Enough lines to tell a file's shape, and enough of a line to tell its own.
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 2000
# Fewer words than this may well have one length by chance.
_MANY = 10


class Lines(NamedTuple):
    """The lines that say something, without their comments, and the number of each in the file."""

    numbers: list[int]
    texts: list[str]

    def after(self, count: int) -> "Lines":
        return Lines(self.numbers[count:], self.texts[count:])

    def numbered(self) -> Iterator[tuple[int, str]]:
        return zip(self.numbers, self.texts, strict=True)

    def sample(self, size: int = SAMPLE_LINES) -> list[str]:
        return [text[:SAMPLE_CHARACTERS] for text in self.texts[:size]]


def content_lines(text: str, is_table: bool = False) -> Lines:
    r"""The lines of `text` but for comments, blank lines, empty rows, Markdown's fences and rules.

    >>> content_lines("# fruit\napple # red\n,,\npear")
    Lines(numbers=[2, 4], texts=['apple', 'pear'])
    """
    if "---" in text:
        text = _MARKDOWN_RULE.sub("", text)
    texts = _NUMBER_SIGN.sub("number", text).split("\n")
    if "```" in text:
        texts = ["" if line.startswith("```") else line for line in texts]
    if "#" in text:
        comment = _TABLE_COMMENT if is_table else _COMMENT
        texts = [comment.split(line, maxsplit=1)[0] if "#" in line else line for line in texts]
    numbers = [number for number, line in enumerate(texts, 1) if line.strip().strip(_FILLER)]
    return Lines(numbers, [texts[number - 1] for number in numbers])


def with_definitions_beside(lines: Lines) -> Lines:
    r"""Words with indented phrases under them as a table of two columns. Other lines as they are.

    >>> with_definitions_beside(content_lines("fig\n  a soft\n  red fruit\noak\n  a tree")).texts
    ['fig\ta soft red fruit', 'oak\ta tree']
    """
    sample = lines.sample()
    heads = [line for line in sample if not line[0].isspace()]
    under = [line for above, line in pairwise(sample) if line[0].isspace() and above in heads]
    are_defined = len(under) > max(1, len(heads) / 2) and not _mostly_single(under)
    if not (are_defined and sample[0] in heads and _mostly_single(heads)):
        return lines
    starts = [at for at, line in enumerate(lines.texts) if not line[0].isspace()]
    rows = [
        lines.texts[start] + "\t" + " ".join(map(str.strip, lines.texts[start + 1 : end]))
        for start, end in pairwise([*starts, len(lines.texts)])
    ]
    return Lines([lines.numbers[start] for start in starts], rows)


def read_plain(lines: Lines, entries: Entries) -> None:
    if entries.add_clean(lines.texts):
        return
    one_to_a_line = _mostly_single(lines.sample())
    split, size = [], 0
    for number, line in lines.numbered():
        found = split_entries(line)
        size += len(found)
        entries.check_size(size, "entries")
        if one_to_a_line and len(found) > 1:
            # `ice cream` may not have been meant as two words.
            is_doubtful = entries.skip_invalid and found == line.split()
            if is_doubtful or _flawed(found, entries.alphabet):
                found = [line]  # Skipping `<<<<<<< HEAD` must not leave `head` behind.
            else:
                split.append(number)
        elif len(found) > 1 and (signs := _signs_of_code(found, entries.alphabet)):
            entries.refuse_entry(number, signs[0], len(found))  # Nor `const words = …` any word.
            continue
        for entry in found:
            entries.add(number, entry)
    if split:
        entries.note(
            f"split {counted(len(split), 'line')} into several words, "
            f"the first being line {split[0]}"
        )


def _flawed(found: list[str], alphabet: Alphabet) -> list[str]:
    return [entry for entry in found if not as_word(entry, alphabet)]


def _signs_of_code(found: list[str], alphabet: Alphabet = PLAIN) -> list[str]:
    """The entries that show a line to be code, markup or prose, rather than words with a flaw.

    >>> _signs_of_code(["-", "fig", "it's"]), _signs_of_code(["fig", "(a", "fruit)"])
    ([], ['(a', 'fruit)'])
    """
    unbulleted = found[1:] if found[0] in BULLETS else found
    return [entry for entry in _flawed(unbulleted, alphabet) if _SYNTAX.search(unquoted(entry))]


def split_entries(line: str) -> list[str]:
    """The entries of one line.

    >>> split_entries('"apple", pear;plum fig,')
    ['apple', 'pear', 'plum', 'fig']
    """
    if line.isalpha():
        return [line]
    # Quotes go first, because there may be spaces inside them: `" apple "`.
    line = _IN_QUOTES.sub(r"\1", line) if '"' in line else line
    return [entry for entry in _SEPARATOR.split(line, maxsplit=MAX_ENTRIES + 1) if unquoted(entry)]


def _mostly_single(lines: list[str]) -> bool:
    """Whether `lines` have one entry each, with few exceptions."""
    return 3 * sum(len(split_entries(line)) == 1 for line in lines) >= 2 * len(lines)


def skip_title(lines: Lines, entries: Entries, header: bool | None) -> Lines:
    """The lines of a plain list without its title, and the rule or column name under that."""
    if header is False or not lines.texts:
        return lines
    if not (header or _is_title(lines, entries.alphabet)):
        if _could_be_title(lines.sample()):
            note_kept(lines, entries)
        return lines
    rest = lines.after(1)
    continues = len(rest.texts) > 1 and (_is_rule(rest.texts[0]) or _is_column_name(rest.sample()))
    return without_heading(lines, 1 + continues, entries, header)


def note_kept(lines: Lines, entries: Entries) -> None:
    first = quoted(lines.texts[0].strip())
    entries.note(f"kept line {lines.numbers[0]}, {first}; --header drops it as a title")


def without_heading(lines: Lines, count: int, entries: Entries, header: bool | None) -> Lines:
    """`lines` after the first `count`, with a notice for each that the user did not ask to drop."""
    for at in range(1 if header else 0, count):
        entries.note(
            f"took line {lines.numbers[at]}, {quoted(lines.texts[at].strip())}, for a title or "
            "header; --no-header keeps it"
        )
    return lines.after(count)


def label(cell: str) -> str:
    return unquoted(cell).lower()


def _is_title(lines: Lines, alphabet: Alphabet) -> bool:
    """Whether the shape of the first line differs from that of the rest."""
    sample = lines.sample()
    if len(sample) < 2:
        return False
    first, *rest = map(split_entries, sample)
    if len(sample[0]) < len(lines.texts[0]):
        return False  # No title is that long.
    shape, *shapes = ([bool(as_word(entry, alphabet)) for entry in row] for row in (first, *rest))
    if not all(shape):
        return not any(shape) or any(other != shape for other in shapes)
    if len(first) > 1 and _mostly_single(sample[1:]) and not _is_wrapped(first, rest):
        return True
    set_apart = lines.numbers[1] > lines.numbers[0] + 1 or _is_rule(sample[1])
    if only_capital(sample) and (set_apart or len(first) > 1):
        return True
    # The lines of a grid are equally full, but for the last.
    widths = {len(row) for row in rest[:-1]}
    if len(rest) > 2 and len(widths) == 1 and len(first) < min(widths):
        return True
    return _is_column_name(sample)


def _could_be_title(sample: list[str]) -> bool:
    first = split_entries(sample[0])[:1]
    is_label = not WORD_LABELS.isdisjoint(map(label, first))
    return is_label or only_capital(sample) or _only_letters(sample)


def _only_letters(sample: list[str]) -> bool:
    """Whether the first line alone has letters, above numbers or equations."""
    first, *rest = (any(map(str.isalpha, line)) for line in sample)
    return first and bool(rest) and not any(rest)


def _is_wrapped(first: list[str], rest: list[list[str]]) -> bool:
    """A list of several words to a line may have a single word left for its second and last."""
    return len(rest) == 1 and first[0].islower()


def _is_column_name(sample: list[str]) -> bool:
    """`word` is a word too, so it heads a column only if its case or its length stands out."""
    first, *rest = map(label, sample)
    lengths = {len(word) for word in rest}
    odd_length = len(rest) >= _MANY and len(lengths) == 1 and len(first) not in lengths
    odd_case = only_capital(sample) or (all(map(str.isupper, sample[1:])) != sample[0].isupper())
    return first in WORD_LABELS and (odd_case or odd_length)


def only_capital(sample: list[str]) -> bool:
    first, *rest = sample
    return bool(rest) and first != first.lower() and all(line == line.lower() for line in rest)


def _is_rule(line: str) -> bool:
    return len(line.strip()) >= 3 and not line.strip().strip("-=_*~")
