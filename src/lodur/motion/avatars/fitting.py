"""Measures an avatar's rest pose against the rig, and fills in the mapper's tables."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.core.model import anatomy
from lodur.core.model.anatomy import ABDOMEN, CHEST, HEAD, IS_LEG, LIMB_ROOT, LIMB_SIDE, PELVIS, REGION_COUNT, REGIONS
from lodur.motion.avatars import tables
from lodur.motion.avatars.matching import Match, midpoint
from lodur.motion.avatars.skeleton import FILE_TO_WORLD, NO_BONE, Ints, Skeleton, rotation_part
from lodur.motion.avatars.tables import COLLAR_FRAME, NO_ROW, TWISTED_FOREARM_FRAME
from lodur.motion.filters import smoothstep
from lodur.motion.grounding import bounding_spheres
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.rotations import (
    FORWARD,
    LEFT,
    UP,
    Floats,
    frame_of,
    length,
    perpendicular_part,
    quaternions_of,
    rotations_of,
    unit,
)

_RIG_JOINTS = forward_kinematics(np.zeros((1, anatomy.MUSCLE_COUNT)), anatomy.HIP_HEIGHT_M * UP, np.eye(3))[0][0]
_DIRECTIONS = unit(np.array([each for each in product((-1.0, 0, 1), repeat=3) if any(each)]))
_MOST_STRETCH = 1.1  # a parent's longest axis over its shortest
_MOST_SPREAD_RAD = np.radians(50)
_RIG_SPREAD_RAD = np.radians(6)  # the rig's arms hang about this far out anyway
_MOST_HEAD_PULL = 0.75  # which tilts a level head up by 37°
_MOST_SQUASH = 0.35
_STRAY_SHARE = 0.02  # of a region's vertices, which may be straps and spikes that sink into the floor


class Tables(NamedTuple):
    fit: NDArray[Any]
    bones: NDArray[Any]
    driven: NDArray[Any]


class _Link(NamedTuple):
    """How one bone is driven. The fields are those of `tables.DRIVEN`, but `joined_to` is a bone."""

    joined_to: int
    frame: int
    other_frame: int
    share: float = 0.0


class _Rest:
    """The rest pose in the rig's axes, scaled to the reference height."""

    def __init__(self, skeleton: Skeleton, match: Match, metres_per_unit: float) -> None:
        self.skeleton = skeleton
        self.bones = [match.bones.get(region, NO_BONE) for region in REGIONS]
        self._to_rig = metres_per_unit * match.upright
        self.positions = skeleton.positions @ self._to_rig
        self.points = skeleton.surface[0] @ self._to_rig
        self.hips = midpoint(skeleton, match.bones, "thigh") @ self._to_rig
        self.frames = np.tile(np.eye(3), (tables.FRAME_COUNT, 1, 1))
        for limb, root in enumerate(LIMB_ROOT):
            self.frames[root : root + 2] = _limb_frames(self.limb_joints(limb), IS_LEG[limb])
            if not IS_LEG[limb]:
                self.frames[TWISTED_FOREARM_FRAME + limb] = self.frames[root + 1]
                self.frames[root + 2] = _hand_frame(self.points_from(root + 2), self.frames[root + 1], LIMB_SIDE[limb])

    def limb_joints(self, limb: int) -> Floats:
        return self.positions[self.bones[LIMB_ROOT[limb] :][:3]]

    def points_from(self, region: int) -> Floats:
        """The vertices of a region's bone and all below it, from its joint."""
        return np.asarray(
            self.skeleton.surface_under(self.bones[region]) @ self._to_rig - self.positions[self.bones[region]]
        )


def fitted(skeleton: Skeleton, match: Match, metres_per_unit: float, is_mannequin: bool) -> Tables:
    """`metres_per_unit` makes the avatar as tall as the reference rig."""
    rest = _Rest(skeleton, match, metres_per_unit)
    back = rest.positions[[rest.bones[root] for root in LIMB_ROOT[:2]]].mean(axis=0) - rest.hips
    if not unit(back)[2] > 0.7:
        raise ValueError("it does not stand upright in its rest pose, as a humanoid does")
    links = _trunk_links(rest)
    trunk_rows = len(links)
    for limb in range(len(LIMB_ROOT)):
        links |= _limb_links(rest, limb, links)
    links |= _adopted(rest, links)
    rows = {bone: row for row, bone in enumerate(links)}

    fit = np.zeros(1, tables.FIT)
    fit["metres_per_unit"], fit["root_count"] = metres_per_unit, np.count_nonzero(skeleton.parents == NO_BONE)
    fit["trunk_rows"], fit["region_row"] = trunk_rows, [rows.get(bone, 0) for bone in rest.bones]
    fit["has_abdomen"], fit["keeps_contacts"] = rest.bones[ABDOMEN] != NO_BONE, not is_mannequin
    regions = _regions_of_points(rest, links)
    _measure_hulls(fit[0], rest, regions)
    _measure_limbs(fit[0], rest, regions)
    return Tables(fit, *_bone_tables(rest, links, match.upright, metres_per_unit))


