"""A puppet in training: a tracked body, its own small world, and its own random numbers."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodur.body import Rig
from lodur.body.tracking import record
from lodur.core.model.anatomy import LIMB_ROOT, MUSCLE_COUNT, MUSCLE_REGION, REFERENCE_MASS_KG
from lodur.core.model.clock import STEP_S
from lodur.core.state.records import PARAMETERS
from lodur.jit import Record, kernel
from lodur.training.physics import worlds

DECISION_S = record.STEPS_PER_DECISION * STEP_S
GOING, FAILED, TIMED_OUT = range(3)  # how a decision left the episode
STAND_RAD, STAND_STRENGTH = (np.array(PARAMETERS[name].default) for name in ("stand_rad", "stand_strength"))
_PRIME = 2**31 - 1

_FIELDS = [
    ("dice", "i8"),
    ("schooling", "i8"),  # decisions that its policy has learned from, in this run and those before
    ("left_s", "f8"),  # of the episode
    ("asked_rad", "f8", (MUSCLE_COUNT,)),  # what the behaviours would hand to the body
    ("asked_strength", "f8", (MUSCLE_COUNT,)),
    ("last_action", "f8", (MUSCLE_COUNT,)),
]


class Lesson(NamedTuple):
    """`direct` and `judge` are entries over all the pupils, and take the lesson's material too."""

    pupil: np.dtype[Any]
    hints: tuple[str, ...]  # what the critic sees beyond the policy's observation
    soles_only: bool
    direct: Callable[..., None]  # moves the targets on by a step
    judge: Callable[..., None]  # does that, then observes, scores, and restarts what has ended


def pupil_with(*fields: Any) -> np.dtype[Any]:
    every = [*record.FIELDS, *worlds.FIXED, *worlds.FOUND, *worlds.GIVEN, *_FIELDS, *fields]
    return np.dtype((np.record, list({field[0]: field for field in every}.values())))


def enrol(lesson: Lesson, skill: int, count: int, seed: int, is_bumpy: bool) -> NDArray[Any]:
    """Pupils of many builds on many grounds. Each keeps its own for the whole run."""
    random, pupils = np.random.default_rng(seed), np.zeros(count, lesson.pupil)

    def sometimes(share: float, values: Any, otherwise: Any) -> Any:
        return np.where(random.random(count) < share, values, otherwise)

    size = pupils["size"] = sometimes(0.35, random.uniform(0.6, 1.25, count), random.normal(1.0, 0.04, count))
    heft = pupils["heft"] = size**2.5 * sometimes(0.4, random.uniform(0.7, 1.6, count), 1.0)
    pupils["limits_nm"] = np.multiply.outer(size * heft, [joint.torque_nm for joint in Rig().joints])
    pupils["friction"] = random.uniform(0.6, 1.1, count)
    pupils["slope"] = sometimes(0.25, random.uniform(-0.12, 0.12, count), 0.0)
    pupils["bump_m"] = sometimes(0.3 * is_bumpy, random.uniform(0.0, 0.025, count) * size, 0.0)
    pupils["present"], pupils["skill"], pupils["dice"] = 1.0, skill, random.integers(1, _PRIME, count)
    side = random.integers(2, size=count)
    for pupil, limb in enumerate(side + 2 if skill == record.HOP else sometimes(0.1, side, -1)):
        if limb >= 0:
            pupils["present"][pupil, LIMB_ROOT[limb] : LIMB_ROOT[limb] + 3] = 1e-6
    return pupils


@kernel
def between(me: Record, low: float, high: float) -> float:
    me.dice = me.dice * 48271 % _PRIME
    return low + (high - low) * float(me.dice) / _PRIME


@kernel
def chance(me: Record, share: float) -> bool:
    return between(me, 0.0, 1.0) < share


@kernel
def weight_n(me: Record) -> float:
    return 9.81 * REFERENCE_MASS_KG * float(me.heft)


@kernel
def start_afresh(me: Record, seconds: float) -> None:
    me.left_s, me.unseen_s = seconds, 0.0
    me.handedness = 1.0 if chance(me, 0.5) else -1.0
    for muscle in range(MUSCLE_COUNT):
        me.action[muscle] = me.last_action[muscle] = me.correction_rad[muscle] = me.torque_nm[muscle] = 0.0
        if me.present[MUSCLE_REGION[muscle]] < 0.5:
            me.asked_strength[muscle] = 0.0
    me.push_n[0] = me.push_n[1] = 0.0


@kernel
def fidget_and_effort(me: Record) -> tuple[float, float]:
    """The summed squares of the actions' change, and of each torque as a share of its limit."""
    fidget, effort = 0.0, 0.0
    for muscle in range(MUSCLE_COUNT):
        fidget += (me.action[muscle] - me.last_action[muscle]) ** 2
        effort += (me.torque_nm[muscle] / max(me.limits_nm[muscle, 0], me.limits_nm[muscle, 1])) ** 2
        me.last_action[muscle] = me.action[muscle]
    return fidget, effort
