"""A tree as few bytes: three plain bit codes, and no compression."""

from __future__ import annotations

import numpy as np

from melbot.core.errors import MelbotError

POWERS_OF_TWO = np.uint64(1) << np.arange(64, dtype=np.uint64)
HEADER_BITS = 32


def bit_lengths(numbers: np.ndarray) -> np.ndarray:
    return POWERS_OF_TWO.searchsorted(numbers, side="right")


def golomb_widths(prefixes: np.ndarray, order: int) -> np.ndarray:
    """The low bits that follow each prefix. The prefix itself implies the top bit."""
    return np.maximum(prefixes - 1, 0) + order


class BitWriter:
    """Writes whole arrays of unsigned numbers. `BitReader` has the inverse of each method."""

    def __init__(self) -> None:
        self._bits: list[np.ndarray] = []

    def to_bytes(self) -> bytes:
        return np.packbits(np.concatenate(self._bits)).tobytes()

    def header(self, number: int) -> None:
        self._bits.append((POWERS_OF_TWO[:HEADER_BITS] & np.uint64(number)) > 0)

    def low_bits(self, numbers: np.ndarray, widths: np.ndarray) -> None:
        """The lowest `widths[i]` bits of `numbers[i]`: all first bits, then all second bits..."""
        for bit in range(int(widths.max(initial=0))):
            self._bits.append((numbers[widths > bit] & POWERS_OF_TWO[bit]) > 0)

    def uniform(self, numbers: np.ndarray) -> None:
        """Numbers that are all equally likely. The top bit is left out where it cannot be set."""
        largest = int(numbers.max())
        width = max(largest.bit_length() - 1, 0)
        self.header(largest)
        self.low_bits(numbers, np.full(len(numbers), width))
        self._bits.append(numbers[numbers % (1 << width) + (1 << width) <= largest] >= 1 << width)

    def small(self, numbers: np.ndarray) -> None:
        """Numbers that are mostly small, in an exponential Golomb code of the best order.

        A prefix says in unary how many bits the number has beyond `order`; its low bits follow.
        """
        lengths = bit_lengths(numbers)
        counts = np.bincount(lengths)
        beyond = [np.maximum(np.arange(len(counts)) - order, 0) for order in range(len(counts))]
        order = int(np.argmin([counts @ (p + golomb_widths(p, k)) for k, p in enumerate(beyond)]))
        prefixes = beyond[order][lengths]
        unary = np.zeros(int(prefixes.sum()) + len(numbers), bool)
        unary[(prefixes + 1).cumsum() - 1] = True
        self.header(order)
        self._bits.append(unary)
        self.low_bits(numbers, golomb_widths(prefixes, order))


class BitReader:
    """Reads what `BitWriter` wrote, as uint64."""

    def __init__(self, packed: bytes) -> None:
        self._bits = np.unpackbits(np.frombuffer(packed, np.uint8)).view(bool)

    def header(self) -> int:
        return int(POWERS_OF_TWO[:HEADER_BITS][self._take(HEADER_BITS)].sum())

    def low_bits(self, widths: np.ndarray) -> np.ndarray:
        numbers = np.zeros(len(widths), np.uint64)
        for bit in range(int(widths.max(initial=0))):
            self._set_bit(numbers, bit, widths > bit)
        return numbers

    def uniform(self, count: int) -> np.ndarray:
        largest = self.header()
        width = max(largest.bit_length() - 1, 0)
        numbers = self.low_bits(np.full(count, width))
        self._set_bit(numbers, width, numbers + (1 << width) <= largest)
        return numbers

    def small(self, count: int) -> np.ndarray:
        order = min(self.header(), len(POWERS_OF_TWO))
        ends = self._bits.nonzero()[0][:count]
        self._take(ends[-1] + 1)
        prefixes = np.diff(ends, prepend=-1) - 1
        widths = golomb_widths(prefixes, order)
        numbers = self.low_bits(widths)
        numbers[prefixes > 0] |= POWERS_OF_TWO[widths[prefixes > 0]]
        return numbers

    def _set_bit(self, numbers: np.ndarray, bit: int, where: np.ndarray) -> None:
        chosen = where.nonzero()[0]
        numbers[chosen[self._take(len(chosen))]] |= POWERS_OF_TWO[bit]

    def _take(self, count: int) -> np.ndarray:
        if count > len(self._bits):
            raise ValueError("the bits end too soon")
        taken, self._bits = self._bits[:count], self._bits[count:]
        return taken


def pack_tree(queries: np.ndarray, responses: np.ndarray, child_counts: np.ndarray) -> bytes:
    """The arrays of a `Tree` as bytes."""
    writer = BitWriter()
    writer.header(len(queries))
    writer.uniform(queries.astype(np.uint64))
    writer.small(child_counts.astype(np.uint64))
    writer.small(response_steps(responses, child_counts))
    return writer.to_bytes()


def unpack_tree(packed: bytes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The queries, responses and child counts that `pack_tree` was given."""
    reader = BitReader(packed)
    try:
        count = reader.header()
        if count <= 4 * len(packed):  # Each node takes two bits at least.
            queries = reader.uniform(count).astype(np.intp)
            child_counts = reader.small(count).astype(np.intp)
            if is_tree(child_counts):
                steps = reader.small(count)
                return queries, responses_from_steps(steps, child_counts), child_counts
    except (IndexError, ValueError):
        pass
    raise MelbotError("this pickled tree is damaged")


def is_tree(child_counts: np.ndarray) -> bool:
    """Whether each node but the first is the child of one that comes before it."""
    waiting = child_counts.cumsum() - np.arange(len(child_counts))
    return bool(child_counts.min() >= 0 and (waiting[:-1] > 0).all() and waiting[-1] == 0)


def response_steps(responses: np.ndarray, child_counts: np.ndarray) -> np.ndarray:
    """[node] Responses as small numbers.

    A first child mostly shows the letters that its parent showed, so it keeps only the bits that
    differ. Its siblings ascend, so each keeps only the gap from the one before.
    """
    parents = child_counts.nonzero()[0]
    firsts = (child_counts.cumsum() - child_counts + 1)[parents]
    steps = responses - np.roll(responses, 1) - np.uint64(1)
    steps[firsts] = responses[firsts] ^ responses[parents]
    steps[0] = 0
    return steps


def responses_from_steps(steps: np.ndarray, child_counts: np.ndarray) -> np.ndarray:
    """The inverse of `response_steps`, a level at a time."""
    responses = np.zeros(len(steps), np.uint64)
    climbed = (steps + np.uint64(1)).cumsum()
    start, end = 0, 1
    while end < len(steps):
        parents = start + child_counts[start:end].nonzero()[0]
        counts = child_counts[parents]
        firsts = end + counts.cumsum() - counts
        start, end = end, end + int(counts.sum())
        bases = (steps[firsts] ^ responses[parents]) - climbed[firsts]
        responses[start:end] = bases.repeat(counts) + climbed[start:end]
    return responses
