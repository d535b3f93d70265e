"""What several test files need to set a world going."""

import os
import shutil
from fnmatch import fnmatch
from pathlib import Path

import mujoco
import numpy as np
import pytest

import lodur
from lodur.jit.cache import cache_folder
from lodur.mujoco import TIMESTEP_S, Stage

REPOSITORY = Path(__file__).parent.parent
PUBLIC_LEVELS = [REPOSITORY.parent / "shared" / "data" / "levels" / name for name in ("humanoid.xml", "car.xml")]
each_public_level = pytest.mark.parametrize(
    "level",
    [
        pytest.param(path, id=path.stem, marks=pytest.mark.skipif(not path.exists(), reason="no public levels here"))
        for path in PUBLIC_LEVELS
    ],
)


def level_with(bodies="", rest="", floor='<geom name="floor" type="plane" size="0 0 .1"/>'):
    return mujoco.MjSpec.from_string(
        f'<mujoco><option timestep="{TIMESTEP_S}"/><worldbody>{floor}{bodies}</worldbody>{rest}</mujoco>'
    )


def stage_with(bodies="", rest="", capacity=2, body=None, simulated=None):
    return Stage(level_with(bodies, rest), seed=1, capacity=capacity, body=body, simulated=simulated)


def frames(stage, seconds, fps=60):
    """Run the game loop, pausing after each frame."""
    for _ in range(round(seconds * fps)):
        stage.tick(1 / fps)
        mujoco.mj_step(stage.model, stage.data, stage.substeps)
        yield stage.crowd.time


def play(stage, seconds, fps=60):
    for _ in frames(stage, seconds, fps):
        pass
    return stage.crowd.events()


def of_kind(events, kind, who=None):
    return [event for event in events if event.kind == kind and who in (None, event.who)]


def positions(stage, character):
    return np.array([stage.body(character, region).xipos for region in lodur.REGIONS])


def fastest_part(stage, character):
    """In metres a second, of the parts that it still has."""
    speed, fastest = np.empty(6), 0.0
    for region, is_missing in zip(lodur.REGIONS, stage.crowd.missing[character.slot], strict=True):
        body = stage.body(character, region).id
        mujoco.mj_objectVelocity(stage.model, stage.data, mujoco.mjtObj.mjOBJ_BODY, body, speed, False)
        fastest = max(fastest, np.linalg.norm(speed[3:]) * (not is_missing))
    return fastest


def angle(character, muscle):
    return character.targets[lodur.MUSCLES.index(muscle)]


def lacking(reason):
    """A test that needs a program is skipped without it, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or lacking(f"needs {name}")


def cache_lacking(folder, pattern):
    """The environment for a process whose cache, in `folder`, holds all of our machine code but these files."""
    lodur.Crowd()
    (own := folder / cache_folder().name).mkdir(parents=True)
    for file in cache_folder().glob("*.kernel"):
        if not fnmatch(file.name, pattern):
            (own / file.name).symlink_to(file)
    return os.environ | {"LODUR_CACHE_DIR": str(folder), "PYTHONPATH": str(REPOSITORY / "src")}
