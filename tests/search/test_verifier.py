"""The checker must be hard to fool: whatever it accepts is held to brute force."""

import ast
import base64
import copy
import gzip
import json
import lzma
import math
import random
import shutil
import subprocess
import sys
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

from melbot import verifier
from melbot.rules.built_in import BUILT_IN_RULES
from melbot.search import search
from melbot.search.proof.reading import read_any
from melbot.search.proof.writing import packed
from tests.search.certificates import Truth, accepted, assert_true, checked, listed

GAMES = list(BUILT_IN_RULES)
FIXTURES = Path(__file__).parents[1] / "fixtures"
CODES = list(map("".join, product("abc", repeat=2)))
ODD = [None, True, -1, 0, 1.5, 2**16, 2**32, 2**63, 2**64 + 1, 10**400, math.inf, math.nan]
ODD += ["", "a b", "1", [], [[]], {}, [None]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof.json"


@pytest.fixture
def fixture():
    return read_any(str(FIXTURES / "certificate-v1.json"))


def test_it_stands_alone(tmp_path):
    source = Path(verifier.__file__).read_text()
    nodes = list(ast.walk(ast.parse(source)))
    modules = [name.name for node in nodes if isinstance(node, ast.Import) for name in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {module.partition(".")[0] for module in modules} - sys.stdlib_module_names == {"numpy"}
    command = [sys.executable, "-I", shutil.copy(verifier.__file__, tmp_path), "--json"]
    done = subprocess.run([*command, FIXTURES / "certificate-v2.json"], capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["proven"]) == (0, True)
    done = subprocess.run([*command, __file__], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr[:8]) == (1, b"", b"refused:")


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("certificate-*")))
def test_released_certificates_still_check(name):
    content = (gzip.decompress if name.endswith("gz") else bytes)((FIXTURES / name).read_bytes())
    shown = checked(FIXTURES / name)
    assert shown["proven"]
    assert_true(shown, json.loads(content))


@pytest.mark.parametrize("name", GAMES)
def test_its_games_are_melbots(name):
    for rng in map(random.Random, range(150)):
        words = ["".join(rng.choices("abcé", k=5)) for _ in range(rng.randint(3, 6))]
        hold_to_the_rules(name, words, rng.randint(1, 7))


def hold_to_the_rules(name, words, length):
    rules, game, (query, *secrets) = BUILT_IN_RULES[name], verifier.GAMES[name], words
    query = query if rules.one_length else (query * 2)[:length]
    responses = [rules.respond(query, secret) for secret in secrets]
    spelt = [tuple(word) for word in (query, *secrets)]
    said = [game.said(spelt[0], secret) for secret in spelt[1:]]
    assert said == [response.replace(" ", "") for response in responses]
    codes = next(game.responses(spelt, range(1, len(spelt)))).tolist()
    assert len(set(codes)) == len(set(responses)) == len(set(zip(codes, responses, strict=True)))
    demands = list(game.demands(*spelt[:2]))
    for word in words + list(map("".join, permutations(secrets[0])))[::7]:
        meets = all(game.meets(tuple(word), demand) for demand in demands)
        assert meets == rules.allows(word, query, responses[0])


@pytest.mark.parametrize("rows", [1, verifier.FEW_ROWS, verifier.FEW_ROWS + 1, 300])
def test_both_ways_of_counting_up(rows):
    labels = np.random.default_rng(rows).integers(0, [1, 3, 400], (rows, 3)).astype(np.uint16)
    naive = [[[*column[:row]].count(column[row]) for row in range(rows)] for column in labels.T]
    assert verifier.count_up(labels).T.tolist() == naive


