"""`lodur train` and `lodur reproduce`: train the tracker's policies."""

from __future__ import annotations

import math
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lodur_harness.cli.terminal import console
from lodur_harness.trace.files import check_output

if TYPE_CHECKING:
    from rich.progress import Progress

    from lodur.training import TrainingRun

SAVE_EVERY_S = 60.0
Span = tuple[float, float] | None


def train(
    skill: Annotated[str, Argument(metavar="SKILL", help="walk, rise, hop, climb, run, clip or lift.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write, and to resume from.")] = Path("out", "policies"),
    steps: Annotated[float | None, Option(metavar="N", help="Decisions to learn from. By default 20e6.")] = None,
    clips: Annotated[list[Path] | None, Option("--clip", metavar="FILE", help="FILE.bvh or FILE.glb#NAME.")] = None,
    start: Annotated[Path | None, Option("--from", metavar="FILE", help="A checkpoint or policy to build on.")] = None,
    seed: int = 0,
    envs: Annotated[
        int | None, Option("--envs", "--pupils", metavar="N", help="Environments in the SIMD engine. By default 1024.")
    ] = None,
    mujoco_envs: Annotated[
        int,
        Option(
            "--mujoco-envs", "--mujoco-pupils", metavar="N", help="Environments in MuJoCo, each ten times the cost."
        ),
    ] = 0,
    noise: Annotated[Span, Option(metavar="START END", help="The standard deviation of the actions' noise.")] = None,
    target_kl: Annotated[
        Span, Option("--target-kl", "--drift", metavar="START END", help="The KL divergence that each update aims for.")
    ] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Rollouts at once. By default one for each core.")] = None,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="Roll out on this Ray cluster.")] = None,
) -> None:
    """Train one of the tracker's policies with PPO."""
    if steps is not None and not math.isfinite(steps):
        raise ValueError(f"--steps must be a number, not {steps}.")

    from lodur.training import start_training

    given = {"steps": steps and int(steps), "seed": seed, "noise": noise, "target_kl": target_kl}
    given |= {"envs": envs, "mujoco_envs": mujoco_envs}
    run = start_training(skill, out, clips or [], start, **{name: it for name, it in given.items() if it is not None})
    _finish(run, jobs, ray)
    console().print(f"Wrote {run.policy}, with its checkpoint and curves. Play it with `--policies {out}`.")


def reproduce(
    policy: Annotated[str, Argument(metavar="POLICY", help="walk, rise or hop.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write, and to resume from.")] = Path("out", "policies"),
    clips: Annotated[Path | None, Option(metavar="DIR", help="The folder that holds its motion captures.")] = None,
    share: Annotated[float, Option(metavar="X", help="The share of each stage's steps to take.")] = 1.0,
    jobs: Annotated[int | None, Option(metavar="N", help="Rollouts at once. By default one for each core.")] = None,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="Roll out on this Ray cluster.")] = None,
) -> None:
    """Train a shipped policy from nothing, stage by stage."""
    from lodur import training

    for run in training.reproduce(policy, out, clips, share):
        console(stderr=True).print(f"Stage {run.checkpoint.parent.name}")
        _finish(run, jobs, ray)
    console().print(f"Wrote {out / f'{policy}.onnx'}. Play it with `--policies {out}`.")


def _finish(run: TrainingRun, jobs: int | None, ray: str | None) -> None:
    from lodur.training.workers import Workers
    from lodur_harness.trace.curves import write_curves

    run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    table, plot = run.checkpoint.with_suffix(".csv"), run.checkpoint.with_suffix(".png")
    for file in (run.policy, run.checkpoint, table, plot):
        check_output(file, [file.suffix])
    if run.steps_done:
        console(stderr=True).print(f"Resuming {run.checkpoint} at {run.steps_done:,} steps")

    def save() -> float:
        run.save()
        write_curves(run.curves, table, plot)
        return time.monotonic()

    # Ray prints its news on stdout.
    with redirect_stdout(sys.stderr), Workers(jobs, ray) as workers, _progress_bar() as bar:
        task = bar.add_task("Compiling", total=run.settings.steps, completed=run.steps_done)
        saved_at = time.monotonic()
        while run.steps_done < run.settings.steps:
            metrics = ", ".join(f"{name} {value:.3g}" for name, value in [*run.iterate(workers).items()][1:-1])
            bar.update(task, completed=run.steps_done, description=metrics.replace("_", " "))
            if time.monotonic() > saved_at + SAVE_EVERY_S:
                saved_at = save()
        save()


def _progress_bar() -> Progress:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    return Progress(*columns, console=console(stderr=True), redirect_stdout=False, speed_estimate_period=300)
