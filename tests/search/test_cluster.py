"""The search on a real Dask cluster: two worker processes on loopback."""

import gc
import os
import signal
import time

import pytest

from melbot import MelbotError, export, read_words
from melbot.search import rank_openers, search, workers

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

JOB = {"words": read_words("english"), "length": 8, "width": 2, "exact": True}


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

    kind, patience = workers.WorkerState, time.monotonic() + 20
    while any(on_workers(cluster, holds_a_search)):
        assert time.monotonic() < patience


def test_openers(cluster):
    options = {"words": JOB["words"], "length": 12, "top": 3}
    assert rank_openers(**options, scheduler=cluster.scheduler_address) == rank_openers(**options)


def test_no_scheduler_at_the_address(monkeypatch):
    with distributed.LocalCluster(
        host="127.0.0.1", n_workers=0, dashboard_address="127.0.0.1:0"
    ) as gone:
        address = gone.scheduler_address
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with pytest.raises(MelbotError, match="cannot use the Dask scheduler at"):
        search(**JOB, scheduler=address)
