"""A class as a course's site or a teacher lays it out: every student has one row."""

import csv
import io
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError
from melbot.grading.downloads.listing import Student
from melbot.grading.downloads.passwords import Passwords
from melbot.grading.downloads.submissions import find_work
from melbot.grading.downloads.zips import MissingLibraryError

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege")


def code(mark=""):
    return f"def my_fit(words): ...  #{mark}".encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for member in files.items():
            archive.writestr(*member)
    return content.getvalue()


def write(path, files):
    """These files as a zip or a folder, by the path's ending."""
    for name, content in ({"": zipped(files)} if path.suffix == ".zip" else files).items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def named(names):
    """Files that hold their own names. Only those called `helper` do not define my_fit."""
    return {
        name: zipped({"submit.py": code(name)}) if name.lower().endswith(".zip")
        else b"#" + name.encode() if "helper" in name
        else code(name)
        for name in names.split()
    }  # fmt: skip


def outcome(work, passwords=()):
    """The mark in the file that is graded, or the row's error."""
    try:
        return work.read(Passwords(passwords), lambda _: None).decode().partition("#")[2]
    except MelbotError as error:
        return f"failed: {error}"


def rows(*given, notices=None):
    found = find_work(given, [].append if notices is None else notices.append)
    return [(work.student, outcome(work)) for work in found]


@pytest.fixture(params=["class", "class.zip"])
def place(request, tmp_path):
    return tmp_path / request.param


def test_moodle(place):
    files = {
        "Zoe\u0301 O'Neil, Jr_11_assignsubmission_file_/src/submit.py": code("zoe"),
        "Zoe\u0301 O'Neil, Jr_11_assignsubmission_file_/plots.py": b"",
        "Zoe\u0301 O'Neil, Jr_11_assignsubmission_onlinetext_/onlinetext.html": b"",
        "Ann_B Lee-Wu_12_assignsubmission_file/work.zip": zipped({"w/hw.py": code("ann")}),
        "Ann_B Lee-Wu_13_assignsubmission_file_submit.py": code("namesake"),
        "Ann_B Lee-Wu_13_assignsubmission_file_old.py": code("old"),
        "Cy_14_assignsubmission_onlinetext/onlinetext.html": b"",
        "submit.py": code("starter"),
    }
    notices = []
    assert rows(write(place, files), notices=notices) == [
        (Student("Ann_B Lee-Wu", "12"), "ann"),
        (Student("Ann_B Lee-Wu", "13"), "namesake"),
        (
            Student("Cy", "14"),
            "failed: no Python file or zip was found in the student's work, only 'onlinetext.html'",
        ),
        (Student("Zoé O'Neil, Jr", "11"), "zoe"),
    ]
    assert all(name in str(notices) for name in ("plots.py", "file_old.py", "submit.py"))


@pytest.mark.parametrize(
    ("folders", "names"),
    [
        (["Red-Ann Lee-Wu", "Red-Bob", "Team 2-Cy"], ["Ann Lee-Wu", "Bob", "Cy"]),
        (["Anne-Marie", "Jean-Luc"], ["Anne-Marie", "Jean-Luc"]),
        (["Bob", "Jean-Luc", "Jean-Paul"], ["Bob", "Jean-Luc", "Jean-Paul"]),
    ],
)
def test_a_moodle_group_is_no_part_of_a_name(place, folders, names):
    files = {f"{n}_{at}_assignsubmission_file_/submit.py": code() for at, n in enumerate(folders)}
    assert [student.name for student, _ in rows(write(place, files))] == names


def test_the_teachers_files_beside_a_download_are_nobodys_work(place):
    files = {"all/Ann_1_assignsubmission_file_/submit.py": code(), "marks.py": b"", "a/b.pdf": b""}
    assert [student for student, _ in rows(write(place, files))] == [Student("Ann", "1")]


