"""Life when nothing happens: a character that stands at ease breathes, shifts its weight and looks about."""

from math import floor, sin, tau

from lodur.core.behaviour.postures import add_pose
from lodur.core.maths.vectors import approach, clamp, length, load, smooth
from lodur.core.model.anatomy import MIRROR_OF, MIRROR_SIGN, MUSCLE_COUNT
from lodur.core.model.behaviours import STAND
from lodur.core.model.clock import STEP_S
from lodur.core.model.parameters import Parameter, pose
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

STATE = [("idle_s", "f8"), ("idling", "f8")]  # the second is 0..1
PARAMETERS = [
    Parameter("restlessness", 1.0, 0, 2, "How far it shifts its weight and looks about as it stands"),
    Parameter("idle_after_s", 3.5, 0, 3600, "Time for which it stands still first"),
    pose("inhaled_rad", "Added with its lungs full", chest_bend=-1.3, neck_bend=0.8, shoulder_out=1.3),
    pose(
        "shift_rad", "Added with its weight on its left leg",
        waist_lean=3, chest_lean=1, hip_flex_r=2, knee_r=4, ankle_flex_r=2,
    ),
]  # fmt: skip
ONSET_S, SHIFT_HZ, GLANCE_S = 1.0, 0.07, 3.2
MOVING_FLOOR_SPEED = 0.1  # on such a floor it needs both feet planted
WIDEST_GLANCE_RAD, LOWEST_GLANCE_RAD = 0.8, 0.25


@kernel
def advance_idling(me: CharacterRow, params: SpeciesRow) -> None:
    is_at_ease = me.chosen == STAND and me.has_body and not me.frozen and me.crouch == 0.0
    is_at_ease = is_at_ease and length(load(me.ground_velocity_world)) < MOVING_FLOOR_SPEED
    me.idle_s = me.idle_s + STEP_S if is_at_ease else 0.0
    me.idling = approach(me.idling, 1.0 if me.idle_s > params.idle_after_s else 0.0, STEP_S / ONSET_S)


@kernel
def overlay_idling(me: CharacterRow, params: SpeciesRow) -> None:
    weight = smooth(me.idling) * me.weight[STAND]
    add_pose(me.blend_rad, params.inhaled_rad, weight * (1.0 + 3.0 * me.breathlessness) * sin(tau * me.breath_phase))
    # The wave is clipped, so that it rests on each leg for a while.
    on_left = clamp(2.5 * sin(tau * (SHIFT_HZ * (0.7 + 0.6 * me.quirks[0]) * me.age_s + me.quirks[2])), -1.0, 1.0)
    share = weight * params.restlessness * smooth(abs(on_left))
    for muscle in range(MUSCLE_COUNT):
        shift_rad = (
            params.shift_rad[muscle] if on_left > 0.0 else MIRROR_SIGN[muscle] * params.shift_rad[MIRROR_OF[muscle]]
        )
        me.blend_rad[muscle] += share * shift_rad


@kernel
def idle_glance(me: CharacterRow, params: SpeciesRow) -> tuple[float, float]:
    """The yaw and the pitch of its gaze, which jump from one place to another."""
    count = floor(me.age_s / (GLANCE_S * (0.7 + 0.6 * me.quirks[1])) + me.quirks[0])
    yaw, pitch = sin(2.4 * count + tau * me.quirks[3]) ** 3, sin(4.1 * count + tau * me.quirks[2])
    share = smooth(me.idling) * params.restlessness
    return share * WIDEST_GLANCE_RAD * yaw, share * LOWEST_GLANCE_RAD * pitch
