"""A certificate as text. docs/reference/certificates.md gives the format."""

import base64
import json
import lzma
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from melbot import verifier
from melbot.problem import Problem
from melbot.search.kernel.state import LOST
from melbot.search.kernel.table import Table
from melbot.search.plan.draft import Draft
from melbot.search.plan.parts import Part
from melbot.search.proof.prover import Prover
from melbot.search.proof.scribe import Ledger
from melbot.search.proof.terms import history_as_written, opening_as_asked
from melbot.search.results import SearchResult
from melbot.words.clusters import Word

# Higher presets take several times as long, and save little. The numbers have four bytes each.
PACKING = [{"id": lzma.FILTER_LZMA2, "preset": 2, "lc": 2, "lp": 2}]


class Findings(NamedTuple):
    """What a search ends with: its draft, that tree's paths, and its trials of lower limits."""

    draft: Draft
    paths: list[list[int]]
    too_few: list[Part]


class Writer:
    """The file numbers its words with the candidates first, in the order of their tables' rows."""

    def __init__(
        self, whole: Problem, result: SearchResult, found: Findings, prover: Prover
    ) -> None:
        self._whole, self._result, self._found, self._prover = whole, result, found, prover
        self._problem = problem = result.model.problem
        self._tables = list(found.draft.lengths)
        live = [problem.secrets[secret] for table in self._tables for secret in table.secrets]
        self._queries = list(dict.fromkeys([*live, *problem.queries, *whole.queries]))
        self._numbers = {word: number for number, word in enumerate(self._queries)}

    def text(self) -> str:
        """JSON, with a line for each field."""
        compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        fields = (f'"{name}": {compact(value)}' for name, value in self._fields().items())
        return "{\n" + ",\n".join(fields) + "\n}\n"

    def _fields(self) -> dict[str, Any]:
        name, history = self._problem.rules.name, self._result.history
        return {
            "format": verifier.FORMAT[0],
            "version": verifier.FORMAT[1],
            "rules": name,
            "limit": self._found.draft.limit + len(history),
            "history": history_as_written(name, history),
            "secrets": self._whole.secrets,
            # Where a history leaves only secrets that weigh nothing, the search counts them alike.
            "weights": self._problem.weights and self._whole.weights,
            "queries": self._queries,
            **self._letters(),
            "whole_weights": np.concatenate([table.scale.whole for table in self._tables]).tolist(),
            "total": self._result.total,
            "lengths": {table.length: self._length(table) for table in self._tables},
            "proofs": {table.length: self._proof(table) for table in self._tables},
        }

    def _letters(self) -> dict[str, Any]:
        words = dict.fromkeys([*self._queries, *(query for query, _ in self._result.history)])
        split = [list(word) for word in words if isinstance(word, Word)]
        return {"letters": split} if split else {}

    def _length(self, table: Table) -> dict[str, Any]:
        bound = self._bound(table)
        return {
            "opening": opening_as_asked(self._problem, self._result.opening, table.length),
            "bound": None if bound >= LOST else bound,
            "tree": self._tree(table.secrets.tolist(), 0),
        }

    def _tree(self, secrets: list[int], turn: int) -> list[Any]:
        """For secrets whose rounds have been alike before this turn."""
        path, words = self._found.paths[secrets[0]], self._problem.queries
        if turn == len(path):
            return []
        query, groups = words[path[turn]], defaultdict(list)
        for secret in secrets:
            if secret != path[turn]:
                groups[self._problem.rules.respond(query, words[secret])].append(secret)
        return [query, *(self._tree(group, turn + 1) for group in groups.values())]

    def _bound(self, table: Table) -> int:
        """What the opening costs, and what has been shown of the parts that it leaves."""
        turns = np.array([len(self._found.paths[secret]) for secret in table.secrets])
        shown = {goal.part: goal.bound for goal in self._prover.goals}
        parts = self._found.draft.lengths[table]
        for part in parts:
            turns[part.at.rows] = len(part.position.history)
        opening = table.weigh(np.arange(len(turns)), turns)
        return opening + sum(shown.get(part, 0) for part in parts)

    def _proof(self, table: Table) -> dict[str, Any]:
        """The goals are the listed claims, from which all others descend."""
        numbers = np.array([self._numbers[self._problem.queries[word]] for word in table.words])
        goals = {n: goal for n, goal in enumerate(self._prover.goals) if goal.part.table is table}
        claims = [
            [
                None if goal.bound >= LOST else goal.bound,
                goal.at.left,
                numbers[goal.at.rows].tolist(),
                numbers[list(goal.at.asked)].tolist(),
            ]
            for goal in goals.values()
        ]
        entries = self._prover.ledgers.get(table, Ledger()).strongest()
        entries["query"] = numbers[entries["query"]]
        return {
            "symmetries": self._prover.symmetries.get(table, []),
            "claims": claims,
            "generations": list(_generations(entries, np.array(list(goals)))),
        }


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
