"""The skeleton mapper: kernels from the rig's pose to an avatar's local transforms, and back.

A *state* is the hips' position, the pelvis's quaternion and the muscles' angles. A bone's transform is ten numbers:
its translation, its quaternion and its scale. `work` is scratch space, of `work_rows` rows of seven.
"""

from math import isfinite, pi
from typing import Annotated, TypeAlias

import numpy as np

from lodur.core.maths.vectors import (
    IDENTITY,
    ZERO,
    Quaternion,
    Vector,
    add,
    add_scaled,
    compose,
    dot,
    inverse,
    length,
    load,
    load_quaternion,
    normalised,
    rotate,
    scale,
    store,
    subtract,
    turn_about,
    unrotate,
    wrapped,
)
from lodur.core.model.anatomy import (
    ABDOMEN,
    CHEST,
    HAND_L,
    HAND_R,
    HEAD,
    HEAD_PART,
    HIGHEST_RAD,
    HINGE,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LOWEST_RAD,
    MUSCLE_AXES,
    MUSCLE_COUNT,
    MUSCLE_REGION,
    OUT,
    PARENT,
    PELVIS,
    REGION_COUNT,
    WAIST_BEND,
    WAIST_LEAN,
)
from lodur.jit import Array, Record, entry, kernel
from lodur.jit.signatures import Floats1, Floats2, Floats3, Ints1, Ints2, array_of
from lodur.motion.avatars.posing import (
    DRIVEN_ROWS,
    FIX_COUNT,
    FIXES,
    SHIFT,
    bend_for_span,
    chord,
    hinge_turn,
    place,
    pose_body,
)
from lodur.motion.avatars.tables import BONE, DRIVEN, FIT, NO_ROW
from lodur.motion.avatars.transform_rows import (
    angles_yxz,
    angles_zyx,
    arc,
    blend,
    position,
    rotation,
    set_position,
    set_rotation,
)

Fits: TypeAlias = Annotated[Array, array_of(FIT)]
Bones: TypeAlias = Annotated[Array, array_of(BONE)]
Driven: TypeAlias = Annotated[Array, array_of(DRIVEN)]

STATE_SIZE = 7 + MUSCLE_COUNT
HIDDEN_SCALE = 1e-3  # not zero, which engines cannot invert
_FILE_TO_WORLD = (0.5, 0.5, 0.5, 0.5)
_MIDDLE_RAD = (LOWEST_RAD + HIGHEST_RAD) / 2
_WAIST_SHARE = 0.58  # of the back's bend, for a skeleton with one bone there
_MOST_ROUNDS = 600
_CLOSE_ENOUGH = 1e-6
_BOLD_ROUNDS = 50  # after which the steps are smaller, in case they overshoot

# `to_pose` keeps these tables in the working rows too, after the driven bones'.
_SEEN, _UNFIXED, _GUESSED_FIXES, _WORLD = (int(each) for each in np.cumsum([0, REGION_COUNT, REGION_COUNT, FIX_COUNT]))


def work_rows(bones: int, driven: int) -> int:
    return DRIVEN_ROWS + driven + _WORLD + bones


@entry
def to_transforms(
    fits: Fits,
    bones: Bones,
    driven: Driven,
    rest: Floats2,
    states: Floats2,
    missing: Ints2,
    rig_size: float,
    avatar_size: float,
    work: Floats2,
    out: Floats3,
) -> bool:
    """Write each state's transforms. False if a state is not finite, or has no rotation.

    `rig_size` is the rig's height over the reference, and `avatar_size` scales the avatar from its own height.
    """
    fit = fits[0]
    for frame in range(len(states)):
        total = 0.0
        for column in range(STATE_SIZE):
            total += states[frame, column]
        pelvis = rotation(states, frame)
        if not isfinite(total) or pelvis == (0.0, 0.0, 0.0, 0.0):
            return False
        pose_body(fit, driven, states[frame, 7:], normalised(pelvis), missing[frame], work)
        for row in range(fit.trunk_rows, len(driven)):
            place(driven, row, work)
        hips = add_scaled(position(work, SHIFT), position(states, frame), 1.0 / rig_size)
        _write_transforms(fit, bones, driven, rest, hips, missing[frame], avatar_size, work, out[frame])
    return True


