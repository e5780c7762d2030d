"""Reading the submission out of a student's zip, in memory."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike
from melbot.text import quoted

MAX_ZIP = 256 * MIB
NAMES_SHOWN = 5
# The libraries inflate all the bzip2 or LZMA that they read at once, and 4 KiB can hold gigabytes.
PIECE = 64
_ENCRYPTED = 1  # A bit of a member's flags.
_AES = 99  # What AES puts in the place of a member's method of compression.


class MissingLibraryError(MelbotError):
    """The fault of the grader's Python, for which no student should get a failed row."""


def read_zip(path: PathLike, passwords: Sequence[str], max_bytes: int) -> tuple[str, bytes]:
    """The name and the content of the submission in the zip at `path`."""
    try:
        size = Path(path).stat().st_size
    except OSError as error:
        raise MelbotError(f"cannot read {path}: {error.strerror}") from error
    if size > MAX_ZIP:
        raise MelbotError(f"the zip is larger than the limit of {MAX_ZIP // MIB} MiB")
    if not size:
        raise MelbotError("the zip is damaged: the file is empty")
    try:
        return _read(path, passwords, max_bytes)
    except MelbotError:
        raise
    except PermissionError as error:
        raise MelbotError(f"cannot read {path}: {error.strerror}") from error
    except NotImplementedError as error:
        raise MelbotError(f"the zip uses a method that cannot be read here: {error}") from error
    # Each library and each decompressor has errors of its own for damage.
    except Exception as error:
        raise MelbotError(f"the zip is damaged: {str(error) or 'it ends too soon'}") from error


def is_hidden(path: PurePath) -> bool:
    """Whether this is something that an editor, a system or pip left among a student's files."""
    clutter = {"__pycache__", "__MACOSX", "__init__.py", "venv"}
    return any(part.startswith(".") or part in clutter for part in path.parts)


def _read(path: PathLike, passwords: Sequence[str], max_bytes: int) -> tuple[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        name = _submission_among(archive.namelist())
        member = archive.getinfo(name)
        if member.file_size > max_bytes or member.compress_size > max_bytes + MIB:
            raise MelbotError(f"{name} is larger than the limit of {max_bytes // MIB} MiB")
        if not member.flag_bits & _ENCRYPTED:
            return name, _inflate(archive, name, None)
        if member.compress_type != _AES:
            return name, _decrypt(archive, name, passwords)
    try:
        import pyzipper
    except ModuleNotFoundError as error:
        advice = "reading it needs pyzipper: run pip install pyzipper"
        raise MissingLibraryError(f"{path} is encrypted with AES, so {advice}") from error
    with pyzipper.AESZipFile(path) as archive:
        return name, _decrypt(archive, name, passwords)


def _submission_among(names: list[str]) -> str:
    """The outermost submit.py, or else the only Python file.

    >>> _submission_among(["old/submit.py", "helper.py", "submit.py"])
    'submit.py'
    """
    # Some of Windows' own tools put backslashes into a zip.
    paths = {name: PureWindowsPath(name.lower()) for name in names if not name.endswith("/")}
    paths = {name: path for name, path in paths.items() if not is_hidden(PureWindowsPath(name))}
    depths = {name: len(path.parts) for name, path in paths.items() if path.name == "submit.py"}
    least = min(depths.values(), default=0)
    found = [name for name, depth in depths.items() if depth == least]
    found = found or [name for name, path in paths.items() if path.suffix == ".py"]
    if len(found) > 1:
        raise MelbotError(f"the zip holds no single submit.py, but {_some(found)}")
    if not found:
        others = f", only {_some(list(paths))}" if paths else ""
        raise MelbotError(f"the zip holds no Python file{others}")
    return found[0]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(map(quoted, names[:NAMES_SHOWN])) + more


def _decrypt(archive: Any, name: str, passwords: Sequence[str]) -> bytes:
    if not passwords:
        raise MelbotError("the zip is encrypted, and no password was given for it (--passwords)")
    failure = "wrong password for the zip"
    for password in passwords:
        try:
            return _inflate(archive, name, password.encode())
        except NotImplementedError:
            raise
        except RuntimeError:  # The first check, which one wrong password in 256 may pass.
            continue
        except Exception:
            failure = "the zip is damaged, or this is the wrong password for it"
    raise MelbotError(failure)


def _inflate(archive: Any, name: str, password: bytes | None) -> bytes:
    """A member's content, which must have the size that the zip declares."""
    member = archive.getinfo(name)
    declared = member.file_size
    # The libraries stop at the declared size, and without a checksum AES would not miss the rest.
    member.file_size += 1
    content = io.BytesIO()
    try:
        with archive.open(member, pwd=password) as file:
            file.MIN_READ_SIZE = PIECE
            while piece := file.read(PIECE):
                content.write(piece)
    finally:
        member.file_size = declared
    if content.tell() != declared:
        raise zipfile.BadZipFile(f"{name} does not have its declared size")
    return content.getvalue()
