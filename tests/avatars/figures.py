"""Skinned glTF figures in the conventions of many tools, written without the code under test."""

import base64
import json
import struct
from itertools import product
from pathlib import Path

import mujoco
import numpy as np
import pytest

SAMPLES = sorted((Path(__file__).resolve().parents[3] / "shared" / "data" / "gltf").glob("*/*.gl*"))
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem[:16])

LIMB_BONES = ("collar", "upper_arm", "forearm", "hand", "thigh", "shin", "foot", "toe")
TRUNK_BONES = ("pelvis", "spine", "abdomen", "chest", "neck", "head")
# The trunk's names, the pattern of a limb's, and the limbs' words.
NAMINGS = {
    "mixamo": (
        "mixamorig:",
        "Hips Spine Spine1 Spine2 Neck Head",
        "{Side}{}",
        "Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase",
    ),
    "unreal": (
        "",
        "pelvis spine_01 spine_02 spine_03 neck_01 head",
        "{}_{s}",
        "clavicle upperarm lowerarm hand thigh calf foot ball",
    ),
    "rigify": (
        "DEF-",
        "spine spine.001 spine.002 spine.003 spine.004 spine.006",
        "{}.{S}",
        "shoulder upper_arm forearm hand thigh shin foot toe",
    ),
    "unity": (
        "",
        "Hips Spine Chest UpperChest Neck Head",
        "{Side}{}",
        "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes",
    ),
    "vroid": (
        "J_Bip_",
        "C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head",
        "{S}_{}",
        "Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot ToeBase",
    ),
}


def name_of(bone, naming):
    """A bone that the naming does not know keeps its own name."""
    prefix, trunk, pattern, words = NAMINGS[naming]
    if bone in TRUNK_BONES:
        return prefix + trunk.split()[TRUNK_BONES.index(bone)]
    if bone[:-2] not in LIMB_BONES:
        return bone
    side = {"l": "Left", "r": "Right"}[bone[-1]]
    return prefix + pattern.format(words.split()[LIMB_BONES.index(bone[:-2])], Side=side, S=side[0], s=bone[-1])


def turn(axis, degrees):
    mujoco.mju_axisAngle2Quat(
        quaternion := np.empty(4), np.array(axis, float) / np.linalg.norm(axis), np.radians(degrees)
    )
    mujoco.mju_quat2Mat(matrix := np.empty(9), quaternion)
    return matrix.reshape(3, 3)


def xyzw(matrix):
    mujoco.mju_mat2Quat(quaternion := np.empty(4), np.ascontiguousarray(matrix).ravel())
    return np.roll(quaternion, -1).tolist()


