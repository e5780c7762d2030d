"""The loops of `lanes.py`, with all lanes in each instruction.

LLVM does not find these loops by itself, so they are written in LLVM's own portable vector types.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from melbot.search.kernel.lanes import RANK_COST_TERMS
from melbot.search.kernel.state import (
    BLOCK,
    CACHE_LINE,
    CAPPED,
    ESTIMATE,
    EXCESS,
    LANES,
    MAX_LANE_SIZE,
    REPEATS,
    TOP_RANK,
)
from melbot.search.kernel.weights import SHARE, WEIGHT

START = ir.IntType(64)(0)


class Array(NamedTuple):
    """An argument: its numba type, and its fields as LLVM values."""

    kind: Any
    fields: Any

    @property
    def bits(self) -> int:
        return self.kind.dtype.bitwidth


class Vectors:
    """Emits LLVM instructions on vectors of so many `lanes` of unsigned integers.

    Older LLVMs need to know what a pointer points to, and newer ones cannot be told. So numba works
    out each address, and vectors come and go by `memcpy`, which LLVM turns into loads and stores.
    """

    def __init__(self, context: Any, builder: Any, lanes: int = LANES) -> None:
        self.context, self.builder, self.lanes = context, builder, lanes

    def argument(self, kind: Any, value: Any) -> Any:
        """An `Array`, None, a truth value, or a number of 64 bits."""
        if isinstance(kind, types.Array):
            return Array(kind, self.context.make_array(kind)(self.context, self.builder, value))
        if isinstance(kind, types.Integer):
            return self.context.cast(self.builder, value, kind, types.int64)
        return None if kind == types.none else value

    def length(self, array: Array) -> Any:
        return self.builder.extract_value(array.fields.shape, 0)

    def both(self, pairs: Array, index: Any) -> list[Any]:
        sides = (self.item(pairs, index, index.type(side)) for side in (0, 1))
        return [self.builder.sext(side, index.type) for side in sides]

    def kind(self, bits: int) -> Any:
        return ir.VectorType(ir.IntType(bits), self.lanes)

    def constant(self, value: int, bits: int = 8) -> Any:
        return ir.Constant(self.kind(bits), [value] * self.lanes)

    def spread(self, number: Any, bits: int) -> Any:
        """`number` in every lane."""
        zero, narrow = self.constant(0, bits), self.builder.trunc(number, ir.IntType(bits))
        first = self.builder.insert_element(zero, narrow, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, zero, self.constant(0, 32))

    def variable(self, bits: int = 8) -> Any:
        return cgutils.alloca_once_value(self.builder, self.constant(0, bits))

    def add_to(self, variable: Any, value: Any) -> None:
        before = self.builder.load(variable)
        after = self.builder.add(before, self.builder.zext(value, before.type))
        self.builder.store(after, variable)

    def pick(self, comparison: str, a: Any, b: Any) -> Any:
        return self.builder.select(self.builder.icmp_unsigned(comparison, a, b), a, b)

    def all_zero(self, vector: Any) -> Any:
        is_set = self.builder.icmp_unsigned("!=", vector, self.constant(0))
        bits = self.builder.bitcast(is_set, ir.IntType(self.lanes))
        return self.builder.icmp_unsigned("==", bits, bits.type(0))

    def address(self, array: Array, *index: Any) -> Any:
        return cgutils.get_item_pointer(self.context, self.builder, *array, index)

    def item(self, array: Array, *index: Any) -> Any:
        address = self.address(array, *index)
        return self.context.unpack_value(self.builder, array.kind.dtype, address)

    def times(self, vector: Any, number: Any) -> Any:
        """In 32 bits."""
        return self.builder.mul(self.builder.zext(vector, self.kind(32)), self.spread(number, 32))

    def read(self, array: Array, *index: Any) -> Any:
        """An item for each lane, from `array[index]` on."""
        vector = self.variable(array.bits)
        self.copy(vector, self.address(array, *index), array.bits)
        return self.builder.load(vector)

    def write(self, value: Any, array: Array, *index: Any) -> None:
        resize = self.builder.zext if value.type.element.width < array.bits else self.builder.trunc
        widened = resize(value, self.kind(array.bits))
        vector = cgutils.alloca_once_value(self.builder, widened)
        self.copy(self.address(array, *index), vector, array.bits)

    def fetch_next(self, table: Array, row: Any, column: Any) -> None:
        """Start loading the row's next strip, which the processor cannot foresee among so many."""
        byte, flag = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        fetch = self.builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        for ahead in range(LANES, 2 * LANES, 8 * CACHE_LINE // table.bits):
            place = (
                self.builder.sext(row, column.type),
                self.builder.add(column, column.type(ahead)),
            )
            address = self.builder.bitcast(self.address(table, *place), byte)
            self.builder.call(fetch, [address, flag(0), flag(2), flag(1)])  # to read, as data

    def copy(self, target: Any, source: Any, bits: int) -> None:
        cgutils.raw_memcpy(self.builder, target, source, cgutils.intp_t(self.lanes), bits // 8)

    def responses(self, table: Array, rows: Array, index: Any, column: Any) -> Any:
        """Those of the candidate `rows[index]`."""
        row = self.item(rows, index)
        return self.read(table, self.builder.sext(row, column.type), column)

    def count_equal(self, table: Array, rows: Array, wanted: Any, end: Any, column: Any) -> Any:
        """How many of the candidates `rows[:end]` have the `wanted` response."""
        count = self.variable()
        with cgutils.for_range(self.builder, end) as candidate:
            responses = self.responses(table, rows, candidate.index, column)
            self.add_to(count, self.builder.icmp_unsigned("==", wanted, responses))
        return self.builder.load(count)

    def rank_cost(self, rank: Any) -> Any:
        cost = self.constant(0)
        for cap, factor, shift in RANK_COST_TERMS:
            term = self.builder.mul(self.pick("<", rank, self.constant(cap)), self.constant(factor))
            cost = self.builder.add(cost, self.builder.lshr(term, self.constant(shift)))
        return cost


class Sheet(NamedTuple):
    """Where a strip's figures go: its first column in the survey and in the costs."""

    survey: Array
    costs: Array
    place: Any

    def write(self, vectors: Vectors, figures: list[Any], excess: Any) -> None:
        for row, figure in zip((REPEATS, TOP_RANK, CAPPED), figures, strict=True):
            vectors.write(figure, self.survey, START.type(row), self.place)
        vectors.write(excess, self.costs, START.type(EXCESS), self.place)

    def write_estimate(self, vectors: Vectors, estimate: Any, is_wanted: Any) -> None:
        with vectors.builder.if_then(is_wanted):
            vectors.write(estimate, self.costs, START.type(ESTIMATE), self.place)


class Figures:
    """The sums of a survey's figures over the ranks, which have this many bits."""

    def __init__(self, vectors: Vectors, bits: int, cap: Any, estimates: Any, loads: Any) -> None:
        self.vectors, self.estimates, self.loads = vectors, estimates, loads
        self.bits, self.caps = bits, vectors.spread(cap, bits)
        self.repeats, self.top_rank, self.capped = (vectors.variable(bits) for _ in range(3))
        self.estimate, self.excess = vectors.variable(32 if loads else 16), vectors.variable(32)

    def add(self, rank: Any, place: Any) -> None:
        vectors, builder = self.vectors, self.vectors.builder
        repeat = vectors.pick("<", rank, vectors.constant(1, self.bits))
        within_cap = builder.icmp_unsigned("<", rank, self.caps)
        vectors.add_to(self.repeats, repeat)
        vectors.add_to(self.capped, within_cap)
        builder.store(vectors.pick(">", rank, builder.load(self.top_rank)), self.top_rank)
        if self.loads:
            weight = vectors.item(self.loads, place, place.type(WEIGHT))
            beyond_cap = builder.zext(builder.not_(within_cap), repeat.type)
            vectors.add_to(self.excess, vectors.times(builder.add(repeat, beyond_cap), weight))
        with builder.if_then(self.estimates):
            cost = vectors.rank_cost(builder.trunc(rank, vectors.kind(8)))
            if self.loads:
                cost = vectors.times(cost, vectors.item(self.loads, place, place.type(SHARE)))
            vectors.add_to(self.estimate, cost)

    def write(self, sheet: Sheet, size: Any) -> None:
        vectors, builder = self.vectors, self.vectors.builder
        sums = self.repeats, self.top_rank, self.capped
        repeats, _, capped = figures = [
            builder.zext(builder.load(figure), vectors.kind(16)) for figure in sums
        ]
        counted = builder.add(repeats, builder.sub(vectors.spread(size, 16), capped))
        sheet.write(vectors, figures, builder.load(self.excess) if self.loads else counted)
        sheet.write_estimate(vectors, builder.load(self.estimate), self.estimates)


def emit_ranks(
    vectors: Vectors,
    table: Array,
    rows: Array,
    column: Any,
    loads: Array | None,
    survey: Array,
    costs: Array,
    place: Any,
    cap: Any,
    estimates: Any,
) -> None:
    figures, size = Figures(vectors, 8, cap, estimates, loads), vectors.length(rows)
    with cgutils.for_range(vectors.builder, size) as candidate:
        own = vectors.responses(table, rows, candidate.index, column)
        vectors.fetch_next(table, vectors.item(rows, candidate.index), column)
        rank = vectors.count_equal(table, rows, own, candidate.index, column)
        figures.add(rank, candidate.index)
    figures.write(Sheet(survey, costs, place), size)


def emit_copy(vectors: Vectors, table: Array, rows: Array, tile: Array, column: Any) -> None:
    with cgutils.for_range(vectors.builder, rows.fields.nitems) as candidate:
        responses = vectors.responses(table, rows, candidate.index, column)
        vectors.write(responses, tile, candidate.index, START)
        vectors.fetch_next(table, vectors.item(rows, candidate.index), column)


def emit_sort(vectors: Vectors, tile: Array, pairs: Array) -> None:
    with cgutils.for_range(vectors.builder, vectors.length(pairs)) as pair:
        low, high = vectors.both(pairs, pair.index)
        one, other = vectors.read(tile, low, START), vectors.read(tile, high, START)
        vectors.write(vectors.pick("<", one, other), tile, low, START)
        vectors.write(vectors.pick(">", one, other), tile, high, START)


def emit_sorted_ranks(
    vectors: Vectors, tile: Array, survey: Array, costs: Array, place: Any, cap: Any, estimates: Any
) -> None:
    """Ranks that fit in a byte take half as many instructions."""
    size = vectors.length(tile)
    fits_byte = vectors.builder.icmp_unsigned("<=", size, size.type(MAX_LANE_SIZE))
    with vectors.builder.if_else(fits_byte) as branches:
        for branch, bits in zip(branches, (8, 16), strict=True):
            with branch:
                figures = Figures(vectors, bits, cap, estimates, None)
                _add_runs(figures, tile)
                figures.write(Sheet(survey, costs, place), size)


def _add_runs(figures: Figures, tile: Array) -> None:
    vectors, builder, bits = figures.vectors, figures.vectors.builder, figures.bits
    zero, rank = vectors.constant(0, bits), vectors.variable(bits)
    last = cgutils.alloca_once_value(builder, vectors.read(tile, START, START))
    figures.add(zero, START)
    with cgutils.for_range(builder, vectors.length(tile), start=START.type(1)) as row:
        own = vectors.read(tile, row.index, START)
        goes_on = builder.icmp_unsigned("==", own, builder.load(last))
        higher = builder.add(builder.load(rank), vectors.constant(1, bits))
        builder.store(builder.select(goes_on, higher, zero), rank)
        builder.store(own, last)
        figures.add(builder.load(rank), row.index)


def emit_strike(vectors: Vectors, table: Array, pairs: Array, alive: Array, column: Any) -> None:
    builder, before = vectors.builder, vectors.read(alive, column)
    at_risk = cgutils.alloca_once_value(builder, before)
    with cgutils.for_range(builder, vectors.length(pairs)) as pair:
        with builder.if_then(vectors.all_zero(builder.load(at_risk))):
            pair.do_break()
        one, other = (vectors.read(table, row, column) for row in vectors.both(pairs, pair.index))
        paired = builder.icmp_unsigned("==", one, other)
        builder.store(builder.select(paired, builder.load(at_risk), vectors.constant(0)), at_risk)
    vectors.write(builder.xor(before, builder.load(at_risk)), alive, column)


def emit_below(vectors: Vectors, values: Array, first: Any, limit: Any) -> Any:
    limits = vectors.spread(limit, values.bits)
    is_below = vectors.builder.icmp_signed("<", vectors.read(values, first), limits)
    return vectors.builder.bitcast(is_below, ir.IntType(BLOCK))


def as_intrinsic(emit: Callable[..., Any], lanes: int = LANES, returns: Any = types.void) -> Any:
    """What the kernel calls with the arguments that `emit` has after its first."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = Vectors(context, builder, lanes)
        values = cgutils.unpack_tuple(builder, arguments[0])
        result = emit(vectors, *map(vectors.argument, signature.args[0], values))
        return result or context.get_dummy_value()

    def typer(_: Any, *kinds: Any) -> Any:
        return returns(types.StarArgTuple.from_types(kinds)), generate

    typer.__name__ = emit.__name__
    return intrinsic(typer)


rank_lanes, lanes_below = as_intrinsic(emit_ranks), as_intrinsic(emit_below, BLOCK, types.int64)
copy_lanes, sort_lanes = as_intrinsic(emit_copy), as_intrinsic(emit_sort)
rank_sorted_lanes, strike_lanes = as_intrinsic(emit_sorted_ranks), as_intrinsic(emit_strike)
