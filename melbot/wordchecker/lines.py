"""Numbered lines from a stream, as soon as they arrive and in bounded memory."""

import codecs
import io
from collections.abc import Callable, Iterator

from melbot.core.errors import MelbotError

MAX_LINE = 1 << 18  # Characters, spaces included.

Read = Callable[[int], bytes]
"""Waits for input and returns up to so many bytes of it; nothing, once the input has ended."""


class Lines:
    """The lines that are not blank, without the spaces around them.

    `number` is that of the last line taken, which is the one to blame for an error.

    >>> lines = Lines(io.BytesIO(b"2\\r\\n\\r\\nab \\n\\ncd\\n+new_game").read)
    >>> lines.take(), lines.peek(), lines.take_until("+"), lines.number
    ('2', 'ab', ['ab', '', 'cd'], 5)
    >>> lines.take(), lines.take()
    ('+new_game', '')
    """

    def __init__(self, read: Read) -> None:
        self.number = 0
        self._pieces = _decoded(read)
        self._text = ""  # Whole lines, of which those from `_at` on are still to be taken.
        self._at = 0
        self._unfinished = ""  # What has arrived of the line after them.

    def peek(self) -> str:
        """The next line, or "" at the end of the input. It skips, and so takes, blank lines."""
        while self._at < len(self._text) or self._refill():
            end = self._text.index("\n", self._at)
            if line := self._text[self._at : end].strip():
                return line
            self._at, self.number = end + 1, self.number + 1
        return ""

    def take(self) -> str:
        """The next line, or "" at the end of the input."""
        if line := self.peek():
            self._at, self.number = self._text.index("\n", self._at) + 1, self.number + 1
        return line

    def take_until(self, sign: str) -> list[str]:
        """The line just peeked at, and those that have arrived up to one with `sign` in it.

        Blank lines stay among them, so that their numbers can be told.
        """
        found = self._text.find(sign, self._text.index("\n", self._at))
        end = self._text.rindex("\n", self._at, len(self._text) if found < 0 else found)
        lines = list(map(str.strip, self._text[self._at : end].split("\n")))
        self._at, self.number = end + 1, self.number + len(lines)
        return lines

    def _refill(self) -> bool:
        """Wait for one whole line or more, and say whether any came."""
        for piece in self._pieces:
            # No piece is long enough to hold a line over the limit anywhere but at its start.
            if len(self._unfinished) + len(piece.partition("\n")[0]) > MAX_LINE:
                self.number += 1
                raise MelbotError(f"the line is longer than the limit of {MAX_LINE:,} characters")
            whole, newline, rest = piece.rpartition("\n")
            if newline:
                self._text, self._at = self._unfinished + whole + newline, 0
                self._unfinished = rest
                return True
            self._unfinished += rest
        if not self._unfinished:
            return False
        self._text, self._at, self._unfinished = self._unfinished + "\n", 0, ""
        return True


def _decoded(read: Read) -> Iterator[str]:
    """The text in pieces, without its byte-order mark and with one kind of line end."""
    data = read(MAX_LINE)
    if data in (b"\xff", b"\xfe"):
        data += read(1)
    # Windows PowerShell's `>` writes UTF-16. Undecodable bytes become foreign symbols.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    characters = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8-sig")("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while data:
        yield decoder.decode(data)
        data = read(MAX_LINE)
    yield decoder.decode(b"", final=True)
