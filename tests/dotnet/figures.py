"""What the C# checks need of each figure: its avatar file, its skeleton at rest, and Python's poses of it."""

import json

import numpy as np
from avatars.figures import bones_of, name_of
from native.mapping import SHAPES, avatar_named, cases

from lodur.native.files import avatar_file

# The figures' chest is Unity's optional UpperChest, which is no region's Humanoid bone.
HUMANOID = {name_of(bone, "unity"): bone for bone in bones_of() if bone not in ("root", "chest", "toe_l", "toe_r")}


def write_figures(folder):
    (folder / "figures.json").write_text(json.dumps([_described(name, folder) for name in SHAPES]))


def _described(name, folder):
    avatar = avatar_named(name, folder)
    (folder / f"{name}.avatar").write_bytes(avatar_file(avatar))
    shape = {key: value for key, value in SHAPES[name].items() if key in ("extras", "arms_down", "legs")}
    # Upright and facing ahead, as Unity wants a Humanoid, whichever way its file has it.
    joints = {name_of(bone, "mixamo"): np.roll(row[1], 1).tolist() for bone, row in bones_of(**shape).items()}
    humanoid = {name_of(bone, "mixamo"): theirs for theirs, bone in HUMANOID.items()}
    nodes = [
        {"Name": node, "Parent": parent, "At": joints.get(node, [0, 0, 0]), "Humanoid": humanoid.get(node)}
        for node, parent in zip(avatar.names, avatar._skeleton.parents.tolist(), strict=True)
    ]
    posed = []
    for without, limb, state, pose in cases():
        transforms = avatar.transforms(pose)
        wanted = {"Transforms": np.hstack(transforms).tolist(), "Joints": avatar._world(transforms)[:, :3, 3].tolist()}
        posed.append({"Without": without, "Limb": limb, "State": state.tolist(), **wanted})
    return {"File": f"{name}.avatar", "Nodes": nodes, "Cases": posed}
