"""Performances go out as glTF and BVH, from Python and from the command line."""

import json
import os
import subprocess
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from motion.mannequin import exercise, seen, walk
from PIL import Image
from playing import frames, stage_with
from promises import RELEASED

from avatars.figures import SAMPLES, each_sample, figure, json_of, saved, with_texture
from lodur import REGIONS
from lodur.motion import Clip, Recorder, read_avatar, read_bvh, read_gltf, write_avatar, write_bvh, write_gltf
from lodur.motion.avatars.matching import match_bones
from lodur.motion.gltf.animation import _region_matrices
from lodur.motion.gltf.document import Document
from lodur.motion.gltf.scene import read_skeleton
from lodur.motion.rig_bvh import JOINT_NAMES
from lodur_harness.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played_joints(file):
    """Where the file's animation puts each region's bone in each frame, in the stage's axes."""
    document = Document.open(Path(file))
    skeleton = read_skeleton(document)
    tracks = _region_matrices(document, document.model.animations[0], skeleton, match_bones(skeleton, {}, {}))
    return {region: track[:, [2, 0, 1], 3] for region, track in tracks.items()}


def distances(clip):
    """Between all joints, in the first frame and in each. They do not depend on where a clip starts."""
    joints = clip.joint_positions()
    return np.linalg.norm(joints[:, :, None] - joints[0], axis=-1), joints[..., 2]


def test_the_mannequin_s_bones_are_the_rig_s(errors_in):
    for name in ("walk.glb", "walk.gltf"):
        write_gltf(walk(), name)
        for region, track in played_joints(name).items():
            assert np.abs(track - walk().joint_positions()[:, REGIONS.index(region)]).max() < 1e-3
    assert errors_in("walk.glb", "walk.gltf") == {}


def test_a_character_is_exported_in_metres_with_its_materials(avatar_of, errors_in):
    avatar = avatar_of(figure(rolled=True, unit=0.01, extras=True, loose_feet=True, legs=0.8))
    write_gltf(walk(), "walk.glb", avatar=avatar)
    wanted = avatar.joint_positions(avatar.transforms(walk().pose_at(0.5)))
    for region, track in played_joints("walk.glb").items():
        assert track[30] == pytest.approx(wanted[region], abs=1e-4)
    assert json_of(Path("walk.glb"))["materials"][0]["name"] == "paint"
    assert errors_in("walk.glb") == {}


def test_a_recording_with_a_severed_limb_is_valid_on_every_character(performance, errors_in):
    files = [f"{index}.glb" for index in range(len(SAMPLES) + 1)]
    for file, avatar in zip(files, [None, *map(read_avatar, SAMPLES)], strict=True):
        performance[1].write(file, avatar)
        tree = json_of(Path(file))
        assert {"joe", "joe leg_l"} <= {node.get("name") for node in tree["nodes"]}
        assert len(tree["animations"]) == 1
    assert errors_in(*files) == {}


def test_each_character_of_a_recording_may_have_an_avatar_and_keeps_its_own_textures(avatar_of, errors_in):
    stage, avatars, images = stage_with(capacity=3), {}, {}
    for place, (name, kind) in enumerate([("red", "PNG"), ("blue", "WEBP"), ("plain", None)]):
        stage.spawn(name, at=(0, 2 * place, 0))
        if kind:
            Image.new("RGB", (2, 2), name).save(image := BytesIO(), kind)
            tree = with_texture(figure(), image.getvalue(), "EXT_texture_webp" * (kind == "WEBP"))
            tree["materials"][0]["extensions"] = {"KHR_materials_sheen": {"sheenColorTexture": {"index": 0}}}
            tree["extensionsUsed"] = [*tree.get("extensionsUsed", []), "KHR_materials_sheen"]
            avatars[name], images[name] = avatar_of(tree), image.getvalue()
    recorder = Recorder(stage)
    recorder.record(0.1)
    recorder.write("all.glb", avatars)
    document = Document.open(Path("all.glb"))
    red, blue, plain = (document.model.materials[each.primitives[0].material] for each in document.model.meshes)
    textures = [document.model.textures[each.pbrMetallicRoughness.baseColorTexture.index] for each in (red, blue)]
    assert document.image(textures[0].source) == images["red"]
    assert document.image(textures[1].extensions["EXT_texture_webp"]["source"]) == images["blue"]
    assert blue.extensions["KHR_materials_sheen"]["sheenColorTexture"]["index"] == 1
    assert plain.pbrMetallicRoughness.baseColorTexture is None
    assert errors_in("all.glb") == {}


