"""Handing the kernel's state from part to part as one address.

numba would pass each field of each of its arrays as an argument, some hundreds for every call.
Writing those out takes longer than all the rest of compiling.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, models, register_model

# A named tuple with fewer fields is quick to pass as it is.
MANY_FIELDS = 8


class Address(types.Type):  # type: ignore[misc]
    """Where a named tuple is. It has the same attributes."""

    def __init__(self, target: Any) -> None:
        self.target = target
        # A type is known by its name, which goes into that of each part, so it should be short.
        super().__init__(f"Address{target._code}")


def as_passed(kind: Any) -> Any:
    """The type in which a part takes an argument of this type."""
    is_large = isinstance(kind, types.NamedTuple) and len(kind) >= MANY_FIELDS
    return Address(kind) if is_large else kind


@register_model(Address)
class AddressModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Address) -> None:
        super().__init__(manager, kind, manager.lookup(kind.target).get_value_type().as_pointer())


@infer_getattr
class Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Address

    def generic_resolve(self, kind: Address, name: str) -> Any:
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


def address_of(builder: Any, value: Any) -> Any:
    """The address of a copy.

    LLVM is told that what stands there never changes, so that it keeps fields in registers. It
    must then be kept from reading them before they are written, which the fence and the atomic
    load do.
    """
    holder = cgutils.alloca_once_value(builder, cgutils.alloca_once_value(builder, value))
    builder.fence("seq_cst")
    return builder.load_atomic(holder, "seq_cst", align=8)


def _emit_attribute(context: Any, builder: Any, kind: Address, address: Any, name: str) -> Any:
    place = kind.target.fields.index(name)
    return _load(builder, context.get_value_type(kind.target[place]), address, 0, place)


def _load(builder: Any, kind: Any, address: Any, *index: int) -> Any:
    """Number by number, since LLVM forgets what it was told of a load that it takes apart."""
    if not isinstance(kind, ir.Aggregate):
        number = builder.load(cgutils.gep_inbounds(builder, address, *index))
        number.set_metadata("invariant.load", builder.module.add_metadata([]))
        return number
    whole = ir.Constant(kind, ir.Undefined)
    for place, element in enumerate(kind.elements):
        whole = builder.insert_value(whole, _load(builder, element, address, *index, place), place)
    return whole


lower_getattr_generic(Address)(_emit_attribute)
