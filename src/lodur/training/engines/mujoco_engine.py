"""Steps each world in MuJoCo, as in play. The ground slopes, but has no bumps."""

from functools import cache
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from lodur.body import Rig
from lodur.core.model.anatomy import REFERENCE_HEIGHT_M, REFERENCE_MASS_KG, REGIONS
from lodur.mujoco.mannequin import puppet_spec
from lodur.training.engines.state import TIMESTEP_S


class MujocoEngine:
    """Steps `worlds` in place."""

    def __init__(self, worlds: NDArray[Any]) -> None:
        self._worlds = worlds
        self._views = [
            _views(index, each["size"], each["mass_scale"], tuple(each["present"]), each["friction"], each["slope"])
            for index, each in enumerate(worlds)
        ]
        for _, data, *_ in self._views:
            data.qacc_warmstart[:] = 0.0

    def step(self, steps: int) -> None:
        worlds = self._worlds
        target, stiffness, damping, least, most = np.moveaxis(worlds["drives"], 1, 0)
        given = worlds["pose"], worlds["speed"], worlds["push_n"], target, stiffness
        given += -np.stack([stiffness, damping], -1), np.stack([least, most], -1)  # type: ignore[assignment]
        found = worlds["pose"], worlds["speed"], worlds["touch_n"], worlds["torque_nm"]
        for index, (model, data, inputs, outputs) in enumerate(self._views):
            for view, values in zip(inputs, given, strict=True):
                view[:] = values[index]
            mujoco.mj_step(model, data, steps)
            for view, values in zip(outputs, found, strict=True):
                values[index] = view


@cache
def _views(
    index: int, size: float, mass_scale: float, present: tuple[float, ...], friction: float, slope: float
) -> tuple[Any, Any, list[Any], list[Any]]:
    spec = puppet_spec(Rig(size * REFERENCE_HEIGHT_M, mass_scale * REFERENCE_MASS_KG), trimmed=False)
    spec.option.timestep, spec.option.integrator = TIMESTEP_S, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.memory = 2**19
    floor = spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], priority=1)
    floor.friction[0], floor.quat = friction, [1.0, 0.0, -slope / 2, 0.0]
    for region in REGIONS:
        spec.add_sensor(
            type=mujoco.mjtSensor.mjSENS_CONTACT, objtype=mujoco.mjtObj.mjOBJ_GEOM, objname="floor",
            reftype=mujoco.mjtObj.mjOBJ_GEOM, refname=region, intprm=[1 << 1, 3, 1],  # the net force
        )  # fmt: skip
    model = spec.compile()
    for region, share in zip(REGIONS, present, strict=True):
        if share < 0.5:
            body, geom = model.body(region), model.geom(region)
            body.mass *= share
            body.inertia *= share
            geom.contype = geom.conaffinity = 0
    data = mujoco.MjData(model)
    inputs = [data.qpos, data.qvel, data.body("chest").xfrc_applied[:3], data.ctrl, model.actuator_gainprm[:, 0]]
    inputs += [model.actuator_biasprm[:, 1:3], model.actuator_forcerange]
    return model, data, inputs, [data.qpos, data.qvel, data.sensordata[2::3], data.actuator_force]
