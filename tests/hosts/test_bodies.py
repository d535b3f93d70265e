"""A stage on a body of the game's own."""

from types import SimpleNamespace

import numpy as np
import pytest
from hosts.on_toy import toy
from playing import level_with, play, stage_with

import lodur.mujoco
from lodur.body import JointDrives, PdRagdoll, Tracker
from lodur.host import Stage


def test_a_stage_on_a_ragdoll_stands_and_rewinds():
    stage = lodur.mujoco.Stage(level_with(), capacity=2, body=PdRagdoll(2))
    joe = stage.spawn("joe", height=1.4)
    play(stage, 0.5)
    state, endings = stage.snapshot(), []
    for each in (stage, lodur.mujoco.Stage(level_with(), capacity=2, body=PdRagdoll(2))):
        each.restore(state)
        play(each, 1)
        endings.append(each.snapshot())
    assert endings[0] == endings[1]
    assert joe.upright
    with pytest.raises(ValueError, match="another kind of body than Tracker"):
        lodur.mujoco.Stage(level_with(), capacity=2).restore(state)


def wrapper(*names):
    """A body that passes on to a tracker only `fit`, `follow` and these."""
    tracker = Tracker(2)
    return SimpleNamespace(**{name: getattr(tracker, name) for name in ("fit", "follow", *names)})


class Proxy:
    def __init__(self):
        self.tracker = Tracker(2)

    def __getattr__(self, name):
        return getattr(self.tracker, name)


class SinglePrecision(PdRagdoll):
    def follow(self, targets, strengths):
        return JointDrives(*(each.astype(np.float32) for each in super().follow(targets, strengths)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (lambda: {"body": PdRagdoll}, r"such as PdRagdoll\(2\)"),
        (lambda: {"body": PdRagdoll(1)}, "must have shape"),
        (lambda: {"body": Tracker(1)}, r"poses must have shape \(1, 39\), not \(2, 39\)"),
        (lambda: {"body": SinglePrecision(2)}, "JointDrives of 64-bit floats"),
        (lambda: {"body": wrapper("snapshot")}, "both snapshot and restore, or neither"),
        (lambda: {"body": type("Odd", (PdRagdoll,), {"sense": True})(2)}, "Odd.sense must be a method"),
        (lambda: {"body": PdRagdoll(2), "policies": "."}, "policies is for the default body"),
    ],
)
def test_a_body_that_does_not_fit_is_refused_at_once(options, message):
    with pytest.raises(ValueError, match=message):
        Stage(toy.ToyEngine([], 2), **options())


@pytest.mark.parametrize("make", [Proxy, lambda: wrapper("sense", "track", "snapshot", "restore")])
def test_a_body_that_wraps_the_tracker_walks_and_rewinds_as_the_tracker_does(make):
    endings = []
    for body in (None, make()):
        stage = stage_with(body=body)
        stage.spawn("joe").want(lodur.GoTo((5, 0, 0)))
        play(stage, 0.5)
        state = stage.snapshot()
        play(stage, 0.3)
        stage.restore(state)
        play(stage, 1)
        endings.append(stage.snapshot())
    assert endings[0] == endings[1]
    assert stage.crowd["joe"].upright


def test_a_wrapper_that_does_not_pass_on_sense_is_told_so(caplog):
    stage = stage_with(body=wrapper("track"))
    with pytest.raises(ValueError, match=r"must pass on sense\(poses, speeds, time\)"):
        stage.spawn("joe")
    assert len(stage.crowd) == 0

    stage = stage_with(body=wrapper())
    stage.spawn("joe")
    play(stage, 0.1)
    assert caplog.text.count("must pass on sense") == 1


def test_a_wrapper_that_does_not_pass_on_snapshot_gives_no_snapshot():
    with pytest.raises(NotImplementedError, match="needs snapshot and restore too"):
        stage_with(body=wrapper("sense", "track")).snapshot()


class SavesNothing(PdRagdoll):
    restored = None

    def snapshot(self):
        return b""

    def restore(self, state):
        self.restored = state


def test_a_body_whose_snapshot_is_empty_is_restored_and_fitted_again():
    first, second = stage_with(body=SavesNothing(2)), stage_with(body=(body := SavesNothing(2)))
    first.spawn("joe")
    second.restore(first.snapshot())
    assert body.restored == b""
    play(second, 1)
    assert second.crowd["joe"].upright


class Faulty(PdRagdoll):
    fault = None

    def follow(self, targets, strengths):
        drives = JointDrives(*np.array(super().follow(targets, strengths)))
        if self.fault:
            field, slot, value = self.fault
            getattr(drives, field)[slot, 3] = value
        return drives


@pytest.mark.parametrize(("slot", "owner"), [(0, "'joe'"), (1, "the empty slot 1")])
@pytest.mark.parametrize(
    ("field", "value"),
    [*((each, np.nan) for each in JointDrives._fields), ("target_rad", 1e11), ("damping", -1), ("least_nm", 5)],
)
def test_a_bad_number_in_the_drives_is_named_and_never_reaches_the_engine(field, value, slot, owner):
    stage = Stage(engine := toy.ToyEngine([], 2), body=(body := Faulty(2)))
    stage.spawn("joe")
    before, body.fault = engine.figures[0].drives.copy(), (field, slot, value)
    with pytest.raises(ValueError, match=f"Faulty gave {field} = .* for {lodur.MUSCLES[3]} of {owner}"):
        stage.tick(1 / 60)
    assert (engine.figures[0].drives == before).all()
