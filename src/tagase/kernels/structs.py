# mypy: allow-untyped-calls
"""Many arrays behind one pointer. Passing a model's arrays one by one would cost more than a short text."""

from typing import Any

from numba import typeof, types
from numba.core import cgutils
from numba.experimental import structref
from numba.extending import intrinsic

from tagase.kernels.jit import driver


class Struct:
    """Drivers read the fields, which a subclass lists as annotations, and may assign those that are numbers.

    Python sees the values that it gave, not what a driver assigned since. Kernels take a struct's arrays,
    never the struct. It only borrows the arrays that it was given, from its Python object, which spares
    drivers from counting their references.
    """

    def __init__(self, **fields: Any) -> None:
        vars(self).update(fields)
        kind = _GrowingType if isinstance(self, GrowingStruct) else _StructType
        self._numba_type_ = kind([(name, typeof(value)) for name, value in fields.items()])
        self._meminfo = _pack(self._numba_type_, tuple(fields.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} points into this process's memory; pickle its model")


class GrowingStruct(Struct):
    """One whose arrays a driver may replace too, with new ones: its own arguments are only borrowed."""


@structref.register
class _StructType(types.StructRef):
    keeps_its_arrays = True


@structref.register
class _GrowingType(types.StructRef):
    pass


structref.define_boxing(_StructType, structref.StructRefProxy)
structref.define_boxing(_GrowingType, structref.StructRefProxy)


def _borrowed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The value, with no owner for any array in it."""
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        return array._getvalue()
    inner_kinds: Any = kind if isinstance(kind, types.BaseTuple) else ()
    for place, inner in enumerate(inner_kinds):
        item = _borrowed(context, builder, inner, builder.extract_value(value, place))
        value = builder.insert_value(value, item, place)
    return value


@intrinsic
def _filled(_: Any, struct: Any, values: Any) -> Any:
    """Move a tuple's values into a new struct, and give the memory that Numba reads as `_meminfo`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        access = structref._Utils(context, builder, struct)
        fields, memory = access.get_data_struct(arguments[0]), access.get_struct_ref(arguments[0]).meminfo
        borrowed = _borrowed(context, builder, values, arguments[1])
        context.nrt.incref(builder, values, borrowed)
        for name, value in zip(struct.field_dict, cgutils.unpack_tuple(builder, borrowed), strict=True):
            setattr(fields, name, value)
        context.nrt.incref(builder, signature.return_type, memory)
        return memory

    return types.MemInfoPointer(types.voidptr)(struct, values), generate


@driver
def _pack(kind: Any, values: tuple[Any, ...]) -> Any:
    return _filled(structref.new(kind), values)  # type: ignore[call-arg]
