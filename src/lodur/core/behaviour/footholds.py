"""Fits the gait to uneven ground: chooses where each foot lands, and bends the legs to suit.

Lengths and heights are in the world's units divided by the body's size. On level ground it changes nothing.
"""

from math import acos, asin, atan, atan2, cos, inf, sin, sqrt

from lodur.core.behaviour.gait import stance_share, stride_hz
from lodur.core.behaviour.postures import add_pose
from lodur.core.maths.vectors import approach, clamp, clear, ramp
from lodur.core.model.anatomy import ANKLE_FLEX, FLEX, HINGE, LEG_L, LEG_R, LIMB_MUSCLE, NECK_TWIST, SHIN_M, THIGH_M
from lodur.core.model.clock import STEP_S
from lodur.core.model.ground import (
    FAR_POINTS,
    FAR_SPACING_M,
    FIRST_FOOT_SAMPLE,
    FIRST_RISING_SAMPLE,
    FIRST_SAMPLE_M,
    FOOT_SAMPLES_M,
    GROUND_POINT_COUNT,
    LANE_OFFSET_M,
    PROFILE_COUNT,
    PROFILE_PER_LANE,
    SAMPLE_SPACING_M,
    SAMPLES_PER_LANE,
)
from lodur.core.model.parameters import fixed_pose
from lodur.core.state.rows import CharacterRow
from lodur.jit import Array, kernel

STATE = [
    ("is_uneven", "i8"),
    ("base_level", "f8"),  # the height of the ground that the pelvis rides over
    ("foot_level", "f8", (2,)),  # the height of the ground that each foot stands on or must clear
    ("foot_shift", "f8", (2,)),  # ahead of where the gait would put it
    ("has_steps", "i8"),  # nearby
    ("is_steep", "i8"),  # the ground nearby has steps, or slopes too much to be walked as if level
    ("last_ankles", "f8", (2,)),  # how far each was ahead of the pelvis on the step before
    ("landing_ahead", "f8", (2,)),  # of the pelvis: the foothold of a swinging foot, which stays put on the ground
    ("landing_level", "f8", (2,)),
    ("foot_pitch_rad", "f8", (2,)),
    ("uphill", "f8"),  # 0..1, how far it leans into a climb
    ("sensed_tread_m", "f8"),  # of the stairs nearby, along its way
    ("terrain_speed", "f8"),  # the fastest pace that the ground nearby allows
    ("walkable_heights", "f8", (GROUND_POINT_COUNT,)),  # the samples, with walls and drops levelled
    # Along each lane over the base level, round each foot, and for getting up
    ("ground_profile", "f8", (PROFILE_COUNT,)),
]
_HEEL_M, _TOE_M = -0.07, 0.19  # from the ankle
LEVEL_WITHIN_M = 0.004
EDGE_M = 0.045  # neighbouring samples that differ by more have a step between them
HIGHEST_STEP_M, DEEPEST_STEP_M = 0.32, 0.45  # beyond these it is a wall or a drop, which the gait ignores
STEEP_SLOPE = 0.13
CLEARANCE_M = 0.05
LANDING_LEAD = 0.24  # of a stride: how far ahead of its hip a foot lands
LONGEST_SHIFT_M, LONGEST_HELD_SHIFT_M = 0.16, 0.24
COMMITTED_FROM = 0.35  # of a swing; a later change of foothold comes too late for the leg to follow
FOOT_SPEED, BASE_SPEED, SHIFT_SPEED, TILT_RAD_S = 1.8, 0.65, 1.2, 3.0
SHORTEST_TREAD_M, USUAL_TREAD_M, LONGEST_TREAD_M = 0.21, 0.33, 0.42
OPEN_SPEED = 10.0
LEAN_AHEAD_M = 0.45
APPROACH_SPEED, APPROACH_BRAKING = 1.4, 2.0
CROUCH_M, CROUCH_AHEAD_M, CROUCHING_S = 0.19, 0.115, 0.4
_UPHILL_RAD = fixed_pose(waist_bend=13, chest_bend=5, neck_bend=-8, shoulder_flex=16, elbow=14)
_CROUCH_RAD = fixed_pose(waist_bend=28, chest_bend=11, neck_bend=-32, shoulder_flex=40, elbow=40)


