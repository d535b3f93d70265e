"""A pool of reserved bodies, each of which can become any object with no recompile."""

from functools import lru_cache
from math import hypot, log, pi

import mujoco
import numpy as np

from lodur.content.documents import MOST_BODILY_PARTS, ObjectDocument
from lodur.content.values import Part
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import Floats
from lodur_harness.scenarios.base.staged import SOLID

PREFIX = "sandbox/"  # of everything that the sandbox adds to a level
HIDDEN_GROUP = 5
GEOMS = MOST_BODILY_PARTS + 1  # the last is its flames
FLAME_MARGIN_M = 0.06
SPIN_DRAG = 1.5  # a second; without it a ball would roll for ever, and never sleep
BOUNCES_FROM = 0.4  # m/s
LIVELIEST = 0.9
AT_REST = 0.005  # m/s
SHAPES = {
    name: getattr(mujoco.mjtGeom, f"mjGEOM_{name.upper()}")
    for name in ("box", "sphere", "cylinder", "capsule", "ellipsoid", "plane")
}
_COPIED = {
    "body": ("mass", "subtreemass", "inertia", "ipos", "iquat", "invweight0"),
    "geom": ("type", "size", "pos", "quat", "rbound", "aabb", "contype", "conaffinity", "friction", "solref"),
    "dof": ("invweight0", "M0", "length"),
}


def reserved_props(count: int) -> str:
    """As MJCF bodies. They are lopsided, or MuJoCo would compile in shortcuts that suit only these shapes."""
    geoms = "".join(
        f'<geom size=".01" pos=".1 .2 {index / 9}" quat="4 1 2 3" priority="1" '
        f'contype="{SOLID}" conaffinity="{SOLID}"/>'
        for index in range(GEOMS)
    )
    inertial = '<inertial pos=".3 .2 .1" quat="4 3 2 1" mass="1" diaginertia=".2 .3 .4"/>'
    return "".join(
        f'<body name="prop{index}" pos="{index % 10 * 2} {index // 10 * 2} 50">'
        f'<freejoint align="false"/>{inertial}{geoms}</body>'
        for index in range(count)
    )


def add_part(body: mujoco.MjsBody, part: Part) -> mujoco.MjsGeom:
    x, _, z = part.size
    size = {"sphere": (x, 0, 0), "cylinder": (x, z, 0), "capsule": (x, z, 0)}.get(part.shape, part.size)
    bits = SOLID * part.solid
    return body.add_geom(
        type=SHAPES[part.shape], size=size, pos=part.at, quat=part.rotation, contype=bits, conaffinity=bits
    )


def _springiness(bounce: float) -> tuple[float, float]:
    """The time constant and damping ratio of a contact that gives back about this share of a speed."""
    decay = -log(min(max(bounce, 1e-9), LIVELIEST))
    damping = decay / hypot(pi, decay)
    return 1 / ((50 + 50 * bounce) * damping), damping


class Pattern:
    """One kind of object, compiled alone for its numbers."""

    def __init__(self, kind: ObjectDocument) -> None:
        parts = [part for part in kind.parts if part.solid or part.active]
        self.solid = [index for index, part in enumerate(parts) if part.solid]
        self.active = [index for index, part in enumerate(parts) if part.active] or self.solid
        spec = mujoco.MjSpec()
        body = spec.worldbody.add_body()
        body.add_freejoint(align=False)
        for part in parts:
            geom = add_part(body, part)
            geom.density *= part.solid
            geom.friction[0], geom.solref = kind.friction, _springiness(kind.bounce)
        heft = kind.kilograms / spec.compile().body_mass[1]
        for geom in body.geoms:
            geom.density *= heft
        self.model = model = spec.compile()

        turns = np.zeros((model.ngeom, 9))
        for turn, quat in zip(turns, model.geom_quat, strict=True):
            mujoco.mju_quat2Mat(turn, quat)
        halves = np.einsum("nij,nj->ni", np.abs(turns.reshape(-1, 3, 3)), model.geom_aabb[:, 3:])
        low, high = (model.geom_pos - halves).min(axis=0), (model.geom_pos + halves).max(axis=0)
        self.centre: Floats = (low + high) / 2
        self.half: Floats = (high - low) / 2
        self.radius = float(np.linalg.norm(self.half))


pattern_of = lru_cache(maxsize=128)(Pattern)


