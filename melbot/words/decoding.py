"""From a file's bytes to its text, whichever program saved it."""

import codecs
import re

from melbot.core.checks import bad_option
from melbot.core.errors import MelbotError

# Given more to choose from, chardet misreads short lists. These show in a file's bytes:
_EVIDENT = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-32": "UTF-32",
}
# And these have no byte-order mark, so they get a notice:
_GUESSED = {
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "utf-32-le": "UTF-32LE",
    "utf-32-be": "UTF-32BE",
    "cp1252": "Windows-1252",
}
_ENCODINGS = _EVIDENT | _GUESSED
# The first chardet that is known to tell these apart. Colab has an older one, which we must admit.
_CHARDET = "7.4.3"
# The byte-order marks. That of UTF-32 begins with that of UTF-16, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What people take for a list. Some of these are ASCII throughout.
_DOCUMENTS = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}


def decode(content: bytes, name: str, encoding: str | None = None) -> tuple[str, list[str]]:
    r"""The text of the file `name` with "\n" line ends, and a notice if its encoding was a guess.

    One `encoding` serves all the files of a command, so it yields where a file shows its own.

    >>> decode("né\r\n".encode("utf-16"), "list.txt", "cp1254")
    ('né\n', [])
    """
    check_encoding(encoding)
    for signature, kind in _DOCUMENTS.items():
        if content.startswith(signature):
            raise _not_text(name, kind)
    codec, notices = _codec(content, name, encoding)
    try:
        text = content.decode(codec)
    except UnicodeDecodeError as error:
        line = _tidied(error.object[: error.start].decode(codec, "replace")).count("\n") + 1
        raise MelbotError(
            f"{name}, line {line}: this is not valid {_ENCODINGS.get(codec, codec)}; "
            "save the file as UTF-8, or name a list's encoding with --encoding"
        ) from error
    if "\0" in text:
        raise _not_text(name)
    return _tidied(text), notices


def is_encoding(name: str) -> bool:
    """Whether Python can read text in it. It also has codecs such as `hex` and `idna`."""
    try:
        "a".encode(name).decode(name, "replace")
    except (LookupError, TypeError, ValueError):
        return False
    return True


def check_encoding(encoding: str | None) -> None:
    if encoding is not None and not is_encoding(encoding):
        raise bad_option("encoding", encoding, "a name such as cp1254, iso-8859-2 or shift-jis")


def _codec(content: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    # ASCII is text already, which lets `eval/validate.py` run with numpy alone.
    if content.isascii() and b"\0" not in content:
        return "ascii", []
    if encoding is None:
        codec = _detect(content, name)
        if codec is None:
            raise _not_text(name)
        if codec not in _GUESSED:
            return codec, []
        guess = f"{name} is not UTF-8; read it as {_GUESSED[codec]}"
        return codec, [f"{guess}. If that is wrong, name its encoding with --encoding"]
    for mark, codec in _MARKS.items():
        if content.startswith(mark):
            return codec, []
    # Text in another encoding is hardly ever valid UTF-8 by chance.
    if _is_utf8(content) and not codecs.lookup(encoding).name.startswith("utf-8"):
        return "utf-8", [f"{name} is valid UTF-8, so read it as that and not as {encoding}"]
    return encoding, []


def _detect(content: bytes, name: str) -> str | None:
    """The codec for `content`, or None if it is binary."""
    try:
        import chardet
    except ModuleNotFoundError as error:
        advice = "reading it needs chardet: run pip install chardet"
        raise MelbotError(f"{name} is not plain ASCII, so {advice}") from error
    if _release(chardet.__version__) < _release(_CHARDET):
        if _is_utf8(content):
            return "utf-8"
        raise MelbotError(
            f"{name} is not UTF-8 text, and chardet {chardet.__version__} is too old to tell what "
            "it is; save it as UTF-8, give --encoding, or run pip install --upgrade chardet"
        )
    return chardet.detect(
        content,
        max_bytes=len(content),
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _is_utf8(content: bytes) -> bool:
    # UTF-16 and UTF-32 may pass for UTF-8, but for their zero bytes.
    return b"\0" not in content and content.decode("utf-8", "ignore").encode() == content


def _tidied(text: str) -> str:
    for line_end in ("\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(line_end, "\n")
    # Files that were joined have a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a")


def _not_text(name: str, kind: str = "a binary file") -> MelbotError:
    return MelbotError(f"{name} is {kind}, not plain text; save its content as a text file")
