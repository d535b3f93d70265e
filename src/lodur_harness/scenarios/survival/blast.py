"""Something explodes near a puppet."""

from math import cos, dist, sin, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot

BLAST_AT_S, MEASURED_AFTER_S = 1.5, 6.0
BLAST_M, PUSH_NS, GOAL_M = 3.0, 30.0, 9.0
OBSTACLES, HALF_CELL_M = 14, 1.6
PLASTER = ".8 .78 .72 .45"


class Blast(OnFootRun):
    name = "blast"
    summary = (
        "Something explodes 3 m from a puppet. A timid one runs, or cowers if it cannot. A resolute one carries on."
    )
    declared: ClassVar = {
        "place": Choice(("yard", "cell")),
        "resolve": fraction_setting(0.1),
        "pull": fraction_setting(0.0),  # with any, it is on its way to a goal
        "seconds": Number(12, 2, 3600),
    }

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 7])
        bearing = random.uniform(0, tau)
        self._toward = cos(bearing), sin(bearing), 0.0
        self.extent, self.seconds = (-9.0, -9.0, 9.0, 9.0), self.settings["seconds"]
        walls = [(HALF_CELL_M, turn * tau / 4, HALF_CELL_M, turn * tau / 4) for turn in range(4)]
        if self.settings["place"] == "yard":
            walls = random.uniform((3.0, 0.0, 0.3, 0.0), (10.0, tau, 1.5, tau), (OBSTACLES, 4)).tolist()
        self.build(
            "".join(
                f'<geom type="box" size=".1 {half} 1" pos="{metres * cos(way)} {metres * sin(way)} 1" '
                f'quat="{cos(turn / 2)} 0 0 {sin(turn / 2)}" rgba="{PLASTER}"/>'
                for metres, way, half, turn in walls
            )
        )
        traits = {"resolve": self.settings["resolve"], "height": random.uniform(1.5, 2.0)}
        self.measure_gait(self.spawn("joe", facing=random.uniform(0, tau), **traits))
        self._blast = np.zeros(2)
        self._away_m: float | None = None

    def direct(self) -> None:
        if self.settings["pull"] and self.cue("go", 0.2):
            self.joe.want(lodur.GoTo(self.point(GOAL_M, 0, 0)), self.settings["pull"])
        if self.cue("blast", BLAST_AT_S):
            x, y, _ = self._toward
            self._blast = self.centre(self.joe, "pelvis")[:2] + BLAST_M * np.array([x, y])
            self.joe.feel(lodur.Named("explosion", direction=self._toward, source="blast"))
            self.shove.give(PUSH_NS, (-x, -y, 0.0))

    def observe(self) -> None:
        super().observe()
        if self.cue("measure", MEASURED_AFTER_S, BLAST_AT_S):
            self._away_m = dist(self.centre(self.joe, "pelvis")[:2], self._blast)

    def probes(self) -> dict[str, float]:
        return {"fear": self.joe.fear, **super().probes()}

    def measures(self) -> dict[str, float]:
        done = {each.cause for each in self.events if each.kind == "behaviour"}
        found = {"fled": float("flee" in done), "cowered": float("cower" in done), **super().measures()}
        found |= {"arrived": float(self.first("arrived") is not None)} if self.settings["pull"] else {}
        if self._away_m is not None:
            found |= {"away_m": self._away_m, "got_away": float(self._away_m >= 10.0 and self.fell_at is None)}
        return found

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=5.0, azimuth=110, lag_s=0.15)
