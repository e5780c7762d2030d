import gc
import io
import itertools
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from melbot.cli import main
from melbot.core import learner

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

# As the command does for itself. Otherwise numpy starts a thread for each core in every process.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A shell's background job ignores Ctrl-C, and one under nohup SIGHUP. The programs that the tests
# start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_finish():
    # What has been imported by now stays for good, so the collector need not walk it every time.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def kernels_side_by_side(request):
    """Has every other worker compile the weighted kernel, or all would compile both."""
    will_search = any(test.nodeid.startswith("tests/search/") for test in request.session.items)
    if will_search and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
        from melbot.search import search

        is_odd = int(worker.removeprefix("gw")) % 2
        search(["bat", "cat", "hat", "cot"], weights=[1, 2, 3, 4] if is_odd else None, exact=True)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """What the commands note of their outputs stays out of the developer's own cache."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """No test cuts the power, and thousands of files are written."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        yield


@pytest.fixture(scope="session")
def project():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def shared(project):
    """The folder of reference data beside the checkout. Tests that need it skip without it."""
    folder = project.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("no reference data beside the checkout")
    return folder


@pytest.fixture
def few_rescues(monkeypatch):
    """For a test of many hopeless limits, where the learner's tree is only a start.

    Trying to win the rounds that it loses would take half of the time, so one tree in five does.
    """
    turns, rescue = itertools.count(), learner.rescue

    def seldom(game, levels, chooser, meter):
        return levels if next(turns) % 5 else rescue(game, levels, chooser, meter)

    monkeypatch.setattr(learner, "rescue", seldom)


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `melbot` with these arguments in this process, which saves a second on each."""

    def run(*arguments, stdin=""):
        typed = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "argv", ["melbot", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        with warnings.catch_warnings(), pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


class Seeds(NamedTuple):
    """Is called like `range`. A few seeds need not meet every case that a whole sweep does."""

    are_few: bool

    def __call__(self, *span):
        every = range(*span)
        return every[: len(every) // 4] if self.are_few else every[len(every) // 4 :]


@pytest.fixture(params=["first", pytest.param("other", marks=pytest.mark.slow)])
def seeds(request):
    """`make test` gets a quarter of the seeds, and `make test-slow` the rest."""
    return Seeds(are_few=request.param == "first")
