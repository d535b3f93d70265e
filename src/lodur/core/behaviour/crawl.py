"""Crawling to a goal: steering, getting over or round what blocks the way, and rolling onto the belly first."""

from math import atan2, cos, pi, sin, sqrt, tau

from lodur.core.behaviour.avoidance import drop_along, wall_along
from lodur.core.behaviour.climb import advance_climb, check_lunge, reset_climb
from lodur.core.behaviour.postures import add_writhing
from lodur.core.behaviour.route import has_game_route
from lodur.core.maths.frames import centre_world, direction_in_world
from lodur.core.maths.vectors import FORWARD, LEFTWARD, approach, clamp, ease, ramp, smooth, subtract, wrapped
from lodur.core.model.anatomy import (
    ABDOMEN,
    ARM_L,
    ARM_R,
    CHEST,
    FLEX,
    HIGHEST_RAD,
    HINGE,
    LEG_L,
    LEG_R,
    LIMB_MUSCLE,
    LIMB_ROOT,
    MIRROR_OF,
    MIRROR_SIGN,
    MUSCLE_COUNT,
    OUT,
    PELVIS,
    TWIST,
)
from lodur.core.model.behaviours import CRAWL
from lodur.core.model.clock import STEP_S
from lodur.core.model.motions import (
    AHEAD,
    CLIMB,
    CLIMB_LEFT,
    CLIMB_RIGHT,
    COSINE,
    INTACT,
    LEFT,
    MEAN,
    NO_LEGS,
    ONE_ARM,
    ONE_LEG,
    RATE,
    RIGHT,
    ROLL_LEFT,
    ROLL_RIGHT,
    SINE,
)
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import Array, kernel

PAUSED_WRITHING, MOST_VEERS = 0.4, 4.0
WALL_WITHIN_M, ELBOW_ROOM_M, SHEER_RAD = 1.3, 0.9, 0.8
DROP_WITHIN_M = 1.3


@kernel
def body_and_side(me: CharacterRow) -> tuple[int, float]:
    """Which set of motions fits best, and -1 if it must be mirrored."""
    arm_l, arm_r = me.missing[LIMB_ROOT[ARM_L]], me.missing[LIMB_ROOT[ARM_R]]
    leg_l, leg_r = me.missing[LIMB_ROOT[LEG_L]], me.missing[LIMB_ROOT[LEG_R]]
    if leg_l and leg_r:
        return NO_LEGS, 1.0
    if arm_l or arm_r:
        return ONE_ARM, 1.0 if arm_l else -1.0
    if leg_l or leg_r:
        return ONE_LEG, 1.0 if leg_l else -1.0
    return INTACT, 1.0


@kernel
def sense_lying_side(me: CharacterRow, params: SpeciesRow) -> None:
    """Decides whether the character lies prone enough to crawl, with hysteresis."""
    chest_up = direction_in_world(me, CHEST, FORWARD)[2]
    pelvis_up = direction_in_world(me, PELVIS, FORWARD)[2]
    is_landing = 0.0 < me.descent_s < params.stoop_s + params.landing_s
    if me.upright or is_landing or max(chest_up, pelvis_up - 0.25) < -params.prone_share:
        me.on_back = 0
    elif chest_up + pelvis_up > -params.rolled_share:
        me.on_back = 1


@kernel
def advance_roll(me: CharacterRow, params: SpeciesRow, is_starting: bool) -> None:
    body, side = body_and_side(me)
    left_side_up = direction_in_world(me, CHEST, LEFTWARD)[2]
    if is_starting:
        # Carry on the way it already leans. From flat on its back, roll over the side that has lost a limb.
        me.roll_phase = 0.0
        me.roll_side = side if abs(left_side_up) < 0.3 else -1.0 if left_side_up > 0.0 else 1.0
    motion = params.motions[body, ROLL_LEFT if me.roll_side * side > 0.0 else ROLL_RIGHT]
    me.roll_phase += motion[RATE] * STEP_S / sqrt(me.size)
    if me.roll_phase >= params.roll_tries:
        me.roll_phase, me.roll_side = 0.0, -me.roll_side


@kernel
def draft_roll(me: CharacterRow, params: SpeciesRow) -> None:
    body, side = body_and_side(me)
    motion = params.motions[body, ROLL_LEFT if me.roll_side * side > 0.0 else ROLL_RIGHT]
    _draft_motion(me, params, motion, motion, 0.0, me.roll_phase, 1.0)
    _mirror_draft(me, side)


