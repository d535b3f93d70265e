"""One reading of the world for each stretch of physics that the game has stepped."""

import mujoco
import numpy as np

from lodur.api.character import Character
from lodur.api.crowd import Crowd
from lodur.body import Rig
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.perception.fields import NO_HEAT
from lodur.host.sensing.contacts import Contacts
from lodur.host.sensing.reporter import LOOSE_LIMB, MOST_NAMED, Reporter, source_named
from lodur.host.sensing.views import GEOM, DataView, ModelView
from lodur.jit import bind
from lodur.mujoco.cast import Cast
from lodur.mujoco.sensing.contacts import gather_contacts
from lodur.mujoco.sensing.landings import Landings
from lodur.mujoco.sensing.poses import read_poses

_PYRAMIDAL = int(mujoco.mjtCone.mjCONE_PYRAMIDAL)


class Senses:
    def __init__(self, cast: Cast, crowd: Crowd, level_geoms: int) -> None:
        self._cast, self._crowd = cast, crowd
        model, data = cast.model, cast.data
        self._options = model.opt
        self._limits_nm = np.ones((cast.slots, MUSCLE_COUNT, 2))
        self._pose = tuple(
            np.zeros((cast.slots, *shape)) for shape in [(REGION_COUNT, 3), (REGION_COUNT, 4), (MUSCLE_COUNT,)]
        )

        self.read_at = float(data.time)
        self.stepped_s = 0.0
        """The sum of all that has been read, for the stage to take and clear."""
        self.geoms = np.zeros(model.ngeom, GEOM)
        self.geoms["celsius"], self.geoms["position"] = NO_HEAT, data.geom_xpos
        self.geoms["source"][level_geoms:] = crowd.source_id(LOOSE_LIMB)
        for geom in range(min(level_geoms, MOST_NAMED)):
            name = model.geom(geom).name or model.body(model.geom_bodyid[geom]).name
            self.geoms["source"][geom] = source_named(crowd, name)
        bodies = model.geom_bodyid[:level_geoms]
        can_move = (model.body_treeid[bodies] >= 0) | (model.body_mocapid[model.body_rootid[bodies]] >= 0)
        self._movers = np.flatnonzero(can_move)
        self._heated = np.zeros(0, np.int64)
        self._reporter = Reporter(crowd, *_views(cast), self.geoms)
        self._make_room()
        self._gather_contacts = bind(gather_contacts, cast.geom_slot)
        self.landings = Landings(crowd, *_views(cast), model, self.geoms)

        forces = data.actuator_force[len(data.actuator_force) - cast.slots * MUSCLE_COUNT :]
        arguments = (cast.at.body, data.xpos, data.xquat, forces, self._limits_nm, *self._pose)
        self._read_poses = bind(read_poses, *arguments)

    def fit(self, character: Character, rig: Rig) -> None:
        self._limits_nm[character.slot] = [joint.torque_nm for joint in rig.joints]
        self.geoms["source"][self._cast.at.geom[character.slot]] = self._crowd.source_id(character)

    def heat(self, geom: int, celsius: float | None) -> None:
        self.geoms["celsius"][geom] = NO_HEAT if celsius is None else celsius
        self._heated = np.flatnonzero(self.geoms["celsius"] != NO_HEAT)

    def remember(self, geoms: np.ndarray, landings: np.ndarray, read_at: float) -> None:
        """Take up where other senses left off."""
        self.geoms[: len(geoms)], self.read_at = geoms, read_at
        self.landings.rows[: len(landings)] = landings
        self._heated = np.flatnonzero(self.geoms["celsius"] != NO_HEAT)

    def forget_motion(self) -> None:
        """Take the world as it now stands for one that has been still."""
        self.read_at, self.landings.rows[:] = float(self._cast.data.time), 0
        self.geoms["position"], self.geoms["velocity"], self.geoms["speed"] = self._cast.data.geom_xpos, 0, 0

    def read(self) -> bool:
        """Report what has happened since the last reading. False if the physics has not moved on."""
        data, worn = self._cast.data, self._cast.worn
        now = data.time
        dt, self.read_at = now - self.read_at, now
        if dt <= 0:
            return False
        self.stepped_s += dt
        self.report_poses(worn)
        count, found = data.ncon, 0
        if count > len(self._columns[0]):
            self._make_room()
        if count and len(forces := data.efc_force):
            is_pyramidal = self._options.cone == _PYRAMIDAL
            found = self._gather_contacts(*self._contacts, *self._columns, count, forces, is_pyramidal, dt)
        self.landings.follow(worn, *self._contacts, found, dt)
        self._reporter.report(worn, self._movers, self._heated, self._contacts, found, dt)
        return True

    def report_poses(self, slots: np.ndarray) -> None:
        self._read_poses(slots)
        count, (positions, rotations, efforts) = len(slots), self._pose
        self._crowd.report_poses(slots, positions[:count], rotations[:count], efforts[:count])

    def _make_room(self) -> None:
        data = self._cast.data
        self._columns, self._contacts = _contact_columns(data), Contacts.with_room(max(data.ncon, 1))


def _views(cast: Cast) -> tuple[ModelView, DataView]:
    ours = {"gravity": cast.model.opt.gravity, "puppet_geoms": cast.at.geom}
    ours |= {"geom_slot": cast.geom_slot, "geom_region": cast.geom_region}
    model = ModelView(*(ours[name] if name in ours else getattr(cast.model, name) for name in ModelView._fields))
    return model, DataView(*(getattr(cast.data, name) for name in DataView._fields))


def _contact_columns(data: mujoco.MjData) -> tuple[np.ndarray, ...]:
    """These views are slow to make. Contacts always lie at the start of MuJoCo's arena, so they serve for any fewer."""
    each = data.contact
    return each.geom, each.efc_address, each.dim, each.pos, each.frame, each.friction
