"""Annotations from which Numba's types follow, so that an entry can be compiled before anything calls it.

The digit counts an array's dimensions. A view is only read, and may be strided.
"""

from collections.abc import Callable, Iterator
from functools import cache
from pkgutil import resolve_name
from typing import Annotated, Any, ClassVar, Protocol, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numba
import numpy as np

Record: TypeAlias = Any  # one row of a record array
Array: TypeAlias = Any  # of whatever type the calling kernel has


class Row:
    """The base of a class that stands for one record in annotations. mypy_records.py gives it its fields."""

    DTYPE: ClassVar[str]  # "module:name"


_Row = TypeVar("_Row", bound=Row)


class Rows(Protocol[_Row]):
    """A contiguous array of records."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_Row]: ...
    def __getitem__(self, index: int) -> _Row: ...
    def __setitem__(self, index: int, row: _Row) -> None: ...


def record_of(dtype: Any) -> object:
    return numba.from_dtype(dtype)


def array_of(dtype: Any, dimensions: int = 1) -> object:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C")


def view_of(dtype: Any, dimensions: int) -> object:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "A", readonly=True)


Floats1: TypeAlias = Annotated[Array, array_of(np.float64, 1)]
Floats2: TypeAlias = Annotated[Array, array_of(np.float64, 2)]
Floats3: TypeAlias = Annotated[Array, array_of(np.float64, 3)]
Bytes1: TypeAlias = Annotated[Array, view_of(np.uint8, 1)]
UBytes1: TypeAlias = Annotated[Array, array_of(np.uint8, 1)]
Ints1: TypeAlias = Annotated[Array, array_of(np.int64, 1)]
Ints2: TypeAlias = Annotated[Array, array_of(np.int64, 2)]
Ints3: TypeAlias = Annotated[Array, array_of(np.int64, 3)]
Int32s1: TypeAlias = Annotated[Array, array_of(np.int32, 1)]
FloatView2: TypeAlias = Annotated[Array, view_of(np.float64, 2)]
IntView1: TypeAlias = Annotated[Array, view_of(np.int64, 1)]
IntView2: TypeAlias = Annotated[Array, view_of(np.int64, 2)]
Int32View1: TypeAlias = Annotated[Array, view_of(np.int32, 1)]
Int32View2: TypeAlias = Annotated[Array, view_of(np.int32, 2)]

_SCALARS = {int: numba.types.int64, float: numba.types.float64, bool: numba.types.boolean}


def signature_of(function: Callable[..., Any]) -> tuple[Any, ...] | None:
    """The Numba types of a function's parameters or a named tuple's fields. None if an annotation leaves one open."""
    hints = get_type_hints(function, include_extras=True)
    types = tuple(_type_of(hint) for name, hint in hints.items() if name != "return")
    return None if None in types else types


@cache
def _type_of(hint: Any) -> Any:
    if get_origin(hint) is Annotated:
        return get_args(hint)[1]
    if get_origin(hint) is Rows:
        return array_of(resolve_name(get_args(hint)[0].DTYPE))
    if isinstance(hint, type) and issubclass(hint, Row):
        return record_of(resolve_name(hint.DTYPE))
    if hasattr(hint, "_fields") and (fields := signature_of(hint)):
        return numba.types.BaseTuple.from_types(fields, hint)
    return _SCALARS.get(hint)
