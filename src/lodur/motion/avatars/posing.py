"""Kernels that pose an avatar's body as the rig is posed, and then keep its hands and feet on what the rig's touch.

The rig's lowest point stands in for the ground, so nothing here needs the level or its contacts. Each step is
continuous and can be undone, which is what lets `mapper.to_pose` find the rig's pose again.
"""

from math import atan, copysign, cos, inf, pi, sin, sqrt, tan

import numpy as np

from lodur.core.maths.vectors import (
    FORWARD,
    IDENTITY,
    LEFTWARD,
    TINY,
    UP,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    at_most,
    clamp,
    compose,
    inverse,
    length,
    load,
    normalised,
    ramp,
    rotate,
    smooth,
    subtract,
    turn_about,
    unrotate,
)
from lodur.core.model.anatomy import (
    ABDOMEN,
    CHEST,
    HEAD,
    HEAD_PART,
    HINGE,
    IS_LEG,
    JOINT_IN_PARENT,
    LEG_L,
    LEG_R,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LIMB_SIDE,
    MUSCLE_AXES,
    MUSCLE_REGION,
    OUT,
    PALM_M,
    PARENT,
    PARENTS_FIRST,
    PELVIS,
    REGION_COUNT,
)
from lodur.jit import Array, Record, kernel
from lodur.motion.avatars.tables import COLLAR_FRAME, FRAME_COUNT, NO_ROW, TWISTED_FOREARM_FRAME
from lodur.motion.avatars.transform_rows import arc, blend, position, rotation, set_position, set_rotation, up_in

FIX_COUNT = HEAD_PART + 1
# Where each table starts in the working rows. Positions are from the hips, in the world's axes.
FRAMES = 0  # each frame, and the avatar's joint for those that are regions
RIG = FRAMES + FRAME_COUNT
FIXES = RIG + REGION_COUNT  # for each limb and the head: the metres added to its span as x, and its swing
SHIFT = FIXES + FIX_COUNT  # from the rig's hips to the avatar's
DRIVEN_ROWS = SHIFT + 1

_FIRST_MUSCLE = np.array([np.argmax(region == MUSCLE_REGION) for region in range(REGION_COUNT)])
_MUSCLE_COUNTS = np.bincount(MUSCLE_REGION)
_BEARING = np.array([*(LIMB_ROOT[leg] + bone for bone in (2, 1, 0) for leg in (LEG_L, LEG_R)), PELVIS, CHEST, ABDOMEN])
_OUT_MUSCLES = LIMB_MUSCLE[:2] + OUT

_MOST_BEND_RATIO = 3.0  # between the tangents of half of a hinge's two angles, so it never snaps straight or shut
_MOST_ARM_FIX, _MOST_LEG_FIX = 0.45, 0.85  # of the limb's span, so that its end never passes through its root
_LETTING_GO_M = 0.6  # the smaller, the sooner a foot that leaves the ground stops holding the hips down
_COLLAR_RISE_RAD = 0.35  # with the arm overhead, which is what keeps a shoulder from collapsing


@kernel
def pose_body(fit: Record, driven: Array, angles: Array, pelvis: Quaternion, missing: Array, work: Array) -> None:
    """Fill in the working rows, but for the driven bones beyond the trunk."""
    _pose_rig(angles, pelvis, work)
    is_loose = missing[PELVIS] != 0
    for arm in range(2):
        _pose_arm(angles, arm, 0.0 if is_loose else fit.spread_rad[arm], work)
    for row in range(fit.trunk_rows):
        place(driven, row, work)
    for region in range(PELVIS + 1):
        set_position(work, FRAMES + region, position(work, DRIVEN_ROWS + fit.region_row[region]))
    for limb in range(len(LIMB_ROOT)):
        root = LIMB_ROOT[limb]
        joint = _joint(driven, fit.region_row[root], work)
        for bone in range(3):
            set_position(work, FRAMES + root + bone, joint)
            if bone < 2:
                joint = add(joint, rotate(rotation(work, FRAMES + root + bone), (0.0, 0.0, -fit.bone_m[limb, bone])))
    for part in range(FIX_COUNT):
        set_position(work, FIXES + part, ZERO)
        set_rotation(work, FIXES + part, IDENTITY)

    set_position(work, SHIFT, ZERO)
    if fit.keeps_contacts and is_loose:
        _lay_loose_limb(fit, missing, work)
    elif fit.keeps_contacts:
        _keep_contacts(fit, driven, angles, missing, work)
    for arm in range(2):
        forearm, hand = rotation(work, FRAMES + LIMB_ROOT[arm] + 1), rotation(work, FRAMES + LIMB_ROOT[arm] + 2)
        w, _, _, z = compose(inverse(forearm), hand)
        set_rotation(work, FRAMES + TWISTED_FOREARM_FRAME + arm, compose(forearm, normalised((w, 0.0, 0.0, z))))


