"""What only a real process shows: terminals, pipes, full disks and signals."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and signals"),
    pytest.mark.usefixtures("folder"),
]
MELBOT = [sys.executable, "-m", "melbot"]
# Under a size limit Python would cache bytecode cut short, and later imports would fail on it.
SMALL_DISK = "export PYTHONDONTWRITEBYTECODE=1; ulimit -f 8"
COLOUR = re.compile(r"\x1b\[(\d+;)*[39][0-8][;m]")


def shell(script):
    """The status and the errors of a script in which "$@" is the command."""
    done = subprocess.run(["sh", "-c", script, "sh", *MELBOT], capture_output=True, text=True)
    return done.returncode, done.stderr


@pytest.fixture(params=["", "1"], ids=["buffered", "unbuffered"])
def either_buffering(request, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", request.param)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("script", "status"),
    [('"$@" evaluate model.json >/dev/full', 1), ('"$@" export model.json -o /dev/full', 2)],
)
def test_a_full_device(script, status):
    found, errors = shell(script)
    assert found == status
    assert re.fullmatch(r"error: cannot write .*: No space left on device\n", errors)


def test_a_disk_that_fills_up_leaves_the_old_file(folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, errors = shell(f'{SMALL_DISK}; "$@" fit --lookahead 0 -o model.json')
    assert (status, errors) == (2, "error: cannot write model.json: File too large\n")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_output_is_never_cut_short_in_silence(either_buffering):
    status, errors = shell(f'{SMALL_DISK}; "$@" submission >submit.py')
    assert (status, errors) == (1, "error: cannot write the output: File too large\n")


@pytest.mark.parametrize("line", ["--help", "evaluate model.json", "words english"])
@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly(line, either_buffering):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*MELBOT, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_closed_streams():
    assert shell('"$@" fit words.txt -o new.json <&- >&- 2>&-') == (0, "")
    status, errors = shell('"$@" evaluate - <&-')
    assert status == 2
    assert errors.startswith("error: standard input: not a model file")


@pytest.mark.parametrize(("name", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_signal_in_the_middle_of_a_write_leaves_the_old_file(folder, name, status):
    script = (
        "import os, signal; from melbot.cli import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"os.fsync = lambda _: signal.raise_signal({getattr(signal, name).value}); main()"
    )
    before = (folder / "model.json").read_bytes()
    command = [sys.executable, "-c", script, "fit", "words.txt", "--width", "9", "-o", "model.json"]
    done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr.strip()) == (status, b"")
    assert (folder / "model.json").read_bytes() == before
    assert len(list(folder.glob(".melbot-*"))) == (name == "SIGKILL")


@pytest.mark.parametrize(("name", "ending"), [("grade", "SIGHUP"), ("compare", "SIGTERM")])
@pytest.mark.slow
def test_a_signal_stops_the_running_submission(folder, name, ending):
    note, number = folder / "pid", getattr(signal, ending)
    code = f"import os, time; os.symlink(str(os.getpid()), {str(note)!r}); time.sleep(99)"
    (folder / "slow.py").write_text(code)
    process = subprocess.Popen(
        [*MELBOT, name, "words.txt", "--submit", "slow.py", "--trust"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # Under nohup too.
    )
    while not note.is_symlink() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(number)
    assert (process.communicate()[1], process.returncode) == (b"", 128 + number)
    with pytest.raises(ProcessLookupError):
        os.kill(int(note.readlink().name), 0)


def test_dev_stdout_keeps_the_file_behind_it(folder):
    assert shell('echo old >log; "$@" words words.txt -o /dev/stdout >>log') == (0, "")
    assert (folder / "log").read_text("utf-8").startswith("old\nable\n")


def test_any_word_prints_in_an_ascii_locale():
    script = 'PYTHONIOENCODING=ascii "$@" fit words.txt --max-queries 1 | grep -F "caf\\xe9"'
    assert shell(script) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "shown"), [("fit --help", "Examples"), ("fit words.txt", "Learning")]
)
def test_a_terminal_gets_progress_and_colour_unless_no_color(line, shown):
    pexpect = pytest.importorskip("pexpect")
    for no_color in ({}, {"NO_COLOR": "1"}):
        env = {"TERM": "xterm", "PYTHONPATH": os.environ["PYTHONPATH"], **no_color}
        screen = pexpect.spawn(MELBOT[0], [*MELBOT[1:], *line.split()], env=env).read().decode()
        assert shown in screen
        assert bool(COLOUR.search(screen)) != bool(no_color)


def test_help_loads_no_heavy_library():
    _, imports = shell('PYTHONPROFILEIMPORTTIME=1 "$@" --help')
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert loaded & {"typer", "numpy", "numba", "sklearn", "pandas", "matplotlib"} == {"typer"}
