"""Packing, and the pickles made of it."""

import pickle
import pickletools
import random
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from melbot import MelbotError, Tree, my_fit, read_words
from melbot.core.packing import BitReader, header, pack_tree, small_code, uniform_code, unpack_tree
from tests.core import naive

ANY_64_BITS = st.integers(0, 9) | st.integers(0, 2**64 - 1) | st.just(2**64 - 1)


@given(
    st.lists(st.integers(0, 2**32 - 1) | st.integers(0, 3), min_size=1),
    st.lists(ANY_64_BITS, min_size=1),
)
def test_the_bit_codes_round_trip(uniform, small):
    codes = [*uniform_code(np.array(uniform, np.uint64)), *small_code(np.array(small, np.uint64))]
    reader = BitReader(np.packbits(np.concatenate([*codes, header(77)])).tobytes())
    assert reader.uniform(len(uniform)).tolist() == uniform
    assert reader.small(len(small)).tolist() == small
    assert reader.header() == 77


@given(st.lists(st.sets(ANY_64_BITS, max_size=4), min_size=1), st.randoms())
def test_a_tree_of_any_shape_round_trips(families, chance):
    responses, child_counts = [0], []
    while len(child_counts) < len(responses):
        children = sorted(families.pop()) if families else []
        child_counts.append(len(children))
        responses += children
    queries = [chance.randrange(2_000_000) for _ in responses]
    packed = pack_tree(np.array(queries), np.array(responses, np.uint64), np.array(child_counts))
    assert [part.tolist() for part in unpack_tree(packed)] == [queries, responses, child_counts]


def test_damaged_bytes_give_a_tree_or_a_clear_error():
    _, packed = my_fit(read_words("english")[:40]).__getstate__()
    for end in range(len(packed)):
        with pytest.raises(MelbotError, match="damaged"):
            unpack_tree(packed[:end])
    chance = random.Random(0)
    for _ in range(500):
        damaged = bytearray(packed)
        damaged[chance.randrange(len(packed))] ^= 1 << chance.randrange(8)
        with suppress(MelbotError):
            queries, _, child_counts = unpack_tree(bytes(damaged))
            assert child_counts.sum() == len(queries) - 1


def test_the_pickle_names_only_the_class_and_does_not_grow_with_play():
    words = list(read_words("english")[:300])
    tree = my_fit(words)
    fresh = pickle.dumps(tree, pickle.HIGHEST_PROTOCOL)
    names = [value for _, value, _ in pickletools.genops(fresh) if isinstance(value, str)]
    assert names == ["melbot.core.tree", "Tree"]
    assert naive.paths(pickle.loads(fresh), words) == naive.paths(tree, words)
    assert pickle.dumps(tree, pickle.HIGHEST_PROTOCOL) == fresh


def test_another_process_plays_it_without_the_words(project):
    words = ["cot", "dog", "cat"]
    script = (
        "import pickle, sys; node = pickle.load(sys.stdin.buffer).root.get_child('_ _ _');"
        "print(node.get_query(), node.get_child('c _ t').get_query())"
    )
    command, dump = [sys.executable, "-c", script], pickle.dumps(my_fit(words))
    assert subprocess.check_output(command, input=dump, cwd=project).split() == [b"2", b"0"]


def test_a_newer_format_is_refused():
    with pytest.raises(MelbotError, match=r"format 2.*newer Melbot"):
        Tree.__new__(Tree).__setstate__((2, b""))
