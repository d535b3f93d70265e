"""The base class of scenarios in which a puppet takes a thing and carries it to a flag."""

import numpy as np

import lodur
from lodur_harness.scenarios.base.on_foot import GO_AT_S, OnFootRun
from lodur_harness.scenarios.base.shot import Shot

THING = "thing"


class ErrandRun(OnFootRun):
    def begin(self, joe: lodur.Character, hand: str, goal: tuple[float, float, float], pull: float) -> None:
        self.measure_gait(joe)
        self._take, self._go, self._pull = lodur.Take(hand, self.prop(THING)), lodur.GoTo(self.point(*goal)), pull
        self._held_from: np.ndarray | None = None
        self._carried_m = self._worst_pain = 0.0
        self._is_delivered = False

    def direct(self) -> None:
        if self.cue("take", GO_AT_S):
            self.joe.want(self._take, self._pull)
        if self.first("arrived") and self.cue("go", 0.0):
            self.joe.want(self._go, self._pull)

    def observe(self) -> None:
        super().observe()
        self._worst_pain = max(self._worst_pain, self.joe.pain)
        if self.joe.holding:
            place = self.stage.data.body(self.prop(THING)).xpos[:2].copy()
            self._held_from = place if self._held_from is None else self._held_from
            self._carried_m = float(np.linalg.norm(place - self._held_from))
        if any(each.kind == "arrived" and each.cause == "go_to" for each in self.events) and self.cue("there", 0.0):
            self._is_delivered = bool(self.joe.holding)
            self.end_in(1.5)
        elif self.first("released") or self.first("gave_up"):
            self.end_in(3.0)

    def measures(self) -> dict[str, float]:
        gripped, released = self.first("gripped"), self.first("released")
        found = {"took": float(gripped is not None), "delivered": float(self._is_delivered and self.fell_at is None)}
        found |= {"carried_m": self._carried_m, "startled": float(self.first("startle") is not None)}
        found |= {"worst_pain": self._worst_pain, "stayed_up": float(self.fell_at is None)}
        if gripped:
            found["gripped_s"] = gripped.time - GO_AT_S
        if gripped and released:
            found["held_s"] = released.time - gripped.time
        return found

    def shot(self) -> Shot:
        return self.follow(self.joe, distance=3.4, azimuth=110)
