"""The entries by which a game feeds, wounds and treats a character between ticks.

Their arguments have been checked. Those that can be refused return whether they were taken.
"""

from math import sqrt

from lodur.core.drive.blood import end_bleed, full_volume_ml, narrow_bleed, set_blood, update_bleeding
from lodur.core.drive.consciousness import die, update_strength, wake
from lodur.core.drive.names import CUT, GLUCOSE, INTAKE, MOST_BLEEDS, SITE_LIMB, STUMP
from lodur.core.drive.update import reset_health
from lodur.core.drive.wounds import assess_region, daze, deepen, destroy
from lodur.core.entries.commands import give
from lodur.core.maths.vectors import TINY
from lodur.core.model.anatomy import HEAD, LIMB_ROOT, NOWHERE, PARENT, REFERENCE_MASS_KG, REGION_COUNT
from lodur.core.model.causes import KILLED, WOUND
from lodur.core.model.events import SEVERED, WOUNDED
from lodur.core.perception.flames import put_out_flames
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, Characters, Logs, SpeciesRow, SpeciesRows, Stimuli
from lodur.jit import entry, kernel

STAB_S = 0.25  # for which a cut or a shot is felt, before only its ache is left


@entry
def feed(characters: Characters, species: SpeciesRows, slot: int, amount: float) -> bool:
    me = characters[slot]
    if _is_changing(me):
        if me.food_waiting + amount > species[me.species].food_waiting_limit + TINY:
            return False
        me.food_waiting += amount
        me.ledger[GLUCOSE, INTAKE] += amount
    return True


@entry
def think(characters: Characters, species: SpeciesRows, slot: int, tokens: float) -> None:
    me = characters[slot]
    if _is_changing(me):
        me.token_debt = min(me.token_debt + tokens, species[me.species].token_debt_limit)


@entry
def block_airway(characters: Characters, slot: int, blocked: int) -> None:
    characters[slot].airway_blocked = blocked


@entry
def start_bleed(characters: Characters, species: SpeciesRows, slot: int, region: int, ml_s: float, serial: int) -> bool:
    me = characters[slot]
    if _is_changing(me) and ml_s > 0.0:
        if me.bleed_count == MOST_BLEEDS:
            return False
        bleed = me.bleeds[me.bleed_count]
        bleed.serial, bleed.ml_s = serial, ml_s
        bleed.site = REGION_COUNT + SITE_LIMB[region] if me.missing[region] else region
        me.bleed_count += 1
        update_bleeding(me, species[me.species], 0.0)
    return True


@entry
def cancel_bleed(characters: Characters, species: SpeciesRows, slot: int, serial: int) -> None:
    me = characters[slot]
    for index in range(me.bleed_count - 1, -1, -1):
        if me.bleeds[index].serial == serial:
            end_bleed(me, index)
            update_bleeding(me, species[me.species], 0.0)


@entry
def pierce(
    characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int, stab: Stimuli, severity: float,
    is_shot: int,
) -> None:  # fmt: skip
    """`stab` holds the named stimulus of the wound, at full intensity, and is written over."""
    me, log, region = characters[slot], logs[slot], stab[0].region
    params = species[me.species]
    give(me, stab[0], sqrt(severity), STAB_S)  # even a scratch is noticed at once
    if me.frozen or me.missing[region]:
        return
    depth = severity if is_shot else severity * params.cut_depth
    share = min(depth * params.frailty[region], 1.0)
    destroy(me, params, CUT, region, share)
    me.fright = max(me.fright, depth * me.alive)
    if region == HEAD:
        daze(me, params, params.daze_per_cut * share * depth)
    # The big vessels lie deep, and a region bleeds no faster than they can feed it.
    me.opening_ml_s[region] += depth**2 * max(_vessel_ml_s(me, params, region) - me.opening_ml_s[region], 0.0)
    update_bleeding(me, params, 0.0)
    if share > 0.0:
        log.step = step
        log_event(log, WOUNDED, region, stab[0].cause, stab[0].source)


@entry
def sever(
    characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int, limb: int, source: int
) -> None:
    me, log, root = characters[slot], logs[slot], LIMB_ROOT[limb]
    params = species[me.species]
    if me.missing[root]:
        return
    for region in range(root, root + 3):
        me.missing[region] = 1
        me.broken_mask &= ~(1 << region)
        me.region_pain[region] = me.wound[:, region] = me.raw[:, region] = 0.0
        narrow_bleed(me, region, 0.0)
        assess_region(me, params, region)
        if me.worst_region == region:
            me.worst_region = NOWHERE
    if not me.frozen:
        deepen(me, params, STUMP, PARENT[root], 1.0)
        me.opening_ml_s[REGION_COUNT + limb] = _vessel_ml_s(me, params, root)
        me.fright = 1.0
    update_bleeding(me, params, 0.0)
    update_strength(me, params)
    log.step = step
    log_event(log, SEVERED, root, WOUND, source)


@entry
def tie_tourniquet(characters: Characters, species: SpeciesRows, slot: int, limb: int, on: int) -> None:
    me = characters[slot]
    me.tourniquet[limb] = on
    update_bleeding(me, species[me.species], 0.0)


@entry
def transfuse(characters: Characters, species: SpeciesRows, slot: int, ml: float) -> None:
    me = characters[slot]
    params = species[me.species]
    if _is_changing(me):
        set_blood(me, params, me.blood + ml / full_volume_ml(me, params))


@entry
def inject(characters: Characters, slot: int, painkiller: float, adrenaline: float) -> None:
    me = characters[slot]
    if _is_changing(me):
        me.analgesia_due = min(me.analgesia_due + painkiller, 1.0)
        me.adrenaline = min(me.adrenaline + adrenaline, 1.0)


@entry
def heal(characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int) -> None:
    me, log = characters[slot], logs[slot]
    if not me.conscious:
        log.step = step
        wake(me, log)
    reset_health(me, species[me.species])
    put_out_flames(me)
    for region in range(REGION_COUNT):  # or hot skin would burn it again
        me.skin_celsius[region], me.sting_ns[region] = species[me.species].skin_rest_celsius, 0.0


@entry
def kill(characters: Characters, species: SpeciesRows, logs: Logs, slot: int, step: int) -> None:
    me, log = characters[slot], logs[slot]
    if me.alive:
        log.step = step
        die(me, species[me.species], log, KILLED)


@kernel
def _is_changing(me: CharacterRow) -> bool:
    return bool(me.alive and not me.frozen)


@kernel
def _vessel_ml_s(me: CharacterRow, params: SpeciesRow, region: int) -> float:
    return params.vessel_ml_s[region] * me.mass_kg / REFERENCE_MASS_KG  # type: ignore[no-any-return]
