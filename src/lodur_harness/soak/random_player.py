"""A random player. It sends any command that the page offers, and knows only what a page is sent."""

from collections.abc import Callable, Iterator
from random import Random
from typing import get_args

import numpy as np

import lodur
from lodur.content.behaviours import Treatment
from lodur.content.documents import Objective, Posture
from lodur_harness.sandbox import Room
from lodur_harness.sandbox.physics.state import Vector
from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol import tools as wire
from lodur_harness.server.protocol.inspector import Inject, Treat, Tune, Vocabulary, Watch
from lodur_harness.server.protocol.scene import Catalogue, Frame
from lodur_harness.server.protocol.shared import Pause, Scrub, SetSpeed, Step

FIELD_M = 1.5  # small, so that things meet
LEVEL_NAMES = ("Soak A", "Soak B")
SORT_NAME = "Soaked"
Move = Iterator[Command | float]
"""Commands, and the seconds to wait between them. The frame is fresh after each."""


class RandomPlayer:
    catalogue: Catalogue
    vocabulary: Vocabulary
    frame: Frame

    def __init__(self, seed: int, room: Room) -> None:
        self._rng = Random(seed)
        self._room = room
        self._deck: list[Callable[[], Move]] = []
        self._made = self._loads = 0

    def move(self) -> Move:
        """Makes the next move from a shuffled deck, so that even a short run makes every kind."""
        if not self._deck:
            often = [self._place_puppet, self._place_object, self._strike, self._drag]
            seldom = [
                self._fetch,
                self._blast,
                self._sever,
                self._want,
                self._link,
                self._delete,
                self._use,
                self._inspect,
            ]
            self._deck = [*often, *often, *seldom, self._steer, self._rewind, self._undo, self._change_pace, self._save]
            self._rng.shuffle(self._deck)
        if not self.frame.puppets:
            yield from self._place_puppet()
        if self.frame.puppets:
            yield from self._deck.pop()()
        yield self._rng.uniform(0, 1.2)

    def load(self) -> Move:
        """Saves the level and loads a saved one. Every third time it plays a scenario in between."""
        self._loads += 1
        yield wire.SaveLevel(LEVEL_NAMES[self._loads % 2])
        if self._loads % 3 == 0:
            yield wire.Launch(self._rng.choice(self.catalogue.scenarios).name, seed=self._rng.randrange(100))
            for _ in range(6):
                yield from self.move()
        yield wire.LoadLevel(self._rng.choice([e.name for e in self.catalogue.levels if e.name in LEVEL_NAMES]))

    def _place_puppet(self) -> Move:
        if len(self.frame.puppets) >= self._room.puppets:
            yield wire.Delete(self._who())
        sort = self._rng.choice(self.catalogue.sorts).name
        posture = self._rng.choice(get_args(Posture))
        yield wire.Place("puppet", sort, self._point(0), self._rng.uniform(-3, 3), posture, self._fresh_name())

    def _place_object(self, kind: str | None = None, at: Vector | None = None) -> Move:
        if len(self.frame.objects) >= self._room.objects:
            yield wire.Delete(self._rng.choice(self.frame.objects).name)
        kind = kind or self._rng.choice(self.catalogue.objects).name
        yield wire.Place("object", kind, at or self._point(2), self._rng.uniform(-3, 3), name=self._fresh_name())

    def _blast(self) -> Move:
        bomb = self._rng.choice([each for each in self.catalogue.objects if "explodes" in each.behaviours])
        yield from self._place_object(bomb.name, self._spot().point)
        yield wire.Strike("shoot", self._spot(self.frame.objects[-1].name if self.frame.objects else None), (1, 0, 0))
        yield 0.5

    def _strike(self) -> Move:
        tool = self._rng.choice(get_args(wire.Strike.__annotations__["tool"]))
        yield wire.Strike(tool, self._spot(), self._vector(1), self._rng.choice((1.0, self._rng.random())))

    def _sever(self) -> Move:
        region = self._rng.choice([each for each in lodur.REGIONS if each.endswith(("_l", "_r"))])
        yield wire.Strike("sever", self._spot(self._who(), region), self._vector(1))

    def _drag(self) -> Move:
        yield wire.Grab(self._spot())
        for _ in range(self._rng.randint(1, 4)):
            x, y, z = self._point(3)
            yield wire.Drag((x, y, z - 0.5))  # into the floor as well
            yield 0.25
        if self._rng.random() < 0.9:  # otherwise the next move starts with the drag still held
            yield wire.Release(self._rng.choice((None, None, self._vector(20))))

    def _want(self) -> Move:
        kind = self._rng.choice(self.vocabulary.objectives)
        hand = self._rng.choice(("hand_l", "hand_r"))
        who = self._who()
        yield wire.Want(who, Objective(kind.name, self._point(bool(kind.regions)), hand))
        yield self._rng.choice((wire.SetPull(who, self._rng.random()), 2.0, wire.Want(self._who(), None)))

    def _fetch(self) -> Move:
        kind = self._rng.choice(("Pan", "Torch", "Pistol"))
        yield wire.Place("object", kind, self._point(0), on=self._rng.choice((None, self._spot(self._who(), "chest"))))
        yield wire.Fetch(self._who(), self._spot().name or self._who())
        yield 3.0

    def _steer(self) -> Move:
        who = self._who()
        for _ in range(2):
            x, y, _ = self._vector(2)
            yield wire.Steer(who, (x, y), self._rng.choice((None, self._rng.uniform(-3, 3))), self._rng.random())
            yield 0.4
        if self._rng.random() < 0.7:  # otherwise the next move starts with the stick still held
            yield wire.Steer(None)

    def _link(self) -> Move:
        if len(self.frame.links) >= self._room.links:
            yield wire.Delete(self._rng.choice(self.frame.links).name)
        end = self._rng.choice((self._spot(), wire.Spot(self._point(3))))
        yield self._rng.choice((wire.Pin(self._spot()), wire.Rope(self._spot(), end)))

    def _delete(self) -> Move:
        frame = self.frame
        names = [each.name for group in (frame.puppets, frame.objects, frame.limbs, frame.links) for each in group]
        yield wire.Delete(self._rng.choice(names))

    def _use(self) -> Move:
        if self.frame.objects:
            yield wire.Use(self._rng.choice(self.frame.objects).name)

    def _inspect(self) -> Move:
        rng = self._rng
        who = self._who()
        parameter = rng.choice(self.vocabulary.parameters)
        value = rng.choice((parameter.low, parameter.high, rng.uniform(parameter.low, parameter.high)))
        stimulus = rng.choice(self.vocabulary.stimulus_kinds)
        amount = rng.uniform(stimulus.amount.low, stimulus.amount.high) if stimulus.amount else 1.0
        yield Watch(rng.choice((who, None)))
        yield Tune(who, parameter.name, value)
        yield Inject(who, stimulus.name, rng.choice(lodur.REGIONS), amount)
        yield Treat(who, rng.choice(get_args(Treatment)))

    def _rewind(self) -> Move:
        for _ in range(2):
            yield Scrub(max(self.frame.time + self._rng.uniform(-2, 1), 0))
        yield Pause(False)

    def _undo(self) -> Move:
        for _ in range(self._rng.randint(1, 2)):
            yield wire.Undo()
        if self._rng.random() < 0.5:
            yield wire.Redo()

    def _change_pace(self) -> Move:
        yield Step()
        yield SetSpeed(self._rng.choice((0.3, 2.0)))
        yield Pause(False)
        yield 0.2
        yield SetSpeed(1.0)

    def _save(self) -> Move:
        yield self._rng.choice((wire.SaveLevel(LEVEL_NAMES[0]), wire.SaveSort(self._who(), SORT_NAME)))

    def _who(self) -> str:
        return self._rng.choice(self.frame.puppets).name

    def _spot(self, name: str | None = None, region: str | None = None) -> wire.Spot:
        """Returns a spot on the named puppet or object, or on a random one."""
        frame = self.frame
        parts = [(each.name, lodur.REGIONS, each.poses) for each in frame.puppets]
        parts += [(each.name, tuple(each.regions), each.poses) for each in frame.limbs]
        parts += [(each.name, (), each.pose) for each in frame.objects]
        if not parts:
            return wire.Spot(self._point(0))
        name, regions, poses = self._rng.choice([each for each in parts if name in (None, each[0])])
        region = region or (self._rng.choice(regions) if regions else None)
        x, y, z = np.frombuffer(poses, "<f4").reshape(-1, 7)[regions.index(region) if region else 0, :3].tolist()
        return wire.Spot((x, y, z), name, region)

    def _fresh_name(self) -> str:
        """Returns an unused name, so that a table which is keyed by name and never pruned shows as a leak."""
        self._made += 1
        return f"No. {self._made}"

    def _point(self, highest: float) -> Vector:
        x, y, _ = self._vector(FIELD_M)
        return x, y, self._rng.uniform(0, highest)

    def _vector(self, most: float) -> Vector:
        return self._rng.uniform(-most, most), self._rng.uniform(-most, most), self._rng.uniform(-most, most)