@kernel
def plan_footholds(me: CharacterRow, sampled: Array, ankles: tuple[float, float], soles: tuple[float, float]) -> None:
    """Takes the sampled heights in the world, how far ahead of the pelvis each ankle is, and each sole's height."""
    heights = me.walkable_heights
    _find_walkable(me, sampled, min(soles) * me.size)
    steepest = _survey(me, heights)
    if not me.is_steep:
        _merge_lanes(me)
    lowest, highest = inf, -inf
    for index in range(len(heights)):
        lowest, highest = min(lowest, heights[index]), max(highest, heights[index])
    is_level = highest - lowest < LEVEL_WITHIN_M
    if is_level and _is_settled(me, lowest / me.size):
        if me.is_uneven:
            forget_footholds(me)
        return
    if not me.is_uneven or abs(me.base_level - min(soles)) > 2.0 * DEEPEST_STEP_M:
        me.is_uneven = 1
        for side in range(2):
            me.foot_level[side] = _level_under(me, heights, side, ankles[side], soles[side])
            me.last_ankles[side], me.landing_ahead[side] = ankles[side], -1.0
        me.base_level = min(me.foot_level[0], me.foot_level[1])

    _fit_speed(me, heights, steepest)
    rise = (_height_at(me, heights, 0, LEAN_AHEAD_M) + _height_at(me, heights, 1, LEAN_AHEAD_M)) / 2 - me.base_level
    me.uphill = approach(me.uphill, ramp(rise, 0.05, 0.35) * me.stepping if me.is_steep else 0.0, 2.0 * STEP_S)
    _write_profile(me, heights, ankles, min(soles))
    base = inf
    for side in range(2):
        # The pelvis has advanced by as much as the planted foot has fallen back.
        me.landing_ahead[side] -= me.last_ankles[1 - side] - ankles[1 - side]
        base = min(base, _plan_foot(me, heights, side, ankles[side], soles[side]))
    me.last_ankles[0], me.last_ankles[1] = ankles
    me.base_level = approach(me.base_level, base, BASE_SPEED * STEP_S)


@kernel
def forget_footholds(me: CharacterRow) -> None:
    me.is_uneven, me.has_steps, me.is_steep = 0, 0, 0
    me.uphill = me.sensed_tread_m = 0.0
    clear(me.foot_shift)
    clear(me.foot_pitch_rad)
    clear(me.ground_profile[:FIRST_RISING_SAMPLE])


@kernel
def speed_allowed(me: CharacterRow) -> float:
    return me.terrain_speed if me.is_steep else OPEN_SPEED


@kernel
def speed_before_steps(me: CharacterRow) -> float:
    """The fastest pace from which it can slow to a walk before the steps or the steep slope ahead."""
    last = me.ground_heights[SAMPLES_PER_LANE - 1]
    for sample in range(len(FAR_POINTS)):
        change, last = abs(me.far_heights[sample] - last) / me.size, me.far_heights[sample]
        if change > 2.0 * HIGHEST_STEP_M:  # a wall or a drop
            break
        if change > STEEP_SLOPE * FAR_SPACING_M:
            return sqrt(APPROACH_SPEED**2 + 2.0 * APPROACH_BRAKING * max(sample - 1, 0) * FAR_SPACING_M)
    return OPEN_SPEED


@kernel
def add_footholds(me: CharacterRow, pose_rad: Array, weight: float) -> None:
    """Bend each leg of a pose for level ground, in its own plane, so that the foot meets the real ground."""
    for side in range(2):
        first, rise = LIMB_MUSCLE[LEG_L + side], me.foot_level[side] - me.base_level
        move_foot(pose_rad, first, weight * me.foot_shift[side], weight * rise)
        pose_rad[first + ANKLE_FLEX] += weight * me.foot_pitch_rad[side]
    add_pose(pose_rad, _UPHILL_RAD, weight * me.uphill)


