"""Maps a checkpoint's settings and environments to today's names, so that a run from an earlier release resumes."""

import dataclasses
from typing import Any

from numpy.typing import NDArray

from lodur.training.envs.rollout import EnvBatch
from lodur.training.learning.settings import Settings

# The key under which a checkpoint stores each setting whose name differs.
_SETTING_KEYS = {
    "envs": "pupils",
    "mujoco_envs": "mujoco_pupils",
    "target_kl": "drift",
    "horizon": "decisions",
    "gae_lambda": "smoothing",
    "clip_range": "clip",
    "critic_learning_rate": "critic_rate",
}

# The earlier name of each field of an environment that has been renamed.
_EARLIER_FIELDS = {
    "mass_scale": "heft",
    "rng_state": "dice",
    "policy_steps": "schooling",
    "episode_left_s": "left_s",
    "reference_rad": "asked_rad",
    "reference_strength": "asked_strength",
    "move_chance": "restlessness",
    "command": "order",
    "command_left_s": "order_left_s",
    "pace_error": "behind",
    "success_rate": "successes",
}

# The first release stored only a digest of its environments' fields, which were these. `#` marks an integer, and each
# `:` a dimension.
_COMMON = """
    pose:39 speed:38 size heft limits_nm:32:2 handedness skill# age_s skill_s has_looked# unseen_s row#
    target_rad:32 target_speed:32 strength:32 action:32 correction_rad:32 carried_nm:32 drives:5:32 centre_world:3
    centre_velocity_world:3 feet_world:2:3 target_feet:2:4 travel:3 positions:16:3 rotations:16:4 present:16
    friction slope bump_m touch_n:16 torque_nm:32 push_n:3 dice# schooling# left_s asked_rad:32 asked_strength:32
    last_action:32
"""
_LOCOMOTION = """
    gait_phase stepping pace:3 limp restlessness top_speed order:3 is_going# order_left_s frame# clip_rate clip_lag
    clip_weight stance_rad:32 gesture_goal_rad:32 gesture_rad:32 gesture_speed gesture_left_s gesture_share
    shove_level_ns shove_share shove_wait_s shove_left_s shoved_s wanted_feet:2:3 wanted_load:2 behind:3
    soles_world:2:2:3
"""
_GET_UP = """
    stood_s successes
"""


def stored_settings(settings: Settings) -> dict[str, Any]:
    return {_SETTING_KEYS.get(name, name): value for name, value in dataclasses.asdict(settings).items()}


def changed_settings(stored: dict[str, Any], settings: Settings) -> list[str]:
    """The names of the settings that differ from a checkpoint's."""
    values = dataclasses.asdict(settings)
    return [name for name, value in values.items() if stored.get(_SETTING_KEYS.get(name, name), value) != value]


def first_release_fields(skill: str) -> list[tuple[Any, ...]]:
    fields = []
    for word in (_COMMON + (_GET_UP if skill == "rise" else _LOCOMOTION)).split():
        name, *shape = word.split(":")
        fields.append((name.removesuffix("#"), "<i8" if name.endswith("#") else "<f8", tuple(map(int, shape))))
    return fields


def restored_batch(fresh: EnvBatch, stored: NDArray[Any], observations: NDArray[Any] | None) -> EnvBatch:
    """Copies stored environments into new ones, field by field.

    If a field has been added or reshaped since, they keep their build and their curriculum, and start new episodes.
    """
    envs, is_whole = fresh.envs.copy(), True
    stored_fields = stored.dtype.names or ()
    for name in envs.dtype.names or ():
        source = name if name in stored_fields else _EARLIER_FIELDS.get(name)
        if source in stored_fields and stored[source].shape == envs[name].shape:
            envs[name] = stored[source]
        else:
            is_whole = False
    if not is_whole:
        envs["age_s"] = 0.0  # which makes the task reset them
    return fresh._replace(envs=envs, observations=observations if is_whole else None)
