"""The file that is being read: its options, and what there is to tell its owner."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, source_name, split_key
from melbot.text import one_line
from melbot.words.letters import QUOTES, Alphabet

MAX_BYTES = 64 * MIB
# Lines, and entries with their duplicates: room for the largest list twice over.
MAX_ENTRIES = 5_000_000


@dataclass
class ListFile:
    """`source` is a `path` with any `key`. The options are those of `read_words`."""

    source: PathLike
    alphabet: Alphabet
    header: bool | None
    skip_invalid: bool
    no_names: bool
    encoding: str | None
    unit = "line"  # What a place is the number of.

    def __post_init__(self) -> None:
        self.name = source_name(self.source)
        self.path, self.key = split_key(self.source)
        self.ending = Path(self.path).suffix.lower()
        self.notices: list[str] = []
        self.faults: list[tuple[int, str]] = []  # The place and the problem of each invalid entry.

    def spelt(self, entry: str) -> str:
        # No longer entry can be a word, and normalizing a long run of marks takes quadratic time.
        return self.alphabet.spell(unquoted(entry)[:300])

    def word(self, entry: str) -> str:
        """The word that `entry` spells, or "" if it is none."""
        word = self.spelt(entry)
        return word if self.alphabet.is_word(word) else ""

    def note(self, notice: str) -> None:
        self.notices.append(f"{self.name}: {notice}")

    def error(self, problem: str) -> MelbotError:
        """It has the notices too, since a wrong guess makes good words look invalid."""
        return MelbotError("\n".join([self.name + problem, *self.notices]))

    def check_size(self, size: int, things: str, limit: int = MAX_ENTRIES) -> None:
        if size > limit:
            raise self.error(f" has {size:,} {things}, more than the limit of {limit:,}")

    def question(self, trouble: str, choices: Mapping[Any, Iterable[Any]]) -> MelbotError:
        """An error that offers the first few keys, each with some of what it picks."""
        lines = [
            one_line(f"  {self.path}#{key}  ({repr([*some][:3])[1:-1]:.70})")
            for key, some in choices.items()
        ]
        return MelbotError("\n".join([f"{self.name} {trouble}", *lines[:10]]))


def unquoted(entry: str) -> str:
    """`entry` without the spaces and quotes around it. A lone quote may be an apostrophe."""
    bare = entry.strip().strip(" \t\xa0\u200b\u200c\u200e\u200f\u2060")
    return bare[1:-1].strip() if bare[1:] and bare[0] in QUOTES and bare[-1] in QUOTES else bare


def spread(items: list[Any]) -> list[Any]:
    """Enough to tell a file's shape: its start, and some from all over, as it may be sorted."""
    return items[:100] + items[100 :: len(items) // 100 + 1]


def mostly(facts: Iterable[object]) -> bool:
    return sum(1 if fact else -1 for fact in facts) > 0
