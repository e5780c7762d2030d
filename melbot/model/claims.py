"""What the search claimed of a model. Its settings keep that, and anyone can edit them."""

import math
from collections.abc import Mapping
from typing import Any

from melbot.core.checks import is_number
from melbot.core.tree import Tree
from melbot.model.outline import all_branches, outline
from melbot.problem import Problem
from melbot.problem.worth import summed

KEYS = "proven", "lower_bound", "impossible"


def checked_claim(problem: Problem, tree: Tree, settings: Mapping[str, Any]) -> dict[str, Any]:
    """As much of the claim as the tree's own rounds bear out. Only a certificate can show more."""
    if not is_number(bound := settings.get("lower_bound", "")):
        return {}
    _, lost, _, total, _ = summed(each.share for each in all_branches(outline(problem, tree)))
    if lost:
        impossible = {"impossible": True} if settings.get("impossible") is True else {}
        return {"proven": False, "lower_bound": bound, **impossible}
    # Sums of fractions differ in their last digits with the order of the terms.
    is_met = math.isclose(bound, total, rel_tol=1e-11 * isinstance(total, float))
    if bound > total and not is_met:
        return {}
    return {"proven": is_met and settings.get("proven") is True, "lower_bound": bound}


def without_claim(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in KEYS}
