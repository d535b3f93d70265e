"""Samples the locomotion task's commands and disturbances: gaits, clips, gestures and shoves."""

from math import atan2, cos, pi, radians, sin, sqrt, tau

import numpy as np

from lodur.body.tracking.muscles import take_targets
from lodur.body.tracking.record import HOP, ROTATION
from lodur.body.tracking.skeleton import along, heading_of
from lodur.core.behaviour import footholds, gait, root_motion, stoop, style
from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    approach,
    clamp,
    length,
    load,
    load_quaternion,
    scale,
    smooth,
    store,
    wrapped,
    yawed,
)
from lodur.core.model.anatomy import (
    ANKLE_FLEX,
    ANKLE_ROLL,
    FLEX,
    HAND_L,
    HAND_R,
    HIGHEST_RAD,
    HINGE,
    LEG_L,
    LIMB_MUSCLE,
    LOWEST_RAD,
    MUSCLE_COUNT,
    MUSCLES_PER_LIMB,
    OUT,
    TWIST,
)
from lodur.core.model.clock import STEP_S
from lodur.core.model.targets import CLIMBING, FOLLOWING, LIFTING, RUNNING, WALKING
from lodur.core.state.records import PARAMETERS
from lodur.jit import Array, Record, kernel
from lodur.training.envs import clip_player, labour, terrain
from lodur.training.envs.clip_player import NO_CLIP
from lodur.training.envs.env import STAND_RAD, STAND_STRENGTH, chance, uniform

FIELDS = [
    *gait.STATE,
    *terrain.FIELDS,
    *clip_player.FIELDS,
    *labour.FIELDS,
    ("move_chance", "f8"),  # the chance that a command is to move
    ("top_speed", "f8"),
    ("command", "f8", (3,)),
    ("is_going", "i8"),
    ("is_steered", "i8"),  # its command is then a velocity in the world and a facing, as from a stick
    ("crouch_goal", "f8"),
    ("crouch", "f8"),
    ("command_left_s", "f8"),
    ("going_s", "f8"),  # since it set off from a standstill
    ("stance_rad", "f8", (MUSCLE_COUNT,)),  # added to standing for a whole episode
    ("gesture_goal_rad", "f8", (MUSCLE_COUNT,)),
    ("gesture_rad", "f8", (MUSCLE_COUNT,)),
    ("gesture_speed", "f8"),
    ("gesture_left_s", "f8"),
    ("gesture_share", "f8"),
    ("shove_level_ns", "f8"),  # the curriculum: it grows with each shove, and drops after a fall
    ("shove_share", "f8"),
    ("shove_wait_s", "f8"),
    ("shove_left_s", "f8"),
    ("shoved_s", "f8"),  # since the last shove
    ("pull_n", "f8", (3,)),  # a steady force, for a whole episode
    ("is_pulled_by_hand", "i8"),  # or else by the chest
]
SEASONED_STEPS = 5_000_000  # a run that builds on this many starts its curricula part of the way up
CLIP_SHARE = 0.25  # of the walk's episodes
SHOVE_RANGE_NS, SHOVE_GAIN_NS, SHOVE_LOSS_NS, RECOVERY_S = (40.0, 170.0), 6.0, 14.0, 2.5
STRONGEST_PULL_N = 300.0
_GESTURES = np.array([PARAMETERS[f"{name}_rad"].default for name in ("startle", "brace", "clutch", "recoil", "strain")])
_STAGGER_RAD, STARTLED_AFTER_S = np.array(PARAMETERS["stagger_rad"].default), 0.1
_TARGET_SPEED = float(np.array(PARAMETERS["target_speed"].default))
_TRUNK_SWAY_RAD = np.radians([10, 10, 12, 8, 30, 60, 30, 15])
_ARM_SWEEP_RAD = np.radians([(-30, 130), (0, 60), (-30, 60), (0, 120)])


