"""Proximal policy optimisation for the tracker: rollout, advantages, update."""

import copy
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import RISE, WORKED
from lodur.core.model.anatomy import MUSCLES
from lodur.core.model.targets import CLIMBING, LIFTING
from lodur.core.model.targets import RUNNING as RUNNING_GAIT
from lodur.training.envs.env import DECISION_S, RUNNING, TERMINATED, TRUNCATED, make_envs
from lodur.training.envs.get_up import FIRST_STAGE_STEPS
from lodur.training.envs.rollout import TASKS, EnvBatch, PolicyWeights, Rollout, RolloutRequest, collect_rollout
from lodur.training.learning.network import Halves, Network
from lodur.training.learning.settings import TRAINABLE, Settings
from lodur.training.learning.soap import Soap

SIMD_BATCH, MUJOCO_BATCH = 256, 64  # environments that one worker steps together
CRITIC_WARM_UP_STEPS = 300_000
INITIAL_LEARNING_RATE = 3e-4  # the policy's, which then adapts to `target_kl`
AVERAGED_SHARE = 0.04  # of the steps so far, over which the exported policy's weights are averaged


class Samples(NamedTuple):
    """A rollout as the update reads it, with a row for each step of each environment."""

    policy_even: Tensor
    policy_odd: Tensor
    critic_even: Tensor
    critic_odd: Tensor
    means: Tensor
    actions: Tensor
    advantages: Tensor
    returns: Tensor


