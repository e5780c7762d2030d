"""`melbot assignment`, and its files as a student and a teacher then use them."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from melbot import read_words
from tools.make_submit import COPIES

WORDS = [word for word in read_words("english") if len(word) == 5]
GAMES = '''
from __future__ import annotations
from collections import Counter
import melbot
from melbot.rules import Wordle as Base

HIDDEN = ["zebra", "quail"]
SIGNS = {}
for number in range(9):
    SIGNS[number] = "*" * number
SIGNS.update({0: "none"})

def marks(grade, reference):
    return len(HIDDEN)

class Jotto(melbot.Rules):
    """A star for each letter that the two words share."""
    name = "jotto"
    def respond(self, query, secret):
        return SIGNS[score(query, secret)]

def score(query, secret):
    return (Counter(query) & Counter(secret)).total()

class Sorted(Base):
    name, max_queries = "sorted", 9
    def respond(self, query, secret):
        return "".join(sorted(super().respond(query, secret)))
    def allows(self, query, earlier_query, response):
        return "G" in response or query[0] != earlier_query[0]

class Needy(melbot.Rules):
    name = "needy"
    def respond(self, query, secret):
        return open("signs.txt").read() * (query < secret)

if __name__ == "__main__":
    print(HIDDEN)
'''


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("public.txt").write_text("\n".join(WORDS[::4]))
    Path("more.txt").write_text("\n".join(WORDS[1::4]))
    Path("game.py").write_text(GAMES)


@pytest.mark.parametrize(
    "game",
    [
        "public.txt",
        "public.txt --rules game.py:Sorted --queries more.txt",
        *(
            pytest.param(game, marks=pytest.mark.slow)
            for game in [
                "public.txt --queries more.txt --max-queries 6",
                "public.txt --rules wordle --queries more.txt",
                "public.txt --rules wordle-hard --max-queries 5",
                "public.txt --rules wordle-ultra",
                "codes-3x6 --rules mastermind",
                "public.txt --rules game.py:Jotto",
            ]
        ),
    ],
)
def test_both_files_are_graded_by_the_kits_own_command(command, monkeypatch, game):
    assert command("assignment", *game.split(), "-o", "kit", "--solution", "ours.py").status == 0
    fitted = json.loads(command("fit", *game.split(), "--json").out)
    monkeypatch.chdir("kit")
    [line] = re.findall(r"^melbot (.*)", Path("README.md").read_text(), re.M)
    status, out, _ = command(*shlex.split(line), "../ours.py", "--trials=1", "--json")
    starter, solution = map(json.loads, out.splitlines())
    assert (status, starter["warnings"], solution["warnings"]) == (0, [], [])
    assert starter["secrets"] == fitted["secrets"] and starter["win_rate"] > 0.6
    assert len(solution["lost"]) <= len(fitted["lost"])
    assert solution["total"] <= 1.02 * fitted["total"]


@pytest.mark.parametrize("rules", ["wordle-hard", "game.py:Sorted"])
def test_the_starter_needs_no_melbot(command, rules):
    command("assignment", "public.txt", "--rules", rules, "-o", "kit")
    code = "import sys; sys.modules['melbot'] = None; import submit; submit.my_fit(['ab', 'ba'])"
    subprocess.run([sys.executable, "-c", code], cwd="kit", check=True)


def test_the_kit_holds_the_rules_and_nothing_else_of_their_file(command):
    command("assignment", "public.txt", "--rules", "game.py:Jotto", "--time-limit=9", "-o", "kit")
    texts = {file.name: file.read_text() for file in Path("kit").iterdir()}
    assert set(texts) == {"README.md", "submit.py", "rules.py", "words.txt"}
    assert not re.search("zebra|def marks|Sorted", "".join(texts.values()))
    assert texts["words.txt"].split() == WORDS[::4]
    statement = texts["README.md"]
    assert "A star for each letter" in statement and "--time-limit 9 " in statement
    *turns, (secret, _) = re.findall(r"^([a-z]{5})  (\S+)$", statement, re.M)
    assert f"whose secret is {secret}" in statement and turns
    for query, response in turns:
        shared = sum(min(query.count(letter), secret.count(letter)) for letter in set(query))
        assert response == ("*" * shared or "none")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--solution kit/ours.py", "students would get the solution"),
        ("--solution game.py", "game.py"),
        ("--weighted", "cannot be --weighted"),
        ("--rules game.py:Needy", "must stand in one file"),
    ],
)
def test_a_refusal_writes_nothing(command, flags, message):
    Path("signs.txt").write_text("<")
    status, _, err = command("assignment", "public.txt", "-o", "kit", *flags.split())
    assert (status, message in err, Path("kit").exists()) == (2, True, False)
    assert Path("game.py").read_text() == GAMES


def test_an_edited_kit_is_kept(command):
    line = "assignment", "public.txt", "-o", "kit"
    assert command(*line).status == command(*line).status == 0
    Path("kit/README.md").write_text("Due on Friday.")
    assert command(*line).status == 2
    assert Path("kit/README.md").read_text() == "Due on Friday."


@pytest.mark.parametrize(("copy", "source"), COPIES.items())
def test_the_copies_in_eval_are_current(project, copy, source):
    assert (project / copy).read_bytes() == (project / source).read_bytes(), "run make submit"
