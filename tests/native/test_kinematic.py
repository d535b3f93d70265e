"""Characters on the game's own animation, through the native library."""

import numpy as np
import pytest
from hosts.on_toy import ToyWorld

import lodur
from lodur.motion import Pose
from lodur.native import NativeCrowd
from lodur.native.api import ENUMS
from native.test_calls import PELVIS, read, snapshot_of, standing_pose
from native.test_hosting import events_of

record = NativeCrowd.record
FRAME_S = 1 / 60


def mode_of(crowd, slot):
    crowd.call("body_mode", slot, mode := np.zeros((), np.int32))
    return ENUMS["BodyMode"].words[mode]


def pose_of(crowd, slot):
    return read(crowd, slot, "pose_of", "Pose")


def pose_at(library, x, y=0.0):
    pose = standing_pose(library)
    pose["positions"][:, :2] += x, y
    return pose


def walk(crowd, slots, frames, start=0):
    """At 1.2 m/s along x, 2 m apart."""
    for frame in range(start, start + frames):
        for slot in slots:
            crowd.call("set_pose", slot, pose_at(crowd.library, 0.02 * frame, 2.0 * slot))
        crowd.call("tick", FRAME_S)


@pytest.fixture
def crowd(library):
    crowd = NativeCrowd(library, capacity=4)
    crowd.call("limit_simulated", 1)
    for name in ("joe", "ann", "bob"):
        crowd.spawn(name)
    return crowd


def test_those_spawned_past_the_limit_stand_still_where_they_are_put(crowd, library):
    assert [mode_of(crowd, slot) for slot in range(3)] == ["simulated", "still", "still"]
    crowd.call("report_pose", 1, pose_at(library, 5.0))
    crowd.call("run", 2.0)
    assert mode_of(crowd, 1) == "still"
    assert pose_of(crowd, 1)["positions"] == pytest.approx(pose_at(library, 5.0)["positions"])


def test_a_wound_passes_it_to_the_physics_with_the_speed_of_its_animation(crowd):
    walk(crowd, range(3), 30)
    assert {mode_of(crowd, slot) for slot in range(3)} == {"posed"}
    crowd.tell(1, record("Care", kind="shoot", region="chest", amount=0.5))
    walk(crowd, range(3), 1, start=30)
    assert [mode_of(crowd, slot) for slot in range(3)] == ["posed", "simulated", "posed"]
    assert "simulated" in dict(events_of(crowd))
    pose = pose_of(crowd, 1)
    assert pose["velocity"] == pytest.approx([1.2, 0, 0])
    assert pose["positions"][PELVIS] == pytest.approx([0.58, 2, 0.92])  # from which a step brings it to the next pose


def test_a_second_hit_waits_for_the_only_body_and_is_not_lost(crowd):
    walk(crowd, range(3), 5)
    for slot in (0, 2):
        crowd.tell(slot, record("Care", kind="shoot", region="chest", amount=0.3))
    had_bodies = []
    for frame in range(5, 50):
        walk(crowd, range(3), 1, start=frame)
        had_bodies.append([slot for slot in range(3) if mode_of(crowd, slot) == "simulated"])
    assert had_bodies[:29] == [[0]] * 29
    assert had_bodies[-1] == [2]


def test_it_fades_back_to_the_game_as_it_does_on_a_python_stage(crowd, library):
    world = ToyWorld(gravity=0)
    twin, stage = world.spawn("joe"), world.stage
    start, given = stage.pose_of(twin), pose_at(library, 0.8)
    first = record("Pose", angles=start.angles, positions=start.root_position, rotations=start.root_rotation)
    wanted = Pose(given["angles"], given["positions"][PELVIS], given["rotations"][PELVIS])
    crowd.call("set_pose", 0, first)
    stage.set_pose(twin, start)
    crowd.call("simulate", 0)
    stage.simulate(twin)
    crowd.call("set_pose", 0, given)
    stage.set_pose(twin, wanted)
    crowd.call("resume", 0)
    stage.resume(twin)
    modes = []
    for _ in range(70):
        crowd.call("tick", FRAME_S)
        world.play(FRAME_S)
        modes.append(mode_of(crowd, 0))
        assert pose_of(crowd, 0)["positions"][PELVIS] == pytest.approx(stage.pose_of(twin).root_position, abs=1e-9)
        assert pose_of(crowd, 0)["angles"] == pytest.approx(stage.pose_of(twin).angles, abs=1e-9)
    assert (modes[30], modes[-1]) == ("fading", "posed")


