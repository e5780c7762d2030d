"""The game and docs/explanations/learner.md, a word at a time, to hold the real ones to."""

import math
from collections import defaultdict
from functools import lru_cache

UNIT = 1 << 16


@lru_cache(maxsize=1 << 16)
def respond(query, secret):
    return " ".join(c if query[at : at + 1] == c else "_" for at, c in enumerate(secret))


def play(tree, words, secret):
    """The words asked, by the grader's protocol."""
    node, asked = tree.root.get_child(respond("", secret)), []
    while True:
        asked.append(words[node.get_query()])
        if asked[-1] == secret or node.is_leaf:
            return asked
        node = node.get_child(respond(asked[-1], secret))


def paths(tree, words):
    return {secret: play(tree, words, secret) for secret in words}


def total(tree, words):
    return sum(len(play(tree, words, secret)) for secret in words)


def lost(tree, words):
    return [secret for secret in words if play(tree, words, secret)[-1] != secret]


def groups(query, candidates):
    """The groups that are left. The query itself, if it wins, is in none."""
    by_response = defaultdict(list)
    for secret in candidates:
        if secret != query:
            by_response[respond(query, secret)].append(secret)
    return list(by_response.values())


def bits_beyond_one(k):
    return k * round(max(math.log2(k) - 1, 0) * UNIT)


def score(criterion, sizes, won, spent):
    count, everything = sum(sizes) + won, sizes + [1] * won
    if criterion == "queries":
        bits = sum(map(bits_beyond_one, sizes)) / UNIT
        pace = (bits_beyond_one(count) / UNIT - bits) / spent
        return (spent + sum(2 * k - 1 for k in sizes) + 0.5 * bits / (pace + 0.3)) / count
    return {
        "entropy": sum(k * round(math.log2(k) * UNIT) for k in sizes) / UNIT / count,
        "expected_size": sum(k * k for k in everything) / count,
        "largest": max(everything),
        "groups": -len(everything),
    }[criterion]


def masked_score(query, candidates):
    """The criterion `queries` where a group's hidden positions are known."""
    differing = [at for at in range(len(candidates[0])) if len({w[at] for w in candidates}) > 1]
    floor, crowding = len(candidates), 0
    for group in groups(query, candidates):
        k, hidden = len(group), sum(query[at : at + 1] != group[0][at] for at in differing)
        floor += 2 * k - 1
        bits = max(math.log2(k / 2), 0)
        crowding += round(k * bits**1.62 * 1024) * round(1024 / max(hidden, 1) ** 1.15)
    return (floor + crowding * (0.6 / 1024**2)) / len(candidates)


def split_score(criterion, query, candidates, longest=16):
    if criterion == "queries" and longest <= 16:
        return masked_score(query, candidates)
    sizes = [len(group) for group in groups(query, candidates)]
    return score(criterion, sizes, int(query in candidates), len(candidates))


class Learner:
    """Tries every query, with no limit in sight. `order(candidates, trial)` settles the ties."""

    def __init__(self, order, criterion, lookahead, balance=0):
        self.order = order
        self.criterion = criterion
        self.lookahead = lookahead
        self.balance = balance

    def paths(self, candidates):
        query = self.choose(candidates)
        below = {s: p for group in groups(query, candidates) for s, p in self.paths(group).items()}
        return {secret: [query, *below.get(secret, [])] for secret in candidates}

    def choose(self, candidates):
        if query := self.obvious(candidates):
            return query
        ranked = self.ranked(self.order(candidates, trial=False), candidates)
        if self.lookahead == 0:
            return ranked[0]
        return min(ranked, key=lambda query: self.judge(query, candidates))

    def obvious(self, candidates):
        if len(candidates) <= 2:
            return candidates[0]
        best = self.ranked(candidates, candidates)[0]
        if len(candidates) <= 8 and len(groups(best, candidates)) >= len(candidates) - 2:
            return best
        return None

    def ranked(self, queries, candidates):
        def cost(query):
            plain = split_score(self.criterion, query, candidates)
            return plain + self.penalty(query, candidates), query not in candidates

        useful = [q for q in dict.fromkeys(queries) if groups(q, candidates) != [candidates]]
        return sorted(useful, key=cost)

    def penalty(self, query, candidates):
        return self.balance * (max(map(len, groups(query, candidates))) / len(candidates))

    def estimate(self, query, candidates, depth):
        """The total, from each group's best score, or for a large one from a level further down."""
        total = 0
        for group in groups(query, candidates):
            best = self.greedy(group)
            goes_on = depth > 1 and len(group) > 4
            own = masked_score(best, group) * len(group)
            total += self.estimate(best, group, depth - 1) if goes_on else own
        return len(candidates) + total

    def judge(self, query, candidates):
        if self.criterion == "queries" and not self.balance and self.lookahead != "full":
            return self.estimate(query, candidates, self.lookahead) / len(candidates)
        left, spent = groups(query, candidates), len(candidates)
        for _ in range(len(candidates) if self.lookahead == "full" else self.lookahead):
            spent += sum(map(len, left))
            left = [part for group in left for part in groups(self.greedy(group), group)]
        sizes = [len(group) for group in left]
        criterion = "queries" if self.lookahead == "full" else self.criterion
        plain = score(criterion, sizes, len(candidates) - sum(sizes), spent)
        return plain + self.penalty(query, candidates), spent

    def greedy(self, candidates):
        obvious = self.obvious(candidates)
        return obvious or self.ranked(self.order(candidates, trial=True), candidates)[0]
