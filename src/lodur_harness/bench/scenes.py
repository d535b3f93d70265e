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


def empty_stage(capacity: int, integrator: str = "Euler") -> Stage:
    level = BARE_LEVEL.replace("<option ", f'<option integrator="{integrator}" ')
    return Stage(mujoco.MjSpec.from_string(level), seed=1, capacity=capacity)


def course_stage(count: int) -> Stage:
    """Puppets that are under way over a kerb, a flight of stairs and a ramp, each at another point."""
    kerb = [(2.0, 0.075, 0.8, 0.075, 0.0)]
    stairs = [(7.0, 0.16 * (step + 0.5), 2.3 - 0.3 * step, 0.08, 0.0) for step in range(6)]
    ramps = [(12.5 + side, 0.16, 1.04, 0.1, 15.0 * side) for side in (-1, 1)]
    boxes = "".join(
        f'<geom type="box" pos="{x} 0 {z}" size="{half_x} {count + 2} {half_z}" euler="0 {degrees} 0"/>'
        for x, z, half_x, half_z, degrees in kerb + stairs + ramps
    )
    level = BARE_LEVEL.replace("</worldbody>", f"{boxes}</worldbody>")
    stage = Stage(mujoco.MjSpec.from_string(level), seed=1, capacity=count)
    for index in range(count):
        x, y = (0.0, 3.6, 7.0, 10.0)[index % 4], 2.0 * index - count
        puppet = stage.spawn(f"puppet {index}", (x, y, stage.ground_height((x, y, 2.0)) or 0.0))
        puppet.want(lodur.GoTo((x + 12.0, y, 0.0)), pull=0.5)
    play(stage, FRAMES_TO_GET_GOING["walking"])
    return stage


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
