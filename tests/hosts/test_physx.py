"""What is PhysX's own: its extra, its scene, and playing scenarios on it."""

import json
import subprocess
import sys

import mujoco
import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.on_physx import MATERIAL, PhysxWorld, add
from playing import of_kind

import lodur
from lodur.physx import BlowUpError, Stage, get_state, new_scene, set_state
from lodur.physx.sapien_import import Entity, Pose, physx, sapien
from lodur_harness.cli import main
from lodur_harness.scenarios import SCENARIOS, start


def test_it_imports_quietly_and_without_mujoco():
    script = "import sys; sys.modules['mujoco'] = None; import lodur.physx"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("scene", "message"),
    [(lambda: "level.xml", "needs a sapien.Scene"), (lambda: sapien.Scene([]), "no PhysxCpuSystem")],
)
def test_what_is_not_a_physx_scene_is_refused(scene, message):
    with pytest.raises(ValueError, match=message):
        Stage(scene())


def test_a_puppet_walks_in_a_scene_with_sapien_s_own_settings():
    world = PhysxWorld()
    world.scene = sapien.Scene([physx.PhysxCpuSystem()])
    world.scene.add_ground(0, render=False, material=MATERIAL)
    world.stage = Stage(world.scene)
    world.crowd = world.stage.crowd
    world.stage.spawn("joe").want(lodur.GoTo((1.5, 0, 0)))
    assert of_kind(world.play(3), "arrived") and world.crowd["joe"].upright and world.stage.substeps == 3


def test_a_game_that_forgets_to_sense_is_told_once(caplog):
    stage = PhysxWorld().stage
    for _ in range(100):
        stage.tick(1 / 60)
    assert caplog.text.count("stage.sense()") == 1


def test_a_thing_added_in_play_is_felt_even_if_it_is_removed_as_it_hits():
    world = PhysxWorld()
    world.spawn("joe")
    world.play(0.1)
    dart = add(world.scene, Thing("dart", 0.03, (-0.3, 0, 1.36), kilograms=0.2))
    world.stage.heat(dart.entity, celsius=300)
    world.throw(dart, (3, 0, 0))
    assert any(dart.linear_velocity[0] < 1 for _ in world.frames(0.2))
    dart.entity.remove_from_scene()
    assert ("chest", "touch") in [(event.region, event.cause) for event in of_kind(world.play(0.1), "felt")]
    with pytest.raises(ValueError, match="game's own in this scene"):
        world.stage.heat(dart.entity, celsius=300)


def test_a_spawn_is_lifted_out_of_a_mesh_and_stands_in_its_hollow():
    world, ground = PhysxWorld(), physx.PhysxRigidStaticComponent()
    corners = np.array([(x, y, 0.1 + 2 * (x > 5)) for x in (-3, 3, 6) for y in (-3, 3)], float)
    triangles = np.array([(0, 2, 1), (1, 2, 3), (2, 4, 3), (3, 4, 5)], np.uint32)
    ground.attach(physx.PhysxCollisionShapeTriangleMesh(corners, triangles, (1, 1, 1), MATERIAL))
    world.scene.add_entity(Entity().add_component(ground))
    assert world.stage.ground_height((4.5, 0, 9)) == pytest.approx(1.1)
    assert world.stage.ray((0, 0, 1.1), (1, 0, 0)).normal == pytest.approx(np.array([-2, 0, 3]) / 13**0.5)
    joe = world.spawn("joe")
    assert world.part(joe, "pelvis").origin == pytest.approx((0, 0, 1.02), abs=0.025)
    assert world.play(0.5) == [] and joe.upright


def test_a_spawn_deep_in_a_convex_mesh_is_moved_out_of_it():
    world, boulder = PhysxWorld(), physx.PhysxRigidStaticComponent()
    corners = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 3)]
    boulder.attach(physx.PhysxCollisionShapeConvexMesh(corners, (1, 1, 1), MATERIAL))
    world.scene.add_entity(Entity().add_component(boulder))
    assert [world.stage.ground_height((0.2, 0.1, z)) for z in (9, 2)] == pytest.approx([3, 0], abs=1e-5)
    joe = world.spawn("joe")
    assert 1.1 < np.abs(world.part(joe, "pelvis").origin[:2]).max() < 1.6 and world.play(0.1) == []


