import copy
import json
import shutil
import subprocess
import sys
import tracemalloc

import mujoco
import numpy as np
import onnx
import pytest
from playing import REPOSITORY, frames, level_with, of_kind, play, stage_with

import lodur
from lodur.body import PdRagdoll, Rig, Tracker
from lodur.body.policy import SHIPPED_FOLDER
from lodur.jit.cache import cache_folder
from lodur.mujoco import Stage


def test_the_shipped_policies_are_small_and_say_how_they_were_made():
    files = sorted(SHIPPED_FOLDER.iterdir())
    assert [file.name for file in files] == ["hop.onnx", "rise.onnx", "walk.onnx"]
    assert sum(file.stat().st_size for file in files) < 5e6
    for file in files:
        facts = {entry.key: entry.value for entry in onnx.load(file).metadata_props}
        assert f"lodur train {file.stem} --steps" in facts["lodur.commands"] and "/" not in facts["lodur.commands"]


def with_metadata(folder, key, value):
    model = onnx.load(SHIPPED_FOLDER / "walk.onnx")
    next(entry for entry in model.metadata_props if entry.key == key).value = value
    onnx.save(model, folder / "walk.onnx")


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda folder: with_metadata(folder, "lodur.rig", '{"muscles": ["tail"]}'), "in its rig"),
        (lambda folder: with_metadata(folder, "lodur.observations", '["up.x"]'), "in its observations"),
        (lambda folder: with_metadata(folder, "lodur.observations", '["tail.x"]'), "observation 'tail.x'"),
        (lambda folder: with_metadata(folder, "lodur.observations", "7"), "does not list its observations"),
        (lambda folder: with_metadata(folder, "lodur.version", "2"), "in its version"),
        (lambda folder: with_metadata(folder, "lodur.limits", "[[0], [1]]"), "a least and a most"),
        (lambda folder: shutil.copy(SHIPPED_FOLDER / "rise.onnx", folder / "walk.onnx"), "in its skill"),
        (lambda folder: (folder / "walk.onnx").write_bytes(b"not a model"), "not an ONNX model"),
        (lambda folder: (folder / "walk.onnx").mkdir(), "cannot be used"),
        (lambda folder: None, "holds no policy"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused_by_name(tmp_path, spoil, complaint):
    spoil(tmp_path)
    with pytest.raises(ValueError, match=complaint):
        Tracker(1, tmp_path)


def test_a_policy_s_inputs_are_matched_by_name_in_any_order(tmp_path):
    model = onnx.load(SHIPPED_FOLDER / "walk.onnx")
    facts = {entry.key: entry for entry in model.metadata_props}
    names, limits = (json.loads(facts[f"lodur.{key}"].value) for key in ("observations", "limits"))
    first = next(each for each in model.graph.initializer if each.name == "weight0")
    shuffled = np.random.default_rng(1).permutation(first.dims[1])  # the first expert's inputs
    first.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(first)[:, shuffled], first.name))
    order = np.r_[shuffled, len(shuffled) : len(names)]
    facts["lodur.observations"].value = json.dumps([names[index] for index in order])
    facts["lodur.limits"].value = json.dumps(np.array(limits)[:, order].tolist())
    onnx.save(model, tmp_path / "walk.onnx")

    ends = []
    for policies in (None, tmp_path):
        stage = Stage(level_with(), seed=1, capacity=1, policies=policies)
        joe = stage.spawn("joe")
        joe.want(lodur.GoTo((9, 0, 0)))
        play(stage, 2)
        ends.append(stage.body(joe, "pelvis").xpos.copy())
    assert ends[0][0] > 1
    assert ends[1] == pytest.approx(ends[0], abs=0.01)


def test_a_weak_stance_does_not_turn_balance_off():
    stage = stage_with(capacity=1)
    weak_ankles = lodur.Species("weak ankles", {"stand_strength": {"ankle_roll_l": 0.1, "ankle_roll_r": 0.1}})
    joe = stage.spawn("joe", species=weak_ankles)
    joe.want(lodur.GoTo((3, 0, 0)))
    events = play(stage, 10)
    assert of_kind(events, "arrived")
    assert joe.upright


def test_a_caller_with_only_angles_and_strengths_gets_the_same_drives_for_a_walk():
    stage = stage_with(capacity=1)
    stage.spawn("joe").want(lodur.GoTo((9, 0, 0)))
    play(stage, 1)
    crowd, tracker, twin = stage.crowd, stage._body, copy.deepcopy(stage._body)
    tracker.time = twin.time = tracker.time + 2 / 60
    assert np.array_equal(tracker.track(crowd.body_targets), twin.follow(crowd.targets, crowd.strengths))
    assert twin.skill(0) == "walk"


def test_targets_of_another_shape_are_refused():
    targets = lodur.Crowd(capacity=2).body_targets
    with pytest.raises(ValueError, match="support must be an array"):
        Tracker(2).track(targets._replace(support=np.zeros(1, np.int64)))


