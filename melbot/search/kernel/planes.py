"""`count_lanes` and `weigh_lanes` in vectors: all the responses to a query at once, a bit for each.

A lane is a word in which bit c stands for the code c. The sizes of the groups are kept in binary,
with a word for each digit, its *plane*:

    responses  2 0 2 2      code     3 2 1 0
                            plane 0  0 1 0 1      so code 2 has 1 + 2 candidates, and code 0 has 1
                            plane 1  0 1 0 0

A few logical instructions then add a candidate to the right group in every lane. The figures of a
survey come straight from the planes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from melbot.search.kernel.state import EXCESS, LANES, MAX_SORTED
from melbot.search.kernel.vectors import START, Array, Sheet, Vectors, as_intrinsic
from melbot.search.kernel.weights import WEIGHT

REGISTER_BITS = 512  # With no more to a plane, the low planes can stay in registers.
LOW_PLANES = 4  # Sixteen rows are added at a time, and together carry only once beyond these.
MOST_PLANES = MAX_SORTED.bit_length()


class Planes:
    """The group sizes of as many lanes as fit a register, in words of this many bits."""

    def __init__(self, vectors: Vectors, bits: int, count: Any) -> None:
        self.vectors, self.builder, self.bits, self.count = vectors, vectors.builder, bits, count
        self.zero, self.one = vectors.constant(0, bits), vectors.constant(1, bits)
        self._planes = cgutils.alloca_once(self.builder, vectors.kind(bits), size=MOST_PLANES)

    def add_rows(self, tile: Array, lane: Any) -> None:
        builder, block = self.builder, START.type(1 << LOW_PLANES)
        low = [self._variable(self.zero) for _ in range(LOW_PLANES)]
        with cgutils.for_range(builder, self.count) as plane:
            builder.store(self.zero, self._at(plane.index))
        rows = self.vectors.length(tile)
        odd_rows = builder.urem(rows, block)
        with cgutils.for_range(builder, odd_rows) as row:
            carry = _bit_of(self.vectors, self.bits, tile, row.index, lane)
            for plane in low:
                carry = self._add_one(plane, carry)
        with cgutils.for_range_slice(builder, odd_rows, rows, block) as (first, _):
            in_block = (builder.add(first, first.type(row)) for row in range(block.constant))
            carries = [_bit_of(self.vectors, self.bits, tile, row, lane) for row in in_block]
            for plane in low:
                pairs = zip(carries[::2], carries[1::2], strict=True)
                carries = [self._add_two(plane, *pair) for pair in pairs]
            self._carry_up(carries[0])
        for digit, plane in enumerate(low):
            builder.store(builder.load(plane), self._at(START.type(digit)))

    def groups(self) -> Any:
        """How many codes have a candidate."""
        present = self._variable(self.zero)
        with self._downwards() as (plane, _):
            _mark(self.builder, present, plane)
        return self._bits_set(self.builder.load(present))

    def largest(self) -> tuple[Any, Any]:
        """Its size, and the bit of the lowest code that has it.

        Digit by digit, the leading groups that lack a digit fall behind, unless all do.
        """
        builder = self.builder
        leading, size = self._variable(builder.not_(self.zero)), self._variable(self.zero)
        with self._downwards() as (plane, _):
            with_digit = builder.and_(builder.load(leading), plane)
            is_set = builder.icmp_unsigned("!=", with_digit, self.zero)
            builder.store(builder.select(is_set, with_digit, builder.load(leading)), leading)
            self._append_digit(size, builder.zext(is_set, self.zero.type))
        leaders = builder.load(leading)
        return builder.load(size), builder.and_(leaders, builder.neg(leaders))

    def capped(self, codes: Any, caps: Array, turn: Any) -> Any:
        """The sizes of these codes summed, with its cap in place of each that is above it."""
        builder, total = self.builder, self._variable(self.zero)
        above, level = self._variable(self.zero), self._variable(builder.not_(self.zero))
        with self._downwards() as (whole_plane, digit):
            plane = builder.and_(whole_plane, codes)
            of_cap = self.vectors.spread(self.vectors.item(caps, turn, digit), self.bits)
            parting = builder.and_(builder.load(level), builder.xor(plane, of_cap))
            builder.store(builder.xor(builder.load(level), parting), level)
            is_above = builder.or_(builder.load(above), builder.and_(parting, plane))
            builder.store(is_above, above)
            own = builder.and_(builder.not_(is_above), plane)
            lesser = builder.or_(builder.and_(is_above, of_cap), own)
            self._append_digit(total, self._bits_set(lesser))
        return builder.load(total)

    def size_of(self, code: Any) -> Any:
        builder, size = self.builder, self._variable(self.zero)
        with self._downwards() as (plane, _):
            shifted = builder.lshr(plane, self.vectors.spread(code, self.bits))
            self._append_digit(size, builder.and_(shifted, self.one))
        return builder.load(size)

    def _add_one(self, plane: Any, bits: Any) -> Any:
        """Returns the carry, as does `_add_two`."""
        before = self.builder.load(plane)
        self.builder.store(self.builder.xor(before, bits), plane)
        return self.builder.and_(before, bits)

    def _add_two(self, plane: Any, bits: Any, more: Any) -> Any:
        return self.builder.or_(self._add_one(plane, bits), self._add_one(plane, more))

    def _carry_up(self, bits: Any) -> None:
        carry = self._variable(bits)
        with cgutils.for_range(self.builder, self.count, start=START.type(LOW_PLANES)) as plane:
            onward = self._add_one(self._at(plane.index), self.builder.load(carry))
            self.builder.store(onward, carry)

    @contextmanager
    def _downwards(self) -> Iterator[tuple[Any, Any]]:
        """A loop over each plane and its digit, from the highest."""
        with cgutils.for_range(self.builder, self.count) as step:
            digit = self.builder.sub(self.builder.sub(self.count, START.type(1)), step.index)
            yield self.builder.load(self._at(digit)), digit

    def _append_digit(self, number: Any, digit: Any) -> None:
        doubled = self.builder.shl(self.builder.load(number), self.one)
        self.builder.store(self.builder.add(doubled, digit), number)

    def _bits_set(self, words: Any) -> Any:
        kind, name = words.type, f"llvm.ctpop.v{self.vectors.lanes}i{self.bits}"
        count = cgutils.get_or_insert_function(
            self.builder.module, ir.FunctionType(kind, [kind]), name
        )
        return self.builder.call(count, [words])

    def _variable(self, value: Any) -> Any:
        return cgutils.alloca_once_value(self.builder, value)

    def _at(self, digit: Any) -> Any:
        return cgutils.gep(self.builder, self._planes, digit)


def emit_count(
    vectors: Vectors,
    tile: Array,
    sizes: Array,
    caps: Array,
    survey: Array,
    costs: Array,
    place: Any,
    cap: Any,
    wanted: Any,
) -> None:
    builder, codes, rows = vectors.builder, vectors.length(sizes), vectors.length(tile)
    digits = builder.sub(rows.type(64), builder.ctlz(rows, cgutils.false_bit))
    for narrow, bits, lane in _registers(vectors, codes):
        planes, sheet = Planes(narrow, bits, digits), Sheet(survey, costs, builder.add(place, lane))
        planes.add_rows(tile, lane)
        _write_figures(planes, rows, cap, caps, sheet)
        sheet.write_estimate(narrow, planes.zero, wanted)
        with builder.if_then(wanted), cgutils.for_range(builder, codes) as code:
            narrow.write(planes.size_of(code.index), sizes, code.index, lane)


def emit_weigh(
    vectors: Vectors, tile: Array, codes: Any, caps: Array, loads: Array, costs: Array, place: Any
) -> None:
    """Here the planes count down from each code's cap. A borrow beyond them marks it as full."""
    builder = vectors.builder
    for narrow, bits, lane in _registers(vectors, codes):
        digits = map(START.type, range(bits.bit_length()))
        room = [narrow.spread(narrow.item(caps, digit), bits) for digit in digits]
        room = [cgutils.alloca_once_value(builder, plane) for plane in room]
        seen, full, excess = narrow.variable(bits), narrow.variable(bits), narrow.variable(32)
        with cgutils.for_range(builder, narrow.length(tile)) as row:
            own = _bit_of(narrow, bits, tile, row.index, lane)
            _mark(builder, full, reduce(partial(_take_one, builder), room, own))
            weight = narrow.spread(narrow.item(loads, row.index, START.type(WEIGHT)), 32)
            for marks in seen, full:
                marked = builder.and_(builder.load(marks), own)
                pays = builder.icmp_unsigned("!=", marked, narrow.constant(0, bits))
                narrow.add_to(excess, builder.select(pays, weight, narrow.constant(0, 32)))
            _mark(builder, seen, own)
        narrow.write(builder.load(excess), costs, START.type(EXCESS), builder.add(place, lane))


