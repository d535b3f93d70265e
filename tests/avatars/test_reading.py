"""What a glTF file may hold, what it may name, and what becomes of a damaged one."""

import base64
import json
import random
from io import BytesIO

import numpy as np
import pytest
from motion.mannequin import clip_of, walk
from motion.writer import bvh_text
from PIL import Image

from avatars.figures import add_array, bones_of, figure, json_of, saved, turn, with_texture, xyzw
from lodur import MUSCLES
from lodur.motion import read_avatar, read_bvh, read_gltf, write_gltf
from lodur.motion.gltf import document

ORDER = list(bones_of())


def with_elbow_curve(tree, interpolation, times=(0, 1), name="wave"):
    """The left elbow goes from straight to a right angle."""
    keys = [xyzw(turn((0, -1, 0), degrees)) for degrees in (0, 90)]
    values = [each for key in keys for each in ([0] * 4, key, [0] * 4)] if interpolation == "CUBICSPLINE" else keys
    sampler = {"input": add_array(tree, times), "output": add_array(tree, values), "interpolation": interpolation}
    channel = {"sampler": 0, "target": {"node": ORDER.index("forearm_l"), "path": "rotation"}}
    tree.setdefault("animations", []).append({"name": name, "samplers": [sampler], "channels": [channel]})
    return tree


@pytest.mark.parametrize(("interpolation", "degrees"), [("LINEAR", 22.5), ("STEP", 0), ("CUBICSPLINE", 13.7)])
def test_each_interpolation_is_read(tmp_path, interpolation, degrees):
    clip = read_gltf(saved(with_elbow_curve(figure(), interpolation, times=(2, 3)), tmp_path))
    assert clip.seconds == 1
    assert np.degrees(clip.pose_at(0.25).angles[MUSCLES.index("elbow_l")]) == pytest.approx(degrees, abs=1)


@pytest.mark.parametrize(
    "conventions", [{}, {"naming": None, "rolled": True, "unit": 0.01, "loose_feet": True}], ids=str
)
def test_a_character_s_walk_is_retargeted_as_the_same_walk_in_bvh_is(avatar_of, tmp_path, conventions):
    write_gltf(walk(), file := tmp_path / "walk.glb", avatar_of(figure(**conventions)))
    (tmp_path / "walk.bvh").write_text(bvh_text(walk()))
    gaps = read_gltf(file, "walk").joint_positions() - read_bvh(tmp_path / "walk.bvh").joint_positions()
    assert np.linalg.norm(gaps, axis=2).max() < 0.03


@pytest.mark.parametrize("naming", ["mixamo", None])
def test_a_file_of_animations_needs_no_mesh(tmp_path, naming):
    tree = with_elbow_curve(figure(naming), "LINEAR")
    wanted = read_gltf(saved(tree, tmp_path))
    tree["nodes"][-1] = {}
    del tree["meshes"], tree["skins"]
    assert np.allclose(read_gltf(saved(tree, tmp_path)).angles, wanted.angles, atol=0.01)
    with pytest.raises(ValueError, match="no mesh"):
        read_avatar(saved(tree, tmp_path))


def test_an_animation_is_chosen_by_name_or_number(tmp_path):
    file = saved(with_elbow_curve(with_elbow_curve(figure(), "LINEAR"), "LINEAR", (0, 2), "slow"), tmp_path)
    assert [read_gltf(file, each).seconds for each in ("wave", "slow", 1, "#0")] == [1, 2, 2, 1]
    for wrong in (None, "Wave"):
        with pytest.raises(ValueError, match=r"--animation NAME, from: 'wave', 'slow'\.$"):
            read_gltf(file, wrong)
    with pytest.raises(ValueError, match=r"lasts 900\.0 seconds"):
        read_gltf(saved(with_elbow_curve(figure(), "LINEAR", (0, 900)), tmp_path))


@pytest.mark.parametrize("extension", ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "ACME_bones"])
def test_an_extension_that_is_not_read_is_named_only_if_it_is_required(avatar_of, extension):
    assert avatar_of(figure() | {"extensionsUsed": [extension]}).height == pytest.approx(1.74)
    with pytest.raises(ValueError, match=f"needs the extension '{extension}'"):
        avatar_of(figure() | {"extensionsRequired": [extension]})


