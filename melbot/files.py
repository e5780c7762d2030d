"""Reading users' files within a size limit, and writing files so that nothing is lost."""

import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError

PathLike = str | os.PathLike[str]
MIB = 1 << 20
BYTE_ORDER_MARK = "\ufeff"


def source_name(path: PathLike) -> str:
    """What messages call `path`."""
    return "standard input" if path == "-" else os.fspath(path)


def split_key(source: PathLike) -> tuple[PathLike, str]:
    """The file and the key of `FILE#key`. A file that has a # in its own name is taken whole.

    >>> split_key("-#answers"), split_key("no such file#answers")
    (('-', 'answers'), ('no such file#answers', ''))
    """
    text = file = os.fspath(source)
    while file and file != "-" and not os.path.lexists(file):
        file = file.rpartition("#")[0]
    key = text[len(file) + 1 :]
    return (file, key) if file and key else (source, "")


def is_stdin(source: PathLike | None) -> bool:
    return split_key(source or "")[0] == "-"


def check_one_stdin(*sources: str | None) -> None:
    if sum(map(is_stdin, sources)) > 1:
        raise MelbotError("only one of the files can come from standard input")


def open_input(path: PathLike) -> AbstractContextManager[Any]:
    """A binary file, or for `-` standard input, which stays open."""
    with _explained(f"cannot read {source_name(path)}"):
        return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


def read_bytes(path: PathLike, max_bytes: int) -> bytes:
    """The content of a file, or of standard input for `-`; refused beyond `max_bytes`."""
    name, content = source_name(path), io.BytesIO()
    with open_input(path) as file, _explained(f"cannot read {name}"):
        # A single `read` would reserve memory for the whole limit. A short piece is the last:
        # asked again, a terminal would wait for a second Ctrl-D.
        while content.write(file.read(MIB)) == MIB and content.tell() <= max_bytes:
            pass
    if content.tell() > max_bytes:
        raise MelbotError(f"{name} is larger than the limit of {max_bytes // MIB} MiB")
    return content.getvalue()


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 to a file, whole or not at all, or to standard output for `-`."""
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: PathLike, content: bytes) -> None:
    if path == "-":
        _write_out(content)
        return
    check_writable(path)
    with _explained(f"cannot write {path}"):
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
    with _explained(f"cannot write {path}"):
        if path is not None and not is_stream(path) and (obstacle := _obstacle(path, inputs)):
            raise OSError(obstacle)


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
    sources = [Path(split_key(source)[0]).resolve() for source in filter(None, inputs)]
    # Where case does not matter, two names that differ may still be one file.
    files = filter(Path.is_file, sources if target.exists() else ())
    if target in sources or any(map(target.samefile, files)):
        return "it is also an input"
    if target.exists() and not os.access(target, os.W_OK):
        return "it is read-only"
    # A folder's permissions do not tell all: not to root, nor on a network.
    tempfile.TemporaryFile(dir=target.parent).close()
    return None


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
