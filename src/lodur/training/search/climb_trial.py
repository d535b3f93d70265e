"""Plays climbs on a kerb, stairs or a ramp, steering toward a goal as the core does."""

from math import cos, pi, radians, sin, sqrt

import numpy as np
from mujoco import rollout

from lodur.body import Rig
from lodur.core.model.anatomy import REFERENCE_HEIGHT_M
from lodur.core.model.build import checked_build
from lodur.core.model.motions import CRAWL_STRENGTH, RATE
from lodur.mujoco.mannequin import puppet_spec
from lodur.training.search.terrain import random_terrain
from lodur.training.search.trial import EASE_IN_S, TIMESTEP_S, Conditions, Floats, Puppet, Trajectory, targets_at

STROKES = 2
MOST_ROUNDS = 6
STEERS_PER_STROKE = 8
HEADING_LAG_S, FULL_STEER_RAD = 0.5, 0.9  # the defaults of the core's parameters
WIDEST_APPROACH_RAD = radians(40)


class ClimbTrial(Puppet):
    """One attempt at one obstacle, by a body of random height. It is played a few strokes at a time.

    Each round starts where one of the last round's climbs ended, so short rounds meet every stage of the obstacle.
    """

    def __init__(self, body: str, kind: str, difficulty: float, crawl: Floats, random: np.random.Generator) -> None:
        rig = Rig(*checked_build(random.uniform(1.5, 2.0), None))
        conditions = Conditions(CRAWL_STRENGTH * random.uniform(0.85, 1.0), random.uniform(0.9, 1.0))
        self.terrain, self.size = random_terrain(random, kind, difficulty), rig.height / REFERENCE_HEIGHT_M
        self.terrain.add_to(spec := puppet_spec(rig, trimmed=False), conditions.friction)
        super().__init__(body, rig, spec)
        self.model.opt.tolerance = 1e-4
        self.goal_rad = self._heading_rad = random.uniform(-1, 1) * WIDEST_APPROACH_RAD
        at = (-1.1 * self.size, 0.0, float(self.terrain.height_m(np.array(-1.0))))
        self._start = self.lay_out(conditions, at, self.goal_rad)
        self._last_rad, self._phase_rad, self._rounds = self._flat_rad, random.uniform(0, 2 * pi), 0
        # The level crawl takes it to where a climb would begin in play.
        self.play(np.array([[crawl] * 3]), strokes=4 if kind in ("ramp", "stairs_down") else 3)
        self.go_on_from(0)

    def play(self, climbs: Floats, strokes: int = STROKES) -> list[Trajectory]:
        """Plays each of `climbs` from the same state. A climb is three motions: straight, left and right."""
        count, stroke_s = len(climbs), sqrt(self.size) / climbs[0, 0, RATE]
        steps = round(stroke_s / STEERS_PER_STROKE / TIMESTEP_S)
        chest, pelvis = (3 * self._regions.index(region) for region in ("chest", "pelvis"))
        states = np.tile(self._start, (count, 1))
        heading = np.full(count, 0.35 * self.size * complex(cos(self._heading_rad), sin(self._heading_rad)))
        parts = []
        for part in range(strokes * STEERS_PER_STROKE):
            steer = (np.angle(np.exp(1j * self.goal_rad) / heading) / FULL_STEER_RAD).clip(-1, 1)[:, None]
            turn = np.where(steer > 0, climbs[:, 1], climbs[:, 2])
            motions = climbs[:, 0] + np.abs(steer) * (turn - climbs[:, 0])
            ticks = part * steps + np.arange(steps)[:, None]
            targets = targets_at(motions, self._phase_rad + 2 * pi * ticks / (steps * STEERS_PER_STROKE))
            blend = (ticks * TIMESTEP_S / EASE_IN_S).clip(0, 1)
            targets = self._last_rad + (targets[..., self.muscles] - self._last_rad) * blend
            played, readings = rollout.rollout(self.model, self.data, states, targets)
            states = played[:, -1]
            spine = (readings[..., chest : chest + 2] - readings[..., pelvis : pelvis + 2]).mean(axis=1) @ [1, 1j]
            heading += (spine - heading) * (1 - np.exp(-steps * TIMESTEP_S / HEADING_LAG_S))
            parts.append((targets, played, readings))
        targets, played, readings = (np.concatenate(each, axis=1) for each in zip(*parts, strict=True))
        self._ends = states, targets[:, -1], np.angle(heading)
        self._played = list(map(self.trajectory, targets, played, readings))
        return self._played

    def go_on_from(self, index: int) -> bool:
        """Starts the next round where one climb ended. False if the attempt is over: done, tipped over or too long."""
        self._start, self._last_rad, self._heading_rad = (each[index] for each in self._ends)
        self._rounds += 1
        last = self._played[index]
        is_past = last.centres["pelvis"][-1, 0] > self.terrain.length_m + 0.25
        is_lost = last.chest_front[-1, 2] + last.pelvis_front[-1, 2] > -0.3 or cos(self._heading_rad) < 0.3
        return not (is_past or is_lost or self._rounds > MOST_ROUNDS)
