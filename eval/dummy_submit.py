"""A starting point: a tree that asks a random word among those still possible.

Improve `choose_query`, and grade your copy:

    python eval/validate.py --submit my_submit.py
"""

from __future__ import annotations

import numpy as np


################################
# Non Editable Region Starting #
################################
def my_fit(words: list[str], verbose: bool = False) -> Tree:
    ################################
    #  Non Editable Region Ending  #
    ################################
    rng = np.random.default_rng(0)
    queries = words  # What may be asked. The secrets come first.
    # The root asks nothing. Its response is the blank mask, which gives the secret's length.
    by_blank: dict[str, list[int]] = {}
    for index, word in enumerate(words):
        by_blank.setdefault(" ".join("_" * len(word)), []).append(index)
    return Tree(Node(-1, {blank: grow(queries, group, rng) for blank, group in by_blank.items()}))


def choose_query(words: list[str], candidates: list[int], rng: np.random.Generator) -> int:
    """The index of the word to ask. A candidate is always allowed, but may not be the best."""
    return candidates[rng.integers(len(candidates))]


def grow(words: list[str], candidates: list[int], rng: np.random.Generator) -> Node:
    """The node that finds the secret among `candidates`, which are indices into `words`."""
    query = candidates[0] if len(candidates) == 1 else choose_query(words, candidates, rng)
    others = [index for index in candidates if words[index] != words[query]]
    groups = split(words, others, words[query])
    return Node(query, {response: grow(words, group, rng) for response, group in groups.items()})


def split(words: list[str], candidates: list[int], query: str) -> dict[str, list[int]]:
    """The candidates, grouped by the response that each would give to `query`."""
    groups: dict[str, list[int]] = {}
    for index in candidates:
        groups.setdefault(respond(query, words[index]), []).append(index)
    return groups


class Tree:
    """The model. Every round starts at its root."""

    def __init__(self, root: Node) -> None:
        self.root = root


class Node:
    """A query, and where each response to it leads."""

    def __init__(self, query: int, children: dict[str, Node]) -> None:
        self.query = query
        self.children = children
        self.is_leaf = not children

    def get_query(self) -> int:
        return self.query

    def get_child(self, response: str) -> Node:
        return self.children[response]


# ---- The rules ----


def respond(query: str, secret: str) -> str:
    """`violation` for the secret `villager` gives `v i _ l a _ _ _`."""
    return " ".join(c if c == query[at : at + 1] else "_" for at, c in enumerate(secret))