@kernel
def sample_episode(env: Record, clips: Array) -> None:
    last_frame = env.frame
    env.frame, env.clip_weight, env.clip_lag, env.limp, env.top_speed = NO_CLIP, 0.0, 0.0, 0.0, gait.FASTEST
    env.move_chance = 0.05 if chance(env, 0.4 if env.skill != HOP else 0.1) else 0.85
    if env.age_s == 0.0 and env.policy_steps > SEASONED_STEPS:
        env.terrain_level, env.shove_level_ns = max(env.terrain_level, 0.6), max(env.shove_level_ns, 110.0)
    terrain.sample_terrain(env)
    env.is_steered, env.crouch, env.running = env.gait != WALKING, 0.0, env.gait == RUNNING
    footholds.forget_footholds(env)
    weak_share = 0.0 if env.skill == HOP else 0.2 if env.gait == WALKING else 0.07
    strength = uniform(env, 0.45, 1.0) if chance(env, weak_share) else uniform(env, 0.9, 1.1)
    for muscle in range(MUSCLE_COUNT):
        env.reference_strength[muscle] = STAND_STRENGTH[muscle] * min(strength, 1.0)
        env.gesture_rad[muscle] = env.gesture_goal_rad[muscle] = env.stance_rad[muscle] = 0.0
    env.top_speed *= min(strength, 1.0)
    env.gesture_share, env.gesture_left_s = (0.7 if chance(env, 0.5) else 0.0), uniform(env, 0.0, 1.0)
    env.shove_share = min(strength, 1.0) * (1.0 if env.move_chance < 0.5 else 0.7) * chance(env, 0.75)
    env.shove_level_ns = clamp(env.shove_level_ns, SHOVE_RANGE_NS[0], SHOVE_RANGE_NS[1])
    env.shove_wait_s, env.shove_left_s, env.shoved_s = uniform(env, 0.7, 2.5), 0.0, RECOVERY_S
    env.extra_cadence, env.is_following_root, env.climbing = 0.0, 0, env.gait == CLIMBING
    env.speed_trim = uniform(env, 0.0, gait.MOST_TRIM) if env.running and chance(env, 0.3) else 0.0
    env.follows_clip, env.going_s = env.gait == FOLLOWING, 1.0
    store(env.pull_n, ZERO)
    store(env.root_lag_world, ZERO)
    if env.skill == HOP:
        env.shove_share *= 0.5
    elif env.gait == FOLLOWING:
        _sample_clip_episode(env, clips, last_frame)
    elif env.gait == LIFTING:
        labour.sample_labour(env)
    elif env.gait != WALKING:
        _sample_steered_episode(env, strength)
    elif len(clips) and chance(env, CLIP_SHARE):
        _sample_clip_episode(env, clips, NO_CLIP)
    elif env.move_chance < 0.5 and chance(env, 0.4):
        _sample_stance(env)
    elif chance(env, 0.25):
        _sample_leg_injury(env)
    _sample_command(env)
    is_under_way = env.is_going and (env.gait != LIFTING or env.is_steered) and chance(env, 0.5)
    env.gait_phase, env.stepping = uniform(env, 0.0, 1.0), 1.0 if is_under_way else 0.0
    store(env.pace, load(env.command) if is_under_way else ZERO)
    if env.is_steered:
        speed = min(length((env.pace[0], env.pace[1], 0.0)), _top_speed(env))
        store(env.pace, (min(speed, uniform(env, 0.6, 1.5)) if env.has_terrain else speed, 0.0, 0.0))


