"""A submission tries each thing that confinement forbids, on files and sockets of the test's own.

Each attempt is made with `trust` too, where it must succeed. So confinement is what stops it.
"""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from melbot import MelbotError
from melbot.evaluation import grade
from melbot.grading.sandbox import confinement

pytestmark = pytest.mark.skipif(bool(confinement.obstacle()), reason="cannot confine here")


@pytest.fixture
def attempt(submission, words):
    """Asserts that this code fails when confined, and returns what then runs it unconfined."""

    def attempt(code):
        path = submission(f"import fcntl, os, resource, socket, subprocess; {code}")
        confined = grade(path, words, trials=1)
        assert confined.cause == "PermissionError", confined.error
        return lambda: grade(path, words, trials=1, trust=True).error

    return attempt


@pytest.mark.parametrize(
    "code",
    [
        "open(FILE).read()",
        "os.listdir(os.path.dirname(FILE))",
        "open(FILE, 'a').write('A+')",
        "open(FILE + '.new', 'w')",
        "os.truncate(FILE, 0)",
        "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
        "os.remove(FILE)",
        "os.rename(FILE, FILE + '.moved')",
        "os.symlink(FILE, 'link')",
        "os.chmod(FILE, 0o777)",
        "os.utime(FILE, (0, 0))",
        "open(f'/proc/{os.getppid()}/environ').read()",
        "open('/proc/self/root' + FILE).read()",
        "open('../stack.txt', 'w')",
        "subprocess.run(['cat', FILE])",
    ],
)
def test_the_teachers_files_are_out_of_reach(attempt, tmp_path, code):
    file = tmp_path / "private" / "marks.txt"
    file.parent.mkdir()
    file.write_text("ann,B")
    before = file.stat()
    trusted = attempt(code.replace("FILE", repr(str(file))))
    assert (file.stat(), list(file.parent.iterdir())) == (before, [file])
    assert trusted() is None


def test_the_clone_and_the_libraries_are_not_its_own(attempt, project):
    assert attempt(f"open({str(project / 'README.md')!r})")() is None
    attempt("import numpy; open(numpy.__file__, 'r+')")


@pytest.mark.parametrize("family", ["tcp", "udp", "unix"])
def test_no_connection_opens(attempt, family):
    kind = socket.SOCK_DGRAM if family == "udp" else socket.SOCK_STREAM
    with socket.socket(socket.AF_UNIX if family == "unix" else socket.AF_INET, kind) as server:
        server.bind(f"\0melbot-test-{os.getpid()}" if family == "unix" else ("127.0.0.1", 0))
        if family != "udp":
            server.listen()
        server.setblocking(False)
        receive = (
            (lambda: server.recv(9)) if family == "udp" else lambda: server.accept()[0].close()
        )
        client = f"socket.socket({int(server.family)}, {int(kind)})"
        trusted = attempt(f"s = {client}; s.connect({server.getsockname()!r}); s.send(b'words')")
        with pytest.raises(BlockingIOError):
            receive()
        assert trusted() is None
        receive()


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(PID, 9)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
        "resource.prlimit(PID, resource.RLIMIT_NOFILE, (9, 9))",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
    ],
)
def test_no_other_process_is_touched(attempt, code):
    with subprocess.Popen(["sleep", "99"]) as other:
        try:
            trusted = attempt(code.replace("PID", str(other.pid)))
            assert other.poll() is None
            assert trusted() is None
        finally:
            other.kill()


@pytest.mark.parametrize("code", ["os.fork() or os._exit(0)", "os.execv('/bin/true', ['true'])"])
def test_it_starts_nothing_that_could_outlive_it(attempt, code):
    attempt(code)


def test_it_cannot_lift_its_memory_cap(submission, words):
    body = "import resource as r; r.setrlimit(r.RLIMIT_AS, r.getrlimit(r.RLIMIT_AS))"
    assert grade(submission(body), words, trials=1).line == 2


def test_it_sees_nothing_of_the_environment(submission, words, monkeypatch):
    monkeypatch.setenv("GRADEBOOK_TOKEN", "hunter2")
    path = submission("import os; raise ValueError(os.environ.get('GRADEBOOK_TOKEN'))")
    assert grade(path, words).error.endswith("None")
    assert grade(path, words, trust=True).error.endswith("hunter2")


def test_honest_work_needs_none_of_it(submission, words):
    body = """import concurrent.futures, decimal, hashlib, lzma, os, shutil, tempfile, numpy as np
    os.makedirs('a/b'); np.save('a/b/c', np.linalg.inv(np.random.rand(99, 99)))
    shutil.copyfile('a/b/c.npy', 'd'); os.rename('d', 'a/d'); shutil.rmtree('a')
    with tempfile.NamedTemporaryFile() as file, open(os.devnull, 'w') as null: print(file=null)
    assert list(concurrent.futures.ThreadPoolExecutor(2).map(abs, [-1, -2])) == [1, 2]"""
    result = grade(submission(body), words, trials=1)
    assert (result.error, result.figures.total) == (None, 10)


def test_it_dies_with_a_grader_that_is_killed(submission, project, tmp_path):
    script = [sys.executable, project / "eval/validate.py", "--submit"]
    sleeper = submission("open('begun', 'w').close(); import time; time.sleep(99)")
    with subprocess.Popen([*script, sleeper], env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        while not any(tmp_path.glob("melbot-*/home/begun")):
            assert grader.poll() is None
            time.sleep(0.01)
        lists = Path(f"/proc/{grader.pid}/task").glob("*/children")
        worker = [pid for each in lists for pid in each.read_text().split()]
        grader.send_signal(signal.SIGKILL)
    assert len(worker) == 1
    deadline, folder = time.monotonic() + 20, Path("/proc", *worker, "cwd")
    while folder.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_without_confinement_only_one_named_file_runs(submission, words, command, monkeypatch):
    monkeypatch.setattr(confinement, "obstacle", lambda: "only Linux has the means")
    ann, bob = submission(name="class/ann.py"), submission(name="class/bob.py")
    assert grade(ann, words, trials=1).figures.total == 10
    for given in [ann.parent], [ann, bob], [ann.parent / "a*.py"]:
        status, out, err = command("grade", "--length=14", "--trials=1", "--submit", *given)
        assert (status, out, "only Linux has the means" in err) == (2, "", True)
    assert command("grade", "--length=14", "--trials=1", "--trust", "--submit", *given).status == 0
    assert "--trust" in command("compare", "--length=14", "--submit", ann.parent).err
    with pytest.raises(MelbotError, match="trust=True"):
        grade(ann.with_suffix(".zip"), words)
