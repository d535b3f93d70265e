"""Call an exported library through ctypes, to measure and to test it."""

import ctypes
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodur.native.api import CALLS, ENUMS, LAYOUT, RECORDS

_VALUES = {"i4": ctypes.c_int32, "i8": ctypes.c_int64, "f8": ctypes.c_double, "size": ctypes.c_size_t}
_TYPES: dict[str, Any] = _VALUES | dict.fromkeys(ENUMS, ctypes.c_int32) | {"text": ctypes.c_char_p}


def load_library(file: Path) -> ctypes.CDLL:
    library = ctypes.CDLL(str(file))
    for call in CALLS.values():
        function = library[f"lodur_{call.name}"]
        function.restype = _TYPES.get(call.result, ctypes.c_void_p)
        function.argtypes = [_TYPES[each.type] if each.way == "value" else ctypes.c_void_p for each in call.arguments]
        setattr(library, call.name, function)
    return library


def record(record_name: str, /, **values: Any) -> NDArray[Any]:
    """One of the C API's records, which is zero but for the values. One of an enumeration may be given by its word."""
    described = RECORDS[record_name]
    row, types = np.zeros((), described.dtype), {each.name: each.type for each in described.fields}
    for field, value in values.items():
        row[field] = ENUMS[types[field]].values[value] if isinstance(value, str) else value
    return row


class NativeCrowd:
    """A crowd in an exported library, for measuring and testing that. `library` is its file, or one that is loaded.

    `call` passes the crowd first and arrays by address, and raises ValueError for a refusal.
    """

    record = staticmethod(record)

    def __init__(self, library: ctypes.CDLL | Path, capacity: int = 8, seed: int = 0, added_species: int = 0) -> None:
        self.library = library = library if isinstance(library, ctypes.CDLL) else load_library(library)
        config = record("Config", layout=LAYOUT, seed=seed, capacity=capacity, added_species=added_species)
        size, crowd = ctypes.c_size_t(), ctypes.c_void_p()
        library.crowd_bytes(config.ctypes.data, ctypes.byref(size))
        self._memory = np.empty(size.value, np.uint8)
        if status := library.create(config.ctypes.data, self._memory.ctypes.data, size, ctypes.byref(crowd)):
            raise ValueError(library.name(ENUMS["Words"].values["Status"], status).decode())
        self.address = crowd.value

    def status(self, name: str, *arguments: Any) -> str:
        given = (each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments)
        return ENUMS["Status"].words[int(getattr(self.library, name)(self.address, *given))]

    def call(self, name: str, *arguments: Any) -> None:
        if self.status(name, *arguments) != "ok":
            raise ValueError(self.library.error(self.address).decode())

    def spawn(self, name: str, rig: bytes | None = None, **traits: Any) -> int:
        slot = np.zeros((), np.int32)
        self.call("spawn", name.encode(), record("Traits", **{"resolve": 0.5, "tempo": 1.0, **traits}), rig, slot)
        return int(slot)

    def tell(self, slot: int, told: NDArray[Any]) -> None:
        """An objective, a stimulus or a care."""
        if told.dtype == RECORDS["Objective"].dtype:
            self.call("want", slot, told)
        else:
            self.call("feel" if told.dtype == RECORDS["Stimulus"].dtype else "care", slot, told, None)
