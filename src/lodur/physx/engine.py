"""PhysX's side of the host contract."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from lodur.body import JointDrives, Rig
from lodur.common import checks
from lodur.common.envelope import refusing_damage
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.state.ranges import check_within
from lodur.host import TIMESTEP_S, Contacts, Engine, Geometry, LevelShape, ShapeHit, ThingShape
from lodur.host.containment import blow_up_in, is_thing_sound
from lodur.host.limbs import LOOSE_HINGES, limb_of
from lodur.host.settings import DEFAULT_CAPACITY
from lodur.host.shapes import MESH, PUPPET_RADIUS_M
from lodur.physx.contacts import ShapeContact, contacts_of, get_contacts
from lodur.physx.grips import GripJoints
from lodur.physx.mannequin import Link, Mannequin
from lodur.physx.meshes import Mesh, wires
from lodur.physx.puppet import LooseLimb, Puppet
from lodur.physx.sapien_import import physx, sapien
from lodur.physx.scene import checked_system
from lodur.physx.shapes import Shape, Shapes, bodies_in
from lodur.physx.state import JOINTS, ROTATION, VELOCITY, Movable, get_state, raw_state, set_raw_state, set_state


class PhysxEngine(Engine):
    how_to_step = "After each tick, call scene.step() and then stage.sense(), stage.substeps times."
    is_trusted = can_grip = True

    def __init__(self, scene: sapien.Scene, capacity: int | None) -> None:
        super().__init__(DEFAULT_CAPACITY if capacity is None else capacity)
        self._triangles: dict[Any, np.ndarray] = {}  # by shape, since the geometry is made anew at each spawn
        self._scene, self._system = scene, checked_system(scene)
        self._system.timestep = min(self._system.timestep, TIMESTEP_S)
        self._puppets: dict[int, Puppet] = {}
        self._articulations: dict[int, Mannequin] = {}  # the puppets and the loose limbs
        self._grips = GripJoints()
        self._stepped_s = 0.0
        self._contacts: list[ShapeContact] = []  # since the last reading
        self._surveyed: Shapes | None = None
        self._kinematic_shapes: dict[Shape, list[float]] = {}  # as they were at the last call of `follow_edits`

    def gather(self) -> None:
        """Take in one step of the physics."""
        self._stepped_s += self._system.timestep
        self._contacts += get_contacts(self._scene)

    def add_puppet(self, slot: int, rig: Rig, missing: np.ndarray) -> None:
        self._puppets[slot] = puppet = Puppet(rig, slot)
        puppet.set_missing(missing)
        self._add(slot, puppet)

    def add_loose_limb(self, limb_id: int, rig: Rig, regions: tuple[str, ...], slot: int | None) -> None:
        limb = limb_of(regions)
        self._add(limb_id, loose := LooseLimb(rig, limb, limb_id))
        if slot is not None:
            set_raw_state(loose.articulation, self._puppets[slot].limb_state(limb))

    def remove(self, articulation: int) -> None:
        self._puppets.pop(articulation, None)
        self._articulations.pop(articulation).remove()
        self._surveyed = None

    def set_missing(self, slot: int, missing: np.ndarray) -> None:
        puppet = self._puppets[slot]
        is_healed = (missing < puppet.missing).any()
        puppet.set_missing(missing)
        if is_healed:
            puppet.enter_again(self._scene)
        puppet.wake()
        self._surveyed = None

    def set_state(self, articulation: int, pose: np.ndarray, speed: np.ndarray) -> None:
        self._articulations[articulation].set_state(pose, speed)

    def drive(self, drives: JointDrives, may_sleep: np.ndarray, dt: float) -> None:
        for slot, puppet in self._puppets.items():
            puppet.drive(np.array([each[slot] for each in drives]), bool(may_sleep[slot]), dt)

    def set_grips(self, grips: np.ndarray) -> None:
        self._grips.update(grips, self._puppets, self._shapes())

    def move_thing(self, row: int, pose: np.ndarray, speed: np.ndarray) -> None:
        set_state(self._shapes().owner(row), pose, speed)
        self.update_geometry(np.array(self._shapes().movers))

    def push(self, rows: np.ndarray, impulses: np.ndarray, points: np.ndarray) -> None:
        """A link takes no impulse, so each is a force for the next step."""
        for row, impulse, point in zip(rows.tolist(), impulses, points, strict=True):
            body = self._shapes().owner(row)
            if isinstance(body, physx.PhysxRigidBodyComponent) and not getattr(body, "kinematic", False):
                body.wake_up()
                body.add_force_at_point(impulse / self.step_s(), point)

    def get_things(self) -> dict[str, list[float]]:
        return {name: np.concatenate(get_state(thing)).tolist() for name, thing in self._things().items()}

    def set_things(self, things: dict[str, list[float]]) -> None:
        present = self._things()
        for name, numbers in things.items():
            pose, speed = np.split(np.array(numbers), [(len(numbers) + 1) // 2])
            pose[3:7] = pose[3:7] / size if (size := np.linalg.norm(pose[3:7])) else (1, 0, 0, 0)
            set_state(present[name], pose, speed)

    def _things(self) -> dict[str, Movable]:
        """Those that share a name are told apart by their order."""
        movables, found = self._movables(), {}
        for thing in movables[: len(movables) - len(self._articulations)]:
            name = getattr(thing, "root", thing).entity.name or "a body with no name"
            found[
                next(
                    each
                    for count in range(len(movables))
                    if (each := f"{name} ({count + 1})" if count else name) not in found
                )
            ] = thing
        return found

    def step_s(self) -> float:
        # PhysX holds it in 32 bits, which would leave a frame of 1/60 s a hair short of three steps.
        return 1 / round(1 / float(self._system.timestep), 3)

    def take_stepped_s(self) -> float:
        stepped_s, self._stepped_s = self._stepped_s, 0.0
        return stepped_s

    def get_state(self, articulation: int) -> tuple[np.ndarray, np.ndarray]:
        return self._articulations[articulation].get_state()

    def read_regions(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        puppets = [self._puppets[slot] for slot in slots.tolist()]
        poses = [link.entity_pose for puppet in puppets for link in puppet.regions]
        positions = np.array([pose.p for pose in poses], np.float64).reshape(-1, REGION_COUNT, 3)
        rotations = np.array([pose.q for pose in poses], np.float64).reshape(-1, REGION_COUNT, 4)
        return positions, rotations, np.array([puppet.torques() for puppet in puppets]).reshape(-1, MUSCLE_COUNT)

    def read_contacts(self, dt: float) -> Contacts:
        shapes = self._shapes()
        contacts, self._contacts = contacts_of(self._contacts, shapes), []
        pairs = contacts.pairs[(contacts.pairs >= 0).all(axis=1)]
        shapes.refresh_speeds(pairs[shapes.geometry.shape_slot[pairs[:, ::-1]] >= 0].tolist())
        return contacts

    def geometry(self) -> Geometry:
        return self._shapes().geometry

    def level_shapes(self) -> list[LevelShape]:
        return self._shapes().level

    def update_geometry(self, rows: np.ndarray) -> None:
        shapes = self._shapes()
        shapes.refresh(rows.tolist())
        shapes.refresh_speeds(shapes.movers)

    def body(self, articulation: int, region: str) -> Link:
        return self._articulations[articulation].links[region]

    def removed(self) -> list[int]:
        if self._surveyed and bodies_in(self._system) == self._surveyed.bodies:
            return []
        self._surveyed = None
        return [key for key, each in self._articulations.items() if not each.is_in_scene()]

    def follow_edits(self) -> None:
        """PhysX does not wake what lies on a kinematic body whose pose or collision groups the game sets."""
        shapes, before = self._shapes(), self._kinematic_shapes
        world, movers = shapes.geometry, shapes.movers
        if not movers:
            return
        kinematic = [row for row in movers if world.body_tree[world.shape_body[row]] < 0]
        self._kinematic_shapes = {shapes.all[row]: shapes.describe(row) for row in kinematic}
        for row in kinematic:
            if (was := before.get(shapes.all[row])) and was != self._kinematic_shapes[shapes.all[row]]:
                self._wake_near(np.array(was[:3]), world.shape_radius[row])

    def find_shapes(self, thing: object) -> list[int]:
        if not (rows := self._shapes().rows_of(thing)):
            self._surveyed = None  # a shape may have been added to a body that was there
            rows = self._shapes().rows_of(thing)
        if not rows:
            if isinstance(thing, str):
                checks.index_of("entity", thing, dict.fromkeys(each.name for each in self.level_shapes() if each.name))
            raise ValueError(
                f"Only a shape of the game's own in this scene, or its entity, can be heated, not {thing!r}."
            )
        return rows

    def find_thing(self, name: str) -> list[ThingShape]:
        frames = ((row, self._shapes().frame(row)) for row in self.find_shapes(name))
        return [ThingShape(row, frame.p.tolist(), frame.q.tolist()) for row, frame in frames]

    def level_triangles(self) -> dict[int, np.ndarray]:
        shapes = self._shapes()
        meshes = [
            (each.row, shapes.all[each.row]) for each in shapes.level if shapes.geometry.shape_kind[each.row] == MESH
        ]
        for _, shape in meshes:
            if shape not in self._triangles:
                self._triangles[shape] = np.array((shape.vertices * shape.scale)[shape.triangles], float)
        self._triangles = {shape: self._triangles[shape] for _, shape in meshes}
        return {row: self._triangles[shape] for row, shape in meshes}

    def cast_ray(self, origin: np.ndarray, direction: np.ndarray, reach_m: float, rows: np.ndarray) -> ShapeHit | None:
        is_mesh = self.geometry().shape_kind[rows] == MESH
        hits = [super().cast_ray(origin, direction, reach_m, rows[~is_mesh])]
        hits += [mesh.cast_ray(origin, direction) for mesh in self._solid_meshes(rows[is_mesh])]
        return min((hit for hit in hits if hit and hit.distance <= reach_m), key=lambda hit: hit.distance, default=None)

    def clear_offsets(self, slot: int, offsets: Iterable[Vector], rows: np.ndarray) -> Iterator[Vector]:
        is_mesh = self.geometry().shape_kind[rows] == MESH
        meshes = self._solid_meshes(rows[is_mesh])
        for offset in super().clear_offsets(slot, offsets, rows[~is_mesh]):
            if not any(mesh.meets(wires(self.geometry(), slot) + offset) for mesh in meshes):
                yield offset

    def contain(
        self, articulations: Iterable[int], substeps: int, on_stopped: Callable[[list[int]], None]
    ) -> list[int]:
        with np.errstate(invalid="ignore", over="ignore"):
            stopped = super().contain(articulations, substeps, on_stopped)
        if stopped:
            self._contacts.clear()  # their impulses may be anything
        shapes = self._shapes()
        for body in dict.fromkeys(map(shapes.owner, shapes.movers)):
            state = raw_state(body)
            if not is_thing_sound(state[: VELOCITY.start], state[VELOCITY.start :], checks.LARGEST):
                raise blow_up_in(body.entity.name)
        return stopped

    def snapshot_layout(self) -> object:
        return physx.version()

    def snapshot(self) -> dict[str, Any]:
        return {
            "level": self._describe_level(),
            "physics": b"".join(raw_state(each).tobytes() for each in self._movables()),
        }

    def check_snapshot(self, state: dict[str, Any], articulations: list[int]) -> None:
        if state.get("level") != (level := self._describe_level()):
            raise ValueError(
                "This snapshot is of a scene with other bodies. Put back those that it had, in their order."
            )
        hinges = (MUSCLE_COUNT if each < self.capacity else LOOSE_HINGES for each in sorted(articulations))
        with refusing_damage():
            states = _split(state["physics"], level["sizes"] + [JOINTS + 2 * each for each in hinges])
            check_within("a position or a speed", np.frombuffer(state["physics"]), -checks.LARGEST, checks.LARGEST)
            lengths = np.array([np.linalg.norm(each[ROTATION]) for each in states])
            check_within("a rotation's length", lengths, 0.99, 1.01)

    def restore(self, state: dict[str, Any]) -> None:
        movables = self._movables()
        for thing, saved in zip(
            movables, _split(state["physics"], [len(raw_state(each)) for each in movables]), strict=True
        ):
            set_raw_state(thing, saved)
        for puppet in self._puppets.values():
            puppet.wake()
        self._stepped_s, self._contacts = 0.0, []

    def _add(self, articulation: int, mannequin: Mannequin) -> None:
        mannequin.add_to(self._scene)
        self._articulations[articulation], self._surveyed = mannequin, None

    def _shapes(self) -> Shapes:
        self._surveyed = self._surveyed or Shapes(self._system, self._articulations, self.capacity)
        return self._surveyed

    def _solid_meshes(self, rows: np.ndarray) -> list[Mesh]:
        shapes = self._shapes()
        shapes.refresh(rows.tolist())
        return [Mesh(shapes, row) for row in rows[shapes.geometry.is_solid()[rows]].tolist()]

    def _wake_near(self, centre: np.ndarray, radius: float) -> None:
        for root in (each.articulation.root for each in self._articulations.values()):
            if root.sleeping and np.linalg.norm(centre - root.entity_pose.p) - radius < PUPPET_RADIUS_M:
                root.wake_up()

    def _movables(self) -> list[Movable]:
        """The game's, and then the articulations by id."""
        ours = [each.articulation for _, each in sorted(self._articulations.items())]
        bodies = (each for each in self._shapes().bodies if isinstance(each, physx.PhysxRigidBodyComponent))
        things = dict.fromkeys(getattr(each, "articulation", each) for each in bodies)
        for each in ours:
            del things[each]
        return [*things, *ours]

    def _describe_level(self) -> dict[str, list[int]]:
        """The kinds of the game's shapes, and how many numbers each of its moving things has."""
        movables = self._movables()
        kinds = self.geometry().shape_kind[[each.row for each in self.level_shapes()]].tolist()
        games = movables[: len(movables) - len(self._articulations)]
        return {"kinds": kinds, "sizes": [len(raw_state(each)) for each in games]}


def _split(physics: bytes, sizes: list[int]) -> list[np.ndarray]:
    numbers = np.frombuffer(physics)
    if len(numbers) != sum(sizes):
        raise ValueError("its physics is of another size")
    return np.split(numbers, np.cumsum(sizes, dtype=int))[:-1]
