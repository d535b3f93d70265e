"""A puppet finds its way through a building that is made from the seed."""

from math import dist, tau
from typing import ClassVar

import numpy as np

import lodur
from lodur_harness.scenarios.base.floor_plan import FIRE_CELSIUS, ROOMS, FloorPlan
from lodur_harness.scenarios.base.journey import flag
from lodur_harness.scenarios.base.on_foot import GO_AT_S, OnFootRun
from lodur_harness.scenarios.base.settings import Choice, Number, fraction_setting
from lodur_harness.scenarios.base.shot import Shot

PATH_SAMPLE_M = 0.5  # so that the sway of each step is not counted
LONGEST_DETOUR = 1.3


class Building(OnFootRun):
    name = "building"
    summary = "A puppet finds its way through rooms, doors and stairs, past pits and fires. Each seed builds another."
    declared: ClassVar = {
        "goal": Choice(("open", "sealed")),
        "pull": fraction_setting(0.5),
        "seconds": Number(90, 2, 3600),
    }

    def set_up(self) -> None:
        random = np.random.default_rng([self.seed, 4])
        rooms = [(0, int(random.integers(ROOMS))), (ROOMS - 1, int(random.integers(ROOMS)))][:: random.choice([-1, 1])]
        self._plan = plan = FloorPlan(random, rooms[1] if self.settings["goal"] == "sealed" else None)
        start, self._goal = map(plan.spot_in, rooms)
        self.extent, self.seconds = plan.extent, self.settings["seconds"]
        self.build("".join(plan.geoms) + flag(*self._goal))
        for fire in plan.fires:
            self.host.heat(self.prop(fire), FIRE_CELSIUS)
        traits = {"facing": random.uniform(0, tau), "height": random.uniform(1.5, 2.0)}
        self.measure_gait(self.host.spawn("joe", self.point(*start), **traits))
        self._path = [start[:2]]

    def direct(self) -> None:
        if self.cue("go", GO_AT_S):
            self.joe.want(lodur.GoTo(self.point(*self._goal)), self.settings["pull"])

    def observe(self) -> None:
        super().observe()
        x, y, _ = self.centre(self.joe, "pelvis")
        if dist((x, y), self._path[-1]) > PATH_SAMPLE_M:
            self._path.append((x, y))
        if self.first("arrived") or self.first("blocked") or self.fell_at is not None:
            self.end_in(2.0)

    def measures(self) -> dict[str, float]:
        arrived, blocked = self.first("arrived"), self.first("blocked")
        is_burnt = any(wound.burn for wound in self.joe.wounds.values())
        found = {"arrived": float(arrived is not None), "burnt": float(is_burnt), **super().measures()}
        found |= {"blocked_after_s": blocked.time - GO_AT_S} if blocked else {}
        if arrived:
            walked_m = np.hypot(*np.diff([*self._path, self._goal[:2]], axis=0).T).sum()
            found["path_ratio"] = float(walked_m / self._plan.shortest_m(self._path[0], self._goal))
        is_direct = found.get("path_ratio", np.inf) <= LONGEST_DETOUR
        return found | {"found_way": float(is_direct and self.fell_at is None and not is_burnt)}

    def shot(self) -> Shot:
        x, y, z = self.centre(self.joe, "pelvis")
        return self.view(x, y, z, distance=7.5, azimuth=70, elevation=-58)
