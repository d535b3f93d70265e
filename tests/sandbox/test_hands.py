"""Things in puppets' hands, and the medic."""

import numpy as np
import pytest
from sandbox.player import Player, Room

import lodur
from lodur_harness.server.protocol.tools import Delete, Fetch, LoadLevel, SaveLevel, Strike, Undo, Use

WHARF_ROOM = Room(puppets=6, objects=8, links=1)


def give(player, kind, puppet, region="chest"):
    return player.thing(kind, on=player.spot(puppet.name, region))


def in_hand(player, name, puppet, hand):
    return hand in puppet.holding and np.linalg.norm(player.where(name) - player.where(puppet.name, hand)) < 0.2


@pytest.mark.parametrize(("region", "hand"), [("chest", "hand_r"), ("forearm_l", "hand_l")])
def test_a_torch_placed_on_a_puppet_is_held_and_does_not_burn_it(player, region, hand):
    joe = player.puppet()
    torch = give(player, "Torch", joe, region)
    player.wait(8)
    assert in_hand(player, torch, joe, hand) and player.drawn(torch).fire == 1
    assert joe.pain == 0 and not joe.wounds and joe.behaviour != "flee"
    player.do(Undo())
    assert player.drawn(torch) is None and joe.holding == {}


def test_a_jumpy_puppet_drops_the_pan(player):
    kit = player.puppet(sort="Jumpy")
    pan = give(player, "Pan", kit)
    player.wait(2)
    assert kit.holding == {} and player.where(pan)[2] < 0.3


def test_a_pistol_is_aimed_at_the_nearest_and_fires_only_when_it_is_used(player):
    ada, near, far = player.puppet(sort="Stoic"), player.puppet(3, 1.5), player.puppet(-6, 0)
    pistol = give(player, "Pistol", ada)
    player.wait(3)
    assert player.where(pistol)[2] > 1.1 and not near.wounds
    player.do(Use(ada.name))
    player.wait(1)
    assert near.bleeding > 0 and not far.wounds and not ada.wounds
    player.do(Delete(pistol))
    player.wait(2)
    assert ada.holding == {} and player.where(ada.name, "hand_r")[2] < 1.0


def test_a_puppet_fetches_an_object_and_forgets_one_that_is_deleted(player):
    joe, ball, apple = player.puppet(), player.thing("Ball", 2, 1), player.thing("Ball", -3, 0)
    player.do(Fetch(joe.name, apple), Delete(apple))
    assert joe.objective is None
    player.do(Fetch(joe.name, ball))
    player.wait(10)
    assert list(joe.holding) == ["hand_r"] and player.where(ball)[2] > 0.6
    assert "cannot drag itself" in player.refusal(Fetch(joe.name, joe.name))


def test_what_a_puppet_holds_is_saved_with_the_level(player):
    joe = player.puppet(facing=2.0)
    name, torch = joe.name, give(player, "Torch", joe, "hand_l")
    player.wait(1)
    player.do(SaveLevel("Lit"), LoadLevel("Lit"))
    player.wait(1)
    assert in_hand(player, torch, player.world.simulation.crowd[name], "hand_l")


@pytest.mark.parametrize("posture", ["stand", "supine"])
def test_a_medic_goes_to_the_wounded_and_slows_the_bleeding(tmp_path, posture):
    def blood_lost(sort):
        player = Player(tmp_path / sort)
        patient, _ = player.puppet(posture=posture), player.puppet(-3, 2, sort=sort)
        patient.tune(knock_out_ns=2, daze_fade_s=3600)
        if posture == "supine":
            patient.feel(lodur.Impact("head", 6))
        patient.bleed("thigh_l" if posture == "supine" else "chest", 2)
        player.wait(12)
        before = patient.blood
        player.wait(6)
        return before - patient.blood

    assert blood_lost("Medic") < 0.6 * blood_lost("Ordinary")


@pytest.mark.parametrize("strength", [0.5, 0.6, 0.65])
def test_on_the_wharf_a_puppet_that_is_shoved_over_the_edge_catches_the_rail(tmp_path, strength):
    player = Player(tmp_path, "The wharf", WHARF_ROOM)
    crowd = player.world.simulation.crowd
    player.wait(2)
    assert list(crowd["Ada"].holding) == ["hand_r"] and list(crowd["Kit"].holding) == ["hand_l"]
    assert not any(each.wounds for each in crowd)
    player.do(Strike("shove", player.spot("Max", "chest"), (1.0, 0.0, 0.0), strength))
    player.wait(5)
    assert crowd["Max"].behaviour == "hang"
