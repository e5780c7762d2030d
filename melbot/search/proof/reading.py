"""From a certificate of any version, and any rules, to what the checker takes."""

from functools import cache, partial
from typing import Any

import numpy as np

from melbot import verifier
from melbot.rules import Rules
from melbot.words.clusters import Word


def read_any(path: str) -> Any:
    file = verifier.read(path)
    is_certificate = isinstance(file, dict) and file.get("format") == verifier.FORMAT[0]
    verifier.need(is_certificate, "this is no certificate")
    version = file["version"]
    verifier.need(version in (1, verifier.FORMAT[1]), "it needs another version of Melbot")
    return upgraded(file) if version == 1 else file


def upgraded(file: dict[str, Any]) -> dict[str, Any]:
    """Version 1 listed all claims and symmetries together. This only moves them to their lengths,
    and need not be trusted, since the checker then checks them all."""
    file = file | {"version": verifier.FORMAT[1]}
    symmetries, claims = file.pop("symmetries"), file.pop("claims")
    proofs = {
        n: {"symmetries": symmetries, "claims": [], "generations": []} for n in file["lengths"]
    }
    for number, claim in enumerate(claims):
        with verifier.within(f"claim {number}"):
            first = verifier.whole(claim[2][0], 0, len(file["whole_weights"]) - 1)
            proofs[str(len(file["queries"][first]))]["claims"].append(claim)
    return file | {"proofs": proofs}


def proof_in(file: dict[str, Any], rules: Rules | None = None) -> verifier.Proof:
    """The file names its game, but only the user brings code. With `rules`, it must be theirs."""
    if rules is None:
        return verifier.Proof(file)
    game = verifier.GAMES.get(rules.name) or _as_game(rules, verifier.Spelling(file))
    return verifier.Proof(file, {rules.name: game})


def word_of(coded: str, spelling: verifier.Spelling) -> str:
    """One of the checker's words, as a problem has it."""
    text = spelling.text(coded)
    return coded if text == coded else Word(map(spelling.text, coded))


def _as_game(rules: Rules, spelling: verifier.Spelling) -> verifier.Game:
    """Rules of one's own as the checker takes them. Each turn is itself the one demand."""
    word = cache(partial(word_of, spelling=spelling))

    def respond(query: str, letters: np.ndarray) -> np.ndarray:
        secrets = letters.T.copy().view(f"U{len(letters)}").ravel().tolist()
        return np.array([rules.respond(word(query), word(secret)) for secret in secrets], object)

    def demands(query: str, secret: str) -> list[tuple[str, str]]:
        return [(query, rules.respond(word(query), word(secret)))]

    return verifier.Game(
        respond,
        text=lambda response, _: response,
        longest=rules.max_length,
        demands=demands if rules.restricts else None,
        meets=lambda query, earlier, response: rules.allows(word(query), word(earlier), response),
    )


def shares_of(proof: verifier.Proof, size: int) -> list[tuple[int, int, int]]:
    """Lengths with arguments for `Claims.check`, which cover all.

    Each has about `size` bytes of packed claims."""
    shares = []
    for length in proof.lengths:
        own = proof.file["proofs"][str(length)]
        # A claim is packed into about four bytes.
        count = (sum(map(len, own["generations"])) + 4 * len(own["claims"])) // size + 1
        shares += [(length, share, count) for share in range(count)]
    return shares
