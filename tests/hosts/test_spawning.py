"""Coming into the world, standing in it, and leaving it."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host, takes_all
from playing import of_kind

import lodur


@each_host(posture=["stand", "supine", "prone"])
def test_standing_or_lying_fires_nothing(host, posture):
    world = host()
    joe = world.spawn("joe", posture=posture)
    assert world.play(60 if takes_all(host) else 2) == []
    assert joe.behaviour == ("stand" if posture == "stand" else "lie") and joe.pain == 0


@each_host(build=[(1.2, None), (2.1, None), (1.2, 50), (2.1, 60), (1.6, 140), (0.9, None)], few=1)
def test_any_build_stands_jumps_and_reaches(host, build):
    world = host()
    joe = world.spawn("joe", height=build[0], weight=build[1])
    assert world.play(3) == []
    assert world.kilograms(joe) == pytest.approx(joe.weight)
    joe.feel(lodur.Named("gunshot"))
    world.play(2)
    joe.want(lodur.Reach("hand_l", np.array([0.25, 0.1, 0.72]) * joe.height))
    assert of_kind(world.play(3), "arrived") and joe.upright


@each_host(posture=["stand", "prone"], few=1)
def test_puppets_spawned_at_one_spot_or_in_a_wall_are_placed_clear(host, posture):
    world = host(Thing("wall", (0.3, 3, 2), (5, 0, 2)), capacity=4)
    spots = {"first": (0, 0, 0), "second": (0, 0, 0), "walled": (5, 0, 0), "sunk": (0, 9, -0.1)}
    for name, at in spots.items():
        world.spawn(name, at=at, posture=posture)
    assert max(world.fastest(each) for _ in world.frames(1) for each in world.crowd) < 3
    assert all(each.upright == (posture == "stand") for each in world.crowd)


@each_host(needs_contacts=False)
def test_a_spawn_faces_and_stands_where_it_is_told(host):
    world = host(Thing("dais", (1, 1, 0.25), (3, 4, 0.25)))
    pelvis = world.part(world.spawn("joe", at=(3, 4, 0.5), facing=np.pi / 2), "pelvis")
    assert pelvis.origin == pytest.approx((3, 4, 1.42), abs=0.01)
    assert pelvis.axes[:, 0] == pytest.approx((0, 1, 0), abs=1e-6)
    feet = world.part(world.spawn("kit", posture="supine", facing=np.pi / 2), "foot_l")
    assert feet.origin[1] > 0.8 and world.part("kit", "chest").axes[2, 0] > 0.99


@each_host(needs_contacts=False)
def test_a_spawn_with_no_room_anywhere_near_is_refused(host):
    world = host(Thing("rock", (9, 9, 9), (0, 0, 0)))
    with pytest.raises(lodur.NoRoomError, match="no room for 'joe'"):
        world.spawn("joe")
    assert len(world.crowd) == 0 and world.spawn("joe", at=(12, 0, 0)).upright


@each_host()
def test_a_removed_puppet_leaves_the_world_and_its_slot_takes_another_build(host):
    world = host(Thing("ball", 0.1, (0, 0, 2.5), kilograms=4), capacity=1)
    joe = world.spawn("joe")
    joe.sever("arm_r")
    world.play(0.1)
    world.stage.clear_loose_limbs()
    world.crowd.remove(joe)
    world.play(2)
    assert world.look(world.thing("ball")).centre == pytest.approx((0, 0, 0.1), abs=0.01)
    kit = world.spawn("kit", at=(2, 0, 0), height=1.3)
    assert world.play(2) == [] and kit.upright and world.stage.loose_limbs() == []
    assert world.kilograms(kit) == pytest.approx(kit.weight)


@each_host(fps=[30, 144, 1000], few=2, needs_contacts=False)
def test_substeps_keep_the_physics_in_step_with_the_crowd(host, fps):
    world = host(Thing("clock", 0.1, (0, 0, 100), kilograms=1), gravity=1)
    step_s = world.stage._engine.step_s()
    for time in world.frames(0.5, fps):
        assert -world.look(world.thing("clock")).velocity[2] == pytest.approx(time, abs=step_s + 1e-5)


MISTAKES = {
    "Unknown posture 'sit'. Choose from: stand, supine, prone": lambda stage: stage.spawn("kit", posture="sit"),
    "at must be a finite number": lambda stage: stage.spawn("kit", at=(np.nan, 0, 0)),
    "facing must be a finite number": lambda stage: stage.spawn("kit", facing=np.inf),
    "already a character": lambda stage: stage.spawn("joe"),
    "The crowd is full": lambda stage: stage.spawn("kit"),
    "'stove'. Choose from: floor": lambda stage: stage.heat("stove", celsius=200),
    "celsius must be a finite number": lambda stage: stage.heat("floor", celsius=np.nan),
    "Unknown region 'tail'": lambda stage: stage.body("joe", "tail"),
    "Unknown character 'kit'": lambda stage: stage.body("kit", "head"),
    "direction must not be zero": lambda stage: stage.ray((0, 0, 1), (0, 0, 0)),
    "reach must be between": lambda stage: stage.ray((0, 0, 1), (0, 0, 1), reach=-1),
    "point must be a finite number": lambda stage: stage.ground_height((0, np.nan, 1)),
    "dt must be at least 0": lambda stage: stage.tick(-1),
    "dt must be at most": lambda stage: stage.tick(30),
    "not a snapshot of a stage": lambda stage: stage.restore(stage.crowd.snapshot()),
    "damaged": lambda stage: stage.restore(stage.snapshot()[:-1]),
}


@each_host(needs_contacts=False)
def test_a_mistake_is_named_and_changes_nothing(host):
    stage = host(capacity=1).stage
    stage.spawn("joe")
    before = stage.snapshot()
    for message, mistake in MISTAKES.items():
        with pytest.raises(ValueError, match=message):
            mistake(stage)
        assert stage.snapshot() == before, message


@each_host(needs_contacts=False)
def test_a_character_spawned_in_the_crowd_alone_has_no_body_and_does_no_harm(host):
    world = host()
    world.crowd.spawn("voice")
    joe = world.spawn("joe")
    assert world.play(0.2) == [] and joe.upright
    with pytest.raises(ValueError, match="'voice' has no body"):
        world.stage.body("voice", "head")


@each_host(needs_contacts=False)
def test_a_bad_capacity_is_refused(host):
    with pytest.raises(ValueError, match="capacity must be a whole number from 1 to 1024"):
        host(capacity=0)


@each_host(needs_contacts=False)
def test_a_spawn_takes_the_nearest_free_spot_until_the_stage_is_full(host):
    world = host(Thing("wall", (0.3, 3, 2), (5, 0, 2)), capacity=4)
    spots = {"first": (0, 0, 0), "second": (0, 0, 0), "walled": (5, 0, 0), "sunk": (0, 9, -0.1)}
    found = [world.part(world.spawn(name, at=at), "pelvis").origin for name, at in spots.items()]
    assert np.abs(np.array(found)[:, :2] - np.array([*spots.values()])[:, :2]).max() < 0.8
    assert found[3][2] == pytest.approx(found[0][2], abs=0.003)
    assert np.linalg.norm(found[1] - found[0]) > 0.2
    assert abs(found[2][0] - 5) > 0.4
    with pytest.raises(lodur.CrowdFullError):
        world.spawn("fifth", at=(9, 9, 0))
