"""Checks that an engine keeps the contract. Kernels check no bounds, so a wrong index would crash the process."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import inf

import numpy as np

from lodur.common import checks
from lodur.core.maths.vectors import Vector
from lodur.core.model.anatomy import REGION_COUNT
from lodur.core.model.clock import LONGEST_FRAME_S
from lodur.host.engine import NOBODY, Contacts, Engine, Geometry, LevelShape, ShapeHit, check_puppet_is_set

SHORTEST_STEP_S = 1e-6


def check_engine(engine: Engine) -> None:
    kind = type(engine).__name__
    if not isinstance(engine, Engine):
        raise ValueError(f"A stage needs a lodur.host.Engine, not {kind}.")
    if not hasattr(engine, "_last_sound_poses"):
        raise ValueError(f"{kind}.__init__ must call super().__init__(capacity).")
    for name, member in vars(Engine).items():
        if callable(member) and not callable(found := getattr(engine, name)):
            raise ValueError(f"{kind}.{name} must be a method, not {type(found).__name__}.")
    if not engine.is_trusted:
        checked_step_s(engine)


def checked_step_s(engine: Engine) -> float:
    return checks.number("Engine.step_s()", engine.step_s(), SHORTEST_STEP_S, LONGEST_FRAME_S)


def check_geometry(world: Geometry, slots: np.ndarray) -> None:
    if not isinstance(world, Geometry):
        raise ValueError(f"Engine.geometry must return a Geometry, not {type(world).__name__}.")
    shapes, bodies, reserved = len(world.shape_kind), len(world.body_root), len(world.puppet_shapes)
    for name, table, model in zip(Geometry._fields, world, Geometry.allocate(0, 0, 0, (0, 0, 0)), strict=True):
        shape = ({"shape": shapes, "body": bodies, "puppet": reserved}.get(name.split("_")[0], 3), *model.shape[1:])
        if not (isinstance(table, np.ndarray) and (table.shape, table.dtype) == (shape, model.dtype)):
            raise ValueError(f"Geometry.{name} must be an array of {model.dtype} with shape {shape}.")
        if not table.flags.carray:
            raise ValueError(f"Geometry.{name} must be C-contiguous and writable.")
    check_indices(world, slots)


def check_indices(world: Geometry, slots: np.ndarray) -> None:
    """The part of `check_geometry` that an edit in place can undo."""
    shapes, bodies, reserved = len(world.shape_kind), len(world.body_root), len(world.puppet_shapes)
    _check_range("Geometry.shape_body", world.shape_body, 0, bodies - 1)
    _check_range("Geometry.body_root", world.body_root, 0, bodies - 1)
    _check_range("Geometry.shape_slot", world.shape_slot, NOBODY, reserved - 1)
    _check_range("Geometry.shape_region", world.shape_region[world.shape_slot >= 0], 0, REGION_COUNT - 1)
    _check_range("An active slot of the geometry", slots, 0, reserved - 1)
    _check_range("Geometry.puppet_shapes", world.puppet_shapes[slots], 0, shapes - 1)


def check_puppets(world: Geometry, slots: np.ndarray, capacity: int) -> None:
    _check_range("Geometry.shape_slot", world.shape_slot, NOBODY, capacity - 1)
    for slot in slots.tolist():
        check_puppet_is_set(world, slot)


def check_level(level: Sequence[LevelShape], world: Geometry) -> None:
    for each in level:
        if not (isinstance(each, LevelShape) and isinstance(each.name, str) and isinstance(each.key, Hashable)):
            raise ValueError(f'A LevelShape needs a hashable key, and a name that is text ("" for none), not {each!r}.')
        checks.whole_number("The row of a level's shape", each.row, 0, len(world.shape_kind) - 1)
        if (slot := world.shape_slot[each.row]) != NOBODY:
            raise ValueError(f"The level's shape {each.name!r} is in row {each.row}, which is slot {slot}'s puppet's.")
    for field in ("key", "row"):
        for value, count in Counter(getattr(each, field) for each in level).most_common(1):
            if count > 1:
                raise ValueError(f"{count} of the level's shapes have the {field} {value!r}. Each needs its own.")


def checked_contacts(contacts: Contacts, is_sampled: bool) -> Contacts:
    if not isinstance(contacts, Contacts):
        raise ValueError(f"Engine.read_contacts must return Contacts or None, not {type(contacts).__name__}.")
    pairs = checks.array("Contacts.pairs", contacts.pairs, (-1, 2), np.int64)
    times = checks.array("Contacts.time_constants", contacts.time_constants, (len(pairs),)) if is_sampled else None
    return Contacts(pairs, checks.array("Contacts.vectors", contacts.vectors, (len(pairs), 3, 3)), times)


def checked_hit(hit: ShapeHit, shape_count: int) -> tuple[float, int, Vector]:
    if not isinstance(hit, ShapeHit):
        raise ValueError(f"Engine.cast_ray must return a ShapeHit, or None for a miss, not {hit!r}.")
    row = checks.whole_number("ShapeHit.row (return None for a miss)", hit.row, 0, shape_count - 1)
    return checks.number("ShapeHit.distance", hit.distance, 0, inf), row, checks.vector("ShapeHit.normal", hit.normal)


def _check_range(what: str, values: np.ndarray, low: int, high: int) -> None:
    if (is_bad := (values < low) | (values > high)).any():
        raise ValueError(f"{what} is {values[is_bad][0]}, and must be from {low} to {high}.")