def bones_of(arms_down=0, legs=1.0, extras=False, loose_feet=False, hierarchy=None):
    """For each bone: its parent, its joint, the tip of its box, and that box's half width. x is left, y up, z ahead."""
    hips, knee = 0.07 + 0.85 * legs, 0.07 + 0.43 * legs
    ups = hips + np.array([0.03, 0.1, 0.2, 0.34, 0.57, 0.64, 0.82])
    bones = {"root": (None, (0, 0, 0), None, 0)}
    for at, (bone, parent) in enumerate(zip(TRUNK_BONES, ("root", *TRUNK_BONES), strict=False)):
        bones[bone] = (parent, (0, ups[at], 0), (0, ups[at + 1], 0), {"neck": 0.04, "head": 0.085}.get(bone, 0.1))
    for side, x in (("l", 1), ("r", -1)):
        shoulder, along = np.array([0.19 * x, hips + 0.51, 0]), turn((0, 0, 1), -x * arms_down) @ (x, 0, 0)

        def arm(metres, shoulder=shoulder, along=along):
            return shoulder + metres * along

        limb = {
            "collar": ("chest", (0.04 * x, hips + 0.5, 0), shoulder, 0.03),
            "upper_arm": ("collar_?", shoulder, arm(0.28), 0.04),
            "forearm": ("upper_arm_?", arm(0.28), arm(0.54), 0.03),
            "hand": ("forearm_?", arm(0.54), arm(0.7), 0.02),
            "thigh": ("pelvis", (0.09 * x, hips, 0), (0.09 * x, knee, 0), 0.06),
            "shin": ("thigh_?", (0.09 * x, knee, 0), (0.09 * x, 0.08, 0), 0.04),
            "foot": ("root" if loose_feet else "shin_?", (0.09 * x, 0.07, 0), None, 0),
            "toe": ("foot_?", (0.09 * x, 0.03, 0.12), (0.09 * x, 0.03, 0.19), 0.03),
        }
        if extras:
            limb["twist_a"] = ("upper_arm_?", arm(0.14), arm(0.2), 0.03)
            limb["forearm"] = ("twist_a_?", *limb.pop("forearm")[1:])
            limb["twist_b"] = ("forearm_?", arm(0.45), arm(0.5), 0.02)
            limb["hand"] = limb.pop("hand")
            for finger, at in product(range(3), range(3)):
                start = arm(0.62 + 0.025 * at) + np.array([0, 0, 0.015 * (finger - 1)])
                parent = f"digit{finger}{at - 1}_?" if at else "hand_?"
                limb[f"digit{finger}{at}"] = (parent, start, start + 0.025 * along, 0.005)
            for at, parent in enumerate(("head", "braid0_?", "braid1_?")):
                limb[f"braid{at}"] = (
                    parent,
                    (0.1 * x, ups[5] + 0.1 - 0.15 * at, -0.1),
                    (0.1 * x, ups[5] - 0.15 * at, -0.1),
                    0.01,
                )
            limb["ik_foot"] = ("root", (0.09 * x, 0.07, 0), None, 0)
            limb["ik_hand"] = ("root", arm(0.54), None, 0)
        bones |= {f"{bone}_{side}": (parent.replace("?", side), *rest) for bone, (parent, *rest) in limb.items()}
    if hierarchy == "biped":
        moved = {"thigh": "spine", "collar": "neck"}
    elif hierarchy == "handles":  # as Rigify's: only the bones that move vertices are a chain
        handles = {"hips_handle": ("root", (0, ups[0], 0), None, 0), "chest_handle": ("root", (0, ups[3], 0), None, 0)}
        bones = {
            "root": bones["root"],
            **handles,
            **bones,
            "bib": ("chest_handle", (0, ups[3], 0.1), (0, 1.4, 0.1), 0.02),
        }
        moved = {"thigh": "hips_handle", "collar": "chest_handle"}
    else:
        return bones
    return {bone: (moved.get(bone[:-2], parent), *rest) for bone, (parent, *rest) in bones.items()}


def box_of(bone, joint, tip, half):
    if bone.startswith("foot"):
        return np.array([(joint[0] + x, y, z) for z in (-0.06, 0.12) for x in (-0.04, 0.04) for y in (0, 0.07)])
    if tip is None:
        return np.empty((0, 3))
    along = np.subtract(tip, joint) / np.linalg.norm(np.subtract(tip, joint))
    one = np.cross(along, (0, 0, 1) if abs(along[2]) < 0.9 else (0, 1, 0))
    return np.array(
        [end + half * (a * one + b * np.cross(along, one)) for end in (joint, tip) for a in (-1, 1) for b in (-1, 1)]
    )


BOX_FACES = np.array([int(corner) for corner in "013032467475045051237276026064157173"])