def _registers(vectors: Vectors, codes: Any) -> Iterator[tuple[Vectors, int, Any]]:
    """A loop over a strip, a register at a time: its lanes, their bits, and the first of them.

    Each width of word gets its own loop, since narrower words mean more lanes at once.
    """
    builder = vectors.builder
    for fewer, bits in (0, 16), (16, 32), (32, 64):
        is_enough = builder.icmp_unsigned("<=", codes, codes.type(bits))
        is_needed = builder.icmp_unsigned(">", codes, codes.type(fewer))
        narrow = Vectors(vectors.context, builder, REGISTER_BITS // bits)
        lanes = START, START.type(LANES), START.type(narrow.lanes)
        with (
            builder.if_then(builder.and_(is_enough, is_needed)),
            cgutils.for_range_slice(builder, *lanes) as (lane, _),
        ):
            yield narrow, bits, lane


def _bit_of(vectors: Vectors, bits: int, tile: Array, row: Any, lane: Any) -> Any:
    codes = vectors.builder.zext(vectors.read(tile, row, lane), vectors.kind(bits))
    return vectors.builder.shl(vectors.constant(1, bits), codes)


def _take_one(builder: Any, bits: Any, plane: Any) -> Any:
    """Returns the borrow."""
    before = builder.load(plane)
    builder.store(builder.xor(before, bits), plane)
    return builder.and_(builder.not_(before), bits)


def _mark(builder: Any, marks: Any, bits: Any) -> None:
    builder.store(builder.or_(builder.load(marks), bits), marks)


def _write_figures(planes: Planes, rows: Any, cap: Any, caps: Array, sheet: Sheet) -> None:
    vectors, builder = planes.vectors, planes.builder
    size, (largest, leader) = vectors.spread(rows, planes.bits), planes.largest()
    repeats, in_others = builder.sub(size, planes.groups()), builder.sub(size, largest)
    capped_largest = vectors.pick("<", largest, vectors.spread(cap, planes.bits))
    capped, excess = vectors.variable(planes.bits), vectors.variable(planes.bits)
    vectors.add_to(excess, builder.add(repeats, builder.sub(largest, capped_largest)))
    with cgutils.for_range(builder, vectors.length(caps)) as turn:
        capped_others = planes.capped(builder.not_(leader), caps, turn.index)
        vectors.add_to(excess, builder.sub(in_others, capped_others))
        with builder.if_then(builder.icmp_unsigned("==", turn.index, START)):
            builder.store(builder.add(capped_largest, capped_others), capped)
    figures = [repeats, builder.sub(largest, planes.one), builder.load(capped)]
    sheet.write(vectors, figures, builder.load(excess))


count_lanes, weigh_lanes = as_intrinsic(emit_count), as_intrinsic(emit_weigh)