@kernel
def advance_crawl(me: CharacterRow, params: SpeciesRow, is_starting: bool) -> None:
    x, y, _ = subtract(centre_world(me, CHEST), centre_world(me, PELVIS))
    here_x, here_y, _ = centre_world(me, ABDOMEN)
    if is_starting:
        me.heading_x, me.heading_y, me.steer, me.detour_rad, me.crawled_s = x, y, 0.0, 0.0, 0.0
        me.checkpoint_x, me.checkpoint_y, me.checkpoint_rad, me.checkpoint_cycles = here_x, here_y, atan2(y, x), 0.0
        me.veers = 0.0
        reset_climb(me, atan2(y, x))
    me.crawled_s += STEP_S
    # The trunk wags with each stroke, so the heading is its mean.
    me.heading_x = ease(me.heading_x, x, params.heading_lag_s)
    me.heading_y = ease(me.heading_y, y, params.heading_lag_s)
    heading = atan2(me.heading_y, me.heading_x)
    to_x, to_y = me.way_world[0] - here_x, me.way_world[1] - here_y
    if to_x * to_x + to_y * to_y < (2.0 * params.crawl_arrival_m) ** 2:
        me.detour_rad = 0.0
    elif me.has_surroundings:
        _follow_wall(me, params, heading, to_x, to_y)
    error = wrapped(atan2(to_y, to_x) + me.detour_rad - heading)
    if abs(error) > 0.8 * pi and error * me.steer < 0.0:
        error = -error  # with the goal right behind, keep turning the same way
    me.steer = approach(me.steer, clamp(error / params.full_steer_rad, -1.0, 1.0), STEP_S / params.blend_s)

    pace = params.crawl_slowest + (1.0 - params.crawl_slowest) * ramp(me.vigour, params.crawl_spent_vigour, 1.0)
    body = body_and_side(me)[0]
    own = params.motions[body]
    rate_hz = own[AHEAD, RATE] + me.climb_weight * (own[CLIMB, RATE] - own[AHEAD, RATE])
    cycles = rate_hz * params.crawl_pace * pace * STEP_S / sqrt(me.size)
    if has_game_route(me) and drop_along(me, heading + error) < DROP_WITHIN_M * me.size:
        cycles *= abs(error) > params.climb_widest_rad  # a planned route would have led round the drop
    me.crawl_phase = (me.crawl_phase + cycles) % 1.0
    me.checkpoint_cycles += cycles
    can_climb = own[CLIMB, RATE] > 0.0 and params.climb_tries > 0.0
    if not can_climb:
        reset_climb(me, heading)  # a new loss can leave it with no climb
    elif advance_climb(me, params, cycles, heading, error):
        _veer(me, params, me.steer)
    if body == ONE_LEG and check_lunge(me, params):
        _veer(me, params, me.steer)
    # Bringing its arms forward pushes it back, which is no sign that it is blocked.
    if me.climb_left_m > 0.0 or me.climb_weight > 0.0 or me.crawled_s < params.crawl_spread_s:
        me.checkpoint_x, me.checkpoint_y, me.checkpoint_rad, me.checkpoint_cycles = here_x, here_y, heading, 0.0
    elif me.checkpoint_cycles >= params.stuck_cycles:
        _review_progress(me, params, here_x, here_y, heading, error)


@kernel
def _review_progress(me: CharacterRow, params: SpeciesRow, x: float, y: float, heading: float, error: float) -> None:
    """A crawler that makes no headway veers, and straightens as it makes progress."""
    moved_m = sqrt((x - me.checkpoint_x) ** 2 + (y - me.checkpoint_y) ** 2) / me.size
    turned_rad = wrapped(heading - me.checkpoint_rad)
    is_turning = abs(me.steer) > 0.7
    if moved_m > params.stuck_m and not is_turning:
        me.detour_rad = approach(me.detour_rad, 0.0, moved_m * params.detour_fade_rad / max(abs(me.veers), 1.0))
        me.veers = approach(me.veers, 0.0, 0.5 * moved_m * (me.detour_rad == 0.0))
    elif is_turning and turned_rad * me.steer < params.stuck_rad and moved_m < params.stuck_m:
        me.detour_rad = wrapped(me.detour_rad - error)  # too hemmed in to turn, it goes on as it lies
    elif not is_turning:
        _veer(me, params, me.steer + turned_rad)
    me.checkpoint_x, me.checkpoint_y, me.checkpoint_rad, me.checkpoint_cycles = x, y, heading, 0.0