@entry
def to_pose(
    fits: Fits,
    bones: Bones,
    driven: Driven,
    transforms: Floats2,
    size: float,
    missing: Ints1,
    work: Floats2,
    state: Floats1,
) -> None:
    """Write the state, for the reference rig, that `to_transforms` maps to these transforms at that `avatar_size`.

    The corrections to the hands and feet depend on the pose that is sought, so the two are refined in turn.
    """
    fit, own = fits[0], work[DRIVEN_ROWS + len(driven) :]
    _read_frames(fit, bones, driven, transforms, size, own)
    pelvis, angles = rotation(own, _SEEN + PELVIS), state[7:]
    for part in range(FIX_COUNT):
        set_position(own, _GUESSED_FIXES + part, ZERO)
        set_rotation(own, _GUESSED_FIXES + part, IDENTITY)
    for attempt in range(_MOST_ROUNDS):
        step = 0.6 if attempt < _BOLD_ROUNDS else 0.25
        _read_angles(fit, own, angles)
        pose_body(fit, driven, angles, pelvis, missing, work)
        change = 0.0
        for part in range(FIX_COUNT):
            guess, fix = _GUESSED_FIXES + part, FIXES + part
            _, x, y, z = compose(inverse(rotation(own, guess)), rotation(work, fix))
            change += length((x, y, z)) + abs(work[fix, 0] - own[guess, 0])
            own[guess, 0] += step * (work[fix, 0] - own[guess, 0])
            set_rotation(own, guess, blend(rotation(own, guess), rotation(work, fix), step))
        if change < _CLOSE_ENOUGH:
            break
    store(state, subtract(position(own, _SEEN + PELVIS), add(position(work, DRIVEN_ROWS), position(work, SHIFT))))
    state[3], state[4], state[5], state[6] = pelvis


@kernel
def _write_transforms(
    fit: Record,
    bones: Array,
    driven: Array,
    rest: Array,
    hips: Vector,
    missing: Array,
    size: float,
    work: Array,
    out: Array,
) -> None:
    """A missing limb shrinks into its joint. For a loose limb, all the rest of the body does."""
    flat_rest, flat_out = rest.flat, out.flat
    for index in range(rest.size):
        flat_out[index] = flat_rest[index]
    is_loose, centre = missing[PELVIS] != 0, ZERO
    for row in range(len(driven)):
        bone = driven[row]
        carrier, origin = IDENTITY, scale(hips, -1.0)
        if bone.carrier != NO_ROW:
            carrier, origin = rotation(work, DRIVEN_ROWS + bone.carrier), position(work, DRIVEN_ROWS + bone.carrier)
        to_parent = load_quaternion(bone.to_parent)
        turn = compose(inverse(carrier), rotation(work, DRIVEN_ROWS + row))
        set_rotation(out, bone.bone, compose(compose(to_parent, turn), load_quaternion(bone.from_bone)))

        joint, factor = position(work, DRIVEN_ROWS + row), 1.0
        if bone.heads_limb and (missing[LIMB_ROOT[bone.limb]] != 0) != is_loose:
            factor = 1.0 / HIDDEN_SCALE if is_loose else HIDDEN_SCALE
            root = position(work, DRIVEN_ROWS + fit.region_row[LIMB_ROOT[bone.limb]])
            joint, centre = add_scaled(root, subtract(joint, root), factor), add(root, hips)
            _rescale(out, bone.bone, factor)
        if row == 0 or bone.carrier != bone.joined_to or factor != 1.0:
            offset = subtract(unrotate(carrier, subtract(joint, origin)), load(bone.parent_offset))
            set_position(out, bone.bone, scale(rotate(to_parent, offset), 1.0 / bones[bone.bone].parent_metres))

    factor = HIDDEN_SCALE if is_loose else 1.0
    centre = scale(unrotate(_FILE_TO_WORLD, centre), 1.0 / fit.metres_per_unit) if is_loose else ZERO
    for top in range(fit.root_count):
        set_position(out, top, scale(add_scaled(centre, subtract(position(out, top), centre), factor), size))
        _rescale(out, top, factor * size)


