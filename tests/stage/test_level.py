import mujoco
import numpy as np
import pytest
from playing import each_public_level, level_with, play, positions, stage_with

import lodur
from lodur.mujoco import BlowUpError, Stage, load_level

CRANE = """<body name="hook" pos="4 0 2"><joint name="swing" axis="0 1 0"/><geom size=".1" pos="0 0 -.5"/></body>
<body name="load" pos="4 0 1"><freejoint/><geom name="load" size=".1"/></body>"""
RIGGING = """<equality><weld name="rope" body1="hook" body2="load" active="false"/></equality>
<actuator><motor name="winch" joint="swing"/></actuator>"""


@pytest.mark.parametrize("capacity", [4, None])
def test_the_game_s_state_and_edits_survive_spawns(capacity):
    stage = stage_with(CRANE, RIGGING, capacity)
    joe = stage.spawn("joe")
    joe.sever("arm_l")
    stage.data.eq_active[0], stage.data.actuator("winch").ctrl[0] = 1, 5
    stage.data.body("load").xfrc_applied[0], stage.model.geom("load").friction[0] = 3, 0.25
    stage.model.opt.gravity[2] = -9
    play(stage, 0.5)
    model, data, time = stage.model, stage.data, stage.data.time
    qpos, qvel, limb = data.qpos[:47].copy(), data.qvel[:45].copy(), stage.loose_limbs()[0]["hand_l"].xpos.copy()

    for index in range(3):
        stage.spawn(f"extra {index}", at=(0, 2 + 2 * index, 0))

    assert (stage.model is model and stage.data is data) == (capacity is not None)
    model, data = stage.model, stage.data
    assert np.array_equal(data.qpos[:47], qpos) and np.array_equal(data.qvel[:45], qvel) and data.time == time
    assert (data.eq_active[0], data.actuator("winch").ctrl[0], data.body("load").xfrc_applied[0]) == (1, 5, 3)
    assert (model.geom("load").friction[0], model.opt.gravity[2]) == (0.25, -9)
    assert model.body(stage.body(joe, "forearm_l").id).mass[0] < 1e-3
    assert stage.loose_limbs()[0]["hand_l"].xpos == pytest.approx(limb, abs=0.03)


@each_public_level
def test_a_public_level_keeps_its_numbering_and_moves_as_it_does_alone(level):
    spec = load_level(level)
    stage = Stage(spec, capacity=2)
    joe = stage.spawn("joe", at=(2.8, 2.8, 0))
    alone = spec.compile()
    alone.opt.integrator = stage.model.opt.integrator
    twin = mujoco.MjData(alone)
    twin.ctrl[:] = stage.data.ctrl[: alone.nu] = 0.3
    play(stage, 0.5)
    mujoco.mj_step(alone, twin, round(stage.data.time / alone.opt.timestep))
    assert stage.data.qpos[: alone.nq] == pytest.approx(twin.qpos, abs=1e-3)
    assert [stage.model.body(i).name for i in range(alone.nbody)] == [alone.body(i).name for i in range(alone.nbody)]
    assert stage.model.opt.timestep == alone.opt.timestep and stage.model.nkey == alone.nkey
    assert not play(stage, 3) and joe.upright


@pytest.mark.filterwarnings("ignore:.*settotalmass")
@pytest.mark.parametrize(
    "quirk",
    [
        '<default><joint damping="50" stiffness="9" actuatorfrcrange="-.1 .1"/><geom margin=".05"/></default>',
        '<default><geom contype="2" conaffinity="2"/><general gear="50" ctrlrange="0 .1"/></default>',
        '<compiler settotalmass="3" inertiafromgeom="true"/>',
        '<compiler discardvisual="true" fusestatic="true" angle="radian" eulerseq="zxy" alignfree="true"/>',
        '<option timestep=".02" integrator="RK4" cone="elliptic"><flag island="disable"/></option>',
    ],
)
def test_a_level_s_defaults_and_options_do_not_leak_into_the_rig(quirk):
    floor = '<geom type="plane" size="0 0 1"/><body name="ball" pos="5 0 1"><freejoint/><geom size=".1"/></body>'
    spec = mujoco.MjSpec.from_string(f"<mujoco>{quirk}<worldbody>{floor}</worldbody></mujoco>")
    stage, plain = Stage(spec), stage_with()
    for each in (stage, plain):
        each.spawn("joe").want(lodur.Reach("hand_r", (0.4, -0.2, 1.3)))
        play(each, 2)
    assert stage.model.body(stage.body("joe", "pelvis").id).subtreemass[0] == pytest.approx(73)
    assert stage.model.body("ball").mass == pytest.approx(spec.compile().body("ball").mass)
    assert positions(stage, "joe")[:, :2] == pytest.approx(positions(plain, "joe")[:, :2], abs=0.03)


