"""One being's life, advanced by its caller."""

import math
import random
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur_harness.being.land import WIDTH
from lodur_harness.being.simulation import loop
from lodur_harness.being.simulation.body import TICKS_PER_SECOND, Body, Gait
from lodur_harness.being.simulation.life import Life
from lodur_harness.being.storage.lineage import NAMES
from lodur_harness.headless import picture
from lodur_harness.headless.scene import load_scene
from lodur_harness.headless.surroundings import Surroundings, fruit_in_reach, surroundings
from lodur_harness.inspector.history import MAX_LOG_ENTRIES
from lodur_harness.server.protocol.being import State

if TYPE_CHECKING:
    from lodur_harness.headless.replay import Recording

CHOSEN = "its program chose to"
LONGEST_THOUGHT = 300  # characters that the log shows


class ActionRefusedError(ValueError):
    """The being cannot do that now. The message says why, and nothing has changed."""


class Being:
    """A newborn being in the land of a world folder, or in the default land.

    The seed picks its birthplace, its character's quirks and where each fruit grows. Time passes only in `advance`.
    """

    def __init__(self, world: str | PathLike[str] | None = None, seed: int = 0) -> None:
        if not isinstance(world, str | PathLike | None):
            raise ValueError(f"world must be a folder or None, not {world!r}. A seed is given as seed=.")
        self._scene = scene = load_scene(None if world is None else Path(world).expanduser())
        self._life = life = Life(NAMES[0], scene.terrain, seed)
        self._log: deque[tuple[float, str]] = deque(maxlen=MAX_LOG_ENTRIES)
        self._recording: Recording | None = None
        self._tick_remainder = 0.0
        life.status.body = Body(*random.Random(life.seed).choice(scene.birthplaces))
        life.log("born", "is born")
        life.set_terrain(scene.terrain)
        loop.poll(life)

    @property
    def character(self) -> lodur.Character:
        """Its organs and readings. Stimuli, wounds, tuning and `lodur.debug` work on it as on any character."""
        return self._life.character

    @property
    def age_s(self) -> float:
        """Simulated seconds from its birth until now, or until its death."""
        return self._life.age_s

    @property
    def position(self) -> tuple[int, int]:
        """The column between its feet and the row just under them, in pixels from the top left."""
        body = self._life.status.body
        return body.x, body.y

    @property
    def state(self) -> State:
        """standing, sitting, walking, running, eating, falling, unconscious or dead."""
        return self._life.status.state

    @property
    def surroundings(self) -> Surroundings:
        """The fruit, deep water, walls and drops to either side."""
        return surroundings(self._life, self._scene.paths)

    @property
    def log(self) -> list[tuple[float, str]]:
        """The time and the words of the last 1,000 things that happened, oldest first."""
        return [*self._log, *((each.time, each.caption) for each in self._life.log_entries)][-MAX_LOG_ENTRIES:]

    def walk(self, pixels: int) -> None:
        """Sets off for the column this far to its right, or left if negative. Only a wall stops it short."""
        self._go(pixels, "walking")

    def run(self, pixels: int) -> None:
        """Like `walk`, but faster and at full effort."""
        self._go(pixels, "running")

    def stand(self) -> None:
        """Stops, or gets up."""
        self._require_able_to_stand()
        self._life.stop(CHOSEN)
        loop.poll(self._life)

    def sit(self) -> None:
        """Stops and sits, which takes the least effort and lowers its mouth."""
        self._require_awake()
        self._life.stop(CHOSEN, rest="asked")
        loop.poll(self._life)

    def eat(self) -> None:
        """Stops, and eats a fallen fruit that is in reach. It cannot move for the 2.5 s that this takes."""
        self._require_awake()
        life = self._life
        if (fruit := fruit_in_reach(life)) is None:
            raise ActionRefusedError(f"{self.character.name} has no fruit in reach.")
        try:
            life.eat_fruit(fruit, CHOSEN)
        except lodur.StomachFullError as too_full:
            raise ActionRefusedError(str(too_full)) from None
        life.stop(CHOSEN, life.status.rest)
        loop.poll(life)

    def think(self, tokens: int, text: str = "") -> None:
        """Charges its brain for a language model's tokens, and logs `text` as the thought. It goes on as it was."""
        if isinstance(tokens, bool) or not isinstance(tokens, Integral) or tokens < 0:
            raise ValueError(f"tokens must be a whole number, 0 or more, not {tokens!r}.")
        if not isinstance(text, str):
            raise ValueError(f"text must be a string, not {text!r}.")
        self._require_awake()
        self.character.think(tokens)
        words = " ".join("".join(each if each.isprintable() else " " for each in text).split())
        shown = words if len(words) <= LONGEST_THOUGHT else f"{words[:LONGEST_THOUGHT]}…"
        cost = f"{tokens:,} {'token' if tokens == 1 else 'tokens'}"
        self._life.log("thought", f"thinks for {cost}: “{shown}”" if shown else f"thinks for {cost}", None, bool(shown))

    def advance(self, seconds: float) -> None:
        """Lives this long, in ticks of 1/60 s. Part of a tick is carried over. The clock stops soon after death."""
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 <= float(seconds) < math.inf:
            raise ValueError(f"seconds must be a finite number, 0 or more, not {seconds!r}.")
        self._require_not_revived()
        life = self._life
        wanted = float(seconds) * TICKS_PER_SECOND + self._tick_remainder
        ticks = round(wanted)
        self._tick_remainder = wanted - ticks
        if ticks <= 0 or loop.is_over(life):
            return
        if self._recording:
            self._recording.add(life, ticks)
        loop.run(life, ticks, self._keep_log)
        self._keep_log(life)

    def render(self) -> NDArray[np.uint8]:
        """A picture of the world, as 512 rows of 1024 RGB pixels."""
        return picture.draw(self._life, self._scene)

    @contextmanager
    def watch(self, port: int = 0) -> Iterator[str]:
        """Serves the pixel world's page on loopback during a `with` block, and yields its address. Port 0 is any.

        The page plays the life from this moment on, at its own speed, and cannot change it.
        """
        from lodur_harness.headless import replay

        if self._recording:
            raise ValueError(f"{self.character.name} is already being watched. Open that address in another tab.")
        self._recording = replay.Recording(self._life)
        try:
            with replay.served(self._scene, self._recording, port) as url:
                yield url
        finally:
            self._recording = None

    def _go(self, pixels: int, gait: Gait) -> None:
        if isinstance(pixels, bool) or not isinstance(pixels, Integral):
            raise ValueError(f"pixels must be a whole number, negative for the left, not {pixels!r}.")
        self._require_able_to_stand()
        life = self._life
        body = life.status.body
        goal = min(max(body.x + int(pixels), 0), WIDTH - 1)
        if goal == body.x:
            life.stop(CHOSEN)
        elif body.is_stuck:
            raise ActionRefusedError(f"{self.character.name} is held fast by soil.")
        elif not body.is_airborne and life.terrain.step_row(body.x + (1 if goal > body.x else -1), body.y) is None:
            raise ActionRefusedError(f"{self.character.name} is up against a wall.")
        else:
            life.go(goal, gait, CHOSEN)
        loop.poll(life)

    def _require_not_revived(self) -> None:
        """The clock stops after a death, so a loop that waited for a healed character to age would never end."""
        if self._life.status.died_tick is not None and self.character.alive:
            raise ValueError(f"{self.character.name} was healed after it died, and death lasts. Make a new Being.")

    def _require_awake(self) -> None:
        self._require_not_revived()
        character = self.character
        if not character.conscious:
            raise ActionRefusedError(f"{character.name} is {'unconscious' if character.alive else 'dead'}.")

    def _require_able_to_stand(self) -> None:
        self._require_awake()
        if self._life.status.forced_state:
            raise ActionRefusedError(f"{self.character.name} is in too much pain to stand.")

    def _keep_log(self, life: Life) -> None:
        self._log += ((each.time, each.caption) for each in life.log_entries)
        life.log_entries.clear()