@kernel
def _sample_steered_episode(env: Record, strength: float) -> None:
    env.move_chance, env.gesture_share = 0.8 if env.running else 0.9, 0.4 * env.gesture_share
    env.shove_share *= (0.3 if env.has_terrain else 0.6) * chance(env, 0.5)
    if chance(env, 0.25 if env.has_terrain else 0.07):
        _sample_leg_injury(env)
    elif env.running and chance(env, 0.1):
        toward, newtons = uniform(env, 0.0, tau), uniform(env, 0.1, 1.0) * env.terrain_level * STRONGEST_PULL_N
        store(env.pull_n, scale((cos(toward), sin(toward), 0.0), newtons * env.mass_scale))
        env.top_speed, env.shove_share = 0.8, 0.0
        env.is_pulled_by_hand = env.present[HAND_R] > 0.5 and chance(env, 0.5)
    elif env.running and strength > 0.9 and env.present[HAND_L] < 5.0:
        env.top_speed = gait.FLIGHT_FULL + min(1.3 * env.terrain_level, 1.0) * (gait.FASTEST_RUN - gait.FLIGHT_FULL)
    if env.running and chance(env, 0.15):
        _sample_style(env)
    if env.present[HAND_L] > 1.0 and chance(env, 0.6):  # it carries its load in front
        for arm in range(2):
            env.stance_rad[LIMB_MUSCLE[arm] + FLEX], env.stance_rad[LIMB_MUSCLE[arm] + HINGE] = 0.15, 1.0


@kernel
def _sample_style(env: Record) -> None:
    env.extra_cadence, env.top_speed = uniform(env, *style.CADENCE_RANGE) - 1.0, min(env.top_speed, 1.4)
    env.limp = uniform(env, -1.0, 1.0) if chance(env, 0.3) else env.limp
    stoop, unsteadiness = uniform(env, 0.0, 1.0) * chance(env, 0.6), uniform(env, 0.0, 1.0) * chance(env, 0.6)
    for muscle in range(MUSCLE_COUNT):
        env.stance_rad[muscle] = stoop * style.STOOP_RAD[muscle] + unsteadiness * style.UNSTEADY_RAD[muscle]
    style.slacken_ankles(env.reference_strength, unsteadiness)


@kernel
def start_steering(env: Record, heading_rad: float) -> None:
    """Makes an episode's first command relative to the way that the body faces."""
    if env.is_steered:
        x, y, _ = yawed(load(env.command), heading_rad)
        store(env.command, (x, y, env.command[2] + heading_rad))


