"""What the drive writes, and the numbers that tune it.

Times are in seconds of the body's own, which `tempo` speeds, except those of pain, will, burning and daze.
"""

import numpy as np

from lodur.core.drive.names import (
    LIMB_COUNT,
    MOST_BLEEDS,
    ORGAN_COUNT,
    ORGANS,
    RATE_TERMS,
    SITE_COUNT,
    TRACK_SLOTS,
    WOUND_KIND_COUNT,
    WOUND_KINDS,
)
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.model.parameters import Parameter, per_region

# Bleeding that a game started, and can end again.
BLEED = np.dtype((np.record, [("serial", "i8"), ("site", "i8"), ("ml_s", "f8")]))

_REGIONS, _ORGANS, _WOUNDS = (REGION_COUNT,), (ORGAN_COUNT,), (WOUND_KIND_COUNT, REGION_COUNT)
STATE = [
    ("alive", "i8"),
    ("conscious", "i8"),
    ("death_cause", "i8"),
    ("daze", "f8"),  # from blows to the head; 1 knocks out
    ("vigour", "f8"),  # 0..1, what the whole body has left; it sets the pace of a crawl
    ("reserve", "f8"),  # 0..1, the vigour that the last beat left room for
    # Pain and will
    ("pain", "f8"),  # 0..1, as felt
    ("worst_region", "i8"),  # the one most worth clutching, or NOWHERE
    ("adrenaline", "f8"),  # 0..1
    ("fright", "f8"),  # 0..1, a threat from within, such as a lost limb
    ("analgesia", "f8"),  # 0..1, painkiller at work
    ("analgesia_due", "f8"),  # painkiller on its way
    ("will", "f8"),  # 0..1, resolve and pull together
    ("will_spent", "f8"),  # 0..1
    ("strain", "f8"),  # 0..1, where 1 is the breaking point
    ("resisted_s", "f8"),  # for how long it has held a reflex down
    ("abandoned_serial", "i8"),  # of the objective that a withdrawal ended
    ("startle_gain", "f8"),
    ("brace_gain", "f8"),  # for an arm that is busy with the objective
    # Rhythms, each 0..1. The inner ones run at the tempo, and the shown ones never do.
    ("beat_rate", "f8"),  # a second
    ("breath_rate", "f8"),
    ("beat_phase", "f8"),
    ("breath_phase", "f8"),
    ("inner_beat_phase", "f8"),
    ("inner_breath_phase", "f8"),
    ("wave_phase", "f8"),
    ("exertion", "f8"),  # 0..1, the reported effort with its noise smoothed out
    # Blood
    ("blood", "f8"),  # share of the full volume
    ("blood_pressure", "f8"),  # share of the normal
    ("bleeding_ml_s", "f8"),
    ("shock", "f8"),  # 0..1
    ("trauma", "f8"),  # the sum of all wounds
    ("bleed_count", "i8"),
    # Bit masks of regions, so that a whole body costs nothing
    ("wounded_mask", "i8"),
    ("bleeding_mask", "i8"),
    ("hurting_mask", "i8"),
    ("withdrawal_gain", "f8", _REGIONS),  # 0 held down .. 1 free
    ("missing", "i8", _REGIONS),
    ("available", "f8", (MUSCLE_COUNT,)),  # 0..1, the share of its strength that a muscle has left
    # Organs
    ("oxygen", "f8", _ORGANS),  # 0..1
    ("glucose", "f8", _ORGANS),  # 0..1
    ("activity", "f8", _ORGANS),  # 0.25 at rest .. 1
    ("oxygen_store", "f8", _ORGANS),  # the species' figures, as the ledger last counted them
    ("track", "f8", (TRACK_SLOTS,)),  # food, 0..1 a slot
    ("food_waiting", "f8"),
    ("token_debt", "f8"),
    ("airway_blocked", "i8"),
    ("oxygen_deficit", "f8"),  # 0..0.5
    ("glucose_deficit", "f8"),
    ("oxygen_out_s", "f8"),  # for how long the brain or the heart has gone without
    ("glucose_out_s", "f8"),
    ("hungry", "i8"),
    ("fatigue", "f8"),  # 0..1
    ("breathlessness", "f8"),  # 0..1
    ("rate_terms", "f8", (len(RATE_TERMS),)),  # beats a second that each adds
    ("ledger", "f8", (2, 5)),  # by substance and line
    # Wounds
    ("region_pain", "f8", _REGIONS),  # 0..1
    ("wound", "f8", _WOUNDS),  # 0..1
    ("raw", "f8", _WOUNDS),  # the part of a wound that has not yet settled
    ("new_bruise", "f8", _REGIONS),  # what the blow that still stings has added
    ("new_burn", "f8", _REGIONS),  # what has been added since the skin got hot enough to burn
    ("ache", "f8", _REGIONS),  # 0..1, below which a region's pain does not fade
    ("damage", "f8", _REGIONS),  # 0..1
    ("opening_ml_s", "f8", (SITE_COUNT,)),  # what its wounds would bleed at full pressure
    ("unstanched_ml_s", "f8", (SITE_COUNT,)),  # that and its bleeds, past any tourniquet
    ("region_ml_s", "f8", _REGIONS),  # what it bleeds now
    ("tourniquet", "i8", (LIMB_COUNT,)),
    ("bleeds", BLEED, (MOST_BLEEDS,)),
]


