"""Collects a rollout from a batch of environments. State goes in and comes out, so any worker can take any batch."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.body.tracking.muscles import drive_muscles, take_action
from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import WORKED
from lodur.core.model.clock import STEP_S
from lodur.jit import Array, entry
from lodur.training.engines.mujoco_engine import MujocoEngine
from lodur.training.engines.simd_engine import SimdEngine
from lodur.training.envs import get_up, locomotion

Floats = NDArray[np.float32]
TASKS = (locomotion.TASK, get_up.TASK, locomotion.TASK)  # by skill
OBSERVATION_CLIP = 6.0  # in standard deviations
SUBSTEPS = (2, 2, 2, 3, 3, 3, 3, 3, 4, 9)  # each rollout draws one: time steps from 1/120 to 1/540 s


class PolicyWeights(NamedTuple):
    """A policy as plain arrays: inputs are centred, scaled and clipped, and hidden layers use SiLU."""

    mean: Floats
    scale: Floats
    layers: list[tuple[Floats, Floats]]

    def act(self, observations: Floats) -> Floats:
        values = ((observations - self.mean) * self.scale).clip(-OBSERVATION_CLIP, OBSERVATION_CLIP)
        for weight, bias in self.layers[:-1]:
            half = (values @ weight.T + bias) * np.float32(0.5)
            values = half + half * np.tanh(half)
        return np.asarray(values @ self.layers[-1][0].T + self.layers[-1][1])


class EnvBatch(NamedTuple):
    """The environments that one worker steps together."""

    skill: int
    in_mujoco: bool  # or else in the SIMD engine
    envs: NDArray[Any]
    observations: Floats | None = None  # the latest; None before the first reset


class RolloutRequest(NamedTuple):
    batch: EnvBatch
    dataset: NDArray[Any]  # reference motions, or reset states
    weights: PolicyWeights
    action_std: float
    horizon: int  # in decisions
    seed: tuple[int, ...]


class Rollout(NamedTuple):
    """Each array is (horizon, environments, ...), and `observations` has one decision more."""

    observations: Floats  # the policy's, then the privileged ones
    means: Floats
    actions: Floats
    rewards: Floats
    dones: NDArray[np.int64]  # RUNNING, TERMINATED or TRUNCATED


def collect_rollout(request: RolloutRequest) -> tuple[EnvBatch, Rollout]:
    skill, in_mujoco, envs, latest = request.batch
    task, envs, dataset = TASKS[skill], envs.copy(), request.dataset.copy()
    random = np.random.default_rng(request.seed)
    substeps = int(random.choice(SUBSTEPS))
    envs["timestep_s"] = STEP_S / substeps
    engine = MujocoEngine(envs) if in_mujoco else SimdEngine(envs, task.soles_only)
    shape, policy_inputs = (request.horizon, len(envs)), len(LAYOUTS[skill])
    observations = np.zeros((shape[0] + 1, shape[1], policy_inputs + len(task.privileged)), np.float32)
    actions = request.action_std * random.standard_normal((*shape, len(WORKED[skill])), np.float32)
    means, rewards, dones = np.zeros_like(actions), np.zeros(shape, np.float32), np.zeros(shape, np.int64)
    if latest is None:
        task.evaluate(envs, dataset, observations[0], rewards[0], dones[0])
    else:
        observations[0] = latest
    for step in range(request.horizon):
        means[step] = request.weights.act(observations[step, :, :policy_inputs])
        actions[step] += means[step]
        _apply_actions(envs, actions[step])
        engine.step(substeps)
        task.advance_commands(envs, dataset)
        _apply_actions(envs, actions[step])
        engine.step(substeps)
        task.evaluate(envs, dataset, observations[step + 1], rewards[step], dones[step])
    batch = EnvBatch(skill, in_mujoco, envs, observations[-1].copy())
    return batch, Rollout(observations, means, actions, rewards, dones)


@entry
def _apply_actions(envs: Array, actions: Array) -> None:
    for index, env in enumerate(envs):
        take_action(env, actions[index])
        drive_muscles(env, STEP_S)
