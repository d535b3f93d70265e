"""Keeps what a run looked like on each frame, so that only the frames a film needs are rendered."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur_harness.film.scenery import Geoms, Scenery
from lodur_harness.film.skins import Painter
from lodur_harness.trace.readings import Vitals, vitals_of

if TYPE_CHECKING:
    from lodur.motion import Avatar, PuppetPose
    from lodur.mujoco import Stage
    from lodur_harness.scenarios import Run, Shot


@dataclass
class Take:
    """A stage of your own, to be filmed as a scenario is. Events that are added to `events` become captions."""

    stage: Stage
    shot: Callable[[], Shot]
    name: str = ""
    events: list[lodur.Event] = field(default_factory=list)

    @property
    def crowd(self) -> lodur.Crowd:
        return self.stage.crowd

    @property
    def time(self) -> float:
        return self.stage.crowd.time


@dataclass(frozen=True, slots=True)
class CapturedFrame:
    time: float
    shot: Shot
    crowd: list[Vitals]
    # Most of a level never moves, so only the geoms that differ from the opening frame are kept.
    changed: NDArray[np.intp]
    changes: Geoms
    poses: tuple[PuppetPose, ...] = ()  # of the puppets and loose limbs that an avatar stands in for


class Recording:
    """Captures a run's frames for a film, starting with its current state. Call `record` after each frame.

    With an avatar, that is drawn in place of every puppet.
    """

    def __init__(self, run: Run | Take, avatar: Avatar | None = None) -> None:
        if run.stage is None:
            raise ValueError(f"Scenario {run.name!r} has no bodies to film. Use --plot FILE.png to see it.")
        self.run = run
        self.scenery = Scenery(run.stage.model)
        self.frames: list[CapturedFrame] = []
        self.painter = Painter(avatar) if avatar else None
        self._stage = run.stage
        self._data = run.stage.data
        self._opening = self.scenery.geoms(self._data)
        self.record()

    @property
    def moments(self) -> list[CapturedFrame]:
        """An older name for `frames`."""
        return self.frames

    @moments.setter
    def moments(self, frames: list[CapturedFrame]) -> None:
        self.frames = frames

    def record(self) -> None:
        geoms = self.scenery.geoms(self._data)
        self._tint_flames(geoms)
        poses = self._take_out_puppets(geoms) if self.painter else ()
        changed = np.flatnonzero(geoms != self._opening)
        run = self.run
        self.frames.append(CapturedFrame(run.time, run.shot(), vitals_of(run.crowd), changed, geoms[changed], poses))

    def _tint_flames(self, geoms: Geoms) -> None:
        """A region that is on fire flickers between red and yellow."""
        stage = self._stage
        burning = [
            (each, name) for each in self.run.crowd for name, flame in getattr(each, "flames", {}).items() if flame
        ]
        for character, name in burning:
            with suppress(ValueError):  # a character of the crowd need not have a body
                region = lodur.REGIONS.index(name)
                is_burning = stage.model.geom_bodyid == stage.body(character.name, name).id
                geoms["rgba"][is_burning, :3] = 1.0, 0.5 + 0.3 * np.sin(40.0 * self.run.time + region), 0.05

    def _take_out_puppets(self, geoms: Geoms) -> tuple[PuppetPose, ...]:
        """Hides the geoms of the puppets and their loose limbs, and returns their poses."""
        stage, poses, bodies = self._stage, [], []
        for character in stage.crowd:
            with suppress(ValueError):  # a character of the crowd need not have a body
                poses += [stage.pose_of(character), *stage.loose_limb_poses(character).values()]
                bodies += [stage.body(character, region).id for region in lodur.REGIONS]
        bodies += [body.id for limb in stage.loose_limbs() for body in limb.values()]
        geoms["rgba"][np.isin(stage.model.geom_bodyid, bodies), 3] = 0
        return tuple(poses)

    def nearest(self, time: float) -> CapturedFrame:
        after = bisect_left(self.frames, time, key=lambda frame: frame.time)
        return min(self.frames[max(after - 1, 0) : after + 1], key=lambda frame: abs(frame.time - time))

    def geoms_at(self, moment: CapturedFrame) -> Geoms:
        geoms = self._opening.copy()
        geoms[moment.changed] = moment.changes
        return geoms
