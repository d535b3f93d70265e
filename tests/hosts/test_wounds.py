"""Losing limbs, getting them back, and going limp."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host, takes_all

import lodur

LIMB_KG = {"arm": 73 * 0.0494, "leg": 73 * 0.1986}
LOSSES = [*lodur.LIMBS, "leg_l+leg_r", "arm_l+leg_r", "+".join(lodur.LIMBS)]


@each_host(limb=lodur.LIMBS, needs_contacts=False)
def test_a_limb_comes_away_where_it_was_with_its_mass_and_speed(host, limb):
    world = host(gravity=0)
    joe = world.spawn("joe", at=(0, 0, 3), frozen=True)
    world.throw(world.stage.body(joe, "pelvis"), (2, 0, 0), angular=(0.5, 1, 2))
    world.play(0.2)
    before = {region: world.part(joe, region) for region in lodur.REGIONS}
    joe.sever(limb)
    world.stage.tick(0)

    (loose,) = world.stage.loose_limbs()
    for region, bone in zip(loose, map(world.look, loose.values()), strict=True):
        for quantity in ("centre", "axes", "velocity", "angular"):
            assert getattr(bone, quantity) == pytest.approx(getattr(before[region], quantity), abs=host.rounding)
        assert np.linalg.norm(bone.velocity) > 0.5
    assert sum(world.look(bone).kilograms for bone in loose.values()) == pytest.approx(LIMB_KG[limb[:3]])
    assert world.kilograms(joe) == pytest.approx(73 - LIMB_KG[limb[:3]], abs=1e-3)


@each_host(limbs=LOSSES[::-1], few=1)
def test_any_loss_is_taken_with_no_kick_and_no_crash(host, limbs):
    world = host(capacity=1)
    joe = world.spawn("joe")
    world.play(0.3)
    height = world.part(joe, "chest").origin[2]
    for limb in limbs.split("+"):
        joe.sever(limb)
    joe.want(lodur.GoTo((3, 0, 0)))
    assert max(world.part(joe, "chest").origin[2] for _ in world.frames(5 if takes_all(host) else 2)) < height + 0.01
    assert len(world.stage.loose_limbs()) == len(joe.lost_limbs) and world.stage.blow_ups() == []
    assert all(0 < world.look(bone).centre[2] < 0.45 for loose in world.stage.loose_limbs() for bone in loose.values())


@each_host()
def test_a_severed_limb_is_limp_and_signals_nothing_when_it_is_burnt(host):
    world = host(Thing("embers", (1, 1, 0.005), (0, 3, 0.005)))
    joe = world.spawn("joe", frozen=True)
    joe.sever("arm_l")
    world.stage.tick(0)
    bones = list(world.stage.loose_limbs()[0].values())
    world.throw(bones[0], (0, 0, 0), at=(0, 3, 1.4))
    world.play(5)
    before = np.array([world.look(bone).centre for bone in bones])
    assert all(2 < y < 4 and z < 0.15 for _, y, z in before)
    world.stage.heat("embers", celsius=120)
    joe.feel(lodur.Heat("hand_l", celsius=900))
    assert [event for event in world.play(1) if event.kind != "felt" or event.region.endswith("hand_l")] == []
    assert np.array([world.look(bone).centre for bone in bones]) == pytest.approx(before, abs=0.01)
    assert joe.pain_by_region["hand_l"] == 0 and joe.skin_celsius["hand_l"] == 33


@each_host(limb=lodur.LIMBS, few=2)
def test_healing_puts_a_limb_back(host, limb):
    world = host()
    joe = world.spawn("joe", posture="supine")
    world.play(0.3)
    joe.sever(limb)
    world.play(0.5)
    joe.heal()
    assert max(world.part(joe, "pelvis").origin[2] for _ in world.frames(0.5)) < 0.15
    assert not world.stage.loose_limbs() and world.kilograms(joe) == pytest.approx(73)
    assert world.centres(joe)[:, 2].min() > 0


@each_host(needs_contacts=False)
def test_when_there_are_too_many_loose_limbs_the_oldest_goes(host):
    world = host(capacity=1)
    for index, limb in enumerate(("arm_l", "arm_r", "arm_r", "leg_l", "leg_r")):
        world.spawn("joe", at=(3 * index, 0, 0)).sever(limb)
        world.play(0.1)
        world.crowd.remove("joe")
    tops = [next(iter(loose)) for loose in world.stage.loose_limbs()]
    assert tops == ["upper_arm_r", "upper_arm_r", "thigh_l", "thigh_r"]


@each_host()
def test_a_corpse_comes_to_rest_still_moves_when_it_is_hit_and_wakes_when_it_is_healed(host):
    world = host(Thing("ball", 0.2, (9, 9, 1e3), kilograms=30))  # out of the way, since it never quite stops
    joe = world.spawn("joe", tempo=50)
    joe.bleed("chest", ml_per_s=500)
    world.play(5)
    assert not joe.alive and world.fastest(joe) == 0
    world.throw(world.thing("ball"), (0, -6, 0), at=world.part(joe, "chest").centre + np.array([0, 1.5, 0.1]))
    assert max(world.fastest(joe) for _ in world.frames(0.5)) > 0.5
    world.throw(world.thing("ball"), (0, 0, 0), at=(9, 9, 1e3))
    assert any(world.fastest(joe) == 0 for _ in world.frames(5))
    joe.heal()
    joe.want(lodur.GoTo((9, 0, 0)))
    assert any(world.fastest(joe) > 0.5 for _ in world.frames(2))


@each_host(height=[1.741, 1.3, 1.9], few=1)
def test_a_puppet_that_falls_on_its_own_leg_crawls_off_it(host, height):
    world = host()
    joe = world.spawn("joe", resolve=0.9, height=height, tempo=6)
    world.play(1)
    joe.sever("leg_l")
    joe.want(lodur.GoTo((20, 0, 0)))
    assert any(world.part(joe, "pelvis").origin[0] > 1.5 for _ in world.frames(14))


@each_host(needs_contacts=False)
def test_healing_takes_back_only_the_healed_character_s_limbs(host):
    world = host(gravity=0)
    joe, kit = world.spawn("joe", at=(0, 0, 3)), world.spawn("kit", at=(3, 0, 3))
    joe.sever("arm_l")
    kit.sever("leg_r")
    world.play(0.1)
    joe.heal()
    world.play(0.1)
    assert [list(each) for each in world.stage.loose_limbs()] == [["thigh_r", "shin_r", "foot_r"]]
    assert world.kilograms(joe) == pytest.approx(73)
