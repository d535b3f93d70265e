"""Runs a scenario inside the sandbox, with snapshots for scrubbing."""

from copy import copy
from typing import Any

import numpy as np

import lodur
from lodur.content import PuppetDocument
from lodur.content.documents import Camera
from lodur.content.values import known
from lodur_harness import scenarios
from lodur_harness.sandbox.physics.model import Room, reserve
from lodur_harness.scenarios import SCENARIOS, Run
from lodur_harness.server.protocol.tools import Launch
from lodur_harness.trace.captions import measure_in_words

CAMERA_DISTANCE_SCALE = 1.4  # further than a film, since the tools cover the edges of the page
WIDE_M = 4.5


class ScenarioRunner:
    def __init__(self, command: Launch, room: Room) -> None:
        known("scenario", [command.scenario], SCENARIOS)
        scenario = SCENARIOS[command.scenario]
        with_pools = type(scenario.__name__, (scenario,), {"extend_model": lambda _, spec: reserve(spec, room)})
        self.run: Run = with_pools(command.seed, command.settings, None)
        self.ending: str | None = None  # the notice for the player, once the scenario is over

    def camera(self) -> Camera:
        shot = self.run.shot()
        (x, y, z), distance = shot.look_at, shot.distance
        # A film's camera follows a crawl. The sandbox's is fixed, so it must frame the whole site.
        west, _, east, _ = getattr(self.run, "extent", (0.0,) * 4)
        if east - west > WIDE_M:
            x = (west + east) / 2
            distance = max(distance, 0.6 * (east - west))
        azimuth = (shot.azimuth + 180) % 360 - 180
        return Camera(
            (float(x), float(y), float(z)), float(CAMERA_DISTANCE_SCALE * distance), azimuth, float(shot.elevation)
        )

    def step(self, dt: float) -> list[lodur.Event]:
        run = self.run
        run.frame_s = dt
        try:
            events = run.step()
            if run.done:
                found = "; ".join(": ".join(measure_in_words(*each)) for each in run.measures().items())
                self.ending = f"The scenario is over. {found[:1].upper()}{found[1:]}."
        except ValueError as error:  # the player has removed something that the scenario needs
            events = []
            self.ending = f"The scenario cannot go on. {error}"
        return events

    def save(self) -> tuple[dict[str, Any], str | None]:
        return _copied(vars(self.run)), self.ending

    def restore(self, saved: tuple[dict[str, Any], str | None]) -> None:
        vars(self.run).clear()
        vars(self.run).update(_copied(saved[0]))
        self.ending = saved[1]


def sort_of(character: lodur.Character) -> PuppetDocument:
    """Returns a puppet document for a scenario's character, which was not spawned from one."""
    species = character.species.name
    return PuppetDocument(
        species.capitalize(),
        "",
        species,
        character.resolve,
        character.frozen,
        character.tempo,
        character.height,
        character.weight,
    )


def _copied(value: Any) -> Any:
    """Copies a run's own state. Its crowd, stage and characters are shared, since their snapshots restore them."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, list | set | np.ndarray):
        return copy(value)
    if type(value).__module__.startswith(scenarios.__name__) and hasattr(value, "__dict__"):
        value = copy(value)
        vars(value).update(_copied(vars(value)))
    return value
