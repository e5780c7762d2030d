"""One query of each class: the same totals as brute force, from fewer queries."""

import itertools
import random

import numpy as np
import pytest

from melbot import MelbotError, read_words
from melbot.problem import Position, make_problem
from melbot.rules import Melbot, Rules, Wordle
from melbot.rules.built_in import BUILT_IN_RULES, as_rules
from melbot.search import rank_openers, search
from melbot.search.kernel.engine import Engine
from melbot.search.kernel.state import EXACT, Device
from melbot.search.kernel.store import Cache
from melbot.search.kernel.swaps import closed_swaps
from melbot.search.kernel.table import FilledTable
from tests.rules.own_rules import Jotto
from tests.search.test_brute_force import kernel_total

WITHOUT = Device.ALL ^ Device.SYMMETRY


class EvenJotto(Jotto):
    name = "even-jotto"
    swap_invariant = True


class FirstLetter(Rules):
    """Positions are not alike here, whatever it says."""

    name = "first-letter"
    swap_invariant = True

    def respond(self, query, secret):
        return str(query[0] == secret[0])


def all_words(letters, length):
    return list(map("".join, itertools.product(letters, repeat=length)))


def first_queries(words, rules, devices=Device.ALL):
    table = FilledTable(make_problem(words, rules=rules), len(words[0]))
    at = table.locate(Position(table.problem, table.length))
    ranking = Engine(Cache(0), np.zeros(1, np.int8), devices).rank(table, at, EXACT)
    return sorted(words[query] for query in table.words[ranking.queries])


def symmetric_case(seed):
    """Closed queries. The secrets are all of them, or a set that keeps some of their symmetry."""
    rng = random.Random(seed)
    queries = all_words(*rng.choice([("abc", 2), ("abcd", 2), ("ab", 3), ("abc", 3), ("ab", 4)]))
    some = rng.sample(queries, rng.randint(2, 5))
    image = rng.choice([lambda w: w[::-1], lambda w: w.translate({97: 98, 98: 97})])
    secrets = sorted({*some, *map(image, some)}) if seed % 3 or len(queries) > 16 else queries
    weights = {word: rng.choice([1, 1, 1, 5]) for word in secrets} if seed % 2 else None
    return secrets, queries, rng.choice([2, 3, 4, 6]), weights


@pytest.mark.usefixtures("few_spot_checks")
@pytest.mark.parametrize("game", [*BUILT_IN_RULES, EvenJotto()], ids=str)
def test_totals_are_those_of_brute_force_with_symmetry_on_and_off(game, brute_force, seeds):
    for seed in seeds(40):
        secrets, queries, limit, weights = symmetric_case(seed)
        weights = weights if weights and len(set(weights.values())) > 1 else None
        options = {"rules": game, "queries": queries, "max_queries": limit, "weights": weights}
        table = FilledTable(make_problem(secrets, **options), len(secrets[0]))
        (least,) = brute_force(as_rules(game), secrets, queries, limit, None, weights).values()
        assert table.images.size
        assert kernel_total(table, Device.ALL) == kernel_total(table, WITHOUT) == least, seed


@pytest.mark.parametrize("game", BUILT_IN_RULES)
def test_it_changes_no_total_beyond_the_reach_of_brute_force(game):
    table = FilledTable(make_problem(all_words("abcd", 3), rules=game), 3)
    on, off = (kernel_total(table, devices, Cache(1 << 22)) for devices in (Device.ALL, WITHOUT))
    assert on == off is not None


def test_mastermind_has_five_openers():
    codes = list(read_words("codes-4x6"))
    assert first_queries(codes, "mastermind") == ["aaaa", "aaab", "aabb", "aabc", "abcd"]
    assert first_queries(codes, "mastermind", WITHOUT) == codes


def test_a_list_that_lacks_one_word_keeps_only_the_swaps_that_spare_it():
    words = [word for word in all_words("abcd", 2) if word != "ab"]
    swaps = closed_swaps(Melbot(), words)
    assert [[words[at] for at in swap] for swap in swaps] == [
        [word.translate({99: 100, 100: 99}) for word in words]
    ]


def test_equal_counts_of_letters_do_not_pass_for_closure():
    assert not len(closed_swaps(Melbot(), ["abd", "bce", "cdf", "dea", "efb", "fac"]))


def test_rules_of_ones_own_have_symmetry_only_where_they_declare_it():
    class Changed(Wordle):
        name = "changed"

        def respond(self, query, secret):
            return super().respond(query, secret)[:1]

    words = all_words("abc", 2)
    assert first_queries(words, EvenJotto()) == ["aa", "ab"]
    assert first_queries(words, Jotto()) == first_queries(words, Changed()) == words


def test_a_false_declaration_is_refused():
    with pytest.raises(MelbotError, match="'first-letter' say that they are swap_invariant"):
        search(all_words("abc", 2), rules=FirstLetter(), exact=True)


def test_a_named_opener_need_not_be_the_first_of_its_class():
    words = all_words("abcd", 3)
    ranked = rank_openers(words, rules="mastermind", first=["aab", "dcd"], exact=True)
    total = search(words, rules="mastermind", first="dcd", exact=True).total
    assert [opener.total for opener in ranked] == [total, total]
