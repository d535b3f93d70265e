"""Finds the limbs and the head of a standing skeleton from its shape alone."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations, islice

import numpy as np

from lodur.motion.avatars.by_name import Limb, is_in_proportion
from lodur.motion.avatars.skeleton import Skeleton
from lodur.motion.rotations import Floats, length, perpendicular_part, unit

# From the midline to the shoulder, the upper arm, the forearm and the hand, as shares of their sum.
_ARM_SHARES = np.array([0.21, 0.31, 0.29, 0.19])
# From where the leg leaves the trunk down to the hip, the thigh, the shin, and the ankle's height.
_LEG_SHARES = np.array([0.0, 0.45, 0.46, 0.09])
_WORST_FIT = 0.12  # as a sum of squared differences in those shares
_SKIPPED_JOINT_COST = 0.008
_LEAST_LEAD = 0.02  # over a rival in another branch, such as a wing or a second pair of arms
_MOST_TWIST_JOINTS = 3
_MOST_CROOKED = 0.08  # how far a twist joint may be off its bone, as a share of the bone's length
_MOST_PLANES = 12


class Shape:
    """A skeleton's mirror plane and vertical. A side is the sign of the distance from that plane."""

    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self._joints = np.flatnonzero(skeleton.deforms)
        positions = skeleton.positions[self._joints]
        self._size = float(np.ptp(positions, axis=0).max())
        self.normal, centre = max(self._planes(), key=lambda plane: self._symmetry(*plane))
        self.across = skeleton.positions @ self.normal - centre
        self.up = unit(perpendicular_part(self._vertical(), self.normal))
        self._heights = skeleton.positions @ self.up - (skeleton.surface[0] @ self.up).min()

    def limb(self, is_leg: bool, side: int, fixed: Mapping[int, int], above: int | None = None) -> Limb | None:
        """The best fit, if it is good and has no rival. `fixed` has known bones by their place in the limb."""
        skeleton = self._skeleton
        beside = {each for each in self._joints.tolist() if side * self.across[each] > 0.01 * self._size}
        lines = {each: [bone for bone in skeleton.ancestry(each) if bone in beside] for each in beside}
        widest = max((side * self.across[each] for each in beside), default=1.0)

        @cache
        def hand_length(hand: int) -> float:
            return float(np.percentile(length(skeleton.surface_under(hand) - skeleton.positions[hand]), 98))

        def cost(limb: Limb) -> float:
            root, middle, end = skeleton.positions[list(limb)]
            upper, lower = length(middle - root), length(end - middle)
            if is_leg:
                if min(unit(root - middle) @ self.up, unit(middle - end) @ self.up) < 0.75:
                    return np.inf
                lead_in = self._heights[lines[limb[0]][-1]] - self._heights[limb[0]]
                parts = np.array([abs(lead_in), upper, lower, self._heights[limb[2]]])
                return float(np.sum((parts / parts.sum() - _LEG_SHARES) ** 2))
            if above is not None and self._heights[limb[0]] < self._heights[above] + 0.08 * self._size:
                return np.inf
            parts = np.array([side * self.across[limb[0]], upper, lower, hand_length(limb[2])])
            # Braids and straps may have an arm's proportions, but do not reach as far out.
            narrowness = 1 - (side * self.across[skeleton.is_under[limb[0]] & skeleton.deforms]).max() / widest
            return float(np.sum((parts / parts.sum() - _ARM_SHARES) ** 2) + 0.15 * narrowness**2)

        fits = sorted(
            (cost(limb) + _SKIPPED_JOINT_COST * skipped, limb)
            for limb, skipped in self._chains(lines, is_leg)
            if all(limb[place] == bone for place, bone in fixed.items()) and is_in_proportion(skeleton, limb)
        )
        if not fits or not fits[0][0] < _WORST_FIT:
            return None
        least, best = fits[0]
        rivals = [each for each, limb in fits if lines[limb[0]][-1] != lines[best[0]][-1]]
        return None if rivals and rivals[0] < least + _LEAST_LEAD else best

    def _chains(self, lines: dict[int, list[int]], is_leg: bool) -> Iterator[tuple[Limb, int]]:
        """Each three joints with only twist joints between them, and how many those are."""
        bones = {
            outer: [
                (inner, at)
                for at, inner in enumerate(line[1 : _MOST_TWIST_JOINTS + 2])
                if self._is_straight(line[: at + 2])
            ]
            for outer, line in lines.items()
        }
        # Rigs for inverse kinematics hang their feet from the root.
        tops = sorted((each for each, line in lines.items() if len(line) == 1), key=lambda each: self._heights[each])
        loose_feet = [each for each in tops[:3] if is_leg and self._heights[each] < 0.2 * self._size]
        for middle, uppers in bones.items():
            ends = [(end, skipped) for end in lines for inner, skipped in bones[end] if inner == middle]
            for end, skipped in ends + [(foot, 1) for foot in loose_feet if foot not in lines[middle]]:
                yield from (((root, middle, end), skipped + more) for root, more in uppers)

    def _is_straight(self, line: list[int]) -> bool:
        offsets = self._skeleton.positions[line] - self._skeleton.positions[line[-1]]
        return bool(length(perpendicular_part(offsets, unit(offsets[0]))).max() <= _MOST_CROOKED * length(offsets[0]))

    def _planes(self) -> Iterator[tuple[Floats, float]]:
        """Each candidate's normal and distance from the origin: the file's axes, and between like siblings."""
        skeleton = self._skeleton
        positions, counts = skeleton.positions, skeleton.is_under.sum(axis=1)
        for axis in np.eye(3):
            yield axis, float(np.median(positions[self._joints] @ axis))
        branches = sorted((each for each in self._joints if counts[each] >= 2), key=lambda each: -counts[each])[:100]
        twins = (
            pair
            for pair in map(list, combinations(branches, 2))
            if np.ptp(counts[pair]) == 0 == np.ptp(skeleton.parents[pair])
        )
        for one, other in islice(twins, _MOST_PLANES):
            normal = unit(positions[one] - positions[other])
            yield normal, float(normal @ (positions[one] + positions[other]) / 2)

    def _symmetry(self, normal: Floats, centre: float) -> float:
        """About how many joints off the plane have a mirror image."""
        positions = self._skeleton.positions[self._joints]
        across = positions @ normal - centre
        images = (positions - 2 * across[:, None] * normal)[np.abs(across) > 0.03 * self._size]
        gaps = length(images[:, None] - positions).min(axis=1)
        return float(np.exp(-((gaps / (0.02 * self._size)) ** 2)).sum())

    def _vertical(self) -> Floats:
        """glTF's +y, unless the body plainly lies along another axis. Then its feet are the end nearer the origin."""
        positions = self._skeleton.positions[self._joints]
        extents = np.ptp(perpendicular_part(positions, self.normal), axis=0)
        if extents[1] > 0.6 * extents.max():
            return np.array([0.0, 1, 0])
        along = positions[:, extents.argmax()]
        return np.asarray(np.eye(3)[extents.argmax()] * (1 if along.max() > -along.min() - 0.1 * extents.max() else -1))


