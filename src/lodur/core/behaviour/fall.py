"""Falling: put the hands out, windmill in a long drop, guard the head in a tumble, then settle."""

from math import cos, sin, sqrt, tau

from lodur.core.maths.frames import direction_in_region, direction_in_world
from lodur.core.maths.ik import solve_limb
from lodur.core.maths.vectors import TINY, UP, Vector, approach, length, ramp, scale, smooth, unit
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST,
    FEET_MASK,
    FLEX,
    HEAD_PART,
    HINGE,
    IS_LEG,
    LIMB_MUSCLE,
    LIMB_SIDE,
    MIRROR_OF,
    MIRROR_SIGN,
    MUSCLE_COUNT,
    MUSCLE_PART,
    MUSCLES_PER_LIMB,
    PELVIS,
)
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter, per_muscle, pose
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

PARAMETERS = [
    Parameter("fall_tilt_rad", 0.8, 0.1, 3.15, "Tilt of the pelvis past which no step can save it"),
    Parameter("fall_airborne_s", 0.45, 0.05, 60, "Time with no support after which a hop is a drop"),
    Parameter("fall_drop_speed", 1.5, 0, 100, "Least speed up or down, in m/s, of a drop"),
    Parameter("fall_thrown_speed", 3.0, 0.5, 100, "Speed, in m/s, at which a body that is off its feet is falling"),
    Parameter("fall_blend_s", 0.05, 0.01, 5, "Time for a fall to take over"),
    Parameter("fall_lead_s", 0.1, 0, 1, "How far ahead of straight down it expects to land, for each m/s"),
    Parameter("fall_reach_m", 0.61, 0.2, 0.63, "How far the hands go out: short of straight, so the elbows give"),
    Parameter("fall_spread", 0.15, -1, 2, "How far outward of the landing they aim"),
    Parameter("fall_lift", 0.3, -1, 2, "How far headward of it they aim"),
    Parameter("fall_flare", 0.15, 0, 2, "How far the elbows swing outward"),
    pose(
        "fall_front_rad", "Falling on its front",
        waist_bend=-15, chest_bend=-15, neck_bend=-55, shoulder_flex=90, shoulder_out=15, elbow=40, wrist_twist=70,
        wrist_flex=-50, hip_flex=10, hip_out=10, knee=20,
    ),
    pose(
        "fall_back_rad", "Falling on its back: sitting into it, with the back round and the chin in",
        waist_bend=22, chest_bend=26, neck_bend=50, shoulder_flex=-50, shoulder_out=55, elbow=20, wrist_flex=-30,
        hip_flex=28, hip_out=10, knee=30,  # any deeper, and a hard fall rolls on over the neck
    ),
    pose(
        "fall_side_rad", "Falling on its left side",
        waist_bend=12, waist_lean=-16, chest_bend=8, chest_lean=-12, neck_bend=10, neck_lean=-32, shoulder_flex=50,
        shoulder_out_l=60, shoulder_out_r=-10, shoulder_twist_r=45, elbow_l=35, elbow_r=70, wrist_twist=50,
        wrist_flex=-40, hip_flex=25, hip_out=5, knee=40,
    ),
    pose(
        "fall_feet_rad", "Ready to land on its feet",
        waist_bend=10, chest_bend=6, neck_bend=15, shoulder_flex=55, shoulder_out=35, elbow=45, wrist_twist=50,
        hip_flex=42, hip_out=8, knee=45,
    ),
    per_muscle(
        "fall_strength", 1.0, 0, 1, "Strength when falling",
        hip_flex=0.6, hip_out=0.6, hip_twist=0.6, knee=0.6, ankle_flex=0.4, ankle_roll=0.4,
    ),
    pose(
        "flail_rad", "The middle of windmilling and pedalling",
        shoulder_flex=95, shoulder_out=45, elbow=30, hip_flex=35, hip_out=8, knee=55, ankle_flex=-15,
    ),
    pose("flail_cosine_rad", "The swing about that", shoulder_flex=60, hip_flex=35, ankle_flex=10),
    pose("flail_sine_rad", "The swing a quarter of a turn later", shoulder_out=35, elbow=15, knee=-40),
    Parameter("flail_hz", 1.5, 0.1, 6, "Rate of windmilling"),
    Parameter("flail_s", 0.65, 0, 60, "Time for which it windmills before it gets ready to land"),
    Parameter("flail_ready_share", 0.2, 0, 1, "Share of the windmilling that goes on once it is ready"),
    pose(
        "tumble_rad", "Curled, with its arms round its head",
        waist_bend=22, chest_bend=24, neck_bend=35, shoulder_flex=120, shoulder_out=25, shoulder_twist=25, elbow=100,
        wrist_flex=25, hip_flex=55, hip_out=8, knee=70, ankle_flex=-10,
    ),
    Parameter("tumble_neck_share", 0.3, 0, 1, "Share of the neck that tucks; the rest holds the head off the ground"),
    Parameter("tumble_after_s", 0.35, 0, 10, "Time from landing after which a body that is still moving is tumbling"),
    Parameter("tumble_speed", 1.2, 0.1, 100, "Least speed of a tumble, in m/s"),
    Parameter("tumble_blend_s", 0.2, 0.02, 5, "Time to curl"),
    Parameter("fall_rest_speed", 0.6, 0.05, 10, "Speed, in m/s, below which it is coming to rest"),
    Parameter("fall_carried_s", 3.0, 0, 60, "Time from landing after which level movement is no longer the fall"),
    Parameter("fall_settle_s", 0.8, 0.05, 10, "Time for which it then lowers itself, so that the head does not drop"),
    pose(
        "fall_settle_rad", "Lowered onto its front",
        neck_bend=-10, shoulder_flex=30, shoulder_out=60, shoulder_twist=-40, elbow=120, wrist_twist=50, hip_flex=3,
        hip_out=5, knee=6, ankle_flex=-40,
    ),
    per_muscle(
        "fall_settle_strength", 0.1, 0, 1, "Strength once it has lowered itself",
        waist_bend=0.3, waist_lean=0.3, chest_bend=0.3, chest_lean=0.3, neck_bend=0.6, neck_lean=0.6,
    ),
]  # fmt: skip


