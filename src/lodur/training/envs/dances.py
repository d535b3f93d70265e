"""Makes up clips of dancing, gesturing and stooping on the spot, which motion capture of locomotion lacks."""

import numpy as np

from lodur.body import Rig
from lodur.core.model.anatomy import (
    ANKLE_HEIGHT_M,
    HIGHEST_RAD,
    HIP_HEIGHT_M,
    LEG_L,
    LIMB_MUSCLE,
    LIMB_SIDE,
    LOWEST_RAD,
    MUSCLES,
)
from lodur.motion.clip import FRAME_RATE, Clip
from lodur.motion.feet import Foot
from lodur.motion.filters import smoothed
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.legs import LEGS, hips_within_reach, leg_angles
from lodur.motion.limbs import Limb
from lodur.motion.rotations import FORWARD, LEFT, UP, Floats, axis_rotations, quaternions_of, rotated
from lodur.training.envs.env import STAND_RAD

FRAMES = 7 * FRAME_RATE
PENDULUM_S = 0.31  # the time constant of a standing body as an inverted pendulum
_TIMES = np.arange(FRAMES) / FRAME_RATE
_UPPER_BODY = MUSCLES[: LIMB_MUSCLE[LEG_L]]
_STOOP_DEGREES = {"waist_bend": 40, "chest_bend": 25, "neck_bend": -25, "shoulder_flex_l": 80, "shoulder_flex_r": 80}


def dance(seed: int) -> Clip:
    """The feet step to a beat, the upper body moves at random, and the hips keep the whole in balance."""
    random = np.random.default_rng(seed)
    beat_hz, stoops = random.uniform(1.0, 2.4), random.random() < 0.3
    stoop = _key_poses(random, 1, random.uniform(1.0, 2.0), 14.0).clip(0.0, 0.7)[:, 0] / 0.7 * stoops
    feet, heading, pressure = _footwork(random, beat_hz, 0.0 if stoops else random.choice([0.0, 0.5, 0.9, 1.0]))
    sway = _swings(random, 4, beat_hz) * random.random() * (1.0 - stoop[:, None])
    pelvis = axis_rotations(UP, heading + 0.4 * sway[:, 0])
    pelvis = pelvis @ axis_rotations(LEFT, 0.12 * sway[:, 1] + stoop * random.uniform(0.55, 0.8))
    pelvis = pelvis @ axis_rotations(FORWARD, 0.14 * sway[:, 2])
    upper = _upper_body(random, beat_hz, stoop)

    lags = np.arange(-FRAMES, FRAMES + 1) / FRAME_RATE
    weights = np.exp(-np.abs(lags) / PENDULUM_S)
    padded = np.pad(pressure, ((FRAMES, FRAMES), (0, 0)), "edge")
    centre = np.column_stack([np.convolve(padded[:, axis], weights / weights.sum(), "valid") for axis in range(2)])
    sunk_m = random.uniform(0.01, 0.07) * (1.0 + sway[:, 3]) + stoop * random.uniform(0.1, 0.24)
    hips, knee = np.column_stack([centre, HIP_HEIGHT_M - sunk_m]), np.full(FRAMES, 0.3)
    for _ in range(4):
        reaching = hips_within_reach(feet, [knee, knee], hips, pelvis)
        legs = [
            leg_angles(leg, Limb(UP, UP, foot.rotation[..., 1], LEFT), knee, foot, reaching, pelvis)
            for leg, foot in zip(LEGS, feet, strict=True)
        ]
        angles = np.hstack([upper, *legs])
        hips[:, :2] += centre - _centre_of_mass(angles, reaching, pelvis)[:, :2]
    return Clip(angles, reaching, quaternions_of(pelvis))


