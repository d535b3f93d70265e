"""A scenario, as the sandbox plays it."""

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

STAND_BACK = 1.4  # further than a film, since the tools cover the edges of the page
WIDE_M = 4.5


class Script:
    def __init__(self, command: Launch, room: Room) -> None:
        known("scenario", [command.scenario], SCENARIOS)
        scenario = SCENARIOS[command.scenario]
        furnished = type(scenario.__name__, (scenario,), {"furnish": lambda _, spec: reserve(spec, room)})
        self.run: Run = furnished(command.seed, command.settings, None)
        self.ending: str | None = None  # once it is over, what to tell the player

    def camera(self) -> Camera:
        shot = self.run.shot()
        (x, y, z), distance = shot.look_at, shot.distance
        # A film's camera follows a crawl. This one stays put, so it takes in all the ground.
        west, _, east, _ = getattr(self.run, "extent", (0.0,) * 4)
        if east - west > WIDE_M:
            x, distance = (west + east) / 2, max(distance, 0.6 * (east - west))
        azimuth = (shot.azimuth + 180) % 360 - 180
        return Camera((float(x), float(y), float(z)), float(STAND_BACK * distance), azimuth, float(shot.elevation))

    def step(self, dt: float) -> list[lodur.Event]:
        run = self.run
        run.frame_s = dt
        try:
            events = run.step()
            if run.done:
                found = ", ".join(f"{name.replace('_', ' ')} {value:.3g}" for name, value in run.measures().items())
                self.ending = f"The scenario is over: {found}."
        except ValueError as error:  # the player has taken away something that it needs
            events, self.ending = [], f"The scenario cannot go on. {error}"
        return events

    def save(self) -> tuple[dict[str, Any], str | None]:
        return _copied(vars(self.run)), self.ending

    def restore(self, saved: tuple[dict[str, Any], str | None]) -> None:
        vars(self.run).clear()
        vars(self.run).update(_copied(saved[0]))
        self.ending = saved[1]


def sort_of(who: lodur.Character) -> PuppetDocument:
    """A scenario's characters are not made from documents."""
    species = who.species.name
    return PuppetDocument(species.capitalize(), "", species, who.resolve, who.frozen, who.tempo, who.height, who.weight)


def _copied(value: Any) -> Any:
    """A run's own notes are copied. Its crowd, stage and characters are handles, and are rewound by snapshot."""
    if isinstance(value, dict):
        return {key: _copied(each) for key, each in value.items()}
    if isinstance(value, list | set | np.ndarray):
        return copy(value)
    if type(value).__module__.startswith(scenarios.__name__) and hasattr(value, "__dict__"):
        value = copy(value)
        vars(value).update(_copied(vars(value)))
    return value
