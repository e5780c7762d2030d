"""A certificate's content. docs/reference/certificates.md gives the format."""

import base64
import lzma
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

import numpy as np

from melbot import verifier
from melbot.problem import Position, Problem
from melbot.problem.opening import opening_paths
from melbot.search.kernel.table import Table
from melbot.search.plan.draft import Draft
from melbot.search.proof.ledger import Ledger
from melbot.search.proof.terms import stated
from melbot.search.results import SearchResult

# Higher presets take several times as long, and save little. The numbers have four bytes each.
PACKING = [{"id": lzma.FILTER_LZMA2, "preset": 2, "lc": 2, "lp": 2}]


def content(
    whole: Problem, result: SearchResult, draft: Draft, ledgers: dict[Table, Ledger]
) -> dict[str, Any]:
    """The file numbers its words with the candidates first, in the order of their tables' rows."""
    rest, paths = result.model.problem, draft.paths()
    secrets = {table: [rest.secrets[secret] for secret in table.secrets] for table in ledgers}
    queries = dict.fromkeys(chain(*secrets.values(), rest.queries, whole.queries))
    number_of = dict(zip(queries, count()))
    numbers = np.array([number_of[word] for word in rest.queries])
    file = {
        "format": verifier.FORMAT,
        "version": verifier.VERSION,
        **stated(whole, result.history, rest, result.opening),
        "limit": draft.limit + len(result.history),
        "queries": list(queries),
        "whole_weights": [weight for table in ledgers for weight in table.scale.whole.tolist()],
        "total": result.total,
        "proofs": {t.length: _proof(ledger, numbers[t.words]) for t, ledger in ledgers.items()},
    }
    openings = opening_paths(rest, result.opening)
    for table, ledger in ledgers.items():
        opening = int(table.scale.whole @ [len(openings[secret]) for secret in table.secrets])
        bounds: list[Any] = [goal.bound for goal in ledger.goals if goal.part in draft.parts]
        file["lengths"][str(table.length)] |= {
            "bound": None if None in bounds else sum(bounds, opening),
            "tree": _tree(Position(rest, table.length, candidates=secrets[table]), paths),
        }
    return file


def _tree(position: Position, paths: list[list[int]]) -> list[Any]:
    problem = position.problem
    ahead = paths[problem.indices[position.candidates[0]]][len(position.history) :]
    if not ahead:
        return []
    query = problem.queries[ahead[0]]
    return [query, *(_tree(below, paths) for below in position.split(query).values())]


def _proof(ledger: Ledger, numbers: np.ndarray) -> dict[str, Any]:
    """The goals are the listed claims, from which all others descend. `numbers` is by column."""
    claims = []
    for goal in ledger.goals:
        _, rows, left, asked = goal.at
        claims.append([goal.bound, left, numbers[rows].tolist(), numbers[list(asked)].tolist()])
    entries = ledger.strongest()
    entries["query"] = numbers[entries["query"]]
    generations = list(_generations(entries, np.arange(len(claims))))
    return {"symmetries": ledger.symmetries, "claims": claims, "generations": generations}


def _generations(entries: np.ndarray, checks: np.ndarray) -> Iterator[str]:
    """The entries whose parents have these checks, then their children, and so on."""
    first = 0  # The number of the first claim that has one of the `checks`.
    while (is_child := np.isin(entries["parent"], checks)).any():
        children, entries = entries[is_child], entries[~is_child]
        by_check = checks.argsort(kind="stable")
        parents = first + by_check[checks[by_check].searchsorted(children["parent"])]
        order = np.lexsort((children["witness"], children["query"], parents))
        children, steps = children[order], np.diff(parents[order], prepend=0)
        yield packed([steps, *(children[name] for name in ("query", "witness", "left", "bound"))])
        first, checks = first + len(checks), children["check"]


def packed(columns: list[np.ndarray]) -> str:
    content = np.array(columns, "<u4").tobytes()
    return base64.b64encode(lzma.compress(content, filters=PACKING)).decode()
