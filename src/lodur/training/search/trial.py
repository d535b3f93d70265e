"""Plays one ground motion, open loop, on a puppet with some limbs gone."""

from math import pi
from typing import NamedTuple

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray

from lodur.body import PdRagdoll, Rig
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_COUNT, MUSCLES, REGIONS
from lodur.core.model.motions import COSINE, MEAN, RATE, SINE
from lodur.core.model.targets import SLACK_ANKLE
from lodur.mujoco.mannequin import puppet_spec

Floats = NDArray[np.float64]

LOST_BONES = {"intact": (), "one_arm": ("upper_arm_l",), "one_leg": ("thigh_l",), "no_legs": ("thigh_l", "thigh_r")}
SYMMETRIC_BODIES = ("intact", "no_legs")
FIXED_MUSCLES = ("neck_lean", "neck_twist", "wrist_twist", "ankle_roll")  # no search changes these
TIMESTEP_S = 1 / 150  # between the steps that are used in play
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
    head_force_n: Floats


class Puppet:
    """A puppet on a floor, with a sensor on each region. `spec` is that of the rig, with any other ground added."""

    def __init__(self, body: str, rig: Rig, spec: mujoco.MjSpec) -> None:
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
        spec.body("head").add_site(name="head", size=[rig.height] * 3)  # a touch sensor counts the contacts in a site
        spec.add_sensor(type=sensor.mjSENS_TOUCH, objtype=kind.mjOBJ_SITE, objname="head")
        self.model = model = spec.compile()
        self.data = mujoco.MjData(model)
        self.muscles = np.array([MUSCLES.index(model.actuator(each).name) for each in range(model.nu)])
        self._dofs = model.jnt_dofadr[model.actuator_trnid[:, 0]]
        self._ragdoll = PdRagdoll(1)
        self._ragdoll.fit(0, rig)

    def lay_out(self, conditions: Conditions, at: Vector = ZERO, heading_rad: float = 0.0) -> Floats:
        """Lay the puppet out flat with its hips over `at`, let it settle, and return the physics state."""
        model, data = self.model, self.data
        model.geom("floor").friction[0] = conditions.friction
        strengths = np.array([[SLACK_ANKLE if "ankle_roll" in name else conditions.strength for name in MUSCLES]])
        drives = self._ragdoll.follow(np.zeros((1, MUSCLE_COUNT)), strengths)
        _, stiffness, damping, least, most = (each[0, self.muscles] for each in drives)
        model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3] = stiffness, -np.c_[stiffness, damping]
        model.actuator_forcerange[:] = np.c_[least, most]

        mujoco.mj_resetData(model, data)
        start_rad = _ARMS_BY_ITS_SIDES if conditions.roll_rad else _ARMS_SPREAD
        self._flat_rad = np.array([start_rad.get(MUSCLES[each][:-2], 0.0) for each in self.muscles])
        data.ctrl[:] = data.qpos[self._dofs + 1] = self._flat_rad
        data.qpos[:3] = np.add(at, (0, 0, 0.13 + 0.2 * abs(np.sin(conditions.roll_rad))))
        mujoco.mju_euler2Quat(data.qpos[3:7], [heading_rad, conditions.roll_rad, pi / 2], "zxy")
        mujoco.mj_step(model, data, round(0.25 / TIMESTEP_S))
        return np.concatenate([[0.0], data.qpos, data.qvel])

    def trajectory(self, targets: Floats, states: Floats, readings: Floats) -> Trajectory:
        """Takes a rollout's controls and results, with one row for each physics step."""
        model = self.model
        angles, speeds = states[:, 2 + self._dofs], states[:, 1 + model.nq + self._dofs]
        torques = model.actuator_gainprm[:, 0] * (targets - angles) + model.actuator_biasprm[:, 2] * speeds
        watts = np.abs(torques.clip(*model.actuator_forcerange.T) * speeds).sum(axis=1)
        *centres, chest_front, pelvis_front = readings[:, :-1].reshape(len(readings), -1, 3).swapaxes(0, 1)
        by_region = dict(zip(self._regions, centres, strict=True))
        return Trajectory(by_region, chest_front, pelvis_front, watts, readings[:, -1])


class Trial(Puppet):
    """The reference body on level ground."""

    def __init__(self, body: str) -> None:
        super().__init__(body, Rig(), puppet_spec(Rig(), trimmed=True))

    def set_up(self, conditions: Conditions) -> None:
        self._start, self._phase_rad = self.lay_out(conditions), conditions.phase_rad

    def play(self, motion: Floats, seconds: float) -> Trajectory:
        times = np.arange(round(seconds / TIMESTEP_S))[:, None] * TIMESTEP_S
        targets = targets_at(motion, 2 * pi * motion[RATE] * times + self._phase_rad)[:, self.muscles]
        targets = self._flat_rad + (targets - self._flat_rad) * (times / EASE_IN_S).clip(0, 1)
        (states,), (readings,) = rollout.rollout(self.model, self.data, self._start, targets)
        return self.trajectory(targets, states, readings)


def targets_at(motion: Floats, phase_rad: Floats) -> Floats:
    """The muscles' targets for a column of phases. `motion` may be a stack of motions."""
    mean, cosine, sine = (motion[..., None, term : term + MUSCLE_COUNT] for term in (MEAN, COSINE, SINE))
    return np.asarray((mean + cosine * np.cos(phase_rad) + sine * np.sin(phase_rad)).clip(LOWEST_RAD, HIGHEST_RAD))
