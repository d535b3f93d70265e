"""Which joint is which, and which way is up: read right, or refused with the argument that settles it."""

import re

import numpy as np
import pytest

from lodur.motion import Clip
from motion.mannequin import clip_of, exercise, off_its_feet, pitched, seen, walk
from motion.writer import AXES, NAMINGS, bvh_text

ARM, LEG = "%Shoulder=upper_arm,%Elbow=forearm,%Wrist=hand", "%Hip=thigh,%Knee=shin,%Ankle=foot,%Toe"
PLAIN = NAMINGS["biovision"]._replace(arm=ARM, leg=LEG)
UP = {"y up": "y", "z up": "z", "x up": "x", "y down": "-y"}


def apart_m(clip, other):
    return np.linalg.norm(clip.joint_positions() - other.joint_positions(), axis=2).max()


def shifted(clip, metres):
    return Clip(clip.angles, clip.root_position + metres, clip.root_rotation)


def with_offset(text, joint, offset):
    """`joint` is a pattern."""
    changed, count = re.subn(rf"({joint}\n{{\nOFFSET ).*", rf"\g<1>{offset}", text)
    assert count
    return changed


@pytest.fixture(scope="module")
def plain(read):
    return read(bvh_text(exercise(), PLAIN))


MISLEADING = {
    "a hip named twice": (f"%ShoulderJoint,{ARM}", f"%HipJoint,{LEG}"),
    "dummies with the better names": (f"%UpperArm,{ARM}", f"%Thigh,{LEG}"),
    "two dummies each": (f"%Arm,%Collar,{ARM}", f"%Leg,%Buttock,{LEG}"),
    "only the dummies have known names": (
        "%Shoulder,%Oberarm=upper_arm,%Elbow=forearm,%Wrist=hand",
        "%Hip,%Oberschenkel=thigh,%Knee=shin,%Ankle=foot,%Toe",
    ),
    "numbered bones": (
        "%Arm0,%Arm1=upper_arm,%Elbow=forearm,%Wrist=hand",
        "%Leg0,%Leg1=thigh,%Leg2=shin,%Ankle=foot,%Toe",
    ),
    "a name for each joint and each bone": (
        "%Shoulder=upper_arm,%UpperArm,%Elbow=forearm,%Forearm,%Wrist=hand",
        "%Hip=thigh,%Thigh,%Knee=shin,%Shin,%Ankle=foot,%Toe",
    ),
    "a dummy ankle": (ARM, "%Hip=thigh,%Knee=shin,%Ankle,%Foot=foot,%Toe"),
}


@pytest.mark.parametrize("lead_in", [0, 0.5, 1], ids=["at the joint before", "midway", "at the joint after"])
@pytest.mark.parametrize("names", MISLEADING)
def test_a_dummy_joint_is_not_taken_for_a_limb_s(read, plain, names, lead_in):
    arm, leg = MISLEADING[names]
    clip = read(bvh_text(exercise(), PLAIN._replace(arm=arm, leg=leg, lead_in=lead_in)))
    assert apart_m(clip, plain) < 0.001
    assert np.degrees(np.abs(clip.angles - plain.angles)).max() < 1


def test_joints_of_any_name_are_read_once_they_are_given(read, plain):
    arm, leg = "%1,%2=upper_arm,%3=forearm,%4=hand", "%5=thigh,%6=shin,%7=foot,%8"
    text = bvh_text(exercise(), PLAIN._replace(arm=arm, leg=leg, sides=("Bone.0", "Bone.1")))
    with pytest.raises(ValueError, match=re.escape("joints={'upper_arm_l': NAME}")):
        read(text)
    bones = enumerate(("upper_arm", "forearm", "hand", "thigh", "shin", "foot"), 2)
    joints = {f"{bone}_{side}": f"Bone.{'lr'.index(side)}{number}" for number, bone in bones for side in "lr"}
    assert apart_m(read(text, joints=joints), plain) < 0.001


@pytest.mark.parametrize("motion", [walk, lambda: clip_of(2)], ids=["bent knees", "straight knees"])
def test_exchanged_sides_are_refused_until_the_hands_and_feet_are_given(read, motion):
    text = bvh_text(motion(), PLAIN._replace(sides=("Right", "Left")))
    with pytest.raises(ValueError, match=r"knees and toes point backward.*joints="):
        read(text)
    joints = {"foot_l": "RightAnkle", "foot_r": "LeftAnkle", "hand_l": "RightWrist", "hand_r": "LeftWrist"}
    assert apart_m(read(text, joints=joints), read(bvh_text(motion(), PLAIN))) < 0.001


@pytest.mark.parametrize(
    ("limb", "advice", "joints"),
    [
        ("Shoulder|Elbow|Wrist", "opposite sides.*both hands", {"hand_l": "RightWrist", "hand_r": "LeftWrist"}),
        ("Hip|Knee|Ankle|Toe", "point backward.*both feet\\.", {"foot_l": "RightAnkle", "foot_r": "LeftAnkle"}),
    ],
    ids=["arms", "legs"],
)
def test_one_exchanged_pair_of_limbs_is_refused_until_it_is_given(read, limb, advice, joints):
    right = bvh_text(walk(), PLAIN)
    text = re.sub(f"(Left|Right)(?={limb})", lambda side: "Left" if side[1] == "Right" else "Right", right)
    with pytest.raises(ValueError, match=advice):
        read(text)
    assert apart_m(read(text, joints=joints), read(right)) < 0.001


