"""Politecnico di Milano's WordChecker protocol: commands in, answers out."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from melbot.core.errors import MelbotError
from melbot.files import BYTE_ORDER_MARK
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

# By the first byte of a byte-order mark. Windows PowerShell's `>` writes UTF-16.
_ENCODINGS = {b"\xff": "utf-16-le", b"\xfe": "utf-16-be"}
_BEFORE_COMMAND = r"\n(?=[^\S\n]*\+)"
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
    >>> lines.take(), lines.take(), lines.take_until_command(), lines.number
    ('2', 'ab', ['', 'cd'], 5)
    >>> lines.take(), lines.take()
    ('+new_game', '')
    """

    def __init__(self, read: Read) -> None:
        self.number = 0
        self._run: Iterator[str] = iter(())  # What has arrived before the next command.
        self._lines = self._split(_decoded(read))

    def take(self) -> str:
        """The next line, or "" at the end of the input."""
        return next(self._lines, "")

    def take_until_command(self) -> list[str]:
        """Those that have arrived. Blank ones stay among them, so that numbers can be told."""
        lines = list(self._run)
        self.number += len(lines)
        return lines

    def _split(self, pieces: Iterator[str]) -> Iterator[str]:
        unfinished = ""
        for piece in pieces:
            # No piece is long enough to hold a line over the limit anywhere but at its start.
            if len(unfinished + piece.partition("\n")[0]) > MAX_LINE:
                self.number += 1
                raise MelbotError(f"the line is longer than the limit of {MAX_LINE:,} characters")
            whole, newline, unfinished = (unfinished + piece).rpartition("\n")
            runs = re.split(_BEFORE_COMMAND, whole) if "+" in whole else [whole]
            for run in runs if newline else ():
                self._run = map(str.strip, run.split("\n"))
                for line in self._run:
                    self.number += 1
                    if line:
                        yield line
        self.number += bool(unfinished)
        yield unfinished.strip()


def _decoded(read: Read) -> Iterator[str]:
    """The text in pieces, with one kind of line end. Undecodable bytes become foreign symbols."""
    data = read(MAX_LINE)
    characters = codecs.getincrementaldecoder(_ENCODINGS.get(data[:1], "utf-8"))("replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while data:
        yield decoder.decode(data).replace(BYTE_ORDER_MARK, "")
        data = read(MAX_LINE)
    yield decoder.decode(b"", final=True)


class _Dialogue:
    """The state of one script. Its errors concern the line `lines.number`."""

    def __init__(self, lines: _Input, output: BinaryIO, notify: Callable[[str], None]) -> None:
        self.lines, self.output, self.notify = lines, output, notify
        self.checker = WordChecker(self.take_number("the word length", MAX_LENGTH))
        self.attempts_left = 0  # Outside a game there are none, and no secret.
        self.duplicates = 0

    def run(self) -> None:
        line = self.take_words()
        while line:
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
                known = ", ".join(map(" or ".join, COMMANDS))
                raise MelbotError(f"unknown command {quoted(line)}; the commands are {known}")
            line = self.lines.take()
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
            response = Wordle().respond(query, self.secret).translate(_SIGN_OF_MARK)
            count = self.checker.narrow(query, response)
            ending = "" if self.attempts_left else "ko\n"
            self.output.write(f"{response}\n{count}\n{ending}".encode())

    def insert(self, opening: str) -> None:
        block = f"the block that line {self.lines.number} begins"
        closing = INSERT_END[INSERT_BEGIN.index(opening)]
        command = self.take_words()
        if not command:
            raise MelbotError(f"the input ends inside {block}: {closing} is missing")
        if command not in INSERT_END:
            raise MelbotError(f"{quoted(command)} is inside {block}: {closing} must come first")

    def take_words(self) -> str:
        """Add words in batches as large as have arrived, and return the command after them."""
        while (line := self.lines.take()) and not line.startswith("+"):
            self.add(self.lines.number, [line, *self.lines.take_until_command()])
        return line

    def add(self, first_number: int, lines: list[str]) -> None:
        try:
            duplicates = self.checker.add(filter(None, lines))
        except MelbotError:
            if not (half := len(lines) // 2):
                self.lines.number = first_number
                raise
            # Halving adds all the words before the line at fault, and ends on that line.
            self.add(first_number, lines[:half])
            self.add(first_number + half, lines[half:])
            return
        if duplicates and self.duplicates < MAX_NOTICES:
            words = [(number, word) for number, word in enumerate(lines, first_number) if word]
            for index in duplicates[: MAX_NOTICES - self.duplicates]:
                number, word = words[index]
                self.tell(f"line {number}: ignored the duplicate {quoted(word)}")
        self.duplicates += len(duplicates)

    def take_line(self, what: str) -> str:
        if not (line := self.lines.take()):
            raise MelbotError(f"the input ends before {what}")
        return line

    def take_number(self, what: str, limit: int) -> int:
        line = self.take_line(what)
        # The digits are few, because `int` refuses thousands of them in its own words.
        digits = re.fullmatch("0*([1-9][0-9]{0,19})", line)
        if not digits or int(digits[1]) > limit:
            raise MelbotError(
                f"{what} must be a whole number from 1 to {limit:,}, not {quoted(line)}"
            )
        return int(digits[1])

    def tell(self, message: str) -> None:
        self.output.flush()
        self.notify(message)
