"""Shots, blasts, placing a character, and packing one for a network."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host
from playing import play, stage_with

import lodur
from lodur.host import unpack

RIFLE = Thing("rifle", (0.2, 0.02, 0.02), (4, 4, 0.02), kilograms=1)


def momentum(world, character):
    return sum(part.kilograms * part.velocity for part in world.parts(character))


@each_host()
def test_a_shot_wounds_and_pushes_what_it_hits_and_startles_whoever_is_near(host):
    world = host(gravity=0, capacity=3)
    joe, near, far = (world.spawn(name, at=(0, y, 1)) for name, y in (("joe", 0), ("near", 3), ("far", 40)))
    hit = world.stage.shoot((-5, 0, 2.3), (1, 0, 0), severity=0.5, source="sniper")
    assert (hit.character, hit.region) == (joe, "chest") and joe.wounds["chest"].cut > 0
    events = world.play(1 / 60)
    assert momentum(world, joe) == pytest.approx((6, 0, 0), abs=0.7)
    events += world.play(0.3)
    assert ("wounded", "joe", "sniper") in [(each.kind, each.who, each.source) for each in events]
    assert {each.who for each in events if each.kind == "startle"} == {joe.name, near.name} and not far.wounds
    assert world.stage.shoot((0, 0, 9), (0, 0, 1)) is None


@each_host()
def test_a_shot_passes_through_its_shooter_and_the_gun_and_moves_a_loose_thing(host):
    world = host(RIFLE, Thing("tin", 0.2, (5, 0, 0.2), kilograms=2))
    joe = world.spawn("joe")
    world.stage.attach(joe, "hand_r", "rifle")
    way = np.subtract((5, 0, 0.2), grip := world.part(joe, "hand_r").centre)
    assert world.stage.shoot(grip - 0.2 * way, way, by=joe).point[0] > 4.7
    assert "startle" not in [each.kind for each in world.play(0.2)] and not joe.wounds
    assert world.look(world.thing("tin")).velocity[0] > 1


@each_host()
def test_a_blast_throws_and_wounds_less_with_distance_and_not_through_a_wall(host):
    wall, crate = (
        Thing("wall", (0.1, 1.5, 1.5), (-1, 0, 1.5)),
        Thing("crate", (0.2, 0.2, 0.2), (0, -1.5, 0.2), kilograms=8),
    )
    world = host(wall, crate, capacity=3)
    near, far, sheltered = (
        world.spawn(name, at=at) for name, at in (("near", (1, 0, 0)), ("far", (1, 3, 0)), ("safe", (-1.6, 0, 0)))
    )
    world.stage.blast((0, 0, 0.3), newton_seconds=400)
    events = world.play(2 / 60)
    assert np.linalg.norm(momentum(world, near)) > 2 * np.linalg.norm(momentum(world, far)) > 60
    assert near.bleeding > 0 and not far.bleeding and not sheltered.wounds
    assert np.linalg.norm(momentum(world, sheltered)) < 10 and world.look(world.thing("crate")).velocity[1] < -3
    assert "safe" in {each.who for each in events + world.play(0.3) if each.kind == "startle"}


@each_host()
def test_a_character_is_placed_at_rest_with_its_wounds_and_its_gun(host):
    world = host(RIFLE, Thing("mountain", (6, 6, 6), (40, 0, 6)))
    joe = world.spawn("joe")
    joe.cut("forearm_l", 0.1)
    world.stage.attach(joe, "hand_r", "rifle")
    joe.want(lodur.Move((1.2, 0)))
    world.play(1.5)
    joe.want(None)
    world.stage.place(joe, at=(-9, 5, 0), facing=np.pi / 2)
    assert "fall" not in [each.cause for each in world.play(2)]
    pelvis = world.part(joe, "pelvis")
    assert pelvis.origin == pytest.approx((-9, 5, 0.92), abs=0.15) and pelvis.axes[1, 0] > 0.95
    assert joe.holding == {"hand_r": "rifle"} and "forearm_l" in joe.wounds
    with pytest.raises(lodur.NoRoomError):
        world.stage.place(joe, at=(40, 0, 3))
    world.play(1)
    assert world.part(joe, "pelvis").origin == pytest.approx(pelvis.origin, abs=0.1)
    world.stage.place(joe, at=(0, 0, 0), posture="supine")
    assert world.part(joe, "head").origin[2] < 0.25


@each_host()
def test_a_packed_character_is_small_and_shows_all_that_is_drawn(host):
    world = host()
    joe = world.spawn("joe", at=(300, -20, 0), height=1.9)
    joe.sever("arm_l"), joe.cut("chest", 0.4)
    world.play(1)
    seen, pose = unpack(packed := world.stage.pack(joe)), world.stage.pose_of(joe)
    assert len(packed) < 200
    assert np.concatenate(seen.pose) == pytest.approx(np.concatenate(pose), abs=2e-4)
    assert (seen.pose.missing == pose.missing).all() and seen.pose.height == pytest.approx(1.9)
    assert (seen.behaviour, seen.conscious, seen.alive) == (joe.behaviour, True, True)
    assert (seen.cuts["chest"], seen.pain) == pytest.approx((joe.wounds["chest"].cut, joe.pain), abs=0.003)
    for bad in (packed[:-1], b"\x07" + packed[1:], packed[:20] + bytes(len(packed) - 20), "text"):
        with pytest.raises(ValueError, match="packed character"):
            unpack(bad)


CORNERS = " ".join(f"{x} {y} {z}" for x in (-0.1, 0.1) for y in (-3, 3) for z in (-3, 3))
BRICKS = [(0.4 * across, 0.2 + 0.4 * up) for across in range(-5, 6) for up in range(7)]
WALLS = {
    "box": '<geom type="box" size=".1 3 3" euler="0 0 7"/>',
    "sheet": '<geom type="box" size=".005 3 3"/>',
    "mesh": '<geom type="mesh" mesh="slab" euler="0 4 7"/>',
    "pillar": '<geom type="cylinder" size=".7 3"/>',
    "bricks": "".join(f'<geom type="box" size=".1 .2 .2" pos="0 {y} {z}"/>' for y, z in BRICKS),
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize("height", [0.7, 1.1, 1.3])
def test_a_blast_where_a_ray_hits_a_wall_wounds_on_that_side_alone(wall, height):
    stage = stage_with(WALLS[wall], f'<asset><mesh name="slab" vertex="{CORNERS}"/></asset>')
    exposed, sheltered = stage.spawn("exposed", at=(-1.5, 0.6, 0)), stage.spawn("sheltered", at=(1.3, 0, 0))
    stage.blast(stage.ray((-4, 0.03, height), (1, 0, 0)).point, 600)
    play(stage, 2 / 60)
    assert exposed.bleeding > 0
    assert not sheltered.wounds


@pytest.mark.parametrize("gap", [-0.01, 0, 0.01, 0.02, 0.05])
@pytest.mark.parametrize("wall", ["box", "mesh"])
def test_a_blast_at_about_a_wall_s_surface_is_outside_it(wall, gap):
    stage = stage_with(WALLS[wall], f'<asset><mesh name="slab" vertex="{CORNERS}"/></asset>')
    exposed, sheltered = stage.spawn("exposed", at=(-1.2, 0, 0)), stage.spawn("sheltered", at=(1.2, 0, 0))
    hit = stage.ray((-0.6, 0, 1), (1, 0, 0))
    stage.blast(np.add(hit.point, np.multiply(gap, hit.normal)), 600)
    play(stage, 2 / 60)
    assert exposed.bleeding > 0
    assert not sheltered.wounds


UNSHELTERING = {
    "a pole": '<geom type="cylinder" size=".1 2" pos=".3 0 1"/>',
    "a kerb": '<geom type="box" size=".1 5 .08" pos=".15 0 .08"/>',
    "the barrel that it is in": '<geom type="box" size=".4 .4 .4"/>',
}


@pytest.mark.parametrize("shape", UNSHELTERING)
def test_a_blast_gets_past(shape):
    stage = stage_with(UNSHELTERING[shape])
    joe = stage.spawn("joe", at=(1.2, 0, 0))
    stage.blast((0, 0, 0.01), 700)
    play(stage, 2 / 60)
    assert joe.bleeding > 0
