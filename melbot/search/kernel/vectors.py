"""Vectors of unsigned integers, as a type that the kernel can compute with.

LLVM does not find the kernel's vector loops by itself, so they are written with this type, which is
LLVM's own portable one. An operator works on all lanes at once. Its right side, a vector or a
number, first takes the type of its left, and a comparison gives one bit in each lane. So this
counts, for 128 queries, whether two secrets get the same response:

    count = BYTES
    count += read(table, one, column, BYTES) == read(table, other, column, BYTES)
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from melbot.search.kernel.state import BLOCK

Lanes = Any  # A vector's value, which exists only in compiled code.
INT32 = ir.IntType(32)
MOST_ON_STACK = 16  # The binary digits of any count of secrets.
# Those that the kernel uses, each with LLVM's instruction or the sign of its comparison.
OPERATORS = {
    "add": "add",
    "iadd": "add",
    "sub": "sub",
    "mul": "mul",
    "lshift": "shl",
    "rshift": "lshr",
    "and_": "and_",
    "iand": "and_",
    "or_": "or_",
    "ior": "or_",
    "xor": "xor",
    "ixor": "xor",
    "invert": "not_",
    "eq": "==",
    "lt": "<",
    "gt": ">",
}


class Vector(types.Type):  # type: ignore[misc]
    """So many lanes of so many bits. As a constant in the kernel, it is zero in every lane."""

    def __init__(self, lanes: int, bits: int) -> None:
        self.lanes, self.bits = lanes, bits
        super().__init__(f"Vector{lanes}x{bits}")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)

    def convert(self, builder: Any, value: Any) -> Any:
        """Each lane of a vector widened or cut to this type, or a number put in every lane."""
        is_vector = isinstance(value.type, ir.VectorType)
        own_bits = (value.type.element if is_vector else value.type).width
        resize = builder.zext if own_bits < self.bits else builder.trunc
        if is_vector:
            return resize(value, self.llvm)
        first = builder.insert_element(self.llvm(None), resize(value, self.llvm.element), INT32(0))
        return builder.shuffle_vector(first, first, Vector(self.lanes, 32).llvm(None))

    def copy(self, builder: Any, target: Any, source: Any) -> None:
        """Older LLVMs need to know what a pointer points to, and newer ones cannot be told. So
        vectors come and go by `memcpy`, which LLVM turns into loads and stores."""
        cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(self.lanes), self.bits // 8)


register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))
typeof_impl.register(Vector, lambda kind, _: kind)
lower_constant(Vector)(lambda _context, _builder, kind, _: kind.llvm(None))
BLOCK_BYTES = Vector(BLOCK, 8)


def define_operator(function: Callable[..., Any], name: str) -> None:
    compares = not name.isidentifier()

    def result(left: Any, right: Any = None) -> Vector | None:
        if isinstance(left, Vector):
            return Vector(left.lanes, 1) if compares else left
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Lanes:
        sides = [signature.args[0].convert(builder, value) for value in values]
        return builder.icmp_unsigned(name, *sides) if compares else getattr(builder, name)(*sides)

    type_callable(function)(lambda _: result)
    lower_builtin(function, Vector, types.VarArg(types.Any))(emit)


for python_name, llvm_name in OPERATORS.items():
    define_operator(getattr(operator, python_name), llvm_name)


class Matrix(NamedTuple):
    """An array that an instruction is given."""

    context: Any
    kind: Any
    value: Any

    def address(self, builder: Any, *index: Any) -> Any:
        fields = self.context.make_array(self.kind)(self.context, builder, self.value)
        return cgutils.get_item_pointer(self.context, builder, self.kind, fields, index)


def instruction(result: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Lets the kernel call `emit(builder, kind, ...)` with the arguments after those two.

    `result` gives `kind`, the type that it returns, from the types of those arguments.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            def argument(kind: Any, value: Any) -> Any:
                if isinstance(kind, types.Integer):
                    return context.cast(builder, value, kind, types.int64)
                return Matrix(context, kind, value) if isinstance(kind, types.Array) else value

            arguments = map(argument, signature.args[0], cgutils.unpack_tuple(builder, packed[0]))
            return emit(builder, signature.return_type, *arguments)

        def typer(_: Any, *kinds: Any) -> Any:
            return result(*kinds)(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(typer)

    return define


@instruction(lambda mask, chosen, otherwise: chosen)
def where(builder: Any, kind: Vector, mask: Lanes, chosen: Lanes, otherwise: Lanes) -> Lanes:
    return builder.select(mask, chosen, otherwise)


@instruction(lambda vector, other: vector)
def lesser(builder: Any, kind: Vector, vector: Lanes, other: Any) -> Lanes:
    other = kind.convert(builder, other)
    return builder.select(builder.icmp_unsigned("<", vector, other), vector, other)


@instruction(lambda vector, other: vector)
def greater(builder: Any, kind: Vector, vector: Lanes, other: Lanes) -> Lanes:
    return builder.select(builder.icmp_unsigned(">", vector, other), vector, other)


@instruction(lambda vector, integer: Vector(vector.lanes, integer.dtype.bitwidth))
def resized(builder: Any, kind: Vector, vector: Lanes, integer: Any) -> Lanes:
    """As numpy's `astype`."""
    return kind.convert(builder, vector)


