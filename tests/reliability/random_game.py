"""A game that makes the stage's calls at random, on more characters than it has bodies.

Run it as `PYTHONPATH=tests python -m reliability.random_game [MINUTES [HOST [SEED]]]`.
"""

import sys
from collections import Counter
from contextlib import suppress
from math import cos, sin, tau
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from hosts.adapter import Thing
from hosts.suite import HOSTS

import lodur
import lodur.host
from lodur.motion import Pose

CHARACTERS, BODIES, FIELD_M = 8, 3, 4.0
LOOSE = (Thing("torch", (0.12, 0.02, 0.02), (1, 1, 0.1), 0.5), Thing("crate", (0.17, 0.17, 0.17), (-1, 2, 0.2), 12))
FIXED = (Thing("wall", (0.1, 1, 1), (2.5, 0, 1)), Thing("stove", (0.3, 0.3, 0.2), (-2, -2, 0.2)))
HANDS = ("hand_l", "hand_r")


class RandomGame:
    def __init__(self, host, seed, folder):
        self.world = host(*LOOSE, *FIXED, capacity=CHARACTERS, simulated=BODIES)
        self.stage, self.random, self.file = self.world.stage, Random(seed), folder / "slot.cc"
        self.made, self.blow_ups, self.patrols, self.state = Counter(), [], {}, None
        self.stage.heat("stove", celsius=250)
        self.moves = [getattr(self, name) for name in dir(self) if name.startswith("do_")]

    def play(self, seconds):
        played_s = 0.0
        while played_s < seconds:
            for move in self.random.sample(self.moves, len(self.moves)):
                while len(self.stage.crowd) < CHARACTERS - 2:
                    self.do_spawn(None)
                self.made[move.__name__[3:]] += 1
                move(self.random.choice(list(self.stage.crowd)))
                played_s += (span_s := self.random.uniform(0.05, 1.5))
                for _ in self.world.frames(span_s):
                    self.animate()
                self.check()
        return self

    def animate(self):
        self.blow_ups += self.stage.blow_ups()
        for who in self.stage.crowd:
            if who.name in self.patrols:
                angles, (x, y), height_m = self.patrols[who.name]
                turn = 0.8 * self.stage.crowd.time
                rotation = cos(turn / 2), 0, 0, sin(turn / 2)
                self.stage.set_pose(who, Pose(angles, (x + sin(turn), y - cos(turn), height_m), rotation))
        for event in self.stage.crowd.events():
            self.made[f"event {event.kind}"] += 1
            if event.kind == "recovered" and event.who in self.patrols and event.who in self.stage.crowd:
                self.stage.resume(event.who)

    def check(self):
        assert sum(map(self.stage.is_simulated, self.stage.crowd)) <= BODIES
        for who in self.stage.crowd:
            pose, seen = self.stage.pose_of(who), lodur.host.unpack(self.stage.pack(who))
            assert np.abs(seen.pose.root_position - pose.root_position).max() < 0.01
            assert pose.root_position[2] > -0.3, f"{who.name} is under the floor"
        lodur.Crowd(CHARACTERS).restore(self.stage.crowd.snapshot())  # which checks every field

    def point(self, z=0.0):
        return self.random.uniform(-FIELD_M, FIELD_M), self.random.uniform(-FIELD_M, FIELD_M), z

    def do_spawn(self, _):
        if len(self.stage.crowd) == CHARACTERS:
            return
        self.made["names"] += 1
        with suppress(lodur.NoRoomError):
            traits = {"height": self.random.uniform(1.5, 2.0), "resolve": self.random.random()}
            who = self.stage.spawn(f"No. {self.made['names']}", self.point(), **traits)
            if self.random.random() < 0.6:
                pose = self.stage.pose_of(who)
                self.patrols[who.name] = pose.angles, self.point()[:2], pose.root_position[2]
                self.animate()

    def do_remove(self, who):
        self.stage.crowd.remove(next((each for each in self.stage.crowd if not each.alive), who))

    def do_shoot(self, who):
        origin = np.array(self.point(1.4))
        way = self.stage.pose_of(who).root_position + np.array([0, 0, self.random.uniform(-0.6, 0.7)]) - origin
        self.stage.ray(origin, way)
        self.stage.shoot(origin, way, self.random.random(), by=self.random.choice([None, *self.stage.crowd]))

    def do_blast(self, _):
        self.stage.blast(self.point(0.3), self.random.uniform(50, 500), self.random.uniform(1, 5))

    def do_place(self, who):
        with suppress(lodur.NoRoomError):
            self.stage.place(who, self.point(), self.random.choice(("stand", "supine")), self.random.uniform(0, tau))

    def do_simulate(self, who):
        self.stage.simulate(who)

    def do_resume(self, who):
        if who.name in self.patrols:
            self.animate()
            self.stage.resume(who)

    def do_take(self, who):
        self.stage.simulate(who)
        who.want(lodur.Take(self.random.choice(HANDS), self.random.choice(LOOSE).name))

    def do_attach(self, who):
        self.stage.simulate(who)
        if not self.stage.crowd.missing[who.slot, lodur.REGIONS.index("hand_r")]:
            self.stage.attach(who, "hand_r", "torch")

    def do_drag(self, who):
        fallen = min((each for each in self.stage.crowd if each is not who), key=lambda each: each.conscious)
        self.stage.simulate(who)
        who.want(lodur.Drag(fallen.name, to=self.point()))

    def do_go(self, who):
        stick = lodur.Move(self.point()[:2], crouch=self.random.random())
        who.want(self.random.choice((lodur.GoTo(self.point()), lodur.Reach("hand_l", self.point(1)), stick, None)))

    def do_layer(self, who):
        hand, point = self.random.choice(HANDS), self.random.choice((None, self.point(1.5)))
        self.random.choice((lambda: who.aim(hand, point), lambda: who.look_at(point), lambda: who.release(hand)))()

    def do_care(self, who):
        self.random.choice((who.heal, who.heal, who.kill, lambda: who.sever(self.random.choice(lodur.LIMBS))))()

    def do_throw(self, _):
        thing, (x, y, _) = self.random.choice(LOOSE), self.point()
        if not any(thing.name in each.holding.values() for each in self.stage.crowd):
            self.world.throw(self.world.thing(thing.name), (-2 * x, -2 * y, 1), at=(x, y, 2.5))

    def do_save_or_load(self, _):
        if self.file.exists() and self.random.random() < 0.5:
            self.stage.load(self.file)
        else:
            self.stage.save(self.file)

    def do_rewind(self, _):
        if self.state and self.random.random() < 0.3:
            self.stage.restore(self.state)
        self.state = self.stage.snapshot()


if __name__ == "__main__":
    minutes, name, seed = [*sys.argv[1:], *["60", "mujoco", "1"][len(sys.argv) - 1 :]]
    with TemporaryDirectory() as scratch:
        game = RandomGame(next(each for each in HOSTS if each.name == name), int(seed), Path(scratch))
        game.play(60 * float(minutes))
    print(dict(sorted(game.made.items())), f"Blow-ups: {len(game.blow_ups)}", *game.blow_ups, sep="\n")