def test_clearing_the_scene_takes_the_loose_limbs_and_a_puppet_must_be_removed_too():
    world = PhysxWorld()
    world.spawn("joe").sever("arm_l")
    world.play(0.1)
    world.scene.clear()
    assert world.stage.loose_limbs() == []
    with pytest.raises(ValueError, match="puppet of 'joe' has left the world"):
        world.play(0.1)
    world.crowd.remove("joe")
    world.play(0.1)
    assert world.stage.loose_limbs() == [] and world.scene.entities == []


def test_a_blow_up_of_the_game_s_own_is_an_error_and_a_snapshot_recovers_from_it():
    world = PhysxWorld(Thing("ball", 0.1, (3, 0, 0.1), kilograms=1))
    joe, state = world.spawn("joe"), world.stage.snapshot()
    world.stage.tick(1 / 60)
    world.step([(world.thing("ball"), (np.nan, 0, 0), (0, 0, 0))])
    with pytest.raises(BlowUpError, match=r"blew up .* 'ball'"):
        world.play(0.1)
    world.stage.restore(state)
    assert world.play(0.2) == [] and joe.upright


def test_making_a_scene_leaves_sapien_s_settings_as_they_were():
    before = repr(physx.get_scene_config())
    assert new_scene(gravity=(0, 0, -1.6)).physx_system.config.gravity[2] == pytest.approx(-1.6)
    assert repr(physx.get_scene_config()) == before


@pytest.fixture
def no_mujoco_step(monkeypatch):
    monkeypatch.setattr(mujoco, "mj_step", lambda *_: pytest.fail("MuJoCo was stepped"))


@pytest.mark.parametrize(
    ("name", "settings", "measure"),
    [
        ("walk", {"metres": 2}, "arrived"),
        ("shove", {"newton_seconds": 100, "seconds": 3}, "steps"),
        ("get-up", {"metres": 1}, "up_promptly"),
        ("hop", {"metres": 1, "bearing_degrees": 0}, "hopped_there"),
        ("knock-down", {"state": "unconscious"}, "hard_head_hits"),
        ("thrown-ball", {}, "arms_up_lead_s"),
    ],
)
def test_the_tracker_and_the_props_work_with_physx_alone_moving_them(name, settings, measure, no_mujoco_step):
    run = start(name, settings=settings, host="physx").play()
    assert run.measures()[measure] > 0 and run.joe.upright == (name != "knock-down")


def test_every_scenario_with_bodies_can_be_staged(no_mujoco_step):
    for name in [name for name, scenario in SCENARIOS.items() if scenario.physical]:
        run = start(name, host="physx")
        run.step()
        for each in run.crowd:
            shown, real = run.host.body(each, "hand_r").xpos, run.host.physx.body(each, "hand_r").entity_pose.p
            assert shown == pytest.approx(real, abs=1e-4), name


