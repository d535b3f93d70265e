"""Poses go to an avatar and back, and its hands and feet stay on what the rig's touch."""

import numpy as np
import pytest
from motion.mannequin import clip_of, seen, walk
from playing import play, stage_with

from avatars.figures import each_sample, figure
from lodur import MUSCLES, REGIONS
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_REGION, PALM_M, REFERENCE_HEIGHT_M
from lodur.motion import Clip, Pose, read_avatar
from lodur.motion.avatars.skeleton import world_matrices
from lodur.motion.grounding import bounding_spheres

STYLISED = ("Knight", "human-zombie")


def degrees_lost(avatar, pose):
    back = avatar.pose_of(avatar.transforms(pose))
    return (np.degrees(np.abs(back.angles - pose.angles)) * (1 - back.missing[MUSCLE_REGION])).max()


def vertices_under(avatar, transforms, region):
    """The skinned vertices that a region's bone and its descendants move most."""
    is_under = avatar._skeleton.is_under[avatar.names.index(avatar.bones[region])]
    return np.vstack([
        points[is_under[mesh.bones[mesh.joints[range(len(points)), mesh.weights.argmax(axis=1)]]]]
        for mesh, (points, _) in zip(avatar.meshes, avatar.vertices(transforms), strict=True) if mesh.is_skinned
    ])  # fmt: skip


def gaps_m(avatar, poses, regions):
    """The height of the avatar's hand or foot, wherever the rig's is on the floor."""
    gaps = []
    for pose in poses:
        rig = seen(Clip([pose.angles], [pose.root_position * REFERENCE_HEIGHT_M / pose.height], [pose.root_rotation]))
        for region in regions:
            index = REGIONS.index(region)
            lowest = rig.origins[0, index, 2] + (bounding_spheres(index)[1] @ rig.rotations[0, index, 2]).min()
            if lowest < 0.003 and not pose.missing[index]:
                gaps.append(vertices_under(avatar, avatar.transforms(pose), region)[:, 2].min())
    assert len(gaps) > 3
    return np.abs(gaps)


def test_a_figure_with_the_rig_s_proportions_has_its_joints_where_the_rig_s_are(avatar_of):
    avatar, clip = avatar_of(figure(rolled=True, arms_down=40)), walk()
    for frame in range(0, len(clip.angles), 17):
        found = avatar.joint_positions(avatar.transforms(clip.pose_at(frame / 60)))
        gaps = np.array([found[region] for region in REGIONS[4:]]) - clip.joint_positions()[frame, 4:]
        assert np.linalg.norm(gaps, axis=1).max() < 0.045


@pytest.mark.parametrize("shape", [{}, {"extras": True, "loose_feet": True}, {"legs": 0.8}, {"legs": 0.4}], ids=str)
def test_a_performance_keeps_its_contacts_and_comes_back(avatar_of, performance, shape):
    avatar, poses = avatar_of(figure(rolled=True, **shape)), performance[2]
    assert max(degrees_lost(avatar, pose) for pose in poses) < 2
    assert gaps_m(avatar, poses[::3], ("foot_l", "foot_r")).max() < 0.03
    back = avatar.pose_of(avatar.transforms(poses[-1]))
    assert (back.height, list(back.missing)) == (1.8, list(poses[-1].missing))
    assert back.root_position == pytest.approx(poses[-1].root_position, abs=0.001)


def test_any_pose_in_range_comes_back(avatar_of):
    avatar, random = avatar_of(figure(rolled=True, legs=0.9, arms_down=45)), np.random.default_rng(1)
    poses = [Pose(random.uniform(LOWEST_RAD, HIGHEST_RAD), np.ones(3), random.normal(size=4)) for _ in range(100)]
    assert max(degrees_lost(avatar, pose) for pose in poses) < 2


@each_sample
def test_real_characters_keep_their_contacts_and_their_poses_come_back(performance, sample):
    avatar, poses = read_avatar(sample), performance[2]
    assert max(degrees_lost(avatar, pose) for pose in poses[::2]) < 2
    assert gaps_m(avatar, poses[::6], ("foot_l", "foot_r")).max() < 0.03
    if sample.stem not in STYLISED:
        assert gaps_m(avatar, poses[60:], ("hand_l", "hand_r")).max() < 0.03


