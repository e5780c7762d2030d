"""Deciding whether a position can be won, against plain brute force."""

import itertools
import random
import sys
import zlib
from functools import cache

import numpy as np
import pytest

from melbot import Rules, read_words
from melbot.problem import Position, make_problem
from melbot.rules.built_in import as_rules
from melbot.search import search
from melbot.search.kernel.engine import Stopped
from melbot.search.kernel.table import FilledTable
from melbot.search.kernel.winning import traps
from melbot.search.kernel.winning.decider import Decider
from melbot.search.kernel.winning.descent import first_winner
from melbot.search.kernel.winning.state import Shortcut
from tests.search.test_brute_force import GAMES

SHORTCUTS = [Shortcut.ALL, 0] + [Shortcut.ALL ^ one for one in Shortcut if one != Shortcut.ALL]
# No tree wins every round here, and no quick bound shows it.
TIGHT = {
    "words": [word for word in read_words("english") if len(word) == 4][::3],
    "rules": "wordle-hard",
    "max_queries": 4,
    "exact": True,
    "width": 1,
}


class Coin(Rules):
    """A few responses, as if drawn by lot. A secret shares its own with other words."""

    def __init__(self, sides):
        self.name, self._sides = f"coin-{sides}", sides

    def respond(self, query, secret):
        return str(zlib.crc32(f"{secret} {query}".encode()) // 7 % self._sides)


class StrictCoin(Coin):
    """Each turn also forbids half of the words that it has ruled out."""

    def allows(self, query, earlier_query, response):
        could_be_secret = self.respond(earlier_query, query) == response
        return could_be_secret or zlib.crc32(f"{query}{earlier_query}".encode()) // 7 % 2 == 0


MADE_UP = {"two": Coin(2), "three": Coin(3), "strict-two": StrictCoin(2), "strict": StrictCoin(3)}


@pytest.fixture
def tight_case(own_rules, random_words, few_spot_checks):
    """Rules, secrets and queries for which the limit that can just be met is 3 to 6."""

    def make(game, seed):
        rng = random.Random(seed)
        rules = MADE_UP.get(game) or own_rules.get(game) or as_rules(game)
        secrets = random_words(seed, rng.randint(6, 18), (3,), "abcdefg"[: rng.randint(3, 7)])
        if game not in MADE_UP:
            family = {letter + secrets[0][1:] for letter in "abcdefgh"[: rng.randint(3, 8)]}
            secrets = sorted(family.union(secrets))
        return rules, secrets, random_words(-seed - 1, rng.randint(1, 6), (3,), "abcdefgh")

    return make


class Oracle:
    """Tries every legal query, straight from the rules."""

    def __init__(self, rules):
        self._respond, self._allows = cache(rules.respond), cache(rules.allows)
        self.can_win, self._after = cache(self.can_win), cache(self._after)

    def can_win(self, candidates, legal, left):
        if len(candidates) == 1 or not left:
            return left > 0
        return any(self.wins_with(query, candidates, legal, left) for query in legal)

    def wins_with(self, query, candidates, legal, left):
        groups = {}
        for secret in candidates:
            if secret != query:
                groups.setdefault(self._respond(query, secret), []).append(secret)
        return all(
            self.can_win(tuple(group), self._after(legal, query, response), left - 1)
            for response, group in groups.items()
        )

    def _after(self, legal, query, response):
        return tuple(word for word in legal if self._allows(word, query, response))


def decider(shortcuts=Shortcut.ALL, most_bytes=1 << 16):
    return Decider(most_bytes, np.zeros(1, np.int8), shortcuts)


def winning_words(decider, table, position, left, **options):
    words = [table.problem.queries[query] for query in table.words]
    at = table.locate(position)._replace(left=left)
    rest, found = np.array([words.index(word) for word in position.legal_queries]), []
    while len(rest := rest[decider.losers(table, at, rest, **options) :]):
        found.append(words[rest[0]])
        rest = rest[1:]
    return found


def table_for(rules, secrets, queries=None):
    problem = make_problem(secrets, rules=rules, queries=queries, max_queries=7)
    return FilledTable(problem, len(secrets[0]), tuple(range(len(problem.queries))))


def stored_traps(decider, table):
    """The members, the legal queries and the queries left of each."""
    state, words = decider._state, np.array(table.problem.queries)[table.words]
    for left, secret in np.argwhere(state.latest).tolist():
        trap = state.latest[left, secret]
        while trap:
            earlier, size, hint_count = state.traps[trap : trap + traps.HEADER]
            members, hints = np.split(
                state.traps[trap + traps.HEADER :][: size + hint_count], [size]
            )
            legal = np.bitwise_and.reduce([state.everything, *state.kept[hints]])
            columns = np.flatnonzero(legal[:, None] >> np.arange(64) & 1)
            yield tuple(words[members].tolist()), tuple(words[columns].tolist()), left
            trap = earlier


@pytest.mark.parametrize("game", [*GAMES, *MADE_UP])
def test_each_shortcut_leaves_every_verdict_alone(game, tight_case):
    divided = 0
    for seed in range(4):
        rules, secrets, queries = tight_case(game, seed)
        table, oracle = table_for(rules, secrets, queries), Oracle(rules)
        # Each keeps its traps from one position to the next. The last has hardly any room for them.
        deciders = [*map(decider, SHORTCUTS), decider(most_bytes=0)]
        start = Position(table.problem, table.length)
        later = [*start.split(secrets[-1]).values(), *start.split(queries[0]).values()]
        later = sorted(later, key=lambda position: len(position.candidates))[-2:]
        for position, left in itertools.product([*later, start], range(1, 6)):
            node = tuple(position.candidates), tuple(position.legal_queries), left
            expected = [query for query in node[1] if oracle.wins_with(query, *node)]
            found = [winning_words(one, table, position, left) for one in deciders]
            assert found == [expected] * len(deciders), seed
            divided += left > 2 and 0 < len(expected) < len(node[1])
        assert not any(oracle.can_win(*trap) for trap in stored_traps(deciders[0], table)), seed
    assert divided


@pytest.mark.parametrize("game", ["wordle", "wordle-hard", "wordle-ultra"])
def test_the_shortcuts_agree_where_queries_fill_several_blocks(game, random_words):
    table = table_for(game, random_words(0, 150, (4,), "abcdefghijkl"))
    start = Position(table.problem, table.length)
    deciders = [decider(shortcuts, 1 << 20) for shortcuts in SHORTCUTS if shortcuts]
    for left in itertools.count(2):
        first, *others = (winning_words(one, table, start, left) for one in deciders)
        assert others == [first] * len(others)
        if first:
            break
    job = {"rules": game, "max_queries": left, "exact": True, "jobs": 1}
    assert not search(start.candidates, **job, first=first[-1]).lost
    assert search(start.candidates, **job | {"max_queries": left - 1}).impossible


@pytest.mark.parametrize("game", ["wordle", "wordle-hard", "strict"])
def test_a_look_at_the_small_groups_drops_no_winner_and_spoils_no_later_verdict(game, tight_case):
    dropped = spared = 0
    for seed, left in itertools.product(range(10), (3, 4)):
        table, shared = table_for(*tight_case(game, seed)), decider()
        start = Position(table.problem, table.length)
        passed = winning_words(shared, table, start, left, largest=4)
        winning = winning_words(decider(), table, start, left)
        assert set(passed) >= set(winning) and winning_words(shared, table, start, left) == winning
        dropped += len(start.legal_queries) - len(passed)
        spared += len(passed) - len(winning)
    assert dropped and spared


def test_a_stop_gives_no_verdict(tight_case):
    table = table_for(*tight_case("wordle", 0))
    stopped = Decider(1 << 16, np.ones(1, np.int8))
    with pytest.raises(Stopped):
        winning_words(stopped, table, Position(table.problem, table.length), 3)


@pytest.mark.slow
def test_public_numba_gives_the_same_verdicts(monkeypatch):
    def verdicts():
        table = table_for(TIGHT["rules"], TIGHT["words"])
        start = Position(table.problem, table.length)
        return [winning_words(decider(), table, start, left) for left in (4, 5)]

    expected = verdicts()
    monkeypatch.setitem(sys.modules, "melbot.search.kernel.unit", None)
    monkeypatch.setattr(first_winner, "_quick", None)
    monkeypatch.setattr(first_winner, "_public", None)
    with pytest.warns(UserWarning, match="the quick way .* slower"):
        assert verdicts() == expected and expected[1]
