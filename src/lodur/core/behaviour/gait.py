"""Walking, running, limping and hopping as joint targets. They say where to go; keeping its balance is the body's job.

The shipped policies were trained on these curves, so they are constants and not species parameters.
"""

from math import cos, radians, sin, sqrt, tau

import numpy as np

from lodur.core.maths.vectors import ZERO, Vector, add_scaled, approach, at_most, clamp, ramp, scale, smooth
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
    ("running", "f8"),  # 0..1: the weight of the run, which also takes quick steps at any speed and in any direction
    ("climbing", "f8"),  # 0..1: the weight of the climb, over steps and slopes
    ("extra_cadence", "f8"),  # as a share of the usual
    ("cadence_quirk", "f8"),  # likewise, to keep a crowd out of step
    ("speed_trim", "f8"),  # the share that it adds to a running pace, to make up for what the body falls short by
]
FASTEST, FASTEST_BACK, FASTEST_ASIDE, FASTEST_TURN, FASTEST_HOP = 1.8, 0.8, 0.4, 1.6, 0.8
FASTEST_RUN, FASTEST_RUN_BACK, FASTEST_RUN_ASIDE, FASTEST_RUN_TURN = 4.5, 1.2, 1.15, 2.8
RUN_ACCELERATION, RUN_CORNERING, RUN_TURN_ACCELERATION = 3.0, 2.6, 12.0  # in m/s², m/s² and rad/s²
FLIGHT_FROM, FLIGHT_FULL = 1.85, 2.3  # the speeds between which a walk becomes a run
MOST_TRIM, FASTEST_TRIMMED = 0.2, 4.8
GAIT_BLEND_S = 0.12
ACCELERATION = (1.5, 1.0, 4.0)  # most change in each part of the pace, per second
STARTING_S = 0.3
AGILITY = 2.0  # how much sooner it starts and brakes, under a stick or at a flight of steps
TURN_LAG_S, RUN_TURN_LAG_S = 0.4, 0.25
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
# After a jog at 2.7 m/s and a run at 3.6 m/s in the CMU motion capture database, with the thigh from the vertical.
_JOG = _cycles(
    [17, 17, 12, -7, -20, -17, -6, 11, 29, 38, 33, 21],
    [12, 28, 41, 25, 13, 27, 52, 78, 90, 80, 54, 20],
    [3, 11, 17, 10, -14, -14, -8, -6, -3, -2, 3, 3],
)
_RUN = _cycles(
    [26, 23, 12, -8, -25, -28, -15, 4, 28, 43, 43, 33],
    [18, 35, 43, 28, 12, 22, 58, 92, 107, 98, 70, 33],
    [-3, 11, 17, 2, -26, -27, -22, -18, -13, -7, -2, -1],
)
_HOP = _cycles([14, 22, 24, 15, 5, 10, 16], [22, 39, 44, 28, 8, 16, 24], [5, 15, 18, 11, -10, -6, 2])


@kernel
def advance_gait(me: CharacterRow, pace: Vector, is_going: bool, is_hopping: bool, is_agile: bool) -> None:
    """Work up to a pace, or slow down and then stand."""
    agility = AGILITY if is_agile and not is_hopping else 1.0
    leads_left = pace[1] + pace[2] + me.cadence_quirk > 0.0  # the foot on the side that it is bound for leads
    pace = scale(pace, 1.0 if me.running > 0.0 else smooth(me.stepping)) if is_going else ZERO
    if me.running > 0.0:
        _accelerate(me, trimmed(me, pace))
    else:
        for part in range(3):
            is_braking = part == 0 and 0.0 <= pace[0] < me.pace[0]
            most = (agility if is_braking else 1.0) * ACCELERATION[part] * STEP_S
            me.pace[part] = approach(me.pace[part], pace[part], most)
    if is_going and me.stepping == 0.0:
        me.gait_phase = 0.35 if leads_left else 0.85
    is_moving = is_going or abs(me.pace[0]) > 0.15 or me.running * abs(me.pace[1]) > 0.15
    me.stepping = approach(me.stepping, 1.0 if is_moving else 0.0, (agility if is_going else 1.0) * STEP_S / STARTING_S)
    # A limp shortens the stance on the hurt leg, and lengthens it on the sound one. Steps leave less room for it.
    hurry = 1.0 + (0.52 - 0.32 * me.climbing) * me.limp * cos(tau * (me.gait_phase - STANCE_SHARE / 2))
    rate_hz = HOP_HZ if is_hopping else stride_hz(me) * hurry
    me.gait_phase = (me.gait_phase + rate_hz * STEP_S / sqrt(me.size)) % 1.0