@kernel
def add_crouch(pose_rad: Array, depth: float) -> None:
    for leg in (LEG_L, LEG_R):
        move_foot(pose_rad, LIMB_MUSCLE[leg], depth * CROUCH_AHEAD_M, depth * CROUCH_M)
    add_pose(pose_rad, _CROUCH_RAD, depth)


@kernel
def free_crouched_arms(pose_rad: Array, depth: float) -> None:
    """Takes back what `add_crouch` gave the neck and the arms."""
    for muscle in range(NECK_TWIST, LIMB_MUSCLE[LEG_L]):
        pose_rad[muscle] -= depth * _CROUCH_RAD[muscle]


@kernel
def move_foot(pose_rad: Array, first: int, ahead_m: float, up_m: float) -> None:
    """Two-link inverse kinematics of the leg whose first muscle this is. The sole keeps its pitch."""
    hip, knee = pose_rad[first + FLEX], max(pose_rad[first + HINGE], 0.0)
    x, depth = THIGH_M * sin(hip) + SHIN_M * sin(hip - knee), THIGH_M * cos(hip) + SHIN_M * cos(hip - knee)
    longest = max(sqrt(x * x + depth * depth), THIGH_M + SHIN_M - 0.002)
    x, depth = x + ahead_m, max(depth - up_m, 0.3)
    reach = min(sqrt(x * x + depth * depth), longest)
    new_knee = acos(clamp((reach * reach - THIGH_M**2 - SHIN_M**2) / (2.0 * THIGH_M * SHIN_M), -1.0, 1.0))
    new_hip = atan2(x, depth) + asin(min(SHIN_M * sin(new_knee) / reach, 1.0))
    pose_rad[first + FLEX], pose_rad[first + HINGE] = new_hip, new_knee
    pose_rad[first + ANKLE_FLEX] += (hip - knee) - (new_hip - new_knee)


@kernel
def _find_walkable(me: CharacterRow, sampled: Array, sole_z: float) -> None:
    """Going out each way from the pelvis, ground that no step could reach is taken to be level with the last."""
    up, down = HIGHEST_STEP_M * me.size, DEEPEST_STEP_M * me.size
    under = int(_place(0.0) + 0.5)
    left, right = sampled[under], sampled[SAMPLES_PER_LANE + under]
    start = left if -down < left - sole_z < up else right if -down < right - sole_z < up else sole_z
    for first in (0, SAMPLES_PER_LANE):
        middle = first + under
        for end, way in ((first + SAMPLES_PER_LANE, 1), (first - 1, -1)):
            last = start
            for index in range(middle, end, way):
                last = me.walkable_heights[index] = sampled[index] if -down < sampled[index] - last < up else last


@kernel
def _merge_lanes(me: CharacterRow) -> None:
    """Gives both feet the mean height, since the walk meets a gentle side slope better unaided."""
    heights = me.walkable_heights
    for sample in range(SAMPLES_PER_LANE):
        mean = (heights[sample] + heights[SAMPLES_PER_LANE + sample]) / 2
        heights[sample] = heights[SAMPLES_PER_LANE + sample] = mean


@kernel
def foot_support(me: CharacterRow, side: int) -> float:
    """0 for a foot that lies well on its step, and about 1 for one that hangs off it."""
    return _foothold(me, me.walkable_heights, side, me.last_ankles[side])[2] if me.has_steps else 0.0


@kernel
def _is_settled(me: CharacterRow, level: float) -> bool:
    error = abs(me.base_level - level) + abs(me.foot_level[0] - level) + abs(me.foot_level[1] - level)
    error += abs(me.foot_shift[0]) + abs(me.foot_shift[1]) + abs(me.foot_pitch_rad[0]) + abs(me.foot_pitch_rad[1])
    error += me.uphill
    return bool(not me.is_uneven or error < 0.02)


