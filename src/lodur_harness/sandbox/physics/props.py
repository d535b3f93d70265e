"""A pool of reserved bodies, each of which can become any object with no recompile."""

from functools import lru_cache
from math import hypot, log, pi

import mujoco
import numpy as np

from lodur.content.behaviours import Fits
from lodur.content.documents import MOST_BODILY_PARTS, ObjectDocument
from lodur.content.values import Part
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import Floats
from lodur_harness.scenarios.base.staged import SOLID

PREFIX = "sandbox/"  # of everything that the sandbox adds to a level
HIDDEN_GROUP = 5
GEOMS = MOST_BODILY_PARTS + 1  # the last geom is the object's flames
FLAME_MARGIN_M = 0.06
ANGULAR_DAMPING = 1.5  # per second; without it a ball would roll for ever, and never sleep
BOUNCES_FROM = 0.4  # m/s
MAX_RESTITUTION = 0.9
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
    """Returns the pool's MJCF bodies. They are asymmetric, or MuJoCo would compile in shortcuts for symmetry."""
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


def _solref_for(bounce: float) -> tuple[float, float]:
    """Returns the `solref` (time constant, damping ratio) of a contact with about this restitution."""
    decay = -log(min(max(bounce, 1e-9), MAX_RESTITUTION))
    damping = decay / hypot(pi, decay)
    return 1 / ((50 + 50 * bounce) * damping), damping


class PropTemplate:
    """One kind of object, compiled alone, whose mass and geometry are copied into a pooled body."""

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
            geom.friction[0] = kind.friction
            geom.solref = _solref_for(kind.bounce)
        mass_scale = kind.kilograms / spec.compile().body_mass[1]
        for geom in body.geoms:
            geom.density *= mass_scale
        self.model = model = spec.compile()

        rotations = np.zeros((model.ngeom, 9))
        for rotation, quat in zip(rotations, model.geom_quat, strict=True):
            mujoco.mju_quat2Mat(rotation, quat)
        halves = np.einsum("nij,nj->ni", np.abs(rotations.reshape(-1, 3, 3)), model.geom_aabb[:, 3:])
        low, high = (model.geom_pos - halves).min(axis=0), (model.geom_pos + halves).max(axis=0)
        self.centre: Floats = (low + high) / 2
        self.half: Floats = (high - low) / 2
        self.radius = float(np.linalg.norm(self.half))
        self.flame_half = self.half
        if Fits() in kind.behaviours:  # flames all round it would burn the hand
            low, high = (
                (model.geom_pos - halves)[self.active].min(axis=0),
                (model.geom_pos + halves)[self.active].max(axis=0),
            )
            self.centre, self.flame_half = (low + high) / 2, (high - low) / 2


template_of = lru_cache(maxsize=128)(PropTemplate)


