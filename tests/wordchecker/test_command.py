"""`melbot wordchecker` and its benchmark, as processes."""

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


def test_in_lockstep_through_a_pipe(command):
    from pexpect.popen_spawn import PopenSpawn

    child = PopenSpawn(command, encoding="ascii", timeout=30)
    for said, answered in DIALOGUE:
        child.send(said.replace("\n", "\r\n"))
        child.expect_exact(answered)
        assert child.before == ""
    child.sendeof()
    assert (child.read(), child.wait()) == ("", 0)


@pytest.mark.parametrize(("key", "status"), [("d", 0), ("c", 130)])
def test_typed_at_a_terminal(command, key, status):
    with pexpect.spawn(command[0], command[1:], encoding="ascii", timeout=30, echo=False) as child:
        for said, answered in DIALOGUE:
            child.send(said)
            child.expect_exact(answered.replace("\n", "\r\n"))
            assert child.before == ""
        child.sendcontrol(key)
        assert (child.read().strip(), child.wait()) == ("", status)


def test_notices_and_errors_follow_the_output_so_far(run_command):
    script = "".join(said for said, _ in DIALOGUE) + "ab\n"
    result = run_command(script.encode(), stderr=subprocess.STDOUT)
    answers = "".join(answered for _, answered in DIALOGUE)
    assert result.stdout.decode().startswith(answers + "error: line 16: the query 'ab' is outside")
    assert result.returncode == 2


def test_a_file_and_only_answers_on_standard_output(run_command, tmp_path):
    (tmp_path / "script").write_text("1\na\na\n+print_filtered\n")
    result = run_command(b"", tmp_path / "script")
    assert (result.stdout, result.returncode) == (b"a\n", 0)
    assert result.stderr == b"note: line 3: ignored the duplicate 'a'\n"


def test_a_missing_file(run_command, tmp_path):
    result = run_command(b"", tmp_path / "absent")
    assert result.stderr.startswith(b"error: cannot read ")
    assert result.returncode == 2


def test_a_reader_that_leaves_early(command, tmp_path):
    (tmp_path / "script").write_text("1\na\n" + "+print_filtered\n" * 100_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, tmp_path / "script"], **pipes) as process:
        assert process.stdout.read(2) == b"a\n"
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


@pytest.mark.parametrize(("printed", "verdict", "status"), [("a", "same", 0), ("b", "DIFFER", 1)])
def test_the_benchmark_compares_outputs(project, tmp_path, printed, verdict, status):
    (tmp_path / "script").write_text("1\na\n+print_filtered\n")
    (tmp_path / "peer").write_text(f"#!/bin/sh\necho {printed}\n")
    (tmp_path / "peer").chmod(0o700)
    benchmark = [sys.executable, project / "eval" / "benchmark_wordchecker.py"]
    arguments = ["--peer", "peer", "script", "--trials", "1"]
    result = subprocess.run(benchmark + arguments, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout.split()[-1], result.returncode) == (verdict, status)
