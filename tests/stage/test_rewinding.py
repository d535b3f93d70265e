import mujoco
import pytest
from playing import frames, play, stage_with

import lodur

PROPS = """<geom name="stove" type="box" size=".2 .3 .5" pos=".6 0 .5"/>
<body name="ball" pos="0 3 3"><freejoint/><geom size=".1"/></body>"""


def eventful(capacity):
    stage = stage_with(PROPS, capacity=capacity)
    stage.heat("stove", celsius=200)
    stage.spawn("joe").want(lodur.Reach("hand_r", (0.48, -0.15, 1.0)), pull=0.2)
    kit = stage.spawn("kit", at=(0, 3, 0), height=1.5, resolve=1.0)
    kit.sever("leg_r")
    kit.want(lodur.GoTo((4, 3, 0)))
    return stage


@pytest.mark.parametrize("capacity", [4, None])
@pytest.mark.parametrize("fps", [60, 144])
def test_a_restored_stage_goes_on_bit_for_bit_whatever_happened_since(capacity, fps):
    stage = eventful(capacity)
    list(frames(stage, 0.7, fps))
    state = stage.snapshot()
    events = play(stage, 2, fps)
    ending = stage.snapshot()
    assert "withdrawal" in [event.kind for event in events]

    stage.crowd["kit"].sever("arm_l")
    stage.crowd.remove("joe")
    stage.heat("stove", None)
    for name in ("max", "sam"):
        stage.spawn(name, at=(-3, 0, 0), height=2.0)
    play(stage, 0.3, fps)

    for restored in (stage, stage_with(PROPS, capacity=capacity)):
        restored.restore(state)
        assert restored.snapshot() == state
        assert play(restored, 2, fps) == events
        assert restored.snapshot() == ending


def test_a_snapshot_taken_between_the_tick_and_the_physics_works_too():
    stage = eventful(2)
    play(stage, 0.5)
    stage.tick(1 / 60)
    state, endings = stage.snapshot(), []
    for _ in range(2):
        mujoco.mj_step(stage.model, stage.data, stage.substeps)
        play(stage, 0.5)
        endings.append(stage.snapshot())
        stage.restore(state)
    assert endings[0] == endings[1]
