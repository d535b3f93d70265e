"""Being handled: pulled along by a hand, or lifted off the ground.

No host reports a grab. The character infers it, from a hand that stays far from where its muscles are putting it.
"""

from math import sin, tau

from lodur.core.behaviour.fall import add_flail, is_falling
from lodur.core.behaviour.stance import can_stand, leg_count
from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    add,
    compose,
    ease,
    length,
    load,
    load_quaternion,
    ramp,
    rotate,
    scale,
    store,
    subtract,
    turn_about,
)
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST,
    FLEX,
    HINGE,
    JOINT_IN_PARENT,
    LIMB_MUSCLE,
    LIMB_ROOT,
    MUSCLE_AXES,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
)
from lodur.core.model.behaviours import ESCAPE, FLAIL, FLEE, FOLLOW_PULL, LOOK, STAND, STRUGGLE
from lodur.core.model.clock import STEP_S
from lodur.core.model.objectives import WANT_HOLD, WANT_REACH
from lodur.core.model.parameters import Parameter, pose
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("has_been_supported", "i8"),  # a host that reports no contacts has lifted nobody
    ("lagged_climb_speed", "f8"),
    ("is_hung", "i8"),  # off the ground, and not in free fall, however it swings
    ("tested_arm", "i8"),  # the arms take turns, to save time
    ("pulled_arm", "i8"),
    ("held_s", "f8", (2,)),  # for which each hand has been out of place
    ("pull_world", "f8", (3,)),  # from where the pulled hand should be to where it is
    ("pull_crouch", "f8"),  # 0..1, how far down it is pulled
]
PARAMETERS = [
    Parameter("pulled_m", 0.2, 0.02, 10, "A hand that stays this far from its target is being pulled"),
    Parameter("follow_pull_score", 0.8, 0, 2, "Score of stepping after a pull"),
    Parameter("follow_pull_speed", 1.7, 0, 4.5, "Fastest that it steps after one, in m/s"),
    Parameter("tug_hz", 1.1, 0.1, 5, "Rate at which it tugs back"),
    Parameter("struggle_score", 1.0, 0, 2, "Score of struggling when it is lifted or hung"),
    Parameter("struggle_after_s", 0.7, 0.1, 600, "Time off the ground after which it struggles"),
    pose(
        "struggle_rad", "Hanging, with its hands up for a hold",
        neck_bend=-20, shoulder_flex=140, shoulder_out=12, elbow=55, hip_flex=25, hip_out=6, knee=40,
    ),
]  # fmt: skip
HELD_AFTER_S, LONGEST_HELD_S = 0.2, 0.6
STILL_SHARE, _STILL = 0.6, (STAND, LOOK, FOLLOW_PULL)  # of `pulled_m`, since no swing of the arms is to be ruled out
TUG_RAD, TUG_STRENGTH = 0.6, 0.9
HUNG_AFTER_S, CLIMB_LAG_S, FREE_FALL_M_S2, FASTEST_HOIST = 1.0, 0.6, 3.5, 5.0


@kernel
def sense_handling(me: CharacterRow, params: SpeciesRow) -> None:
    me.has_been_supported |= me.supporting_mask != 0 or me.has_planner != 0
    climb_speed = velocity_over_ground(me)[2]
    me.lagged_climb_speed = ease(me.lagged_climb_speed, climb_speed, CLIMB_LAG_S)
    is_borne = me.lagged_climb_speed - climb_speed < FREE_FALL_M_S2 * CLIMB_LAG_S and abs(climb_speed) < FASTEST_HOIST
    me.is_hung = me.has_been_supported and me.airborne_s > HUNG_AFTER_S and is_borne
    arm = me.tested_arm = 1 - me.tested_arm
    is_resting = me.arm_weight[arm] == 0.0 and me.pressure == 0.0 and me.pace[0] < 1.9 and me.animating == 0.0
    is_resting = is_resting and me.chosen not in (FLEE, ESCAPE, FLAIL) and me.arm_use[arm] + me.stoop == 0.0
    # An arm that meets the other, or a wall, or that a reflex has thrown, is also out of place.
    is_free = not me.withdrawing_mask & (1 << arm) and me.brace_weight == 0.0 and me.clutching == 0.0
    is_able = me.has_been_supported and can_stand(me) and me.available[LIMB_MUSCLE[arm]] > 0.5
    is_held = False
    if is_able and is_resting and is_free and not _is_touched(me, arm):
        error = subtract(load(me.position_world[LIMB_ROOT[arm] + 2]), _wanted_wrist_world(me, arm))
        is_held = length(error) > params.pulled_m * me.size * (STILL_SHARE if me.chosen in _STILL else 1.0)
        if is_held and me.held_s[arm] >= me.held_s[1 - arm]:
            reach = subtract(load(me.position_world[LIMB_ROOT[arm] + 2]), load(me.position_world[LIMB_ROOT[arm]]))
            me.pulled_arm, me.pull_crouch = arm, ramp(-reach[2] / me.size, 0.25, 0.42)
            store(me.pull_world, error)
    me.held_s[arm] = min(max(me.held_s[arm] + (2.0 if is_held else -2.0) * STEP_S, 0.0), LONGEST_HELD_S)