@kernel
def trimmed(me: CharacterRow, pace: Vector) -> Vector:
    gain = 1.0 + float(me.speed_trim)
    return min(gain * pace[0], FASTEST_TRIMMED), gain * pace[1], pace[2]


@kernel
def _accelerate(me: CharacterRow, pace: Vector) -> None:
    me.pace[2] = approach(me.pace[2], pace[2], RUN_TURN_ACCELERATION * STEP_S)
    # At a walk its momentum keeps its way in the world as it turns. At a run it corners, and the momentum turns too.
    slip_rad = me.pace[2] * sqrt(me.size) * STEP_S * (1.0 - ramp(me.pace[0], 0.8, 1.8))
    ahead, aside = me.pace[0] + slip_rad * me.pace[1], me.pace[1] - slip_rad * me.pace[0]
    most = RUN_ACCELERATION * STEP_S * (1.0 - 0.45 * ramp(ahead, 1.5, 3.5) * (pace[0] > ahead))
    ahead, aside, _ = add_scaled((ahead, aside, 0.0), at_most((pace[0] - ahead, pace[1] - aside, 0.0), most), 1.0)
    widest = (1.0 + me.speed_trim) * _widest(ahead)
    me.pace[0], me.pace[1] = max(ahead, -(1.0 + me.speed_trim) * FASTEST_RUN_BACK), clamp(aside, -widest, widest)


@kernel
def steered_pace(ahead: float, aside: float, turn_rad: float, top_speed: float) -> Vector:
    """The nearest that a walk comes to a velocity in the heading's frame, while it turns through an angle."""
    excess = _excess(ahead, aside, top_speed, FASTEST_BACK, FASTEST_ASIDE)
    ahead, aside = ahead / excess, aside / excess
    # A quick turn while it steps aside or back would cross its legs.
    crossing = ramp(max(abs(aside), -ahead), 0.1, FASTEST_ASIDE)
    fastest_turn = FASTEST_TURN / max(ahead, 1.0) * (1.0 - 0.65 * crossing)
    share = ramp(cos(turn_rad), 0.0, 0.85)  # it makes most of a wide turn on the spot
    return share * ahead, share * aside, clamp(turn_rad / TURN_LAG_S, -fastest_turn, fastest_turn)


@kernel
def steered_run(
    me: CharacterRow, ahead: float, aside: float, turn_rad: float, top_speed: float, velocity: Vector
) -> Vector:
    """`steered_pace` for the run. It sets off the wanted way at once, and turns as it goes."""
    cosine, sine = cos(turn_rad), sin(turn_rad)
    excess = _excess(ahead, aside, top_speed, FASTEST_RUN_BACK, FASTEST_RUN_ASIDE)
    # In a slight turn, its speed is limited as if it had turned already.
    later_ahead, later_aside = ahead * cosine + aside * sine, aside * cosine - ahead * sine
    later_excess = _excess(later_ahead, later_aside, top_speed, FASTEST_RUN_BACK, FASTEST_RUN_ASIDE)
    excess += ramp(cosine, 0.6, 0.85) * (later_excess - excess)
    # The body lags the pace as it brakes, and braking takes some of the grip that cornering needs.
    speed = sqrt(max(me.pace[0] ** 2 + me.pace[1] ** 2, (velocity[0] ** 2 + velocity[1] ** 2) / me.size, 0.01))
    fastest_turn = min(FASTEST_RUN_TURN, RUN_CORNERING * (0.7 + 0.3 * ramp(cosine, 0.0, 0.85)) / speed) / sqrt(me.size)
    share = (0.45 + 0.55 * ramp(cosine, 0.0, 0.85)) / excess
    aside = clamp(share * aside, -_widest(share * ahead), _widest(share * ahead))
    return share * ahead, aside, clamp(turn_rad / RUN_TURN_LAG_S, -fastest_turn, fastest_turn)


