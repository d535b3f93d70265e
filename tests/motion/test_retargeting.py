"""Known motions of the rig go out as BVH files and come back."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from lodur import MUSCLES, REGIONS
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD
from lodur.motion import Clip, read_bvh
from motion.mannequin import clip_of, degrees, exercise, reaching_down, seen, slip_m_s, stroll, walk
from motion.writer import NAMINGS, bvh_text

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "data"
SPINE = MUSCLES[:8]


def assert_same_motion(clip, original, metres=0.02, angle=5):
    assert clip.angles.shape == original.angles.shape
    assert np.linalg.norm(clip.joint_positions() - original.joint_positions(), axis=2).max() < metres
    errors = np.degrees(np.abs(clip.angles - original.angles)).max(axis=0)
    assert errors.max() < angle, MUSCLES[errors.argmax()]


CONVENTIONS = {
    "motionbuilder": {"order": "ZYX", "positions": "add", "rate": 24},
    "mixamo": {"rest": "odd", "rate": 100},
    "daz": {"order": "XZY", "units_a_metre": 1000, "axes": "x up", "facing": 2.0},
    "unreal": {"order": "YZX", "units_a_metre": 0.01, "positions": "replace", "facing": np.pi},
    "rigify": {"order": "XYZ", "units_a_metre": 1, "axes": "z up", "rest": "A"},
    "biped": {"order": "YXZ", "units_a_metre": 39.37, "axes": "y down", "rest": "arms down"},
    "biovision": {"rate": 500},
    "xsens": {"order": "YXZ", "rest": "arms down", "axes": "z up"},
    "perception neuron": {"order": "YXZ", "positions": "replace"},
}


@pytest.mark.parametrize("naming", NAMINGS)
def test_the_motion_comes_back_whatever_the_names_and_conventions(read, naming):
    assert_same_motion(read(bvh_text(exercise(), NAMINGS[naming], **CONVENTIONS.get(naming, {}))), exercise())


def test_a_walk_keeps_its_speed_and_its_feet_stay_flat_and_still(read):
    clip = read(bvh_text(walk(), facing=1.0, units_a_metre=17.7))
    assert clip.root_position[0, :2] == pytest.approx((0, 0)) and clip.root_rotation[0, 0] > 0.9999
    assert clip.root_position[-1, :2] == pytest.approx((1.2, 0), abs=0.01)
    soles, planted = seen(clip).soles, seen(walk()).soles[..., 2].max(axis=2) < 1e-6
    assert np.abs(soles[planted][..., 2]).mean() < 0.001 and soles[..., 2].min() > -0.004
    assert slip_m_s(soles) < 0.02


def test_a_walk_that_rolls_from_heel_to_toe_comes_back_within_centimetres(read):
    clip = read(bvh_text(stroll(), NAMINGS["optitrack"], facing=-2.0, rate=120))
    errors = np.linalg.norm(clip.joint_positions() - stroll().joint_positions(), axis=2)
    assert errors.mean() < 0.025
    assert errors[:, : REGIONS.index("thigh_l")].max() < 0.04
    assert slip_m_s(seen(clip).soles) < 0.05


def test_a_walk_on_the_spot_is_given_its_travel(read):
    assert read(bvh_text(walk(on_the_spot=True))).root_position[-1, :2] == pytest.approx((1.2, 0), abs=0.03)


def test_a_walk_along_a_line_with_tight_arms_is_widened_until_nothing_collides(read):
    narrow = walk(feet_apart=0.02, arms_out=-8)
    assert seen(narrow).deepest_m > 0.04
    fitted = seen(read(bvh_text(narrow)))
    assert fitted.deepest_m < 0.002
    assert (fitted.origins[:, 12, 1] - fitted.origins[:, 15, 1]).max() < 0.15


def test_a_skeleton_s_constant_tilts_are_removed(read):
    tilts = {"waist_bend": -10, "chest_bend": 12, "neck_bend": 20, "neck_lean": 8, "ankle_roll": 12}
    clip = read(bvh_text(clip_of(30, shoulder_out=15, hip_flex=12, knee=24, ankle_flex=25, **tilts)))
    assert np.abs(degrees(clip, *SPINE, "ankle_roll_l", "ankle_roll_r")).max() < 1
    assert degrees(clip, "knee_l", "knee_r") == pytest.approx(8, abs=1)
    assert np.abs(seen(clip).soles[..., 2]).max() < 0.001


def test_a_jump_leaves_the_floor(read):
    time = np.arange(91) / 60
    flight = np.maximum(0.3 - 4.905 * (time - 0.75) ** 2, 0)
    standing = clip_of(91, shoulder_out=15)
    jump = Clip(standing.angles, standing.root_position + np.outer(flight, (0, 0, 1)), standing.root_rotation)
    assert read(bvh_text(jump)).root_position == pytest.approx(jump.root_position, abs=0.025)


def test_an_arm_raised_sideways_to_overhead_passes_the_shoulder_s_singularity_without_a_flip(read):
    out = np.linspace(15, 170, 121)
    raised = clip_of(121, shoulder_out=out, shoulder_twist=-np.clip(out - 60, 0, 100), elbow=20)
    clip = read(bvh_text(raised))
    assert np.degrees(np.abs(np.diff(clip.angles, axis=0))).max() < 15
    elbows = [5, 8]
    assert np.linalg.norm(clip.joint_positions() - raised.joint_positions(), axis=2)[:, elbows].max() < 0.06


def test_jitter_is_filtered(read):
    noise = np.random.default_rng(0).normal(0, 1, 120)
    elbow = degrees(read(bvh_text(clip_of(120, shoulder_out=15, elbow=60 + noise))), "elbow_l")[:, 0]
    assert np.diff(elbow, 2).std() < 0.2 * np.diff(noise, 2).std() and elbow.mean() == pytest.approx(60, abs=0.5)


@pytest.mark.parametrize("blend", [[0], [0, 0, 0], [0, 0.2, 0.4, 0.6, 0.8]], ids=["one", "held", "blended"])
def test_leading_calibration_frames_are_dropped(read, blend):
    original, t_pose = exercise(), clip_of(1, shoulder_out=90).angles
    lead = t_pose + np.outer(blend, original.angles[0] - t_pose)
    clip = read(
        bvh_text(clip_of(121 + len(blend), **dict(zip(MUSCLES, np.degrees([*lead, *original.angles]).T, strict=True))))
    )
    assert_same_motion(clip, original)


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_the_shortest_clips_are_poses(read, frames):
    pose = clip_of(frames, shoulder_flex_l=40, shoulder_out=20, elbow=50)
    assert_same_motion(read(bvh_text(pose)), pose)


def test_joint_positions_are_mujoco_s():
    random = np.random.default_rng(0)
    turns = random.normal(size=(20, 4))
    angles = random.uniform(LOWEST_RAD, HIGHEST_RAD, (20, 32))
    clip = Clip(angles, random.normal(size=(20, 3)), turns / np.linalg.norm(turns, axis=1, keepdims=True))
    assert clip.joint_positions() == pytest.approx(seen(clip).origins, abs=1e-9)


def test_a_pose_is_interpolated_the_short_way_and_holds_at_the_ends():
    clip = clip_of(2, [(0, 0, 1), (1, 0, 1)], [(1, 0, 0, 0), (-(0.5**0.5), 0, 0, -(0.5**0.5))], elbow=[0, 90])
    angles, position, rotation = clip.pose_at(clip.seconds / 2)
    assert clip.seconds == 1 / 60 and angles.max() == pytest.approx(np.pi / 4) and position[0] == 0.5
    assert rotation == pytest.approx((np.cos(np.pi / 8), 0, 0, np.sin(np.pi / 8)))
    assert clip.pose_at(-1).root_position[0] == 0 and clip.pose_at(9).root_position[0] == 1
    with pytest.raises(ValueError, match="finite"):
        clip.pose_at(np.nan)


def test_a_clip_checks_its_arrays_and_cannot_be_changed():
    clip = exercise()
    with pytest.raises(ValueError, match="root_position needs a row of 3 for each frame"):
        Clip(clip.angles, clip.root_position[1:], clip.root_rotation)
    with pytest.raises(ValueError, match="read-only"):
        clip.angles[0, 0] = 1


def test_motion_is_imported_only_on_request_and_needs_no_engine():
    script = """
