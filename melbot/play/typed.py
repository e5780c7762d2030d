"""Reading queries and responses as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS, mask
from melbot.rules import Melbot, Rules, Wordle
from melbot.rules.wordle import MARKS
from melbot.text import counted, quoted
from melbot.words.letters import is_letter, normalize

# Each way of writing marks: its signs for grey, yellow and green. A response keeps to one of them,
# or else a 0 typed for an o would pass for grey.
NOTATIONS = [
    ("bx_-.", "y", "g"),
    ("_-.", "o", "#"),
    ("/", "|", "+"),
    ("0", "1", "2"),
    ("⬛⬜", "🟨🟦", "🟩🟧"),
]
HIDDEN = "_-.?*"
# Spaces, commas and quotes, and the invisible characters that come along with pasted text.
PADDING = re.compile("[\\s,'\"`\u200b\ufe0e\ufe0f\ufeff]")
EXAMPLES_SHOWN = 5


def gives_marks(rules: Rules) -> bool:
    return type(rules).respond is Wordle.respond


def gives_masks(rules: Rules) -> bool:
    return type(rules).respond is Melbot.respond


def read_query(text: str, rules: Rules, length: int | None) -> str:
    """The word that `text` spells, if it has the shape of a query for a secret of this length."""
    query = normalize(text.strip())
    if not query:
        raise MelbotError("the query is empty")
    for character in query:
        if not is_letter(character):
            raise MelbotError(f"{quoted(text)} is not a word: {character!r} is no letter")
    if rules.one_length and len(query) != length:
        raise MelbotError(f"{quoted(text)} has {counted(len(query), 'letter')}, not {length}")
    if len(query) > MAX_LETTERS:
        raise MelbotError(f"{quoted(text)} has {len(query):,} letters; the limit is {MAX_LETTERS}")
    return query


def read_marks(text: str, length: int) -> str:
    """Wordle's marks as B, Y and G.

    >>> [read_marks(text, 3) for text in ("byg", "_ o #", "/|+", "012", "⬛🟨🟩")]
    ['BYG', 'BYG', 'BYG', 'BYG', 'BYG']
    """
    marks = _marks(text)
    if marks is None:
        raise MelbotError(
            f"cannot read the marks {quoted(text)}: write absent, elsewhere and right place in "
            "just one of these ways: BYG, _o#, /|+, 012 or coloured squares"
        )
    if len(marks) != length:
        raise MelbotError(f"{quoted(text)} has {counted(len(marks), 'mark')}, not {length}")
    return marks


def read_mask(text: str, query: str, length: int | None) -> str:
    """A mask as the rules write it. Without a `length`, the mask tells it.

    >>> read_mask("VI_la...", "violation", 8)
    'v i _ l a _ _ _'
    """
    cells = normalize(PADDING.sub("", text))
    for at, cell in enumerate(cells):
        if cell not in HIDDEN and cell.casefold() != query[at : at + 1].casefold():
            expected = f"_ or {query[at]}" if at < len(query) else "_"
            advice = "; Wordle's marks need --rules wordle" if _marks(text) else ""
            raise MelbotError(
                f"{quoted(text)} is not a mask for {query}: position {at + 1} can show only "
                f"{expected}, not {cell!r}{advice}"
            )
    if not cells:
        raise MelbotError("the mask is empty: write _ for each hidden letter")
    if length not in (None, len(cells)):
        raise MelbotError(
            f"{quoted(text)} has {counted(len(cells), 'position')}, "
            f"but the secret has {counted(length, 'letter')}"
        )
    return mask(query, "".join("_" if c in HIDDEN else query[at] for at, c in enumerate(cells)))


def read_other(text: str, query: str, possible: Iterable[str]) -> str:
    """The one of the `possible` responses that `text` is, give or take case and spaces."""
    responses = sorted(set(possible))
    if text.strip() in responses:
        return text.strip()
    alike = [response for response in responses if _bare(response) == _bare(text)]
    if len(alike) != 1:
        examples = ", ".join(map(quoted, (alike or responses)[:EXAMPLES_SHOWN]))
        raise MelbotError(f"no word answers {query} with {quoted(text)}; some do with {examples}")
    return alike[0]


def _marks(text: str) -> str | None:
    signs = _bare(unicodedata.normalize("NFKC", text))
    for notation in NOTATIONS:
        meaning = {sign: mark for mark, some in zip(MARKS, notation, strict=True) for sign in some}
        if meaning.keys() >= set(signs):
            return "".join(meaning[sign] for sign in signs)
    return None


def _bare(text: str) -> str:
    return PADDING.sub("", text).lower()
