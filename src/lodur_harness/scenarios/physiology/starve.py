"""A being with no body is left unfed, or is fed at last."""

from typing import ClassVar

import lodur
from lodur_harness.scenarios.base.run import Run
from lodur_harness.scenarios.base.settings import NEVER, Number, time_setting

AFTER_DEATH_S = 15.0


class Starve(Run):
    name = "starve"
    summary = "A being is left unfed: it gets hungry, weakens, passes out and dies."
    declared: ClassVar = {
        "feed_after_s": time_setting(),
        "feed_every_s": time_setting(),
        "tempo": Number(1, 0.01, 100),
        "seconds": Number(1200, 1, 86_400),
    }
    frame_s = 0.25  # there is no body to follow, and the story takes minutes

    def set_up(self) -> None:
        self.crowd = lodur.Crowd(capacity=1, seed=self.seed)
        self.being = self.crowd.spawn("pip", species="being", tempo=self.settings["tempo"])
        self.seconds = self.settings["seconds"]
        self._resting_bpm = self.being.heart_bpm
        self._hungry_at: float | None = None
        first_s = self.settings["feed_after_s"]
        every_s = self.settings["feed_every_s"]
        self._next_meal_s = first_s if first_s >= 0 else every_s

    def direct(self) -> None:
        # A helping is offered only to a stomach that has taken the last one.
        if 0 <= self._next_meal_s <= self.time and self.being.organs.stomach.waiting == 0:
            self.being.feed(1.0)
            every_s = self.settings["feed_every_s"]
            self._next_meal_s = self.time + every_s if every_s >= 0 else NEVER

    def observe(self) -> None:
        if self._hungry_at is None and self.being.hungry:
            self._hungry_at = self.time
        if not self.being.alive:
            self.end_in(AFTER_DEATH_S)

    def probes(self) -> dict[str, float]:
        organs = self.being.organs
        return {
            "mean_glucose": sum(organ.glucose for organ in organs) / len(organs),
            "brain_glucose": organs.brain.glucose,
            "food_on_track": sum(organs.stomach.track),
            "vigour": self.being.vigour,
        }

    def measures(self) -> dict[str, float]:
        values = {f"{kind}_s": event.time for kind in ("passed_out", "died") if (event := self.first(kind))}
        return {
            "resting_bpm": self._resting_bpm,
            **({} if self._hungry_at is None else {"hungry_s": self._hungry_at}),
            **values,
            "final_bpm": self.being.heart_bpm,
            "food_given": self.being.ledger.glucose.intake,
            "food_lost": self.being.ledger.glucose.spill,
        }
