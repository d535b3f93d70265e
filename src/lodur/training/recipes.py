"""The runs that make the shipped policies from nothing, in order."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lodur.body.tracking.record import SKILLS, WALK
from lodur.core.model.targets import WALKING
from lodur.training.learning.export import read_policy, write_policy
from lodur.training.learning.run import TrainingRun
from lodur.training.learning.settings import TRAINABLE, Settings, settings_for

WALK_CLIPS = (
    *("07_04_walk_slow", "08_01_walk_brisk", "12_01_walk", "113_21_stand", "02_03_jog", "09_01_run", "makehuman_walk1"),
)
_ACCAD = (
    *("A05_PickUpBox", "A13_Skipping", "B03_Walk1", "B05_WalkBackwards", "B15_WalkTurnAround180"),
    *("B17_WalkToHopToWalk1", "B22_SideStepLeft", "C02_RunToStand", "C03_Run", "C07_RunBackwards"),
    *("C13_RunTurnLeft135", "C17_RunTurnAround", "C19_RunToHopToWalk", "C24_SideStepLeft", "C26_RunToCrouch"),
)
MORE_CLIPS = ("09_02_run", "09_06_run", "49_03_hop_one_foot", "pybvh_test2", *(f"Female1_{name}" for name in _ACCAD))
LOOPS = tuple(f"AnimationLibrary_Godot_Standard.gltf#{name}_Loop" for name in ("Jog_Fwd", "Crouch_Idle", "Crouch_Fwd"))


class Stage(NamedTuple):
    name: str  # of its folder
    settings: Settings
    builds_on: str | None = None  # an earlier stage
    clips: tuple[str, ...] = ()


def _stage(name: str, steps: float, builds_on: str | None = None, clips: tuple[str, ...] = (), **more: object) -> Stage:
    settings = replace(settings_for(name.partition("-")[0]), steps=int(steps), **more)  # type: ignore[arg-type]
    return Stage(name, settings, builds_on, clips)


_WITH_MUJOCO = {"envs": 960, "mujoco_envs": 64}
STAGES = (
    _stage("walk-1", 20e6, None, WALK_CLIPS),
    _stage("walk-2", 12e6, "walk-1", WALK_CLIPS, noise=(0.35, 0.08), **_WITH_MUJOCO),
    _stage("walk-3", 3e6, "walk-2", WALK_CLIPS, noise=(0.15, 0.08), target_kl=(0.025, 0.008), **_WITH_MUJOCO),
    _stage("climb-1", 95e6, "walk-3"),
    _stage("lift-1", 100e6, "climb-1"),
    _stage("run-1", 50e6, "walk-3"),
    _stage("clip-1", 105e6, "walk-3", WALK_CLIPS + MORE_CLIPS + LOOPS),
    _stage("hop-1", 7e6, "walk-1"),
    _stage("rise-1", 8e6),
    _stage("rise-2", 8e6, "rise-1"),
    _stage("rise-3", 75e6, "rise-2", noise=(0.5, 0.3)),
)


def runs_for(policy: str, folder: Path, clip_folder: Path | None, share: float) -> Iterator[TrainingRun]:
    """Yields each stage's run, to be trained to its end and saved, and then writes the policy in `folder`.

    A stage takes `share` of its steps. One that was begun is resumed.
    """
    skill = SKILLS.index(policy)
    by_name = {stage.name: stage for stage in STAGES}
    last_of_gait = {gait: stage for stage in STAGES for (of, gait) in [TRAINABLE[stage.settings.skill]] if of == skill}
    needed = {stage.name for stage in last_of_gait.values()}
    for stage in reversed(STAGES):
        needed |= {stage.builds_on} if stage.name in needed and stage.builds_on else set()
    stages = [stage for stage in STAGES if stage.name in needed]
    files = _find_clips({name for stage in stages for name in stage.clips}, clip_folder)

    for stage in stages:
        start = _start_of(stage, by_name[stage.builds_on], folder / "stages") if stage.builds_on else None
        settings = replace(stage.settings, steps=max(round(share * stage.settings.steps), 1))
        clips = [file for name in stage.clips for file in files[name]]
        yield TrainingRun(folder / "stages" / stage.name, settings, clips, start)
    made = {gait: folder / "stages" / stage.name / f"{policy}.onnx" for gait, stage in last_of_gait.items()}
    write_policy(folder / f"{policy}.onnx", skill, {gait: read_policy(made[gait], skill)[gait] for gait in made})


def _start_of(stage: Stage, before: Stage, stages: Path) -> Path:
    if TRAINABLE[stage.settings.skill][1] == TRAINABLE[before.settings.skill][1]:
        return stages / before.name / f"{before.settings.skill}.checkpoint"
    # A run's file also holds the package's other experts, and a new expert would start from its shipped self.
    experts = read_policy(stages / before.name / "walk.onnx", WALK)
    kept = {gait: experts[gait] for gait in (WALKING, TRAINABLE[before.settings.skill][1])}
    write_policy(alone := stages / "walk.onnx", WALK, kept)
    return alone


def _find_clips(names: set[str], folder: Path | None) -> dict[str, list[Path]]:
    """A name is that of a BVH file with no suffix, or of a glTF file with `#` and an animation."""
    found = sorted(folder.rglob("*.*")) if folder and names else []
    wanted = {name: (name if "#" in name else f"{name}.bvh").partition("#") for name in names}
    files = {
        name: [file.with_name("".join(parts)) for file in found if file.name == parts[0]]
        for name, parts in wanted.items()
    }
    if missing := sorted({wanted[name][0] for name in names if not files[name]}):
        where = f"are not under {folder}" if folder else "need --clips to name their folder"
        raise ValueError(f"{len(missing)} clips that it learns from {where}: {', '.join(missing)}.")
    return files
