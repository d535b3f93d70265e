"""What the conformance suite needs of a host binding. A new binding subclasses `World` and joins `suite.HOSTS`."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

import lodur


class Thing(NamedTuple):
    """A sphere if `size` is a radius, and a box if it is three half sizes. With no mass it is fixed."""

    name: str
    size: float | tuple
    at: tuple
    kilograms: float = 0.0
    is_solid: bool = True
    is_carried: bool = False  # by the game, and not by the physics


class Part(NamedTuple):
    """A rigid body as it is now, in the world's frame."""

    origin: np.ndarray
    axes: np.ndarray
    centre: np.ndarray  # of mass
    velocity: np.ndarray  # of that
    angular: np.ndarray
    kilograms: float
    inertia: np.ndarray  # about its own axes


class World(ABC):
    """A floor named "floor", these things, and a stage on them."""

    name: str
    is_quick: bool  # enough to run every case of a test
    has_contacts = True
    rewinds_exactly: bool
    rounding: float  # of a position or a speed that it copies

    def __init__(self, *things, gravity=9.81, capacity=2, body=None, simulated=None):
        self.stage = self.build(things, gravity, capacity, body, simulated)
        self.crowd, self.spawn = self.stage.crowd, self.stage.spawn

    @abstractmethod
    def build(self, things, gravity, capacity, body, simulated):
        """Return the stage."""

    @abstractmethod
    def step(self, pushes=()):
        """Step the frame just ticked, under each (body, force, torque)."""

    @abstractmethod
    def look(self, body):
        """The `Part` for one of the stage's bodies, or a thing's."""

    @abstractmethod
    def thing(self, name):
        """Its body."""

    @abstractmethod
    def throw(self, body, velocity, angular=(0, 0, 0), at=None):
        """Set a free thing going, or a puppet or a loose limb by its top body."""

    @abstractmethod
    def carry(self, name, to):
        """Move a carried thing."""

    def part(self, character, region):
        return self.look(self.stage.body(character, region))

    def parts(self, character):
        """Of the regions that it still has."""
        missing = self.crowd.missing[self.crowd[character].slot]
        return [self.part(character, region) for region, gone in zip(lodur.REGIONS, missing, strict=True) if not gone]

    def centres(self, character):
        return np.array([part.centre for part in self.parts(character)])

    def fastest(self, character):
        return max(np.linalg.norm(part.velocity) for part in self.parts(character))

    def kilograms(self, character):
        return sum(self.part(character, region).kilograms for region in lodur.REGIONS)

    def frames(self, seconds, fps=60):
        """Run the game loop, pausing after each frame."""
        for _ in range(round(seconds * fps)):
            self.stage.tick(1 / fps)
            self.step()
            yield self.crowd.time

    def play(self, seconds, fps=60):
        for _ in self.frames(seconds, fps):
            pass
        return self.crowd.events()
