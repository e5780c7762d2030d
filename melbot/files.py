"""Reading users' files within a size limit, and writing files so that nothing is lost."""

import io
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from melbot.core.errors import MelbotError

PathLike = str | os.PathLike[str]
MIB = 1 << 20
BYTE_ORDER_MARK = "\ufeff"


def source_name(path: PathLike) -> str:
    """What messages call `path`."""
    return "standard input" if path == "-" else os.fspath(path)


def split_key(source: PathLike) -> tuple[PathLike, str | None]:
    """The file and the key of `FILE#key`. A file that has a # in its own name is taken whole.

    >>> split_key("-#answers"), split_key("no such file#answers")
    (('-', 'answers'), ('no such file#answers', None))
    """
    text = os.fspath(source)
    if "#" not in text or os.path.lexists(text):
        return source, None
    for at in reversed(range(len(text) - 1)):
        if text[at] == "#" and (text[:at] == "-" or os.path.lexists(text[:at])):
            return text[:at], text[at + 1 :]
    return source, None


def is_stdin(source: PathLike | None) -> bool:
    return source is not None and split_key(source)[0] == "-"


def read_bytes(path: PathLike, max_bytes: int) -> bytes:
    """The content of a file, or of standard input for `-`; refused beyond `max_bytes`."""
    with _explained(f"cannot read {source_name(path)}"):
        if path == "-":
            content = _read_within(sys.stdin.buffer, max_bytes)
        elif Path(path).stat().st_size > max_bytes:
            content = None
        else:
            with Path(path).open("rb") as file:
                content = _read_within(file, max_bytes)
    if content is None:
        raise MelbotError(f"{source_name(path)} is larger than the limit of {max_bytes // MIB} MiB")
    return content


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 to a file, whole or not at all, or to standard output for `-`."""
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: PathLike, content: bytes) -> None:
    if path == "-":
        _write_out(content)
        return
    check_writable(path)
    with _explained(f"cannot write {os.fspath(path)}"):
        if is_stream(path):
            with Path(path).open("ab") as stream:
                stream.write(content)
        else:
            write_atomically(Path(path).resolve(), content)


def for_spreadsheets(path: PathLike, text: str) -> str:
    """A CSV for `path`, marked for Excel unless it is ASCII, which every program reads as it is."""
    return text if text.isascii() else spreadsheet_mark(path) + text


def spreadsheet_mark(path: PathLike) -> str:
    """What a CSV for `path` starts with: the byte-order mark, by which Excel knows UTF-8.

    A terminal, a pipe, and a file that standard output is appended to get none.
    """
    if path != "-":
        return "" if is_stream(path) else BYTE_ORDER_MARK
    try:
        output = os.fstat(sys.stdout.fileno())
    except OSError:  # as in a notebook
        return ""
    return BYTE_ORDER_MARK if stat.S_ISREG(output.st_mode) and not output.st_size else ""


def check_writable(path: PathLike | None, *, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse an output path now, rather than after the long work that it was meant to keep.

    It must not be one of the `inputs`, which would be lost.
    """
    if path is None or path == "-":
        return
    with _explained(f"cannot write {os.fspath(path)}"):
        obstacle = None if is_stream(path) else _obstacle(path, inputs)
    if obstacle:
        raise MelbotError(f"cannot write {os.fspath(path)}: {obstacle}")


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    """Turn what the system refuses into a `MelbotError`. A closed pipe is nobody's mistake."""
    try:
        yield
    except (BrokenPipeError, MelbotError):
        raise
    # pathlib raises the other two for a NUL in a name and for a loop of links.
    except (OSError, ValueError, RuntimeError) as error:
        raise MelbotError(f"{failure}: {getattr(error, 'strerror', None) or error}") from error


def _read_within(file: BinaryIO, max_bytes: int) -> bytes | None:
    """Read piece by piece, as a single `read` would reserve memory for the whole limit."""
    content = io.BytesIO()
    while piece := file.read(MIB):
        content.write(piece)
        if content.tell() > max_bytes:
            return None
        if len(piece) < MIB:
            break  # Asked again, a terminal would wait for a second Ctrl-D.
    return content.getvalue()


def _write_out(content: bytes) -> None:
    if not hasattr(sys.stdout, "buffer"):  # as in a notebook
        sys.stdout.write(content.decode())
        return
    sys.stdout.flush()
    # Under `python -u` there is no buffer to go on after a write that took only a part.
    rest = memoryview(content)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) or 0 :]
    sys.stdout.buffer.flush()


def _obstacle(path: PathLike, inputs: Iterable[PathLike | None]) -> str | None:
    target = Path(path).resolve()
    if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        return "it is a folder"
    if not target.parent.is_dir():
        return "its folder does not exist"
    if not os.access(target.parent, os.W_OK):
        return "its folder is read-only"
    sources = [Path(split_key(source)[0]) for source in inputs if source and not is_stdin(source)]
    if not target.exists():
        return "it is also an input" if target in map(Path.resolve, sources) else None
    if not os.access(target, os.W_OK):
        return "it is read-only"
    files = filter(Path.is_file, sources)
    return "it is also an input" if any(map(target.samefile, files)) else None


def is_stream(path: PathLike) -> bool:
    """Devices and pipes have no content to protect, and must not be replaced by a file.

    Nor must the file behind /dev/stdout, which the shell has open.
    """
    is_descriptor = str(path).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return path == "-" or is_descriptor or Path(path).is_char_device() or Path(path).is_fifo()


def write_atomically(target: Path, content: bytes) -> None:
    draft = target.with_name(f".melbot-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
