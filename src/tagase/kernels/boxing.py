# mypy: allow-untyped-calls
"""How a driver's arguments and results cross from and to Python. A call on a sentence has a hundred."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.pythonapi import PythonAPI


class Boxing(PythonAPI):
    def unserialize(self, pickled: Any) -> Any:
        """Numba calls Python to look up the class of each array and named tuple. Here it does so once."""
        load = super().unserialize
        if not isinstance(pickled, ir.GlobalVariable):  # whichever error was raised
            return load(pickled)
        self.incref(kept := self._once(lambda: load(pickled)))
        return kept

    def object_getattr_string(self, owner: Any, name: str) -> Any:
        """Numba spells the name anew for each struct, which also gets past Python's cache of attributes."""
        spelling = self.context.insert_const_string(self.module, name)
        intern = self._get_function(ir.FunctionType(self.pyobj, [self.cstring]), "PyUnicode_InternFromString")
        return self.object_getattr(owner, self._once(lambda: self.builder.call(intern, [spelling])))

    def nrt_adapt_ndarray_from_python(self, array: Any, native: Any) -> Any:
        """An argument is borrowed: it has a parent, but no owner to make and free. No struct may keep it."""
        kind = ir.FunctionType(cgutils.int32_t, [self.pyobj, self.voidptr])
        return self.builder.call(self._get_function(kind, "numba_adapt_ndarray"), (array, native))

    def nrt_adapt_ndarray_to_python(self, kind: Any, value: Any, dtype: Any) -> Any:
        """A view of a borrowed array gets its owner only now."""
        builder, array = self.builder, self.context.make_array(kind)(self.context, self.builder, value)
        is_borrowed = builder.and_(
            cgutils.is_null(builder, array.meminfo), cgutils.is_not_null(builder, array.parent)
        )
        with builder.if_then(is_borrowed, likely=False):
            array.meminfo = self.nrt_meminfo_new_from_pyobject(
                builder.bitcast(array.data, self.voidptr), array.parent
            )
        boxed = super().nrt_adapt_ndarray_to_python(kind, array._getvalue(), dtype)
        with builder.if_then(is_borrowed, likely=False):
            self.context.nrt.decref(builder, kind, array._getvalue())
        return boxed

    def _once(self, make: Callable[[], Any]) -> Any:
        """The object that the code of `make` gives on the first call, and that is then kept for good."""
        builder = self.builder
        kept = cgutils.add_global_variable(builder.module, self.pyobj, builder.module.get_unique_name("kept"))
        kept.linkage, kept.initializer = "internal", self.pyobj(None)
        with builder.if_then(cgutils.is_null(builder, builder.load(kept)), likely=False):
            builder.store(make(), kept)
        return builder.load(kept)
