"""The level's moving bodies, by names that stay the same when others are added or taken away."""

import mujoco
import numpy as np


def thing_views(level: mujoco.MjModel, data: mujoco.MjData) -> dict[str, list[np.ndarray]]:
    """For each body that has joints or is carried, live views of its positions and then of its speeds."""
    found: dict[str, list[np.ndarray]] = {}
    for body in range(1, level.nbody):
        joints = [data.joint(level.body_jntadr[body] + each) for each in range(level.body_jntnum[body])]
        views = [*(each.qpos for each in joints), *(each.qvel for each in joints)]
        if (mocap := level.body_mocapid[body]) >= 0:
            views = [data.mocap_pos[mocap], data.mocap_quat[mocap]]
        if views:
            name = _name_of(level, body)
            while name in found:
                name += "'"
            found[name] = views
    return found


def _name_of(level: mujoco.MjModel, body: int) -> str:
    """One with no name, and no named geom or joint, is known by where the level starts it."""
    geoms = (level.geom(level.body_geomadr[body] + each).name for each in range(level.body_geomnum[body]))
    joints = (level.joint(level.body_jntadr[body] + each).name for each in range(level.body_jntnum[body]))
    place = " ".join(f"{each:.3f}" for each in level.body_pos[body])
    inside = f" in {_name_of(level, parent)}" if (parent := level.body_parentid[body]) else ""
    return next(filter(None, (level.body(body).name, *geoms, *joints)), f"the body at {place}{inside}")
