"""All that passes between Lodur and a physics engine: what the engine is given, what it reports, and what it is asked.

Units are SI, z is up, and a quaternion is w, x, y, z. An *articulation* is a puppet or a loose limb. A puppet's id is
its character's slot, and loose limbs have ids from `capacity` up. Its state is two arrays:

- `pose`: the root's position and quaternion in the world, then each hinge's angle, in the order of `Rig.joints`;
- `speed`: the velocity of the root's origin in the world, its angular velocity in its own frame, then each hinge's.

A puppet's root is its pelvis. A loose limb's is its thigh or upper arm, and it has the limb's last three hinges.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lodur.body import JointDrives, Rig
from lodur.common import checks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import MUSCLE_COUNT, REFERENCE_MASS_KG, REGION_COUNT
from lodur.host import shapes
from lodur.host.containment import is_sound
from lodur.host.limbs import LOOSE_HINGES
from lodur.host.settings import ALLOWED_OVERLAP_M, LARGEST_CAPACITY, TIMESTEP_S
from lodur.jit.signatures import Floats1, Floats2, Int32s1, Ints1, Ints2

NOBODY = -1
_SIZE_COUNTS = {"plane": 0, "sphere": 1, "capsule": 2, "cylinder": 2, "box": 3, "mesh": 3}


class Geometry(NamedTuple):
    """The world's collision shapes and rigid bodies, as tables with a row for each.

    `allocate` makes the tables. They are laid out as MuJoCo's are, so that its adapter passes views and copies nothing.
    """

    shape_kind: Int32s1
    shape_size: Floats2  # a radius and a half length, or three half sizes
    shape_bounds: Floats2  # a mesh's box, as a centre and half sizes in its own frame
    shape_radius: Floats1  # of a sphere that holds it; 0 for a plane
    shape_position: Floats2
    shape_axes: Floats2  # a rotation matrix, row by row. A plane faces along z, and a capsule lies along it
    shape_group: Int32s1  # a shape is solid unless this and its mask are both 0
    shape_mask: Int32s1
    shape_body: Int32s1
    shape_slot: Ints1  # of the puppet that it is part of, or -1
    shape_region: Ints1
    puppet_shapes: Ints2  # for each slot and region, the row of its shape
    body_root: Int32s1  # the first body of its articulation
    body_tree: Int32s1  # below 0 if the body is static or kinematic
    body_dofs: Int32s1  # 6 for a free body
    body_mass: Floats1
    body_subtree_mass: Floats1  # with all that is jointed below it
    body_velocity: Floats2  # angular, then linear at its root's `body_centre`, both in the world
    body_centre: Floats2
    gravity: Floats1

    @staticmethod
    def allocate(shapes: int, bodies: int, slots: int, gravity: ArrayLike) -> "Geometry":
        """Tables of static bodies, and of shapes that are not solid. Shape n is on body n, or on the last."""
        return Geometry(
            shape_kind=np.zeros(shapes, np.int32),
            shape_size=np.zeros((shapes, 3)),
            shape_bounds=np.zeros((shapes, 6)),
            shape_radius=np.zeros(shapes),
            shape_position=np.zeros((shapes, 3)),
            shape_axes=np.tile(np.eye(3).ravel(), (shapes, 1)),
            shape_group=np.zeros(shapes, np.int32),
            shape_mask=np.zeros(shapes, np.int32),
            shape_body=np.minimum(np.arange(shapes, dtype=np.int32), bodies - 1),
            shape_slot=np.full(shapes, NOBODY),
            shape_region=np.full(shapes, NOBODY),
            puppet_shapes=np.zeros((slots, REGION_COUNT), np.int64),
            body_root=np.arange(bodies, dtype=np.int32),
            body_tree=np.full(bodies, -1, np.int32),
            body_dofs=np.full(bodies, 6, np.int32),
            body_mass=np.zeros(bodies),
            body_subtree_mass=np.zeros(bodies),
            body_velocity=np.zeros((bodies, 6)),
            body_centre=np.zeros((bodies, 3)),
            gravity=np.array(checks.vector("gravity", gravity)),
        )

    def set_shape(
        self,
        row: int,
        kind: Literal["plane", "sphere", "capsule", "cylinder", "box", "mesh"],
        size: Sequence[float],
        is_solid: bool = True,
        centre: Sequence[float] = ZERO,
    ) -> None:
        """`size` is a sphere's radius, a capsule's or a cylinder's radius and half length, or three half sizes.

        It may be padded to three numbers. For a mesh, it and `centre` give the bounding box.
        """
        checks.index_of("kind of shape", kind, shapes.KINDS)
        checks.whole_number("A shape's row", row, 0, len(self.shape_kind) - 1)
        size, centre = _three_sizes(kind, size), checks.vector("A shape's centre", centre)
        self.shape_kind[row], self.shape_size[row], self.shape_group[row] = shapes.KINDS[kind], size, is_solid
        self.shape_bounds[row] = *centre, *size
        self.shape_radius[row] = shapes.bounding_radius(shapes.KINDS[kind], *self.shape_bounds[row].tolist())

    def set_body(self, row: int, kilograms: float, centre: ArrayLike, velocity: ArrayLike, angular: ArrayLike) -> None:
        """The motion of a free body's centre of mass. With 0 kilograms the body is kinematic."""
        if not (0 <= row < len(self.body_mass) and kilograms >= 0):
            raise ValueError(f"A body needs a row of the geometry, and a mass of 0 or more, not {row} and {kilograms}.")
        self.body_mass[row] = self.body_subtree_mass[row] = kilograms
        self.body_tree[row], self.body_centre[row] = 0 if kilograms else -1, centre
        self.body_velocity[row, :3], self.body_velocity[row, 3:] = angular, velocity

    def set_puppet(self, slot: int, rows: ArrayLike) -> None:
        """Say which shapes are a puppet's, in the order of `lodur.REGIONS`. Needed by the end of `add_puppet`."""
        slot = checks.whole_number("A puppet's slot", slot, 0, len(self.puppet_shapes) - 1)
        own = checks.array("A puppet's rows", rows, (REGION_COUNT,), np.int64)
        if len(set(own.tolist())) < REGION_COUNT or own.min() < 0 or own.max() >= len(self.shape_kind):
            raise ValueError(f"A puppet needs {REGION_COUNT} different rows of the geometry, not {own.tolist()}.")
        self.puppet_shapes[slot] = own
        self.shape_slot[own], self.shape_region[own] = slot, range(REGION_COUNT)

    def pose_puppet(self, slot: int, rig: Rig, missing: np.ndarray, positions: ArrayLike, rotations: ArrayLike) -> None:
        """Fill in a puppet's shapes from its rig, and from the position and the quaternion of each region."""
        positions = checks.array("positions", positions, (REGION_COUNT, 3))
        rotations = checks.array("rotations", rotations, (REGION_COUNT, 4))
        check_puppet_is_set(self, slot)
        for region, row in enumerate(self.puppet_shapes[slot].tolist()):
            shape = rig.segments[region].shape
            self.set_shape(row, shape.kind, shape.size, not missing[region])
            frames = positions[region], rotations[region], self.shape_position[row], self.shape_axes[row]
            shapes.pose_shape(np.array(shape.centre, float), shape.axis == "y", *frames)

    def is_solid(self) -> np.ndarray:
        """A flag for each shape."""
        return (self.shape_group | self.shape_mask) != 0  # type: ignore[no-any-return]


