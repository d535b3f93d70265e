"""One test or more for each rule of the architecture, under the rule's name."""

import os
import subprocess
import sys

import mujoco
import numpy as np
import pytest
from playing import frames, of_kind, play, stage_with

import lodur
from lodur.body import JointDrives, Rig
from lodur_harness.bench.core import python_bytes_gained_a_tick


def python(script, **environment):
    return subprocess.check_output([sys.executable, "-c", script], env=os.environ | environment, text=True).strip()


def test_core_engine_free():
    script = """
import sys
sys.modules.update(dict.fromkeys(["mujoco", "PIL", "matplotlib", "starlette", "cultcache_py", "filelock"]))
import lodur, lodur.body
crowd = lodur.Crowd()
crowd.spawn("joe").feel(lodur.Heat("hand_r", celsius=200))
crowd.run(0.2)
print(*(event.kind for event in crowd.events()))
"""
    assert "withdrawal" in python(script).split()


def test_each_layer_writes_only_its_own_fields():
    script = """
from lodur.core import tick
from lodur.core.state.records import FIELDS_BY_WRITER
from lodur_harness.bench.core import busy_crowd
written = set()
def watched(layer, run):
    def watch(me, *rest):
        before = me.copy()
        run(me, *rest)
        for owner, fields in FIELDS_BY_WRITER.items():
            if any(before[name].tobytes() != me[name].tobytes() for name, *_ in fields):
                written.add(f"{layer}>{owner}")
    return watch
layers = dict(perception="perceive", reflex="fire_reflexes", drive="update_drive", behaviour="blend_behaviours")
for layer, name in layers.items():
    setattr(tick, name, watched(layer, getattr(tick, name)))
busy_crowd(8).run(1.2)
print(*sorted(written))
"""
    assert (
        python(script, NUMBA_DISABLE_JIT="1") == "behaviour>behaviour drive>drive perception>perception reflex>reflex"
    )


class LimpBody:
    def fit(self, slot, rig):
        pass

    def follow(self, targets, strengths):
        return JointDrives(targets, *np.zeros((4, *targets.shape)))


def test_body_one_interface_nothing_moves_a_puppet_but_the_body():
    stage = stage_with(body=LimpBody())
    joe = stage.spawn("joe")
    joe.feel(lodur.Heat("hand_r", celsius=200))
    events = play(stage, 2)
    assert of_kind(events, "withdrawal")
    assert not stage.data.qfrc_actuator.any() and stage.body(joe, "head").xpos[2] < 0.8


def test_one_physics_world_the_host_steps_it_and_the_game_s_objects_touch_it():
    stage = stage_with(
        '<body name="crate" pos="0 0 2.6"><freejoint/><geom type="box" size=".1 .1 .1" mass="2"/></body>'
    )
    stage.spawn("joe")
    before = stage.data.qpos.copy()
    for _ in range(30):
        stage.tick(1 / 60)
    assert stage.data.time == 0 and np.array_equal(stage.data.qpos, before)
    touches = [event for event in of_kind(play(stage, 0.6), "felt") if event.cause != "near"]
    assert touches[0].source == "crate" and stage.data.body("crate").xpos[2] > 1.3


def test_reflex_gain_from_drive():
    crowd = lodur.Crowd()
    slow_mind = lodur.Species("slow", {"reaction_s": 5})
    free, willing = crowd.spawn("free", slow_mind), crowd.spawn("willing", slow_mind, resolve=0.9)
    willing.want(lodur.Hold("hand_r"))
    for each in crowd:
        each.feel(lodur.Heat("hand_r", celsius=60))
    crowd.run(1)
    # Neither mind has caught up, yet one reflex has fired and the other is held down, at a price.
    assert free.behaviour == willing.behaviour == "stand"
    assert {event.who for event in of_kind(crowd.events(), "withdrawal")} == {"free"}
    assert willing.strain > 0.2
    assert round(willing.pain, 6) >= round(free.pain, 6)  # their burns heal on different heartbeats


