"""Trees as a student might hand them in."""

import random

WORDS = ["bat", "cat", "cot", "cut", "dog", "dot", "able", "bear", "dear", "pear", "abler"]


class Scripted:
    """Gives these answers in turn, whatever the responses. The last is a leaf's."""

    def __init__(self, script, at=-1):
        self.script, self.at = script, at
        self.root, self.is_leaf = self, at == len(script) - 1

    def get_child(self, response):
        return Scripted(self.script, self.at + 1)

    def get_query(self):
        return self.script[self.at]


class Sloppy:
    """Wastes queries, stops at any node and leaves the list, but always in the same way."""

    def __init__(self, words, seed, responses=()):
        self.words, self.seed, self.responses, self.root = words, seed, responses, self
        chance = random.Random(repr((seed, responses)))
        self.is_leaf = bool(responses) and chance.random() < 0.2
        self.query = chance.randrange(len(words)) if chance.random() < 0.85 else -1

    def get_child(self, response):
        return Sloppy(self.words, self.seed, (*self.responses, response))

    def get_query(self):
        return self.query

    def heard(self, secret, limit):
        """The words that it asks in a round."""
        node, query, asked = self, "", []
        while len(asked) < limit and query != secret:
            if node.is_leaf:
                return [*asked, query]
            cells = [c if c == query[at : at + 1] else "_" for at, c in enumerate(secret)]
            node = node.get_child(" ".join(cells))
            if node.query < 0:
                break
            asked.append(query := self.words[node.query])
        return asked
