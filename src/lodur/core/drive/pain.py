"""Pain, which builds and fades, and the adrenaline and painkillers that mask it."""

from math import log as natural_log

from lodur.core.drive.names import SITE_COUNT, SITE_REGION
from lodur.core.maths.vectors import ease, saturate
from lodur.core.model.anatomy import NOWHERE, REGION_COUNT
from lodur.core.model.clock import STEP_S
from lodur.core.perception.heat import numbness
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

LN_2 = natural_log(2.0)


@kernel
def update_pain(me: CharacterRow, params: SpeciesRow) -> None:
    """Will does not reduce pain: a stimulus that is resisted hurts just as much."""
    active_mask = me.sensing_mask | me.wounded_mask | me.hurting_mask | me.bleeding_mask
    unhurt, worst, worst_region = 1.0, 0.0, NOWHERE
    me.hurting_mask = 0
    for region in range(REGION_COUNT if active_mask else 0):
        if not active_mask & (1 << region) or me.missing[region]:
            continue
        pain = me.region_pain[region] = _next_pain(me, params, region)
        if pain > 0.0:
            me.hurting_mask |= 1 << region
        unhurt *= 1.0 - pain * params.pain_weight[region]
        worth = pain + _bleeding_salience(me, params, region)
        if region == me.worst_region and worth > 0.0:
            worth += params.clutch_hysteresis
        if worth > worst:
            worst, worst_region = worth, region
    me.worst_region = worst_region
    unmasked = (1.0 - params.adrenaline_masking * me.adrenaline) * (1.0 - params.painkiller_masking * me.analgesia)
    me.pain = (1.0 - unhurt) * unmasked if me.conscious else 0.0


@kernel
def update_adrenaline(me: CharacterRow, params: SpeciesRow) -> None:
    alarm = max(me.threat, me.fright)
    if alarm > me.adrenaline:
        me.adrenaline = ease(me.adrenaline, alarm, params.adrenaline_rise_s)
    elif me.adrenaline > 0.0:
        me.adrenaline = ease(me.adrenaline, 0.0, params.adrenaline_half_life_s / (LN_2 * me.tempo))
    if me.fright > 0.0:
        me.fright = ease(me.fright, 0.0, params.threat_fade_s)


@kernel
def update_painkiller(me: CharacterRow, params: SpeciesRow) -> None:
    still_due = ease(me.analgesia_due, 0.0, params.painkiller_onset_s / me.tempo)
    working = min(me.analgesia + me.analgesia_due - still_due, 1.0)
    me.analgesia_due = still_due
    me.analgesia = ease(working, 0.0, params.painkiller_half_life_s / (LN_2 * me.tempo))


@kernel
def _next_pain(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    hurt = me.nociception[region]
    ache = me.ache[region] * (1.0 - params.numb_masking * numbness(me, params, region))
    pain: float = me.region_pain[region]
    first = max(hurt * params.pain_onset_share, ache)
    if pain < first:
        pain = ease(pain, first, params.pain_onset_s)
    if hurt > 0.0:
        pain += hurt * (1.0 - pain) * STEP_S / params.pain_build_s
    if pain > ache:
        pain += (1.0 - hurt) ** 2 * (ease(pain, ache, params.pain_fade_s) - pain)
    return pain


@kernel
def _bleeding_salience(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    """Counted before a hand's pressure, or a hand that did its job would be called away."""
    if not me.bleeding_mask & (1 << region):
        return 0.0
    ml_s = me.unstanched_ml_s[region]
    for stump in range(REGION_COUNT, SITE_COUNT):
        if SITE_REGION[stump] == region:
            ml_s += me.unstanched_ml_s[stump]
    return saturate(ml_s / params.clutch_half_ml_s)
