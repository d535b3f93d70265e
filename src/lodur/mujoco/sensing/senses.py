"""One reading of the world for each stretch of physics that the game has stepped."""

from collections.abc import Callable

import mujoco
import numpy as np

from lodur.body import Rig
from lodur.core.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.character import Character
from lodur.core.checks import LONGEST_NAME
from lodur.core.crowd import Crowd
from lodur.core.kernel import any_layout, bind, prepare
from lodur.core.labels import MOST_KEPT
from lodur.core.perception.fields import NO_HEAT
from lodur.mujoco.cast import Cast
from lodur.mujoco.sensing.contacts import read_contacts
from lodur.mujoco.sensing.glow import read_glow
from lodur.mujoco.sensing.movers import read_movers
from lodur.mujoco.sensing.poses import read_poses
from lodur.mujoco.sensing.rows import Rows
from lodur.mujoco.sensing.views import GEOM, DataView, ModelView

_PYRAMIDAL = int(mujoco.mjtCone.mjCONE_PYRAMIDAL)


class Senses:
    def __init__(self, cast: Cast, crowd: Crowd, level_geoms: int) -> None:
        self._cast, self._crowd = cast, crowd
        model, data = cast.model, cast.data
        self._views = (ModelView.of(cast), DataView.of(cast))
        self._options = model.opt
        self._reports: list[Callable[..., None]] = [crowd.report_contacts, crowd.report_heat, crowd.report_movers]
        self._limits_nm = np.ones((cast.slots, MUSCLE_COUNT, 2))
        self._pose = tuple(
            np.zeros((cast.slots, *shape)) for shape in [(REGION_COUNT, 3), (REGION_COUNT, 4), (MUSCLE_COUNT,)]
        )

        self.read_at = float(data.time)
        self.geoms = np.zeros(model.ngeom, GEOM)
        self.geoms["celsius"], self.geoms["position"] = NO_HEAT, data.geom_xpos
        self.geoms["source"][level_geoms:] = crowd.source_id("severed limb")
        for geom in range(min(level_geoms, MOST_KEPT // 2)):
            name = model.geom(geom).name or model.body(model.geom_bodyid[geom]).name
            if name.strip() and name.isprintable():
                self.geoms["source"][geom] = crowd.source_id(name[:LONGEST_NAME])
        bodies = model.geom_bodyid[:level_geoms]
        can_move = (model.body_treeid[bodies] >= 0) | (model.body_mocapid[model.body_rootid[bodies]] >= 0)
        self._movers = np.flatnonzero(can_move)
        self._heated = np.zeros(0, np.int64)
        self._contacts = _contact_columns(data)

        forces = data.actuator_force[len(data.actuator_force) - cast.slots * MUSCLE_COUNT :]
        arguments = (cast.at.body, data.xpos, data.xquat, forces, self._limits_nm, *self._pose)
        prepare(read_poses, *arguments, cast.worn)
        self._read_poses = bind(read_poses, *arguments)
        self._make_room(256)

    def fit(self, character: Character, rig: Rig) -> None:
        self._limits_nm[character.slot] = [joint.torque_nm for joint in rig.joints]
        self.geoms["source"][self._cast.at.geom[character.slot]] = self._crowd.source_id(character)

    def heat(self, geom: int, celsius: float | None) -> None:
        self.geoms["celsius"][geom] = NO_HEAT if celsius is None else celsius
        self._heated = np.flatnonzero(self.geoms["celsius"] != NO_HEAT)

    def remember(self, geoms: np.ndarray, read_at: float) -> None:
        """Take up where other senses left off."""
        self.geoms[: len(geoms)], self.read_at = geoms, read_at
        self._heated = np.flatnonzero(self.geoms["celsius"] != NO_HEAT)

    def read(self) -> None:
        """Report what has happened since the last reading, if the physics has moved on."""
        data, worn = self._cast.data, self._cast.worn
        now = data.time
        dt, self.read_at = now - self.read_at, now
        if dt <= 0:
            return
        self.report_poses(worn)
        contact_count, movers, heated = data.ncon, self._movers, self._heated
        most_rows = 2 * contact_count + len(movers) + len(heated) * len(worn) * REGION_COUNT
        if most_rows > self._room:
            self._make_room(2 * most_rows)
        if len(movers):
            self._read_movers(movers, worn, dt)
        if contact_count > len(self._contacts[0]):
            self._contacts = _contact_columns(data)
        if contact_count and len(forces := data.efc_force):
            self._read_contacts(*self._contacts, contact_count, forces, self._options.cone == _PYRAMIDAL, dt)
        if len(heated):
            self._read_glow(heated, worn)
        counts = self._counts.tolist()
        self._counts.fill(0)
        for report, columns, count in zip(self._reports, self._columns, counts, strict=True):
            if count:
                report(*[column[:count] for column in columns])

    def report_poses(self, slots: np.ndarray) -> None:
        self._read_poses(slots)
        count, (positions, rotations, efforts) = len(slots), self._pose
        self._crowd.report_poses(slots, positions[:count], rotations[:count], efforts[:count])

    def _make_room(self, room: int) -> None:
        rows, indices = Rows.with_room(room), self._heated
        self._room, self._counts, self._columns = room, rows.counts, rows.columns()
        shared = (*self._views, rows, self.geoms)
        columns = [any_layout(np.int32, 2), *[any_layout(np.int32, 1)] * 2, *[any_layout(np.float64, 2)] * 3]
        prepare(read_movers, *shared, indices, indices, 0.0)
        prepare(read_contacts, *shared, *columns, 0, np.zeros(0), True, 0.0)
        prepare(read_glow, *shared, indices, indices)
        self._read_movers, self._read_contacts, self._read_glow = (
            bind(each, *shared) for each in (read_movers, read_contacts, read_glow)
        )


def _contact_columns(data: mujoco.MjData) -> tuple[np.ndarray, ...]:
    """These views are slow to make. Contacts always lie at the start of MuJoCo's arena, so they serve for any fewer."""
    each = data.contact
    return each.geom, each.efc_address, each.dim, each.pos, each.frame, each.friction
