"""`--reports`: adding a run's results to the folder's, and writing the whole class again."""

from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from melbot.classroom.course import Course
from melbot.classroom.folder import GRADES, INDEX, ROSTER, Folder
from melbot.classroom.reruns import Rerun
from melbot.classroom.results import Result, Store
from melbot.classroom.standings import grades_csv, standings
from melbot.core.errors import MelbotError
from melbot.programs import tell
from melbot.text import counted, first_of

NAMES_SHOWN = 10


class Reports:
    """Each result is stored as it comes, so that a run may end anywhere.

    `coming` has the results of this run, as yet without their figures. All that could stop the
    reports from being written is refused here, before anybody is graded.
    """

    def __init__(self, course: Course, coming: list[Result]) -> None:
        args, given = course.args, course.args.submit or []
        _check_place(args.reports, given)
        self._course, self._coming = course, coming
        self.folder = folder = Folder(args.reports, args.force)
        for result in coming:
            result.place = folder.way_to(result.place)
        if args.roster is None and (roster := folder.path / ROSTER).exists():
            tell(f"this run outdates {roster}: for a new one, give --roster")
        self._store = Store(folder, course)
        self._rerun = Rerun(self._store.load(), coming, list(map(folder.way_to, given)))
        self.kept = self._rerun.kept
        self._check_kept()
        self._rerun.check_names(self._store.path)
        folder.check([GRADES, INDEX, *(each.page for each in coming + self.kept)])

    def _check_kept(self) -> None:
        """Those who are not graded again must have been graded alike."""
        course, kept = self._course, self.kept
        if others := [old for old in kept if old.terms != course.terms]:
            terms = others[0].terms
            changed = ", ".join(key for key, now in course.terms.items() if terms.get(key) != now)
            why = f"these differed: {changed}" if terms else "an older Melbot stored no results"
            raise MelbotError(
                f"cannot add to {self.folder.path}, which also holds {_listed(others)}. When they "
                f"were graded, {why}. Grade the whole class again, or give --reports another folder"
            )
        if course.args.marks is None and any(old.grade.mark is not None for old in kept):
            raise MelbotError(f"the reports in {self.folder.path} have marks: give --marks again")

    def add(self, result: Result) -> None:
        if old := self._rerun.replaces.pop(result, None):
            self._store.set_aside(old)
        self._store.save(result)

    def settle(self) -> list[Result]:
        """The class as it now stands. Whoever was not reached keeps a result on equal terms."""
        kept, withdrawn = [*self.kept], self._rerun.withdrawn
        for old in *self._rerun.replaces.values(), *withdrawn:
            if old in withdrawn or old.terms != self._course.terms:
                self._store.set_aside(old)
            else:
                kept.append(old)
        if kept:
            tell(f"kept from earlier: {_listed(kept)}")
        if withdrawn:
            tell(f"withdrawn, as their class no longer holds them: {_listed(withdrawn)}")
        return sorted(kept + [new for new in self._coming if new.file], key=attrgetter("label"))

    def publish(self, results: Sequence[Result], *, with_advice: bool) -> None:
        try:
            if with_advice:
                self._advise([each for each in results if each.model and each.advice is None])
        finally:
            self._write(results)

    def _advise(self, wanting: Sequence[Result]) -> None:
        """It waits until all are graded, as the search would slow their training."""
        cause = "the search ran out of time"
        try:
            if wanting and (public := self._course.public):
                from melbot.classroom.waste import advise

                advise(wanting, public.problem, self._course.reference.model)
        except (ModuleNotFoundError, MelbotError) as error:
            cause = str(error)
        finally:
            for result in wanting:
                self._store.save(result)
        if missing := sum(each.advice is None for each in wanting):
            tell(f"the pages do not say where {counted(missing, 'tree')} can improve: {cause}")

    def _write(self, results: Sequence[Result]) -> None:
        """The table and every page, so that their ranks and medians agree."""
        folder, ranked = self.folder, standings(results, self._course.reference.figures)
        try:
            from melbot.classroom.pages import pages
        except ModuleNotFoundError as error:
            tell(f"the pages need {error.name}, so --reports writes only {GRADES}")
            makers = {}
        else:
            makers = pages(self._course, ranked, len(self._coming + self.kept))
        # First, so that a run that is cut short leaves no earlier roster, whose marks may not hold.
        if edited := folder.clear([GRADES, *makers]):
            tell(f"out of date, but left there since you edited them: {', '.join(edited)}")
        folder.write(GRADES, grades_csv(ranked))
        for name, make in makers.items():
            folder.write(name, make())
        tell(f"Wrote the reports on {counted(len(results), 'submission')} to {folder.path}")


def _listed(results: Sequence[Result]) -> str:
    return first_of([result.label for result in results], NAMES_SHOWN)


def _check_place(reports: str, submitted: list[str]) -> None:
    if reports in ("", "-"):
        raise MelbotError("--reports needs the name of a folder")
    for given in submitted:
        if Path(reports).resolve().is_relative_to(Path(given).resolve()):
            raise MelbotError(
                f"the next run would look for submissions in {reports}: "
                f"put --reports outside {given}"
            )
