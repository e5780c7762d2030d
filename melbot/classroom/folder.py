"""The folder of reports, in which we replace only what we wrote ourselves."""

import hashlib
import itertools
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB, check_writable, read_bytes, write_text

GRADES, INDEX = "grades.csv", "index.html"
DRAFT = "unfinished"
LEDGER = ".melbot-reports.json"
MAX_FILE = 256 * MIB
# A letter takes up to four bytes, and most file systems allow 255.
MAX_STEM = 50
# Windows takes these for devices, whatever their suffix.
DEVICES = ["con", "prn", "aux", "nul", *(port + n for port in ("com", "lpt") for n in "123456789")]


def page_names(students: Iterable[str]) -> list[str]:
    """A file for each student, which differs from all others even where case does not count.

    >>> page_names(["Zoë", "ann", "Ann", "index", "../x?"])
    ['Zoë.html', 'ann.html', 'Ann-2.html', 'index-2.html', 'x.html']
    """
    taken, names = {Path(INDEX).stem, *DEVICES}, []
    for student in students:
        free = next(each for each in _numbered(_stem(student)) if each.casefold() not in taken)
        taken.add(free.casefold())
        names.append(f"{free}.html")
    return names


def _numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))


def _stem(student: str) -> str:
    letters = unicodedata.normalize("NFC", student)
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "-" else "_" for c in letters)
    return re.sub("_+", "_", "".join(kept)).strip("_-")[:MAX_STEM] or "student"


class Folder:
    """A hidden ledger has the digests of what we wrote, so a file that was edited is safe too."""

    def __init__(self, path: str, names: Iterable[str]) -> None:
        """Refuses at once if any of these files cannot be written."""
        self.path, self._names = Path(path), list(names)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise MelbotError(f"cannot make the folder {path}: {cause}") from error
        self._ledger = self._read_ledger()
        for name in self._names:
            check_writable(self.path / name)
            self._digest_of_ours(name)

    def write(self, name: str, text: str) -> None:
        # Both versions are noted first, so that either is ours wherever a run is cut short.
        digest = _digest(text.encode(errors="backslashreplace"))
        self._ledger[name] = [self._digest_of_ours(name), digest]
        write_text(self.path / LEDGER, json.dumps(self._ledger))
        write_text(self.path / name, text)

    def draft(self) -> "Folder":
        """Where a run writes until it is done: here, unless that would replace an earlier run's."""
        if not (self.path / GRADES).exists():
            return self
        places = (self.path / name for name in _numbered(DRAFT))
        return Folder(str(next(each for each in places if not os.path.lexists(each))), self._names)

    def discard(self) -> None:
        """Remove what we wrote, and the folder too unless someone has put more in it."""
        with suppress(OSError, MelbotError):
            for name in self._ledger:
                self._digest_of_ours(name)
                (self.path / name).unlink(missing_ok=True)
            (self.path / LEDGER).unlink(missing_ok=True)
            self.path.rmdir()

    def leftovers(self) -> list[str]:
        """An earlier run's pages, of students who are not in this one."""
        earlier = self._ledger.keys() - self._names
        return sorted(earlier.intersection(file.name for file in self.path.iterdir()))

    def _digest_of_ours(self, name: str) -> str:
        file = self.path / name
        if not os.path.lexists(file):
            return ""
        digest = _digest(read_bytes(file, MAX_FILE)) if file.is_file() else None
        if digest is None or digest not in self._ledger.get(name, []):
            why = "it was changed after we wrote it" if name in self._ledger else "it is not ours"
            raise MelbotError(f"--reports will not replace {file}, as {why}: move it away")
        return digest

    def _read_ledger(self) -> dict[str, list[str]]:
        file = self.path / LEDGER
        if not os.path.lexists(file):
            return {}
        content = read_bytes(file, MAX_FILE)
        try:
            return {name: list(digests) for name, digests in json.loads(content).items()}
        except (ValueError, TypeError, AttributeError):
            raise MelbotError(f"{file} is damaged: give --reports another folder") from None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
