"""Reads one of a glTF file's animations, and hands it to the retargeting that BVH files go through."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from lodur.motion import validation
from lodur.motion.avatars.matching import Match, checked_choices, match_bones
from lodur.motion.avatars.skeleton import FILE_TO_WORLD, Skeleton, Transforms, rotation_part, world_matrices
from lodur.motion.bvh import MAX_FRAMES, MAX_SECONDS
from lodur.motion.clip import FRAME_RATE, Clip
from lodur.motion.gltf.document import DRACO, Document, naming, pick
from lodur.motion.gltf.scene import node_transforms, read_skeleton
from lodur.motion.gltf.vrm import declared_bones
from lodur.motion.joint_mapping import MAPPED_REGIONS, listed
from lodur.motion.retarget import retargeted
from lodur.motion.rotations import Floats, dot, length, unit
from lodur.motion.source_motion import SourceMotion, standardised

_KINDS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
_FRAMES_AT_ONCE = 1_000
_FOOT_M = 0.15


def read_gltf(
    path: str | PathLike[str], animation: str | int | None = None, *, bones: Mapping[str, str] | None = None
) -> Clip:
    """Read an animation of a humanoid from a glTF file, and retarget it to the reference rig, as `read_bvh` does.

    `animation` is its name or its index, and may be left out if the file has only one. `bones` is as for
    `read_avatar`. Any fault in the file raises `ValueError`.
    """
    chosen = checked_choices(bones)
    with naming(path):
        document = Document.open(Path(path), tolerated=[DRACO])
        channels = _chosen_animation(document.model, animation)
        skeleton = read_skeleton(document, with_meshes=DRACO not in document.model.extensionsRequired)
        match = match_bones(skeleton, declared_bones(document.model, skeleton), chosen)
        source = _source_motion(skeleton, match, _region_matrices(document, channels, skeleton, match))
    return retargeted(source)


def _chosen_animation(model: Any, wanted: str | int | None) -> Any:
    names = [each.name or f"#{index}" for index, each in enumerate(model.animations)]
    if not names:
        raise ValueError("it has no animation")
    if wanted is None and len(names) == 1:
        return model.animations[0]
    found = [index for index, name in enumerate(names) if wanted in (name, index, f"#{index}")]
    if len(found) == 1:
        return model.animations[found[0]]
    if found:
        raise ValueError(
            f"{len(found)} animations are called {wanted!r}. Give one by its number, such as '#{found[0]}'"
        )
    problem = "it has several animations" if wanted is None else f"no animation is called {wanted!r}"
    raise ValueError(f"{problem}. Choose with animation=NAME, or --animation NAME, from: {listed(names, 100)}")


def _region_matrices(document: Document, animation: Any, skeleton: Skeleton, match: Match) -> dict[str, Floats]:
    """Each region's bone in the world, at 60 frames a second. A node that has no curve stays as the file has it."""
    needed = np.flatnonzero(skeleton.is_under[:, list(match.bones.values())].any(axis=1))
    nodes, rows = skeleton.nodes[needed].tolist(), needed.tolist()
    parents = np.array([rows.index(parent) if parent >= 0 else parent for parent in skeleton.parents[needed].tolist()])
    samplers = {
        (nodes.index(each.target.node), each.target.path): pick(animation.samplers, each.sampler, "sampler")
        for each in animation.channels
        if each.target and each.target.node in nodes and each.target.path in _KINDS
    }
    if not samplers:
        raise ValueError("the animation moves none of the body's bones")
    if sum(document.count(each.output) for each in samplers.values()) > 100 * MAX_FRAMES:
        raise ValueError(f"the animation is over the limit of {100 * MAX_FRAMES:,} keys")
    curves = {(row, path): _Curve(document, sampler, path) for (row, path), sampler in samplers.items()}
    start, end = min(each.times[0] for each in curves.values()), max(each.times[-1] for each in curves.values())
    if end - start > MAX_SECONDS:
        raise ValueError(f"the animation lasts {end - start:.1f} seconds, and the limit is {MAX_SECONDS}")
    moments = start + np.arange(int((end - start) * FRAME_RATE + 0.01) + 1) / FRAME_RATE

    still, wanted = node_transforms(document.model, nodes), [rows.index(match.bones[each]) for each in MAPPED_REGIONS]
    pieces = []
    for times in np.split(moments, range(_FRAMES_AT_ONCE, len(moments), _FRAMES_AT_ONCE)):
        local = Transforms(*(np.repeat(part[None], len(times), axis=0) for part in still))
        for (row, path), curve in curves.items():
            getattr(local, path)[:, row] = curve.at(times)
        pieces.append(world_matrices(parents, local)[:, wanted])
    if not np.abs(world := np.concatenate(pieces)).max() < 1e12:
        raise ValueError("the animation's transforms multiply to numbers that are too large")
    return dict(zip(MAPPED_REGIONS, world.swapaxes(0, 1), strict=True))


