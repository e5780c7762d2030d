"""Learning a model, under any rules."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from melbot.core.checks import bad_option
from melbot.core.errors import MelbotError
from melbot.core.learner import to_tree
from melbot.core.meter import Meter
from melbot.core.settings import (
    DEFAULT_BALANCE,
    DEFAULT_CRITERION,
    DEFAULT_LOOKAHEAD,
    DEFAULT_WIDTH,
    Settings,
)
from melbot.model.choosing import learn_levels, name_of
from melbot.model.model import Model
from melbot.model.outline import check_legal
from melbot.model.position_view import Choose
from melbot.problem import (
    IllegalQuery,
    Problem,
    make_problem,
    with_game_options,
)
from melbot.problem.exhaustive import check_affordable, settings_type
from melbot.problem.opening import Opening, checked_opening, opening_settings
from melbot.progress import working


@with_game_options
def fit(
    words: Iterable[str],
    *,
    first: str | None = None,
    opening: Opening | None = None,
    criterion: str | Callable[[np.ndarray], float] = DEFAULT_CRITERION,
    lookahead: int | str = DEFAULT_LOOKAHEAD,
    width: int | None = DEFAULT_WIDTH,
    balance: float = DEFAULT_BALANCE,
    shortlist: bool = True,
    choose: Choose | None = None,
    **game: Any,
) -> Model:
    """Learn a strategy that finds each of `words`.

    rules        "melbot", "wordle", "wordle-hard", "wordle-ultra", "mastermind", or your `Rules`.
    queries      More words that may be asked. The secrets always may.
    length       Take only the words of this length as secrets.
    weights      How likely each word is: a sequence beside `words`, or a mapping from them.
    language     What a letter is, such as "tr"; by default, as `read_words` was told for `words`.
    symbols      Whether digits and signs are letters too; by default likewise.
    first        The query that opens every round.
    opening      Or else several, which are asked in turn whatever the responses, until one wins.
                 Where the rules forbid the next of them, the opening ends.
    max_queries  The limit of a round; by default that of the rules.
    shortlist    If false, every legal query is scored at every node, which is slower. A tie goes to
                 a candidate, and then to the earlier word.
    choose       Your own rule: a function that gets a `PositionView` at each node with more than
                 one candidate. It returns the word to ask; or several, which the learner races by
                 its criterion and lookahead; or None, which leaves the node to the learner; or
                 `position.leaf()`, which ends the tree there. Neither the stopping rules nor the
                 rescue override it, and the learner's trials do not call it.

    The other options are those of `my_fit`. The model's indices refer to `model.queries`. If a
    weighted tree loses rounds, the unweighted one takes its place where that loses fewer.

    >>> fit(["bat", "cat", "hat", "mat"], rules="wordle", queries=["chm"]).path("bat")
    ['chm', 'bat']
    """
    problem = make_problem(words, **game)
    settings = {"criterion": criterion, "lookahead": lookahead, "width": width, "balance": balance}
    return fit_problem(problem, *recipe(problem, first, opening, shortlist, choose, **settings))


def recipe(
    problem: Problem,
    first: str | None = None,
    opening: Opening | None = None,
    shortlist: bool = True,
    choose: Choose | None = None,
    **others: Any,
) -> tuple[Settings, Sequence[str], Choose | None]:
    """The options of `fit`, checked, as `fit_problem` takes them."""
    settings = settings_type(shortlist)(**others, max_queries=problem.max_queries)
    if choose is not None and not callable(choose):
        raise bad_option("choose", choose, "a function of a position")
    if not shortlist:
        check_affordable(problem)
    return settings, checked_opening(problem, opening, first), choose


def fit_problem(
    problem: Problem, settings: Settings, opening: Sequence[str] = (), choose: Choose | None = None
) -> Model:
    start = time.perf_counter()
    with working() as show:
        meter = Meter(lambda doing: show(f"Learning: {doing}"))
        levels = learn_levels(problem, settings, opening, meter, choose)
    tree = to_tree(problem.game, levels)
    made_by = {"method": "fit", **settings.as_dict(), **opening_settings(opening)}
    model = Model(problem, tree, made_by, time.perf_counter() - start)
    if callable(settings.criterion):
        model.criterion, model.settings["own_criterion"] = settings.criterion, True
    if choose is not None:
        model.settings["choose"] = name_of(choose)
    # Under the user's own restrictions the learner asks candidates only, and takes those on trust.
    if not problem.game.vectorised:
        try:
            check_legal(problem, tree)
        except IllegalQuery as error:
            cause = "allows() must accept a word that could be the secret"
            raise MelbotError(f"{error}, but {cause}") from None
    return model
