"""Checks of a caller's arguments. Compiled code checks no bounds, so nothing may pass unchecked."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGEST = 1e6  # of any length, speed or impulse; keeps their squares and sums finite
LONGEST_NAME = 200
_DTYPES: dict[type, Any] = {each: np.dtype(each) for each in (np.float64, np.int64)}


def index_of(kind: str, name: object, choices: Iterable[str]) -> int:
    options = tuple(choices)
    if not isinstance(name, str) or name not in options:
        listed = ", ".join(options[:40]) + (", ..." if len(options) > 40 else "")
        advice = f"Choose from: {listed}." if options else "There are none."
        raise ValueError(f"Unknown {kind} {name!r}. {advice}")
    return options.index(name)


def number(what: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    if type(value) is float and low <= value <= high < math.inf:
        return value
    if isinstance(value, bool) or not isinstance(value, Real) or value != value or abs(value) == math.inf:
        raise ValueError(f"{what} must be a finite number, not {value!r}.")
    if value < low or not value <= high:
        wanted = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{what} must be {wanted}, not {value}.")
    return float(value)


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{what} must be a whole number from {low} to {high}, not {value!r}.")
    return int(value)


def flag(what: str, value: object) -> bool:
    if value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {value!r}.")
    return bool(value)


def vector(what: str, value: Any) -> tuple[float, float, float]:
    try:
        x, y, z = value
    except (TypeError, ValueError):
        raise ValueError(f"{what} must be three numbers (x, y, z), not {value!r}.") from None
    return number(what, x), number(what, y), number(what, z)


def name(what: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise ValueError(f"{what} must be printable text that is not blank, not {value!r}.")
    if len(value) > LONGEST_NAME:
        raise ValueError(f"{what} may have at most {LONGEST_NAME} characters, not {len(value)}.")
    return value


def names(what: str, value: Any) -> tuple[object, ...]:
    """One name, or any number of them."""
    if not isinstance(value, Iterable):
        raise ValueError(f"{what} must be a name or a list of names, not {value!r}.")
    return (value,) if isinstance(value, str) else tuple(value)


def array(what: str, value: Any, shape: tuple[int, ...], dtype: type = np.float64) -> NDArray[Any]:
    """The value as a plain array of this shape, where -1 is any length. Kernels check the contents."""
    is_plain = type(value) is np.ndarray and value.dtype is _DTYPES[dtype] and value.flags.carray
    if is_plain and (value.shape == shape or (shape == (-1,) and value.ndim == 1)):
        return value  # type: ignore[no-any-return]
    try:
        found = np.asarray(value)
    except ValueError:
        raise ValueError(f"{what} must be an array of numbers, with rows of one length.") from None
    if found.dtype != dtype:
        if found.size and found.dtype.kind not in ("iu" if dtype is np.int64 else "iuf"):
            sort = "whole numbers" if dtype is np.int64 else "numbers"
            raise ValueError(f"{what} must hold {sort}, not {found.dtype}.")
        found = found.astype(dtype)
    if found.size == 0 and shape[0] <= 0:
        found = found.reshape(0, *shape[1:])
    if found.ndim != len(shape) or found.shape[1:] != shape[1:] or shape[0] not in (-1, len(found)):
        wanted = ", ".join("n" if length < 0 else str(length) for length in shape)
        raise ValueError(f"{what} must have shape ({wanted}), not {found.shape}.")
    # Any other layout would make Numba compile the kernel again in the middle of play.
    return found if found.flags.carray else found.copy()
