"""Known motions of the rig, and MuJoCo's view of any clip."""

from functools import cache
from typing import NamedTuple

import mujoco
import numpy as np

from lodur import MUSCLES, REGIONS
from lodur.body import Rig
from lodur.core.model.anatomy import ANKLE_HEIGHT_M, HIP_HEIGHT_M, SHIN_M, THIGH_M
from lodur.motion import Clip
from lodur.mujoco.mannequin import pattern


class Seen(NamedTuple):
    origins: np.ndarray  # (n, 16, 3)
    rotations: np.ndarray  # (n, 16, 3, 3)
    soles: np.ndarray  # (n, 2, 4, 3), the corners
    lowest: np.ndarray  # (n,), the height of the body's lowest point
    deepest_m: float  # of any contact of the body with itself


@cache
def _model():
    return pattern(Rig(), False)


def _lowest(model, data):
    up, size = np.abs(data.geom_xmat[:, 6:]), model.geom_size
    reaches = {
        mujoco.mjtGeom.mjGEOM_SPHERE: size[:, 0],
        mujoco.mjtGeom.mjGEOM_CAPSULE: size[:, 0] + size[:, 1] * up[:, 2],
        mujoco.mjtGeom.mjGEOM_ELLIPSOID: np.linalg.norm(size * up, axis=1),
        mujoco.mjtGeom.mjGEOM_BOX: (size * up).sum(axis=1),
    }
    return (data.geom_xpos[:, 2] - np.select([model.geom_type == kind for kind in reaches], [*reaches.values()])).min()


def seen(clip):
    model = _model()
    data = mujoco.MjData(model)
    hinges = [model.joint(name).qposadr[0] for name in MUSCLES]
    bodies = [model.body(name).id for name in REGIONS]
    origins, rotations, lowest, deepest = [], [], [], 0.0
    for data.qpos[hinges], data.qpos[:3], data.qpos[3:7] in zip(
        clip.angles, clip.root_position, clip.root_rotation, strict=True
    ):
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        origins.append(data.xpos[bodies])
        rotations.append(data.xmat[bodies].reshape(-1, 3, 3))
        lowest.append(_lowest(model, data))
        deepest = max(deepest, -data.contact.dist.min(initial=0))
    origins, rotations = np.array(origins), np.array(rotations)
    foot, feet = model.geom("foot_l"), [REGIONS.index("foot_l"), REGIONS.index("foot_r")]
    corners = foot.pos + foot.size * [(x, y, -1) for x in (-1, 1) for y in (-1, 1)]
    soles = origins[:, feet, None] + np.einsum("nfij,cj->nfci", rotations[:, feet], corners)
    return Seen(origins, rotations, soles, np.array(lowest), deepest)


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


@cache
def stroll(cycle_s=1.1, seconds=4):
    """A walk that rolls from heel to toe. The degrees are a person's, roughly, at each tenth of the gait cycle."""
    time = np.arange(60 * seconds + 1) / 60
    gait = {
        "hip_flex": (24, 21, 12, 1, -8, -15, -9, 10, 23, 26),
        "knee": (4, 16, 15, 9, 6, 12, 38, 61, 48, 14),
        "ankle_flex": (0, -4, 4, 8, 11, 9, -12, -9, 1, 1),
        "shoulder_flex": (-16, -13, -6, 2, 8, 10, 8, 2, -6, -13),
    }
    muscles = {"shoulder_out": 12, "elbow": 20}
    for name, tenths in gait.items():
        harmonics = np.fft.rfft(tenths)[:5] * (0.1, 0.2, 0.2, 0.2, 0.2)
        for side, lag in (("l", 0.2), ("r", 0.7)):
            muscles[f"{name}_{side}"] = (np.exp(2j * np.pi * np.outer(time / cycle_s + lag, range(5))) @ harmonics).real
    in_place = clip_of(len(time), **muscles)
    corners = seen(in_place).soles.reshape(len(time), 8, 3)
    bearing = np.diff(corners[..., 0], axis=0)[np.arange(len(time) - 1), corners[1:, :, 2].argmin(axis=1)]
    root = np.column_stack([np.cumsum([0, *-bearing]), 0 * time, HIP_HEIGHT_M - corners[..., 2].min(axis=1)])
    return Clip(in_place.angles, root, in_place.root_rotation)


def pitched(degrees_forward):
    return np.cos(np.radians(degrees_forward) / 2), 0, np.sin(np.radians(degrees_forward) / 2), 0


@cache
def off_its_feet():
    """Clips by name in which the body never stands. Those that rest on the floor touch it."""
    time = np.arange(61) / 60
    swing = np.sin(2 * np.pi * time)

    def on_the_floor(pitch, travel=0.0, **muscles):
        clip = clip_of(len(time), np.outer(time, (travel, 0, 0)), pitched(pitch), **{"shoulder_out": 15} | muscles)
        return Clip(clip.angles, clip.root_position - np.outer(seen(clip).lowest, (0, 0, 1)), clip.root_rotation)

    def alternating(**muscles):
        return {
            f"{name}_{side}": middle + sign * reach * swing
            for name, (middle, reach) in muscles.items()
            for side, sign in (("l", 1), ("r", -1))
        }

    crawling = alternating(hip_flex=(80, 10), knee=(88, 10), shoulder_flex=(75, -8))
    climbing = alternating(hip_flex=(50, 25), knee=(65, 30), shoulder_flex=(110, -25), elbow=(50, 25))
    return {
        "supine": on_the_floor(-90, elbow_l=30 + 25 * swing, ankle_flex=-30),
        "prone": on_the_floor(90, knee_l=40 + 30 * swing, ankle_flex=-45, neck_bend=-10),
        "legs in the air": on_the_floor(-90, hip_flex=90, knee=60),
        "sitting": on_the_floor(0, hip_flex=93, knee=0, shoulder_flex=30, elbow=60 + 20 * swing),
        "kneeling": on_the_floor(0, knee=90, ankle_flex=-50, elbow=60 + 20 * swing),
        "crawl": on_the_floor(75, 0.3, ankle_flex=-50, elbow=10, wrist_twist=80, wrist_flex=-70, **crawling),
        "handstand": on_the_floor(180, shoulder_flex=175, elbow=5, wrist_flex=-70, hip_out=15 + 10 * swing, knee=10),
        "climb": clip_of(len(time), np.outer(1 + 0.6 * time, (0, 0, 1)), shoulder_out=15, **climbing),
    }


def reaching_down():
    """On its knees, with hands that would be on the floor if its arms were shorter."""
    return clip_of(
        20, (0, 0, 0.49), pitched(95), hip_flex=95, knee=90, ankle_flex=-50, shoulder_flex=85, shoulder_out=10, elbow=25
    )
