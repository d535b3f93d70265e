"""Running from what it fears, and cowering when there is nowhere to run."""

from math import atan2, cos

from lodur.core.behaviour.avoidance import room_along
from lodur.core.behaviour.stance import can_stand, leg_count
from lodur.core.maths.vectors import length, load, ramp, subtract
from lodur.core.model.anatomy import PELVIS
from lodur.core.model.behaviours import COWER, FLEE
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter
from lodur.core.model.surroundings import AWAY_FROM_POINT, FLIGHT_M
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("panic", "f8"),  # 0..1, by how much its fear exceeds its courage
    ("is_cornered", "i8"),
    ("hemmed_s", "f8"),  # for which it has fled and got nowhere
]
PARAMETERS = [
    Parameter("base_courage", 0.5, 0, 2, "Fear that it bears with no resolve"),
    Parameter("resolve_courage", 0.82, 0, 2, "Fear that full resolve adds to that"),
    Parameter("flee_score", 1.1, 0, 2, "Score of fleeing in full panic"),
    Parameter("flee_speed", 4.0, 0.2, 4.5, "In m/s"),
]
FULL_PANIC, CALMING_MARGIN, LEAST_PANIC = 0.3, 0.2, 0.45
HEMMED_SPEED, HEMMED_S = 0.25, 2.5


@kernel
def sense_panic(me: CharacterRow, params: SpeciesRow) -> None:
    # Once it has panicked, it must be a good deal calmer before it stops.
    bearable = params.base_courage + params.resolve_courage * me.resolve - CALMING_MARGIN * (me.panic > 0.0)
    is_panicking = me.fear > max(bearable, 0.05) and me.has_body and _threat_m(me) < FLIGHT_M - 1.0
    me.panic = max(ramp(me.fear, bearable, bearable + FULL_PANIC), LEAST_PANIC) if is_panicking else 0.0
    if not is_panicking or me.destination != AWAY_FROM_POINT:
        me.is_cornered, me.hemmed_s = 0, 0.0
        return
    if me.requested_s == 0.0:  # the threat has moved
        me.hemmed_s = 0.0
    elif me.chosen == FLEE:
        me.hemmed_s = me.hemmed_s + STEP_S if length(velocity_over_ground(me)) < HEMMED_SPEED else 0.0
    me.is_cornered = me.is_halted or me.hemmed_s > HEMMED_S


@kernel
def flight_score(me: CharacterRow, params: SpeciesRow) -> float:
    return float(params.flee_score * me.panic + params.rest_score) if me.panic > 0.0 else 0.0


@kernel
def score_flight(me: CharacterRow, params: SpeciesRow) -> None:
    if can_stand(me):
        me.score[COWER if me.is_cornered and leg_count(me) == 2 else FLEE] = flight_score(me, params)


@kernel
def flight_bearing_rad(me: CharacterRow) -> float:
    """Along its route, or until it has one, straight away or as near to that as there is room."""
    here = load(me.position_world[PELVIS])
    x, y, _ = subtract(load(me.way_world), here) if me.is_routed else subtract(here, load(me.fear_world))
    away_rad = atan2(y, x)
    is_facing_away = not me.is_routed and cos(away_rad - me.facing_rad) > 0.9 and room_along(me, me.facing_rad) > 2.0
    return me.facing_rad if is_facing_away else away_rad


@kernel
def _threat_m(me: CharacterRow) -> float:
    return length(subtract(load(me.fear_world), load(me.position_world[PELVIS])))