def _footwork(random: np.random.Generator, beat_hz: float, step_chance: float) -> tuple[list[Foot], Floats, Floats]:
    """The feet, the way that they face, and the centre of pressure. A beat may hold a step or a kick."""
    half_width_m, stagger_m, splay = random.uniform(0.1, 0.24), random.uniform(-0.15, 0.15), random.uniform(0.0, 0.3)
    home, beat = np.zeros(3), round(FRAME_RATE / beat_hz)  # x, y and the heading of the stance's middle

    def foothold(side: int) -> Floats:
        offset = LIMB_SIDE[side] * np.array([stagger_m, half_width_m, 0.0]) + random.normal(0.0, (0.06, 0.02, 0.0))
        return np.asarray(home + rotated(axis_rotations(UP, home[2]), offset) + LIMB_SIDE[side] * splay * UP)

    places, lifts = np.repeat([[foothold(0)], [foothold(1)]], FRAMES, axis=1), np.zeros((2, FRAMES, 3))
    on_left, side, reach = np.full(FRAMES, 0.5), int(random.integers(2)), random.random()
    for start in range(beat, FRAMES - beat, beat):
        side = 1 - side
        if random.random() >= step_chance:
            on_left[start : start + beat] = 0.5 + reach * random.uniform(0.0, 0.45) * LIMB_SIDE[side]
            continue
        # The stance moves toward the stepping foot, so that the legs never cross.
        stride = reach * random.uniform((-0.25, 0.0, -0.1), (0.25, 0.2, 0.6)) * (1, LIMB_SIDE[side], LIMB_SIDE[side])
        home += rotated(axis_rotations(UP, home[2]), stride)
        swing = slice(start, start + min(round(0.75 * beat), 32))
        share = (1.0 - np.cos(np.linspace(0.0, np.pi, swing.stop - start)))[:, None] / 2
        was, goal = places[side, start].copy(), foothold(side)
        places[side, start:] = goal
        places[side, swing] = was + share * (goal - was)
        kick = random.uniform((-0.15, 0.0, 0.08), (0.35, 0.2, 0.3)) * (1, LIMB_SIDE[side], 1) * min(beat / 40, 1.0)
        peak = kick if random.random() < 0.25 else random.uniform(0.04, 0.1) * UP
        lifts[side, swing] = 4.0 * share * (1.0 - share) * rotated(axis_rotations(UP, home[2]), peak)
        on_left[swing] = float(side)
    feet = [
        Foot(place * (1 - UP) + ANKLE_HEIGHT_M * UP + lift, axis_rotations(UP, place[:, 2]), lift[:, 2] <= 0.0)
        for place, lift in zip(places, lifts, strict=True)
    ]
    left, right = (foot.ankle + 0.04 * foot.rotation[..., 0] for foot in feet)
    return feet, smoothed(places[..., 2].mean(axis=0), 6), (right + on_left[:, None] * (left - right))[:, :2]


def _upper_body(random: np.random.Generator, beat_hz: float, stoop: Floats) -> Floats:
    count = len(_UPPER_BODY)
    moves = random.random() * _key_poses(random, count, random.uniform(0.4, 1.5), random.uniform(4.0, 12.0))
    moves += random.uniform(0.0, 0.5) * _swings(random, count, beat_hz)
    moves[:, : MUSCLES.index("chest_twist")] *= 0.7 * (1.0 - stoop[:, None])
    rest = STAND_RAD[:count] + np.outer(stoop, np.radians([_STOOP_DEGREES.get(name, 0) for name in _UPPER_BODY]))
    room = np.where(moves > 0.0, HIGHEST_RAD[:count] - rest, rest - LOWEST_RAD[:count])
    return np.asarray(rest + 0.8 * room * moves.clip(-1.0, 1.0))


def _key_poses(random: np.random.Generator, count: int, held_s: float, easing_frames: float) -> Floats:
    """Curves that ease from one random value in -1..1 to the next."""
    keys = (_TIMES / held_s).astype(int)
    return smoothed(random.uniform(-1.0, 1.0, (keys[-1] + 1, count))[keys], easing_frames)


def _swings(random: np.random.Generator, count: int, beat_hz: float) -> Floats:
    """Sine waves at a half or a quarter of the beat's rate, or smaller ones at the full rate."""
    share = random.choice([0.25, 0.5, 1.0], count)
    waves = np.sin(2 * np.pi * (np.outer(_TIMES, share * beat_hz) + random.random(count)))
    return np.asarray(waves * random.random(count) * np.minimum(0.9 / (share * beat_hz), 1.0))


def _centre_of_mass(angles: Floats, hips: Floats, pelvis: Floats) -> Floats:
    (origins, rotations), segments = forward_kinematics(angles, hips, pelvis), Rig().segments
    centres = origins + rotated(rotations, np.array([segment.centre_of_mass for segment in segments], float))
    return np.asarray(np.average(centres, axis=1, weights=[segment.mass_kg for segment in segments]))
