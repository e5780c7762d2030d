import hashlib
import json

import pytest

from melbot import fit
from melbot.search.proof import checking
from melbot.words import read_words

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
        (
            "words.txt --length 4",
            "--words words.txt",
            "other secrets (--words, --length): it lacks",
        ),
        ("words.txt", "--words more.txt", "it lacks 1 of yours, such as 'fast'"),
        (
            "more.txt",
            "--words longer.txt --length 4",
            "other queries (--words, --queries): it lacks",
        ),
        ("words.txt --queries more.txt", "--words words.txt --queries more.txt", ""),
        ("words.txt --queries more.txt", "--words words.txt", "it has 1 more, such as 'fast'"),
        ("counts.csv --weighted", "--words counts.csv --weighted", ""),
        ("counts.csv --weighted", "--words counts.csv", "other weights"),
        ("counts.csv", "--words counts.csv --weighted", "other weights"),
        ("words.txt", "--rules wordle", "about 'melbot': give those --rules"),
        ("more.txt --rules wordle", "--words more.txt", "other rules (--rules): it has wordle"),
        ("words.txt", "--words words.txt --max-queries 6", "limit (--max-queries): it has 15"),
        ("words.txt --max-queries 6", "--words words.txt", "it has 6, and your problem has 15"),
        ("words.txt --first bear", "--words words.txt", "another opening"),
        ("words.txt --first bear", "--words words.txt --opening bear", ""),
        ("words.txt", "--words words.txt --first bear", "it has none, and your problem has bear"),
        ("more.txt --after bear=____", "--words more.txt", "other earlier turns"),
        ("more.txt --after bear=____", "--words more.txt --after bear=____", ""),
        # After that turn, bear is no candidate, and so does not stand in for the opener.
        (
            "stems.txt --after bear=_ear --first bears",
            "--words stems.txt --after bear=_ear --first bears",
            "",
        ),
        ("words.txt", "--jobs 0", "jobs must be"),
        ("words.txt -o m.json", "--model m.json", ""),
        ("counts.csv --weighted --first dear -o m.json", "--model m.json", ""),
        ("more.txt --after bear=____ -o m.json", "--model m.json", ""),
        ("more.txt", "--model model.json", "other secrets"),
        ("words.txt --first bear", "--model model.json", "another opening"),
        ("words.txt", "--model model.json --length 4", "no other flags"),
    ],
)
def test_it_confirms_that_the_proof_is_about_your_game(melbot, folder, searched, verified, said):
    (folder / "more.txt").write_text("bear\nfast\n")
    (folder / "stems.txt").write_text("bear\nbears\nfear\nsear\n")
    (folder / "longer.txt").write_text("bear\nfast\nfeast\n")
    (folder / "counts.csv").write_text("bear,3\nfear,0.5\ndear,1\n")
    melbot(f"search {searched} --exact --certificate proof.json")
    status, out, err = melbot(f"verify proof.json {verified}")
    assert (status != 0, "so it is optimal" in out) == (bool(said), not said)
    assert said in err


def test_no_weight_is_so_large_that_it_hides_a_worse_model(melbot, folder):
    weights = {"bat": 10**15, "cat": 5, "hat": 1}
    (folder / "counts.csv").write_text("".join(f"{w},{n}\n" for w, n in weights.items()))
    melbot("search counts.csv --weighted --exact --certificate proof.json -o best.json")
    assert melbot("verify proof.json --model best.json").err.count("the model totals") == 0
    proof = json.loads((folder / "proof.json").read_text())
    own = proof["lengths"]["3"]
    own["tree"][1] = ["hat", ["cat"]] if own["tree"][1][0] == "cat" else ["cat", ["hat"]]
    (folder / "other.json").write_text(json.dumps(proof))
    assert "but the model totals" in melbot("verify other.json --model best.json").err


def test_a_model_with_another_total_is_refused(melbot):
    melbot("search words.txt --exact --certificate proof.json")
    model = fit(read_words("words.txt"), first="abler")
    model.settings["first"] = None
    model.save("worse.json")
    assert "but the model totals" in melbot("verify proof.json --model worse.json").err


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"tree":["', '"tree":["zzzzz","', "length 4: the tree: 'zzzzz' is not among the queries"),
        ('"lengths":{', '"lengths":{"9":{"opening":[7]},', "its lengths are not the secrets'"),
        ('"total"', '"sum"', "bad.json: the field 'total' is missing"),
        ('"limit":15', '"limit":"x"', "the history and the limit: 'x' is not a whole number"),
        ('"generations":[', '"generations":["AAAA",', "bad.json: cannot read it as JSON"),
        ('"generations":[]', '"generations":[7]', "length 4: generation 1: a value is out of"),
        ('"whole_weights":[1', '"whole_weights":[1,1', "the weights: a value is out of"),
    ],
)
def test_damage_is_named_with_its_place(melbot, folder, old, new, said):
    melbot("search words.txt --exact --certificate proof.json")
    (folder / "bad.json").write_text((folder / "proof.json").read_text().replace(old, new))
    assert said in melbot("verify bad.json").err


def test_weights_of_nothing_are_other_weights(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json")
    file = json.loads((folder / "proof.json").read_text())
    (folder / "zero.json").write_text(json.dumps(file | {"weights": [0] * len(file["secrets"])}))
    assert "other weights" in melbot("verify zero.json --words words.txt").err


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_game_of_ones_own_needs_its_rules_and_several_jobs_agree(melbot, folder, monkeypatch):
    (folder / "own.py").write_text(RULES)
    melbot("search words.txt --length 4 --rules own.py:Strict --exact --certificate proof.json")
    assert "about 'strict': give those --rules" in melbot("verify proof.json").err
    assert melbot("verify proof.json --rules own.py:Other").status
    file = json.loads((folder / "proof.json").read_text())
    bound, *rest = file["proofs"]["4"]["claims"][-1]
    file["proofs"]["4"]["claims"] += [[bound, *rest]] * 2 + [[bound + 1, *rest]]
    file["proofs"]["4"]["claims"] += [[bound, *rest]] * 300  # Shares that are yet to be checked.
    (folder / "false.json").write_text(json.dumps(file))
    monkeypatch.setattr(checking, "BYTES_PER_SHARE", 4)
    assert "so it is optimal" in melbot("verify proof.json --rules own.py:Strict").out
    status, out, err = melbot("verify false.json --rules own.py:Strict --jobs 2")
    assert (status, out, "false.json: length 4: claim 3 does" in err) == (2, "", True)


def test_a_bound_below_the_tree_is_called_no_proof(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json")
    assert melbot("verify proof.json").err == ""
    file = json.loads((folder / "proof.json").read_text())
    file["lengths"]["4"]["bound"] -= 1
    (folder / "weaker.json").write_text(json.dumps(file))
    status, out, err = melbot("verify weaker.json")
    assert (status, "at least 11" in out, "not proven optimal" in err) == (0, True, True)


def test_a_compressed_certificate_is_read_under_any_name(melbot, folder):
    melbot("search words.txt --exact --certificate proof.json.gz")
    (folder / "proof.json.gz").rename(folder / "proof.json")
    assert "so it is optimal" in melbot("verify proof.json").out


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
    assert "after dog=___ then dog=___, no tree wins" in command("verify", proof).out
