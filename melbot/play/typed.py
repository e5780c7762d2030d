"""Reading a turn that is typed as QUERY=RESPONSE, at a prompt or as an argument."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import product

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS
from melbot.play.assistant import Assistant
from melbot.text import quoted
from melbot.words.clusters import letters_in
from melbot.words.languages import RESPELL

TURN_GAP = re.compile(r"\s*=\s*|\s+")


def tell_turn(assistant: Assistant, turn: str) -> list[str]:
    """Take an argument of the form QUERY=RESPONSE, and return the warnings that it calls for."""
    parts = split_turn(assistant, turn) if "=" in turn else None
    if parts is None:
        raise MelbotError(f"{quoted(turn)} is not QUERY=RESPONSE; quote a response that has spaces")
    try:
        assistant.tell(*parts)
    except MelbotError as error:
        raise MelbotError(f"in {quoted(turn)}: {error}") from None
    return unlisted(assistant)


def split_turn(assistant: Assistant, line: str) -> tuple[str, str] | None:
    """The query and the response, if `line` has the shape of both.

    >>> wordle = Assistant(["crane"], rules="wordle")
    >>> [split_turn(wordle, line) for line in ("crane = b y b b g", "crane _o__#", "b y b b g")]
    [('crane', 'b y b b g'), ('crane', '_o__#'), None]
    """
    alphabet = assistant.alphabet
    if alphabet.symbols:
        return _split_among_symbols(assistant, line)
    query, equals, response = line.partition("=")
    if equals:
        return query.strip(), response.strip()
    query, *rest = re.split(r"[\s:]+", line, maxsplit=1)
    spelt = alphabet.spell(query)
    return (query, rest[0]) if rest and len(spelt) > 1 and alphabet.is_word(spelt) else None


def _split_among_symbols(assistant: Assistant, line: str) -> tuple[str, str] | None:
    """Here a query may hold an = too. It ends where it is listed, or as long as the secret.

    >>> _split_among_symbols(Assistant(["1+2=3"], symbols=True), "1+2=3=1+_=_")
    ('1+2=3', '1+_=_')
    """
    if assistant.is_listed(line):
        return None
    line = line.strip()
    # No query holds a space or a hidden letter, so it ends before the first.
    reach = min(len(re.split(r"[\s_]", line)[0]), MAX_LETTERS)
    gaps = (TURN_GAP.match(line, end) for end in range(reach, 0, -1))
    turns = [(line[: gap.start()], line[gap.end() :]) for gap in gaps if gap]
    turns = [turn for turn in turns if len(turn[0]) > 1 or assistant.is_listed(turn[0])]
    return max(
        turns,
        key=lambda turn: (assistant.is_listed(turn[0]), len(turn[0]) == assistant.length),
        default=None,
    )


def reject_all(assistant: Assistant, typed: Iterable[str]) -> list[str]:
    """Strike words, which may have commas between them. Returns a warning for each unlisted one."""
    words = [
        word.strip()
        for text in typed
        for word in ([text] if assistant.is_listed(text) else text.split(","))
        if word.strip()
    ]
    for word in filter(assistant.is_listed, words):
        assistant.reject(word)
    missing = (word for word in words if not assistant.is_listed(word))
    return [f"{quoted(word)} is not in the list, so there is nothing to reject" for word in missing]


def unlisted(assistant: Assistant, query: str = "") -> list[str]:
    """A warning if `query`, or else the last, may be a slip. Another game's list may have it."""
    query = query or assistant.history[-1][0]
    if assistant.is_listed(query):
        return []
    return [f"{query} is not in the list; taken as typed", *other_forms(assistant, [query])]


def other_forms(assistant: Assistant, queries: Iterable[str]) -> list[str]:
    """A warning if the list writes a typed letter in another form, which may look the same."""
    if assistant.alphabet.language:
        return []
    listed = assistant.letters
    pairs = product(sorted(letters_in(queries)), sorted(listed))
    return [
        f"you typed {_named(typed)} where the list has {_named(own)}, which count as different "
        f"letters; with --language {code} they are one"
        for typed, own in pairs
        for code, respell in RESPELL.items()
        if typed not in listed and respell(typed) == respell(own)
    ][:1]


def _named(letter: str) -> str:
    return f"{letter} ({unicodedata.name(letter[0], 'unnamed').lower()})"
