"""What a certificate is about: stating it, holding it to the user's problem, and saying it.

A problem has one description here: the first fields of a certificate. To confirm a proof, the
user's problem is `stated` as a search would state it, and the `terms` of the two are compared.
"""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, repeat
from typing import Any

from melbot.core.errors import MelbotError
from melbot.evaluation import evaluate
from melbot.model import Model
from melbot.problem import Problem
from melbot.problem.history import find_position
from melbot.problem.opening import opening_in
from melbot.rules.base import History
from melbot.text import quoted
from melbot.verifier import GAMES, Proof, plain
from melbot.words.clusters import Word

# For each term, what a certificate is about if it differs there.
OTHER = {
    "history": "other earlier turns (--after)",
    "rules": "other rules (--rules)",
    "secrets": "other secrets (--words, --length)",
    "queries": "other queries (--words, --queries)",
    "letters": "other letters",
    "limit": "another limit (--max-queries)",
    "weights": "other weights (--weighted)",
    "openings": "another opening (--first, --opening)",
}
# The terms that are too long to show, with what the sentence calls their entries.
LISTS = {
    "secrets": "secrets",
    "weights": "weights",
    "queries": "queries",
    "letters": "words with letters of several characters",
}


def stated(
    whole: Problem, history: History, rest: Problem, opening: Sequence[str]
) -> dict[str, Any]:
    """The fields that state a problem: it is `whole` before the history, and `rest` after it."""

    def opening_at(length: int) -> list[str]:
        """A secret stands in for a word that extends it."""
        return [rest.queries[rest.game.stand_in(rest.query_index(w), length)] for w in opening]

    name, words = whole.rules.name, [*whole.queries, *(query for query, _ in history)]
    return {
        "rules": name,
        "limit": whole.max_queries,
        # The checker's own games have no spaces in their responses.
        "history": [[q, said.replace(" ", "") if name in GAMES else said] for q, said in history],
        "secrets": whole.secrets,
        # Where a history leaves only secrets that weigh nothing, the search counts them alike.
        "weights": rest.weights and whole.weights,
        "queries": whole.queries,
        "letters": [word.letters for word in dict.fromkeys(words) if isinstance(word, Word)],
        "lengths": {str(length): {"opening": opening_at(length)} for length in rest.lengths},
    }


def terms(file: dict[str, Any]) -> dict[str, Any]:
    """Equal for files that state the same problem, in whatever order."""
    weights = zip(file["secrets"], file["weights"] or repeat(1), strict=False)
    return {name: file[name] for name in ("rules", "limit", "history")} | {
        "openings": {length: own["opening"] for length, own in file["lengths"].items()},
        "secrets": set(file["secrets"]),
        "weights": {f"{secret} {Fraction(str(weight))}" for secret, weight in weights},
        "queries": set(file["queries"]),
        "letters": set(map(" ".join, file.get("letters", ()))),
    }


def confirm(file: dict[str, Any], whole: Problem, history: History, opening: Sequence[str]) -> None:
    """Refuse a certificate that differs in any way from this problem, after these turns."""
    rest = find_position(whole, history, as_typed=True).rest() if history else whole
    its, yours = terms(file), terms(stated(whole, history, rest, opening))
    for name, other in OTHER.items():
        if its[name] != yours[name]:
            difference = _difference(_in_words(its)[name], _in_words(yours)[name])
            raise MelbotError(f"the certificate is about {other}: {difference}")


def confirm_model(proof: Proof, shown: dict[str, Any], model: Model) -> None:
    """The model is played, since the figures in its file prove nothing."""
    confirm(_after_history(proof), model.problem, (), opening_in(model.settings))
    played = evaluate(model)
    weighed = zip(model.problem.masses, played.rounds, strict=True)
    # As in the checker, nothing is rounded before the end.
    total = plain(sum(Fraction(str(weight)) * own.queries for weight, own in weighed))
    lost = len(played.lost)
    if (total, lost) != (shown["weighted_total"], shown["lost"]):
        raise MelbotError(
            f"the certificate's tree totals {shown['weighted_total']:,} with {shown['lost']:,} "
            f"rounds lost, but the model totals {total:,} with {lost:,} lost"
        )


def _after_history(proof: Proof) -> dict[str, Any]:
    """A model that was searched after some turns has only the problem that those leave."""
    file = proof.file
    legal = set(compress(file["queries"], proof.legal([], proof.live[0])))
    return file | {
        "limit": proof.left,
        "history": [],
        "secrets": file["queries"][: len(proof.live)],
        "weights": list(proof.given),
        "queries": legal,
        "letters": [own for own in file.get("letters", ()) if "".join(own) in legal],
    }


def _difference(its: Any, yours: Any) -> str:
    if not isinstance(its, set):
        return f"it has {its or 'none'}, and your problem has {yours or 'none'}"
    if lacking := yours - its:
        return f"it lacks {len(lacking):,} of yours, such as {quoted(min(lacking))}"
    return f"it has {len(its - yours):,} more, such as {quoted(min(its - yours))}"


def _in_words(terms: dict[str, Any]) -> dict[str, Any]:
    """With the history and the openings as a sentence has them."""
    openings = {length: " then ".join(words) for length, words in terms["openings"].items()}
    where = " at length {}" * (len(set(openings.values())) > 1)
    different = {words + where.format(length): None for length, words in openings.items() if words}
    history = " then ".join(map("=".join, terms["history"]))
    return terms | {"history": history, "openings": ", ".join(different)}


def summary(file: dict[str, Any]) -> dict[str, Any]:
    """The terms, with a digest in place of each list that the file has."""
    shown = terms(file)
    for name in LISTS:
        lines = sorted(shown.pop(name))  # As from `LC_ALL=C sort FILE`.
        if file.get(name):
            digest = hashlib.sha256("\n".join([*lines, ""]).encode()).hexdigest()
            shown[name] = {"count": len(lines), "sha256": digest}
    return shown


def sentence(shown: dict[str, Any]) -> str:
    """The summary and the verdict, in words."""
    said = _in_words(shown)
    lists = ", ".join(
        f"{own['count']:,} {entries} (SHA-256 {own['sha256'][:16]})"
        for name, entries in LISTS.items()
        if (own := shown.get(name))
    )
    after = said["history"] and f", after {said['history']}"
    opening = said["openings"] and f", opening with {said['openings']}"
    game = f"In {shown['rules']} with {lists}{after}{opening}"
    wins = f"wins every round within {shown['limit']}"
    if shown["impossible"]:
        return f"{game}, no tree {wins}."
    bound = f"a {'weighted ' * ('weights' in shown)}total of at least {shown['lower_bound']:,}"
    tree = "loses rounds" if shown["lost"] else f"has {shown['weighted_total']:,}"
    tree += ", so it is optimal" * shown["proven"] + "; no lower limit wins" * shown["worst_proven"]
    return f"{game}, every tree that {wins} has {bound}, and the tree given {tree}."
