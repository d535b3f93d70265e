"""The log, the inspector and "What happened?" tell what is so, in plain words."""

import lodur
from lodur_harness.server.protocol.inspector import Inject, Inspection, Watch
from lodur_harness.voice import Situation
from lodur_harness.voice.facts import memories


def headlines(player):
    """The notable entries that begin a burst."""
    return [each.caption for each in player.timeline if each.notable and each.burst_caption is None]


def test_a_wound_is_told_before_the_reflexes_that_it_causes(player):
    player.puppet(name="Joe")
    player.strike("shoot", "Joe", "thigh_l")
    player.wait(0.5)
    assert headlines(player)[0] == "Joe is shot in the left thigh"
    assert "Joe pulls the left thigh back from a shot" in headlines(player)
    assert player.happened(kind="startle")
    assert not player.happened(kind="startle", notable=True)


def test_a_shock_leaves_no_wound_but_is_told(player):
    player.puppet(name="Joe")
    player.do(Inject("Joe", "named", "hand_r", name="electric_shock", seconds=0.3))
    player.wait(0.5)
    assert headlines(player)[0] == "Joe gets an electric shock"


def test_repeats_are_merged_and_a_shot_is_remembered_through_them(player):
    joe = player.puppet(name="Joe")
    player.strike("shoot", "Joe", "forearm_l", strength=0.1)
    for region in lodur.REGIONS[4:]:
        player.strike("burn", "Joe", region)
    player.wait(1.5)
    burns = player.happened(kind="wounded", cause="burn")
    assert [each.burst_caption is None for each in burns] == [True] + [False] * 11
    assert burns[-1].burst_caption.endswith("and 11 more parts")
    assert len([each for each in headlines(player) if "back from the heat" in each]) == 1

    player.wait(6)
    situation = Situation(player.clock.time, "lying", "here", happenings=player.timeline)
    told = " ".join(memories(joe, situation, 3))
    assert "Joe is shot in the left forearm" in told
    assert "Joe is burnt on" in told


def test_the_inspector_shows_a_blocked_airway_and_bleeding_at_its_tempo(player):
    joe = player.puppet(name="Joe")
    joe.block_airway()
    joe.bleed("chest", 10)
    player.do(Watch("Joe"))
    seen = player.view(Inspection)
    assert seen.airway_blocked
    assert "Its airway is blocked" in seen.summary
    assert "losing 40 ml of blood a second at 4× tempo" in seen.summary
    before = joe.blood
    player.wait(0.5)
    assert 38 < (before - joe.blood) * 5000 / 73 * joe.weight / 0.5 < 42
