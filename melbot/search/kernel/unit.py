"""Compiling the kernel as one unit, by way of numba's internal classes.

Left to itself, numba optimises each function and makes its machine code, and then does both again
in each caller, all the way up. Here a part is only translated, into the unit of the entry point
that reaches it, and LLVM optimises that unit once.
"""

import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from melbot.search.kernel.by_address import address_of, as_passed
from melbot.search.kernel.machine_code import CodeStore
from melbot.search.kernel.toolchain import compiling


def as_entry_point(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """Its machine code is kept until a source in its package changes."""
    dispatcher = numba.njit(
        function,
        pipeline_class=UnitCompiler,
        no_cfunc_wrapper=True,
        # The kernel allocates nothing. Counting references to arrays would take most of its time.
        _nrt=False,
        **options,
    )
    dispatcher._cache = CodeStore(function)
    return dispatcher


def as_part(function: Callable[..., Any], inline: bool) -> Callable[..., Any]:
    """Teach numba to translate the function into the unit of whatever calls it."""

    def part(argument_types: tuple[Any, ...]) -> Any:
        unit = cpu_target.target_context.active_code_library
        # A constant argument is no reason for another version.
        passed = (as_passed(types.unliteral(kind)) for kind in argument_types)
        return unit.part(function, tuple(passed), inline)

    def signature_for(*argument_types: Any) -> Any:
        return part(argument_types).signature.return_type(*map(types.unliteral, argument_types))

    def emit_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        callee = part(signature.args)
        passed = [
            value if kind == wanted else address_of(builder, value)
            for value, kind, wanted in zip(
                arguments, signature.args, callee.signature.args, strict=True
            )
        ]
        return context.call_internal(builder, callee.fndesc, callee.signature, passed)

    signature_for.pysig = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda _: signature_for)
    lower_builtin(function, types.VarArg(types.Any))(emit_call)
    return function


class Unit(JITCodeLibrary):  # type: ignore[misc]
    """The LLVM code of an entry point and of all its parts."""

    def __init__(self, name: str, flags: Any) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.enable_object_caching()
        self._entry_flags = flags
        self._parts: dict[Any, Any] = {}

    def part(self, function: Any, argument_types: tuple[Any, ...], inline: bool) -> Any:
        """The function's translation for those types, which is added on first use."""
        if (function, argument_types) not in self._parts:
            flags = self._entry_flags.copy()
            flags.no_compile = flags.no_cpython_wrapper = True
            flags.forceinline = inline
            contexts = cpu_target.typing_context, cpu_target.target_context
            self._parts[function, argument_types] = compiler.compile_extra(
                *contexts, function, argument_types, None, flags, locals={}, library=self
            )
        return self._parts[function, argument_types]

    def finalize(self) -> None:
        # Told that nothing outside calls the parts, LLVM drops their unused copies and arguments.
        for part in self._parts.values():
            self.get_function(part.fndesc.mangled_name).linkage = "internal"
        self._parts.clear()
        super().finalize()


class UnitCompiler(compiler.Compiler):  # type: ignore[misc]
    """Compiles an entry point, with a new unit for its parts to find."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = Unit(function.__name__, self.state.flags)
        with compiling(), cpu_target.target_context.push_code_library(self.state.library):
            return super().compile_extra(function)
