"""Snapshots whose checksum is right and whose values are not: each is refused whole, or is safe to play."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playing import play, stage_with
from reliability.mangling import ODD_FLOATS, ODD_NUMBERS, seeded, with_one_value_wrong

import lodur
from lodur import BEHAVIOURS, EVENT_KINDS
from lodur.api import snapshot
from lodur.body import tracker
from lodur.body.tracking.record import TRACKED
from lodur.common.envelope import seal, unseal
from lodur.core.state import ranges
from lodur.core.state.event_log import EVENT
from lodur.core.state.records import CHARACTER
from lodur.mujoco import BlowUpError

WORDS = list(ranges.words())


@pytest.fixture(scope="module")
def crowd():
    crowd = lodur.Crowd(capacity=4)
    joe, gone, kit = crowd.spawn("joe"), crowd.spawn("gone"), crowd.spawn("kit", "being")
    crowd.remove(gone)
    joe.want(lodur.Reach("hand_r", (0.4, 0, 1)))
    joe.feel(lodur.Heat("hand_r", celsius=70, source="pan"))
    joe.bleed("thigh_l", 10)
    kit.sever("leg_l")
    crowd.run(1.01)
    return crowd, crowd.snapshot()


def parts(state):
    return unseal("crowd", snapshot.LAYOUT, state)


def with_field(state, path, value, block=0, dtype=CHARACTER):
    facts, blocks = parts(state)
    view = records = np.frombuffer(blocks[block], dtype).copy()
    for name in path.split("."):
        view = view[name]
    view[(0,) * view.ndim] = value
    blocks[block] = records.tobytes()
    return seal("crowd", snapshot.LAYOUT, facts, blocks)


def is_refused_whole(world, good, bad):
    world.restore(good)
    try:
        world.restore(bad)
    except ValueError as error:
        assert "snapshot" in str(error) and world.snapshot() == good
        return True
    return False


def use(crowd):
    crowd.run(0.3)
    for who in crowd:
        assert who.behaviour in BEHAVIOURS and str(who.why())
        who.want(who.objective)
    assert all(each.kind in EVENT_KINDS for each in crowd.events())
    crowd.spawn("newcomer")


def test_every_whole_number_in_a_character_has_a_range():
    unranged = {name for name, is_whole in WORDS if is_whole and ranges.whole_range(name) is None}
    assert unranged == set(), "Give each a range in lodur/core/state/ranges.py, or a name with a known ending."


@pytest.mark.parametrize(
    ("path", "value"),
    [
        *[("chosen", len(BEHAVIOURS)), ("species", 2), ("label", 10**6), ("worst_region", 16), ("objective", 99)],
        *[("stimulus_count", 33), ("bleed_count", -1), ("bleeds.site", 20), ("stimuli.region", -1)],
        *[("objective_region", 0), ("reports.push_source", -1), ("serial", 10**9), ("label", 0), ("size", 0)],
        *[("pain", np.nan), ("target_rad", np.inf), ("stimuli.values", np.nan), ("inner_beat_phase", 1e17)],
    ],
)
def test_a_wrong_index_or_number_in_a_character_is_refused(crowd, path, value):
    assert is_refused_whole(*crowd, with_field(crowd[1], path, value))


@pytest.mark.parametrize(("field", "value"), [("kind", len(EVENT_KINDS)), ("region", 16), ("who", -1), ("cause", 999)])
def test_a_wrong_index_in_a_waiting_event_is_refused(crowd, field, value):
    assert is_refused_whole(*crowd, with_field(crowd[1], field, value, 2, EVENT))


@seeded(250)
@given(st.data())
def test_a_crowd_with_any_one_thing_wrong_is_refused_or_plays(crowd, data):
    crowd, good = crowd
    facts, blocks = parts(good)
    if data.draw(st.booleans()):
        facts = data.draw(with_one_value_wrong(facts))
    else:
        block = data.draw(st.sampled_from([0, 0, 0, 1, 2]))
        words = np.frombuffer(blocks[block], np.int64).copy()
        name = data.draw(st.sampled_from(sorted({name for name, _ in WORDS})))
        place = [each for each, _ in WORDS].index(name) if block == 0 else data.draw(st.integers(0, len(words) - 1))
        value = data.draw(st.sampled_from(ODD_NUMBERS + ODD_FLOATS))
        words.view(type(value))[place] = value
        blocks[block] = words.tobytes()
    if not is_refused_whole(crowd, good, seal("crowd", snapshot.LAYOUT, facts, blocks)):
        use(crowd)


EVERY_END = """
import sys, numpy as np, lodur
from lodur.core.state import ranges
from lodur.api import snapshot
from lodur.common.envelope import seal, unseal
crowd, (facts, blocks), played = lodur.Crowd(4), unseal("crowd", snapshot.LAYOUT, sys.stdin.buffer.read()), 0
names = [name if is_whole else None for name, is_whole in ranges.words()]
for name in set(names) - {None}:
    for value in set(ranges.whole_range(name) or ()) - {0, 1}:
        words = np.frombuffer(blocks[0], np.int64).copy()
        words[[place for place, each in enumerate(names) if each == name]] = value
        try:
            crowd.restore(seal("crowd", snapshot.LAYOUT, facts, [words.tobytes(), *blocks[1:]]))
        except ValueError:
            continue
        crowd.run(1 / 60)
        played += 1