def every_claim(file, length):
    """The exact total of each position that can come up, for each number of queries left."""
    numbers = {word: number for number, word in enumerate(file["queries"])}
    truth = Truth(file, dict(zip(file["queries"], file["whole_weights"], strict=False)))
    live = file["queries"][: len(file["whole_weights"])]
    pending = [(tuple(s for s in live if len(s) == length), truth.legal, [])]
    seen = set()
    while pending:
        group, legal, asked = pending.pop()
        if (group, legal) not in seen:
            seen.add((group, legal))
            for left in range(1, truth.left + 1):
                least = truth.least(group, legal, left)
                yield [
                    None if least == math.inf else least,
                    left,
                    [*map(numbers.get, group)],
                    asked,
                ]
            for query in legal:
                for response, part in truth.split(group, query):
                    after = truth.after(legal, query, response)
                    pending.append((part, after, [*asked, numbers[query]]))


@pytest.fixture
def true_file(case, path):
    def make(game, seed, most=12):
        rules, secrets, queries, limit = case(game, seed)
        if seed % 4 == 1:
            secrets, queries = CODES, CODES
        rng, secrets = random.Random(seed), secrets[:most]
        options = {"rules": rules, "queries": queries, "max_queries": min(max(limit, 3), 5)}
        if seed % 3 == 2:
            options["weights"] = [5] + [rng.choice([0, 1, 1, 2, 9]) for _ in secrets[1:]]
        if seed % 5 == 3:
            options["first"] = rng.choice(queries)
        elif seed % 5 == 4 and queries[0] != secrets[0]:
            options["history"] = [(queries[0], rules.respond(queries[0], secrets[0]))]
        search(secrets, **options, exact=True, jobs=1, certificate=path)
        return json.loads(path.read_text())

    return make


def with_every_claim(file, length):
    own = {"claims": list(every_claim(file, length)), "generations": []}
    proofs = {str(length): file["proofs"][str(length)] | own}
    return verifier.Proof(file | {"proofs": proofs}).claims(length)


def failing(claims, among=...):
    tried = np.arange(len(claims.bounds))[among]
    return {claim for claim, _ in claims.unanswered(tried)}


@pytest.mark.parametrize("game", GAMES)
def test_even_from_the_best_of_claims_it_never_follows_to_one_more(game, true_file, seeds):
    """This is the step of the induction, so it tries each lemma in every position."""
    for seed in seeds(12):
        file = true_file(game, seed, most=9)
        for length in map(int, file["lengths"]):
            claims = with_every_claim(file, length)
            assert not failing(claims)
            true = claims.bounds
            # Claims on one size rest only on smaller ones, which stay true.
            for size, more in product(set(claims.sets.sizes), [1, verifier.LOST]):
                raised = (claims.sets.sizes == size) & (true < verifier.LOST)
                claims.bounds = np.minimum(true + more * raised, verifier.LOST)
                assert failing(claims, raised) == set(np.flatnonzero(raised))


def bare_file(rules, secrets, queries, weights, limit):
    """No more than it takes to make a table. The weights are whole, and descend."""
    file = {"format": verifier.FORMAT, "version": verifier.VERSION, "rules": rules}
    file |= {"limit": limit, "history": [], "secrets": secrets, "queries": secrets + queries}
    length = str(len(secrets[0]))
    file |= {"weights": weights, "whole_weights": weights, "lengths": {length: {}}}
    return file | {"proofs": {length: {"symmetries": [], "claims": [], "generations": []}}}


def dense_file(rules, seed):
    """Words of three letters that differ in few places, where the lemmas on masks bind."""
    rng = random.Random(seed)
    words = list(map("".join, product(*rng.choice([("a", "abcd", "abcd"), ("ab", "abc", "abc")]))))
    rng.shuffle(words)
    weights = sorted((rng.choice([0, 1, 2, 9]) if seed % 2 else 1 for _ in range(10)), reverse=True)
    return bare_file(rules, words[:10], words[10:13], weights, rng.choice([3, 4, 6]))


