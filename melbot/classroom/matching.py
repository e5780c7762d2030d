"""Finding each student's row in a roster, without ever guessing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from melbot.classroom.results import Result
from melbot.grading.downloads.listing import Student


class Person:
    """A row of a roster. `ids` are such as a download has; `logins` are addresses and the like."""

    def __init__(self, name: str, ids: set[str], logins: list[str]) -> None:
        self.name = re.sub("(.*?), (.*)", r"\2 \1", name)  # Canvas has the last name first.
        self.ids, self.logins = ids, set(map(str.casefold, logins))
        # Canvas calls Ann de Vries `devriesann`, and a file may be named by a login or a number.
        words = self.name.split()
        turned = ("".join(words[at:] + words[:at]) for at in range(len(words)))
        users = (login.partition("@")[0] for login in logins)
        self.spellings = set(map(_squashed, [*turned, *ids, *logins, *users])) - {""}


def rows_of(results: Sequence[Result], people: Mapping[int, Person]) -> dict[Result, int]:
    """The row of each result that fits only one, which in turn fits no other result."""
    fitting = {result: _rows(result.student, people) for result in results}
    only = {result: min(rows) for result, rows in fitting.items() if len(rows) == 1}
    claims = Counter(only.values())
    return {result: row for result, row in only.items() if claims[row] == 1}


def _rows(student: Student, people: Mapping[int, Person]) -> set[int]:
    name, email = _squashed(student.name), student.email.casefold()
    named = {at for at, person in people.items() if name in person.spellings}
    mailed = {at for at, person in people.items() if email in person.logins}
    numbered = {at for at, person in people.items() if student.id in person.ids}
    if numbered and named:  # Where they disagree, the ids are from another site.
        return mailed or numbered & named
    # A namesake with another id is somebody else.
    return mailed or numbered or {at for at in named if not (student.id and people[at].ids)}


def _squashed(name: str) -> str:
    """Its letters and digits, without their case or accents.

    >>> _squashed("Zoë O'Neil-Weiß")
    'zoeoneilweiss'
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
