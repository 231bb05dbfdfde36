# mypy: allow-untyped-calls
"""How a driver's results become Python objects."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.pythonapi import PythonAPI


class Boxing(PythonAPI):
    def unserialize(self, pickled: Any) -> Any:
        """Numba calls Python to look up the class of each array and named tuple. Here it does so once."""
        if not isinstance(pickled, ir.GlobalVariable):  # whichever error was raised
            return super().unserialize(pickled)
        builder = self.builder
        kept = cgutils.add_global_variable(
            builder.module, self.pyobj, builder.module.get_unique_name("class")
        )
        kept.linkage, kept.initializer = "internal", self.pyobj(None)
        with builder.if_then(cgutils.is_null(builder, builder.load(kept)), likely=False):
            builder.store(super().unserialize(pickled), kept)
        self.incref(builder.load(kept))
        return builder.load(kept)
