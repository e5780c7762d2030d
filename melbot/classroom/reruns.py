"""Who is who, when a folder that already holds results gets more."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

from melbot.classroom.folder import harmless
from melbot.classroom.results import Result
from melbot.core.errors import MelbotError

Test = Callable[[Result, Result], bool]


class Rerun:
    """Sorts the `earlier` results by those that are `coming`, which need no figures yet.

    `given` are the places that the teacher named.

    replaces   for each result that is coming, the same student's earlier one, if there is one
    withdrawn  those whose class is graded again without them
    kept       all the others
    """

    def __init__(
        self, earlier: Sequence[Result], coming: Sequence[Result], given: Sequence[str]
    ) -> None:
        self.replaces: dict[Result, Result] = {}
        self.kept, self._coming = list(earlier), coming
        for test in _has_same_id, _has_same_place, _has_moved:
            self._pair(self.kept, test)
        again = [top for top in given if any(_is_in(old, top) for old in self.replaces.values())]
        self.withdrawn = [old for old in self.kept if any(_is_in(old, top) for top in again)]
        self.kept = [old for old in self.kept if old not in self.withdrawn]
        # Whether ann.zip is the work of the student whose ann.py is gone, it takes over her row.
        self._pair(self.withdrawn, _may_be_one)
        for new, old in self.replaces.items():
            # A file that is named alone does not show its id or its section.
            if old.file and not (new.student.id or new.student.section):
                new.student = old.student

    def check_names(self, store: PurePath) -> None:
        """Refuse to guess between namesakes."""
        pages: dict[str, Result] = {}
        for new in self._coming:
            if (other := pages.setdefault(new.page.casefold(), new)) is not new:
                raise MelbotError(
                    f"{other.grade.name} and {new.grade.name} would share the page {new.page}. "
                    "If they are one student's, leave one out. If they are two students', rename "
                    "one, or put them in folders by section"
                )
        for old in self.kept:
            rivals = (new for new in self._coming if new not in self.replaces)
            if rival := pages.get(old.page.casefold()) or next(
                (new for new in rivals if _may_be_one(new, old)), None
            ):
                raise MelbotError(
                    f"{rival.grade.name} may be new work by the {old.student.name} who handed in "
                    f"{old.grade.name}, or another student's. If it is new work, move "
                    f"{store / old.file} away. If it is another student's, rename it"
                )

    def _pair(self, earlier: list[Result], test: Test) -> None:
        for new in self._coming:
            fitting = (old for old in earlier if test(new, old))
            if new not in self.replaces and (old := next(fitting, None)):
                self.replaces[new] = old
                earlier.remove(old)


def _is_in(result: Result, top: str) -> bool:
    return PurePath(result.place).is_relative_to(top)


def _has_same_id(new: Result, old: Result) -> bool:
    """With the name, since a site may number the students afresh for each assignment."""
    return new.student.id == old.student.id != "" and _may_be_one(new, old)


def _has_same_place(new: Result, old: Result) -> bool:
    """The students of a team have one place, and each an id."""
    return new.place == old.place and not (new.student.id and old.student.id)


def _has_moved(new: Result, old: Result) -> bool:
    """A bare row has no source to compare."""
    return (not old.file or new.source == old.source != "") and _may_be_one(new, old)


def _may_be_one(new: Result, old: Result) -> bool:
    one, other = new.student, old.student
    signs = {one.id, other.id} if one.id and other.id else {one.section, other.section} - {""}
    return len(signs) < 2 and harmless(one.name).casefold() == harmless(other.name).casefold()
