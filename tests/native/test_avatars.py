"""The skeleton mapper through the C API."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from avatars.figures import SAMPLES
from playing import program

import lodur
from lodur.motion import read_avatar
from lodur.motion.avatars.tables import BONE, DRIVEN, FIT
from lodur.native.api import RECORDS
from lodur.native.files import avatar_file, checksum_of, rig_file
from lodur.native.loading import record
from native.mapping import CHILD, SHAPES, TOPS, avatar_named, cases

PELVIS = lodur.REGIONS.index("pelvis")
HEAD_BYTES, COUNTS_BYTES = 24, 32


def pose_record(state, limb=-1):
    pose, top = record("Pose", angles=state[7:]), lodur.REGIONS.index(TOPS[limb]) if limb >= 0 else PELVIS
    pose["positions"][top], pose["rotations"][top] = state[:3], state[3:7]
    return pose


@pytest.fixture(scope="module")
def mapping_program(compile_c):
    return compile_c(Path(__file__).with_name("map.c"))


@pytest.fixture(scope="module")
def avatar(tmp_path_factory):
    return avatar_named("fussy", tmp_path_factory.mktemp("figure"))


def in_memory(content):
    return np.frombuffer(content, np.uint8).copy()


def run(command, avatar, folder):
    (folder / "avatar").write_bytes(avatar_file(avatar))
    (folder / "rig").write_bytes(rig_file(CHILD))
    rows = (
        struct.pack("<ii", without, limb) + pose_record(state, limb).tobytes() for without, limb, state, _ in cases()
    )
    (folder / "poses").write_bytes(b"".join(rows))
    subprocess.run([*command, "avatar", "rig", "poses", "out"], cwd=folder, check=True)
    return np.fromfile(folder / "out", [("transforms", "f8", (len(avatar.names), 10)), ("back", RECORDS["Pose"].dtype)])


@pytest.mark.parametrize("which", [*SHAPES, *SAMPLES], ids=lambda each: Path(each).stem[:16])
def test_a_c_program_maps_both_ways_as_python_does(which, mapping_program, tmp_path):
    avatar = avatar_named(which, tmp_path) if which in SHAPES else read_avatar(which)
    for (_, limb, _, pose), found in zip(cases(), run([mapping_program], avatar, tmp_path), strict=True):
        transforms = avatar.transforms(pose)
        assert found["transforms"] == pytest.approx(np.hstack(transforms), rel=1e-9, abs=1e-9)
        if limb < 0:
            back, theirs = avatar.pose_of(transforms), found["back"]
            assert theirs["angles"] == pytest.approx(back.angles, abs=1e-6)
            assert theirs["positions"][PELVIS] == pytest.approx(back.root_position, abs=1e-6)
            assert theirs["rotations"][PELVIS] == pytest.approx(back.root_rotation, abs=1e-6)


def test_valgrind_finds_no_error_in_the_mapping(avatar, mapping_program, tmp_path):
    assert len(run([program("valgrind"), "-q", "--error-exitcode=9", mapping_program], avatar, tmp_path)) == 10


def test_it_lists_the_bones(avatar, library, status_of):
    memory, info, bone = in_memory(avatar_file(avatar)), record("AvatarInfo"), record("Bone")
    assert status_of("open_avatar", memory, len(memory), info) == "ok"
    assert info.tolist()[:3] == (avatar.height, avatar.metres_per_unit, len(avatar.names))
    regions, driven = {}, set()
    for index, name in enumerate(avatar.names):
        assert status_of("avatar_bone", memory, index, bone) == "ok"
        assert library.bone_name(memory.ctypes.data, index) == name.encode()
        assert (bone["rest"]["rotation"] == avatar.rest.rotation[index]).all()
        regions |= {lodur.REGIONS[bone["region"]]: name} if bone["region"] >= 0 else {}
        driven |= {name} if bone["is_driven"] else set()
    assert regions == avatar.bones
    assert driven >= {*regions.values(), "mixamorig:Neck", "twist_b_l"}
    assert "digit00_l" not in driven
    assert status_of("avatar_bone", memory, len(avatar.names), bone) == "bad_choice"
    assert library.bone_name(memory.ctypes.data, -1) is None


def test_a_refused_call_writes_nothing(avatar, status_of):
    memory, transforms = in_memory(avatar_file(avatar)), np.zeros((len(avatar.names), 10))
    pose = pose_record(next(cases())[2])
    assert status_of("map_pose", memory, None, pose, 0, transforms) == "bad_memory"
    assert status_of("open_avatar", memory[1:], len(memory) - 1, record("AvatarInfo")) == "bad_memory"
    assert status_of("open_avatar", memory, len(memory), record("AvatarInfo")) == "ok"
    assert status_of("map_pose", memory, None, pose, 16, transforms) == "bad_choice"
    assert status_of("map_limb", memory, None, pose, 4, transforms) == "bad_choice"
    assert status_of("map_limb", memory, None, pose, 0, transforms) == "bad_number"  # that limb has no rotation
    assert status_of("map_pose", memory, record("Rig"), pose, 0, transforms) == "other_layout"
    before = pose.copy()
    assert status_of("unmap_pose", memory, transforms, pose) == "bad_number"
    assert pose == before
    pose["angles"][3] = np.nan
    assert status_of("map_pose", memory, None, pose, 0, transforms) == "bad_number"
    assert not transforms.any()


def test_a_file_that_is_cut_changed_or_from_another_export_is_refused(avatar, status_of):
    def opened(content):
        return status_of("open_avatar", in_memory(content + bytes(8)), len(content), record("AvatarInfo"))

    whole = avatar_file(avatar)
    assert {opened(whole[:length]) for length in (0, 20, 60, len(whole) // 2, len(whole) - 8)} == {"damaged"}
    assert opened(whole[:500] + bytes([whole[500] ^ 1]) + whole[501:]) == "damaged"
    assert opened(whole[:8] + bytes(8) + whole[16:]) == "other_layout"


@pytest.mark.parametrize("value", [-2, 1001])
@pytest.mark.parametrize(
    ("table", "field"),
    [
        *((FIT, field) for field in ("root_count", "trunk_rows", "region_row")),
        (BONE, "parent"),
        *((DRIVEN, field) for field in ("bone", "frame", "other_frame", "joined_to", "carrier", "limb")),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_index_out_of_range_is_refused_even_under_a_good_checksum(avatar, status_of, table, field, value):
    memory = in_memory(avatar_file(avatar))
    start = (
        HEAD_BYTES
        + COUNTS_BYTES
        + FIT.itemsize * (table != FIT)
        + BONE.itemsize * len(avatar.names) * (table == DRIVEN)
    )
    struct.pack_into("<q", memory, start + table.fields[field][1], value)
    stored = memory[HEAD_BYTES : -8 - 8 * np.prod(avatar._work_shape)].tobytes()
    assert checksum_of(avatar_file(avatar)[HEAD_BYTES:][: len(stored)]) == struct.unpack_from("<Q", memory, 16)[0]
    struct.pack_into("<Q", memory, 16, checksum_of(stored))
    assert status_of("open_avatar", memory, len(memory), record("AvatarInfo")) == "damaged"