def _swung(vector: Floats, start: Floats, end: Floats) -> Floats:
    """A vector that is square to one direction, after the shortest turn from that direction to another."""
    halfway = unit(start + end)
    return np.asarray(vector - 2 * (vector @ halfway) * halfway)


def _limb_frames(joints: Floats, is_leg: bool) -> list[Floats]:
    """The frames of a limb's two bones. Its hinge is as its bend shows, or else as if it had swung out from hanging."""
    upper, lower = unit(np.diff(joints, axis=0))
    untwisted = _swung(LEFT, -UP, upper)
    normal = np.cross(upper, lower) if is_leg else np.cross(lower, upper)
    shown = smoothstep(length(normal), np.sin(np.radians(12)), np.sin(np.radians(30)))
    shown = shown * smoothstep(unit(normal) @ untwisted, -0.3, 0.0)  # a limb that bends backward shows nothing
    first = frame_of(-upper, shown * unit(normal) + (1 - shown) * untwisted)
    return [first, frame_of(-lower, _swung(first[:, 1], upper, lower))]


def _hand_frame(points: Floats, forearm: Floats, side: float) -> Floats:
    """The forearm's frame, turned to lie along the hand, and rolled if the hand is plainly flat another way."""
    along = unit(points.mean(axis=0))
    along = along if along @ -forearm[:, 2] > 0.5 else -forearm[:, 2]
    left = _swung(forearm[:, 1], -forearm[:, 2], along)
    across = perpendicular_part(points - points.mean(axis=0), along)
    spreads, axes = np.linalg.eigh(across.T @ across)
    # A thumb tilts the plane of a hand by less than this. A palm faces forward sooner than backward.
    if spreads[2] > 3 * spreads[1] > 0 and abs(axes[:, 1] @ left) < np.cos(np.radians(45)):
        left = axes[:, 1] * np.sign(axes[:, 1] @ (left - 0.5 * side * FORWARD))
    return frame_of(-along, left)


def _between(rest: _Rest, lower: int, upper: int) -> list[int]:
    """The joints that lead up to a bone of the trunk from another, without either."""
    skeleton, heights = rest.skeleton, rest.positions[:, 2]
    line = [bone for bone in skeleton.ancestry(upper)[:0:-1] if not skeleton.is_under[bone, lower]]
    return [
        bone for bone in line if skeleton.is_joint[bone] and heights[bone] >= heights[lower] and bone not in rest.bones
    ]


def _trunk_links(rest: _Rest) -> dict[int, _Link]:
    """The pelvis, the back, the neck and the collar bones. Bones between two regions share the bend evenly."""
    skeleton, bones = rest.skeleton, rest.bones
    links = {bones[PELVIS]: _Link(NO_BONE, PELVIS, PELVIS)}
    lower = PELVIS
    for upper in (region for region in (ABDOMEN, CHEST, HEAD) if bones[region] != NO_BONE):
        chain = [bone for bone in _between(rest, bones[lower], bones[upper]) if bone not in links]
        for step, bone in enumerate(chain, 1):
            links[bone] = _Link(next(reversed(links)), lower, upper, step / (len(chain) + 1))
        links[bones[upper]] = _Link(next(reversed(links)), upper, upper)
        lower = upper
    arms = [bones[root] for root in LIMB_ROOT[:2]]
    for arm, (own, other) in enumerate((arms, arms[::-1])):
        reach = length(rest.positions - rest.positions[own])
        is_collar = skeleton.is_joint & ~skeleton.is_under[:, other] & (reach > 0.03) & (reach < reach[other] * 0.6)
        collars = [bone for bone in skeleton.ancestry(own)[:0:-1] if is_collar[bone] and bone not in (*links, *bones)]
        if collars:
            links[collars[0]] = _Link(bones[CHEST], COLLAR_FRAME + arm, COLLAR_FRAME + arm)
    return links


