"""What heavy blows and wide burns do under the skin: broken bones, bleeding inside, lost plasma and overheating."""

from lodur.core.drive.names import BURNT
from lodur.core.maths.vectors import ease, ramp
from lodur.core.model.anatomy import REFERENCE_MASS_KG, REGION_COUNT
from lodur.core.model.causes import FRACTURE
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import WOUNDED
from lodur.core.model.parameters import Parameter, per_region
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("broken_mask", "i8"),
    ("jolt_speed", "f8"),  # that recent blows have given the whole body, fading
    ("torn_ml_s", "f8"),  # what it would bleed inside at full pressure
    ("inner_ml_s", "f8"),  # what it does bleed inside, and the plasma that its burns leak
    ("burnt_share", "f8"),  # of its skin, to the second degree or worse
    ("overheat_celsius", "f8"),  # of its core, over the normal
]
PARAMETERS = [
    per_region(
        "break_bruise", 0.3, 0.01, 2, "Share of a region that one blow must destroy to break its bone. Over 1 none can",
        head=2, chest=2, abdomen=2, pelvis=2, hand=0.5, foot=0.45,
    ),
    Parameter("broken_strength", 0.12, 0, 1, "Strength left to the muscles of a broken region"),
    Parameter("knit_bruise", 0.05, 0, 1, "Bruise under which a broken bone has knit"),
    per_region(
        "tear_ml_s", 0, 0, 1000, "What a region of a 73 kg body bleeds inside when blows have destroyed it",
        chest=9, abdomen=9, pelvis=6, thigh=1,
    ),
    Parameter("tear_from_bruise", 0.2, 0, 0.99, "Bruise above which a region bleeds inside"),
    Parameter("jolt_from_speed", 6.0, 0, 1000, "Sudden change of speed, in m/s, above which organs tear inside it"),
    Parameter("jolt_tear_ml_s", 0.052, 0, 100, "What they bleed, for each square of a m/s beyond that"),
    Parameter("jolt_fatal_speed", 26.0, 1, 1000, "Sudden change of speed that bursts the heart"),
    Parameter("tear_clot_ml_s", 1.0, 0.001, 1000, "Bleeding inside that is faster than this never clots"),
    Parameter("tear_clot_s", 900.0, 0.1, 1e6, "Time for a clot to close 1 ml/s of the slowest bleeding inside"),
    per_region(
        "skin_area", 0, 0, 1, "A region's share of the skin",
        head=0.09, chest=0.16, abdomen=0.11, pelvis=0.1, upper_arm=0.04, forearm=0.03, hand=0.02, thigh=0.09, shin=0.06,
        foot=0.03,
    ),
    Parameter("burn_leak_ml_s", 0.5, 0, 100, "Plasma that a 73 kg body loses with all its skin burnt"),
    Parameter("burn_leak_from", 0.2, 0, 1, "Share of its skin that can be burnt with no such loss"),
    Parameter("skin_conductance", 0.0009, 0, 1, "°C a second that the core gains for each °C of burning skin all over"),
    Parameter("overheat_fade_s", 900.0, 1, 86_400, "Time constant of the core cooling"),
    Parameter("overheat_from_celsius", 4.0, 0, 100, "Rise in the core at which the brain starts to fail"),
    Parameter("overheat_fatal_celsius", 7.0, 0.1, 200, "Rise at which it is destroyed"),
]  # fmt: skip
JOLT_FADE_S = 0.5
SECOND_DEGREE = 0.5  # on a burn's scale, where 1 is through the skin


@kernel
def take_deep_blow(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, before: float, after: float) -> None:
    """Takes the region's bruise before this step's blow, and after it."""
    tear = ramp(after, params.tear_from_bruise, 1.0) ** 2 - ramp(before, params.tear_from_bruise, 1.0) ** 2
    excess_before = max(me.jolt_speed - params.jolt_from_speed, 0.0)
    me.jolt_speed += me.blow_ns[region] / me.mass_kg
    jolt = max(me.jolt_speed - params.jolt_from_speed, 0.0) ** 2 - excess_before**2
    me.torn_ml_s += (tear * params.tear_ml_s[region] + jolt * params.jolt_tear_ml_s) * me.mass_kg / REFERENCE_MASS_KG
    if min(me.new_bruise[region], 1.0) >= params.break_bruise[region] and not me.broken_mask & (1 << region):
        me.broken_mask |= 1 << region
        log_event(log, WOUNDED, region, FRACTURE, me.blow_source[region])


@kernel
def heat_core(me: CharacterRow, params: SpeciesRow, region: int) -> None:
    excess_celsius = me.skin_celsius[region] - params.burn_from_celsius
    me.overheat_celsius += excess_celsius * params.skin_area[region] * params.skin_conductance * STEP_S


@kernel
def measure_burns(me: CharacterRow, params: SpeciesRow) -> None:
    me.burnt_share = 0.0
    for region in range(REGION_COUNT):
        me.burnt_share += params.skin_area[region] * min(me.wound[BURNT, region] / SECOND_DEGREE, 1.0)


@kernel
def update_trauma(me: CharacterRow, params: SpeciesRow) -> None:
    """No hand or tourniquet reaches any of this."""
    if me.jolt_speed > 0.0:
        me.jolt_speed = ease(me.jolt_speed, 0.0, JOLT_FADE_S)
    if 0.0 < me.torn_ml_s < params.tear_clot_ml_s:
        closed_ml_s = (1.0 - me.torn_ml_s / params.tear_clot_ml_s) * STEP_S * me.tempo / params.tear_clot_s
        me.torn_ml_s = max(me.torn_ml_s - closed_ml_s, 0.0)
    me.inner_ml_s = (me.torn_ml_s + plasma_leak_ml_s(me, params)) * me.blood_pressure
    if me.overheat_celsius > 0.0:
        me.overheat_celsius = ease(me.overheat_celsius, 0.0, params.overheat_fade_s / me.tempo)


@kernel
def plasma_leak_ml_s(me: CharacterRow, params: SpeciesRow) -> float:
    share = ramp(me.burnt_share, params.burn_leak_from, 1.0)
    return share * float(params.burn_leak_ml_s * me.mass_kg) / REFERENCE_MASS_KG


@kernel
def overheat_harm(me: CharacterRow, params: SpeciesRow) -> float:
    """How far overheating has made the brain fail, 0..1."""
    return ramp(me.overheat_celsius, params.overheat_from_celsius, params.overheat_fatal_celsius)
