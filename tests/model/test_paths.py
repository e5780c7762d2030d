"""The check that some paths are one legal tree."""

import pytest

from melbot import MelbotError
from melbot.model.replay import check_paths
from melbot.problem import make_problem

PROBLEM = make_problem(["bat", "cat", "cot", "dog"], rules="wordle-hard", max_queries=3)
BAT, CAT, COT, DOG, FORFEIT = range(5)
SOUND = {BAT: [BAT], CAT: [BAT, CAT], COT: [BAT, COT], DOG: [BAT, DOG]}


@pytest.mark.parametrize("path", [[BAT, DOG], [BAT, FORFEIT], [BAT, BAT], [BAT, COT, COT]])
def test_a_round_ends_at_the_win_a_forfeit_a_leaf_or_the_limit(path):
    check_paths(PROBLEM, SOUND | {DOG: path})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({DOG: [DOG]}, "for 'dog': asks dog where the round for 'bat', .* asks bat"),
        ({DOG: [FORFEIT]}, "asks an index outside the list where"),
        ({DOG: [BAT, DOG, CAT]}, "queries follow the win of dog"),
        ({DOG: [BAT, COT, COT, DOG]}, "more than the limit"),
        ({DOG: []}, "asks nothing"),
        ({DOG: [BAT]}, "for 'dog': misses with bat as the round for 'cat' does, but only one"),
        ({CAT: [BAT, DOG, CAT]}, "for 'cat': dog breaks hard mode"),
    ],
)
def test_a_fault_is_told_with_its_round(change, message):
    with pytest.raises(MelbotError, match=message):
        check_paths(PROBLEM, SOUND | change)


def test_a_history_binds_the_paths_and_counts_towards_the_limit():
    history = [("bat", "BGG")]
    check_paths(PROBLEM, {CAT: [CAT]}, history)
    for path, message in ([DOG, CAT], "hard mode"), ([BAT, BAT, CAT], "limit"):
        with pytest.raises(MelbotError, match=message):
            check_paths(PROBLEM, {CAT: path}, history)
