"""What the stage does about an engine that breaks the contract, and the geometry that it works out itself."""

import re
from pathlib import Path

import mujoco
import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.on_toy import SOURCE, ToyWorld, toy, toy_thing
from playing import level_with

import lodur.mujoco
from lodur.host import Contacts, Engine, Geometry, LevelShape, ShapeHit, Stage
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


def test_the_shipped_engines_use_no_private_member_of_the_contract():
    private = [name for name in [*vars(Engine), *vars(toy.ToyEngine([], 1))] if re.match("_[a-z]", name)]
    sources = [Path(lodur.__file__).parent / host / "engine.py" for host in ("mujoco", "physx")]
    assert "_last_sound_poses" in private
    assert not [name for name in private for each in sources if re.search(rf"\b{name}\b", each.read_text())]


@pytest.mark.parametrize(
    ("member", "value", "message"),
    [
        ("step_s", 1 / 240, "ToyEngine.step_s must be a method, not float"),
        ("removed", [], "ToyEngine.removed must be a method, not list"),
        ("step_s", lambda: 0.0, r"Engine.step_s\(\) must be between"),
        ("take_stepped_s", lambda: None, r"take_stepped_s\(\) must be a finite number, not None"),
        ("geometry", lambda: None, "must return a Geometry"),
        ("level_shapes", lambda: [LevelShape(0, 0, None, False)], "a name that is text"),
        ("level_shapes", lambda: [LevelShape(0, -1, "floor", False)], "row of a level's shape must be"),
        ("level_shapes", lambda: [LevelShape(0, 5, "floor", False)], "row 5, which is slot 0's puppet's"),
        ("level_shapes", lambda: [LevelShape(7, row, "", False) for row in (0, 1)], "shapes have the key 7"),
        ("get_state", lambda _: (np.zeros(38), np.zeros(39)), r"pose from get_state must have shape \(39\)"),
        ("get_state", lambda _: (np.full(39, np.nan), np.zeros(38)), "finite"),
        ("read_contacts", lambda dt: ([(0, 3)], np.zeros((1, 3, 3))), "must return Contacts or None, not tuple"),
        ("cast_ray", lambda *_: ShapeHit(1.0, -1, (0, 0, 1)), "return None for a miss"),
        ("cast_ray", lambda *_: ShapeHit(np.inf, 0, (0, 0, 1)), "ShapeHit.distance must be a finite number"),
        ("cast_ray", lambda *_: (1.0, 0, (0, 0, 1)), "must return a ShapeHit"),
        ("ground_height", lambda *_: np.nan, r"ground_height\(\) must be a finite number"),
    ],
)  # fmt: skip
def test_an_engine_s_mistake_is_named(member, value, message):
    engine = toy.ToyEngine([toy_thing(Thing("stone", 0.1, (9, y, 0))) for y in (0, 1)], 1)
    setattr(engine, member, value)
    with pytest.raises(ValueError, match=message):
        use_every_report(engine)


def use_every_report(engine):
    stage = Stage(engine)
    stage.spawn("joe")
    engine.step(3)
    stage.tick(1 / 60)
    stage.ray((0, 0, 9), (0, 0, -1))
    stage.ground_height((0, 0, 9))


def test_an_engine_that_skips_the_base_constructor_is_refused(monkeypatch):
    monkeypatch.setattr(Engine, "__init__", lambda self, capacity: None)
    with pytest.raises(ValueError, match=r"must call super\(\).__init__"):
        ToyWorld()


def test_a_forgotten_set_puppet_is_refused_before_it_overwrites_the_floor(monkeypatch):
    monkeypatch.setattr(Geometry, "set_puppet", lambda *_: None)
    world = ToyWorld()
    with pytest.raises(ValueError, match=r"Give it some with Geometry\.set_puppet"):
        world.spawn("joe")
    assert world.stage.ground_height((2, 2, 2)) == 0


@pytest.mark.parametrize("table", ["shape_body", "body_root", "shape_slot", "shape_region", "puppet_shapes"])
def test_an_index_that_goes_out_of_range_in_play_is_refused(table):
    world = ToyWorld(gravity=0)
    world.spawn("joe")
    world.play(2 / 60)
    getattr(world.engine.world, table).flat[3] = 2**30
    world.engine.read_contacts = lambda dt: Contacts([(3, 4)], np.ones((1, 3, 3)))
    with pytest.raises(ValueError, match=f"Geometry.{table} is {2**30}, and must be from"):
        world.play(1 / 60)


def test_a_shape_that_comes_into_use_in_a_spare_row_is_part_of_the_level():
    world = ToyWorld(Thing("crate", (0.5, 0.5, 0.5), (3, 3, 0.5)))
    crate = world.engine.things.pop()
    assert world.stage.ground_height((3, 3, 5)) == 0
    world.engine.things.append(crate)
    assert world.stage.ground_height((3, 3, 5)) == 1


def test_a_ray_s_normal_may_be_a_tuple():
    world = ToyWorld()
    world.engine.cast_ray = lambda *_: ShapeHit(1, 0, (0, 0, 1))
    assert world.stage.ray((0, 0, 1), (0, 0, -1)).normal == (0, 0, 1)


@pytest.mark.parametrize(
    ("kind", "size", "radius"),
    [("sphere", (0.4,), 0.4), ("sphere", (0.4, 0.4, 0.4), 0.4), ("capsule", (0.4, 0.2), 0.6), ("plane", (), 0)],
)
def test_a_shape_takes_as_many_sizes_as_its_kind_has(kind, size, radius):
    world = Geometry.allocate(1, 1, 0, (0, 0, 0))
    world.set_shape(0, kind, size)
    assert world.shape_radius[0] == pytest.approx(radius)


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        ("set_shape", (0, "box", (1, 1)), "size of a box must have at least 3"),
        ("set_shape", (0, "box", (-1, 1, 1)), "size of a box must be at least 0"),
        ("set_shape", (-1, "box", (1, 1, 1)), "A shape's row must be"),
        ("set_body", (0, -1, 0, 0, 0), "a mass of 0 or more"),
        ("set_puppet", (0, range(15)), r"rows must have shape \(16\)"),
        ("set_puppet", (0, range(1, 17)), "16 different rows of the geometry"),
    ],
)
def test_a_geometry_refuses_a_wrong_row_or_size(call, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(Geometry.allocate(16, 16, 1, (0, 0, 0)), call)(*arguments)


def test_a_limb_that_is_born_too_fast_is_stopped_where_it_is():
    world = ToyWorld(gravity=0)
    joe, add_loose_limb = world.spawn("joe"), world.engine.add_loose_limb

    def add_too_fast(limb_id, *rest):
        add_loose_limb(limb_id, *rest)
        world.engine.figures[limb_id].speed[:] = np.nan

    world.engine.add_loose_limb = add_too_fast
    joe.sever("arm_l")
    world.stage.tick(1 / 60)
    assert [each.who for each in world.stage.blow_ups()] == [None]
    assert not world.look(world.stage.loose_limbs()[0]["hand_l"]).velocity.any()


@pytest.mark.parametrize("member", ["add_puppet", "set_state", "move_clear", "read_regions", "drive"])
def test_a_spawn_that_the_engine_breaks_off_leaves_no_character(member):
    world = ToyWorld()

    def fail(*_):
        raise RuntimeError("The engine is busy.")

    setattr(world.engine, member, fail)
    with pytest.raises(RuntimeError, match="busy"):
        world.spawn("joe")
    assert (len(world.crowd), world.engine.figures) == (0, {})
    delattr(world.engine, member)
    assert world.spawn("joe").slot == 0
