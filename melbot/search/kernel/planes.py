"""Counting all the responses to a query at once, with a bit for each.

A lane is a word in which bit c stands for the code c. The sizes of the groups are kept in binary,
with a word for each digit, its *plane*:

    responses  2 0 2 2      code     3 2 1 0
                            plane 0  0 1 0 1      so code 2 has 1 + 2 candidates, and code 0 has 1
                            plane 1  0 1 0 0

A few logical instructions then add a candidate to the right group in every lane. The figures of a
survey come straight from the planes.
"""

import numpy as np

from melbot.search.kernel.jit import compiled
from melbot.search.kernel.lanes import write_costs, write_survey
from melbot.search.kernel.state import EXCESS, LANES, State
from melbot.search.kernel.vectors import (
    Lanes,
    Vector,
    bits_set,
    lesser,
    on_stack,
    read,
    resized,
    trailing_zeros,
    where,
    write,
)
from melbot.search.kernel.weights import WEIGHT

REGISTER_BITS = 512  # With no more to a plane, the low planes can stay in registers.
NARROW, MIDDLING, WIDE = (Vector(REGISTER_BITS // bits, bits) for bits in (16, 32, 64))
LOW_PLANES = 3  # Eight rows are added at a time, and together carry only once beyond these.

Planes = Lanes  # [digit] vectors, on the stack.


@compiled
def count_lanes(s: State, size: int, codes: int, first: int, cap: int) -> None:
    """Write the figures of `tally.py` for the tile, whose responses are below `codes`.

    Where estimates are wanted, it leaves them at 0, and writes `s.sizes` for the caller to price.
    The narrower the words, the more lanes go at once.
    """
    if codes <= 16:
        count_strip(s, size, codes, first, cap, NARROW, 16)
    elif codes <= 32:
        count_strip(s, size, codes, first, cap, MIDDLING, 32)
    else:
        count_strip(s, size, codes, first, cap, WIDE, 64)


@compiled
def count_strip(
    s: State, size: int, codes: int, first: int, cap: int, zero: Lanes, bits: int
) -> None:
    planes, digits = on_stack(zero), digits_in(size)
    for lane in range(0, LANES, REGISTER_BITS // bits):
        add_rows(planes, digits, s.tile[:size], lane, zero)
        write_figures(s, planes, digits, size, first + lane, cap, zero)
        for code in range(codes if s.control[0].estimates else 0):
            count = zero
            for digit in range(digits):
                count |= (planes[digit] >> code & 1) << digit
            write(s.sizes, code, lane, count)
        # LLVM sees that this is a constant, and so keeps those planes in registers.
        weigh_lanes(s, s.loads, size, first, lane, zero, trailing_zeros(bits) + 1)


@compiled
def add_rows(planes: Planes, digits: int, tile: np.ndarray, lane: int, zero: Lanes) -> None:
    for digit in range(digits):
        planes[digit] = zero
    ones = twos = fours = zero
    odd_rows = len(tile) % 8
    for row in range(odd_rows):
        ones, carry = add_bits(ones, bit_of(tile, row, lane, zero), zero)
        twos, carry = add_bits(twos, carry, zero)
        fours |= carry
    for row in range(odd_rows, len(tile), 8):
        ones, twos, earlier = add_four_rows(ones, twos, tile, row, lane, zero)
        ones, twos, later = add_four_rows(ones, twos, tile, row + 4, lane, zero)
        fours, carry = add_bits(fours, earlier, later)
        for digit in range(LOW_PLANES, digits):
            planes[digit], carry = add_bits(planes[digit], carry, zero)
    planes[0], planes[1], planes[2] = ones, twos, fours


@compiled
def add_four_rows(
    ones: Lanes, twos: Lanes, tile: np.ndarray, row: int, lane: int, zero: Lanes
) -> tuple[Lanes, Lanes, Lanes]:
    """The two lowest planes afterwards, and the carry."""
    first, second = bit_of(tile, row, lane, zero), bit_of(tile, row + 1, lane, zero)
    third, fourth = bit_of(tile, row + 2, lane, zero), bit_of(tile, row + 3, lane, zero)
    ones, earlier = add_bits(ones, first, second)
    ones, later = add_bits(ones, third, fourth)
    twos, carry = add_bits(twos, earlier, later)
    return ones, twos, carry


@compiled
def add_bits(plane: Lanes, one: Lanes, other: Lanes) -> tuple[Lanes, Lanes]:
    """The plane afterwards, and the carry."""
    halfway = plane ^ one
    return halfway ^ other, plane & one | halfway & other


@compiled
def write_figures(
    s: State, planes: Planes, digits: int, size: int, first: int, cap: int, zero: Lanes
) -> None:
    """The largest group has the plain `cap`, since the survey prices it further."""
    present, leaders, largest = zero, ~zero, zero
    # Digit by digit, the leading groups that lack a digit fall behind, unless all do.
    for digit in range(digits - 1, -1, -1):
        present |= planes[digit]
        with_digit = leaders & planes[digit]
        leaders = where(with_digit > 0, with_digit, leaders)
        largest = largest + largest + (with_digit > 0)
    first_leader = leaders & (zero - leaders)
    excess = repeats = zero + size - bits_set(present)
    for turn in range(s.control[0].turns):
        capped = sum_capped(planes, digits, ~first_leader, s.caps[turn], zero)
        capped += largest if turn else lesser(largest, cap)
        excess += zero + size - capped
        if turn == 0:
            write_survey(s, first, repeats, largest - 1, capped)
    write_costs(s, first, excess, zero)


@compiled
def sum_capped(planes: Planes, digits: int, codes: Lanes, caps: np.ndarray, zero: Lanes) -> Lanes:
    """The sizes of these codes summed, with its cap in place of each that is above it."""
    total, above, level = zero, zero, ~zero
    for digit in range(digits - 1, -1, -1):
        own, of_cap = planes[digit] & codes, caps[np.uint32(digit)]
        parting = level & (own ^ of_cap)
        level ^= parting
        above |= parting & own
        total += total + bits_set(above & of_cap | ~above & own)
    return total


@compiled
def weigh_lanes(
    s: State, loads: np.ndarray | None, size: int, first: int, lane: int, zero: Lanes, digits: int
) -> None:
    """Put the weighted excess in place of the plain one. Each cap must fit these `digits`.

    Here the planes count down from each code's cap. A borrow beyond them marks it as full.
    """
    if loads is not None:
        room = on_stack(zero)
        for digit in range(digits):
            room[digit] = zero + s.caps[0, digit]
        seen, full, nothing = zero, zero, resized(zero, np.uint32)
        excess = nothing
        for row in range(size):
            borrow = own = bit_of(s.tile, row, lane, zero)
            for digit in range(digits):
                room[digit] ^= borrow
                borrow &= room[digit]
            full |= borrow
            weight = nothing + loads[row, WEIGHT]
            excess += where((seen & own) > 0, weight, nothing)
            excess += where((full & own) > 0, weight, nothing)
            seen |= own
        write(s.costs, EXCESS, first + lane, excess)


@compiled
def bit_of(tile: np.ndarray, row: int, lane: int, zero: Lanes) -> Lanes:
    return (zero + 1) << read(tile, row, lane, zero)


@compiled
def digits_in(number: int) -> int:
    digits = 0
    while number >> digits:
        digits += 1
    return digits
