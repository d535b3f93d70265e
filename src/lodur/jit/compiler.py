"""Numba's compiler, less the passes that serve Python features which kernels do not use."""

import gc
from copy import copy
from functools import cache
from typing import Any

from numba import _dynfunc
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager
from numba.core.types import Dispatcher, Function, Record
from numba.core.types.misc import unliteral

from lodur.jit.linking import EntryLibrary, KernelLibrary

_PASSES = (
    *(untyped.TranslateByteCode, untyped.FixupArgs, untyped.IRProcessing),
    *(untyped.GenericRewrites, untyped.ReconstructSSA),
    *(typed.NopythonTypeInference, typed.PreLowerStripPhis),
    *(typed.NativeLowering, typed.NoPythonBackend),
)


class Compiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[PassManager]:
        state, passes = self.state, PassManager("lodur")
        is_entry = not state.flags.no_cpython_wrapper
        state.library = (EntryLibrary if is_entry else KernelLibrary)(
            state.targetctx.codegen(), state.func_id.func_qualname
        )
        if not is_entry:
            state.targetctx = state.targetctx.subtarget(get_executable=uncallable)
        state.typingctx = _remembering(state.typingctx)
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


def uncallable(library: KernelLibrary, description: Any, environment: Any) -> Any:
    """What Numba knows a kernel by. Python cannot call it."""
    return _dynfunc.make_function(description.lookup_module(), library.name, "", 0, environment, ())


def take_over_process() -> None:
    """Speeds up compiling, in ways that only a process which does nothing else can afford."""
    gc.disable()  # most of what the compiler makes is kept
    # Each pass writes out the types of the arguments, in case it fails. A character's record has hundreds of fields.
    Record.__repr__ = lambda record: record.name  # type: ignore[method-assign,attr-defined]


@cache
def _remembering(context: Any) -> Any:
    """A typing context that works out each call of an operator, a built-in function or a kernel once."""
    signatures: dict[tuple[Any, ...], Any] = {}

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        if isinstance(function, Dispatcher):  # or a kernel is compiled again for each constant that it is given
            arguments = tuple(map(unliteral, arguments))
        if keywords or not isinstance(function, Function | Dispatcher):
            return context.resolve_function_type(function, arguments, keywords)
        if (key := (function, *arguments)) not in signatures:
            signatures[key] = context.resolve_function_type(function, arguments, keywords)
        return signatures[key]

    remembering = copy(context)
    remembering.resolve_function_type = resolve
    return remembering
