import hashlib
import json

import pytest

from melbot.cli import verify

RULES = """
from melbot import Rules

class Strict(Rules):
    name = "strict"

    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))

    def allows(self, query, earlier_query, response):
        return response == "0" or bool(set(query) & set(earlier_query))

class Other(Strict):
    def respond(self, query, secret):
        return str(sum(map(str.__eq__, query, secret)))
"""


def test_it_says_what_has_been_shown(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json.gz")
    lines = sorted((folder / "words.txt").read_bytes().split())
    digest = hashlib.sha256(b"\n".join(lines) + b"\n").hexdigest()[:16]
    assert melbot("verify proof.json.gz --words words.txt").out == (
        f"In melbot with 6 secrets (SHA-256 {digest}), 6 queries (SHA-256 {digest}), every tree "
        "that wins every round within 15 has a total of at least 12, and the tree given has 12, "
        "so it is optimal.\n"
    )
    shown = json.loads(melbot("verify proof.json.gz --json").out)
    figures = [shown[key] for key in ("total", "lower_bound", "proven", "impossible")]
    assert figures == [12, 12, True, False]


@pytest.mark.parametrize(
    ("searched", "verified", "said"),
    [
        ("words.txt --length 4", "--words words.txt --length 4", ""),
        ("words.txt --length 4", "--words words.txt", "such as 'abler'; for one length, add"),
        ("words.txt", "--words more.txt", "other secrets: it lacks 1 of yours, such as 'fast'"),
        ("words.txt", "--queries more.txt", "other queries: it lacks 1 of yours"),
        ("words.txt --queries more.txt", "--words words.txt --queries more.txt", ""),
        ("words.txt --queries more.txt", "--queries words.txt", "it has 1 more, such as 'fast'"),
        ("counts.csv --weighted", "--words counts.csv --weighted", ""),
        ("counts.csv", "--words counts.csv --weighted", "other weights"),
        ("words.txt", "--rules wordle", "about 'melbot': give those --rules"),
        ("words.txt", "--max-queries 6", "another limit: 15"),
        ("words.txt", "--weighted", "give that too"),
        ("words.txt", "--jobs 0", "jobs must be"),
    ],
)
def test_it_confirms_that_the_proof_is_about_your_game(melbot, folder, searched, verified, said):
    (folder / "more.txt").write_text("bear\nfast\n")
    (folder / "counts.csv").write_text("bear,3\nfear,0.5\ndear,1\n")
    melbot(f"search {searched} --exact --certificate proof.json")
    status, out, err = melbot(f"verify proof.json {verified}")
    assert (status != 0, "so it is optimal" in out) == (bool(said), not said)
    assert said in err


def test_a_game_of_ones_own_needs_its_rules_and_several_jobs_agree(melbot, folder, monkeypatch):
    (folder / "own.py").write_text(RULES)
    melbot("search words.txt --length 4 --rules own.py:Strict --exact --certificate proof.json")
    assert "about 'strict': give those --rules" in melbot("verify proof.json").err
    assert melbot("verify proof.json --rules own.py:Other").status
    file = json.loads((folder / "proof.json").read_text())
    bound, *rest = file["claims"][-1]
    file["claims"] = [[bound, *rest]] * 3 + [[bound + 1, *rest]] * 2
    (folder / "false.json").write_text(json.dumps(file))
    monkeypatch.setattr(verify, "STEPS_AT_ONCE", 1)
    assert "so it is optimal" in melbot("verify proof.json --rules own.py:Strict").out
    status, out, err = melbot("verify false.json --rules own.py:Strict --jobs 2")
    assert (status, out, "false.json: claim 3, that" in err) == (2, "", True)


def test_a_bound_below_the_tree_is_called_no_proof(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json")
    assert melbot("verify proof.json").err == ""
    file = json.loads((folder / "proof.json").read_text())
    file["lengths"]["4"]["bound"] -= 1
    (folder / "weaker.json").write_text(json.dumps(file))
    status, out, err = melbot("verify weaker.json")
    assert (status, "at least 11" in out, "not proven optimal" in err) == (0, True, True)


def test_a_compressed_certificate_under_a_plain_name_is_told_its_ending(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json.gz")
    (folder / "proof.json.gz").rename(folder / "proof.json")
    assert "must end in .gz" in melbot("verify proof.json").err


def test_what_is_no_certificate_is_refused(melbot):
    assert "no certificate" in melbot("verify model.json").err
    assert "cannot read" in melbot("verify missing.json").err


@pytest.mark.parametrize("more", ["words.txt", "same.json -o same.json"])
def test_a_certificate_overwrites_nothing_of_the_search(melbot, more):
    assert "cannot write" in melbot(f"search words.txt --certificate {more}").err


def test_the_sentence_names_a_repeated_turn_each_time(command, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat\ncat\nhat\ndog\n")
    turns, proof = ["--after", "dog=___"] * 2, tmp_path / "proof.json"
    command("search", words, *turns, "--max-queries", 4, "--exact", "--certificate", proof)
    assert "after dog=___, after dog=___, no tree wins" in command("verify", proof).out
