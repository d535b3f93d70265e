"""The hosts' rules, called through the native library, against a Python stage."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.on_toy import ToyWorld

import lodur
from lodur.body import Rig
from lodur.native import NativeCrowd
from lodur.native.api import ENUMS

record = NativeCrowd.record
HAND = lodur.REGIONS.index("hand_r")
ANKLE = lodur.MUSCLES.index("ankle_flex_l")


@pytest.fixture
def joe(library):
    crowd = NativeCrowd(library, seed=1)
    crowd.spawn("joe")
    return crowd


def standing(status_of):
    pose = record("Pose")
    pose["rotations"][:, 0], pose["positions"][:, 2] = 1, 2
    assert status_of("pose_regions", None, pose) == "ok"
    return pose


def events_of(crowd):
    events, count = np.zeros(64, record("Event").dtype), np.zeros((), np.int32)
    crowd.call("events", events, 64, count)
    return [(ENUMS["EventKind"].words[each["kind"]], int(each["source"])) for each in events[:count]]


def skin_of(crowd):
    crowd.call("state", 0, state := record("State"))
    return state["skin_celsius"]


def test_three_32_bit_steps_make_a_frame_and_no_frame_is_over_a_second(status_of):
    waiting_s, dt, frames = np.zeros(()), np.zeros(()), []
    for step_s in [float(np.float32(1 / 180))] * 600 + [3]:
        waiting_s += step_s
        assert status_of("take_frame", waiting_s, dt) == "ok"
        frames.append(float(dt))
    assert frames == [0, 0, 1 / 60] * 200 + [1]
    assert status_of("take_frame", np.array(np.nan), dt) == "bad_number"


@pytest.mark.parametrize(("y", "is_solid"), [(1.0, True), (0.45, False), (30.0, True)])
def test_radiant_heat_warms_each_region_as_it_does_on_a_python_stage(status_of, joe, y, is_solid):
    centre, half = np.array([0, y, 1.0]), np.array([0.2, 0.25, 0.3])
    world = ToyWorld(Thing("fire", tuple(half), tuple(centre), is_solid=is_solid), gravity=0)
    twin = world.spawn("joe")
    world.stage.heat("fire", 600)
    thing = record("Thing", is_heated=1, is_solid=is_solid, celsius=600, centre=centre, half_sizes=half)
    for frame in range(4):
        if frame:
            (positions,), (rotations,), _ = world.engine.read_regions([0])
            pose, probes = record("Pose", positions=positions, rotations=rotations), record("Probes")
            assert status_of("place_probes", None, pose, probes) == "ok"
            probes["nearest"] = probes["points"].clip(centre - half, centre + half)
            joe.call("report_radiation", 0, thing, probes)
        joe.call("tick", 1 / 60)
        world.play(1 / 60)
    assert skin_of(joe) == pytest.approx(list(twin.skin_celsius.values()), abs=1e-9)
    assert status_of("heat_reach", thing, reach := np.zeros(())) == "ok"
    assert (skin_of(joe).max() > 33) == (y < reach)


@pytest.mark.parametrize(("other_slot", "is_felt"), [(-1, True), (1, True), (0, False)])
def test_a_touch_gives_a_contact_and_heat_unless_it_is_the_puppet_s_own(joe, other_slot, is_felt):
    touch = record("Touch", region="hand_r", other_slot=other_slot, normal=(1, 0, 0), impulse=(9, 0, 0))
    joe.call("report_touch", 0, touch, record("Thing", source=7, is_heated=1, celsius=90, speed=5))
    joe.call("tick", 1 / 60)
    assert (("felt", 7) in events_of(joe)) == is_felt
    assert (skin_of(joe)[HAND] > 33) == is_felt


def test_a_watched_thing_is_seen_coming_and_one_that_is_lost_stops_nothing(status_of, joe):
    joe.call("report_pose", 0, standing(status_of))
    thing = record("Thing", source=7, is_solid=1, half_sizes=0.1)
    for frame in range(25):
        thing["centre"] = 4 - 8 * frame / 60, 0, 2.6
        joe.call("watch", thing, 1 / 60)
        joe.call("tick", 1 / 60)
    assert thing["velocity"] == pytest.approx((-8, 0, 0))
    assert ("brace", 7) in events_of(joe)
    thing["centre"] = np.nan
    joe.call("watch", thing, 1 / 60)
    assert thing["speed"] == 0


@pytest.mark.parametrize(("angle", "speed", "effort", "way"), [(0, 0, 0.5, 1), (0, 5, 0.5, 0), (0.2, 0, 0, 0)])
def test_a_muscle_s_effort_and_its_one_limit_follow_the_way_that_it_pulls(status_of, angle, speed, effort, way):
    halves, drives, pose = np.divide(Rig().joints[ANKLE].torque_nm, 2), record("Drives"), record("Pose")
    for name, value in zip(drives.dtype.names, (0.2, 700, 70, -halves[0], halves[1]), strict=True):
        drives[name][ANKLE] = value
    pose["angles"][ANKLE], pose["speeds"][ANKLE], limits = angle, speed, np.zeros(len(lodur.MUSCLES))
    assert status_of("find_efforts", None, drives, pose) == "ok"
    assert status_of("find_force_limits", drives, pose, limits) == "ok"
    assert (pose["efforts"][ANKLE], limits[ANKLE]) == (effort, halves[way])
    assert limits[0] == np.finfo(np.float32).max


def test_a_puppet_may_sleep_once_it_has_been_limp_for_a_second_and_a_half(status_of):
    drives, limp_s, may_sleep, seen = record("Drives"), np.zeros(()), np.zeros((), np.int32), []
    for strength in (0, 0, 0, 0, 1, 0):
        drives["most_nm"][-1] = strength
        assert status_of("update_sleep", drives, 0.5, limp_s, may_sleep) == "ok"
        seen.append(int(may_sleep))
    assert seen == [0, 0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("field", "value"), [("speeds", 2e4), ("angles", np.nan), ("rotations", 0), ("positions", 2e6)]
)
def test_a_pose_that_has_blown_up_is_told_from_a_sound_one(status_of, field, value):
    pose = standing(status_of)
    assert status_of("check_pose", pose) == "ok"
    pose[field] = value
    assert status_of("check_pose", pose) == "bad_number"


def test_the_lowest_point_is_a_sole_or_with_no_legs_a_hand(status_of):
    pose, height = standing(status_of), np.zeros(())
    assert status_of("lowest_point", None, pose, 0, height) == "ok"
    assert height == pytest.approx(2 - Rig().segments[lodur.REGIONS.index("pelvis")].joint_in_parent[2])
    assert status_of("lowest_point", None, pose, 0b1100, height) == "ok"
    hand = Rig().segments[HAND].shape
    assert height == pytest.approx(pose["positions"][HAND, 2] + hand.centre[2] - hand.size[2])
    assert status_of("lowest_point", None, pose, 16, height) == "bad_choice"


def test_a_cut_limb_s_capsule_ends_where_it_did_and_starts_clear_of_its_joint(status_of):
    assert status_of("cut_segment", None, lodur.LIMBS.index("leg_r"), cut := record("Segment")) == "ok"
    whole = Rig().segments[lodur.REGIONS.index("thigh_r")].shape
    assert cut["shape_centre"][2] - cut["shape_size"][1] == pytest.approx(whole.centre[2] - whole.size[1])
    assert cut["shape_centre"][2] + cut["shape_size"][1] == pytest.approx(-2.5 * whole.size[0])


@pytest.mark.parametrize("wrong", [{"celsius": 1e9, "is_heated": 1}, {"half_sizes": -1}, {"speed": np.nan}])
def test_a_thing_that_makes_no_sense_is_refused(status_of, joe, wrong):
    thing = record("Thing", **wrong)
    for name, *arguments in [
        ("watch", thing, 0.1),
        ("report_touch", 0, record("Touch"), thing),
        ("report_radiation", 0, thing, record("Probes")),
    ]:
        with pytest.raises(ValueError, match="A thing needs"):
            joe.call(name, *arguments)
    assert status_of("heat_reach", thing, np.zeros(())) == "bad_number"
