"""Decides whether a character can stand, and when it should get up."""

from math import sqrt

from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.intent import is_travelling
from lodur.core.behaviour.rising_ground import describe_ground
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import UP, approach, clear, length, ramp
from lodur.core.model.anatomy import (
    ANKLE_FLEX,
    ANKLE_HEIGHT_M,
    FLEX,
    FOOT_L,
    FOOT_R,
    HINGE,
    HIP_HEIGHT_M,
    LEG_L,
    LEG_R,
    LIMB_MUSCLE,
    MUSCLE_COUNT,
    PELVIS,
)
from lodur.core.model.behaviours import CRAWL, GET_UP
from lodur.core.model.clock import STEP_S
from lodur.core.model.ground import FIRST_RISING_SAMPLE
from lodur.core.model.objectives import WANT_GO_TO
from lodur.core.model.parameters import Parameter, pose
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("is_fit", "i8"),  # to stand, or on one leg to hop
    ("keeps_feet", "i8"),  # the character did not choose to be down, so it gets up when it can
    ("rising_s", "f8"),  # since it began to get up; 0 if it is not
    ("steady_s", "f8"),
    ("rise_wait_s", "f8"),  # until it tries again
    ("failed_rises", "i8"),
    ("sag", "f8"),  # 0..1
]
PARAMETERS = [
    Parameter("stand_least_strength", 0.3, 0, 1, "Strength of hip and knee below which a leg gives way"),
    Parameter("rise_least_strength", 0.6, 0, 1, "Strength that its legs need for it to try to get up"),
    Parameter("sag_from_vigour", 0.8, 0, 1, "Vigour below which it starts to sag"),
    Parameter("collapse_vigour", 0.25, 0, 1, "Vigour at which it can stand no longer"),
    Parameter("sag_score", 0.3, 0, 2, "Score that a full sag adds"),
    pose(
        "sag_rad", "Added to whatever it does on its feet, as it is about to collapse",
        waist_bend=10, chest_bend=12, neck_bend=35, shoulder_flex=14, elbow=-8, hip_flex=26, knee=36, ankle_flex=13,
    ),
    Parameter("hop_worst_ache", 0.35, 0, 1, "Ache of a stump, after painkillers, above which it will not hop"),
    Parameter("rise_score", 0.15, 0, 2, "Score that getting up adds to whatever it wants to be up for"),
    Parameter("rise_patience_s", 12.0, 1, 120, "Time after which it gives up an attempt to get up"),
    Parameter("rise_rest_s", 15.0, 0, 600, "Wait before the next attempt, for each that has failed in a row"),
]  # fmt: skip
STEADY_S, STEADY_SHARE, STEADY_SPEED = 0.4, 0.9, 0.5
STEEP_HASTE, STEEP_SHARE = 4.0, 0.85  # on a slope or stairs it cannot stand tall, and needs its footholds at once


@kernel
def leg_count(me: CharacterRow) -> int:
    return 2 - int(me.missing[FOOT_L]) - int(me.missing[FOOT_R])


@kernel
def can_stand(me: CharacterRow) -> bool:
    return bool(me.upright and me.is_fit and me.rising_s == 0.0)


@kernel
def is_on_both_feet(me: CharacterRow) -> bool:
    """Unlike `can_stand`, this holds near the end of getting up, so that the gait is ready for the ground."""
    return bool(me.upright and me.is_fit and leg_count(me) == 2)


@kernel
def wants_up(me: CharacterRow, params: SpeciesRow) -> bool:
    if can_stand(me) or not (me.has_body and me.is_fit and leg_count(me) == 2):
        return False
    if me.intent == WANT_GO_TO and me.intent_crawling:
        return False
    has_reason = me.keeps_feet or is_travelling(me) or me.panic > 0.0
    is_able = me.rising_s > 0.0 or (me.rise_wait_s == 0.0 and _leg_strength(me) >= params.rise_least_strength)
    return bool(has_reason and is_able and me.descent_s == 0.0)


@kernel
def sense_fitness(me: CharacterRow, params: SpeciesRow) -> None:
    # Hysteresis: a character that is down needs a margin to count as fit again.
    margin = 0.0 if me.is_fit else 0.1
    is_fit = me.vigour > params.collapse_vigour + margin and _leg_strength(me) > params.stand_least_strength + margin
    if leg_count(me) == 1:
        ache = me.ache[PELVIS] * (1.0 - params.painkiller_masking * me.analgesia)
        is_fit = is_fit and ache < params.hop_worst_ache and me.vigour > params.sag_from_vigour and me.descent_s == 0.0
    me.is_fit = is_fit and leg_count(me) > 0
    sag = 1.0 - ramp(me.vigour, params.collapse_vigour, params.sag_from_vigour)
    me.sag = approach(me.sag, sag, STEP_S)


@kernel
def advance_rise(me: CharacterRow, params: SpeciesRow) -> None:
    me.rise_wait_s = max(me.rise_wait_s - STEP_S, 0.0)
    if me.has_rising_points and me.chosen == GET_UP:
        describe_ground(me.rising_points_world, me.size, me.ground_profile)
    elif me.rising_s > 0.0 or me.steady_s > 0.0:
        clear(me.ground_profile[FIRST_RISING_SAMPLE:])
    if me.chosen == CRAWL and me.intent_crawling:
        me.keeps_feet = 0
    if me.chosen != GET_UP or is_falling(me):
        me.rising_s = me.steady_s = 0.0
    elif me.steady_s < STEADY_S:
        me.rising_s, me.keeps_feet = me.rising_s + STEP_S, 1
        me.steady_s = me.steady_s + STEP_S * (STEEP_HASTE if me.is_steep else 1.0) if _is_steady(me) else 0.0
        if me.steady_s >= STEADY_S:
            me.rising_s, me.failed_rises = 0.0, 0
        elif me.rising_s > params.rise_patience_s and me.rise_wait_s == 0.0:
            me.failed_rises += 1
            me.rising_s, me.rise_wait_s = 0.0, me.failed_rises * params.rise_rest_s


@kernel
def draft_rise(me: CharacterRow, params: SpeciesRow) -> None:
    """The target is the standing pose at full strength. The body finds the motion that gets there."""
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = params.stand_rad[muscle], 1.0


@kernel
def _leg_strength(me: CharacterRow) -> float:
    weakest = 1.0
    for leg in (LEG_L, LEG_R):
        first = LIMB_MUSCLE[leg]
        if me.available[first] > 0.0:
            # A limp can spare an ankle, but not a hip or a knee.
            ankle = 2.0 * me.available[first + ANKLE_FLEX]
            weakest = min(weakest, me.available[first + FLEX], me.available[first + HINGE], ankle)
    return weakest


@kernel
def _is_steady(me: CharacterRow) -> bool:
    hips_m = me.position_world[PELVIS, 2] - min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2])
    is_tall = hips_m > (STEEP_SHARE if me.is_steep else STEADY_SHARE) * (HIP_HEIGHT_M - ANKLE_HEIGHT_M) * me.size
    is_slow = length(velocity_over_ground(me)) < STEADY_SPEED * sqrt(me.size)
    return bool(is_tall and is_slow and direction_in_world(me, PELVIS, UP)[2] > STEADY_SHARE)
