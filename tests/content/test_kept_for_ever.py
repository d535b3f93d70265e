"""Never save `content-v1.cc` again: it stands for every level and definition that people already keep."""

import shutil
from pathlib import Path

import pytest
from sandbox.player import Player

import lodur
from lodur.content import ContentStore, PuppetDocument
from lodur.content.behaviours import Heats, Sounds
from lodur.content.documents import Camera
from lodur.content.values import Part
from lodur_harness.server.protocol.tools import SaveLevel


@pytest.fixture
def folder(tmp_path):
    shutil.copy(Path(__file__).with_name("content-v1.cc"), tmp_path / "content.cc")
    return tmp_path


def test_definitions_saved_in_version_1_keep_every_value(folder):
    store = ContentStore(folder)
    assert store.problems() == []
    assert store.get("species", "Troll").parameters == {"heat_pain_celsius": 55, "pain_weight": {"hand_r": 0.25}}
    sort = PuppetDocument("Bridge troll", "Tall and stubborn.", "Troll", 0.9, False, 2.0, 2.1, 130.0, "#557744")
    assert store.get("puppet", "Bridge troll") == sort
    pot = store.get("object", "Ember pot")
    assert (pot.kilograms, pot.group, pot.bounce, pot.friction) == (12, "Mine", 0.1, 0.6)
    assert pot.behaviours == (Heats(320.0), Sounds("scream", 9.0, 5.0))
    assert pot.parts == (
        Part("cylinder", (0.2, 0.2, 0.15), (0, 0, 0.15), colour="#664422", finish="metal"),
        Part("sphere", (0.1, 0.1, 0.1), (0, 0, 0.35), colour="#ff5500", finish="glow", active=True),
    )
    level = store.get("level", "Bridge")
    assert (level.hint, level.sky, level.ground) == ("Mind the pot.", "#aabbcc", "#778866")
    assert level.camera == Camera((0, 1, 1), 7, 120, -20)
    assert level.scenery == (Part("box", (0.5, 1, 0.25), (-3, 0, 0.25), finish="wood"),)


def test_a_level_saved_in_version_1_opens_whole_plays_and_saves_again(folder):
    player = Player(folder, "Bridge")
    troll, ada = player.world.simulation.crowd
    assert (troll.name, troll.resolve, troll.tempo, troll.weight) == ("Grím", 0.9, 2, 130)
    assert (troll.height, troll.species.values["heat_pain_celsius"]) == (pytest.approx(2.1), 55)
    assert (ada.name, ada.lost_limbs, ada.tourniquets) == ("Ada", ("leg_l",), ("leg_l",))
    assert (ada.objective, ada.pull, ada.resolve) == (lodur.GoTo((5, 2, 0)), 0.8, 0.75)
    assert ada.species.values["heat_pain_celsius"] == 48
    assert player.where("Grím", "pelvis") == pytest.approx((0.007, 0, 1.110), abs=0.001)
    assert player.where("Ada", "pelvis") == pytest.approx((-0.001, 2, 0.105), abs=0.001)
    things = [(each.name, each.kind, each.on) for each in player.frame.objects]
    assert things == [("Pot", "Ember pot", False), ("Box", "Crate", False), ("Bob", "Ball", False)]
    assert [(each.kind, each.length) for each in player.frame.links] == [("pin", 0), ("rope", 2)]

    player.wait(0.5)
    assert player.where("Bob") == pytest.approx((3, -2, 1), abs=0.01)  # the pin holds
    assert troll.upright
    player.do(SaveLevel("Bridge again"))
    assert ContentStore(folder).get("level", "Bridge again").puppets[1].lost_limbs == ("leg_l",)
