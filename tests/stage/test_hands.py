"""The whole-body reach, the layers over an objective, and the hand's reflexes, in levels of their own."""

from itertools import product

import numpy as np
import pytest
from playing import angle, frames, of_kind, play, stage_with

import lodur


def axis(stage, character, region, column):
    return stage.body(character, region).xmat.reshape(3, 3)[:, column]


def degrees_off(stage, character, region, direction, point):
    toward = np.array(point) - stage.body(character, region).xipos
    return np.degrees(np.arccos(direction @ toward / np.linalg.norm(toward)))


def shove(stage, character, newtons, seconds=0.15):
    chest = stage.body(character, "chest")
    chest.xfrc_applied[:3] = newtons
    play(stage, seconds)
    chest.xfrc_applied[:] = 0


@pytest.mark.parametrize("point", [(0.4, 0, 0.06), (-2, 1, 0.1), (1.5, -2, 0.7), (0, 3, 1.9)])
def test_a_hand_reaches_the_floor_or_anywhere_that_it_can_walk_to(point):
    stage = stage_with()
    joe = stage.spawn("joe")
    joe.want(lodur.Reach("hand_r", point))
    assert of_kind(play(stage, 10), "arrived")
    assert np.linalg.norm(stage.body(joe, "hand_r").xipos - point) < 0.1
    joe.want(None)
    play(stage, 2.5)
    assert joe.behaviour == "stand" and stage.body(joe, "head").xipos[2] > 1.55


def test_it_looks_at_a_point_as_it_walks_until_that_is_cleared():
    stage = stage_with()
    joe, point = stage.spawn("joe"), (12, 9, 4)
    joe.want(lodur.GoTo((9, 0, 0)))
    joe.look_at(point)
    play(stage, 1.5)
    assert np.mean([degrees_off(stage, joe, "head", axis(stage, joe, "head", 0), point) for _ in frames(stage, 2)]) < 8
    joe.look_at(None)
    play(stage, 1.5)
    assert degrees_off(stage, joe, "head", axis(stage, joe, "head", 0), point) > 30 and joe.behaviour == "walk"


def test_it_turns_round_to_aim_behind_it():
    stage = stage_with()
    joe, point = stage.spawn("joe"), (-8, 1, 1.5)
    joe.aim("hand_r", point)
    play(stage, 5)
    assert degrees_off(stage, joe, "hand_r", -axis(stage, joe, "hand_r", 2), point) < 2


def test_an_animation_of_some_regions_lies_over_a_walk():
    stage = stage_with()
    joe, wave = stage.spawn("joe"), np.zeros(len(lodur.MUSCLES))
    wave[[lodur.MUSCLES.index(each) for each in ("shoulder_flex_l", "elbow_l", "elbow_r")]] = 1.5
    joe.want(lodur.GoTo((9, 0, 0)))
    joe.animate(wave, regions=("upper_arm_l", "forearm_l"))
    play(stage, 4)
    assert angle(joe, "elbow_l") == pytest.approx(1.5, abs=0.05) and angle(joe, "elbow_r") < 1
    assert stage.body(joe, "hand_l").xipos[2] > 1.5 and stage.body(joe, "pelvis").xipos[0] > 3
    joe.animate(None, regions=("upper_arm_l", "forearm_l"))
    play(stage, 1.5)
    assert stage.body(joe, "hand_l").xipos[2] < 1.1


@pytest.mark.parametrize(
    "prop", ['size=".1 2 1.2" pos="1 0 1.2"', 'size=".4 1 .03" pos="1.15 0 .85"'], ids=["wall", "table"]
)
def test_staggering_it_puts_a_hand_on_what_is_near(prop):
    stage = stage_with(f'<geom name="prop" type="box" {prop}/>')
    joe = stage.spawn("joe")
    play(stage, 1)
    shove(stage, joe, (600, 0, 0))
    hands, prop_id, touched = (
        {stage.body(joe, each).id for each in ("hand_l", "hand_r")},
        stage.model.geom("prop").id,
        0,
    )
    for _ in frames(stage, 2):
        pairs = stage.data.contact.geom
        touched += bool(hands & set(stage.model.geom_bodyid[pairs[(pairs == prop_id).any(axis=1)]].ravel()))
    play(stage, 2)
    assert touched >= 3 and joe.upright and joe.holding == {}


