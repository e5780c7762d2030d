"""The queries that each node may ask, as a set of bits."""

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.state import State
from melbot.search.kernel.vectors import trailing_zeros


@compiled
def restricts(s: State) -> bool:
    return s.offered.shape[1] > 0


@compiled
def inherit_legal(s: State, depth: int, query: int, secret: int) -> None:
    """The parent's legal queries, less those that break a hint which `query` has revealed."""
    legal, before = s.legal[depth], s.legal[depth - 1]
    for word in range(len(legal)):
        legal[word] = before[word]
    for hint in s.offered[query]:
        if s.revealed[hint, secret]:
            kept = s.kept[hint]
            for word in range(len(legal)):
                legal[word] &= kept[word]


@compiled
def list_legal(s: State, depth: int) -> int:
    """Write the legal queries to `s.columns`, ascending. Returns how many there are."""
    count = 0
    for word, bits in enumerate(s.legal[depth]):
        while bits:
            s.columns[count] = 64 * word + trailing_zeros(bits)
            bits &= bits - 1
            count += 1
    return count


@compiled
def query_in(s: State, column: int) -> int:
    """The query that a column of the last survey stands for."""
    return s.columns[column] if restricts(s) else column
