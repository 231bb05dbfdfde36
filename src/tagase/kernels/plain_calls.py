# mypy: allow-untyped-calls
"""The calls that kernels make most, as plain instructions with the same results.

Numba would compile a function of its own for each of them and each combination of types, a hundred in all.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import cgutils, ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import get_definition, guard
from numba.extending import intrinsic

_ALIGNMENT = 32  # bytes, as Numba's own arrays have


def _extreme(comparison: Callable[[Any, Any], Any]) -> Any:
    def typer(typing: Any, *values: Any) -> Any:
        from numba.cpython.builtins import do_minmax  # which a run that compiles nothing is spared

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = cgutils.unpack_tuple(builder, arguments[0])
            return do_minmax(context, builder, list(signature.args[0]), given, comparison)

        return typing.unify_types(*values)(types.StarArgTuple.from_types(values)), generate

    return intrinsic(typer)


@intrinsic
def _int(_: Any, value: Any) -> Any:
    result = value if isinstance(value, types.Integer) else types.intp
    return result(value), lambda context, builder, _, given: context.cast(builder, given[0], value, result)


def _sizes(context: Any, builder: Any, item_size: int, lengths: list[Any]) -> list[Any]:
    """The bytes of an item, of a row, and so on up to the whole array."""
    sizes, is_impossible = [cgutils.intp_t(item_size)], cgutils.false_bit
    for length in reversed(lengths):
        size, overflows = cgutils.unpack_tuple(builder, builder.smul_with_overflow(sizes[-1], length))
        sizes.append(size)
        is_impossible = builder.or_(is_impossible, builder.or_(overflows, cgutils.is_neg_int(builder, size)))
    with builder.if_then(is_impossible, likely=False):
        context.call_conv.return_user_exc(builder, ValueError, ("no array can have this shape",))
    return sizes


def _allocator(is_zeroed: bool) -> Any:
    """`np.empty` or `np.zeros`, with a shape and a dtype."""

    def typer(_: Any, shape: Any, dtype: Any) -> Any:
        from numba.np.arrayobj import populate_array

        kinds = [shape] if isinstance(shape, types.Integer) else list(shape)
        result = types.Array(dtype.dtype, len(kinds), "C")

        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            given = arguments[:1] if kinds == [shape] else cgutils.unpack_tuple(builder, arguments[0])
            lengths = [context.cast(builder, *pair, types.intp) for pair in zip(given, kinds, strict=True)]
            item = context.get_data_type(result.dtype)
            sizes = _sizes(context, builder, context.get_abi_sizeof(item), lengths)
            memory = context.nrt.meminfo_alloc_aligned(builder, sizes[-1], _ALIGNMENT)
            data = context.nrt.meminfo_data(builder, memory)
            if is_zeroed:
                cgutils.memset(builder, data, sizes[-1], 0)
            array, data = (
                context.make_array(result)(context, builder),
                builder.bitcast(data, item.as_pointer()),
            )
            return populate_array(array, data, lengths, sizes[-2::-1], sizes[0], memory)._getvalue()

        return result(shape, dtype), generate

    return intrinsic(typer)


_PLAIN = {
    id(min): _extreme(operator.lt),
    id(max): _extreme(operator.gt),
    id(int): _int,
    id(np.empty): _allocator(is_zeroed=False),
    id(np.zeros): _allocator(is_zeroed=True),
}


@register_pass(mutates_CFG=False, analysis_only=False)
class UsePlainCalls(FunctionPass):
    _name = "tagase_plain_calls"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                if plain := _PLAIN.get(id(_named(state.func_ir, step.value))):
                    step.value = ir.Global(step.target.name, plain, step.loc)
        return True


def _named(function: Any, value: Any) -> object:
    """What an expression names, if it is a global or an attribute of NumPy."""
    if isinstance(value, ir.Expr) and value.op == "getattr":
        is_of_numpy = _named(function, guard(get_definition, function, value.value)) is np
        return getattr(np, value.attr) if is_of_numpy else None
    return value.value if isinstance(value, ir.Global) else None
