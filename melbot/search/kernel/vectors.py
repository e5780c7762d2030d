"""The two loops of `lanes.py`, with all lanes in each instruction.

LLVM does not find these loops by itself, so they are written in LLVM's own portable vector types.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from melbot.search.kernel.lanes import RANK_COST_TERMS
from melbot.search.kernel.state import LANES
from melbot.search.kernel.weights import SHARE, WEIGHT


class Array(NamedTuple):
    """An argument: its numba type, and its fields as LLVM values."""

    kind: Any
    fields: Any

    @property
    def bits(self) -> int:
        return self.kind.dtype.bitwidth


class Vectors:
    """Emits LLVM instructions on `LANES` unsigned integers, for a call on (table, rows, output).

    Older LLVMs need to know what a pointer points to, and newer ones cannot be told. So numba works
    out each address, and vectors come and go by `memcpy`, which LLVM turns into loads and stores.
    """

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder = context, builder
        self.table, self.rows, self.output = map(self.array, signature.args[:3], arguments[:3])

    def array(self, kind: Any, value: Any) -> Array:
        return Array(kind, self.context.make_array(kind)(self.context, self.builder, value))

    def kind(self, bits: int) -> Any:
        return ir.VectorType(ir.IntType(bits), LANES)

    def constant(self, value: int, bits: int = 8) -> Any:
        return ir.Constant(self.kind(bits), [value] * LANES)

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

    def address(self, array: Array, *index: Any) -> Any:
        return cgutils.get_item_pointer(self.context, self.builder, *array, index)

    def item(self, array: Array, *index: Any) -> Any:
        address = self.address(array, *index)
        return self.context.unpack_value(self.builder, array.kind.dtype, address)

    def times(self, vector: Any, number: Any) -> Any:
        """In 32 bits."""
        return self.builder.mul(self.builder.zext(vector, self.kind(32)), self.spread(number, 32))

    def read(self, array: Array, *index: Any) -> Any:
        """The `LANES` items from `array[index]` on."""
        vector = self.variable(array.bits)
        self.copy(vector, self.address(array, *index), array.bits)
        return self.builder.load(vector)

    def write(self, value: Any, array: Array, *index: Any) -> None:
        widened = self.builder.zext(value, self.kind(array.bits))
        vector = cgutils.alloca_once_value(self.builder, widened)
        self.copy(self.address(array, *index), vector, array.bits)

    def copy(self, target: Any, source: Any, bits: int) -> None:
        cgutils.raw_memcpy(self.builder, target, source, cgutils.intp_t(LANES), bits // 8)

    def responses(self, index: Any, column: Any) -> Any:
        """Those of the candidate `rows[index]`."""
        row = self.item(self.rows, index)
        return self.read(self.table, self.builder.sext(row, column.type), column)

    def count_equal(self, wanted: Any, end: Any, column: Any) -> Any:
        """How many of the candidates `rows[:end]` have the `wanted` response."""
        count = self.variable()
        with cgutils.for_range(self.builder, end) as candidate:
            responses = self.responses(candidate.index, column)
            self.add_to(count, self.builder.icmp_unsigned("==", wanted, responses))
        return self.builder.load(count)

    def rank_cost(self, rank: Any) -> Any:
        cost = self.constant(0)
        for cap, factor, shift in RANK_COST_TERMS:
            term = self.builder.mul(self.pick("<", rank, self.constant(cap)), self.constant(factor))
            cost = self.builder.add(cost, self.builder.lshr(term, self.constant(shift)))
        return cost


def emit_ranks(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors = Vectors(context, builder, signature, arguments)
    column, cap, place = arguments[3:6]
    weighted = signature.args[6] != types.none
    repeats, top_rank, capped = (vectors.variable() for _ in range(3))
    estimate, excess = vectors.variable(32 if weighted else 16), vectors.variable(32)
    caps = vectors.spread(cap, 8)
    with cgutils.for_range(builder, vectors.rows.fields.nitems) as candidate:
        own = vectors.responses(candidate.index, column)
        rank = vectors.count_equal(own, candidate.index, column)
        repeat, cost = vectors.pick("<", rank, vectors.constant(1)), vectors.rank_cost(rank)
        if weighted:
            loads = vectors.array(signature.args[6], arguments[6])
            weight, share = (
                vectors.item(loads, candidate.index, column.type(load)) for load in (WEIGHT, SHARE)
            )
            beyond_cap = builder.zext(builder.icmp_unsigned(">=", rank, caps), repeat.type)
            vectors.add_to(excess, vectors.times(builder.add(repeat, beyond_cap), weight))
            cost = vectors.times(cost, share)
        vectors.add_to(repeats, repeat)
        vectors.add_to(capped, builder.icmp_unsigned("<", rank, caps))
        vectors.add_to(estimate, cost)
        builder.store(vectors.pick(">", rank, builder.load(top_rank)), top_rank)
    for figure, variable in enumerate([repeats, top_rank, capped, estimate] + [excess] * weighted):
        vectors.write(builder.load(variable), vectors.output, column.type(figure), place)
    return context.get_dummy_value()


def emit_count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors = Vectors(context, builder, signature, arguments)
    column, code = arguments[3:]
    codes = vectors.spread(code, vectors.table.bits)
    count = vectors.count_equal(codes, vectors.rows.fields.nitems, column)
    sizes = vectors.read(vectors.output, start := column.type(0))
    vectors.write(builder.add(sizes, builder.zext(count, sizes.type)), vectors.output, start)
    return context.get_dummy_value()


def _rank_lanes(
    _: Any, table: Any, rows: Any, survey: Any, column: Any, cap: Any, place: Any, loads: Any
) -> Any:
    return types.void(table, rows, survey, *[types.int64] * 3, loads), emit_ranks


def _count_lanes(_: Any, table: Any, rows: Any, sizes: Any, column: Any, code: Any) -> Any:
    return types.void(table, rows, sizes, types.int64, types.int64), emit_count


rank_lanes, count_lanes = intrinsic(_rank_lanes), intrinsic(_count_lanes)
