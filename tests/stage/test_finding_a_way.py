import numpy as np
import pytest
from playing import frames, level_with, of_kind, play, stage_with

import lodur
from lodur.mujoco import Stage


def box(at, half, more=""):
    return f'<geom type="box" pos="{" ".join(map(str, at))}" size="{" ".join(map(str, half))}" {more}/>'


WALL_WITH_DOOR = box((3, -3.5, 1), (0.1, 4.5, 1)) + box((3, 6, 1), (0.1, 4, 1))
BANKS = box((-2, 0, 1.5), (5, 6, 1.5)) + box((10, 0, 1.5), (5, 6, 1.5))
CELL = "".join(box((6 + x, y, 1), (abs(y) + 0.1, abs(x) + 0.1, 1)) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)))


def trip(stage, goal, seconds, at=(0, 0, 0), crawling=False, **traits):
    """Returns the character and its events, once it has arrived or the time is up."""
    joe, events = stage.spawn("joe", at=at, **traits), []
    joe.want(lodur.GoTo(goal, crawling=crawling), pull=0.5)
    for _ in frames(stage, seconds):
        events += stage.crowd.events()
        if of_kind(events[-3:], "arrived"):
            break
    return joe, events


def behaviours(events):
    return {each.cause for each in of_kind(events, "behaviour")}


def test_it_finds_a_door_to_one_side():
    _, events = trip(stage_with(WALL_WITH_DOOR), (6, 0, 0), 15)
    assert of_kind(events, "arrived")
    assert behaviours(events) == {"walk"}


def test_it_finds_the_door_in_a_wall_of_meshes():
    cube = " ".join(f"{x} {y} {z}" for x in (-0.1, 0.1) for y in (-4, 4) for z in (0, 2))
    walls = "".join(f'<geom type="mesh" mesh="wall" pos="3 {y} 0"/>' for y in (-3, 6.1))
    _, events = trip(stage_with(walls, f'<asset><mesh name="wall" vertex="{cube}"/></asset>'), (6, 0, 0), 15)
    assert of_kind(events, "arrived")
    assert behaviours(events) == {"walk"}


def test_it_takes_the_bridge_over_a_pit():
    _, events = trip(stage_with(BANKS + box((4, 4, 2.9), (1, 0.8, 0.1))), (8, 0, 3), 20, at=(0, 0, 3))
    assert of_kind(events, "arrived")
    assert behaviours(events) == {"walk"}


def test_with_no_bridge_it_says_so_at_once_and_stops_at_the_edge():
    stage = stage_with(BANKS)
    joe, events = trip(stage, (8, 0, 3), 8, at=(0, 0, 3))
    assert [each.time < 2 for each in of_kind(events, "blocked")] == [True]
    assert joe.behaviour == "stand"
    assert 1.5 < stage.body(joe, "pelvis").xpos[0] < 2.8


def test_under_its_goal_it_has_not_arrived():
    _, events = trip(stage_with(box((3, 0, 2.9), (1, 1, 0.1))), (3, 0, 3), 6)
    assert not of_kind(events, "arrived")
    assert of_kind(events, "blocked")


def test_a_goal_in_the_air_or_under_a_step_is_the_nearest_ground():
    for z in (-0.1, 2.5):
        assert of_kind(trip(stage_with(box((3, 0, 0.05), (1, 1, 0.05))), (3, 0, z), 6)[1], "arrived")


def test_a_crawler_goes_under_a_beam_that_bars_a_walker():
    sides = box((1, 1.1, 1), (4, 0.1, 1)) + box((1, -1.1, 1), (4, 0.1, 1)) + box((-3, 0, 1), (0.1, 1, 1))
    level = sides + box((2, 0, 1.5), (0.1, 1, 0.5))
    assert of_kind(trip(stage_with(level), (3.5, 0, 0), 2)[1], "blocked")
    _, events = trip(stage_with(level), (3.5, 0, 0), 20, crawling=True, posture="prone")
    assert of_kind(events, "arrived")
    assert not of_kind(events, "blocked")


def test_it_sets_off_again_when_the_game_opens_a_gate():
    gate = f'<body name="gate" mocap="true" pos="5 0 1">{box((0, 0, 0), (0.1, 1.1, 1))}</body>'
    cell = "".join(box((6 + x, y, 1), (abs(y) + 0.1, abs(x) + 0.1, 1)) for x, y in ((1, 0), (0, 1), (0, -1)))
    stage = stage_with(cell + gate)
    _, events = trip(stage, (6, 0, 0), 7)
    assert of_kind(events, "blocked")
    stage.data.mocap_pos[stage.model.body("gate").mocapid[0]] = 5, 0, 9
    assert of_kind(play(stage, 9), "arrived")


def test_it_follows_the_game_s_own_waypoints():
    stage = stage_with()
    joe = stage.spawn("joe")
    joe.want(lodur.GoTo((4, 0, 0)), pull=0.5)
    joe.follow_waypoints([(2, 2, 0)])
    widest = max(stage.body(joe, "pelvis").xpos[1] for _ in frames(stage, 8))
    assert widest > 1.5
    assert of_kind(stage.crowd.events(), "arrived")


def test_waypoints_are_checked():
    joe = lodur.Crowd(capacity=1).spawn("joe")
    with pytest.raises(ValueError, match="no GoTo"):
        joe.follow_waypoints([(1, 0, 0)])
    joe.want(lodur.GoTo((4, 0, 0)))
    with pytest.raises(ValueError, match="at most 30 waypoints"):
        joe.follow_waypoints([(1, 0, 0)] * 31)
    with pytest.raises(ValueError, match="waypoint"):
        joe.follow_waypoints([(1, np.nan, 0)])


