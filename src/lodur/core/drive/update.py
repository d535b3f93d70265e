"""One step of the drive."""

from lodur.core.drive.beat import keep_time
from lodur.core.drive.blood import update_blood
from lodur.core.drive.consciousness import share_strength, update_consciousness, update_vigour
from lodur.core.drive.names import BASELINE, GLUCOSE, INJECTION, ORGAN_COUNT, OXYGEN, REST_ACTIVITY
from lodur.core.drive.pain import update_adrenaline, update_pain, update_painkiller
from lodur.core.drive.stages import rate_goal, set_rate
from lodur.core.drive.will import update_will
from lodur.core.drive.wounds import take_wounds
from lodur.core.model.anatomy import LIMB_ROOT, NOWHERE
from lodur.core.model.causes import UNNAMED
from lodur.core.state.event_log import LogRow
from lodur.core.state.records import CharacterRow, SpeciesRow
from lodur.jit import Record, kernel, large_kernel


@large_kernel
def update_drive(me: CharacterRow, traits: SpeciesRow, log: LogRow) -> None:
    if me.alive and not me.frozen:
        _live(me, traits, log)
    update_will(me, traits, log)


@kernel
def _live(me: Record, traits: Record, log: Record) -> None:
    if me.sensing_mask:
        take_wounds(me, traits)
    was_wounded = me.wounded_mask != 0
    if was_wounded or me.bleeding_mask or me.blood < 1.0 or me.shock > 0.0:
        update_blood(me, traits)
    if me.analgesia > 0.0 or me.analgesia_due > 0.0:
        update_painkiller(me, traits)
    update_adrenaline(me, traits)
    update_pain(me, traits)
    keep_time(me, traits, log)
    if me.alive:
        update_consciousness(me, traits, log)
    if me.conscious:
        update_vigour(me, traits, was_wounded)


@kernel
def start_drive(me: Record, traits: Record) -> None:
    """Fill in an empty record."""
    me.startle_gain = me.brace_gain = 1.0
    me.withdrawal_gain[:] = 1.0
    me.beat_phase = me.inner_beat_phase = me.quirks[0]
    me.breath_phase = me.inner_breath_phase = me.quirks[1]
    for organ in range(ORGAN_COUNT):
        me.oxygen_store[organ] = traits.oxygen_store[organ]
    make_whole(me, traits)


@kernel
def start_without(me: Record, traits: Record, lost_mask: int) -> None:
    """Limbs lost long ago leave no wound."""
    for limb, root in enumerate(LIMB_ROOT):
        for region in range(root, root + 3):
            me.missing[region] = (lost_mask >> limb) & 1
    share_strength(me, traits)


@kernel
def make_whole(me: Record, traits: Record) -> None:
    """The state of a healthy character at rest. What its organs are given goes in the ledger."""
    me.alive = me.conscious = 1
    me.death_cause, me.worst_region = UNNAMED, NOWHERE
    me.vigour = me.reserve = me.blood = me.blood_pressure = 1.0
    me.pain = me.adrenaline = me.fright = me.analgesia = me.analgesia_due = me.daze = 0.0
    me.shock = me.trauma = me.bleeding_ml_s = me.fatigue = me.breathlessness = me.exertion = me.token_debt = 0.0
    me.oxygen_deficit = me.glucose_deficit = me.oxygen_out_s = me.glucose_out_s = 0.0
    me.wounded_mask = me.bleeding_mask = me.hurting_mask = me.bleed_count = me.airway_blocked = me.hungry = 0
    me.available[:] = 1.0
    me.missing[:] = me.tourniquet[:] = 0
    me.region_pain[:] = me.ache[:] = me.damage[:] = me.region_ml_s[:] = 0.0
    me.opening_ml_s[:] = me.unstanched_ml_s[:] = me.wound[:] = me.raw[:] = 0.0
    for organ in range(ORGAN_COUNT):
        me.ledger[OXYGEN, INJECTION] += (BASELINE - me.oxygen[organ]) * me.oxygen_store[organ]
        me.ledger[GLUCOSE, INJECTION] += BASELINE - me.glucose[organ]
        me.oxygen[organ] = me.glucose[organ] = BASELINE
        me.activity[organ] = REST_ACTIVITY
    set_rate(me, traits, rate_goal(me, traits))
