"""The scene's part of a snapshot: who is in it, and the pose and speed of all that moves."""

from typing import Any, NamedTuple

import numpy as np

from lodur.body import Rig
from lodur.common import checks
from lodur.common.envelope import refusing_damage
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.state.ranges import check_within
from lodur.host.limbs import LostLimb, spare_count
from lodur.host.sensing.views import GEOM
from lodur.host.snapshot_checks import check_geoms, check_lost_limb, check_puppet
from lodur.physx.cast import Cast
from lodur.physx.engine import physx
from lodur.physx.motion import JOINTS, ROTATION, Movable, set_state, state_of
from lodur.physx.senses import Senses

LOOSE_HINGES = 3


class Saved(NamedTuple):
    puppets: dict[int, tuple[int, Rig, np.ndarray]]  # by slot: the serial, the build and the missing regions
    limbs: list[LostLimb]
    states: list[np.ndarray]  # of the game's things, then the puppets, then the limbs
    geoms: np.ndarray


def save(cast: Cast, senses: Senses) -> tuple[dict[str, Any], list[bytes]]:
    puppets = [
        [slot, each.serial, each.rig.height, each.rig.weight, each.missing.tolist()]
        for slot, each in sorted(cast.puppets.items())
    ]
    limbs = [[owner, rig.height, rig.weight, limb] for owner, rig, limb in (each.lost for each in cast.limbs)]
    physics = b"".join(state_of(each).tobytes() for each in _movables(cast, senses))
    facts = {"level": _level(cast, senses), "puppets": puppets, "limbs": limbs}
    return facts, [physics, senses.geoms[senses.shapes.games].tobytes()]


def checked(
    facts: dict[str, Any], physics: bytes, geoms: bytes, labels: int, cast: Cast, senses: Senses, capacity: int
) -> Saved:
    with refusing_damage():
        level = facts["level"]
    if level != _level(cast, senses):
        raise ValueError("This snapshot is of a scene with other bodies. Put back those that it had, in their order.")
    with refusing_damage():
        puppets, limbs = {}, []
        for slot, serial, height, weight, missing in facts["puppets"]:
            check_puppet(serial, height, weight, missing)
            slot = checks.whole_number("A puppet's slot", slot, 0, capacity - 1)
            puppets[slot] = serial, Rig(height, weight), np.array(missing).reshape(REGION_COUNT)
        for owner, height, weight, limb in facts["limbs"]:
            check_lost_limb(owner, height, weight, limb)
            limbs.append(LostLimb(owner, Rig(height, weight), limb))
        checks.whole_number("The number of loose limbs", len(limbs), 0, spare_count(capacity))

        numbers = np.frombuffer(physics)
        sizes = [len(state_of(each)) for each in _games_movables(cast, senses)]
        sizes += [JOINTS + 2 * MUSCLE_COUNT] * len(puppets) + [JOINTS + 2 * LOOSE_HINGES] * len(limbs)
        if len(numbers) != sum(sizes):
            raise ValueError("its physics is of another size")
        check_within("a position or a speed", numbers, -checks.LARGEST, checks.LARGEST)
        states = np.split(numbers, np.cumsum(sizes, dtype=int))[:-1]
        check_within("a rotation's length", np.array([np.linalg.norm(each[ROTATION]) for each in states]), 0.99, 1.01)
        records = np.frombuffer(geoms, GEOM)
        check_geoms(records, len(senses.shapes.games), labels, capacity, checks.LARGEST)
    return Saved(puppets, limbs, states, records)


def load(saved: Saved, cast: Cast, senses: Senses) -> None:
    """Puppets that are still there keep their links, and with them whatever the game has attached."""
    for slot, puppet in list(cast.puppets.items()):
        if (puppet.serial, puppet.rig) != saved.puppets.get(slot, ())[:2]:
            cast.undress(slot)
    for slot, (serial, rig, missing) in saved.puppets.items():
        cast.set_missing(cast.puppets.get(slot) or cast.dress(slot, serial, rig, missing), missing)
    if [each.lost for each in cast.limbs] != saved.limbs:
        cast.clear_limbs()
        for lost in saved.limbs:
            cast.add_limb(lost)
    senses.remember(saved.geoms)
    for thing, state in zip(_movables(cast, senses), saved.states, strict=True):
        set_state(thing, state)


def _movables(cast: Cast, senses: Senses) -> list[Movable]:
    return [*_games_movables(cast, senses), *(each.articulation for each in cast.everyone())]


def _games_movables(cast: Cast, senses: Senses) -> list[Movable]:
    ours = {each.articulation for each in cast.everyone()}
    bodies = (each for each in senses.shapes.bodies if isinstance(each, physx.PhysxRigidBodyComponent))
    things = dict.fromkeys(getattr(each, "articulation", each) for each in bodies)
    return [each for each in things if each not in ours]


def _level(cast: Cast, senses: Senses) -> list[Any]:
    """What tells one scene from another: its shapes' names and kinds, and how many numbers each moving thing has."""
    shapes = senses.shapes
    kinds = [[shapes.owner(row).entity.name, int(shapes.model.geom_type[row])] for row in shapes.games]
    return [kinds, [len(state_of(each)) for each in _games_movables(cast, senses)]]
