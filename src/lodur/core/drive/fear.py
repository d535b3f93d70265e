"""Fear, a short memory of the places that hurt or frightened a character, and the distress that others can see."""

from lodur.core.maths.frames import centre_world, direction_in_world
from lodur.core.maths.vectors import (
    FORWARD,
    Vector,
    add_scaled,
    ease,
    length,
    load,
    ramp,
    saturate,
    store,
    subtract,
    unit,
)
from lodur.core.model.anatomy import NOWHERE, PELVIS, REGION_COUNT
from lodur.core.model.causes import FIRE, IMPACT
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

MOST_DANGERS = 4
STATE = [
    ("fear", "f8"),  # 0..1
    ("fear_world", "f8", (3,)),  # where it takes the cause to be
    ("has_dangers", "i8"),
    ("dangers", "f8", (MOST_DANGERS, 4)),  # a place in the world, and how vivid its memory is, 0..1
    ("screaming", "f8"),  # 0..1, as others hear it
    ("gore", "f8"),  # 0..1, as others see it
]
PARAMETERS = [
    Parameter("touch_fear", 0.55, 0, 1, "Fear that a full threat to one region brings, where one to all brings 1"),
    Parameter("wound_fear", 0.85, 0, 1, "Fear that the worst cut or shot, or a lost limb, brings"),
    Parameter("fear_contagion", 0.8, 0, 1, "Fear that another's worst screams or wounds bring"),
    Parameter("fear_fade_s", 7.0, 0.1, 3600, "Time constant of calming down"),
    Parameter("fear_lingering", 2.0, 1, 100, "How much longer that takes close to the cause"),
    Parameter("danger_memory_s", 60.0, 0.1, 3600, "Time for which it remembers a place that hurt or frightened it"),
    Parameter("scream_from_pain", 0.55, 0, 1, "Pain at which it starts to scream"),
]
GUESSED_M = 3.0  # to a threat, of which it senses only the direction
CLOSE_M, SAME_PLACE_M, MEMORABLE = 6.0, 0.6, 0.5
FLEEING_SCREAM, HALF_GORY_ML_S = 0.9, 5.0
DEATH_SEEN_S = 5.0


@kernel
def update_fear(me: CharacterRow, params: SpeciesRow) -> None:
    alarm = max(me.threat * (1.0 if me.threat_region == NOWHERE else params.touch_fear), params.wound_fear * me.fright)
    caught = me.witnessed * params.fear_contagion
    if not me.conscious:
        me.fear = 0.0
    elif max(alarm, caught) > me.fear:
        store(me.fear_world, _threat_world(me) if alarm >= caught else load(me.witnessed_world))
        me.fear = max(alarm, caught)
        if me.fear > MEMORABLE and me.threat_region == NOWHERE:
            _remember(me, load(me.fear_world), me.fear)
    elif me.fear > 0.0:
        is_close = me.has_body and length(subtract(load(me.fear_world), load(me.position_world[PELVIS]))) < CLOSE_M
        me.fear = ease(me.fear, 0.0, params.fear_fade_s * (params.fear_lingering if is_close else 1.0))
    if me.sensing_mask and me.has_body:
        _remember_hurts(me, params)
    if me.has_dangers:
        _forget(me, params)
    terror = FLEEING_SCREAM * me.fear * ramp(me.fear, 0.7, 0.9) * (1.0 - me.resolve)
    me.screaming = max(ramp(me.pain, params.scream_from_pain, params.scream_from_pain + 0.2), terror)
    me.gore = 1.0 if me.flame_mask else saturate(me.bleeding_ml_s / HALF_GORY_ML_S) if me.bleeding_mask else 0.0


@kernel
def fade_death(me: CharacterRow) -> None:
    """A death frightens those who see it, and a corpse soon does not."""
    me.gore = max(me.gore - STEP_S / DEATH_SEEN_S, 0.0)


@kernel
def forget_fears(me: CharacterRow) -> None:
    me.fear = me.screaming = me.gore = 0.0
    me.dangers[:] = 0.0
    me.has_dangers = 0


@kernel
def _threat_world(me: CharacterRow) -> Vector:
    """A threat from no direction is taken to be behind."""
    x, y, _ = load(me.threat_toward_world)
    if x * x + y * y < 0.01:
        x, y, _ = direction_in_world(me, PELVIS, FORWARD)
        x, y = -x, -y
    return add_scaled(load(me.position_world[PELVIS]), unit((x, y, 0.0)), GUESSED_M)


@kernel
def _remember_hurts(me: CharacterRow, params: SpeciesRow) -> None:
    """A blow is over, and its own flames go with it, so neither marks a place."""
    for region in range(REGION_COUNT):
        toward_world = load(me.urge_toward_world[region])
        is_hurt = me.urge[region] > params.withdrawal_threshold and me.urge_cause[region] not in (IMPACT, FIRE)
        if is_hurt and length(toward_world) > 0.0:
            _remember(me, add_scaled(centre_world(me, region), toward_world, 0.15), me.urge[region])


@kernel
def _remember(me: CharacterRow, place_world: Vector, vividness: float) -> None:
    chosen = 0
    for index in range(MOST_DANGERS):
        if me.dangers[index, 3] > 0.0 and length(subtract(load(me.dangers[index]), place_world)) < SAME_PLACE_M:
            me.dangers[index, 3] = max(me.dangers[index, 3], vividness)
            return
        if me.dangers[index, 3] < me.dangers[chosen, 3]:
            chosen = index
    store(me.dangers[chosen], place_world)
    me.dangers[chosen, 3], me.has_dangers = vividness, 1


@kernel
def _forget(me: CharacterRow, params: SpeciesRow) -> None:
    me.has_dangers = 0
    for index in range(MOST_DANGERS):
        me.dangers[index, 3] = max(me.dangers[index, 3] - STEP_S / params.danger_memory_s, 0.0)
        me.has_dangers |= me.dangers[index, 3] > 0.0
