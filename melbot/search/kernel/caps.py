"""The most rounds that a few more queries win in a group, by the code of its response.

A response that shows some of the node's unknowns leaves its group fewer. Among words of four
letters, the response `b___` leaves three, so two more queries win at most 8 rounds of that group,
and three at most 27. Each candidate beyond such a *cap* adds a query to the floor. And the sizes,
capped for two queries, sum to the most that three win: in the node, and in all nodes below it.

These are the bounds of `bounds.py`, applied to all queries at once, and they hold where those do.

`s.caps[turn]` holds the caps for `turn + 2` queries as `planes.py` holds sizes: in binary, with a
word for each digit and a bit for each code.
"""

from melbot.search.kernel.bounds import reach_below, shown_by, wins_after
from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.state import MAX_SHOWN, State


@compiled_once
def list_caps(s: State, depth: int) -> int:
    """Fill in `s.caps`, by the reach that is known before the survey. Returns how many turns.

    Without unknowns, a cap for three queries would seldom bind on any group but the largest.
    With weights, it would bind only on the lightest candidates.
    """
    node = s.nodes[depth]
    turns = len(s.caps) if node.open_bits and s.loads is None else 1
    s.caps[:] = 0
    for shown in range(MAX_SHOWN + 1):
        codes, reach, won = codes_showing(s, depth, shown), reach_below(s, depth, shown), 1
        for turn in range(turns):
            won = min(wins_after(reach, turn + 2, won), node.size)
            for digit in range(s.caps.shape[1]):
                s.caps[turn, digit] |= codes * (won >> digit & 1)
    return turns


@compiled
def codes_showing(s: State, depth: int, shown: int) -> int:
    """A bit for each code that shows so many of the node's unknowns."""
    codes = 0
    for code in range(s.code_counts[-1]):
        codes |= int(shown_by(s, depth, code) == shown) << code
    return codes