@kernel
def advance_commands(env: Record, clips: Array) -> None:
    env.command_left_s -= STEP_S
    if env.command_left_s <= 0.0:
        _sample_command(env)
        x, y = heading_of(load_quaternion(env.pose[ROTATION:]))
        start_steering(env, atan2(y, x))
    is_uneven = (env.has_terrain or env.slope) and (env.gait != LIFTING or env.is_steered)
    if env.skill != HOP and env.frame == NO_CLIP and env.unseen_s >= 0.0 and is_uneven:
        terrain.follow_ground(env)
    pace = load(env.command)
    if env.is_steered:
        pace = _steer(env) if env.unseen_s >= 0.0 else load(env.pace)
    gait.advance_gait(env, pace, env.is_going != 0, env.skill == HOP, env.is_steered != 0)
    env.going_s = env.going_s + STEP_S if env.stepping > 0.0 else 0.0
    env.crouch = approach(env.crouch, env.crouch_goal, STEP_S / footholds.CROUCHING_S)
    for muscle in range(MUSCLE_COUNT):
        env.reference_rad[muscle] = STAND_RAD[muscle] + env.stance_rad[muscle]
    if env.skill == HOP:
        gait.add_hop(env, env.reference_rad)
    elif env.stepping > 0.0:
        gait.add_walk(env, env.reference_rad)
    if env.crouch > 0.0:
        footholds.add_crouch(env.reference_rad, smooth(env.crouch))
    if env.is_uneven:
        footholds.add_footholds(env, env.reference_rad, 1.0)
    if env.gait == LIFTING:
        labour.advance_labour(env)
    if env.frame != NO_CLIP:
        clip_player.play_clip(env, clips)
    env.gesture_left_s -= STEP_S
    if env.gesture_left_s <= 0.0:
        _sample_gesture(env)
    most_rad = _TARGET_SPEED * (root_motion.CLIP_HASTE if env.follows_clip else 1.0) * STEP_S
    for muscle in range(MUSCLE_COUNT):
        env.gesture_rad[muscle] += (env.gesture_goal_rad[muscle] - env.gesture_rad[muscle]) * env.gesture_speed * STEP_S
        wanted = clamp(env.reference_rad[muscle] + env.gesture_rad[muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        env.reference_rad[muscle] = (
            approach(env.target_rad[muscle], wanted, most_rad) if env.unseen_s >= 0.0 else wanted
        )
    take_targets(env, env.reference_rad, env.reference_strength, STEP_S)
    store(env.target_velocity_heading, gait.velocity_heading(env))
    env.has_target_velocity = env.frame == NO_CLIP or env.gait == FOLLOWING
    env.target_tilt[0], env.target_tilt[1] = -sin(env.stoop * stoop.FULL_TILT_RAD), 0.0
    if env.gait == FOLLOWING:
        clip_player.follow_root(env, clips[env.frame])
    _shove(env)


@kernel
def lower_shove_level(env: Record) -> None:
    if env.shoved_s < RECOVERY_S and not env.has_terrain:
        env.shove_level_ns -= SHOVE_LOSS_NS + SHOVE_GAIN_NS


@kernel
def _sample_clip_episode(env: Record, clips: Array, last_frame: int) -> None:
    clip_player.sample_clip(env, clips, last_frame)
    env.move_chance, env.is_steered = 0.0, 0
    env.shove_share *= 0.5
    env.gesture_share *= 0.4
    for muscle in range(MUSCLE_COUNT):
        env.reference_strength[muscle] = STAND_STRENGTH[muscle]
    if env.gait == FOLLOWING:
        speed = abs(clips[env.frame].pace[0])
        env.shove_share *= chance(env, 0.5)
        if speed < gait.FASTEST and chance(env, 0.12):
            _sample_leg_injury(env)


@kernel
def _sample_stance(env: Record) -> None:
    """An idle stance with the feet apart and the knees bent, as in many games."""
    env.move_chance, env.shove_share, env.gesture_share = 0.0, 0.4 * env.shove_share, 0.5 * env.gesture_share
    width, crouch, stagger = uniform(env, 0.0, 18.0), uniform(env, 0.0, 55.0), uniform(env, -6.0, 6.0)
    for side in range(2):
        stance, ahead = env.stance_rad[LIMB_MUSCLE[LEG_L + side] :], stagger * (1 - 2 * side)
        stance[FLEX], stance[HINGE] = radians(0.62 * crouch + ahead), radians(crouch)
        stance[ANKLE_FLEX], stance[TWIST] = radians(0.36 * crouch - ahead), radians(uniform(env, -15.0, 5.0))
        stance[OUT], stance[ANKLE_ROLL] = radians(width), radians(width * uniform(env, 0.5, 1.0))


@kernel
def _sample_leg_injury(env: Record) -> None:
    side, hurt = int(chance(env, 0.5)), uniform(env, 0.2, 1.0)
    env.limp, env.top_speed = hurt * (1 - 2 * side), env.top_speed * (1.0 - 0.5 * hurt)
    env.shove_share *= 0.6
    first, last = (FLEX, TWIST) if chance(env, 0.4) else (HINGE, HINGE + 2)
    first, last = (ANKLE_FLEX, last) if first == HINGE and chance(env, 0.4) else (first, last)
    left = uniform(env, 1.0 - 0.6 * hurt, 1.0)
    for offset in range(first, last + 1):
        env.reference_strength[LIMB_MUSCLE[LEG_L + side] + offset] *= left


@kernel
def _sample_command(env: Record) -> None:
    env.command_left_s, env.is_going = uniform(env, 1.0, 5.0), chance(env, env.move_chance)
    if env.is_steered:
        _sample_stick(env)
        return
    if env.gait == LIFTING:
        labour.sample_labour_command(env)
        return
    kind, ahead, aside, turn = uniform(env, 0.0, 1.0), 0.0, 0.0, uniform(env, -1.0, 1.0) * gait.FASTEST_TURN
    if kind < 0.65:
        ahead = env.top_speed * uniform(env, 0.55 if chance(env, 0.6) else 0.1, 1.0)
        turn *= 1.0 / max(ahead, 1.0) if chance(env, 0.45) else 0.15
    elif kind < 0.78:
        ahead, turn = -uniform(env, 0.2, gait.FASTEST_BACK), 0.4 * turn
    elif kind < 0.86:
        ahead, aside, turn = uniform(env, -0.4, 0.4), uniform(env, -1.0, 1.0) * gait.FASTEST_ASIDE, 0.3 * turn
    if env.skill == HOP:
        ahead, aside, turn = max(ahead, 0.0) * gait.FASTEST_HOP / gait.FASTEST, 0.0, 0.6 * turn
    store(env.command, (ahead, aside, turn))


@kernel
def _sample_stick(env: Record) -> None:
    """A velocity and a facing, from the way that the body faces now."""
    env.crouch_goal = min(uniform(env, 0.3, 1.5), 1.0) if chance(env, 0.13 if env.running else 0.05) else 0.0
    env.crouch_goal *= env.gait != LIFTING
    speed, bearing = uniform(env, 0.15, 1.05) * min(env.top_speed, gait.FASTEST), uniform(env, -pi, pi)
    facing, kind = bearing, uniform(env, 0.0, 1.0)
    if env.has_terrain and kind < 0.9:
        facing = bearing = bearing * (0.04 if kind < 0.75 else 0.4)
        env.command_left_s *= 1.5 if env.is_going else 0.5
    elif env.has_terrain:
        facing, env.command_left_s = (bearing if chance(env, 0.5) else 0.0), uniform(env, 1.0, 3.0)
    elif kind < 0.35 and env.top_speed > gait.FASTEST:
        speed, env.crouch_goal = uniform(env, gait.FASTEST, 1.08 * env.top_speed), 0.0
        facing = bearing = bearing * (0.05 if kind < 0.13 else 0.4 if kind < 0.22 else 1.0)
        facing = uniform(env, -pi, pi) if kind > 0.31 else facing
        env.command_left_s += 1.0 if kind < 0.22 else -0.7
    else:
        facing = bearing if kind < 0.6 else 0.0 if kind < 0.9 else uniform(env, -pi, pi)
        if facing == 0.0:
            bearing, speed = uniform(env, 0.3, 1.0) * pi * (1 - 2 * chance(env, 0.5)), max(speed, 0.6)
        env.command_left_s = uniform(env, 0.2, 2.8) + 0.7 * (facing == 0.0)
    if not (env.is_going or env.has_terrain):
        env.command_left_s = uniform(env, 0.5, 2.5)
    store(env.command, (speed * cos(bearing), speed * sin(bearing), facing))


@kernel
def _steer(env: Record) -> Vector:
    heading = heading_of(load_quaternion(env.pose[ROTATION:]))
    ahead, aside, _ = along(heading, load(env.command))
    turn_rad = wrapped(env.command[2] - atan2(heading[1], heading[0]))
    if env.running:
        return gait.steered_run(env, ahead, aside, turn_rad, _top_speed(env), load(env.speed))
    if abs(wrapped(env.command[2] - atan2(env.command[1], env.command[0]))) < 0.01:
        ahead, aside = length((ahead, aside, 0.0)), 0.0  # bound the way that it faces, a walk takes no side steps
    return gait.steered_pace(ahead, aside, turn_rad, min(_top_speed(env), footholds.speed_allowed(env)))


@kernel
def _top_speed(env: Record) -> float:
    crouching = 0.55 * min(env.top_speed, gait.FASTEST)
    return float(env.top_speed + env.crouch * (crouching - env.top_speed))


@kernel
def _sample_gesture(env: Record) -> None:
    """Choose an overlay: a reflex's pose, a random pose of the trunk and arms, or a sag at the knees."""
    env.gesture_left_s, env.gesture_speed = uniform(env, 0.3, 2.5), uniform(env, 3.0, 18.0)
    goal, kind = env.gesture_goal_rad, uniform(env, 0.0, 1.0) if chance(env, env.gesture_share) else 1.0
    which, size = int(uniform(env, 0.0, len(_GESTURES))), uniform(env, 0.3, 1.3)
    for muscle in range(MUSCLE_COUNT):
        goal[muscle] = size * _GESTURES[which, muscle] if kind < 0.45 else 0.0
    if 0.35 < kind < 0.9:
        for muscle in range(len(_TRUNK_SWAY_RAD)):
            goal[muscle] += uniform(env, -1.0, 1.0) * _TRUNK_SWAY_RAD[muscle] * chance(env, 0.4)
        for arm in range(2):
            for offset in range(HINGE + 1 if chance(env, 0.7) else 0):
                goal[LIMB_MUSCLE[arm] + offset] = uniform(env, _ARM_SWEEP_RAD[offset, 0], _ARM_SWEEP_RAD[offset, 1])
    elif 0.9 <= kind < 1.0:
        env.gesture_speed = uniform(env, 1.0, 4.0)
        for first in range(LIMB_MUSCLE[LEG_L], MUSCLE_COUNT, MUSCLES_PER_LIMB):
            goal[first + FLEX], goal[first + HINGE] = size * radians(22.0), size * radians(34.0)
            goal[first + ANKLE_FLEX] = size * radians(13.0)


@kernel
def _shove(env: Record) -> None:
    env.shove_wait_s, env.shove_left_s = env.shove_wait_s - STEP_S, env.shove_left_s - STEP_S
    env.shoved_s += STEP_S
    pulling_n = env.hand_pull_n if env.is_pulled_by_hand else env.push_n
    for axis in range(2 if env.shove_left_s < STEP_S / 2 else 0):
        pulling_n[axis] += STEP_S * (env.pull_n[axis] - pulling_n[axis])  # a pull builds up over a second or so
        env.push_n[axis] *= env.pull_n[axis] != 0.0
    if env.shove_wait_s <= 0.0 and env.shove_share > 0.0:
        env.shove_wait_s, env.shove_left_s = uniform(env, 2.0, 3.0), int(uniform(env, 3.0, 11.0)) * STEP_S
        share, toward = uniform(env, 0.6, 1.0) if chance(env, 0.85) else uniform(env, 0.0, 0.6), uniform(env, 0.0, tau)
        if env.skill != HOP and chance(env, 0.5):
            # A sideways shove is the hardest, since one leg is in the other's way.
            x, y = heading_of(load_quaternion(env.pose[ROTATION:]))
            share, toward = uniform(env, 0.25, 0.8), atan2(y, x) + uniform(env, 1.1, 2.2) * (1 - 2 * chance(env, 0.5))
        impulse = env.shove_level_ns * env.shove_share * share * env.mass_scale * sqrt(env.size)
        env.push_n[0], env.push_n[1] = (
            impulse * cos(toward) / env.shove_left_s,
            impulse * sin(toward) / env.shove_left_s,
        )
        gain_ns = 0.0 if env.has_terrain else SHOVE_GAIN_NS
        env.shove_level_ns, env.shoved_s = min(env.shove_level_ns + gain_ns, SHOVE_RANGE_NS[1]), 0.0
    if abs(env.shoved_s - STARTLED_AFTER_S) < STEP_S / 2 and chance(env, 0.6):
        _startle(env)


@kernel
def _startle(env: Record) -> None:
    """Overlay the startle and stagger poses, as an unexpected shove does in play."""
    env.gesture_left_s, env.gesture_speed, size = uniform(env, 0.3, 0.8), 15.0, uniform(env, 0.3, 1.0)
    for muscle in range(MUSCLE_COUNT):
        env.gesture_goal_rad[muscle] = size * _GESTURES[0, muscle] + _STAGGER_RAD[muscle]
