"""Reads which bone is which from a file that says so: a VRM, or one from `write_avatar`."""

from typing import Any

from lodur.core.model.anatomy import REGIONS
from lodur.motion.avatars.skeleton import Skeleton
from lodur.motion.gltf.document import member

REGION_EXTRA = "lodur_region"  # in a node's extras

_LIMB_BONES = {
    **{"UpperArm": "upper_arm", "LowerArm": "forearm", "Hand": "hand"},
    **{"UpperLeg": "thigh", "LowerLeg": "shin", "Foot": "foot"},
}
# The back has up to three bones there, which the skeleton's shape tells apart.
_REGIONS = {"hips": "pelvis", "head": "head"} | {
    side + bone: f"{region}_{side[0]}" for side in ("left", "right") for bone, region in _LIMB_BONES.items()
}


def declared_bones(model: Any, skeleton: Skeleton) -> dict[str, int]:
    """The bone for each region that VRM 0, VRM 1, a VRM animation or a node's extras name."""
    nodes = {}
    for extension in ("VRM", "VRMC_vrm", "VRMC_vrm_animation"):
        table = member(model.extensions, extension, "humanoid", "humanBones")
        if isinstance(table, list):
            nodes = {str(member(entry, "bone")): member(entry, "node") for entry in table}
        elif isinstance(table, dict):
            nodes = {name: member(entry, "node") for name, entry in table.items()}
    own = skeleton.nodes.tolist()
    declared = {region: own.index(nodes[name]) for name, region in _REGIONS.items() if nodes.get(name) in own}
    marks = (member(model.nodes[node].extras, REGION_EXTRA) for node in own)
    return declared | {region: bone for bone, region in enumerate(marks) if region in REGIONS}
