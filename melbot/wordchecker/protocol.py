"""Politecnico di Milano's WordChecker protocol: commands in, answers out."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import BinaryIO

from melbot.core.errors import MelbotError
from melbot.rules import Wordle
from melbot.text import counted, quoted
from melbot.wordchecker.checker import MAX_LENGTH, SIGNS, WordChecker, check_word

NEW_GAME = ("+nuova_partita", "+new_game")
PRINT_FILTERED = ("+stampa_filtrate", "+print_filtered")
INSERT_BEGIN = ("+inserisci_inizio", "+insert_begin")
INSERT_END = ("+inserisci_fine", "+insert_end")
COMMANDS = (NEW_GAME, PRINT_FILTERED, INSERT_BEGIN, INSERT_END)

MAX_ATTEMPTS = 10**18
MAX_NOTICES = 100
MAX_LINE = 1 << 18  # Characters, spaces included.

Read = Callable[[int], bytes]
"""Waits for input and returns up to so many bytes of it; nothing, once the input has ended."""

_WORDLE = Wordle()
_SIGN_OF_MARK = str.maketrans(SIGNS)


def answer(read: Read, output: BinaryIO, notify: Callable[[str], None]) -> None:
    """Answer a whole script. The output is flushed before every wait, notice and error."""

    def flush_and_read(size: int) -> bytes:
        output.flush()
        return read(size)

    lines = _Input(flush_and_read)
    try:
        _Dialogue(lines, output, notify).run()
    except MelbotError as error:
        raise MelbotError(f"line {max(lines.number, 1)}: {error}") from error
    finally:
        output.flush()


class _Input:
    """A stream's lines, stripped and not blank, as soon as they arrive and in bounded memory.

    `number` is that of the last line taken, which is the one to blame for an error.

    >>> lines = _Input(io.BytesIO(b"2\\r\\n\\r\\nab \\n\\ncd\\n+new_game").read)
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


class _Dialogue:
    """The state of one script. Its errors concern the line `lines.number`."""

    def __init__(self, lines: _Input, output: BinaryIO, notify: Callable[[str], None]) -> None:
        self.lines, self.output, self.notify = lines, output, notify
        self.checker = WordChecker(self.take_number("the word length", MAX_LENGTH))
        self.secret = ""
        self.attempts_left = 0  # Outside a game there are none.
        self.duplicates = 0

    def run(self) -> None:
        self.take_words()
        while line := self.lines.take():
            if not line.startswith("+"):
                self.ask(line)
            elif line in NEW_GAME:
                self.new_game()
            elif line in PRINT_FILTERED:
                self.output.writelines(self.checker.listing())
            elif line in INSERT_BEGIN:
                self.insert(line)
            elif line in INSERT_END:
                raise MelbotError(f"{line} ends no block: {INSERT_BEGIN[0]} must come first")
            else:
                raise _unknown_command(line)
        if self.duplicates > MAX_NOTICES:
            self.tell(f"ignored {counted(self.duplicates, 'duplicate')} in all")

    def new_game(self) -> None:
        self.secret = self.take_line("the secret")
        if self.secret.startswith("+"):
            raise MelbotError(f"expected the secret, not the command {quoted(self.secret)}")
        check_word(self.secret, self.checker.length)
        if self.secret not in self.checker:
            raise MelbotError(f"the secret {quoted(self.secret)} is not in the dictionary")
        self.attempts_left = self.take_number("the number of attempts", MAX_ATTEMPTS)
        self.checker.reset()

    def ask(self, query: str) -> None:
        if not self.attempts_left:
            raise MelbotError(
                f"the query {quoted(query)} is outside a game: "
                f"start one with {NEW_GAME[0]}, or add words with {INSERT_BEGIN[0]}"
            )
        check_word(query, self.checker.length)
        if query == self.secret:
            self.attempts_left = 0
            self.output.write(b"ok\n")
        elif query not in self.checker:
            self.output.write(b"not_exists\n")
        else:
            self.attempts_left -= 1
            response = _WORDLE.respond(query, self.secret).translate(_SIGN_OF_MARK)
            count = self.checker.narrow(query, response)
            ending = "" if self.attempts_left else "ko\n"
            self.output.write(f"{response}\n{count}\n{ending}".encode())

    def insert(self, opening: str) -> None:
        block = f"the block that line {self.lines.number} begins"
        closing = INSERT_END[INSERT_BEGIN.index(opening)]
        self.take_words()
        command = self.lines.take()
        if not command:
            raise MelbotError(f"the input ends inside {block}: {closing} is missing")
        if not any(command in names for names in COMMANDS):
            raise _unknown_command(command)
        if command not in INSERT_END:
            raise MelbotError(f"{command} is inside {block}: {closing} must come first")

    def take_words(self) -> None:
        """Add the words up to the next command, in batches as large as have arrived."""
        while (line := self.lines.peek()) and not line.startswith("+"):
            first_number = self.lines.number + 1
            self.add(self.lines.take_until("+"), first_number)

    def add(self, lines: list[str], first_number: int) -> None:
        try:
            duplicates = self.checker.add(filter(None, lines))
        except MelbotError:
            if len(lines) == 1:
                self.lines.number = first_number
                raise
            # Halving adds all the words before the line at fault, and ends on that line.
            half = len(lines) // 2
            self.add(lines[:half], first_number)
            self.add(lines[half:], first_number + half)
        else:
            if duplicates:
                self.report_duplicates(duplicates, lines, first_number)

    def report_duplicates(self, duplicates: list[int], lines: list[str], first_number: int) -> None:
        words = [(number, word) for number, word in enumerate(lines, first_number) if word]
        for index in duplicates[: max(0, MAX_NOTICES - self.duplicates)]:
            number, word = words[index]
            self.tell(f"line {number}: ignored the duplicate {quoted(word)}")
        self.duplicates += len(duplicates)

    def take_line(self, what: str) -> str:
        if not (line := self.lines.take()):
            raise MelbotError(f"the input ends before {what}")
        return line

    def take_number(self, what: str, limit: int) -> int:
        line = self.take_line(what)
        digits = line.lstrip("0")
        # The length is tested first because `int` refuses thousands of digits in its own words.
        is_number = digits.isascii() and digits.isdigit() and len(digits) <= len(str(limit))
        if not is_number or int(digits) > limit:
            raise MelbotError(
                f"{what} must be a whole number from 1 to {limit:,}, not {quoted(line)}"
            )
        return int(digits)

    def tell(self, message: str) -> None:
        self.output.flush()
        self.notify(message)


def _unknown_command(line: str) -> MelbotError:
    known = ", ".join(f"{italian} ({english})" for italian, english in COMMANDS)
    return MelbotError(f"unknown command {quoted(line)}; the commands are {known}")
