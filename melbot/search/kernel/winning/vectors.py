"""The two loops of `blocks.py`, with a whole block in each instruction."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from melbot.search.kernel.state import BLOCK
from melbot.search.kernel.vectors import START, Array, Vectors, as_intrinsic


def emit_confusing(vectors: Vectors, table: Array, one: Any, other: Any, block: Any) -> Any:
    builder, column = vectors.builder, vectors.builder.mul(block, block.type(BLOCK))
    responses = (vectors.read(table, row, column) for row in (one, other))
    return builder.bitcast(builder.icmp_unsigned("==", *responses), ir.IntType(BLOCK))


def emit_pairs(vectors: Vectors, table: Array, rows: Array, pairs: Array, block: Any) -> None:
    builder = vectors.builder
    column, count = builder.mul(block, block.type(BLOCK)), vectors.variable(pairs.bits)
    with cgutils.for_range(builder, vectors.length(rows)) as candidate:
        own = vectors.responses(table, rows, candidate.index, column)
        vectors.add_to(count, vectors.count_equal(table, rows, own, candidate.index, column))
    vectors.write(builder.load(count), pairs, START)


confusing = as_intrinsic(emit_confusing, BLOCK, types.int64)
count_pairs = as_intrinsic(emit_pairs, BLOCK)