@kernel
def _rescale(out: Array, bone: int, factor: float) -> None:
    for column in range(7, 10):
        out[bone, column] *= factor


@kernel
def _read_frames(fit: Record, bones: Array, driven: Array, transforms: Array, size: float, own: Array) -> None:
    """Each region's frame and joint in the world, as the transforms have them."""
    for index in range(len(bones)):
        bone = bones[index]
        origin, parent, metres = ZERO, _FILE_TO_WORLD, bone.parent_metres / size
        if bone.parent != NO_ROW:
            origin, parent = position(own, _WORLD + bone.parent), rotation(own, _WORLD + bone.parent)
            metres = bone.parent_metres
        set_position(own, _WORLD + index, add_scaled(origin, rotate(parent, position(transforms, index)), metres))
        turned = compose(parent, normalised(rotation(transforms, index)))
        set_rotation(own, _WORLD + index, compose(turned, load_quaternion(bone.flip)))
    for region in range(REGION_COUNT):
        row = driven[fit.region_row[region]]
        to_bone = inverse(compose(load_quaternion(row.from_bone), load_quaternion(bones[row.bone].flip)))
        set_position(own, _SEEN + region, position(own, _WORLD + row.bone))
        set_rotation(own, _SEEN + region, compose(rotation(own, _WORLD + row.bone), to_bone))
    if not fit.has_abdomen:
        pelvis = rotation(own, _SEEN + PELVIS)
        lean, bend, _ = angles_yxz(compose(inverse(pelvis), rotation(own, _SEEN + CHEST)))
        waist = compose(_about(WAIST_BEND, _WAIST_SHARE * bend), _about(WAIST_LEAN, -_WAIST_SHARE * lean))
        set_rotation(own, _SEEN + ABDOMEN, compose(pelvis, waist))


@kernel
def _about(muscle: int, angle: float) -> Quaternion:
    return turn_about(position(MUSCLE_AXES, muscle), angle)


@kernel
def _read_angles(fit: Record, own: Array, angles: Array) -> None:
    """The muscles' angles, once the guessed corrections are taken out of the limbs."""
    for region in range(REGION_COUNT):
        set_rotation(own, _UNFIXED + region, rotation(own, _SEEN + region))
    raised = rotation(own, _GUESSED_FIXES + HEAD_PART)
    set_rotation(own, _UNFIXED + HEAD, compose(inverse(raised), rotation(own, _SEEN + HEAD)))
    for limb in range(len(LIMB_ROOT)):
        root, guess = LIMB_ROOT[limb], _GUESSED_FIXES + limb
        upper = rotation(own, _SEEN + root)
        turns = angles_yxz(compose(inverse(upper), rotation(own, _SEEN + root + 1)))
        seen_bend = dot(turns, position(MUSCLE_AXES, LIMB_MUSCLE[limb] + HINGE))
        seen = chord(fit, limb, seen_bend)
        bend = bend_for_span(fit, limb, length(seen) - own[guess, 0], seen_bend)
        upper = compose(compose(inverse(rotation(own, guess)), upper), arc(chord(fit, limb, bend), seen))
        set_rotation(own, _UNFIXED + root, upper)
        set_rotation(own, _UNFIXED + root + 1, compose(upper, hinge_turn(limb, bend)))
    for muscle in range(MUSCLE_COUNT):
        region = MUSCLE_REGION[muscle]
        turn = compose(inverse(rotation(own, _UNFIXED + PARENT[region])), rotation(own, _UNFIXED + region))
        turns = angles_zyx(turn) if region in (HEAD, HAND_L, HAND_R) else angles_yxz(turn)
        angles[muscle] = _MIDDLE_RAD[muscle] + wrapped(dot(turns, position(MUSCLE_AXES, muscle)) - _MIDDLE_RAD[muscle])
    for arm in range(2):
        out, spread = LIMB_MUSCLE[arm] + OUT, fit.spread_rad[arm]
        angles[out] = (angles[out] - spread) / (1.0 - spread / (pi / 2))
