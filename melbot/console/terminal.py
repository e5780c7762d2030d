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

    def __init__(self, plain: bool) -> None:
        is_plain_screen = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self.plain = plain or is_plain_screen or not sys.stdout.isatty()

    def say(self, text: str, **style: Any) -> None:
        """Print `text`. On a screen, long lines break between words and keep their indent."""
        for line in printable(text).splitlines():
            for part in _wrapped(line) if sys.stdout.isatty() else [line]:
                print(self.paint(part, **style) if style else part)

    def paint(self, text: str, **style: Any) -> str:
        """`text`, safe to print, and in this `typer.style` unless the terminal is plain."""
        return one_line(text) if self.plain else typer.style(one_line(text), **style)

    def working(self, message: str) -> AbstractContextManager[object]:
        return unwatched() if self.plain else working(message)

    def converse(self, answer: Callable[[str], None]) -> None:
        """Hand `answer` each line until the user quits. A mistake is explained, and no more."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if not self.plain:
            with suppress(ImportError):
                import readline  # noqa: F401 (loading it gives `input` editing and history)
        while (line := self._read()).lower() != "quit":
            try:
                if line:
                    answer(line)
            except MelbotError as error:
                self.say(f"error: {error}", fg="red")

    def _read(self) -> str:
        """The next line. The end of input is a quit."""
        try:
            line = self._read_plainly() if self.plain or not _is_typed() else input("> ")
        except BaseException as error:
            print()  # What follows must not stand on the prompt's line.
            if isinstance(error, EOFError):
                return "quit"
            raise
        return line.replace("\ufeff", "").strip()

    def _read_plainly(self) -> str:
        print("> ", end="", flush=True)
        line = sys.stdin and sys.stdin.readline(MAX_LINE + 1)
        if not line:
            raise EOFError
        if len(line.rstrip("\n")) > MAX_LINE:
            raise MelbotError(
                f"a line of input is longer than the limit of {MAX_LINE:,} characters"
            )
        if not _is_typed():
            # No terminal has echoed the line here, and a transcript needs it.
            print(one_line(line.strip()))
        return line


def _is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _wrapped(line: str) -> list[str]:
    indent = line.removesuffix(line.lstrip())
    width = max(shutil.get_terminal_size().columns, NARROWEST)
    return textwrap.wrap(line, width, subsequent_indent=indent, break_on_hyphens=False) or [""]


def whole_number(text: str, usage: str) -> int:
    """A number typed at the prompt, perhaps as in #1,234."""
    try:
        return int(text.removeprefix("#").replace(",", ""))
    except ValueError:
        raise MelbotError(usage) from None
