"""A level that plain MuJoCo plays either plays here, or is refused with the true cause."""

import mujoco
import numpy as np
import pytest
from playing import level_with, play, stage_with

import lodur
from lodur.mujoco import Stage, load_level
from lodur_harness.scenarios import start

WEIGHTS = "".join(f'<body pos="3 {y} 1"><joint name="j{y}" type="slide"/><geom size=".1{y}"/></body>' for y in (0, 1))
TENDON = '<tendon><fixed name="t"><joint joint="j0" coef="1"/><joint joint="j1" coef="1"/></fixed></tendon>'
CLOTH = (
    '<flexcomp name="soft" type="grid" count="4 4 1" spacing=".1 .1 .1" pos="3 0 .3" dim="2" radius=".01">{}</flexcomp>'
)
JELLY = CLOTH.replace("4 4 1", "3 3 3").replace('dim="2"', 'dim="3"')
FINE = '<option timestep=".001"/>'
LEVELS = {
    "pulley": (WEIGHTS, TENDON + '<equality><tendon tendon1="t"/></equality>'),
    "idle pulley": (WEIGHTS, TENDON + '<equality><tendon tendon1="t" active="false"/></equality>'),
    "jelly": (JELLY.format('<elasticity young="1e3" poisson=".2" damping=".001"/><contact selfcollide="none"/>'), FINE),
    "cloth": (CLOTH.format('<edge equality="true"/>'), ""),
    "springy rope": (CLOTH.replace("4 4 1", "4 1 1").replace('dim="2"', 'dim="1"').format('<edge stiffness="9"/>'), ""),
    "cloth with no overlap": (
        CLOTH.format('<edge equality="true"/><contact ipc="true"/>'),
        '<option integrator="discrete"/>',
    ),
    "GPU robot": ("", '<option iterations="1" ls_iterations="5" impratio="100"><flag eulerdamp="disable"/></option>'),
    "GPU robot with CG": ("", '<option solver="CG" iterations="4" ls_iterations="4" tolerance="1e-3"/>'),
    "elliptic cones": ("", '<option cone="elliptic" impratio="100" iterations="2" noslip_iterations="2"/>'),
    "PGS": ("", '<option solver="PGS" iterations="5"><flag warmstart="disable" autoreset="disable"/></option>'),
    "little memory": ("", '<size memory="20K"/>'),
    "few contacts": ("", '<size njmax="10" nconmax="2"/>'),
    "strict attaching": ("", '<compiler conflict="error"/><option gravity="0 0 -9"/>'),
    "leaning gravity": ("", '<option gravity=".3 0 -9.8"/>'),
}


@pytest.mark.parametrize("name", LEVELS)
def test_a_puppet_stands_and_walks_and_unused_slots_stay_put(name):
    spec = level_with(*LEVELS[name])
    mujoco.mj_step(alone := spec.copy().compile(), mujoco.MjData(alone), 10)
    stage = Stage(spec, capacity=2)
    stage.data.eq_active[:] = True
    joe = stage.spawn("joe")
    joe.want(lodur.GoTo((0, 1, 0)), pull=0.5)
    state = stage.snapshot()
    kinds = [event.kind for event in play(stage, 3.5)]
    assert "arrived" in kinds
    assert stage.body(joe, "head").xpos[2] > 1.4
    assert stage.blow_ups() == []
    assert not stage.data.warning.number.any()
    assert np.abs(stage.data.body("lodur/1/pelvis").xpos).max() < 1.1
    stage.restore(state)
    assert stage.snapshot() == state


def test_a_pulley_moves_as_it_does_alone():
    spec = level_with(*LEVELS["pulley"])
    stage, alone = Stage(spec), spec.compile()
    stage.spawn("joe")
    play(stage, 0.5)
    mujoco.mj_step(alone, twin := mujoco.MjData(alone), round(0.5 / alone.opt.timestep))
    assert twin.qpos[0] > 0.1
    assert stage.data.qpos[:2] == pytest.approx(twin.qpos, abs=1e-3)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('<option gravity="0 -9.81 0"/>', r"gravity \(0, -9.81, 0\) is 90° off -z"),
        ('<option gravity="0 0 9.81"/>', "180° off -z"),
        ('<option><flag contact="disable"/></option>', "'contact' flag"),
    ],
)
def test_a_level_that_no_puppet_can_live_in_is_refused_with_the_cause(rest, cause):
    with pytest.raises(ValueError, match=cause):
        stage_with(rest=rest)


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("ISO-8859-1", "latin-1", "grün"),
        ("windows-1252", "cp1252", "œuf"),
        ("UTF-16", "utf-16", "石"),
        ("ISO-8859-2", "iso8859-2", "łódź"),
        ("UTF-8", "utf-8", "é"),
    ],
)
@pytest.mark.parametrize("suffix", [".xml", ".mjcf"])
def test_a_level_is_read_in_the_encoding_that_it_declares(tmp_path, declared, encoding, name, suffix):
    (tmp_path / "part.xml").write_text('<mujoco><worldbody><geom name="part" size="1"/></worldbody></mujoco>')
    text = f'<mujoco><worldbody><geom name="{name}" size="1"/></worldbody><include file="part.xml"/></mujoco>'
    (file := tmp_path / f"level{suffix}").write_bytes(
        f'<?xml version="1.0" encoding="{declared}"?>{text}'.encode(encoding)
    )
    assert [geom.name for geom in load_level(file).geoms] == [name, "part"]