def add_array(tree, rows, dtype="<f4"):
    rows = np.asarray(rows).reshape(len(rows), -1).astype(dtype)
    uri = "data:application/octet-stream;base64," + base64.b64encode(rows.tobytes()).decode()
    tree["buffers"].append({"uri": uri, "byteLength": rows.nbytes})
    tree["bufferViews"].append({"buffer": len(tree["buffers"]) - 1, "byteLength": rows.nbytes})
    accessor = {"bufferView": len(tree["bufferViews"]) - 1, "componentType": {"<f4": 5126, "<u2": 5123}[dtype]}
    accessor |= {"count": len(rows), "type": {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}")}
    tree["accessors"].append(accessor | {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()})
    return len(tree["accessors"]) - 1


def figure(naming="mixamo", rolled=False, unit=1.0, axes=None, armature=None, without=(), **shape):
    """The JSON of a .gltf. `axes` turns the model itself, and `armature` has the fields of the node above it."""
    bones, random = bones_of(**shape), np.random.default_rng(1)
    bones = {bone: row for bone, row in bones.items() if bone not in without}
    order, axes = list(bones), np.eye(3) if axes is None else axes
    tree = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": [], "nodes": []}
    world = {None: np.eye(4)}
    for bone, (parent, joint, _, _) in bones.items():
        world[bone] = np.eye(4)
        world[bone][:3, :3] = turn(random.normal(size=3), random.uniform(0, 180) * rolled)
        world[bone][:3, 3] = axes @ joint / unit
        local = np.linalg.inv(world[parent]) @ world[bone]
        node = {"translation": local[:3, 3].tolist(), "rotation": xyzw(local[:3, :3])}
        if children := [order.index(each) for each in order if bones[each][0] == bone]:
            node["children"] = children
        tree["nodes"].append(node | ({"name": name_of(bone, naming)} if naming else {}))
    boxes = [box_of(bone, *row[1:]) for bone, row in bones.items()]
    owners = np.concatenate([[at] * len(box) for at, box in enumerate(boxes)])
    attributes = {
        "POSITION": add_array(tree, np.vstack(boxes) @ axes.T / unit),
        "JOINTS_0": add_array(tree, np.outer(owners, (1, 0, 0, 0)), "<u2"),
        "WEIGHTS_0": add_array(tree, np.tile((1, 0, 0, 0), (len(owners), 1))),
        "TEXCOORD_0": add_array(tree, np.full((len(owners), 2), 0.25)),
    }
    corners = add_array(tree, np.concatenate([BOX_FACES + first for first in range(0, len(owners), 8)]), "<u2")
    binds = add_array(tree, np.array([np.linalg.inv(world[bone]).T.round(12) for bone in order]))
    tree["nodes"] += [{"name": "Armature", "children": [0], **(armature or {})}, {"name": "Body", "mesh": 0, "skin": 0}]
    return tree | {
        "scenes": [{"nodes": [len(order), len(order) + 1]}],
        "skins": [{"joints": list(range(len(order))), "inverseBindMatrices": binds}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": corners, "material": 0}]}],
        "materials": [{"name": "paint", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1]}}],
    }


def with_texture(tree, image, extension=None):
    tree["images"] = [{"uri": "data:application/octet-stream;base64," + base64.b64encode(image).decode()}]
    tree["textures"] = [{"extensions": {extension: {"source": 0}}} if extension else {"source": 0}]
    tree["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
    return tree | ({"extensionsUsed": [extension], "extensionsRequired": [extension]} if extension else {})


def saved(tree, folder, name="figure.gltf"):
    (folder / name).write_text(json.dumps(tree))
    return folder / name


def json_of(path):
    """A .glb's or a .gltf's JSON, with its one buffer inside it."""
    content = path.read_bytes()
    if content.startswith(b"glTF"):
        (size,) = struct.unpack_from("<I", content, 12)
        tree, buffer = json.loads(content[20 : 20 + size]), content[28 + size :]
    else:
        tree = json.loads(content)
        buffer = (path.parent / tree["buffers"][0]["uri"]).read_bytes()
    tree["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()
    return tree


def copy_of(sample, change, bones):
    """A sample with `mixamo` names, `nameless`, or in `centimetres`. `bones` is the sample's own match."""
    tree = json_of(sample)
    tree.pop("animations", None)
    regions = {name: region for region, name in bones.items()}
    for index, node in enumerate(tree["nodes"]):
        if change == "nameless":
            node.pop("name", None)
        elif change == "mixamo":
            node["name"] = name_of(regions.get(node.get("name"), f"mixamorig:Other{index}"), "mixamo")
    if change == "centimetres":
        tree["nodes"].append({"scale": [100] * 3, "children": tree["scenes"][0]["nodes"]})
        tree["scenes"][0]["nodes"] = [len(tree["nodes"]) - 1]
    return tree