@kernel
def _plan_foot(me: CharacterRow, heights: Array, side: int, ankle: float, sole: float) -> float:
    """Returns the lowest level that the pelvis must let this foot reach."""
    phase, stance = (me.gait_phase + 0.5 * side) % 1.0, stance_share(me)
    if me.stepping < 0.5 or phase < stance:
        level, pitch = _level_under(me, heights, side, ankle, sole), _foothold(me, heights, side, ankle)[1]
        shift, needed = me.foot_shift[side] if me.stepping > 0.0 else 0.0, level
    else:
        swung, cycle_s = (phase - stance) / (1.0 - stance), 1.0 / stride_hz(me)
        usual = me.pace[0] * cycle_s * (1.0 - phase + LANDING_LEAD)
        landing, shift, pitch = me.landing_level[side], me.landing_ahead[side] - usual, 0.0
        if not (me.has_steps and swung > COMMITTED_FROM and abs(shift) < LONGEST_HELD_SHIFT_M):
            shift = _best_shift(me, heights, side, usual) if me.has_steps else 0.0
            landing, pitch, _ = _foothold(me, heights, side, usual + shift)
        other = me.foot_level[1 - side]
        if not -DEEPEST_STEP_M < landing - other < HIGHEST_STEP_M:
            landing, pitch, shift = other, 0.0, 0.0
        me.landing_ahead[side], me.landing_level[side] = usual + shift, landing
        level = landing
        if swung < 0.75:
            level = _highest(me, heights, side, min(ankle, usual + shift) + _HEEL_M, max(ankle, usual + shift) + _TOE_M)
            level = clamp(level, landing, other + HIGHEST_STEP_M)
            level += CLEARANCE_M * ramp(level - _height_at(me, heights, side, ankle + _HEEL_M), 0.0, 0.1)
        needed = landing if swung > 0.25 else inf
    me.foot_level[side] = approach(me.foot_level[side], level, FOOT_SPEED * STEP_S)
    me.foot_shift[side] = approach(me.foot_shift[side], shift, SHIFT_SPEED * STEP_S)
    me.foot_pitch_rad[side] = approach(me.foot_pitch_rad[side], pitch, TILT_RAD_S * STEP_S)
    return needed


@kernel
def _level_under(me: CharacterRow, heights: Array, side: int, ankle: float, sole: float) -> float:
    """A toe that is against a riser, or under a bench, samples ground that the foot is not on."""
    level = _foothold(me, heights, side, ankle)[0]
    level = level if level < sole + 0.06 else _height_at(me, heights, side, ankle)
    return level if -DEEPEST_STEP_M < level - sole < 0.06 else sole


@kernel
def _foothold(me: CharacterRow, heights: Array, side: int, ankle: float) -> tuple[float, float, float]:
    """The level and the pitch of a foot with its ankle here, and how badly it would be supported."""
    heel, arch = _height_at(me, heights, side, ankle + _HEEL_M), _height_at(me, heights, side, ankle + 0.02)
    ball, toe = _height_at(me, heights, side, ankle + 0.11), _height_at(me, heights, side, ankle + _TOE_M)
    is_blocked = _height_at(me, heights, side, ankle + _TOE_M + 0.05) > toe + EDGE_M
    if max(abs(arch - heel), abs(ball - arch), abs(toe - ball)) < EDGE_M:
        return arch, atan((toe - heel) / (_TOE_M - _HEEL_M)), 0.4 * is_blocked
    top = max(heel, arch, ball, toe)
    # An overhanging heel or toe matters little, and an overhanging arch or ball much.
    cost = 0.2 * (top - heel > EDGE_M) + 0.9 * (top - arch > EDGE_M) + 0.6 * (top - ball > EDGE_M)
    return top, 0.0, cost + 0.1 * (top - toe > EDGE_M) + 0.4 * is_blocked


@kernel
def _best_shift(me: CharacterRow, heights: Array, side: int, usual: float) -> float:
    best, least = 0.0, inf
    for option in range(-4, 5):
        shift = option * LONGEST_SHIFT_M / 4
        level, _, cost = _foothold(me, heights, side, usual + shift)
        # An edge is known only to within a sample, and a foot lands no more exactly than that.
        for error in (-SAMPLE_SPACING_M / 2, SAMPLE_SPACING_M / 2):
            other_level, _, other_cost = _foothold(me, heights, side, usual + shift + error)
            cost += 0.5 * other_cost + 0.4 * (abs(other_level - level) > EDGE_M)
        cost += 0.03 * option * option + min(1.5 * abs(usual + shift - me.landing_ahead[side]), 0.2)
        if cost < least:
            best, least = shift, cost
    return best


