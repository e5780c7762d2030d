"""The search on a real Dask cluster: processes on loopback."""

import asyncio
import gc
import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import joblib
import pytest

from melbot import MelbotError, __version__, evaluate, export, load, read_words
from melbot.search import rank_openers, search
from melbot.search.running import cluster as clusters
from melbot.search.running import tasks
from tests.search.certificates import checked
from tests.search.seams import compiling, handing_out

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

JOB = {"words": read_words("english"), "length": 8, "width": 2, "exact": True}
ENDLESS = JOB | {"length": 4, "time_limit": 60}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster():
    with distributed.LocalCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
    ) as running:
        yield running


@pytest.fixture(scope="module")
def local_tree():
    return export(search(**JOB).model)


def on_workers(cluster, function):
    with distributed.Client(cluster, set_as_default=False) as client:
        return list(client.run(function).values())


def in_flight(client):
    return sum("melbot-task" in key for keys in client.processing().values() for key in keys)


def eventually(holds):
    patience = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < patience
        time.sleep(0.05)


@pytest.fixture
def start():
    """Starts a module as a program, which is killed when the test ends."""
    with ExitStack() as exits:

        def run(*line):
            output = subprocess.PIPE if line[0] == "melbot" else subprocess.DEVNULL
            command = [sys.executable, "-m", *map(str, line)]
            process = subprocess.Popen(command, stdout=output, stderr=output, text=True)
            exits.enter_context(process)
            exits.callback(process.kill)
            return process

        yield run


@pytest.fixture
def one_thread():
    """A cluster within this process, which is quick to start."""
    with distributed.LocalCluster(
        host="127.0.0.1",
        protocol="tcp://",
        processes=False,
        n_workers=1,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
    ) as running:
        yield running


def test_both_workers_help_and_the_tree_is_the_same(cluster, local_tree):
    result = search(**JOB, scheduler=cluster.scheduler_address)
    assert result.proven and export(result.model) == local_tree
    assert all(on_workers(cluster, lambda dask_worker: dask_worker.state.executed_count))


def test_a_worker_may_die_midway(cluster, local_tree):
    victims = on_workers(cluster, os.getpid)[:1]
    bounds = set()

    def kill_one(now):
        bounds.add(now.lower_bound)
        if victims and len(bounds) > 3:
            os.kill(victims.pop(), signal.SIGKILL)

    result = search(**JOB, scheduler=cluster.scheduler_address, progress=kill_one)
    assert not victims
    assert result.proven and export(result.model) == local_tree


def test_a_time_limit_stops_the_workers_too(cluster):
    result = search(**JOB | {"length": 4}, scheduler=cluster.scheduler_address, time_limit=3)
    assert result.stopped == "time_limit" and not result.lost

    def holds_a_search():
        gc.collect()
        return any(type(thing) is kind for thing in gc.get_objects())

    kind, patience = tasks.Workshop, time.monotonic() + 20
    while any(on_workers(cluster, holds_a_search)):
        assert time.monotonic() < patience


def test_a_tight_limit_is_decided_there_too(one_thread):
    job = {"words": JOB["words"], "length": 4, "rules": "wordle-hard", "max_queries": 4}
    with handing_out() as handed:
        assert search(**job, scheduler=one_thread.scheduler_address).impossible
    assert any(isinstance(task, tasks.Decision) for task in handed)


def test_openers(cluster):
    options = {"words": JOB["words"], "length": 12, "top": 3}
    assert rank_openers(**options, scheduler=cluster.scheduler_address) == rank_openers(**options)


@pytest.mark.parametrize(("jobs", "most"), [(1, 1), (None, 2)])
def test_jobs_caps_the_tasks_in_flight(cluster, jobs, most):
    counts = []

    def count(_):
        counts.append(in_flight(client))
        if counts.count(most) == 10:
            raise KeyboardInterrupt

    with distributed.Client(cluster, set_as_default=False) as client:
        eventually(lambda: not in_flight(client))
        search(**ENDLESS, scheduler=cluster.scheduler_address, jobs=jobs, progress=count)
    assert max(counts) == most


def test_a_cluster_of_one_thread_does_the_work_under_a_joblib_config_too(one_thread):
    job = JOB | {"length": 11}
    with distributed.Client(one_thread) as client, joblib.parallel_config(backend="dask"):
        result = search(**job)
        assert client.status == "running"
    (worker,) = one_thread.workers.values()
    assert worker.state.executed_count > 2
    assert result.proven and export(result.model) == export(search(**job).model)


def test_the_clock_waits_for_a_worker_that_compiles(one_thread):
    def compile_slowly():
        if hasattr(distributed.worker.thread_state, "execution_state"):
            time.sleep(3.2)

    with compiling(compile_slowly):
        result = search(
            **JOB | {"length": 12}, scheduler=one_thread.scheduler_address, time_limit=3
        )
    assert result.proven and result.stopped is None


def test_without_its_only_worker_it_says_so_waits_and_stops(one_thread, monkeypatch, caplog):
    def dismiss(_):
        if any(worker.state.executed_count > 2 for worker in list(one_thread.workers.values())):
            one_thread.scale(0)

    monkeypatch.setattr(clusters, "WAIT_SECONDS", 2)
    with caplog.at_level(logging.INFO, "melbot.search"):
        result = search(**ENDLESS, scheduler=one_thread.scheduler_address, progress=dismiss)
    assert result.stopped == "workers_lost" and evaluate(result.model).total == result.total
    assert "waiting for workers" in caplog.text