import sys
sys.path.insert(0, sys.argv[1])
import lodur
assert "lodur.motion" not in sys.modules
import lodur.motion
assert "mujoco" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, Path(__file__).parents[2] / "src"], check=True)


def test_long_arms_bend_to_keep_the_hands_out_of_the_floor_and_the_knees_stay_on_it(read):
    arm_bones = re.compile(r"((?:ForeArm|Hand)\n{\nOFFSET )(\S+)")
    short_armed = arm_bones.sub(lambda found: f"{found[1]}{0.7 * float(found[2])}", bvh_text(reaching_down()))
    assert seen(reaching_down()).lowest.min() < -0.1
    fitted = seen(read(short_armed))
    assert np.abs(fitted.lowest).max() < 0.012
    assert fitted.origins[:, [REGIONS.index("shin_l"), REGIONS.index("shin_r")], 2].max() < 0.13


def test_the_floor_is_under_a_body_that_drops_from_a_ledge_at_the_end(read):
    standing = clip_of(301, shoulder_out=15)
    fallen = np.minimum(4.905 * np.maximum(np.arange(301) / 60 - 4.3, 0) ** 2, 1)
    root = standing.root_position + np.outer(1 - fallen, (0, 0, 1))
    clip = read(bvh_text(Clip(standing.angles, root, standing.root_rotation)))
    assert seen(clip).lowest[[0, -1]] == pytest.approx((1, 0), abs=0.02)


