"""Grading under other rules, against a plain simulation of each game."""

import json
from pathlib import Path

import pytest

import melbot
from melbot import Rules
from melbot.evaluation import grade, referee
from melbot.explore import compare
from melbot.rules import HardWordle, Mastermind, Wordle

SECRETS = ["pear", "bear", "wear", "tile", "time", "bean"]
OTHERS = ["womb", "blip"]
# It opens with the last word that it may ask, and then asks the first candidate.
PLAYER = """
{respond}

class Node:
    is_leaf = False
    def __init__(self, queries, candidates, index=None):
        self.queries, self.candidates, self.index = queries, candidates, index
    def get_query(self):
        return self.index
    def get_child(self, response):
        if self.index is None:
            assert response == "_ _ _ _"
            return Node(self.queries, self.candidates, len(self.queries) - 1)
        query = self.queries[self.index]
        left = [w for w in self.candidates if w != query and respond(query, w) == response]
        return Node(self.queries, left, self.queries.index(left[0]))

class Tree:
    pass

def my_fit(words, queries):
    assert queries[:len(words)] == words
    tree = Tree()
    tree.root = Node(queries, words)
    return tree
"""
JOTTO = """
from melbot import Rules
print("loaded")
with open("limit.txt") as file:
    LIMIT = int(file.read())

class Jotto(Rules):
    name, max_queries = "jotto", LIMIT
    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))
"""


def shared_letters(query, secret):
    return str(len(set(query) & set(secret)))


def simulate(respond, opener):
    """The queries that `PLAYER` needs for each secret."""
    counts = []
    for secret in SECRETS:
        left, query, count = SECRETS, opener, 1
        while query != secret:
            left = [w for w in left if w != query and respond(query, w) == respond(query, secret)]
            query, count = left[0], count + 1
        counts.append(count)
    return counts


@pytest.fixture
def player(tmp_path, monkeypatch):
    """Write `PLAYER` for a game, in a folder that holds the lists."""
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("\n".join(SECRETS))
    Path("more.txt").write_text("\n".join([*OTHERS, "pear"]))

    def write(respond):
        table = {(q, s): respond(q, s) for q in SECRETS + OTHERS for s in SECRETS}
        Path("mine.py").write_text(PLAYER.format(respond=f"respond = lambda *pair: {table}[pair]"))
        return "mine.py"

    return write


@pytest.mark.parametrize("course", [False, True])
@pytest.mark.parametrize("rules", [Wordle(), Mastermind()])
def test_built_in_games_are_played_on_the_longer_list(player, rules, course):
    terms = {"rules": rules.name, "queries": OTHERS, "trials": 1, "course": course}
    result = grade(player(rules.respond), SECRETS, **terms)
    assert [played.queries for played in result.trials[0].rounds] == simulate(rules.respond, "womb")
    assert result.warnings == ()


def test_rules_that_no_other_process_can_import_are_played(player):
    class Jotto(Rules):
        name = "jotto"

        def respond(self, query, secret):
            return shared_letters(query, secret)

    path, total = player(shared_letters), sum(simulate(shared_letters, "bean"))
    assert grade(path, SECRETS, rules=Jotto(), trials=1).figures.total == total


def test_a_file_of_rules_serves_the_grade_the_model_and_the_comparison(player, command):
    Path("game.py").write_text(JOTTO)
    Path("limit.txt").write_text("3")
    line = ["words.txt", "--rules=game.py:Jotto", "--queries=more.txt", "--trials=1", "--json"]
    line += ["--submit", player(shared_letters)]
    counts = simulate(shared_letters, "womb")
    expected = sum(min(count, 3) for count in counts), sum(count > 3 for count in counts)
    assert expected[1]

    def figures(*arguments):
        report = json.loads(command(*arguments).out.splitlines()[-1])
        report = report.get("rows", [report])[-1]
        assert not report.get("warnings")
        return report["total"], len(report["lost"])

    assert figures("grade", *line, "-o", "model.json") == expected
    assert figures("evaluate", "model.json", "--rules=game.py:Jotto", "--json") == expected
    assert figures("compare", *line, "--lookahead=0", "--no-solvers") == expected