@kernel
def place(driven: Array, row: int, work: Array) -> None:
    """Give a driven bone its frame and its position. The bone that it is joined to must have its own."""
    bone = driven[row]
    frame = rotation(work, FRAMES + bone.frame)
    if bone.share > 0.0:
        frame = blend(frame, rotation(work, FRAMES + bone.other_frame), bone.share)
    set_rotation(work, DRIVEN_ROWS + row, frame)
    set_position(work, DRIVEN_ROWS + row, _joint(driven, row, work))


@kernel
def chord(fit: Record, limb: int, bend: float) -> Vector:
    """From a limb's root to its end, in its upper bone's frame."""
    upper, lower = fit.bone_m[limb, 0], fit.bone_m[limb, 1]
    return (-lower if IS_LEG[limb] else lower) * sin(bend), 0.0, -upper - lower * cos(bend)


@kernel
def bend_for_span(fit: Record, limb: int, span: float, near: float) -> float:
    """The hinge's angle that gives a limb this span, within the ratio allowed of the angle `near`."""
    upper, lower = fit.bone_m[limb, 0], fit.bone_m[limb, 1]
    square, known = max(span, 0.0) ** 2, abs(tan(near / 2))
    half_tangent = sqrt(max((upper + lower) ** 2 - square, 0.0) / max(square - (upper - lower) ** 2, TINY))
    return copysign(2.0 * atan(clamp(half_tangent, known / _MOST_BEND_RATIO, known * _MOST_BEND_RATIO)), near)


@kernel
def hinge_turn(limb: int, bend: float) -> Quaternion:
    return turn_about(LEFTWARD, bend if IS_LEG[limb] else -bend)


@kernel
def _joint(driven: Array, row: int, work: Array) -> Vector:
    bone = driven[row]
    if bone.joined_to == NO_ROW:
        return rotate(rotation(work, FRAMES + PELVIS), load(bone.offset))
    above = DRIVEN_ROWS + bone.joined_to
    return add(position(work, above), rotate(rotation(work, above), load(bone.offset)))


@kernel
def _turned(parent: Quaternion, region: int, angles: Array, spread: float) -> Quaternion:
    """A region's frame. `spread` moves a hanging arm out, and one that is raised sideways not at all."""
    for muscle in range(_FIRST_MUSCLE[region], _FIRST_MUSCLE[region] + _MUSCLE_COUNTS[region]):
        angle = angles[muscle]
        if muscle == _OUT_MUSCLES[0] or muscle == _OUT_MUSCLES[1]:
            angle += spread * (1.0 - angle / (pi / 2))
        parent = compose(
            parent, turn_about((MUSCLE_AXES[muscle, 0], MUSCLE_AXES[muscle, 1], MUSCLE_AXES[muscle, 2]), angle)
        )
    return parent


@kernel
def _pose_rig(angles: Array, pelvis: Quaternion, work: Array) -> None:
    set_position(work, RIG + PELVIS, ZERO)
    set_rotation(work, RIG + PELVIS, pelvis)
    set_rotation(work, FRAMES + PELVIS, pelvis)
    for region in PARENTS_FIRST:
        parent = rotation(work, RIG + PARENT[region])
        offset = rotate(parent, position(JOINT_IN_PARENT, region))
        set_position(work, RIG + region, add(position(work, RIG + PARENT[region]), offset))
        frame = _turned(parent, region, angles, 0.0)
        set_rotation(work, RIG + region, frame)
        set_rotation(work, FRAMES + region, frame)


@kernel
def _pose_arm(angles: Array, arm: int, spread: float, work: Array) -> None:
    """Swing an arm clear of the body, and raise its collar bone as the arm goes above the shoulder."""
    root, chest = LIMB_ROOT[arm], rotation(work, FRAMES + CHEST)
    if spread > 0.0:
        upper = _turned(chest, root, angles, spread)
        swing = compose(upper, inverse(rotation(work, RIG + root)))
        for region in range(root, root + 3):
            set_rotation(work, FRAMES + region, compose(swing, rotation(work, RIG + region)))
    height = unrotate(chest, rotate(rotation(work, FRAMES + root), (0.0, 0.0, -1.0)))[2]
    if height > -0.3:
        chest = compose(chest, turn_about(FORWARD, LIMB_SIDE[arm] * _COLLAR_RISE_RAD * smooth(ramp(height, -0.3, 1.0))))
    set_rotation(work, FRAMES + COLLAR_FRAME + arm, chest)


