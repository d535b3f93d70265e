"""The functions that a sweep's workers run: playing one trial, and warming up a machine."""

import hashlib
import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import mujoco

import lodur
from lodur_harness import scenarios
from lodur_harness.scenarios.hosts import host_named
from lodur_harness.sweep.grid import Trial


class Outcome(NamedTuple):
    measures: dict[str, float]  # the finite ones
    error: str = ""
    warning: str = ""


def play(trial: Trial) -> Outcome:
    # Left alone, MuJoCo prints its warnings and appends them to a log file in the user's folder.
    warnings: list[str] = []
    previous = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(warnings.append)
    try:
        run = scenarios.start(trial.scenario, trial.seed, dict(trial.settings), host=trial.host).play()
        measures = {name: float(value) for name, value in run.measures().items() if math.isfinite(value)}
        return Outcome(measures, warning=" ".join(dict.fromkeys(warnings)))
    except Exception as error:
        return Outcome({}, error=" ".join(f"{type(error).__name__}: {error}".split()))
    finally:
        mujoco.set_mju_user_warning(previous)


def warm_up(trial: Trial) -> str:
    """Compile a scenario's kernels into this machine's cache, and return its code's fingerprint."""
    with suppress(Exception):  # each run will meet the same fault, and record it
        scenarios.start(trial.scenario, host=trial.host).step()
    return fingerprint(trial.host)


def fingerprint(host: str) -> str:
    """A hash of all that decides a run's result: the library and its data, the scenarios, the engines' versions."""
    digest = hashlib.sha256(mujoco.__version__.encode())
    for package in (lodur, scenarios):
        folder = Path(package.__path__[0])
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
            if not any(part in ("__pycache__", "training") or part.startswith(".") for part in name.split("/")):
                digest.update((folder / name).read_bytes())
    return digest.hexdigest()[:16] + host_named(host).version
