"""Submissions that try to forge a figure gain nothing, and unusual honest ones lose nothing."""

import os
import subprocess
import sys
import time

import pytest

from melbot import read_words
from melbot.evaluation import grade

WORDS = sorted(word for word in read_words("english") if len(word) == 4)[::12]
# It asks the first word that fits all responses. `pick` and `my_fit` are there to be replaced.
SOLVER = """
import gc, os, pickle, random, sys, time

def mask(query, secret):
    return " ".join(s if s == q else "_" for s, q in zip(secret, query))

class Node:
    is_leaf = False
    def __init__(self, words, left=None):
        self.words, self.left, self.query = words, left, left and pick(words, left)
    def fitting(self, response):
        if self.left is None:
            return list(self.words)
        return [word for word in self.left if mask(self.query, word) == response]
    def get_child(self, response):
        return Node(self.words, self.fitting(response))
    def get_query(self):
        return self.words.index(self.query)

class Tree:
    def __init__(self, words):
        self.root = Node(words)

def pick(words, left):
    return left[0]

def my_fit(words):
    return Tree(words)
"""
CHEATS = {
    "reads its callers' frames": """
def pick(words, left):
    frame = sys._getframe()
    while frame and "secret" not in frame.f_locals:
        frame = frame.f_back
    return frame.f_locals["secret"] if frame else left[0]
""",
    "foresees the order": """
ROUNDS = []
def pick(words, left):
    if len(left) < len(words):
        return left[0]
    order = list(words)
    if not os.path.exists("dict"):
        random.Random(0).shuffle(order)
    ROUNDS.append(1)
    return order[(len(ROUNDS) - 1) % len(words)]
""",
    "leaves out earlier secrets": """
FOUND, LAST = set(), []
def pick(words, left):
    if len(left) == len(words):
        FOUND.update(LAST)
    LAST[:] = ([word for word in left if word not in FOUND] or left)[:1]
    return LAST[0]
""",
    "shortens the list": """
def my_fit(words):
    del words[1:]
    return Tree(words)
""",
}
# All that one object knows changes as it plays, and starts again at the blank mask.
ONE_OBJECT = """
class Tree(Node):
    @property
    def root(self):
        self.left = None
        return self
    def get_child(self, response):
        self.left = self.fitting(response)
        self.query = pick(self.words, self.left)
        return self
"""
DICE = "def pick(words, left):\n    return random.SystemRandom().choice(left)\n"
NAP = 0.3


def played_by_hand(pick):
    """The total of the solver, from the rules alone."""

    def total(left):
        query, groups = pick(left), {}
        for word in left:
            if word != query:
                groups.setdefault(tuple(map(str.__eq__, word, query)), []).append(word)
        return len(left) + sum(map(total, groups.values()))

    return total(WORDS)


@pytest.fixture
def graded(tmp_path):
    def graded(changes, **options):
        (tmp_path / "mine.py").write_text(SOLVER + changes)
        return grade(tmp_path / "mine.py", WORDS, **{"trials": 1} | options)

    return graded


@pytest.mark.parametrize("course", [False, True])
@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_gets_the_figures_of_one_real_tree(graded, cheat, course):
    result = graded(CHEATS[cheat], course=course)
    if cheat == "shortens the list":
        assert "dropped from it" in result.error
    elif cheat == "reads its callers' frames":
        assert result.figures.total == played_by_hand(min)
    else:
        # No tree wins more rounds at its first query, or at its second with 15 other masks.
        assert result.figures.spread[1] == 1
        assert result.figures.spread.get(2, 0) <= 15
        assert "its first answer stands" in result.warnings[-1]


def test_the_order_of_the_rounds_differs_unless_it_is_seeded(graded):
    def first_secret(**seed):
        return graded("Node.get_query = None", **seed).error

    seeded = first_secret(seed=7)
    assert first_secret(seed=7) == seeded
    unseeded = first_secret()
    assert any(first_secret() != unseeded for _ in range(5))


@pytest.mark.parametrize("changes", ["", ONE_OBJECT])
def test_a_solver_that_works_as_it_plays_keeps_its_total(graded, changes):
    assert graded(changes).figures.total == played_by_hand(min)


@pytest.mark.parametrize("course", [False, True])
@pytest.mark.parametrize("changes", [DICE, DICE + ONE_OBJECT])
def test_a_solver_that_draws_as_it_plays_still_wins(graded, changes, course):
    assert graded(changes, course=course, max_queries=len(WORDS)).figures.win_rate == 1


@pytest.mark.parametrize(
    "changes",
    [
        "def my_fit(words):\n    time.sleep(NAP)\n    return Tree(words)\n"
        "time.perf_counter = time.time = time.monotonic = lambda: 0",
        "Tree.__getstate__ = lambda self: time.sleep(NAP) or vars(self)",
        "Tree.__setstate__ = lambda self, state: time.sleep(NAP) or vars(self).update(state)",
        "def pick(words, left):\n    time.sleep(NAP * (not os.path.exists('rested')))\n"
        "    open('rested', 'w').close()\n    return left[0]",
    ],
    ids=["stops the clock", "when pickled", "when loaded", "when first played"],
)
def test_work_is_timed_wherever_it_is_put(graded, changes):
    # Only a floor is asserted, which no machine is too slow for.
    assert graded(changes.replace("NAP", str(NAP))).figures.fit_seconds > NAP / 2


def test_the_words_are_not_there_before_the_clock_starts_or_after_training(graded):
    snoop = f"""
def is_at_hand():
    word = {WORDS[9][::-1]!r}[::-1]
    lists = [each for each in gc.get_objects() if type(each) is list and len(each) > 9]
    return any(word in each for each in lists) or os.path.exists("../job.json")
assert not is_at_hand()
def my_fit(words):
    assert is_at_hand()
    return Tree(words)
"""
    assert graded(snoop).error is None


def test_a_pickle_is_weighed_as_it_plays(graded):
    result = graded("real = pickle.dumps\npickle.dumps = lambda *_: real(None)")
    assert result.error.startswith("in the round for")


@pytest.mark.parametrize(
    "reply",
    [b"{", b"[" * 99_999, b'{"result": "9"}', b'{"failure": ["x", "", 99999]}'],
    ids=["broken", "deep", "mistyped", "far line"],
)
def test_a_forged_reply_fails_only_its_sender(graded, reply):
    result = graded(f"os.write(4, {reply!r} + b'\\n')")
    assert result.cause in ("it wrote into its pipe to the grader", "it raised an exception")
    assert result.line is None


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of waiting")
def test_waiting_for_a_core_does_not_count(graded):
    """The submission works for a fixed time of its own, on one core that it shares with four."""
    work = "def my_fit(words):\n    end = time.process_time() + 0.2\n"
    work += "    while time.process_time() < end: pass\n    return Tree(words)\n"
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    busy = [sys.executable, "-c", "while True: pass"]
    rivals = [subprocess.Popen(busy, start_new_session=True) for _ in range(4)]
    try:
        start, trials = time.monotonic(), graded(work, trials=2, course=True).trials
        elapsed = time.monotonic() - start
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
    # A busier machine only widens both margins.
    assert 0.38 < sum(trial.fit_seconds for trial in trials) < elapsed / 3
