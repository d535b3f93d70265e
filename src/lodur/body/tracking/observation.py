"""What a policy sees. Lengths and speeds are scaled to the reference build, so one policy fits every size."""

from math import atan2, sqrt

from lodur.body.tracking.record import (
    ANGLES,
    ANGULAR_VELOCITY,
    RISE,
    ROTATION,
    SEEN_UPRIGHT,
    SPEEDS,
    WORKED_RISING,
    WORKED_UPRIGHT,
    TrackedRow,
)
from lodur.body.tracking.skeleton import (
    FIRST_LEG_MUSCLE,
    along,
    axis_of,
    centre_of_mass,
    has_limb,
    has_region,
    heading_of,
    middle_of,
    pose_regions,
    sole_height,
)
from lodur.core.maths.vectors import (
    FORWARD,
    IDENTITY,
    UP,
    ZERO,
    Vector,
    add_scaled,
    at_most,
    clamp,
    load,
    load_quaternion,
    ramp,
    scale,
    store,
    subtract,
    unrotate,
    wrapped,
)
from lodur.core.model.anatomy import (
    ANKLE_FLEX,
    CHEST,
    FOOT_L,
    FOOT_R,
    HAND_L,
    HAND_R,
    HEAD,
    HINGE,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_ROOT,
    MUSCLE_REGION,
    MUSCLES,
    REGION_COUNT,
    REGIONS,
)
from lodur.core.model.ground import FIRST_FOOT_SAMPLE, FIRST_RISING_SAMPLE, FOOT_SAMPLES_M, PROFILE_PER_LANE, PROPS
from lodur.core.model.targets import GAITS
from lodur.jit import Array, kernel

TRAVEL_LAG_S = 0.12
TYPICAL_STEP_M, TYPICAL_TILT = 0.2, 0.15
TYPICAL_SLOPE, TYPICAL_EDGE_M = 0.25, 0.04
_FEET, _ENDS = (FOOT_L, FOOT_R), (HEAD, HAND_L, HAND_R, FOOT_L, FOOT_R)


def _vectors(*names: str) -> list[str]:
    return [f"{name}.{axis}" for name in names for axis in "xyz"]


def _each(what: str, muscles: Array) -> list[str]:
    return [f"{what}.{MUSCLES[muscle]}" for muscle in muscles]


# A policy's file lists the names that it reads, in its own order. A name never changes its meaning.
_SHARED = ["size", "stoutness", "handedness", *_vectors("up", "spin", "velocity")]
GAIT_WEIGHTS = tuple(f"gait.{gait}" for gait in GAITS)
UPRIGHT_LAYOUT = (
    *_SHARED,
    *_vectors("centre_velocity", "pelvis", "head", "travel"),
    *(name for foot in ("foot_l", "foot_r") for name in _vectors(foot, f"velocity.{foot}", f"tilt.{foot}")),
    *(name for side in "lr" for name in (*_vectors(f"target.foot_{side}"), f"hip_power_{side}", f"leg_power_{side}")),
    *(name for what in ("angle", "speed", "target", "target_speed") for name in _each(what, SEEN_UPRIGHT)),
    *_each("correction", WORKED_UPRIGHT),
    *("target_velocity.x", "target_velocity.y", "target_velocity.turn", "has_target_velocity"),
    *(f"ground_{side}.{sample}" for side in "lr" for sample in range(PROFILE_PER_LANE)),
    *(f"clearance_{side}.{sample}" for side in "lr" for sample in range(len(FOOT_SAMPLES_M))),
    *("target_tilt.x", "target_tilt.y"),
    *GAIT_WEIGHTS,
)
RISING_LAYOUT = (
    *_SHARED,
    *_vectors("centre_velocity", "chest_up", *(REGIONS[region] for region in _ENDS)),
    *(f"height.{region}" for region in REGIONS),
    *(f"{limb}_power_{side}" for limb in ("arm", "leg") for side in "lr"),
    *(name for what in ("angle", "speed", "lead") for name in _each(what, WORKED_RISING)),
    *_vectors("slope"),
    *(f"step.{prop}" for prop in PROPS),
)
LAYOUTS = (UPRIGHT_LAYOUT, RISING_LAYOUT, UPRIGHT_LAYOUT)
LONGEST_LAYOUT = max(map(len, LAYOUTS))


