"""One environment, as a record: a tracked body, its own world, and its own random number generator."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.body import Rig
from lodur.body.tracking import record
from lodur.core.model.anatomy import HAND_L, HAND_R, LIMB_ROOT, MUSCLE_COUNT, MUSCLE_REGION, REFERENCE_MASS_KG
from lodur.core.model.clock import STEP_S
from lodur.core.model.targets import CLIMBING, LIFTING, WALKING
from lodur.core.state.records import PARAMETERS
from lodur.jit import Record, kernel
from lodur.training.engines import state

DECISION_S = record.STEPS_PER_DECISION * STEP_S
RUNNING, TERMINATED, TRUNCATED = range(3)  # how a decision left the episode
STAND_RAD, STAND_STRENGTH = (np.array(PARAMETERS[name].default) for name in ("stand_rad", "stand_strength"))
HEAVIEST_LOAD_KG, CARRIER_SHARE = 16.0, 0.42
_PRIME = 2**31 - 1

_FIELDS = [
    ("rng_state", "i8"),
    ("policy_steps", "i8"),  # steps that the policy has been trained for, in this run and those before
    ("gait", "i8"),  # whose expert is trained, in `GAITS`
    ("can_be_bumpy", "i8"),  # its engine has bumps
    ("episode_left_s", "f8"),
    ("reference_rad", "f8", (MUSCLE_COUNT,)),  # what the behaviours would hand to the body
    ("reference_strength", "f8", (MUSCLE_COUNT,)),
    ("last_action", "f8", (MUSCLE_COUNT,)),
]


class Task(NamedTuple):
    """What a skill is trained on. Its two entries take a batch of environments, and then the task's dataset."""

    dtype: np.dtype[Any]  # of one environment
    privileged: tuple[str, ...]  # the observations that only the critic sees
    soles_only: bool  # only the feet touch the ground
    advance_commands: Callable[..., None]  # moves the targets on by a step
    evaluate: Callable[..., None]  # does that too, then observes, rewards, and resets the episodes that are done


def env_dtype(*fields: Any) -> np.dtype[Any]:
    every = [*record.FIELDS, *state.PARAMETER_FIELDS, *state.OUTPUT_FIELDS, *state.INPUT_FIELDS, *_FIELDS, *fields]
    return np.dtype((np.record, list({field[0]: field for field in every}.values())))


def make_envs(task: Task, skill: int, gait: int, count: int, seed: int, is_bumpy: bool) -> NDArray[Any]:
    """Environments with a randomised build and ground, which each keeps for the whole run."""
    random, envs = np.random.default_rng(seed), np.zeros(count, task.dtype)

    def sometimes(share: float, values: Any, otherwise: Any) -> Any:
        return np.where(random.random(count) < share, values, otherwise)

    size = envs["size"] = sometimes(0.35, random.uniform(0.6, 1.25, count), random.normal(1.0, 0.04, count))
    mass_scale = envs["mass_scale"] = size**2.5 * sometimes(0.4, random.uniform(0.7, 1.6, count), 1.0)
    envs["limits_nm"] = np.multiply.outer(size * mass_scale, [joint.torque_nm for joint in Rig().joints])
    envs["friction"] = random.uniform(0.6, 1.1, count)
    envs["slope"] = sometimes(0.25, random.uniform(-0.12, 0.12, count), 0.0)
    envs["can_be_bumpy"] = is_bumpy
    envs["present"], envs["skill"], envs["rng_state"] = 1.0, skill, random.integers(1, _PRIME, count)
    side = random.integers(2, size=count)
    for index, limb in enumerate(side + 2 if skill == record.HOP else sometimes(0.1, side, -1)):
        if limb >= 0:
            envs["present"][index, LIMB_ROOT[limb] : LIMB_ROOT[limb] + 3] = 1e-6
    envs["gait"] = gait
    if gait != WALKING:
        envs["extra_gravity"] = sometimes(0.1, random.uniform(-0.5, 0.5, count), 0.0)
        load_kg = sometimes(0.1, random.uniform(0.0, HEAVIEST_LOAD_KG, count), 0.0)
        shares = np.full((count, 2), 0.5)
        if gait == LIFTING:  # its loads reach three tenths of its weight, and some hang from one hand
            load_kg = sometimes(CARRIER_SHARE, random.uniform(0.06, 0.32, count) * REFERENCE_MASS_KG, 0.0)
            shares = np.where(random.random((count, 1)) < 0.2, 0.6 * np.eye(2)[side], shares)
        envs["present"][:, [HAND_L, HAND_R]] *= 1.0 + shares * load_kg[:, None] / Rig().segments[HAND_L].mass_kg
    if gait == CLIMBING or skill == record.RISE:  # each episode has its own ground
        envs["slope"] = 0.0
    elif gait == LIFTING:
        envs["slope"][load_kg > 0.0] = 0.0
    return envs


@kernel
def uniform(env: Record, low: float, high: float) -> float:
    """A random number from the environment's own Lehmer generator."""
    env.rng_state = env.rng_state * 48271 % _PRIME
    return low + (high - low) * float(env.rng_state) / _PRIME


@kernel
def chance(env: Record, share: float) -> bool:
    return uniform(env, 0.0, 1.0) < share


@kernel
def is_carrier(env: Record) -> bool:
    return bool(max(env.present[HAND_L], env.present[HAND_R]) > 1.0)


@kernel
def weight_n(env: Record) -> float:
    return 9.81 * REFERENCE_MASS_KG * float(env.mass_scale * (1.0 + env.extra_gravity))


@kernel
def reset_episode(env: Record, seconds: float) -> None:
    """The part of a reset that every task shares."""
    env.episode_left_s, env.unseen_s = seconds, 0.0
    env.handedness = 1.0 if chance(env, 0.5) else -1.0
    for muscle in range(MUSCLE_COUNT):
        env.action[muscle] = env.last_action[muscle] = env.correction_rad[muscle] = env.torque_nm[muscle] = 0.0
        if env.present[MUSCLE_REGION[muscle]] < 0.5:
            env.reference_strength[muscle] = 0.0
    env.push_n[0] = env.push_n[1] = env.hand_pull_n[0] = env.hand_pull_n[1] = 0.0


@kernel
def action_rate_and_effort(env: Record) -> tuple[float, float]:
    """The summed squares of the actions' change, and of each torque as a share of its limit."""
    action_rate, effort = 0.0, 0.0
    for muscle in range(MUSCLE_COUNT):
        action_rate += (env.action[muscle] - env.last_action[muscle]) ** 2
        effort += (env.torque_nm[muscle] / max(env.limits_nm[muscle, 0], env.limits_nm[muscle, 1])) ** 2
        env.last_action[muscle] = env.action[muscle]
    return action_rate, effort
