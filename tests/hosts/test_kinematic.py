"""Characters on the game's own animation, which borrow a simulated body when they must react."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host
from playing import play, stage_with
from stage.measure_handover import measure

import lodur
from lodur.motion import Pose

REST = lodur.Crowd().spawn("model").targets.copy()
EAST = (1, 0, 0)
RINGS = (0.8, 1.2, 1.5, 1.9, 2.3, 2.6, 3.0)


def standing(x=0.0, y=0.0):
    return Pose(REST, np.array([x, y, 0.92]), np.array([1.0, 0, 0, 0]))


def posed(world, count):
    guards = [world.spawn(f"guard {index}", at=(0, 3 * index, 0)) for index in range(count)]
    for index, each in enumerate(guards):
        world.stage.set_pose(each, standing(0, 3 * index))
    world.play(0.1)
    return guards


def shoot(world, index, z=1.3, severity=0.2):
    return world.stage.shoot((-30, 3 * index, z), EAST, severity)


def simulated(world, guards):
    return [world.stage.is_simulated(each) for each in guards]


def kinds(events, who):
    return [each.kind for each in events if each.who == who.name]


@each_host(shared=(None, 1), needs_contacts=False)
def test_a_posed_character_goes_where_the_game_puts_it_and_nothing_upsets_it(host, shared):
    world = host(simulated=shared)
    joe = world.spawn("joe")
    assert world.stage.is_simulated(joe)
    for time in world.frames(1):
        world.stage.set_pose(joe, pose := standing(4 * time))
        assert world.stage.pose_of(joe).root_position == pytest.approx(pose.root_position)
    assert not world.stage.is_simulated(joe) and set(kinds(world.crowd.events(), joe)) <= {"behaviour"}
    with pytest.raises(ValueError, match="is kinematic"):
        world.stage.body(joe, "head")


@each_host(needs_contacts=False)
def test_a_ray_meets_a_kinematic_character_where_it_meets_a_simulated_one(host):
    world = host(gravity=0)
    joe, random = world.spawn("joe", at=(0, 0, 1), height=1.9), np.random.default_rng(1)
    rays = [
        (start := random.normal(0, 3, 3) + np.array([0, 0, 5]), random.normal((0, 0, 2), 0.2) - start)
        for _ in range(60)
    ]
    hits = [world.stage.ray(*each) for each in rays]
    world.stage.set_pose(joe, world.stage.pose_of(joe))
    assert sum(bool(each and each.character) for each in hits) > 20
    for ray, before in zip(rays, hits, strict=True):
        after = world.stage.ray(*ray)
        assert (after and after.region) == (before and before.region)
        assert not after or [*after.point, *after.normal] == pytest.approx([*before.point, *before.normal], abs=2e-3)


@each_host()
def test_a_shot_passes_it_to_the_physics_and_it_recovers_and_passes_back(host):
    world = host(capacity=3, simulated=1)
    _, joe, _ = guards = posed(world, 3)
    hit = shoot(world, 1)
    assert (hit.character, hit.region) == (joe, "chest") and joe.wounds["chest"].cut > 0
    assert simulated(world, guards) == [False, True, False]
    happened, path = [], []
    for _ in world.frames(8):
        world.stage.set_pose(joe, standing(0, 3))
        happened += (now := kinds(world.crowd.events(), joe))
        if "recovered" in now:
            world.stage.resume(joe)
        path.append(world.stage.pose_of(joe).root_position)
    assert happened.index("simulated") < happened.index("recovered") and not world.stage.is_simulated(joe)
    assert np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max() < 0.03
    assert path[-1] == pytest.approx((0, 3, 0.92))


@each_host(needs_contacts=False)
def test_the_physics_takes_over_with_the_speed_that_it_had(host):
    world = host(gravity=0, simulated=1)
    joe = world.spawn("joe")
    for time in world.frames(0.5):
        world.stage.set_pose(joe, standing(3 * time)._replace(root_position=np.array([3 * time, 0, 3])))
    world.stage.simulate(joe)
    before = world.stage.pose_of(joe).root_position
    assert "simulated" in kinds(world.play(0.1), joe)
    assert world.stage.pose_of(joe).root_position - before == pytest.approx((0.3, 0, 0), abs=0.04)


@each_host()
def test_a_corpse_at_rest_gives_up_its_body_first_and_stays_where_it_lay(host):
    world = host(capacity=3, simulated=2)
    dead, standing_by, _ = guards = posed(world, 3)
    dead.kill()
    world.stage.simulate(standing_by)
    world.play(5)
    lay = world.stage.pose_of(dead).root_position
    assert lay[2] < 0.4
    shoot(world, 2)
    assert simulated(world, guards) == [False, True, True]
    world.stage.set_pose(dead, standing())
    world.play(0.5)
    assert world.stage.pose_of(dead).root_position == pytest.approx(lay, abs=0.01)


@each_host()
def test_with_more_hits_than_bodies_each_is_wounded_and_has_its_turn(host):
    world = host(capacity=3, simulated=1)
    guards = posed(world, 3)
    assert [shoot(world, index).character for index in range(3)] == guards
    assert all(each.wounds["chest"].cut > 0 for each in guards)
    events = world.play(2)
    assert all("simulated" in kinds(events, each) for each in guards)


@each_host(cause=("heat", "ball", "blast", "sever"))
def test_what_must_move_a_kinematic_character_reaches_it(host, cause):
    world = host(
        Thing("ball", 0.1, (5, 0, 0.1), kilograms=3), Thing("flame", 0.3, (0, -0.3, 0.9), is_solid=False), simulated=1
    )
    (joe,) = posed(world, 1)
    {
        "heat": lambda: world.stage.heat("flame", 400),
        "ball": lambda: world.throw(world.thing("ball"), (-12, 0, 0.5), at=(2, 0, 1.3)),
        "blast": lambda: world.stage.blast((2, 0, 0.3), 300),
        "sever": lambda: joe.sever("arm_l"),
    }[cause]()
    events = world.play(0.8)
    assert "simulated" in kinds(events, joe) and joe.pain > 0
    assert len(world.stage.loose_limbs()) == (cause == "sever")
    assert cause not in ("ball", "blast") or world.stage.pose_of(joe).root_position[0] < -0.05


@each_host()
def test_a_snapshot_has_who_is_simulated(host):
    world = host(capacity=4, simulated=2)
    guards = posed(world, 4)
    shoot(world, 3), shoot(world, 1)
    world.play(0.3)
    state = world.stage.snapshot()
    world.play(0.5)
    first = [world.stage.pose_of(each).root_position for each in guards]
    for index in (0, 2, 1):
        world.stage.simulate(guards[index])
    world.stage.restore(state)
    assert simulated(world, guards) == [False, True, False, True]
    world.play(0.5)
    again = [world.stage.pose_of(each).root_position for each in guards]
    assert np.array(again) == pytest.approx(np.array(first), abs=0 if host.rewinds_exactly else 0.03)


@each_host()
def test_a_kinematic_casualty_is_given_a_body_to_be_dragged_by(host):
    world = host(capacity=3, simulated=2)
    ann, joe, _ = guards = posed(world, 3)
    ann.kill()
    world.stage.place(ann, at=(0, 0, 0), posture="supine")
    world.play(2)
    world.stage.simulate(joe), world.stage.simulate(guards[2])
    assert not world.stage.is_simulated(ann)
    joe.want(lodur.Drag(ann.name, to=(5, 0, 0)))
    assert "gripped" in kinds(world.play(12), joe) and world.stage.is_simulated(ann)


@each_host(needs_contacts=False)
def test_poses_are_taken_in_bulk_and_bad_ones_are_refused(host):
    world = host(capacity=3, simulated=1)
    guards, stage = posed(world, 3), world.stage
    slots, angles, rotations = [each.slot for each in guards], np.tile(REST, (3, 1)), np.eye(4)[[0, 0, 0]]
    stage.set_poses(slots, angles, positions := np.arange(9.0).reshape(3, 3), rotations)
    with pytest.raises(ValueError, match="Row 2"):
        stage.set_poses(slots, angles, positions + 1, rotations * [[1], [1], [2]])
    for pose, words in [
        (standing(np.nan), "only finite numbers"),
        (standing()._replace(angles=REST[1:]), "angles must have shape"),
        (standing()._replace(angles=REST + 90), "angles in radians"),
        ("pose", "Pose, not str"),
        (None, "Pose, not NoneType"),
    ]:
        with pytest.raises(ValueError, match=words):
            stage.set_pose(guards[0], pose)
    assert [stage.pose_of(each).root_position[0] for each in guards] == [0, 3, 6]
    world.crowd.remove(guards[1])
    with pytest.raises(ValueError, match="no pose to go back to"):
        stage.resume(world.spawn("new"))


def test_a_character_that_is_hit_on_a_clip_passes_to_the_physics_and_back_with_no_jump():
    runs = [measure(seed) for seed in range(1, 9)]
    assert all(each["passed_back"] for each in runs) and any(each["fell"] for each in runs)
    assert max(each["jump_m"] for each in runs) < 0.03


@each_host()
def test_one_that_is_placed_and_then_hit_keeps_its_body_when_it_is_next_posed(host):
    world = host(simulated=1)
    (joe,) = posed(world, 1)
    world.stage.place(joe, at=(0, 3, 0))
    world.play(0.1)
    assert shoot(world, 1).character is joe
    world.stage.set_pose(joe, standing(0, 3))
    assert world.stage.is_simulated(joe)


@each_host()
def test_a_push_that_waits_for_a_body_is_not_given_to_a_limb_that_was_lost_meanwhile(host):
    world = host(capacity=2, simulated=1)
    world.spawn("first", at=(0, 20, 0))
    joe = world.spawn("joe")
    world.stage.shoot((5, 20, 1.3), (-1, 0, 0), 0.1)
    world.stage.blast((1, 0, 0.3), 200)
    assert not world.stage.is_simulated(joe)
    joe.sever("leg_r")
    world.stage.simulate(joe)
    assert np.abs(world.stage._engine.get_state(joe.slot)[1]).max() < 50


@each_host()
def test_no_victim_of_a_blast_gives_up_its_body_in_mid_air(host):
    world, places = host(capacity=7, simulated=2), [(r * np.cos(2.4 * r), r * np.sin(2.4 * r)) for r in RINGS]
    crowd = [world.spawn(f"guard {index}", at=(x, y, 0)) for index, (x, y) in enumerate(places)]
    for each, place in zip(crowd, places, strict=True):
        world.stage.set_pose(each, standing(*place))
    world.play(0.1)
    world.stage.blast((0, 0, 0.1), 500)
    had_body, frozen_heights = set(), []
    for _ in world.frames(8):
        for each in crowd:
            pose = world.stage.pose_of(each)
            if world.stage.is_simulated(each):
                had_body.add(each.name)
            elif each.name in had_body and abs(pose.root_rotation[1:3]).max() > 0.3:  # it is not upright
                frozen_heights.append(pose.root_position[2])
    assert len(had_body) == len(crowd)
    assert max(frozen_heights) < 0.6


@each_host()
def test_one_whose_body_the_game_takes_in_mid_air_falls_on(host):
    world = host(capacity=2, simulated=1)
    faller, other = world.spawn("faller", at=(0, 0, 8)), world.spawn("other", at=(0, 5, 0))
    world.play(0.7)
    world.stage.simulate(other)
    assert not world.stage.is_simulated(faller)
    world.play(3)
    assert world.stage.pose_of(faller).root_position[2] < 1


@each_host(clipped=("floor", "kerb", "wall", "crate", "carton", "another"))
def test_a_pose_that_clips_something_is_moved_clear_and_does_no_harm(host, clipped):
    things = {
        "kerb": [Thing("kerb", (1, 2, 0.08), (1.08, 0, 0.08))],
        "wall": [Thing("wall", (1, 2, 1.5), (1.02, 0, 1.5))],
        "carton": [Thing("carton", (0.25, 0.25, 0.25), (0.1, 0, 0.25), kilograms=2)],
        "crate": [Thing("crate", (0.3, 0.3, 0.3), (0.3, 0, 0.3), kilograms=40)],
    }
    world = host(*things.get(clipped, []), capacity=3, simulated=2)
    joe, pose = world.spawn("joe", at=(-5, 0, 0)), standing()
    pose.root_position[2] -= 0.12 * (clipped == "floor")
    world.stage.set_pose(joe, pose)
    if clipped == "another":
        world.spawn("ann", at=(0.05, 0, 0))
    world.play(0.2)
    world.stage.simulate(joe)
    assert 0.02 < np.linalg.norm(world.stage.pose_of(joe).root_position - pose.root_position) < 0.5
    world.play(1)
    assert not any(each.wounds for each in world.crowd)
    assert joe.upright


@pytest.mark.parametrize("seed", range(6))
def test_a_pose_that_clips_a_mesh_or_a_height_field_is_moved_clear(seed):
    corners = " ".join(f"{x} {y} {z}" for x in (0, 2) for y in (-2, 2) for z in (0, 2))
    assets = f'<mesh name="rock" vertex="{corners}"/><hfield name="land" nrow="2" ncol="2" size="3 3 .01 1"/>'
    geom = '<geom type="mesh" mesh="rock"/>' if seed % 2 else '<geom type="hfield" hfield="land" pos="0 0 .12"/>'
    stage = stage_with(geom, f"<asset>{assets}</asset>", simulated=1)
    joe = stage.spawn("joe", at=(-5, 0, 0))
    stage.set_pose(joe, standing(*np.random.default_rng(seed).uniform(-0.1, 0.03, 2)))
    play(stage, 0.2)
    stage.simulate(joe)
    play(stage, 1)
    assert not joe.wounds
    assert joe.upright


AIMING = standing()._replace(angles=REST + 1.5 * (np.array(lodur.MUSCLES) == "shoulder_flex_r"))


@each_host()
def test_an_arm_in_a_wall_is_lowered_and_the_body_stays_on_its_ledge(host):
    ledge, wall = Thing("ledge", (0.25, 2, 2), (0.05, 0, 2)), Thing("wall", (0.05, 2, 4), (0.35, 0, 4))
    world = host(ledge, wall, simulated=1)
    joe = world.spawn("joe", at=(-5, 0, 0))
    world.stage.set_pose(joe, AIMING._replace(root_position=np.array([0, 0, 4.92])))
    world.play(0.2)
    world.stage.simulate(joe)
    world.play(1)
    assert world.stage.pose_of(joe).root_position == pytest.approx((0, 0, 4.92), abs=0.15)
    assert not joe.wounds


@each_host()
def test_one_that_is_wedged_under_a_roof_is_wounded_and_waits_until_it_has_room(host):
    world = host(Thing("roof", (3, 3, 0.1), (0, 0, 1.55)), simulated=1)
    joe = world.spawn("joe", at=(-5, 0, 0))
    world.stage.set_pose(joe, standing())
    world.play(0.2)
    assert shoot(world, 0, z=1.2).character is joe
    world.play(1)
    assert not world.stage.is_simulated(joe)
    assert len(joe.wounds) == 1
    assert world.stage.pose_of(joe).root_position == pytest.approx((0, 0, 0.92))
    world.stage.set_pose(joe, standing(-5))
    assert "simulated" in kinds(world.play(0.6), joe)


def test_the_dead_with_straight_knees_all_fall_in_their_turn():
    stage = stage_with(capacity=6, simulated=2)
    for index in range(6):
        pose = standing(2 * index)._replace(angles=np.zeros_like(REST))
        stage.set_pose(stage.spawn(f"guard {index}", at=(2 * index, 0, 0)), pose)
    play(stage, 0.2)
    for each in stage.crowd:
        each.kill()
    play(stage, 10)
    assert max(stage.pose_of(each).root_position[2] for each in stage.crowd) < 0.3


@each_host(needs_contacts=False)
def test_a_runner_that_has_just_stopped_is_handed_over_at_rest(host):
    world = host(gravity=0, simulated=1)
    joe = world.spawn("joe")
    for frame, _ in enumerate(world.frames(34 / 60)):
        world.stage.set_pose(joe, standing()._replace(root_position=np.array([0.1 * min(frame, 30), 0, 3])))
    assert speed_taken_over(world, joe) == pytest.approx(0, abs=0.1)


def speed_taken_over(world, joe):
    world.stage.simulate(joe)
    before = world.stage.pose_of(joe).root_position
    world.play(0.1)
    return (world.stage.pose_of(joe).root_position - before)[0] / 0.1


@each_host(needs_contacts=False, frames=(20, 21))
def test_a_snap_in_the_game_s_poses_is_not_taken_for_a_speed(host, frames):
    world = host(gravity=0, simulated=1)
    joe = world.spawn("joe")
    for frame, _ in enumerate(world.frames(frames / 60), 1):
        world.stage.set_pose(joe, standing()._replace(root_position=np.array([0.2 * (frame >= 20), 0, 3])))
    assert abs(speed_taken_over(world, joe)) < 0.8


@each_host(needs_contacts=False, frames=(30, 31, 32))
def test_poses_at_a_third_of_the_frame_rate_give_their_mean_speed(host, frames):
    world = host(gravity=0, simulated=1)
    joe = world.spawn("joe")
    for frame, time in enumerate(world.frames(frames / 60)):
        if frame % 3 == 0:
            world.stage.set_pose(joe, standing()._replace(root_position=np.array([4 * time, 0, 3])))
    assert speed_taken_over(world, joe) == pytest.approx(4, abs=0.4)


@pytest.mark.parametrize("hit", ["shot", "blast"])
def test_a_snapshot_in_the_frame_of_a_hand_over_replays_bit_for_bit(hit):
    stage = stage_with(simulated=1)
    stage.set_pose(stage.spawn("joe"), standing())
    play(stage, 0.1)
    stage.shoot((-5, 0, 1.3), EAST) if hit == "shot" else stage.blast((-1, 0, 0.3), 400)
    state, endings = stage.snapshot(), []
    for _ in range(2):
        play(stage, 1)
        endings.append(stage.snapshot())
        stage.restore(state)
    assert endings[0] == endings[1]
