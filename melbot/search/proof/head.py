"""What a certificate says of itself, read quickly and not checked."""

import gzip
import json
import math
import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from melbot.files import MIB, PathLike

START = re.compile(rb'\s*\{\s*"format":\s*"melbot-certificate"')
# In every version the bulk of the file comes last, and starts with one of these fields.
BULK = re.compile(rb',\s*"(symmetries|proofs)":')
GZIP = b"\x1f\x8b"
MAX_HEAD = 256 * MIB  # Room for the longest lists that a certificate covers.


class Head(NamedTuple):
    """Of two certificates with an equal `problem`, that with the higher `bound` is the stronger.

    problem  the rules, limit, earlier turns, secrets, weights, queries, letters and openings
    bound    on the total under the file's whole weights; infinite if no tree wins every round
    total    what its tree totals, without weights
    """

    problem: dict[str, Any]
    bound: float
    total: int


def read_head(path: PathLike) -> Head | None:
    """None unless this is a file that starts as a certificate of any version does."""
    try:
        fields = _fields(Path(path))
        lengths = fields["lengths"]
        problem = {name: fields[name] for name in ("rules", "limit", "history", "secrets")}
        problem |= {"weights": fields["weights"], "queries": sorted(fields["queries"])}
        problem["letters"] = sorted(fields.get("letters", []))
        problem["openings"] = {length: own["opening"] for length, own in lengths.items()}
        bounds = [math.inf if own["bound"] is None else own["bound"] for own in lengths.values()]
        return Head(problem, sum(bounds), fields["total"])
    except (OSError, EOFError, zlib.error, AttributeError, LookupError, TypeError, ValueError):
        return None


def _fields(path: Path) -> dict[str, Any]:
    if not path.is_file():  # Reading a pipe would wait, or use up what is in it.
        return {}
    with path.open("rb") as plain:
        file = gzip.GzipFile(fileobj=plain) if plain.peek().startswith(GZIP) else plain
        head = file.read(MIB)
        while START.match(head) and len(head) <= MAX_HEAD:
            if bulk := BULK.search(head):
                return json.loads(head[: bulk.start()] + b"}")
            if not (more := file.read(len(head))):
                break
            head += more
    return {}