def test_a_hand_that_reaches_out_is_where_the_rig_s_is(avatar_of, performance):
    avatar, pose = avatar_of(figure(legs=0.8)), performance[2][9]
    rig = seen(Clip([pose.angles], [pose.root_position * REFERENCE_HEIGHT_M / pose.height], [pose.root_rotation]))
    hand = REGIONS.index("hand_r")
    palm = (rig.origins[0, hand] - PALM_M * rig.rotations[0, hand, :, 2]) * pose.height / REFERENCE_HEIGHT_M
    assert palm[0] > 0.35
    assert vertices_under(avatar, avatar.transforms(pose), "hand_r").mean(axis=0) == pytest.approx(palm, abs=0.02)


def turned_degrees(avatar, name, **muscles):
    before, after = (avatar.transforms(clip_of(1, **each).pose_at(0)) for each in ({}, muscles))
    row = avatar.names.index(name)
    return np.degrees(2 * np.arccos(min(abs(before.rotation[row] @ after.rotation[row]), 1)))


def test_chains_share_a_bend_and_other_bones_keep_their_pose(avatar_of):
    avatar = avatar_of(figure("unreal", extras=True))
    assert [turned_degrees(avatar, bone, waist_bend=40) for bone in ("spine_01", "spine_02")] == pytest.approx([20, 20])
    assert [turned_degrees(avatar, bone, neck_twist=60) for bone in ("neck_01", "head")] == pytest.approx([30, 30])
    assert turned_degrees(avatar, "twist_b_l", wrist_twist=60) == pytest.approx(40, abs=2)
    assert turned_degrees(avatar, "clavicle_l", shoulder_flex=170) == pytest.approx(20, abs=2)
    rows = [row for row, name in enumerate(avatar.names) if name.startswith(("digit", "braid", "ball", "ik_"))]
    for posed, rest in zip(avatar.transforms(walk().pose_at(0.4)), avatar.rest, strict=True):
        assert np.array_equal(posed[rows], rest[rows])


def test_a_clip_is_mapped_as_its_poses_are_and_stretches_no_bone(avatar_of):
    avatar, clip = avatar_of(figure(legs=0.7)), walk()
    whole = avatar.transforms(clip)
    assert np.allclose(whole.rotation[30], avatar.transforms(clip.pose_at(0.5)).rotation)
    world = world_matrices(avatar._skeleton.parents, whole)[..., :3, 3]
    knee, ankle = (avatar.names.index(avatar.bones[region]) for region in ("shin_l", "foot_l"))
    assert np.ptp(np.linalg.norm(world[:, knee] - world[:, ankle], axis=1)) < 1e-9


@pytest.mark.parametrize("loose_feet", [False, True])
@pytest.mark.parametrize(("limb", "root"), [("leg_l", "thigh_l"), ("arm_r", "upper_arm_r")])
def test_a_severed_limb_is_hidden_on_the_body_and_shown_where_it_lies(avatar_of, limb, root, loose_feet):
    avatar, stage = avatar_of(figure(rolled=True, unit=0.01, loose_feet=loose_feet)), stage_with()
    joe, ann = stage.spawn("joe", posture="supine", height=1.6), stage.spawn("ann", at=(0, 3, 0))
    joe.sever(limb)
    play(stage, 0.5)
    assert stage.loose_limb_poses(ann) == {}
    body, loose = avatar.transforms(stage.pose_of(joe)), avatar.transforms(stage.loose_limb_poses(joe)[limb])
    _, middle, end = REGIONS[REGIONS.index(root) :][:3]
    assert np.ptp(np.vstack([vertices_under(avatar, body, each) for each in (root, end)]), axis=0).max() < 0.002
    assert np.ptp(vertices_under(avatar, loose, "head"), axis=0).max() < 0.002
    for region in (root, middle, end):
        assert avatar.joint_positions(loose)[region] == pytest.approx(stage.loose_limbs()[0][region].xpos, abs=0.04)


def test_a_stage_s_pose_is_its_engine_s():
    stage = stage_with()
    joe = stage.spawn("joe", at=(1, 2, 0), facing=1.0)
    angles, position, rotation = stage.pose_of("joe")
    joints = Clip([angles], [position], [rotation]).joint_positions()[0]
    assert np.allclose(joints, [stage.body(joe, region).xpos for region in REGIONS])
    with pytest.raises(ValueError, match="has no body"):
        stage.pose_of(stage.crowd.spawn("ghost"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"angles": np.zeros(len(MUSCLES) - 1)}, "angles must have shape"),
        ({"root_position": (0, np.nan, 0)}, "finite"),
        ({"root_rotation": np.zeros(4)}, "must not be zero"),
    ],
)
def test_a_bad_pose_is_refused(avatar_of, change, message):
    with pytest.raises(ValueError, match=message):
        avatar_of().transforms(clip_of(1).pose_at(0)._replace(**change))