@kernel
def observe(me: TrackedRow, row: Array) -> None:
    """Write one row of the skill's layout. It leaves the regions posed as the body is."""
    if me.skill != RISE:
        _read_targets(me)
    pose_regions(me, load_quaternion(me.pose[ROTATION:]), me.pose[ANGLES:], 0)
    centre = centre_of_mass(me)
    centre_world = add_scaled(load(me.pose), centre, me.size)
    velocity = _velocity(me, load(me.centre_world), centre_world) if me.unseen_s else load(me.speed)
    store(me.centre_world, centre_world)
    store(me.centre_velocity_world, velocity)
    at = _put(row, 0, (me.size, me.mass_scale / me.size**2.5, me.handedness))
    at = _put(row, at, unrotate(load_quaternion(me.pose[ROTATION:]), UP))
    at = _put(row, at, scale(load(me.speed[ANGULAR_VELOCITY:]), sqrt(me.size)))
    if me.skill == RISE:
        _observe_rising(me, row, at, centre)
    else:
        _observe_upright(me, row, at, centre)
    me.unseen_s = 0.0


@kernel
def _observe_upright(me: TrackedRow, row: Array, at: int, centre: Vector) -> None:
    heading, root_size = heading_of(load_quaternion(me.pose[ROTATION:])), sqrt(me.size)
    at = _put(row, at, scale(along(heading, load(me.speed)), 1.0 / root_size))
    at = _put(row, at, scale(along(heading, load(me.centre_velocity_world)), 1.0 / root_size))
    at = _put(row, at, along(heading, scale(centre, -1.0)))
    at = _put(row, at, along(heading, subtract(load(me.positions[HEAD]), centre)))
    at = _put(row, at, load(me.travel))
    for side, foot in enumerate(_FEET):
        there = 1.0 if has_limb(me, LEG_L + side) else 0.0
        foot_world = add_scaled(load(me.pose), load(me.positions[foot]), me.size)
        velocity = _velocity(me, load(me.feet_world[side]), foot_world) if me.unseen_s else ZERO
        store(me.feet_world[side], foot_world)
        x, y, _ = along(heading, subtract(load(me.positions[foot]), centre))
        at = _put(row, at, scale((x, y, sole_height(me, foot) + 0.9), there))
        at = _put(row, at, scale(along(heading, velocity), there / root_size))
        x, y, _ = along(heading, axis_of(me, foot, UP))
        at = _put(row, at, scale((x, y, me.positions[foot, 2] + 0.85), there))
    for side in range(2):
        first = LIMB_MUSCLE[LEG_L + side]
        at = _put(row, at, load(me.target_feet[side]))
        row[at], row[at + 1] = me.strength[first], (me.strength[first + HINGE] + me.strength[first + ANKLE_FLEX]) / 2
        at += 2
    count = len(SEEN_UPRIGHT)
    for index, muscle in enumerate(SEEN_UPRIGHT):
        there = _is_there(me, muscle)
        row[at + index] = me.pose[ANGLES + muscle] * there
        row[at + count + index] = me.speed[SPEEDS + muscle] * root_size * there
        row[at + 2 * count + index] = me.target_rad[muscle] * there
        row[at + 3 * count + index] = me.target_speed[muscle] * root_size * there
    for index, muscle in enumerate(WORKED_UPRIGHT):
        row[at + 4 * count + index] = me.correction_rad[muscle] * _is_there(me, muscle)
    ahead, left, turn = scale(load(me.target_velocity_heading), float(me.has_target_velocity))
    at = _put(row, at + 4 * count + len(WORKED_UPRIGHT), (ahead / root_size, left / root_size, turn * root_size))
    row[at] = me.has_target_velocity
    _observe_ground(me, row, at + 1)
    at += 1 + FIRST_RISING_SAMPLE
    row[at], row[at + 1] = me.target_tilt[0] / TYPICAL_TILT, me.target_tilt[1] / TYPICAL_TILT
    walking = 1.0
    for gait in range(len(me.gait_weights)):
        row[at + 3 + gait], walking = me.gait_weights[gait], walking - me.gait_weights[gait]
    row[at + 2] = walking


@kernel
def _observe_ground(me: TrackedRow, row: Array, at: int) -> None:
    for index in range(FIRST_FOOT_SAMPLE):
        row[at + index] = me.ground_profile[index] / TYPICAL_STEP_M
    soles = sole_height(me, FOOT_L), sole_height(me, FOOT_R)
    for side in range(2):
        first = FIRST_FOOT_SAMPLE + side * len(FOOT_SAMPLES_M)
        for index in range(first, first + len(FOOT_SAMPLES_M)):
            clearance_m = soles[side] - min(soles) - me.ground_profile[index]
            row[at + index] = clamp(2.0 * clearance_m / TYPICAL_STEP_M, -2.0, 2.0)


