"""The hyperparameters of a training run."""

from dataclasses import dataclass, fields, replace

from lodur.body.tracking.record import SKILLS, WALK
from lodur.common import checks
from lodur.core.model.targets import GAITS, WALKING
from lodur.training.engines.simd import LANES

# What can be trained, as a skill and a gait. The gaits are the experts of the `walk` policy.
TRAINABLE = {name: (skill, WALKING) for skill, name in enumerate(SKILLS)}
TRAINABLE |= {name: (WALK, gait) for gait, name in enumerate(GAITS)}


@dataclass(frozen=True)
class Settings:
    skill: str
    steps: int = 20_000_000  # environment steps to train for, over all the environments; a step is one decision
    seed: int = 0
    envs: int = 1024  # in the SIMD engine
    mujoco_envs: int = 0  # each costs as much as ten of those
    noise: tuple[float, float] = (0.4, 0.15)  # the actions' standard deviation, at the start and at the end
    target_kl: tuple[float, float] = (0.04, 0.01)  # likewise; the policy's learning rate adapts to reach it
    horizon: int = 24  # steps that each environment takes between updates
    epochs: int = 2
    minibatch: int = 2048
    discount: float = 0.98  # rewards 1.7 s ahead count for 1/e
    gae_lambda: float = 0.92
    clip_range: float = 0.2  # of PPO's probability ratio
    critic_learning_rate: float = 1.5e-3

    def __post_init__(self) -> None:
        checks.whole_number("--steps", self.steps, 1, 10**11)
        checks.whole_number("--seed", self.seed, 0, 2**31)
        checks.whole_number("--envs", self.envs, 0, 32768)
        checks.whole_number("--mujoco-envs", self.mujoco_envs, 0 if self.envs else 1, 2048)
        if self.envs % LANES:
            raise ValueError(f"--envs must be a multiple of {LANES}, not {self.envs}.")
        for name, span in (("--noise", self.noise), ("--target-kl", self.target_kl)):
            if not all(0.001 <= end <= 2.0 for end in span):
                raise ValueError(f"{name} takes two numbers from 0.001 to 2, not {span[0]} and {span[1]}.")

    def as_arguments(self) -> list[str]:
        """The arguments with which `lodur train` gives these settings."""
        words, usual = [self.skill], settings_for(self.skill)
        for name in (field.name for field in fields(self)):
            if (value := getattr(self, name)) != getattr(usual, name) or name == "steps":
                words += [f"--{name.replace('_', '-')}", *map(str, value if isinstance(value, tuple) else [value])]
        return words


def settings_for(skill: str) -> Settings:
    if skill not in TRAINABLE:
        raise ValueError(f"Unknown skill {skill!r}. Choose from: {', '.join(TRAINABLE)}.")
    if skill in GAITS[WALKING + 1 :]:  # with less noise they fall more, and a misstep is paid for a step or two later
        return replace(Settings(skill), noise=(0.35, 0.18), discount=0.985)
    # Getting up has a later reward, and needs more exploration.
    return replace(Settings(skill), noise=(0.7, 0.3), discount=0.985) if skill == "rise" else Settings(skill)
