"""A tree as few bytes: three plain bit codes, and no compression."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from melbot.core.errors import MelbotError

if TYPE_CHECKING:
    from collections.abc import Iterator

POWERS_OF_TWO = np.uint64(1) << np.arange(64, dtype=np.uint64)
HEADER_BITS = POWERS_OF_TWO[:32]


def pack_tree(queries: np.ndarray, responses: np.ndarray, child_counts: np.ndarray) -> bytes:
    """The arrays of a `Tree` as bytes."""
    bits = [
        header(len(queries)),
        *uniform_code(queries.astype(np.uint64)),
        *small_code(child_counts.astype(np.uint64)),
        *small_code(response_steps(responses, child_counts)),
    ]
    return np.packbits(np.concatenate(bits)).tobytes()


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


def header(number: int) -> np.ndarray:
    return HEADER_BITS & np.uint64(number) > 0


def low_bits(numbers: np.ndarray, widths: np.ndarray) -> Iterator[np.ndarray]:
    """The lowest `widths[i]` bits of `numbers[i]`: all first bits, then all second bits..."""
    for bit in range(widths.max()):
        yield numbers[widths > bit] & POWERS_OF_TWO[bit] > 0


def uniform_code(numbers: np.ndarray) -> list[np.ndarray]:
    """For numbers that are all equally likely. The top bit is left out where it cannot be set."""
    largest = int(numbers.max())
    width = (largest // 2).bit_length()
    top = 1 << width
    top_bits = numbers[numbers % top + top <= largest] >= top
    return [header(largest), *low_bits(numbers, np.full(len(numbers), width)), top_bits]


def small_code(numbers: np.ndarray) -> list[np.ndarray]:
    """For numbers that are mostly small: an exponential Golomb code of the best order.

    A prefix says in unary how many bits the number has beyond `order`; its low bits follow.
    """
    lengths = POWERS_OF_TWO.searchsorted(numbers, side="right")
    counts = np.bincount(lengths)  # [length]

    def size(order: int) -> int:
        prefixes = np.maximum(np.arange(len(counts)) - order, 0)
        return int(counts @ (prefixes + golomb_widths(prefixes, order)))

    order = min(range(len(counts)), key=size)
    prefixes = np.maximum(lengths - order, 0)
    unary = np.bincount((prefixes + 1).cumsum() - 1) > 0
    return [header(order), unary, *low_bits(numbers, golomb_widths(prefixes, order))]


def golomb_widths(prefixes: np.ndarray, order: int) -> np.ndarray:
    """The low bits that follow each prefix. The prefix itself implies the top bit."""
    return np.maximum(prefixes - 1, 0) + order


class BitReader:
    """Reads those codes, one after another, as uint64. Too few bits raise `IndexError`."""

    def __init__(self, packed: bytes) -> None:
        self._bits = np.unpackbits(np.frombuffer(packed, np.uint8)).view(bool)

    def header(self) -> int:
        return int(self._chosen(HEADER_BITS).sum())

    def uniform(self, count: int) -> np.ndarray:
        largest = self.header()
        width = (largest // 2).bit_length()
        numbers = self._low_bits(np.full(count, width))
        self._set_bit(numbers, width, numbers + (1 << width) <= largest)
        return numbers

    def small(self, count: int) -> np.ndarray:
        order = min(self.header(), len(POWERS_OF_TWO))
        ends = self._bits.nonzero()[0][:count]
        self._bits = self._bits[ends[count - 1] + 1 :]
        prefixes = np.diff(ends, prepend=-1) - 1
        widths = golomb_widths(prefixes, order)
        numbers = self._low_bits(widths)
        numbers[prefixes > 0] |= POWERS_OF_TWO[widths[prefixes > 0]]
        return numbers

    def _low_bits(self, widths: np.ndarray) -> np.ndarray:
        numbers = np.zeros(len(widths), np.uint64)
        for bit in range(widths.max()):
            self._set_bit(numbers, bit, widths > bit)
        return numbers

    def _set_bit(self, numbers: np.ndarray, bit: int, where: np.ndarray) -> None:
        numbers[self._chosen(where.nonzero()[0])] |= POWERS_OF_TWO[bit]

    def _chosen(self, items: np.ndarray) -> np.ndarray:
        """Read a bit for each item, and give those whose bit is set."""
        if len(items) > len(self._bits):
            raise IndexError
        bits, self._bits = self._bits[: len(items)], self._bits[len(items) :]
        return items[bits]
