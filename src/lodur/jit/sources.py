"""A digest of all the source that a kernel can depend on.

Numba's own cache looks at the kernel's file alone, so it misses an edit to a callee or a constant in another.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
# Parsing would add a fifth of a second to every start. A test holds this to what the parser finds.
_IMPORT = re.compile(r"^ *(?:from (lodur[\w.]*) import (\([^)]*\)|.*)|import (lodur[\w.]*))", re.MULTILINE)


@cache
def source_digest(module: str) -> str | None:
    """A hash of a module, all of Lodur that it imports, and the compiler. None if its source is not on disk."""
    found, waiting = {module, "lodur.jit"}, [module, "lodur.jit"]
    while waiting:
        new = imports_of(waiting.pop()) - found
        found |= new
        waiting += new
    sources = "".join(_source(name) or "" for name in sorted(found))
    return None if _source(module) is None else hashlib.sha256(sources.encode()).hexdigest()[:16]


@cache
def imports_of(module: str) -> frozenset[str]:
    names = set()
    for package, members, plain in _IMPORT.findall(_source(module) or ""):
        names |= {package or plain, *(f"{package}.{member}" for member in re.findall(r"\b[a-z_]\w*", members))}
    return frozenset(name for name in names if _source(name) is not None)


@cache
def _source(module: str) -> str | None:
    path = _ROOT.joinpath(*module.split("."))
    files = (file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file())
    return next((file.read_text(encoding="utf-8") for file in files), None)
