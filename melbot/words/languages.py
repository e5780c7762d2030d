"""Where a language's letters are not simply Unicode's, by ISO 639-1 code."""

import re
import unicodedata
from collections.abc import Callable, Iterator

# Each language, with the letters that only look accented: its alphabet has a place for them.
LANGUAGES = dict(
    re.findall(
        r"(\w\w):(\w*)",
        """
        az:çğöşü  bs:čćđšž  ca:ç  cs:čďěňřšťůžáéíóúý  da:øå  de:äöü  el:  en:  eo:ĉĝĥĵŝŭ  es:ñ
        et:šžõäöü  fa:  fi:åäöšž  fr:  he:  hr:čćđšž  hu:áéíóöőúüű  is:áéíóúýö  it:  ko:
        lt:ąčęėįšųūž  lv:āčēģīķļņšūž  nb:øå  nl:  nn:øå  no:øå  pl:ąćęłńóśźż  pt:  ro:ăâîșț  ru:
        sk:áäčďéíĺľňóôŕšťúýž  sl:čšž  sq:çë  sr:čćđšž  sv:åäö  tr:çğöşü  uk:
        """,
    )
)
# In these, `I` is the capital of `ı`.
DOTLESS = ("az", "tr")
# Characters that betray a list which needs its language, and what to tell its owner. A Persian or
# Romanian list needs it only if it also holds one of the old forms.
_SIGNS = {
    ("Σσς", ""): "Greek: with --language el, σ and ς are one letter",
    ("\u05d0-\u05ea", ""): "Hebrew: with --language he, a final form is the same letter",
    ("\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3", ""): (
        "Korean: with --language ko, a letter is a jamo, not a syllable"
    ),
    ("İıĞğ", ""): "Turkish: with --language tr, I is the capital of ı, and İ that of i",
    ("پچژگ\u06a9\u06cc", "[\u064a\u0643]"): (
        "Persian: with --language fa, the Arabic yeh and kaf are the Persian ones"
    ),
    ("ăţțĂŢȚ", "[şţŞŢ]"): "Romanian: with --language ro, ş and ţ are ș and ț",
}


def _same(forms: str, letters: str, dropped: str = "") -> Callable[[str], str]:
    table = str.maketrans(forms, letters, dropped)
    return lambda word: word.translate(table)


def _one_dot(word: str) -> str:
    """Most programs put İ in lower case as an i with a second dot."""
    return re.sub("i\u0307+", "i", word)


def _jamo(word: str) -> str:
    """A syllable's letters as a keyboard has them: ㄹ is the same at its start and its end."""
    return unicodedata.normalize("NFD", word).translate(_KEYS)


# The initial consonants, the vowels and the final consonants, each in Unicode's order.
_KEYS = dict(
    zip(
        [*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3)],
        "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
        "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
        "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
        strict=True,
    )
)
# What gives a word in lower case one character for all the forms of a letter.
RESPELL: dict[str, Callable[[str], str]] = {
    "az": _one_dot,
    "ca": lambda word: word.replace("ŀl", "l·l"),
    "el": _same("ς", "σ"),
    "fa": _same("\u064a\u0649\u0643", "\u06cc\u06cc\u06a9", "\u200c"),  # Arabic yeh and kaf.
    "he": _same("ךםןףץ", "כמנפצ"),
    "ko": _jamo,
    "ro": _same("şţ", "șț"),  # Old fonts had cedillas.
    "tr": _one_dot,
}
# A language's signs are in a fifth or more of its words. Loans among other words are far fewer.
_TELLING_SHARE = 0.1


def language_advice(written: list[str]) -> Iterator[str]:
    """What to say of a list with these words, if it seems to need a language.

    >>> list(language_advice(["ΛΟΓΟΣ", "law"]))
    ['looks Greek: with --language el, σ and ς are one letter']
    """
    text = unicodedata.normalize("NFC", "\n".join(written))
    for (signs, old_forms), advice in _SIGNS.items():
        is_common = len(re.findall(f"[{signs}].*", text)) > _TELLING_SHARE * len(written)
        if is_common and re.search(old_forms, text):
            yield f"looks {advice}"
