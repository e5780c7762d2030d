"""The built-in lists of codes.

codes-4x6                 every row of 4 pegs in the 6 colours a to f
codes-4-of-rgbyop         the same in the symbols that are named
distinct-4-of-0123456789  only the rows in which no symbol repeats
"""

import math
import re
from collections.abc import Sequence
from itertools import permutations, product
from string import ascii_lowercase

from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_WORDS
from melbot.words.clusters import in_letters, letters_in
from melbot.words.letters import PLAIN, Alphabet

# With a dot or a slash, such a name is a file's.
CODES = re.compile(r"(codes|distinct)-([0-9]{1,9})(?:x([0-9]{1,9})|-of-([^./\\]+))")


def codes(name: str, alphabet: Alphabet = PLAIN) -> tuple[str, ...]:
    """The codes of a name that matches `CODES`, in the order of its symbols.

    >>> codes("codes-2x2"), codes("distinct-2-of-RG")
    (('aa', 'ab', 'ba', 'bb'), ('rg', 'gr'))
    """
    kind, digits, colours, named = CODES.findall(name)[0]
    pegs = int(digits)
    if not (1 <= pegs <= 15 and (named or 1 <= int(colours) <= 26)):
        raise MelbotError(
            f"{name}: codes have 1 to 15 pegs and 1 to 26 colours, in that order, as in codes-4x6"
        )
    symbols = _symbols(named, name, alphabet) if named else ascii_lowercase[: int(colours)]
    size = len(symbols) ** pegs if kind == "codes" else math.perm(len(symbols), pegs)
    if size == 0:
        raise MelbotError(f"{name}: {pegs} distinct pegs need at least {pegs} symbols")
    if size > MAX_WORDS:
        raise MelbotError(f"{name} has {size:,} codes; the limit is {MAX_WORDS:,}")
    rows = product(symbols, repeat=pegs) if kind == "codes" else permutations(symbols, pegs)
    return tuple(map("".join, rows))


def _symbols(named: str, name: str, alphabet: Alphabet) -> str:
    # A pasted emoji may bring along the invisible sign that asks for its coloured form.
    symbols = in_letters(alphabet.spell(named.replace("\ufe0f", "")))
    if fault := Alphabet(symbols=True).fault(symbols):
        raise MelbotError(f"{name}: {fault}")
    if not symbols or re.search(r"\w-\w", symbols):
        raise MelbotError(f"{name}: write out every symbol, as in codes-4-of-012345")
    if len(set(symbols)) < len(symbols):
        raise MelbotError(f"{name} has a symbol more than once: give each colour its own")
    return symbols


def are_codes(words: Sequence[str]) -> bool:
    """Whether these words are all rows of their letters, or all without repeats. No language's are.

    >>> are_codes(["no", "on", "nn", "oo"]), are_codes(["no", "on"]), are_codes(["a", "i"])
    (True, False, False)
    """
    if len(words) <= 2 or (pegs := len(words[0])) < 2 or set(map(len, words)) != {pegs}:
        return False
    symbols = len(letters_in(words))
    has_repeats = any(len(set(word)) < pegs for word in words)
    return len(words) == (symbols**pegs if has_repeats else math.perm(symbols, pegs))
