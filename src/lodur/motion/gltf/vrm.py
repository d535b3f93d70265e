"""Reads the table of humanoid bones that a VRM file carries."""

from typing import Any

from lodur.motion.avatars.skeleton import Skeleton
from lodur.motion.gltf.document import member

_LIMB_BONES = {
    **{"UpperArm": "upper_arm", "LowerArm": "forearm", "Hand": "hand"},
    **{"UpperLeg": "thigh", "LowerLeg": "shin", "Foot": "foot"},
}
# The back has up to three bones there, which the skeleton's shape tells apart.
_REGIONS = {"hips": "pelvis", "head": "head"} | {
    side + bone: f"{region}_{side[0]}" for side in ("left", "right") for bone, region in _LIMB_BONES.items()
}


def declared_bones(model: Any, skeleton: Skeleton) -> dict[str, int]:
    """The bone for each region that VRM 0, VRM 1 or a VRM animation names. Empty for any other file."""
    nodes = {}
    for extension in ("VRM", "VRMC_vrm", "VRMC_vrm_animation"):
        table = member(model.extensions, extension, "humanoid", "humanBones")
        if isinstance(table, list):
            nodes = {str(member(entry, "bone")): member(entry, "node") for entry in table}
        elif isinstance(table, dict):
            nodes = {name: member(entry, "node") for name, entry in table.items()}
    own = skeleton.nodes.tolist()
    return {region: own.index(nodes[name]) for name, region in _REGIONS.items() if nodes.get(name) in own}
