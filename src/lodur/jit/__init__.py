"""Compiles kernels with Numba, and caches their machine code. It is private but for `compile_progress`."""

from lodur.jit.kernels import COMPILED, bind, entry, inline_kernel, kernel, large_kernel, load_entries
from lodur.jit.progress import compile_progress
from lodur.jit.signatures import Array, Record, Row, Rows

__all__ = [
    "COMPILED",
    "Array",
    "Record",
    "Row",
    "Rows",
    "bind",
    "compile_progress",
    "entry",
    "inline_kernel",
    "kernel",
    "large_kernel",
    "load_entries",
]
