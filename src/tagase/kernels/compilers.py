# mypy: allow-untyped-calls
"""Numba's compiler, less the work that tagase's code does not need, and that the first run would wait for."""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, ClassVar

from llvmlite import binding
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import PassManager

from tagase.kernels.boxing import Boxing
from tagase.kernels.lowering import LeanLowering
from tagase.kernels.plain_calls import UsePlainCalls

# Numba's others are for closures, `with`, expressions on whole arrays and the like. Kernels have none.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    UsePlainCalls,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    LeanLowering,
    typed_passes.NoPythonBackend,
)
_MOST_COPIED_BLOCKS = 12  # a longer callee gains nothing inside its caller, where it is optimised anew


class _TidyingLibrary(JITCodeLibrary):
    _codegen: Any
    _final_module: Any

    def _optimize_functions(self, module: Any) -> None:
        """Only tidy them, so that callers have less to copy. Numba would run a whole pipeline on each."""
        module.data_layout = self._codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_refprune_pass()
        passes.run(module, self._codegen._pass_builder())


class _EntryLibrary(_TidyingLibrary):
    def _optimize_final_module(self) -> None:
        # Numba links callees so that another module may replace them, which keeps every unused argument.
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr and not function.name.startswith("NRT_"):
                function.linkage = binding.Linkage.internal
                is_long = len([*function.blocks]) > _MOST_COPIED_BLOCKS
                if is_long and b"alwaysinline" not in b" ".join(function.attributes):
                    function.add_function_attribute("noinline")
        # Nearly all loops are short. Unrolled, they would only take longer to compile and to fetch.
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization, tuning.loop_unrolling, tuning.loop_interleaving = True, False, False
        builder = binding.create_pass_builder(self._codegen._tm, tuning)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class _CalleeLibrary(_TidyingLibrary):
    """Code that is optimised and made machine code only once, as part of the function that Python calls.

    Numba would do both at every level of calls.
    """

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


_signature_of = types.Function.get_call_type


@cache
def _known_signature(function: Any, typing: Any, arguments: tuple[Any, ...]) -> Any:
    return _signature_of(function, typing, arguments, {})


def _signature(function: Any, typing: Any, arguments: Any, keywords: Any) -> Any:
    is_operator = getattr(function.typing_key, "__module__", None) == operator.add.__module__
    if is_operator and isinstance(arguments[0], types.Number | types.Boolean | types.Array):
        return _known_signature(function, typing, tuple(arguments))
    return _signature_of(function, typing, arguments, keywords)


@contextmanager
def _remembering_signatures() -> Iterator[None]:
    """Numba tries dozens of templates anew for each `+` and `[]`. Its lock keeps other code out meanwhile."""
    functions: Any = types.Function
    usual, functions.get_call_type = functions.get_call_type, _signature
    try:
        yield
    finally:
        functions.get_call_type = usual


class EntryCompiler(Compiler):
    """For a function that Python calls."""

    library: ClassVar[type[_TidyingLibrary]] = _EntryLibrary

    def define_pipelines(self) -> Any:
        pipeline = PassManager("nopython")
        for step in _PASSES:
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        context = self.state.targetctx  # a copy, for this function alone
        self.state.library = self.library(context.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        context.get_python_api = partial(Boxing, context)
        context.refresh = lambda: None  # it has just done so, and would at each use of an array
        with _remembering_signatures():
            return super().compile_extra(function)


class CalleeCompiler(EntryCompiler):
    """For a function that compiled code calls."""

    library = _CalleeLibrary
