"""What is known of the nodes met so far: a best total, or a lower bound.

An entry is two words: a 64-bit check, and its facts, which `state.py` lays out. A full bucket
forgets its smallest node, which is the cheapest to work out again.

Threads share the cache without locks. The check is stored XORed with the facts, so an entry that
two threads wrote at once matches nothing.

A tree that keeps a limit keeps every looser one too. So what a node is known to total at least
holds also when it has fewer queries left, and its entries for all limits share a bucket.
"""

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.journal import is_news, keeps_journal, write_entry
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of, scramble, uses
from melbot.search.kernel.state import (
    CHECK,
    EXACT,
    FACTS,
    KEY_AT,
    KEY_MASK,
    KEY_SKIPS,
    LARGE,
    LEFT_AT,
    LEFT_MASK,
    LOST,
    SIZE_AT,
    SOLVED_AT,
    WAYS,
    Device,
    State,
)

LOOK_UP_WORK = 200  # It mostly waits for memory.


@compiled
def identify(s: State, depth: int) -> None:
    """Hash what the node's total depends on besides the limit: candidates, width, legal queries."""
    node = s.nodes[depth]
    key = check = scramble(s.control[0].width + 1)
    for secret in candidates_of(s, depth):
        key += s.hashes[secret, 0]
        check += s.hashes[secret, 1]
    if restricts(s):
        legal, hashed = s.legal[depth], 0
        for word in range(len(legal)):
            hashed += scramble(legal[word] + word * 0x2545F4914F6CDD1D)
        key, check = key + hashed, check + scramble(hashed)
    node.key, node.check = key, check


@compiled
def limit_of(s: State, depth: int) -> int:
    """With as many queries as candidates, more make no difference."""
    return min(s.nodes[depth].left, s.nodes[depth].size)


@compiled
def recall(s: State, depth: int) -> bool:
    """Take over what the cache knows of the node. Returns whether it knows anything."""
    node, limit, known = s.nodes[depth], limit_of(s, depth), False
    bucket = s.cache[node.key & len(s.cache) - 1]
    # Under a width, a looser limit changes which queries are tried, and so may do worse.
    shares = uses(s, Device.LIMITS) and s.control[0].width == EXACT
    for way in range(WAYS):
        facts = bucket[way, FACTS]
        if bucket[way, CHECK] ^ facts == node.check:
            its_limit = facts >> LEFT_AT & LEFT_MASK
            if its_limit == limit or (shares and its_limit > limit):
                node.total, known = max(node.total, facts & LOST), True
                node.solved |= its_limit == limit and facts >> SOLVED_AT & 1
    if node.total > node.mass * node.left:
        node.total = LOST
    return known


@compiled
def remember(s: State, depth: int) -> None:
    if not uses(s, Device.CACHE):
        return
    node, limit = s.nodes[depth], limit_of(s, depth)
    if keeps_journal(s) and is_news(s, depth):
        write_entry(s, depth)
    bucket, chosen, is_new = s.cache[node.key & len(s.cache) - 1], 0, True
    for way in range(WAYS):
        facts = bucket[way, FACTS]
        if bucket[way, CHECK] ^ facts == node.check and facts >> LEFT_AT & LEFT_MASK == limit:
            chosen, is_new = way, False
            break
        if facts < bucket[chosen, FACTS]:
            chosen = way
    s.control[0].stores += is_new
    facts = min(node.size, LARGE) << SIZE_AT | (node.key >> KEY_SKIPS & KEY_MASK) << KEY_AT
    facts |= limit << LEFT_AT | node.solved << SOLVED_AT | node.total
    bucket[chosen, FACTS], bucket[chosen, CHECK] = facts, facts ^ node.check
