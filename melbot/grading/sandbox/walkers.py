"""Leading a submitted model to any position that the grader asks about, inside its own process.

The grader asks about each position once, and about its parent first. A model may keep the state of
a round in one object, so coming back to the parent takes more than keeping its node.
"""

import io
import numbers
import operator
import pickle
import reprlib
from typing import Any

# The responses that lead from the root to a position. None is a leaf's second query.
Turns = tuple[str | None, ...]
# What `get_query` gave there, and `is_leaf`. The root asks nothing.
Answer = tuple[float | str | None, bool]


class ReplayingWalker:
    """Starts again from the root, as a new round does. That suits any model that is steady.

    A model is steady if the same responses always lead it to the same queries.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._answers: dict[Turns, Answer] = {}

    def answer(self, turns: Turns) -> Answer | None:
        """None if the model has proved unsteady."""
        node = self._model
        for depth in range(len(turns) + 1):
            node, answer = _advanced(node, turns[:depth])
            if self._answers.setdefault(turns[:depth], answer) != answer:
                return None
        return answer


class CopyingWalker:
    """Goes on from a copy of the parent's node. That is slower, but suits a model with dice."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._nodes: dict[Turns, Any] = {}

    def answer(self, turns: Turns) -> Answer:
        parent = _copy_of(self._nodes[turns[:-1]]) if turns else self._model
        self._nodes[turns], answer = _advanced(parent, turns)
        return answer


def _advanced(node: Any, turns: Turns) -> tuple[Any, Answer]:
    """The node after the last turn, and its answer. With no turns, `node` is the model."""
    if not turns:
        root = node.root
        return root, (None, bool(root.is_leaf))
    if turns[-1] is not None:
        node = node.get_child(turns[-1])
    return node, (_plain(node.get_query()), bool(node.is_leaf))


def _plain(index: Any) -> float | str:
    """A number as JSON can hold it, or else the text of what is none."""
    try:
        return operator.index(index)
    except TypeError:
        return float(index) if isinstance(index, numbers.Real) else reprlib.repr(index)


def _copy_of(node: Any) -> Any:
    """A deep copy that shares all other nodes, through which it might reach a whole tree."""
    others: list[Any] = []

    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if type(part) is not type(node) or part is node:
                return None
            others.append(part)
            return len(others) - 1

    class Reader(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return others[number]

    buffer = io.BytesIO()
    try:
        Writer(buffer).dump(node)
    except (pickle.PicklingError, TypeError, AttributeError):  # Only the model had to pickle.
        return node
    buffer.seek(0)
    return Reader(buffer).load()