@kernel
def _survey(me: CharacterRow, heights: Array) -> float:
    """Finds whether there are steps or steep ground nearby, and returns the steepest slope along the way."""
    has_steps, steepest, across = False, 0.0, 0.0
    for sample in range(SAMPLES_PER_LANE - 1):
        across = max(across, abs(heights[sample] - heights[SAMPLES_PER_LANE + sample]) / me.size)
        for index in (sample, SAMPLES_PER_LANE + sample):
            change = abs(heights[index + 1] - heights[index]) / me.size
            has_steps |= change > EDGE_M
            steepest = max(steepest, change / SAMPLE_SPACING_M if change <= EDGE_M else 0.0)
    me.has_steps = has_steps
    me.is_steep = has_steps or max(steepest, across / (2.0 * LANE_OFFSET_M)) > STEEP_SLOPE
    return steepest


@kernel
def _fit_speed(me: CharacterRow, heights: Array, steepest: float) -> None:
    """On stairs, the speed is one tread to a step. Past the last pair of edges it stays as it was."""
    if not me.has_steps:
        me.terrain_speed, me.sensed_tread_m = max(1.9 - 4.2 * steepest, 0.65), USUAL_TREAD_M
        return
    span, treads = 0, 0
    for side in range(2):
        last_edge, last_change = -1, 0.0
        for index in range(side * SAMPLES_PER_LANE, (side + 1) * SAMPLES_PER_LANE - 1):
            change = (heights[index + 1] - heights[index]) / me.size
            if abs(change) > EDGE_M:
                if change * last_change > 0.0:
                    span, treads = span + index - last_edge, treads + 1
                last_edge, last_change = index, change
    tread_m = span * SAMPLE_SPACING_M / treads if treads else me.sensed_tread_m or USUAL_TREAD_M
    me.sensed_tread_m = clamp(tread_m, SHORTEST_TREAD_M, LONGEST_TREAD_M)
    me.terrain_speed = 2.0 * stride_hz(me) * me.sensed_tread_m


@kernel
def _write_profile(me: CharacterRow, heights: Array, ankles: tuple[float, float], lower_sole: float) -> None:
    for side in range(2):
        for sample in range(PROFILE_PER_LANE):
            above = heights[side * SAMPLES_PER_LANE + 2 * sample] / me.size - me.base_level
            me.ground_profile[side * PROFILE_PER_LANE + sample] = clamp(above, -0.6, 0.6)
        for sample in range(len(FOOT_SAMPLES_M)):
            above = _height_at(me, heights, side, ankles[side] + FOOT_SAMPLES_M[sample]) - lower_sole
            me.ground_profile[FIRST_FOOT_SAMPLE + side * len(FOOT_SAMPLES_M) + sample] = clamp(above, -0.6, 0.6)


@kernel
def _highest(me: CharacterRow, heights: Array, side: int, start: float, end: float) -> float:
    highest = -inf
    for sample in range(int(_place(start) + 0.5), int(_place(end) + 0.5) + 1):
        highest = max(highest, heights[side * SAMPLES_PER_LANE + sample] / me.size)
    return highest


@kernel
def _height_at(me: CharacterRow, heights: Array, side: int, ahead: float) -> float:
    """Interpolates along a slope, and takes the nearer sample at a step."""
    place = _place(ahead)
    index, share = side * SAMPLES_PER_LANE + int(place), place - int(place)
    near, far = heights[index] / me.size, heights[index + 1] / me.size
    return float(near + share * (far - near) if abs(far - near) < EDGE_M else near if share < 0.5 else far)


@kernel
def _place(ahead: float) -> float:
    place = (ahead - FIRST_SAMPLE_M) / SAMPLE_SPACING_M
    return min(place, SAMPLES_PER_LANE - 1.001) if place > 0.0 else 0.0  # 0 for NaN too, since it becomes an index