@kernel
def is_falling(me: CharacterRow) -> bool:
    """From the moment that recovery is hopeless until the body has come to rest."""
    return bool(me.fall_s > 0.0)


@kernel
def advance_fall(me: CharacterRow, params: SpeciesRow) -> None:
    has_toppled = bool(me.was_upright and not me.upright)
    me.was_upright = me.upright
    if not (me.conscious and me.has_body) or me.is_hung or me.hanging_s > 0.0:
        me.fall_s = 0.0
    elif is_falling(me):
        _follow_fall(me, params)
    elif _has_lost_balance(me, params, has_toppled):
        me.fall_s, me.landed_s, me.flailing, me.tumbling, me.settling = STEP_S, 0.0, 0.0, 0.0, 0.0


@kernel
def _has_lost_balance(me: CharacterRow, params: SpeciesRow, has_toppled: bool) -> bool:
    speed = _speed(me)
    if _is_dropping(me, params) or (not me.upright and speed > params.fall_thrown_speed):
        return True
    if me.descent_s > 0.0 or me.rising_s > 0.0:
        return False  # it is going down on purpose, or is on its way up
    is_tilted = _is_tilted(me, params.fall_tilt_rad + 0.2 * me.stoop)
    return bool(has_toppled or (me.upright and speed > params.fall_rest_speed and is_tilted))


@kernel
def _is_dropping(me: CharacterRow, params: SpeciesRow) -> bool:
    # Without the test of speed, hanging from a rope or a host that reports no contacts would be a drop.
    return bool(me.airborne_s > params.fall_airborne_s and abs(velocity_over_ground(me)[2]) > params.fall_drop_speed)


@kernel
def _is_tilted(me: CharacterRow, tilt_rad: float) -> bool:
    return bool(direction_in_world(me, PELVIS, UP)[2] < cos(tilt_rad))


@kernel
def _speed(me: CharacterRow) -> float:
    """As the reference body would have it: speeds under gravity go as the root of size."""
    return length(velocity_over_ground(me)) / sqrt(me.size)


@kernel
def _follow_fall(me: CharacterRow, params: SpeciesRow) -> None:
    me.fall_s += STEP_S
    is_in_air = me.airborne_s > params.fall_airborne_s
    if _is_dropping(me, params):
        me.landed_s = 0.0
    elif me.landed_s > 0.0 or me.supporting_mask & ~FEET_MASK:
        me.landed_s += STEP_S

    flail = 1.0 if me.airborne_s < params.fall_airborne_s + params.flail_s else params.flail_ready_share
    me.flailing = approach(me.flailing, flail if is_in_air else 0.0, STEP_S / params.tumble_blend_s)

    speed = abs(velocity_over_ground(me)[2]) if me.landed_s > params.fall_carried_s else _speed(me)
    is_back_on_feet = me.upright and me.supporting_mask & FEET_MASK and not _is_tilted(me, 0.5 * params.fall_tilt_rad)
    is_at_rest = speed < params.fall_rest_speed or (
        is_back_on_feet and velocity_over_ground(me)[2] > -params.fall_rest_speed
    )
    if me.landed_s > params.tumble_after_s and speed > params.tumble_speed:
        me.tumbling = approach(me.tumbling, 1.0, STEP_S / params.tumble_blend_s)
    elif me.landed_s == 0.0:
        me.tumbling = approach(me.tumbling, 0.0, STEP_S / params.tumble_blend_s)
    settle_s = params.blend_s if is_back_on_feet else params.fall_settle_s
    me.settling = approach(me.settling, 1.0 if is_at_rest else 0.0, STEP_S / settle_s)
    is_down_in_harm = me.escape_left_s > 0.0 and me.landed_s > params.tumble_after_s and speed < params.tumble_speed
    if me.settling == 1.0 or is_down_in_harm:
        me.fall_s = 0.0


