import numpy as np
import pytest
from sandbox.player import Player

from lodur.content import LevelDocument, ObjectDocument
from lodur.content.documents import Objective, PlacedObject, PlacedPuppet, checked
from lodur.content.mjcf import level_from_mjcf
from lodur.content.values import Part
from lodur_harness.scenarios import SCENARIOS, start
from lodur_harness.server.protocol.inspector import Inspection, Tune, Watch
from lodur_harness.server.protocol.scene import Scene
from lodur_harness.server.protocol.shared import Notice, Pause, Scrub
from lodur_harness.server.protocol.tools import (
    Delete,
    Drag,
    Grab,
    Launch,
    LoadLevel,
    Pin,
    Place,
    Rope,
    SaveLevel,
    Spot,
    Use,
    Want,
)  # fmt: skip

CELLAR = """<mujoco><default><geom contype="2" conaffinity="2"/></default>
<asset><mesh name="rock" file="rock.obj"/></asset><worldbody>
<geom type="box" size="3 3 .1" pos="0 0 -.1" rgba="1 0 0 1"/><geom type="mesh" mesh="rock" pos="2 2 0"/>
<body name="barrel" pos="0 2 .3"><freejoint/><geom type="cylinder" size=".2 .3"/></body></worldbody></mujoco>"""
ROCK = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def test_the_first_level_sets_itself_off_and_ends_in_a_bang(tmp_path):
    player = Player(tmp_path, None)
    player.wait(2)
    assert player.happened(who="Kit", kind="brace")
    player.wait(11)
    assert player.happened(who="Dummy", source="Wrecking ball")
    assert player.happened(who="Bomb", cause="exploded")
    assert player.happened(who="Max", kind="felt", source="Bomb")


def test_the_sprinkler_saves_max_as_the_hint_says(tmp_path):
    player = Player(tmp_path, None)
    player.wait(7)
    player.do(Use("Sprinkler"))
    player.wait(7)
    assert not player.happened(cause="exploded")


def test_in_the_clinic_the_jumpy_give_in_first_and_the_stoic_last(tmp_path):
    player = Player(tmp_path, "The clinic")
    player.wait(11)
    assert [each.who for each in player.happened(kind="withdrawal", region="hand_r")] == ["Kit", "Max"]


def test_at_the_temple_the_iron_ball_sends_max_down_the_steps(tmp_path):
    player = Player(tmp_path, "The temple steps")
    player.wait(4)
    assert player.where("Max", "pelvis")[2] < 1.8


def test_a_saved_level_comes_back_as_it_was_left_in_a_new_server(player, tmp_path):
    joe, plate, crate = player.puppet(sort="Stoic"), player.thing("Hot plate", 3.0), player.thing("Crate", y=3.0, z=1.0)
    player.do(Use(plate), Pin(player.spot(crate)), Tune(joe.name, "reaction_s", 0.5))
    player.strike("sever", joe.name, "thigh_l")
    player.wait(1.5)
    player.do(
        Rope(player.spot(joe.name, "head"), player.spot(crate)), Want(joe.name, Objective("go_to", (5, 0, 0), pull=0.7))
    )
    player.do(SaveLevel("../My level"))

    again = Player(tmp_path, "../My level")
    twin = again.world.simulation.crowd[joe.name]
    assert (twin.lost_limbs, twin.objective, twin.pull, twin.species) == (("leg_l",), joe.objective, 0.7, joe.species)
    assert again.where(joe.name, "hand_r") == pytest.approx(player.where(joe.name, "hand_r"), abs=0.02)
    assert not again.drawn(plate).on
    assert [each.kind for each in again.frame.links] == ["pin", "rope"]
    again.wait(0.5)
    assert again.where(crate) == pytest.approx((0, 3, 1), abs=0.02)
    assert not again.happened(kind="severed")


