"""Measuring the splits of many queries at once, with vector instructions.

Counting groups takes a scattered write for each candidate, which no processor does in parallel.
Comparing each candidate with all earlier ones is quadratic, but does 64 queries in an instruction,
and so is several times faster on the nodes that matter. A candidate's *rank* is the number of
earlier ones that share its response, and every figure of a split follows from the ranks:

    responses  7 3 7 7 3
    ranks      0 0 1 2 1    3 repeats, so 5 - 3 groups; the largest has 2 + 1 candidates

LLVM does not find this loop by itself, so it is written in LLVM's own portable vector types.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from melbot.search.kernel.state import LANES

MAX_SIZE = 255  # A rank must fit in a byte.
UNIT = 16  # Estimates are in sixteenths of a query.

# What a candidate of rank r adds to the estimate, as a sum of min(r, cap) * factor >> shift.
# It follows the steps of the learner's estimate, 2k - 1 + 0.2 k log2(k / 2) for a group of k.
RANK_COST_TERMS = ((1, 11, 0), (2, 4, 0), (8, 1, 0), (40, 1, 3), (192, 1, 5))


def group_costs(max_size: int) -> np.ndarray:
    """[size] The same costs summed over a group. They go on growing for ranks beyond a byte."""
    ranks = np.arange(max_size)
    costs = sum(np.minimum(ranks, cap) * factor >> shift for cap, factor, shift in RANK_COST_TERMS)
    costs += np.searchsorted([step << shift for shift in range(6, 14) for step in (4, 5, 6)], ranks)
    return np.concatenate([[0], np.cumsum(costs)]).astype(np.int32)


class Vectors:
    """Emits LLVM instructions on vectors of `LANES` unsigned integers."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def kind(self, bits: int) -> Any:
        return ir.VectorType(ir.IntType(bits), LANES)

    def constant(self, value: int, bits: int = 8) -> Any:
        return ir.Constant(self.kind(bits), [value] * LANES)

    def variable(self, bits: int = 8) -> Any:
        return cgutils.alloca_once_value(self.builder, self.constant(0, bits))

    def add_to(self, variable: Any, value: Any) -> None:
        widened = self.builder.zext(value, variable.type.pointee)
        self.builder.store(self.builder.add(self.builder.load(variable), widened), variable)

    def pick(self, comparison: str, a: Any, b: Any) -> Any:
        return self.builder.select(self.builder.icmp_unsigned(comparison, a, b), a, b)

    def pointer(self, matrix: Any, row: Any, column: Any) -> Any:
        """To `matrix[row, column : column + LANES]`."""
        width = self.builder.extract_value(matrix.shape, 1)
        offset = self.builder.add(self.builder.mul(row, width), column)
        first = self.builder.gep(matrix.data, [offset])
        return self.builder.bitcast(first, self.kind(first.type.pointee.width).as_pointer())

    def rank_cost(self, rank: Any) -> Any:
        cost = self.constant(0)
        for cap, factor, shift in RANK_COST_TERMS:
            term = self.builder.mul(self.pick("<", rank, self.constant(cap)), self.constant(factor))
            cost = self.builder.add(cost, self.builder.lshr(term, self.constant(shift)))
        return cost


def emit_tally(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    vectors, (table, rows, column, survey, place) = Vectors(builder), arguments
    table, rows, survey = (
        context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 1, 3)
    )

    def responses(index: Any) -> Any:
        row = builder.sext(builder.load(builder.gep(rows.data, [index])), column.type)
        return builder.load(vectors.pointer(table, row, column), align=1)

    repeats, top_rank, estimate = vectors.variable(), vectors.variable(), vectors.variable(16)
    with cgutils.for_range(builder, rows.nitems, start=column.type(1)) as candidate:
        own, equal = responses(candidate.index), vectors.variable()
        with cgutils.for_range(builder, candidate.index) as earlier:
            vectors.add_to(equal, builder.icmp_unsigned("==", own, responses(earlier.index)))
        rank = builder.load(equal)
        vectors.add_to(repeats, vectors.pick("<", rank, vectors.constant(1)))
        vectors.add_to(estimate, vectors.rank_cost(rank))
        builder.store(vectors.pick(">", rank, builder.load(top_rank)), top_rank)
    for figure, variable in enumerate((repeats, top_rank, estimate)):
        target = vectors.pointer(survey, column.type(figure), place)
        builder.store(builder.zext(builder.load(variable), vectors.kind(32)), target, align=1)
    return context.get_dummy_value()


def _tally_lanes(_: Any, table: Any, rows: Any, column: Any, survey: Any, place: Any) -> Any:
    """Measure how columns `column` to `column + LANES` of `table` split its `rows`.

    Writes the repeats, the top rank and the estimate to `survey[:, place : place + LANES]`.
    """
    return types.void(table, rows, types.int64, survey, types.int64), emit_tally


tally_lanes = intrinsic(_tally_lanes)
