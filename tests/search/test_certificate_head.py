import gzip
from pathlib import Path

import pytest

from melbot.search import search
from melbot.search.proof.head import read_head
from melbot.verifier import LOST

FIXTURES = Path(__file__).parents[1] / "fixtures"
WORDS = ["bat", "cat", "hat", "symmetries", "proofs"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("certificate-v1.json", ("mastermind", 73, 73)),
        ("certificate-hard-v1.json.gz", ("wordle-hard", 223, 36)),
    ],
)
def test_it_reads_released_certificates(name, said):
    head = read_head(FIXTURES / name)
    assert (head.problem["rules"], head.bound, head.total) == said


def test_it_tells_problems_apart(tmp_path):
    def head(**options):
        search(WORDS, certificate=(path := tmp_path / f"{len(heads)}.json"), **options)
        heads.append(read_head(path))
        return heads[-1]

    heads = []
    assert head(exact=True).problem == head().problem != head(first="cat").problem
    assert (heads[0].bound, head(max_queries=2, exact=True).bound) == (8, LOST)


def test_other_files_have_none(tmp_path):
    whole = (FIXTURES / "certificate-v1.json").read_bytes()
    for content in b"", b"bat\n", whole[:200], gzip.compress(whole)[:50]:
        (tmp_path / "file").write_bytes(content)
        assert read_head(tmp_path / "file") is None
    assert not any(map(read_head, [tmp_path, tmp_path / "none", FIXTURES / "melbot-v1.json"]))
