"""Whatever ends a search leaves the best tree, and the clock counts only the search."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from melbot import evaluate, read_words
from melbot.search import search
from melbot.search.running.stopping import CutShort
from tests.search.seams import compiling, handing_out

ENGLISH = read_words("english")
ENDLESS = {"words": ENGLISH, "length": 4, "exact": True}
SIGNALS = {signal.SIGINT: "interrupt", signal.SIGTERM: "terminated", signal.SIGHUP: "hangup"}


def handlers():
    return list(map(signal.getsignal, SIGNALS))


@pytest.mark.parametrize(("sent", "stopped"), SIGNALS.items())
def test_a_signal_returns_the_best_tree_and_the_handlers_are_restored(sent, stopped):
    before = handlers()
    result = search(**ENDLESS, progress=lambda _: signal.raise_signal(sent))
    assert result.stopped == stopped and evaluate(result.model).total == result.total
    assert handlers() == before


@pytest.mark.parametrize("handler", [signal.SIG_IGN, lambda *_: None])
def test_a_signal_that_the_program_has_seen_to_is_left_alone(handler):
    before = signal.signal(signal.SIGHUP, handler)
    try:
        result = search(
            **ENDLESS, time_limit=0.4, progress=lambda _: signal.raise_signal(signal.SIGHUP)
        )
        assert result.stopped == "time_limit" and signal.getsignal(signal.SIGHUP) is handler
    finally:
        signal.signal(signal.SIGHUP, before)


def test_a_search_may_run_outside_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(search, ENGLISH, length=12, exact=True).result().proven


@pytest.mark.parametrize(
    ("failure", "stopped"),
    [(MemoryError, "out_of_memory"), (CutShort("workers_lost"), "workers_lost")],
)
def test_a_failure_of_the_machine_keeps_what_was_found(failure, stopped):
    def after_one_pass(handed, _):
        if handed[-1].width > 4:
            raise failure

    narrow = search(ENGLISH, length=8, width=4)
    with handing_out(after_one_pass):
        result = search(ENGLISH, length=8, exact=True)
    assert result.stopped == stopped and not result.proven
    assert (result.total, result.lower_bound) == (narrow.total, narrow.lower_bound)


@pytest.mark.slow
def test_a_time_limit_shorter_than_the_compile_still_searches():
    with compiling(lambda: time.sleep(2.2)):
        result = search(ENGLISH, length=12, exact=True, time_limit=2)
    assert result.proven and result.stopped is None
