"""Plays the reference motions in an environment, as a game plays an animation to a character."""

from math import atan2, sqrt

from lodur.body.tracking.record import ROTATION
from lodur.body.tracking.skeleton import heading_of
from lodur.core.behaviour import gait, root_motion
from lodur.core.maths.vectors import (
    UP,
    ZERO,
    add_scaled,
    approach,
    length,
    load,
    load_quaternion,
    scale,
    smooth,
    store,
    unrotate,
    yawed,
)
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.clock import STEP_S
from lodur.core.model.targets import FOLLOWING
from lodur.jit import Array, Record, kernel
from lodur.training.envs.env import chance, uniform
from lodur.training.envs.reference_motions import NO_MATCH

FIELDS = [
    *root_motion.STATE,
    ("frame", "i8"),  # in the table of clips, or NO_CLIP
    ("clip_rate", "f8"),
    ("clip_lag", "f8"),  # the part of a frame that has been played
    ("clip_weight", "f8"),
    ("clip_place", "f8", (3,)),  # x, y and the heading of its root
    ("clip_stride", "f8"),  # scales the root's speed alone, as in an animation whose feet slide
    ("clip_curve", "f8"),  # added to the root's turn, in rad/s
    ("has_failed_clip", "i8"),  # in the episode that has just ended
]
NO_CLIP = -1
BLEND_S, JUMPS_PER_S, RETRY_CHANCE = 0.4, 0.15, 0.5


@kernel
def sample_clip(env: Record, clips: Array, last_frame: int) -> None:
    drawn, low, high = uniform(env, 0.0, 1.0), 0, len(clips)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if clips[middle].share_before <= drawn else (low, middle)
    earlier = 60  # starting early makes for longer episodes
    if env.has_failed_clip and last_frame != NO_CLIP and chance(env, RETRY_CHANCE):
        low, earlier = last_frame, int(uniform(env, 50.0, 150.0))
    for _ in range(earlier):
        if low > 0 and clips[low - 1].frames_left > 0:
            low -= 1
    env.frame, env.clip_rate = low, uniform(env, 0.85, 1.15) / sqrt(env.size)
    env.clip_weight = 0.0 if chance(env, 0.25) else 1.0
    env.clip_stride, env.clip_curve = 1.0, 0.0
    if env.gait == FOLLOWING:
        env.clip_rate = uniform(env, 0.88, 1.06) / sqrt(env.size)
        env.clip_weight = max(env.clip_weight, 1.0 if abs(clips[low].pace[0]) > gait.FASTEST else 0.0)
        env.clip_stride = uniform(env, 0.85, 1.12) if chance(env, 0.3) else 1.0
        env.clip_curve = uniform(env, -0.6, 0.6) if chance(env, 0.3) else 0.0


@kernel
def play_clip(env: Record, clips: Array) -> None:
    """Blend the clip's next pose into the reference."""
    env.clip_lag += env.clip_rate
    while env.clip_lag >= 1.0 and clips[env.frame].frames_left > 1:
        env.frame, env.clip_lag = env.frame + 1, env.clip_lag - 1.0
    now = clips[env.frame]
    if now.match != NO_MATCH and env.unseen_s >= 0.0 and (now.frames_left <= 6 or chance(env, JUMPS_PER_S * STEP_S)):
        env.frame = now.match
        for muscle in range(MUSCLE_COUNT):  # the gesture fades, and so hides the seam
            env.gesture_rad[muscle] += smooth(env.clip_weight) * (now.angles[muscle] - clips[env.frame].angles[muscle])
    if clips[env.frame].frames_left <= 3:
        env.episode_left_s = 0.0
    env.clip_weight = approach(env.clip_weight, 1.0, STEP_S / BLEND_S)
    early, late = clips[env.frame].angles, clips[env.frame + min(clips[env.frame].frames_left, 1)].angles
    for muscle in range(MUSCLE_COUNT):
        angle = early[muscle] + min(env.clip_lag, 1.0) * (late[muscle] - early[muscle])
        env.reference_rad[muscle] += smooth(env.clip_weight) * (angle - env.reference_rad[muscle])
    if env.gait == FOLLOWING and env.limp != 0.0:
        gait.add_limp_to_clip(env, env.reference_rad, smooth(env.clip_weight))


@kernel
def follow_root(env: Record, frame: Record) -> None:
    """Set the pelvis's wanted velocity and tilt."""
    ahead, left, turn = scale(load(frame.pace), env.clip_rate)
    ahead, left, speed = env.clip_stride * ahead, env.clip_stride * left, length((ahead, left, 0.0))
    turn += env.clip_curve * min(speed, 1.0, 2.0 / max(speed, 1.0))
    velocity = ahead * env.size, left * env.size, turn
    if env.unseen_s >= 0.0:  # the body has been placed
        x, y, _ = yawed((ahead, left, 0.0), env.clip_place[2])
        store(env.clip_place, add_scaled(load(env.clip_place), (x, y, turn), STEP_S * smooth(env.clip_weight)))
        x, y = heading_of(load_quaternion(env.pose[ROTATION:]))
        root_motion.follow_root(env, load(env.clip_place), load(env.pose), atan2(y, x), ZERO)
        velocity = load(env.root_velocity_heading)
    store(env.target_velocity_heading, scale(velocity, smooth(env.clip_weight)))
    up = unrotate(load_quaternion(frame.tilt), UP)
    env.target_tilt[0], env.target_tilt[1], _ = scale(up, smooth(env.clip_weight))


@kernel
def lag_share(env: Record) -> float:
    """How far the pelvis is off the clip's path, 0..1."""
    return length(load(env.root_lag_world)) / float(root_motion.LONGEST_LAG_M * env.size)
