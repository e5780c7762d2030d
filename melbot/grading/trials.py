"""The trials of a submission: training it against the grader's clock, and playing its model."""

import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from melbot.core.errors import MelbotError
from melbot.core.masks import mask
from melbot.evaluation.figures import Figures
from melbot.evaluation.refereeing import NoIndexError, Record, Terms
from melbot.grading.diagnosis import beginners_mistakes, forfeits
from melbot.grading.remote import RemoteNode, RemotePlayer, UnaskedError, UnsteadyError
from melbot.grading.sandbox.processes import GARBLED, Process, SubmissionError, running
from melbot.grading.sandbox.walkers import Turns
from melbot.grading.sandbox.worker import COURSE_ALLOWS, COURSE_FILES
from melbot.rules.own_file import blame
from melbot.text import counted

if TYPE_CHECKING:
    from melbot.grading.grader import Submission

# A `my_fit` could return at once, and learn while its model is pickled, loaded or first played.
# Those steps are free for as long as they take an honest model: a moment, some time for each byte,
# and a share of the training for a model that packs itself.
# Together they come to about three times what our own learner or a tree of plain objects needs.
FREE_SECONDS, FREE_SECONDS_A_BYTE, FREE_SHARE = 0.005, 2e-7, 0.1
# An exchange with the process costs as much as ten rounds. But the more rounds wait together, the
# more of them wait for the same position, and so are played again for nothing.
ROUNDS_AT_ONCE = 64
ONLY_SECRETS = "it could ask only the secrets"
SEEDS = 2**32  # As many as numpy's global generator takes.


def strict_trial(submission: "Submission", earlier: int) -> list["Trial"]:
    """Only the pickle passes from the process that trains to the one that plays."""
    trial = Trial(submission, earlier)
    with trial.process() as process:
        dump = trial.train(process)
    # Loading numpy must not pass for work that was put off.
    with trial.process(with_numpy=b"numpy" in submission.source) as process:
        trial.play(process, dump)
    return [trial]


def live_trials(submission: "Submission", count: int) -> list["Trial"]:
    """Every trial in one process, with the model played as `my_fit` left it."""
    trials = [Trial(submission, earlier) for earlier in range(count)]
    with trials[0].process() as process:
        for trial in trials:
            trial.train(process)
            process.restart_limit()
            trial.play(process, None)
            process.restart_limit()
    return trials


