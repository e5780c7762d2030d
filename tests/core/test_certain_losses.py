import numpy as np

from melbot.core.mask_game import MaskGame


def test_certain_losses_count_the_words_that_a_family_has_beyond_the_limit():
    words = [letter + ending for ending in ("ear", "ill") for letter in "bdfgh"] + ["zoom"]
    game, everyone = MaskGame(words, len(words)), np.arange(len(words))
    assert [game.certain_losses(everyone, left) for left in (3, 4, 5)] == [4, 2, 0]
