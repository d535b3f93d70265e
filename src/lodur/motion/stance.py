"""Fits the performer's steps to the rig, whose ankles are stiffer and whose legs are stouter."""

import numpy as np

from lodur.core.model.anatomy import FOOT_L, FOOT_R, LIMB_SIDE
from lodur.motion.clearance import overlap
from lodur.motion.feet import MOST_SOLE_RISE_M, Foot, feet_of, grounded, pinned, stands
from lodur.motion.kinematics import posed
from lodur.motion.legs import LEGS, hips_over, leg_angles, pushing_off, unbiased_knees, within_reach
from lodur.motion.limbs import limb_of, regions_of
from lodur.motion.performance import Performance
from lodur.motion.rotations import LEFT, UP, Floats, about, dot, frame_of, unit
from lodur.motion.signals import envelope, ramp, smoothed
from lodur.motion.trunk import erectness

_RISING_PASSES = 3
_TILTING_PASSES = 5
_MOST_WIDENING_M = 0.08  # for each foot
_TRUNK_HALF_DEPTH_M = 0.1


def on_its_legs(performance: Performance, upper_body: Floats, pelvis: Floats) -> tuple[Floats, Floats]:
    """Every angle, and where the hips are.

    Each pass solves the legs, then corrects what it sees. Where the legs meet, the feet step wider. Where a trailing
    leg falls short, its heel lifts. Where an ankle runs out of range, the body first crouches less, to keep a flat
    foot flat, and then the foot tilts. A body that never stands keeps its crouch.
    """
    legs = [limb_of(performance, leg, pelvis) for leg in LEGS]
    aims = feet_of(performance, legs)
    ever_stands = stands(performance, legs)
    floor = _floor(performance, aims)
    knees = unbiased_knees(legs, aims, erectness(performance))
    sideways = unit(smoothed(pelvis[..., 1], 10) * (1 - UP))
    widening = np.zeros((len(pelvis), 1))
    for attempt in range(_RISING_PASSES + _TILTING_PASSES):
        feet = [
            pinned(grounded(aim._replace(ankle=aim.ankle + LIMB_SIDE[leg] * widening * sideways), floor))
            for leg, aim in zip(LEGS, aims, strict=True)
        ]
        tall = hips_over(feet, knees, performance.between("thigh"), pelvis, floor)
        hips = within_reach(feet, knees, tall, pelvis)
        lower_body = [leg_angles(*each, hips, pelvis) for each in zip(LEGS, legs, knees, feet, strict=True)]
        angles = np.hstack([upper_body, *lower_body])

        origins, rotations = posed(angles, hips, pelvis)
        depth = overlap(origins, rotations, *map(regions_of, LEGS))
        widening = np.minimum(widening + 0.6 * envelope(depth, 18)[:, None], _MOST_WIDENING_M)
        reached = [rotations[:, FOOT_L], rotations[:, FOOT_R]]
        fits = depth.max() < 0.001 and np.allclose(reached, [aim.rotation for aim in aims], atol=0.02)
        if attempt < _RISING_PASSES:
            lacking = np.maximum(*map(_lacking_flex, aims, reached)) * ever_stands
            heels = [pushing_off(*each, tall, pelvis) for each in zip(LEGS, knees, feet, strict=True)]
            aims = [aim._replace(rotation=aim.rotation @ about(LEFT, up)) for aim, up in zip(aims, heels, strict=True)]
            knees = [knee - np.minimum(2.5 * lacking, 0.18 * knee) for knee in knees]
        elif fits:
            break
        else:
            aims = list(map(_tilted, aims, reached))
    return angles, hips


def _floor(performance: Performance, feet: list[Foot]) -> float:
    """Its height in the file: under the planted feet, or else under whatever is lowest."""
    soles = np.concatenate([foot.sole_height[foot.planted] for foot in feet])
    if len(soles) and np.median(soles) < performance.floor + MOST_SOLE_RISE_M:
        return float(np.median(soles))
    lowest = [*(foot.sole_height for foot in feet), performance.between("thigh")[:, 2] - _TRUNK_HALF_DEPTH_M]
    floor = float(np.percentile(np.min(lowest, axis=0), 10))
    return floor if floor < performance.floor + MOST_SOLE_RISE_M else performance.floor


def _lacking_flex(aim: Foot, reached: Floats) -> Floats:
    """The radians by which an ankle fails to keep a flat foot flat."""
    flat = aim.planted * ramp(aim.rotation[:, 2, 2], np.cos(np.radians(5)), 1)
    return smoothed(flat * np.maximum(dot(reached[..., 2], aim.rotation[..., 0]), 0), 6)


def _tilted(aim: Foot, reached: Floats) -> Foot:
    rotation = aim.rotation + smoothed(reached - aim.rotation, 1.5)
    return aim._replace(rotation=frame_of(rotation[..., 2], aim.rotation[..., 1]))
