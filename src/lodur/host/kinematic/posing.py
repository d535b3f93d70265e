"""Moves kinematic characters by the game's poses, and fades to those from a simulated one."""

from math import sqrt, tau

from lodur.body.tracking.skeleton import pose_skeleton
from lodur.common.checks import LARGEST
from lodur.core.entries.reports import ALL_GOOD
from lodur.core.maths.vectors import (
    Quaternion,
    add,
    add_scaled,
    at_most,
    clamp,
    clear,
    compose,
    copy_into,
    inverse,
    length,
    load,
    load_quaternion,
    normalised,
    scale,
    smooth,
    store,
    store_quaternion,
    subtract,
    turn_about,
    unit,
)
from lodur.core.model.anatomy import (
    HIGHEST_RAD,
    LOWEST_RAD,
    MUSCLE_COUNT,
)
from lodur.core.state.rows import CharacterRow, Characters
from lodur.host.kinematic.records import POSE_COUNT, SPEED_COUNT, FigureRow, Figures
from lodur.jit import Array, entry, kernel
from lodur.jit.signatures import Floats2, Ints1

FASTEST_M_S, FASTEST_RAD_S = 15.0, 30.0  # any faster, and the game has moved it or cut to another clip
# The most that a speed changes in a second: the root's, its turn's and a joint's. More is a snap in the game's poses.
MOST_M_S2, MOST_TURN_RAD_S2, MOST_JOINT_RAD_S2 = 40.0, 150.0, 900.0
LONGEST_POSE_S = 0.11  # for which a game that animates at a lower rate holds each pose
COASTING_S = 0.1