@kernel
def _lowest(points: Array, region: int, work: Array, row: int) -> float:
    x, y, z = up_in(rotation(work, row))
    lowest = inf
    for point in range(points.shape[2]):
        lowest = min(lowest, x * points[region, 0, point] + y * points[region, 1, point] + z * points[region, 2, point])
    return lowest + position(work, row)[2]


@kernel
def _rig_lowest(fit: Record, region: int, work: Array) -> float:
    radius: float = fit.rig_sphere_radius[region]
    return _lowest(fit.rig_spheres, region, work, RIG + region) - radius


@kernel
def _own_lowest(fit: Record, region: int, work: Array) -> float:
    return _lowest(fit.hull, region, work, FRAMES + region)


@kernel
def _lay_loose_limb(fit: Record, missing: Array, work: Array) -> None:
    """Shift the avatar so that its one limb has its hinge over the rig's, and lies as low."""
    for limb in range(len(LIMB_ROOT)):
        root = LIMB_ROOT[limb]
        if not missing[root]:
            ground, lowest = inf, inf
            for region in range(root, root + 3):
                ground, lowest = (
                    min(ground, _rig_lowest(fit, region, work)),
                    min(lowest, _own_lowest(fit, region, work)),
                )
            x, y, _ = subtract(position(work, RIG + root + 1), position(work, FRAMES + root + 1))
            set_position(work, SHIFT, (x, y, ground - lowest))


@kernel
def _keep_contacts(fit: Record, driven: Array, angles: Array, missing: Array, work: Array) -> None:
    """Raise or lower the avatar until it rests where the rig does. Then move its hands, its feet and its head."""
    ground = inf
    for step in range(len(_BEARING)):
        region = _BEARING[step]
        if not missing[region] and position(work, RIG + region)[2] - fit.rig_radius[region] < ground:
            ground = min(ground, _rig_lowest(fit, region, work))
    feet = _foot_heights(fit, LEG_L, ground, work), _foot_heights(fit, LEG_R, ground, work)
    lift = _lift(fit, ground, feet, missing, work)
    set_position(work, SHIFT, (0.0, 0.0, lift))
    for limb in range(len(LIMB_ROOT)):
        if missing[LIMB_ROOT[limb]]:
            continue
        if IS_LEG[limb]:
            fix = _foot_fix(fit, limb, feet[limb - LEG_L], lift, work)
        else:
            fix = _hand_fix(fit, limb, ground, lift, work)
        if fix != ZERO:
            _move_end(fit, limb, angles[LIMB_MUSCLE[limb] + HINGE], fix, work)
    _raise_head(fit, driven, ground, lift, work)


@kernel
def _foot_heights(fit: Record, leg: int, ground: float, work: Array) -> tuple[float, float]:
    """How far the rig's foot is over the ground, and how far the ground is over the avatar's."""
    foot = LIMB_ROOT[leg] + 2
    return _rig_lowest(fit, foot, work) - ground, ground - _own_lowest(fit, foot, work)


@kernel
def _lift(fit: Record, ground: float, feet: Array, missing: Array, work: Array) -> float:
    """The least rise that leaves each part a share of the rig's clearance.

    With no such share, a stout body would lie in the same place whether the rig's touched the ground or not.
    """
    share: float = fit.clearance_share
    clears_both, plants_both = -inf, inf
    for side in range(2):
        if not missing[LIMB_ROOT[LEG_L + side]]:
            clearance, depth = feet[side]
            clears_both = max(clears_both, depth + share * clearance)
            slack = min(clearance / _LETTING_GO_M, 0.5)
            plants_both = min(plants_both, depth + fit.leg_ratio * clearance * (1.0 + slack))
    # Of two planted feet the higher sets the hips, since a leg can bend farther than it can straighten.
    lift = min(clears_both, plants_both)
    for step in range(2, len(_BEARING)):
        region = _BEARING[step]
        most_clearance = position(work, RIG + region)[2] + fit.rig_radius[region] - ground
        least_height = position(work, FRAMES + region)[2] - fit.hull_radius[region]
        if not missing[region] and ground + share * most_clearance - least_height > lift:
            clearance = _rig_lowest(fit, region, work) - ground
            lift = max(lift, ground + share * clearance - _own_lowest(fit, region, work))
    return lift


