"""Puts the hands on the worst wound, where they press."""

from lodur.core.maths.frames import centre_world, direction_in_world, point_in_limb
from lodur.core.maths.ik import solve_limb
from lodur.core.maths.vectors import Vector, add_scaled, length, ramp, subtract
from lodur.core.model.anatomy import (
    ARM_L,
    ARM_R,
    CHEST,
    HEAD,
    HINGE,
    IS_ARM,
    IS_LEG,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_ROOT,
    LIMB_SIDE,
    MUSCLES_PER_LIMB,
    NOWHERE,
    PART_OF,
    PELVIS,
    TRUNK_PART,
)
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

# From the middle of a region, in its frame with y toward the hand's own side: where a palm lies on it.
ON_HEAD, ON_TRUNK, ON_ARM, ON_LEG = (0.05, 0.09, 0.0), (0.13, 0.04, 0.0), (0.05, 0.0, 0.0), (0.07, 0.04, 0.0)
ON_SHOULDER, ON_HIP = (0.09, 0.16, 0.05), (0.11, 0.11, -0.03)
CRADLED_HAND = (0.26, -0.22, -0.18)  # in limb space: held in front of the belly


@kernel
def draft_hands_on_wound(me: CharacterRow, params: SpeciesRow) -> float:
    """Put the free hands on the worst region. Returns how firmly the nearer one presses, 0..1."""
    region = me.worst_region
    if region == NOWHERE:
        return 0.0
    part, firmness = PART_OF[region], 0.0
    if IS_LEG[part] and not me.upright:
        # Draw the leg up to where the hands can reach.
        for offset in range(MUSCLES_PER_LIMB):
            me.draft_rad[LIMB_MUSCLE[part] + offset] = params.curl_rad[LIMB_MUSCLE[part] + offset]
    for arm in (ARM_L, ARM_R):
        if me.missing[LIMB_ROOT[arm]]:
            continue
        if arm == part:
            solve_limb(me.draft_rad, arm, CRADLED_HAND, params.reach_flare)
        else:
            spot_world = _spot_world(me, region, arm)
            x, y, z = point_in_limb(me, arm, spot_world)
            if IS_ARM[part]:
                x = max(x, CRADLED_HAND[0] - ON_ARM[0])  # meet the hurt arm in front, not through the trunk
            solve_limb(me.draft_rad, arm, (x, y, z), params.clutch_flare)
            gap_m = length(subtract(spot_world, centre_world(me, LIMB_ROOT[arm] + 2))) / me.size
            nearness = 1.0 - ramp(gap_m, params.clutch_near_m, 2.0 * params.clutch_near_m)
            firmness = max(firmness, nearness * me.available[LIMB_MUSCLE[arm] + HINGE])
        first = LIMB_MUSCLE[arm]
        for muscle in range(first, first + MUSCLES_PER_LIMB):
            me.draft_strength[muscle] = params.clutch_strength
            if muscle > first + HINGE:
                me.draft_rad[muscle] = params.clutch_rad[muscle]
    return firmness


@kernel
def _spot_world(me: CharacterRow, region: int, arm: int) -> Vector:
    part, side = PART_OF[region], LIMB_SIDE[arm]
    spot = ON_HEAD if region == HEAD else ON_TRUNK if part == TRUNK_PART else ON_ARM if IS_ARM[part] else ON_LEG
    if IS_LEG[part] and me.upright:
        region = LIMB_ROOT[part]  # a standing body cannot reach below the thigh
        spot = (spot[0], spot[1], 0.15)
    if region in (CHEST, PELVIS):
        left = ARM_L if region == CHEST else LEG_L
        lost_left, lost_right = me.missing[LIMB_ROOT[left]], me.missing[LIMB_ROOT[left + 1]]
        if lost_left or lost_right:
            spot = ON_SHOULDER if region == CHEST else ON_HIP
            stump_side = side if lost_left and lost_right else 1.0 if lost_left else -1.0
            # The far hand stops short, beside the near one.
            side = stump_side * (1.0 if stump_side == side or region == CHEST else 0.3)
    offset_world = direction_in_world(me, region, (spot[0], spot[1] * side, spot[2]))
    return add_scaled(centre_world(me, region), offset_world, me.size)
