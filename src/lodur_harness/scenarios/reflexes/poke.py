"""A light rod jabs a standing puppet in the back, again and again."""

from typing import ClassVar

import numpy as np

from lodur_harness.scenarios.base.settings import Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.base.staged import STEEL, StagedRun

ROD_SPEED = 2.0
FIRST_POKE_S = 1.0
JAB_S = 0.3
WATCHED = ("head", "hand_l", "hand_r")


class Poke(StagedRun):
    name = "poke"
    summary = "A rod pokes a puppet in the back. It jumps, and jumps less each time."
    declared: ClassVar = {
        "newton_seconds": Number(0.5, 0.01, 20),
        "pokes": Number(10, 1, 100),
        "every_s": Number(1.6, 1, 120),
        "resolve": fraction_setting(0.5),
    }

    def set_up(self) -> None:
        self.build(
            f'<geom name="stand" type="cylinder" size=".02 .65" pos="-.75 0 .65" rgba="{STEEL}"/>'
            '<body name="rod" pos="-.4 0 1.34"><joint name="rod" type="slide" axis="1 0 0"/>'
            f'<inertial pos="0 0 0" mass="{self.settings["newton_seconds"] / ROD_SPEED}" diaginertia=".01 .01 .01"/>'
            '<geom name="rod" type="sphere" size=".025" rgba=".9 .3 .2 1"/>'
            f'<geom type="capsule" size=".01" fromto="0 0 0 -.7 0 0" contype="0" conaffinity="0" rgba="{STEEL}"/>'
            "</body>"
        )
        self.joe = self.spawn("joe", resolve=self.settings["resolve"])
        self._pokes = round(self.settings["pokes"])
        self.seconds = FIRST_POKE_S + self._pokes * self.settings["every_s"]
        self._jumps_m: list[float] = []
        self._poked_at = -np.inf

    def direct(self) -> None:
        rod = self.stage.data.joint(self.prop("rod"))
        count = len(self._jumps_m)
        if count < self._pokes and self.cue(f"poke {count}", count * self.settings["every_s"], FIRST_POKE_S):
            rod.qvel[0] = ROD_SPEED
            self._poked_at = self.time
            self._before = self._watched()
            self._jumps_m.append(0.0)
        elif self.time > self._poked_at + JAB_S:
            rod.qvel[0] = -8 * rod.qpos[0]

    def observe(self) -> None:
        # Only the first half second: what follows is looking round, not the jump.
        if self.time < self._poked_at + JAB_S + 0.2:
            self._jumps_m[-1] = max(self._jumps_m[-1], np.linalg.norm(self._watched() - self._before, axis=1).max())

    def _watched(self) -> np.ndarray:
        """Returns the positions of the head and hands in the chest's frame."""
        chest = self.host.body(self.joe, "chest")
        offsets = [self.site.to_world(self.centre(self.joe, region)) - chest.xpos for region in WATCHED]
        return np.array(offsets) @ chest.xmat.reshape(3, 3)  # type: ignore[no-any-return]

    def probes(self) -> dict[str, float]:
        return {"hand_height_m": self.centre(self.joe, "hand_r")[2], "habituation": self.joe.why().habituation}

    def measures(self) -> dict[str, float]:
        return {
            **(
                {"first_jump_m": float(self._jumps_m[0]), "last_jump_m": float(self._jumps_m[-1])}
                if self._jumps_m
                else {}
            ),
            "startles": sum(event.kind == "startle" for event in self.events),
            "stayed_up": float(self.joe.upright),
        }

    def shot(self) -> Shot:
        return self.view(-0.1, 0.0, 1.0, distance=2.9, azimuth=125)
