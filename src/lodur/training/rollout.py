"""Let a class of pupils practise with a policy. State goes in and comes out, so any worker can take any class."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.body.tracking.muscles import drive_muscles, take_action
from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import WORKED
from lodur.core.model.clock import STEP_S
from lodur.jit import Array, entry
from lodur.training.lessons import rising, upright
from lodur.training.physics.exact import ExactPhysics
from lodur.training.physics.quick import QuickPhysics
from lodur.training.physics.worlds import TIMESTEP_S

Floats = NDArray[np.float32]
LESSONS = (upright.LESSON, rising.LESSON, upright.LESSON)  # by skill
WIDEST_INPUT = 6.0  # in standard deviations
_SUBSTEPS = round(STEP_S / TIMESTEP_S)


class Weights(NamedTuple):
    """A policy as plain arrays: inputs are centred, scaled and clipped, and hidden layers use SiLU."""

    mean: Floats
    scale: Floats
    layers: list[tuple[Floats, Floats]]

    def act(self, rows: Floats) -> Floats:
        values = ((rows - self.mean) * self.scale).clip(-WIDEST_INPUT, WIDEST_INPUT)
        for weight, bias in self.layers[:-1]:
            half = (values @ weight.T + bias) * np.float32(0.5)
            values = half + half * np.tanh(half)
        return np.asarray(values @ self.layers[-1][0].T + self.layers[-1][1])


class Classroom(NamedTuple):
    skill: int
    is_exact: bool
    pupils: NDArray[Any]
    rows: Floats | None = None  # what they last saw


class Practice(NamedTuple):
    classroom: Classroom
    material: NDArray[Any]  # clips, or states to start from
    weights: Weights
    noise: float
    decisions: int
    seed: tuple[int, ...]


class Experience(NamedTuple):
    """Each array is (decisions, pupils, ...), and `rows` has one decision more."""

    rows: Floats
    means: Floats
    actions: Floats
    rewards: Floats
    endings: NDArray[np.int64]


def practise(practice: Practice) -> tuple[Classroom, Experience]:
    (skill, is_exact, pupils, last_rows), material = practice.classroom, practice.material.copy()
    lesson, pupils, random = LESSONS[skill], pupils.copy(), np.random.default_rng(practice.seed)
    physics = ExactPhysics(pupils) if is_exact else QuickPhysics(pupils, lesson.soles_only)
    shape, seen = (practice.decisions, len(pupils)), len(LAYOUTS[skill])
    rows = np.zeros((shape[0] + 1, shape[1], seen + len(lesson.hints)), np.float32)
    actions = practice.noise * random.standard_normal((*shape, len(WORKED[skill])), np.float32)
    means, rewards, endings = np.zeros_like(actions), np.zeros(shape, np.float32), np.zeros(shape, np.int64)
    if last_rows is None:
        lesson.judge(pupils, material, rows[0], rewards[0], endings[0])
    else:
        rows[0] = last_rows
    for decision in range(practice.decisions):
        means[decision] = practice.weights.act(rows[decision, :, :seen])
        actions[decision] += means[decision]
        _drive(pupils, actions[decision])
        physics.step(_SUBSTEPS)
        lesson.direct(pupils, material)
        _drive(pupils, actions[decision])
        physics.step(_SUBSTEPS)
        lesson.judge(pupils, material, rows[decision + 1], rewards[decision], endings[decision])
    return Classroom(skill, is_exact, pupils, rows[-1].copy()), Experience(rows, means, actions, rewards, endings)


@entry
def _drive(pupils: Array, actions: Array) -> None:
    for index, me in enumerate(pupils):
        take_action(me, actions[index])
        drive_muscles(me, STEP_S)
