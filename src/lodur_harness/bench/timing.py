"""Time a stage's frames layer by layer, beside bare physics that replays the same controls.

Times are the thread's own, so waiting for a core does not count. Other programs still slow it, by emptying the
caches, but they only ever add. So the same frames are played several times, and each keeps its least time.
"""

from copy import copy
from time import thread_time
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from lodur.mujoco import Stage
from lodur_harness.bench.core import FRAME_S
from lodur_harness.bench.scenes import play

LAYERS = ("sense", "core", "policy", "targets", "physics")
FRAMES_A_TURN = 10  # few enough that both sides meet the same noise
UNCOUNTED = 2  # frames before each turn, in which its side gets the caches back

Controls = list[NDArray[np.float64]]


class Timing(NamedTuple):
    """The seconds that each frame took."""

    layers: NDArray[np.float64]  # a column for each of LAYERS
    bare: NDArray[np.float64]

    @property
    def own(self) -> NDArray[np.float64]:
        """All but the physics."""
        return np.asarray(self.layers[:, :-1].sum(axis=1))

    @property
    def whole(self) -> NDArray[np.float64]:
        return np.asarray(self.layers.sum(axis=1))

    def mean(self, layer: str) -> float:
        return float(self.layers[:, LAYERS.index(layer)].mean())


def time_frames(stage: Stage, frames: int, plays: int) -> Timing:
    start, twin = stage.snapshot(), copy(stage.data)
    turns = [[_record(stage) for _ in range(UNCOUNTED + FRAMES_A_TURN)] for _ in range(frames // FRAMES_A_TURN)]
    times = []
    for _ in range(plays):
        stage.restore(start)
        mujoco.mj_copyData(twin, stage.model, stage.data)
        times.append([np.c_[_play(stage, len(turn)), _replay(stage, twin, turn)][UNCOUNTED:] for turn in turns])
        if not np.array_equal(twin.qpos, stage.data.qpos):
            raise RuntimeError("The bare physics did not repeat the stage's run, so its time is no baseline.")
    least = np.vstack(np.min(times, axis=0))
    return Timing(least[:, :-1], least[:, -1])


def _controls(model: mujoco.MjModel, data: mujoco.MjData) -> Controls:
    """The tables that a tick writes. Muscles set their gains, limits and armatures as well as their targets."""
    gains, biases = model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3]
    return [data.ctrl, gains, biases, model.actuator_forcerange, model.dof_armature, model.tree_sleep_policy]


def _record(stage: Stage) -> Controls:
    play(stage)
    return [table.copy() for table in _controls(stage.model, stage.data)]


def _play(stage: Stage, frames: int) -> NDArray[np.float64]:
    model, data, marks = stage.model, stage.data, []

    def lap(layer: str) -> None:
        marks.append(thread_time())

    lap("start")
    for _ in range(frames):
        stage.tick(FRAME_S, lap)
        mujoco.mj_step(model, data, stage.substeps)
        lap("physics")
    return np.diff(marks).reshape(frames, len(LAYERS))


def _replay(stage: Stage, twin: mujoco.MjData, recorded: list[Controls]) -> list[float]:
    model, tables, times = stage.model, _controls(stage.model, twin), []
    for controls in recorded:
        for table, values in zip(tables, controls, strict=True):
            table[:] = values
        start = thread_time()
        mujoco.mj_step(model, twin, stage.substeps)
        times.append(thread_time() - start)
    return times
