"""Reading a zip's members in memory, within limits, whatever the zip claims about them."""

import copy
import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.files import MIB

# The libraries inflate all the bzip2 or LZMA that they read at once, and 4 KiB can hold gigabytes.
PIECE = 64
_ENCRYPTED, _UTF8 = 1, 1 << 11  # Bits of a member's flags.
_AES = 99  # What AES puts in the place of a member's method of compression.


class MissingLibraryError(MelbotError):
    """The fault of the grader's Python, for which no student should get a failed row."""


class Archive:
    """The zip at `path`, which is read from the `source`: that path, or what it held."""

    def __init__(self, path: Path, source: Path | io.BytesIO) -> None:
        self.path, self._source = path, source
        with _explained():
            self._zip = zipfile.ZipFile(source)
        self.members = {_name_of(member): member for member in self._zip.infolist()}

    def read(self, name: str, max_bytes: int, passwords: Sequence[str]) -> bytes:
        member = self.members[name]
        if member.file_size > max_bytes or member.compress_size > max_bytes + MIB:
            raise MelbotError(f"{name} is larger than the limit of {max_bytes // MIB} MiB")
        with _explained():
            if not member.flag_bits & _ENCRYPTED:
                return _inflate(self._zip, member, None)
            if not passwords:
                raise MelbotError(
                    "the zip is encrypted, and no password was given for it (--passwords)"
                )
            if member.compress_type != _AES:
                return _decrypt(self._zip, member, passwords)
            try:
                import pyzipper
            except ModuleNotFoundError as error:
                raise MissingLibraryError(
                    f"{self.path} is encrypted with AES, so reading it needs pyzipper: "
                    "run pip install pyzipper"
                ) from error
            with pyzipper.AESZipFile(self._source) as archive:
                return _decrypt(archive, archive.getinfo(member.filename), passwords)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except MelbotError:
        raise
    except NotImplementedError as error:
        raise MelbotError(f"the zip uses a method that cannot be read here: {error}") from error
    # Each library and each decompressor has errors of its own for damage.
    except Exception as error:
        raise MelbotError(f"the zip is damaged: {str(error) or 'it ends too soon'}") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    """Windows' own tools may write backslashes, and macOS writes UTF-8 without saying so."""
    name = member.filename.replace("\\", "/").lstrip("/")
    if not member.flag_bits & _UTF8:
        with suppress(UnicodeError):
            return name.encode("cp437").decode()
    return name


def _decrypt(archive: Any, member: Any, passwords: Sequence[str]) -> bytes:
    failure = "wrong password for the zip"
    for password in passwords:
        try:
            return _inflate(archive, member, password.encode())
        except NotImplementedError:
            raise
        except RuntimeError:  # The first check, which one wrong password in 256 may pass.
            continue
        except Exception:
            failure = "the zip is damaged, or this is the wrong password for it"
    raise MelbotError(failure)


def _inflate(archive: Any, member: Any, password: bytes | None) -> bytes:
    """A member's content, which must have the size that the zip declares."""
    # The libraries stop at the declared size, and without a checksum AES would not miss the rest.
    longer = copy.copy(member)
    longer.file_size += 1
    size = PIECE if member.compress_type > zipfile.ZIP_DEFLATED else MIB
    content = io.BytesIO()
    with archive.open(longer, pwd=password) as file:
        file.MIN_READ_SIZE = size
        while piece := file.read(size):
            content.write(piece)
    if content.tell() != member.file_size:
        raise zipfile.BadZipFile(f"{member.filename} does not have its declared size")
    return content.getvalue()