class Props:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, count: int) -> None:
        self._model, self._data, self._sleep = model, data, Sleep(model, data)
        model.opt.sleep_tolerance = max(model.opt.sleep_tolerance, AT_REST)
        self.bodies = [int(model.body(f"{PREFIX}prop{index}").id) for index in range(count)]
        self.first_geoms = [int(model.body_geomadr[body]) for body in self.bodies]
        self.worn: list[ObjectDocument | None] = [None] * count
        self._patterns: dict[int, Pattern] = {}
        for prop, body in enumerate(self.bodies):
            self._sleep.allow(body)
            self.park(prop)

    def pattern(self, prop: int) -> Pattern:
        return self._patterns[prop]

    def dress(self, prop: int, kind: ObjectDocument) -> None:
        model, body, first = self._model, self.bodies[prop], self.first_geoms[prop]
        pattern, dofs = pattern_of(kind), self._dofs(prop)
        self._hide(prop)
        source = pattern.model
        model.body_subtreemass[0] += kind.kilograms - model.body_mass[body]
        rows = {"body": slice(body, body + 1), "geom": slice(first, first + source.ngeom), "dof": dofs}
        for table, names in _COPIED.items():
            for name in names:
                getattr(model, f"{table}_{name}")[rows[table]] = getattr(source, f"{table}_{name}")[table == "body" :]
        model.geom_group[rows["geom"]] = 0
        model.body_contype[body] = model.body_conaffinity[body] = SOLID
        model.dof_damping[dofs][3:] = SPIN_DRAG * model.body_inertia[body].min()
        # Its tree of bounding boxes was built for other shapes, so every node is made to hold them all.
        nodes = slice(model.body_bvhadr[body], model.body_bvhadr[body] + model.body_bvhnum[body])
        model.bvh_aabb[nodes] = source.bvh_aabb[source.body_bvhadr[1]]

        flame, half = first + GEOMS - 1, pattern.half + FLAME_MARGIN_M
        model.geom_type[flame], model.geom_quat[flame] = SHAPES["ellipsoid"], (1, 0, 0, 0)
        model.geom_pos[flame], model.geom_size[flame], model.geom_aabb[flame, 3:] = pattern.centre, half, half
        self.worn[prop], self._patterns[prop] = kind, pattern
        self._sleep.wake(body)

    def park(self, prop: int) -> None:
        self._sleep.wake(self.bodies[prop])
        self._hide(prop)
        self.pose(prop)[:] = self._model.qpos0[self._qpos(prop)]
        self._sleep.lull(self.bodies[prop])
        self.worn[prop] = None

    def match(self, wanted: dict[int, ObjectDocument]) -> None:
        for prop, kind in enumerate(self.worn):
            if prop in wanted and wanted[prop] != kind:
                self.dress(prop, wanted[prop])
            elif prop not in wanted and kind is not None:
                self.park(prop)

    def quieten(self) -> None:
        """A slow thing does not bounce, or it would chatter on the floor for ever and never sleep."""
        can_sleep = self._model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_SLEEP)
        for prop, kind in enumerate(self.worn):
            if not (kind or can_sleep):  # as beside a tendon equality, where a parked one would fall for ever
                self.pose(prop)[:], self.velocity(prop)[:] = self._model.qpos0[self._qpos(prop)], 0
            if kind and kind.bounce:
                bounce = kind.bounce * (hypot(*self.velocity(prop)[:3]) > BOUNCES_FROM)
                self._model.geom_solref[self.first_geoms[prop] : self.flame(prop)] = _springiness(bounce)

    def pose(self, prop: int) -> Floats:
        """A live view: its position, then its quaternion."""
        return self._data.qpos[self._qpos(prop)]  # type: ignore[no-any-return]

    def velocity(self, prop: int) -> Floats:
        """A live view: linear, then angular."""
        return self._data.qvel[self._dofs(prop)]  # type: ignore[no-any-return]

    def centre(self, prop: int) -> Floats:
        return self._data.geom_xpos[self.flame(prop)]  # type: ignore[no-any-return]

    def flame(self, prop: int) -> int:
        return self.first_geoms[prop] + GEOMS - 1

    def solid_geoms(self, prop: int) -> list[int]:
        return [self.first_geoms[prop] + index for index in self._patterns[prop].solid]

    def active_geoms(self, prop: int) -> list[int]:
        return [self.first_geoms[prop] + index for index in self._patterns[prop].active]

    def _hide(self, prop: int) -> None:
        model, geoms = self._model, slice(self.first_geoms[prop], self.first_geoms[prop] + GEOMS)
        model.geom_contype[geoms] = model.geom_conaffinity[geoms] = 0
        model.geom_group[geoms] = HIDDEN_GROUP
        model.body_contype[self.bodies[prop]] = model.body_conaffinity[self.bodies[prop]] = 0

    def _qpos(self, prop: int) -> slice:
        first = self._model.jnt_qposadr[self._model.body_jntadr[self.bodies[prop]]]
        return slice(first, first + 7)

    def _dofs(self, prop: int) -> slice:
        first = self._model.body_dofadr[self.bodies[prop]]
        return slice(first, first + 6)
