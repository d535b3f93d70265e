"""A player who does anything that the page offers, knowing only what a page is sent."""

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


class Monkey:
    catalogue: Catalogue
    vocabulary: Vocabulary
    frame: Frame

    def __init__(self, seed: int, room: Room) -> None:
        self._chance, self._room = Random(seed), room
        self._deck: list[Callable[[], Move]] = []
        self._made = self._loads = 0

    def move(self) -> Move:
        """From a shuffled deck, so that even a short run makes every kind."""
        if not self._deck:
            often = [self._place_puppet, self._place_thing, self._strike, self._drag]
            seldom = [self._blast, self._sever, self._want, self._tie, self._delete, self._use, self._inspect]
            self._deck = [*often, *often, *seldom, self._rewind, self._undo, self._change_pace, self._save]
            self._chance.shuffle(self._deck)
        if not self.frame.puppets:
            yield from self._place_puppet()
        if self.frame.puppets:
            yield from self._deck.pop()()
        yield self._chance.uniform(0, 1.2)

    def load(self) -> Move:
        """A level of its own, and every third time a scenario first."""
        self._loads += 1
        yield wire.SaveLevel(LEVEL_NAMES[self._loads % 2])
        if self._loads % 3 == 0:
            yield wire.Launch(self._chance.choice(self.catalogue.scenarios).name, seed=self._chance.randrange(100))
            for _ in range(6):
                yield from self.move()
        yield wire.LoadLevel(self._chance.choice([e.name for e in self.catalogue.levels if e.name in LEVEL_NAMES]))

    def _place_puppet(self) -> Move:
        if len(self.frame.puppets) >= self._room.puppets:
            yield wire.Delete(self._who())
        sort, posture = self._chance.choice(self.catalogue.sorts).name, self._chance.choice(get_args(Posture))
        yield wire.Place("puppet", sort, self._point(0), self._chance.uniform(-3, 3), posture, self._fresh_name())

    def _place_thing(self, kind: str | None = None, at: Vector | None = None) -> Move:
        if len(self.frame.objects) >= self._room.objects:
            yield wire.Delete(self._chance.choice(self.frame.objects).name)
        kind = kind or self._chance.choice(self.catalogue.objects).name
        yield wire.Place("object", kind, at or self._point(2), self._chance.uniform(-3, 3), name=self._fresh_name())

    def _blast(self) -> Move:
        bomb = self._chance.choice([each for each in self.catalogue.objects if "explodes" in each.behaviours])
        yield from self._place_thing(bomb.name, self._spot().point)
        yield wire.Strike("shoot", self._spot(self.frame.objects[-1].name if self.frame.objects else None), (1, 0, 0))
        yield 0.5

    def _strike(self) -> Move:
        tool = self._chance.choice(get_args(wire.Strike.__annotations__["tool"]))
        yield wire.Strike(tool, self._spot(), self._vector(1), self._chance.choice((1.0, self._chance.random())))

    def _sever(self) -> Move:
        region = self._chance.choice([each for each in lodur.REGIONS if each.endswith(("_l", "_r"))])
        yield wire.Strike("sever", self._spot(self._who(), region), self._vector(1))

    def _drag(self) -> Move:
        yield wire.Grab(self._spot())
        for _ in range(self._chance.randint(1, 4)):
            x, y, z = self._point(3)
            yield wire.Drag((x, y, z - 0.5))  # into the floor as well
            yield 0.25
        if self._chance.random() < 0.9:  # or the next move finds it still in hand
            yield wire.Release(self._chance.choice((None, None, self._vector(20))))

    def _want(self) -> Move:
        kind, hand = self._chance.choice(("go_to", "reach", "hold")), self._chance.choice(("hand_l", "hand_r"))
        who = self._who()
        yield wire.Want(who, Objective(kind, self._point(kind == "reach"), hand))  # type: ignore[arg-type]
        yield self._chance.choice((wire.SetPull(who, self._chance.random()), 2.0, wire.Want(self._who(), None)))

    def _tie(self) -> Move:
        if len(self.frame.links) >= self._room.links:
            yield wire.Delete(self._chance.choice(self.frame.links).name)
        end = self._chance.choice((self._spot(), wire.Spot(self._point(3))))
        yield self._chance.choice((wire.Pin(self._spot()), wire.Rope(self._spot(), end)))

    def _delete(self) -> Move:
        frame = self.frame
        names = [each.name for group in (frame.puppets, frame.objects, frame.limbs, frame.links) for each in group]
        yield wire.Delete(self._chance.choice(names))

    def _use(self) -> Move:
        if self.frame.objects:
            yield wire.Use(self._chance.choice(self.frame.objects).name)

    def _inspect(self) -> Move:
        chance, who = self._chance, self._who()
        parameter = chance.choice(self.vocabulary.parameters)
        value = chance.choice((parameter.low, parameter.high, chance.uniform(parameter.low, parameter.high)))
        stimulus = chance.choice(get_args(Inject.__annotations__["stimulus"]))
        yield Watch(chance.choice((who, None)))
        yield Tune(who, parameter.name, value)
        yield Inject(who, stimulus, chance.choice(lodur.REGIONS), chance.uniform(0, 1 if stimulus == "named" else 200))
        yield Treat(who, chance.choice(get_args(Treatment)))

    def _rewind(self) -> Move:
        for _ in range(2):
            yield Scrub(max(self.frame.time + self._chance.uniform(-2, 1), 0))
        yield Pause(False)

    def _undo(self) -> Move:
        for _ in range(self._chance.randint(1, 2)):
            yield wire.Undo()

    def _change_pace(self) -> Move:
        yield Step()
        yield SetSpeed(self._chance.choice((0.3, 2.0)))
        yield Pause(False)
        yield 0.2
        yield SetSpeed(1.0)

    def _save(self) -> Move:
        yield self._chance.choice((wire.SaveLevel(LEVEL_NAMES[0]), wire.SaveSort(self._who(), SORT_NAME)))

    def _who(self) -> str:
        return self._chance.choice(self.frame.puppets).name

    def _spot(self, name: str | None = None, region: str | None = None) -> wire.Spot:
        """On the named thing, or on anything."""
        frame = self.frame
        parts = [(each.name, lodur.REGIONS, each.poses) for each in frame.puppets]
        parts += [(each.name, tuple(each.regions), each.poses) for each in frame.limbs]
        parts += [(each.name, (), each.pose) for each in frame.objects]
        if not parts:
            return wire.Spot(self._point(0))
        name, regions, poses = self._chance.choice([each for each in parts if name in (None, each[0])])
        region = region or (self._chance.choice(regions) if regions else None)
        x, y, z = np.frombuffer(poses, "<f4").reshape(-1, 7)[regions.index(region) if region else 0, :3].tolist()
        return wire.Spot((x, y, z), name, region)

    def _fresh_name(self) -> str:
        """Never used twice, so that a table which is keyed by name and never pruned shows."""
        self._made += 1
        return f"No. {self._made}"

    def _point(self, highest: float) -> Vector:
        x, y, _ = self._vector(FIELD_M)
        return x, y, self._chance.uniform(0, highest)

    def _vector(self, most: float) -> Vector:
        return self._chance.uniform(-most, most), self._chance.uniform(-most, most), self._chance.uniform(-most, most)
