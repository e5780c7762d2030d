"""Writing down each bound that the kernel learns, for a certificate.

An entry is a heading, then the node's candidates, and then, where the rules restrict queries, those
that were asked on the way from the top. A search that wants no certificate has no journal.
"""

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import JOURNAL_HEADING, State
from melbot.search.kernel.weights import weight_of


@compiled
def keeps_journal(s: State) -> bool:
    return len(s.journal) > 0


@compiled_once
def write_entry(s: State, depth: int, limit: int) -> None:
    """When half the journal is full the call gives up, as it does when the cache needs room."""
    node, control, candidates = s.nodes[depth], s.control[0], candidates_of(s, depth)
    if node.total <= 2 * node.mass - weight_of(s.weights, candidates[0]):
        return  # Only one round can end at once, which a checker sees for itself.
    entry, asked = s.journal[control.written :], depth if restricts(s) else 0
    entry[0], entry[1], entry[2] = node.check, node.total, limit
    entry[3], entry[4] = node.size, asked
    for place in range(node.size):
        entry[JOURNAL_HEADING + place] = candidates[place]
    for above in range(asked):
        entry[JOURNAL_HEADING + node.size + above] = s.nodes[above].trying
    control.written += JOURNAL_HEADING + node.size + asked
    if 2 * control.written > len(s.journal):
        control.room = -1
