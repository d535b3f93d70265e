"""The kernel cache: a file of machine code for each kernel and signature. A damaged one is compiled again."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult, compile_result
from numba.core.environment import Environment
from numba.core.registry import cpu_target
from numba.core.serialize import NumbaPickler
from platformdirs import user_cache_dir

from lodur.jit.compiler import uncallable
from lodur.jit.linking import KernelLibrary
from lodur.jit.sources import source_digest

_CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    return Path(os.environ.get("LODUR_CACHE_DIR") or user_cache_dir("lodur")) / _platform_digest()


def cached_names() -> set[str]:
    """The `KernelCache.name` of each kernel that has been compiled for any signature."""
    return {file.name.partition("@")[0] for file in cache_folder().glob("*.kernel")}


class KernelCache(NullCache):  # type: ignore[misc]
    """Replaces Numba's cache on a dispatcher, with a key that covers all the source that the kernel imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        # The digest is taken at import, so that it describes the source that ran, whatever is edited afterwards.
        self._digest = source_digest(function.__module__)
        self.name = f"{function.__module__}.{function.__name__}-{self._digest}"

    def read(self, signature: tuple[Any, ...]) -> bytes | None:
        """The cached code, or None if it is missing or fails its checksum. Damaged code would crash the process."""
        with suppress(OSError):
            content = self._file(signature).read_bytes()
            checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return code
        return None

    def load_overload(self, signature: tuple[Any, ...], context: Any) -> Any:
        if not (code := self.read(signature)):
            return None
        context.refresh()
        is_entry, *parts = _Unpickler(code, signature).load()
        return (CompileResult._rebuild if is_entry else _rebuild_kernel)(context, *parts)

    def save_overload(self, signature: tuple[Any, ...], result: Any) -> None:
        if self._digest is None or result.library.has_dynamic_globals:
            return
        is_entry, stream = not isinstance(result.library, KernelLibrary), BytesIO()
        _Pickler(stream, signature).dump((is_entry, *(result._reduce() if is_entry else _reduce_kernel(result))))
        code, file = stream.getvalue(), self._file(signature)
        with suppress(OSError):  # with a read-only or full disk, every start compiles
            file.parent.mkdir(parents=True, exist_ok=True)
            # Each process has its own part file, since several may compile one kernel at once.
            # `atomic_save` would wait for the disk at each kernel, and the checksum already finds a torn file.
            part = file.with_suffix(f".{os.getpid()}")
            try:
                part.write_bytes(hashlib.sha256(code).digest() + code)
                part.replace(file)
            finally:
                part.unlink(missing_ok=True)

    def _file(self, signature: tuple[Any, ...]) -> Path:
        return cache_folder() / f"{self.name}@{_digest_of(*signature)}.kernel"


class _Pickler(NumbaPickler):  # type: ignore[misc]
    """Leaves out the arguments' types, which the reader has. A character's record type is larger than most kernels."""

    def __init__(self, stream: BytesIO, signature: tuple[Any, ...]) -> None:
        super().__init__(stream)
        self._indices = {id(each): index for index, each in enumerate(signature)}

    def persistent_id(self, value: object) -> int | None:
        return self._indices.get(id(value))


class _Unpickler(pickle.Unpickler):
    def __init__(self, code: bytes, signature: tuple[Any, ...]) -> None:
        super().__init__(BytesIO(code))
        self._signature = signature

    def persistent_load(self, index: int) -> Any:
        return self._signature[index]


def _reduce_kernel(result: Any) -> tuple[Any, ...]:
    result.fndesc.typemap = result.fndesc.calltypes = None
    return result.library.modules, result.fndesc, result.signature


def _rebuild_kernel(context: Any, modules: dict[str, bytes], description: Any, signature: Any) -> Any:
    library = KernelLibrary(context.codegen(), description.qualname, modules)
    key = uncallable(library, description, Environment.from_fndesc(description))
    return compile_result(
        library=library, fndesc=description, signature=signature, entry_point=key, objectmode=False, lifted=()
    )


@cache
def _platform_digest() -> str:
    versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
    processor = cpu_target.target_context.codegen().magic_tuple()
    return _digest_of(versions, processor, int(numba.config.OPT), numba.config.BOUNDSCHECK)


def _digest_of(*facts: object) -> str:
    return hashlib.sha256(" ".join(map(str, facts)).encode()).hexdigest()[:16]