@kernel
def _follow_wall(me: CharacterRow, params: SpeciesRow, heading: float, to_x: float, to_y: float) -> None:
    """A crawler that is blocked looks about, and does not try to climb what it then finds to be a wall."""
    wall_m = wall_along(me, atan2(to_y, to_x))
    if wall_m > min(WALL_WITHIN_M * me.size, sqrt(to_x * to_x + to_y * to_y)):
        return
    if me.detour_rad == 0.0:
        _veer(me, params, wrapped(heading - atan2(to_y, to_x)))
    detour_rad = pi / 2 + SHEER_RAD * (1.0 - ramp(wall_m / me.size, ELBOW_ROOM_M - 0.3, ELBOW_ROOM_M))
    me.detour_rad = detour_rad if me.detour_rad > 0.0 else -detour_rad
    me.climb_left_m, me.climb_wait_cycles = 0.0, params.climb_rest_cycles


@kernel
def _veer(me: CharacterRow, params: SpeciesRow, lean: float) -> None:
    """Veers further the way that it already does, or else to the side that `lean` gives: positive is left.

    The more often it has been blocked, the longer it keeps to the new course.
    """
    side = 1.0 if (me.detour_rad or me.veers or lean) >= 0.0 else -1.0
    me.veers = side * min(abs(me.veers) + 1.0, MOST_VEERS)
    me.detour_rad = clamp(me.detour_rad + side * params.detour_rad, -0.6 * pi, 0.6 * pi)


@kernel
def draft_crawl(me: CharacterRow, params: SpeciesRow) -> None:
    body, side = body_and_side(me)
    own, is_left = params.motions[body], me.steer * side > 0.0
    _draft_motion(me, params, own[AHEAD], own[LEFT if is_left else RIGHT], smooth(abs(me.steer)), me.crawl_phase, 1.0)
    if me.climb_weight > 0.0 and own[CLIMB, RATE] > 0.0:
        turn = own[CLIMB_LEFT if is_left else CLIMB_RIGHT]
        _draft_motion(me, params, own[CLIMB], turn, abs(me.steer), me.crawl_phase, smooth(me.climb_weight))
    _mirror_draft(me, side)
    # The arms come forward round the sides. Straight under the chest they would tip it over.
    held_back = 1.0 - ramp(me.crawled_s, 0.3 * params.crawl_spread_s, 0.6 * params.crawl_spread_s)
    spread = 1.0 - ramp(me.crawled_s, 0.6 * params.crawl_spread_s, params.crawl_spread_s)
    for arm in range(ARM_R + 1 if spread > 0.0 else 0):
        first = LIMB_MUSCLE[arm]
        me.draft_rad[first + OUT] += spread * (HIGHEST_RAD[first + OUT] - me.draft_rad[first + OUT])
        for muscle in (first + FLEX, first + TWIST, first + HINGE):
            me.draft_rad[muscle] += held_back * (me.target_rad[muscle] - me.draft_rad[muscle])


@kernel
def will_crawl_on(me: CharacterRow, params: SpeciesRow) -> bool:
    """Whether it lies prone, and wants to crawl enough to do so between waves of pain."""
    is_willing = me.score[CRAWL] > params.writhe_score * (1.0 - 0.5 * params.pain_wave_share)
    return bool(is_willing and not me.upright and me.descent_s == 0.0)


@kernel
def draft_paused_crawl(me: CharacterRow, params: SpeciesRow) -> None:
    """It squirms where it lies. A full writhe would roll it over, and it would spend each lull rolling back."""
    draft_crawl(me, params)
    add_writhing(me, params, PAUSED_WRITHING)


@kernel
def _draft_motion(
    me: CharacterRow, params: SpeciesRow, one: Array, other: Array, share: float, phase: float, weight: float
) -> None:
    """Mixes two motions by `share`, and lays the mix over the draft by `weight`."""
    cosine, sine = cos(tau * phase), sin(tau * phase)
    for muscle in range(MUSCLE_COUNT):
        first = one[MEAN + muscle] + one[COSINE + muscle] * cosine + one[SINE + muscle] * sine
        second = other[MEAN + muscle] + other[COSINE + muscle] * cosine + other[SINE + muscle] * sine
        me.draft_rad[muscle] = weight * (first + share * (second - first)) + (1.0 - weight) * me.draft_rad[muscle]
        me.draft_strength[muscle] = params.crawl_strength


@kernel
def _mirror_draft(me: CharacterRow, side: float) -> None:
    for muscle in range(MUSCLE_COUNT if side < 0.0 else 0):
        twin = MIRROR_OF[muscle]
        if twin >= muscle:
            me.draft_rad[muscle], me.draft_rad[twin] = me.draft_rad[twin], me.draft_rad[muscle] * MIRROR_SIGN[muscle]
