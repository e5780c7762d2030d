"""The checkpoint file: whose it is, who holds it, and whether it can be believed.

What it keeps is its user's affair: `plan/parts.py` for a search, and `openers.py` for a ranking.
"""

import hashlib
import json
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from melbot.core.checks import is_whole
from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, check_writable, read_bytes, write_text
from melbot.problem import Problem
from melbot.search.kernel.state import LOST
from melbot.search.kernel.table import Table

SEARCH, OPENERS = "melbot-checkpoint", "melbot-openers-checkpoint"
COMMANDS = {SEARCH: "search", OPENERS: "openers"}
VERSION = 2
PLAIN_LOST = (1 << 24) - 1  # Version 1 wrote this for LOST. No unweighted total reaches it.
MAX_BYTES = 512 * MIB
# Saving waits until the last save is this many times as long ago as it took.
PATIENCE = 10

# For each width, the first queries that work has gone into, with their least totals.
Tried = dict[int, dict[int, int]]


class Unsound(Exception):
    """What a checkpoint holds cannot be true. The text says why."""


class Checkpoint:
    """A file of one `kind` that belongs to these `inputs`. Other settings may change."""

    def __init__(self, path: Path, kind: str, inputs: dict[str, Any]) -> None:
        self._path, self._kind, self._inputs = path, kind, inputs
        self._next_save = 0.0
        self._saved = self._read() if path.exists() else {}

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_save

    @contextmanager
    def restoring(self) -> Iterator[dict[str, Any]]:
        """Yields what was saved. If that proves unsound or misshapen, the file is refused."""
        try:
            yield self._saved
        except MelbotError:
            raise
        except Unsound as flaw:
            raise self._refusal(f"is damaged: {flaw}") from None
        except (LookupError, TypeError, ValueError) as error:
            raise self._refusal("is damaged: a field is missing or misshapen") from error

    def save(self, parts: dict[str, Any]) -> None:
        """Parts that this run has no use for stay, since one with other settings may."""
        start = time.monotonic()
        self._saved = self._saved | parts
        content = {"inputs": self._inputs, "parts": self._saved}
        fields = {"format": self._kind, "version": VERSION, "sha256": _digest(content), **content}
        try:
            write_text(self._path, json.dumps(fields, separators=(",", ":")) + "\n")
        except MelbotError as error:
            # Stopping would lose the very work that could not be saved. The next save may succeed.
            warnings.warn(f"{error}; the search goes on", stacklevel=1)
        self._next_save = time.monotonic() + PATIENCE * (time.monotonic() - start)

    def _read(self) -> dict[str, Any]:
        content = read_bytes(self._path, MAX_BYTES)
        if not content:
            return {}
        try:
            fields = json.loads(content)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or fields.get("format") not in tuple(COMMANDS):
            raise self._refusal("is not a checkpoint, or is damaged")
        if fields["format"] != self._kind:
            raise self._refusal(f"is a checkpoint of `melbot {COMMANDS[fields['format']]}`")
        if fields.get("version") not in (1, VERSION):
            raise self._refusal("is not in format version 1 or 2, and may need a newer Melbot")
        inputs, parts = fields.get("inputs"), fields.get("parts")
        # A changed bound would turn into a false proof, and nothing else could notice.
        if fields.get("sha256") != _digest({"inputs": inputs, "parts": parts}):
            raise self._refusal("is damaged: its checksum does not match")
        if not (isinstance(inputs, dict) and isinstance(parts, dict)):
            raise self._refusal("is damaged: a field is missing or misshapen")
        if differing := [key for key, own in self._inputs.items() if inputs.get(key) != own]:
            raise self._refusal(f"belongs to a search with other inputs ({', '.join(differing)})")
        return parts

    def _refusal(self, cause: str) -> MelbotError:
        return MelbotError(f"{self._path} {cause}; name another file to start afresh")


@contextmanager
def open_checkpoint(
    path: PathLike | None, kind: str, problem: Problem, first: str | None = None
) -> Iterator[Checkpoint | None]:
    """The checkpoint at `path`, if there is one, which no other run can open meanwhile."""
    if path is None:
        yield None
        return
    check_writable(path := Path(path))
    with _locked(path):
        yield Checkpoint(path, kind, _describe(problem, first))


def _locked(path: Path) -> ExitStack:
    """The system holds the lock, and frees it however the process ends.

    It is on a file of its own, since each save puts a new file in the checkpoint's place.
    """
    import filelock

    held = ExitStack()
    try:
        if not path.is_char_device():
            held.enter_context(filelock.FileLock(f"{path.resolve()}.lock", timeout=0))
    except filelock.Timeout:
        raise MelbotError(
            f"{path} is in use by another run; wait for that to end, or name another file"
        ) from None
    except OSError as error:
        raise MelbotError(f"cannot lock {path}: {error.strerror or error}") from error
    return held


def read_totals(values: Any, problem: Problem) -> list[int]:
    lost = PLAIN_LOST if problem.weights is None else LOST
    return [total if total < lost else LOST for total in whole_numbers(values)]


def read_tried(listed: list[dict[str, Any]], problem: Problem) -> Tried:
    tried = {}
    for some in listed:
        queries = whole_numbers(some["queries"], below=len(problem.queries))
        (width,) = whole_numbers([some["width"]])
        tried[width] = dict(zip(queries, read_totals(some["totals"], problem), strict=True))
    return tried


def whole_numbers(values: Any, below: int = 1 << 31, least: int = 0) -> list[int]:
    if not (isinstance(values, list) and all(is_whole(v, least, below - 1) for v in values)):
        raise Unsound("a number is out of range, or is no whole number")
    return values


def _describe(problem: Problem, first: str | None) -> dict[str, Any]:
    """All that the saved work depends on. To a file that lacks one of these, it was None."""
    return {
        "rules": [problem.rules.name, _digest(problem.game.digests())],
        "secrets": _digest(problem.secrets),
        "queries": _digest(problem.queries),
        "max_queries": problem.max_queries,
        "first": first,
        "weights": None if problem.weights is None else _digest_weights(problem),
    }


def _digest_weights(problem: Problem) -> str:
    """The saved totals are under the whole weights, so those must be the same too."""
    wholes = (Table(problem, length).weights for length in problem.lengths)
    given = list(map(float, problem.weights or ()))
    return _digest([given, [whole.tolist() for whole in wholes if whole is not None]])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