@kernel
def draft_fall(me: CharacterRow, params: SpeciesRow) -> None:
    lead = params.fall_lead_s
    landing_world = unit((velocity_over_ground(me)[0] * lead, velocity_over_ground(me)[1] * lead, -1.0))
    landing_chest = direction_in_region(me, CHEST, landing_world)
    _draft_catch(me, params, landing_chest)
    if me.flailing > 0.0:
        add_flail(me, params, smooth(me.flailing), me.fall_s, len(LIMB_MUSCLE))
    for muscle in range(MUSCLE_COUNT if me.tumbling > 0.0 else 0):
        is_neck = MUSCLE_PART[muscle] == HEAD_PART
        share = smooth(me.tumbling) * (params.tumble_neck_share if is_neck else 1.0)
        me.draft_rad[muscle] += share * (params.tumble_rad[muscle] - me.draft_rad[muscle])
    if me.settling > 0.0:
        _add_settling(me, params, ramp(landing_chest[0], 0.0, 0.7))


@kernel
def _draft_catch(me: CharacterRow, params: SpeciesRow, landing_chest: Vector) -> None:
    """Mix a pose for each side of the body by how squarely that side faces the landing."""
    x, y, z = landing_chest
    feet = ramp(-z, 0.8, 0.97)
    side = y * y / (x * x + y * y + TINY)
    for muscle in range(MUSCLE_COUNT):
        lengthwise = params.fall_front_rad[muscle] if x >= 0.0 else params.fall_back_rad[muscle]
        sideways = (
            params.fall_side_rad[muscle] if y >= 0.0 else MIRROR_SIGN[muscle] * params.fall_side_rad[MIRROR_OF[muscle]]
        )
        angle = lengthwise + side * (sideways - lengthwise)
        me.draft_rad[muscle] = angle + feet * (params.fall_feet_rad[muscle] - angle)
        me.draft_strength[muscle] = params.fall_strength[muscle]
    for arm in (ARM_L, ARM_R):
        # No arm is aimed behind the back or far across the chest: there the poses stand.
        outward = y * LIMB_SIDE[arm]
        share = (1.0 - feet) * ramp(x + 0.3 * outward + max(z, 0.0) * (1.0 - abs(x)), 0.0, 0.5)
        if share > 0.0:
            _aim_arm(me, params, arm, (x, outward + params.fall_spread, z + params.fall_lift), share)


@kernel
def _aim_arm(me: CharacterRow, params: SpeciesRow, arm: int, toward_limb: Vector, share: float) -> None:
    first = LIMB_MUSCLE[arm]
    posed = (me.draft_rad[first], me.draft_rad[first + 1], me.draft_rad[first + 2], me.draft_rad[first + 3])
    solve_limb(me.draft_rad, arm, scale(unit(toward_limb), params.fall_reach_m), params.fall_flare)
    for joint in range(FLEX, HINGE + 1):
        me.draft_rad[first + joint] = posed[joint] + share * (me.draft_rad[first + joint] - posed[joint])


@kernel
def add_flail(me: CharacterRow, params: SpeciesRow, share: float, time_s: float, limb_count: int) -> None:
    """The arms are the first two limbs."""
    for limb in range(limb_count):
        # The legs take turns, and the arms are a little out of step with each other.
        lag = (limb % 2) * (0.5 if IS_LEG[limb] else 0.15 + 0.2 * me.quirks[1])
        angle = tau * (params.flail_hz * time_s / sqrt(me.size) + me.quirks[0] + lag)
        cosine, sine = cos(angle), sin(angle)
        for muscle in range(LIMB_MUSCLE[limb], LIMB_MUSCLE[limb] + MUSCLES_PER_LIMB):
            swing = cosine * params.flail_cosine_rad[muscle] + sine * params.flail_sine_rad[muscle]
            me.draft_rad[muscle] += share * (params.flail_rad[muscle] + swing - me.draft_rad[muscle])


@kernel
def _add_settling(me: CharacterRow, params: SpeciesRow, face_down: float) -> None:
    share = smooth(me.settling)
    for muscle in range(MUSCLE_COUNT):
        if me.upright:
            angle, strength = params.stand_rad[muscle], params.stand_strength[muscle]
        else:
            angle = params.lie_rad[muscle] + face_down * (params.fall_settle_rad[muscle] - params.lie_rad[muscle])
            strength = params.fall_settle_strength[muscle]
        me.draft_rad[muscle] += share * (angle - me.draft_rad[muscle])
        # The legs let go first. Straightened while strong, they would lever it up onto its shoulders.
        eased = ramp(me.settling, 0.0, 0.3) if IS_LEG[MUSCLE_PART[muscle]] else share
        me.draft_strength[muscle] += eased * (strength - me.draft_strength[muscle])