class LevelShape(NamedTuple):
    """A shape of the game's own."""

    key: Hashable  # stays the same when the shape's row does not
    row: int
    name: str  # the `source` of the events that it causes; "" for none
    can_move: bool


class Contacts(NamedTuple):
    """The contacts since the last reading. Those that involve no puppet, or only one, are ignored."""

    pairs: np.ndarray  # (n, 2) rows of shapes; -1 is a thing that has none
    vectors: np.ndarray  # (n, 3, 3): the point, the normal from the first to the second, and the impulse on the second
    time_constants: np.ndarray | None = None  # (n,) seconds. Only from an engine that `samples_contacts`


class ShapeHit(NamedTuple):
    """Where a ray enters a shape. A miss is None, and not a row of -1."""

    distance: float
    row: int
    normal: np.ndarray | Vector


class ThingShape(NamedTuple):
    """One shape of a rigid thing, with its pose in the thing's own frame."""

    row: int
    position: ArrayLike = ZERO
    rotation: ArrayLike = (1.0, 0.0, 0.0, 0.0)


class Engine(ABC):
    """An adapter to a physics world that the game owns and steps. Only the abstract methods must be written."""

    how_to_step = "After each tick, step the physics stage.substeps times."
    """The remedy, for the warning that the game steps its physics wrongly."""

    samples_contacts = False
    """True if an impulse is only the last step's force times the frame. The stage then measures landings itself."""

    is_trusted = False
    """True turns off the stage's checks of each frame's reports, so a mistake can then crash the process.

    Such an engine reports C-contiguous arrays of 64-bit numbers, and gives a new `geometry` when its shapes change.
    """

    can_grip = False
    """True if it has `set_grips` and `move_thing`. Without them no hand takes hold of anything."""

    def __init__(self, capacity: int) -> None:
        self.capacity = checks.whole_number("capacity", capacity, 1, LARGEST_CAPACITY)
        """The most puppets at once."""
        self._last_sound_poses: dict[int, np.ndarray] = {}

    # What the engine is given

    @abstractmethod
    def add_puppet(self, slot: int, rig: Rig, missing: np.ndarray) -> None:
        """Build a puppet of the rig's segments and joints. All collide, but for a parent with its child."""

    @abstractmethod
    def add_loose_limb(self, limb_id: int, rig: Rig, regions: tuple[str, ...], slot: int | None) -> None:
        """Build a limp limb of three regions, root first. Given a slot, it takes their pose and velocity there."""

    @abstractmethod
    def remove(self, articulation: int) -> None:
        """Take a puppet or a loose limb out of the world."""

    @abstractmethod
    def set_missing(self, slot: int, missing: np.ndarray) -> None:
        """Takes a flag for each region. A missing region keeps its joints, but has no weight and touches nothing."""

    @abstractmethod
    def set_state(self, articulation: int, pose: np.ndarray, speed: np.ndarray) -> None:
        """Teleport it. The stage does so only to spawn, place or load a puppet, and to contain a blow-up."""

    @abstractmethod
    def drive(self, drives: JointDrives, may_sleep: np.ndarray, dt: float) -> None:
        """Set each puppet's joint motors for a frame of this length. Only a slot that `may_sleep` is let sleep."""

    def set_grips(self, grips: np.ndarray) -> None:
        """Join hands to shapes by springs, until the next call. Takes a `GRIP` for each hand: two for each slot.

        It is called in each frame while any is in use, and once more after that.
        """
        raise NotImplementedError(f"{type(self).__name__} cannot grip.")

    def move_thing(self, row: int, pose: np.ndarray, speed: np.ndarray) -> None:
        """Teleport the free body that has this shape, as `set_state` does an articulation's root."""
        raise NotImplementedError(f"{type(self).__name__} cannot move its things.")

    def push(self, rows: np.ndarray, impulses: np.ndarray, points: np.ndarray) -> None:
        """Give the bodies of these shapes impulses at points of the world, for a shot or a blast.

        Unless this is overridden, a puppet is pushed as a whole, and nothing else is.
        """
        for slot, impulse in zip(self.geometry().shape_slot[rows].tolist(), impulses, strict=True):
            if slot != NOBODY:
                pose, speed = self._checked_state(slot)
                speed[:3] += impulse / REFERENCE_MASS_KG
                self.set_state(slot, pose, speed)

    def get_things(self) -> dict[str, list[float]]:
        """For a saved game: the state of each of the level's moving things, by a name that a patch would not change."""
        return {}

    def set_things(self, things: dict[str, list[float]]) -> None:
        """Takes some of what `get_things` gives now, with as many numbers for each."""
        return

    # What the engine reports

    def step_s(self) -> float:
        """The length of one step of the physics."""
        return TIMESTEP_S

    def reserved_slots(self) -> int:
        """How many puppets it has room for now. The stage keeps at most two loose limbs for each, and two more."""
        return self.capacity

    @abstractmethod
    def take_stepped_s(self) -> float:
        """How far the game has stepped the physics since this was last called."""

    @abstractmethod
    def get_state(self, articulation: int) -> tuple[np.ndarray, np.ndarray]:
        """Copies of its pose and its speed."""

    def read_states(self, slots: np.ndarray, poses: np.ndarray, speeds: np.ndarray) -> None:
        """`get_state` of these puppets, into their rows of the two tables."""
        for slot in slots.tolist():
            poses[slot], speeds[slot] = self.get_state(slot)

    @abstractmethod
    def read_regions(self, slots: np.ndarray) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        """For these puppets: each region's position (n, 16, 3) and quaternion (n, 16, 4), and each motor's torque."""

    def read_contacts(self, dt: float) -> Contacts | None:
        """The contacts of the `dt` seconds that were just stepped. The bodies in them must have current velocities."""
        return None

    @abstractmethod
    def geometry(self) -> Geometry:
        """The same object for as long as its tables have the same rows."""

    @abstractmethod
    def level_shapes(self) -> Sequence[LevelShape]:
        """The game's own shapes in the current `geometry`, in an order that a snapshot can rely on.

        A shape that comes into use in a spare row must be listed here, or else it counts as a loose limb's.
        """

    def level_triangles(self) -> dict[int, np.ndarray]:
        """By row, the (n, 3, 3) corners of each mesh in its own frame. To the feet, any other mesh is its box."""
        return {}

    def update_geometry(self, rows: np.ndarray) -> None:
        """Bring these shapes and their bodies up to date in the `geometry`, if it is not always so."""
        return

    @abstractmethod
    def body(self, articulation: int, region: str) -> Any:
        """The engine's own object for a region, which the stage passes on to the game."""

    def removed(self) -> Iterable[int]:
        """The articulations that the game has destroyed, and that have not yet been given to `remove`."""
        return ()

    def take_reset(self) -> bool:
        """Whether the game has put its whole world back to a starting state since this was last called."""
        return False

    def follow_edits(self) -> None:
        """Wake what the game's changes to its level have disturbed. Called after each reading."""
        return

    # What the engine is asked

    def find_shapes(self, thing: object) -> list[int]:
        """The rows of the level's shapes that a game means by `thing`. Raises `ValueError` if there are none."""
        level = self.level_shapes()
        checks.index_of("shape", thing, dict.fromkeys(each.name for each in level if each.name))
        return [each.row for each in level if each.name == thing]

    def find_thing(self, name: str) -> list[ThingShape]:
        """The shapes of what a `Take` or `Stage.attach` names. Raises `ValueError` if there are none."""
        return [ThingShape(row) for row in self.find_shapes(name)]

    def cast_ray(self, origin: np.ndarray, direction: np.ndarray, reach_m: float, rows: np.ndarray) -> ShapeHit | None:
        """The nearest of these shapes that is solid, and that a ray of unit direction enters from outside.

        Unless this is overridden, a mesh counts as its bounding box.
        """
        self.update_geometry(rows)
        geometry, normal = self.geometry(), np.zeros(3)
        solid = rows[geometry.is_solid()[rows]]
        distance, row = shapes.first_hit(*_outlines(geometry), solid, origin, direction, normal)
        return ShapeHit(distance, row, normal) if row >= 0 and distance <= reach_m else None

    def ground_height(self, point: np.ndarray, rows: np.ndarray) -> float | None:
        """The height of the first of these shapes that lies straight below a point."""
        hit = self.cast_ray(point, np.array([0.0, 0.0, -1.0]), np.inf, rows)
        return hit and float(point[2] - hit.distance)

    def move_clear(self, slot: int, offsets: Iterable[Vector]) -> bool:
        """Move a new puppet by the first offset that leaves it clear of all that is solid. False if none does."""
        offset = next(self.clear_offsets(slot, offsets, np.arange(len(self.geometry().shape_kind))), None)
        if offset is not None:
            pose, speed = self._checked_state(slot)
            pose[:3] += offset
            self.set_state(slot, pose, speed)
        return offset is not None

    def clear_offsets(self, slot: int, offsets: Iterable[Vector], rows: np.ndarray) -> Iterator[Vector]:
        """Yields those of the offsets at which a puppet would be clear of these shapes, for `move_clear`.

        Unless this is overridden, a mesh counts as its bounding box.
        """
        self.update_geometry(np.arange(len(self.geometry().shape_kind)))
        geometry = self.geometry()
        is_solid, own = geometry.is_solid(), geometry.puppet_shapes[slot]
        own, others = own[is_solid[own]], rows[(is_solid & (geometry.shape_slot != slot))[rows]]
        for offset in offsets:
            if shapes.overlap_m(*_outlines(geometry), own, others, np.array(offset)) <= ALLOWED_OVERLAP_M:
                yield offset

    def contain(
        self, articulations: Iterable[int], substeps: int, on_stopped: Callable[[list[int]], None]
    ) -> list[int]:
        """Stop each articulation that has blown up where it was at the last call, and return those.

        Call `on_stopped` with them before any frame of `substeps` is stepped again. If the game's own bodies have
        blown up, raise `BlowUpError`.
        """
        poses, stopped = {}, []
        for each in articulations:
            poses[each], speed = self._checked_state(each)
            if not is_sound(poses[each], speed):
                poses[each], at_rest = self._last_sound_poses.get(each, poses[each]), np.zeros(len(speed))
                if not is_sound(poses[each], at_rest):
                    raise ValueError(f"The first pose of articulation {each} is not finite, or is too far away.")
                self.set_state(each, poses[each].copy(), at_rest)
                stopped.append(each)
        self._last_sound_poses = poses
        if stopped:
            on_stopped(stopped)
        return stopped

    def _checked_state(self, articulation: int) -> tuple[np.ndarray, np.ndarray]:
        pose, speed = self.get_state(articulation)
        hinges = MUSCLE_COUNT if articulation < self.capacity else LOOSE_HINGES
        pose = checks.array("The pose from get_state", pose, (7 + hinges,))
        return pose, checks.array("The speed from get_state", speed, (6 + hinges,))

    # Snapshots, if the engine can take them

    def snapshot_layout(self) -> object:
        """Anything whose `repr` differs between two engines that cannot take each other's snapshots."""
        return None

    def snapshot(self) -> dict[str, Any]:
        """The state of all that moves, articulations included. Each value is `bytes`, or what JSON can hold."""
        raise NotImplementedError(f"{type(self).__name__} cannot take snapshots.")

    def check_snapshot(self, state: dict[str, Any], articulations: list[int]) -> None:
        """Raise `ValueError` if `restore` could not take this state, with these articulations. Change nothing."""
        return

    def restore(self, state: dict[str, Any]) -> None:
        """Go back to a snapshot. The stage has already added and removed articulations to match it."""
        raise NotImplementedError(f"{type(self).__name__} cannot restore snapshots.")


def check_puppet_is_set(geometry: Geometry, slot: int) -> None:
    own = geometry.puppet_shapes[slot]
    if (geometry.shape_slot[own] != slot).any() or (geometry.shape_region[own] != range(REGION_COUNT)).any():
        raise ValueError(f"The puppet in slot {slot} has no shapes of its own. Give it some with Geometry.set_puppet.")


def _three_sizes(kind: str, size: Sequence[float]) -> list[float]:
    count, given = _SIZE_COUNTS[kind], np.ravel(size).tolist()
    if not count <= len(given) <= 3:
        raise ValueError(f"The size of a {kind} must have at least {count} numbers and at most 3, not {size!r}.")
    return [checks.number(f"The size of a {kind}", each, 0, np.inf) for each in given[:count]] + [0.0] * (3 - count)


def _outlines(geometry: Geometry) -> tuple[Int32s1, Floats2, Floats2, Floats2, Floats2]:
    return geometry.shape_kind, geometry.shape_size, geometry.shape_bounds, geometry.shape_position, geometry.shape_axes
