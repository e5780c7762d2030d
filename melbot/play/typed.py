"""Reading a turn that is typed as QUERY=RESPONSE, at a prompt or as an argument."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import product

from melbot.core.errors import MelbotError
from melbot.play.assistant import Assistant
from melbot.text import located, quoted
from melbot.words.clusters import letters_in
from melbot.words.languages import RESPELL

# It looks ahead, so that it finds gaps that overlap too.
TURN_GAP = re.compile(r"(?<=\S)(?=(\s*[=:]\s*|\s+))")


def tell_turn(assistant: Assistant, turn: str) -> list[str]:
    """Take an argument of the form QUERY=RESPONSE, and return the warnings that it calls for."""
    parts = split_turn(assistant, turn) if "=" in turn else None
    if parts is None:
        raise MelbotError(f"{quoted(turn)} is not QUERY=RESPONSE; quote a response that has spaces")
    with located(f"in {quoted(turn)}"):
        assistant.tell(*parts)
    return unlisted(assistant)


def split_turn(assistant: Assistant, line: str) -> tuple[str, str] | None:
    """The query and the response, if `line` has the shape of both.

    >>> wordle = Assistant(["crane"], rules="wordle")
    >>> [split_turn(wordle, line) for line in ("crane = b y b b g", "crane _o__#", "b y b b g")]
    [('crane', 'b y b b g'), ('crane', '_o__#'), None]

    Where signs are letters, a query may hold an = too. It ends where it is listed, or else as long
    as the secret.

    >>> split_turn(Assistant(["1+2=3"], symbols=True), "1+2=3=1+_=_")
    ('1+2=3', '1+_=_')
    """
    alphabet, is_listed = assistant.problem.alphabet, assistant.is_listed
    if "=" in line and not alphabet.symbols:
        query, response = map(str.strip, line.split("=", 1))
        return query, response
    turns = [
        (query, line[gap.end(1) :])
        for gap in TURN_GAP.finditer(line)
        if is_listed(query := line[: gap.start()])
        or (len(query) > 1 and alphabet.is_word(alphabet.spell(query)))
    ]
    # Of two that fit equally, the longer query comes last, and is taken.
    turns.sort(key=lambda turn: (is_listed(turn[0]), len(turn[0]) == assistant.length))
    return turns[-1] if turns and not is_listed(line) else None


def reject_all(assistant: Assistant, typed: Iterable[str]) -> list[str]:
    """Strike words, which may have commas between them. Returns a warning for each unlisted one."""
    warnings = []
    for text in typed:
        for word in [text] if assistant.is_listed(text) else map(str.strip, text.split(",")):
            if assistant.is_listed(word):
                assistant.reject(word)
            elif word:
                warnings.append(f"{quoted(word)} is not in the list, so there is nothing to reject")
    return warnings


def unlisted(assistant: Assistant, query: str = "") -> list[str]:
    """A warning if `query`, or else the last, may be a slip. Another game's list may have it."""
    query = query or assistant.history[-1][0]
    if assistant.is_listed(query):
        return []
    return [f"{query} is not in the list; taken as typed", *other_forms(assistant, [query])]


def other_forms(assistant: Assistant, queries: Iterable[str]) -> list[str]:
    """A warning if the list writes a typed letter in another form, which may look the same."""
    if assistant.problem.alphabet.language:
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