@kernel
def _excess(ahead: float, aside: float, top_speed: float, top_back: float, top_aside: float) -> float:
    """How many times too fast a velocity is for a gait, or 1."""
    most_ahead = top_speed if ahead > 0.0 else min(top_speed, top_back)
    return max(sqrt((ahead / most_ahead) ** 2 + (aside / min(top_speed, top_aside)) ** 2), 1.0)


@kernel
def _widest(ahead: float) -> float:
    """The fastest that it can step aside at this speed."""
    return FASTEST_RUN_ASIDE * (1.0 - 0.7 * ramp(ahead, 1.0, 2.5))


@kernel
def is_beyond_a_walk(me: CharacterRow) -> bool:
    ahead, aside, turn = me.pace[0], abs(me.pace[1]), abs(me.pace[2])
    return bool(not -FASTEST_BACK - 0.05 < ahead < FASTEST + 0.05 or aside > FASTEST_ASIDE + 0.1 or turn > 2.0)


@kernel
def velocity_heading(me: CharacterRow) -> Vector:
    """The pace for this body: it is that of the reference body, and speeds under gravity go as the root of size."""
    root_size = sqrt(me.size)
    return me.pace[0] * root_size, me.pace[1] * root_size, me.pace[2]


@kernel
def add_walk(me: CharacterRow, pose_rad: Array) -> None:
    stepping, cycle_s = smooth(me.stepping), 1.0 / stride_hz(me)
    stride, weight = me.pace[0] * cycle_s / FULL_STRIDE_M, stepping * (1.0 - flight(me))
    if flight(me) > 0.0:
        _add_run(me, pose_rad, stepping - weight)
    for side in range(2):
        first, outward = LIMB_MUSCLE[LEG_L + side], LIMB_SIDE[side]
        phase, hurt = (me.gait_phase + 0.5 * side) % 1.0, max(me.limp * outward, 0.0)
        # Walking backward is very nearly walking forward played in reverse.
        march, walk = _sample(_MARCH, phase), _sample(_WALK, phase if stride > 0.0 else (2 * MID_SWING - phase) % 1.0)
        bend = min(abs(stride), 1.0)
        pose_rad[first + FLEX] += weight * (march[0] * (1.0 - bend) + walk[0] * abs(stride))
        pose_rad[first + HINGE] += weight * (march[1] + bend * (walk[1] - march[1])) * (1.0 - 0.25 * hurt)
        pose_rad[first + ANKLE_FLEX] += weight * (march[2] + bend * (walk[2] - march[2])) * (1.0 - 0.5 * hurt)
        lead_s = _lead(phase, stance_share(me)) * cycle_s
        out = outward * me.pace[1] * lead_s / 0.86 + 0.2 * abs(me.pace[1]) - radians(2.5 + 1.5 * bend)
        pose_rad[first + OUT] += stepping * out
        pose_rad[first + ANKLE_ROLL] += stepping * out
        pose_rad[first + TWIST] -= stepping * outward * me.pace[2] * lead_s * sqrt(me.size)

        swing = -cos(tau * (phase + 0.03)) * stride
        pose_rad[LIMB_MUSCLE[side] + FLEX] += weight * radians(17.0 * swing - 3.0 * bend)
        pose_rad[LIMB_MUSCLE[side] + HINGE] += weight * radians(6.0 + 8.0 * stride * stride + 9.0 * swing)
    twist = weight * radians(6.0) * stride * cos(tau * me.gait_phase)
    pose_rad[CHEST_TWIST] += twist
    pose_rad[NECK_TWIST] -= 0.5 * twist
    pose_rad[WAIST_BEND] += weight * radians(2.5 * stride)
    _lurch(pose_rad, weight * me.limp, cos(tau * (me.gait_phase - STANCE_SHARE / 2)))


