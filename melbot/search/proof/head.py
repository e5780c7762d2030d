"""What a certificate says of itself, unchecked."""

from contextlib import suppress
from typing import Any, NamedTuple

from melbot.files import PathLike
from melbot.search.proof.reading import read_any
from melbot.search.proof.terms import terms
from melbot.verifier import LOST, Refused, bound_of, within


class Head(NamedTuple):
    """Of two certificates with an equal `problem`, that with the higher `bound` is the stronger.

    problem  its `terms`
    bound    on the total under the file's whole weights; above all if no tree wins every round
    total    what its tree totals, without weights
    """

    problem: dict[str, Any]
    bound: int
    total: int


def read_head(path: PathLike) -> Head | None:
    """None unless the file is a certificate, of any version."""
    with suppress(Refused), within("the file"):
        file = read_any(path)
        bound = sum(bound_of(own["bound"]) for own in file["lengths"].values())
        return Head(terms(file), min(bound, LOST), file["total"])
    return None
