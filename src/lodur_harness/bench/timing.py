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
PLAYS = 3
FRAMES_A_TURN = 10  # few enough that both sides meet the same noise, and enough that neither pays for the other


class Timing(NamedTuple):
    """In seconds, for each frame."""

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


def time_frames(stage: Stage, frames: int) -> Timing:
    start, twin, plays = stage.snapshot(), copy(stage.data), []
    for _ in range(PLAYS):
        stage.restore(start)
        play(stage)  # the first frame after a restore has nothing to sense
        mujoco.mj_copyData(twin, stage.model, stage.data)
        plays.append(np.vstack([_take_turns(stage, twin) for _ in range(frames // FRAMES_A_TURN)]))
        if not np.array_equal(twin.qpos, stage.data.qpos):
            raise RuntimeError("The bare physics did not repeat the stage's run, so its time is no baseline.")
    least = np.min(plays, axis=0)
    return Timing(least[:, :-1], least[:, -1])


def _take_turns(stage: Stage, twin: mujoco.MjData) -> NDArray[np.float64]:
    model, data = stage.model, stage.data
    # Muscles set their gains and limits as well as their targets, and those are in the model.
    gains, biases = model.actuator_gainprm[:, 0], model.actuator_biasprm[:, 1:3]
    muscles = (gains, biases, model.actuator_forcerange, model.tree_sleep_policy)
    marks: list[float] = []

    def mark(layer: str) -> None:
        marks.append(thread_time())

    written, bare = [], []
    for _ in range(FRAMES_A_TURN):
        mark("start")
        stage.tick(FRAME_S, mark)
        mujoco.mj_step(model, data, stage.substeps)
        mark("physics")
        written.append((stage.substeps, [each.copy() for each in (data.ctrl, *muscles)]))
    for substeps, controls in written:
        for table, values in zip((twin.ctrl, *muscles), controls, strict=True):
            table[:] = values
        start = thread_time()
        mujoco.mj_step(model, twin, substeps)
        bare.append(thread_time() - start)
    return np.column_stack([np.diff(np.reshape(marks, (FRAMES_A_TURN, -1))), bare])
