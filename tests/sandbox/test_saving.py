"""A saved level holds the world as it stood."""

import numpy as np
import pytest
from sandbox.player import Player

import lodur.debug
from lodur.content import LevelDocument, edited
from lodur.content.documents import PlacedLimb, PlacedPuppet, checked
from lodur_harness.sandbox import Room
from lodur_harness.server.protocol.inspector import SetVariable, Treat, Tune
from lodur_harness.server.protocol.scene import Scene
from lodur_harness.server.protocol.shared import Pause
from lodur_harness.server.protocol.tools import Delete, LoadLevel, Pin, Restart, SaveLevel, SaveSort, Spot, Use

SHED = """<mujoco><worldbody><geom type="plane" size="0 0 1"/>
<body name="barrel" pos="0 2 3"><freejoint/><geom type="cylinder" size=".2 .3"/></body></worldbody></mujoco>"""


def reloaded(player, tmp_path):
    player.do(Pause(True), SaveLevel("Kept"))
    return Player(tmp_path, "Kept", player.room)


def test_a_wounded_puppet_keeps_its_wounds_and_goes_on_bleeding_as_it_would_have(player, tmp_path):
    joe = player.puppet(posture="supine")
    player.do(Tune(joe.name, "hand_stanching", 0.0))  # a loaded puppet takes a moment to clutch its wound again
    player.strike("shoot", joe.name, "abdomen", 0.8)
    player.strike("burn", joe.name, "hand_l", 1.0)
    player.strike("sever", joe.name, "thigh_r")
    player.do(Treat(joe.name, "tourniquet", region="thigh_r"), Treat(joe.name, "painkiller"))
    joe.bleed("head", 1.0)
    player.wait(2)
    again = reloaded(player, tmp_path)
    twin = again.world.simulation.crowd[joe.name]
    assert joe.wounds["hand_l"].burn > 0
    assert twin.wounds.keys() == joe.wounds.keys()
    for region, wound in joe.wounds.items():
        assert twin.wounds[region][:5] == pytest.approx(wound[:5]), region
    assert (twin.blood, twin.pain, twin.shock) == (joe.blood, joe.pain, joe.shock)
    assert twin.tourniquets == ("leg_r",)

    at_save = joe.blood
    for each in (player, again):
        each.do(Pause(False))
        each.wait(2)
    assert at_save - twin.blood == pytest.approx(at_save - joe.blood, rel=0.02)
    assert not again.happened(kind="severed")


@pytest.mark.parametrize(("variable", "value", "alive"), [("blood", 0.1, False), ("daze", 4.0, True)])
def test_the_dead_and_the_unconscious_stay_so(player, tmp_path, variable, value, alive):
    joe = player.puppet(posture="supine")
    player.do(SetVariable(joe.name, variable, value))
    if not alive:
        player.do(SetVariable(joe.name, "brain.oxygen", 0.0), SetVariable(joe.name, "oxygen_out_s", 1e5))
    player.wait(2)
    again = reloaded(player, tmp_path)
    twin = again.world.simulation.crowd[joe.name]
    assert (again.drawn(joe.name).alive, again.drawn(joe.name).conscious) == (alive, False)
    again.do(Pause(False))
    again.wait(1)
    assert (twin.alive, twin.conscious, twin.cause_of_death) == (alive, False, joe.cause_of_death)
    assert again.where(joe.name, "head") == pytest.approx(player.where(joe.name, "head"), abs=0.05)
    assert not again.happened(kind="died") + again.happened(kind="passed_out")
    again.do(Treat(joe.name, "heal"))
    again.wait(1)
    assert twin.conscious


def test_loose_limbs_keep_their_places_their_pins_and_their_owners(tmp_path):
    player = Player(tmp_path, room=Room(2, 1, 1))
    joe, ada = player.puppet(), player.puppet(y=3.0, sort="Stoic")
    player.strike("sever", ada.name, "thigh_l")
    player.strike("sever", joe.name, "hand_r")
    player.wait(1)
    player.do(Delete(ada.name), Pin(player.spot(player.frame.limbs[1].name, "hand_r")))
    player.puppet(y=-3.0)
    player.do(Pause(True), SaveLevel("Kept"))

    again = Player(tmp_path, "Kept", Room(2, 1, 1))
    for was, now in zip(player.frame.limbs, again.frame.limbs, strict=True):
        assert (now.regions, now.colour, now.height) == (was.regions, was.colour, was.height)
        assert np.frombuffer(now.poses, "<f4") == pytest.approx(np.frombuffer(was.poses, "<f4"), abs=0.02)
    assert again.frame.links[0].start == pytest.approx(player.frame.links[0].start, abs=0.02)
    again.do(Treat(joe.name, "heal"), Pause(False))
    again.wait(0.5)
    assert [each.regions[0] for each in again.frame.limbs] == ["thigh_l"]