def test_a_fault_of_the_rules_is_not_blamed_on_the_student(player, command):
    Path("limit.txt").write_text("9")
    line = ["grade", "words.txt", "--rules=game.py:Jotto", "--submit", player(shared_letters)]
    Path("game.py").write_text(JOTTO.replace("return", "1 / (secret != 'tile'); return"))
    assert "the rules failed at game.py, line 10: ZeroDivisionError" in command(*line).out
    Path("game.py").write_text(JOTTO.replace("return", "1 / 0; return"))
    status, _, err = command(*line)
    assert (status, "game.py, line 10: ZeroDivisionError" in err) == (2, True)


def test_an_illegal_query_forfeits_in_the_grade_and_in_the_model(player, submission, command):
    line = ["words.txt", "--rules=wordle-hard", "--trials=1", "--json", "-o", "model.json"]
    report = json.loads(command("grade", *line, "--submit", submission()).out)
    # The list is asked in order. For bean, bear shows a green b, which wear then lacks.
    assert (report["lost"], report["total"]) == (["bean"], 1 + 2 + 3 + 4 + 5 + 6)
    model = melbot.load("model.json")
    saved = melbot.evaluate(model)
    assert (model.rules.name, saved.lost, saved.total) == ("wordle-hard", ["bean"], 21)
    assert model.path("bean") == ["pear", "bear"]


def test_import_tree_follows_the_rules():
    tree = melbot.fit(SECRETS, rules="wordle", queries=OTHERS, first="blip")
    model = melbot.import_tree(tree, SECRETS, rules="wordle-hard", queries=tree.queries)
    played = referee(tree, model.secrets, rules=HardWordle(), queries=tree.queries)
    assert (model.max_queries, melbot.evaluate(model).rounds) == (6, played.rounds)


def test_without_the_parameter_only_secrets_can_be_asked(submission):
    result = grade(submission(), SECRETS, queries=OTHERS, options={"first": 6}, trials=1)
    assert (result.figures.win_rate, result.figures.worst) == (0, 15)
    assert "not the 2 other allowed words, since my_fit has no parameter" in result.warnings[0]


def test_changing_the_queries_fails_only_the_strict_grade(player):
    path = Path(player(Wordle().respond))
    path.write_text(path.read_text().replace("assert queries[", "queries.sort() #"))
    terms = {"rules": "wordle", "queries": ["blip"], "trials": 1}
    assert "changed the list of queries" in grade(path, SECRETS, **terms).error
    total = grade(path, SECRETS, course=True, **terms).figures.total
    assert total == sum(simulate(Wordle().respond, "wear"))


def test_in_the_course_a_prefix_wins_only_at_melbot(submission, words):
    class Blind(Rules):
        name = "blind"

        def respond(self, query, secret):
            return "?"

    assert grade(submission(), words, rules=Blind(), course=True, trials=1).figures.total == 10


def test_a_game_brings_its_own_lists(submission, command):
    out = command("grade", "--rules=mastermind", "--trials=1", "--submit", submission()).out
    assert "codes-4x6 (1,296 words)" in out
    assert "mastermind, at most 10 queries a round" in out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rules=chess"], "--rules must be melbot"),
        (["--rules=mastermind"], "cannot play mastermind: give --submit"),
        (["english", "--rules=wordle"], "choose one with --length"),
        (["-", "--queries=-"], "only one of the files"),
    ],
)
def test_a_game_that_cannot_be_set_is_refused(command, flags, message):
    status, out, err = command("grade", *flags)
    assert (status, out, message in err) == (2, "", True)


def test_a_comparison_opens_zips(player, write_zip, command):
    source = Path(player(Wordle().respond)).read_bytes()
    write_zip("class/ann/final.zip", {"submit.py": source}, "abc")
    Path("keys.csv").write_text("ann,abc\n")
    line = ["words.txt", "--rules=wordle", "--lookahead=0", "--no-solvers", "--trials=1", "--json"]
    out = command("compare", *line, "--submit=class", "--passwords=keys.csv").out
    assert json.loads(out)["rows"][-1]["total"] == sum(simulate(Wordle().respond, "bean"))
    wrong = compare(SECRETS, lookahead=0, solvers=False, submit="class", passwords={"ann": "x"})
    assert "password" in wrong.rows[-1].error
