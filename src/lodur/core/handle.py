"""The base of `Character`: a checked reference to one record."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from lodur.core.records import CHARACTER
from lodur.core.tables import Tables
from lodur.jit import Record

T = TypeVar("T")
_PLAIN_ROW = np.dtype(CHARACTER.descr)


class Handle:
    __slots__ = ("_label", "_name", "_record", "_serial", "_slot", "_tables")

    def __init__(self, tables: Tables, slot: int) -> None:
        self._tables, self._slot = tables, slot
        # A plain row looks its fields up in C, many times faster than a NumPy record does.
        self._record: Record = tables.characters.view(_PLAIN_ROW)[slot]
        self._serial, self._label = int(self._record["serial"]), int(self._record["label"])
        self._name = str(tables.labels.texts[self._label])

    def __getstate__(self) -> tuple[Tables, int, int, int, str]:
        return self._tables, self._slot, self._serial, self._label, self._name

    def __setstate__(self, state: tuple[Tables, int, int, int, str]) -> None:
        """A copied record would be cut off from its table."""
        self._tables, self._slot, self._serial, self._label, self._name = state
        self._record = self._tables.characters.view(_PLAIN_ROW)[self._slot]

    @property
    def name(self) -> str:
        return self._name

    @property
    def slot(self) -> int:
        """Its row in the crowd's arrays."""
        self._me  # noqa: B018 (raises for a removed character)
        return self._slot

    def _is_current(self) -> bool:
        # After a rewind a serial can be given out again, so the name must match too.
        me = self._record
        return bool(me["serial"] == self._serial and self._tables.labels.texts[me["label"]] == self._name)

    @property
    def _me(self) -> Record:
        if not self._is_current():
            raise ValueError(f"The character {self._name!r} has been removed from its crowd.")
        return self._record


class Reading(Generic[T]):
    """A read-only attribute that comes from one field of the record."""

    def __init__(self, field: str, convert: Callable[[Any], T], doc: str) -> None:
        self._field, self._convert, self.__doc__ = field, convert, doc

    def __get__(self, handle: Handle | None, owner: type) -> T:
        return self if handle is None else self._convert(handle._me[self._field])  # type: ignore[return-value]

    def __set__(self, handle: Handle, value: object) -> None:
        raise AttributeError("A character's state is read-only: only its own layers write it.")


class Ongoing:
    """A stimulus or a wound that can be ended early."""

    def __init__(self, end: Callable[[], None]) -> None:
        self._end = end

    def cancel(self) -> None:
        """End it now. This does nothing if it is already over."""
        self._end()
