"""The whole-array calls by which any physics engine drives bodies."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.core import checks, doors
from lodur.core.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.checks import array
from lodur.core.handle import Handle
from lodur.core.tables import Tables
from lodur.jit import bind


class HostCalls:
    """Each frame a host reports, calls `tick`, and reads `targets` and `strengths`.

    Vectors are in the world frame. A slot is `Character.slot`, a region is an index into
    `lodur.REGIONS`, and a source comes from `source_id`. One bad row refuses the whole call.
    """

    def _attach(self, tables: Tables) -> None:
        self._tables = tables
        self._targets, self._strengths, self._serials, self._missing = (
            _read_only(tables.characters[field]) for field in ("target_rad", "strength", "serial", "missing")
        )
        self._take_poses, self._take_contacts = bind(doors.take_poses), bind(doors.take_contacts)

    @property
    def targets(self) -> NDArray[np.float64]:
        """A live, read-only (capacity, muscles) array of angles from the rest pose."""
        return self._targets

    @property
    def strengths(self) -> NDArray[np.float64]:
        """A live, read-only (capacity, muscles) array: 0 limp .. 1 the human limit."""
        return self._strengths

    @property
    def serials(self) -> NDArray[np.int64]:
        """A live, read-only number for each slot: 0 if empty, and new for each character that takes it."""
        return self._serials

    @property
    def missing(self) -> NDArray[np.int64]:
        """A live, read-only (capacity, regions) array: 1 where a region has been severed."""
        return self._missing

    def source_id(self, source: str | Handle) -> int:
        """The number by which reports name a source. 0 is none; a character's lasts until it is removed."""
        if isinstance(source, Handle):
            return self._tables.labels.number(source.name)
        return self._tables.labels.keep(checks.name("A source's name", source))

    def animate(self, slots: ArrayLike, poses: ArrayLike) -> None:
        """`Character.animate` for many at once: an angle for each muscle (n, muscles)."""
        rows = array("slots", slots, (-1,), np.int64)
        angles = array("poses", poses, (len(rows), MUSCLE_COUNT))
        bad = doors.take_animation(self._tables.characters, self._tables.species, rows, angles)
        refuse(bad, "poses", "a slot that holds a character, and finite angles")

    def report_poses(self, slots: ArrayLike, positions: ArrayLike, rotations: ArrayLike, efforts: ArrayLike) -> None:
        """Where each region's joint is (n, 16, 3), its quaternion w x y z (n, 16, 4), and each
        muscle's torque as a share of its limit (n, muscles). They stand until the next report."""
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = self._take_poses(
            self._tables.characters,
            self._tables.species,
            self._tables.carry_s,
            rows,
            array("positions", positions, (count, REGION_COUNT, 3)),
            array("rotations", rotations, (count, REGION_COUNT, 4)),
            array("efforts", efforts, (count, MUSCLE_COUNT)),
        )
        refuse(bad, "poses", "a slot that holds a character, finite numbers and unit quaternions")

    def report_contacts(
        self, slots: ArrayLike, regions: ArrayLike, impulses: ArrayLike, speeds: ArrayLike,
        sources: ArrayLike | None = None,
    ) -> None:  # fmt: skip
        """Each contact of the last frame, the ground's too: its impulse on the body in N s (n, 3),
        and the speed of the other thing, which tells a poke from bumping into scenery."""
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = self._take_contacts(
            self._tables.characters,
            self._tables.species,
            len(self._tables.labels.texts),
            rows,
            array("regions", regions, (count,), np.int64),
            array("impulses", impulses, (count, 3)),
            array("speeds", speeds, (count,)),
            _sources(sources, count),
        )
        refuse(bad, "contacts", _A_CONTACT)

    def report_heat(
        self, slots: ArrayLike, regions: ArrayLike, celsius: ArrayLike, views: ArrayLike, directions: ArrayLike,
        sources: ArrayLike | None = None,
    ) -> None:  # fmt: skip
        """Each hot or cold thing that reaches a region in this frame, as in `lodur.Heat`: a view of 1
        is contact, and a direction (n, 3) points toward the thing, or is zero."""
        rows = array("slots", slots, (-1,), np.int64)
        count = len(rows)
        bad = doors.take_heat(
            *self._shared(),
            rows,
            array("regions", regions, (count,), np.int64),
            array("celsius", celsius, (count,)),
            array("views", views, (count,)),
            array("directions", directions, (count, 3)),
            _sources(sources, count),
        )
        refuse(bad, "heat", f"{_A_PLACE}, a real temperature, a view of 0..1, a finite direction and a known source")

    def report_movers(
        self, positions: ArrayLike, velocities: ArrayLike, radii: ArrayLike, sources: ArrayLike | None = None
    ) -> None:
        """The world's fast things in this frame. Each character picks out those that it sees coming."""
        rows = array("positions", positions, (-1, 3))
        count = len(rows)
        bad = doors.take_movers(
            *self._shared(),
            rows,
            array("velocities", velocities, (count, 3)),
            array("radii", radii, (count,)),
            _sources(sources, count),
        )
        refuse(bad, "movers", "finite numbers, a radius of 0 or more and a known source")

    def _shared(self) -> tuple[Any, Any, int]:
        tables = self._tables
        return tables.characters[: tables.slots_used], tables.species, len(tables.labels.texts)


_A_PLACE = f"a slot that holds a character, a region from 0 to {REGION_COUNT - 1}"
_A_CONTACT = f"{_A_PLACE}, a finite impulse, a speed of 0 or more and a known source"


def _read_only(view: NDArray[Any]) -> NDArray[Any]:
    view.flags.writeable = False
    return view


def _sources(sources: ArrayLike | None, count: int) -> NDArray[np.int64]:
    return np.zeros(count, np.int64) if sources is None else array("sources", sources, (count,), np.int64)


def refuse(bad_row: int, what: str, needs: str) -> None:
    if bad_row != doors.ALL_GOOD:
        raise ValueError(f"Row {bad_row} of the {what} is refused. Each row needs {needs}.")
