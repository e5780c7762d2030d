"""Where a language's letters are not simply Unicode's, by ISO 639-1 code."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple


class Language(NamedTuple):
    """
    own       the letters that only look accented: they have their own place in its alphabet
    capitals  a table for `str.translate` of the capitals with an unusual lower case
    respell   gives a word in lower case one character for all the forms of a letter
    signs     characters that betray a list of it, as in a regular expression's brackets
    effect    what naming the language does for such a list
    """

    name: str
    own: str = ""
    capitals: Mapping[int, int] = {}
    respell: Callable[[str], str] = str
    signs: str = ""
    effect: str = ""


def _same(forms: str, letters: str, dropped: str = "") -> Callable[[str], str]:
    table = str.maketrans(forms, letters, dropped)
    return lambda word: word.translate(table)


def _one_dot(word: str) -> str:
    """Most programs put İ in lower case as an i with a second dot."""
    return re.sub("i\u0307+", "i", word)


def _jamo(word: str) -> str:
    return "".join(map(_jamo_of, word))


@cache
def _jamo_of(character: str) -> str:
    """A syllable's letters as a keyboard has them: ㄹ is the same at its start and its end."""
    if not unicodedata.name(character, "").startswith("HANGUL"):
        return character
    return "".join(map(_standing_alone, unicodedata.normalize("NFD", character)))


def _standing_alone(jamo: str) -> str:
    sound = unicodedata.name(jamo).split()[-1]
    try:
        return unicodedata.lookup(f"HANGUL LETTER {sound}")
    except KeyError:  # Some jamo of old Korean have no such form.
        return jamo


_DOTLESS = str.maketrans("I", "ı")

LANGUAGES = {
    "az": Language("Azerbaijani", "çğöşü", _DOTLESS, _one_dot),
    "bs": Language("Bosnian", "čćđšž"),
    "ca": Language("Catalan", "ç", respell=lambda word: word.replace("ŀl", "l·l")),
    "cs": Language("Czech", "čďěňřšťůžáéíóúý"),
    "da": Language("Danish", "øå"),
    "de": Language("German", "äöü"),
    "el": Language("Greek", respell=_same("ς", "σ"), signs="Σσς", effect="σ and ς are one letter"),
    "en": Language("English"),
    "eo": Language("Esperanto", "ĉĝĥĵŝŭ"),
    "es": Language("Spanish", "ñ"),
    "et": Language("Estonian", "šžõäöü"),
    "fa": Language(
        "Persian",
        respell=_same("\u064a\u0649\u0643", "\u06cc\u06cc\u06a9", "\u200c"),  # Arabic yeh and kaf.
    ),
    "fi": Language("Finnish", "åäöšž"),
    "fr": Language("French"),
    "he": Language(
        "Hebrew",
        respell=_same("ךםןףץ", "כמנפצ"),
        signs="\u05d0-\u05ea",
        effect="a final form is the same letter",
    ),
    "hr": Language("Croatian", "čćđšž"),
    "hu": Language("Hungarian", "áéíóöőúüű"),
    "is": Language("Icelandic", "áéíóúýö"),
    "it": Language("Italian"),
    "ko": Language(
        "Korean",
        respell=_jamo,
        signs="\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3",
        effect="a letter is a jamo, not a syllable",
    ),
    "lt": Language("Lithuanian", "ąčęėįšųūž"),
    "lv": Language("Latvian", "āčēģīķļņšūž"),
    "nb": Language("Norwegian Bokmål", "øå"),
    "nl": Language("Dutch"),
    "nn": Language("Norwegian Nynorsk", "øå"),
    "no": Language("Norwegian", "øå"),
    "pl": Language("Polish", "ąćęłńóśźż"),
    "pt": Language("Portuguese"),
    "ro": Language("Romanian", "ăâîșț", respell=_same("şţ", "șț")),  # Old fonts had cedillas.
    "ru": Language("Russian"),
    "sk": Language("Slovak", "áäčďéíĺľňóôŕšťúýž"),
    "sl": Language("Slovene", "čšž"),
    "sq": Language("Albanian", "çë"),
    "sr": Language("Serbian", "čćđšž"),
    "sv": Language("Swedish", "åäö"),
    "tr": Language(
        "Turkish", "çğöşü", _DOTLESS, _one_dot, "İıĞğ", "I is the capital of ı, and İ that of i"
    ),
    "uk": Language("Ukrainian"),
}
