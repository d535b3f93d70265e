"""Getting down to the ground on purpose, with the hands out and the head kept off the floor."""

from lodur.core.behaviour.fall import is_falling
from lodur.core.behaviour.stance import can_stand
from lodur.core.maths.frames import direction_in_world
from lodur.core.maths.vectors import FORWARD, ramp, smooth
from lodur.core.model.anatomy import CHEST, MUSCLE_COUNT, NECK_BEND
from lodur.core.model.behaviours import GET_UP, IS_GROUNDED
from lodur.core.model.clock import STEP_S
from lodur.jit import Record, kernel


@kernel
def advance_descent(me: Record, traits: Record) -> None:
    wants_down = me.upright and (IS_GROUNDED[me.chosen] or not (can_stand(me) or me.chosen == GET_UP))
    if me.descent_s == 0.0 and not (me.has_body and wants_down):
        return
    landed_s = traits.stoop_s + traits.landing_s
    me.descent_s = min(me.descent_s + STEP_S, landed_s) if wants_down else me.descent_s + STEP_S
    if me.descent_s > landed_s + traits.stretch_s or not me.conscious or is_falling(me):
        me.descent_s = 0.0


@kernel
def is_stooping(me: Record, traits: Record) -> bool:
    return bool(0.0 < me.descent_s < traits.stoop_s)


@kernel
def overlay_descent(me: Record, traits: Record) -> None:
    landed_s = traits.stoop_s + traits.landing_s
    weight = smooth(ramp(me.descent_s, 0.0, traits.stoop_s) - ramp(me.descent_s, landed_s, landed_s + traits.stretch_s))
    landing = smooth(ramp(me.descent_s, traits.stoop_s, landed_s))
    backward = ramp(direction_in_world(me, CHEST, FORWARD)[2], 0.0, 0.3)
    for muscle in range(MUSCLE_COUNT):
        angle = traits.stoop_rad[muscle] + landing * (traits.landing_rad[muscle] - traits.stoop_rad[muscle])
        if muscle <= NECK_BEND:
            angle += backward * (traits.curl_rad[muscle] - angle)  # falling on its back, it tucks in
        me.blend_rad[muscle] += weight * (angle - me.blend_rad[muscle])
        me.blend_strength[muscle] += weight * (traits.descent_strength - me.blend_strength[muscle])
