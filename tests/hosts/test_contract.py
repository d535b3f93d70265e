"""What the stage does about an engine or a body that breaks the contract, and the geometry that it works out itself."""

import mujoco
import numpy as np
import pytest
from hosts.on_toy import SOURCE, ToyWorld, toy
from playing import level_with, play

import lodur.mujoco
from lodur.body import JointDrives, PdRagdoll, Tracker
from lodur.host import Contacts, Engine, Stage
from lodur.host.shapes import KINDS


def test_the_toy_host_is_under_150_lines():
    assert len(SOURCE.splitlines()) < 150


@pytest.mark.parametrize("kind", ["plane", "sphere", "capsule", "cylinder", "box"])
def test_the_default_ray_agrees_with_mujoco_s(kind):
    size = '".3 .5 .2"' if kind == "box" else '".3 .5 1"' if kind == "plane" else '".3 .5"'
    spec = mujoco.MjSpec.from_string(
        f'<mujoco><worldbody><geom type="{kind}" size={size} pos=".1 .2 .3" euler="20 30 40"/></worldbody></mujoco>'
    )
    engine, chance, hits = lodur.mujoco.Stage(spec)._engine, np.random.default_rng(KINDS[kind]), 0
    for origin, target in chance.normal(size=(300, 2, 3)) * [[0.7], [0.4]]:
        ray = origin, (target - origin) / np.linalg.norm(target - origin), np.inf, np.arange(1)
        theirs, ours = engine.cast_ray(*ray), Engine.cast_ray(engine, *ray)
        assert bool(ours) == bool(theirs)
        if ours:
            hits += 1
            assert (ours.distance, *ours.normal) == pytest.approx((theirs.distance, *theirs.normal), abs=1e-9)
    assert hits > 30


def test_mujoco_s_rays_meet_invisible_walls_meshes_and_height_fields():
    things = """<geom type="box" size="1 1 1" pos="0 0 1" rgba="1 1 1 0"/><geom type="mesh" mesh="m" pos="5 0 0"/>
    <geom type="hfield" hfield="h" pos="9 0 0"/>"""
    assets = """<asset><mesh name="m" vertex="0 0 0 1 0 0 0 1 0 0 0 1"/>
    <hfield name="h" nrow="2" ncol="2" size="1 1 2 .1" elevation="0 1 0 1"/></asset>"""
    stage = lodur.mujoco.Stage(level_with(things, assets))
    heights = [stage.ground_height((x, y, 5)) for x, y in ((0, 0), (5.25, 0.25), (5.9, 0.9), (9.5, 0))]
    assert heights == pytest.approx([2, 0.5, 0, 1.5], abs=1e-6)


def test_a_stage_on_a_ragdoll_stands_and_rewinds():
    stage = lodur.mujoco.Stage(level_with(), capacity=2, body=PdRagdoll(2))
    joe = stage.spawn("joe", height=1.4)
    play(stage, 0.5)
    state, endings = stage.snapshot(), []
    for each in (stage, lodur.mujoco.Stage(level_with(), capacity=2, body=PdRagdoll(2))):
        each.restore(state)
        play(each, 1)
        endings.append(each.snapshot())
    assert endings[0] == endings[1]
    assert joe.upright
    with pytest.raises(ValueError, match="another kind of body than Tracker"):
        lodur.mujoco.Stage(level_with(), capacity=2).restore(state)


class SinglePrecision(PdRagdoll):
    def follow(self, targets, strengths):
        return JointDrives(*(each.astype(np.float32) for each in super().follow(targets, strengths)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda: {"body": PdRagdoll}, r"such as PdRagdoll\(2\)"),
        (lambda: {"body": PdRagdoll(1)}, "must have shape"),
        (lambda: {"body": Tracker(1)}, r"poses must be 64-bit floats of shape \(2, 39\)"),
        (lambda: {"body": SinglePrecision(2)}, "JointDrives of 64-bit floats"),
        (lambda: {"body": PdRagdoll(2), "policies": "."}, "policies is for the default body"),
    ],
)
def test_a_body_that_does_not_fit_is_refused_at_once(options, message):
    with pytest.raises(ValueError, match=message):
        Stage(toy.ToyEngine([], 2), **options())


def test_a_geometry_of_the_wrong_type_or_out_of_range_is_refused():
    engine = toy.ToyEngine([], 1)
    engine.world = (good := engine.world)._replace(shape_body=good.shape_body.astype(np.int64))
    with pytest.raises(ValueError, match=r"Geometry.shape_body must be an array of int32 with shape \(16,\)"):
        Stage(engine)
    engine.world, good.shape_body[3] = good, 99
    with pytest.raises(ValueError, match=r"Geometry\.shape_body is 99"):
        Stage(engine)


def test_an_engine_s_contacts_are_felt_and_one_that_names_no_shape_is_refused():
    world = ToyWorld(gravity=0)
    world.spawn("joe", at=(0, 0, 3))
    chest, vectors = world.engine.world.puppet_shapes[0, 1], [[(0, 0, 4), (1, 0, 0), (30, 0, 0)]]
    world.engine.read_contacts = lambda dt: Contacts([(0, chest)], vectors)
    assert ("felt", "chest", "floor") in [(each.kind, each.region, each.source) for each in world.play(0.1)]
    world.engine.read_contacts = lambda dt: Contacts([(99, chest)], vectors)
    with pytest.raises(ValueError, match="A contact names shape 99"):
        world.play(0.1)


def test_an_engine_with_no_snapshots_says_so(monkeypatch):
    monkeypatch.delattr(toy.ToyEngine, "snapshot")
    with pytest.raises(NotImplementedError, match="ToyEngine cannot take snapshots"):
        ToyWorld().stage.snapshot()
