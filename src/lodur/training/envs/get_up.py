"""The task for getting up. The reward has stages: lie face down, rise to all fours, get the feet under, and stand."""

from math import atan, exp, sqrt, tau
from typing import Any

from lodur.body.tracking.muscles import take_targets
from lodur.body.tracking.observation import RISING_LAYOUT, observe
from lodur.body.tracking.record import ANGLES, ROTATION, SPEEDS, WORKED_RISING
from lodur.body.tracking.skeleton import axis_of, centre_of_mass, middle_of, pose_regions
from lodur.core.behaviour.rising_ground import POINT_REGIONS, describe_ground, ray_start
from lodur.core.maths.vectors import (
    FORWARD,
    LEFTWARD,
    UP,
    Vector,
    add,
    add_scaled,
    clamp,
    compose,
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
    CHEST,
    FLEX,
    FOOT_L,
    FOOT_R,
    HEAD,
    HIGHEST_RAD,
    HINGE,
    HIP_HEIGHT_M,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LOWEST_RAD,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    PELVIS,
    REGION_COUNT,
)
from lodur.jit import Array, Record, entry, kernel
from lodur.training.engines.state import MOST_STEPS, ground_m
from lodur.training.envs.env import (
    DECISION_S,
    RUNNING,
    STAND_RAD,
    TERMINATED,
    TRUNCATED,
    Task,
    action_rate_and_effort,
    chance,
    env_dtype,
    reset_episode,
    uniform,
    weight_n,
)

EPISODE_S, STANDING_S = 7.0, 1.2
NECK_HEIGHT_M = 1.49
FIRST_STAGE_STEPS = 8_000_000
PROPPING_M = (0.0, 0.0, -0.52)  # from the shoulder to a hand that bears weight
TERRAIN_SHARE, STEEPEST_RAMP, HIGHEST_RISER_M = 0.8, 0.42, 0.22
FLESH_M = 0.1  # round the middle of a segment
PRIVILEGED = ("load.foot_l", "load.foot_r", "load.head")


@entry
def advance_commands_all(envs: Array, states: Array) -> None:
    for env in envs:
        take_targets(env, env.reference_rad, env.reference_strength, 0.0)


@entry
def evaluate_all(envs: Array, states: Array, observations: Array, rewards: Array, dones: Array) -> None:
    for index, env in enumerate(envs):
        dones[index], rewards[index] = TERMINATED, 0.0
        if env.age_s > 0.0 and length(load(env.speed)) < 10.0:
            env.episode_left_s, env.unseen_s = env.episode_left_s - DECISION_S, DECISION_S
            _sense_ground(env)
            observe(env, observations[index])
            rewards[index] = _reward(env)
            dones[index] = TRUNCATED if env.episode_left_s <= 0.0 or env.stood_s > STANDING_S else RUNNING
        if dones[index] != RUNNING:
            if env.riser_m > 0.0:
                env.terrain_level = clamp(env.terrain_level + (0.15 if env.stood_s > STANDING_S else -0.1), 0.0, 1.0)
            env.success_rate += 0.3 * ((env.stood_s > STANDING_S) - env.success_rate)
            _reset(env, states)
            _sense_ground(env)
            observe(env, observations[index])
        env.age_s += DECISION_S
        for column, region in enumerate((FOOT_L, FOOT_R, HEAD)):
            observations[index, len(RISING_LAYOUT) + column] = min(env.touch_n[region] / weight_n(env), 2.0)


@kernel
def _sense_ground(env: Record) -> None:
    pose_regions(env, load_quaternion(env.pose[ROTATION:]), env.pose[ANGLES:], 0)
    for index, region in enumerate(POINT_REGIONS):
        joint_world = add_scaled(load(env.pose), load(env.positions[region]), env.size)
        x, y, z = ray_start(index, joint_world, load_quaternion(env.rotations[region]), env.size)
        store(env.rising_points_world[index], (x, y, min(ground_m(env, x, y), z)))
    describe_ground(env.rising_points_world, env.size, env.ground_profile)


