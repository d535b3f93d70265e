"""Chooses the policy that a body is under, if any, and passes it from one to another with no jump in torque."""

from math import sqrt

from lodur.body.tracking.muscles import drive_muscles, take_action, take_targets, unclamped_nm
from lodur.body.tracking.observation import observe
from lodur.body.tracking.record import (
    ANGLES,
    ANGULAR_VELOCITY,
    HOP,
    RAGDOLL,
    RISE,
    ROTATION,
    STEPS_PER_DECISION,
    WALK,
    BySkill,
    Observation,
    TrackedBodies,
    TrackedRow,
)
from lodur.body.tracking.skeleton import FIRST_LEG_MUSCLE, has_limb, pose_regions, sole_height
from lodur.core.maths.vectors import (
    UP,
    ZERO,
    add,
    add_scaled,
    clamp,
    cross,
    length,
    load,
    load_quaternion,
    rotate,
    scale,
    store,
    subtract,
    unrotate,
)
from lodur.core.model.anatomy import ANKLE_ROLL, FOOT_L, FOOT_R, LEG_L, LEG_R, LIMB_MUSCLE, MUSCLE_COUNT
from lodur.core.model.clock import STEP_S
from lodur.core.model.targets import CLIMBING, FEET_SUPPORT, FOLLOWING, LIFTING, NO_SUPPORT, SLACK_ANKLE
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats2, FloatView2, Ints1, IntView1

# The upward share of the pelvis's axis, and its height over the lower sole in metres.
SQUATTING, FALLEN, STANDING, RISEN = (0.55, 0.2), (0.55, 0.5), (0.8, 0.7), (0.95, 0.87)
RISEN_ON_STEEP, RISEN_SPEED = (0.9, 0.79), 0.45
HAND_OVER_LAG_S, LONGEST_CARRY_RAD = 0.06, 4.0
NOT_DUE = -1


@entry
def infer_support(strengths: FloatView2, supports: Ints1) -> None:
    """For a caller that has only strengths: the core slackens the ankles of a body that need not keep its feet."""
    for slot in range(len(supports)):
        left, right = strengths[slot, LIMB_MUSCLE[LEG_L] + ANKLE_ROLL], strengths[slot, LIMB_MUSCLE[LEG_R] + ANKLE_ROLL]
        supports[slot] = FEET_SUPPORT if max(left, right) > SLACK_ANKLE else NO_SUPPORT


@entry
def observe_bodies(
    bodies: TrackedBodies, poses: Floats2, speeds: Floats2, targets: FloatView2, strengths: FloatView2,
    supports: IntView1, velocities: FloatView2, has_velocities: IntView1, profiles: FloatView2,
    ground_velocities: FloatView2, gaits: FloatView2, tilts: FloatView2, step: int, steps: int, rows: BySkill,
    inputs: BySkill, scratch: Observation, counts: Ints1,
) -> None:  # fmt: skip
    """Take in the frame, and fill a row for each body whose policy is due to decide. See `Policy.inputs`."""
    for skill in range(len(counts)):
        counts[skill] = 0
    for slot, me in enumerate(bodies):
        me.row = NOT_DUE
        if steps == 0 and me.age_s > 0.0:
            continue
        for index in range(len(me.pose)):
            me.pose[index] = poses[slot, index]
        for index in range(len(me.speed)):
            me.speed[index] = speeds[slot, index]
        # A new body may be posed again before its first step, and that is no motion.
        take_targets(me, targets[slot], strengths[slot], steps * STEP_S if me.age_s > STEP_S else 0.0)
        me.support, me.has_target_velocity = supports[slot], has_velocities[slot]
        store(me.target_velocity_heading, load(velocities[slot]))
        for index in range(len(me.ground_profile)):
            me.ground_profile[index] = profiles[slot, index]
        for index in range(len(me.gait_weights)):
            me.gait_weights[index] = gaits[slot, index]
        me.follows_clip = gaits[slot, FOLLOWING - 1]
        me.target_tilt[0], me.target_tilt[1] = tilts[slot, 0], tilts[slot, 1]
        _move_with_ground(me, ground_velocities[slot], steps * STEP_S)
        skill = _skill_for(me)
        if skill != me.skill:
            _hand_over(me, skill)
        if me.has_looked:
            me.unseen_s += steps * STEP_S
        # Getting up decides on the steps between the others', so that a frame makes one call.
        if skill != RAGDOLL and steps > (step + (skill == RISE)) % STEPS_PER_DECISION:
            me.row, me.has_looked = counts[skill], 1
            counts[skill] += 1
            row, columns, least, most = rows[skill][me.row], inputs[skill][0], inputs[skill][1], inputs[skill][2]
            observe(me, scratch)
            for index in range(len(row)):
                row[index] = min(max(scratch[int(columns[index])], least[index]), most[index])