@pytest.mark.parametrize("metres", [0.85, 1.0, 1.15])
@pytest.mark.parametrize("newtons", [500, 600, 700])
def test_shoved_against_a_wall_it_is_not_thrown_back_by_its_own_arms(metres, newtons):
    stage = stage_with(f'<geom type="box" size=".1 2 1.2" pos="{metres} 0 1.2"/>')
    joe = stage.spawn("joe")
    play(stage, 1)
    shove(stage, joe, (newtons, 0, 0))
    assert "fall" not in {event.cause for event in play(stage, 3)}


def test_strolling_into_a_gap_it_catches_a_waist_high_ledge_beyond():
    caught = 0
    for gap_m, rise_m, speed in product((0.8, 1.0), (1.0, 1.15), (0.75, 0.85)):
        near = '<geom type="box" size="2 2 2.5" pos="-2 0 2.5"/>'
        stage = stage_with(f'{near}<geom name="far" type="box" size="2 2 2.5" pos="{2 + gap_m} 0 {2.5 + rise_m}"/>')
        joe = stage.spawn("joe", at=(-1, 0, 5))
        joe.want(lodur.Move((speed, 0)))
        play(stage, 6)
        caught += joe.behaviour == "hang" and "far" in joe.holding.values()
    assert caught >= 4


def test_a_wound_and_lost_blood_weaken_a_grip():
    crowd = lodur.Crowd()
    fresh, cut, bled = (crowd.spawn(name) for name in ("fresh", "cut", "bled"))
    for each in crowd:
        crowd.report_grip(each, "hand_r", crowd.source_id("bag"), kilograms=1)
    cut.cut("forearm_r", 0.7)
    bled.bleed("thigh_l", 80)
    crowd.run(80)
    newtons = crowd.body_targets.grip_newtons[:, 1]
    assert max(newtons[cut.slot], newtons[bled.slot]) < 0.9 * newtons[fresh.slot]
    assert fresh.holding == {"hand_r": "bag"}


def test_wrong_calls_are_refused_and_change_nothing():
    crowd = lodur.Crowd()
    joe = crowd.spawn("joe")
    before = crowd.snapshot()
    for words, call in {
        "Unknown hand 'foot_l'": lambda: joe.aim("foot_l", (1, 0, 0)),
        "point must be a finite number": lambda: joe.aim("hand_l", (1, np.nan, 0)),
        "point must be three numbers": lambda: joe.look_at((1, 2)),
        "Unknown hand 'head'": lambda: joe.release("head"),
        "Unknown character 'nobody'": lambda: joe.want(lodur.Drag("nobody", to=(0, 0, 0))),
        "Unknown region 'arm'": lambda: joe.animate(np.zeros(32), regions=["arm"]),
        "Unknown hand 'chest'": lambda: lodur.Take("chest", "mug"),
        "thing must be printable text": lambda: lodur.Take("hand_r", ""),
        "to must be three numbers": lambda: lodur.Drag("ann", to=(0, 0)),
        "source must be a whole number": lambda: crowd.report_grip(joe, "hand_r", 999),
    }.items():
        with pytest.raises(ValueError, match=words):
            call()
    assert crowd.snapshot() == before


TIN = '<body name="tin" pos="2 0 {}"><freejoint/><geom type="box" size=".05 .05 .05" mass="5"/></body>'


@pytest.mark.parametrize("why", ["too high", "no arm", "another has it"])
def test_a_thing_that_it_cannot_take_gives_blocked(why):
    z = 2.6 if why == "too high" else 0.0
    stage = stage_with(f'<geom type="box" size=".5 .5 .02" pos="2 0 {z - 0.02}"/>' + TIN.format(z + 0.05))
    joe, ann = stage.spawn("joe", without=["arm_r"] * (why == "no arm")), stage.spawn("ann", at=(2, 2, 0))
    if why == "another has it":
        stage.attach(ann, "hand_l", "tin")
    joe.want(lodur.Take("hand_r", "tin"))
    assert [each.cause for each in of_kind(play(stage, 25), "blocked")] == ["take"] and joe.holding == {}


def test_a_thing_is_handed_on_with_no_slip_and_a_name_that_is_no_thing_is_refused():
    stage = stage_with(TIN.format(0.05) + '<geom size=".1" pos="5 5 0"/>')
    joe, _ = stage.spawn("joe"), stage.spawn("ann", at=(0, 2, 0))
    stage.attach(joe, "hand_r", "tin")
    play(stage, 0.5)
    stage.attach("ann", "hand_r", "tin")
    assert [each.cause for each in of_kind(play(stage, 0.5), "released")] == [None]
    joe.want(lodur.Drag("ann", to=(0, 0, 0)))
    for name in ("ann", "world"):
        with pytest.raises(ValueError, match="Unknown thing"):
            joe.want(lodur.Take("hand_r", name))
