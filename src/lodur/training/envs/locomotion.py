"""The task for walking and for hopping: follow the targets, at the pace that they imply, and stay up."""

from math import exp, sin, sqrt

from lodur.body.tracking.observation import UPRIGHT_LAYOUT, observe
from lodur.body.tracking.record import ANGLES, ANGULAR_VELOCITY, HOP, ROTATION, SEEN_UPRIGHT, SPEEDS
from lodur.body.tracking.skeleton import (
    FIRST_LEG_MUSCLE,
    HEEL_M,
    TOE_M,
    along,
    axis_of,
    has_limb,
    heading_of,
    pose_regions,
    sole_height,
)
from lodur.core.behaviour.footholds import foot_support
from lodur.core.behaviour.gait import FLIGHT_FROM, FLIGHT_FULL, stance_share
from lodur.core.behaviour.stoop import FULL_TILT_RAD
from lodur.core.maths.vectors import (
    FORWARD,
    IDENTITY,
    LEFTWARD,
    UP,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    compose,
    dot,
    length,
    load,
    load_quaternion,
    ramp,
    rotate,
    scale,
    smooth,
    store,
    subtract,
    turn_about,
    unrotate,
)
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, HEAD, LEG_L, MUSCLE_COUNT, MUSCLE_REGION
from lodur.core.model.targets import FOLLOWING, LIFTING, WALKING
from lodur.jit import Array, Record, entry, kernel
from lodur.training.engines.state import ground_m
from lodur.training.envs import command_sampler
from lodur.training.envs.clip_player import NO_CLIP, lag_share
from lodur.training.envs.command_sampler import (
    RECOVERY_S,
    advance_commands,
    lower_shove_level,
    sample_episode,
    start_steering,
)
from lodur.training.envs.env import (
    DECISION_S,
    RUNNING,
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
from lodur.training.envs.labour import place_load
from lodur.training.envs.terrain import sample_start, update_curriculum

EPISODE_S, LEG_WIDTH_M = 14.0, 0.1
FALLEN_TILT, FALLEN_HIP_M = 0.72, 0.6  # the upward share of the pelvis's axis, and its height over a sole
STOOPED_TILT, STOOPED_HIP_M = 0.58, 0.53  # the same in a stoop, or a clip
SUNKEN_M = 0.14  # under a squatting clip's hips
STARTING_S = 0.3
PRIVILEGED = (
    "pace.x",
    "pace.y",
    "pace.turn",
    "pace_error.x",
    "pace_error.y",
    "pace_error.turn",
    "shove.x",
    "shove.y",
    "shove_due",
)
PRIVILEGED += ("is_clip", "calm", "load.foot_l", "load.foot_r")  # type: ignore[assignment]
_FEET = (FOOT_L, FOOT_R)
_FIELDS = [
    ("wanted_feet", "f8", (2, 3)),  # from the pelvis; z is the sole's
    ("wanted_head", "f8", (3,)),
    ("wanted_load", "f8", (2,)),  # 1 planted, -1 clear of the ground, 0 either
    ("pace_error", "f8", (3,)),  # a moving average
    ("soles_world", "f8", (2, 2, 3)),  # each foot's heel and toe
]


@entry
def advance_commands_all(envs: Array, clips: Array) -> None:
    for env in envs:
        advance_commands(env, clips)


@entry
def evaluate_all(envs: Array, clips: Array, observations: Array, rewards: Array, dones: Array) -> None:
    for index, env in enumerate(envs):
        dones[index] = TRUNCATED
        if env.age_s > 0.0:
            advance_commands(env, clips)
            env.episode_left_s, env.unseen_s = env.episode_left_s - DECISION_S, DECISION_S
            _pose_reference(env, clips)
            observe(env, observations[index])
            rewards[index] = _reward(env, clips)
            dones[index] = (
                TERMINATED if not _is_up(env) or _is_stuck(env) else TRUNCATED if env.episode_left_s <= 0.0 else RUNNING
            )
        if dones[index] == TERMINATED:
            rewards[index] = 0.0
            lower_shove_level(env)
        if dones[index] != RUNNING:
            if env.age_s > 0.0:
                update_curriculum(env, dones[index] == TERMINATED)
                env.has_failed_clip = dones[index] == TERMINATED or lag_share(env) > 0.7
            _reset(env, clips)
            observe(env, observations[index])
            _slip(env)
        env.age_s += DECISION_S
        _observe_privileged(env, clips, observations[index, len(UPRIGHT_LAYOUT) :])


@kernel
def _reward(env: Record, clips: Array) -> float:
    pelvis, pace = load_quaternion(env.pose[ROTATION:]), _wanted_pace(env, clips)
    heading, time_scale = heading_of(pelvis), sqrt(env.size)
    is_agile = env.running or env.gait in (FOLLOWING, LIFTING)
    velocity = load(env.speed) if env.is_following_root else load(env.centre_velocity_world)
    x, y, _ = scale(along(heading, velocity), 1.0 / time_scale)
    error = subtract((x, y, rotate(pelvis, load(env.speed[ANGULAR_VELOCITY:]))[2] * time_scale), pace)
    # A sway that evens out over a stride costs little, and a steady drift much.
    store(env.pace_error, add_scaled(scale(load(env.pace_error), 0.92), error, 0.08))
    drift = env.pace_error[0] ** 2 + env.pace_error[1] ** 2
    airborne = ramp(length((pace[0], pace[1], 0.0)), FLIGHT_FROM, FLIGHT_FULL) if is_agile else 0.0
    pace_score = exp(-(error[0] ** 2 + error[1] ** 2) / 0.6) + exp(-drift / (0.03 + 0.04 * airborne))
    if is_agile:
        # Far behind its pace, the other terms have no slope.
        pace_score += 5.0 * (1.0 - min(sqrt(drift) / (1.0 + 0.25 * abs(pace[0])), 1.0)) - 2.0
    turn_score = exp(-(env.pace_error[2] ** 2) / 0.08)
    if is_agile:
        turn_score += 2.5 * (1.0 - min(abs(env.pace_error[2]) / 1.5, 1.0)) - 1.5

    joint_error, speed_error = 0.0, 0.0
    for muscle in SEEN_UPRIGHT:
        joint_error += (env.pose[ANGLES + muscle] - env.target_rad[muscle]) ** 2 * env.present[MUSCLE_REGION[muscle]]
        speed_error += (env.speed[SPEEDS + muscle] - env.target_speed[muscle]) ** 2 * env.present[MUSCLE_REGION[muscle]]
    tilt = subtract(unrotate(pelvis, UP), unrotate(_wanted_tilt(env, clips), UP))
    foot_error, contact_error, impact = 0.0, 0.0, 0.0
    for side, foot in enumerate(_FEET):
        if has_limb(env, LEG_L + side):
            x, y, _ = along(heading, load(env.positions[foot]))
            gap = subtract((x, y, sole_height(env, foot)), load(env.wanted_feet[side]))
            share = env.touch_n[foot] / weight_n(env)
            foot_error += dot(gap, gap)
            contact_error += env.wanted_load[side] * (1.0 if share < 0.03 else -1.0) > 0.0
            impact += max(share - (2.5 if env.skill == HOP else 1.4 + 1.6 * airborne), 0.0)
    lift = sole_height(env, FOOT_L) - sole_height(env, FOOT_R) - (env.wanted_feet[0, 2] - env.wanted_feet[1, 2])
    lift_score = exp(-lift * lift / (0.001 + 0.004 * airborne)) if env.skill != HOP else 2.5 * _hop_clearance(env)
    action_rate, effort = action_rate_and_effort(env)

    tracking = 0.2 * exp(-3.0 * joint_error) + 0.12 * exp(-foot_error / 0.03) + 0.1 * lift_score
    tracking += 0.1 * exp(-dot(tilt, tilt) / 0.025) + 0.08 * exp(-speed_error / (12.0 + 30.0 * airborne))
    tracking -= 0.1 * contact_error
    # Just after a shove, close tracking matters less than a step that saves it.
    tracking *= 1.0 if env.shoved_s > 1.0 else 0.5
    tracking *= 0.75 if env.has_steps else 1.0  # the footholds are only a guess
    if is_agile:  # a clip or a crouch can be far from any pose that it knows, where the terms above have no slope
        tracking += 0.25 * (1.0 - min(sqrt(joint_error) / 1.5 + sqrt(dot(tilt, tilt)), 1.5))
    head_error = length(subtract(along(heading, load(env.positions[HEAD])), load(env.wanted_head)))
    if (
        env.gait == LIFTING and not env.is_steered
    ):  # the hands reach the floor only from the full depth, and a haul needs its own footwork
        depth_error = abs(min(sole_height(env, FOOT_L), sole_height(env, FOOT_R)) - env.wanted_feet[0, 2])
        posture = 1.0 - min(head_error / 0.4, 1.0) + (1.0 - env.stepping) * (1.0 - min(depth_error / 0.25, 1.0))
        tracking += (0.25 if env.haul_n > 0.0 else 0.5) * posture - 0.15
        if env.haul_n > 0.0 and env.pace[0] < -0.2:
            # It is the load that must move, or circling it would do.
            tracking += 0.5 * (1.0 - min(abs(env.pace_error[0] / env.pace[0]), 1.2)) - 0.4
            tracking += 0.9 * min(env.slide_speed / -env.pace[0], 0.9)
            wanted_speed = -0.8 * env.haul_speed * sin(env.haul_steer_rad)
            tracking += 0.55 - 0.9 * min(abs(env.circling_speed - wanted_speed) / 0.35, 1.3)
            tracking -= 0.4 * max(abs(env.load_bearing_rad + 0.4 * env.haul_steer_rad) - 0.25, 0.0)
    elif env.gait == FOLLOWING:
        tracking += 0.35 * (1.0 - min(head_error / 0.25, 1.0)) + 0.3 * (1.0 - min(sqrt(foot_error) / 0.45, 1.0))
        tracking += 0.45 * (1.0 - lag_share(env)) - 0.5
    elif env.running and 0.0 < env.going_s < STARTING_S:  # a player sees the answer to the stick in the hips
        way = load(env.command)[0], load(env.command)[1], 0.0
        tracking += 0.8 * ramp(dot(load(env.speed), way) / (length(way) + 0.01), -0.1, 0.35)
    penalties = 0.06 * min(impact, 3.0) + 0.008 * action_rate + 0.02 * effort
    penalties += (0.15 if env.gait == WALKING else 0.7 - 0.45 * airborne) * min(_slip(env), 2.0)
    penalties += 0.3 * min(_leg_collision(env), 1.0) if env.skill != HOP else 0.0
    penalties += _missteps(env) if env.has_steps else 0.0
    pace_score *= 2.0 if env.skill == HOP else 1.0
    alive = 0.3 if env.gait == WALKING else 0.45
    return max(alive + tracking + 0.14 * pace_score + 0.12 * turn_score - penalties, 0.0)


@kernel
def _hop_clearance(env: Record) -> float:
    """How well the one foot clears the ground in the flight phase. Without this reward, the policy only shuffles."""
    side = 0 if has_limb(env, LEG_L) else 1
    x, y, _ = add_scaled(load(env.pose), load(env.positions[_FEET[side]]), env.size)
    clearance_m = (env.pose[2] - ground_m(env, x, y)) / env.size + sole_height(env, _FEET[side])
    return ramp(clearance_m, 0.0, 0.06) if env.wanted_load[side] < 0.0 else 0.5


@kernel
def _is_up(env: Record) -> bool:
    lowest = min(sole_height(env, FOOT_L) * has_limb(env, LEG_L), sole_height(env, FOOT_R) * has_limb(env, LEG_L + 1))
    is_sane = length(load(env.speed)) < 10.0
    tilt, hip_m = FALLEN_TILT, FALLEN_HIP_M
    if env.gait == FOLLOWING or (env.gait == LIFTING and not env.is_steered):
        tilt, hip_m = STOOPED_TILT, min(STOOPED_HIP_M, -min(env.wanted_feet[0, 2], env.wanted_feet[1, 2]) - SUNKEN_M)
    return is_sane and lowest < -hip_m and rotate(load_quaternion(env.pose[ROTATION:]), UP)[2] > tilt


@kernel
def _is_stuck(env: Record) -> bool:
    """Without this, the safest way with stairs or a load is to mark time."""
    if env.haul_n > 0.0:
        return bool(abs(env.load_bearing_rad) > 1.2 or (env.is_hauling and env.slide_speed < 0.06))
    return bool(env.has_steps and env.shoved_s > 1.5 and env.pace[0] > 0.3 and env.pace_error[0] < -0.72 * env.pace[0])


@kernel
def _missteps(env: Record) -> float:
    """The penalty for a toe against a riser, and for weight on a foot that hangs off its step."""
    penalty = 0.0
    for side, foot in enumerate(_FEET):
        x, y, z = load(env.soles_world[side, 1])
        is_stubbed = max(ground_m(env, x - 0.015, y), ground_m(env, x + 0.015, y)) > z + 0.025
        load_share = min(2.0 * env.touch_n[foot] / weight_n(env), 1.0)
        penalty += 0.12 * is_stubbed + 0.25 * load_share * min(foot_support(env, side), 1.0)
    return penalty


@kernel
def _slip(env: Record) -> float:
    """How fast loaded feet slide. A foot that rolls over its heel or its toe does not."""
    slip = 0.0
    for side, foot in enumerate(_FEET):
        slowest = 10.0
        for end, ahead_m in enumerate((HEEL_M, TOE_M)):
            point = add(load(env.positions[foot]), axis_of(env, foot, (ahead_m, 0.0, -ANKLE_HEIGHT_M)))
            point_world = add_scaled(load(env.pose), point, env.size)
            x, y, _ = subtract(point_world, load(env.soles_world[side, end]))
            slowest = min(slowest, sqrt(x * x + y * y) / DECISION_S)
            store(env.soles_world[side, end], point_world)
        slip += slowest * min(5.0 * env.touch_n[foot] / weight_n(env), 1.0)
    return slip


@kernel
def _leg_collision(env: Record) -> float:
    """How deeply the lower legs overlap, which is what trips a crossing step."""
    depth = 0.0
    for left in _lower_leg_points(env, FOOT_L):
        for right in _lower_leg_points(env, FOOT_R):
            depth += max(1.0 - length(subtract(left, right)) / LEG_WIDTH_M, 0.0)
    return 3.0 * depth


@kernel
def _lower_leg_points(env: Record, foot: int) -> tuple[Vector, Vector, Vector, Vector, Vector]:
    knee, ankle = load(env.positions[foot - 1]), load(env.positions[foot])
    shin, toe = subtract(ankle, knee), add(ankle, axis_of(env, foot, (0.13, 0.0, -0.04)))
    return knee, add_scaled(knee, shin, 0.33), add_scaled(knee, shin, 0.67), ankle, toe


@kernel
def _pose_reference(env: Record, clips: Array) -> None:
    pose_regions(env, _wanted_tilt(env, clips), env.target_rad, 0 if env.gait >= FOLLOWING else FIRST_LEG_MUSCLE)
    store(env.wanted_head, load(env.positions[HEAD]))
    for side, foot in enumerate(_FEET):
        store(env.wanted_feet[side], (env.positions[foot, 0], env.positions[foot, 1], sole_height(env, foot)))
        phase, load_ = (env.gait_phase + 0.5 * side) % 1.0, 1.0 if env.stepping == 0.0 else 0.0
        if env.frame != NO_CLIP:
            clearance = clips[env.frame].height_m + sole_height(env, foot)
            load_ = 0.0 if env.clip_weight < 1.0 else -1.0 if clearance > 0.04 else 1.0 if clearance < 0.008 else 0.0
        elif env.stepping == 1.0 and env.skill == HOP:
            load_ = 1.0 if 0.05 < env.gait_phase < 0.5 else -1.0 if 0.68 < env.gait_phase < 0.9 else 0.0
        elif env.stepping == 1.0:
            stance = stance_share(env)
            load_ = 1.0 if 0.04 < phase < stance - 0.06 else -1.0 if stance + 0.05 < phase < 0.94 else 0.0
        env.wanted_load[side] = load_


@kernel
def _wanted_pace(env: Record, clips: Array) -> Vector:
    if env.frame == NO_CLIP:
        return env.pace[0], env.pace[1], env.pace[2] * sqrt(env.size)
    if env.gait == FOLLOWING:
        (ahead, left, turn), root_size = load(env.target_velocity_heading), sqrt(env.size)
        return ahead / root_size, left / root_size, turn * root_size
    return scale(load(clips[env.frame].pace), smooth(env.clip_weight) * env.clip_rate * sqrt(env.size))


@kernel
def _wanted_tilt(env: Record, clips: Array) -> Quaternion:
    if env.gait == LIFTING:
        return turn_about(LEFTWARD, env.stoop * FULL_TILT_RAD)
    return load_quaternion(clips[env.frame].tilt) if env.frame != NO_CLIP and env.clip_weight > 0.5 else IDENTITY


@kernel
def _reset(env: Record, clips: Array) -> None:
    sample_episode(env, clips)
    reset_episode(env, uniform(env, 0.5, 1.0) * EPISODE_S)
    env.unseen_s = -1.0  # so that the targets jump to where the episode starts
    advance_commands(env, clips)
    advance_commands(env, clips)
    env.unseen_s = 0.0
    # Some episodes start with as much noise as the get-up policy leaves behind.
    reset_noise = 1.0 if env.stepping == 0.0 and env.frame == NO_CLIP and chance(env, 0.3) else 0.1
    for muscle in range(MUSCLE_COUNT):
        env.pose[ANGLES + muscle] = env.target_rad[muscle] + reset_noise * uniform(env, -0.12, 0.2)
        env.speed[SPEEDS + muscle] = env.target_speed[muscle] + reset_noise * uniform(env, -1.0, 1.0)
    tilt = compose(
        turn_about(LEFTWARD, reset_noise * uniform(env, -0.05, 0.25)),
        turn_about(FORWARD, reset_noise * uniform(env, -0.06, 0.06)),
    )
    if env.skill == HOP:
        tilt = compose(turn_about(FORWARD, uniform(env, 0.0, 0.05) * (1 if has_limb(env, LEG_L) else -1)), tilt)
    x, y, heading_rad = sample_start(env)
    start_steering(env, heading_rad)
    if env.gait == LIFTING:
        place_load(env, x, y, heading_rad)
    yaw = turn_about(UP, heading_rad)
    pelvis, pace = compose(yaw, compose(tilt, _wanted_tilt(env, clips))), _wanted_pace(env, clips)
    env.pose[3], env.pose[4], env.pose[5], env.pose[6] = pelvis
    velocity = (pace[0] + reset_noise * uniform(env, -0.3, 0.3), pace[1] + reset_noise * uniform(env, -0.2, 0.2), 0.0)
    store(env.speed, rotate(yaw, scale(velocity, sqrt(env.size))))
    store(env.speed[ANGULAR_VELOCITY:], ZERO)
    store(env.pace_error, ZERO)
    pose_regions(env, pelvis, env.pose[ANGLES:], FIRST_LEG_MUSCLE)
    z = -10.0
    for side, foot in enumerate(_FEET):
        if has_limb(env, LEG_L + side):
            under = ground_m(env, x + env.size * env.positions[foot, 0], y + env.size * env.positions[foot, 1])
            z = max(z, under - env.size * sole_height(env, foot))
    store(env.pose, (x, y, z + 0.002 + 0.4 * env.bump_m + 0.1 * abs(env.slope)))


@kernel
def _observe_privileged(env: Record, clips: Array, privileged: Array) -> None:
    store(privileged, _wanted_pace(env, clips))
    store(privileged[3:], load(env.pace_error))
    coming_ns = scale(load(env.push_n), max(env.shove_left_s, 0.0) / env.mass_scale)
    privileged[6], privileged[7], _ = along(heading_of(load_quaternion(env.pose[ROTATION:])), coming_ns)
    privileged[8] = env.shove_share * env.shove_level_ns * exp(-max(env.shove_wait_s, 0.0))
    privileged[9], privileged[10] = env.frame != NO_CLIP, min(env.shoved_s, RECOVERY_S)
    privileged[11], privileged[12] = (
        min(env.touch_n[FOOT_L] / weight_n(env), 2.0),
        min(env.touch_n[FOOT_R] / weight_n(env), 2.0),
    )


TASK = Task(env_dtype(*command_sampler.FIELDS, *_FIELDS), PRIVILEGED, True, advance_commands_all, evaluate_all)
