"""Keeping the compiled kernel on disk, in the folder that numba picks for its caches.

numba's own cache watches one source file, trusts what it reads, and has an index that a failed or
simultaneous write leaves pointing at other code. Here there is no index: a file's name is a digest
of all that its code depends on, and its content has a checksum. The worst that can happen to a
search is that it compiles again.
"""

import gzip
import hashlib
import pickle
import sys
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, serialize

from melbot.files import write_atomically


class CodeStore(caching.NullCache):  # type: ignore[misc]
    """The cache of a function whose code all comes from its own package and from this one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        package, _, module = function.__module__.rpartition(".")
        self._name = f"{module}.{function.__name__}"
        files = (
            file for name in {package, __package__} for file in resources.files(name).iterdir()
        )
        sources = [file for file in files if file.name.endswith(".py")]
        self._version = _digest(sorted((file.name, file.read_bytes()) for file in sources))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own cache would first import all that it can compile, which takes longer than a
        # short search. Code without reference counts needs none of it to run.
        try:
            packer, path = self._locate(signature, context)
            packed = gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error):
            return None
        # To gzip, an empty file is a sound one.
        return packer.rebuild(context, pickle.loads(packed)) if packed else None

    def save_overload(self, signature: Any, code: Any) -> None:
        try:
            packer, path = self._locate(signature, code.target_context)
            if packer.check_cachable(code):
                self._drop_other_versions(path.parent)
                write_atomically(path, gzip.compress(serialize.dumps(packer.reduce(code)), 1))
        except OSError as error:
            warnings.warn(
                f"cannot keep the compiled search: {error.strerror or error}; the next run will "
                "compile it again, unless NUMBA_CACHE_DIR names a folder that can take it",
                stacklevel=1,
            )

    def _locate(self, signature: Any, context: Any) -> tuple[Any, Path]:
        """numba's packer for the function's code, and the file for these types on this machine."""
        try:
            packer = caching.CompileResultCacheImpl(self._function)
        except RuntimeError as error:
            raise OSError("no folder for it is writable") from error
        tools = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__
        variant = _digest((signature, tools, context.codegen().magic_tuple()))
        name = f"{self._name}-{self._version}-{variant}.nbc"
        return packer, Path(packer.locator.get_cache_path(), name)

    def _drop_other_versions(self, folder: Path) -> None:
        for path in folder.glob(f"{self._name}-*"):
            if self._version not in path.name:
                with suppress(OSError):
                    path.unlink()


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
