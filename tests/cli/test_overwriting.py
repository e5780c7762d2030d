"""A command replaces only its own kind of output, and loses neither edits nor a proof."""

from pathlib import Path

import pytest

import melbot

GAME = """from melbot import Rules
class Jotto(Rules):
    name = "jotto"
    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))
"""
# Each command line, with a name for its output.
COMMANDS = {
    "submission": "submit.py",
    "words counts.csv": "clean.txt",
    "export m.json --rules game.py:Jotto --format csv": "paths.csv",
    "compare counts.csv --lookahead 0 --no-solvers --trials 1": "table.csv",
    "fit counts.csv": "model.json",
    "search counts.csv": "model.json",
    "import rounds.csv --rules melbot": "model.json",
    "grade counts.csv --trials 1": "model.json",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("counts.csv").write_text("word,count\ncat,9\ncot,4\ndog,1\n")
    Path("rounds.csv").write_text("cat\ncat,cot\n")
    Path("game.py").write_text(GAME)
    assert command("fit", "counts.csv", "--rules=game.py:Jotto", "-o", "m.json").status == 0


def is_refused(command, line, name):
    before = Path(name).read_bytes()
    status, _, err = command(*line.split(), "-o", name)
    return (status, name in err, Path(name).read_bytes()) == (2, True, before)


@pytest.mark.parametrize(("line", "name"), COMMANDS.items())
def test_it_runs_again_until_its_output_is_edited(command, line, name):
    assert [command(*line.split(), "-o", name).status for _ in range(2)] == [0, 0]
    Path(name).write_text("# Mine.\n" + Path(name).read_text())
    assert is_refused(command, line, name)
    assert command(*line.split(), "-o", name, "--force").status == 0
    assert "Mine" not in Path(name).read_text()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("words counts.csv", "counts.csv"),
        ("words counts.csv", "game.py"),
        ("export m.json --rules game.py:Jotto --format csv", "game.py"),
        ("words counts.csv", "m.json"),
    ],
)
def test_an_input_or_another_kind_of_file_is_kept(command, line, name):
    assert is_refused(command, line, name)


def test_one_commands_output_is_not_anothers(command):
    command("words", "counts.csv", "-o", "out.txt")
    assert is_refused(command, "export m.json --rules game.py:Jotto", "out.txt")
    assert is_refused(command, "words out.txt", "out.txt")
    assert command("words", "out.txt", "--top=1", "-o", "out.txt", "--force").status == 0


def test_a_model_from_python_is_replaced_but_a_proven_one_is_not(command):
    melbot.fit(["cat", "dog"]).save("model.json")
    assert command("search", "counts.csv", "--exact", "-o", "model.json").status == 0
    assert is_refused(command, "fit counts.csv", "model.json")
    assert is_refused(command, "search english --length 5 --width 1", "model.json")


@pytest.mark.parametrize("option", ["--first dog", "--opening dog,cot"])
def test_a_proof_under_an_opening_replaces_only_its_like(command, option):
    line = f"search counts.csv --exact {option}"
    assert [command(*line.split(), "-o", "model.json").status for _ in range(2)] == [0, 0]
    assert is_refused(command, "fit counts.csv", "model.json")
    assert command("search", "counts.csv", "--exact", "-o", "model.json").status == 0
    assert is_refused(command, line, "model.json")


def test_a_proof_that_no_tree_wins_every_round_is_kept(command):
    Path("ears.txt").write_text("bear dear fear gear")
    line = "search ears.txt --max-queries 2 -o model.json"
    assert [command(*line.split()).status for _ in range(2)] == [0, 0]
    assert is_refused(command, "fit ears.txt --max-queries 2", "model.json")
    assert command("search", "ears.txt", "--exact", "-o", "model.json").status == 0


def test_a_certificate_is_no_place_for_a_model(command):
    command("search", "counts.csv", "--exact", "--certificate", "proof.json")
    assert is_refused(command, "fit counts.csv", "proof.json")


@pytest.mark.parametrize("name", ["proof.json", "proof.json.gz"])
def test_a_certificate_gives_way_only_to_one_as_strong(command, name):
    line = ["search", "english", "--length=13", "--certificate", name]
    assert command(*line, "--width=1").status == 0
    weak = Path(name).read_bytes()
    assert [command(*line, "--exact").status for _ in range(2)] == [0, 0]
    strong = Path(name).read_bytes()
    status, _, err = command(*line, "--width=1")
    assert (status, "stronger proof" in err, Path(name).read_bytes()) == (2, True, strong)
    assert command(*line, "--width=1", "--force").status == 0
    assert Path(name).read_bytes() == weak != strong
    assert not list(Path().glob(".melbot*"))
    assert "is no certificate" in command(*line[:-1], "m.json").err
