"""How the ray tracer is compiled and cached."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    # Nothing here allocates, and counting references to the view's arrays would cost more than the rays.
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, nogil=True, _nrt=False)(function))


def cached_kernel(function: Function) -> Function:
    # Numba's cache misses an edit to a callee in another file, so the name that it is kept under covers them all.
    source = b"".join(each.read_bytes() for each in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(source):08x}"
    compiled: Any = kernel(function)
    with suppress(RuntimeError, AttributeError):  # no folder is writable, or compiling is switched off
        compiled.enable_caching()
    return cast(Function, compiled)
