"""From a certificate of any version, and any rules, to what the checker takes."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from melbot import verifier
from melbot.files import PathLike
from melbot.rules import Rules
from melbot.rules.own_file import read_rules
from melbot.words.clusters import Word


def read_any(path: PathLike) -> dict[str, Any]:
    file = verifier.read(path)
    verifier.need(file["version"] in (1, verifier.VERSION), "it needs another version of Melbot")
    return _upgraded(file) if file["version"] == 1 else file


def _upgraded(file: dict[str, Any]) -> dict[str, Any]:
    """Version 1 listed all claims and symmetries together. This only moves them to their lengths,
    and need not be trusted, since the checker then checks them all."""
    proofs = {
        length: {"symmetries": file["symmetries"], "claims": [], "generations": []}
        for length in file["lengths"]
    }
    with verifier.within("the claims"):
        for claim in file["claims"]:
            candidate = file["queries"][claim[2][0]]
            proofs[str(len(candidate))]["claims"].append(claim)
    return file | {"version": verifier.VERSION, "proofs": proofs}


def proof_in(file: dict[str, Any], rules: str | None = None) -> verifier.Proof:
    """The file names its game, but only the user brings code. With --rules, it must be theirs."""
    if rules is None:
        return verifier.Proof(file)
    own = read_rules(rules)
    return verifier.Proof(file, {own.name: verifier.GAMES.get(own.name) or OwnGame(own)})


class OwnGame(verifier.Game):
    """Rules of one's own as the checker takes them. Each turn is itself the one demand."""

    one_length = False

    def __init__(self, rules: Rules) -> None:
        self._rules, self.longest, self.restricts = rules, rules.max_length, rules.restricts

    def said(self, query: verifier.Word, secret: verifier.Word) -> str:
        return self._rules.respond(_listed(query), _listed(secret))

    def responses(self, words: list[verifier.Word], secrets: Sequence[int]) -> Iterator[np.ndarray]:
        return (verifier.numbered(self.said(query, words[s]) for s in secrets) for query in words)

    def demands(self, query: verifier.Word, secret: verifier.Word) -> list[tuple[str, str]]:
        return [(_listed(query), self.said(query, secret))]

    def meets(self, word: verifier.Word, demand: tuple[str, str]) -> bool:
        return self._rules.allows(_listed(word), *demand)


@cache
def _listed(letters: verifier.Word) -> str:
    """One of the checker's words, as a problem has it."""
    text = "".join(letters)
    return text if len(text) == len(letters) else Word(letters)
