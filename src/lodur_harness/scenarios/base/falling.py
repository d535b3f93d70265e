"""The base class of the falling scenarios: it shoves the puppet's chest, and measures impacts on its head."""

import mujoco
import numpy as np

import lodur
from lodur_harness.scenarios.base.settings import Choice
from lodur_harness.scenarios.base.shove import Shove, facing_for
from lodur_harness.scenarios.base.staged import StagedRun

STATE = Choice(("conscious", "unconscious"))
KNOCK_OUT_NS = 45.0  # felt on the head: enough to stay out for the whole fall
HARD_HIT_SPEED = 1.0
HIT_GAP_S = 0.05  # time clear of the ground, after which a touch is a new hit
STILL_SPEED = 0.05
STILL_S = 0.5


class FallingRun(StagedRun):
    """Ends when the fall is over. A subclass must declare `newton_seconds`, `state` and `toward_degrees`."""

    def facing(self) -> float:
        return facing_for(self.settings["toward_degrees"], self.seed)

    def expect_shove(self, joe: lodur.Character, at_s: float) -> None:
        self.joe = joe
        self._shove_at_s = at_s
        self._shove = Shove(self, joe)
        self._has_fallen = False
        self._head_hit_m_s = 0.0
        self._still_s = 0.0
        self._head_hits = 0
        self._head_touched_at = -np.inf
        self._start = self.centre(joe, "abdomen")

    def direct(self) -> None:
        if self.cue("shove", self._shove_at_s):
            self._shove.give(self.settings["newton_seconds"])
            if self.settings["state"] == "unconscious":
                self.joe.feel(lodur.Impact("head", KNOCK_OUT_NS, source="shove"))

    def advance(self) -> None:
        """Steps the physics one step at a time, since a head can hit and bounce off within a frame."""
        head = self.geom_of(self.joe, "head")
        self._shove.advance(self.frame_s, lambda: self._watch_head(head))

    def _watch_head(self, head: int) -> None:
        model, data = self.stage.model, self.stage.data
        body = model.geom_bodyid[head]
        for index, side in zip(*np.nonzero(data.contact.geom == head), strict=True):
            contact = data.contact[index]
            if model.body_rootid[model.geom_bodyid[contact.geom[1 - side]]] == model.body_rootid[body]:
                continue  # a contact with the puppet's own body
            motion = np.empty(6)
            mujoco.mj_objectVelocity(model, data, mujoco.mjtObj.mjOBJ_GEOM, head, motion, False)
            velocity = motion[3:] + np.cross(motion[:3], contact.pos - data.geom_xpos[head])
            # The normal points from the first geom to the second.
            speed = float(velocity @ contact.frame[:3]) * (-1 if side else 1)
            self._head_hit_m_s = max(self._head_hit_m_s, speed)
            self._head_hits += data.time > self._head_touched_at + HIT_GAP_S and speed > HARD_HIT_SPEED
            self._head_touched_at = data.time

    def observe(self) -> None:
        self._has_fallen |= not self.joe.upright
        is_still = self._speed() < STILL_SPEED and self.joe.behaviour != "fall" and self.time > self._shove_at_s
        self._still_s = self._still_s + self.frame_s if is_still else 0.0
        if self._still_s > STILL_S or self.joe.behaviour == "get_up":
            self.end_in(0.0)

    def _speed(self) -> float:
        motion = np.empty(6)
        chest = self.host.body(self.joe, "chest").id
        mujoco.mj_objectVelocity(self.stage.model, self.stage.data, mujoco.mjtObj.mjOBJ_BODY, chest, motion, False)
        return float(np.linalg.norm(motion[3:]))

    def probes(self) -> dict[str, float]:
        return {"head_height_m": self.centre(self.joe, "head")[2], "chest_speed": self._speed()}

    def measures(self) -> dict[str, float]:
        x, y, z = self.centre(self.joe, "abdomen") - self._start
        return {
            "head_hit_m_s": self._head_hit_m_s,
            "hard_head_hits": float(self._head_hits),
            "travelled_m": float(np.hypot(x, y)),
            "descended_m": float(-z),
            "stayed_up": float(not self._has_fallen),
            "conscious": float(self.joe.conscious),
        }
