"""What a letter is, and the one spelling that lists and typed queries share."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from melbot.core.checks import bad_option
from melbot.core.errors import MelbotError
from melbot.core.masks import MAX_LETTERS
from melbot.tables import TABLE_DELIMITERS
from melbot.words.languages import LANGUAGES

QUOTES = "\"'‘’‚“”„«»`"
# Besides white space: what divides a table, and the commas of other scripts.
SEPARATORS = TABLE_DELIMITERS.strip() + "，、،"
# The signs that files and prompts need for themselves, so that no option makes letters of them.
_RESERVED = {
    "_": "stands for a hidden letter",
    "#": "starts a comment",
    **dict.fromkeys(SEPARATORS, "separates words"),
    **dict.fromkeys(QUOTES, "quotes words"),
    **dict.fromkeys("[]{}", "encloses a list"),
}
# Catalan's dot, and the non-joiner and joiner of Persian and the Indic scripts. The joiner may end
# a word, as in Malayalam. Anywhere else they are slips.
_JOINER = re.compile("(?<=[lL])·(?=[lL])|(?<=[\u0600-\u0dff])(?:\u200c(?=[\u0600-\u0dff])|\u200d)")
# Unicode has no decomposition for a stroke through a letter.
_STROKES = str.maketrans("øłđħŧ", "oldht")
# A language's signs are in a fifth or more of its words. Loans among other words are far fewer.
_TELLING_SHARE = 0.1


@dataclass(frozen=True)
class Alphabet:
    """What a letter is. A word list has one, and hands it on to its problem and its model.

    language  a code of `LANGUAGES`, in any of the ways that `language_code` takes
    symbols   whether digits and signs are letters too

    >>> Alphabet("tr").spell("SINIR"), Alphabet("el").spell("ΛΟΓΟΣ"), Alphabet("ko").spell("사람")
    ('sınır', 'λογοσ', 'ㅅㅏㄹㅏㅁ')
    >>> Alphabet().is_word("12+35=47"), Alphabet(symbols=True).is_word("12+35=47")
    (False, True)
    """

    language: str | None = None
    symbols: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.symbols, bool):
            raise bad_option("symbols", self.symbols, "True or False")
        if self.language is not None:
            object.__setattr__(self, "language", language_code(self.language))

    def given(self, language: str | None, symbols: bool) -> "Alphabet":
        """This one, but for the options that someone gave."""
        return Alphabet(self.language if language is None else language, symbols or self.symbols)

    def options(self) -> dict[str, Any]:
        """What sets it apart from the plain one, as keywords and as the fields of a file."""
        return {name: value for name, value in asdict(self).items() if value}

    def spell(self, text: str) -> str:
        """`text` in lower case and composed, with one character for each form of a letter."""
        if self.language is None:
            return normalize(text)
        language = LANGUAGES[self.language]
        composed = unicodedata.normalize("NFC", text)
        return normalize(language.respell(normalize(composed.translate(language.capitals))))

    def is_word(self, text: str) -> bool:
        return 0 < len(text) <= MAX_LETTERS and (text.isalpha() or self._stranger(text) is None)

    def fault(self, text: str) -> str | None:
        """Why some character of `text` can be in no word, if one cannot.

        >>> Alphabet().fault("r2d2")
        "'2' is no letter without --symbols"
        """
        character = self._stranger(text)
        if character is None:
            return None
        fault = f"{character!r} is no letter"
        if self.symbols and character in _RESERVED:
            return f"{fault}, even with --symbols: it {_RESERVED[character]}"
        if Alphabet(symbols=True).is_word(text):
            return f"{fault} without --symbols"
        return fault

    def without_accents(self, word: str) -> str:
        """`word` with bare letters, but for those that the language counts as its own.

        >>> Alphabet("fi").without_accents("välités")
        'välites'
        """
        own = self.language and LANGUAGES[self.language].own
        if not own:
            return without_accents(word)
        runs = re.split(f"([{own}])", word)
        return "".join(run if run in own else without_accents(run) for run in runs)

    def _stranger(self, text: str) -> str | None:
        """The first character that is no letter."""
        others = (c for c in _JOINER.sub("", text) if not _is_letter(c, self.symbols))
        return next(others, None)


PLAIN = Alphabet()


def language_code(text: str) -> str:
    """The code of the language that a tag or a locale names.

    >>> language_code("fi-FI"), language_code("TR"), language_code("el_GR.UTF-8")
    ('fi', 'tr', 'el')
    """
    code = re.split("[-_.]", text.strip().lower())[0] if isinstance(text, str) else None
    if code is None or code not in LANGUAGES:
        raise MelbotError(
            f"the language must be one of {', '.join(sorted(LANGUAGES))}, not {text!r}; "
            "for any other, leave it out"
        )
    return code


def letter_advice(written: Collection[str], total: int, alphabet: Alphabet) -> list[str]:
    """What to say of the letters of `total` words, of which those beyond ASCII were so `written`.

    >>> letter_advice(["ΛΟΓΟΣ"], 2, PLAIN), letter_advice(["ΛΟΓΟΣ"], 20, PLAIN)
    (['looks Greek: with --language el, σ and ς are one letter'], [])
    """
    text = unicodedata.normalize("NFC", "\n".join(written))
    advice = [
        f"looks {language.name}: with --language {code}, {language.effect}"
        for code, language in LANGUAGES.items()
        if alphabet.language is None and _are_common(language.signs, text, total)
    ]
    spelt = alphabet.spell(text)
    marks = "".join(sign for sign in set(spelt) if unicodedata.category(sign).startswith("M"))
    if _are_common(marks, spelt, total):
        word = next(word for word in spelt.split() if set(word) & set(marks))
        advice.append(
            f"each vowel sign or other mark counts as a letter, so {word!r} has {len(word)}; "
            "players may count letters otherwise"
        )
    return advice


def _are_common(signs: str, lines: str, total: int) -> bool:
    return bool(signs) and len(re.findall(f"[{signs}].*", lines)) > _TELLING_SHARE * total


def normalize(word: str) -> str:
    r"""`word` in lower case, with each accent joined to its letter where Unicode can (NFC).

    >>> normalize("CAFE\u0301")
    'café'
    """
    if word.isascii():
        return word.lower()
    # Left to itself, `lower` would turn the Turkish İ into two letters, i and a dot.
    lower = unicodedata.normalize("NFC", word).replace("İ", "i").lower()
    return unicodedata.normalize("NFC", lower)


def is_word(text: str) -> bool:
    """Whether `text` is 1 to 64 letters, a letter being any Unicode letter or mark.

    >>> is_word("किताब"), is_word("cel·la"), is_word("don't"), is_word("")
    (True, True, False, False)
    """
    return PLAIN.is_word(text)


@cache
def _is_letter(character: str, symbols: bool) -> bool:
    kinds = "LMNPS" if symbols else "LM"  # Letters and marks; numbers, punctuation and symbols.
    return unicodedata.category(character)[0] in kinds and character not in _RESERVED


def without_accents(word: str) -> str:
    """`word` with bare Latin and Greek letters. In other scripts marks are part of the spelling.

    >>> without_accents("año"), without_accents("łódź"), without_accents("किताब")
    ('ano', 'lodz', 'किताब')
    """
    if word.isascii():
        return word
    kept: list[str] = []
    for character in unicodedata.normalize("NFD", word):
        if not (kept and unicodedata.combining(character) and _takes_accents(kept[-1])):
            kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept).translate(_STROKES))


@cache
def _takes_accents(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith(("LATIN", "GREEK"))