@pytest.fixture
def loses_a_result(one_thread):
    """The only worker leaves when it has finished its first task, before the result is fetched."""
    handlers = one_thread.scheduler.handlers
    gather = handlers["gather"]

    async def dismiss_and_gather(**request):
        handlers["gather"] = gather
        one_thread.scale(0)
        while one_thread.scheduler.workers or one_thread.workers:
            await asyncio.sleep(0.05)
        return await gather(**request)

    handlers["gather"] = dismiss_and_gather
    return one_thread


def test_a_result_that_dies_with_the_only_worker_is_no_silent_wait(
    loses_a_result, monkeypatch, caplog
):
    monkeypatch.setattr(clusters, "WAIT_SECONDS", 2)
    with caplog.at_level(logging.INFO, "melbot.search"):
        result = search(**ENDLESS, scheduler=loses_a_result.scheduler_address)
    assert result.stopped == "workers_lost"
    assert "waiting for workers" in caplog.text and "no worker for 2 s" in caplog.text


def test_the_next_worker_makes_up_for_a_lost_result(loses_a_result, caplog):
    def hire(_):
        if "waiting for workers" in caplog.text:
            loses_a_result.scale(1)

    job = JOB | {"length": 12, "time_limit": 60}
    with caplog.at_level(logging.INFO, "melbot.search"):
        result = search(**job, scheduler=loses_a_result.scheduler_address, progress=hire)
    assert result.proven and export(result.model) == export(search(**job).model)


def test_it_waits_for_a_first_worker(one_thread, caplog):
    def hire(_):
        if "waiting for workers" in caplog.text:
            one_thread.scale(1)

    one_thread.scale(0)
    eventually(lambda: not one_thread.scheduler.workers)
    with caplog.at_level(logging.INFO, "melbot.search"):
        result = search(
            **JOB | {"length": 12}, scheduler=one_thread.scheduler_address, progress=hire
        )
    assert result.proven


def test_a_proof_uses_late_workers_and_outlives_the_scheduler(start, tmp_path):
    contact, checkpoint, model = (tmp_path / f"{name}.json" for name in ("dask", "work", "model"))

    def add_two_threads():
        start("dask", "worker", address, "--nthreads", 2, "--no-nanny", *LOOPBACK)

    def proving():
        parts = json.loads(checkpoint.read_text())["parts"].values() if checkpoint.exists() else []
        return any(t["width"] == 0 and t["queries"] for part in parts for t in part["tried"])

    scheduler = start("dask", "scheduler", "--port", 0, "--scheduler-file", contact, *LOOPBACK)
    eventually(lambda: contact.exists() and contact.read_text().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    add_two_threads()
    options = "--length 7 --width 2 --exact --json --scheduler".split()  # noqa: SIM905
    run = start("melbot", "search", *options, address, "--checkpoint", checkpoint, "-o", model)
    with distributed.Client(address, set_as_default=False) as client:
        eventually(lambda: proving() and in_flight(client) == 2)
        add_two_threads()
        eventually(lambda: in_flight(client) == 4)
    scheduler.kill()
    out, err = run.communicate(timeout=60)
    figures = json.loads(out)
    assert (run.returncode, figures["stopped"]) == (1, "scheduler_lost")
    assert "scheduler" in err and "Traceback" not in err
    assert evaluate(load(model)).total == figures["total"] and not figures["proven"]


def test_no_scheduler_at_the_address(monkeypatch):
    with distributed.LocalCluster(
        host="127.0.0.1", n_workers=0, dashboard_address="127.0.0.1:0"
    ) as gone:
        address = gone.scheduler_address
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with pytest.raises(MelbotError, match="cannot use the Dask scheduler at"):
        search(**JOB, scheduler=address)


def test_what_a_cluster_has_proven_gets_its_certificate(one_thread, tmp_path):
    path, address = tmp_path / "proof.json", one_thread.scheduler_address
    result = search(**JOB | {"length": 12}, scheduler=address, certificate=path)
    assert checked(path)["lower_bound"] == result.total


def test_a_worker_with_another_version_is_refused(cluster, caplog):
    def pretend(version):
        on_workers(cluster, lambda: setattr(__import__("melbot"), "__version__", version))

    pretend("0.9")
    try:
        result = search(**JOB, scheduler=cluster.scheduler_address)
    finally:
        pretend(__version__)
    assert result.stopped == "workers_lost" and not result.proven
    assert f"has Melbot 0.9: install {__version__} there" in caplog.text


def test_the_guides_cluster_listens_only_on_loopback(start, project):
    psutil = pytest.importorskip("psutil")
    guide = (project / "docs/guides/search.md").read_text(encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    lines = re.findall(r"^\$ (dask .*)", guide.replace("8786", str(port)), re.M)
    # Checked first, so that a wrong guide opens nothing.
    assert all("--host 127.0.0.1 --dashboard-address 127.0.0.1:" in line for line in lines)
    scheduler, worker = (line.split() for line in lines)
    tops = [psutil.Process(run.pid) for run in (start(*scheduler, "--port", port), start(*worker))]
    with distributed.Client(f"tcp://127.0.0.1:{port}", timeout=90, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=90)
        processes = [each for top in tops for each in (top, *top.children(recursive=True))]
        sockets = [each for process in processes for each in process.net_connections()]
        client.shutdown()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
