"""Whether it can be on its feet, and getting back onto them."""

from math import sqrt

from lodur.core.behaviour.fall import is_falling
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import UP, approach, length, load, ramp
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
from lodur.core.model.objectives import WANT_GO_TO
from lodur.core.model.parameters import Parameter, pose
from lodur.jit import Record, kernel

STATE = [
    ("is_fit", "i8"),  # to stand, or on one leg to hop
    ("keeps_feet", "i8"),  # it did not choose to be down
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


@kernel
def leg_count(me: Record) -> int:
    return 2 - int(me.missing[FOOT_L]) - int(me.missing[FOOT_R])


@kernel
def can_stand(me: Record) -> bool:
    return bool(me.upright and me.is_fit and me.rising_s == 0.0)


@kernel
def wants_up(me: Record, traits: Record) -> bool:
    if can_stand(me) or not (me.has_body and me.is_fit and leg_count(me) == 2):
        return False
    if me.intent == WANT_GO_TO and me.intent_crawling:
        return False
    has_reason = me.keeps_feet or (me.intent == WANT_GO_TO and not me.arrived)
    is_able = me.rising_s > 0.0 or (me.rise_wait_s == 0.0 and _leg_strength(me) >= traits.rise_least_strength)
    return bool(has_reason and is_able and me.descent_s == 0.0)


@kernel
def sense_fitness(me: Record, traits: Record) -> None:
    # Once down it needs a margin to count as fit again, so that it does not bob on the line.
    margin = 0.0 if me.is_fit else 0.1
    is_fit = me.vigour > traits.collapse_vigour + margin and _leg_strength(me) > traits.stand_least_strength + margin
    if leg_count(me) == 1:
        ache = me.ache[PELVIS] * (1.0 - traits.painkiller_masking * me.analgesia)
        is_fit = is_fit and ache < traits.hop_worst_ache and me.vigour > traits.sag_from_vigour and me.descent_s == 0.0
    me.is_fit = is_fit and leg_count(me) > 0
    sag = 1.0 - ramp(me.vigour, traits.collapse_vigour, traits.sag_from_vigour)
    me.sag = approach(me.sag, sag, STEP_S)


@kernel
def advance_rise(me: Record, traits: Record) -> None:
    me.rise_wait_s = max(me.rise_wait_s - STEP_S, 0.0)
    if me.chosen == CRAWL and me.intent_crawling:
        me.keeps_feet = 0
    if me.chosen != GET_UP or is_falling(me):
        me.rising_s = me.steady_s = 0.0
    elif me.steady_s < STEADY_S:
        me.rising_s, me.keeps_feet = me.rising_s + STEP_S, 1
        me.steady_s = me.steady_s + STEP_S if _is_steady(me) else 0.0
        if me.steady_s >= STEADY_S:
            me.rising_s, me.failed_rises = 0.0, 0
        elif me.rising_s > traits.rise_patience_s and me.rise_wait_s == 0.0:
            me.failed_rises += 1
            me.rising_s, me.rise_wait_s = 0.0, me.failed_rises * traits.rise_rest_s


@kernel
def draft_rise(me: Record, traits: Record) -> None:
    """It asks to stand, with all its might. Finding the way there is the body's job."""
    for muscle in range(MUSCLE_COUNT):
        me.draft_rad[muscle], me.draft_strength[muscle] = traits.stand_rad[muscle], 1.0


@kernel
def _leg_strength(me: Record) -> float:
    weakest = 1.0
    for leg in (LEG_L, LEG_R):
        first = LIMB_MUSCLE[leg]
        if me.available[first] > 0.0:
            # A limp can spare an ankle, but not a hip or a knee.
            ankle = 2.0 * me.available[first + ANKLE_FLEX]
            weakest = min(weakest, me.available[first + FLEX], me.available[first + HINGE], ankle)
    return weakest


@kernel
def _is_steady(me: Record) -> bool:
    hips_m = me.position_world[PELVIS, 2] - min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2])
    is_tall = hips_m > STEADY_SHARE * (HIP_HEIGHT_M - ANKLE_HEIGHT_M) * me.size
    is_slow = length(load(me.velocity_world)) < STEADY_SPEED * sqrt(me.size)
    return bool(is_tall and is_slow and direction_in_world(me, PELVIS, UP)[2] > STEADY_SHARE)