@kernel
def _is_touched(me: CharacterRow, arm: int) -> bool:
    is_touched = False
    for region in range(LIMB_ROOT[arm], LIMB_ROOT[arm] + 3):
        is_touched |= me.touch_quiet_s[region] > 0.0
    return is_touched


@kernel
def score_handling(me: CharacterRow, params: SpeciesRow) -> None:
    if me.has_been_supported and me.airborne_s > params.struggle_after_s and not is_falling(me):
        is_busy = me.is_animated or me.intent in (WANT_HOLD, WANT_REACH)  # as a rider or a driver is
        me.score[STRUGGLE] = 0.0 if is_busy else params.struggle_score * ramp(me.vigour, 0.0, 0.5)
    elif me.held_s[me.pulled_arm] > HELD_AFTER_S and can_stand(me) and leg_count(me) == 2:
        me.score[FOLLOW_PULL] = params.follow_pull_score


@kernel
def add_tug(me: CharacterRow, params: SpeciesRow) -> None:
    tug = max(sin(tau * (params.tug_hz * me.age_s + me.quirks[1])), 0.0)
    first = LIMB_MUSCLE[me.pulled_arm]
    me.draft_rad[first + HINGE] += TUG_RAD * tug
    me.draft_rad[first + FLEX] -= 0.5 * TUG_RAD * tug  # so that the hand's target stays where it was
    me.draft_strength[first + HINGE] += tug * max(TUG_STRENGTH - me.draft_strength[first + HINGE], 0.0)


@kernel
def draft_struggle(me: CharacterRow, params: SpeciesRow) -> None:
    """It kicks in bouts, and gropes overhead with each hand in turn."""
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = params.struggle_rad[muscle], 0.6
    bout = 0.6 + 0.4 * sin(tau * (0.23 * me.age_s + me.quirks[2]))
    add_flail(me, params, bout * me.vigour, 0.8 * me.age_s, 4)
    for arm in (ARM_L, ARM_R):
        reaching = 0.5 + 0.5 * sin(tau * (0.45 * me.age_s + me.quirks[3] + 0.5 * arm))
        for muscle in range(LIMB_MUSCLE[arm], LIMB_MUSCLE[arm] + MUSCLES_PER_LIMB):
            me.draft_rad[muscle] += reaching * (params.struggle_rad[muscle] - me.draft_rad[muscle])


@kernel
def _wanted_wrist_world(me: CharacterRow, arm: int) -> Vector:
    first, root = LIMB_MUSCLE[arm], LIMB_ROOT[arm]
    rotation, elbow = load_quaternion(me.rotation_world[CHEST]), ZERO
    for muscle in range(first, first + HINGE + 1):
        if muscle == first + HINGE:
            elbow = rotate(rotation, load(JOINT_IN_PARENT[root + 1]))
        rotation = compose(rotation, turn_about(load(MUSCLE_AXES[muscle]), me.target_rad[muscle]))
    wrist = add(elbow, rotate(rotation, load(JOINT_IN_PARENT[root + 2])))
    return add(load(me.position_world[root]), scale(wrist, me.size))
