"""Writing down each bound that the kernel learns, for a certificate.

An entry names its node by the parent, the query asked there, and a *witness*: one of its
candidates. A search that wants no certificate has no journal.
"""

from melbot.search.kernel.jit import compiled, compiled_once
from melbot.search.kernel.stack import candidates_of
from melbot.search.kernel.state import State
from melbot.search.kernel.weights import weight_of


@compiled
def keeps_journal(s: State) -> bool:
    return len(s.journal) > 0


@compiled
def is_news(s: State, depth: int) -> bool:
    """Only one round can end at once, and a checker sees for itself what follows from that."""
    node = s.nodes[depth]
    return node.total > 2 * node.mass - weight_of(s.weights, candidates_of(s, depth)[0])


@compiled_once
def write_entry(s: State, depth: int) -> None:
    """When half the journal is full the call gives up, as it does when the cache needs room."""
    node, parent, control = s.nodes[depth], s.nodes[depth - 1], s.control[0]
    entry = s.journal[control.written]
    entry.check, entry.parent, entry.query = node.check, parent.check, parent.trying
    entry.witness, entry.size = candidates_of(s, depth)[0], node.size
    entry.bound, entry.left = node.total, min(node.left, node.size)
    control.written += 1
    if 2 * control.written > len(s.journal):
        control.room = -1
