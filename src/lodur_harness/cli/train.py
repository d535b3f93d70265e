"""`lodur train`: teach the tracker a skill."""

from __future__ import annotations

import dataclasses
import math
import sys
import time
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lodur_harness.cli.terminal import console
from lodur_harness.trace.files import check_output

if TYPE_CHECKING:
    from lodur.training.course import Course
    from lodur.training.workers import Workers

SAVE_EVERY_S = 60.0
Span = tuple[float, float] | None


def train(
    skill: Annotated[str, Argument(metavar="SKILL", help="walk, rise or hop.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write, and to resume from.")] = Path("out", "policies"),
    steps: Annotated[float | None, Option(metavar="N", help="Decisions to learn from. By default 20e6.")] = None,
    clips: Annotated[list[Path] | None, Option("--clip", metavar="FILE.bvh", help="A motion to learn.")] = None,
    start: Annotated[Path | None, Option("--from", metavar="FILE", help="Start from this checkpoint.")] = None,
    seed: int = 0,
    pupils: Annotated[int | None, Option(metavar="N", help="Puppets in the quick physics. By default 1024.")] = None,
    mujoco_pupils: Annotated[int, Option(metavar="N", help="Puppets in MuJoCo, each ten times the cost.")] = 0,
    noise: Annotated[Span, Option(metavar="START END", help="How much it tries at random.")] = None,
    drift: Annotated[Span, Option(metavar="START END", help="How far an update may move it, as KL divergence.")] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Rollouts at once. By default one for each core.")] = None,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="Roll out on this Ray cluster.")] = None,
) -> None:
    """Train one of the tracker's policies with PPO."""
    if not all(map(find_spec, ("torch", "onnx", "threadpoolctl"))):
        from lodur._extras import needs_extra

        raise ValueError(needs_extra("Training", "train"))
    if steps is not None and not math.isfinite(steps):
        raise ValueError(f"--steps must be a number, not {steps}.")

    from lodur.training.settings import settings_for

    given: dict[str, Any] = {"steps": steps and int(steps), "seed": seed, "noise": noise, "drift": drift}
    given |= {"pupils": pupils, "mujoco_pupils": mujoco_pupils}
    settings = dataclasses.replace(settings_for(skill), **{name: it for name, it in given.items() if it is not None})

    from lodur.training.course import Course
    from lodur.training.workers import Workers

    course = Course(out, settings, clips or [], start)
    out.mkdir(parents=True, exist_ok=True)
    for suffix in (".onnx", ".checkpoint", ".csv", ".png"):
        check_output(course.policy.with_suffix(suffix), [suffix])
    if course.steps_done:
        console(stderr=True).print(f"Resuming {course.checkpoint} at {course.steps_done:,} steps")
    with redirect_stdout(sys.stderr), Workers(jobs, ray) as workers:  # Ray prints its news on stdout
        learn_with_progress(course, workers)
    console().print(f"Wrote {course.policy}, with its checkpoint and curves. Play it with `--policies {out}`.")


def learn_with_progress(course: Course, workers: Workers) -> None:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    from lodur_harness.trace.curves import write_curves

    def save() -> float:
        course.save()
        write_curves(course.curves, course.policy.with_suffix(".csv"), course.policy.with_suffix(".png"))
        return time.monotonic()

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    with Progress(*columns, console=console(stderr=True), redirect_stdout=False, speed_estimate_period=300) as bar:
        task = bar.add_task("Compiling", total=course.settings.steps, completed=course.steps_done)
        saved_at = time.monotonic()
        while course.steps_done < course.settings.steps:
            marks = ", ".join(f"{name} {value:.3g}" for name, value in [*course.learn(workers).items()][1:-1])
            bar.update(task, completed=course.steps_done, description=marks.replace("_", " "))
            if time.monotonic() > saved_at + SAVE_EVERY_S:
                saved_at = save()
        save()
