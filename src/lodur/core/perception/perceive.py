"""One step of perception."""

from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import UP, ZERO, ease, load
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, FOOT_L, FOOT_R, HIP_HEIGHT_M, NOWHERE, PELVIS, REGION_COUNT
from lodur.core.model.causes import UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.stimuli import HEAT_STIMULUS
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.heat import outweighs, radiant_kw_m2, warm_skin
from lodur.core.perception.motion import time_motion
from lodur.core.perception.proximity import feel_looming
from lodur.core.perception.stimuli import age_stimuli, feel_stimulus
from lodur.core.perception.touch import fade_touch, feel_push, feel_support
from lodur.core.state.event_log import LogRow
from lodur.core.state.records import CharacterRow, SpeciesRow
from lodur.jit import Record, kernel, large_kernel


@large_kernel
def perceive(me: CharacterRow, traits: SpeciesRow, log: LogRow, report_share: float, report_span: float) -> None:
    """`report_share` turns the host's impulses into those of one step at the same force.

    `report_span` is how many steps' worth of the host's time this one stands for. It is not 1 when frames do not line
    up with steps, and without it a blow would count for more or less by where it fell.
    """
    sense_posture(me, traits)
    _fade(me, traits)
    if me.alive:
        _feel_reports(me, traits, log, report_share, report_span)
        _feel_stimuli(me, traits, log)
    _feel_heat(me, traits, log)
    age_stimuli(me)
    time_motion(me)


@kernel
def sense_posture(me: Record, traits: Record) -> None:
    lowest_foot = min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2])
    hip_share = (me.position_world[PELVIS, 2] - lowest_foot) / ((HIP_HEIGHT_M - ANKLE_HEIGHT_M) * me.size)
    uprightness = min(hip_share, direction_in_world(me, PELVIS, UP)[2])
    # Getting back up takes more than staying up, so a body on the line does not flicker.
    me.upright = uprightness > (traits.upright_share if me.upright else (1.0 + traits.upright_share) / 2)


@kernel
def _fade(me: Record, traits: Record) -> None:
    me.surprise, me.looming, me.supporting_mask, me.heated_mask = 0.0, 0, 0, 0
    me.threat = ease(me.threat, 0.0, traits.threat_fade_s)
    me.looming_quiet_s = max(me.looming_quiet_s - STEP_S, 0.0)
    if me.sensing_mask == 0:
        return
    for region in range(REGION_COUNT):
        if not me.sensing_mask & (1 << region):
            continue
        if me.missing[region]:
            me.skin_celsius[region], me.sting_ns[region] = traits.skin_rest_celsius, 0.0
        fade_touch(me, traits, region)
        me.urge[region] = 0.0
        if me.skin_celsius[region] != traits.skin_rest_celsius:
            me.heated_mask |= 1 << region
        elif me.sting_ns[region] == 0.0 and me.touch_quiet_s[region] == 0.0:
            me.sensing_mask &= ~(1 << region)


@kernel
def _feel_reports(me: Record, traits: Record, log: Record, share: float, span: float) -> None:
    if me.mover_s > 0.0 and me.conscious:
        feel_looming(me, traits, log, me.mover_region, me.mover_source, load(me.mover_toward_world))
    if me.reported_mask == 0:
        return
    for region in range(REGION_COUNT):
        if not me.reported_mask & (1 << region) or me.missing[region]:
            continue
        report = me.reports[region]
        if report.support_ns > 0.0:
            feel_support(me, traits, log, region, report.support_ns * share, span)
        if report.push_ns * share >= traits.touch_felt_n * STEP_S:
            sudden, toward_world = report.push_speed >= traits.poke_speed, load(report.push_toward_world)
            feel_push(me, traits, log, region, report.push_ns * share, span, sudden, report.push_source, toward_world)
        if report.contact_celsius != NO_HEAT or report.radiant_kw_m2 > 0.0:
            me.heated_mask |= 1 << region


@kernel
def _feel_stimuli(me: Record, traits: Record, log: Record) -> None:
    for index in range(me.stimulus_count):
        stimulus = me.stimuli[index]
        if stimulus.region != NOWHERE and me.missing[stimulus.region]:
            continue
        if stimulus.kind == HEAT_STIMULUS:
            me.heated_mask |= 1 << stimulus.region
        else:
            feel_stimulus(me, traits, log, stimulus)


@kernel
def _feel_heat(me: Record, traits: Record, log: Record) -> None:
    if me.heated_mask == 0:
        return
    for region in range(REGION_COUNT):
        if me.heated_mask & (1 << region):
            _feel_hottest(me, traits, log, region)


@kernel
def _feel_hottest(me: Record, traits: Record, log: Record, region: int) -> None:
    contact_celsius, radiant, source, toward_world = NO_HEAT, 0.0, UNNAMED, ZERO
    if me.alive and me.reported_mask & (1 << region):
        report = me.reports[region]
        contact_celsius, radiant = report.contact_celsius, report.radiant_kw_m2
        source, toward_world = report.heat_source, load(report.heat_toward_world)
    for index in range(me.stimulus_count if me.alive else 0):
        stimulus = me.stimuli[index]
        if stimulus.kind != HEAT_STIMULUS or stimulus.region != region:
            continue
        celsius, view, _ = load(stimulus.values)
        if view < 1.0:
            radiant += radiant_kw_m2(traits, celsius, view)
        elif outweighs(traits, celsius, contact_celsius):
            contact_celsius = celsius
        else:
            continue
        source, toward_world = stimulus.source, load(stimulus.toward_world)
    warm_skin(me, traits, log, region, contact_celsius, radiant, source, toward_world)
