"""Fits the performer's steps to the rig, whose ankles are stiffer and whose legs are stouter."""

import numpy as np

from lodur.core.model.anatomy import FOOT_L, FOOT_R, LIMB_SIDE
from lodur.motion.feet import MOST_SOLE_RISE_M, Foot, feet_of, grounded, pinned, stands
from lodur.motion.filters import smoothed, smoothstep, upper_envelope
from lodur.motion.kinematics import forward_kinematics
from lodur.motion.legs import LEGS, heel_rise, hips_for_knee_bend, hips_within_reach, leg_angles, unbiased_knees
from lodur.motion.limbs import limb_of, regions_of
from lodur.motion.rotations import LEFT, UP, Floats, axis_rotations, dot, frame_of, unit
from lodur.motion.self_collision import overlap
from lodur.motion.source_motion import SourceMotion
from lodur.motion.trunk import uprightness

_RISING_PASSES = 3
_TILTING_PASSES = 5
_MOST_WIDENING_M = 0.08  # for each foot
_TRUNK_HALF_DEPTH_M = 0.1


def solve_lower_body(source: SourceMotion, upper_body: Floats, pelvis: Floats) -> tuple[Floats, Floats]:
    """Solve the legs. Returns every angle of the rig, and the position of its hips.

    Each pass solves the legs, then corrects what it sees. Where the legs meet, the feet step wider. Where a trailing
    leg falls short, its heel lifts. Where an ankle runs out of range, the body first crouches less, to keep a flat
    foot flat, and then the foot tilts. A body that never stands keeps its crouch.
    """
    legs = [limb_of(source, leg, pelvis) for leg in LEGS]
    goals = feet_of(source, legs)
    ever_stands = stands(source, legs)
    floor = _floor(source, goals)
    knees = unbiased_knees(legs, goals, uprightness(source))
    sideways = unit(smoothed(pelvis[..., 1], 10) * (1 - UP))
    widening = np.zeros((len(pelvis), 1))
    for attempt in range(_RISING_PASSES + _TILTING_PASSES):
        feet = [
            pinned(grounded(goal._replace(ankle=goal.ankle + LIMB_SIDE[leg] * widening * sideways), floor))
            for leg, goal in zip(LEGS, goals, strict=True)
        ]
        tall = hips_for_knee_bend(feet, knees, source.between("thigh"), pelvis, floor)
        hips = hips_within_reach(feet, knees, tall, pelvis)
        lower_body = [leg_angles(*each, hips, pelvis) for each in zip(LEGS, legs, knees, feet, strict=True)]
        angles = np.hstack([upper_body, *lower_body])

        origins, rotations = forward_kinematics(angles, hips, pelvis)
        depth = overlap(origins, rotations, *map(regions_of, LEGS))
        widening = np.minimum(widening + 0.6 * upper_envelope(depth, 18)[:, None], _MOST_WIDENING_M)
        reached = [rotations[:, FOOT_L], rotations[:, FOOT_R]]
        fits = depth.max() < 0.001 and np.allclose(reached, [goal.rotation for goal in goals], atol=0.02)
        if attempt < _RISING_PASSES:
            lacking = np.maximum(*map(_lacking_flex, goals, reached)) * ever_stands
            heels = [heel_rise(*each, tall, pelvis) for each in zip(LEGS, knees, feet, strict=True)]
            goals = [
                goal._replace(rotation=goal.rotation @ axis_rotations(LEFT, up))
                for goal, up in zip(goals, heels, strict=True)
            ]
            knees = [knee - np.minimum(2.5 * lacking, 0.18 * knee) for knee in knees]
        elif fits:
            break
        else:
            goals = list(map(_tilted, goals, reached))
    return angles, hips


def _floor(source: SourceMotion, feet: list[Foot]) -> float:
    """The floor's height in the file: under the planted feet, or else under whatever is lowest."""
    soles = np.concatenate([foot.sole_height[foot.planted] for foot in feet])
    if len(soles) and np.median(soles) < source.floor + MOST_SOLE_RISE_M:
        return float(np.median(soles))
    lowest = [*(foot.sole_height for foot in feet), source.between("thigh")[:, 2] - _TRUNK_HALF_DEPTH_M]
    floor = float(np.percentile(np.min(lowest, axis=0), 10))
    return floor if floor < source.floor + MOST_SOLE_RISE_M else source.floor


def _lacking_flex(goal: Foot, reached: Floats) -> Floats:
    """The radians by which an ankle fails to keep a flat foot flat."""
    flat = goal.planted * smoothstep(goal.rotation[:, 2, 2], np.cos(np.radians(5)), 1)
    return smoothed(flat * np.maximum(dot(reached[..., 2], goal.rotation[..., 0]), 0), 6)


def _tilted(goal: Foot, reached: Floats) -> Foot:
    rotation = goal.rotation + smoothed(reached - goal.rotation, 1.5)
    return goal._replace(rotation=frame_of(rotation[..., 2], goal.rotation[..., 1]))