def test_a_snapshot_in_mid_search_replays_exactly():
    stage = stage_with(WALL_WITH_DOOR + CELL)
    joe = stage.spawn("joe")
    joe.want(lodur.GoTo((6, 0, 0)))
    play(stage, 0.3)
    assert not joe.route
    state = stage.snapshot()
    play(stage, 1)
    assert joe.route
    first = stage.snapshot()
    stage.restore(state)
    play(stage, 1)
    assert stage.snapshot() == first


def test_a_level_with_no_ground_under_the_goal_is_no_way():
    island = level_with(floor=box((0, 0, -0.5), (2, 2, 0.5)))
    joe, events = trip(Stage(island, capacity=1), (9, 0, 0), 6)
    assert of_kind(events, "blocked")
    assert joe.upright


def test_a_wall_blocks_radiant_heat():
    skin = []
    for wall in ("", box((0.7, 0, 1.5), (0.05, 2, 1.5))):
        stage = stage_with(wall + box((1.6, 0, 0.5), (0.3, 0.3, 0.5), 'name="fire"'))
        joe = stage.spawn("joe", frozen=True)
        stage.heat("fire", 400)
        play(stage, 0.5)
        skin.append(max(joe.skin_celsius.values()))
    assert skin[0] > 34
    assert skin[1] == 33


def test_a_wound_frightens_a_witness_less_from_behind_a_wall():
    fears = []
    for wall in ("", box((1.5, 0, 1.5), (0.05, 3, 1.5))):
        stage = stage_with(wall)
        witness = stage.spawn("ann", resolve=0.0)
        stage.spawn("joe", at=(3, 0, 0)).sever("arm_l")
        play(stage, 1.5)
        fears.append((witness.fear, witness.behaviour))
    assert fears[0][1] == "flee"
    assert fears[1][1] != "flee"
    assert 0 < fears[1][0] < fears[0][0] / 2


@pytest.mark.parametrize("level", [box((5, 0, 3), (2, 2, 3)), BANKS], ids=["in a block", "over a chasm"])
def test_a_goal_that_is_far_from_any_ground_is_blocked_and_not_arrived_at(level):
    z = 3 * (level == BANKS)
    stage = stage_with(level)
    stage.model.geom(0).pos[2] -= 100 * (level == BANKS)
    _, events = trip(stage, (4.4, 0, z), 8, at=(0, 0, z))
    assert [each.kind for each in events if each.kind in ("arrived", "blocked")] == ["blocked"]


@pytest.mark.parametrize("x", [2.95, 3.05, 3.1])
def test_a_low_thin_fence_is_walked_round_wherever_it_falls_on_the_grid(x):
    _, events = trip(stage_with(box((x, 0, 0.18), (0.03, 2, 0.18))), (6, 0, 0), 12)
    assert of_kind(events, "arrived")
    assert behaviours(events) == {"walk"}


def test_waypoints_that_lead_back_to_the_start_are_all_passed_though_given_in_every_frame():
    stage = stage_with()
    joe, farthest_m, events = stage.spawn("joe"), 0, []
    joe.want(lodur.GoTo((0, 0, 0)))
    play(stage, 1)
    for _ in frames(stage, 14):
        joe.follow_waypoints([(2, 0, 0), (2, 2, 0)])
        farthest_m = max(farthest_m, np.hypot(*stage.body(joe, "pelvis").xpos[:2]))
        events += stage.crowd.events()
    assert farthest_m > 2.2
    assert len(of_kind(events, "arrived")) == 1
    with pytest.raises(ValueError, match="list of points"):
        joe.follow_waypoints(None)


def test_a_crawler_on_the_game_s_route_stops_at_an_edge_and_says_that_it_is_blocked():
    stage = stage_with(BANKS)
    joe = stage.spawn("joe", at=(0, 0, 3), posture="prone")
    joe.want(lodur.GoTo((8, 0, 3), crawling=True))
    joe.follow_waypoints([])
    assert of_kind(play(stage, 30), "blocked")
    assert stage.body(joe, "pelvis").xpos[2] > 3


def test_a_goal_that_is_nudged_in_every_frame_is_blocked_once():
    stage = stage_with(CELL)
    joe, events = stage.spawn("joe"), []
    for time in frames(stage, 5):
        joe.want(lodur.GoTo((6 + 0.02 * time, 0, 0)))
        events += stage.crowd.events()
    assert len(of_kind(events, "blocked")) == 1


def test_a_walker_at_a_door_that_will_not_open_says_that_it_is_blocked():
    door = f'<body pos="3 1.5 1.01"><joint type="slide" axis="0 0 1"/>{box((0, 0, 0), (0.05, 0.48, 1))}</body>'
    _, events = trip(stage_with(WALL_WITH_DOOR + door), (6, 0, 0), 60)
    assert of_kind(events, "blocked")
    assert not of_kind(events, "arrived")


def test_it_arrives_beside_one_who_stands_on_its_goal():
    stage = stage_with(capacity=2)
    stage.spawn("ann", at=(4, 0, 0))
    _, events = trip(stage, (4, 0, 0), 8)
    assert of_kind(events, "arrived")
    assert "fall" not in behaviours(events)
