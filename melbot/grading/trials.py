"""One trial of a submission: training it against the grader's clock, and playing its model."""

import random
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.evaluation.figures import Figures
from melbot.evaluation.grades import Remark
from melbot.evaluation.refereeing import NoIndexError, Record, Terms
from melbot.grading.assignment import Assignment
from melbot.grading.diagnosis import beginners_mistakes, forfeits
from melbot.grading.remote import RemoteNode, RemotePlayer, UnaskedError, UnsteadyError
from melbot.grading.sandbox.processes import GARBLED, Process, SubmissionError
from melbot.grading.sandbox.walkers import Turns
from melbot.grading.sandbox.worker import COURSE_ALLOWS
from melbot.rules.own_file import blame
from melbot.text import counted

# A `my_fit` could return at once, and learn while its model is pickled, loaded or first played.
# Those steps are free for as long as they take an honest model: a moment, some time for each byte,
# and a share of the training for a model that packs itself.
# Together they come to about three times what our own learner or a tree of plain objects needs.
FREE_SECONDS, FREE_SECONDS_A_BYTE, FREE_SHARE = 0.005, 2e-7, 0.1
# An exchange with the process costs as much as ten rounds. But the more rounds wait together, the
# more of them wait for the same position, and so are played again for nothing.
ROUNDS_AT_ONCE = 64
ONLY_SECRETS = "it could ask only the secrets"


@dataclass
class Trial:
    """`train`, and then `play` in that process or another. Both add to the `remarks`.

    With `course`, `my_fit` may reorder its lists, and a float outside them gives up a round.
    """

    assignment: Assignment
    remarks: list[Remark]
    course: bool
    prefix_wins: bool
    seed: int | None
    number: int

    def train(self, process: Process, parameters: list[Any], options: Mapping[str, Any]) -> bytes:
        """The pickle. The words reach the process only once the clock is running."""
        lists, keywords = self.assignment.arguments(parameters, options)
        self._enter(process, "in my_fit")
        stopwatch = process.stopwatch()
        process.ask(object, "fit", lists, keywords)
        self.fit_seconds = stopwatch.seconds()
        self._enter(process, "while pickling the model")
        dump = process.ask_for_pickle()
        self._later_seconds = stopwatch.seconds() - self.fit_seconds
        self.pickle_bytes = len(dump)
        self._enter(process, "in my_fit")
        match process.ask(dict, "aftermath"):
            case {"lists": dict(left), "globals": list(names), "memory_bytes": int(rise)}:
                self.globals, self.memory_bytes = list(map(str, names)), rise
                self._take_lists(lists, left)
            case _:
                raise SubmissionError(GARBLED)
        return dump

    def play(self, process: Process, dump: bytes | None, *, is_steady: bool) -> "Playing":
        """A round for each secret, of the pickle or else of the live model."""
        player, secrets = RemotePlayer(process, is_steady=is_steady), self.assignment.words
        secrets = random.Random(self.seed).sample(secrets, len(secrets))
        self._enter(process, "while loading the pickle")
        stopwatch = process.stopwatch()
        process.ask(object, "load", dump, is_steady)
        self._enter(process, "while playing")
        player.ask([(), (mask("", secrets[0]),)])
        self._later_seconds += stopwatch.seconds()
        playing = Playing(self.terms, player, self.remarks)
        try:
            playing.play(secrets)
        finally:
            if playing.failed_on:
                self._enter(process, f"in the round for {playing.failed_on!r}")
        records = [playing.records[secret] for secret in self.assignment.words]
        self.rounds = self.assignment.shared(record.round for record in records)
        if self.number == 1:
            lost = [played.secret for played in self.rounds if not played.won]
            self.remarks += forfeits(self.terms, self.assignment.problem.notation, records)
            self.remarks += beginners_mistakes(self.terms, playing.player, lost)
        return playing

    @property
    def seconds_put_off(self) -> float:
        """The work that the model did after `my_fit` had returned, up to its first query."""
        free = FREE_SECONDS + FREE_SECONDS_A_BYTE * self.pickle_bytes
        return max(0, self._later_seconds - free - FREE_SHARE * self.fit_seconds)

    def figures(self) -> Figures:
        seconds = self.fit_seconds + (0 if self.course else self.seconds_put_off)
        return Figures(self.rounds, fit_seconds=seconds, pickle_bytes=self.pickle_bytes)

    def _enter(self, process: Process, stage: str) -> None:
        process.stage = stage if self.number == 1 else f"in trial {self.number}, {stage}"

    def _take_lists(self, given: dict[str, list[str]], left: dict[str, Any]) -> None:
        """The indices refer to the last of the lists, as `my_fit` has left it."""
        for name, words in given.items():
            queries: Any = left.get(name)
            if queries == words:
                queries = words
            elif not (isinstance(queries, list) and all(isinstance(q, str) for q in queries)):
                raise SubmissionError(f"it left something other than words in the list of {name}")
            elif set(queries) != set(words):
                raise SubmissionError(f"it added to the list of {name}, or dropped from it")
            elif not self.course:
                cause = f"it changed the list of {name}, which the indices refer to"
                raise SubmissionError(cause, f"; {COURSE_ALLOWS}")
        problem = self.assignment.problem
        self.terms = Terms(
            queries, problem.rules, problem.max_queries, self.prefix_wins, self.course
        )
        if self.assignment.others and "queries" not in given:
            unused = counted(len(self.assignment.others), "other allowed word")
            remark = f"{ONLY_SECRETS}, not the {unused}"
            self.remarks.append(Remark(f"{remark}, since my_fit has no parameter named queries"))


