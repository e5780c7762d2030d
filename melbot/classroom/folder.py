"""The folder of reports, in which we replace only what we wrote ourselves."""

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from melbot.core.errors import MelbotError
from melbot.files import MIB, check_writable, read_bytes, write_text
from melbot.grading.downloads.listing import Student

GRADES, INDEX, ROSTER = "grades.csv", "index.html", "roster.csv"
LEDGER = ".melbot-reports.json"
MAX_FILE = 256 * MIB
# Of a name, and of an id or a section. Most file systems allow 255 in all.
MAX_BYTES = 110
# Windows takes the others for devices, whatever their suffix.
RESERVED = re.compile(r"index|con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def page_of(student: Student) -> str:
    """The file of a student's page. Where there is an id, the section is not needed.

    >>> page_of(Student("Zoë Li", "101", "monday")), page_of(Student("ann", section="monday"))
    ('Zoë_Li.101.html', 'ann.monday.html')
    >>> page_of(Student("ann")), page_of(Student("index")), page_of(Student("../x?"))
    ('ann.html', 'index_.html', 'x.html')
    """
    name = harmless(student.name) or "student"
    name += "_" * bool(RESERVED.fullmatch(name))
    return ".".join(filter(None, [name, harmless(student.id or student.section), "html"]))


def harmless(text: str) -> str:
    """As part of a file's name."""
    letters = unicodedata.normalize("NFC", text)
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "-" else "_" for c in letters)
    joined = re.sub("_+", "_", "".join(kept)).strip("_-")
    return joined.encode()[:MAX_BYTES].decode(errors="ignore")


class Folder:
    """A hidden ledger has the digests of what we wrote, so a file that was edited is safe too."""

    def __init__(self, path: str, force: bool) -> None:
        self.path, self._force = Path(path), force
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise MelbotError(f"cannot make the folder {path}: {cause}") from error
        ledger = self.path / LEDGER
        content = read_bytes(ledger, MAX_FILE) if os.path.lexists(ledger) else b"{}"
        try:
            self._ledger = {name: list(digests) for name, digests in json.loads(content).items()}
        except (ValueError, TypeError, AttributeError):
            raise MelbotError(f"{ledger} is damaged: give --reports another folder") from None

    def check(self, names: Iterable[str]) -> None:
        """Refuse at once if any of these files cannot be written."""
        for name in names:
            check_writable(self.path / name)
            self.read(name)

    def read(self, name: str) -> str:
        """What we wrote there, or nothing. Any other file is refused."""
        file = self.path / name
        if not os.path.lexists(file):
            return ""
        content = read_bytes(file, MAX_FILE) if file.is_file() else b""
        if _digest(content) not in self._ledger.get(name, []):
            if self._force:
                return ""
            why = "it was changed after we wrote it" if name in self._ledger else "it is not ours"
            raise MelbotError(f"will not replace {file}, as {why}: move it, or add --force")
        return content.decode("utf-8-sig")

    def write(self, name: str, text: str) -> None:
        self.read(name)
        # The new version is noted first, so that either is ours wherever a run is cut short.
        digests = self._ledger.setdefault(name, [])
        digests.append(_digest(text.encode(errors="backslashreplace")))
        write_text(self.path / LEDGER, json.dumps(self._ledger))
        write_text(self.path / name, text)
        del digests[:-1]

    def clear(self, wanted: Collection[str]) -> list[str]:
        """Remove our files that are not `wanted`, but for the edited ones, which are returned."""
        edited = []
        for file in sorted(self.path.iterdir()):
            if file.name in self._ledger and file.name not in wanted:
                try:
                    self.read(file.name)
                    file.unlink()
                except MelbotError:
                    edited.append(file.name)
        return edited

    def way_to(self, path: str) -> str:
        """The path from here, which stays true when the whole course's folder is moved."""
        target = os.path.realpath(path)
        try:
            return Path(os.path.relpath(target, self.path.resolve())).as_posix()
        except ValueError:  # Windows has none to another drive.
            return target


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