@kernel
def add_limp_to_clip(me: CharacterRow, pose_rad: Array, weight: float) -> None:
    """A clip has no gait phase, so the straighter leg is taken to bear the weight."""
    left, right = LIMB_MUSCLE[LEG_L], LIMB_MUSCLE[LEG_L + 1]
    on_left = clamp((pose_rad[right + HINGE] - pose_rad[left + HINGE]) / radians(35.0), -1.0, 1.0)
    _lurch(pose_rad, weight * me.limp, on_left)
    hurt, sound = (left, right) if me.limp > 0.0 else (right, left)
    spared = weight * abs(me.limp)
    pose_rad[hurt + HINGE] -= 0.25 * spared * max(pose_rad[hurt + HINGE] - pose_rad[sound + HINGE], 0.0)
    pose_rad[hurt + ANKLE_FLEX] -= 0.5 * spared * min(pose_rad[hurt + ANKLE_FLEX], 0.0)


@kernel
def _lurch(pose_rad: Array, limp: float, on_left: float) -> None:
    """Leaning over a hurt leg takes load off its hip."""
    lean = radians(4.5) * (limp + abs(limp) * on_left)
    pose_rad[WAIST_LEAN] += lean
    pose_rad[CHEST_LEAN] += 0.6 * lean
    pose_rad[WAIST_BEND] += radians(6.0) * abs(limp)


@kernel
def _add_run(me: CharacterRow, pose_rad: Array, weight: float) -> None:
    haste = clamp((me.pace[0] - 2.5) / 1.5, -0.3, 1.2)  # 0 a jog .. 1 a run
    for side in range(2):
        first, phase = LIMB_MUSCLE[LEG_L + side], (me.gait_phase + 0.5 * side) % 1.0
        hip, knee, ankle = add_scaled(scale(_sample(_JOG, phase), 1.0 - haste), _sample(_RUN, phase), haste)
        pose_rad[first + FLEX] += weight * hip
        pose_rad[first + HINGE] += weight * knee
        pose_rad[first + ANKLE_FLEX] += weight * ankle
        swing = -cos(tau * (phase + 0.14))
        pose_rad[LIMB_MUSCLE[side] + FLEX] += weight * radians((26.0 + 8.0 * haste) * swing - 12.0)
        pose_rad[LIMB_MUSCLE[side] + HINGE] += weight * radians(78.0 + 12.0 * swing)
    twist = weight * radians(10.0) * cos(tau * (me.gait_phase + 0.08))
    pose_rad[CHEST_TWIST] += twist
    pose_rad[NECK_TWIST] -= 0.7 * twist
    pose_rad[WAIST_BEND] += weight * radians(7.0 + 3.0 * haste)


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
    ahead, aside, turn = float(me.pace[0]), float(me.pace[1]), float(me.pace[2])
    walking = (0.9 + 0.05 * ahead**2) * (1.0 + float(me.cadence_quirk))
    if me.running == 0.0:
        return walking
    # Slow steps would be too long at speed.
    extra = me.extra_cadence * (1.0 - ramp(ahead, 0.8, 1.5) if me.extra_cadence < 0.0 else 1.0)
    # Quick, short steps keep the legs from crossing as it dodges and turns.
    dodging = 0.05 + 0.6 * abs(aside) + 0.25 * max(-ahead, 0.0) + 0.13 * abs(turn)
    dodging = min(walking * (1.0 + float(extra)) + dodging, 1.7)
    running = dodging + flight(me) * ((1.12 + 0.09 * ahead) * (1.0 + float(me.cadence_quirk)) - dodging)
    return walking + float(me.running) * (running - walking)


@kernel
def flight(me: CharacterRow) -> float:
    """0 in a walk, and 1 in a run, where both feet leave the ground."""
    return ramp(me.pace[0], FLIGHT_FROM, FLIGHT_FULL)


@kernel
def stance_share(me: CharacterRow) -> float:
    """The share of a stride for which each foot is on the ground."""
    return STANCE_SHARE - flight(me) * (0.21 + 0.06 * ramp(me.pace[0], FLIGHT_FULL, FASTEST_RUN))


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