def _per_organ(name: str, values: tuple[float, ...], low: float, high: float, meaning: str) -> Parameter:
    return Parameter(name, tuple(map(float, values)), low, high, meaning, ORGANS)


def _per_wound(name: str, values: tuple[float, ...], low: float, high: float, meaning: str) -> Parameter:
    return Parameter(name, tuple(map(float, values)), low, high, meaning, WOUND_KINDS)


_PAIN = [
    Parameter("pain_onset_s", 0.15, 0.02, 10, "Time constant of first, sharp pain"),
    Parameter("pain_onset_share", 0.55, 0, 1, "Share of nociception that is felt as first pain"),
    Parameter("pain_build_s", 9.0, 0.1, 600, "Time constant of pain building under full nociception"),
    Parameter("pain_fade_s", 10.0, 0.1, 3600, "Time constant of pain fading once its cause is gone"),
    per_region("pain_weight", 1.0, 0, 1, "How much a region's pain counts", hand=0.74, foot=0.85),
    Parameter("clutch_half_ml_s", 4.0, 0.01, 1000, "Bleeding that draws a hand as much as pain of 0.5"),
    Parameter("clutch_hysteresis", 0.05, 0, 1, "Lead that another region needs to become the worst"),
    Parameter("adrenaline_rise_s", 0.3, 0.02, 30, "Time constant of adrenaline rising to a threat"),
    Parameter("adrenaline_half_life_s", 120.0, 1, 3600, "Time for adrenaline to halve"),
    Parameter("adrenaline_masking", 0.22, 0, 1, "Share of pain that full adrenaline hides"),
    Parameter("painkiller_onset_s", 4.0, 0.02, 3600, "Time constant of a painkiller starting to work"),
    Parameter("painkiller_half_life_s", 1800.0, 1, 86_400, "Time for its effect to halve"),
    Parameter("painkiller_masking", 0.75, 0, 1, "Share of pain that a full dose hides"),
]

_WILL = [
    Parameter("will_power", 1.15, 0, 5, "Urge that full, fresh will holds down"),
    Parameter("will_spread", 0.35, 0, 1, "Share of that which reaches parts that the objective does not use"),
    Parameter("will_endurance_s", 14.0, 0.1, 3600, "Time to spend all will against a full urge"),
    Parameter("will_pain_cost", 1.0, 0, 10, "How much faster full pain spends it"),
    Parameter("will_recovery_s", 40.0, 0.1, 3600, "Time constant of will coming back"),
    Parameter("will_steadiness", 0.5, 0, 1, "Share of a startle that full will holds down"),
    Parameter("strain_lag_s", 0.1, 0.02, 5, "Time constant of strain showing and fading"),
    Parameter("resisted_least_s", 0.05, 0, 5, "Resistance shorter than this is no resolve that broke"),
]

