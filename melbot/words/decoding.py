"""From a file's bytes to its text, whichever program saved it."""

import codecs
import re

from melbot.core.errors import MelbotError

# UTF-32 comes first, because its little-endian mark starts like that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_OTHER_LINE_ENDS = ("\r\n", "\r", "\x85", "\u2028", "\u2029")
_SAMPLE = 1 << 16


def decode(content: bytes, name: str) -> tuple[str, list[str]]:
    r"""The text of the file `name` with "\n" line ends, and a notice if its encoding was a guess.

    >>> decode("né\r\n".encode("utf-16"), "list.txt")
    ('né\n', [])
    """
    for signature, kind in _NOT_TEXT.items():
        if content.startswith(signature):
            raise _not_text(name, kind)
    encoding, guessed = _encoding(content, name)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = _with_newlines(content[: error.start].decode(encoding, "replace")).count("\n") + 1
        raise MelbotError(
            f"{name}, line {line}: this is not valid {encoding}; save the file as UTF-8"
        ) from error
    if "\0" in text:
        raise _not_text(name)
    notices = [f"{name} is not UTF-8; read it as {encoding}"] if guessed else []
    # Files that were joined have a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    return _with_newlines(text.replace("\ufeff", "").removesuffix("\x1a")), notices


def _encoding(content: bytes, name: str) -> tuple[str, bool]:
    """The encoding of `content`, and whether that is a guess."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding, False
    sample = content[:_SAMPLE]
    if b"\0" in sample:
        return _unmarked_utf16(sample, name), True
    if _is_mostly_utf8(content):
        return "UTF-8", False
    if _CONTROL.search(sample.decode("latin-1")):
        raise _not_text(name)
    return "Windows-1252", True


def _is_mostly_utf8(content: bytes) -> bool:
    """One damaged byte must not turn every accent of a UTF-8 file into Windows-1252 nonsense."""
    if content.isascii():
        return True
    text = content.decode("utf-8", "ignore")
    undecodable = len(content) - len(text.encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii >= undecodable


def _unmarked_utf16(sample: bytes, name: str) -> str:
    """Zero bytes are the high halves of UTF-16's line ends and ASCII letters, or else not text."""
    encoding = "UTF-16LE" if sample[1::2].count(0) > sample[::2].count(0) else "UTF-16BE"
    text = sample.decode(encoding, "replace")
    in_lines = 100 * (text.count("\n") + text.count("\r")) >= len(text)
    mostly_ascii = 2 * len(text.encode("ascii", "ignore")) > len(text)
    if _CONTROL.search(text) or not (in_lines or mostly_ascii):
        raise _not_text(name)
    return encoding


def _with_newlines(text: str) -> str:
    for line_end in _OTHER_LINE_ENDS:
        text = text.replace(line_end, "\n")
    return text


def _not_text(name: str, kind: str = "a binary file") -> MelbotError:
    return MelbotError(f"{name} is {kind}, not plain text; save its content as a text file")
