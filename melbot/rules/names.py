"""The built-in rules by name."""

from melbot.core.errors import MelbotError
from melbot.rules.base import Rules
from melbot.rules.games import plays_like
from melbot.rules.melbot import Melbot
from melbot.rules.wordle import HardWordle, Wordle

BUILT_IN_RULES: dict[str, Rules] = {
    rules.name: rules for rules in (Melbot(), Wordle(), HardWordle())
}


def as_rules(rules: str | Rules) -> Rules:
    """The built-in rules of this name, or the user's own once they have been checked."""
    if isinstance(rules, str) and rules in BUILT_IN_RULES:
        return BUILT_IN_RULES[rules]
    if not isinstance(rules, Rules):
        names = ", ".join(BUILT_IN_RULES)
        raise MelbotError(f"rules must be {names} or an instance of Rules, not {rules!r}")
    if not isinstance(getattr(rules, "name", None), str):
        raise MelbotError(f"{type(rules).__name__} needs a `name`, which model files store")
    if rules.name in BUILT_IN_RULES and not plays_like(rules, type(BUILT_IN_RULES[rules.name])):
        raise MelbotError(
            f"{type(rules).__name__} needs a `name` of its own: "
            f"its model files would be taken for {rules.name}"
        )
    return rules