class PpoTrainer:
    """An asymmetric actor-critic: the critic also sees the task's privileged observations."""

    def __init__(self, settings: Settings, dataset: NDArray[Any]) -> None:
        torch.manual_seed(settings.seed)
        self.settings, self._dataset = settings, dataset
        skill, gait = TRAINABLE[settings.skill]
        self._skill, self._gait, task = skill, gait, TASKS[skill]
        self.policy = Network(LAYOUTS[skill], [MUSCLES[muscle] for muscle in WORKED[skill]])
        self.critic = Network([*LAYOUTS[skill], *task.privileged], ["value"])
        self.optimisers = (
            Soap(self.policy.parameters(), INITIAL_LEARNING_RATE),
            Soap(self.critic.parameters(), settings.critic_learning_rate),
        )
        self.averaged_policy: Network | None = None
        self.steps_done = 0
        self.steps_inherited = 0  # from the runs that the networks started from
        self.has_normalisers = False
        self._critic_only_until = 0
        sizes = [(False, size) for size in _batch_sizes(settings.envs, SIMD_BATCH)]
        sizes += [(True, size) for size in _batch_sizes(settings.mujoco_envs, MUJOCO_BATCH)]
        self.batches = [
            EnvBatch(skill, in_mujoco, make_envs(task, skill, gait, size, 1000 * settings.seed + index, not in_mujoco))
            for index, (in_mujoco, size) in enumerate(sizes)
        ]

    def start_from_policy(self, weights: PolicyWeights, inputs: Sequence[str]) -> None:
        """A policy's file has no critic, so the policy is held still while a new critic learns its values."""
        trained = Network(inputs, [MUSCLES[muscle] for muscle in WORKED[self._skill]])
        trained.load_weights(weights)
        self.policy.load_by_name(trained.state_dict(), inputs)
        self._critic_only_until = CRITIC_WARM_UP_STEPS
        self.steps_inherited = FIRST_STAGE_STEPS if self._skill == RISE else 0

    def iterate(self, map_: Callable[..., Iterable[Any]] = map) -> dict[str, float]:
        """One rollout and one update. Returns a point for each learning curve."""
        action_std = self._scheduled(self.settings.noise)
        observations, means, actions, rewards, dones = map(torch.from_numpy, self._roll_out(map_, action_std))
        policy_inputs = observations[:-1, :, : len(self.policy.mean)].flatten(0, 1)
        if not self.has_normalisers:
            if not self._critic_only_until:
                self.policy.fit_normaliser(policy_inputs)
            self.critic.fit_normaliser(observations.flatten(0, 1))
            self.has_normalisers = True
            return self.iterate(map_)
        critic_inputs = self.critic.normalise(observations)
        advantages, returns = self._advantages(critic_inputs, rewards, dones)
        columns = (critic_inputs[0][:-1], critic_inputs[1][:-1], means, actions, advantages, returns)
        samples = Samples(*self.policy.normalise(policy_inputs), *(column.flatten(0, 1) for column in columns))
        kl = self._update(samples, action_std)
        self.steps_done += rewards.numel()
        self._average(min(rewards.numel() / (AVERAGED_SHARE * self.steps_done), 1.0))
        # Checkpoints and tables store the KL divergence as "drift".
        return {"steps": self.steps_done, "reward": float(rewards.mean()), **self._task_metrics(dones), "drift": kl}

    @torch.no_grad()
    def _average(self, share: float) -> None:
        """Each update is noisy, so a moving average of the weights falls less often than the latest do."""
        self.averaged_policy = self.averaged_policy or copy.deepcopy(self.policy)
        for averaged, latest in zip(self.averaged_policy.parameters(), self.policy.parameters(), strict=True):
            averaged.lerp_(latest, share)

    def _roll_out(self, map_: Callable[..., Iterable[Any]], action_std: float) -> Rollout:
        settings, weights = self.settings, self.policy.weights()
        for batch in self.batches:
            batch.envs["policy_steps"] = self.steps_inherited + self.steps_done
        requests = [
            RolloutRequest(
                batch, self._dataset, weights, action_std, settings.horizon, (settings.seed, self.steps_done, index)
            )
            for index, batch in enumerate(self.batches)
        ]
        batches, rollouts = zip(*map_(collect_rollout, requests), strict=True)
        self.batches = [batch._replace(envs=batch.envs.copy()) for batch in batches]  # Ray's arrays are read-only
        return Rollout(*(np.concatenate(parts, axis=1) for parts in zip(*rollouts, strict=True)))

    @torch.no_grad()
    def _advantages(self, critic_inputs: Halves, rewards: Tensor, dones: Tensor) -> tuple[Tensor, Tensor]:
        """Generalised advantage estimation. Returns the normalised advantages, and the critic's targets."""
        discount = self.settings.discount
        values = torch.stack([self.critic(*halves)[:, 0] for halves in zip(*critic_inputs, strict=True)])
        # A truncated episode bootstraps from its last value, since the next observation is of a new episode.
        next_values = values[1:] * (dones == RUNNING) + values[:-1] * (dones == TRUNCATED)
        advantages = 5.0 * (1.0 - discount) * rewards + discount * next_values - values[:-1]
        for step in reversed(range(len(rewards) - 1)):
            decay = discount * self.settings.gae_lambda * (dones[step] == RUNNING)
            advantages[step] += decay * advantages[step + 1]
        return (advantages - advantages.mean()) / (advantages.std() + 1e-8), advantages + values[:-1]

    def _update(self, samples: Samples, action_std: float) -> float:
        """Run the epochs, then adapt the policy's learning rate. Returns the last minibatch's KL divergence."""
        settings, count, kl = self.settings, len(samples.actions), 0.0
        trains_policy = self.steps_done >= self._critic_only_until
        shuffler = torch.Generator().manual_seed(settings.seed + self.steps_done)
        for epoch in range(settings.epochs):
            # The critic learns enough from one pass, and the networks take most of the time.
            is_trained = (trains_policy, epoch == 0)
            for rows in torch.randperm(count, generator=shuffler).chunk(max(round(count / settings.minibatch), 1)):
                minibatch = Samples(*(column.index_select(0, rows) for column in samples))
                means = self.policy(minibatch.policy_even, minibatch.policy_odd)
                loss = self._policy_loss(minibatch, means, action_std)
                (loss + self._value_loss(minibatch) if epoch == 0 else loss).backward()  # type: ignore[no-untyped-call]
                for network, optimiser, steps in zip(
                    (self.policy, self.critic), self.optimisers, is_trained, strict=True
                ):
                    if steps:
                        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                        optimiser.step()
                    optimiser.zero_grad()
                kl = float(_negative_log_prob(minibatch.means, means.detach(), action_std).mean())
        group, excess = self.optimisers[0].param_groups[0], kl / self._scheduled(settings.target_kl)
        if trains_policy:
            group["lr"] = float(np.clip(group["lr"] * np.clip((excess + 1e-6) ** -0.25, 0.6, 1.2), 1e-6, 5e-3))
        return kl

    def _policy_loss(self, minibatch: Samples, means: Tensor, action_std: float) -> Tensor:
        """The clipped surrogate loss, plus the action bound loss."""
        old, new = (_negative_log_prob(minibatch.actions, each, action_std) for each in (minibatch.means, means))
        ratio = (old - new).clamp(max=3.0).exp()
        clip_range, advantages = self.settings.clip_range, minibatch.advantages
        loss = -torch.min(advantages * ratio, advantages * ratio.clamp(1 - clip_range, 1 + clip_range)).mean()
        action_bound = 1.0 if self._skill == RISE else 2.5
        return loss + 0.01 * (means.abs() - action_bound).relu().square().sum(1).mean()

    def _value_loss(self, minibatch: Samples) -> Tensor:
        values: Tensor = self.critic(minibatch.critic_even, minibatch.critic_odd)[:, 0]
        return (values - minibatch.returns).square().mean()

    def _scheduled(self, span: tuple[float, float]) -> float:
        """A value that moves linearly from the span's start to its end over the run."""
        return span[0] + (span[1] - span[0]) * min(self.steps_done / self.settings.steps, 1.0)

    def _task_metrics(self, dones: Tensor) -> dict[str, float]:
        def mean_of(field: str) -> float:
            return float(np.concatenate([batch.envs[field] for batch in self.batches]).mean())

        if self._skill == RISE:
            return {"got_up": mean_of("success_rate"), "curriculum": mean_of("terrain_level")}
        falls = float((dones == TERMINATED).float().mean())
        metrics = {"falls_a_minute": falls * 60 / DECISION_S, "shove_ns": mean_of("shove_level_ns")}
        return metrics | (
            {"curriculum": mean_of("terrain_level")} if self._gait in (CLIMBING, RUNNING_GAIT, LIFTING) else {}
        )


def _negative_log_prob(actions: Tensor, means: Tensor, std: float) -> Tensor:
    """Of a Gaussian, less a constant. With other means as the actions, it is the KL divergence between the two."""
    return (actions - means).square().sum(1) / (2 * std * std)


def _batch_sizes(total: int, most: int) -> list[int]:
    return [min(most, total - start) for start in range(0, total, most)]
