"""How people type and see a game's queries and responses."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, ClassVar

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS
from melbot.rules.base import History, Rules
from melbot.text import counted, one_line, quoted
from melbot.words.letters import PLAIN, Alphabet

# Spaces, commas and quotes, and the invisible characters that come along with pasted text.
PADDING = re.compile("[\\s,'\"`\u200b\ufe0e\ufe0f\ufeff]")
EXAMPLES_SHOWN = 5


class Notation:
    """This one suits any game, as it takes responses for mere text. Built-in games know better.

    noun    what the game calls a query or a secret
    legend  what the signs that `show` gives stand for
    intro   what to tell a player before the first round
    about   how the game answers, for a reader of the report page who has never played it
    typing  how to type a response
    tiles   how the report page draws `cells`: a tile for each, with the look that `key` gives
            its character, or else `other`. With `lettered`, a tile shows the query's letter too.
            The key starts with the look of a win.
            A tap takes a tile through the cells in `taps`, where None is the query's letter.
            Each of the `spellings` is a way to type them: the cell that each sign stands for.
            With `tallies`, the tiles have no places and only their numbers count. Each is a
            JavaScript pattern for typed text, once the `abbreviations` have been made in it, with
            a group for the number of each cell. The first of the `taps` is then an empty tile.
    """

    noun = "word"
    legend = intro = about = typing = ""
    tiles: ClassVar[dict[str, Any] | None] = None

    def __init__(self, rules: Rules, alphabet: Alphabet = PLAIN, words: Sequence[str] = ()) -> None:
        self.rules = rules
        self.alphabet = alphabet
        self.words = words  # Those that may be asked, if they are known.

    def spell(self, text: str) -> str:
        """A typed word in the spelling of the lists."""
        word = self.alphabet.spell(text.strip())
        # A stored word keeps its letters, whatever a later Unicode makes of it.
        is_stored = self.alphabet.clusters and word in self.words
        return self.words[self.words.index(word)] if is_stored else word

    def read_query(self, text: str, length: int | None) -> str:
        """The word that `text` spells, if it has the shape of a query for such a secret."""
        query, shown = self.spell(text), quoted(text)
        if not query:
            raise MelbotError("the query is empty")
        if fault := self.alphabet.fault(query):
            raise MelbotError(f"{shown} is not a {self.noun}: {fault}")
        if self.rules.one_length and len(query) != length:
            raise MelbotError(f"{shown} has {counted(len(query), 'letter')}, not {length}")
        if len(query) > MAX_LETTERS:
            raise MelbotError(f"{shown} has {len(query):,} letters; the limit is {MAX_LETTERS}")
        return query

    def read_response(self, text: str, query: str, length: int | None, words: Iterable[str]) -> str:
        """The response that `text` is, give or take case and spaces. One of `words` must get it."""
        length = known_length(length)
        responses = sorted({self.rules.respond(query, w) for w in words if len(w) == length})
        if text.strip() in responses:
            return text.strip()
        typed = bare(text), bare(self.alphabet.spell(text))
        alike = [response for response in responses if bare(response) in typed]
        if len(alike) != 1:
            some = ", ".join(map(quoted, (alike or responses)[:EXAMPLES_SHOWN]))
            raise MelbotError(f"no word answers {query} with {quoted(text)}; some do with {some}")
        return alike[0]

    def slips(self, typed: str, meant: str) -> int:
        """How many mistakes it takes to write one response for the other."""
        return sum(a != b for a, b in zip_longest(typed, meant))

    def read_turn(
        self, query: str, response: str, length: int | None, words: Iterable[str]
    ) -> tuple[str, str]:
        """A query, which need not be among `words`, and its response."""
        query = self.read_query(query, length)
        return query, self.read_response(response, query, length, (query, *words))

    def secret_length(self, response: str) -> int | None:
        """The secret's length, if a response shows it."""
        return None

    def show(self, response: str) -> str:
        """A response as the terminal's board has it."""
        return one_line(response)

    def cells(self, response: str) -> str:
        """A response with one character for each of its `tiles`, which `read_response` takes."""
        return one_line(response)

    def looks(self, query: str, response: str) -> list[str | None]:
        """[letter of the query] "hit", "near" or "miss", or None to leave it uncoloured."""
        return [None] * len(query)

    def known(self, history: History, candidates: Sequence[str]) -> list[str]:
        """The letters in place, then the other facts that the responses give."""
        columns = zip(*candidates, strict=True)
        return [" ".join(column[0] if len(set(column)) == 1 else "_" for column in columns)]

    def refusal(self, query: str, earlier_query: str, response: str, cited: str) -> str:
        """Why the rules forbid `query`, with the `response` that they go by written as `cited`."""
        return f"{self.rules.name} does not allow {query} after {earlier_query} scored {cited}"


def known_length(length: int | None) -> int:
    if length is None:
        raise MelbotError("the secret's length is needed: give --length N (in Python, length=N)")
    return length


def bare(text: str) -> str:
    return PADDING.sub("", text).lower()