def test_an_avatar_is_written_whole_with_its_match_and_no_animation(avatar_of, errors_in):
    avatars = [avatar_of(figure(None, rolled=True), bones={"head": "#5"}), *map(read_avatar, SAMPLES)]
    for index, avatar in enumerate(avatars):
        write_avatar(avatar, f"{index}.glb")
        assert read_avatar(f"{index}.glb").bones == avatar.bones
        tree = json_of(Path(f"{index}.glb"))
        assert tuple(node["name"] for node in tree["nodes"][: len(avatar.names)]) == avatar.names
        assert not tree.get("animations")
    assert errors_in(*(f"{index}.glb" for index in range(len(avatars)))) == {}


def test_an_exported_bvh_reads_back(performance):
    clip = performance[1].clip("joe")
    write_bvh(clip, "joe.bvh")
    for found, wanted in zip(distances(read_bvh("joe.bvh")), distances(clip), strict=True):
        assert np.abs(found - wanted).max() < 0.001


def test_an_exported_bvh_is_an_ordinary_one_to_the_retargeting():
    write_bvh(exercise(), "walk.bvh")
    assert (
        np.linalg.norm(read_bvh("walk.bvh", up="y").joint_positions() - exercise().joint_positions(), axis=2).max()
        < 0.02
    )


def test_a_body_flat_on_its_face_survives_the_root_s_gimbal_lock():
    prone = Clip(np.zeros((1, 32)), [(0, 0, 0.1)], [np.array([1, -0.5, 1, 0.5]) / np.sqrt(2.5)])
    write_bvh(prone, "prone.bvh")
    assert np.allclose(distances(read_bvh("prone.bvh"))[1], distances(prone)[1], atol=1e-4)


def test_the_recorder_takes_any_frame_rate_late_arrivals_and_rewinds(errors_in):
    stage = stage_with()
    joe, recorder = stage.spawn("joe", height=1.2), Recorder(stage)

    def record(seconds):
        for _ in frames(stage, seconds, fps=144):
            recorder.record()

    record(0.5)
    stage.spawn("ann", at=(0, 2, 0))
    state = stage.snapshot()
    record(1)
    stage.restore(state)
    record(0.25)
    assert [recorder.clip(name).seconds for name in recorder.names] == pytest.approx([0.75, 0.25], abs=0.03)
    assert recorder.clip("joe").root_position[-1] * 1.2 / 1.741 == pytest.approx(
        stage.pose_of(joe).root_position, abs=0.01
    )
    recorder.write("both.glb")
    assert errors_in("both.glb") == {}


def test_run_draws_and_exports_a_character(tmp_path, capsys, monkeypatch, errors_in):
    monkeypatch.setattr("lodur_harness.film.editing.highlights", lambda events, start, end: {end: ""})
    Image.new("RGB", (2, 2), (255, 0, 255)).save(image := BytesIO(), "WEBP", lossless=True)
    saved(with_texture(figure(legs=0.8), image.getvalue(), "EXT_texture_webp"), tmp_path)
    command = "run walk --set seconds=2 --character figure.gltf --export out.glb --film out.png --json"
    assert main(command.split()) == 0
    assert json.loads(capsys.readouterr().out)["seconds"] == 2
    red, green, blue = np.asarray(Image.open("out.png"), int).T
    assert ((red > green + 80) & (blue > green + 80)).sum() > 2000
    assert ((blue > red + 60) & (green > red + 30) & (blue < 170)).sum() < 20, "the mannequin's shirt shows"
    assert read_avatar("out.glb").height == pytest.approx(1.57)
    assert len(played_joints("out.glb")["head"]) == 121
    assert errors_in("out.glb") == {}


def test_track_follows_a_gltf_animation_and_exports_what_happened(capsys):
    write_gltf(walk(), "stroll.glb")
    assert main(["track", "stroll.glb", "--animation", "stroll", "--export", "out.bvh", "--json"]) == 0
    measures = json.loads(capsys.readouterr().out)["measures"]
    assert measures["followed_to_end"]
    assert np.hypot(*read_bvh("out.bvh").root_position[-1, :2]) == pytest.approx(measures["moved_m"], abs=0.05)


def test_replay_exports_the_recorded_puppets(capsys, errors_in):
    recording = RELEASED / "recording" / "run.replay"
    assert main(["replay", str(recording), "--export", "out.glb"]) in (0, 1)  # it may differ, being an older release's
    assert "Wrote out.glb" in capsys.readouterr().err
    assert errors_in("out.glb") == {}


