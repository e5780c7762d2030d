"""The checkpoint file: whose it is, who holds it, and whether it can be believed.

docs/reference/formats.md gives the format.
"""

import hashlib
import json
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, Protocol, TypedDict

import msgspec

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

Whole = Annotated[int, msgspec.Meta(ge=0, le=LOST)]


class Tried(TypedDict, total=False):
    """The first queries that work has gone into at one width, with their least totals."""

    width: Whole
    queries: list[Whole]
    totals: list[Whole]
    rounds: list[list[Whole] | None]


class State(TypedDict, total=False):
    paths: list[list[Whole]]
    found: tuple[int, Whole]
    lower_bound: Whole
    tried: list[Tried]


class Record(Protocol):
    """Something that is known of a search, and outlives it under a `key`."""

    @property
    def key(self) -> str: ...

    def state(self) -> State: ...

    def restore(self, state: State) -> None:
        """Go on from `state`. If that cannot be true, raise a `MelbotError` that says why."""


class Checkpoint:
    """A file of one `kind` that belongs to these `inputs`. Without a path, it keeps nothing."""

    def __init__(self, path: Path | None = None, kind: str = SEARCH, **inputs: Any) -> None:
        self._path, self._kind, self._inputs = path, kind, inputs
        self._records: list[Record] = []
        self._next_save = 0.0
        content = path and path.exists() and read_bytes(path, MAX_BYTES)
        self._saved = self._read(content) if content else {}

    def keep(self, record: Record) -> None:
        """Tell the record what earlier runs found, and save it from now on."""
        if record.key in self._saved:
            with self._unless_damaged():
                record.restore(self._saved[record.key])
        self._records.append(record)

    def save_if_due(self) -> None:
        if (start := time.monotonic()) >= self._next_save:
            self.save()
            self._next_save = time.monotonic() + PATIENCE * (time.monotonic() - start)

    def save(self) -> None:
        """Parts that this run has no use for stay, since one with other settings may."""
        if not self._path:
            return
        parts = self._saved | {record.key: record.state() for record in self._records}
        if parts == self._saved and self._path.exists():
            return
        content = {"inputs": self._inputs, "parts": parts}
        fields = {"format": self._kind, "version": VERSION, "sha256": _digest(content), **content}
        try:
            write_text(self._path, json.dumps(fields, separators=(",", ":")) + "\n")
            self._saved = parts
        except MelbotError as error:
            # Stopping would lose the very work that could not be saved. The next save may succeed.
            warnings.warn(f"{error}; the search goes on", stacklevel=1)

    def _read(self, content: bytes) -> dict[str, State]:
        try:
            fields = json.loads(content)
            command = COMMANDS[fields["format"]]
        except (LookupError, TypeError, ValueError, RecursionError):
            raise self._refusal("is not a checkpoint, or is damaged") from None
        if command != COMMANDS[self._kind]:
            raise self._refusal(f"is a checkpoint of `melbot {command}`")
        if fields.get("version") not in (1, VERSION):
            raise self._refusal("is not in format version 1 or 2, and may need a newer Melbot")
        with self._unless_damaged():
            # A changed bound would turn into a false proof, and nothing else could notice.
            if fields["sha256"] != _digest({key: fields[key] for key in ("inputs", "parts")}):
                raise MelbotError("its checksum does not match")
            inputs = dict(fields["inputs"])
            parts = msgspec.convert(fields["parts"], dict[str, State])
        if differing := [key for key, own in self._inputs.items() if inputs.get(key) != own]:
            raise self._refusal(f"belongs to a search with other inputs ({', '.join(differing)})")
        return parts

    @contextmanager
    def _unless_damaged(self) -> Iterator[None]:
        try:
            yield
        except (MelbotError, msgspec.ValidationError) as flaw:
            raise self._refusal(f"is damaged: {flaw}") from None
        except (LookupError, TypeError, ValueError) as error:
            raise self._refusal("is damaged: a field is missing or misshapen") from error

    def _refusal(self, cause: str) -> MelbotError:
        return MelbotError(f"{self._path} {cause}; name another file to start afresh")


@contextmanager
def open_checkpoint(
    path: PathLike | None, kind: str, problem: Problem, first: str | None = None
) -> Iterator[Checkpoint | None]:
    """The checkpoint at `path`, if there is one, which no other run can open meanwhile.

    Its inputs are all that the saved work depends on. To a file that lacks one, it was None.
    """
    if path is None:
        yield None
        return
    check_writable(path := Path(path))
    with nullcontext() if path.is_char_device() else _locked(path):
        yield Checkpoint(
            path,
            kind,
            rules=[problem.rules.name, _digest(problem.game.digests())],
            secrets=_digest(problem.secrets),
            queries=_digest(problem.queries),
            max_queries=problem.max_queries,
            first=first,
            weights=problem.weights and _digest_weights(problem),
        )


def _locked(path: Path) -> AbstractContextManager[object]:
    """The system holds the lock, and frees it however the process ends.

    It is on a file of its own, since each save puts a new file in the checkpoint's place.
    """
    import filelock

    try:
        return filelock.FileLock(f"{path.resolve()}.lock").acquire(timeout=0)
    except filelock.Timeout:
        raise MelbotError(
            f"{path} is in use by another run; wait for that to end, or name another file"
        ) from None
    except OSError as error:
        raise MelbotError(f"cannot lock {path}: {error.strerror or error}") from error


def read_total(total: int, problem: Problem) -> int:
    return LOST if total == PLAIN_LOST and problem.weights is None else total


def read_tried(state: State, problem: Problem) -> dict[int, dict[int, int]]:
    """[width][first query] Its least total."""
    return {
        some["width"]: {
            query: read_total(total, problem)
            for query, total in zip(some["queries"], some["totals"], strict=True)
        }
        for some in state["tried"]
    }


def listed(width: int, totals: dict[int, int]) -> Tried:
    return {"width": width, "queries": list(totals), "totals": list(totals.values())}


def _digest_weights(problem: Problem) -> str:
    """The saved totals are under the whole weights, so those must be the same too."""
    wholes = (Table(problem, length).weights for length in problem.lengths)
    given = list(map(float, problem.masses))
    return _digest([given, [whole.tolist() for whole in wholes if whole is not None]])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
