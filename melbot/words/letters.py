"""What a letter is, and the one spelling that lists and typed queries share."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any

from melbot.core.checks import bad_option
from melbot.core.masks import MAX_LETTERS
from melbot.words.clusters import in_letters
from melbot.words.languages import DOTLESS, LANGUAGES, RESPELL

QUOTES = "\"'‘’‚“”„«»`"
# The signs that files and prompts need for themselves, so that no option makes letters of them.
_RESERVED = "_#,;|，、،[]{}" + QUOTES
# Catalan's dot, and the non-joiner and joiner of Persian and the Indic scripts. The joiner may end
# a word, as in Malayalam. Anywhere else they are slips.
_JOINER = re.compile("(?<=[lL])·(?=[lL])|(?<=[\u0600-\u0dff])(?:\u200c(?=[\u0600-\u0dff])|\u200d)")
# Those on a Latin or Greek letter.
_ACCENTS = "(?<=[A-Za-z\xc0-\u02af\u0370-\u03ff])[\u0300-\u036f]+"
# Unicode has no decomposition for a stroke through a letter.
_STROKES = str.maketrans("øłđħŧ", "oldht")


@dataclass(frozen=True)
class Alphabet:
    """What a letter is. A word list has one, and hands it on to its problem and its model.

    language  a code of `LANGUAGES`, or a tag or locale such as `fi-FI` or `fi_FI.UTF-8`
    symbols   whether digits and signs are letters too
    clusters  whether a letter may have several characters. None leaves that to the words. False
              takes them as they are, as the grader and the models of earlier releases need

    >>> Alphabet("tr").spell("SINIR"), Alphabet("el").spell("ΛΟΓΟΣ"), Alphabet("ko").spell("사람")
    ('sınır', 'λογοσ', 'ㅅㅏㄹㅏㅁ')
    >>> Alphabet().is_word("12+35=47"), Alphabet(symbols=True).is_word("12+35=47")
    (False, True)
    """

    language: str | None = None
    symbols: bool = False
    clusters: bool | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.symbols, bool):
            raise bad_option("symbols", self.symbols, "True or False")
        if self.language is not None:
            code = re.split("[-_.]", str(self.language).strip().lower())[0]
            if code not in LANGUAGES:
                known = f"one of {', '.join(LANGUAGES)}, or else left out"
                raise bad_option("the language", self.language, known)
            object.__setattr__(self, "language", code)

    def given(self, language: str | None, symbols: bool) -> "Alphabet":
        """This one, but for the options that someone gave."""
        return replace(
            self,
            language=self.language if language is None else language,
            symbols=symbols or self.symbols,
        )

    def options(self) -> dict[str, Any]:
        """What sets it apart from the plain one, as keywords and as the fields of a file."""
        return {name: value for name in ("language", "symbols") if (value := getattr(self, name))}

    def spell(self, text: str) -> str:
        """`text` in lower case and composed, with one character for each form of a letter."""
        if self.language in DOTLESS:
            text = unicodedata.normalize("NFC", text).replace("I", "ı")
        if self.language in RESPELL:
            text = RESPELL[self.language](normalize(text))
        return in_letters(normalize(text)) if self.clusters else normalize(text)

    def is_word(self, text: str) -> bool:
        return 0 < len(text) <= MAX_LETTERS and (text.isalpha() or not self.fault(text))

    def fault(self, text: str) -> str | None:
        """Why some character of `text` can be in no word, if one cannot.

        >>> Alphabet().fault("r2d2")
        "'2' is no letter without --symbols"
        """
        for character in _JOINER.sub("", text):
            if character in _RESERVED:
                return f"{character!r} is no letter: files and masks need it"
            # Letters and marks; numbers, punctuation and symbols.
            kind = unicodedata.category(character)[0]
            if kind not in ("LMNPS" if self.symbols else "LM"):
                return f"{character!r} is no letter" + " without --symbols" * (kind in "NPS")
        return None

    def without_accents(self, word: str) -> str:
        """`word` with bare letters, but for those that the language counts as its own.

        >>> Alphabet("fi").without_accents("välités")
        'välites'
        """
        own = LANGUAGES.get(self.language)
        return re.sub(f"[^{own}]+" if own else ".+", lambda run: without_accents(run[0]), word)


PLAIN = Alphabet()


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
    """Whether `text` is 1 to 64 characters, all of them Unicode letters or marks.

    >>> is_word("किताब"), is_word("cel·la"), is_word("don't"), is_word("")
    (True, True, False, False)
    """
    return PLAIN.is_word(text)


def without_accents(word: str) -> str:
    """`word` with bare Latin and Greek letters. In other scripts marks are part of the spelling.

    >>> without_accents("año"), without_accents("łódź"), without_accents("किताब")
    ('ano', 'lodz', 'किताब')
    """
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare.translate(_STROKES))