def test_canvas(place):
    files = {
        "leeann_11_900_submit.py": code("first"),
        "leeann_11_1000_submit-1.py": code("second"),
        "leeann_12_901_hw_2_300_final.py": code("namesake"),
        "leeann_12_902_plots.py": b"import numpy",
        "ng_bob_LATE_13_903_data.zip": zipped({"words.txt": b""}),
        "ng_bob_LATE_13_904_work-2.zip": zipped({"submit.py": code("bob")}),
        "oz_14_link.html": b"",
    }
    found = rows(write(place, files))
    assert found[:3] == [
        (Student("leeann", "11"), "second"),
        (Student("leeann", "12"), "namesake"),
        (Student("ng_bob", "13"), "bob"),
    ]
    assert found[3][0] == Student("oz", "14") and "no Python file" in found[3][1]


METADATA = b"""---
submission_1:
  :submitters:
  - :name: No
    :sid: 007
    :email: no@example.org
  - :name: "Zo\\xE9"
    :sid:
  :created_at: 2024-01-02 03:04:05.000000000 Z
  :history: []
submission_2:
  :submitters:
  - :name: Absent
"""


def test_gradescope(place):
    files = named("export/submission_1/submit.py export/submission_3/hw.py")
    assert rows(write(place, files | {"export/submission_metadata.yml": METADATA})) == [
        (Student("No", "007", email="no@example.org"), "export/submission_1/submit.py"),
        (Student("Zoé"), "export/submission_1/submit.py"),
        (Student("Absent"), "failed: no Python file or zip was found in the student's work"),
        (Student("submission_3"), "export/submission_3/hw.py"),
    ]


@pytest.mark.parametrize(
    "text", [b"", b"a: [", b"a: b", b"\xff", b"a:\n :submitters:\n - :name: []"]
)
def test_damaged_metadata_is_named(place, text):
    write(place, {"submission_1/submit.py": code(), "submission_metadata.yml": text})
    with pytest.raises(MelbotError, match=r"submission_metadata\.yml"):
        find_work([place])


def test_only_gradescope_needs_yaml(place, monkeypatch):
    monkeypatch.setitem(sys.modules, "yaml", None)
    write(place, {"submission_1/submit.py": code(), "submission_metadata.yml": METADATA})
    with pytest.raises(MissingLibraryError, match="pip install pyyaml"):
        find_work([place])


def test_a_student_cannot_add_a_row(place):
    forged = "Bob_2_assignsubmission_file_/submit.py"
    files = {f"Ann_1_assignsubmission_file_/{forged}": code("ann"), forged: code("bob")}
    assert rows(write(place, files)) == [(Student("Ann", "1"), "ann"), (Student("Bob", "2"), "bob")]


def test_downloads_by_section_beside_late_work(place):
    files = {
        "mon.zip": zipped(named("Ann_1_assignsubmission_file_/work.zip")),
        "tue/bob_2_900_submit.py": code(),
        "cy.py": code(),
        "submit.py": code(),
    }
    found = [student for student, _ in rows(write(place, files))]
    assert found == [Student("Ann", "1", "mon.zip"), Student("bob", "2", "tue"), Student("cy")]


@pytest.mark.parametrize(
    "names",
    [
        "Ann_1_assignsubmission_file_/a.py Ann_1_assignsubmission_onlinetext_/a.html",
        "Ann_1_900_a.zip Ann_1_901_a.txt",
    ],
)
def test_a_wildcard_may_take_a_download_apart(tmp_path, names):
    assert rows(write(tmp_path, named(names)) / "*") == [(Student("Ann", "1"), names.split()[0])]


@pytest.mark.parametrize("key", ["Ann Lee", "11", "work.zip"])
@pytest.mark.parametrize("cipher", ["aes", "zipcrypto"])
def test_an_encrypted_zip_inside_a_download(place, write_zip, cipher, key):
    inner = write_zip("inner.zip", {"submit.py": code("ann")}, "abc", cipher).read_bytes()
    [work] = find_work([write(place, {"Ann Lee_11_assignsubmission_file_/work.zip": inner})])
    assert Path(work.path) == place / "Ann Lee_11_assignsubmission_file_/work.zip"
    assert outcome(work, [(key, "abc")]) == "ann"
    assert "no password was given" in outcome(work)


def test_the_limits_hold_inside_a_download(place):
    files = {"a_1_900_a.zip": zipped({"submit.py": bytes(17 << 20)}), "b_2_901_b.zip": b"PK"}
    (_, large), (_, damaged) = rows(write(place, files))
    assert "limit of 16 MiB" in large and "damaged" in damaged