def by_name(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("bvh/*/*.bvh")), ids=by_name)
def test_real_captures_fit_the_rig(path):
    clip = read_bvh(path)
    fitted = seen(clip)
    assert (clip.angles >= LOWEST_RAD).all() and (clip.angles <= HIGHEST_RAD).all()
    assert np.degrees(np.abs(np.diff(clip.angles, axis=0))).max() < 18
    assert degrees(clip, "shoulder_out_l", "shoulder_out_r")[0].max() < 40, "a T-pose is left at the start"
    assert fitted.deepest_m < 0.005 and fitted.soles[..., 2].min() > -0.005
    if path.parent.name != "other" and ("walk" in path.stem or "stand" in path.stem):
        assert slip_m_s(fitted.soles) < 0.05
        assert (fitted.soles[..., 2].max(axis=2) < 0.002).mean() > 0.15, "the feet are seldom flat"
        assert np.abs(degrees(clip, "waist_bend", "chest_bend", "neck_bend").mean(axis=0)).max() < 2


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("mocap/*/*.bvh")), ids=by_name)
def test_real_captures_stay_on_the_floor_and_face_the_way_that_they_go(path):
    clip = read_bvh(path)
    fitted = seen(clip)
    assert fitted.lowest.min() > -0.012
    assert np.percentile(fitted.lowest, 10) < 0.012
    if "Crawl" in path.stem or "Lie" in path.stem:
        assert clip.root_position[:, 2].max() < 0.9
    if re.search("walk|run|crawl", path.stem.lower()):
        forward = np.cross(fitted.rotations[1:, REGIONS.index("pelvis"), :, 1], (0, 0, 1))
        ahead_m = (np.diff(clip.root_position, axis=0) * forward).sum()
        assert ahead_m < -1 if "Backwards" in path.stem else ahead_m > 1
