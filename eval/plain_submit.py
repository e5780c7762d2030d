"""A whole learner, to be read from top to bottom.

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
MAX_QUERIES = 15
# Where rounds are lost, more are played out: as many as make so many rounds, up to a limit.
RESCUE_ROUNDS, RESCUE_WIDTH = 30_000, 40

Turns = list[tuple[str, str]]  # The queries that lead to a node, each with its response.


################################
# Non Editable Region Starting #
################################
def my_fit(words: list[str], verbose: bool = False) -> Tree:
    ################################
    #  Non Editable Region Ending  #
    ################################
    queries = words  # What may be asked. The secrets come first.
    learner = Learner(queries, response_table(words, queries))
    index_of = {word: index for index, word in enumerate(words)}  # A repeated word counts once.
    # The root asks nothing. Its response is the blank mask, which gives the secret's length.
    by_blank: dict[str, list[int]] = {}
    for word, index in index_of.items():
        by_blank.setdefault(" ".join("_" * len(word)), []).append(index)
    children = {blank: learner.careful(secrets, []).node for blank, secrets in by_blank.items()}
    return Tree(Node(-1, children))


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
    sizes = np.zeros((len(responses), runs.max()), dtype=int)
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
    can_win = np.isin(np.arange(len(sizes)), candidates)
    # Rounded, so that equal splits tie in whatever order their groups were summed.
    scores = score(sizes, can_win).round(6)
    order = np.lexsort((~can_win, scores))  # The last key counts first.
    # A query that leaves all in one group tells nothing, and we would ask it for ever.
    tells = sizes[:, 0] < len(candidates)
    return order[tells[order]].tolist()


class Plan:
    """A node, with the rounds that are lost beneath it and the total of its candidates."""

    def __init__(self, node: Node, lost: int, total: int) -> None:
        self.node, self.lost, self.total = node, lost, total


class Learner:
    def __init__(self, queries: list[str], table: np.ndarray) -> None:
        self.queries, self.table = queries, table

    def greedy(self, candidates: list[int], turns: Turns) -> Plan:
        """Ask whatever scores best, here and from here on."""
        [query] = self.best_allowed(candidates, turns, 1)
        return self.ask(query, candidates, turns, is_trial=True)

    def careful(self, candidates: list[int], turns: Turns) -> Plan:
        """A score is only an estimate, so play the best few queries out, and keep the best."""
        best = self.best_trial(self.best_allowed(candidates, turns, WIDTH), candidates, turns)
        if WIDTH > 1 or best.lost:
            best = self.ask(best.node.query, candidates, turns, is_trial=False)
        if best.lost:
            other = self.best_trial(self.far_apart(candidates, turns), candidates, turns)
            if other.lost < best.lost:
                return self.ask(other.node.query, candidates, turns, is_trial=False)
        return best

    def far_apart(self, candidates: list[int], turns: Turns) -> list[int]:
        """Neighbours in the ranking are often alike, so take ever longer steps down it."""
        allowed = self.best_allowed(candidates, turns, len(self.queries))
        count = min(1 + RESCUE_ROUNDS // len(candidates), RESCUE_WIDTH)
        ranks = np.unique(np.geomspace(1, len(allowed), count).astype(int))
        return [allowed[rank - 1] for rank in ranks]

    def best_trial(self, queries: list[int], candidates: list[int], turns: Turns) -> Plan:
        trials = (self.ask(query, candidates, turns, is_trial=True) for query in queries)
        return min(trials, key=lambda plan: (plan.lost, plan.total))

    def ask(self, query: int, candidates: list[int], turns: Turns, is_trial: bool) -> Plan:
        """Ask `query`, and plan for each group that it leaves. A trial does that greedily."""
        groups, word = split(self.table, candidates, query), self.queries[query]
        if len(turns) + 1 == MAX_QUERIES:
            return Plan(Node(query, {}), sum(map(len, groups)), len(candidates))
        plan_for, plans = self.greedy if is_trial else self.careful, {}
        for group in groups:
            response = respond(word, self.queries[group[0]])
            plans[response] = plan_for(group, [*turns, (word, response)])
        node = Node(query, {response: plan.node for response, plan in plans.items()})
        later = sum(plan.total for plan in plans.values())
        return Plan(node, sum(plan.lost for plan in plans.values()), len(candidates) + later)

    def best_allowed(self, candidates: list[int], turns: Turns, count: int) -> list[int]:
        if len(turns) + 1 == MAX_QUERIES:
            return candidates[:1]  # The last query must try to win.
        best = []
        for query in ranked(self.table, candidates):
            if all(allows(self.queries[query], *turn) for turn in turns):
                best.append(query)
            if len(best) == count:
                break
        return best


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


# ---- The rules ----


def respond(query: str, secret: str) -> str:
    """`violation` for the secret `villager` gives `v i _ l a _ _ _`."""
    return " ".join(c if c == query[at : at + 1] else "_" for at, c in enumerate(secret))


def allows(query: str, earlier_query: str, response: str) -> bool:
    """In this game, no response forbids a later query."""
    return True


def response_table(words: list[str], queries: list[str] | None = None) -> np.ndarray:
    """[secret, query] Every response as a number, with a bit for each letter that it shows.

    It grows with the square of the list: 5,000 words of up to 16 letters take 50 MB.
    """
    queries, longest = queries or words, max(map(len, words))
    number = np.min_scalar_type(2**longest - 1)
    table = np.zeros((len(words), len(queries)), dtype=number)
    for at in range(longest):
        letters = np.array([word[at : at + 1] for word in queries])
        for letter in set(letters) - {""}:
            # The words that have this letter here show it to one another.
            has_it = letters == letter
            table[has_it[: len(words)]] += has_it.astype(number) << at
    return table
