"""One step of the drive."""

from lodur.core.drive.beat import advance_heart
from lodur.core.drive.blood import update_blood
from lodur.core.drive.consciousness import update_consciousness, update_strength, update_vigour
from lodur.core.drive.fear import fade_death, forget_fears, update_fear
from lodur.core.drive.grip import update_grips
from lodur.core.drive.names import BASELINE, GLUCOSE, INJECTION, ORGAN_COUNT, OXYGEN, REST_ACTIVITY
from lodur.core.drive.pain import update_adrenaline, update_pain, update_painkiller
from lodur.core.drive.stages import rate_goal, set_rate
from lodur.core.drive.will import update_will
from lodur.core.drive.wounds import take_wounds
from lodur.core.model.anatomy import LIMB_ROOT, NOWHERE
from lodur.core.model.causes import UNNAMED
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel, large_kernel


@large_kernel
def update_drive(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.alive and not me.frozen:
        _update_physiology(me, params, log)
    elif me.gore > 0.0:
        fade_death(me)
    if me.expecting_mask or me.handhold_mask or me.grip_fatigue[0] + me.grip_fatigue[1] > 0.0:
        update_grips(me, params)
    update_will(me, params, log)


@kernel
def _update_physiology(me: CharacterRow, params: SpeciesRow, log: LogRow) -> None:
    if me.sensing_mask:
        take_wounds(me, params, log)
    was_wounded = me.wounded_mask != 0
    if was_wounded or me.bleeding_mask or me.blood < 1.0 or me.shock > 0.0:
        update_blood(me, params)
    if me.analgesia > 0.0 or me.analgesia_due > 0.0:
        update_painkiller(me, params)
    update_adrenaline(me, params)
    update_pain(me, params)
    update_fear(me, params)
    advance_heart(me, params, log)
    if me.alive:
        update_consciousness(me, params, log)
    if me.conscious:
        update_vigour(me, params, was_wounded)


@kernel
def start_drive(me: CharacterRow, params: SpeciesRow) -> None:
    """Fill in an empty record."""
    me.startle_gain = me.brace_gain = 1.0
    me.withdrawal_gain[:] = 1.0
    me.beat_phase = me.inner_beat_phase = me.quirks[0]
    me.breath_phase = me.inner_breath_phase = me.quirks[1]
    for organ in range(ORGAN_COUNT):
        me.oxygen_store[organ] = params.oxygen_store[organ]
    reset_health(me, params)


@kernel
def start_without(me: CharacterRow, params: SpeciesRow, lost_mask: int) -> None:
    """Limbs lost long ago leave no wound."""
    for limb, root in enumerate(LIMB_ROOT):
        for region in range(root, root + 3):
            me.missing[region] = (lost_mask >> limb) & 1
    update_strength(me, params)


@kernel
def reset_health(me: CharacterRow, params: SpeciesRow) -> None:
    """The state of a healthy character at rest. What its organs are given goes in the ledger."""
    me.alive = me.conscious = 1
    me.death_cause, me.worst_region = UNNAMED, NOWHERE
    me.vigour = me.reserve = me.blood = me.blood_pressure = 1.0
    me.pain = me.adrenaline = me.fright = me.analgesia = me.analgesia_due = me.daze = 0.0
    me.shock = me.trauma = me.bleeding_ml_s = me.fatigue = me.breathlessness = me.exertion = me.token_debt = 0.0
    me.oxygen_deficit = me.glucose_deficit = me.oxygen_out_s = me.glucose_out_s = 0.0
    me.wounded_mask = me.bleeding_mask = me.hurting_mask = me.bleed_count = me.airway_blocked = me.hungry = 0
    me.jolt_speed = me.torn_ml_s = me.inner_ml_s = me.burnt_share = me.overheat_celsius = 0.0
    me.broken_mask = 0
    me.grip_fatigue[:] = 0.0
    forget_fears(me)
    me.available[:] = 1.0
    me.missing[:] = me.tourniquet[:] = 0
    me.region_pain[:] = me.ache[:] = me.damage[:] = me.region_ml_s[:] = 0.0
    me.new_bruise[:] = me.new_burn[:] = 0.0
    me.opening_ml_s[:] = me.unstanched_ml_s[:] = me.wound[:] = me.raw[:] = 0.0
    for organ in range(ORGAN_COUNT):
        me.ledger[OXYGEN, INJECTION] += (BASELINE - me.oxygen[organ]) * me.oxygen_store[organ]
        me.ledger[GLUCOSE, INJECTION] += BASELINE - me.glucose[organ]
        me.oxygen[organ] = me.glucose[organ] = BASELINE
        me.activity[organ] = REST_ACTIVITY
    set_rate(me, params, rate_goal(me, params))
