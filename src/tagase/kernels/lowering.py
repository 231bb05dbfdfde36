# mypy: allow-untyped-calls
"""The step from typed code to instructions, less two of Numba's habits.

Only a lone constant, as in `row[-1]`, counts from an array's end. Any other negative index is out of bounds.
So loops need not ask each index for its sign, and kernels need not cast theirs to unsigned types.

Drivers count references only to what they may have to free. A caller keeps its arguments alive, and so every
part of them. Counting those too would take a tenth of a call on a sentence.
"""

from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


def _borrowed_variables(function: Any, typemap: Any) -> set[str]:
    """Those that are assigned once: an argument, or a field or view of one that nothing can replace."""
    definitions = build_definitions(function.blocks)

    def is_borrowed(name: str) -> bool:
        value, *others = definitions[name]
        if others or isinstance(value, ir.Arg):
            return not others
        if isinstance(value, ir.Var):
            return is_borrowed(value.name)
        if not (isinstance(value, ir.Expr) and value.op in ("getattr", "static_getitem", "getitem")):
            return False
        whole = typemap[value.value.name]
        is_view = isinstance(whole, types.Array) and (
            value.op != "getitem" or isinstance(typemap[value.index.name], types.Integer | types.SliceType)
        )
        is_fixed = isinstance(whole, types.BaseTuple) or getattr(whole, "keeps_its_arrays", False)
        return (is_view or is_fixed) and is_borrowed(value.value.name)

    return set(filter(is_borrowed, definitions))


def _from_start(index: Any) -> Any:
    """An index's type with its numbers unsigned, which is how Numba knows that they count from the start."""
    if isinstance(index, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([*map(_from_start, index.types)])
    return types.uintp if isinstance(index, types.Integer) else index


class _Lower(Lower):
    context: Any

    def init(self) -> None:
        super().init()
        is_counting = self.context.enable_nrt
        self._borrowed = _borrowed_variables(self.func_ir, self.fndesc.typemap) if is_counting else set()
        # It keeps the runtime, through which a struct finds its fields.
        self._uncounted = self.context.subtarget(enable_nrt=False, nrt=self.context.nrt)

    def lower_inst(self, inst: Any) -> None:
        usual = self.context
        if isinstance(inst, ir.Del) and (inst.value in self._borrowed or not usual.enable_nrt):
            return
        if isinstance(inst, ir.Assign) and inst.target.name in self._borrowed:
            self.context = self._uncounted
        super().lower_inst(inst)
        self.context = usual

    def lower_getitem(self, result: Any, expression: Any, whole: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, whole, index, self._indexing(signature, index))

    def lower_setitem(self, whole: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(whole, index, value, self._indexing(signature, index))

    def _indexing(self, signature: Any, index: Any) -> Any:
        whole, kind, *value = signature.args
        if not isinstance(whole, types.Array) or isinstance(self.typeof(index.name), types.Literal):
            return signature
        return signature.replace(args=(whole, _from_start(kind), *value))


@register_pass(mutates_CFG=True, analysis_only=False)
class LeanLowering(NativeLowering):
    _name = "tagase_lowering"
    lowering_class = _Lower