def test_severing_recompiles_nothing_and_a_removed_puppet_and_its_limb_go_to_sleep():
    stage = stage_with(capacity=1)
    model, data = stage.model, stage.data
    stage.spawn("joe").sever("arm_r")
    play(stage, 0.1)
    assert stage.model is model and stage.data is data
    stage.clear_loose_limbs()
    stage.crowd.remove("joe")
    play(stage, 0.1)
    assert stage.data.ntree_awake == 0


def test_unused_slots_go_back_to_sleep_after_the_game_resets_its_data():
    stage = stage_with(capacity=5)
    stage.spawn("joe")
    play(stage, 0.1)
    mujoco.mj_resetData(stage.model, stage.data)
    play(stage, 0.2)
    assert stage.data.ntree_awake == 1


def test_a_blow_up_of_the_level_s_own_is_an_error_and_a_snapshot_recovers_from_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warning to a file
    stage = stage_with(CRANE)
    joe = stage.spawn("joe", at=(1, 1, 0))
    state = stage.snapshot()
    stage.data.body("load").xfrc_applied[0] = 1e15
    with pytest.raises(BlowUpError, match=r"blew up .* 'load'"):
        play(stage, 0.1)
    stage.restore(state)
    assert play(stage, 1) == [] and stage.body(joe, "pelvis").xpos[1] == pytest.approx(1, abs=0.05)


MISTAKES = {
    "Unknown geom 'stove'. Choose from: floor": lambda stage: stage.heat("stove", celsius=200),
    "another layout": lambda stage: stage.restore(stage_with(CRANE, capacity=1).snapshot()),
    "room for 2 puppets": lambda stage: stage.restore(stage_with().snapshot()),
    "needs a mujoco.MjSpec": lambda stage: Stage(stage.model),
    "does not compile": lambda stage: Stage(level_with('<geom type="mesh" mesh="gone"/>')),
    "'actuation' flag": lambda stage: Stage(level_with(rest='<option><flag actuation="disable"/></option>')),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(message):
    stage = stage_with(capacity=1)
    stage.spawn("joe")
    before = stage.snapshot()
    with pytest.raises(ValueError, match=message):
        MISTAKES[message](stage)
    assert stage.snapshot() == before


@pytest.mark.parametrize("content", [b"", b"<mujoco><worldbody>", b"<html/>", b"\x89PNG\xff\x00", None])
def test_a_broken_level_file_gets_one_line_that_names_it(tmp_path, content):
    if content is not None:
        (tmp_path / "cave.xml").write_bytes(content)
    with pytest.raises(ValueError, match=r"^The level \S+cave.xml cannot be used: [^\n]+$"):
        load_level(tmp_path / "cave.xml")


@pytest.mark.parametrize(("name", "encoding"), [("a.xml", "utf-8-sig"), ("a.xml", "utf-16"), ("Ü b.XML", "utf-8")])
def test_a_level_as_windows_saves_it_reads_like_a_clean_one(tmp_path, name, encoding):
    text = '<mujoco>\r\n<worldbody><geom name="grün" size="1"/></worldbody>\r\n</mujoco>\r\n'
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert [geom.name for geom in load_level(tmp_path / name).geoms] == ["grün"]
