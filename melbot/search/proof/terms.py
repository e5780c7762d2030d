"""What a certificate is about: saying it, and holding it to the problem that the user names."""

import hashlib
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from melbot.core.errors import MelbotError
from melbot.model import Model
from melbot.problem import Problem
from melbot.problem.opening import opening_in
from melbot.rules.base import History
from melbot.search.proof.reading import word_of
from melbot.text import quoted
from melbot.verifier import GAMES, Proof, plain


def history_as_written(rules: str, history: History) -> list[list[str]]:
    """The checker's own games have no spaces in their responses."""
    return [[query, said.replace(" ", "") if rules in GAMES else said] for query, said in history]


def opening_as_asked(problem: Problem, opening: Sequence[str], length: int) -> list[str]:
    """A secret stands in for a word that extends it."""
    stand_ins = (problem.game.stand_in(problem.query_index(word), length) for word in opening)
    return [problem.queries[query] for query in stand_ins]


def confirm(proof: Proof, problem: Problem, history: History, opening: Sequence[str]) -> None:
    """Refuse a proof that differs in any way from this problem, after these turns."""
    its_turns, turns = proof.file["history"], history_as_written(problem.rules.name, history)
    _same("other earlier turns (--after)", *(map("=".join, own) for own in (its_turns, turns)))
    _confirm(proof, problem, opening, proof.secrets, proof.queries, proof.file["limit"])


def confirm_model(proof: Proof, model: Model) -> None:
    """A model that was searched after some turns has only the problem that those leave."""
    legal = proof.legal([], proof.live[0])
    queries = [word for word, is_legal in zip(proof.queries, legal, strict=True) if is_legal]
    _confirm(proof, model.problem, opening_in(model.settings), proof.live, queries, proof.left)


def confirm_total(shown: dict[str, Any], model: Model) -> None:
    """The model is played, since the figures in its file prove nothing."""
    problem, total, lost = model.problem, Fraction(), 0
    for secret, weight in zip(problem.secrets, problem.masses, strict=True):
        path = model.path(secret)
        is_won = path[-1:] == [secret]
        total += Fraction(str(weight)) * (len(path) if is_won else problem.max_queries)
        lost += not is_won
    if (plain(total), lost) != (shown["weighted_total"], shown["lost"]):
        raise MelbotError(
            f"the certificate's tree totals {shown['weighted_total']:,} with {shown['lost']:,} "
            f"rounds lost, but the model totals {plain(total):,} with {lost:,} lost"
        )


def _confirm(
    proof: Proof,
    problem: Problem,
    opening: Sequence[str],
    secrets: list[str],
    queries: list[str],
    limit: int,
) -> None:
    _same("other rules (--rules)", [proof.file["rules"]], [problem.rules.name])
    secrets, queries = ([word_of(w, proof.spelling) for w in own] for own in (secrets, queries))
    _same_words("secrets (--words, --length)", secrets, problem.secrets)
    _same_words("queries (--words, --queries)", queries, problem.queries)
    for word in queries:
        _same("other letters", word, problem.listed(word))
    given = {proof.spelling.text(secret): weight for secret, weight in proof.given.items()}
    _same("another limit (--max-queries)", [limit], [problem.max_queries])
    for secret, weight in zip(problem.secrets, problem.masses, strict=True):
        weights = [plain(given[secret])], [plain(Fraction(str(weight)))]
        _same(f"other weights (--weighted), such as that of {quoted(secret)}", *weights)
    for length in proof.lengths:
        its_own = proof.file["lengths"][str(length)]["opening"]
        asked = opening_as_asked(problem, opening, length)
        _same("another opening (--first, --opening)", its_own, asked)


def _same(other: str, its: Iterable[object], yours: Iterable[object]) -> None:
    its, yours = list(its), list(yours)
    if its != yours:
        said = [",".join(map(str, own)) or "none" for own in (its, yours)]
        raise MelbotError(f"the certificate is about {other}: it has {said[0]}, and you {said[1]}")


def _same_words(kind: str, its: list[str], yours: Sequence[str]) -> None:
    if lacking := set(yours).difference(its):
        difference = f"it lacks {len(lacking):,} of yours, such as {quoted(min(lacking))}"
    elif extra := set(its).difference(yours):
        difference = f"it has {len(extra):,} more, such as {quoted(min(extra))}"
    else:
        return
    raise MelbotError(f"the certificate is about other {kind}: {difference}")


def terms(proof: Proof) -> dict[str, Any]:
    """The problem, with a digest for each list."""
    file, text = proof.file, proof.spelling.text
    weights = [f"{text(secret)} {weight}" for secret, weight in proof.given.items()]
    shown = {key: file[key] for key in ("rules", "limit", "history")}
    shown["openings"] = {str(n): file["lengths"][str(n)]["opening"] for n in proof.lengths}
    lists = {"secrets": file["secrets"], "queries": file["queries"], "weights": weights}
    lists["letters"] = [" ".join(own) for own in file.get("letters", ())]
    return shown | {name: _digest(lines) for name, lines in lists.items() if file.get(name)}


def _digest(lines: list[str]) -> dict[str, Any]:
    text = "".join(f"{line}\n" for line in sorted(lines))  # As from `LC_ALL=C sort FILE`.
    return {"count": len(lines), "sha256": hashlib.sha256(text.encode()).hexdigest()}


def sentence(shown: dict[str, Any]) -> str:
    """The terms and the verdict, in words."""
    lists = {name: shown[name] for name in ("secrets", "weights", "queries") if name in shown}
    terms = [f"{it['count']:,} {name} (SHA-256 {it['sha256'][:16]})" for name, it in lists.items()]
    if "letters" in shown:
        terms.append(f"letters of several characters (SHA-256 {shown['letters']['sha256'][:16]})")
    terms += [f"after {query}={response}" for query, response in shown["history"]]
    openings = {n: " then ".join(opening) for n, opening in shown["openings"].items()}
    where = " at length {}" * (len(set(openings.values())) > 1)
    terms += {f"opening with {them}{where.format(n)}": n for n, them in openings.items() if them}
    game = f"In {shown['rules']} with {', '.join(terms)}"
    wins, least = f"wins every round within {shown['limit']}", shown["lower_bound"]
    if shown["impossible"]:
        return f"{game}, no tree {wins}."
    bound = f"a {'weighted ' * ('weights' in lists)}total of at least {least:,}"
    own = "loses rounds" if shown["lost"] else f"has {shown['weighted_total']:,}"
    own += ", so it is optimal" * shown["proven"] + "; no lower limit wins" * shown["worst_proven"]
    return f"{game}, every tree that {wins} has {bound}, and the tree given {own}."