@pytest.mark.parametrize("game", ["melbot", "wordle", "wordle-hard"])
def test_the_lemmas_alone_never_show_more_than_is_true(game, seeds):
    for seed in seeds(8):
        claims = with_every_claim(dense_file(game, seed), 3)
        claims.claimed = lambda sets, *_: np.zeros(len(sets.sizes), int)
        winnable = claims.bounds < verifier.LOST
        claims.bounds = claims.bounds + winnable
        assert set(np.flatnonzero(winnable)) <= failing(claims)


@pytest.mark.parametrize("game", ["melbot", "wordle", "mastermind"])
def test_a_dominated_query_is_never_better(game, seeds):
    outcomes = set()
    for seed in seeds(8):
        file = dense_file(game, seed)
        claims, truth, rows = (
            verifier.Proof(file).claims(3),
            Truth(file),
            np.arange(seed % 4, 10, 2),
        )
        group, labels = tuple(file["secrets"][row] for row in rows), claims.labels[rows]
        words = [file["queries"][query] for query in claims.queries]
        totals = [truth.least(group, truth.legal, truth.left, (word,)) for word in words]
        for coarse, fine in permutations(range(len(words)), 2):
            outcomes.add(is_dominated := verifier.dominated(labels[:, coarse], labels[:, [fine]]))
            assert not is_dominated or totals[coarse] >= totals[fine]
    assert outcomes == {True, False}


@pytest.mark.parametrize("game", ["wordle-hard", "wordle-ultra"])
def test_dominance_excuses_nothing_where_the_rules_make_demands(game, monkeypatch):
    monkeypatch.setattr(verifier, "dominated", lambda *_: True)
    claims = with_every_claim(dense_file(game, 0) | {"limit": 6}, 3)
    claims.bounds[5] += 1  # The start, with all six queries.
    assert 5 in failing(claims)


def test_a_stored_proof_that_rests_on_dominance_holds():
    assert verifier.check(str(FIXTURES / "dominance-certificate-v2.json.gz"))["proven"]


def test_a_group_has_the_legal_queries_of_its_claim_whatever_it_would_have_answered():
    """Only the first candidate fits the way to this claim, which leaves `bch` legal."""
    file = bare_file("wordle-hard", ["zzz", "bat", "cat", "hat", "mat"], ["bch", "qat"], [1] * 5, 5)
    family, way = [1, 2, 3, 4], [6]
    file["proofs"]["3"]["claims"] = [[10, 4, family, way], [13, 5, [0, *family], way]]
    claims = verifier.Proof(file).claims(3)
    assert 0 not in failing(claims)
    assert (1, 0) in set(claims.unanswered(np.array([1])))


def test_a_claim_with_the_same_print_does_not_apply(fixture):
    claims = verifier.Proof(fixture).claims(3)
    other = verifier.Sets(np.array([1, 2, 4, 7, 10, 19]), np.array([6]))
    assert claims.claimed(claims.sets.take([0]), np.array([3]), None) == 12
    claims._keys[1] = claims._keys[0]
    assert claims.claimed(other, np.array([3]), None) == 0


def cells(value):
    """Every place in nested lists and dicts, as its holder and its key."""
    keys = range(len(value)) if isinstance(value, list) else value
    for key in keys if isinstance(value, list | dict) else ():
        yield value, key
        yield from cells(value[key])


def proof(file):
    """That of the shortest secrets."""
    return file["proofs"][str(len(file["queries"][0]))]


def raise_a_bound(file, rng):
    """And all that rest on it, so that only the checking of claims stands in the way."""
    claim = rng.choice(proof(file)["claims"])
    for own in proof(file)["claims"]:
        if own[0] is not None and set(own[2]) >= set(claim[2]):
            own[0] += 1
    own = file["lengths"][str(len(file["queries"][claim[2][0]]))]
    own["bound"] = own["bound"] and own["bound"] + 1


