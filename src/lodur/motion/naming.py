"""Finds which of a file's joints stand for the rig's regions, by their names and their places in the tree."""

import re
from typing import NamedTuple

from lodur.core.anatomy import REGIONS
from lodur.motion.bvh import Bvh

# Likeliest first. "Shoulder" is a collar bone in some skeletons and "leg" a thigh in others, so a limb
# is searched from its end inward, each bone among the ancestors of the one before.
_LIMBS = (
    {
        "hand": ("hand", "wrist"),
        "forearm": ("forearm", "lowerarm", "loarm", "lowarm", "armlower", "elbow", "radius"),
        "upper_arm": ("upperarm", "uparm", "armupper", "humerus", "shldr", "arm", "shoulder"),
    },
    {
        "foot": ("foot", "ankle"),
        "shin": ("shin", "calf", "lowerleg", "loleg", "lowleg", "leglower", "knee", "tibia", "leg"),
        "thigh": ("thigh", "upperleg", "upleg", "legupper", "femur", "leg", "hip"),
    },
)
_PELVIS = ("pelvis", "hips", "hip")
_BONES = {*_PELVIS, "spine", "neck", "head", *(word for limb in _LIMBS for words in limb.values() for word in words)}
_SIDES = {"l": "l", "left": "l", "r": "r", "right": "r"}
_DECORATIONS = {"bend", "bone", "joint", "jnt"}
_CONTROLS = {"ik", "fk", "mch", "org", "ctrl", "vis"}  # an animator's handles, which repeat the real bones' names
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_NAME = 200
_NAMES_SHOWN = 30


class _Name(NamedTuple):
    bone: str  # one of the known words, or empty
    side: str
    is_control: bool


def _parsed(name: str) -> _Name:
    """The longest known ending counts, so any prefix may come first, and "UpLeg" is no "Leg"."""
    name = re.split("[:|]", name[-_LONGEST_NAME:])[-1]
    words = [word.lower() for word in _WORD.findall(name)]
    is_control = name.startswith("__") or not _CONTROLS.isdisjoint(words)
    side = next((_SIDES[word] for word in reversed(words) if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES and word not in _DECORATIONS]
    for start in range(len(words)):
        ending = "".join(words[start:])
        if ending in _BONES:
            return _Name(ending, side, is_control)
        for mark, meant in _SIDES.items():  # run together, as in "lfemur"
            if not side and ending.startswith(mark) and ending.removeprefix(mark) in _BONES:
                return _Name(ending.removeprefix(mark), meant, is_control)
    return _Name("", side, is_control)


def place_joints(bvh: Bvh) -> dict[str, int]:
    """The joint for each region but the abdomen, which is posed from the pelvis and the chest."""
    names = [_parsed(joint.name) for joint in bvh.joints]
    placed: dict[str, int] = {}
    for limb in _LIMBS:
        for side in "lr":
            placed |= _limb(bvh, names, limb, side)
    missing = [region for region in REGIONS[4:] if region not in placed]
    if missing:
        raise ValueError(_unknown_skeleton(bvh, placed, missing))

    # 3ds Max hangs the thighs on the spine, and the collar bones on the neck.
    hips = _shared_lineage(bvh, placed["thigh_l"], placed["thigh_r"])
    shoulders = _shared_lineage(bvh, placed["upper_arm_l"], placed["upper_arm_r"])
    if not hips or not shoulders or bvh.lineage(hips[0])[-1] != shoulders[-1]:
        raise ValueError("its arms and legs do not hang from one root")
    placed["pelvis"] = next((joint for joint in hips if names[joint].bone in _PELVIS), hips[0])
    placed["chest"] = next((joint for joint in shoulders if names[joint].bone != "neck"), shoulders[0])
    placed["head"] = _head(bvh, names, placed["chest"])
    return placed


def _limb(bvh: Bvh, names: list[_Name], bones: dict[str, tuple[str, ...]], side: str) -> dict[str, int]:
    """The most complete limb. Of equals it is the first, since a wrist comes before its hand."""

    def matches(bone: str, among: list[int]) -> list[int]:
        found = [joint for joint in among if names[joint].side == side and names[joint].bone in bones[bone]]
        return sorted(found, key=lambda joint: (names[joint].is_control, bones[bone].index(names[joint].bone)))

    best: dict[str, int] = {}
    order = list(bones)
    for skipped, outermost in enumerate(order):
        for joint in sorted(matches(outermost, list(range(len(names)))), key=lambda at: (names[at].is_control, at)):
            limb = {f"{outermost}_{side}": joint}
            for bone in order[skipped + 1 :]:
                if found := matches(bone, bvh.lineage(joint)[:0:-1]):
                    joint = limb[f"{bone}_{side}"] = found[0]
            if len(limb) == len(bones):
                return limb
            best = max(best, limb, key=len)
    return best


def _shared_lineage(bvh: Bvh, left: int, right: int) -> list[int]:
    others = set(bvh.lineage(right))
    return [joint for joint in bvh.lineage(left) if joint in others]


def _head(bvh: Bvh, names: list[_Name], chest: int) -> int:
    """Rigify's head is the last of its spine. With no head or neck at all, the head stays on the chest."""
    root = bvh.lineage(chest)[-1]
    real = [joint for joint, name in enumerate(names) if not name.is_control and bvh.lineage(joint)[-1] == root]
    heads = [joint for joint in real if names[joint].bone == "head"]
    spine = [joint for joint in real if names[joint].bone in ("neck", "spine")]
    above = [joint for joint in spine if joint not in bvh.lineage(chest)]
    return heads[0] if heads else max(above, key=lambda joint: len(bvh.lineage(joint)), default=chest)


def _unknown_skeleton(bvh: Bvh, placed: dict[str, int], missing: list[str]) -> str:
    spare = [joint.name for index, joint in enumerate(bvh.joints) if joint.name and index not in placed.values()]
    shown = ", ".join(repr(name[:40]) for name in spare[:_NAMES_SHOWN]) or "none"
    more = f" and {len(spare) - _NAMES_SHOWN} more" if len(spare) > _NAMES_SHOWN else ""
    return (
        f"the skeleton is unknown. No joint was found for {', '.join(missing)}: name those joints so. "
        f"Joints that could not be placed: {shown}{more}"
    )
