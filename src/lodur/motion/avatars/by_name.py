"""Finds a limb's three bones by their names."""

from collections.abc import Mapping
from itertools import product

from lodur.motion.avatars.skeleton import Skeleton
from lodur.motion.joint_names import LIMBS, Name
from lodur.motion.rotations import length

Limb = tuple[int, int, int]  # bones, from the trunk outward
_MOST_BONE_RATIO = 2.8
_MOST_CANDIDATES = 6


def named_limb(
    skeleton: Skeleton, names: list[Name], regions: tuple[str, ...], given: Mapping[str, int]
) -> Limb | None:
    """The likeliest three that are spaced as a limb's joints. They need not hang from each other."""
    root, middle, end = (
        [given[region]] if region in given else _candidates(skeleton, names, region) for region in regions
    )

    def doubt(ranked: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        ranks, bones = zip(*ranked, strict=True)
        breaks = sum(not skeleton.is_under[inner, outer] for inner, outer in (bones[:2], bones[1:]))
        return (
            sum(not skeleton.deforms[each] for each in bones),
            sum(names[each].is_control for each in bones),
            breaks,
            sum(ranks),
        )

    for (_, top), (_, hinge), (_, tip) in sorted(product(*map(enumerate, (root, middle, end))), key=doubt):
        if is_in_proportion(skeleton, (top, hinge, tip)):
            return top, hinge, tip
    return None


def is_in_proportion(skeleton: Skeleton, limb: Limb) -> bool:
    root, middle, end = skeleton.positions[list(limb)]
    upper, lower = length(middle - root), length(end - middle)
    runs_inward = skeleton.is_under[limb[1], limb[0]] or skeleton.is_under[limb[2], limb[1]]
    # Only their places say that two bones belong together, if neither hangs from the other.
    doubles_back = not skeleton.is_under[limb[1], limb[2]] and (middle - root) @ (end - middle) < 0
    return bool(max(upper, lower) < _MOST_BONE_RATIO * min(upper, lower) and not runs_inward and not doubles_back)


def _candidates(skeleton: Skeleton, names: list[Name], region: str) -> list[int]:
    bone, side = region[:-2], region[-1]
    words = (LIMBS[0] | LIMBS[1])[bone]
    found = [
        each for each, name in enumerate(names) if skeleton.is_joint[each] and name.bone in words and name.side == side
    ]

    def doubt(each: int) -> tuple[bool, bool, int]:
        # Of a wrist and its hand, the first is where the limb bends.
        word = 0 if bone in ("hand", "foot") else words.index(names[each].bone)
        return not skeleton.deforms[each], names[each].is_control, word

    return sorted(found, key=doubt)[:_MOST_CANDIDATES]