def head_by_shape(skeleton: Skeleton, upright: Floats, shoulders: tuple[int, int]) -> int | None:
    """Of the joints on the midline above the shoulders, the one that moves most of what is above it."""
    middle = skeleton.positions[list(shoulders)].mean(axis=0)
    width = np.ptp(skeleton.positions[list(shoulders)] @ upright[:, 1])
    _, across, heights = ((skeleton.positions - middle) @ upright).T
    carries_an_arm = skeleton.is_under[:, list(shoulders)].any(axis=1)
    found = np.flatnonzero(skeleton.deforms & ~carries_an_arm & (np.abs(across) < 0.1 * width) & (heights > 0))
    if not len(found):
        return None
    if not skeleton.has_surface:
        top = found[heights[found].argmax()]
        line = [bone for bone in skeleton.ancestry(top) if bone in found][::-1]
        return line[max(min(1, len(line) - 1), len(line) - 2)]
    points, owners = skeleton.surface
    rises = np.maximum((points - middle) @ upright[:, 2] - heights[owners], 0)
    return int(found[np.bincount(owners, rises, len(heights))[found].argmax()])


def toes_lead(skeleton: Skeleton, feet: tuple[int, int], forward: Floats) -> int:
    """1 if the feet reach farther this way from the ankles than the other, -1 if less far, and 0 if it is unclear."""
    reaches = [(skeleton.surface_under(foot) - skeleton.positions[foot]) @ forward for foot in feet]
    ahead, behind = sum(each.max() for each in reaches), -sum(each.min() for each in reaches)
    stance = length(skeleton.positions[feet[0]] - skeleton.positions[feet[1]])
    return int(np.sign(ahead - behind)) if abs(ahead - behind) > 0.2 * (ahead + behind) + 0.1 * stance else 0
