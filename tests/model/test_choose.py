"""`choose=` and `shortlist=False`, beside a naive learner and the published strategies."""

import math
import pickle
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from melbot import MelbotError, evaluate, export, fit, load, read_words
from melbot.estimator import QueryTree
from melbot.explore import Cost, Splits, node_table, regret, report_page
from melbot.model.model import openings_of
from melbot.model.outline import all_branches
from melbot.rules.built_in import as_rules
from tests.rules.own_rules import Jotto

WORDS = [word for word in read_words("english") if len(word) == 4][:120]


class StrictJotto(Jotto):
    name = "strict-jotto"

    def allows(self, query, earlier_query, response):
        return response == "0" or bool(set(query) & set(earlier_query))


GAMES = ["melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", Jotto(), StrictJotto()]
LISTS = st.lists(st.text("abcde", min_size=3, max_size=3), min_size=2, max_size=25, unique=True)
quickly = settings(max_examples=60, derandomize=True, deadline=None)


def paths(model):
    return {secret: model.path(secret) for secret in model.secrets}


def last_candidate(position):
    return position.candidates[-1]


def knuth(position):
    def worst_case(query):
        return max(map(len, position.groups(query).values())), query not in position.candidates

    return min(position.queries, key=worst_case)


@quickly
@given(LISTS, LISTS, st.sampled_from(GAMES), st.randoms(use_true_random=False))
def test_the_function_sees_each_node_as_the_rules_define_it(words, more, game, rng):
    rules, weights, seen = as_rules(game), {w: rng.randint(0, 5) + 1 for w in words}, {}

    def at_random(position):
        history = position.history
        fits = [
            w for w in sorted(words) if all(w != q and rules.respond(q, w) == r for q, r in history)
        ]
        legal = {w for w in words + more if all(rules.allows(w, *turn) for turn in history)}
        assert (position.candidates, set(position.queries)) == (fits, legal)
        assert position.weights == {word: weights[word] for word in fits}
        assert position.queries_left == 4 - len(history) and history not in seen
        query = seen[history] = rng.choice(position.queries)
        responses = {rules.respond(query, word) for word in fits}
        groups = {r: [w for w in fits if rules.respond(query, w) == r] for r in responses}
        assert position.groups(query) == groups
        return query

    model = fit(words, rules=rules, queries=more, weights=weights, max_queries=4, choose=at_random)
    nodes = Counter()
    for secret, path in paths(model).items():
        turns = [(query, rules.respond(query, secret)) for query in path]
        nodes.update((tuple(turns[:depth]), query) for depth, query in enumerate(path))
    assert {history: query for (history, query), size in nodes.items() if size > 1} == seen


@quickly
@given(
    LISTS, LISTS, st.sampled_from(GAMES), st.sampled_from(["largest", "expected_size", "groups"])
)
def test_without_a_shortlist_the_best_of_all_is_asked(words, more, game, criterion):
    rules = as_rules(game)
    score = {
        "largest": max,
        "expected_size": lambda sizes: sum(size**2 for size in sizes),
        "groups": lambda sizes: -len(sizes),
    }[criterion]

    def textbook(position):
        def rank(query):
            groups = Counter(w == query or rules.respond(query, w) for w in position.candidates)
            cost = score(list(groups.values())) if len(groups) > 1 else math.inf
            return cost, query not in position.candidates

        return min(position.queries, key=rank)

    game = {"rules": rules, "queries": more, "max_queries": 30}
    scored = fit(words, **game, criterion=criterion, lookahead=0, shortlist=False)
    assert paths(scored) == paths(fit(words, **game, choose=textbook))


@pytest.mark.parametrize(
    ("criterion", "total"),
    [("largest", 5801), ("expected_size", 5696), ("groups", 5668), ("entropy", 5722)],
)
def test_the_published_mastermind_strategies(criterion, total):
    options = {"criterion": criterion, "lookahead": 0, "shortlist": False}
    assert evaluate(fit(read_words("codes-4x6"), rules="mastermind", **options)).total == total


@pytest.mark.slow
def test_knuths_rule_as_a_function():
    assert evaluate(fit(read_words("codes-4x6"), rules="mastermind", choose=knuth)).total == 5801


@pytest.mark.parametrize("lookahead", [1, "full", "deep"])
@pytest.mark.parametrize("rules", ["melbot", "wordle-hard"])
def test_lookahead_without_a_shortlist_beats_its_greedy_tree(rules, lookahead):
    def total(lookahead):
        model = fit(WORDS[:40], rules=rules, lookahead=lookahead, width=6, shortlist=False)
        return evaluate(model).total

    assert total(lookahead) <= total(0)


@pytest.mark.parametrize(
    "options",
    [{}, {"lookahead": 0}, {"max_queries": 4}, {"first": WORDS[7]}, {"weights": range(1, 121)}],
)
def test_a_silent_function_gives_the_learners_tree(options):
    assert paths(fit(WORDS, **options, choose=lambda _: None)) == paths(fit(WORDS, **options))


def test_no_rescue_overrides_the_function():
    family = [letter + "at" for letter in "bchm"]
    game = {"rules": "wordle", "queries": ["chm"], "max_queries": 2}
    assert not evaluate(fit(family, **game)).lost
    assert len(evaluate(fit(family, **game, choose=last_candidate)).lost) == 2


@pytest.mark.parametrize(("lookahead", "opener"), [(0, "rack"), (1, "bulb")])
@pytest.mark.parametrize("kind", [list, iter])
def test_several_words_are_raced(lookahead, opener, kind):
    """Both split alike, and only lookahead sees that bulb's groups are easier."""
    words = ["bank", "bulb", "burn", "bust", "muck", "neck", "rack", "rock"]
    model = fit(
        words, lookahead=lookahead, choose=lambda at: None if at.history else kind(["rack", "bulb"])
    )
    assert model.path("bank")[0] == opener


