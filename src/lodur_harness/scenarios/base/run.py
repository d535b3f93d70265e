"""The base class of every scenario. An instance is one run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Self

import lodur
from lodur.mujoco import BlowUpError, Stage
from lodur_harness.scenarios.base.settings import Choice, Number, read_settings
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.hosts import DEFAULT_HOST, Host, host_named


class Run(ABC):
    name: ClassVar[str]
    summary: ClassVar[str]
    declared: ClassVar[dict[str, Number | Choice]] = {}
    defaults: ClassVar[dict[str, float | str]]
    physical: ClassVar[bool] = False

    crowd: lodur.Crowd
    host: Host | None = None
    stage: Stage | None = None  # the host's
    frame_s = 1 / 60
    seconds: float  # the run's longest duration; `end_in` shortens it

    def __init_subclass__(cls) -> None:
        cls.defaults = {name: setting.default for name, setting in cls.declared.items()}

    def __init__(
        self, seed: int, settings: Mapping[str, object], level: Path | None, policies: Path | None = None,
        host: str = DEFAULT_HOST,
    ) -> None:  # fmt: skip
        self.check_options(level, policies, host)
        self.seed = seed
        self.level = level
        self.policies = policies
        self.host_name = host
        self.settings = read_settings(self.declared, settings)
        self.events: list[lodur.Event] = []
        self._cues: set[str] = set()
        self.set_up()

    @classmethod
    def check_options(cls, level: Path | None = None, policies: Path | None = None, host: str = DEFAULT_HOST) -> None:
        host_named(host)
        for option, is_given in {"level": level, "policy": policies, "host": host != DEFAULT_HOST}.items():
            if is_given and not cls.physical:
                raise ValueError(f"The scenario {cls.name} has no bodies, so it takes no {option}.")

    @abstractmethod
    def set_up(self) -> None:
        """Make the crowd and its world."""

    @abstractmethod
    def direct(self) -> None:
        """Applies the scenario's events before this frame. It never moves a character."""

    def observe(self) -> None:  # noqa: B027 (optional)
        """Take measurements after this frame."""

    @abstractmethod
    def measures(self) -> dict[str, float]:
        """Returns the run's results. A measure of something that never happened is left out."""

    def probes(self) -> dict[str, float]:
        """Returns this frame's extra values for the trace."""
        return {}

    def shot(self) -> Shot:
        return Shot(look_at=(0.0, 0.0, 1.0), distance=3.0, azimuth=135.0, elevation=-10.0)

    @property
    def time(self) -> float:
        return self.crowd.time

    @property
    def done(self) -> bool:
        return self.time >= self.seconds - 1e-9

    def step(self) -> list[lodur.Event]:
        self.direct()
        self.advance()
        if self.host and (
            contained := self.host.blow_ups()
        ):  # a game would play on, but a blow-up spoils a measurement
            raise BlowUpError(str(contained[0]))
        events = self.crowd.events()
        self.events += events
        self.observe()
        return events

    def advance(self) -> None:
        self.crowd.run(self.frame_s)

    def play(self) -> Self:
        while not self.done:
            self.step()
        return self

    def cue(self, name: str, at_s: float, after_s: float = 0.0) -> bool:
        """Returns True once, in the first frame from `after_s + at_s` on. A negative `at_s` is never."""
        if at_s < 0 or name in self._cues or self.time < after_s + at_s - 1e-9:
            return False
        self._cues.add(name)
        return True

    def first(self, kind: str, who: str | None = None) -> lodur.Event | None:
        return next((each for each in self.events if each.kind == kind and who in (None, each.who)), None)

    def end_in(self, seconds: float) -> None:
        self.seconds = min(self.seconds, self.time + seconds)
