"""The decision tree, and the nodes through which a grader walks it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.errors import MelbotError
from melbot.core.masks import mask_cells, mask_code
from melbot.core.packing import pack_tree, unpack_tree

if TYPE_CHECKING:
    from collections.abc import Callable

PICKLE_VERSION = 1


def check_version(kind: str, version: object, known: int) -> None:
    if version != known:
        raise MelbotError(
            f"this {kind} was pickled in format {version!r}, and only format {known} is known "
            "here: load it with a newer Melbot"
        )


class Tree:
    """A strategy. Each round starts at `root`, whose children are the lengths of the secrets.

    Nodes are numbered level by level from the root, and siblings by ascending response.

    queries       [node] an index into the list of queries; the root asks nothing
    responses     [node] the response that leads to it, or under the root the length
    child_counts  [node] how many children it has
    """

    def __init__(
        self, queries: np.ndarray, responses: np.ndarray, child_counts: np.ndarray
    ) -> None:
        self.queries = queries
        self.responses = responses
        self.child_counts = child_counts
        self.first_children = child_counts.cumsum() - child_counts + 1
        self.root = Node(self, 0, mask_code)

    def __repr__(self) -> str:
        return f"<Tree of {len(self.queries):,} nodes>"

    # The state holds no array: one pickled by numpy 2 does not load under numpy 1.
    def __getstate__(self) -> tuple[int, bytes]:
        return PICKLE_VERSION, pack_tree(self.queries, self.responses, self.child_counts)

    def __setstate__(self, state: tuple[int, bytes]) -> None:
        check_version("tree", state[0], PICKLE_VERSION)
        Tree.__init__(self, *unpack_tree(state[1]))


class Node:
    """A view of one node of a `Tree`. `encode` turns a response into the tree's integer."""

    __slots__ = ("_children", "_encode", "_index", "_length", "_tree", "is_leaf")

    def __init__(
        self, tree: Tree, index: int, encode: Callable[[str], int], length: int = 0
    ) -> None:
        self._tree = tree
        self._index = index
        self._encode = encode
        self._length = length
        self._children: dict[int, Node] | None = None
        self.is_leaf = not tree.child_counts[index]

    # The children made so far stay behind: pickling them would recurse as deep as the tree.
    def __reduce__(self) -> tuple[type[Node], tuple[object, ...]]:
        return Node, (self._tree, self._index, self._encode, self._length)

    def get_query(self) -> int:
        """The index of the word to ask here."""
        return self._tree.queries.item(self._index)

    def get_child(self, response: str) -> Node:
        """The node that follows `response`; at the root, the blank mask."""
        if self._children is None:
            self._children = self._make_children()
        child = self._children.get(self._key(response))
        if child is None:
            raise MelbotError(f"the response {response!r} fits no child of this node")
        return child

    def _key(self, response: str) -> int:
        if self._index == 0:
            return -1 if mask_code(response) else len(mask_cells(response))
        code = self._encode(response)
        # A mask's code does not show its length, so a mask of another length might pass.
        if self._encode is mask_code and len(response) != 2 * self._length - 1:
            # Only a mask with letters of several characters is worth a second reading.
            return code if len(mask_cells(response)) == self._length else -1
        return code

    def _make_children(self) -> dict[int, Node]:
        tree = self._tree
        first, count = tree.first_children.item(self._index), tree.child_counts.item(self._index)
        keys = tree.responses[first : first + count].tolist()
        return {
            key: Node(tree, index, self._encode, self._length or key)
            for index, key in enumerate(keys, first)
        }