print(played)
"""


def test_either_end_of_every_range_stays_within_the_arrays(crowd):
    """Uncompiled, NumPy checks each index."""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert int(subprocess.check_output([sys.executable, "-c", EVERY_END], input=crowd[1], env=environment)) > 30


@pytest.fixture(scope="module")
def stage():
    stage = stage_with('<body pos="2 2 1"><freejoint/><geom name="ball" size=".1"/></body>')
    stage.heat("ball", 200)
    stage.spawn("joe").sever("arm_l")
    stage.spawn("kit", at=(0, 2, 0), posture="supine").shoot("head", 1.0)
    play(stage, 2.5)
    return stage, stage.snapshot()


@st.composite
def tracker_with_one_thing_wrong(draw, state):
    facts, (bodies,) = unseal("tracker", tracker._LAYOUT, state)
    words, value = np.frombuffer(bodies, np.int64).copy(), draw(st.sampled_from(ODD_NUMBERS + ODD_FLOATS))
    names = [name for name, _ in ranges.words(TRACKED)]
    words.view(type(value))[names.index(draw(st.sampled_from(TRACKED.names)))] = value
    blocks = draw(st.sampled_from([[words.tobytes()]] * 6 + [[], [b""], [bodies * 9]]))
    return seal("tracker", tracker._LAYOUT, draw(st.sampled_from([facts] * 6 + [{}, []])), blocks)


@seeded(180)
@given(st.data())
def test_a_stage_with_any_one_thing_wrong_is_refused_or_plays(stage, tmp_path_factory, data):
    stage, good = stage
    facts, blocks = unseal("stage", stage._layout, good)
    block = data.draw(st.sampled_from([None, None, None, 0, 1, 2, 3, 6, 7]))
    if block is None:
        facts = data.draw(with_one_value_wrong(facts))
    elif block == 0:
        blocks[0] = with_field(blocks[0], "heaviest", -1)
    elif block == 1:
        blocks[1] = data.draw(tracker_with_one_thing_wrong(blocks[1]))
    else:
        words, value = np.frombuffer(blocks[block], np.int64).copy(), data.draw(st.sampled_from([-1, 999, *ODD_FLOATS]))
        words.view(type(value))[data.draw(st.integers(0, len(words) - 1))] = value
        blocks[block] = words[: data.draw(st.sampled_from([None, None, None, -1]))].tobytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.getbasetemp())  # MuJoCo logs its warnings to a file
        if not is_refused_whole(stage, good, seal("stage", stage._layout, facts, blocks)):
            try:
                play(stage, 2 / 60)
                stage.blow_ups()
            except BlowUpError:  # a finite force can still be too great
                return
            assert block != 0 and np.isfinite(stage.data.qpos).all()


def test_a_snapshot_of_a_stage_that_had_grown_is_refused_before_this_one_grows():
    grown, stage = stage_with(capacity=None), stage_with(capacity=None)
    for index in range(2):
        grown.spawn(f"extra {index}", at=(2 * index, 0, 0))
    facts, blocks = unseal("stage", grown._layout, grown.snapshot())
    facts["engine"]["asleep"][0], model = 1, stage.model
    assert is_refused_whole(stage, stage.snapshot(), seal("stage", grown._layout, facts, blocks))
    assert stage.model is model