def test_a_leaf_gives_up_its_other_rounds(tmp_path):
    def pruned(position):
        return position.leaf() if len(position.history) == 1 else None

    model = fit(WORDS, choose=pruned)
    opener = model.path(WORDS[0])[0]
    groups = {model.rules.respond(opener, word) for word in WORDS}
    assert len(evaluate(model).lost) == len(WORDS) - len(groups)
    model.save(tmp_path / "model.json")
    for copy in load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)):
        assert paths(copy) == paths(model)
        assert Splits(copy).why.startswith("The function pruned chose")
    assert regret(model)["losses"].sum() == len(evaluate(model).lost)


@pytest.mark.parametrize(
    ("returned", "cause"),
    [
        ("zzzz", "'zzzz' is not among the 120 allowed words"),
        ([], "must return a word"),
        (3, "not 3"),
        ([WORDS[0], None], "must return a word"),
    ],
)
def test_a_bad_answer_names_the_position(returned, cause):
    with pytest.raises(MelbotError, match=f"at the start, with 120 candidates.*{cause}"):
        fit(WORDS, choose=lambda _: returned)


def test_an_illegal_word_and_an_exception_name_the_position():
    words = ["bat", "cat", "hat", "dog"]
    with pytest.raises(MelbotError, match=r"after bat=.*2 candidates.*dog"):
        fit(words, rules="wordle-hard", choose=lambda at: "dog" if at.history else "bat")
    with pytest.raises(MelbotError, match=r"after bat=_ a t.*IndexError") as caught:
        fit(words, choose=lambda at: ["bat"][len(at.history)])
    assert isinstance(caught.value.__cause__, IndexError)


def test_the_explorer_works_on_the_result():
    model = QueryTree(choose=last_candidate).fit(WORDS).model_
    here = Splits(model)
    assert here.why.startswith(f"The function last_candidate chose {max(WORDS)}")
    assert here.table()["chosen"].sum() == 1 and len(node_table(model)) > len(WORDS) / 2
    assert "last_candidate" in report_page(model) and max(WORDS) in export(model, "dot")
    wasted = regret(model, width=2)
    assert wasted["regret"].sum() == evaluate(model).total - wasted.attrs["best_total"] > 0


def test_a_word_is_priced_with_the_same_player_after_both():
    rng = random.Random(0)
    model = fit(WORDS, choose=lambda position: rng.choice(position.candidates))
    here = Splits(model)
    after = {word: evaluate(fit(WORDS, first=word)).total for word in (here.choice, WORDS[99])}
    cost = here.cost(WORDS[99])
    assert cost.extra == after[WORDS[99]] - after[here.choice]
    assert cost.player_gain == evaluate(model).total - after[here.choice] > 0
    regrown, own = after[here.choice], evaluate(model).total
    for each in cost, here.cost(here.choice):
        assert f"after {here.choice}, totals {regrown - own:+,} against the tree" in repr(each)
    assert here.cost(here.choice).extra == 0 == Splits(fit(WORDS)).cost(WORDS[99]).player_gain


def test_the_flags(command, tmp_path):
    rule = tmp_path / "rule.py"
    rule.write_text("def last(at):\n    return at.candidates[-1]\ndef bad(at):\n    1 / 0\n")
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    fit_it = "fit", tmp_path / "words.txt", "-o", tmp_path / "model.json"
    command(*fit_it, "--choose", f"{rule}:last", "--no-shortlist")
    assert paths(load(tmp_path / "model.json")) == paths(fit(WORDS, choose=last_candidate))
    failed = command(*fit_it, "--choose", f"{rule}:bad")
    assert "bad failed at the start" in failed.err and "line 4" in failed.err


def test_a_weighted_cost_prints_few_digits():
    weighted = {"weighted_total": 1000 / 3, "weighted_extra": -1e-13}
    cost = Cost(query="a", choice="b", total=9, losses=0, extra=1, extra_losses=0, **weighted)
    assert repr(cost) == "a: total 9 (+1 against b), weighted 333.333 (+0)"


def test_where_the_function_is_silent_the_rescue_still_wins_rounds_back():
    words = [word for word in read_words("english") if len(word) == 6]
    opener, game = words[0], {"max_queries": 7}
    chosen = fit(words, **game, choose=lambda at: None if at.history else opener)
    assert len(evaluate(chosen).lost) == len(evaluate(fit(words, **game, first=opener)).lost)


def test_no_rescue_is_spent_on_a_subtree_that_the_function_will_change():
    """The learner's work shows in its calls of the criterion."""
    words, calls = [word for word in read_words("english") if len(word) == 6][:200], Counter()

    def run(name, choose):
        def criterion(sizes):
            calls[name] += 1
            return -len(sizes)

        return fit(words, criterion=criterion, lookahead=0, max_queries=4, choose=choose)

    run("alone", None)
    run("halfway", lambda at: at.candidates[-1] if len(at.history) == 2 else None)
    assert calls["halfway"] < calls["alone"]


def test_a_rescue_neither_asks_the_function_twice_nor_overrules_it():
    words, answers = [word for word in read_words("english") if len(word) == 6][:300], {}

    def now_and_then(position):
        assert position.history not in answers
        speaks = len(position.candidates) % 7 == 0
        answers[position.history] = position.candidates[-1] if speaks else None
        return answers[position.history]

    model = fit(words, max_queries=4, choose=now_and_then)
    for branch in all_branches(openings_of(model)):
        assert len(branch.candidates) == 1 or answers[branch.history] in (None, branch.query)
