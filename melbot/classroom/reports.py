"""`--reports`: adding a run's results to the folder's, and writing the whole class again."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from melbot.classroom.folder import GRADES, INDEX, ROSTER, Folder
from melbot.classroom.lists import Lists
from melbot.classroom.reference import Reference
from melbot.classroom.reruns import Rerun
from melbot.classroom.results import Result, Store, digest
from melbot.classroom.standings import grades_csv, label, standings
from melbot.core.errors import MelbotError
from melbot.files import read_bytes
from melbot.grading.arguments import COURSE_TRIALS, TRIALS
from melbot.programs import tell
from melbot.text import counted

NAMES_SHOWN = 10
MAX_RULES = 1 << 24
# More options that can change a figure.
TERMS = "course", "prefix_wins", "options"


class Reports:
    """Each result is stored as it comes, so that a run may end anywhere.

    `coming` has the results of this run, as yet without their figures. All that could stop the
    reports from being written is refused here, before anybody is graded.
    """

    def __init__(self, args: argparse.Namespace, lists: Lists, coming: Sequence[Result]) -> None:
        _check_place(args.reports, args.submit or [])
        self._args, self._lists, self._coming = args, lists, coming
        self.folder, self._terms = Folder(args.reports, args.force), _terms(args, lists)
        for result in coming:
            result.place, result.terms = self.folder.way_to(result.place), self._terms
        if args.roster is None and (self.folder.path / ROSTER).exists():
            tell(f"this run outdates {self.folder.path / ROSTER}: for a new one, give --roster")
        self._store = Store(self.folder, lists, self._terms)
        given = list(map(self.folder.way_to, args.submit or []))
        self._rerun = Rerun(self._store.load(), coming, given)
        self.kept = self._rerun.kept
        self._check_terms()
        if args.marks is None and any(old.grade.mark is not None for old in self.kept):
            raise MelbotError(f"the reports in {args.reports} have marks: give --marks again")
        self._rerun.check_names(self._store.path)
        self.folder.check([GRADES, INDEX, *(each.page for each in (*coming, *self.kept))])

    def add(self, result: Result) -> None:
        if old := self._rerun.replaces.pop(result, None):
            self._store.set_aside([old])
        self._store.save(result)

    def settle(self) -> list[Result]:
        """The class as it now stands. Whoever was not reached keeps a result on equal terms."""
        waiting = self._rerun.replaces.values()
        stale = [old for old in waiting if old.terms != self._terms]
        self._store.set_aside([*stale, *self._rerun.withdrawn])
        kept = [old for old in (*self.kept, *waiting) if old not in stale]
        if kept:
            tell(f"kept from earlier: {listed(kept)}")
        if self._rerun.withdrawn:
            tell(f"withdrawn, as their class no longer holds them: {listed(self._rerun.withdrawn)}")
        return sorted([*kept, *(new for new in self._coming if new.file)], key=label)

    def publish(self, results: Sequence[Result], reference: Reference, *, is_whole: bool) -> None:
        try:
            if is_whole:
                self._advise(results, reference)
        finally:
            self._write(results, reference)

    def _advise(self, results: Sequence[Result], reference: Reference) -> None:
        """It waits until all are graded, as the search would slow their training."""
        wanting = [each for each in results if each.model and each.advice is None]
        cause = "the search ran out of time"
        try:
            if wanting and (public := self._lists.public):
                from melbot.classroom.waste import advise

                advise(wanting, public.problem, reference.model)
        except (ModuleNotFoundError, MelbotError) as error:
            cause = str(error)
        finally:
            for result in wanting:
                self._store.save(result)
        if missing := sum(each.advice is None for each in wanting):
            tell(f"the pages do not say where {counted(missing, 'tree')} can improve: {cause}")

    def _write(self, results: Sequence[Result], reference: Reference) -> None:
        """The table and every page, so that their ranks and medians agree."""
        ranked = standings(results, reference.figures)
        try:
            from melbot.classroom.pages import Pages
        except ModuleNotFoundError as error:
            tell(f"the pages need {error.name}, so --reports writes only {GRADES}")
            pages = {}
        else:
            size = len(self._coming) + len(self.kept)
            pages = Pages(self._lists, reference, ranked, size, self._args.course).writers()
        # An earlier roster goes too, as its marks may no longer hold.
        if edited := self.folder.clear([GRADES, *pages]):
            tell(f"out of date, but left there since you edited them: {', '.join(edited)}")
        self.folder.write(GRADES, grades_csv(ranked))
        for name, page in pages.items():
            self.folder.write(name, page())
        tell(f"Wrote the reports on {counted(len(results), 'submission')} to {self.folder.path}")

    def _check_terms(self) -> None:
        if others := [old for old in self.kept if old.terms != self._terms]:
            terms = others[0].terms
            changed = ", ".join(key for key, now in self._terms.items() if terms.get(key) != now)
            why = f"these differed: {changed}" if terms else "an older Melbot stored no results"
            raise MelbotError(
                f"cannot add to {self.folder.path}, which also holds {listed(others)}. When they "
                f"were graded, {why}. Grade the whole class again, or give --reports another "
                "folder"
            )


def listed(results: Sequence[Result]) -> str:
    more = len(results[NAMES_SHOWN:])
    return ", ".join(map(label, results[:NAMES_SHOWN])) + f" and {more:,} more" * bool(more)


def _terms(args: argparse.Namespace, lists: Lists) -> dict[str, Any]:
    """Digests, under the names by which the teacher knows them."""
    graded, public = lists
    own_file = args.rules.rpartition(":")[0]
    terms = {
        "the words": (graded.words, graded.others),
        "--public": public and public.words,
        "the rules": (graded.problem.rules.name, own_file and read_bytes(own_file, MAX_RULES)),
        "--reference": args.reference is None,  # Only its time is stored.
        "--max-queries": graded.problem.max_queries,
        "--trials": args.trials or (COURSE_TRIALS if args.course else TRIALS),
        "--time-limit": float(args.time_limit),
        "--memory": float(args.memory),
        **{f"--{name.replace('_', '-')}": getattr(args, name) for name in TERMS},
    }
    return {name: digest(value) for name, value in terms.items()}


def _check_place(reports: str, submitted: list[str]) -> None:
    if reports in ("", "-"):
        raise MelbotError("--reports needs the name of a folder")
    for given in submitted:
        if Path(reports).resolve().is_relative_to(Path(given).resolve()):
            raise MelbotError(
                f"the next run would look for submissions in {reports}: "
                f"put --reports outside {given}"
            )