@kernel
def _raise_head(fit: Record, driven: Array, ground: float, lift: float, work: Array) -> None:
    """Tilt a large head up as its neck nears the ground. If it bore the body, it would hold a lying one in the air."""
    neck_height = position(work, FRAMES + HEAD)[2] + lift - ground
    pull = fit.head_pull * (1.0 - smooth(ramp(neck_height, 0.3 * fit.hull_radius[HEAD], fit.hull_radius[HEAD])))
    if pull > 0.0:
        head = rotation(work, FRAMES + HEAD)
        crown = rotate(head, UP)
        swing = arc(crown, add(crown, (0.0, 0.0, pull)))
        set_rotation(work, FIXES + HEAD_PART, swing)
        set_rotation(work, FRAMES + HEAD, compose(swing, head))
        for row in range(fit.trunk_rows):
            place(driven, row, work)


@kernel
def _foot_fix(fit: Record, limb: int, heights: tuple[float, float], lift: float, work: Array) -> Vector:
    """A leg like the rig's puts its foot where the rig's is. A stubby one takes the same step in proportion."""
    hip, foot, likeness, (clearance, depth) = LIMB_ROOT[limb], LIMB_ROOT[limb] + 2, fit.likeness[limb], heights
    rig_foot = position(work, RIG + foot)
    scaled = add_scaled(position(work, FRAMES + hip), subtract(rig_foot, position(work, RIG + hip)), fit.leg_ratio)
    x, y, _ = subtract(add_scaled(scaled, subtract(rig_foot, scaled), likeness), position(work, FRAMES + foot))
    return x, y, depth + clearance * (likeness + (1.0 - likeness) * fit.leg_ratio) - lift


@kernel
def _hand_fix(fit: Record, arm: int, ground: float, lift: float, work: Array) -> Vector:
    """A hand goes to the rig's when it is near the ground or reaches out. A hanging arm is left to hang."""
    root, hand = LIMB_ROOT[arm], LIMB_ROOT[arm] + 2
    rig_lowest = _rig_lowest(fit, hand, work)
    reach = subtract(position(work, RIG + hand), position(work, RIG + root))
    is_down = 1.0 - smooth(ramp(rig_lowest - ground, 0.05, 0.45))
    is_out = smooth(ramp(sqrt(reach[0] ** 2 + reach[1] ** 2), 0.12, 0.38))
    weight = fit.likeness[arm] * max(is_down, is_out)
    if weight == 0.0 and is_down == 0.0:
        return ZERO
    rig_palm = add(position(work, RIG + hand), rotate(rotation(work, RIG + hand), (0.0, 0.0, -PALM_M)))
    palm = add(position(work, FRAMES + hand), rotate(rotation(work, FRAMES + hand), (0.0, 0.0, -fit.palm_m[arm])))
    x, y, _ = subtract(rig_palm, palm)
    # Limited before it is weighted, or it would grow so fast near the ground that two poses gave the same result.
    most_m = _MOST_ARM_FIX * (1.0 - fit.spread_rad[arm]) * (fit.bone_m[arm, 0] + fit.bone_m[arm, 1])
    rise_m = clamp(rig_lowest - _own_lowest(fit, hand, work) - lift, -most_m, most_m)
    return weight * x, weight * y, max(weight, is_down) * rise_m


@kernel
def _move_end(fit: Record, limb: int, bend: float, fix: Vector, work: Array) -> None:
    """Two-bone inverse kinematics. The hand or the foot keeps its rotation in the world."""
    root = LIMB_ROOT[limb]
    upper, own = rotation(work, FRAMES + root), chord(fit, limb, bend)
    reach = rotate(upper, own)
    # An arm that has to clear a stout body is far from the rig's already, and so is moved less.
    most = _MOST_LEG_FIX if IS_LEG[limb] else _MOST_ARM_FIX * (1.0 - fit.spread_rad[limb])
    goal = add(reach, at_most(fix, most * length(own)))
    swing, new_bend = arc(reach, goal), bend_for_span(fit, limb, length(goal), bend)
    upper = compose(compose(swing, upper), arc(chord(fit, limb, new_bend), own))
    set_rotation(work, FRAMES + root, upper)
    set_rotation(work, FRAMES + root + 1, compose(upper, hinge_turn(limb, new_bend)))
    set_position(work, FIXES + limb, (length(goal) - length(own), 0.0, 0.0))
    set_rotation(work, FIXES + limb, swing)