def test_a_ray_meets_the_nearest_kinematic_character_in_its_newest_pose(crowd, library):
    walk(crowd, range(3), 1)
    origin, way, hit = np.array([0, -3, 1.6]), np.array([0, 2.0, 0]), record("Hit")
    crowd.call("cast_ray", origin, way, -1, hit)
    assert (hit["slot"], lodur.REGIONS[hit["region"]]) == (0, "head")
    assert hit["distance"] == pytest.approx(2.92, abs=0.03)
    crowd.call("set_pose", 1, pose_at(library, 4.0, 2.0))
    crowd.call("cast_ray", origin, way, 0, hit)
    assert hit["slot"] == 2
    crowd.call("cast_ray", origin, -way, -1, hit)
    assert hit["slot"] == -1


@pytest.mark.parametrize(("y", "mode"), [(0.0, "simulated"), (1.0, "posed")])
def test_a_thrown_thing_gets_it_a_body_only_if_it_will_hit(crowd, library, y, mode):
    thing = record("Thing", is_solid=1, half_sizes=0.06, source=7)
    for frame in range(30):
        crowd.call("set_pose", 0, pose_at(library, 0.0))
        thing["centre"] = 1.1 - 2 * frame * FRAME_S, y, 1.0
        crowd.call("watch", thing, FRAME_S)
        crowd.call("tick", FRAME_S)
    assert mode_of(crowd, 0) == mode


def test_a_snapshot_rewinds_a_fade_and_the_limit(crowd, library):
    walk(crowd, range(3), 5)
    crowd.call("simulate", 1)
    walk(crowd, range(3), 20, start=5)
    crowd.call("resume", 1)
    state, other = snapshot_of(crowd), NativeCrowd(library, capacity=4)
    other.call("restore", state, len(state))
    for each in (crowd, other):
        walk(each, range(3), 10, start=25)
        each.call("simulate", 0)
        each.call("simulate", 2)
    assert [mode_of(other, slot) for slot in range(3)] == ["fading", "fading", "simulated"]
    assert snapshot_of(other) == snapshot_of(crowd)


def test_bad_calls_are_refused_and_change_nothing(crowd, library):
    walk(crowd, [1], 1)
    before, bad = snapshot_of(crowd), pose_at(library, np.nan)
    assert crowd.status("set_pose", 0, bad) == "bad_number"
    assert crowd.status("set_pose", 0, record("Pose")) == "bad_number"
    assert crowd.status("resume", 0) == "out_of_turn"
    assert crowd.status("report_pose", 1, pose_at(library, 0.0)) == "out_of_turn"
    assert crowd.status("limit_simulated", 0) == "bad_number"
    assert crowd.status("cast_ray", np.zeros(3), np.zeros(3), -1, record("Hit")) == "bad_number"
    assert snapshot_of(crowd) == before
    crowd.call("limit_simulated", 2)
    crowd.call("simulate", 1)
    assert crowd.status("limit_simulated", 1) == "full"


def test_a_fade_through_half_a_turn_keeps_to_one_way_round(crowd, library):
    pose, hands = pose_at(library, 0.0), []
    crowd.call("set_pose", 0, pose)
    crowd.call("simulate", 0)
    for frame in range(150):
        half_rad = (3.0 + 0.003 * frame) / 2
        pose["rotations"][PELVIS] = np.cos(half_rad), 0, 0, np.sin(half_rad)
        crowd.call("set_pose", 0, pose)
        crowd.call("resume", 0)
        crowd.call("tick", FRAME_S)
        hands.append(pose_of(crowd, 0)["positions"][lodur.REGIONS.index("hand_r")])
    assert np.linalg.norm(np.diff(hands, axis=0), axis=1).max() < 0.02
