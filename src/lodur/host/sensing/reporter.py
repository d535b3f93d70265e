"""One reading of a host's world, reported to its crowd."""

from collections.abc import Callable

import numpy as np

from lodur.api.crowd import Crowd
from lodur.api.labels import MOST_KEPT
from lodur.common.checks import LONGEST_NAME
from lodur.core.model.anatomy import REGION_COUNT
from lodur.host.sensing.contacts import Contacts, read_contacts
from lodur.host.sensing.glow import read_glow
from lodur.host.sensing.movers import read_movers
from lodur.host.sensing.rows import Rows
from lodur.host.sensing.views import DataView, ModelView
from lodur.jit import bind

MOST_NAMED = MOST_KEPT // 2  # of a level's things; the rest of a crowd's names are left to the game
LOOSE_LIMB = "severed limb"


def source_named(crowd: Crowd, name: str) -> int:
    """A thing whose name cannot be shown is no source."""
    return crowd.source_id(name[:LONGEST_NAME]) if name.strip() and name.isprintable() else 0


class Reporter:
    """`geoms` holds a `GEOM` record for each geom of the views."""

    def __init__(self, crowd: Crowd, model: ModelView, data: DataView, geoms: np.ndarray) -> None:
        self._world, self._geoms = (model, data), geoms
        self._reports: list[Callable[..., None]] = [crowd.report_contacts, crowd.report_heat, crowd.report_movers]
        self._make_room(256)

    def report(
        self, worn: np.ndarray, movers: np.ndarray, heated: np.ndarray, contacts: Contacts, count: int, dt: float
    ) -> None:
        """Takes the slots in use, the geoms that can move, those that are heated, and the first `count` contacts."""
        most_rows = 2 * count + len(movers) + len(heated) * len(worn) * REGION_COUNT
        if most_rows > self._room:
            self._make_room(2 * most_rows)
        if len(movers):
            self._read_movers(movers, worn, dt)
        if count:
            self._read_contacts(*contacts, count)
        if len(heated):
            self._read_glow(heated, worn)
        counts = self._counts.tolist()
        self._counts.fill(0)
        for report, columns, rows in zip(self._reports, self._columns, counts, strict=True):
            if rows:
                report(*[column[:rows] for column in columns])

    def _make_room(self, room: int) -> None:
        rows = Rows.with_room(room)
        self._room, self._counts, self._columns = room, rows.counts, rows.columns()
        shared = (*self._world, rows, self._geoms)
        self._read_movers, self._read_contacts, self._read_glow = (
            bind(each, *shared) for each in (read_movers, read_contacts, read_glow)
        )
