"""A whole learner, to be read from top to bottom. notebooks/build_a_learner.ipynb builds it.

The candidates are the secrets that are still possible. A query splits them into groups, one for
each response. We score the split of every word, ask the best, and do the same in each group.
The aim is a low total: the number of queries, summed over all secrets.

Words go by their indices in the list. Copy this file, change `score` or `WIDTH`, and grade it:

    python eval/validate.py --submit my_submit.py
"""

from __future__ import annotations

import numpy as np

# How many of the best queries are played out before one is chosen. 1 is greedy; more looks ahead.
WIDTH = 1


################################
# Non Editable Region Starting #
################################
def my_fit(words: list[str], verbose: bool = False) -> Tree:
    ################################
    #  Non Editable Region Ending  #
    ################################
    table = response_table(words)

    def grow(candidates: list[int]) -> Node:
        query = choose(table, candidates)
        groups = split(table, candidates, query)
        children = {respond(words[query], words[group[0]]): grow(group) for group in groups}
        return Node(query, children)

    index_of = {word: index for index, word in enumerate(words)}  # A repeated word counts once.
    # The root asks nothing. Its response is the blank mask, which gives the secret's length.
    by_blank: dict[str, list[int]] = {}
    for word, index in index_of.items():
        by_blank.setdefault(respond("", word), []).append(index)
    return Tree(Node(-1, {blank: grow(secrets) for blank, secrets in by_blank.items()}))


# ---- Responses ----


def respond(query: str, secret: str) -> str:
    """`violation` for the secret `villager` gives `v i _ l a _ _ _`."""
    return " ".join(c if c == query[at : at + 1] else "_" for at, c in enumerate(secret))


def response_table(words: list[str]) -> np.ndarray:
    """[secret, query] Every response as a number, with a bit for each letter that it shows.

    It grows with the square of the list: 5,000 words of up to 16 letters take 50 MB.
    """
    longest = max(map(len, words))
    number = np.min_scalar_type(2**longest - 1)
    table = np.zeros((len(words), len(words)), dtype=number)
    for at in range(longest):
        letters = np.array([word[at : at + 1] for word in words])
        for letter in set(letters) - {""}:
            # The words that have this letter here show it to one another.
            has_it = letters == letter
            table[has_it] += has_it.astype(number) << at
    return table


# ---- Splits ----


def split(table: np.ndarray, candidates: list[int], query: int) -> list[list[int]]:
    """The groups that are left to find after `query`. If it is a candidate, that one is won."""
    groups: dict[int, list[int]] = {}
    for secret in candidates:
        if secret != query:
            groups.setdefault(table[secret, query], []).append(secret)
    return list(groups.values())


def group_sizes(table: np.ndarray, candidates: list[int]) -> np.ndarray:
    """[query, group] The sizes of every query's groups, padded with zeros. A win is a group."""
    responses = table[candidates].T.copy()  # A row for each query, such as 6 0 4 0 6 0
    # Once a row is sorted, each group is a run of equal numbers.
    responses.sort(axis=1)  # 0 0 0 4 6 6
    begins_run = np.ones(responses.shape, dtype=bool)
    begins_run[:, 1:] = responses[:, 1:] != responses[:, :-1]  # 1 0 0 1 1 0
    run_lengths = np.diff(np.flatnonzero(begins_run), append=responses.size)  # 3 1 2
    # Those are all the queries' runs in one line. Deal them back, a row for each query.
    runs = begins_run.sum(axis=1, keepdims=True)
    sizes = np.zeros((len(table), runs.max()), dtype=int)
    sizes[np.arange(runs.max()) < runs] = run_lengths
    return sizes


# ---- The choice ----


def score(sizes: np.ndarray, can_win: np.ndarray) -> np.ndarray:
    """[query] An estimate of the queries that its groups will still take. Lower is better."""
    # At best, a group of k wins one secret with its first query and the others with their second.
    at_best = np.maximum(2 * sizes - 1, 0)
    # A larger group is seldom so lucky. Each doubling beyond a pair costs every secret in it
    # about a quarter of a query more: a rule of thumb, found by trying.
    doublings = np.log2(np.maximum(sizes / 2, 1))
    # A win was counted as a group of one, but it takes no further query.
    return (at_best + 0.25 * sizes * doublings).sum(axis=1) - can_win


def ranked(table: np.ndarray, candidates: list[int]) -> list[int]:
    """The queries worth asking, best first. A tie goes to a candidate, then to the earlier word."""
    if len(candidates) <= 2:
        return candidates[:1]  # Nothing beats asking one, and then the other.
    sizes = group_sizes(table, candidates)
    can_win = np.isin(np.arange(len(table)), candidates)
    # Rounded, so that equal splits tie in whatever order their groups were summed.
    scores = score(sizes, can_win).round(6)
    order = np.lexsort((~can_win, scores))  # The last key counts first.
    # A query that leaves all in one group tells nothing, and we would ask it for ever.
    tells = sizes[:, 0] < len(candidates)
    return order[tells[order]].tolist()


def greedy_total(table: np.ndarray, candidates: list[int], query: int) -> int:
    """The candidates' total if we ask `query`, and from then on whatever scores best."""
    groups = split(table, candidates, query)
    later = sum(greedy_total(table, group, ranked(table, group)[0]) for group in groups)
    return len(candidates) + later


def choose(table: np.ndarray, candidates: list[int]) -> int:
    """The query to ask. A score is only an estimate, so lookahead plays the best few out."""
    best = ranked(table, candidates)[:WIDTH]
    if len(best) == 1:
        return best[0]
    return min(best, key=lambda query: greedy_total(table, candidates, query))


# ---- The tree, as the grader walks it ----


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
