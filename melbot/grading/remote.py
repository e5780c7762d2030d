"""A submitted model as the referee meets it: in another process, and held to its first answers.

The model is asked about each position once. Its answer then stands for every secret that comes
there. So whatever it remembers, foresees or draws at random, its figures are those of one decision
tree, which a model that did none of this could have been.
"""

from collections.abc import Callable
from typing import Any

from melbot.grading.sandbox.processes import GARBLED, Process, SubmissionError
from melbot.grading.sandbox.walkers import Answer, Turns


class UnsteadyError(Exception):
    """The model's process cannot lead it back to a position, as it now asks otherwise."""


class UnaskedError(Exception):
    """A round has come to a position, its one argument, that the model has not been asked about."""


class RemotePlayer:
    def __init__(self, process: Process, is_steady: bool) -> None:
        self.process, self._is_steady = process, is_steady
        self._answers: dict[Turns, Answer | SubmissionError] = {}

    def answer(self, turns: Turns) -> Answer:
        if turns not in self._answers:
            self.ask([turns])
        return self.known_answer(turns)

    def known_answer(self, turns: Turns) -> Answer:
        """For a caller that would rather `ask` about many positions at once."""
        if isinstance(answer := self._answers.get(turns), tuple):
            return answer
        raise answer or UnaskedError(turns)

    def ask(self, positions: list[Turns]) -> None:
        replies = self.process.ask(list, "answer", positions)
        if len(replies) != len(positions):
            raise SubmissionError(GARBLED)
        for turns, reply in zip(positions, replies, strict=True):
            match reply:
                case {"result": [int() | float() | None as index, bool(is_leaf)]}:
                    self._answers[turns] = index, is_leaf
                case {"result": [str(text), bool(is_leaf)]}:
                    self._answers[turns] = Shown(text), is_leaf
                case {"result": None} if self._is_steady:
                    raise UnsteadyError
                case _:
                    self._answers[turns] = self.process.failure_in(reply)


class RemoteNode:
    """One object that follows one round."""

    def __init__(self, answer: Callable[[Turns], Answer]) -> None:
        self._answer = answer
        self._turns: Turns = ()
        self._response: str | None = None
        _, self.is_leaf = answer(self._turns)

    def get_child(self, response: str) -> "RemoteNode":
        self._response = response
        return self

    def get_query(self) -> Any:
        self._turns, self._response = (*self._turns, self._response), None
        index, self.is_leaf = self._answer(self._turns)
        return index


class Shown(str):
    """What a model gave in place of an index, as its own process has shown it."""

    __repr__ = str.__str__
