"""What a scenario asks of its physics, and how MuJoCo answers."""

from pathlib import Path
from typing import Any

import mujoco

import lodur
from lodur.mujoco import BlowUp, Stage


class Host:
    """A scenario is written in MuJoCo's terms: it reads `stage.data`, and writes there to move its props."""

    version: str = mujoco.__version__

    def __init__(self, spec: mujoco.MjSpec, seed: int, capacity: int, policies: Path | None) -> None:
        self.stage = Stage(spec, seed, capacity, policies)
        self.crowd = self.stage.crowd

    def spawn(self, name: str, at: tuple[float, float, float], **options: Any) -> lodur.Character:
        return self.stage.spawn(name, at, **options)

    def heat(self, geom: str, celsius: float | None) -> None:
        self.stage.heat(geom, celsius)

    def attach(self, character: lodur.Character, hand: str, thing: str) -> None:
        self.stage.attach(character, hand, thing)

    def tick(self, dt: float) -> int:
        """Returns how many steps of the physics cover the frame."""
        self.stage.tick(dt)
        return self.stage.substeps

    def step(self, steps: int = 1) -> None:
        mujoco.mj_step(self.stage.model, self.stage.data, steps)

    def settle(self, steps: int) -> None:
        """Before the run starts: step the physics, and let nobody feel it."""
        self.step(steps)
        self.stage.data.time = 0.0

    def blow_ups(self) -> list[BlowUp]:
        return self.stage.blow_ups()

    def body(self, character: lodur.Character, region: str) -> Any:
        return self.stage.body(character, region)

    def gap(self, geom: int, other: int) -> float:
        """Between their surfaces, in metres."""
        return float(mujoco.mj_geomDistance(self.stage.model, self.stage.data, geom, other, 10.0, None))