def rest_a_claim_on_itself(file, rng):
    start = list(range(len(file["whole_weights"])))
    start = [n for n in start if len(file["queries"][n]) == len(file["queries"][0])]
    proof(file)["claims"] += [[None, left, start, []] for left in range(1, file["limit"] + 1)]
    file["lengths"][str(len(file["queries"][0]))]["bound"] = None


def add_a_false_symmetry(file, rng):
    """It maps a query to the first, which would excuse it from a raised claim."""
    image, query = list(range(len(file["queries"]))), rng.randrange(len(file["queries"]))
    image[0], image[query] = rng.choice([(query, 0), (0, 0)])
    proof(file)["symmetries"].append(image)
    if rng.random() < 0.5:
        raise_a_bound(file, rng)


def respell_a_word(file, rng):
    word = rng.choice(file["queries"])
    other = "".join(rng.choice([letter, letter, *"abcd"]) for letter in word)
    file |= json.loads(json.dumps(file).replace(f'"{word}"', f'"{other}"'))


def add_a_query(file, rng):
    file["queries"].append("".join(rng.choices("abcdefg", k=len(file["queries"][0]))))
    for image in proof(file)["symmetries"]:
        image.append(len(image))


def change_a_weight(file, rng):
    file["weights"] = file["weights"] or [1] * len(file["secrets"])
    weights = file[rng.choice(["weights", "whole_weights"])]
    weights[rng.randrange(len(weights))] = rng.choice([0, 1, 3, 40])


def change_the_limit(file, rng):
    file["limit"] += rng.choice([-1, 1, 2])


def change_the_rules(file, rng):
    file["rules"] = rng.choice(GAMES)


def change_a_branch(file, rng):
    holder, key = rng.choice(list(cells(rng.choice(list(file["lengths"].values()))["tree"])))
    word = rng.choice(file["queries"])
    holder[key] = rng.choice([[], [word]]) if key else word
    file["total"] += rng.choice([-1, 0, 1])


def change_the_opening(file, rng):
    rng.choice(list(file["lengths"].values()))["opening"] = rng.choices(file["queries"], k=1)[
        : rng.randrange(2)
    ]


def change_a_claim(file, rng):
    claim = rng.choice(proof(file)["claims"])
    claim[1] += rng.choice([0, 1])
    claim[2] = rng.choice([claim[2], claim[2][1:], claim[2][::-1], claim[2] * 2])
    claim[3] = rng.choice([[], claim[3], [rng.randrange(len(file["queries"]))]])


def drop_something(file, rng):
    some = rng.choice(
        [proof(file)["claims"], *filter(None, map(file.get, ["queries", "secrets", "history"]))]
    )
    del some[rng.randrange(len(some))]


def put_in_something_odd(file, rng):
    holder, key = rng.choice(
        list(cells({"": file[rng.choice(list(file))]}))[1:] or list(cells(file))
    )
    holder[key] = rng.choice(ODD)


TAMPERINGS = [
    raise_a_bound,
    rest_a_claim_on_itself,
    add_a_false_symmetry,
    respell_a_word,
    add_a_query,
    change_a_weight,
    change_the_limit,
    change_the_rules,
    change_a_branch,
    change_the_opening,
    change_a_claim,
    drop_something,
    put_in_something_odd,
]


