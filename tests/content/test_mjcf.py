"""A level imported from MJCF needs none of the files that it came from."""

import shutil
from pathlib import Path

import mujoco
import numpy as np
import pytest
from PIL import Image

from lodur.content import ContentStore, LevelDocument, mjcf
from lodur.content.mjcf import level_from_mjcf

SAMPLES = sorted((Path(__file__).resolve().parents[3] / "shared" / "data" / "levels").glob("*.xml"))
FLOOR = '<worldbody><geom name="floor" type="plane" size="0 0 1"/></worldbody>'


def pyramid(size):
    return f"v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nv 0 0 {size}\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def compiled(level):
    return mujoco.MjSpec.from_string(level.mjcf, assets=dict(level.assets)).compile()


@pytest.fixture
def quarry(tmp_path):
    """Includes, an attached model, terrain, a texture, and two meshes with one file name."""
    file = write(
        tmp_path / "source",
        {
            "quarry.xml": """<mujoco><compiler meshdir="meshes" texturedir="pictures"/>
                <include file="parts/floor.xml"/>
                <asset><mesh name="small" file="a/rock.obj"/><mesh name="large" file="b/rock.obj"/>
                  <hfield name="hill" file="hill.png" size="1 1 .3 .1"/><texture type="2d" file="sand.png"/>
                  <model name="cart" file="cart/cart.xml"/></asset>
                <worldbody><geom type="mesh" mesh="small"/><geom type="mesh" mesh="large" pos="3 0 0"/>
                  <geom type="hfield" hfield="hill" pos="0 4 0"/>
                  <body pos="0 -3 1"><attach model="cart" body="cart" prefix="cart/"/></body></worldbody></mujoco>""",
            "parts/floor.xml": f"<mujoco>{FLOOR}</mujoco>",
            "meshes/a/rock.obj": pyramid(1),
            "meshes/b/rock.obj": pyramid(2),
            "cart/cart.xml": """<mujoco><compiler meshdir="shapes"/><asset><mesh file="tub.obj"/></asset>
                <worldbody><body name="cart"><geom type="mesh" mesh="tub"/></body></worldbody></mujoco>""",
            "cart/shapes/tub.obj": pyramid(0.5),
            "pictures/sand.png": "",
        },
    )
    Image.new("RGB", (4, 4), "tan").save(file.parent / "pictures" / "sand.png")
    Image.linear_gradient("L").resize((8, 8)).save(file.parent / "meshes" / "hill.png")
    return file


def test_a_level_of_many_files_is_the_same_world_after_they_are_gone(quarry, tmp_path):
    original = mujoco.MjModel.from_xml_path(str(quarry))
    ContentStore(tmp_path / "data").put(level_from_mjcf(quarry))
    shutil.rmtree(quarry.parent)

    copy = compiled(ContentStore(tmp_path / "data").get("level", "quarry"))

    for field in ("geom_pos", "geom_size", "mesh_vert", "hfield_data", "tex_data"):
        np.testing.assert_allclose(getattr(copy, field), getattr(original, field), atol=1e-5)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_mujocos_own_samples_keep_their_bodies_and_motors(sample):
    original, copy = mujoco.MjModel.from_xml_path(str(sample)), compiled(level_from_mjcf(sample))
    assert copy.names == original.names
    np.testing.assert_allclose(copy.body_mass, original.body_mass, rtol=1e-4)


def test_files_too_large_to_carry_are_refused_by_name(quarry, monkeypatch):
    monkeypatch.setattr(mjcf, "LARGEST_MJCF_BYTES", 100)
    with pytest.raises(ValueError, match=r"cannot be carried in a store: its files pass .* the largest is"):
        level_from_mjcf(quarry)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<mujoco><worldbody>", "XML"),
        ('<mujoco><asset><mesh file="lost.obj"/></asset></mujoco>', "lost.obj"),
        ('<mujoco><option><flag limit="disable"/></option></mujoco>', "which a puppet needs"),
    ],
)
def test_a_level_that_cannot_work_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        level_from_mjcf(write(tmp_path, {"level.xml": text}))


@pytest.mark.parametrize(
    ("kind", "element"),
    [
        ("equalities", '<equality><weld body1="lodur/0/hand_r" body2="rifle"/></equality>'),
        ("excludes", '<contact><exclude body1="rifle" body2="lodur/0/hand_r"/></contact>'),
        ("pairs", '<contact><pair geom1="lodur/0/hand_r" geom2="rifle"/></contact>'),
        ("sensors", '<sensor><framepos objtype="body" objname="lodur/0/hand_r"/></sensor>'),
    ],
)
def test_a_level_that_names_a_reserved_puppet_is_refused_as_that(tmp_path, kind, element):
    rifle = '<worldbody><body name="rifle"><freejoint/><geom name="rifle" size=".1"/></body></worldbody>'
    with pytest.raises(ValueError, match=f"its {kind} names the reserved puppet's part 'lodur/0/hand_r'.*lodur run"):
        level_from_mjcf(write(tmp_path, {"level.xml": f"<mujoco>{FLOOR}{rifle}{element}</mujoco>"}))


@pytest.mark.parametrize(
    "reach", ['<include file="other.xml"/>', '<asset><mesh file="../rock.obj"/></asset>', '<compiler meshdir=".."/>']
)
def test_a_stored_level_may_name_no_file_that_it_does_not_carry(tmp_path, reach):
    with pytest.raises(ValueError, match="does not carry"):
        ContentStore(tmp_path).put(LevelDocument("Nosy", mjcf=f"<mujoco>{reach}</mujoco>"))
