"""Stages full of puppets that all do one thing, far enough apart that none touches another."""

import mujoco

import lodur
from lodur.mujoco import Stage
from lodur_harness.bench.core import FRAME_S
from lodur_harness.scenarios.base.staged import BARE_LEVEL

ACTIVITIES = ("standing", "walking", "crawling")
SPACING_M = 3.0
ABREAST = 15
FRAMES_TO_GET_GOING = {"standing": 20, "walking": 50, "crawling": 40, "dead": 180}


def empty_stage(capacity: int) -> Stage:
    return Stage(mujoco.MjSpec.from_string(BARE_LEVEL), seed=1, capacity=capacity)


def spot(index: int) -> tuple[float, float, float]:
    return SPACING_M * (index // ABREAST), SPACING_M * (index % ABREAST), 0.0


def fill(stage: Stage, activity: str, count: int) -> Stage:
    """Replace whoever is on the stage, and play until the newcomers are well under way."""
    for each in stage.crowd:
        stage.crowd.remove(each)
    for index in range(count):
        x, y, z = spot(index)
        posture = {"crawling": "prone", "dead": "supine"}.get(activity, "stand")
        puppet = stage.spawn(f"puppet {index}", (x, y, z), posture, tempo=100 if activity == "dead" else 1)
        if activity in ("walking", "crawling"):
            puppet.want(lodur.GoTo((x + 1000, y, z), crawling=activity == "crawling"))
    if activity == "dead":
        _bleed_to_death(stage.crowd)
    play(stage, FRAMES_TO_GET_GOING[activity])
    return stage


def play(stage: Stage, frames: int = 1) -> None:
    for _ in range(frames):
        stage.tick(FRAME_S)
        mujoco.mj_step(stage.model, stage.data, stage.substeps)


def _bleed_to_death(crowd: lodur.Crowd) -> None:
    for each in crowd:
        each.bleed("chest", ml_per_s=500)
    crowd.run(seconds=20)
