"""Reading users' files within a size limit, and writing files so that nothing is lost."""

import os
import shutil
import sys
from pathlib import Path

from melbot.core.errors import MelbotError

PathLike = str | os.PathLike[str]
MIB = 1 << 20


def source_name(path: PathLike) -> str:
    """What messages call `path`."""
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: PathLike, max_bytes: int) -> bytes:
    """The content of a file, or of standard input for `-`; refused beyond `max_bytes`."""
    try:
        if path == "-":
            content = sys.stdin.buffer.read(max_bytes + 1)
        else:
            with Path(path).open("rb") as file:
                content = file.read(max_bytes + 1)
    except OSError as error:
        raise MelbotError(f"cannot read {source_name(path)}: {error.strerror}") from error
    if len(content) > max_bytes:
        raise MelbotError(f"{source_name(path)} is larger than the limit of {max_bytes // MIB} MiB")
    return content


def write_text(path: PathLike, text: str) -> None:
    """Write UTF-8 to a file, whole or not at all, or to standard output for `-`."""
    content = text.encode(errors="backslashreplace")
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
        return
    try:
        if _is_stream(Path(path)):
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MelbotError(f"cannot write {os.fspath(path)}: {error.strerror}") from error


def check_writable(path: PathLike | None) -> None:
    """Refuse an output path now, rather than after the long work that it was meant to keep."""
    if path is None or path == "-" or _is_stream(Path(path)):
        return
    target = Path(path).resolve()
    if target.is_dir():
        raise MelbotError(f"cannot write {os.fspath(path)}: it is a folder")
    if not target.parent.is_dir():
        raise MelbotError(f"cannot write {os.fspath(path)}: its folder does not exist")
    if not os.access(target.parent, os.W_OK):
        raise MelbotError(f"cannot write {os.fspath(path)}: its folder is read-only")


def _is_stream(path: Path) -> bool:
    """Devices and pipes have no content to protect, and must not be replaced by a file."""
    return path.is_char_device() or path.is_fifo()


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".melbot-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
