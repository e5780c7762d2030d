"""The two loops of `blocks.py`, with a whole block in each instruction."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from melbot.search.kernel.state import BLOCK
from melbot.search.kernel.vectors import START, Vectors


def emit_confusing(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors = Vectors(context, builder, BLOCK)
    table, *rows, block = map(vectors.argument, signature.args, arguments)
    column = builder.mul(block, block.type(BLOCK))
    one, other = (vectors.read(table, row, column) for row in rows)
    return builder.bitcast(builder.icmp_unsigned("==", one, other), ir.IntType(BLOCK))


def emit_pairs(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors = Vectors(context, builder, BLOCK)
    table, rows, pairs, block = map(vectors.argument, signature.args, arguments)
    column, count = builder.mul(block, block.type(BLOCK)), vectors.variable(pairs.bits)
    with cgutils.for_range(builder, vectors.length(rows)) as candidate:
        own = vectors.responses(table, rows, candidate.index, column)
        vectors.add_to(count, vectors.count_equal(table, rows, own, candidate.index, column))
    vectors.write(builder.load(count), pairs, START)
    return context.get_dummy_value()


def _confusing(_: Any, table: Any, one: Any, other: Any, block: Any) -> Any:
    return types.int64(table, *[types.int64] * 3), emit_confusing


def _count_pairs(_: Any, table: Any, rows: Any, pairs: Any, block: Any) -> Any:
    return types.void(table, rows, pairs, types.int64), emit_pairs


confusing, count_pairs = intrinsic(_confusing), intrinsic(_count_pairs)