class Trial:
    """`train`, and then `play` in that process or another. So many trials came `earlier`."""

    def __init__(self, submission: "Submission", earlier: int) -> None:
        self._submission, self._assignment = submission, submission.assignment
        self._earlier, self.printed = earlier, 0
        # With one seed for all, the trials would be one trial.
        self._seed = None if submission.seed is None else (int(submission.seed) + earlier) % SEEDS

    @contextmanager
    def process(self, *, with_numpy: bool = False) -> Iterator[Process]:
        """A fresh one, which has imported the submission."""
        submission = self._submission
        with running(submission.source, submission.limits, submission.stop) as process:
            for name in COURSE_FILES if self._assignment.course else ():
                listed = "\n".join(self._assignment.words) + "\n"
                (process.scratch / name).write_text(listed, encoding="utf-8")
            process.parameters = process.ask(list, "start", self._seed, with_numpy)
            yield process
            self.printed += process.printed()

    def train(self, process: Process) -> bytes:
        """The pickle. The words reach the process only once the clock is running."""
        submission = self._submission
        lists, keywords = self._assignment.arguments(process.parameters, submission.options)
        self._enter(process, "in my_fit")
        stopwatch = process.stopwatch()
        process.ask(object, "fit", lists, keywords)
        self._fit_seconds = stopwatch()
        self._enter(process, "while pickling the model")
        dump = process.ask_for_pickle()
        self._pickling_seconds = stopwatch() - self._fit_seconds
        self._size, self.digest = len(dump), hash(dump)
        self._enter(process, "in my_fit")
        match process.ask(list, "aftermath"):
            case [dict(left), list(names), int(rise)]:
                self._terms, self.memory_bytes = self._terms_on(lists, left), rise
                submission.globals = submission.globals or list(map(str, names))
                return dump
        raise SubmissionError(GARBLED)

    def play(self, process: Process, dump: bytes | None) -> None:
        """A round for each secret, of the pickle or else of the live model."""
        submission, words = self._submission, self._assignment.words
        player = RemotePlayer(process, submission.is_steady)
        secrets = random.Random(self._seed).sample(words, len(words))
        self._enter(process, "while loading the pickle")
        stopwatch = process.stopwatch()
        process.ask(object, "load", dump, submission.is_steady)
        self._enter(process, "while playing")
        player.ask([(), (mask("", secrets[0]),)])
        later = self._pickling_seconds + stopwatch()
        free = FREE_SECONDS + FREE_SECONDS_A_BYTE * self._size + FREE_SHARE * self._fit_seconds
        self.seconds_put_off = max(0, later - free) if dump else 0
        records = list(map(self._play_rounds(player, secrets).__getitem__, words))
        self.figures = Figures(
            self._assignment.shared(record.round for record in records),
            fit_seconds=self._fit_seconds + self.seconds_put_off,
            pickle_bytes=self._size,
        )
        if self._earlier:
            return
        submission.remarks += forfeits(self._terms, self._assignment.problem.notation, records)
        submission.remarks += beginners_mistakes(self._terms, player, self.figures.lost)
        if submission.record:
            self.asked = {each.round.secret: self._until_found(player, each) for each in records}

    def _enter(self, process: Process, stage: str) -> None:
        process.stage = f"in trial {self._earlier + 1}, {stage}" if self._earlier else stage

    def _terms_on(self, given: dict[str, list[str]], left: dict[str, Any]) -> Terms:
        """The indices refer to the last of the lists, as `my_fit` has left it."""
        assignment, problem = self._assignment, self._assignment.problem
        for name, words in given.items():
            queries: Any = left.get(name)
            if queries == words:
                queries = words
            elif not (isinstance(queries, list) and all(isinstance(q, str) for q in queries)):
                raise SubmissionError(f"it left something other than words in the list of {name}")
            elif set(queries) != set(words):
                raise SubmissionError(f"it added to the list of {name}, or dropped from it")
            elif not assignment.course:
                cause = f"it changed the list of {name}, which the indices refer to"
                raise SubmissionError(cause, f"; {COURSE_ALLOWS}")
        if assignment.others and "queries" not in given:
            self._submission.remark(
                f"{ONLY_SECRETS}, not the {counted(len(assignment.others), 'other allowed word')}, "
                "since my_fit has no parameter named queries"
            )
        return Terms(
            queries, problem.rules, problem.max_queries, assignment.prefix_wins, assignment.course
        )

    def _play_rounds(self, player: RemotePlayer, secrets: list[str]) -> dict[str, Record]:
        """A round that comes to a new position waits for others that do, and then starts again."""
        records, waiting = {}, deque(secrets)
        while waiting:
            held: dict[str, Turns] = {}
            while waiting and len(held) < ROUNDS_AT_ONCE:
                secret = waiting.popleft()
                try:
                    records[secret] = self._record(player, secret)
                except UnaskedError as gap:
                    [held[secret]] = gap.args
                except SubmissionError:
                    self._enter(player.process, f"in the round for {secret!r}")
                    self._submission.remarks += beginners_mistakes(self._terms, player, [secret])
                    raise
            player.ask(list(dict.fromkeys(held.values())))
            waiting.extendleft(held)
        return records

    def _record(self, player: RemotePlayer, secret: str) -> Record:
        try:
            return self._terms.record(RemoteNode(player.known_answer), secret)
        except NoIndexError as error:
            way_out = f". It gives up with a number that is no integer; {COURSE_ALLOWS}"
            detail = f": it returned {error.shown}" + way_out * error.is_outside
            raise SubmissionError("get_query() gave no integer index", detail) from None
        except (SubmissionError, UnaskedError):
            raise
        except Exception as error:  # One student's query must not end the run of a whole class.
            place = blame(error) or repr(error)
            raise SubmissionError("the rules failed", f" at {place}") from error

    def _until_found(self, player: RemotePlayer, record: Record) -> list[str | None]:
        """The words of a round, played on if it was won by a longer query than the secret."""
        secret, _, won = record.round
        if not won or record.asked[-1] == secret:
            return record.asked
        try:
            strictly = replace(self._terms, prefix_wins=False)
            return strictly.record(RemoteNode(player.answer), secret).asked
        except (SubmissionError, UnsteadyError, MelbotError):
            # A tree that was made for the course need not go on from a mask that is full.
            return [*record.asked, None]