def test_a_level_with_no_conditions_gives_a_lost_limb_a_fresh_stump(player):
    player.store.put(LevelDocument("Old", puppets=(PlacedPuppet("Joe", "Ordinary", lost_limbs=("arm_l",)),)))
    player.do(LoadLevel("Old"))
    maimed = lodur.Crowd(1).spawn("Joe", **player.store.traits("Ordinary"))
    maimed.sever("arm_l")
    assert player.world.simulation.crowd["Joe"].wounds == maimed.wounds
    assert player.frame.limbs == []


def test_a_burning_crate_stays_charred_and_alight(player, tmp_path):
    crate = player.thing("Crate")
    player.do(Use(crate))
    player.wait(0.7)
    was, now = player.drawn(crate), reloaded(player, tmp_path).drawn(crate)
    assert was.charred > 0
    assert was.fire < 1
    assert (now.charred, now.fire) == (was.charred, was.fire)


def test_an_imported_body_stays_where_it_went_with_its_pin(player, tmp_path):
    player.store.put(LevelDocument("Shed", mjcf=SHED))
    player.do(LoadLevel("Shed"))
    player.wait(0.5)
    fallen = np.frombuffer(player.frame.movers, "<f4")[:3]
    player.do(Pin(Spot(tuple(fallen.tolist()), player.last(Scene).movers[0].name)))
    again = reloaded(player, tmp_path)
    again.do(Pause(False))
    again.wait(0.5)
    assert 1 < fallen[2] < 2
    assert np.frombuffer(again.frame.movers, "<f4")[:3] == pytest.approx(fallen, abs=0.05)


@pytest.mark.parametrize("paused", [True, False])
def test_a_level_opens_paused_if_it_was_saved_so(player, paused):
    player.do(Pause(paused), SaveLevel("Kept"), Pause(not paused), Restart())
    assert player.clock.paused == paused


def test_a_puppet_keeps_its_tuning_when_its_sort_has_since_been_replaced(player, tmp_path):
    player.do(SaveSort(player.puppet(sort="Jumpy").name, "Mine"))
    jumpy = player.puppet(y=2.0, sort="Mine")
    player.do(SaveSort(player.puppet(y=4.0, sort="Stoic").name, "Mine"))
    twin = reloaded(player, tmp_path).world.simulation.crowd[jumpy.name]
    assert (twin.resolve, dict(twin.species.values)) == (jumpy.resolve, dict(jumpy.species.values))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"puppets.0.condition": {"blod": 0.5}}, "Unknown part of a condition 'blod'"),
        ({"puppets.0.condition": {"blood": 2.0}}, "blood must be"),
        ({"puppets.0.cause_of_death": "boredom"}, "Unknown cause of death"),
        ({"limbs.0.owner": "Joe"}, "that 'Joe' has not lost"),
    ],
)
def test_a_condition_or_a_limb_that_cannot_be_is_refused(changes, words):
    limb = PlacedLimb("Arm", "arm_l", "Ordinary", (0, 0, 0))
    with pytest.raises(ValueError, match=words):
        edited(checked(LevelDocument("a", puppets=(PlacedPuppet("Joe", "Ordinary"),), limbs=(limb,))), changes)


def test_the_first_level_saved_after_its_bang_opens_with_everyone_as_hurt_as_they_were(tmp_path):
    player = Player(tmp_path, None)
    player.wait(14)
    again = reloaded(player, tmp_path)
    assert any(any(each.marks) for each in player.frame.puppets)
    for was, now in zip(player.world.simulation.crowd, again.world.simulation.crowd, strict=True):
        assert lodur.debug.condition(now) == pytest.approx(lodur.debug.condition(was))
    assert [each.charred for each in again.frame.objects] == [
        player.drawn(each.name).charred for each in again.frame.objects
    ]
