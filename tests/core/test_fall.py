"""Sensed motion and the start and end of a fall, with a host that moves a rigid figure."""

from itertools import cycle
from math import cos, radians, sin

import numpy as np
import pytest
from playing import angle

import lodur
from lodur.body import Rig

FOOT, CHEST = lodur.REGIONS.index("foot_l"), lodur.REGIONS.index("chest")
FRAME_S = 1 / 60


def joint_at_rest(region):
    segment = Rig().segments[lodur.REGIONS.index(region)]
    return np.add(segment.joint_in_parent, joint_at_rest(segment.parent) if segment.parent else 0)


AT_REST = np.array([joint_at_rest(region) for region in lodur.REGIONS])


def frame(crowd, joe, at=(0, 0, 0), tilt=0.0, toward=0.0, support=FOOT, dt=FRAME_S):
    """The figure leans from its feet by `tilt` degrees, `toward` a bearing."""
    axis, turn = np.array([-sin(radians(toward)), cos(radians(toward)), 0]), radians(tilt)
    across = np.cross(axis, AT_REST)
    positions = AT_REST + sin(turn) * across + (1 - cos(turn)) * np.cross(axis, across) + at
    rotations = np.tile([cos(turn / 2), *(sin(turn / 2) * axis)], (1, 16, 1))
    crowd.report_poses([joe.slot], [positions], rotations, np.zeros((1, 32)))
    if support is not None:
        crowd.report_contacts([joe.slot], [support], [(0, 0, 700 * dt)], speeds=[0])
    crowd.tick(dt)


def topple(crowd, joe, toward, to=70):
    for tilt in range(0, to + 1, 2):
        frame(crowd, joe, tilt=tilt, toward=toward)


def velocity(joe):
    return joe._me["velocity_world"].copy()


@pytest.mark.parametrize("frames_s", [[1 / 15], [1 / 60], [1 / 144], [1 / 1000], [0.004, 0.03, 0.011]])
def test_velocity_is_sensed_alike_at_any_frame_rate(crowd, joe, frames_s):
    for dt in cycle(frames_s):
        frame(crowd, joe, at=np.multiply(crowd.time, (2, -1, 0)), dt=dt)
        if crowd.time > 0.4:
            break
    assert velocity(joe) == pytest.approx((2, -1, 0), abs=0.02)


def test_a_spawn_a_teleport_and_a_restore_are_no_motion(crowd, joe):
    crowd.run(1)
    frame(crowd, joe, at=(50, 0, 9))
    state = crowd.snapshot()
    for x in (50, 50, 80, 80):
        frame(crowd, joe, at=(x, 0, 9))
        assert not velocity(joe).any()
    crowd.restore(state)
    frame(crowd, joe, at=(50, 0, 9))
    assert not velocity(joe).any()


def test_a_blast_is_real_motion_and_is_forgotten_if_reports_stop(crowd, joe):
    for _ in range(20):
        frame(crowd, joe, at=(40 * crowd.time, 0, 0))
    assert velocity(joe)[0] == pytest.approx(40, rel=0.01)
    crowd.run(1.1)
    assert not velocity(joe).any()


def test_a_stagger_and_a_run_with_flight_are_no_fall(crowd, joe):
    for step in range(180):
        in_stride_s = step % 30 * FRAME_S
        height = max(4.9 * in_stride_s * (0.4 - in_stride_s), 0)
        at, tilt = (2 * crowd.time, 0, height), 35 * sin(4 * crowd.time)
        frame(crowd, joe, at, tilt, support=None if height else FOOT)
        assert joe.why().scores["fall"] == 0


def test_a_host_that_reports_no_contacts_does_not_make_it_fall(crowd, joe):
    for _ in range(90):
        frame(crowd, joe, at=(2 * crowd.time, 0, 0), support=None)
    assert joe.behaviour == "stand"


def test_a_fall_needs_no_reaction_time_and_ends_at_rest(crowd, joe):
    joe.tune(reaction_s=1)
    topple(crowd, joe, 0, to=50)
    assert joe.behaviour == "fall"
    for _ in range(150):
        frame(crowd, joe, tilt=90, support=CHEST)
    assert joe.behaviour == "get_up"


@pytest.mark.parametrize(
    ("toward", "muscle", "sign"),
    [(0, "neck_bend", -1), (180, "neck_bend", 1), (90, "neck_lean", -1), (270, "neck_lean", 1)],
)
def test_the_head_is_held_away_from_the_ground(crowd, joe, toward, muscle, sign):
    topple(crowd, joe, toward)
    assert sign * angle(joe, muscle) > radians(25)


@pytest.mark.parametrize(("toward", "near", "far"), [(90, "l", "r"), (270, "r", "l")])
def test_the_arm_on_the_side_of_the_fall_goes_out(crowd, joe, toward, near, far):
    topple(crowd, joe, toward)
    assert angle(joe, f"shoulder_out_{near}") > radians(45) and angle(joe, f"shoulder_out_{far}") < radians(10)


def test_in_a_long_drop_the_legs_pedal_in_turn_and_then_get_ready(crowd, joe):
    strides = []
    for _ in range(120):
        frame(crowd, joe, at=(0, 0, -4.9 * crowd.time**2), support=None)
        strides.append(angle(joe, "hip_flex_l") - angle(joe, "hip_flex_r"))
    assert not any(strides[:26]) and min(strides[26:75]) < -0.5 and max(strides[26:75]) > 0.5
    assert np.abs(strides[90:]).max() < 0.3 and angle(joe, "knee_l") > radians(30)


def test_the_unconscious_do_nothing_about_it(crowd, joe):
    joe.feel(lodur.Impact("head", 60))
    topple(crowd, joe, 0)
    assert joe.behaviour == "pass_out" and not joe.strengths.any()
