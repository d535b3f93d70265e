"""Plays one ground motion, open loop, on a puppet with some limbs gone."""

from math import pi
from typing import NamedTuple

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray

from lodur.body import PdRagdoll, Rig
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_COUNT, MUSCLES, REGIONS
from lodur.core.model.motions import COSINE, MEAN, RATE, SINE
from lodur.mujoco.mannequin import puppet_spec

Floats = NDArray[np.float64]

LOST_BONES = {"intact": (), "one_arm": ("upper_arm_l",), "one_leg": ("thigh_l",), "no_legs": ("thigh_l", "thigh_r")}
TIMESTEP_S = 1 / 150  # coarser than in play, which makes the search quicker and its results no less robust
EASE_IN_S = 0.5
# As a roll and a crawl start in play.
_ARMS_BY_ITS_SIDES = {"ankle_flex": -0.8, "shoulder_out": 0.2}
_ARMS_SPREAD = {
    "ankle_flex": -0.8,
    "shoulder_flex": 1.5,
    "shoulder_out": 1.45,
    "elbow": 0.8,
}


class Conditions(NamedTuple):
    """What is varied from one generation to the next, so that a motion does not overfit."""

    strength: float
    friction: float
    roll_rad: float = 0.0  # at the start: 0 is face down, and positive lifts the left side
    phase_rad: float = 0.0


class Trajectory(NamedTuple):
    """Each array has one row for each physics step."""

    centres: dict[str, Floats]
    chest_front: Floats
    pelvis_front: Floats
    watts: Floats


class Trial:
    def __init__(self, body: str) -> None:
        spec = puppet_spec(Rig(), trimmed=True)
        for bone in LOST_BONES[body]:
            spec.delete(spec.body(bone))
        spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
        spec.option.timestep, spec.option.integrator = TIMESTEP_S, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        self._regions = [region for region in REGIONS if spec.body(region)]
        sensor, kind = mujoco.mjtSensor, mujoco.mjtObj
        for region in self._regions:
            spec.add_sensor(type=sensor.mjSENS_FRAMEPOS, objtype=kind.mjOBJ_GEOM, objname=region)
        for region in ("chest", "pelvis"):
            spec.add_sensor(type=sensor.mjSENS_FRAMEXAXIS, objtype=kind.mjOBJ_XBODY, objname=region)
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        self.muscles = np.array([MUSCLES.index(model.actuator(each).name) for each in range(model.nu)])
        self._dofs = model.jnt_dofadr[model.actuator_trnid[:, 0]]
        self._ragdoll = PdRagdoll(1)
        self._ragdoll.fit(0, Rig())

    def set_up(self, conditions: Conditions) -> None:
        """Lay the puppet out flat, and let it settle."""
        model, data = self.model, self.data
        model.geom("floor").friction[0] = conditions.friction
        drives = self._ragdoll.follow(np.zeros((1, MUSCLE_COUNT)), np.full((1, MUSCLE_COUNT), conditions.strength))
        _, stiffness, damping, least, most = (each[0, self.muscles] for each in drives)
        model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3] = stiffness, -np.c_[stiffness, damping]
        model.actuator_forcerange[:] = np.c_[least, most]

        mujoco.mj_resetData(model, data)
        start_rad = _ARMS_BY_ITS_SIDES if conditions.roll_rad else _ARMS_SPREAD
        self._flat_rad = np.array([start_rad.get(MUSCLES[each][:-2], 0.0) for each in self.muscles])
        data.ctrl[:] = data.qpos[self._dofs + 1] = self._flat_rad
        data.qpos[:3] = 0, 0, 0.13 + 0.2 * abs(np.sin(conditions.roll_rad))
        mujoco.mju_euler2Quat(data.qpos[3:7], [conditions.roll_rad, pi / 2, 0], "xyz")
        mujoco.mj_step(model, data, round(0.25 / TIMESTEP_S))
        self._start = np.concatenate([[0.0], data.qpos, data.qvel])
        self._phase_rad = conditions.phase_rad

    def play(self, motion: Floats, seconds: float) -> Trajectory:
        model = self.model
        times = np.arange(round(seconds / TIMESTEP_S))[:, None] * TIMESTEP_S
        phase = 2 * pi * motion[RATE] * times + self._phase_rad
        targets = motion[MEAN:COSINE] + motion[COSINE:SINE] * np.cos(phase) + motion[SINE:RATE] * np.sin(phase)
        targets = targets.clip(LOWEST_RAD, HIGHEST_RAD)[:, self.muscles]
        targets = self._flat_rad + (targets - self._flat_rad) * (times / EASE_IN_S).clip(0, 1)

        (states,), (readings,) = rollout.rollout(model, self.data, self._start, targets)
        self.poses = states[:, 1 : 1 + model.nq]
        angles, speeds = states[:, 2 + self._dofs], states[:, 1 + model.nq + self._dofs]
        torques = model.actuator_gainprm[:, 0] * (targets - angles) + model.actuator_biasprm[:, 2] * speeds
        watts = np.abs(torques.clip(*model.actuator_forcerange.T) * speeds).sum(axis=1)
        *centres, chest_front, pelvis_front = readings.reshape(len(times), -1, 3).swapaxes(0, 1)
        return Trajectory(dict(zip(self._regions, centres, strict=True)), chest_front, pelvis_front, watts)
