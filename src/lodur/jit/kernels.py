"""The decorators that make kernels, and the loading of their machine code.

Kernels are built without Numba's runtime, so one that allocates fails to compile, and without
`fastmath`, which would let results vary from build to build.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np

from lodur.jit.cache import KernelCache
from lodur.jit.compiler import Compiler
from lodur.jit.jobs import Job, compile_jobs
from lodur.jit.signatures import signature_of

Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT

_unloaded_entries: list[Job] = []
_large_kernels: list[Job] = []
_loading = threading.Lock()
_types: dict[tuple[object, ...], Any] = {}


def kernel(function: Function) -> Function:
    """A function that only other kernels may call. It is compiled for whatever types they give it."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True))


def inline_kernel(function: Function) -> Function:
    """A kernel whose arguments cost more to pass than it costs to run, as a tuple of many arrays does."""
    return cast(Function, _dispatcher(function, no_cpython_wrapper=True, forceinline=True))


def large_kernel(function: Function) -> Function:
    """A kernel with so many callees that a worker of its own should compile it, for its annotated types."""
    compiled = kernel(function)
    if COMPILED and (signature := signature_of(function)):
        _large_kernels.append(Job(compiled, signature))
    return compiled


def entry(function: Function) -> Function:
    """A function that Python calls.

    If its annotations give every type, `load_entries` has it ready ahead of play. Otherwise its first call compiles it.
    """
    compiled = _dispatcher(function, nogil=True)
    if COMPILED and (signature := signature_of(function)):
        _unloaded_entries.append(Job(compiled, signature))
    return cast(Function, compiled)


def load_entries() -> None:
    """Load or compile every entry that has been imported, so that no first call stalls a game."""
    if not _unloaded_entries:
        return
    with _loading:
        entries = _unloaded_entries.copy()
        if missing := [job for job in entries if not job.load()]:
            compile_jobs(missing, _large_kernels)
        for job in entries:
            job.dispatcher.disable_compile()
        del _unloaded_entries[: len(entries)]


def bind(function: Any, *leading: object) -> Callable[..., Any]:
    """An entry with its first arguments fixed, for what runs in every frame.

    Numba's check of the arguments' types can cost more than the kernel, so it is made here, once. Any array that the
    caller adds must be of the annotated type: nothing checks it.
    """
    if not COMPILED:
        return partial(function, *leading)
    load_entries()
    compiled = function.overloads[function.signatures[0]]
    for argument, wanted in zip(leading, compiled.signature.args, strict=False):
        if function.typingctx.can_convert(_type_of(argument), wanted) is None:
            raise TypeError(f"{function.__name__} takes {wanted}, not {numba.typeof(argument)}.")
    return partial(compiled.entry_point, *leading)


def _type_of(argument: object) -> Any:
    """Numba takes a millisecond to type an array of records, and a host binds again whenever its shapes change."""
    if isinstance(argument, tuple):
        return numba.types.BaseTuple.from_types([_type_of(each) for each in argument], type(argument))
    if not isinstance(argument, np.ndarray):
        return numba.typeof(argument)
    layout = type(argument), argument.dtype, argument.ndim, argument.flags.num
    if layout not in _types:
        _types[layout] = numba.typeof(argument)
    return _types[layout]


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(error_model="numpy", _nrt=False, no_cfunc_wrapper=True, pipeline_class=Compiler, **options)(
        function
    )
    if COMPILED:
        dispatcher._cache = KernelCache(function)
    return dispatcher
