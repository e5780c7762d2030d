"""The CSV strategy: a header, then each secret followed by its queries."""

import csv
import io
import re
import reprlib

from melbot.model.model import Model
from melbot.model.rows import Row, line_error, word_on
from melbot.text import one_line, spreadsheet_cell
from melbot.words import is_word, normalize

DELIMITERS = ",;\t"
MAX_TITLE_ROWS = 10


def write_csv(model: Model) -> str:
    paths = [model.path(secret) for secret in model.secrets]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["secret", *(f"query_{n + 1}" for n in range(max(map(len, paths))))])
    for secret, path in zip(model.secrets, paths, strict=True):
        writer.writerow([spreadsheet_cell(one_line(word)) for word in (secret, *path)])
    return text.getvalue()


def read_csv(text: str) -> tuple[list[Row], list[str]]:
    """The rows, and a notice for each line skipped above them, other than our own header."""
    records = _records(text)
    headings = _heading_count([cells for _, cells in records[: MAX_TITLE_ROWS + 1]])
    notices = [
        f"line {line}: skipped {reprlib.repr(' '.join(cells))} as a title or header"
        for line, cells in records[:headings]
        if not _is_header(cells)
    ]
    words = [(line, [word_on(line, cell) for cell in cells]) for line, cells in records[headings:]]
    return [Row(line, secret, queries) for line, (secret, *queries) in words], notices


def _records(text: str) -> list[tuple[int, list[str]]]:
    """The line number and the filled cells of each row that is neither empty nor a comment."""
    lines = ["" if line.lstrip().startswith("#") else line for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=max(DELIMITERS, key=text.count), skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row if cell.strip()]) for row in reader]
    except csv.Error as error:
        raise line_error(reader.line_num, f"not valid CSV: {error}") from None
    return [(line, cells) for line, cells in rows if cells]


def _heading_count(rows: list[list[str]]) -> int:
    """How many rows stand above the strategy. The header may be missing, or have titles above."""
    for count, cells in enumerate(rows, 1):
        if _is_path(cells):
            return min(count - 1, 1)
        if _is_header(cells):
            return count
    return 1


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r"\D*\d+", cell) for cell in cells[1:])


def _is_path(cells: list[str]) -> bool:
    words = [normalize(cell) for cell in cells]
    return len(words) > 1 and words[0] in words[1:] and all(map(is_word, words))
