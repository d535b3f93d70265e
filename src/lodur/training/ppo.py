"""Proximal policy optimisation for the tracker: rollout, advantages, update."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import RISE, SKILLS, WORKED
from lodur.core.model.anatomy import MUSCLES
from lodur.training.lessons.pupil import DECISION_S, FAILED, GOING, TIMED_OUT, enrol
from lodur.training.network import Halves, Network
from lodur.training.rollout import LESSONS, Classroom, Experience, Practice, practise
from lodur.training.settings import Settings
from lodur.training.soap import Soap

CLASS_SIZE = 256  # pupils that one worker steps together
EXACT_CLASS_SIZE = 64


class Trainer:
    def __init__(self, settings: Settings, material: NDArray[Any]) -> None:
        torch.manual_seed(settings.seed)
        self.settings, self._material, skill = settings, material, SKILLS.index(settings.skill)
        self.policy = Network(LAYOUTS[skill], [MUSCLES[muscle] for muscle in WORKED[skill]])
        self.critic = Network([*LAYOUTS[skill], *LESSONS[skill].hints], ["value"])
        self.optimisers = Soap(self.policy.parameters(), 3e-4), Soap(self.critic.parameters(), settings.critic_rate)
        self.steps_done, self.steps_inherited, self.is_calibrated = 0, 0, False
        sizes = [(False, size) for size in _shares(settings.pupils, CLASS_SIZE)]
        sizes += [(True, size) for size in _shares(settings.mujoco_pupils, EXACT_CLASS_SIZE)]
        self.classrooms = [
            Classroom(skill, is_exact, enrol(LESSONS[skill], skill, size, 1000 * settings.seed + index, not is_exact))
            for index, (is_exact, size) in enumerate(sizes)
        ]

    def learn(self, map_: Callable[..., Iterable[Any]] = map) -> dict[str, float]:
        """One rollout and one update. Returns a point for each learning curve."""
        noise = self._scheduled(self.settings.noise)
        experience = self._roll_out(map_, noise)
        rows, means, actions, rewards, endings = map(torch.from_numpy, experience)
        seen = rows[:-1, :, : len(self.policy.mean)].flatten(0, 1)
        if not self.is_calibrated:
            self.policy.calibrate(seen)
            self.critic.calibrate(rows.flatten(0, 1))
            self.is_calibrated = True
            return self.learn(map_)
        known = self.critic.prepare(rows)
        advantages, returns = self._advantages(known, rewards, endings)
        columns = (known[0][:-1], known[1][:-1], means, actions, advantages, returns)
        drift = self._update([*self.policy.prepare(seen), *(column.flatten(0, 1) for column in columns)], noise)
        self.steps_done += rewards.numel()
        return {"steps": self.steps_done, "reward": float(rewards.mean()), **self._marks(endings), "drift": drift}

    def _roll_out(self, map_: Callable[..., Iterable[Any]], noise: float) -> Experience:
        settings, weights = self.settings, self.policy.weights()
        for room in self.classrooms:
            room.pupils["schooling"] = self.steps_inherited + self.steps_done
        practices = [
            Practice(room, self._material, weights, noise, settings.decisions, (settings.seed, self.steps_done, index))
            for index, room in enumerate(self.classrooms)
        ]
        classrooms, experiences = zip(*map_(practise, practices), strict=True)
        self.classrooms = [room._replace(pupils=room.pupils.copy()) for room in classrooms]  # Ray's are read-only
        return Experience(*(np.concatenate(parts, axis=1) for parts in zip(*experiences, strict=True)))

    @torch.no_grad()
    def _advantages(self, known: Halves, rewards: Tensor, endings: Tensor) -> tuple[Tensor, Tensor]:
        discount = self.settings.discount
        values = torch.stack([self.critic(*halves)[:, 0] for halves in zip(*known, strict=True)])
        # An episode that only ran out of time would have gone on as well as it was going.
        later = values[1:] * (endings == GOING) + values[:-1] * (endings == TIMED_OUT)
        advantages = 5.0 * (1.0 - discount) * rewards + discount * later - values[:-1]
        for decision in reversed(range(len(rewards) - 1)):
            carried = discount * self.settings.smoothing * (endings[decision] == GOING)
            advantages[decision] += carried * advantages[decision + 1]
        return (advantages - advantages.mean()) / (advantages.std() + 1e-8), advantages + values[:-1]

    def _update(self, columns: list[Tensor], noise: float) -> float:
        settings, count, drift = self.settings, len(columns[0]), 0.0
        shuffler = torch.Generator().manual_seed(settings.seed + self.steps_done)
        for _ in range(settings.epochs):
            for batch in torch.randperm(count, generator=shuffler).chunk(max(round(count / settings.minibatch), 1)):
                *inputs, old_means, actions, gain, returns = (column.index_select(0, batch) for column in columns)
                means = self.policy(*inputs[:2])
                ratio = (_surprise(actions, old_means, noise) - _surprise(actions, means, noise)).clamp(max=3.0).exp()
                loss = -torch.min(gain * ratio, gain * ratio.clamp(1 - settings.clip, 1 + settings.clip)).mean()
                loss += 0.01 * (means.abs() - self._longest_action).relu().square().sum(1).mean()
                loss += (self.critic(*inputs[2:])[:, 0] - returns).square().mean()
                loss.backward()  # type: ignore[no-untyped-call]
                for network, optimiser in zip((self.policy, self.critic), self.optimisers, strict=True):
                    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                    optimiser.step()
                    optimiser.zero_grad()
                drift = float(_surprise(old_means, means.detach(), noise).mean())
        group, excess = self.optimisers[0].param_groups[0], drift / self._scheduled(settings.drift)
        group["lr"] = float(np.clip(group["lr"] * np.clip((excess + 1e-6) ** -0.25, 0.6, 1.2), 1e-6, 5e-3))
        return drift

    @property
    def _longest_action(self) -> float:
        return 1.0 if self.classrooms[0].skill == RISE else 2.5

    def _scheduled(self, span: tuple[float, float]) -> float:
        return span[0] + (span[1] - span[0]) * min(self.steps_done / self.settings.steps, 1.0)

    def _marks(self, endings: Tensor) -> dict[str, float]:
        def mean_of(field: str) -> float:
            return float(np.concatenate([room.pupils[field] for room in self.classrooms]).mean())

        if self.classrooms[0].skill == RISE:
            return {"got_up": mean_of("successes")}
        falls = float((endings == FAILED).float().mean())
        return {"falls_a_minute": falls * 60 / DECISION_S, "shove_ns": mean_of("shove_level_ns")}


def _surprise(actions: Tensor, means: Tensor, noise: float) -> Tensor:
    """The negative log probability of the actions, less a constant."""
    return (actions - means).square().sum(1) / (2 * noise * noise)


def _shares(total: int, most: int) -> list[int]:
    return [min(most, total - start) for start in range(0, total, most)]
