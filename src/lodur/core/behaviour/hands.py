"""Moves a hand to a goal in the world, and keeps it there."""

from math import asin, atan2, sqrt

from lodur.core.maths.frames import centre_world, direction_in_region, point_in_limb
from lodur.core.maths.ik import solve_limb
from lodur.core.maths.vectors import (
    ZERO,
    Vector,
    add,
    add_scaled,
    approach,
    at_most,
    clamp,
    length,
    load,
    scale,
    smooth,
    store,
    subtract,
    turn_about,
    unrotate,
)
from lodur.core.model.anatomy import CHEST, HINGE, LIMB_MUSCLE, LIMB_ROOT, LIMB_SIDE, MUSCLE_AXES, MUSCLES_PER_LIMB
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel


@kernel
def steer_hand(me: CharacterRow, params: SpeciesRow, arm: int, wanted_world: Vector) -> None:
    """Move an arm's goal one step along an arc, so that the hand comes down on a table, not up under it."""
    hand_world = centre_world(me, LIMB_ROOT[arm] + 2)
    if me.arm_weight[arm] == 0.0:
        store(me.hand_goal_world[arm], hand_world)
        store(me.hand_trim_world[arm], ZERO)
    me.arm_weight[arm] = approach(me.arm_weight[arm], 1.0, STEP_S / params.blend_s)

    goal_world = load(me.hand_goal_world[arm])
    x, y, z = subtract(wanted_world, goal_world)
    z += min(params.reach_arc * sqrt(x * x + y * y), params.reach_arc_m)
    # While the hand is still low it rises rather than advances.
    advance = 1.0 / (1.0 + (max(z, 0.0) / max(params.reach_arc_m, 0.01)) ** 4)
    velocity = at_most(scale((x * advance, y * advance, z), 1.0 / params.reach_lag_s), params.reach_speed)
    goal_world = add_scaled(goal_world, velocity, STEP_S)
    store(me.hand_goal_world[arm], goal_world)

    if length(subtract(wanted_world, goal_world)) < params.reach_arrival_m:
        sag = subtract(goal_world, hand_world)
        trim = add_scaled(load(me.hand_trim_world[arm]), sag, STEP_S / params.reach_trim_s)
        store(me.hand_trim_world[arm], at_most(trim, params.reach_trim_m))


@kernel
def release_hand(me: CharacterRow, params: SpeciesRow, arm: int) -> None:
    if me.arm_weight[arm] > 0.0:
        me.arm_weight[arm] = approach(me.arm_weight[arm], 0.0, STEP_S / params.reflex_release_s)
        # Let go from where the hand is, so that a withdrawn hand does not return to the hurt.
        if me.withdrawal_weight[arm] > 0.0:
            store(me.hand_goal_world[arm], centre_world(me, LIMB_ROOT[arm] + 2))


@kernel
def place_hand(me: CharacterRow, params: SpeciesRow, arm: int, normal_world: Vector, strength: float) -> None:
    """Blend an arm from the behaviours' pose toward its goal, with the palm down or to a surface of this normal."""
    goal_world = add(load(me.hand_goal_world[arm]), load(me.hand_trim_world[arm]))
    first = LIMB_MUSCLE[arm]
    solve_limb(me.draft_rad, arm, point_in_limb(me, arm, goal_world), params.reach_flare)
    me.draft_rad[first + HINGE + 1] = params.reach_palm_rad
    me.draft_rad[first + HINGE + 2] = 0.0
    if normal_world != ZERO:
        turn_palm(me, arm, normal_world, 0.4)
    blend_arm(me, arm, smooth(me.arm_weight[arm]), strength)


@kernel
def turn_palm(me: CharacterRow, arm: int, normal_world: Vector, flex_share: float) -> None:
    """Drafts the wrist that faces the palm to a surface, given the rest of the drafted arm."""
    first, facing = LIMB_MUSCLE[arm], direction_in_region(me, CHEST, scale(normal_world, -1.0))
    for muscle in range(first, first + HINGE + 1):
        facing = unrotate(turn_about(load(MUSCLE_AXES[muscle]), me.draft_rad[muscle]), facing)
    x, y, z = facing
    # A surface that the fingers point at leaves the twist open, and the palm then turns down.
    me.draft_rad[first + HINGE + 1] = clamp(atan2(0.2 - x, -y * LIMB_SIDE[arm]), -1.3, 1.3)
    me.draft_rad[first + HINGE + 2] = flex_share * asin(clamp(z, -0.9, 0.5))


@kernel
def blend_arm(me: CharacterRow, arm: int, weight: float, strength: float) -> None:
    for muscle in range(LIMB_MUSCLE[arm], LIMB_MUSCLE[arm] + MUSCLES_PER_LIMB):
        me.blend_rad[muscle] += weight * (me.draft_rad[muscle] - me.blend_rad[muscle])
        me.blend_strength[muscle] += weight * (strength - me.blend_strength[muscle])
