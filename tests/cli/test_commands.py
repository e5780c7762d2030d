"""fit, evaluate, export, import, submission and words."""

import json
import re
import shutil

import pytest

from melbot import __version__, evaluate, export, fit, load, make_submission, read_words
from melbot.cli.app import COMMANDS


@pytest.mark.parametrize("name", ["", "fit", "evaluate", "export", "import", "submission", "words"])
def test_help_has_examples(melbot, name):
    status, out, _ = melbot(f"{name} --help")
    assert status == 0
    assert f"melbot {name}" in out.partition("Examples")[2]


@pytest.mark.parametrize(
    "name", [each.__name__.rstrip("_") for some in COMMANDS.values() for each in some]
)
def test_help_shows_no_value_for_a_flag(melbot, name):
    lines = melbot(f"{name} --help").out.splitlines()
    assert [line for line in lines if "<bool>" in line] == []


def test_version(melbot):
    assert melbot("--version") == (0, f"melbot {__version__}\n", "")


def test_fit_prints_what_evaluate_prints(melbot):
    fitted = melbot("fit words.txt -o new.json")
    assert fitted == melbot("evaluate new.json")
    for label in ("Training time", "Pickle size", "Average queries", "Win rate", "Worst", "Spread"):
        assert label in fitted.out


def test_every_option_reaches_the_learner(melbot):
    options = "--criterion groups --lookahead full --width 3 --balance 0.5 --max-queries 9"
    game = "--rules wordle-hard --length 4 --queries - --first BIRD"
    assert melbot(f"fit words.txt {game} {options} -o new.json", "bird").status == 0
    model = load("new.json")
    assert (model.rules.name, model.path("fear")[0]) == ("wordle-hard", "bird")
    assert list(model.settings.values()) == ["fit", "groups", "full", 3, 0.5, 9, "bird"]


@pytest.mark.parametrize(("rules", "secrets"), [("melbot", 5500), ("wordle", 1923)])
def test_the_built_in_lists_are_the_default(melbot, rules, secrets):
    figures = json.loads(melbot(f"fit --rules {rules} --lookahead 0 --json").out)
    assert (figures["rules"], figures["secrets"], figures["lost"]) == (rules, secrets, [])


def test_a_stand_in_for_the_first_query_gets_a_notice(melbot):
    assert melbot("fit words.txt --first ABLER").err == (
        "note: words of 4 letters open with able, not abler: it gets the same responses, "
        "and can win\n"
    )
    assert melbot("fit words.txt --first able").err == ""


def test_lost_rounds_are_reported_and_are_no_failure(melbot):
    status, out, _ = melbot("fit - --max-queries 2", "bear dear fear")
    assert status == 0
    assert "Lost words       fear" in out
    assert "?ear has 3 words" in out


def test_commands_pipe_into_each_other(melbot):
    words = melbot("words -", "Cat\r\nDOG\r\ncot\r\ncat")
    model = melbot("fit - -o -", words.out)
    tree = melbot("export - --format tree", model.out)
    imported = melbot("import - --rules melbot -o -", tree.out)
    assert "duplicate" in words.err
    assert "Win rate" in model.err
    assert json.loads(melbot("evaluate - --json", imported.out).out)["total"] == 5


@pytest.mark.parametrize(
    ("arguments", "format"),
    [("a.TXT", "text"), ("a.gv", "dot"), ("a", "csv"), ("a.csv --format tree", "tree")],
)
def test_export_goes_by_the_option_and_then_by_the_name(melbot, folder, arguments, format):
    assert melbot(f"export model.json -o {arguments}") == (0, "", "")
    assert (folder / arguments.split()[0]).read_text("utf-8-sig") == export(
        load("model.json"), format
    )


def test_import_shows_what_it_skipped(melbot):
    status, _, err = melbot("import - --rules melbot", "My title\ncat,cat")
    assert (status, err[:44]) == (0, "note: standard input, line 1: skipped 'My ti")


def test_submission(melbot):
    out = melbot("submission --lookahead full --width 8").out
    assert out == make_submission(lookahead="full", width=8)


def test_words(melbot):
    table = "word,count\nniño,5\nel,90\nárbol,7\nx1y2,50\ncasa,1\n"
    run = melbot("words - --length 4-5 --top 2 --fold-accents --skip-invalid", table)
    assert (run.status, run.out) == (0, "arbol\nnino\n")


def test_wordle_of_another_length_says_where_its_secrets_come_from(melbot):
    assert "from english" in melbot("fit --rules wordle --length 12").err
    assert melbot("fit english --rules wordle --length 12").err == ""


def test_solve_follows_a_saved_model(melbot):
    melbot("fit words.txt --rules wordle-hard --length 4 --first café -o hard.json")
    asked = re.findall(r"^ \d  (\w+)", melbot("solve fear --model hard.json").out, re.M)
    assert asked == load("hard.json").path("fear") and asked[0] == "café"