def test_check_lists_the_bones_and_draws_them(tmp_path, capsys):
    assert main(["avatar", "check", str(saved(figure(), tmp_path)), "--bone", "head=mixamorig:Neck"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "1.74 m tall" in said and "head mixamorig:Neck chest mixamorig:Spine2" in said
    assert (np.asarray(Image.open("avatar-check.png")) == (255, 70, 60)).all(axis=2).sum() > 100


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("avatar check gone.glb", "gone.glb: it cannot be read"),
        ("avatar check figure.gltf --bone head", "--bone takes REGION=NAME"),
        ("run walk --export out.fbx", "must end in .glb or .gltf or .bvh"),
        ("run walk --character figure.gltf --export figure.gltf", "would overwrite"),
        ("run starve --export out.glb", "has no bodies"),
        ("run walk --bone head=Skull", "--character"),
        ("track figure.gltf", "it has no animation"),
        ("track figure.gltf --up z", "--up is for BVH"),
        ("track walk.bvh --animation Walk", "--animation is for glTF"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, capsys, command, message):
    saved(figure(), tmp_path)
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_bench_sets_the_mapping_beside_the_physics(capsys):
    assert main(["bench", "--json", "--only", "avatar"]) == 0
    figure = json.loads(capsys.readouterr().out)["mapping_ratio"]
    assert figure["at_most"] == 0.05 and 0 < figure["value"] < 0.5


@each_sample
def test_a_real_file_s_walk_or_run_goes_forward(sample):
    names = [each.get("name") for each in json_of(sample).get("animations", [])]
    for name in {"Walk_Loop", "Jog_Fwd_Loop", "Crouch_Fwd_Loop", "Walking_A", "run_root.001"}.intersection(names):
        clip = read_gltf(sample, name)
        left = seen(clip).rotations[:, REGIONS.index("pelvis"), :, 1].mean(axis=0)
        velocity = (clip.root_position[-1] - clip.root_position[0]) / clip.seconds
        assert velocity @ np.cross(left, (0, 0, 1)) > max(0.3, 2 * abs(velocity @ left)), name
    if "Jog_Fwd_Loop" in names:  # its planted foot slides back at about this speed
        jog = read_gltf(sample, "Jog_Fwd_Loop")
        assert np.hypot(*jog.root_position[-1, :2]) / jog.seconds == pytest.approx(5.4, abs=0.4)
    if len(names) == 1:  # so it need not be named
        assert read_gltf(sample).seconds > 0
    if not names:
        with pytest.raises(ValueError, match="no animation"):
            read_gltf(sample)


IN_BLENDER = """
import bpy, json, sys
found = {}
for file in sys.argv[1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 60
    if file.endswith(".bvh"):
        bpy.ops.import_anim.bvh(filepath=file, global_scale=0.01)
    else:
        bpy.ops.import_scene.gltf(filepath=file)
    armatures = [each for each in bpy.data.objects if each.type == "ARMATURE"]
    def owner(thing):
        return owner(thing.parent) if thing.parent else thing.name
    body = next(each for each in armatures if "leg_l" not in owner(each))
    found[file] = []
    for frame in range(6, 541, 6):
        bpy.context.scene.frame_set(frame + file.endswith(".bvh"))  # that importer starts at frame 1
        found[file].append({bone.name: list(body.matrix_world @ bone.head) for bone in body.pose.bones})
json.dump(found, open("found.json", "w"))
"""


@pytest.mark.skipif("LODUR_BLENDER_PYTHON" not in os.environ, reason="needs Blender: make test-blender")
def test_blender_puts_the_bones_where_they_were(performance, avatar_of):
    _, recorder, poses = performance
    avatars = [avatar_of(figure(rolled=True, unit=0.01, loose_feet=True)), *map(read_avatar, SAMPLES)]
    rig = [dict(zip(JOINT_NAMES, each, strict=True)) for each in recorder.clip("joe").joint_positions()[6::6]]
    wanted = {"rig.bvh": rig, "rig.glb": [{name: at * 1.8 / 1.741 for name, at in each.items()} for each in rig]}
    recorder.write("rig.bvh")
    recorder.write("rig.glb")
    for index, avatar in enumerate(avatars):
        recorder.write(f"{index}.glb", avatar)
        joints = [avatar.joint_positions(avatar.transforms(pose)) for pose in poses]
        wanted[f"{index}.glb"] = [{avatar.bones[region]: at for region, at in each.items()} for each in joints]
    subprocess.run([os.environ["LODUR_BLENDER_PYTHON"], "-c", IN_BLENDER, *wanted], check=True, capture_output=True)
    for file, imported in json.loads(Path("found.json").read_text()).items():
        gaps = [
            np.linalg.norm(np.subtract(theirs[name], (y, -x, z)))
            for theirs, ours in zip(imported, wanted[file], strict=True)
            for name, (x, y, z) in ours.items()
            if file != "rig.glb" or name not in ("LeftLeg", "LeftFoot")  # those are hidden once they are severed
        ]
        print(f"{file}: {1000 * max(gaps):.3f} mm")
        assert max(gaps) < 0.01, file