def test_the_animations_of_a_draco_file_are_read(tmp_path):
    tree = with_elbow_curve(figure(), "LINEAR") | {"extensionsRequired": ["KHR_draco_mesh_compression"]}
    for accessor in tree["accessors"][:5]:
        del accessor["bufferView"]
    assert np.degrees(read_gltf(saved(tree, tmp_path)).angles[-1, MUSCLES.index("elbow_l")]) == pytest.approx(90, abs=1)


def test_a_webp_texture_is_read_and_exported(avatar_of, errors_in, tmp_path):
    Image.new("RGB", (4, 4), "red").save(image := BytesIO(), "WEBP")
    avatar = avatar_of(with_texture(figure(), image.getvalue(), "EXT_texture_webp"))
    write_gltf(walk(), file := tmp_path / "out.glb", avatar)
    assert read_avatar(file).meshes[0].texture == avatar.meshes[0].texture == image.getvalue()
    assert errors_in(file) == {}


def test_interleaved_normalised_and_sparse_arrays_are_read(avatar_of):
    tree, plain = figure(), avatar_of().meshes[0]
    attributes = tree["meshes"][0]["primitives"][0]["attributes"]
    position = tree["accessors"][attributes["POSITION"]]
    padded = np.hstack([np.full((len(plain.positions), 1), 9), plain.positions])
    padded[3, 1:] = 0
    position |= {"bufferView": add_array(tree, padded), "byteOffset": 4}
    tree["bufferViews"][-1]["byteStride"] = 16
    indices = {"bufferView": add_array(tree, [3], "<u2"), "componentType": 5123}
    position["sparse"] = {
        "count": 1,
        "indices": indices,
        "values": {"bufferView": add_array(tree, plain.positions[[3]])},
    }
    attributes["TEXCOORD_0"] = add_array(tree, np.full((len(padded), 2), 65535), "<u2")
    tree["accessors"][-1]["normalized"] = True
    mesh = avatar_of(tree).meshes[0]
    assert np.array_equal(mesh.positions, plain.positions)
    assert (mesh.uv == 1).all()


def with_buffer_at(uri):
    tree = figure()
    content, tree["buffers"][0]["uri"] = base64.b64decode(tree["buffers"][0]["uri"].partition(",")[2]), uri
    return tree, content


def test_a_file_may_name_others_in_its_folder(tmp_path):
    tree, content = with_buffer_at("my%20parts/b%C3%B6dy.bin")
    (tmp_path / "my parts").mkdir()
    (tmp_path / "my parts" / "bödy.bin").write_bytes(content)
    (tmp_path / "figure.gltf").write_text(json.dumps(tree, indent=1), "utf-8-sig", newline="\r\n")
    assert read_avatar(tmp_path / "figure.gltf").height == pytest.approx(1.74)


@pytest.mark.parametrize("key", ["buffers", "images"])
@pytest.mark.parametrize(
    "uri", ["../x.bin", "%2e%2e/x.bin", "..\\x.bin", "{outer}/x.bin", "file://{outer}/x.bin", "C:/x.bin", "link.bin", "http://localhost/x"]
)  # fmt: skip
def test_a_file_may_name_nothing_outside_its_folder(tmp_path, key, uri):
    tree, content = with_buffer_at(uri := uri.format(outer=tmp_path))
    (tmp_path / "x.bin").write_bytes(content)
    (inner := tmp_path / "inner").mkdir()
    (inner / "link.bin").symlink_to(tmp_path / "x.bin")
    with pytest.raises(ValueError, match="only files in its own folder, and no URL"):
        read_avatar(saved(tree if key == "buffers" else figure() | {"images": [{"uri": uri}]}, inner))


def huge_mesh(tree):
    for accessor in tree["accessors"][:4]:
        accessor["count"] = 1_000_001


def second_skeleton(tree):
    count = len(tree["nodes"])
    tree["nodes"] += [
        node | {"children": [count + each for each in node.get("children", [])]} for node in tree["nodes"]
    ]
    tree["skins"].append({"joints": [count + each for each in tree["skins"][0]["joints"]]})
    del tree["scenes"]