def test_with_slack_ankles_it_is_the_ragdoll():
    crowd, bodies = lodur.Crowd(capacity=1), (Tracker(1), PdRagdoll(1))
    crowd.spawn("joe")
    for body in bodies:
        body.fit(0, Rig(1.5, 50))
    tracked, plain = (body.follow(crowd.targets, crowd.strengths * 0.1) for body in bodies)
    assert bodies[0].skill(0) is None and np.allclose(tracked, plain)


def asked_nm(stage):
    model, data = stage.model, stage.data
    angles, speeds = (each[start : start + len(lodur.MUSCLES)] for each, start in ((data.qpos, 7), (data.qvel, 6)))
    gain, bias, limits = model.actuator_gainprm, model.actuator_biasprm, model.actuator_forcerange
    return (gain[:, 0] * data.ctrl + bias[:, 1] * angles + bias[:, 2] * speeds).clip(*limits.T)


def test_no_hand_over_makes_a_jump_in_torque():
    stage = stage_with(capacity=1)
    joe, tracker, skills = stage.spawn("joe", posture="prone"), stage._body, [None]
    cues = {1: lambda: joe.want(lodur.GoTo((9, 0, 0))), 9: lambda: joe.want(lodur.GoTo((9, 0, 0), crawling=True))}
    for second in range(11):
        cues.get(second, lambda: None)()
        for _ in range(60):
            before = asked_nm(stage)
            stage.tick(1 / 60)
            if tracker.skill(0) != skills[-1]:
                skills.append(tracker.skill(0))
                # A muscle that has just been made weaker cannot keep its torque.
                assert asked_nm(stage) == pytest.approx(before.clip(*stage.model.actuator_forcerange.T), abs=0.5)
            mujoco.mj_step(stage.model, stage.data, stage.substeps)
    assert skills == [None, "rise", "walk", None]


def test_following_keeps_no_memory():
    stage = stage_with(capacity=2)
    stage.spawn("walker").want(lodur.GoTo((50, 0, 0)))
    stage.spawn("riser", at=(0, 3, 0), posture="supine").want(lodur.GoTo((50, 3, 0)))
    play(stage, 1)
    tracker, crowd = stage._body, stage.crowd
    peaks = []
    for _ in range(3):  # the tracing also counts other threads, such as the test runner's
        tracemalloc.start()
        for _ in range(2000):
            tracker.time += 1 / 60
            tracker.track(crowd.body_targets)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert {tracker.skill(0), tracker.skill(1)} == {"walk", "rise"} and min(peaks) < 4000


@pytest.mark.parametrize(("fps", "timestep", "friction"), [(30, 0.002, 1.0), (144, 1 / 240, 0.6), (60, 1 / 180, 1.2)])
def test_it_walks_at_the_game_s_own_frame_rate_and_time_step(fps, timestep, friction):
    level = mujoco.MjSpec.from_string(
        f'<mujoco><option timestep="{timestep}"/><worldbody>'
        f'<geom type="plane" size="0 0 1" friction="{friction}" priority="1"/></worldbody></mujoco>'
    )
    stage = Stage(level, capacity=1)
    joe = stage.spawn("joe")
    joe.want(lodur.GoTo((0, 3, 0)))
    assert all(joe.upright for _ in frames(stage, 6, fps))
    assert of_kind(stage.crowd.events(), "arrived") and joe.behaviour == "stand" and joe.pain < 0.05


def test_a_game_s_animation_is_followed_and_a_reflex_stays_on_top():
    stage = stage_with(capacity=1)
    joe = stage.spawn("joe")
    salute = joe.targets
    salute[lodur.MUSCLES.index("shoulder_flex_r")] = 1.5
    joe.animate(salute)
    play(stage, 1.5)
    out_m = stage.body(joe, "hand_r").xpos[0] - stage.body(joe, "chest").xpos[0]
    assert joe.behaviour == "animate" and out_m > 0.45
    joe.feel(lodur.Heat("hand_r", celsius=250), seconds=0.2)
    assert of_kind(play(stage, 0.5), "withdrawal")
    assert stage.body(joe, "hand_r").xpos[0] - stage.body(joe, "chest").xpos[0] < out_m - 0.15 and joe.upright
    with pytest.raises(ValueError, match="finite"):
        joe.animate(salute * np.nan)


def test_loading_the_policies_starts_no_telemetry(tmp_path):
    script = "import lodur.body; lodur.body.Tracker(1)"
    cache = cache_folder().parent
    bare = {"HOME": str(tmp_path), "LODUR_CACHE_DIR": str(cache), "PYTHONPATH": str(REPOSITORY / "src")}
    subprocess.run([sys.executable, "-c", script], env=bare, check=True)
    assert list(tmp_path.iterdir()) == []  # its first act is to store an id there