def test_a_name_in_utf_8_that_the_zip_does_not_declare(tmp_path):
    content = zipped(named("ZoXX_1_assignsubmission_file_/a.py")).replace(b"XX", "é".encode())
    (tmp_path / "class.zip").write_bytes(content)
    assert find_work([tmp_path / "class.zip"])[0].student.name == "Zoé"


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("ann.zip bob.ZIP di/submit.zip late/cy.zip", "ann bob di late/cy"),
        ("a/ann.zip a/bob.zip b/c/d/cy.zip", "a/ann a/bob b/c/d/cy"),
        ("a/cy/1.zip a/di/2.zip ann/final.zip bob/x/hw2.zip", "a/cy a/di ann bob"),
        ("a/ann.zip a/bob.zip b/ann.zip b/cy.zip", "a/ann a/bob b/ann b/cy"),
        ("a/ann.py a/bob.py b/cy.py", "a/ann a/bob b/cy"),
        ("a/ann/submit.py a/bob/hw.py b/cy/submit.py b/di/x.pdf", "a/ann a/bob b/cy b/di"),
        ("ann/hw2.zip bob/hw2.zip", "ann bob"),
        ("ann/hw1.zip ann/hw2.zip bob/hw1.zip bob/hw2.zip", "ann bob"),
        ("ann.py ann.zip bob.py", "ann bob"),
        ("ann.py bob/src/submit.py cy/mine.py cy/helper.py", "ann bob cy"),
        ("ann/submit.py ann/old/submit.py bob/mine.py", "ann bob"),
        ("ann/w/submit.py ann/w/old.py bob/w/submit.py bob/w/old.py", "ann bob"),
        ("a/ann/submit.py a/bob/hw.py b/cy/submit.py b/cy/old.py", "a/ann a/bob b/cy"),
        ("Ann_1_assignsubmission_file_/a.py bob.py cy/src/submit.py", "Ann bob cy"),
        ("Ann_1_assignsubmission_file_/a.py submit.py", "Ann"),
        ("ann/submit.py ann/run_1_500_log.txt bob/submit.py", "ann bob"),
        ("all/hw/ann/submit.py all/hw/bob/mine.py", "ann bob"),
    ],
)
def test_the_student_is_named_by_the_folder_or_the_file(place, names, students):
    found = [student for student, _ in rows(write(place, named(names)))]
    assert [f"{s.section}/{s.name}".lstrip("/") for s in found] == students.split()


@pytest.mark.parametrize("others", ["ann.py bob.py", "ann/submit.py bob/hw.py", "ann.zip bob.zip"])
def test_a_stray_submit_hides_nobody(place, others):
    write(place, {f"all/{name}": text for name, text in named(f"submit.py {others}").items()})
    notices = []
    assert [student.name for student, _ in rows(f"{place}/", notices=notices)] == ["ann", "bob"]
    assert notices == [f"not graded in {place / 'all'}: submit.py"]


@pytest.mark.parametrize(
    "names",
    [
        "submit.py helper.py",
        "w/src/submit.py w/tests/helper.py",
        "submit.py old/submit.py",
        "hw.py",
    ],
)
def test_one_students_zip_is_one_student(tmp_path, names):
    assert rows(write(tmp_path / "ann.zip", named(names))) == [(Student("ann"), names.split()[0])]


def test_a_zip_with_two_readings_is_refused(tmp_path):
    path = write(tmp_path / "in" / "x.zip", named("submit.py a/submit.py b/submit.py"))
    with pytest.raises(MelbotError, match=r"(?s)two ways.*one student's, put.*several students'"):
        find_work([path])
    assert rows(path.parent) == [(Student("x"), "submit.py")]
    assert [student.name for student, _ in rows(f"{path}/")] == ["a", "b"]


def test_a_folder_with_two_readings_is_refused(place):
    write(place, named("a/submit.py b/submit.py c/submit.py x/v1.py x/v2.py"))
    with pytest.raises(MelbotError, match=r"x can be read in two ways.*'v1.py', 'v2.py'"):
        find_work([place])
    assert rows(f"{place}/", place / "x/v2.py")[3:] == [(Student("x"), "x/v2.py")]
    assert [s.name for s, _ in rows(f"{place}/", place / "x") if s.section == "x"] == ["v1", "v2"]