_ORGAN_WORK = [
    Parameter("burn_by_time", 1.0, 0, 1, "1 if burn rates are for a second, 0 if they are for a beat"),
    _per_organ("oxygen_burn", (0.04, 0.01, 0.0003, 0.015, 0.008), 0, 1, "Fall in its oxygen level at rest"),
    _per_organ("glucose_burn", (3e-6, 1.2e-6, 8e-7, 1e-6, 4e-6), 0, 1, "Fall in its glucose level at rest"),
    _per_organ("oxygen_store", (1, 1, 18, 0.5, 6), 0.1, 100, "Oxygen that it holds when full, in the ledger"),
    _per_organ("oxygen_supply", (0.3, 0.3, 0, 0.04, 0.026), 0, 1, "Share of its gap to the blood that a beat fills"),
    Parameter("glucose_supply", 0.2, 0, 0.25, "Share of an organ's lack of glucose that a beat makes up"),
    Parameter("muscle_steal", 1.0, 0, 10, "How much flat-out muscle takes from the other organs' supply"),
    Parameter("beats_per_breath", 4.6, 2, 100, "At ease"),
    Parameter("breath_hurry", 0.2, 0, 0.5, "Share of that which full breathlessness takes off"),
    Parameter("breath_share", 0.15, 0, 1, "Share of the way to full that a breath takes the lung"),
    Parameter("beats_per_wave", 21.5, 1, 1000, "Of the stomach"),
    Parameter("swallow_per_beat", 0.2, 0.001, 1, "Food that streams onto the track"),
    Parameter("food_waiting_limit", 3.0, 0, 100, "Most food that can wait its turn"),
    Parameter("digestion_share", 0.015, 0, 1, "Share of the food on the track that a beat turns to glucose"),
    Parameter("digestion_oxygen", 0.3, 0, 10, "Oxygen that each unit of food costs"),
    Parameter("hungry_below", 0.35, 0, 1, "Mean glucose under which it is hungry"),
    Parameter("token_cost", 0.075, 0.05, 0.1, "A token, as a share of the brain's resting burn for one beat"),
    Parameter("token_debt_limit", 4000.0, 0, 1e6, "Most tokens that can be owed"),
    Parameter("arousal_activity", 0.05, 0, 0.75, "Brain activity that full arousal adds"),
    Parameter("effort_rest", 0.03, 0, 1, "Mean effort up to which the muscles are at rest"),
    Parameter("effort_flat_out", 0.25, 0.01, 1, "Mean effort at which they are flat out"),
    Parameter("effort_lag_s", 0.5, 0.02, 30, "Time constant that smooths the reported effort"),
    Parameter("fatigue_from", 0.5, 0, 1, "Exertion above which fatigue builds"),
    Parameter("fatigue_build_s", 60.0, 1, 86_400, "Time constant of tiring"),
    Parameter("fatigue_recovery_s", 120.0, 1, 86_400, "Time constant of recovering"),
    Parameter("breathless_deficit", 0.2, 0.01, 0.5, "Oxygen deficit that leaves it fully out of breath"),
    Parameter("breathless_lag_s", 10.0, 0.1, 600, "Time constant of losing and catching its breath"),
    Parameter("oxygen_out_limit_s", 120.0, 0, 86_400, "Time that brain and heart survive with no oxygen"),
    Parameter("glucose_out_limit_s", 600.0, 0, 86_400, "Time that they survive with no glucose"),
]

_RATE = [
    Parameter("rate_base", 0.52, 0, 6, "Beats a second, before the terms below"),
    Parameter("rate_per_oxygen_deficit", 1.0, 0, 20, "Beats a second for each unit of it"),
    Parameter("rate_per_glucose_deficit", 0.3, 0, 20, "Beats a second for each unit of it"),
    Parameter("rate_per_muscle", 2.4, 0, 6, "Beats a second for each unit of muscle activity"),
    Parameter("rate_per_brain", 0.2, 0, 6, "Beats a second for each unit of brain activity"),
    Parameter("rate_per_blood_lost", 2.7, 0, 20, "Beats a second if all the blood were lost"),
    Parameter("rate_per_arousal", 0.6, 0, 6, "Beats a second at full pain or adrenaline"),
    Parameter("rate_limit", 3.1, 0.5, 6, "Most beats a second"),
    Parameter("rate_ease", 0.2, 0.001, 1, "Share of the way to its goal that the rate goes in a beat"),
]

_BLOOD = [
    Parameter("blood_ml_per_kg", 5000 / 73, 10, 500, "Full volume"),
    Parameter("blood_refill_s", 400_000.0, 1, 1e9, "Time in which the body would make a full volume"),
    Parameter("stroke_gone_at", 0.58, 0.05, 1, "Share of blood lost at which a beat delivers nothing"),
    Parameter("pressure_falls_at", 0.15, 0, 1, "Share lost at which pressure starts to fall"),
    Parameter("pressure_gone_at", 0.8, 0.05, 1, "Share lost at which there is none"),
    Parameter("hand_stanching", 0.7, 0, 1, "Share of bleeding that a firm hand stops"),
    Parameter("clot_below_ml_s", 2.0, 0.001, 1000, "A faster flow washes a clot away"),
    Parameter("clot_s", 150.0, 0.1, 1e6, "Time for a clot to close 1 ml/s of a wound that lies still"),
    Parameter("shock_from", 0.1, 0, 1, "Share of blood lost at which shock starts"),
    Parameter("shock_full_at", 0.42, 0.01, 1, "Share lost at which it heads for 1"),
    Parameter("shock_from_trauma", 0.3, 0, 1, "Shock that the worst wounds bring with no blood lost"),
    Parameter("shock_clock_s", 90.0, 0.1, 86_400, "Time constant of shock setting in"),
    Parameter("shock_doubling_ml_s", 6.0, 0.01, 1000, "Bleeding that doubles the speed of that clock"),
    Parameter("shock_recovery_s", 120.0, 0.1, 86_400, "Time constant of shock passing"),
    Parameter("shock_stroke_loss", 0.25, 0, 1, "Share of what a beat delivers that full shock takes"),
]

