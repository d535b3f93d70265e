"""Sort the host's contacts into support and pushes, and hold its reports for the next step."""

from lodur.core.maths.vectors import ZERO, Vector, length, scale, store, unit
from lodur.core.model.anatomy import FOOT_L, FOOT_R
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.grips import is_expected
from lodur.core.perception.heat import outweighs, radiant_kw_m2
from lodur.core.state.rows import CharacterRow, ReportRow, SpeciesRow
from lodur.jit import kernel


@kernel
def receive_contact(
    me: CharacterRow, params: SpeciesRow, region: int, impulse: Vector, speed: float, source: int
) -> None:
    if (me.expecting_mask or me.grasping_mask or me.errand) and is_expected(me, region, source):
        return
    size = length(impulse)
    report = _open_report(me, region)
    from_below = impulse[2] > params.support_slope * size
    bears_weight = not me.upright or region in (FOOT_L, FOOT_R)
    # On the ground a body rubs against things all over, and expects to jostle them as it moves.
    own_speed = params.poke_speed + params.jostle_speed * me.effort
    if (from_below and bears_weight) or (not me.upright and speed < own_speed):
        report.support_ns += size
        return
    if speed >= report.push_speed:
        report.push_speed, report.push_source = speed, source
        store(report.push_toward_world, scale(unit(impulse), -1.0))
    report.push_ns += size


@kernel
def receive_heat(
    me: CharacterRow, params: SpeciesRow, region: int, celsius: float, view: float, source: int, toward_world: Vector
) -> None:
    """A view of 1 is contact. Of several reports for a region, the worst counts."""
    report = _open_report(me, region)
    if view >= 1.0:
        is_worst = outweighs(params, celsius, report.contact_celsius)
        if is_worst:
            report.contact_celsius = celsius
    else:
        radiant = radiant_kw_m2(params, celsius, view)
        is_worst = radiant > report.radiant_kw_m2 and report.contact_celsius < params.heat_pain_celsius
        report.radiant_kw_m2 = max(report.radiant_kw_m2, radiant)
    if is_worst:
        report.heat_source = source
        store(report.heat_toward_world, unit(toward_world))


@kernel
def forget_reports(me: CharacterRow) -> None:
    me.reported_mask = me.handhold_mask = 0
    me.mover_s = 0.0


@kernel
def _open_report(me: CharacterRow, region: int) -> ReportRow:
    report = me.reports[region]
    if not me.reported_mask & (1 << region):
        me.reported_mask |= 1 << region
        report.support_ns = report.push_ns = report.push_speed = report.radiant_kw_m2 = 0.0
        report.contact_celsius = NO_HEAT
        report.heat_source = 0
        store(report.heat_toward_world, ZERO)
    return report
