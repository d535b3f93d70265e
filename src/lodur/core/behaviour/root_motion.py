"""Turns an animation's root motion into the pelvis's wanted velocity, with feedback that holds it to the clip's path.

The clip's path is laid out from wherever the character stands when the root motion begins.
"""

from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    add,
    add_scaled,
    at_most,
    clamp,
    length,
    load,
    scale,
    store,
    subtract,
    wrapped,
    yawed,
)
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow
from lodur.jit import kernel

STATE = [
    ("is_following_root", "i8"),
    ("following", "f8"),  # 0..1: the weight of the gait that follows a clip
    ("root_place", "f8", (3,)),  # x, y and the heading, in the clip's frame
    ("root_age_s", "f8"),  # since that last changed
    ("root_speed", "f8", (3,)),  # its rate of change
    ("root_turned_rad", "f8"),  # from the clip's frame to the world's
    ("root_lag_world", "f8", (3,)),  # from the pelvis to where the clip has got to
    ("root_pelvis_world", "f8", (3,)),  # on the step before
    ("root_velocity_heading", "f8", (3,)),  # what is asked of the pelvis: ahead, left and turning
]
CLIP_HASTE = 2.5  # how much faster than usual the targets may move, since a sprinter's knee does
SPEED_LAG_S, LONGEST_POSE_S = 0.03, 0.1
# A root that moves or turns more at once has looped, or has been cut to another clip.
FASTEST_ROOT, LONGEST_JUMP_M, WIDEST_JUMP_RAD = 10.0, 0.1, 0.8
LONGEST_LAG_M = 0.8  # a character that is held back does not make up more than this
CATCH_UP_PER_S, FASTEST_CATCH_UP, TURN_BACK_PER_S, FASTEST_TURN_BACK = 1.6, 0.8, 2.5, 1.2


@kernel
def follow_root(me: CharacterRow, place: Vector, pelvis_world: Vector, heading_rad: float, ground: Vector) -> None:
    """Takes the root's x, y and heading in the clip, the body's own, and the ground's velocity and turn."""
    if not me.is_following_root:
        me.is_following_root, me.root_age_s, me.root_turned_rad = 1, 0.0, heading_rad - place[2]
        store(me.root_place, place)
        store(me.root_pelvis_world, pelvis_world)
        store(me.root_speed, ZERO)
        store(me.root_lag_world, ZERO)
    me.root_turned_rad = wrapped(me.root_turned_rad + ground[2] * STEP_S)
    wanted = scale(yawed(_advance(me, place), me.root_turned_rad), me.size)
    x, y, _ = add_scaled(subtract(pelvis_world, load(me.root_pelvis_world)), ground, -STEP_S)
    store(me.root_pelvis_world, pelvis_world)
    if length((x, y, 0.0)) < LONGEST_LAG_M:  # or else the game has moved the body
        lag = add(load(me.root_lag_world), subtract(wanted, (x, y, 0.0)))
        store(me.root_lag_world, at_most(lag, LONGEST_LAG_M * me.size))

    velocity = scale(yawed(load(me.root_speed), me.root_turned_rad), me.size)
    velocity = add(velocity, at_most(scale(load(me.root_lag_world), CATCH_UP_PER_S), FASTEST_CATCH_UP))
    ahead, aside, _ = yawed(velocity, -heading_rad)
    turn_back = TURN_BACK_PER_S * wrapped(place[2] + me.root_turned_rad - heading_rad)
    turn = me.root_speed[2] + clamp(turn_back, -FASTEST_TURN_BACK, FASTEST_TURN_BACK)
    store(me.root_velocity_heading, (ahead, aside, turn))


@kernel
def _advance(me: CharacterRow, place: Vector) -> Vector:
    """Returns how far the root has moved in this step, and measures its speed."""
    x, y, turn_rad = subtract(place, load(me.root_place))
    moved, age_s = (x, y, wrapped(turn_rad)), me.root_age_s + STEP_S
    if moved == ZERO and age_s < LONGEST_POSE_S:  # the game's frames may be longer than a step
        me.root_age_s = age_s
        return ZERO
    store(me.root_place, place)
    me.root_age_s = 0.0
    if length((x, y, 0.0)) > LONGEST_JUMP_M + FASTEST_ROOT * age_s or abs(moved[2]) > WIDEST_JUMP_RAD:
        me.root_turned_rad -= moved[2]
        ahead, aside, _ = yawed(load(me.root_speed), moved[2])
        me.root_speed[0], me.root_speed[1] = ahead, aside
        return ahead * age_s, aside * age_s, 0.0
    share = 1.0 if load(me.root_speed) == ZERO else age_s / (age_s + SPEED_LAG_S)
    store(me.root_speed, add_scaled(scale(load(me.root_speed), 1.0 - share), moved, share / age_s))
    return moved