FAULTS = {
    "1,000,001 vertices": huge_mesh,
    "limit of 20,000 nodes": lambda tree: tree["nodes"].extend([{}] * 20_000),
    "limit of 1,000 joints": lambda tree: tree["skins"][0]["joints"].extend([0] * 1_000),
    "node 1 has two parents": lambda tree: tree["nodes"][5]["children"].append(1),
    "2 separate skeletons": second_skeleton,
    "scaled unevenly": lambda tree: tree["nodes"][-2].update(scale=[1.5, 1, 1]),
    "only glTF 2": lambda tree: tree["asset"].update(version="1.0"),
    r"not valid glTF.*nodes\[0\].translation": lambda tree: tree["nodes"][0].update(translation="up"),
    "refers to accessor -1": lambda tree: tree["meshes"][0]["primitives"][0].update(indices=-1),
    "may have been cut short": lambda tree: tree["bufferViews"][0].update(byteLength=10**6),
    r"its file 'gone.bin' cannot be read": lambda tree: tree["buffers"][0].update(uri="gone.bin"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(avatar_of, message):
    FAULTS[message](tree := figure())
    with pytest.raises(ValueError, match=rf"figure\.gltf: .*{message}"):
        avatar_of(tree)


def test_a_file_that_is_too_large_cut_short_or_of_another_kind_is_refused(tmp_path):
    write_gltf(walk(), file := tmp_path / "file.glb")
    for content, message in ((file.read_bytes()[:-9], "cut short"), (b"Kaydara FBX Binary", "not a glTF file")):
        file.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            read_avatar(file)
    with file.open("wb") as sparse:
        sparse.truncate(document.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="over the limit of 256 MiB"):
        read_avatar(file)


def places_in(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places_in(tree[key])


ODD_VALUES = {
    int: [-1, 0, 1, 2, 3, 4, 5, 7, 20, 5121, 10**5, 10**30],
    float: [0.0, -1.0, 1e-30, 0.5, 3.0, 1e8, 1e300],
    str: ["", "VEC2", "SCALAR", "STEP", "scale", "\n\ud800", "data:,A"],
    list: [[], [0], [0, 0, 0], [[]]],
    dict: [{}, {"index": 0}, {"extensions": {"VRM": 1}}],
}


def damaged(random, tree, binary):
    """Mostly with values of the right type, since a wrong type is refused before anything is read."""
    if random.random() < 0.2:
        content, start = bytearray(binary), random.choice((0, binary.index(b"BIN\0"), binary.index(b"BIN\0")))
        for _ in range(random.randint(1, 6)):
            content[random.randrange(start, len(content) if start else 28)] = random.randrange(256)
        return bytes(content)
    tree = json.loads(json.dumps(tree))
    sections = [each for each in tree.values() if isinstance(each, dict | list)] + [tree["nodes"]] * 5
    parent, key = random.choice(list(places_in(random.choice(sections))))
    kind = type(parent[key]) if random.random() < 0.9 else None
    parent[key] = random.choice(ODD_VALUES.get(kind) or random.choice(list(ODD_VALUES.values())))
    if random.random() < 0.15:
        del parent[key]
    return json.dumps(tree).encode()


@pytest.mark.filterwarnings("error")
def test_a_damaged_file_is_read_or_refused_in_one_line(avatar_of, tmp_path, trials=150, seed=1):
    textured = avatar_of(with_texture(figure(None), b"\x89PNG"))
    write_gltf(clip_of(4, knee=20, shoulder_out=15), file := tmp_path / "out.glb", textured)
    tree, binary, generator, refused = json_of(file), file.read_bytes(), random.Random(seed), 0
    for trial in range(trials):
        file.write_bytes(damaged(generator, tree, binary))
        try:
            if trial % 4 == 0:
                read_gltf(file)
            else:
                avatar = read_avatar(file)
                assert np.isfinite(np.hstack(avatar.transforms(walk().pose_at(0)))).all()
                if trial % 4 == 1:
                    write_gltf(clip_of(2), tmp_path / "again.glb", avatar)
        except ValueError as error:
            assert str(error).startswith((str(file), "Cannot write")) and str(error).isprintable(), trial
            refused += 1
    assert 0.2 * trials < refused < 0.8 * trials