@kernel
def _observe_rising(me: TrackedRow, row: Array, at: int, centre: Vector) -> None:
    # A lying body has no heading, so all is seen from the pelvis.
    pelvis, root_size = load_quaternion(me.pose[ROTATION:]), sqrt(me.size)
    at = _put(row, at, scale(unrotate(pelvis, load(me.speed)), 1.0 / root_size))
    at = _put(row, at, scale(unrotate(pelvis, load(me.centre_velocity_world)), 1.0 / root_size))
    at = _put(row, at, unrotate(load_quaternion(me.rotations[CHEST]), UP))
    for region in _ENDS:
        there = 1.0 if has_region(me, region) else 0.0
        at = _put(row, at, scale(unrotate(pelvis, subtract(middle_of(me, region), centre)), there))
    lowest = 0.0
    for region in range(REGION_COUNT):
        if has_region(me, region):
            lowest = min(lowest, me.positions[region, 2])
    for region in range(REGION_COUNT):
        row[at + region] = me.positions[region, 2] - lowest if has_region(me, region) else 0.0
    at += REGION_COUNT
    for limb in range(len(LIMB_ROOT)):
        row[at + limb] = (me.strength[LIMB_MUSCLE[limb]] + me.strength[LIMB_MUSCLE[limb] + HINGE]) / 2
    at, count = at + len(LIMB_ROOT), len(WORKED_RISING)
    for index, muscle in enumerate(WORKED_RISING):
        there, angle = _is_there(me, muscle), me.pose[ANGLES + muscle]
        row[at + index] = angle * there
        row[at + count + index] = me.speed[SPEEDS + muscle] * root_size * there
        row[at + 2 * count + index] = (me.target_rad[muscle] + me.correction_rad[muscle] - angle) * there
    ground = me.ground_profile[FIRST_RISING_SAMPLE:]
    at = _put(row, at + 3 * count, unrotate(pelvis, (ground[0] / TYPICAL_SLOPE, ground[1] / TYPICAL_SLOPE, 0.0)))
    for prop in range(len(ground) - 2):
        row[at + prop] = ground[2 + prop] / TYPICAL_EDGE_M


@kernel
def _read_targets(me: TrackedRow) -> None:
    """Works out `travel` from the angles alone: the foot that they put lower is planted, so its drift is the pace."""
    pose_regions(me, IDENTITY, me.target_rad, FIRST_LEG_MUSCLE)
    on_left = ramp(sole_height(me, FOOT_R) - sole_height(me, FOOT_L), -0.015, 0.015)
    if not (has_limb(me, LEG_L) and has_limb(me, LEG_L + 1)):
        on_left = 1.0 if has_limb(me, LEG_L) else 0.0
    drift = ZERO
    for side, foot in enumerate(_FEET):
        (x, y, _), (toe_x, toe_y, _), was = load(me.positions[foot]), axis_of(me, foot, FORWARD), me.target_feet[side]
        yaw = atan2(toe_y, abs(toe_x) + 0.05)
        drift = add_scaled(drift, (was[0] - x, was[1] - y, wrapped(was[3] - yaw)), 1.0 - on_left if side else on_left)
        was[0], was[1], was[2], was[3] = x, y, sole_height(me, foot) + 0.9, yaw
    for part in range(3):
        pace = clamp(drift[part] * sqrt(me.size) / me.unseen_s, -4.0, 4.0) if me.unseen_s else 0.0
        me.travel[part] += (pace - me.travel[part]) * (me.unseen_s / (me.unseen_s + TRAVEL_LAG_S) if me.unseen_s else 1)


@kernel
def _velocity(me: TrackedRow, before: Vector, now: Vector) -> Vector:
    return at_most(scale(subtract(now, before), 1.0 / me.unseen_s), 10.0)  # a game may have moved the body


@kernel
def _is_there(me: TrackedRow, muscle: int) -> float:
    return 1.0 if has_region(me, MUSCLE_REGION[muscle]) else 0.0


@kernel
def _put(row: Array, at: int, v: Vector) -> int:
    row[at], row[at + 1], row[at + 2] = v
    return at + 3