@pytest.mark.parametrize("declared", ["ISO-8859-1", "windows-1252", "ISO-8859-2", "Shift_JIS", "US-ASCII", "UTF-16"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_utf_8_level_that_declares_otherwise_has_the_names_that_mujoco_gives_it(tmp_path, declared, encoding):
    text = '<mujoco><worldbody><geom name="Küche" size="1"/></worldbody></mujoco>'
    (file := tmp_path / "level.xml").write_text(f'<?xml version="1.0" encoding="{declared}"?>{text}', encoding)
    assert mujoco.MjSpec.from_file(str(file)).geoms[0].name == "Küche"
    assert load_level(file).geoms[0].name == "Küche"


def test_a_name_that_is_not_utf_8_is_refused_as_that(tmp_path):
    (tmp_path / "a.xml").write_bytes(b'<mujoco><worldbody><geom name="gr\xfcn" size="1"/></worldbody></mujoco>')
    with pytest.raises(ValueError, match=r"name 'gr.n' is not UTF-8.*load_level"):
        Stage(mujoco.MjSpec.from_file(str(tmp_path / "a.xml")))


RIFLE = '<body name="rifle" pos="0 2 1"><freejoint/><geom name="rifle" size=".04" mass="1"/></body>'
SKIN = """<deformable><skin vertex="0 0 0 1 0 0 0 1 0" face="0 1 2">
<bone body="{}" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/></skin></deformable>"""
REFERRING = {
    "neq": '<equality><weld body1="rifle" body2="{}"/></equality>',
    "nexclude": '<contact><exclude body1="rifle" body2="{}"/></contact>',
    "npair": '<contact><pair geom1="rifle" geom2="{}"/></contact>',
    "nsensor": '<sensor><framepos objtype="body" objname="{}"/></sensor>',
    "nskin": SKIN,
}


@pytest.mark.parametrize("count", REFERRING)
def test_a_reference_may_name_a_reserved_puppet_and_any_other_that_does_not_resolve_is_an_error(count, tmp_path):
    spec = level_with(RIFLE, REFERRING[count].format("lodur/1/hand_r"))
    reserved = getattr(stage_with(RIFLE).model, count)  # for grips
    assert [getattr(Stage(spec, capacity=2).model, count) - reserved for _ in range(2)] == [1, 1]
    for name in ("nonsense", "lodur/2/hand_r", "lodur/0/hand"):
        with pytest.raises(ValueError, match=f"names '{name}'"):
            stage_with(RIFLE, REFERRING[count].format(name))
    (tmp_path / "a.xml").write_text(f"<mujoco><worldbody>{RIFLE}</worldbody>{REFERRING[count].format('gone')}</mujoco>")
    with pytest.raises(ValueError, match="names 'gone'"):
        load_level(tmp_path / "a.xml")


@pytest.mark.parametrize(
    ("kind", "rest"),
    [
        ("actuators", '<actuator><motor name="winch" joint="gone"/></actuator>'),
        ("tendons", '<tendon><fixed name="winch"><joint joint="gone" coef="1"/></fixed></tendon>'),
    ],
)
def test_no_other_element_vanishes_either(kind, rest):
    with pytest.raises(ValueError, match=f"{kind}, 'winch', refers to something"):
        stage_with(RIFLE, rest)


def test_sensors_on_a_puppet_keep_their_place_among_the_level_s_own_and_read_it():
    sensors = (
        '<framepos objtype="xbody" objname="lodur/0/head"/><clock name="clock"/><jointpos joint="lodur/0/knee_l"/>'
    )
    stage = stage_with(rest=f"<sensor>{sensors}</sensor>")
    stage.spawn("joe", at=(2, 1, 0))
    play(stage, 0.2)
    assert stage.model.sensor("clock").id == 1
    assert stage.data.sensordata[:3] == pytest.approx(stage.body("joe", "head").xpos)


@pytest.mark.parametrize(
    "fixing",
    [
        '<weld body1="lodur/0/hand_r" body2="rifle" relpose="0.1 0 -.1 1 0 1 0"/>',
        '<weld body2="lodur/0/hand_r" body1="rifle" relpose="0.1 0 .1 1 0 1 0"/>',
    ],
)
def test_a_thing_welded_to_a_hand_is_in_it_from_the_spawn_until_the_arm_is_lost(fixing):
    stage = stage_with(RIFLE, f"<equality>{fixing}</equality>")
    play(stage, 1)
    assert stage.data.body("rifle").xpos == pytest.approx((0, 2, 0.04), abs=0.01)  # an unused puppet holds nothing

    joe = stage.spawn("joe", at=(6, 0, 0), facing=2.0)
    for _ in range(60):
        assert np.linalg.norm(stage.data.body("rifle").xpos - stage.body(joe, "hand_r").xpos) == pytest.approx(
            0.141, abs=0.01
        )
        play(stage, 1 / 60)
    assert joe.upright

    joe.sever("arm_r")
    play(stage, 1)
    assert stage.data.body("rifle").xpos[2] < 0.3


@pytest.mark.parametrize("tilt", ["2 0 0", "0 -2 0", "3 3 0"])
def test_a_scenario_plays_on_a_floor_that_slopes(tmp_path, tilt):
    floor = f'<geom type="box" size="20 20 .1" pos="0 0 -.1" euler="{tilt}"/>'
    (level := tmp_path / "slope.xml").write_text(
        f'<mujoco><option timestep=".005"/><worldbody>{floor}</worldbody></mujoco>'
    )
    assert start("hot-plate", 1, {}, level).play().measures()["clear_after_half_second_m"] > 0.1
    assert start("walk", 1, {"metres": 3}, level).play().first("arrived")
