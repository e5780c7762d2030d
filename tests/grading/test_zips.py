"""A class as it is handed in: zips, their passwords, and whose they are."""

import csv
import random
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from melbot import MelbotError
from melbot.evaluation import grade
from melbot.grading.downloads.passwords import Passwords, as_passwords
from melbot.grading.downloads.submissions import find_work, work_at

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
SOURCE = random.Random(0).randbytes(700).hex().encode()


def read_submission(path, passwords=(), warn=lambda _: None):
    return work_at(path).read(Passwords([(path.name, *passwords)]), warn)


def declare(path, size):
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, size)
    path.write_bytes(content)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("password", [None, "niño"])
def test_every_method_is_read_whole_at_any_size(write_zip, method, password):
    for size in [*range(0, 200, 7), len(SOURCE)]:
        path = write_zip("a.zip", {"submit.py": SOURCE[:size]}, password, method=method)
        assert read_submission(path, ["wrong", "niño"]) == SOURCE[:size]


def test_a_wrong_password_that_passes_the_quick_check_does_not_end_the_search(write_zip):
    path = write_zip("a.zip", {"submit.py": SOURCE[:50]}, "right", "zipcrypto")
    wrong = [str(number) for number in range(1500)]
    assert read_submission(path, [*wrong, "right"]) == SOURCE[:50]
    with pytest.raises(MelbotError, match="damaged, or this is the wrong password"):
        read_submission(path, wrong)


@pytest.mark.parametrize("cipher", ["aes", "zipcrypto", None])
@pytest.mark.parametrize("stride", [5, pytest.param(1, marks=pytest.mark.slow)])
def test_damage_anywhere_is_refused_or_harmless(write_zip, cipher, stride):
    path = write_zip("a.zip", {"submit.py": SOURCE[:99]}, cipher and "abc", cipher)
    whole, refused = path.read_bytes(), 0
    for at in range(0, len(whole), stride):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            try:
                assert read_submission(path, ["abc"]) == SOURCE[:99]
            except MelbotError:
                refused += 1
    assert refused * stride > len(whole) + 50


@pytest.mark.parametrize("password", [None, "abc"])
@pytest.mark.parametrize("lie", [-9, -1, 1])
def test_a_size_that_lies_is_damage(write_zip, password, lie):
    path = write_zip("a.zip", {"submit.py": SOURCE}, password, method=zipfile.ZIP_STORED)
    declare(path, len(SOURCE) + lie)
    with pytest.raises(MelbotError, match="damaged"):
        read_submission(path, ["abc"])


def test_only_the_submission_counts_towards_the_limit(write_zip):
    members = {"submit.py": bytes(16 << 20), "data.bin": bytes(17 << 20)}
    assert len(read_submission(write_zip("a.zip", members))) == 16 << 20
    with pytest.raises(MelbotError, match="larger than the limit of 16 MiB"):
        read_submission(write_zip("a.zip", {"submit.py": bytes((16 << 20) + 1)}))


@pytest.mark.slow
@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_bomb_that_claims_to_be_small_is_not_inflated(write_zip, method):
    path = write_zip("a.zip", {"submit.py": bytes(300 << 20)}, "abc", method=method)
    declare(path, 100)
    tracemalloc.start()
    try:
        with pytest.raises(MelbotError, match="damaged"):
            read_submission(path, ["abc"])
        assert tracemalloc.get_traced_memory()[1] < 250 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("names", "chosen", "warned"),
    [
        ("old/submit.py submit.py helper.py", "submit.py", True),
        ("submit.py helper.py", "submit.py", False),
        ("ann/submit.py __MACOSX/submit.py .submit.py", "ann/submit.py", False),
        ("ann\\submit.py ann\\helper.py", "ann\\submit.py", False),
        ("Submit.py helper.py", "Submit.py", True),
        ("mine.py __MACOSX/._mine.py report.pdf", "mine.py", True),
    ],
)
def test_which_file_of_a_zip_is_the_submission(write_zip, names, chosen, warned):
    warnings, path = [], write_zip("a.zip", {name: name for name in names.split()})
    assert read_submission(path, warn=warnings.append) == chosen.encode()
    assert bool(warnings) == warned


