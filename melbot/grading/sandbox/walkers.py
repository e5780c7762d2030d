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


def replaying(model: Any, answers: dict[Turns, Answer], turns: Turns) -> Answer | None:
    """Start again from the root, as a new round does. None if the model proves unsteady.

    It is steady if the same responses always lead it to the same `answers`.
    """
    node = model
    for depth in range(len(turns) + 1):
        node, answer = _advanced(node, turns[:depth])
        if answers.setdefault(turns[:depth], answer) != answer:
            return None
    return answer


def copying(model: Any, nodes: dict[Turns, Any], turns: Turns) -> Answer:
    """Go on from a copy of the parent's node. That is slower, but suits a model with dice."""
    nodes[turns], answer = _advanced(_copy_of(nodes[turns[:-1]]) if turns else model, turns)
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
    others: dict[int, Any] = {}

    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if type(part) is not type(node) or part is node:
                return None
            others[id(part)] = part
            return id(part)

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
