from math import inf, nan

import numpy as np
import pytest
from sandbox.player import SMALL, TAB

import lodur
from lodur.content import LevelDocument
from lodur.content.documents import Objective
from lodur.content.values import Part
from lodur_harness.server.protocol.inspector import Treat
from lodur_harness.server.protocol.tools import (
    Delete,
    Drag,
    Grab,
    LoadLevel,
    Pin,
    Place,
    Release,
    Rope,
    SetPull,
    Spot,
    Strike,
    Undo,
    Want,
)  # fmt: skip


def test_nothing_that_a_player_does_recompiles(player):
    stage = player.world.simulation.physics.stage
    model = stage.model
    joe, crate = player.puppet(), player.thing("Crate", 2)
    player.do(Rope(player.spot(joe.name, "hand_r"), player.spot(crate)), Pin(player.spot(crate)))
    player.strike("sever", joe.name, "shin_l")
    player.wait(0.1)
    assert stage.model is model


def test_every_shipped_object_comes_to_rest_where_it_is_put_and_then_sleeps(player):
    kinds = [kind for kind in player.store.names("object") if kind not in ("Ball launcher", "Lift")]
    # The origin of a thing for the hand is in the palm, and a torch or a pistol falls over.
    slack_m = {kind: 0.25 if player.store.get("object", kind).group == "In hand" else 0.02 for kind in kinds}
    for batch in (kinds[:12], kinds[12:]):
        names = [player.thing(kind, 5.0 * index) for index, kind in enumerate(batch)]
        player.wait(4)
        for index, name in enumerate(names):
            assert player.where(name) == pytest.approx((5.0 * index, 0, 0), abs=slack_m[batch[index]]), name
        assert (player.world.simulation.physics.data.tree_asleep >= 0).all()
        player.do(*map(Delete, names))


def test_a_crate_falls_when_the_one_under_it_is_deleted(player):
    lower, upper = player.thing("Crate"), player.thing("Crate", z=0.5)
    player.wait(2)
    assert player.where(upper)[2] == pytest.approx(0.5, abs=0.01)
    player.do(Delete(lower))
    player.wait(1)
    assert player.where(upper)[2] == pytest.approx(0, abs=0.01)


def test_a_puppet_can_be_lifted_by_one_hand_and_pinned_there(player):
    joe = player.puppet()
    player.carry(joe.name, "hand_r", (1.0, 0.0, 3.0), seconds=2)
    assert player.where(joe.name, "hand_r") == pytest.approx((1, 0, 3), abs=0.15)
    player.do(Pin(player.spot(joe.name, "hand_r")), Release())
    player.wait(1)
    assert player.where(joe.name, "hand_r")[2] > 2.8
    player.do(Delete(player.frame.links[0].name))
    player.wait(1.5)
    assert player.where(joe.name, "pelvis")[2] < 1.0


@pytest.mark.parametrize("seed", [19, 45, 67, 77, 115, 129, 143, 159])
def test_a_pinned_corpse_can_be_yanked_about(player, seed):
    chance, joe = np.random.default_rng(seed), player.puppet(posture="supine")
    joe.kill()
    player.wait(0.5)
    pinned, held = chance.choice(lodur.REGIONS, 2, replace=False).tolist()
    player.do(Pin(player.spot(joe.name, pinned)), Grab(player.spot(joe.name, held)))
    for _ in range(10):
        player.do(Drag((*chance.uniform(-4, 4, 2).tolist(), chance.uniform(0, 2))))
        player.wait(0.25)
    assert not [each for each in player.heard if getattr(each, "level", None) == "error"]


def test_a_drag_to_the_far_distance_is_bounded_in_force_and_speed(player):
    ball = player.thing("Wrecking ball")
    player.wait(1)
    player.carry(ball, None, (900.0, 0.0, 900.0), seconds=0.1)
    assert 0.02 < np.linalg.norm(player.where(ball)) < 0.5 * 60 * 0.1**2 + 0.05
    player.wait(0.9)
    assert np.linalg.norm(player.where(ball)) < 14


@pytest.mark.parametrize("bad", [nan, inf, 1e30])
def test_a_drag_to_nowhere_is_refused_and_the_hand_keeps_its_hold(player, bad):
    crate = player.thing("Crate")
    player.carry(crate, None, (0.0, 0.0, 1.0), seconds=0)
    assert "to" in player.refusal(Drag((bad, 0.0, 0.0)))
    player.wait(1)
    assert player.where(crate) == pytest.approx((0, 0, 1), abs=0.15)


