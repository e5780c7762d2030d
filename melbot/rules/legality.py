"""Whether a query is legal after what has been asked."""

from collections.abc import Iterable

from melbot.rules import HardWordle, Rules
from melbot.rules.games import plays_like
from melbot.rules.wordle import broken_hint


def why_illegal(rules: Rules, query: str, history: Iterable[tuple[str, str]]) -> str | None:
    """Why `query` may not follow these queries and responses, or None if it may."""
    for earlier, response in history if rules.restricts else ():
        if not rules.allows(query, earlier, response):
            if plays_like(rules, HardWordle):
                hint = broken_hint(query, earlier, response)
                return f"{query} breaks hard mode: after {earlier} scored {response}, {hint}"
            return f"{rules.name} does not allow {query} after {earlier} scored {response}"
    return None
