"""Telling titles and headers from words."""

from melbot.text import quoted
from melbot.words.entries import Entries, as_word, unquoted
from melbot.words.lines import Lines, mostly_single, split_entries

WORD_LABELS = frozenset(
    {"word", "words", "wordlist", "dictionary", "vocabulary", "term", "token", "lemma"}
    | {"answer", "answers", "guess", "guesses", "palabra", "mot", "wort", "parola", "palavra"}
)
# Fewer words than this may well have one length by chance.
_MANY = 10


def label(cell: str) -> str:
    return unquoted(cell).lower()


def without_heading(lines: Lines, count: int, entries: Entries, header: bool | None) -> Lines:
    """`lines` after the first `count`, with a notice for each that the user did not ask to drop."""
    for at in range(1 if header else 0, count):
        entries.note(
            f"took line {lines.numbers[at]}, {quoted(lines.texts[at].strip())}, for a title or "
            "header; --no-header keeps it"
        )
    return lines.after(count)


def skip_title(lines: Lines, entries: Entries, header: bool | None) -> Lines:
    """The lines of a plain list without its title, and the rule or column name under that."""
    if header is False or not lines.texts:
        return lines
    if not (header or _is_title(lines)):
        if _could_be_title(lines.sample()):
            first = quoted(lines.texts[0].strip())
            entries.note(f"kept line {lines.numbers[0]}, {first}; --header drops it as a title")
        return lines
    rest = lines.after(1)
    continues = len(rest.texts) > 1 and (_is_rule(rest.texts[0]) or _is_column_name(rest.sample()))
    return without_heading(lines, 1 + continues, entries, header)


def _is_title(lines: Lines) -> bool:
    """Whether the shape of the first line differs from that of the rest."""
    sample = lines.sample()
    if len(sample) < 2:
        return False
    first, *rest = map(split_entries, sample)
    if len(sample[0]) < len(lines.texts[0]):
        return False  # No title is that long.
    if not all(map(as_word, first)):
        return True
    if len(first) > 1 and mostly_single(sample[1:]) and not _is_wrapped(first, rest):
        return True
    set_apart = lines.numbers[1] > lines.numbers[0] + 1 or _is_rule(sample[1])
    if _only_capital(sample) and (set_apart or len(first) > 1):
        return True
    # The lines of a grid are equally full, but for the last.
    widths = {len(row) for row in rest[:-1]}
    if len(rest) > 2 and len(widths) == 1 and len(first) < min(widths):
        return True
    return _is_column_name(sample)


def _could_be_title(sample: list[str]) -> bool:
    first = split_entries(sample[0])[:1]
    return _only_capital(sample) or not WORD_LABELS.isdisjoint(map(label, first))


def _is_wrapped(first: list[str], rest: list[list[str]]) -> bool:
    """A list of several words to a line may have a single word left for its second and last."""
    return len(rest) == 1 and first[0].islower()


def _is_column_name(sample: list[str]) -> bool:
    """`word` is a word too, so it heads a column only if its case or its length stands out."""
    first, *rest = map(label, sample)
    lengths = {len(word) for word in rest}
    odd_length = len(rest) >= _MANY and len(lengths) == 1 and len(first) not in lengths
    odd_case = _only_capital(sample) or (all(map(str.isupper, sample[1:])) != sample[0].isupper())
    return first in WORD_LABELS and (odd_case or odd_length)


def _only_capital(sample: list[str]) -> bool:
    first, *rest = sample
    return bool(rest) and first != first.lower() and all(line == line.lower() for line in rest)


def _is_rule(line: str) -> bool:
    return len(line.strip()) >= 3 and not line.strip().strip("-=_*~")
