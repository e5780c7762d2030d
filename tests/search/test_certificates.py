"""Whatever a search says of its bound, the checker confirms from the certificate alone."""

import json
import random
import signal
import time
from itertools import product

import pytest

from melbot import MelbotError, verifier
from melbot.rules.built_in import as_rules
from melbot.search import search
from melbot.search.plan.passes import Passes
from melbot.search.proof import certificate, prover, scribe
from melbot.search.proof.ledger import Goal
from melbot.search.proof.terms import sentence
from melbot.words import read_words
from tests.search.certificates import assert_true, checked
from tests.search.seams import stall_until_stopped

GAMES = ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind"]
WORDS = ["bat", "cat", "cot", "cut", "hat", "hut", "mat", "bear", "dear", "fear", "beat", "bats"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.json"


@pytest.fixture
def certified(path):
    """Searches, and holds the result to what the checker says of its certificate."""

    def run(words, **options):
        result = search(words, certificate=path, **{"exact": True, "jobs": 1} | options)
        shown = checked(path)
        assert (shown["total"], shown["impossible"]) == (result.total, result.impossible)
        if not (result.lost or result.rounded):
            assert shown["lower_bound"] == pytest.approx(result.lower_bound, rel=1e-12)
            assert shown["proven"] == (result.proven or result.total == result.lower_bound)
        return result, shown

    return run


@pytest.fixture(scope="module")
def english():
    return [word for word in read_words("english") if len(word) == 5][::4]


@pytest.mark.parametrize("game", GAMES)
def test_small_games_with_every_option(game, case, seeds, certified, path):
    for seed in seeds(48):
        rng = random.Random(seed)
        rules, secrets, queries, limit = case(game, seed)
        options = {"rules": rules, "queries": queries, "max_queries": min(limit, 4)}
        if rng.random() < 0.4:
            options["weights"] = [7] + [rng.choice([0, 1, 2, 0.1, 30]) for _ in secrets[1:]]
        if limit > 1 and rng.random() < 0.3:
            asked = rng.choice([q for q in queries + secrets if q != secrets[0]])
            options["history"] = [(asked, rules.respond(asked, secrets[0]))]
        elif rng.random() < 0.5:
            options["opening"] = rng.sample(sorted({*secrets, *queries}), min(limit, seed % 2 + 1))
        if rng.random() < 0.3:
            options["objective"] = "worst"
        result, shown = certified(secrets, **options)
        assert shown["proven"] or shown["impossible"]
        assert shown["worst_proven"] or not result.worst_proven
        assert_true(shown, json.loads(path.read_text()))


@pytest.mark.parametrize("game", ["jotto", "strict-jotto"])
def test_games_of_ones_own(game, case, seeds, brute_force, path):
    for seed in seeds(32):
        rules, secrets, queries, limit = case(game, seed)
        search(
            secrets, rules=rules, queries=queries, max_queries=limit, exact=True, certificate=path
        )
        totals = brute_force(rules, secrets, queries, limit).values()
        shown = checked(path, rules)
        assert shown["lower_bound"] == (None if None in totals else sum(totals))


@pytest.mark.parametrize("game", GAMES[:4])
def test_lists_that_need_claims_upon_claims(game, english, certified, path):
    _, shown = certified(
        english[:90] if game == "melbot" else [word[1:4] for word in english[:110]],
        rules=game,
        jobs=2,
    )
    assert shown["proven"]
    assert any(own["generations"] for own in json.loads(path.read_text())["proofs"].values())


@pytest.mark.parametrize("game", ["melbot", "mastermind", "wordle", "wordle-hard"])
@pytest.mark.parametrize("weights", [None, [2] + [1] * 26])
def test_symmetric_lists(game, weights, certified, path):
    codes = list(map("".join, product("abc", repeat=3)))
    assert certified(codes, rules=game, weights=weights)[1]["proven"]
    assert bool(json.loads(path.read_text())["proofs"]["3"]["symmetries"]) == (
        game != "wordle-hard"
    )


def test_a_symmetry_of_the_queries_alone_is_left_out(certified):
    codes = list(map("".join, product("abc", repeat=3)))
    assert certified(codes[:20], queries=codes, rules="mastermind")[1]["proven"]
    assert certified(codes, rules="mastermind", history=[("aab", "1B0W")])[1]["proven"]
    assert certified([*codes, "abca"], length=3)[1]["proven"]


def test_a_secret_stands_in_for_an_opener_that_extends_it(certified):
    _, shown = certified(WORDS, first="bats")
    assert shown["openings"] == {"3": ["bat"], "4": ["bats"]}
    assert "opening with bat at length 3, bats at length 4," in sentence(shown)


def test_rounded_weights_give_a_bound_for_those_given(certified, path):
    result, shown = certified(WORDS, weights=[(n + 2) ** 0.5 for n in range(len(WORDS))])
    assert result.rounded
    assert not shown["proven"]
    assert shown["lower_bound"] == pytest.approx(shown["weighted_total"], rel=1e-6)
    assert_true(shown, json.loads(path.read_text()))


def test_a_search_without_a_proof_certifies_the_bound_that_it_has(english, certified):
    assert not certified(english, exact=False)[1]["proven"]


@pytest.fixture
def held_up(monkeypatch):
    """Whatever the machine's speed, the search is stopped before its proof."""

    def hold_up(action):
        def prove(self, _):
            action()
            stall_until_stopped(self._workers)

        monkeypatch.setattr(Passes, "prove", prove)

    return hold_up


def test_so_does_one_that_runs_out_of_time(english, certified, held_up):
    held_up(lambda: None)
    result, shown = certified(english, time_limit=0.05)
    assert result.stopped == "time_limit" and not shown["proven"]


def test_a_family_proves_impossible_what_the_search_had_no_time_for(english, certified):
    words = [*english, *(letter + "ills" for letter in "bfghkmp")]
    assert certified(words, max_queries=6, time_limit=1e-9, first=english[0])[1]["impossible"]


def test_a_resumed_search_is_certified_whole(english, certified, tmp_path):
    search(english[:90], exact=True, checkpoint=tmp_path / "saved.json")
    assert certified(english[:90], checkpoint=tmp_path / "saved.json")[1]["proven"]


def test_a_full_journal_and_a_forgetful_cache_leave_no_gap(english, certified, monkeypatch):
    cache = prover.Cache
    monkeypatch.setattr(prover, "Cache", lambda _: cache(1024))
    monkeypatch.setattr(scribe, "FIRST_JOURNAL", 200)
    assert certified(english[:90], jobs=2)[1]["proven"]


@pytest.mark.parametrize(("name", "cause"), [("SIGINT", "interrupt"), ("SIGTERM", "terminated")])
def test_a_signal_leaves_the_certificate_to_be_written(name, cause, english, certified, held_up):
    held_up(lambda: signal.raise_signal(getattr(signal, name)))
    assert certified(english)[0].stopped == cause


def test_ctrl_c_in_the_proof_leaves_a_true_but_weaker_one(english, path, monkeypatch, caplog):
    def interrupted(self, *_):
        signal.raise_signal(signal.SIGINT)
        while not self._stop[0]:
            time.sleep(0.01)

    monkeypatch.setattr(scribe.Scribe, "refute", interrupted)
    result = search(english[:90], exact=True, certificate=path)
    assert (result.proven, result.stopped) == (True, "interrupt")
    assert 2 * 90 < checked(path)["lower_bound"] < result.lower_bound
    assert "shows less than the search" in caplog.text


def test_a_time_limit_does_not_hide_a_signal_in_the_proof(english, path, monkeypatch, held_up):
    held_up(lambda: None)
    monkeypatch.setattr(certificate, "prove", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert search(english, exact=True, time_limit=0.01, certificate=path).stopped == "terminated"


def test_a_length_whose_proof_is_too_large_gets_a_weaker_one(english, path, monkeypatch, caplog):
    monkeypatch.setattr(verifier, "MAX_CLAIMS", 20)
    result = search([*english[:90], *WORDS], exact=True, certificate=path)
    bounds = {int(n): own["bound"] for n, own in json.loads(path.read_text())["lengths"].items()}
    assert [n for n in bounds if bounds[n] < result.lengths[n].total] == [5]
    assert checked(path)["lower_bound"] == sum(bounds.values())
    assert "for length 5 the certificate shows less" in caplog.text


def test_a_false_bound_of_the_search_is_caught(english, path, monkeypatch):
    monkeypatch.setattr(certificate, "Goal", lambda part, least: Goal(part, least + 1))
    with pytest.raises(MelbotError, match="below the search's bound"):
        search(english[:40], exact=True, certificate=path)
    assert not path.exists()


@pytest.mark.parametrize("weighted", [False, True])
def test_short_words_whose_proof_rests_on_their_unknowns(weighted, certified):
    words = sorted({word[:3] for word in read_words("english")})[:70]
    weights = [1 + n % 3 for n in range(len(words))] if weighted else None
    assert certified(words, weights=weights)[1]["proven"]


def test_the_masks_under_another_name_are_proven_without_their_lemmas(english, path):
    rules = type("Renamed", (type(as_rules("melbot")),), {"name": "renamed"})()
    search([word[:3] for word in english[:60]], rules=rules, exact=True, certificate=path)
    assert checked(path, rules)["proven"]


def test_what_cannot_be_certified_is_refused_before_the_search(path, tmp_path, monkeypatch):
    for place, cause in [("-", "standard output"), (tmp_path / "no" / "p", "does not exist")]:
        with pytest.raises(MelbotError, match=cause):
            search(WORDS, certificate=place)
    with pytest.raises(MelbotError, match="cannot write"):
        search(WORDS, certificate=path, checkpoint=path)
    with pytest.raises(MelbotError, match="without spaces, not 'a b'"):
        search([*WORDS, "a b"], certificate=path)
    monkeypatch.setattr(verifier, "MAX_CELLS", 100)
    with pytest.raises(MelbotError, match="up to 100 pairs"):
        search(WORDS, certificate=path)


@pytest.mark.slow
def test_hard_mode_under_salet(shared, certified):
    lists = "answers-2315.txt", "guesses-12972.txt"
    secrets, queries = (read_words(shared / "data/wordle" / name) for name in lists)
    _, shown = certified(secrets, queries=queries, rules="wordle-hard", first="salet")
    assert (shown["lower_bound"], shown["proven"]) == (8122, True)