def test_drive_is_state_the_same_wound_leads_where_the_state_does():
    crowd = lodur.Crowd()
    for name, resolve in [("stoic", 0.9), ("timid", 0.1), ("drugged", 0.1)]:
        each = crowd.spawn(name, resolve=resolve)
        each.sever("leg_l")
        each.want(lodur.GoTo((9, 0, 0)))
    crowd["drugged"].painkiller()
    crowd["drugged"].tourniquet("leg_l")
    crowd.run(2)
    assert crowd["drugged"].behaviour not in ("crawl", "hop")
    crowd.run(60)
    assert [each.behaviour in ("crawl", "hop") for each in crowd] == [True, False, True]


def test_bounded_tick_a_flood_drops_the_least_important_and_counts_them():
    crowd = lodur.Crowd(capacity=1)
    joe = crowd.spawn("joe")
    joe.feel(lodur.Heat("hand_r", celsius=200), seconds=0.2)
    for _ in range(1000):
        joe.feel(lodur.Touch("chest"))
    assert crowd.dropped.stimuli == 1001 - 32
    for _ in range(1000):
        crowd.tick(1 / 60)
        joe.feel(lodur.Named("scream"))
    events = crowd.events()
    assert len(events) == 128 and crowd.dropped.events > 800
    assert of_kind(events, "withdrawal")


def test_bounded_tick_allocates_nothing_that_grows():
    script = "from lodur_harness.bench.core import *; print(kernel_allocations_gained())"
    assert python(script, NUMBA_NRT_STATS="1") == "0"
    assert python_bytes_gained_a_tick() == 0


def test_muscles_only_no_outside_force_no_teleport_and_human_torques():
    stage = stage_with()
    joe = stage.spawn("joe", resolve=1.0, posture="prone")
    model, data = stage.model, stage.data
    limits = np.array([joint.torque_nm for joint in Rig().joints])
    joe.feel(lodur.Named("gunshot"))
    joe.want(lodur.GoTo((5, 2, 0)))
    for _ in range(540):
        before = data.qpos.tobytes(), data.qvel.tobytes()
        stage.tick(1 / 60)
        assert (data.qpos.tobytes(), data.qvel.tobytes()) == before
        mujoco.mj_step(model, data, stage.substeps)
        torques = data.actuator_force[: len(limits)]
        assert (-limits[:, 0] <= torques).all() and (torques <= limits[:, 1]).all()
        assert not (data.xfrc_applied.any() or data.qfrc_applied.any() or data.qfrc_actuator[:6].any())
        assert not data.eq_active.any()  # the only equalities are the hands' grips
    assert model.nmocap == 0 and not model.body_gravcomp.any() and not model.dof_damping[:6].any()
    assert stage.body(joe, "pelvis").xpos[0] > 1.5 and joe.upright


def test_muscles_only_in_free_fall_thrashing_does_not_move_the_centre_of_mass():
    stage = stage_with()
    stage.model.opt.gravity[:] = 0
    joe = stage.spawn("joe", at=(0, 0, 5))
    centre = stage.data.subtree_com[stage.body(joe, "pelvis").id]
    start = centre.copy()
    joe.feel(lodur.Heat("chest", celsius=400))
    assert max(np.linalg.norm(centre - start) for _ in frames(stage, 2)) < 0.05


def bad_day_at(fps):
    crowd = lodur.Crowd(seed=3)
    joe = crowd.spawn("joe", resolve=0.6)
    cues = {
        0: lambda: joe.want(lodur.Hold("hand_r")),
        1: lambda: joe.feel(lodur.Heat("hand_r", celsius=60), seconds=8),
        10: lambda: joe.feel(lodur.Named("gunshot")),
        12: lambda: joe.feel(lodur.Near("head", metres=2, speed=8)),
    }
    for second in range(15):
        cues.get(second, lambda: None)()
        for _ in range(fps):
            crowd.tick(1 / fps)
    return crowd


@pytest.mark.parametrize("fps", [30, 144, 7])
def test_same_inputs_same_run_at_any_frame_rate(fps):
    crowd, reference = bad_day_at(fps), bad_day_at(60)
    events = reference.events()
    assert {event.kind for event in events} >= {"withdrawal", "startle", "brace", "resolve_broke", "behaviour"}
    assert crowd.events() == events
    assert np.array_equal(crowd.targets, reference.targets) and crowd.time == pytest.approx(15)
