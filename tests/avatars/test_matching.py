"""Which bone is which, and what a file's conventions must not change."""

import numpy as np
import pytest
from motion.mannequin import clip_of

from avatars.figures import NAMINGS, bones_of, copy_of, each_sample, figure, name_of, turn, xyzw
from lodur import REGIONS
from lodur.motion import read_avatar

POSE = clip_of(1, hip_flex_l=50, knee_l=70, shoulder_flex_r=120, elbow=40, wrist_twist=50, chest_twist=20).pose_at(0)
Z_UP = turn((1, 0, 0), 90)
CONVENTIONS = {
    "rolled bones": {"rolled": True},
    "centimetres": {"unit": 0.01},
    "centimetres under a scaled armature": {"unit": 0.01, "armature": {"scale": [0.01] * 3}},
    "z up under a turned armature": {"axes": Z_UP, "armature": {"rotation": xyzw(Z_UP.T)}, "rolled": True},
    "z up": {"axes": Z_UP},
    "facing backward": {"axes": turn((0, 1, 0), 180)},
    "facing askew": {"axes": turn((0, 1, 0), 35), "rolled": True},
    "an A pose": {"arms_down": 50},
    "feet that hang from the root": {"loose_feet": True, "rolled": True},
    "thighs on the spine and collar bones on the neck": {"hierarchy": "biped"},
    "a matrix": {"armature": {"matrix": [0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 0, 5, 1, 0, 1]}, "unit": 2},
}


def shape_of(avatar, pose=POSE):
    return avatar.vertices(avatar.transforms(pose))[0][0]


@pytest.mark.parametrize("naming", NAMINGS)
def test_each_tool_s_names_are_known(avatar_of, naming):
    avatar = avatar_of(figure(naming, extras=True))
    assert avatar.bones == {region: name_of(region, naming) for region in REGIONS}


@pytest.mark.parametrize("shape", [{}, {"extras": True}, {"arms_down": 55, "legs": 0.5}, {"loose_feet": True}], ids=str)
def test_bones_with_no_names_are_found_by_shape(avatar_of, shape):
    found, order = avatar_of(figure(None, rolled=True, **shape)).bones, list(bones_of(**shape))
    assert found == {region: f"#{order.index(region)}" for region in REGIONS}


@pytest.mark.parametrize("naming", ["unreal", None])
@pytest.mark.parametrize("convention", CONVENTIONS)
def test_a_file_s_conventions_do_not_change_how_it_is_posed(avatar_of, convention, naming):
    avatar = avatar_of(figure(naming, **CONVENTIONS[convention]))
    assert avatar.height == pytest.approx(1.74)
    assert np.abs(shape_of(avatar) - shape_of(avatar_of())).max() < 0.003


@pytest.mark.parametrize("naming", ["rigify", None])
def test_bones_that_hang_from_an_animator_s_handles_stay_with_the_body(avatar_of, naming):
    shape, plain = shape_of(avatar_of(figure(naming, rolled=True, hierarchy="handles"))), shape_of(avatar_of())
    assert np.abs(shape[:-8] - plain).max() < 0.003
    chest = plain[3 * 8 : 4 * 8].mean(axis=0)
    assert np.linalg.norm(shape[-8:].mean(axis=0) - chest) < 0.12


@pytest.mark.parametrize("scale", [(-1, 1, 1), (-1, 1, -1)])
def test_a_negative_scale_leaves_the_left_leg_on_the_left(avatar_of, scale):
    avatar, plain = avatar_of(figure(rolled=True, armature={"scale": scale})), avatar_of()
    found, wanted = (each.joint_positions(each.transforms(POSE)) for each in (avatar, plain))
    assert np.allclose([*found.values()], [*wanted.values()], atol=0.003)
    assert np.allclose(avatar.pose_of(avatar.transforms(POSE)).angles, POSE.angles, atol=0.01)


def test_nodes_that_were_left_in_an_animation_s_frame_are_put_back_as_they_were_bound(avatar_of):
    tree = figure()
    for bone in ("pelvis", "spine", "head", "hand_l", "foot_r"):
        tree["nodes"][list(bones_of()).index(bone)]["rotation"] = xyzw(turn((1, 0.3, 0), 30))
    assert np.abs(shape_of(avatar_of(tree)) - shape_of(avatar_of())).max() < 0.003


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_s_own_table_beats_misleading_names(avatar_of, version):
    tree, order = figure("unity"), list(bones_of())
    tree["nodes"][order.index("neck")]["name"], tree["nodes"][order.index("head")]["name"] = "Head", "Skull"
    table = {"hips": order.index("pelvis"), "head": order.index("head")}
    tree["extensions"] = [
        {"VRM": {"humanoid": {"humanBones": [{"bone": bone, "node": node} for bone, node in table.items()]}}},
        {"VRMC_vrm": {"humanoid": {"humanBones": {bone: {"node": node} for bone, node in table.items()}}}},
    ][version]
    assert avatar_of(tree).bones["head"] == "Skull"


def test_the_caller_s_choice_beats_the_names(avatar_of):
    bones = avatar_of(bones={"head": "mixamorig:Neck", "abdomen": "#2"}).bones
    assert (bones["head"], bones["abdomen"], bones["hand_l"]) == tuple(
        f"mixamorig:{n}" for n in ("Neck", "Spine", "LeftHand")
    )


@pytest.mark.parametrize(
    ("bones", "message"),
    [
        ({"left_hand": "x"}, "Unknown region 'left_hand'. Choose from: head"),
        ({"hand_l": "Paw"}, "no bone is called 'Paw'. Choose from: 'Armature'"),
        ({"head": "mixamorig:Spine2", "chest": "mixamorig:Spine2"}, "cannot be both"),
        ({"hand_l": "mixamorig:RightFoot"}, "no bone fits upper_arm_l"),
        ({"hand_l": "mixamorig:RightHand", "hand_r": "mixamorig:LeftHand"}, "on the other side|no bone fits"),
    ],
)
def test_a_wrong_choice_is_refused(avatar_of, bones, message):
    with pytest.raises(ValueError, match=message):
        avatar_of(bones=bones)


def test_what_cannot_be_placed_is_named(avatar_of):
    with pytest.raises(ValueError, match=r"no bone fits upper_arm_r, forearm_r, hand_r\..*'mixamorig:RightArm'"):
        avatar_of(figure(without=("forearm_r", "hand_r")))


def test_a_height_is_taken_as_given_or_from_a_power_of_ten(avatar_of):
    assert avatar_of(figure(unit=0.001)).metres_per_unit == pytest.approx(0.001)
    assert avatar_of(figure(unit=1.74 / 2.6)).height == 2.5
    assert avatar_of(figure(unit=0.0254)).height == 1.741
    assert avatar_of(figure(unit=0.0254), height=1.74).metres_per_unit == pytest.approx(0.0254)


@each_sample
def test_real_characters_are_posed_alike_with_other_names_and_units(avatar_of, sample):
    avatar = read_avatar(sample)
    assert list(avatar.bones) == list(REGIONS)
    for change in ("mixamo", "nameless", "centimetres"):
        copy = avatar_of(copy_of(sample, change, avatar.bones))
        assert np.abs(shape_of(copy) - shape_of(avatar)).max() < 1e-4, change
