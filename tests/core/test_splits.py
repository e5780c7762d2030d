"""The vectorised responses, splitter and shortlists against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot.core.criteria import CRITERIA
from melbot.core.grower import nodes_by_length
from melbot.core.mask_game import MaskGame
from melbot.core.masks import mask, mask_code
from melbot.core.shortlist import Pool
from melbot.core.splits import Split, try_queries
from tests.core import naive

# Stems of these lengths put the letters that differ on both sides of each integer's width.
STEMS = st.sampled_from([0, 0, 6, 14, 30, 60])
ENDINGS = st.lists(st.text("abé", min_size=1, max_size=4), min_size=1, max_size=25, unique=True)
WORDS = st.builds(lambda stem, ends: sorted("x" * stem + end for end in ends), STEMS, ENDINGS)


def members(nodes, words):
    parts = np.split(nodes.candidates, nodes.starts[1:]) if len(nodes) else []
    return [[words[at] for at in part] for part in parts]


def test_the_mask_shows_the_letters_equal_in_position():
    assert mask("violation", "villager") == "v i _ l a _ _ _"
    assert mask("vi", "villager") == "v i _ _ _ _ _ _"
    assert mask("", "able") == "_ _ _ _"


@given(WORDS)
def test_responses_are_the_codes_of_the_masks(words):
    everyone = np.arange(len(words))
    codes = MaskGame(words, len(words)).responses(everyone[:, None], everyone)
    assert codes.tolist() == [[mask_code(naive.respond(q, s)) for s in words] for q in words]


@given(WORDS, st.randoms())
def test_a_split_makes_the_naive_groups(words, random):
    game = MaskGame(words, len(words))
    nodes = nodes_by_length(game)
    queries = [random.randrange(len(words)) for _ in range(len(nodes))]
    split = Split(game, nodes, np.array(queries))
    expected = sorted(
        (parent, mask_code(naive.respond(words[queries[parent]], group[0])), group)
        for parent, candidates in enumerate(members(nodes, words))
        for group in naive.groups(words[queries[parent]], candidates)
    )
    found = split.parents.tolist(), split.responses.tolist(), members(split.children, words)
    assert list(zip(*found, strict=True)) == expected


@pytest.mark.parametrize("criterion", CRITERIA)
@given(WORDS)
def test_every_query_at_every_node_gets_the_naive_score(criterion, words):
    game = MaskGame(words, len(words))
    nodes = nodes_by_length(game)
    outcomes = try_queries(game, nodes, np.arange(len(words))[:, None].repeat(len(nodes), axis=1))
    expected = [
        naive.split_score(criterion, query, node, longest=max(map(len, words)))
        for query in words
        for node in members(nodes, words)
    ]
    assert CRITERIA[criterion](outcomes).tolist() == expected


@given(WORDS)
def test_a_shortlist_holds_a_candidate_and_no_query_that_extends_a_secret(words):
    game = MaskGame(words, len(words))
    nodes = nodes_by_length(game)
    listed = np.vstack([game.shortlist(nodes, effort) for effort in (1, 2)])
    for candidates, column in zip(members(nodes, words), listed.T, strict=True):
        queries = {words[query] for query in column}
        assert queries & set(candidates)
        assert not [q for q in queries for s in candidates if q != s and q.startswith(s)]


@pytest.mark.parametrize("size", [5, 5000, 65_536, 65_537, 70_000])
def test_the_best_word_of_a_pool_of_any_size_comes_first(size):
    count = 1152  # Wordle's widest shortlist, which has the most blocks
    is_last = (np.arange(size) == size - 1).astype(int)  # the one word with the trait 1
    worth = np.array([[0], [1]], np.uint16)
    assert Pool(np.arange(size), is_last[None], count).best(worth)[0, 0] == size - 1