def test_a_tab_that_leaves_drops_what_it_held(player):
    crate = player.thing("Crate")
    player.carry(crate, None, (0.0, 0.0, 2.0), seconds=0.7)
    player.world.leave(TAB)
    player.wait(1.5)
    assert player.where(crate)[2] < 0.6
    assert player.frame.links == []


def test_a_thrown_crate_flies_at_the_speed_it_was_given(player):
    crate = player.thing("Crate", z=5.0)
    player.throw(crate, (10.0, 0.0, 0.0))
    player.wait(0.5)
    assert player.where(crate)[0] == pytest.approx(4.6, abs=0.3)


def test_a_rope_holds_a_puppet_up_but_never_pushes(player):
    joe = player.puppet(z=2.0)
    hook = player.where(joe.name, "head") + np.array([0, 0, 1.0])
    player.do(Rope(player.spot(joe.name, "head"), Spot(tuple(hook.tolist()))))
    player.wait(1)
    assert np.linalg.norm(player.where(joe.name, "head") - hook) == pytest.approx(1.0, abs=0.02)
    player.carry(joe.name, "head", tuple((hook - (0, 0, 0.3)).tolist()), seconds=1)
    assert np.linalg.norm(player.where(joe.name, "head") - hook) < 0.5


def test_a_pinned_arm_that_is_severed_stays_pinned_and_lets_its_owner_go(player):
    player.puppet(y=3.0, sort="Giant")
    joe = player.puppet(z=1.5, sort="Frail")
    player.do(Pin(player.spot(joe.name, "hand_l")))
    height = player.where(joe.name, "hand_l")[2]
    player.strike("sever", joe.name, "forearm_l")
    player.wait(1.5)
    (limb,) = player.frame.limbs
    assert (limb.height, limb.regions[0]) == (joe.height, "upper_arm_l")
    assert player.where(limb.name, "hand_l")[2] == pytest.approx(height, abs=0.03)
    assert player.where(joe.name, "pelvis")[2] < 1.1
    assert "has no 'hand_l'" in player.refusal(Grab(Spot((0.0, 0.0, 0.0), joe.name, "hand_l")))
    player.do(Delete(limb.name))
    assert (player.frame.limbs, player.frame.links) == ([], [])


def test_a_poke_startles_and_a_shove_topples(player):
    joe = player.puppet()
    player.wait(0.5)
    player.strike("poke", joe.name, "chest")
    player.wait(1)
    assert player.happened(kind="startle", source="the player")
    assert joe.upright
    player.strike("shove", joe.name, "chest")
    player.wait(1.5)
    assert player.where(joe.name, "head")[0] < -0.8


def test_cuts_shots_and_burns_wound_where_they_land(player):
    joe, witness = player.puppet(), player.puppet(y=3.0)
    player.strike("cut", joe.name, "thigh_l")
    player.strike("shoot", joe.name, "abdomen")
    player.strike("burn", joe.name, "hand_r")
    player.wait(0.8)
    assert min(joe.wounds["thigh_l"].cut, joe.wounds["abdomen"].cut, joe.wounds["hand_r"].burn, joe.bleeding) > 0
    assert player.happened(who=joe.name, kind="withdrawal", region="hand_r")
    assert player.happened(who=witness.name, kind="startle")
    assert any(player.drawn(joe.name).marks)
    assert not any(player.drawn(witness.name).marks)


def test_undo_takes_back_each_change_in_turn(player):
    joe, crate = player.puppet(), player.thing("Crate", 2)
    player.wait(0.3)
    player.strike("sever", joe.name, "thigh_l")
    player.wait(0.3)
    player.do(Delete(crate), Delete(joe.name))
    assert player.frame.undo == f"Delete {joe.name}"
    player.do(Undo(), Undo())
    assert joe.lost_limbs == ("leg_l",)
    assert player.where(crate) == pytest.approx((2, 0, 0), abs=0.01)
    player.do(Undo())
    assert (joe.lost_limbs, player.frame.limbs, player.happened(kind="severed")) == ((), [], [])
    player.do(Undo(), Undo())
    assert (player.frame.puppets, player.frame.objects) == ([], [])
    assert player.refusal(Undo()) == "There is nothing to undo."