@entry
def take_game_poses(
    figures: Figures, characters: Characters, slots: Ints1, angles: Floats2, positions: Floats2, rotations: Floats2
) -> int:
    """Returns the first bad row, and then takes none."""
    for row in range(len(slots)):
        slot = slots[row]
        if not (0 <= slot < len(figures) and figures[slot].serial == characters[slot].serial != 0):
            return row
        for muscle in range(MUSCLE_COUNT):
            if not abs(angles[row, muscle]) <= tau:  # it may be in degrees
                return row
        w, x, y, z = load_quaternion(rotations[row])
        if not (length(load(positions[row])) <= LARGEST and abs(sqrt(w * w + x * x + y * y + z * z) - 1.0) < 0.01):
            return row
    for row in range(len(slots)):
        figure = figures[slots[row]]
        store(figure.given, load(positions[row]))
        store_quaternion(figure.given[3:], normalised(load_quaternion(rotations[row])))
        for muscle in range(MUSCLE_COUNT):
            figure.given[7 + muscle] = clamp(angles[row, muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
        figure.is_fresh = 1
    return ALL_GOOD


@entry
def pose_fresh(figures: Figures, characters: Characters) -> None:
    """Puts each character's regions where `Stage.pose_of` says that they are, between two ticks."""
    for slot in range(len(figures)):
        figure = figures[slot]
        if is_in_use(figure, characters[slot]) and figure.is_kinematic:
            pose_regions(characters[slot], figure.given if shows_given(figure) else figure.shown)


@kernel
def is_in_use(figure: FigureRow, me: CharacterRow) -> bool:
    return bool(figure.serial != 0 and figure.serial == me.serial)


@kernel
def shows_given(figure: FigureRow) -> bool:
    return bool(figure.is_fresh and figure.is_following and figure.fade_left_s == 0.0)


@entry
def shows_given_pose(figures: Figures, slot: int) -> bool:
    return shows_given(figures[slot])


@entry
def advance_poses(figures: Figures, characters: Characters) -> None:
    """Tells the core of the poses that the game has given. `shown` is left for `show_poses`."""
    for slot in range(len(figures)):
        figure, me = figures[slot], characters[slot]
        if figure.is_fresh and is_in_use(figure, me):
            me.is_animated = me.has_animation_root = 1
            copy_into(me.animation_root, figure.given)
            copy_into(me.animation_rad, figure.given[7:])
            if figure.is_kinematic and shows_given(figure):
                pose_regions(me, figure.given)


@entry
def show_poses(figures: Figures, characters: Characters, dt: float) -> None:
    """Ends a tick: each character that is still kinematic moves on to its pose for this frame."""
    for slot in range(len(figures)):
        figure = figures[slot]
        if figure.is_kinematic and figure.is_following and is_in_use(figure, characters[slot]):
            if figure.fade_left_s > 0.0:
                _fade(figure, dt)
                pose_regions(characters[slot], figure.shown)
            else:
                _move_to(figure, figure.given, dt)
            store(characters[slot].velocity_world, load(figure.speed))
        figure.is_fresh = 0


@entry
def find_start(figures: Figures, slot: int, dt: float) -> None:
    """Leaves in `shown` and `speed` the state from which the physics takes over for the coming frame."""
    figure = figures[slot]
    if shows_given(figure):
        if not _find_speed(figure, figure.given, dt):
            copy_into(figure.shown, figure.given)
        store(figure.shown, add_scaled(load(figure.given), load(figure.speed), -dt))


@kernel
def _move_to(figure: FigureRow, pose: Array, dt: float) -> None:
    _find_speed(figure, pose, dt)
    copy_into(figure.shown, pose)
    figure.is_continuous = 1


@kernel
def _find_speed(figure: FigureRow, pose: Array, dt: float) -> bool:
    """From `shown` to this pose. Returns whether that is motion, and not a jump."""
    speed, span_s = figure.speed, figure.unchanged_s + dt if figure.unchanged_s < LONGEST_POSE_S else dt
    if figure.is_continuous and _is_same(figure.shown, pose):
        figure.unchanged_s = min(figure.unchanged_s + dt, LONGEST_POSE_S)
        if figure.unchanged_s >= min(1.25 * figure.pose_s, LONGEST_POSE_S):  # the next pose is overdue
            clear(speed)
        return True
    figure.unchanged_s, figure.pose_s, rate = 0.0, span_s, 1.0 / span_s
    velocity = scale(subtract(load(pose), load(figure.shown)), rate)
    if not (figure.is_continuous and length(velocity) < FASTEST_M_S):
        clear(speed)
        return False
    w, x, y, z = compose(inverse(load_quaternion(figure.shown[3:])), load_quaternion(pose[3:]))
    spin = scale((x, y, z), 2.0 * rate if w >= 0.0 else -2.0 * rate)
    store(speed, add(load(speed), at_most(subtract(velocity, load(speed)), MOST_M_S2 * span_s)))
    if length(spin) < FASTEST_RAD_S:
        store(speed[3:], add(load(speed[3:]), at_most(subtract(spin, load(speed[3:])), MOST_TURN_RAD_S2 * span_s)))
    most = MOST_JOINT_RAD_S2 * span_s
    for muscle in range(MUSCLE_COUNT):
        wanted, before = (pose[7 + muscle] - figure.shown[7 + muscle]) * rate, speed[6 + muscle]
        speed[6 + muscle] = clamp(wanted, before - most, before + most) if abs(wanted) < FASTEST_RAD_S else 0.0
    return True


@kernel
def _is_same(pose: Array, other: Array) -> bool:
    for index in range(POSE_COUNT):  # noqa: SIM110 (a kernel has no generators)
        if pose[index] != other[index]:
            return False
    return True


@kernel
def _fade(figure: FigureRow, dt: float) -> None:
    faded, speed = figure.faded, figure.faded_speed
    store(faded, add(load(faded), scale(load(speed), dt)))
    spin = load(speed[3:])
    store_quaternion(
        faded[3:], normalised(compose(load_quaternion(faded[3:]), turn_about(unit(spin), length(spin) * dt)))
    )
    for muscle in range(MUSCLE_COUNT):
        faded[7 + muscle] = clamp(faded[7 + muscle] + dt * speed[6 + muscle], LOWEST_RAD[muscle], HIGHEST_RAD[muscle])
    for index in range(SPEED_COUNT):
        speed[index] *= COASTING_S / (COASTING_S + dt)

    figure.fade_left_s = max(figure.fade_left_s - dt, 0.0)
    share, given = smooth(1.0 - figure.fade_left_s / figure.fade_s), figure.given
    for index in range(POSE_COUNT):
        figure.mixed[index] = faded[index] + share * (given[index] - faded[index])
    # Near half a turn, the shorter way round can change from one frame to the next.
    start, end = (
        load_quaternion(faded[3:]),
        _signed_like(load_quaternion(given[3:]), load_quaternion(figure.fade_end), 0.0),
    )
    end = _signed_like(end, start, -0.9)
    store_quaternion(figure.fade_end, end)
    store_quaternion(figure.mixed[3:], _between(start, end, share))
    _move_to(figure, figure.mixed, dt)


@kernel
def _signed_like(turn: Quaternion, other: Quaternion, least_dot: float) -> Quaternion:
    w, x, y, z = turn
    return turn if w * other[0] + x * other[1] + y * other[2] + z * other[3] >= least_dot else (-w, -x, -y, -z)


@kernel
def _between(start: Quaternion, end: Quaternion, share: float) -> Quaternion:
    own = 1.0 - share
    w, x = own * start[0] + share * end[0], own * start[1] + share * end[1]
    return normalised((w, x, own * start[2] + share * end[2], own * start[3] + share * end[3]))


@kernel
def pose_regions(me: CharacterRow, pose: Array) -> None:
    pose_skeleton(me.position_world, me.rotation_world, load(pose), load_quaternion(pose[3:]), pose[7:], me.size, 0)
