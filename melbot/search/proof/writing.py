"""A certificate as text. docs/reference/certificates.md gives the format."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from melbot import verifier
from melbot.problem import Problem
from melbot.search.kernel.state import LOST
from melbot.search.kernel.table import Table
from melbot.search.plan.draft import Draft
from melbot.search.plan.parts import Part
from melbot.search.proof.prover import Prover
from melbot.search.results import SearchResult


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

    def text(self) -> str:
        """JSON, with a line for each field and for each claim."""
        compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
        fields = "".join(f'"{name}": {compact(value)},\n' for name, value in self._fields().items())
        return "{\n" + fields + '"claims": [\n' + ",\n".join(self._claims()) + "\n]}\n"

    def _fields(self) -> dict[str, Any]:
        name, history = self._problem.rules.name, self._result.history
        if name in verifier.GAMES:
            history = tuple((query, response.replace(" ", "")) for query, response in history)
        return {
            "format": verifier.FORMAT[0],
            "version": verifier.FORMAT[1],
            "rules": name,
            "limit": self._found.draft.limit + len(history),
            "history": history,
            "secrets": self._whole.secrets,
            # Where a history leaves only secrets that weigh nothing, the search counts them alike.
            "weights": self._problem.weights and self._whole.weights,
            "queries": self._queries,
            "whole_weights": np.concatenate([table.scale.whole for table in self._tables]).tolist(),
            "total": self._result.total,
            "lengths": {table.length: self._length(table) for table in self._tables},
            "symmetries": self._prover.symmetries,
        }

    def _length(self, table: Table) -> dict[str, Any]:
        problem, bound = self._problem, self._bound(table)
        opening = map(problem.query_index, self._result.opening)
        return {
            "opening": [problem.queries[problem.game.stand_in(q, table.length)] for q in opening],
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

    def _claims(self) -> Iterator[str]:
        numbers = {word: str(number) for number, word in enumerate(self._queries)}
        restricts = self._problem.rules.restricts
        for table, ledger in self._prover.ledgers.items():
            number_of = [numbers[self._problem.queries[word]] for word in table.words].__getitem__
            last = (goal.claims() for goal in self._prover.goals if goal.part.table is table)
            for bound, left, rows, asked in chain(ledger.claims(), *last):
                candidates = ",".join(map(number_of, rows))
                way = ",".join(map(number_of, asked)) if restricts else ""
                yield f"[{'null' if bound >= LOST else bound},{left},[{candidates}],[{way}]]"
