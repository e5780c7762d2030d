import random
from itertools import product

import numpy as np
import pytest

from melbot import evaluate, my_fit, read_words
from melbot.core.mask_game import MaskGame
from melbot.core.meter import Meter
from melbot.core.rescue import Backtracker
from melbot.rules import Melbot
from melbot.search import search
from tests.core import naive

FOUR = [word for word in read_words("english") if len(word) == 4]


def test_confusion_is_the_weight_of_the_pairs_that_respond_alike():
    words = sorted(random.Random(0).sample(FOUR, 15))
    weights = np.arange(9, 24)  # They sum to 255 less their number, so scaling only adds one.
    backtracker = Backtracker(MaskGame(words, len(words)), Meter())
    confusion = backtracker._confusion(np.arange(15), np.arange(15), weights)[0]
    respond, shares = Melbot().respond, dict(zip(words, weights + 1, strict=True))
    assert confusion.tolist() == [
        sum(
            shares[a] * shares[b]
            for a, b in product(words, words)
            if respond(query, a) == respond(query, b)
        )
        for query in words
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_it_wins_within_the_least_limit_that_the_search_can_meet(seed):
    words = random.Random(seed).sample(FOUR, 120)
    least = evaluate(search(words, objective="worst", exact=True, jobs=1).model).worst
    assert naive.lost(my_fit(words, max_queries=least), words) == []
