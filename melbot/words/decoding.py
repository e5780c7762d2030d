"""From a file's bytes to its text, whichever program saved it."""

import re
from contextlib import suppress

from melbot.core.checks import bad_option
from melbot.core.errors import MelbotError
from melbot.files import PathLike, read_bytes, source_name
from melbot.text import quoted

# What a file shows for itself: by a byte-order mark, or by being valid UTF-8. The rest is a guess.
_EVIDENT = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# Documents that people take for a list, and that may be ASCII throughout.
_DOCUMENTS = (b"%PDF-", b"{\\rtf", b"PK\x03\x04")


def read_text(path: PathLike, max_bytes: int, encoding: str | None = None) -> tuple[str, list[str]]:
    r"""A file's text with "\n" line ends, and a notice if its encoding was a guess.

    One `encoding` serves all the files of a command, so it yields where a file shows its own.
    """
    check_encoding(encoding)
    name, content = source_name(path), read_bytes(path, max_bytes)
    found = _detect(content)
    codec = found if found in _EVIDENT else encoding or found
    if (
        codec is None
        or content.startswith(_DOCUMENTS)
        or "\0" in (text := _text(content, codec, name))
    ):
        raise MelbotError(
            f"{name} is a document, an archive or another binary file, not plain text; "
            "save its content as a text file"
        )
    if encoding or found in _EVIDENT:
        return text, []
    # The first word that depends on the guess, or else the last word.
    examples = re.finditer(r"\b\w{0,40}[^\0-\x7f]\w*|[^\0-\x7f]\w*|\b\w{0,40}(?=\s?\Z)|\Z", text)
    return text, [
        f"{name} is not UTF-8; read it as {codec}, which gives {quoted(next(examples)[0])}. "
        "If that is wrong, name its encoding with --encoding"
    ]


def check_encoding(encoding: str | None) -> None:
    try:
        # Python also has codecs such as `hex` and `idna`, which read no text.
        if encoding is not None:
            "a".encode(encoding).decode(encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise bad_option("encoding", encoding, "a name such as cp1254 or shift-jis") from None


def _detect(content: bytes) -> str | None:
    # UTF-8 needs no library, so `eval/validate.py` reads it with numpy alone. UTF-16 has NULs.
    with suppress(UnicodeDecodeError):
        if "\0" not in content.decode():
            return "utf-8"
    import chardet

    return chardet.detect(content, max_bytes=len(content), compat_names=False)["encoding"]


def _text(content: bytes, codec: str, name: str) -> str:
    try:
        text = content.decode(codec)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(codec, "replace").count("\n") + 1
        raise MelbotError(
            f"{name}, line {line}: this is not valid {codec}; "
            "save the file as UTF-8, or name a list's encoding with --encoding"
        ) from error
    for line_end in ("\r\n", *"\r\x85\u2028\u2029"):
        text = text.replace(line_end, "\n")
    # Files that were joined have a byte-order mark at each seam, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a")
