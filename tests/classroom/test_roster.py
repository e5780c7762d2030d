"""From a site's download and its roster to the file that goes back."""

import csv
import io
import zipfile

import pytest

from melbot.classroom.matching import rows_of
from melbot.classroom.results import Result
from melbot.classroom.roster import Roster
from melbot.core.errors import MelbotError
from melbot.evaluation.grades import Grade
from melbot.grading.downloads.listing import Student

WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 102,Ann Lee,Submitted,{},100.00,-,"Good, but
slow"
Participant 101,Ann Lee,Submitted,{},100.00,-,
Participant 103,Zoë Müller,Submitted,{},100.00,-,
Participant 104,Bob Late,Submitted,{},100.00,-,
Participant 105,{}=1+1,No submission,7.00,100.00,-,
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Melbot (81),Essay (82),Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,100.00,10.00,(read only)
"Lee, Ann",102,007,al2,A,{},-1.50,
"Lee, Ann",101,008,al1,A,{},EX,
"Müller, Zoë",103,009,zm,B,{},,
"Late, Bob",104,010,bl,B,{},,
{}=1+1,105,011,x,B,7.00,,
"Student, Test",999,,abc,A,,,
"""
GRADESCOPE = """\
First Name,Last Name,SID,Email,Total Score,Max Points,Lateness (H:M:S)
Ann,Lee,102,al2@example.org,{},100.0,00:00:00
Ann,Lee,101,al1@example.org,{},100.0,00:00:00
Zoë,Müller,103,zm@example.org,{},100.0,00:00:00
Bob,Late,104,bl@example.org,{},100.0,26:00:00
{}=1+1,,105,x@example.org,7.00,100.0,
"""
STUDENTS = {
    101: ("Ann Lee", "leeann", "first"),
    102: ("Ann Lee", "leeann", "crash"),
    103: ("Zoe\u0308 Mu\u0308ller", "mllerzo", "quitter"),
    104: ("Bob Late", "latebob_LATE", "last"),
    106: ("Eve Else", "elseeve", "crash"),
}
PLACES = {
    WORKSHEET: "{name}_{id}_assignsubmission_file_/submit.py",
    CANVAS: "{squashed}_{id}_9{id}_submit.py",
    GRADESCOPE: "export/submission_5{id}/submit.py",
}


def download(file, site, ids, sources):
    with zipfile.ZipFile(file, "w") as archive:
        metadata = ""
        for number in ids:
            name, squashed, kind = STUDENTS[number]
            place = PLACES[site].format(name=name, squashed=squashed, id=number)
            archive.writestr(place, sources[kind])
            metadata += f"submission_5{number}:\n  :submitters:\n"
            metadata += f"  - :name: {name}\n    :sid: '{number}'\n"
        if site == GRADESCOPE:
            archive.writestr("export/submission_metadata.yml", metadata)
    return file


def cells(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("site", PLACES, ids=["moodle", "canvas", "gradescope"])
def test_namesakes_accents_and_late_work_land_on_their_lines(
    command, hand_in, formula, sources, tmp_path, site
):
    words, *_ = hand_in({})
    roster, blank = tmp_path / "site.csv", site.format(*[""] * 5)
    roster.write_text(blank, encoding="utf-8-sig")
    options = *formula("90.5 if grade.win_rate == 1 else 20"), "--reports", tmp_path / "marked"
    options += "--trials", 1, "--roster", f"{roster}{'#melbot' * (site == CANVAS)}"
    for ids, late in ([101, 102, 103, 106], ""), ([104], 90.5):
        work = download(tmp_path / f"{len(ids)}.zip", site, ids, sources)
        err = command("grade", words, *options, "--submit", work).err
        filled = (tmp_path / "marked/roster.csv").read_text(encoding="utf-8-sig")
        assert cells(filled) == cells(site.format(0, 90.5, 20, late, "'"))
        assert (
            f"left as they were: {'=1+1' if late else 'Bob Late'} (row " in err
            and "=1+1 (row" in err
        )
        assert f"surely theirs: {'elseeve' if site == CANVAS else 'Eve Else'} (106)\n" in err
    assert roster.read_text(encoding="utf-8-sig") == blank
    grades = (tmp_path / "marked/grades.csv").read_text(encoding="utf-8")
    assert ",Zoë Müller,103,,20," in grades and ",Ann Lee,101,,90.5," in grades


def test_without_reports_the_copy_goes_beside_the_roster_once(command, hand_in, formula, tmp_path):
    (roster := tmp_path / "site.csv").write_text("Name;Essay\nAnn;7,50\n")
    options = *hand_in({"ann": "first"})[:-2], *formula("2.5"), "--roster", roster
    assert command("grade", *options).status == 0
    assert (tmp_path / "site-marked.csv").read_text() == "Name;Essay;mark\nAnn;7,50;2,5\n"
    assert "will not replace" in command("grade", *options).err


def test_the_roster_itself_is_never_written(mark, formula, tmp_path):
    (roster := tmp_path / "site.csv").write_text("Name,Grade\nAnn,\n")
    filled = mark({"ann": "crash"}, *formula(), "--roster", roster).folder / "roster.csv"
    assert "it is also an input" in mark({}, *formula(), "--roster", filled).err
    assert filled.read_text() == "Name,Grade\nAnn,0\n"


@pytest.fixture
def read(tmp_path):
    def read(text, key=""):
        (tmp_path / "site.csv").write_text(text, encoding="utf-8")
        return Roster(f"{tmp_path / 'site.csv'}{key}", None)

    return read


EXPORT = """\
First name,Last name,ID number,Email address,Assignment: Melbot (Real),Course total (Real)
Ann,Lee,1,al1@example.org,,-
Ann,Lee,2,al2@example.org,,-
Zoë,de Vries,101,zv@example.org,,-
Bob,Late,4,bl@example.org,,-
"""


@pytest.mark.parametrize(
    ("roster", "students", "rows"),
    [
        (
            EXPORT,
            [("Bob Late", "101"), ("Ann Lee", "1")],
            [4, None],
        ),  # A download's ids are others.
        (EXPORT, [("devrieszoe",), ("al2",), ("4",)], [3, 2, 4]),
        (EXPORT, [("Annie", "9", "", "AL2@example.org")], [2]),
        (EXPORT, [("bob_late",), ("Late, Bob",)], [None, None]),
        ("Name,SID\nAnn,101.0\nAnn,102.0\n", [("Ann", "102")], [2]),
        (GRADESCOPE, [("Bob Late", "999"), ("Bobby", "104")], [None, 4]),
        (GRADESCOPE, [("Bob Late", "103"), ("Ann Lee", "101"), ("Ann Lee",)], [None, 2, None]),
    ],
)
def test_nobody_is_matched_by_a_guess(read, roster, students, rows):
    results = [Result(Student(*each), "", "", {}, Grade(name="")) for each in students]
    assert list(map(rows_of(results, read(roster).people).get, results)) == rows


@pytest.mark.parametrize("empty", ["", "-"])
def test_a_gradebooks_only_assignment_is_taken_if_it_is_empty(read, empty):
    filled = read(EXPORT.replace(",,", f",{empty},")).filled({4: 9})
    assert filled.splitlines()[4] == "Bob,Late,4,bl@example.org,9,-"


@pytest.mark.parametrize(
    ("text", "key", "fault"),
    [
        (CANVAS, "", r"one of: Melbot \(81\), Essay \(82\)$"),
        (CANVAS, "#Exam", "#COLUMN"),
        (EXPORT.replace("bl@example.org,", "bl@example.org,3"), "", "#COLUMN"),
        ("ID,Vollständiger Name,Bewertung\n", "", "no gradebook as a CSV file in English"),
        ('Name,Grade\n"Ann,\nBob,\n', "", "line 3: unexpected end of data"),
    ],
)
def test_a_roster_that_leaves_doubt_is_refused(read, text, key, fault):
    with pytest.raises(MelbotError, match=fault):
        read(text, key)


def test_a_namesake_without_a_mark_is_told_apart_by_their_row(mark, formula, tmp_path):
    (roster := tmp_path / "site.csv").write_text("Name,Username\nAnn Lee,al1\nAnn Lee,al2\n")
    marked = mark({"al1": "first"}, *formula(), "--roster", roster, public=None)
    assert "left as they were: Ann Lee (row 3)\n" in marked.err


@pytest.mark.parametrize("delimiter", ";\t")
def test_the_test_student_of_canvas_is_not_taken_for_the_headings(tmp_path, delimiter):
    text = "Student;ID;Melbot (7)\nLee, Ann;101;{}\nStudent, Test;999;\n".replace(";", delimiter)
    (file := tmp_path / "site.csv").write_text(text.format(""))
    assert Roster(str(file), None).filled({1: 90}).splitlines() == text.format(90).splitlines()