def test_a_zip_with_two_candidates_is_not_guessed_at(write_zip):
    with pytest.raises(MelbotError, match=r"no single submit\.py, but 'a\.py', 'b\.py'"):
        read_submission(write_zip("a.zip", {"a.py": "", "b.py": ""}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Zoé.zip,{}",
        'Class list\r\n\r\nfile,password\r\n"Zoé.zip","{}",\r\n,,\r\n',
        "sep=;\nZoé.zip;{}",
        "password\tname\tfile\n{}\tZoé L\tlate\\ZOÉ.ZIP",
        "Zoé , {} ",
        "Zoé.zip,old\nZoé.zip,{}",
    ],
)
def test_the_passwords_are_read_as_people_save_them(tmp_path, encoding, text):
    saved = "0e\u0301,;7" if encoding == "utf-8" else "0é,;7"
    (tmp_path / "keys.csv").write_bytes(f"{text}\nbob.zip,no".format(saved).encode(encoding))
    # One accent is too little to guess an encoding from. Unicode files ignore the option.
    to_try = as_passwords(tmp_path / "keys.csv", encoding="cp1252").to_try("class/Zoe\u0301.zip")
    assert "0é,;7" in to_try
    assert "no" not in to_try


def test_wildcards_need_no_shell(submission, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("c[1]/ann/hw.py", "c[1]/bob/hw.py"):
        submission(name=name)
    for pattern in ("c[1]/*/h?.py", "**/*.py"):
        assert [work.student.name for work in find_work([pattern])] == ["ann", "bob"]


def test_an_empty_upload_is_called_so(tmp_path):
    (tmp_path / "a.zip").touch()
    with pytest.raises(MelbotError, match="the file is empty"):
        read_submission(tmp_path / "a.zip", [])


def test_a_row_with_an_empty_cell_gives_no_password(write_zip):
    with pytest.raises(MelbotError, match="no password was given"):
        read_submission(write_zip("a.zip", {"submit.py": SOURCE}, "abc"), [" "])


def test_passwords_from_python(submission, write_zip, words):
    path = write_zip("ann.zip", {"submit.py": submission().read_bytes()}, "abc")
    result = grade(path, words, trials=1, passwords={"ann.zip": "abc"})
    assert (result.student, result.figures.total) == ("ann", 10)


@pytest.mark.parametrize("count", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_a_class_of_zips_gets_a_row_each(command, submission, write_zip, tmp_path, words, count):
    sound = {"submit.py": submission().read_bytes()}
    expected, keys = {}, ["file,password"]
    for number in range(count):
        name, kind, password = f"s{number:02}", number % 10, f"hush{number}"
        members = {"report.pdf": b""} if kind == 0 else sound
        cipher = ["aes", "zipcrypto"][(number + number // 10) % 2]
        path = write_zip(f"class/{'deep/' * (number % 3)}{name}.zip", members, password, cipher)
        if kind == 1:
            path.write_bytes(path.read_bytes()[:-30])
        keys += [f"{name}.zip,{password}{'!' * (kind == 2)}"] * (kind != 3)
        causes = ["no Python file", "damaged", "wrong password", "no password was given"]
        expected[name] = causes[kind] if kind < 4 else ""
    (tmp_path / "keys.csv").write_text("\n".join(keys))
    before = set(tmp_path.rglob("*"))
    line = ["--submit", tmp_path / "class", "--passwords", tmp_path / "keys.csv", "--course"]
    status, out, err = command("grade", "-", *line, "--csv", stdin="\n".join(words))
    rows = list(csv.DictReader(out.splitlines()))
    assert (status, sorted(row["student"] for row in rows)) == (1, list(expected))
    assert list(rows[0])[11:13] == ["warnings", "student"]
    for row in rows:
        assert Path(row["submission"]).stem == row["student"]
        assert expected[row["student"]] in row["error"]
        assert row["total"] == ("" if expected[row["student"]] else "9")
    assert "hush" not in out + err
    assert set(tmp_path.rglob("*")) == before
