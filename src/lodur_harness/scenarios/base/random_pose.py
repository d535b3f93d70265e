"""Starts a puppet in a random fallen pose."""

import mujoco
import numpy as np

import lodur
from lodur_harness.scenarios.base.staged import StagedRun

SETTLING_S = 1.5


def drop_at_random(run: StagedRun, lying: lodur.Character) -> None:
    """Gives a lying puppet a random heading, roll and joint angles, above the ground. Call it in `set_up`."""
    rng = np.random.default_rng(run.seed)
    model = run.stage.model
    data = run.stage.data
    root = data.joint(model.body_jntadr[run.host.body(lying, "pelvis").id])
    root.qpos[2] += 0.35
    angles = [rng.uniform(-np.pi, np.pi), np.pi / 2, rng.uniform(-np.pi, np.pi)]
    mujoco.mju_euler2Quat(root.qpos[3:], angles, "zyz")
    for joint in range(root.id + 1, root.id + 1 + len(lodur.MUSCLES)):
        data.joint(joint).qpos[0] = 0.6 * rng.uniform(*model.jnt_range[joint])


def settle(run: StagedRun, lying: lodur.Character) -> None:
    """Lets the body come to rest before the run starts, so that the drop cannot stun the puppet."""
    run.host.settle(round(SETTLING_S / run.stage.model.opt.timestep))
    # Report the new pose, or the core would take the change for speed and start to fall.
    parts = [run.host.body(lying, region) for region in lodur.REGIONS]
    pose = [[part.xpos for part in parts]], [[part.xquat for part in parts]]
    run.crowd.report_poses([lying.slot], *pose, [[0.0] * len(lodur.MUSCLES)])
