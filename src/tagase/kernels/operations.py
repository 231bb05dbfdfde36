"""Operations that kernels get as LLVM instructions, in place of a call. Python cannot call them."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable


def vector_type(name: str, vector: Any) -> Any:
    """A Numba type for values that are this LLVM vector."""
    kind = type(f"{name.title()}Type", (types.Type,), {})(name)
    register_model(type(kind))(lambda manager, own: models.PrimitiveModel(manager, own, vector))
    return kind


def operation(result: Any, *parameters: Any, standing_for: Any = None) -> Callable[..., Callable[..., Any]]:
    """In kernels, a call `emit(*values)` becomes what the decorated `emit(builder, *values)` builds."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value)
                if isinstance(kind, types.Array)
                else context.cast(builder, value, given, kind)
                for value, given, kind in zip(arguments, signature.args, parameters, strict=True)
            ]
            return emit(builder, *values)

        def typer(*given: Any) -> Any:
            pairs = zip(given, parameters, strict=True)
            return result if all(a == b for a, b in pairs if not isinstance(b, types.Number)) else None

        typer.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            list(inspect.signature(emit).parameters.values())[1:]
        )
        name = standing_for or emit
        type_callable(name)(lambda _: typer)
        lower_builtin(name, *(types.Number if isinstance(k, types.Number) else k for k in parameters))(lower)
        return emit

    return register


def call_llvm(builder: Any, name: str, result: Any, *values: Any, fastmath: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, values, fastmath=fastmath)


def block_at(builder: Any, row: Any, start: Any, length: int) -> Any:
    """A pointer to `row[start:start + length]` as one vector."""
    kind = ir.VectorType(row.data.type.pointee, length)
    return builder.bitcast(builder.gep(row.data, [start]), kind.as_pointer())


def repeated(builder: Any, value: Any, length: int) -> Any:
    empty, places = ir.VectorType(value.type, length)(None), ir.VectorType(ir.IntType(32), length)(None)
    return builder.shuffle_vector(builder.insert_element(empty, value, ir.IntType(32)(0)), empty, places)


@operation(types.float64, types.float64, types.float64)
def quotient(builder: Any, dividend: Any, divisor: Any) -> Any:
    """Rounded as Python does. A kernel's `/` may multiply by the inverse, which gives 0.9969000000000001."""
    return builder.fdiv(dividend, divisor, flags=("nnan",))  # Numba adds its flags only where there are none
