"""MuJoCo's side of the host contract."""

from collections.abc import Callable, Iterable
from typing import Any

import mujoco
import numpy as np

from lodur.body import JointDrives, Rig
from lodur.common import checks
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import LIMB_ROOT, REGIONS
from lodur.host import Contacts, Engine, Geometry, LevelShape, ShapeHit, ThingShape
from lodur.host.limbs import limb_of, spare_count
from lodur.host.settings import ALLOWED_OVERLAP_M, DEFAULT_CAPACITY
from lodur.mujoco.contacts import ContactReader
from lodur.mujoco.containment import WHOLE_STATE, Containment
from lodur.mujoco.integrator import Integrator
from lodur.mujoco.joints import Joints
from lodur.mujoco.level import Level, carry_over
from lodur.mujoco.level_edits import LevelEdits
from lodur.mujoco.rays import solid_hits
from lodur.mujoco.reserve import Reserve
from lodur.mujoco.sleep import Sleep
from lodur.mujoco.snapshot_checks import check_snapshot
from lodur.mujoco.speed_limits import SpeedLimits
from lodur.mujoco.things import thing_views
from lodur.mujoco.trees import Tree
from lodur.mujoco.triangles import level_triangles

REPLACED = (
    "A spawn needed more room, so stage.model and stage.data were replaced, and the game still steps an old one. "
    "Reserve room with Stage(capacity=N), or keep neither in a variable."
)
# Only a reset of the data zeroes a warning's detail, so one that is set shows that there has been none.
_RESET_MARK = int(mujoco.mjtWarning.mjWARN_CNSTRFULL)