class _Curve:
    def __init__(self, document: Document, sampler: Any, path: str) -> None:
        self._kind, self._is_rotation = sampler.interpolation, path == "rotation"
        if self._kind not in ("LINEAR", "STEP", "CUBICSPLINE"):
            raise ValueError(f"the animation has the unknown interpolation {self._kind[:20]!r}")
        per_key = 3 if self._kind == "CUBICSPLINE" else 1
        if document.count(sampler.output) != per_key * document.count(sampler.input):
            raise ValueError("a curve of the animation does not have a value for each of its times")
        self.times = document.floats(sampler.input, "SCALAR")[:, 0]
        if (np.diff(self.times) < 0).any():
            raise ValueError("the times of a curve of the animation run backward")
        values = document.floats(sampler.output, _KINDS[path])
        self._keys = (np.roll(values, 1, axis=1) if self._is_rotation else values).reshape(len(self.times), per_key, -1)
        if self._is_rotation and length(self._keys[:, per_key // 2]).min() < 0.5:
            raise ValueError("a rotation of the animation is not a quaternion of length 1")

    def at(self, moments: Floats) -> Floats:
        # Times are stored in 32 bits, so a key may be a hair later than the frame that it is meant for.
        before = (np.searchsorted(self.times, moments + 1e-4, "right") - 1).clip(0)
        after = np.minimum(before + 1, len(self.times) - 1)
        span = (self.times[after] - self.times[before])[:, None]
        share = ((moments - self.times[before])[:, None] / np.maximum(span, 1e-9)).clip(0, 1) * (self._kind != "STEP")
        if self._kind == "CUBICSPLINE":
            (_, start, leaving), (arriving, end, _) = (
                self._keys[before].swapaxes(0, 1),
                self._keys[after].swapaxes(0, 1),
            )
            eased, bulge = share**2 * (3 - 2 * share), span * share * (1 - share)
            values = start + eased * (end - start) + bulge * ((1 - share) * leaving - share * arriving)
            return unit(values) if self._is_rotation else values
        start, end = self._keys[before, 0], self._keys[after, 0]
        if not self._is_rotation:
            return np.asarray(start + share * (end - start))
        cosine = dot(unit(start), unit(end))[:, None]
        angle = np.maximum(np.arccos(np.abs(cosine).clip(0, 1)), 1e-6)
        return unit(np.sin((1 - share) * angle) * start + np.sin(share * angle) * np.copysign(1, cosine) * end)


def _source_motion(skeleton: Skeleton, match: Match, world: dict[str, Floats]) -> SourceMotion:
    names = {region: repr(skeleton.names[bone][:40]) for region, bone in match.bones.items()}
    positions = {region: track[:, :3, 3] for region, track in world.items()}
    rotation = {region: rotation_part(track) for region, track in world.items()}
    scale = validation.metres_per_unit(positions, names)
    positions = {region: scale * track for region, track in positions.items()}
    validation.check_proportions(positions, rotation, names)
    validation.check_speed(positions["pelvis"], 1 / FRAME_RATE)
    at_rest = {region: rotation_part(skeleton.world[match.bones[region]]).T @ match.upright for region in world}
    toes = {foot: _FOOT_M * at_rest[foot][:, 0] for foot in ("foot_l", "foot_r")}
    ups = {region: axes[:, 2] for region, axes in at_rest.items()}
    # With no skin, the nodes may be in any pose. And glTF's y is up, unless the skin stands along another axis.
    is_bound = skeleton.has_surface and np.abs(match.upright[:, 2]).max() > 0.999
    performer = SourceMotion(positions, rotation, toes, ups, ups if is_bound else {})
    return standardised(performer, match.upright if is_bound else FILE_TO_WORLD.T, 1 / FRAME_RATE)