def _limb_links(rest: _Rest, limb: int, trunk: dict[int, _Link]) -> dict[int, _Link]:
    """A limb's three bones. A wrist's twist is shared with the forearm, or with its twist bones if it has any."""
    skeleton, region = rest.skeleton, int(LIMB_ROOT[limb])
    root, middle, end = rest.bones[region : region + 3]
    collars = [bone for bone, link in trunk.items() if link.frame == COLLAR_FRAME + limb and not IS_LEG[limb]]
    links = {
        root: _Link(collars[0] if collars else rest.bones[anatomy.PARENT[region]], region, region),
        middle: _Link(root, region + 1, region + 1),
        end: _Link(middle, region + 2, region + 2),
    }
    if IS_LEG[limb]:
        return links
    forearm = rest.positions[end] - rest.positions[middle]
    offsets = (rest.positions - rest.positions[middle]) / length(forearm)
    along, off = offsets @ unit(forearm), length(perpendicular_part(offsets, unit(forearm)))
    is_twist = skeleton.is_under[middle] & ~skeleton.is_under[end] & (skeleton.weights > 0) & (off < 0.1)
    twists = [
        bone
        for bone in np.flatnonzero(is_twist & (along > 0.15) & (along < 1.05)).tolist()
        if bone not in (*trunk, *rest.bones)
    ]
    for bone, share in [(bone, min(along[bone], 1.0)) for bone in twists] or [(middle, 0.5)]:
        links[bone] = _Link(root if bone == middle else middle, region + 1, TWISTED_FOREARM_FRAME + limb, share)
    return links


def _adopted(rest: _Rest, links: dict[int, _Link]) -> dict[int, _Link]:
    """Bones that move vertices but hang from nothing that is driven. Each follows the nearest bone that is."""
    skeleton, driven = rest.skeleton, list(links)
    is_apart = ~np.asarray(skeleton.is_under[driven].any(axis=0) | skeleton.is_under[:, driven].any(axis=1))
    adopted = {}
    for bone in np.flatnonzero(is_apart & (skeleton.weights > 0)).tolist():
        if is_apart[bone]:
            is_apart &= ~skeleton.is_under[bone]
            nearest = driven[length(rest.positions[driven] - rest.positions[bone]).argmin()]
            adopted[bone] = links[nearest]._replace(joined_to=nearest)
    return adopted


def _region_of(link: _Link) -> int:
    if link.frame >= COLLAR_FRAME:
        return CHEST
    return link.other_frame if link.share >= 0.5 and link.other_frame < REGION_COUNT else link.frame


def _carrier(skeleton: Skeleton, bone: int, links: dict[int, _Link]) -> int:
    """The nearest driven bone, from this one up."""
    return next((each for each in skeleton.ancestry(bone) if each in links), NO_BONE) if bone != NO_BONE else NO_BONE


def _regions_of_points(rest: _Rest, links: dict[int, _Link]) -> Ints:
    carriers = [_carrier(rest.skeleton, bone, links) for bone in range(len(rest.positions))]
    regions = np.array([_region_of(links[each]) if each in links else anatomy.NOWHERE for each in carriers])
    return np.asarray(regions[rest.skeleton.surface[1]])


def _measure_hulls(fit: Any, rest: _Rest, regions: Ints) -> None:
    for region, name in enumerate(REGIONS):
        if len(points := (rest.points[regions == region] - rest.positions[rest.bones[region]]) @ rest.frames[region]):
            rank = len(points) - 1 - int(0 if name.startswith(("hand", "foot")) else _STRAY_SHARE * len(points))
            outermost = points[[np.argpartition(points @ direction, rank)[rank] for direction in _DIRECTIONS]]
            fit.hull[region], fit.hull_radius[region] = outermost.T, length(outermost).max()
        radius, centres = bounding_spheres(region)
        fit.rig_spheres[region] = np.resize(centres, (tables.RIG_SPHERES, 3)).T
        fit.rig_sphere_radius[region], fit.rig_radius[region] = radius, radius + length(centres).max()
    fit.head_pull = _MOST_HEAD_PULL * smoothstep(fit.hull_radius[HEAD] / fit.rig_radius[HEAD], 1.15, 1.8)


