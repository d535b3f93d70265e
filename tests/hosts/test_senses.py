"""Contacts, heat and fast things become stimuli."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host
from playing import of_kind

import lodur


def ball(kilograms, radius):
    return Thing("ball", radius, (9, 9, radius), kilograms)


def launch(world, at, velocity):
    world.throw(world.thing("ball"), velocity, at=at)


@each_host(heading=[(1, 0), (-1, 0), (0, 1)], fps=[30, 60, 144], few=1)
def test_a_half_newton_second_poke_makes_it_jump_and_it_stays_up(host, heading, fps):
    world = host(ball(0.1, 0.03))
    joe = world.spawn("joe")
    world.play(3, fps)
    before, direction = world.centres(joe), np.array([*heading, 0])
    launch(world, (0.03, 0, 1.36) - 0.4 * direction, 5 * direction)
    jump = max(np.linalg.norm(world.centres(joe) - before, axis=1)[[0, 6, 9]].max() for _ in world.frames(0.5, fps))
    startles = of_kind(world.crowd.events(), "startle")
    assert {event.source for event in startles} == {"ball"}
    assert sum(event.time < 3.25 for event in startles) == 1  # later, the jumping arm may meet the ball again
    world.play(4, fps)
    assert jump > 0.03 and joe.upright and joe.pain == 0


@each_host()
def test_a_lying_puppet_is_poked_by_what_falls_on_it(host):
    world = host(ball(0.2, 0.03))
    joe = world.spawn("joe", posture="supine")
    world.play(1)
    launch(world, world.part(joe, "chest").centre + np.array([0, 0, 0.4]), (0, 0, 0))
    assert of_kind(world.play(0.5), "startle")[0].region == "chest"


@each_host(region=["chest", "forearm_l", "shin_r"], distance=[0.45, 3.0, 3.1], fps=[30, 60, 144], few=4)
def test_a_50_metre_a_second_projectile_is_felt(host, region, distance, fps):
    world = host(ball(0.02, 0.01))
    joe = world.spawn("joe")
    world.play(0.5, fps)
    launch(world, world.part(joe, region).centre - (distance, 0, 0), (50, 0, 0))
    felt = of_kind(world.play(0.2, fps), "felt")
    assert (region, "ball") in [(event.region, event.source) for event in felt]


@each_host(needs_contacts=False)
def test_a_projectile_that_misses_is_not_felt(host):
    world = host(ball(0.02, 0.01))
    world.spawn("joe")
    launch(world, (-3, 0.45, 1.3), (50, 0, 0))
    assert world.play(0.2) == []


@each_host(needs_contacts=False)
def test_a_ball_that_is_seen_coming_is_braced_against(host):
    world = host(ball(0.4, 0.1))
    world.spawn("joe")
    launch(world, (4, 0, 1.5), (-8, 0, 2.5))
    assert [event.source for event in of_kind(world.play(0.4), "brace")] == ["ball"]


@each_host()
def test_a_finger_that_the_game_carries_pokes(host):
    world = host(Thing("finger", 0.02, (-0.3, 0, 1.35), is_carried=True))
    world.spawn("joe")
    for time in world.frames(1):
        world.carry("finger", (min(-0.3 + 0.5 * time, -0.09), 0, 1.35))
    assert of_kind(world.crowd.events(), "startle")[0].source == "finger"


@each_host()
def test_one_puppet_feels_another_fall_on_it_by_name(host):
    world = host()
    world.spawn("joe", posture="supine")
    world.spawn("kit", at=(0, 0, 0.6), posture="prone")
    assert "kit" in {event.source for event in of_kind(world.play(1), "felt", "joe")}


@each_host()
def test_a_blaze_hurts_from_close_by_without_touching_and_not_from_afar(host):
    world = host(Thing("fire", 0.4, (0, 0, 1), is_solid=False))
    near, far = world.spawn("near", at=(0.9, 0, 0)), world.spawn("far", at=(-6, 0, 0))
    world.stage.heat("fire", celsius=900)
    assert of_kind(world.play(1), "withdrawal", "near")[0].source == "fire"
    assert near.pain > 0 == far.pain
    world.stage.heat("fire", None)
    world.crowd.remove(far)
    world.play(12)
    assert near.skin_celsius["chest"] < 34


@each_host()
def test_a_hot_floor_reaches_the_soles_and_support_wins(host):
    world = host()
    joe = world.spawn("joe")
    world.stage.heat("floor", celsius=48)
    assert {event.region for event in of_kind(world.play(2), "withdrawal")} == {"foot_l", "foot_r"}
    assert joe.upright


@each_host(fps=[30, 144], few=1)
def test_a_real_burn_gives_the_same_events_at_any_frame_rate(host, fps):
    def story(fps):
        world = host(Thing("stove", (0.2, 0.3, 0.5), (0.6, 0, 0.5)))
        world.spawn("joe").want(lodur.Reach("hand_r", (0.48, -0.15, 0.98)), pull=0.1)
        events = world.play(2, fps)
        world.stage.heat("stove", celsius=200)
        events += world.play(1, fps)
        return [of_kind(events, kind)[0].time for kind in ("behaviour", "withdrawal", "gave_up")]

    assert story(fps) == pytest.approx(story(60), abs=1 / 30 + 1e-9)


@each_host()
def test_a_long_fall_wounds_and_a_careful_descent_does_not(host):
    world = host()
    faller, kneeler = world.spawn("faller", at=(0, 3, 3), posture="supine"), world.spawn("kneeler")
    kneeler.want(lodur.GoTo((9, 0, 0), crawling=True))
    world.play(1.5)
    assert max(wound.bruise for wound in faller.wounds.values()) > 0.1
    world.crowd.remove(faller)
    world.play(2.5)
    assert kneeler.behaviour == "crawl" and kneeler.pain < 0.25 and kneeler.daze == 0


@each_host(needs_contacts=False)
def test_radiant_heat_warms_the_side_that_faces_it_and_a_flame_burns_what_is_inside(host):
    world = host(Thing("fire", 0.25, (0, 1, 4), is_solid=False), gravity=0, capacity=3)
    near, far = world.spawn("near", at=(0, 0, 3)), world.spawn("far", at=(0, -30, 3))
    world.spawn("inside", at=(0, 1.3, 3))
    world.stage.heat("fire", celsius=500)
    withdrawals = of_kind(world.play(0.5), "withdrawal")
    assert {(each.who, each.source) for each in withdrawals} == {("inside", "fire")}
    assert near.skin_celsius["hand_l"] > near.skin_celsius["hand_r"] > far.skin_celsius["hand_l"] == 33


@each_host(needs_contacts=False)
def test_a_bullet_that_crosses_a_floating_body_between_two_frames_is_felt(host):
    world = host(ball(0.02, 0.01), gravity=0)
    joe = world.spawn("joe", at=(0, 0, 3))
    launch(world, world.part(joe, "chest").centre - (2, 0, 0), (50, 0, 0))
    assert ("chest", "ball") in [(event.region, event.source) for event in of_kind(world.play(0.2), "felt")]