@dataclass
class Playing:
    """The rounds of a trial, while its process still runs."""

    terms: Terms
    player: RemotePlayer
    remarks: list[Remark]
    records: dict[str, Record] = field(default_factory=dict)
    failed_on: str = ""

    def play(self, secrets: list[str]) -> None:
        """A round that comes to a new position waits for others that do, and then starts again."""
        waiting = deque(secrets)
        while waiting:
            held: dict[str, Turns] = {}
            while waiting and len(held) < ROUNDS_AT_ONCE:
                secret = waiting.popleft()
                try:
                    self.records[secret] = self._record(secret)
                except UnaskedError as gap:
                    [held[secret]] = gap.args
                except SubmissionError:
                    self.failed_on = secret
                    self.remarks += beginners_mistakes(self.terms, self.player, [secret])
                    raise
            self.player.ask(list(dict.fromkeys(held.values())))
            waiting.extendleft(held)

    def asked(self) -> dict[str, list[str | None]]:
        """The words of each round, until the secret itself is found."""
        return {secret: self._until_found(record) for secret, record in self.records.items()}

    def _record(self, secret: str) -> Record:
        try:
            return self.terms.record(RemoteNode(self.player.known_answer), secret)
        except NoIndexError as error:
            way_out = f". It gives up with a number that is no integer; {COURSE_ALLOWS}"
            detail = f": it returned {error.shown}" + way_out * error.is_outside
            raise SubmissionError("get_query() gave no integer index", detail) from None
        except (SubmissionError, UnaskedError):
            raise
        except Exception as error:  # One student's query must not end the run of a whole class.
            place = blame(error) or repr(error)
            raise SubmissionError("the rules failed", f" at {place}") from error

    def _until_found(self, record: Record) -> list[str | None]:
        secret = record.round.secret
        if not record.round.won or record.asked[-1] == secret:
            return record.asked
        try:
            return replace(self.terms, prefix_wins=False).record(self.player.root, secret).asked
        except (SubmissionError, UnsteadyError, MelbotError):
            # A tree that was made for the course need not go on from a mask that is full.
            return [*record.asked, None]