def test_a_named_path_that_the_class_lacks_is_not_passed_over(tmp_path):
    write(tmp_path, named("class/ann.py class/.old/bob.py cy.py"))
    given = [tmp_path / "class" / name for name in ("", ".old/bob.py", "../cy.py", "di.py")]
    assert [student.name for student, _ in rows(*given)] == ["ann", "bob", "cy", "di"]


@needs_links
@pytest.mark.parametrize("pattern", ["", "*/submit.py"])
def test_no_link_leads_out_of_a_students_folder(tmp_path, pattern):
    write(tmp_path, named("private/submit.py class/bob/submit.py class/cy/v2.py"))
    links = {"ann/submit.py": "../../private/submit.py", "cy/submit.py": "v2.py"}
    links |= {"di/submit.py": "../bob/submit.py", "ed/src": "../../private"}
    for name, target in links.items():
        (tmp_path / "class" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "class" / name).symlink_to(target)
    found = {student.name: mark for student, mark in rows(tmp_path / "class" / pattern)}
    assert "leads out" in found["ann"] and "leads out" in found["di"]
    assert found["cy"] == "class/cy/v2.py" and "private/submit.py" not in found.values()


HANDED_IN = [
    lambda mark: {"submit.py": code(mark)},
    lambda mark: {"submit.py": code(mark), "plots.py": b"", "report.pdf": b""},
    lambda mark: {"mine.py": code(mark), "util.py": b""},
    lambda mark: {"work.zip": zipped({"w/submit.py": code(mark), "w/util.py": b""})},
    lambda mark: {"notes.txt": b""},
]
PREFIXES = {
    "moodle": "{name}_{id}_assignsubmission_file_/",
    "flat moodle": "{name}_{id}_assignsubmission_file_",
    "canvas": "{name}_LATE_{id}_9{id}_",
    "gradescope": "submission_{id}/",
    "folders": "{name}{id}/",
}


@given(
    site=st.sampled_from(list(PREFIXES)),
    wrapper=st.sampled_from(["", "all/", "a/b/"]),
    students=st.lists(
        st.tuples(
            st.from_regex(r"[aB李][é_, ']{0,3}n", fullmatch=True), st.sampled_from(HANDED_IN)
        ),
        max_size=5,
    ),
)
def test_every_student_has_one_work_zipped_or_not(site, wrapper, students):
    students = [("Ann", HANDED_IN[0]), ("Bob", HANDED_IN[3]), *students]
    files, metadata, expected = {}, {}, []
    for number, (name, hand_in) in enumerate(students, 100):
        prefix = wrapper + PREFIXES[site].format(name=name, id=number)
        files |= {prefix + file: content for file, content in hand_in(number).items()}
        metadata[f"submission_{number}"] = {":submitters": [{":name": name, ":sid": number}]}
        student = Student(f"{name}{number}") if site == "folders" else Student(name, str(number))
        expected.append((student, "failed" if hand_in is HANDED_IN[-1] else str(number)))
    if site == "gradescope":
        files[f"{wrapper}submission_metadata.yml"] = yaml.dump(metadata).encode()
    with tempfile.TemporaryDirectory() as folder:
        unpacked, packed = (rows(write(Path(folder, name), files)) for name in ("c", "c.zip"))
    assert unpacked == packed
    assert sorted((student, mark[:6]) for student, mark in packed) == sorted(expected)


@pytest.mark.parametrize("site", ["moodle", "canvas", "gradescope"])
@pytest.mark.parametrize("unpacked", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_sample_downloads(shared, command, tmp_path, site, unpacked):
    path = shared / "cases" / "downloads" / f"{site}.zip"
    if unpacked:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path := tmp_path)
    line = ["grade", "-", "--submit", path, "--csv", "--trials=1"]
    status, out, _ = command(*line, stdin="fig\nplum\npear\n")
    found = list(csv.DictReader(out.splitlines()))
    assert (status, [row["total"] for row in found]) == (1, ["6", "6", ""])
    assert "no Python file" in found[2]["error"]
