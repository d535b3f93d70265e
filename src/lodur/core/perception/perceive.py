"""One step of perception."""

from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import UP, ZERO, ease, load, subtract, unit
from lodur.core.model.anatomy import (
    ANKLE_HEIGHT_M,
    FEET_MASK,
    FOOT_L,
    FOOT_R,
    HIP_HEIGHT_M,
    NOWHERE,
    PELVIS,
    REGION_COUNT,
)
from lodur.core.model.causes import FIRE, HEAT, UNNAMED
from lodur.core.model.clock import STEP_S
from lodur.core.model.stimuli import HEAT_STIMULUS
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.flames import FLAME_CELSIUS, tend_flames
from lodur.core.perception.grips import notice_grips
from lodur.core.perception.heat import outweighs, radiant_kw_m2, warm_skin
from lodur.core.perception.motion import time_motion
from lodur.core.perception.notice import notice_threat
from lodur.core.perception.proximity import feel_looming
from lodur.core.perception.stimuli import age_stimuli, feel_stimulus
from lodur.core.perception.touch import fade_touch, feel_push, feel_support
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel, large_kernel

_ALL_REGIONS = (1 << REGION_COUNT) - 1
SEATED_SHARE = 0.25  # of the hips' standing height. A hauler that has sat down may still hang from its load
WITNESS_THREAT = 0.45  # of another's worst distress: enough to look, and not to back away


@large_kernel
def perceive(me: CharacterRow, params: SpeciesRow, log: LogRow, report_share: float, report_span: float) -> None:
    """`report_share` turns the host's impulses into those of one step at the same force.

    `report_span` is how many steps' worth of the host's time this one stands for. It is not 1 when frames do not line
    up with steps, and without it a blow would count for more or less by where it fell.
    """
    sense_posture(me, params)
    _fade(me, params)
    if me.alive:
        _feel_reports(me, params, log, report_share, report_span)
        _feel_stimuli(me, params, log)
    _feel_heat(me, params, log)
    if me.expecting_mask:
        notice_grips(me, log)
    age_stimuli(me)
    time_motion(me)


@kernel
def sense_posture(me: CharacterRow, params: SpeciesRow) -> None:
    lowest_foot = min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2])
    hip_share = (me.position_world[PELVIS, 2] - lowest_foot) / ((HIP_HEIGHT_M - ANKLE_HEIGHT_M) * me.size)
    may_squat = me.is_animated or (me.stoop > 0.0 and hip_share > SEATED_SHARE)
    if may_squat and me.upright and not me.supporting_mask & ~FEET_MASK:
        hip_share = 1.0  # it may squat, and an animation may tuck up both legs in a leap
    uprightness = min(hip_share, direction_in_world(me, PELVIS, UP)[2])
    # Getting back up takes more than staying up, so a body on the line does not flicker.
    me.upright = uprightness > (params.upright_share if me.upright else (1.0 + params.upright_share) / 2)


@kernel
def _fade(me: CharacterRow, params: SpeciesRow) -> None:
    me.surprise, me.looming, me.supporting_mask, me.heated_mask = 0.0, 0, 0, 0
    me.has_food = me.has_seat = 0
    me.threat = ease(me.threat, 0.0, params.threat_fade_s)
    me.looming_quiet_s = max(me.looming_quiet_s - STEP_S, 0.0)
    if me.sensing_mask == 0:
        return
    for region in range(REGION_COUNT):
        if not me.sensing_mask & (1 << region):
            continue
        if me.missing[region]:
            me.skin_celsius[region], me.sting_ns[region] = params.skin_rest_celsius, 0.0
        fade_touch(me, params, region)
        me.urge[region] = 0.0
        if me.skin_celsius[region] != params.skin_rest_celsius:
            me.heated_mask |= 1 << region
        elif me.sting_ns[region] == 0.0 and me.touch_quiet_s[region] == 0.0:
            me.sensing_mask &= ~(1 << region)


@kernel
def _feel_reports(me: CharacterRow, params: SpeciesRow, log: LogRow, share: float, span: float) -> None:
    if me.mover_s > 0.0 and me.conscious:
        feel_looming(me, params, log, me.mover_region, me.mover_source, load(me.mover_toward_world))
    if me.witnessed > 0.0 and me.conscious:
        toward_world = unit(subtract(load(me.witnessed_world), load(me.position_world[PELVIS])))
        notice_threat(me, WITNESS_THREAT * me.witnessed, NOWHERE, toward_world)
    if me.reported_mask == 0:
        return
    for region in range(REGION_COUNT):
        if not me.reported_mask & (1 << region) or me.missing[region]:
            continue
        report = me.reports[region]
        if report.support_ns > 0.0:
            feel_support(me, params, log, region, report.support_ns * share, span)
        if report.push_ns * share >= params.touch_felt_n * STEP_S:
            sudden, toward_world = report.push_speed >= params.poke_speed, load(report.push_toward_world)
            feel_push(me, params, log, region, report.push_ns * share, span, sudden, report.push_source, toward_world)
        if report.contact_celsius != NO_HEAT or report.radiant_kw_m2 > 0.0:
            me.heated_mask |= 1 << region


@kernel
def _feel_stimuli(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    for index in range(me.stimulus_count):
        stimulus = me.stimuli[index]
        if stimulus.region != NOWHERE and me.missing[stimulus.region]:
            continue
        if stimulus.kind == HEAT_STIMULUS:
            me.heated_mask |= 1 << stimulus.region
        else:
            feel_stimulus(me, params, log, stimulus)


@kernel
def _feel_heat(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.flame_mask:
        me.heated_mask = _ALL_REGIONS  # any of them may be kindled
    if me.heated_mask == 0:
        return
    for region in range(REGION_COUNT):
        if me.heated_mask & (1 << region):
            _feel_hottest(me, params, log, region)


@kernel
def _feel_hottest(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int) -> None:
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
            radiant += radiant_kw_m2(params, celsius, view)
        elif outweighs(params, celsius, contact_celsius):
            contact_celsius = celsius
        else:
            continue
        source, toward_world = stimulus.source, load(stimulus.toward_world)
    cause, is_kindling = HEAT, me.flame_mask or me.kindling[region] > 0.0 or contact_celsius >= params.ignition_celsius
    if is_kindling and me.has_body and not me.frozen:
        tend_flames(me, params, log, region, contact_celsius, source)
    if me.flames[region] > 0.0 and contact_celsius < params.skin_limit_celsius:
        contact_celsius, cause, toward_world = FLAME_CELSIUS, FIRE, ZERO
    warm_skin(me, params, log, region, contact_celsius, radiant, cause, source, toward_world)
