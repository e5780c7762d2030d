"""What the tests of certificates share: running the checker, and the truth by brute force."""

import json
import math
from collections import defaultdict
from fractions import Fraction
from functools import cache

from melbot import verifier
from melbot.rules.built_in import as_rules
from melbot.search.proof.reading import OwnGame, read_any
from melbot.search.proof.terms import summary


def checked(path, rules=None):
    with verifier.within("the file"):
        games = {rules.name: OwnGame(rules)} if rules else verifier.GAMES
        proof = verifier.Proof(read_any(path), games)
        for length in proof.lengths:
            for share in range(2):
                proof.check(length, share, 2)
        return proof.verdict() | summary(proof.file)


def listed(file):
    """The same certificate with all its claims spelt out, which makes them easy to change."""
    proof, proofs = verifier.Proof(file), {}
    for length in proof.lengths:
        claims, spelt = proof.claims(length), []
        for n, (bound, left) in enumerate(zip(claims.bounds, claims.left, strict=True)):
            numbers = [claims.numbers[row] for row in claims.sets.take([n]).members]
            way = list(map(int, claims.ways[n])) if claims.restricts else []
            spelt.append([None if bound >= verifier.LOST else int(bound), int(left), numbers, way])
        proofs[str(length)] = file["proofs"][str(length)] | {"claims": spelt, "generations": []}
    return file | {"proofs": proofs}


def accepted(file, path):
    """What the checker says of this content; None if it refuses."""
    path.write_text(json.dumps(file))
    try:
        return checked(path)
    except verifier.Refused:
        return None


class Truth:
    """Least totals for a certificate's game, from Melbot's own rules and with no lemma at all."""

    def __init__(self, file, weights=None):
        rules = as_rules(file["rules"])
        self.respond, self.allows = cache(rules.respond), cache(rules.allows)
        given = map(Fraction, map(str, file["weights"] or [1] * len(file["secrets"])))
        self.weights = weights or dict(zip(file["secrets"], given, strict=True))
        self.secrets, self.legal = file["secrets"], frozenset(file["queries"])
        for query, said in file["history"]:
            response = " ".join(said) if file["rules"] == "melbot" else said
            self.secrets = dict(self.split(self.secrets, query)).get(response, ())
            self.legal = self.after(self.legal, query, response)
        self.left, self.lengths = file["limit"] - len(file["history"]), file["lengths"]
        self.least, self.after = cache(self.least), cache(self.after)

    def split(self, candidates, query):
        groups = defaultdict(tuple)
        for secret in candidates:
            if secret != query:
                groups[self.respond(query, secret)] += (secret,)
        return groups.items()

    def after(self, legal, query, response):
        return frozenset(word for word in legal if self.allows(word, query, response))

    def least(self, candidates, legal, left, opening=()):
        if not left:
            return math.inf
        if not (opening and opening[0] in legal):
            opening = ()
        totals = (
            sum(
                self.least(group, self.after(legal, query, response), left - 1, opening[1:])
                for response, group in self.split(candidates, query)
            )
            for query in opening[:1] or legal
        )
        return sum(map(self.weights.get, candidates)) + min(totals)

    def optimum(self, fewer=0):
        return sum(
            self.least(
                tuple(secret for secret in self.secrets if len(secret) == length),
                self.legal,
                self.left - fewer,
                tuple(self.lengths[str(length)]["opening"]),
            )
            for length in set(map(len, self.secrets))
        )


def assert_true(shown, file):
    truth = Truth(file)
    least = truth.optimum()
    assert least == math.inf if shown["impossible"] else shown["lower_bound"] <= float(least)
    assert shown["lost"] or shown["weighted_total"] >= float(least)
    assert not shown["proven"] or shown["weighted_total"] == float(least)
    assert not shown["worst_proven"] or truth.optimum(fewer=1) == math.inf