class MujocoEngine(Engine):
    how_to_step = "After each tick, call mujoco.mj_step(stage.model, stage.data, stage.substeps) once."
    samples_contacts = is_trusted = can_grip = True

    def __init__(self, spec: mujoco.MjSpec, capacity: int | None, warn: Callable[[str], None]) -> None:
        super().__init__(DEFAULT_CAPACITY if capacity is None else capacity)
        self._level, self._can_grow, self._warn = Level(spec), capacity is None, warn
        self._replaced: list[tuple[mujoco.MjData, float]] = []  # with their times, until the new data is stepped
        self._read_at = 0.0
        self._use(Reserve(self._level, capacity or 1))

    def add_puppet(self, slot: int, rig: Rig, missing: np.ndarray) -> None:
        if slot >= self._reserve.slots:
            self._grow(slot + 1)
        self._reserve.use_puppet(slot, rig, missing)

    def add_loose_limb(self, limb_id: int, rig: Rig, regions: tuple[str, ...], slot: int | None) -> None:
        while limb_id - self.capacity >= spare_count(self._reserve.slots):
            self._grow(1)
        self._reserve.use_spare(limb_id - self.capacity, rig, limb_of(regions), slot)

    def remove(self, articulation: int) -> None:
        if articulation < self.capacity:
            self._reserve.park_puppet(articulation)
        else:
            self._reserve.park_spare(articulation - self.capacity)

    def set_missing(self, slot: int, missing: np.ndarray) -> None:
        self._reserve.set_missing(slot, missing)
        self._containment.keep()

    def set_state(self, articulation: int, pose: np.ndarray, speed: np.ndarray) -> None:
        tree = self._tree(articulation)
        self.data.qpos[tree.span.qpos], self.data.qvel[tree.span.dof] = pose, speed
        tree.wake()
        mujoco.mj_kinematics(self.model, self.data)

    def drive(self, drives: JointDrives, may_sleep: np.ndarray, dt: float) -> None:
        self._sleep.update(may_sleep, self._joints.write_motors(*self._integrator.choose(dt), *drives))
        self._reserve.grips.switch()
        if dt:
            self._speed_limits.apply(dt)
        self._containment.keep()

    def set_grips(self, grips: np.ndarray) -> None:
        self._reserve.grips.set(grips, self._options.timestep)

    def move_thing(self, row: int, pose: np.ndarray, speed: np.ndarray) -> None:
        joint = self.data.joint(self.model.body_jntadr[self.model.geom_bodyid[row]])
        joint.qpos[:], joint.qvel[:] = pose, speed
        mujoco.mj_kinematics(self.model, self.data)
        self._containment.keep()

    def push(self, rows: np.ndarray, impulses: np.ndarray, points: np.ndarray) -> None:
        model, data, bodies = self.model, self.data, self.model.geom_bodyid[rows]
        self._reserve.factor_bare_inertia()  # a blow is over before a muscle's damper can act
        (momentum, change), no_torque = np.zeros((2, 1, model.nv)), np.zeros(3)
        for body, impulse, point in zip(bodies.tolist(), impulses, points, strict=True):
            mujoco.mj_applyFT(model, data, impulse, no_torque, point, body, momentum[0])
        mujoco.mj_solveM(model, data, change, momentum)
        is_tree_pushed = np.zeros(model.ntree + 1, bool)  # the last stands for the fixed bodies
        is_tree_pushed[model.body_treeid[bodies]] = True
        is_pushed = is_tree_pushed[model.dof_treeid]
        data.qvel[is_pushed] += change[0, is_pushed]
        self._speed_limits.limit_turns()  # the frame's steps may come before the next tick
        self._integrator.hand_over_if_needed()
        self._containment.keep()

    def get_things(self) -> dict[str, list[float]]:
        return {
            name: np.concatenate(views).tolist() for name, views in thing_views(self._level.alone, self.data).items()
        }

    def set_things(self, things: dict[str, list[float]]) -> None:
        present = thing_views(self._level.alone, self.data)
        for name, numbers in things.items():
            for view, part in zip(
                present[name], np.split(numbers, np.cumsum([len(each) for each in present[name]])), strict=False
            ):
                view[:] = part
        mujoco.mj_normalizeQuat(self.model, self.data.qpos)
        mujoco.mj_forward(self.model, self.data)
        self._containment.keep()

    def step_s(self) -> float:
        return self._options.timestep  # type: ignore[no-any-return]

    def reserved_slots(self) -> int:
        return self._reserve.slots

    def take_stepped_s(self) -> float:
        now = self.data.time
        stepped_s, self._read_at = now - self._read_at, now
        if self._replaced:
            self._check_replaced(stepped_s > 0)
        if stepped_s > 0:
            self._sleep.observe()
        return stepped_s  # type: ignore[no-any-return]

    def get_state(self, articulation: int) -> tuple[np.ndarray, np.ndarray]:
        span = self._tree(articulation).span
        return self.data.qpos[span.qpos].copy(), self.data.qvel[span.dof].copy()

    def read_states(self, slots: np.ndarray, poses: np.ndarray, speeds: np.ndarray) -> None:
        self._joints.read_states(slots, poses, speeds)

    def read_regions(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self._joints.read_regions(slots)

    def read_contacts(self, dt: float) -> Contacts | None:
        return self._contacts.read(dt)

    def geometry(self) -> Geometry:
        return self._geometry

    def level_shapes(self) -> list[LevelShape]:
        return self._level.shapes

    def level_triangles(self) -> dict[int, np.ndarray]:
        return level_triangles(self._level.alone)

    def body(self, articulation: int, region: str) -> Any:
        if articulation < self.capacity:
            return self.data.body(self._reserve.at.body[articulation, REGIONS.index(region)])
        _, limb = self._reserve.loose_limbs[articulation - self.capacity]
        return self.data.body(self._tree(articulation).span.body.start + REGIONS.index(region) - LIMB_ROOT[limb])

    def take_reset(self) -> bool:
        if self._marks[_RESET_MARK] or self._containment.was_reset_by_mujoco():
            return False
        self._marks[_RESET_MARK], self._read_at = 1, self.data.time
        self._reserve.finish_reset()
        mujoco.mj_forward(self.model, self.data)
        return True

    def follow_edits(self) -> None:
        self._edits.follow()

    def find_shapes(self, thing: Any) -> list[int]:
        alone = self._level.alone
        if isinstance(thing, str):
            if not thing or mujoco.mj_name2id(alone, mujoco.mjtObj.mjOBJ_GEOM, thing) < 0:
                checks.index_of("geom", thing, filter(None, (alone.geom(each).name for each in range(alone.ngeom))))
            thing = alone.geom(thing).id
        return [checks.whole_number("A geom's id", thing, 0, alone.ngeom - 1)]

    def find_thing(self, name: str) -> list[ThingShape]:
        """A body, a geom of a body that moves, which stands for all of that, or a fixed geom."""
        alone, model = self._level.alone, self.model
        body, geom = (
            mujoco.mj_name2id(alone, kind, name) for kind in (mujoco.mjtObj.mjOBJ_BODY, mujoco.mjtObj.mjOBJ_GEOM)
        )
        if body <= 0 and geom < 0:
            names = (
                *(alone.body(each).name for each in range(1, alone.nbody)),
                *(alone.geom(each).name for each in range(alone.ngeom)),
            )
            checks.index_of("thing", name, dict.fromkeys(filter(None, names)))
        if body <= 0 and alone.body_treeid[alone.geom_bodyid[geom]] >= 0:
            body = alone.geom_bodyid[geom]
        if not (rows := np.flatnonzero(alone.geom_bodyid == body).tolist() if body > 0 else [geom]):
            raise ValueError(f"The body {name!r} has no geom of its own to hold it by.")
        return [ThingShape(row, model.geom_pos[row], model.geom_quat[row]) for row in rows]

    def cast_ray(self, origin: np.ndarray, direction: np.ndarray, reach_m: float, rows: np.ndarray) -> ShapeHit | None:
        hits = solid_hits(self.model, self.data, rows, origin, direction, reach_m)
        return min(hits, key=lambda hit: hit.distance, default=None)

    def move_clear(self, slot: int, offsets: Iterable[Vector]) -> bool:
        reserve, data = self._reserve, self.data
        qpos, before = data.qpos[reserve.puppets[slot].span.qpos], (data.qpos.copy(), data.qvel.copy())
        start, is_placed = qpos[:3].copy(), False
        try:
            reserve.attachments.attach(slot)
            for offset in offsets:
                qpos[:3] = start + offset
                if self._is_clear(slot, reserve.attachments.bring_along(slot, is_spawning=True)):
                    reserve.attachments.measure(slot)
                    reserve.set_home(slot, qpos)
                    is_placed = True
                    break
        finally:
            if not is_placed:
                data.qpos[:], data.qvel[:] = before
                reserve.park_puppet(slot)
            mujoco.mj_forward(self.model, data)
            self._edits.follow(wakes=False)
        return is_placed

    def contain(
        self, articulations: Iterable[int], substeps: int, on_stopped: Callable[[list[int]], None]
    ) -> list[int]:
        if self._containment.is_sound():
            return []
        return self._containment.contain({self._tree(each).id: each for each in articulations}, substeps, on_stopped)

    def snapshot_layout(self) -> object:
        alone = self._level.alone
        return mujoco.__version__, alone.names, alone.nq, alone.nv, alone.nu, alone.ngeom

    def snapshot(self) -> dict[str, Any]:
        reserve, state = self._reserve, np.empty(mujoco.mj_stateSize(self.model, WHOLE_STATE))
        mujoco.mj_getState(self.model, self.data, state, WHOLE_STATE)
        return {
            "slots": reserve.slots,
            "physics": state.tobytes(),
            "homes": reserve.homes[sorted(reserve.rigs)].tolist(),
            "attachments": reserve.attachments.describe(),
            "asleep": self._sleep.describe(),
            "is_supported": self._sleep.is_supported.tolist(),
            "is_sweeping": int(self._speed_limits.is_sweeping),
            "is_frame_long": int(self._integrator.is_frame_long),
        }

    def check_snapshot(self, state: dict[str, Any], articulations: list[int]) -> None:
        slots = [each for each in articulations if each < self.capacity]
        spares = [each - self.capacity for each in articulations if each >= self.capacity]
        room = range(1, self.capacity + 1) if self._can_grow else (self.capacity,)
        check_snapshot(state, slots, spares, self._reserve, self._level, room)

    def restore(self, state: dict[str, Any]) -> None:
        if state["slots"] != self._reserve.slots:
            self._resize(state["slots"])
        reserve = self._reserve
        for slot, home in zip(sorted(reserve.rigs), state["homes"], strict=True):
            if home != reserve.homes[slot].tolist():
                reserve.set_home(slot, np.array(home))
        reserve.attachments.restore(state["attachments"])
        self._speed_limits.sweep(bool(state["is_sweeping"]))
        self._integrator.is_frame_long = bool(state["is_frame_long"])
        self._edits.follow(wakes=False)
        self._set_physics(np.frombuffer(state["physics"]), state["asleep"])
        self._edits.follow(wakes=False)
        self._sleep.is_supported[:] = state["is_supported"]
        self._containment.forget_warnings()
        self._replaced.clear()
        self._read_at = self.data.time

    def _tree(self, articulation: int) -> Tree:
        reserve = self._reserve
        return (
            reserve.puppets[articulation]
            if articulation < self.capacity
            else reserve.spares[articulation - self.capacity]
        )

    def _is_clear(self, slot: int, held: list[int]) -> bool:
        model, data = self.model, self.data
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        if not data.ncon:
            return True
        contacts = data.contact
        is_mine = (self._reserve.geom_slot[contacts.geom] == slot) & (contacts.geom >= 0)
        is_held = np.isin(model.body_rootid[model.geom_bodyid[contacts.geom]], held).any(axis=1)
        gaps = contacts.dist - contacts.includemargin  # a contact pushes from its margin
        return not (gaps[(is_mine.sum(axis=1) == 1) & ~is_held] < -ALLOWED_OVERLAP_M).any()

    def _set_physics(self, state: np.ndarray, asleep: list[int]) -> None:
        model, data = self.model, self.data
        self._sleep.wake_all()
        mujoco.mj_setState(model, data, state, WHOLE_STATE)
        mujoco.mj_kinematics(model, data)
        self._reserve.repark()
        self._sleep.resume(asleep)
        # The forward pass gives the game positions to draw, and must leave no mark on the state.
        mujoco.mj_setState(model, data, state, WHOLE_STATE)
        mujoco.mj_forward(model, data)
        if ((np.array(asleep) >= 0) & (data.tree_asleep < 0)).any():  # a contact woke it, a step too soon
            self._sleep.resume(asleep)
        mujoco.mj_setState(model, data, state, WHOLE_STATE)
        self._marks[_RESET_MARK] = 1

    def _check_replaced(self, is_stepped: bool) -> None:
        # A smaller model steps the new data with no complaint, and leaves its last puppet as it is.
        reserve = self._reserve
        newest = self.data.qacc_warmstart[reserve.puppets[max(reserve.rigs)].span.dof if reserve.rigs else slice(0)]
        is_left_out = is_stepped and newest.size and not newest.any()
        if is_left_out or any(old.time != time for old, time in self._replaced):
            self._warn(REPLACED)
            self._replaced.clear()
        elif is_stepped:
            self._replaced.clear()

    def _grow(self, least_slots: int) -> None:
        self._replaced.append((self.data, self.data.time))
        self._resize(min(max(2 * self._reserve.slots, least_slots), self.capacity))

    def _resize(self, slots: int) -> None:
        old, new = self._reserve, Reserve(self._level, slots)
        new.copy_use(old)
        self._integrator.take_back()
        carry_over(old.model, old.data, new.model, new.data)
        self._use(new)

    def _use(self, reserve: Reserve) -> None:
        self._reserve, self.model, self.data = reserve, reserve.model, reserve.data
        mujoco.mj_forward(self.model, self.data)
        self._options, self._geometry = self.model.opt, _geometry_of(reserve)
        self._joints, self._contacts = Joints(reserve), ContactReader(self.model, self.data)
        self._sleep, self._containment = Sleep(reserve), Containment(reserve, self._set_physics)
        self._speed_limits = SpeedLimits(reserve, self._level.alone)
        self._edits = LevelEdits(reserve, self._level.alone)
        self._integrator = Integrator(self.model, self.data, self._level.alone)
        self._marks = self.data.warning.lastinfo
        self._marks[_RESET_MARK] = 1


def _geometry_of(reserve: Reserve) -> Geometry:
    model, data = reserve.model, reserve.data
    return Geometry(
        shape_kind=model.geom_type,
        shape_size=model.geom_size,
        shape_bounds=model.geom_aabb,
        shape_radius=model.geom_rbound,
        shape_position=data.geom_xpos,
        shape_axes=data.geom_xmat,
        shape_group=model.geom_contype,
        shape_mask=model.geom_conaffinity,
        shape_body=model.geom_bodyid,
        shape_slot=reserve.geom_slot,
        shape_region=reserve.geom_region,
        puppet_shapes=reserve.at.geom,
        body_root=model.body_rootid,
        body_tree=model.body_treeid,
        body_dofs=model.body_dofnum,
        body_mass=model.body_mass,
        body_subtree_mass=model.body_subtreemass,
        body_velocity=data.cvel,
        body_centre=data.subtree_com,
        gravity=model.opt.gravity,
    )
