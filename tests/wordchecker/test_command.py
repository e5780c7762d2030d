"""`melbot wordchecker` and its benchmark."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs terminals and signals")
pexpect = pytest.importorskip("pexpect")

DIALOGUE = [
    ("2\nab\ncd\n+stampa_filtrate\n", "ab\ncd\n"),
    ("+nuova_partita\nab\n2\nzz\n", "not_exists\n"),
    ("cd\n", "//\n1\n"),
    ("+inserisci_inizio\nef\ncd\n", "note: line 12: ignored the duplicate 'cd'\n"),
    ("+inserisci_fine\n+stampa_filtrate\n", "ab\nef\n"),
    ("ab\n", "ok\n"),
]


@pytest.fixture
def program(project, monkeypatch):
    """The command line, in an environment where Python buffers its output as it does for users."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(project), prepend=os.pathsep)
    return [sys.executable, "-m", "melbot", "wordchecker"]


def test_in_lockstep_through_a_pipe(program):
    from pexpect.popen_spawn import PopenSpawn

    child = PopenSpawn(program, encoding="ascii", timeout=30)
    for said, answered in DIALOGUE:
        child.send(said.replace("\n", "\r\n"))
        child.expect_exact(answered)
        assert child.before == ""
    child.sendeof()
    assert (child.read(), child.wait()) == ("", 0)


@pytest.mark.parametrize(("key", "status"), [("d", 0), ("c", 130)])
def test_typed_at_a_terminal(program, key, status):
    with pexpect.spawn(program[0], program[1:], encoding="ascii", timeout=30, echo=False) as child:
        child.delaybeforesend = None
        for said, answered in DIALOGUE:
            child.send(said)
            child.expect_exact(answered.replace("\n", "\r\n"))
            assert child.before == ""
        child.sendcontrol(key)
        assert (child.read().strip(), child.wait()) == ("", status)


def test_notices_and_errors_follow_the_output_so_far(program):
    script = "".join(said for said, _ in DIALOGUE) + "ab\n"
    joined = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    result = subprocess.run(program, input=script.encode(), timeout=60, **joined)
    answers = "".join(answered for _, answered in DIALOGUE)
    assert result.stdout.decode().startswith(answers + "error: line 16: the query 'ab' is outside")
    assert result.returncode == 2


def test_a_file_and_only_answers_on_standard_output(command, tmp_path):
    (tmp_path / "script").write_text("1\na\na\n+print_filtered\n")
    result = command("wordchecker", tmp_path / "script")
    assert result == (0, "a\n", "note: line 3: ignored the duplicate 'a'\n")


def test_a_missing_file(command, tmp_path):
    result = command("wordchecker", tmp_path / "absent")
    assert result.err.startswith("error: cannot read ")
    assert result.status == 2


def test_a_reader_that_leaves_early(program, tmp_path):
    (tmp_path / "script").write_text("1\na\n" + "+print_filtered\n" * 100_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*program, tmp_path / "script"], **pipes) as process:
        assert process.stdout.read(2) == b"a\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.slow
@pytest.mark.parametrize(("printed", "verdict", "status"), [("a", "same", 0), ("b", "DIFFER", 1)])
def test_the_benchmark_compares_outputs(project, tmp_path, printed, verdict, status):
    (tmp_path / "script").write_text("1\na\n+print_filtered\n")
    (tmp_path / "peer").write_text(f"#!/bin/sh\necho {printed}\n")
    (tmp_path / "peer").chmod(0o700)
    benchmark = [sys.executable, project / "eval" / "benchmark_wordchecker.py"]
    arguments = ["--peer", "peer", "script", "--trials", "1"]
    result = subprocess.run(benchmark + arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout.split()[-1], result.returncode) == (verdict, status)