class PropPool:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, count: int) -> None:
        self._model = model
        self._data = data
        self._sleep = Sleep(model, data)
        model.opt.sleep_tolerance = max(model.opt.sleep_tolerance, AT_REST)
        self.bodies = [int(model.body(f"{PREFIX}prop{index}").id) for index in range(count)]
        self.first_geoms = [int(model.body_geomadr[body]) for body in self.bodies]
        self.bound_kinds: list[ObjectDocument | None] = [None] * count
        self._templates: dict[int, PropTemplate] = {}
        for prop, body in enumerate(self.bodies):
            self._sleep.allow(body)
            self.release(prop)

    def template(self, prop: int) -> PropTemplate:
        return self._templates[prop]

    def bind(self, prop: int, kind: ObjectDocument) -> None:
        model = self._model
        body = self.bodies[prop]
        first = self.first_geoms[prop]
        template = template_of(kind)
        dofs = self._dofs(prop)
        self._hide(prop)
        source = template.model
        model.body_subtreemass[0] += kind.kilograms - model.body_mass[body]
        rows = {"body": slice(body, body + 1), "geom": slice(first, first + source.ngeom), "dof": dofs}
        for table, names in _COPIED.items():
            for name in names:
                getattr(model, f"{table}_{name}")[rows[table]] = getattr(source, f"{table}_{name}")[table == "body" :]
        model.geom_group[rows["geom"]] = 0
        model.body_contype[body] = model.body_conaffinity[body] = SOLID
        model.dof_damping[dofs][3:] = ANGULAR_DAMPING * model.body_inertia[body].min()
        # The body's bounding volume hierarchy was built for other shapes, so every node is made to hold them all.
        nodes = slice(model.body_bvhadr[body], model.body_bvhadr[body] + model.body_bvhnum[body])
        model.bvh_aabb[nodes] = source.bvh_aabb[source.body_bvhadr[1]]

        flame = first + GEOMS - 1
        half = template.flame_half + FLAME_MARGIN_M
        model.geom_type[flame] = SHAPES["ellipsoid"]
        model.geom_quat[flame] = (1, 0, 0, 0)
        model.geom_pos[flame] = template.centre
        model.geom_size[flame] = half
        model.geom_aabb[flame, 3:] = half
        self.bound_kinds[prop] = kind
        self._templates[prop] = template
        self._sleep.wake(body)

    def release(self, prop: int) -> None:
        self._sleep.wake(self.bodies[prop])
        self._hide(prop)
        self.pose(prop)[:] = self._model.qpos0[self._qpos(prop)]
        self._sleep.put_to_sleep(self.bodies[prop])
        self.bound_kinds[prop] = None

    def match(self, wanted: dict[int, ObjectDocument]) -> None:
        for prop, kind in enumerate(self.bound_kinds):
            if prop in wanted and wanted[prop] != kind:
                self.bind(prop, wanted[prop])
            elif prop not in wanted and kind is not None:
                self.release(prop)

    def damp_slow_bounces(self) -> None:
        """Turns off restitution for slow objects, which would otherwise chatter on the floor and never sleep."""
        can_sleep = self._model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_SLEEP)
        for prop, kind in enumerate(self.bound_kinds):
            if not (kind or can_sleep):  # sleep is off beside a tendon equality, so a free prop would fall for ever
                self.pose(prop)[:] = self._model.qpos0[self._qpos(prop)]
                self.velocity(prop)[:] = 0
            if kind and kind.bounce:
                bounce = kind.bounce * (hypot(*self.velocity(prop)[:3]) > BOUNCES_FROM)
                self._model.geom_solref[self.first_geoms[prop] : self.flame(prop)] = _solref_for(bounce)

    def pose(self, prop: int) -> Floats:
        """Returns a live view of a prop's position and quaternion."""
        return self._data.qpos[self._qpos(prop)]  # type: ignore[no-any-return]

    def velocity(self, prop: int) -> Floats:
        """Returns a live view of a prop's linear and angular velocity."""
        return self._data.qvel[self._dofs(prop)]  # type: ignore[no-any-return]

    def centre(self, prop: int) -> Floats:
        return self._data.geom_xpos[self.flame(prop)]  # type: ignore[no-any-return]

    def flame(self, prop: int) -> int:
        return self.first_geoms[prop] + GEOMS - 1

    def solid_geoms(self, prop: int) -> list[int]:
        return [self.first_geoms[prop] + index for index in self._templates[prop].solid]

    def active_geoms(self, prop: int) -> list[int]:
        return [self.first_geoms[prop] + index for index in self._templates[prop].active]

    def _hide(self, prop: int) -> None:
        model = self._model
        geoms = slice(self.first_geoms[prop], self.first_geoms[prop] + GEOMS)
        model.geom_contype[geoms] = model.geom_conaffinity[geoms] = 0
        model.geom_group[geoms] = HIDDEN_GROUP
        model.body_contype[self.bodies[prop]] = model.body_conaffinity[self.bodies[prop]] = 0

    def _qpos(self, prop: int) -> slice:
        first = self._model.jnt_qposadr[self._model.body_jntadr[self.bodies[prop]]]
        return slice(first, first + 7)

    def _dofs(self, prop: int) -> slice:
        first = self._model.body_dofadr[self.bodies[prop]]
        return slice(first, first + 6)