def _measure_limbs(fit: Any, rest: _Rest, regions: Ints) -> None:
    floor = np.array([*rest.hips[:2], rest.points[:, 2].min()])
    body = rest.points[np.isin(regions, (CHEST, ABDOMEN, PELVIS, *LIMB_ROOT[2:]))]
    for limb, region in enumerate(LIMB_ROOT):
        joints = rest.limb_joints(limb)
        fit.bone_m[limb] = length(np.diff(joints, axis=0))
        reach, rig_reach = fit.bone_m[limb].sum(), length(_RIG_JOINTS[region + 2] - _RIG_JOINTS[region])
        if IS_LEG[limb]:
            fit.leg_ratio = reach / rig_reach
            fit.likeness[limb] = smoothstep(np.abs(np.log(reach / rig_reach)), 0.4, 0.2)
            continue
        mismatch = length(joints[0] - floor - _RIG_JOINTS[region]) + abs(reach - rig_reach)
        fit.likeness[limb] = smoothstep(mismatch / reach, 0.9, 0.45)
        fit.palm_m[limb] = max(-fit.hull[region + 2, 2].min(), 0) / 2
        thickness = np.ptp(fit.hull[region + 1, 1]) / 2
        for drop in np.array([0.5, 0.75, 1.0]) * reach:
            if len(band := body[np.abs(body[:, 2] - joints[0, 2] + drop) < 0.15 * reach]) and fit.keeps_contacts:
                lacking = np.percentile(LIMB_SIDE[limb] * (band[:, 1] - joints[0, 1]), 98) + 0.7 * thickness
                spread = min(np.arctan2(lacking, drop) - _RIG_SPREAD_RAD, _MOST_SPREAD_RAD)
                fit.spread_rad[limb] = max(fit.spread_rad[limb], spread)
    fit.clearance_share = min(fit.leg_ratio, 1.0) * (0.9 - 0.5 * fit.likeness[2:].min())
    # A stout trunk on stubby legs sinks a little when it lies down, or its limbs could not reach the ground.
    fit.hull[[CHEST, ABDOMEN, PELVIS]] *= 1 - _MOST_SQUASH * smoothstep(fit.leg_ratio, 0.7, 0.35)


def _bone_tables(
    rest: _Rest, links: dict[int, _Link], upright: Floats, metres_per_unit: float
) -> tuple[NDArray[Any], NDArray[Any]]:
    skeleton, parents = rest.skeleton, rest.skeleton.parents
    # The last entry of each of these is for the file's world, which is the parent of the roots.
    linear = np.concatenate([skeleton.world[:, :3, :3], [np.eye(3)]])
    axes, positions = upright.T @ rotation_part(linear), np.vstack([rest.positions, np.zeros(3)])
    own_axes = axes[parents] @ rotations_of(skeleton.rest.rotation)
    stretches = np.linalg.svd(linear, compute_uv=False)

    bones = np.zeros(len(parents), tables.BONE)
    bones["parent"], bones["flip"] = parents, quaternions_of(own_axes.swapaxes(1, 2) @ axes[:-1])
    bones["parent_metres"] = metres_per_unit * np.cbrt(np.linalg.det(linear))[parents]

    rows = {bone: row for row, bone in enumerate(links)} | {NO_BONE: NO_ROW}
    frames = {bone: rest.frames[link.frame] for bone, link in links.items()} | {NO_BONE: (FILE_TO_WORLD @ upright).T}
    limbs = {bone: anatomy.PART_OF[_region_of(link)] for bone, link in links.items()}
    driven: NDArray[Any] = np.zeros(len(links), tables.DRIVEN)
    for row, (bone, link) in zip(driven, links.items(), strict=True):
        parent = parents[bone]
        if not stretches[parent, 0] < _MOST_STRETCH * stretches[parent, 2]:
            raise ValueError(
                f"the bone {skeleton.names[bone][:40]!r} is scaled unevenly by the nodes above it, so it would change "
                "shape as it turned. Apply the scale before exporting"
            )
        carrier, joint = _carrier(skeleton, parent, links), link.joined_to
        row.bone, row.frame, row.other_frame, row.share = bone, link.frame, link.other_frame, link.share
        row.joined_to, row.carrier = rows[joint], rows[carrier]
        row.offset = (
            positions[bone] - rest.hips if joint == NO_BONE else (positions[bone] - positions[joint]) @ frames[joint]
        )
        row.parent_offset = (positions[parent] - positions[carrier]) @ frames[carrier]
        row.to_parent, row.from_bone = quaternions_of(
            np.array([axes[parent].T @ frames[carrier], frames[bone].T @ own_axes[bone]])
        )
        row.limb = limbs[bone] if anatomy.IS_LIMB[limbs[bone]] else -1
        row.heads_limb = row.limb >= 0 and limbs.get(carrier) != row.limb
    return bones, driven
