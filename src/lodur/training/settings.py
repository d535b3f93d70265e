"""What a training run can be told."""

from dataclasses import dataclass, fields, replace

from lodur.body.tracking.record import SKILLS
from lodur.common import checks
from lodur.training.physics.lanes import LANES


@dataclass(frozen=True)
class Settings:
    skill: str
    steps: int = 20_000_000  # decisions to learn from, over all the pupils
    seed: int = 0
    pupils: int = 1024  # in the quick physics
    mujoco_pupils: int = 0  # each costs as much as ten of those
    noise: tuple[float, float] = (0.4, 0.15)  # of the actions, at the start and at the end
    drift: tuple[float, float] = (0.04, 0.01)  # KL divergence of an update that the learning rate is steered to
    decisions: int = 24  # that each pupil makes between updates
    epochs: int = 2
    minibatch: int = 2048
    discount: float = 0.98  # a horizon of 1.7 s
    smoothing: float = 0.92  # lambda of the advantages
    clip: float = 0.2  # how far one sample may move its action's probability
    critic_rate: float = 1.5e-3

    def __post_init__(self) -> None:
        checks.whole_number("--steps", self.steps, 1, 10**11)
        checks.whole_number("--seed", self.seed, 0, 2**31)
        checks.whole_number("--pupils", self.pupils, 0, 32768)
        checks.whole_number("--mujoco-pupils", self.mujoco_pupils, 0 if self.pupils else 1, 2048)
        if self.pupils % LANES:
            raise ValueError(f"--pupils must be a multiple of {LANES}, not {self.pupils}.")
        for name, span in (("--noise", self.noise), ("--drift", self.drift)):
            if not all(0.001 <= end <= 2.0 for end in span):
                raise ValueError(f"{name} takes two numbers from 0.001 to 2, not {span[0]} and {span[1]}.")

    def as_arguments(self) -> list[str]:
        """For `lodur train`."""
        words, usual = [self.skill], settings_for(self.skill)
        for name in (field.name for field in fields(self)):
            if (value := getattr(self, name)) != getattr(usual, name) or name == "steps":
                words += [f"--{name.replace('_', '-')}", *map(str, value if isinstance(value, tuple) else [value])]
        return words


def settings_for(skill: str) -> Settings:
    if skill not in SKILLS:
        raise ValueError(f"Unknown skill {skill!r}. Choose from: {', '.join(SKILLS)}.")
    # Getting up takes longer to pay off, and more trying to find.
    return replace(Settings(skill), noise=(0.7, 0.3), discount=0.985) if skill == "rise" else Settings(skill)
