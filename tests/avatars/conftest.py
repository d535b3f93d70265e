import json
import subprocess
from pathlib import Path

import pytest
from playing import frames, lacking, program, stage_with

import lodur
from avatars.figures import figure, saved
from lodur.motion import Recorder, read_avatar

VALIDATOR = Path(__file__).with_name("validator")


@pytest.fixture
def avatar_of(tmp_path):
    def avatar_of(tree=None, **arguments):
        return read_avatar(saved(tree or figure(), tmp_path), **arguments)

    return avatar_of


@pytest.fixture(scope="session")
def performance():
    """A recorder and a pose for each tenth of a second, of a puppet that walks, reaches, loses a leg and crawls."""
    stage = stage_with(capacity=1)
    joe = stage.spawn("joe", height=1.8, resolve=0.9)
    recorder, poses = Recorder(stage), []
    for act, seconds in (
        (lambda: joe.want(lodur.Reach("hand_r", (0.5, -0.2, 1.15))), 1),
        (lambda: joe.want(lodur.GoTo((9, 0, 0))), 2.5),
        (lambda: joe.sever("leg_l"), 5.5),
    ):
        act()
        for frame, _ in enumerate(frames(stage, seconds)):
            recorder.record()
            poses += [stage.pose_of(joe)] * (frame % 6 == 5)
    return stage, recorder, poses


@pytest.fixture(scope="session")
def errors_in():
    """What Khronos's validator finds wrong, by file."""
    if not (VALIDATOR / "node_modules").exists():
        lacking("needs Khronos's validator: make validator")

    def errors_in(*files):
        reports = json.loads(subprocess.check_output([program("node"), VALIDATOR / "validate.cjs", *files]))
        assert len(reports) == len(files)
        return {file: errors for file, errors in reports.items() if errors}

    return errors_in