@kernel
def _reward(env: Record) -> float:
    # Heights are over the mean slope, since a step's edge would make them jump.
    climbed = clamp((env.hill_m - abs(env.pose[0])) / env.tread_m + 0.5 * (1.0 - env.is_ramp), 0.0, env.step_count)
    hips_m = (env.pose[2] - env.riser_m * climbed) / env.size
    hips, head = min(hips_m / HIP_HEIGHT_M, 0.95), min((hips_m + env.positions[HEAD, 2]) / NECK_HEIGHT_M, 1.0)
    # Progress is not rewarded while the body is face up, or the policy would rise through a backbend.
    face_up = (axis_of(env, CHEST, FORWARD)[2] + axis_of(env, PELVIS, FORWARD)[2]) / 2
    facing = 1.0 - ramp(face_up, 0.1, 0.5)
    apart, flat = 0.0, 0.0
    for foot in (FOOT_L, FOOT_R):
        x, y, _ = subtract(add(load(env.positions[foot]), axis_of(env, foot, (0.05, 0.0, 0.0))), centre_of_mass(env))
        apart += max(sqrt(x * x + y * y) - 0.15, 0.0) / 2
        flat += (
            ramp(axis_of(env, foot, UP)[2], 0.0, 0.93)
            * (1.0 - ramp(_clearance(env, load(env.positions[foot])), 0.08, 0.3))
            / 2
        )
    footing = exp(-apart / 0.35) * (0.4 + 0.6 * flat)

    pose_error, joint_speed, limit_violation = 0.0, 0.0, 0.0
    for muscle in WORKED_RISING:
        angle, there = env.pose[ANGLES + muscle], env.present[MUSCLE_REGION[muscle]]
        pose_error += there * (angle - env.target_rad[muscle]) ** 2
        joint_speed += there * env.speed[SPEEDS + muscle] ** 2
        limit_violation += there * max(LOWEST_RAD[muscle] - angle, angle - HIGHEST_RAD[muscle], 0.0)
    speed = length(load(env.centre_velocity_world)) / sqrt(env.size)
    standing = (
        ramp(head, 0.75, 0.95) * flat * (exp(-pose_error / 3.0) + exp(-pose_error / 0.5) + exp(-speed * speed / 0.1))
    )
    env.stood_s = env.stood_s + DECISION_S if head > 0.9 and speed < 0.5 else 0.0

    is_off_floor = min(ramp(head, 0.35, 0.55), ramp(hips, 0.3, 0.5)) * facing
    progress = 0.7 * (is_off_floor + (1.0 - is_off_floor) * _on_all_fours(env, face_up)) + 0.25 * head * facing - 0.3
    progress += facing * (0.25 * hips + 0.25 * footing + 0.5 * footing * head * head) + 0.2 * standing
    action_rate, effort = action_rate_and_effort(env)
    penalties = 0.15 * min(10.0 * env.touch_n[HEAD] / weight_n(env), 1.0) + 0.5 * min(max(speed - 0.7, 0.0), 1.0)
    penalties += 0.001 * min(joint_speed, 200.0) + 0.002 * action_rate + 0.012 * effort + 0.1 * limit_violation
    penalties += 0.004 * pose_error * is_off_floor
    return progress - penalties


@kernel
def _clearance(env: Record, point: Vector) -> float:
    """The height over the ground of a point that is given from the pelvis."""
    x, y, z = add_scaled(load(env.pose), point, env.size)
    return (z - ground_m(env, x, y)) / float(env.size)


