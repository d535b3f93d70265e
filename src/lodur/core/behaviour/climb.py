"""Decides when a crawler climbs: up a slope or stairs, or over whatever has stopped it.

A crawler cannot see the ground, so it judges each whole stroke by how far its trunk moved. Lengths are in the world's
units divided by the body's size.
"""

from math import cos, sin

from lodur.core.maths.frames import centre_world
from lodur.core.maths.vectors import approach, load, scale, smooth, store, subtract, wrapped
from lodur.core.model.anatomy import ABDOMEN
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("climb_weight", "f8"),  # 0..1, how far the climb has replaced the level crawl
    ("climb_left_m", "f8"),  # level ground to gain before the climb ends; 0 if it is not climbing
    ("climb_risen_m", "f8"),  # since this climb began
    ("climb_failures", "f8"),  # recent strokes of this climb that gained nothing
    ("climb_wait_cycles", "f8"),  # until it may climb again
    # The stroke that is under way
    ("stroke_cycles", "f8"),
    ("stroke_straightness", "f8"),  # 0..1, the share of it that was not spent on turning
    ("stroke_start_world", "f8", (3,)),
    ("stroke_start_rad", "f8"),
]
PARAMETERS = [
    Parameter("climb_headway_m", 0.2, 0, 2, "With less ground gained in a stroke than this, a crawler climbs"),
    Parameter("climb_slope", 0.2, 0.02, 10, "Rise for each metre gained above which a crawler climbs"),
    Parameter("climb_clear_m", 0.9, 0.05, 10, "Level ground that it gains before it stops climbing"),
    Parameter("climb_blend_s", 0.5, 0.05, 5, "Time to change between the level crawl and the climb"),
    Parameter("climb_stuck_m", 0.06, 0, 2, "A stroke of the climb that gains less than this has failed"),
    Parameter("climb_tries", 5.0, 0, 100, "Failed strokes after which it veers; with 0 it never climbs"),
    Parameter("climb_rest_cycles", 4.0, 0, 100, "Strokes after that before it tries to climb again"),
    Parameter("climb_widest_rad", 1.4, 0, 3.15, "Error in heading above which it turns on the spot instead"),
]
LEAST_RISE_M = 0.04  # in a stroke; a level crawl's strokes differ by less
SINKING_M = 0.1  # lost in a stroke
SETTLING_CYCLES = 1.5  # the first stroke back in the level crawl gains little, and must not start another climb
ASKEW_STEER = 0.9
PART_WAY_UP_M = 0.3  # from this height it tries twice as long, since a turn on stairs risks a tumble


@kernel
def reset_climb(me: CharacterRow, heading: float) -> None:
    me.climb_weight = me.climb_left_m = me.climb_wait_cycles = 0.0
    _start_stroke(me, heading)


@kernel
def advance_climb(me: CharacterRow, params: SpeciesRow, cycles: float, heading: float, error: float) -> bool:
    """Takes this step's share of a stroke, and the error in heading. Returns whether it has just given a climb up."""
    me.climb_weight = approach(me.climb_weight, 1.0 if me.climb_left_m > 0.0 else 0.0, STEP_S / params.climb_blend_s)
    me.climb_wait_cycles = max(me.climb_wait_cycles - cycles, 0.0)
    me.stroke_cycles += cycles
    me.stroke_straightness += cycles * (1.0 - smooth(abs(me.steer)))
    if me.descent_s > 0.0 or me.crawled_s < params.crawl_spread_s:
        _start_stroke(me, heading)  # it gains no ground while it gets down and spreads its arms
    if me.stroke_cycles < 1.0:
        return False

    x, y, rise_m = scale(subtract(centre_world(me, ABDOMEN), load(me.stroke_start_world)), 1.0 / me.size)
    gained_m = x * cos(heading + error) + y * sin(heading + error)
    is_rising = rise_m > max(params.climb_slope * gained_m, LEAST_RISE_M)
    has_given_up = False
    if abs(error) > params.climb_widest_rad:
        me.climb_left_m = 0.0
    elif me.climb_left_m > 0.0:
        has_given_up = _review_climb(me, params, gained_m, rise_m, is_rising)
    elif me.climb_wait_cycles == 0.0 and (
        _is_blocked(me, params, gained_m, heading) or (is_rising and me.stroke_straightness > 0.5)
    ):
        me.climb_left_m, me.climb_risen_m, me.climb_failures = params.climb_clear_m, 0.0, 0.0
    _start_stroke(me, heading)
    return has_given_up


@kernel
def check_lunge(me: CharacterRow, params: SpeciesRow) -> bool:
    """Breaks off a climb by lunges at the foot of an obstacle, where one gone wrong is worse than a fresh start.

    Returns whether it has just given the obstacle up.
    """
    if me.climb_left_m > 0.0 and me.climb_risen_m > PART_WAY_UP_M:
        return False
    has_given_up = me.climb_left_m > 0.0 and me.daze > params.stun_from_daze
    if me.daze > params.stun_from_daze:  # it has met a wall with its head, and another lunge would knock it out
        me.climb_left_m, me.climb_wait_cycles = 0.0, 2.0 * params.climb_rest_cycles
    elif me.climb_left_m > 0.0 and abs(me.steer) > ASKEW_STEER:  # with one side on the edge, it would tip over
        # The wait lets the level crawl find out whether it is too hemmed in to turn.
        me.climb_left_m, me.climb_wait_cycles = 0.0, params.stuck_cycles + 1.0
    return bool(has_given_up)


@kernel
def _start_stroke(me: CharacterRow, heading: float) -> None:
    store(me.stroke_start_world, centre_world(me, ABDOMEN))
    me.stroke_cycles, me.stroke_straightness, me.stroke_start_rad = 0.0, 0.0, heading


@kernel
def _is_blocked(me: CharacterRow, params: SpeciesRow, gained_m: float, heading: float) -> bool:
    """Less is expected of a weak stroke, and a turn is not blocked so long as it turns."""
    is_turning = me.stroke_straightness < 0.7 and abs(wrapped(heading - me.stroke_start_rad)) > params.stuck_rad
    return bool(not is_turning and gained_m < params.climb_headway_m * me.vigour * max(me.stroke_straightness, 0.5))


@kernel
def _review_climb(me: CharacterRow, params: SpeciesRow, gained_m: float, rise_m: float, is_rising: bool) -> bool:
    me.climb_risen_m += rise_m
    me.climb_left_m = params.climb_clear_m if is_rising else min(me.climb_left_m - gained_m, params.climb_clear_m)
    has_failed = gained_m + max(rise_m, 0.0) < params.climb_stuck_m
    me.climb_failures = max(me.climb_failures + (1.0 if has_failed else -0.5), 0.0)
    has_given_up = me.climb_failures >= params.climb_tries * (2.0 if me.climb_risen_m > PART_WAY_UP_M else 1.0)
    # The climb's lunges would throw it down stairs head first.
    is_sinking = rise_m < -SINKING_M and gained_m > params.climb_headway_m
    if has_given_up or is_sinking or me.climb_left_m <= 0.0:
        me.climb_left_m, me.climb_wait_cycles = 0.0, params.climb_rest_cycles if has_given_up else SETTLING_CYCLES
    return bool(has_given_up)