@entry
def apply_actions(bodies: TrackedBodies, steps: int, actions: BySkill) -> None:
    dt = max(steps, 1) * STEP_S
    for me in bodies:
        if steps == 0 and me.age_s > 0.0:
            continue
        if me.row != NOT_DUE:
            take_action(me, actions[me.skill][me.row])
            me.row = NOT_DUE
        drive_muscles(me, dt)
        if me.skill_s < 8.0 * HAND_OVER_LAG_S < me.age_s:
            _carry_torque(me, dt)
        me.age_s, me.skill_s = me.age_s + dt, me.skill_s + dt


@kernel
def _move_with_ground(me: TrackedRow, ground: Array, dt: float) -> None:
    """Make every velocity that a policy sees relative to the ground, on which it was trained to stand."""
    velocity, turn = load(ground), ground[3]
    if velocity == ZERO and turn == 0.0:
        return
    store(me.speed, subtract(load(me.speed), velocity))
    turning = unrotate(load_quaternion(me.pose[ROTATION:]), scale(UP, turn))
    store(me.speed[ANGULAR_VELOCITY:], subtract(load(me.speed[ANGULAR_VELOCITY:]), turning))
    _carry(me, me.centre_world, ground, dt)
    _carry(me, me.feet_world[0], ground, dt)
    _carry(me, me.feet_world[1], ground, dt)


@kernel
def _carry(me: TrackedRow, point: Array, ground: Array, dt: float) -> None:
    velocity = add(load(ground), cross(scale(UP, ground[3]), subtract(load(point), load(me.pose))))
    store(point, add_scaled(load(point), velocity, dt))


@kernel
def _skill_for(me: TrackedRow) -> int:
    if me.support == NO_SUPPORT or not length(load(me.speed)) < 1e3:
        return RAGDOLL
    if not me.has_looked:
        pose_regions(me, load_quaternion(me.pose[ROTATION:]), me.pose[ANGLES:], FIRST_LEG_MUSCLE)
    if not (has_limb(me, LEG_L) and has_limb(me, LEG_R)):
        return HOP if _is_above(me, FALLEN if me.skill == HOP else STANDING) else RAGDOLL
    if me.skill == RISE:
        is_slow = length(load(me.speed)) < RISEN_SPEED * sqrt(me.size)
        least = RISEN_ON_STEEP if me.gait_weights[CLIMBING - 1] > 0.5 else RISEN
        return WALK if is_slow and _is_above(me, least) else RISE
    may_squat = me.gait_weights[FOLLOWING - 1] + me.gait_weights[LIFTING - 1] > 0.0
    least = SQUATTING if may_squat else FALLEN if me.skill == WALK else STANDING
    return WALK if _is_above(me, least) else RISE


@kernel
def _is_above(me: TrackedRow, least: tuple[float, float]) -> bool:
    lowest = min(sole_height(me, FOOT_L) * has_limb(me, LEG_L), sole_height(me, FOOT_R) * has_limb(me, LEG_R))
    return -lowest > least[1] and rotate(load_quaternion(me.pose[ROTATION:]), UP)[2] > least[0]


@kernel
def _hand_over(me: TrackedRow, skill: int) -> None:
    me.skill, me.skill_s, me.has_looked, me.unseen_s = skill, 0.0, 0, 0.0
    store(me.travel, ZERO)
    for muscle in range(MUSCLE_COUNT):
        torque = clamp(unclamped_nm(me, muscle), me.drives[3, muscle], me.drives[4, muscle])
        me.carried_nm[muscle], me.action[muscle] = torque if torque == torque else 0.0, 0.0
        me.correction_rad[muscle] = me.pose[ANGLES + muscle] - me.target_rad[muscle] if skill == RISE else 0.0


@kernel
def _carry_torque(me: TrackedRow, dt: float) -> None:
    """Bend the new targets so that they give the old torque at first, and let that fade."""
    for muscle in range(MUSCLE_COUNT):
        stiffness = me.drives[1, muscle]
        if me.skill_s == 0.0:
            me.carried_nm[muscle] -= unclamped_nm(me, muscle)
        else:
            me.carried_nm[muscle] *= HAND_OVER_LAG_S / (HAND_OVER_LAG_S + dt)
        if stiffness > 0.0 and abs(me.carried_nm[muscle]) < LONGEST_CARRY_RAD * stiffness:
            me.drives[0, muscle] += me.carried_nm[muscle] / stiffness