def test_healing_takes_back_a_severed_limb_along_with_its_pin(player):
    joe, hugo = player.puppet(posture="supine"), player.puppet(y=3.0, sort="Giant")
    player.strike("sever", joe.name, "hand_r")
    player.do(Pin(player.spot(player.frame.limbs[0].name, "hand_r")), Treat(joe.name, "heal"))
    assert (player.frame.limbs, player.frame.links) == ([], [])
    player.strike("sever", hugo.name, "hand_r")
    assert [limb.height for limb in player.frame.limbs] == [hugo.height]


def test_a_puppet_that_has_lost_a_leg_crawls_toward_its_goal(player):
    joe = player.puppet(sort="Stoic", posture="prone")
    player.strike("sever", joe.name, "thigh_l")
    player.do(Want(joe.name, Objective("go_to", (5.0, 0.0, 0.0))))
    player.wait(8)
    assert joe.behaviour == "crawl"
    assert player.where(joe.name, "pelvis")[0] > 0.4


def test_an_objective_and_its_pull_can_be_set_and_cleared(player):
    joe = player.puppet()
    assert "no objective" in player.refusal(SetPull(joe.name, 0.5))
    player.do(Want(joe.name, Objective("reach", (0.5, -0.2, 1.3))), SetPull(joe.name, 0.4))
    player.wait(1.5)
    assert (joe.pull, player.drawn(joe.name).goal) == (0.4, (0.5, -0.2, 1.3))
    assert player.where(joe.name, "hand_r")[0] > 0.3
    player.do(Want(joe.name, None))
    assert joe.objective is None


def test_a_spawn_in_a_wall_is_moved_clear_or_refused_and_the_player_is_told(player):
    walls = Part("box", (0.3, 2.0, 2.0), (0.0, 0.0, 2.0)), Part("box", (8.0, 8.0, 8.0), (30.0, 0.0, 8.0))
    player.store.put(LevelDocument("Walls", scenery=walls))
    player.do(LoadLevel("Walls"))
    for what, kind, y in (("puppet", "Ordinary", 1.0), ("object", "Crate", -1.0)):
        assert "in the way" in player.tries(Place(what, kind, (0.0, y, 0.0)))[0].text
        assert "no room" in player.refusal(Place(what, kind, (30.0, 0.0, 0.0)))
    player.wait(1)
    assert [each.upright for each in player.world.simulation.crowd] == [True]
    assert len(player.frame.objects) == 1


def test_each_limit_on_count_is_named_when_it_is_reached(player):
    for index in range(SMALL.puppets):
        player.puppet(y=2.0 * index)
    crates = [player.thing("Crate", 2.0, index) for index in range(SMALL.objects)]
    player.do(*(Pin(player.spot(crate)) for crate in crates[: SMALL.links]))
    assert f"{SMALL.puppets} puppets" in player.refusal(Place("puppet", "Ordinary", (9.0, 0.0, 0.0)))
    assert f"{SMALL.objects} objects" in player.refusal(Place("object", "Crate", (9.0, 0.0, 0.0)))
    assert f"{SMALL.links} pins and ropes" in player.refusal(Pin(player.spot(crates[-1])))


def test_a_mistaken_command_says_what_is_wrong_and_changes_nothing(player):
    joe, ground = player.puppet(), Spot((0.0, 0.0, 0.0))
    before = player.frame
    for command, words in [
        (Place("object", "Anvil", (0.0, 0.0, 0.0)), "Choose from: Hot plate"),
        (Place("object", "Crate", (2.0, 0.0, 0.0), name=joe.name), "is taken"),
        (Delete("nobody"), "nothing named 'nobody'"),
        (Grab(ground), "fixed part"),
        (Rope(ground, Spot((1.0, 0.0, 0.0))), "two different things"),
        (Strike("sever", player.spot(joe.name, "head"), (1.0, 0.0, 0.0)), "an arm or a leg"),
        (Strike("poke", player.spot(joe.name, "head"), (0.0, 0.0, 0.0)), "needs a direction"),
        (LoadLevel("Atlantis"), "Unknown level"),
    ]:
        assert words in player.refusal(command)
    assert player.frame == before


@pytest.mark.parametrize("region", lodur.REGIONS)
@pytest.mark.parametrize("direction", [(-1.0, 0.0, 0.0), (0.6, 0.5, -0.4)])
def test_a_shot_hits_the_region_that_was_clicked_and_no_other(player, region, direction):
    joe = player.puppet()
    player.wait(0.3)
    player.do(Strike("shoot", player.spot(joe.name, region), direction, 0.1))
    assert set(joe.wounds) == {region}
