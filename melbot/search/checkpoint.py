"""The checkpoint file: each part's best tree, and what has been ruled out."""

import hashlib
import json
import time
import warnings
from pathlib import Path
from typing import Any

from melbot.core.errors import MelbotError
from melbot.files import MIB, PathLike, check_writable, read_bytes, write_text
from melbot.problem import Problem
from melbot.search.parts import Part

FORMAT = "melbot-checkpoint"
VERSION = 1
MAX_BYTES = 512 * MIB
# Saving waits until the last save is this many times as long ago as it took.
PATIENCE = 10


class Checkpoint:
    """A file that belongs to one problem and opener. Other settings may change between runs."""

    def __init__(self, path: PathLike, problem: Problem, first: str | None) -> None:
        self._path = Path(path)
        self._inputs = _describe(problem, first)
        self._next_save = 0.0
        check_writable(self._path)
        self._saved = self._read() if self._path.exists() else {}

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._next_save

    def restore(self, parts: list[Part]) -> None:
        for part in parts:
            if saved := self._saved.get(str(part.secrets[0])):
                _restore(part, saved)

    def save(self, states: dict[str, Any]) -> None:
        """Write what `snapshot` returned."""
        start = time.monotonic()
        content = {"inputs": self._inputs, "parts": states}
        fields = {"format": FORMAT, "version": VERSION, "sha256": _digest(content), **content}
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
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise self._refusal("is not a checkpoint, or is damaged")
        if fields.get("version") != VERSION:
            raise self._refusal(f"is not in format version {VERSION}, and may need a newer Melbot")
        # A changed bound would turn into a false proof, and nothing else could notice.
        if fields.get("sha256") != _digest({key: fields.get(key) for key in ("inputs", "parts")}):
            raise self._refusal("is damaged: its checksum does not match")
        if differing := [key for key, own in self._inputs.items() if fields["inputs"][key] != own]:
            raise self._refusal(f"belongs to a search with other inputs ({', '.join(differing)})")
        return fields["parts"]

    def _refusal(self, cause: str) -> MelbotError:
        return MelbotError(f"{self._path} {cause}; name another file to start afresh")


def snapshot(parts: list[Part]) -> dict[str, Any]:
    """Each part as plain values, under its first secret."""
    return {
        str(part.secrets[0]): {
            "paths": part.paths,
            "found": part.found,
            "lower_bound": part.lower_bound,
            "tried": [] if part.settled else _listed(part.tried()),
        }
        for part in parts
    }


def _listed(tried: dict[int, dict[int, int]]) -> list[dict[str, Any]]:
    return [
        {"width": width, "queries": list(totals), "totals": list(totals.values())}
        for width, totals in tried.items()
    ]


def _restore(part: Part, saved: dict[str, Any]) -> None:
    fresh = part.paths, part.found, part.total
    part.adopt(saved["paths"], tuple(saved["found"]))
    if fresh[2] < part.total:  # A later release's learner may start from a better tree.
        part.adopt(*fresh[:2])
    part.lower_bound = saved["lower_bound"]
    part.resumed = {
        tried["width"]: dict(zip(tried["queries"], tried["totals"], strict=True))
        for tried in saved["tried"]
    }


def _describe(problem: Problem, first: str | None) -> dict[str, Any]:
    return {
        "rules": [problem.rules.name, _digest(problem.game.digests())],
        "secrets": _digest(problem.secrets),
        "queries": _digest(problem.queries),
        "max_queries": problem.max_queries,
        "first": first,
    }


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
