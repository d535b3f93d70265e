"""Maps a file's joints to the rig's regions. Names give the candidates, and the skeleton's motion picks among them."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from lodur.core.model.anatomy import REGIONS
from lodur.motion.bvh import Bvh
from lodur.motion.bvh_kinematics import joint_transforms
from lodur.motion.joint_names import LIMBS, PELVIS, Name, parse_name
from lodur.motion.rotations import Floats, dot, length, perpendicular_part, unit, unrotated

# The abdomen is posed from the pelvis and the chest.
MAPPED_REGIONS = tuple(region for region in REGIONS if region != "abdomen")
NAME_THE_JOINTS = "Say which joint is which with joints={{'{0}': NAME}}, or --joint {0}=NAME to lodur track"

_SAMPLED_FRAMES = 60
# A limb's upper bone over its lower. Skeletons that are fitted to markers often put the wrist far up the forearm.
_UPPER_TO_LOWER = {"hand": (0.6, 2.3), "foot": (0.65, 1.55)}
_LONGEST_LEAD_IN = 1.3  # a collar bone or a dummy hip, as a share of the limb's upper bone
_MOST_CROOKED = 0.15  # how far a twist joint may be off its bone, as a share of the bone's length
_MOST_SWING_RAD = 0.1  # how far a bone may swing in its own joint's axes
_NAMES_SHOWN = 30

Words = dict[str, tuple[str, ...]]


def map_joints(bvh: Bvh, given: Mapping[str, str]) -> dict[str, int]:
    """The joint for each of `MAPPED_REGIONS`. `given` has the names of those that the caller chose."""
    names = [parse_name(joint.name) for joint in bvh.joints]
    chosen = {region: _joint_called(bvh, name) for region, name in given.items()}
    mapping: dict[str, int] = {}
    for words in LIMBS:
        for side in "lr":
            mapping |= _named_limb(bvh, names, words, side, chosen)
    if missing := [region for region in REGIONS[4:] if region not in mapping]:
        raise ValueError(_unknown_skeleton(bvh, mapping, missing))

    sample = bvh.values[np.unique(np.linspace(0, len(bvh.values) - 1, _SAMPLED_FRAMES).astype(int))]
    for words in LIMBS:
        ends = [mapping[f"{next(iter(words))}_{side}"] for side in "lr"]
        trunk = _shared_ancestry(bvh, *ends)
        for side, end in zip("lr", ends, strict=True):
            chain = [joint for joint in bvh.ancestry(end)[::-1] if joint not in trunk]
            mapping |= _moving_limb(bvh, names, words, side, chosen, chain, sample)
    return _trunk(bvh, names, mapping) | mapping | chosen


def _joint_called(bvh: Bvh, name: str) -> int:
    found = [index for index, joint in enumerate(bvh.joints) if name and joint.name == name]
    if len(found) > 1:
        raise ValueError(f"{len(found)} joints are called {name!r}, so one must be renamed in the file")
    if not found:
        raise ValueError(f"no joint is called {name!r}. Choose from: {listed([joint.name for joint in bvh.joints])}")
    return found[0]


def _by_name(names: list[Name], words: tuple[str, ...], among: list[int]) -> list[int]:
    """The joints that one of the words names, likeliest first."""
    found = [joint for joint in among if names[joint].bone in words]
    return sorted(found, key=lambda joint: (names[joint].is_control, words.index(names[joint].bone)))


def _named_limb(bvh: Bvh, names: list[Name], words: Words, side: str, chosen: dict[str, int]) -> dict[str, int]:
    """The most complete limb, each bone among the ancestors of the one before.

    Of equals it is the first, since a wrist comes before its hand.
    """

    def matches(bone: str, among: list[int], named_side: str) -> list[int]:
        if (joint := chosen.get(f"{bone}_{side}")) is None:
            return _by_name(names, words[bone], [joint for joint in among if names[joint].side == named_side])
        return [joint] if joint in among else []

    best: dict[str, int] = {}
    order = list(words)
    for skipped, outermost in enumerate(order):
        ends = matches(outermost, list(range(len(names))), side)
        for joint in sorted(ends, key=lambda index: (names[index].is_control, index)):
            limb, named_side = {f"{outermost}_{side}": joint}, names[joint].side or side
            for bone in order[skipped + 1 :]:
                found = matches(bone, bvh.ancestry(joint)[:0:-1], named_side)
                if bone == order[1]:  # of "Leg1" and "Leg2", the shin is the one that leaves a thigh
                    found.sort(key=lambda middle: not matches(order[2], bvh.ancestry(middle)[1:], named_side))
                if found:
                    joint = limb[f"{bone}_{side}"] = found[0]
            if len(limb) == len(order):
                return limb
            best = max(best, limb, key=len)
    return best


def _moving_limb(
    bvh: Bvh, names: list[Name], words: Words, side: str, chosen: dict[str, int], chain: list[int], sample: Floats
) -> dict[str, int]:
    """The likeliest joints of a chain from the trunk that move as two bones do. Empty if none do.

    A dummy hip or a collar bone may have any name, but the limb does not turn with it, or leaves it at an angle.
    """
    if not chain:
        return {}
    end_bone, middle_bone, root_bone = words
    children = [index for index, joint in enumerate(bvh.joints) if joint.parent == chain[-1]]
    second_ends = [] if f"{end_bone}_{side}" in chosen else _by_name(names, words[end_bone], children)[:1]
    ends, chain = [chain[-1], *second_ends], chain + second_ends
    positions, rotation = joint_transforms(bvh, set(bvh.ancestry(chain[-1])), sample)

    @cache
    def size(inner: int, outer: int) -> float:
        return float(np.median(length(positions[outer] - positions[inner])))

    def swing(bone: Floats, joint: int) -> float:
        own = unit(unrotated(rotation[joint], bone)) if joint in rotation else unit(bone)
        return float(np.percentile(length(own - np.median(own, axis=0)), 90))

    @cache
    def is_bone(inner: int, outer: int) -> bool:
        bone = positions[outer] - positions[inner]
        if swing(bone, inner) > min(_MOST_SWING_RAD, 0.005 + swing(bone, bvh.joints[inner].parent) / 2):
            return False
        between = np.array(
            [positions[joint] - positions[inner] for joint in chain[chain.index(inner) : chain.index(outer)]]
        )
        along, off = dot(between, unit(bone)).mean(axis=1), length(perpendicular_part(between, unit(bone))).mean(axis=1)
        return bool((off <= np.minimum(along + 0.02 * size(inner, outer), _MOST_CROOKED * size(inner, outer))).all())

    def candidates(bone: str, among: list[int], unnamed: bool) -> list[int]:
        if (joint := chosen.get(f"{bone}_{side}")) is not None:
            return [joint] if joint in among else []
        return _by_name(names, words[bone], among) + among * unnamed

    if size(ends[0], ends[-1]) < 0.01 * size(chain[0], ends[0]):
        ends.reverse()  # of an ankle and a foot in one place, the second has the turns of both
    shortest, longest = _UPPER_TO_LOWER[end_bone]
    for end in ends:
        for middle in candidates(middle_bone, chain[: chain.index(end)], unnamed=False):
            for root in candidates(root_bone, chain[: chain.index(middle)], unnamed=True):
                upper, lower = size(root, middle), size(middle, end)
                in_proportion = max(shortest * lower, size(chain[0], root) / _LONGEST_LEAD_IN) < upper < longest * lower
                if in_proportion and is_bone(root, middle) and is_bone(middle, end):
                    return {f"{bone}_{side}": joint for bone, joint in zip(words, (end, middle, root), strict=True)}
    return {}


def _trunk(bvh: Bvh, names: list[Name], limbs: dict[str, int]) -> dict[str, int]:
    """The pelvis, chest and head. 3ds Max hangs the thighs on the spine, and the collar bones on the neck."""
    hips = _shared_ancestry(bvh, limbs["thigh_l"], limbs["thigh_r"])
    shoulders = _shared_ancestry(bvh, limbs["upper_arm_l"], limbs["upper_arm_r"])
    if not hips or not shoulders or hips[-1] != shoulders[-1]:
        raise ValueError("its arms and legs do not hang from one root")
    pelvis = next((joint for joint in hips if names[joint].bone in PELVIS), hips[0])
    chest = next((joint for joint in shoulders if names[joint].bone != "neck"), shoulders[0])
    return {"pelvis": pelvis, "chest": chest, "head": _head(bvh, names, chest)}


def _shared_ancestry(bvh: Bvh, left: int, right: int) -> list[int]:
    others = set(bvh.ancestry(right))
    return [joint for joint in bvh.ancestry(left) if joint in others]


def _head(bvh: Bvh, names: list[Name], chest: int) -> int:
    """The head's joint. In Rigify it is the last of the spine, and with no head or neck it is the chest."""
    root = bvh.ancestry(chest)[-1]
    real = [joint for joint, name in enumerate(names) if not name.is_control and bvh.ancestry(joint)[-1] == root]
    heads = [joint for joint in real if names[joint].bone == "head"]
    spine = [joint for joint in real if names[joint].bone in ("neck", "spine")]
    above = [joint for joint in spine if joint not in bvh.ancestry(chest)]
    return heads[0] if heads else max(above, key=lambda joint: len(bvh.ancestry(joint)), default=chest)


def _unknown_skeleton(bvh: Bvh, mapping: dict[str, int], missing: list[str]) -> str:
    spare = [joint.name for index, joint in enumerate(bvh.joints) if index not in mapping.values()]
    return (
        f"the skeleton is unknown. No joint was found for {', '.join(missing)}: each must hang from the one before it "
        f"in its limb. {NAME_THE_JOINTS.format(missing[0])}. Joints that could not be placed: {listed(spare)}"
    )


def listed(names: list[str], most: int = _NAMES_SHOWN) -> str:
    names = [name for name in names if name]
    shown = ", ".join(repr(name[:40]) for name in names[:most]) or "none"
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")