@kernel
def _on_all_fours(env: Record, face_up: float) -> float:
    """How near the pose is to all fours, 0..1. Rewarded for height alone, a policy props itself on its side."""
    hands, knees, face_down = 0.0, 0.0, ramp(-face_up, -1.0, 0.8)
    for side in range(2):
        arm, leg = LIMB_ROOT[ARM_L + side], env.pose[ANGLES + LIMB_MUSCLE[LEG_L + side] :]
        x, y, z = subtract(load(env.positions[arm + 2]), load(env.positions[arm]))
        # A new policy that is rewarded for straight arms stalls on all fours, so that reward comes in a second stage.
        if env.policy_steps < FIRST_STAGE_STEPS:
            hand_error = ramp(sqrt(x * x + y * y), 0.2, 0.55)
        else:
            hand_error = ramp(length(subtract((x, y, z), PROPPING_M)), 0.1, 0.9)
        hands += (1.0 - hand_error * env.present[arm]) / 2
        knees += (0.7 * ramp(leg[FLEX], -0.3, 1.4) + 0.3 * ramp(leg[HINGE], 0.0, 1.3)) / 2
    if env.policy_steps < FIRST_STAGE_STEPS:
        return face_down * (0.45 + 0.2 * hands + 0.35 * knees * (0.5 + 0.5 * hands))
    return face_down * (0.3 + 0.4 * hands + 0.3 * knees * (0.5 + 0.5 * hands))


@kernel
def _reset(env: Record, states: Array) -> None:
    strength = uniform(env, 0.55, 1.0) if chance(env, 0.3) else 1.0
    for muscle in range(MUSCLE_COUNT):
        env.reference_rad[muscle], env.reference_strength[muscle] = STAND_RAD[muscle], strength
    reset_episode(env, uniform(env, 0.7, 1.0) * EPISODE_S)
    take_targets(env, env.reference_rad, env.reference_strength, 0.0)
    state, yaw = states[int(uniform(env, 0.0, len(states)))], turn_about(UP, uniform(env, 0.0, tau))
    for muscle in range(MUSCLE_COUNT):
        env.pose[ANGLES + muscle], env.speed[SPEEDS + muscle] = (
            state.pose[ANGLES + muscle],
            state.speed[SPEEDS + muscle],
        )
        env.correction_rad[muscle] = env.pose[ANGLES + muscle] - env.target_rad[muscle]
    _sample_ground(env)
    # A lying body is laid along the slope, and one that is half up stays nearly upright.
    pitch = atan(env.riser_m / env.tread_m) * (1.0 - 0.7 * ramp(state.pose[2], 0.3, 0.6))
    pelvis = compose(turn_about(LEFTWARD, pitch), compose(yaw, load_quaternion(state.pose[ROTATION:])))
    env.pose[3], env.pose[4], env.pose[5], env.pose[6] = pelvis
    x = env.hill_m - uniform(env, 0.3, 0.7) * env.step_count * env.tread_m
    store(env.pose, (x, 0.0, state.pose[2] * env.size))
    if env.riser_m > 0.0:
        pose_regions(env, pelvis, env.pose[ANGLES:], 0)
        for region in range(REGION_COUNT):
            env.pose[2] += env.size * max(FLESH_M - _clearance(env, middle_of(env, region)), 0.0)
    store(env.speed, rotate(yaw, scale(load(state.speed), sqrt(env.size))))
    store(env.speed[3:], load(state.speed[3:]))
    env.stood_s = 0.0


@kernel
def _sample_ground(env: Record) -> None:
    """Level ground, a ramp, a kerb or stairs."""
    kind, share = uniform(env, 0.0, 1.0), (0.3 + 0.7 * env.terrain_level) * uniform(env, 0.55, 1.0)
    env.is_ramp, env.step_count = kind < 0.25, 1.0 if kind > 0.94 else MOST_STEPS
    env.tread_m = env.size * (1.0 if env.is_ramp or env.step_count == 1.0 else uniform(env, 0.24, 0.38))
    env.riser_m = share * (STEEPEST_RAMP * env.tread_m if env.is_ramp else HIGHEST_RISER_M * env.size)
    env.riser_m *= env.policy_steps >= FIRST_STAGE_STEPS and chance(env, TERRAIN_SHARE)
    env.hill_m = env.step_count * env.tread_m + 2.0


_FIELDS: list[tuple[Any, ...]] = [
    ("stood_s", "f8"),
    ("success_rate", "f8"),
    ("terrain_level", "f8"),
    ("rising_points_world", "f8", (len(POINT_REGIONS), 3)),
]
TASK = Task(env_dtype(*_FIELDS), PRIVILEGED, False, advance_commands_all, evaluate_all)
