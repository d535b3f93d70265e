"""A start in any fallen pose."""

import mujoco
import numpy as np

import lodur
from lodur_harness.scenarios.base.staged import StagedRun


def drop_at_random(run: StagedRun, lying: lodur.Character) -> None:
    """Before the run starts: any heading, any roll, and every joint somewhere in its range."""
    chance, model, data = np.random.default_rng(run.seed), run.stage.model, run.stage.data
    root = data.joint(model.body_jntadr[run.host.body(lying, "pelvis").id])
    root.qpos[2] += 0.35
    angles = [chance.uniform(-np.pi, np.pi), np.pi / 2, chance.uniform(-np.pi, np.pi)]
    mujoco.mju_euler2Quat(root.qpos[3:], angles, "zyz")
    for joint in range(root.id + 1, root.id + 1 + len(lodur.MUSCLES)):
        data.joint(joint).qpos[0] = 0.6 * chance.uniform(*model.jnt_range[joint])
