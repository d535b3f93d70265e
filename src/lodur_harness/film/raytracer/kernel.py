"""Decorators that compile the ray tracer's kernels, and cache them on disk."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's function cache, made to survive a truncated file and a full disk."""

    def load_overload(self, signature: object, context: object) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().save_overload(signature, result)


def kernel(function: Function) -> Function:
    # Nothing here allocates, and counting references to the view's arrays would cost more than the rays.
    return cast(Function, numba.njit(error_model="numpy", forceinline=True, nogil=True, _nrt=False)(function))


def cached_kernel(function: Function) -> Function:
    # Numba's cache misses an edit to a callee in another file, so the name that it is kept under covers them all.
    source = b"".join(each.read_bytes() for each in sorted(Path(__file__).parent.glob("*.py")))
    function.__qualname__ += f"_{zlib.crc32(source):08x}"
    compiled: Any = kernel(function)
    with suppress(RuntimeError):  # no folder is writable
        compiled._cache = _Cache(function)
    return cast(Function, compiled)