_WOUNDING = [
    per_region(
        "bruise_ns", 400, 1, 1e6, "Blows, in N s beyond the bearable, that destroy 63 % of a region",
        head=120, chest=600, abdomen=600, pelvis=700, upper_arm=250, forearm=200, hand=150, shin=300, foot=300,
    ),
    per_region("frailty", 1.0, 0, 10, "How much a cut or a shot destroys", head=1.5, hand=1.3, foot=1.2),
    per_region(
        "vessel_ml_s", 20, 0, 1000, "What a region of a 73 kg body bleeds when cut right through",
        head=8, chest=25, upper_arm=9, forearm=5, hand=2, thigh=18, shin=7, foot=2.5,
    ),
    Parameter("cut_depth", 0.65, 0, 1, "How deep the worst cut goes, where the worst shot goes right through"),
    Parameter("burn_from_celsius", 44.0, 36, 200, "Cooler skin never burns"),
    Parameter("burn_at_60_s", 1.7, 0.01, 3600, "Time to a second-degree burn with the skin at 60 °C"),
    Parameter("burn_doubling_celsius", 1.35, 0.5, 50, "Rise that halves that time"),
    Parameter("burn_fastest_s", 2.0, 0.02, 600, "Least time to burn through the skin"),
    per_region(
        "skin_share", 1.0, 0, 1, "How much a burn counts, by the size of the region",
        head=0.9, upper_arm=0.6, forearm=0.5, hand=0.25, thigh=0.85, shin=0.6, foot=0.35,
    ),
    _per_wound("wound_ache", (0.7, 0.95, 0.97, 0.96), 0, 1, "Pain of the worst fresh wound"),
    _per_wound("ache_settle_s", (30, 240, 60, 900), 0.1, 1e6, "Time constant of its ache settling"),
    _per_wound("wound_heal_s", (86_400, 604_800, 604_800, 1e9), 1, 1e9, "Time for the worst wound to heal"),
    _per_wound("wound_damage", (1, 1, 0.5, 0), 0, 1, "Damage that the worst wound does to its region"),
    Parameter("ache_lasting", 0.2, 0, 1, "Share of an ache that stays until the wound heals"),
    Parameter("weak_from_damage", 0.25, 0, 1, "Damage at which a region's muscles start to weaken"),
    Parameter("damaged_strength", 0.1, 0, 1, "Strength left to the muscles of a destroyed region"),
    Parameter("organ_from_damage", 0.6, 0, 1, "Damage to the head or the chest at which brain or heart suffers"),
    Parameter("organ_destroyed_at", 0.9, 0.01, 2, "Failure of the brain or the heart that kills at once"),
]  # fmt: skip

_WAKEFULNESS = [
    Parameter("faint_oxygen", 0.2, 0, 0.5, "Brain oxygen under which it passes out"),
    Parameter("faint_glucose", 0.02, 0, 0.5, "Brain glucose under which it passes out"),
    Parameter("wake_margin", 1.9, 1, 10, "How many times those levels it needs to wake"),
    Parameter("faint_pressure", 0.47, 0, 1, "Blood pressure under which it passes out, whatever its brain holds"),
    Parameter("knock_out_ns", 30.0, 0.1, 1e6, "Blow to the head, in N s beyond the bearable, that knocks out"),
    Parameter("daze_per_cut", 2.0, 0, 10, "Daze for each unit of the head that a cut or a shot destroys"),
    Parameter("daze_limit", 4.0, 0, 100, "Most daze, where 1 knocks out"),
    Parameter("daze_fade_s", 7.0, 0.1, 3600, "Time for a daze of 1 to clear"),
    Parameter("stun_from_daze", 0.4, 0, 0.99, "Daze above which it is stunned, and below which it comes round"),
    Parameter("stun_weakness", 0.7, 0, 1, "Share of vigour that a stun takes, just short of a knock-out"),
    Parameter("weak_below_oxygen", 0.4, 0, 0.5, "Muscle or brain oxygen under which vigour falls"),
    Parameter("weak_below_glucose", 0.15, 0, 0.5, "Muscle glucose under which it falls"),
    Parameter("weak_from_load", 0.3, 0, 1, "Shock or fatigue above which it falls"),
    Parameter("weakness", 0.6, 0, 1, "Share of vigour that each of those takes at its worst"),
    Parameter("vigour_lag_s", 0.3, 0.02, 30, "Time constant of vigour following them"),
    Parameter("spent_strength", 0.45, 0, 1, "Strength left to a waking body with no vigour"),
]

PARAMETERS = [*_PAIN, *_WILL, *_ORGAN_WORK, *_RATE, *_BLOOD, *_WOUNDING, *_WAKEFULNESS]
