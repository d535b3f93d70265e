"""Pain, which builds and fades, and the adrenaline and painkillers that mask it."""

from math import log as natural_log

from lodur.core.drive.names import SITE_COUNT, SITE_REGION
from lodur.core.maths.vectors import ease, saturate
from lodur.core.model.anatomy import NOWHERE, REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel

LN_2 = natural_log(2.0)


@kernel
def update_pain(me: Record, traits: Record) -> None:
    """Will has no say here: a stimulus that is resisted hurts just as much."""
    stirred = me.sensing_mask | me.wounded_mask | me.hurting_mask | me.bleeding_mask
    unhurt, worst, worst_region = 1.0, 0.0, NOWHERE
    me.hurting_mask = 0
    for region in range(REGION_COUNT if stirred else 0):
        if not stirred & (1 << region) or me.missing[region]:
            continue
        pain = me.region_pain[region] = _next_pain(me, traits, region)
        if pain > 0.0:
            me.hurting_mask |= 1 << region
        unhurt *= 1.0 - pain * traits.pain_weight[region]
        worth = pain + _draw_of_blood(me, traits, region)
        if region == me.worst_region and worth > 0.0:
            worth += traits.clutch_hysteresis
        if worth > worst:
            worst, worst_region = worth, region
    me.worst_region = worst_region
    unmasked = (1.0 - traits.adrenaline_masking * me.adrenaline) * (1.0 - traits.painkiller_masking * me.analgesia)
    me.pain = (1.0 - unhurt) * unmasked if me.conscious else 0.0


@kernel
def update_adrenaline(me: Record, traits: Record) -> None:
    alarm = max(me.threat, me.fright)
    if alarm > me.adrenaline:
        me.adrenaline = ease(me.adrenaline, alarm, traits.adrenaline_rise_s)
    elif me.adrenaline > 0.0:
        me.adrenaline = ease(me.adrenaline, 0.0, traits.adrenaline_half_life_s / (LN_2 * me.tempo))
    if me.fright > 0.0:
        me.fright = ease(me.fright, 0.0, traits.threat_fade_s)


@kernel
def update_painkiller(me: Record, traits: Record) -> None:
    still_due = ease(me.analgesia_due, 0.0, traits.painkiller_onset_s / me.tempo)
    working = min(me.analgesia + me.analgesia_due - still_due, 1.0)
    me.analgesia_due = still_due
    me.analgesia = ease(working, 0.0, traits.painkiller_half_life_s / (LN_2 * me.tempo))


@kernel
def _next_pain(me: Record, traits: Record, region: int) -> float:
    hurt, ache = me.nociception[region], me.ache[region]
    pain: float = me.region_pain[region]
    first = max(hurt * traits.pain_onset_share, ache)
    if pain < first:
        pain = ease(pain, first, traits.pain_onset_s)
    if hurt > 0.0:
        pain += hurt * (1.0 - pain) * STEP_S / traits.pain_build_s
    if pain > ache:
        pain += (1.0 - hurt) ** 2 * (ease(pain, ache, traits.pain_fade_s) - pain)
    return pain


@kernel
def _draw_of_blood(me: Record, traits: Record, region: int) -> float:
    """Counted before a hand's pressure, or a hand that did its job would be called away."""
    if not me.bleeding_mask & (1 << region):
        return 0.0
    ml_s = me.unstanched_ml_s[region]
    for stump in range(REGION_COUNT, SITE_COUNT):
        if SITE_REGION[stump] == region:
            ml_s += me.unstanched_ml_s[stump]
    return saturate(ml_s / traits.clutch_half_ml_s)
