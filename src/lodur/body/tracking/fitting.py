"""The tracker's rules for a new body and for a new frame, which Python and the native library both call."""

from lodur.body.tracking.record import RAGDOLL, TrackedBodies
from lodur.body.tracking.skills import NOT_DUE
from lodur.core.model.anatomy import MUSCLE_COUNT, REFERENCE_HEIGHT_M, REFERENCE_MASS_KG
from lodur.core.model.clock import STEPS_PER_SECOND
from lodur.jit import entry
from lodur.jit.signatures import FloatView2


@entry
def fit_tracked(bodies: TrackedBodies, slot: int, height_m: float, weight_kg: float, limits_nm: FloatView2) -> None:
    """Fill in a record that the caller has zeroed."""
    me = bodies[slot]
    me.size, me.mass_scale = height_m / REFERENCE_HEIGHT_M, weight_kg / REFERENCE_MASS_KG
    me.handedness, me.skill, me.row = 1.0, RAGDOLL, NOT_DUE
    for muscle in range(MUSCLE_COUNT):
        me.limits_nm[muscle, 0], me.limits_nm[muscle, 1] = limits_nm[muscle, 0], limits_nm[muscle, 1]


@entry
def steps_behind(step: int, last_seen_step: int) -> int:
    """How many of the core's steps the tracker must catch up on: a second's worth at most."""
    return min(max(step - last_seen_step, 0), STEPS_PER_SECOND)
