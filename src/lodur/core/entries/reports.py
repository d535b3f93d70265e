"""The entries by which a game or a host changes characters between ticks.

Those that take arrays check every row first, and return the first bad one, or -1 for none.
"""

from math import sqrt

from lodur.common.checks import LARGEST
from lodur.core.behaviour.blend import start_behaviour
from lodur.core.drive.update import start_drive, start_without
from lodur.core.maths.vectors import add_scaled, clamp, load, store
from lodur.core.model.anatomy import (
    HIGHEST_RAD,
    JOINT_IN_PARENT,
    LOWEST_RAD,
    MUSCLE_COUNT,
    NOWHERE,
    PARENT,
    PARENTS_FIRST,
    PELVIS,
    REGION_COUNT,
)
from lodur.core.model.stimuli import HOTTEST_CELSIUS, ZERO_CELSIUS_K
from lodur.core.perception.contacts import receive_contact, receive_heat
from lodur.core.perception.motion import forget_motion, sense_velocity
from lodur.core.perception.perceive import sense_posture
from lodur.core.perception.proximity import watch_mover
from lodur.core.state.rows import Characters, SpeciesRows
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Floats3, Ints1

ALL_GOOD = -1


@entry
def start_character(characters: Characters, species: SpeciesRows, slot: int, lost_mask: int) -> None:
    """Fill in a record that holds only its traits: healthy, and standing at the origin."""
    me = characters[slot]
    params = species[me.species]
    me.objective_region = me.intent_region = me.threat_region = NOWHERE
    me.skin_celsius[:] = params.skin_rest_celsius
    me.rotation_world[:, 0] = 1.0
    me.position_world[PELVIS, 2] = JOINT_IN_PARENT[PELVIS, 2] * me.size
    for region in PARENTS_FIRST:
        parent_world = load(me.position_world[PARENT[region]])
        store(me.position_world[region], add_scaled(parent_world, load(JOINT_IN_PARENT[region]), me.size))
    me.upright = 1
    start_drive(me, params)
    if lost_mask:
        start_without(me, params, lost_mask)
    start_behaviour(me, params)


@entry
def restart_motion(characters: Characters, slot: int) -> None:
    forget_motion(characters[slot])


@entry
def take_animation(characters: Characters, species: SpeciesRows, slots: Ints1, poses: Floats2) -> int:
    for row in range(len(slots)):
        if not (is_taken(characters, slots[row]) and _is_finite(poses[row])):
            return row
    for row in range(len(slots)):
        me = characters[slots[row]]
        me.is_animated, me.has_animation_root = 1, 0
        for muscle in range(MUSCLE_COUNT):
            me.animation_rad[muscle] = clamp(poses[row, muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        if me.age_s == 0.0:
            start_behaviour(me, species[me.species])
    return ALL_GOOD


@entry
def take_poses(
    characters: Characters,
    species: SpeciesRows,
    carry_s: float,
    slots: Ints1,
    positions: Floats3,
    rotations: Floats3,
    efforts: Floats2,
) -> int:
    for row in range(len(slots)):
        if not (is_taken(characters, slots[row]) and _is_pose(positions[row], rotations[row], efforts[row])):
            return row
    for row in range(len(slots)):
        me = characters[slots[row]]
        for region in range(REGION_COUNT):
            store(me.position_world[region], load(positions[row, region]))
            shrink = 1.0 / sqrt(_squared(rotations[row, region]))
            for axis in range(4):
                me.rotation_world[region, axis] = rotations[row, region, axis] * shrink
        sense_velocity(me, species[me.species], carry_s)
        effort = 0.0
        for muscle in range(MUSCLE_COUNT):
            effort += min(abs(efforts[row, muscle]), 1.0)
        me.has_body, me.effort = 1, effort / MUSCLE_COUNT
        if me.age_s == 0.0:
            sense_posture(me, species[me.species])
            start_behaviour(me, species[me.species])
    return ALL_GOOD


@entry
def take_contacts(
    characters: Characters, species: SpeciesRows, label_count: int, slots: Ints1, regions: Ints1, impulses: Floats2,
    speeds: Floats1, sources: Ints1,
) -> int:  # fmt: skip
    for row in range(len(slots)):
        is_place = is_taken(characters, slots[row]) and 0 <= regions[row] < REGION_COUNT
        is_push = _is_finite(impulses[row]) and 0.0 <= speeds[row] <= LARGEST
        if not (is_place and is_push and 0 <= sources[row] < label_count):
            return row
    for row in range(len(slots)):
        me = characters[slots[row]]
        receive_contact(me, species[me.species], regions[row], load(impulses[row]), speeds[row], sources[row])
    return ALL_GOOD


@entry
def take_heat(
    characters: Characters, species: SpeciesRows, label_count: int, slots: Ints1, regions: Ints1, celsius: Floats1,
    views: Floats1, directions: Floats2, sources: Ints1,
) -> int:  # fmt: skip
    for row in range(len(slots)):
        is_place = is_taken(characters, slots[row]) and 0 <= regions[row] < REGION_COUNT
        is_heat = -ZERO_CELSIUS_K <= celsius[row] <= HOTTEST_CELSIUS and 0.0 <= views[row] <= 1.0
        if not (is_place and is_heat and _is_finite(directions[row]) and 0 <= sources[row] < label_count):
            return row
    for row in range(len(slots)):
        me, toward_world = characters[slots[row]], load(directions[row])
        receive_heat(me, species[me.species], regions[row], celsius[row], views[row], sources[row], toward_world)
    return ALL_GOOD


@entry
def take_movers(
    characters: Characters, species: SpeciesRows, label_count: int, positions: Floats2, velocities: Floats2,
    radii: Floats1, sources: Ints1,
) -> int:  # fmt: skip
    for row in range(len(positions)):
        is_mover = _is_finite(positions[row]) and _is_finite(velocities[row]) and 0.0 <= radii[row] <= LARGEST
        if not (is_mover and 0 <= sources[row] < label_count):
            return row
    for slot in range(len(characters)):
        me = characters[slot]
        for row in range(len(positions) if me.serial else 0):
            at, velocity = load(positions[row]), load(velocities[row])
            watch_mover(me, species[me.species], at, velocity, radii[row], sources[row])
    return ALL_GOOD


@kernel
def is_taken(characters: Characters, slot: int) -> bool:
    return bool(0 <= slot < len(characters) and characters[slot].serial != 0)


@kernel
def _squared(values: Array) -> float:
    total = 0.0
    for index in range(len(values)):
        total += values[index] * values[index]
    return total


@kernel
def _is_finite(values: Array) -> bool:
    return _squared(values) <= 3.0 * LARGEST * LARGEST  # false for NaN


@kernel
def _is_pose(positions: Array, rotations: Array, efforts: Array) -> bool:
    for region in range(REGION_COUNT):
        if not (_is_finite(positions[region]) and 0.25 < _squared(rotations[region]) < 4.0):
            return False
    return _is_finite(efforts)