def test_the_commands_take_a_host(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    short = ["shove", "--set", "seconds=2", "--host", "physx", "--json"]
    assert main(["run", *short, "--trace", "shove.csv"]) == 0
    alone = json.loads(capsys.readouterr().out)["measures"]
    assert main(["sweep", *short, "--seeds", "1", "--jobs", "1"]) == 0
    assert json.loads(capsys.readouterr().out)["points"][0]["measures"]["moved_m"]["mean"] == alone["moved_m"]
    assert main(["sweep", "shove", "--set", "seconds=2", "--out", "out/sweep-shove-physx"]) == 2
    assert "played with --host physx" in capsys.readouterr().err and (tmp_path / "shove.csv").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "poke", "--host", "bullet"], "Unknown host 'bullet'. Choose from: mujoco, physx."),
        (["sweep", "starve", "--host", "physx"], "starve has no bodies, so it takes no host"),
        (["run", "poke", "--host", "physx", "--level", "lamp.xml"], "has ball joints, which cannot be played on PhysX"),
    ],
)
def test_what_cannot_be_played_is_refused(arguments, message, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lamp = '<geom type="plane" size="0 0 1"/><body pos="9 0 2"><joint type="ball"/><geom size=".1"/></body>'
    (tmp_path / "lamp.xml").write_text(f"<mujoco><worldbody>{lamp}</worldbody></mujoco>")
    assert main(arguments) == 2 and message in capsys.readouterr().err


def test_a_level_s_shapes_and_joints_come_to_rest_where_they_do_in_mujoco(tmp_path):
    things = ['type="ellipsoid" size=".3 .3 .1"', 'type="cylinder" size=".3 .2"', 'type="mesh" mesh="wedge"']
    (tmp_path / "yard.xml").write_text(f"""<mujoco><option timestep=".005"/>
        <asset><mesh name="wedge" vertex="0 0 0 .5 0 0 0 .5 0 0 0 .2"/>
        <hfield name="mound" nrow="2" ncol="3" size="1 1 .5 .1" elevation="0 1 1 0 1 1"/></asset>
        <worldbody><geom type="plane" size="0 0 1"/><geom type="hfield" hfield="mound" pos="9 0 0"/>
        {"".join(f'<body pos="9.5 {2 * y} .75"><freejoint/><geom {each}/></body>' for y, each in enumerate(things))}
        <body pos="9 -4 2" euler="0 0 30"><joint axis="0 1 0" range="-40 40" damping="3"/>
        <geom size=".1" pos=".5 0 0"/></body></worldbody></mujoco>""")
    runs = [start("shove", 1, {"seconds": 2}, tmp_path / "yard.xml", host=host).play() for host in ("mujoco", "physx")]
    assert runs[1].stage.data.xipos[1:5] == pytest.approx(runs[0].stage.data.xipos[1:5], abs=0.03)


DECKS = {
    "carried": Thing("deck", (2, 2, 0.1), (0, 0, 2.9), is_carried=True),
    "fixed": Thing("deck", (2, 2, 0.1), (0, 0, 2.9)),
    "free": Thing("deck", (2, 2, 1.5), (0, 0, 1.5), kilograms=500),
}


@pytest.mark.parametrize("deck", DECKS)
def test_a_sleeping_body_falls_when_the_game_sets_its_floor_elsewhere(deck):
    world = PhysxWorld(DECKS[deck])
    joe = world.spawn("joe", at=(0, 0, 3), posture="supine")
    joe.shoot("head", 1.0)
    joe.sever("arm_l")
    world.play(4)
    assert world.stage.body(joe, "pelvis").sleeping
    world.thing("deck").entity.pose = Pose((8, 0, 2.9))
    world.play(1.5)
    assert world.part(joe, "pelvis").origin[2] < 0.3
    assert world.look(world.stage.loose_limbs()[0]["hand_l"]).origin[2] < 0.3


LOSSES_OF_SUPPORT = {
    "leaves the scene": lambda deck: deck.entity.remove_from_scene(),
    "stops colliding": lambda deck: deck.collision_shapes[0].set_collision_groups([0, 0, 0, 0]),
}


@pytest.mark.parametrize("deck", ["carried", "fixed"])
@pytest.mark.parametrize("loss", LOSSES_OF_SUPPORT)
def test_a_sleeping_body_falls_when_its_floor(loss, deck):
    world = PhysxWorld(DECKS[deck])
    joe = world.spawn("joe", at=(0, 0, 3), posture="supine")
    joe.shoot("head", 1.0)
    world.play(3)
    assert world.stage.body(joe, "pelvis").sleeping
    LOSSES_OF_SUPPORT[loss](world.thing("deck"))
    world.play(1.5)
    assert world.part(joe, "pelvis").origin[2] < 0.3


def test_a_state_that_was_read_can_be_set_again():
    world = PhysxWorld(Thing("brick", (0.1, 0.2, 0.3), (0, 0, 5), kilograms=1))
    brick = world.thing("brick")
    brick.cmass_local_pose = Pose((0, 0.1, 0))
    pose, speed = np.array([1, 2, 3, 0.5**0.5, 0, 0, 0.5**0.5]), np.array([0, 0, 0, 2.0, 0, 0])
    set_state(brick, pose, speed)
    assert (*brick.angular_velocity, *brick.linear_velocity) == pytest.approx((0, 2, 0, 0, 0, 0.2), abs=1e-6)
    assert np.concatenate(get_state(brick)) == pytest.approx(np.r_[pose, speed], abs=1e-6)
    with pytest.raises(ValueError, match=r"pose must have shape \(7\)"):
        set_state(brick, pose[:3], speed)