def test_giving_only_the_feet_of_a_body_with_both_sides_exchanged_is_refused(read):
    text = bvh_text(walk(), PLAIN._replace(sides=("Right", "Left")))
    with pytest.raises(ValueError, match="opposite sides"):
        read(text, joints={"foot_l": "RightAnkle", "foot_r": "LeftAnkle"})


@pytest.mark.parametrize(
    ("joint", "offset", "message"),
    [
        ("tHip", "0 0 0", "the hips have no width between 'LeftHip' and 'RightHip'"),
        ("Shoulder", "0 17 0", "the shoulders have no width"),
        ("Knee", "0 -8 0", "'LeftHip', 'LeftKnee' and 'LeftAnkle' are not spaced as a limb's joints"),
        ("LeftKnee", "0 -80 0", "the bones from 'LeftHip' and 'RightHip' differ too much in length"),
        ("Chest2", "0 -30 0", "there is no trunk"),
    ],
)
def test_a_body_of_no_human_build_is_refused(read, joint, offset, message):
    with pytest.raises(ValueError, match=f"{message}.*joints="):
        read(with_offset(bvh_text(clip_of(2), PLAIN), joint, offset))


def test_positions_in_another_unit_than_the_offsets_are_refused(read):
    with pytest.raises(ValueError, match="travels at 60 m/s"):
        read(bvh_text(shifted(walk(), 99 * walk().root_position)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"up": "north"}, "Choose from: x, y, z, -x, -y, -z"),
        ({"joints": {"left_leg": "LeftHip"}}, "No joint can be given for 'left_leg'. Choose from: head"),
        ({"joints": {"thigh_l": "Hip"}}, "no joint is called 'Hip'. Choose from: 'Hips'"),
        ({"joints": {"thigh_l": "LeftElbow"}}, "No joint was found for thigh_l"),
        ({"joints": {"chest": "RightElbow"}}, "'RightElbow' does not turn with the shoulders"),
    ],
)
def test_a_wrong_argument_is_refused(read, arguments, message):
    with pytest.raises(ValueError, match=message):
        read(bvh_text(exercise(), PLAIN), **arguments)


@pytest.mark.parametrize("axes", AXES)
@pytest.mark.parametrize("name", [name for name in off_its_feet() if name != "climb"])
def test_a_body_that_never_stands_is_neither_stood_up_nor_sunk(read, name, axes):
    original = off_its_feet()[name]
    clip = read(bvh_text(original, axes=axes))
    assert apart_m(clip, original) < 0.05
    assert np.abs(seen(clip).lowest).max() < 0.02


@pytest.mark.parametrize("axes", ["y up", "z up"])
def test_a_climb_goes_up(read, axes):
    clip = read(bvh_text(off_its_feet()["climb"], axes=axes))
    assert clip.root_position[-1] - clip.root_position[0] == pytest.approx((0, 0, 0.6), abs=0.03)
    assert seen(clip).lowest[0] == pytest.approx(0, abs=0.02)


def test_a_crawl_whose_root_offset_is_its_first_position_stays_on_the_floor(read):
    crawl = off_its_feet()["crawl"]
    far = shifted(crawl, np.outer(np.arange(61) / 60, (3, 0, 0)) + np.array([-3, 3, 0]))
    text = bvh_text(far, rest="odd")
    start = " ".join(text.splitlines()[-61].split()[:3])
    assert apart_m(read(with_offset(text, "Hips", start)), read(text, up="y")) < 0.001


@pytest.mark.parametrize("axes", ["y up", "z up"])
@pytest.mark.parametrize("name", off_its_feet())
def test_with_no_floor_at_zero_a_clip_is_read_right_or_refused(read, name, axes):
    text = bvh_text(shifted(off_its_feet()[name], (0, 0, 5)), axes=axes)
    try:
        clip = read(text)
    except ValueError as error:
        assert "up=" in str(error)
    else:
        assert np.array_equal(clip.angles, read(text, up=UP[axes]).angles)


@pytest.mark.parametrize("axes", AXES)
def test_a_walk_needs_neither_a_floor_at_zero_nor_a_rest_pose(read, axes):
    assert apart_m(read(bvh_text(shifted(walk(), (0, 0, 5)), axes=axes, rest="odd")), read(bvh_text(walk()))) < 0.01


def test_a_pose_that_may_be_standing_or_lying_is_refused_until_up_is_given(read):
    text = bvh_text(clip_of(2, (0, 0, 5), pitched(90), shoulder_out=15))
    with pytest.raises(ValueError, match=r"whether (y or z|z or y) is up\. Say which, as with up="):
        read(text)
    assert read(text, up="y").root_position[0, 2] < 0.25
    assert read(text, up="z").root_position[0, 2] > 0.9
