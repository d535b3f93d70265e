"""Getting down to the ground on purpose, with the hands out and the head kept off the floor."""

from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.stance import can_stand
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import FORWARD, ramp, smooth
from lodur.core.model.anatomy import CHEST, IS_LIMB, MUSCLE_COUNT, MUSCLE_PART, NECK_LEAN
from lodur.core.model.behaviours import GET_UP, IS_GROUNDED, ROLL_AWAY
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

DROPPING_HASTE = 1.8  # of a character that is on fire


@kernel
def advance_descent(me: CharacterRow, params: SpeciesRow) -> None:
    wants_down = me.upright and (IS_GROUNDED[me.chosen] or not (can_stand(me) or me.chosen == GET_UP))
    if me.descent_s == 0.0 and not (me.has_body and wants_down):
        return
    landed_s = params.stoop_s + params.landing_s
    later_s = me.descent_s + STEP_S * (DROPPING_HASTE if me.chosen == ROLL_AWAY else 1.0)
    me.descent_s = min(later_s, landed_s) if wants_down else later_s
    if me.descent_s > landed_s + params.stretch_s or not me.conscious or is_falling(me):
        me.descent_s = 0.0


@kernel
def is_stooping(me: CharacterRow, params: SpeciesRow) -> bool:
    return bool(0.0 < me.descent_s < params.stoop_s)


@kernel
def overlay_descent(me: CharacterRow, params: SpeciesRow) -> None:
    landed_s = params.stoop_s + params.landing_s
    weight = smooth(ramp(me.descent_s, 0.0, params.stoop_s) - ramp(me.descent_s, landed_s, landed_s + params.stretch_s))
    landing = smooth(ramp(me.descent_s, params.stoop_s, landed_s))
    backward = ramp(direction_in_world(me, CHEST, FORWARD)[2], 0.0, 0.3)
    for muscle in range(MUSCLE_COUNT):
        angle = params.stoop_rad[muscle] + landing * (params.landing_rad[muscle] - params.stoop_rad[muscle])
        if not IS_LIMB[MUSCLE_PART[muscle]] and muscle != NECK_LEAN:
            angle += backward * (params.curl_rad[muscle] - angle)  # falling on its back, it tucks in
        me.blend_rad[muscle] += weight * (angle - me.blend_rad[muscle])
        me.blend_strength[muscle] += weight * (params.descent_strength - me.blend_strength[muscle])