@instruction(lambda mask: types.int64)
def as_bits(builder: Any, kind: Any, mask: Lanes) -> Any:
    """A comparison of 64 lanes, as one number."""
    return builder.bitcast(mask, ir.IntType(64))


@instruction(lambda bits: types.int64)
def trailing_zeros(builder: Any, kind: Any, bits: Any) -> Any:
    """The place of a number's lowest bit that is set. There must be one."""
    return builder.cttz(bits, cgutils.true_bit)


@instruction(lambda vector: vector)
def bits_set(builder: Any, kind: Vector, vector: Lanes) -> Lanes:
    """How many there are in each lane."""
    name, form = f"llvm.ctpop.v{kind.lanes}i{kind.bits}", ir.FunctionType(kind.llvm, [kind.llvm])
    return builder.call(cgutils.get_or_insert_function(builder.module, form, name), [vector])


@instruction(types.CPointer)
def on_stack(builder: Any, kind: Any, like: Lanes) -> Any:
    """Room for `MOST_ON_STACK` such vectors, until the part that asks for it returns."""
    return cgutils.alloca_once(builder, like.type, size=MOST_ON_STACK)


@instruction(lambda matrix, row, column, like: Vector(like.lanes, matrix.dtype.bitwidth))
def read(builder: Any, kind: Vector, matrix: Matrix, row: Any, column: Any, like: Lanes) -> Lanes:
    """The items from `matrix[row, column]` on, as many as `like` has lanes."""
    vector = cgutils.alloca_once(builder, kind.llvm)
    kind.copy(builder, vector, matrix.address(builder, row, column))
    return builder.load(vector)


@instruction(lambda *_: types.void)
def write(builder: Any, kind: Any, matrix: Matrix, row: Any, column: Any, vector: Lanes) -> None:
    """To the items from `matrix[row, column]` on."""
    items = Vector(vector.type.count, matrix.kind.dtype.bitwidth)
    converted = cgutils.alloca_once_value(builder, items.convert(builder, vector))
    items.copy(builder, matrix.address(builder, row, column), converted)


@instruction(lambda *_: types.void)
def prefetch(builder: Any, kind: Any, matrix: Matrix, row: Any, column: Any) -> None:
    """Start loading the cache line of `matrix[row, column]`, which need not exist."""
    pointer = cgutils.voidptr_t
    form = ir.FunctionType(ir.VoidType(), [pointer, INT32, INT32, INT32])
    fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], form)
    address = builder.bitcast(matrix.address(builder, row, column), pointer)
    builder.call(fetch, [address, INT32(0), INT32(2), INT32(1)])  # to read, as data
