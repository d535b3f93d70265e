"""Points the head: at a threat, else at the hand's goal, else ahead."""

from math import atan2, sqrt

from lodur.core.behaviour.idle import idle_glance
from lodur.core.maths.frames import centre_world, direction_in_region, direction_in_world
from lodur.core.maths.vectors import FORWARD, ZERO, Vector, add_scaled, dot, ease, length, load, subtract
from lodur.core.model.anatomy import CHEST, CHEST_TWIST, HEAD, IS_ON_LIMB, NECK_BEND, NECK_TWIST, NOWHERE, PELVIS
from lodur.core.model.behaviours import USES_HANDS, WATCHES_THREAT
from lodur.core.model.grips import RISING
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel


@kernel
def turn_gaze(me: CharacterRow, params: SpeciesRow) -> None:
    yaw, pitch = idle_glance(me, params) if me.idling > 0.0 else (0.0, 0.0)
    toward_world = _interest_world(me)
    if dot(toward_world, toward_world) > 0.0:
        x, y, z = direction_in_region(me, PELVIS, toward_world)
        yaw, pitch = atan2(y, x), atan2(-z, sqrt(x * x + y * y))
        # Right behind, the nearer shoulder flips with every sway: keep to the one already chosen.
        if x < 0.0 and abs(y) < -0.5 * x and yaw * me.gaze_yaw_rad < 0.0:
            yaw = -yaw
    me.gaze_yaw_rad = ease(me.gaze_yaw_rad, yaw, params.gaze_lag_s)
    me.gaze_pitch_rad = ease(me.gaze_pitch_rad, pitch, params.gaze_lag_s)


@kernel
def add_gaze(me: CharacterRow, params: SpeciesRow, chest_share: float) -> None:
    me.draft_rad[CHEST_TWIST] += me.gaze_yaw_rad * chest_share
    me.draft_rad[NECK_TWIST] += me.gaze_yaw_rad * (1.0 - chest_share)
    me.draft_rad[NECK_BEND] += me.gaze_pitch_rad * params.gaze_pitch_share


@kernel
def _interest_world(me: CharacterRow) -> Vector:
    if me.attention > 0.0 and WATCHES_THREAT[me.chosen]:
        if me.threat_region != NOWHERE and IS_ON_LIMB[me.threat_region]:
            # A limb is glanced down at: it hangs too close to be faced.
            toward_limb = subtract(centre_world(me, me.threat_region), centre_world(me, HEAD))
            return add_scaled(toward_limb, direction_in_world(me, PELVIS, FORWARD), length(toward_limb))
        return load(me.threat_toward_world)
    if USES_HANDS[me.chosen] and me.intent_region not in (HEAD, CHEST) and me.errand < RISING:
        return subtract(load(me.reach_world), centre_world(me, HEAD))
    return ZERO
