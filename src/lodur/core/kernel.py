"""How kernels are compiled and cached.

Kernels are built without Numba's runtime, so one that allocates fails to compile, and without
`fastmath`, which would let results vary from build to build.
"""

import hashlib
import logging
import os
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
from platformdirs import user_cache_path

Record: TypeAlias = Any  # one row of a record array
Array: TypeAlias = Any
Function = TypeVar("Function", bound=Callable[..., Any])

COMPILED = not numba.config.DISABLE_JIT
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that only other kernels may call: it has no door from Python."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_folder(Path(function.__code__.co_filename).parent))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def cache_folder(part: Path) -> Path:
    # Numba's own cache misses an edit to a callee in another file, so key it on all that a kernel can call.
    digest = hashlib.sha256()
    core = Path(__file__).parent
    for folder in sorted({core, part, core.parent / "body" / "tracking" if "training" in part.parts[-2:] else core}):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    root = Path(os.environ.get("LODUR_CACHE_DIR") or user_cache_path("lodur"))
    return root / f"{part.name}-{digest.hexdigest()[:16]}"


def prepare(function: Any, *example_arguments: object) -> None:
    """Load or compile an entry now, so that its first call in play is no hitch."""
    if not COMPILED or function.signatures:
        return
    with numba.core.event.install_listener("numba:compile", _CompileNotice()):
        function.compile(tuple(map(_type_of, example_arguments)))
    function.disable_compile()


def bind(function: Any, *leading: object) -> Callable[..., Any]:
    """A prepared entry with its first arguments fixed, for what runs in every frame.

    Numba's check of the arguments' types can cost more than the kernel, so it is made here, once. Any array that the
    caller adds must be of the type that was prepared: nothing checks it.
    """
    if not COMPILED:
        return partial(function, *leading)
    compiled = function.overloads[function.signatures[0]]
    for argument, wanted in zip(leading, compiled.signature.args, strict=False):
        if function.typingctx.can_convert(numba.typeof(argument), wanted) is None:
            raise TypeError(f"{function.__name__} was prepared for {wanted}, not {numba.typeof(argument)}.")
    return partial(compiled.entry_point, *leading)


def any_layout(dtype: type, dimensions: int) -> object:
    """For `prepare`: an array that is only read, and may be a strided view."""
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "A", readonly=True)


def _type_of(example: object) -> object:
    return example if isinstance(example, numba.types.Type) else numba.typeof(example)


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, event: object) -> None:
        if not _CompileNotice.given:
            _CompileNotice.given = True
            logging.getLogger("lodur").warning(
                "Lodur is compiling its kernels. This happens once and takes about a minute."
            )

    def on_end(self, event: object) -> None:
        pass