def test_a_search_that_proves_nothing_points_to_exact(melbot):
    assert "--exact" in melbot("search --length 5 --width 1").out
    assert "--exact" not in melbot("search words.txt --exact").out


def test_a_criterion_of_ones_own(melbot, folder):
    (folder / "own.py").write_text("def worst(sizes): return len(sizes)")
    options = "--length 9 --lookahead 0 --criterion own.py:worst --json"
    own = fit(read_words("english"), length=9, lookahead=0, criterion=len)
    total = json.loads(melbot(f"fit {options}").out)["total"]
    assert total == evaluate(own).total
    assert json.loads(melbot(f"compare {options} --trials 1").out)["rows"][0]["total"] == total
    assert "cannot be baked" in melbot("submission --criterion own.py:worst").err


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def score(sizes):\n    return 1 / 0", "own.py, line 2: ZeroDivisionError"),
        ("def score(): pass", "must take one argument"),
        ("score = 1", "no function named 'score'"),
        ("def score(", "cannot use own.py"),
    ],
)
def test_a_mistake_in_an_own_criterion_is_named(melbot, folder, source, message):
    (folder / "own.py").write_text(source)
    status, _, err = melbot("fit words.txt --criterion own.py:score")
    assert status == 2 and message in err


def test_a_game_of_ones_own(melbot, project):
    shutil.copy(project / "tests/rules/own_rules.py", "own.py")
    assert melbot("fit words.txt --rules own.py:Jotto -o own.json").status == 0
    assert "--rules FILE.py:CLASS" in melbot("evaluate own.json").err
    paths = melbot("export own.json --rules own.py:Jotto").out
    assert json.loads(melbot("import - --rules own.py:Jotto --json", paths).out)["win_rate"] == 1


@pytest.mark.parametrize("mistake", ["1 / 0", "open('missing')"])
def test_a_mistake_in_own_rules_is_traced_to_its_line(melbot, folder, mistake):
    (folder / "own.py").write_text(
        "from melbot import Rules\nclass Game(Rules):\n    name = 'game'\n"
        f"    def respond(self, query, secret): return {mistake}"
    )
    status, _, err = melbot("fit words.txt --rules own.py:Game")
    assert (status, err[:22]) == (2, "error: own.py, line 4:")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit missing.txt", "cannot read missing.txt"),
        ("fit .", "cannot read ."),
        ("fit -", "standard input"),
        ("fit - --queries -", "only one of the files"),
        ("import - --rules melbot --queries -", "only one of the files"),
        ("fit words.txt --rules wordle", "--length N"),
        ("fit words.txt --rules chess", "--rules must be melbot, wordle, wordle-hard, "),
        ("fit words.txt --rules missing.py:Game", "missing.py"),
        ("fit words.txt --lookahead far", "lookahead must be"),
        ("fit words.txt --width many", "--width"),
        ("fit words.txt --first \x1b[2J[/bold]", "[/bold]' is not among"),
        ("fit words.txt -o nowhere/model.json", "its folder does not exist"),
        ("fit words.txt -o ./words.txt", "it is also an input"),
        ("export model.json -o model.json", "it is also an input"),
        ("import words.txt --rules melbot -o words.txt", "it is also an input"),
        ("evaluate words.txt", "not a model file"),
        ("evaluate \x1b[2J", "\\x1b[2J"),
        ("import model.json --rules melbot", "model.json is a model already"),
        ("submission --balance -1", "balance must be"),
        ("submission -o /", "it is a folder"),
        ("words words.txt --length five", "--length must be"),
        ("export model.json -o tree.png", "melbot.explore draws pictures"),
        ("export model.json -o paths.xlsx", "or give --format"),
        ("compare words.txt -o table.html", "end its name in .txt, .csv, .md, .tex, .json"),
        ("fit words.txt -o submit.py", "`melbot submission` writes"),
        ("search words.txt -o best.CSV", "`melbot export` turns"),
        ("import words.txt --rules melbot -o model.pkl", "a model file is JSON"),
        ("fit words.txt --criterion missing.py:score", "cannot use missing.py"),
        ("fit words.txt --criterion own.py", "own.py:FUNCTION"),
        ("solve --model model.json --length 4", "a model has its own"),
        ("solve --model model.json --solver frequency", "a model has its own"),
        ("fix", "No such command"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(melbot, folder, line, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, out, err = melbot(line)
    assert (status, out) == (2, "")
    assert message in err
    assert "\x1b[2J" not in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_queries_that_the_rules_cannot_use_are_pointed_out(melbot, folder):
    (folder / "four.txt").write_text("bear\ndear\nfear\n")
    unused = "words.txt: left out 1 word of other lengths"
    assert unused in melbot("fit four.txt --queries words.txt --rules wordle").err
    assert unused not in melbot("fit four.txt --queries words.txt").err