def test_an_imported_level_is_drawn_with_its_meshes_and_its_bodies_can_be_dragged(player, tmp_path):
    (tmp_path / "cellar.xml").write_text(CELLAR)
    (tmp_path / "rock.obj").write_text(ROCK)
    player.store.put(level_from_mjcf(tmp_path / "cellar.xml"))
    (tmp_path / "rock.obj").unlink()
    player.do(LoadLevel("cellar"))
    scene = player.last(Scene)
    assert [(each.shape, each.colour) for each in scene.scenery] == [("box", "#ff0000"), ("mesh", "#808080")]
    assert len(scene.meshes[0].triangles) == 4 * 3 * 4

    joe, crate, stray = player.puppet(), player.thing("Crate", -2.0), player.thing("Crate", 9.0, z=-880.0)
    player.do(Grab(Spot((0.0, 2.0, 0.6), scene.movers[0].name)), Drag((0.0, 2.0, 2.0)))
    player.wait(3.1)
    assert np.frombuffer(player.frame.movers, "<f4")[2] > 1.2
    assert joe.upright
    assert (player.where(crate)[2] > -0.01, player.drawn(stray)) == (True, None)


def test_a_level_that_will_not_open_leaves_the_present_one_running(player):
    joe = player.puppet()
    player.store.put(LevelDocument("Broken", mjcf='<mujoco><worldbody><geom type="cone"/></worldbody></mujoco>'))
    assert "cone" in player.refusal(LoadLevel("Broken"))
    assert player.drawn(joe.name)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: LevelDocument(" padded"), "regex"),
        (lambda: LevelDocument("a", objects=(PlacedObject("b", "Crate", (float("nan"), 0, 0)),)), "float"),
        (lambda: LevelDocument("a", puppets=(PlacedPuppet("b", "Ordinary"),) * 2), "two things named 'b'"),
        (lambda: LevelDocument("a", puppets=(PlacedPuppet("b", "Ordinary", lost_limbs=("tail",)),)), "Unknown limb"),
        (lambda: ObjectDocument("a", parts=(Part("box", (1, 1, 1), solid=False),)), "needs a solid part"),
        (lambda: ObjectDocument("a", parts=(Part("box", (1, 1, 1)),) * 9), "at most 8"),
    ],
)
def test_a_document_beyond_its_limits_is_refused(make, words):
    with pytest.raises(ValueError, match=words):
        checked(make())


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_can_be_launched_inspected_and_scrubbed(player, name):
    player.do(Launch(name))
    player.wait(0.5)
    who = player.frame.puppets[0].name
    player.do(Watch(who), Scrub(0.0))
    assert (player.last(Scene).name, player.view(Inspection).who, player.clock.time) == (name, who, 0)


def test_a_scenario_tells_the_same_story_as_it_does_headless_even_after_a_scrub(player):
    player.do(Launch("hot-plate", {"celsius": 300}))
    player.wait(3)
    player.do(Scrub(1.0), Pause(False))
    player.wait(5)
    headless = start("hot-plate", settings={"celsius": 300}).play().first("withdrawal")
    assert [(each.time, each.source) for each in player.happened(kind="withdrawal")][:1] == [(headless.time, "plate")]
    assert "withdrawal latency" in player.last(Notice).text


def test_a_player_can_interfere_with_a_scenario_until_it_cannot_go_on(player):
    player.do(Launch("pain-box"))
    player.thing("Crate", 2.0)
    assert "own puppets" in player.refusal(Place("puppet", "Ordinary", (0.0, 2.0, 0.0)))
    assert "cannot be saved" in player.refusal(SaveLevel("Mine"))
    assert "from 0 to 2000" in player.refusal(Launch("pain-box", {"celsius": 9000}))
    player.do(Delete("joe"))
    player.wait(0.5)
    assert "cannot go on" in player.last(Notice).text
    assert player.clock.time > 0.4


def test_the_physics_keeps_time_when_a_scenario_loses_its_puppet_in_mid_shove(tmp_path):
    player = Player(tmp_path, None)
    player.do(Launch("stairs"))
    simulation = player.world.simulation
    for _ in range(600):
        if simulation.runner.run._shove._left_s:
            break
        player.wait(1 / 60)
    assert simulation.runner.run._shove._left_s
    player.do(Delete("joe"))
    player.wait(0.5)
    assert simulation.physics.data.time == pytest.approx(simulation.crowd.time, abs=1e-3)
