"""Decides which bone of a skeleton is which region: as the caller says, else by name, else by shape."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lodur.common import checks
from lodur.core.model.anatomy import ARM_L, ARM_R, LEG_L, LEG_R, LIMB_ROOT, REGIONS
from lodur.motion.avatars.by_name import Limb, named_limb
from lodur.motion.avatars.by_shape import Shape, head_by_shape, toes_lead
from lodur.motion.avatars.skeleton import Skeleton
from lodur.motion.joint_mapping import listed
from lodur.motion.joint_names import PELVIS, Name, parse_name
from lodur.motion.rotations import Floats, frame_of, length, perpendicular_part, unit

LIMB_REGIONS = [REGIONS[root : root + 3] for root in LIMB_ROOT]
_PAIRS = ((LEG_L, LEG_R), (ARM_L, ARM_R))
_ABDOMEN_SHARE = 0.46  # of the way from the hips to the shoulders, at the middle of the rig's abdomen


class Match(NamedTuple):
    bones: dict[str, int]  # by region. Only the abdomen may be absent
    upright: Floats  # the columns are the way that the rest pose faces, its left and its up


def match_bones(skeleton: Skeleton, declared: Mapping[str, int], chosen: Mapping[str, str]) -> Match:
    """`declared` has the bones that the file gives for regions, and `chosen` the names that the caller gives."""
    forced = {region: _bone_called(skeleton, name) for region, name in chosen.items()}
    given = {**declared, **forced}
    names = [parse_name(name) for name in skeleton.names]
    limbs = [named_limb(skeleton, names, regions, given) for regions in LIMB_REGIONS]
    if None in limbs:
        limbs = _completed_by_shape(skeleton, limbs, given)
    found = {
        region: bone
        for regions, limb in zip(LIMB_REGIONS, limbs, strict=True)
        for region, bone in zip(regions, limb or (), strict=False)
    }
    _require(skeleton, found, REGIONS[4:])
    found = _on_their_sides(skeleton, found, forced)
    upright = _upright(skeleton, found)
    found = _trunk(skeleton, names, found, given, upright) | found
    _require(skeleton, found, ("head", "chest", "pelvis"))
    for region, bone in found.items():
        if twin := next((other for other, each in found.items() if each == bone and other != region), None):
            raise _fault(f"{skeleton.names[bone][:40]!r} cannot be both {region} and {twin}", region)
    return Match({region: found[region] for region in REGIONS if region in found}, upright)


def checked_choices(bones: Mapping[str, str] | None) -> Mapping[str, str]:
    for region in bones or {}:
        checks.index_of("region", region, REGIONS)
    return bones or {}


def midpoint(skeleton: Skeleton, bones: Mapping[str, int], bone: str) -> Floats:
    return np.asarray(skeleton.positions[[bones[f"{bone}_l"], bones[f"{bone}_r"]]].mean(axis=0))


def _fault(what: str, region: str, ending: str = "") -> ValueError:
    return ValueError(
        f"{what}. Say which bone is which with bones={{'{region}': NAME}}, or --bone {region}=NAME{ending}"
    )


def _require(skeleton: Skeleton, found: Mapping[str, int], regions: tuple[str, ...]) -> None:
    if lacking := [region for region in regions if region not in found]:
        spare = [skeleton.names[bone] for bone in np.flatnonzero(skeleton.deforms) if bone not in found.values()]
        raise _fault(f"no bone fits {', '.join(lacking)}", lacking[0], f". Bones that were not placed: {listed(spare)}")


def _bone_called(skeleton: Skeleton, name: str) -> int:
    found = [bone for bone, each in enumerate(skeleton.names) if name in (each, f"#{skeleton.nodes[bone]}")]
    if len(found) > 1:
        numbers = " or ".join(f"'#{node}'" for node in skeleton.nodes[found[:4]])
        raise ValueError(f"{len(found)} bones are called {name!r}. Give one by its node's number: {numbers}")
    if not found:
        raise ValueError(f"no bone is called {name!r}. Choose from: {listed(list(skeleton.names))}")
    return found[0]


def _completed_by_shape(skeleton: Skeleton, limbs: list[Limb | None], given: Mapping[str, int]) -> list[Limb | None]:
    shape, limbs = Shape(skeleton), limbs.copy()
    known = {region: given[region] for region in REGIONS[4:] if region in given}
    known |= {LIMB_REGIONS[limb][0]: bones[0] for limb, bones in enumerate(limbs) if bones}
    leaning = sum(shape.across[bone] * (1 if region.endswith("_l") else -1) for region, bone in known.items())
    # With nothing to go by, it faces as glTF says: along +z, or along -y where z is up. Its toes may yet correct that.
    left = 1 if (leaning or shape.normal @ (1, 0, -0.5)) > 0 else -1
    for pair in _PAIRS:
        for limb, leg, side in zip(pair, _PAIRS[0], (left, -left), strict=True):
            fixed = {place: given[region] for place, region in enumerate(LIMB_REGIONS[limb]) if region in given}
            hip = (limbs[leg] or [None])[0]
            limbs[limb] = limbs[limb] or shape.limb(limb == leg, side, fixed, hip)
    return limbs


def _on_their_sides(skeleton: Skeleton, found: dict[str, int], forced: Mapping[str, int]) -> dict[str, int]:
    """Left and right as the toes have them, since a mirrored model keeps its old names."""
    up = midpoint(skeleton, found, "upper_arm") - midpoint(skeleton, found, "foot")
    left = skeleton.positions[found["thigh_l"]] - skeleton.positions[found["thigh_r"]]
    if toes_lead(skeleton, (found["foot_l"], found["foot_r"]), unit(np.cross(left, up))) < 0:
        left = -left
    found = found.copy()
    for lefts, rights in ((LIMB_REGIONS[one], LIMB_REGIONS[other]) for one, other in _PAIRS):
        width = (skeleton.positions[found[lefts[0]]] - skeleton.positions[found[rights[0]]]) @ unit(left)
        if not abs(width) > 0.01 * length(up):
            raise _fault(f"there is no width between {lefts[0]} and {rights[0]}", lefts[0])
        if width < 0:
            if wrong := next((region for region in forced if region in lefts + rights), None):
                name = skeleton.names[found[wrong]][:40]
                raise ValueError(
                    f"{name!r} is given for {wrong}, but by the way the feet point it is on the other side"
                )
            found |= {one: found[other] for one, other in zip(lefts + rights, rights + lefts, strict=True)}
    return found


def _upright(skeleton: Skeleton, found: Mapping[str, int]) -> Floats:
    """The rest pose's axes. Those that are near the file's own are taken to be those, since a back is not plumb."""

    def snapped(direction: Floats, degrees: float) -> Floats:
        nearest = np.eye(3)[np.abs(direction).argmax()] * np.sign(direction)
        return np.asarray(nearest if nearest @ direction > np.cos(np.radians(degrees)) else direction)

    up = snapped(unit(midpoint(skeleton, found, "upper_arm") - midpoint(skeleton, found, "foot")), 20)
    lefts, rights = (skeleton.positions[[found[f"thigh_{side}"], found[f"upper_arm_{side}"]]] for side in "lr")
    return frame_of(up, snapped(unit(perpendicular_part((lefts - rights).sum(axis=0), up)), 5))


def _trunk(
    skeleton: Skeleton, names: list[Name], limbs: Mapping[str, int], given: Mapping[str, int], upright: Floats
) -> dict[str, int]:
    heights = skeleton.positions @ upright[:, 2]
    knees, hips, shoulders = (
        midpoint(skeleton, limbs, bone) @ upright[:, 2] for bone in ("shin", "thigh", "upper_arm")
    )
    arms = limbs["upper_arm_l"], limbs["upper_arm_r"]
    heads = [bone for bone, name in enumerate(names) if name.bone == "head" and skeleton.deforms[bone]]
    heads.sort(key=lambda bone: (not skeleton.weights[bone], names[bone].is_control))
    head = given.get("head", heads[0] if heads else head_by_shape(skeleton, upright, arms))
    if head is None:
        return {region: given[region] for region in ("chest", "pelvis") if region in given}

    def in_the_body(bones: list[int]) -> list[int]:
        """From the top of the hierarchy down, without the roots that stand on the floor."""
        return [bone for bone in bones[::-1] if skeleton.is_joint[bone] and heights[bone] > knees]

    line = in_the_body(skeleton.ancestry(head)[1:])
    over_legs = in_the_body(skeleton.shared_ancestry(limbs["thigh_l"], limbs["thigh_r"]))
    weighted = [bone for bone in (*over_legs, *line) if skeleton.has_surface and skeleton.weights[bone]]
    named = [bone for bone in over_legs if names[bone].bone in PELVIS and not names[bone].is_control]
    # A pelvis that carries the back as well is best. Rigify hangs its limbs on bones that move no vertex.
    shared = [bone for bone in over_legs if bone in line]
    likely = [*named, *(bone for bone in shared if bone in weighted), *shared[-1:], *weighted, *line]
    pelvis = given.get("pelvis", next(iter(likely), None))
    if pelvis is None:
        return {"head": head}

    back = [bone for bone in line if not skeleton.is_under[bone, pelvis]]
    # 3ds Max hangs the collar bones on the neck.
    below_neck = [
        bone for bone in back if names[bone].bone != "neck" and heights[bone] < shoulders + 0.1 * (shoulders - hips)
    ]
    over_arms = [bone for bone in below_neck if skeleton.is_under[bone, list(arms)].all()]
    under_shoulders = [bone for bone in below_neck if heights[bone] < shoulders]
    chest = given.get("chest", next(iter((over_arms or under_shoulders)[::-1]), None))
    if chest is None:
        return {"head": head, "pelvis": pelvis}

    spine = [bone for bone in in_the_body(skeleton.ancestry(chest)) if not skeleton.is_under[bone, pelvis]]
    middles = (heights[spine[:-1]] + heights[spine[1:]]) / 2
    found = {"head": head, "chest": chest, "pelvis": pelvis}
    if len(middles):
        found["abdomen"] = spine[np.abs(middles - hips - _ABDOMEN_SHARE * (shoulders - hips)).argmin()]
    return found | {region: given[region] for region in ("abdomen",) if region in given}
