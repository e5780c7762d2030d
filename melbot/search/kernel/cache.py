"""What is known of the nodes met so far: a best total with its query, or a lower bound.

An entry is two words: a 64-bit check, and its facts packed as size | query | solved | total. A full
bucket forgets its smallest node, which is the cheapest to work out again.

Threads share the cache without locks. The check is stored XORed with the facts, so an entry that
two threads wrote at once matches nothing.
"""

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.legal import restricts
from melbot.search.kernel.stack import candidates_of, scramble, uses
from melbot.search.kernel.state import LOST, QUERY_BITS, QUERY_MASK, WAYS, Device, State

CHECK, FACTS = range(2)
SOLVED_AT = LOST.bit_length()
QUERY_AT = SOLVED_AT + 1
SIZE_AT = QUERY_AT + QUERY_BITS
LARGE = (1 << 63 - SIZE_AT) - 1  # Larger nodes than this are all as well worth keeping.


@compiled
def identify(s: State, depth: int) -> None:
    """Hash all that the node's total depends on: candidates, queries left, width, legal queries."""
    node = s.nodes[depth]
    # With as many queries as candidates, more make no difference.
    key = check = scramble(min(node.left, node.size) + (s.control[0].width << 16))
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
def recall(s: State, depth: int) -> bool:
    """Take over what the cache knows of the node. Returns whether it knows anything."""
    node = s.nodes[depth]
    bucket = s.cache[node.key & len(s.cache) - 1]
    for way in range(WAYS):
        facts = bucket[way, FACTS]
        if bucket[way, CHECK] ^ facts == node.check:
            node.total = max(node.total, facts & LOST)
            node.solved = facts >> SOLVED_AT & 1
            node.query = facts >> QUERY_AT & QUERY_MASK if node.solved else -1
            return True
    return False


@compiled
def remember(s: State, depth: int) -> None:
    if not uses(s, Device.CACHE):
        return
    node = s.nodes[depth]
    bucket, chosen = s.cache[node.key & len(s.cache) - 1], 0
    for way in range(WAYS):
        if bucket[way, CHECK] ^ bucket[way, FACTS] == node.check:
            chosen = way
            break
        if bucket[way, FACTS] < bucket[chosen, FACTS]:
            chosen = way
    s.control[0].stores += bucket[chosen, CHECK] ^ bucket[chosen, FACTS] != node.check
    facts = min(node.size, LARGE) << SIZE_AT | max(node.query, 0) << QUERY_AT
    facts |= node.solved << SOLVED_AT | node.total
    bucket[chosen, FACTS], bucket[chosen, CHECK] = facts, facts ^ node.check
