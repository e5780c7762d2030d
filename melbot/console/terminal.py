"""The prompt and the colours of the commands that people play with."""

import io
import os
import shutil
import sys
import textwrap
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

import typer

from melbot.core.errors import MelbotError
from melbot.progress import unwatched, working
from melbot.text import one_line, printable

MAX_LINE = 10_000
NARROWEST = 20


class Terminal:
    """Text only ever scrolls. Unless it is `plain`, it has colour and lines can be edited."""

    def __init__(self, plain: bool, *, prompts: bool = True) -> None:
        self._typed = sys.stdin is not None and sys.stdin.isatty()
        self.plain = (
            plain
            or bool(os.environ.get("NO_COLOR"))
            or os.environ.get("TERM") == "dumb"
            or not sys.stdout.isatty()
            or (prompts and not self._typed)
        )

    def say(self, text: str, **style: Any) -> None:
        """Print `text`. On a screen, long lines break between words and keep their indent."""
        for line in printable(text).split("\n"):
            for part in _wrapped(line) if sys.stdout.isatty() else [line]:
                print(self.paint(part, **style) if style and part else part)

    def paint(self, text: str, **style: Any) -> str:
        """`text`, safe to print, and in this `typer.style` unless the terminal is plain."""
        return one_line(text) if self.plain else typer.style(one_line(text), **style)

    def can_show(self, text: str) -> bool:
        """Whether the output's encoding has all the characters of `text`."""
        encoding = sys.stdout.encoding or "utf-8"
        return text.encode(encoding, "ignore").decode(encoding) == text

    def working(self, message: str) -> AbstractContextManager[object]:
        return unwatched() if self.plain else working(message)

    def converse(self, answer: Callable[[str], None]) -> None:
        """Hand `answer` each line until the user quits. A mistake is explained, and no more."""
        self._prepare_input()
        while (line := self._read()) is not None and line.lower() != "quit":
            try:
                if line:
                    answer(line)
            except MelbotError as error:
                self.say(f"error: {error}", fg="red")

    def _prepare_input(self) -> None:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if not self.plain:
            with suppress(ImportError):
                import readline  # noqa: F401 (loading it gives `input` editing and history)

    def _read(self) -> str | None:
        """The next line, or None at the end of input."""
        try:
            line = self._read_plainly() if self.plain else input("> ")
        except EOFError:
            print()
            return None
        except KeyboardInterrupt:
            print()
            raise
        return line.replace("\ufeff", "").strip()

    def _read_plainly(self) -> str:
        print("> ", end="", flush=True)
        line = sys.stdin.readline(MAX_LINE + 1) if sys.stdin else ""
        if not line:
            raise EOFError
        if len(line.rstrip("\n")) > MAX_LINE:
            print()
            raise MelbotError(
                f"a line of input is longer than the limit of {MAX_LINE:,} characters"
            )
        if not (self._typed and sys.stdout.isatty()):
            # No terminal has echoed the line here, and a transcript needs it.
            print(one_line(line.strip()))
        return line


def _wrapped(line: str) -> list[str]:
    indent = line[: len(line) - len(line.lstrip())]
    width = max(shutil.get_terminal_size().columns, NARROWEST)
    return textwrap.wrap(line, width, subsequent_indent=indent, break_on_hyphens=False) or [""]


def whole_number(text: str, usage: str) -> int:
    """A number typed at the prompt, perhaps as it was shown, with a comma."""
    digits = text.removeprefix("#").replace(",", "")
    if not digits.isdecimal() or len(digits) > 18:
        raise MelbotError(usage)
    return int(digits)
