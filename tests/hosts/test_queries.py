"""Rays and the height of the ground."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host

LEVEL = (
    Thing("deck", (1, 1, 0.1), (0, 0, 2.9)),
    Thing("fog", (3, 3, 0.5), (0, 0, 4), is_solid=False),
    Thing("boulder", 0.5, (5, 0, 0.5)),
    Thing("ball", 0.1, (0, 5, 9), kilograms=1),
)


@each_host(needs_contacts=False)
def test_a_ray_stops_at_the_first_solid_thing_that_it_enters(host):
    ray = host(*LEVEL).stage.ray
    hit = ray((0.5, 0, 9), (0, 0, -7))
    assert (hit.character, hit.region) == (None, None)
    assert (hit.distance, *hit.point, *hit.normal) == pytest.approx((6, 0.5, 0, 3, 0, 0, 1), abs=1e-5)
    hit = ray((2, 0.3, 0.5), (1, 0, 0))
    assert (hit.distance, *hit.normal) == pytest.approx((2.6, -0.8, 0.6, 0), abs=1e-5)
    assert ray((-3, 0, 0.9), (1, 0, 1)).point == pytest.approx((-1, 0, 2.9), abs=1e-5)
    assert ray((0, 0, 2.9), (0, 0, -1)).distance == pytest.approx(2.9)  # from inside the deck
    assert ray((0.5, 0, 9), (0, 0, -1), reach=5.9) is None
    assert ray((2, 0, 1), (0, 0, 1)) is None


@each_host(needs_contacts=False)
def test_a_ray_names_the_region_that_it_hits_until_that_is_gone(host):
    world = host(gravity=0)
    joe = world.spawn("joe", at=(0, 0, 3), frozen=True)
    for region in ("head", "chest", "hand_l", "shin_r", "foot_l"):
        hit = world.stage.ray(world.part(joe, region).centre + np.array([2, 0, 0]), (-1, 0, 0))
        assert (hit.character, hit.region) == (joe, region)
        assert 1.8 < hit.distance < 2
    toward_shin = world.part(joe, "shin_r").centre + np.array([2, 0, 0]), (-1, 0, 0)
    toward_chest = world.part(joe, "chest").centre + np.array([2, 0, 0]), (-1, 0, 0)
    joe.sever("leg_r")
    world.stage.clear_loose_limbs()
    assert world.stage.ray(*toward_shin) is None
    world.crowd.remove(joe)
    assert world.stage.ray(*toward_chest) is None


@each_host(needs_contacts=False)
def test_one_loose_limb_can_be_removed(host):
    world = host(gravity=0)
    joe = world.spawn("joe", at=(0, 0, 3), frozen=True)
    joe.sever("arm_l")
    joe.sever("leg_r")
    world.stage.remove_loose_limb(0)
    assert [list(limb) for limb in world.stage.loose_limbs()] == [["thigh_r", "shin_r", "foot_r"]]
    with pytest.raises(ValueError, match="index"):
        world.stage.remove_loose_limb(1)


@each_host(needs_contacts=False)
def test_the_ground_is_the_level_s_first_solid_surface_below_a_point(host):
    world = host(*LEVEL)
    world.spawn("joe", at=(0, 0, 3))
    points = [(0, 0, 9), (0, 0, 2), (5.3, 0, 2), (900, 0, 1)]
    assert [world.stage.ground_height(each) for each in points] == pytest.approx([3, 0, 0.9, 0], abs=1e-4)
    assert world.stage.ground_height((9, 0, -1)) is None


@each_host(needs_contacts=False)
def test_a_ray_finds_a_moving_thing_where_it_now_is(host):
    world = host(*LEVEL)
    world.play(0.5)
    ball = world.look(world.thing("ball"))
    top, step_m = ball.centre[2] + 0.1, -ball.velocity[2] * world.stage._engine.step_s()
    assert top < 8
    assert top - 0.003 < world.stage.ground_height((0, 5, 20)) < top + step_m + 0.003  # MuJoCo's frames are a step old
