"""Walking, limping and hopping as joint targets. They say where to go; keeping its balance is the body's job.

The shipped policies were trained on these curves, so they are constants and not species parameters.
"""

from math import cos, radians, sin, sqrt, tau

import numpy as np

from lodur.core.maths.vectors import Vector, approach, clamp, ramp, smooth
from lodur.core.model.anatomy import (
    ANKLE_FLEX,
    ANKLE_ROLL,
    CHEST_LEAN,
    CHEST_TWIST,
    FLEX,
    HINGE,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_SIDE,
    NECK_TWIST,
    OUT,
    TWIST,
    WAIST_BEND,
    WAIST_LEAN,
)
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow
from lodur.jit import Array, kernel

STATE = [
    ("gait_phase", "f8"),  # in cycles; the left heel strikes at 0
    ("stepping", "f8"),  # 0 standing .. 1 taking steps
    ("pace", "f8", (3,)),  # ahead and to the left in m/s for the reference body, and the turn in rad/s
    ("limp", "f8"),  # up to 1 to spare the left leg, down to -1 to spare the right
]
FASTEST, FASTEST_BACK, FASTEST_ASIDE, FASTEST_TURN, FASTEST_HOP = 1.8, 0.8, 0.4, 1.6, 0.8
ACCELERATION = (1.5, 1.0, 4.0)  # most change in each part of the pace, per second
STARTING_S = 0.3
AGILITY = 2.0  # how much sooner it starts and brakes, under a stick or at a flight of steps
TURN_LAG_S = 0.4
STANCE_SHARE, MID_SWING = 0.6, 0.8
FULL_STRIDE_M = 1.33
HOP_HZ = 2.1
_SAMPLES = 120


def _cycles(*degrees: list[int]) -> Array:
    """Smooth closed curves through evenly spaced values."""
    curves = np.fft.irfft(np.fft.rfft(np.radians(degrees)), _SAMPLES) * _SAMPLES / len(degrees[0])
    return np.c_[curves, curves[:, 0]]


# Hip, knee and ankle from heel strike, less the standing pose. The walk is after Winter's normal gait.
_WALK = _cycles(
    [21, 19, 11, 1, -8, -16, -17, -2, 16, 24, 23],
    [0, 12, 15, 9, 3, 3, 19, 50, 58, 34, 4],
    [-2, -6, 1, 5, 7, 8, -4, -17, -6, 0, 0],
)
_MARCH = _cycles(
    [3, 3, 2, 2, 2, 2, 3, 14, 27, 28, 14],
    [5, 6, 4, 3, 3, 3, 5, 27, 52, 53, 24],
    [1, 3, 2, 1, 1, 1, 0, 3, 11, 12, 5],
)
_HOP = _cycles([14, 22, 24, 15, 5, 10, 16], [22, 39, 44, 28, 8, 16, 24], [5, 15, 18, 11, -10, -6, 2])


@kernel
def advance_gait(me: CharacterRow, pace: Vector, is_going: bool, is_hopping: bool, is_agile: bool) -> None:
    """Work up to a pace, or slow down and then stand."""
    agility = AGILITY if is_agile and not is_hopping else 1.0
    for part in range(3):
        wanted = pace[part] * smooth(me.stepping) if is_going else 0.0
        is_braking = part == 0 and 0.0 <= wanted < me.pace[0]
        me.pace[part] = approach(me.pace[part], wanted, (agility if is_braking else 1.0) * ACCELERATION[part] * STEP_S)
    if is_going and me.stepping == 0.0:
        me.gait_phase = 0.35 if pace[1] + pace[2] > 0.0 else 0.85  # the foot on the side that it is bound for leads
    is_moving = is_going or abs(me.pace[0]) > 0.15
    me.stepping = approach(me.stepping, 1.0 if is_moving else 0.0, (agility if is_going else 1.0) * STEP_S / STARTING_S)
    # A limp shortens the stance on the hurt leg, and lengthens it on the sound one.
    hurry = 1.0 + 0.4 * me.limp * cos(tau * (me.gait_phase - STANCE_SHARE / 2))
    rate_hz = HOP_HZ if is_hopping else stride_hz(me) * hurry
    me.gait_phase = (me.gait_phase + rate_hz * STEP_S / sqrt(me.size)) % 1.0


@kernel
def steered_pace(ahead: float, aside: float, turn_rad: float, top_speed: float) -> Vector:
    """The nearest that the gait comes to a velocity in the heading's frame, while it turns through an angle."""
    most_ahead = top_speed if ahead > 0.0 else min(top_speed, FASTEST_BACK)
    excess = max(sqrt((ahead / most_ahead) ** 2 + (aside / min(top_speed, FASTEST_ASIDE)) ** 2), 1.0)
    # A quick turn while it steps aside or back would cross its legs.
    crossing = ramp(max(abs(aside), -ahead) / excess, 0.1, FASTEST_ASIDE)
    fastest_turn = FASTEST_TURN / max(ahead / excess, 1.0) * (1.0 - 0.65 * crossing)
    return ahead / excess, aside / excess, clamp(turn_rad / TURN_LAG_S, -fastest_turn, fastest_turn)


