"""The kernel cache: a file of machine code for each kernel and signature. A damaged one is compiled again."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from boltons.fileutils import atomic_save
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_dir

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
        if code := self.read(signature):
            context.refresh()
            return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: tuple[Any, ...], result: Any) -> None:
        if self._digest is None or result.library.has_dynamic_globals:
            return
        code, file = dumps(result._reduce()), self._file(signature)
        with suppress(OSError):  # with a read-only or full disk, every start compiles
            file.parent.mkdir(parents=True, exist_ok=True)
            # Each process has its own part file, since several may compile one kernel at once.
            with atomic_save(str(file), part_file=f"{file.stem}.{os.getpid()}", overwrite_part=True) as saved:
                saved.write(hashlib.sha256(code).digest() + code)

    def _file(self, signature: tuple[Any, ...]) -> Path:
        return cache_folder() / f"{self.name}@{_digest_of(*signature)}.kernel"


@cache
def _platform_digest() -> str:
    versions = (sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__)
    processor = cpu_target.target_context.codegen().magic_tuple()
    return _digest_of(versions, processor, int(numba.config.OPT), numba.config.BOUNDSCHECK)


def _digest_of(*facts: object) -> str:
    return hashlib.sha256(" ".join(map(str, facts)).encode()).hexdigest()[:16]