@pytest.mark.parametrize("game", GAMES)
def test_whatever_it_accepts_of_a_changed_file_is_true(game, true_file, seeds, path):
    outcomes = set()
    for seed in seeds(15):
        original = listed(true_file(game, seed))
        for tamper in TAMPERINGS if proof(original)["claims"] else []:
            file = copy.deepcopy(original)
            tamper(file, random.Random(f"{seed} 0"))
            outcomes.add((shown := accepted(file, path)) is None)
            if shown:
                assert_true(shown, file)
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["certificate-v2.json", "certificate-hard-v2.json"])
def test_whatever_it_accepts_of_changed_generations_is_true(name, seeds, path):
    outcomes = set()
    for seed in seeds(30):
        rng, file = random.Random(seed), json.loads((FIXTURES / name).read_text())
        generations = proof(file)["generations"]
        which = rng.randrange(len(generations))
        content = lzma.decompress(base64.b64decode(generations[which]))
        columns = np.frombuffer(content, "<u4").reshape(5, -1).astype(np.int64)
        columns[seed % 5, rng.randrange(columns.shape[1])] += rng.choice([-1, 1, 2, 1 << 20])
        generations[which] = packed(columns % 2**32)
        if seed % 2:  # Then nothing may be accepted, since the true bound is the tree's.
            proof(file)["claims"][0][0] += 1
            file["lengths"]["3"]["bound"] += 1
        outcomes.add((seed % 2, bool(accepted(file, path))))
    assert (0, False) in outcomes and (1, True) not in outcomes


def test_it_names_the_first_claim_that_fails(fixture, path):
    bound, *position = proof(fixture)["claims"][-1]
    proof(fixture)["claims"][:0] = [[bound + more, *position] for more in (0, 0, 1)]
    path.write_text(json.dumps(fixture))
    with pytest.raises(verifier.Refused, match=r"claim 2 does not follow if \w+ is asked"):
        checked(path)


def test_each_false_symmetry_is_refused(fixture, path):
    def with_symmetries(images):
        return fixture | {"proofs": {"3": proof(fixture) | {"symmetries": images}}}

    true, count = proof(fixture)["symmetries"], len(fixture["queries"])
    for one, other in [(0, 1), (1, 2), (3, count - 1)]:
        image = list(range(count))
        image[one], image[other] = other, one
        assert not accepted(with_symmetries([*true, image]), path)
    assert not accepted(fixture | {"whole_weights": [2] + [1] * (count - 1)}, path)
    assert not accepted(with_symmetries([]), path)


def test_a_cut_or_damaged_file_is_refused(tmp_path):
    for name in "certificate-v1.json", "certificate-hard-v1.json.gz":
        content = (FIXTURES / name).read_bytes()
        cuts = [content[:end] for end in range(0, len(content) - 1, len(content) // 25)]
        for damaged in [*cuts, content[:40] + b"\xff" * 9 + content[49:], b"[" * 10**5, b"7"]:
            (tmp_path / name).write_bytes(damaged)
            with pytest.raises(verifier.Refused, match=r"cannot read|no certificate"):
                checked(tmp_path / name)


def test_an_oversized_file_is_refused(fixture, path, tmp_path, monkeypatch):
    many = [f"w{number}" for number in range(20_000)]
    path.write_text(json.dumps(fixture | {"secrets": many, "queries": many}))
    with pytest.raises(verifier.Refused, match="too long"):
        checked(path)
    for limit in "MAX_CLAIMS", "MAX_MEMBERS":
        with (
            monkeypatch.context() as patch,
            pytest.raises(verifier.Refused, match=r"too many|size"),
        ):
            patch.setattr(verifier, limit, 2)
            checked(FIXTURES / "certificate-v2.json")
    monkeypatch.setattr(verifier, "MAX_BYTES", 10_000)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(bytes(10**6)))
    with pytest.raises(verifier.Refused, match="holds more than"):
        checked(tmp_path / "bomb.gz")


@pytest.mark.parametrize("split", [["a", "", "b"], ["a b"], [7]])
def test_a_letter_is_no_blank(fixture, path, split):
    path.write_text(json.dumps(fixture | {"letters": [split]}))
    with pytest.raises(verifier.Refused, match="the lists"):
        checked(path)


def test_a_later_version_is_refused(fixture, path):
    assert accepted(fixture, path)
    assert not accepted(fixture | {"version": 3}, path)


def test_the_manuals_example_is_a_certificate(project, path):
    page = (project / "docs/reference/certificates.md").read_text(encoding="utf-8")
    assert accepted(json.loads(page.split("```json")[1].split("```")[0]), path)["proven"]
