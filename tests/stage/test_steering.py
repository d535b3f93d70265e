"""A puppet under a stick: it walks, runs, strafes and crouches, and each species has its own walk."""

import numpy as np
import pytest
from playing import frames, play, positions, stage_with

import lodur
from lodur.content.shipped.puppets import SPECIES
from lodur_harness.scenarios import start

each_seed = pytest.mark.parametrize("seed", range(1, 4))


def drill(seed, name, **settings):
    found = start("stick", seed, {"drill": name, **settings}).play().measures()
    assert found["stayed_up"]
    return found


@each_seed
def test_it_starts_at_once_and_stops_short(seed):
    found = drill(seed, "stop", speed=1.2)
    assert found["start_s"] < 0.3
    assert found["stop_m"] < 0.7


@each_seed
def test_it_goes_the_other_way_within_a_second(seed):
    assert drill(seed, "reverse")["reverse_s"] < 1.0


@each_seed
@pytest.mark.parametrize("speed", [0.4, 1.0, 1.6, 2.2, 3.0, 4.0])
def test_it_holds_a_speed_and_leaves_the_ground_only_in_a_run(seed, speed):
    found = drill(seed, "ahead", speed=speed)
    assert found["speed"] == pytest.approx(speed, rel=0.1)
    assert found["airborne_share"] > 0.1 if speed >= 3 else speed > 2 or found["airborne_share"] < 0.02


@each_seed
@pytest.mark.parametrize("way", ["strafe", "back"])
def test_it_strafes_and_backs_at_a_metre_a_second(seed, way):
    assert drill(seed, way, speed=1.0)["speed"] == pytest.approx(1.0, rel=0.1)


@each_seed
def test_half_a_minute_of_random_steering_and_crouching_does_not_fell_it(seed):
    assert drill(seed, "random", seconds=30)["steps"] > 40


def test_a_crouch_lowers_the_head_standing_and_walking():
    stage = stage_with()
    joe = stage.spawn("joe")
    standing_m = stage.body(joe, "head").xpos[2]
    for velocity in ((0, 0), (0.8, 0)):
        joe.want(lodur.Move(velocity, crouch=1.0))
        play(stage, 4)
        assert joe.upright
        assert stage.body(joe, "head").xpos[2] < standing_m - 0.12
    assert stage.body(joe, "head").xpos[0] > 2


def test_a_run_costs_more_breath_than_a_walk_and_tires():
    stage = stage_with()
    walker, runner = stage.spawn("walker", at=(0, 3, 0)), stage.spawn("runner", tempo=4)
    walker.want(lodur.Move((1.2, 0)))
    runner.want(lodur.Move((4, 0)))
    along_m = [stage.body(runner, "pelvis").xpos[0] for _ in frames(stage, 60)]
    assert runner.upright
    assert runner.breaths_per_minute > 1.15 * walker.breaths_per_minute
    assert runner.fatigue > 0.03 > walker.fatigue
    assert along_m[-1] - along_m[-301] < 0.97 * (along_m[600] - along_m[300])


def test_a_puppet_with_a_cut_leg_limps_when_it_is_told_to_run():
    stage = stage_with()
    joe = stage.spawn("joe", resolve=1)
    joe.cut("shin_l", 0.45)
    joe.want(lodur.GoTo((30, 0, 0), speed=4), pull=1)
    play(stage, 6)
    assert joe.behaviour == "limp"
    assert 2 < stage.body(joe, "pelvis").xpos[0] < 8


def test_it_runs_to_a_point_and_stops_there():
    stage = stage_with()
    joe = stage.spawn("joe", facing=2.0)
    joe.want(lodur.GoTo((15, 0, 0), speed=3.5))
    events = play(stage, 10)
    assert next(event.time for event in events if event.kind == "arrived") < 8
    assert stage.body(joe, "pelvis").xpos[:2] == pytest.approx((15, 0), abs=0.6)
    assert joe.behaviour == "stand"


def walk_of(name):
    """Each frame's places of the regions, over the last 12 s of a walk along x."""
    stage = stage_with()
    joe = stage.spawn("joe", species=next(each for each in SPECIES if each.name == name).species())
    joe.want(lodur.GoTo((50, 0, 0)), pull=0.5)
    walk = np.array([positions(stage, joe) for _ in frames(stage, 15)])[180:]
    assert "fall" not in {event.cause for event in stage.crowd.events()}
    return dict(zip(lodur.REGIONS, walk.swapaxes(0, 1), strict=True))


def test_the_drunk_weaves_the_old_stoop_and_the_zombie_reaches():
    plain, drunk, old, zombie = map(walk_of, ("human", "drunk", "old", "zombie"))
    assert np.ptp(drunk["pelvis"][:, 1]) > 0.3 + np.ptp(plain["pelvis"][:, 1])
    assert old["head"][:, 2].mean() < plain["head"][:, 2].mean() - 0.06
    assert 3 < np.ptp(old["pelvis"][:, 0]) < 0.55 * np.ptp(plain["pelvis"][:, 0])
    assert (zombie["hand_l"] - zombie["pelvis"])[:, 0].mean() > 0.4
    assert 3 < np.ptp(zombie["pelvis"][:, 0]) < 0.6 * np.ptp(plain["pelvis"][:, 0])
