"""Clothes that catch fire: flames kindle in great heat, spread, and are smothered against the ground or doused."""

from lodur.core.model.anatomy import NOWHERE, PARENT, REGION_COUNT
from lodur.core.model.behaviours import ROLL_AWAY
from lodur.core.model.causes import FIRE
from lodur.core.model.clock import STEP_S
from lodur.core.model.events import FELT
from lodur.core.model.parameters import Parameter, per_region
from lodur.core.model.stimuli import ZERO_CELSIUS_K
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

STATE = [
    ("flame_mask", "i8"),
    ("flames", "f8", (REGION_COUNT,)),  # 0..1
    ("kindling", "f8", (REGION_COUNT,)),  # 1 catches fire
    ("charred", "f8", (REGION_COUNT,)),  # 1 has nothing left to burn
]
PARAMETERS = [
    per_region("flammability", 1.0, 0, 10, "How readily what it wears catches fire", head=0.3, hand=0, foot=0),
    Parameter("ignition_celsius", 450.0, 100, 10_000, "Least heat against a region that kindles it"),
    Parameter("ignition_s", 1.2, 0.02, 600, "Time in that heat until it catches fire"),
    Parameter("flame_spread_s", 2.5, 0.02, 600, "Time for flames to kindle the next region"),
    Parameter("flame_s", 20.0, 0.1, 3600, "Time for a region's flames to burn out"),
    Parameter("smother_s", 0.3, 0.02, 60, "Time against the ground that puts flames out"),
]
FLAME_CELSIUS, DOUSING_CELSIUS, REGROWTH_S = 600.0, 35.0, 4.0
# A body that thrashes on the ground also beats out the flames that it does not lie on, but more slowly.
ROLLING_EFFORT, ROLLING_SLOWNESS = 0.1, 8.0


@kernel
def tend_flames(me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, celsius: float, source: int) -> None:
    """Takes the temperature of what touches the region, which is below absolute zero if nothing does."""
    is_scorched = celsius >= params.ignition_celsius
    if me.flames[region] > 0.0:
        me.charred[region] += me.flames[region] * STEP_S / params.flame_s
        is_pressed = not me.upright and me.supporting_mask & ((1 << region) | (1 << max(PARENT[region], 0)))
        change = -STEP_S / params.smother_s if is_pressed else STEP_S / REGROWTH_S
        if _is_rolling(me) and not is_pressed:
            change = -STEP_S / (ROLLING_SLOWNESS * params.smother_s)
        change = max(change, 0.0) if is_scorched else change
        is_out = me.charred[region] >= 1.0 or me.missing[region] or -ZERO_CELSIUS_K <= celsius < DOUSING_CELSIUS
        me.flames[region] = 0.0 if is_out else min(max(me.flames[region] + change, 0.0), 1.0)
        if me.flames[region] == 0.0:
            me.flame_mask &= ~(1 << region)
        return
    rate = 1.0 / params.ignition_s if is_scorched else _flames_beside(me, region) / params.flame_spread_s
    rate = rate * params.flammability[region] if rate > 0.0 else -1.0 / params.ignition_s
    me.kindling[region] = max(me.kindling[region] + rate * STEP_S, 0.0)
    if me.kindling[region] >= 1.0 and me.charred[region] < 1.0 and not me.missing[region]:
        if me.flame_mask == 0:
            log_event(log, FELT, region, FIRE, source)
        me.flames[region], me.kindling[region] = 1.0, 0.0
        me.flame_mask |= 1 << region


@kernel
def put_out_flames(me: CharacterRow) -> None:
    me.flame_mask = 0
    me.flames[:] = me.kindling[:] = me.charred[:] = 0.0


@kernel
def _is_rolling(me: CharacterRow) -> bool:
    return bool(not me.upright and me.supporting_mask and (me.effort > ROLLING_EFFORT or me.chosen == ROLL_AWAY))


@kernel
def _flames_beside(me: CharacterRow, region: int) -> float:
    if me.flame_mask == 0 or _is_rolling(me):
        return 0.0
    most = 0.0 if PARENT[region] == NOWHERE else float(me.flames[PARENT[region]])
    for other in range(REGION_COUNT):
        if PARENT[other] == region:
            most = max(most, me.flames[other])
    return most
