"""The `guesses` strategy of Wordle's leaderboards: on each line the queries, the last the secret.

salet,courd,nymph
salet,courd,nymph,whiff
"""

from collections import Counter

from melbot.model.csv_format import Record, is_path, names_columns
from melbot.model.model import Model
from melbot.model.rows import StatedRound, winning_path, word_on
from melbot.tables import csv_text
from melbot.words.letters import Alphabet

ROWS_SAMPLED = 100


def write_guesses(model: Model) -> str:
    return csv_text([winning_path(model, secret, "guesses") for secret in model.secrets])


def is_guesses(records: list[Record], alphabet: Alphabet) -> bool:
    """Whether rows open with a query, which many share. Those of a `csv` open with their secret."""
    rows = [cells for _, cells in _rows(records, alphabet)]
    # Symbols count even where they are no letters, so that the refusal can name their option.
    if names_columns(records) or not _mostly_words(rows, alphabet.given(None, symbols=True)):
        return False
    openers = Counter(alphabet.spell(cells[0]) for cells in rows)
    paths = sum(is_path(cells, alphabet) for cells in rows)
    shared = sum(len(cells) == 1 or openers[alphabet.spell(cells[0])] > 1 for cells in rows)
    return (paths < shared or (len(rows) == 1 and not paths)) and not _is_lookalike(rows)


def read_guesses(records: list[Record], alphabet: Alphabet) -> list[StatedRound]:
    rounds = [
        (line, [word_on(line, cell, alphabet) for cell in cells])
        for line, cells in _rows(records, alphabet)
    ]
    return [StatedRound(line, queries[-1], queries) for line, queries in rounds]


def _rows(records: list[Record], alphabet: Alphabet) -> list[Record]:
    """The filled cells of each row. Where no row has two, spaces may stand for the commas."""
    rows = [(line, list(filter(None, cells))) for line, cells in records]
    if any(len(cells) > 1 for _, cells in rows):
        return rows
    spaced = [(line, cell.split()) for line, [cell] in rows]
    return spaced if _mostly_words([cells for _, cells in spaced], alphabet) else rows


def _mostly_words(rows: list[list[str]], alphabet: Alphabet) -> bool:
    sample = rows[:ROWS_SAMPLED]
    return 2 * sum(all(map(alphabet.is_word, cells)) for cells in sample) > len(sample)


def _is_lookalike(rows: list[list[str]]) -> bool:
    """A mere list of words, or rounds that all end in the marks of a win."""
    if all(len(cells) == 1 for cells in rows):
        return len({len(word) for [word] in rows}) < len(rows)
    return len(rows) > 1 and len({cells[-1] for cells in rows}) == 1
