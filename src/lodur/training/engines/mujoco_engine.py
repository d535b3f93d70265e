"""Steps each world in MuJoCo, as in play. The ground has its slope and its hill, but no bumps."""

from functools import cache
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from lodur.body import Rig
from lodur.core.model.anatomy import REFERENCE_HEIGHT_M, REFERENCE_MASS_KG, REGIONS
from lodur.mujoco.mannequin import puppet_spec
from lodur.training.engines.state import MOST_STEPS

_BOX_DEPTH_M = 0.3  # half of it


class MujocoEngine:
    """Steps `worlds` in place."""

    def __init__(self, worlds: NDArray[Any]) -> None:
        self._worlds = worlds
        self._views = [
            _views(index, each["size"], each["mass_scale"], tuple(each["present"]), each["friction"], each["slope"])
            for index, each in enumerate(worlds)
        ]
        self._terrains: dict[int, tuple[float, ...]] = {}
        for (model, data, *_), world in zip(self._views, worlds, strict=True):
            data.qacc_warmstart[:] = 0.0
            model.opt.gravity[2], model.opt.timestep = -9.81 * (1.0 + world["extra_gravity"]), world["timestep_s"]

    def step(self, steps: int) -> None:
        worlds = self._worlds
        target, stiffness, damping, least, most = np.moveaxis(worlds["drives"], 1, 0)
        given = [worlds[name] for name in ("pose", "speed", "push_n", "left_hand_pull_n", "hand_pull_n")]
        given += target, stiffness, -np.stack([stiffness, damping], -1), np.stack([least, most], -1)
        found = worlds["pose"], worlds["speed"], worlds["touch_n"], worlds["torque_nm"]
        terrains = worlds[["hill_m", "riser_m", "tread_m", "step_count", "is_ramp"]].tolist()
        for index, (model, data, inputs, outputs) in enumerate(self._views):
            for view, values in zip(inputs, given, strict=True):
                view[:] = values[index]
            if self._terrains.get(index) != terrains[index]:
                self._terrains[index] = terrains[index]
                _shape_hill(model, *terrains[index])
            mujoco.mj_step(model, data, steps)
            for view, values in zip(outputs, found, strict=True):
                values[index] = view
        worlds["touch_n"] = np.abs(worlds["touch_n"])


def _shape_hill(model: Any, hill_m: float, riser_m: float, tread_m: float, step_count: float, is_ramp: float) -> None:
    """A box for each step, or one for the top and one for each ramp. The rest lie far below."""
    height, run = riser_m * step_count, tread_m * step_count
    boxes = [(0.0, (step + 1) * riser_m, hill_m - step * tread_m, 0.0) for step in range(int(step_count))]
    if is_ramp and height:
        slant, angle = np.hypot(height, run) / 2, np.arctan2(height, run)
        boxes = [
            (0.0, height, hill_m - run, 0.0),
            *((side * (hill_m - run / 2), height / 2, slant, side * angle) for side in (1, -1)),
        ]
    for index in range(MOST_STEPS):
        x, top, half_length, angle = boxes[index] if index < len(boxes) else (0.0, -50.0, 1.0, 0.0)
        geom, body = model.geom(f"hill {index}"), model.body(f"hill {index}")
        geom.size[0] = half_length
        body.pos[:] = x - _BOX_DEPTH_M * np.sin(angle), 0.0, top - _BOX_DEPTH_M * np.cos(angle)
        body.quat[:] = np.cos(angle / 2), 0.0, np.sin(angle / 2), 0.0


@cache
def _views(
    index: int, size: float, mass_scale: float, present: tuple[float, ...], friction: float, slope: float
) -> tuple[Any, Any, list[Any], list[Any]]:
    spec = puppet_spec(Rig(size * REFERENCE_HEIGHT_M, mass_scale * REFERENCE_MASS_KG), trimmed=False)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.memory = 2**19
    floor = spec.worldbody.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1])
    floor.quat = [1.0, 0.0, -slope / 2, 0.0]
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE  # its bounding boxes would not follow the hill
    for index in range(MOST_STEPS):
        body = spec.worldbody.add_body(name=f"hill {index}", pos=[0, 0, -50])
        body.add_geom(name=body.name, type=mujoco.mjtGeom.mjGEOM_BOX, size=[20, 20, _BOX_DEPTH_M])
    for region in REGIONS:
        spec.add_sensor(
            type=mujoco.mjtSensor.mjSENS_CONTACT, objtype=mujoco.mjtObj.mjOBJ_GEOM, objname=region,
            intprm=[1 << 1, 3, 1],  # the net force
        )  # fmt: skip
    model = spec.compile()
    model.geom_friction[:, 0] = friction
    for region, share in zip(REGIONS, present, strict=True):
        body, geom = model.body(region), model.geom(region)
        body.mass *= share
        body.inertia *= share
        if share < 0.5:
            geom.contype = geom.conaffinity = 0
    data = mujoco.MjData(model)
    inputs = [data.qpos, data.qvel, *(data.body(name).xfrc_applied[:3] for name in ("chest", "hand_l", "hand_r"))]
    inputs += [data.ctrl, model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3], model.actuator_forcerange]
    return model, data, inputs, [data.qpos, data.qvel, data.sensordata[2::3], data.actuator_force]