@kernel
def velocity_heading(me: CharacterRow) -> Vector:
    """The pace for this body: it is that of the reference body, and speeds under gravity go as the root of size."""
    root_size = sqrt(me.size)
    return me.pace[0] * root_size, me.pace[1] * root_size, me.pace[2]


@kernel
def add_walk(me: CharacterRow, pose_rad: Array) -> None:
    weight, cycle_s = smooth(me.stepping), 1.0 / stride_hz(me)
    stride = me.pace[0] * cycle_s / FULL_STRIDE_M
    for side in range(2):
        first, outward = LIMB_MUSCLE[LEG_L + side], LIMB_SIDE[side]
        phase, hurt = (me.gait_phase + 0.5 * side) % 1.0, max(me.limp * outward, 0.0)
        # Walking backward is very nearly walking forward played in reverse.
        march, walk = _sample(_MARCH, phase), _sample(_WALK, phase if stride > 0.0 else (2 * MID_SWING - phase) % 1.0)
        bend = min(abs(stride), 1.0)
        pose_rad[first + FLEX] += weight * (march[0] * (1.0 - bend) + walk[0] * abs(stride))
        pose_rad[first + HINGE] += weight * (march[1] + bend * (walk[1] - march[1])) * (1.0 - 0.25 * hurt)
        pose_rad[first + ANKLE_FLEX] += weight * (march[2] + bend * (walk[2] - march[2])) * (1.0 - 0.5 * hurt)
        lead_s = _lead(phase, STANCE_SHARE) * cycle_s
        out = outward * me.pace[1] * lead_s / 0.86 + 0.2 * abs(me.pace[1]) - radians(2.5 + 1.5 * bend)
        pose_rad[first + OUT] += weight * out
        pose_rad[first + ANKLE_ROLL] += weight * out
        pose_rad[first + TWIST] -= weight * outward * me.pace[2] * lead_s * sqrt(me.size)

        swing = -cos(tau * (phase + 0.03)) * stride
        pose_rad[LIMB_MUSCLE[side] + FLEX] += weight * radians(17.0 * swing - 3.0 * bend)
        pose_rad[LIMB_MUSCLE[side] + HINGE] += weight * radians(6.0 + 8.0 * stride * stride + 9.0 * swing)
    twist = weight * radians(6.0) * stride * cos(tau * me.gait_phase)
    pose_rad[CHEST_TWIST] += twist
    pose_rad[NECK_TWIST] -= 0.5 * twist
    # Leaning over a hurt leg takes load off its hip.
    lurch = weight * radians(4.5) * (me.limp + abs(me.limp) * cos(tau * (me.gait_phase - STANCE_SHARE / 2)))
    pose_rad[WAIST_LEAN] += lurch
    pose_rad[CHEST_LEAN] += 0.6 * lurch
    pose_rad[WAIST_BEND] += weight * radians(2.5 * stride + 6.0 * abs(me.limp))


@kernel
def add_hop(me: CharacterRow, pose_rad: Array) -> None:
    """Both legs get the same targets, so that it does not matter which is left."""
    weight, (hip, knee, ankle) = smooth(me.stepping), _sample(_HOP, me.gait_phase)
    lead_s = _lead(me.gait_phase, 0.65) / HOP_HZ
    for side in range(2):
        first, outward = LIMB_MUSCLE[LEG_L + side], LIMB_SIDE[side]
        swing, out = me.pace[0] * lead_s / 0.8, outward * me.pace[1] * lead_s / 0.8 - radians(8.0)
        pose_rad[first + FLEX] += weight * hip + swing
        pose_rad[first + HINGE] += weight * knee
        pose_rad[first + ANKLE_FLEX] += weight * ankle - swing
        pose_rad[first + OUT] += out
        pose_rad[first + ANKLE_ROLL] += out
        pose_rad[first + TWIST] -= outward * me.pace[2] * lead_s
        pose_rad[LIMB_MUSCLE[side] + OUT] += radians(14.0 + 12.0 * weight)
        pose_rad[LIMB_MUSCLE[side] + FLEX] += weight * radians(10.0 - 12.0 * sin(tau * me.gait_phase))
        pose_rad[LIMB_MUSCLE[side] + HINGE] += weight * radians(35.0)


@kernel
def stride_hz(me: CharacterRow) -> float:
    return 0.9 + 0.05 * float(me.pace[0]) ** 2


@kernel
def _lead(phase: float, stance: float) -> float:
    """How far a foot is ahead of its hip, in cycles of travel: it falls back in stance, and catches up in swing."""
    return stance / 2 - phase if phase < stance else stance * (smooth((phase - stance) / (1.0 - stance)) - 0.5)


@kernel
def _sample(curves: Array, phase: float) -> Vector:
    place = clamp(phase, 0.0, 0.999999) * _SAMPLES
    index = int(place)
    late, early = place - index, 1.0 - place + index
    return (
        early * curves[0, index] + late * curves[0, index + 1],
        early * curves[1, index] + late * curves[1, index + 1],
        early * curves[2, index] + late * curves[2, index + 1],
    )
