"""Known motions of the rig, and MuJoCo's view of any clip."""

from functools import cache
from typing import NamedTuple

import mujoco
import numpy as np

from lodur import MUSCLES, REGIONS
from lodur.body import Rig
from lodur.core.anatomy import ANKLE_HEIGHT_M, HIP_HEIGHT_M, SHIN_M, THIGH_M
from lodur.motion import Clip
from lodur.mujoco.mannequin import pattern


class Seen(NamedTuple):
    origins: np.ndarray  # (n, 16, 3)
    rotations: np.ndarray  # (n, 16, 3, 3)
    soles: np.ndarray  # (n, 2, 4, 3), the corners
    deepest_m: float  # of any contact of the body with itself


def seen(clip):
    model = pattern(Rig(), False)
    data = mujoco.MjData(model)
    hinges = [model.joint(name).qposadr[0] for name in MUSCLES]
    bodies = [model.body(name).id for name in REGIONS]
    origins, rotations, deepest = [], [], 0.0
    for data.qpos[hinges], data.qpos[:3], data.qpos[3:7] in zip(
        clip.angles, clip.root_position, clip.root_rotation, strict=True
    ):
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        origins.append(data.xpos[bodies])
        rotations.append(data.xmat[bodies].reshape(-1, 3, 3))
        deepest = max(deepest, -data.contact.dist.min(initial=0))
    origins, rotations = np.array(origins), np.array(rotations)
    foot, feet = model.geom("foot_l"), [REGIONS.index("foot_l"), REGIONS.index("foot_r")]
    corners = foot.pos + foot.size * [(x, y, -1) for x in (-1, 1) for y in (-1, 1)]
    soles = origins[:, feet, None] + np.einsum("nfij,cj->nfci", rotations[:, feet], corners)
    return Seen(origins, rotations, soles, deepest)


def slip_m_s(soles):
    """The mean speed of the corners that are on the floor."""
    down = soles[..., 2] < 0.002
    return 60 * np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=-1)[down[1:] & down[:-1]].mean()


def degrees(clip, *muscles):
    return np.degrees(clip.angles[:, [MUSCLES.index(muscle) for muscle in muscles]])


def clip_of(frames, root_position=(0, 0, HIP_HEIGHT_M), root_rotation=(1, 0, 0, 0), **muscle_degrees):
    """A name without a side sets both."""
    angles = np.zeros((frames, len(MUSCLES)))
    for name, value in muscle_degrees.items():
        for muscle in [name] if name in MUSCLES else [f"{name}_l", f"{name}_r"]:
            angles[:, MUSCLES.index(muscle)] = np.radians(value)
    return Clip(angles, np.broadcast_to(root_position, (frames, 3)), np.broadcast_to(root_rotation, (frames, 4)))


@cache
def exercise():
    """Stands, then lifts its right leg and moves every joint above the hips, differently on each side."""
    time = np.arange(121) / 60
    rise = np.sin(np.pi * np.clip((time - 0.5) / 1.5, 0, 1)) ** 2
    sway = rise * np.sin(2 * np.pi * (time - 0.5) / 1.5)
    return clip_of(
        len(time),
        **{"waist_bend": 11.6 * sway, "chest_bend": 8.4 * sway, "waist_lean": 7 * sway, "chest_lean": 5 * sway},
        **{"chest_twist": -25 * sway, "neck_twist": 40 * sway, "neck_bend": -20 * sway, "neck_lean": 15 * sway},
        **{"shoulder_flex_l": 130 * rise, "shoulder_out_l": 15 + 20 * rise, "shoulder_twist_l": 30 * sway},
        **{"shoulder_flex_r": -30 * rise, "shoulder_out_r": 15 + 45 * rise, "shoulder_twist_r": -50 * rise},
        **{"elbow_l": 5 + 70 * rise, "elbow_r": 90 - 90 * rise, "wrist_twist_l": 40 * rise, "wrist_flex_r": 30 * rise},
        **{"hip_flex_r": 70 * rise, "hip_out_r": 20 * rise, "knee_r": 90 * rise, "ankle_flex_r": 10 * rise},
    )


@cache
def walk(speed=0.6, feet_apart=0.18, on_the_spot=False, arms_out=15):
    """Flat-footed steps of half a second."""
    time, height = np.arange(121) / 60, 0.885
    muscles = {"shoulder_out": arms_out, "elbow": 20}
    for side, lag in (("l", 0.3), ("r", 0.8)):
        phase = (time + lag) % 1
        swing = np.clip((phase - 0.6) / 0.4, 0, 1)
        ahead = speed * (0.3 - phase + swing * swing * (3 - 2 * swing))
        inward, below = 0.09 - feet_apart / 2, height - ANKLE_HEIGHT_M - 0.05 * np.sin(np.pi * swing) ** 2
        knee = np.arccos((ahead**2 + below**2 + inward**2 - THIGH_M**2 - SHIN_M**2) / (2 * THIGH_M * SHIN_M))
        hip = np.arctan2(ahead, below) + np.arctan2(SHIN_M * np.sin(knee), THIGH_M + SHIN_M * np.cos(knee))
        out = -np.arctan2(inward, below)
        leg = {"hip_flex": hip, "hip_out": out, "knee": knee, "ankle_flex": knee - hip, "ankle_roll": out}
        muscles |= {f"{name}_{side}": np.degrees(angle) for name, angle in leg.items()}
    return clip_of(len(time), np.outer(time, (0 if on_the_spot else speed, 0, 0)) + np.array([0, 0, height]), **muscles)
