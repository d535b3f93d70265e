"""The toy host, whose code is read from the manual."""

import re
from types import SimpleNamespace

import manual
import numpy as np
from hosts.adapter import Part, Thing, World

import lodur
from lodur.host import TIMESTEP_S, Stage

SOURCE = re.search(r"```python\n(.*?)```", manual.PAGES["hosts.md"].read_text(encoding="utf-8"), re.DOTALL)[1]
toy = SimpleNamespace()
exec(compile(SOURCE, "hosts.md", "exec"), vars(toy))


def toy_thing(thing):
    kind, size = ("box", thing.size) if np.ndim(thing.size) else ("sphere", (thing.size, 0, 0))
    place = {"position": np.array(thing.at, float), "velocity": np.zeros(3)}
    return SimpleNamespace(**thing._asdict() | place | {"kind": kind, "size": size})


class ToyWorld(World):
    name, is_quick, has_contacts, rewinds_exactly, rounding = "toy", False, False, True, 1e-9

    def build(self, things, gravity, capacity, body, simulated):
        floor = toy_thing(Thing("floor", 0, (0, 0, 0)))
        floor.kind = "plane"
        self.engine = toy.ToyEngine([floor, *map(toy_thing, things)], simulated or capacity, (0, 0, -gravity))
        return Stage(self.engine, seed=1, body=body, capacity=capacity)

    def step(self, pushes=()):
        for (figure, region), force, torque in pushes:
            figure.speed[:3] += np.multiply(force, self.stage.substeps * TIMESTEP_S / figure.rig.weight)
            frames = figure.frames()
            while region != figure.root:  # a torque loads each hinge between its body and the root
                parent = figure.segments[region].parent
                for index, joint in enumerate(figure.joints):
                    figure.loads[index] += (joint.region == region) * toy.rotate(frames[parent][1], joint.axis) @ torque
                region = parent
        self.engine.step(self.stage.substeps)
        for (figure, _), _, _ in pushes:
            figure.loads[:] = 0

    def look(self, body):
        if not isinstance(body, tuple):
            at = body.position.copy()
            return Part(at, np.eye(3), at, body.velocity.copy(), np.zeros(3), body.kilograms, np.zeros(3))
        figure, region = body
        (at, rotation, velocity, angular), segment = figure.frames()[region], figure.segments[region]
        axes = np.column_stack([toy.rotate(rotation, axis) for axis in np.eye(3)])
        arm, kilograms = (
            axes @ segment.centre_of_mass,
            segment.mass_kg * (not figure.missing[lodur.REGIONS.index(region)]),
        )
        return Part(at.copy(), axes, at + arm, velocity + np.cross(angular, arm), angular, kilograms, segment.inertia)

    def thing(self, name):
        return next(each for each in self.engine.things if each.name == name)

    def throw(self, body, velocity, angular=(0, 0, 0), at=None):
        if isinstance(body, tuple):
            position, body[0].speed[:6] = body[0].pose[:3], (*velocity, *(angular @ self.look(body).axes))
        else:
            position, body.velocity[:] = body.position, velocity
        if at is not None:
            position[:] = at

    def carry(self, name, to):
        self.thing(name).position[:] = to
