"""The rule by which a command replaces a file: only its own kind of output, and no edit or proof.

A model says what it is. A word list or a table cannot, nor whether somebody has edited it. So each
of those leaves an empty file in the user's cache folder, named after its kind and its digest.
"""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, check_writable, is_stream, read_bytes, write_bytes

if TYPE_CHECKING:
    from melbot.model import Model

MODEL = "model"
MODEL_START = b'{\n"format": "melbot-model"'
PROVEN = re.compile(rb'^"settings": .*"(?:proven|impossible)":true.*', re.M)
MAX_FILE = 512 * MIB


class Proof(IntEnum):
    """Among which trees a model is proven the best, or that none wins every round."""

    NONE = 0
    WITH_OPENING = 1
    FULL = 2

    @classmethod
    def under(cls, opening: object) -> "Proof":
        return cls.WITH_OPENING if opening else cls.FULL


@dataclass(frozen=True)
class Output:
    """Where a command will write its `kind` of file, if anywhere. With `force`, over anything."""

    path: str | None
    kind: str
    force: bool = False

    def check(self, *inputs: PathLike | None, may_prove: Proof = Proof.NONE) -> "Output":
        """Refuse now, rather than after the work. `may_prove` is the most that it can prove."""
        check_writable(self.path, inputs=() if self.force else inputs)
        if content := self.at_stake():
            if not self._is_own(content):
                self.refuse(f"it is no {self.kind} that Melbot wrote, or it has been edited")
            self._keep_proof(content, may_prove)
        return self

    def write(self, content: str | bytes) -> None:
        if isinstance(content, str):
            content = content.encode(errors="backslashreplace")
        write_bytes(self.path or "-", content)
        if not is_stream(self.path or "-"):
            with suppress(OSError, RuntimeError):  # At worst, the next run needs --force.
                (token := self._token(content)).parent.mkdir(parents=True, exist_ok=True)
                token.touch()

    def save(self, model: "Model") -> None:
        if self.path is not None:
            claim = model.claim
            is_settled = claim.get("proven") or claim.get("impossible")
            proof = Proof.under(model.settings.get("first")) if is_settled else Proof.NONE
            self._keep_proof(self.at_stake(), proof)
            model.save(self.path)

    def at_stake(self) -> bytes:
        """What writing would destroy, unless it is forced."""
        is_file = self.path and not is_stream(self.path) and Path(self.path).is_file()
        return read_bytes(self.path or "", MAX_FILE) if is_file and not self.force else b""

    def refuse(self, why: str) -> NoReturn:
        raise MelbotError(f"will not replace {self.path}: {why}. Name another file, or add --force")

    def _keep_proof(self, content: bytes, new: Proof) -> None:
        settings = self.kind == MODEL and PROVEN.search(content)
        if settings and new < Proof.under(b'"first":"' in settings[0]):
            is_lost = b'"impossible":true' in settings[0]
            old = "proves that no tree wins every round" if is_lost else "is proven optimal"
            less = "holds only for its opening" if new else "is not proven"
            self.refuse(f"its model {old}, and this command's {less}")

    def _is_own(self, content: bytes) -> bool:
        if self.kind == MODEL:
            return content.startswith(MODEL_START)
        with suppress(OSError, RuntimeError):
            return self._token(content).exists()
        return False

    def _token(self, content: bytes) -> Path:
        cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        return Path(cache, "melbot", "written", self.kind, hashlib.sha256(content).hexdigest())
