"""Pictures show what MuJoCo simulates, and films tell the story of a run."""

import copy
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import imageio_ffmpeg
import mujoco
import numpy as np
import pytest
from PIL import Image

from lodur_harness.film import Recording, render_frame, tile, write_film
from lodur_harness.film.highlights import highlights
from lodur_harness.film.overlay import annotate, captioned
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.trace.readings import Vitals

LEVELS = Path(__file__).resolve().parents[3] / "shared" / "data" / "levels"
WIDTH, HEIGHT = 96, 54
AHEAD = Shot((0, 0, 0), distance=2, azimuth=0, elevation=0)
ABOVE = Shot((0, 0, 0), distance=3, azimuth=90, elevation=-90)
RED_BALL = '<geom size=".3" rgba="1 0 0 1"/>'
ASSETS = """
<texture name="squares" type="2d" builtin="checker" width="64" height="64" rgb1="1 0 0" rgb2="0 0 1"/>
<material name="squares" texture="squares" texrepeat="2 2" texuniform="true"/>
<material name="green" rgba="0 1 0 1"/>
<mesh name="gem" vertex=".5 0 0  -.4 0 0  0 .6 0  0 -.3 0  0 0 .4  0 0 -.5  .3 .3 .3  -.3 -.2 .2"/>
<hfield name="hill" nrow="3" ncol="4" size=".5 .4 .4 .1" elevation="0 0 0 0  0 1 1 0  0 0 0 0"/>
"""


def world(bodies):
    model = mujoco.MjModel.from_xml_string(f"<mujoco><asset>{ASSETS}</asset><worldbody>{bodies}</worldbody></mujoco>")
    return model, mujoco.MjData(model)


def picture(bodies, shot=AHEAD):
    return np.asarray(render_frame(*world(bodies), shot, (WIDTH, HEIGHT)), int)


def middle(pixels):
    return pixels[HEIGHT // 2, WIDTH // 2]


def is_red(pixels):
    return pixels[..., 0] > 1.5 * pixels[..., 1:].max(axis=-1)


def event(time, kind, region=None, cause="heat"):
    return SimpleNamespace(time=time, who="joe", kind=kind, region=region, cause=cause, source=None)


def falling_ball(frames, change=lambda model: None):
    """A recording of the least that counts as a run. `change` is applied to the model halfway."""
    model, data = world(f"<body><freejoint/>{RED_BALL}</body>")
    joe = SimpleNamespace(name="Zoë", behaviour="stand", pain=0.5, strain=0.0, adrenaline=1.0)
    run = SimpleNamespace(name="drop", time=0.0, crowd=[joe], events=[event(0.1, "startle")], shot=lambda: AHEAD)
    run.stage = SimpleNamespace(model=model, data=data)
    recording = Recording(run)
    for frame in range(frames):
        if frame == frames // 2:
            change(model)
        mujoco.mj_step(model, data, 8)
        run.time += 1 / 60
        recording.record()
    return recording


@pytest.mark.parametrize(
    "shape",
    [
        'type="sphere" size=".4"',
        'type="ellipsoid" size=".2 .6 .4"',
        'type="capsule" size=".2 .4"',
        'type="cylinder" size=".3 .4"',
        'type="box" size=".2 .5 .3"',
        'type="mesh" mesh="gem"',
        'type="hfield" hfield="hill"',
    ],
)
def test_each_shape_covers_the_pixels_that_mujocos_own_camera_and_rays_say(shape):
    bodies = f'<geom {shape} pos=".1 .3 0" euler="30 20 50" rgba="1 0 0 1"/>'
    model, data = world(bodies)
    mujoco.mj_forward(model, data)
    camera = mujoco.MjvCamera()
    camera.lookat, camera.distance, camera.azimuth, camera.elevation = (0, 0, 0.1), 2, 140, -25
    scene = mujoco.MjvScene(model, 10)
    mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, camera, mujoco.mjtCatBit.mjCAT_ALL, scene)
    eye, forward, up = np.zeros((3, 3))
    mujoco.mjv_cameraInModel(eye, forward, up, scene)
    pixel = 2 * np.tan(np.radians(model.vis.global_.fovy / 2)) / HEIGHT
    hit = np.zeros((HEIGHT, WIDTH), bool)
    for row, column in np.ndindex(hit.shape):
        ray = forward + pixel * ((column + 0.5 - WIDTH / 2) * np.cross(forward, up) - (row + 0.5 - HEIGHT / 2) * up)
        hit[row, column] = mujoco.mj_ray(model, data, eye, ray, None, 1, -1, np.zeros(1, np.int32)) > 0

    drawn = is_red(picture(bodies, Shot((0, 0, 0.1), 2, 140, -25)))

    assert hit.sum() > 200
    assert (drawn != hit).sum() < 0.08 * hit.sum()


def test_a_geom_wears_its_material_unless_it_has_its_own_colour():
    assert middle(picture('<geom size=".3" material="green"/>')).argmax() == 1
    assert is_red(middle(picture('<geom size=".3" material="green" rgba="1 0 0 1"/>')))


@pytest.mark.parametrize("hiding", ['rgba="1 0 0 0"', 'group="3"', 'group="5"'])
def test_a_hidden_geom_is_not_seen_and_casts_no_shadow(hiding):
    floor = '<geom type="plane" size="0 0 1"/>'
    assert (picture(f'{floor}<geom size=".3" pos="0 0 .5" {hiding}/>', ABOVE) == picture(floor, ABOVE)).all()


def test_a_ball_shows_through_a_glass_box_but_not_a_solid_one():
    def box(alpha):
        return f'<geom type="box" size=".5 .5 .5" rgba="0 0 1 {alpha}"/>'

    red, _, blue = middle(picture(RED_BALL + box(0.3)))
    assert red > 100
    assert blue > 60
    assert middle(picture(RED_BALL + box(1)))[0] < 30


def test_a_ball_darkens_the_floor_beside_it():
    floor = '<geom type="plane" size="0 0 1"/>'
    bare, shaded = picture(floor, ABOVE), picture(f'{floor}<body pos="0 0 .8">{RED_BALL}</body>', ABOVE)
    assert (shaded < 0.8 * bare).all(axis=2).sum() > 50


def test_a_checkered_floor_shows_both_its_colours():
    pixels = picture('<geom type="plane" size="0 0 1" material="squares"/>', ABOVE)
    assert 0.35 < is_red(pixels).mean() < 0.65
    assert 0.35 < is_red(pixels[..., ::-1]).mean() < 0.65


def test_an_outline_is_smoothed():
    green = picture(RED_BALL)[..., 1]
    assert ((green > 80) & (green < 170)).sum() > 10


def test_a_geom_that_reaches_behind_the_camera_is_still_drawn():
    assert is_red(picture('<geom type="box" size="9 9 .1" pos="0 0 -.5" rgba="1 0 0 1"/>')[-1]).all()


def test_rendering_changes_neither_the_model_nor_the_data():
    model, data = world(f'<geom type="plane" size="1 1 1" material="squares"/><body><freejoint/>{RED_BALL}</body>')
    mujoco.mj_step(model, data, 5)
    before = copy.copy(model), copy.copy(data)

    render_frame(model, data, AHEAD, (WIDTH, HEIGHT))

    for old, new, prefixes in zip(
        before, (model, data), [("geom_", "mat_", "tex_", "mesh_"), ("q", "x", "geom_")], strict=True
    ):
        for name in dir(new):
            if name.startswith(prefixes):
                np.testing.assert_array_equal(getattr(old, name), getattr(new, name), name)


def test_a_picture_needs_no_opengl_and_prints_nothing():
    picture(RED_BALL)  # so that the other process finds the renderer compiled
    script = (
        "import mujoco; from lodur_harness.film import render_frame;"
        "from lodur_harness.scenarios.base.shot import Shot;"
        "model = mujoco.MjModel.from_xml_string('<mujoco/>');"
        "render_frame(model, mujoco.MjData(model), Shot((0, 0, 0), 1, 0, 0), (8, 8))"
    )
    environment = os.environ | {"MUJOCO_GL": "disable", "DISPLAY": ""}
    result = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@pytest.mark.parametrize(("name", "height", "distance"), [("car.xml", 0.03, 0.4), ("humanoid.xml", 0.9, 2.0)])
def test_a_level_that_we_did_not_write_stands_out_from_its_floor(name, height, distance):
    if not (LEVELS / name).exists():
        pytest.skip("the sample levels are not on this machine")
    model = mujoco.MjModel.from_xml_path(str(LEVELS / name))
    shot = Shot((0, 0, height), distance, azimuth=150, elevation=-30)
    pixels = np.asarray(render_frame(model, mujoco.MjData(model), shot, (WIDTH, HEIGHT)), int)
    assert 0.02 < (pixels[..., 0] > pixels[..., 2]).mean() < 0.5  # the floors are blue, and the models are not


def test_tiles_run_in_reading_order():
    sheet = tile([Image.new("RGB", (50, 50), (shade, 0, 0)) for shade in (100, 150, 200)], columns=2)
    assert [sheet.getpixel(point)[0] for point in [(30, 30), (80, 30), (30, 80)]] == [100, 150, 200]


def test_a_recording_remembers_poses_sizes_and_colours_as_they_were():
    def vanish(model):
        model.geom_size[0, 0], model.geom_rgba[0, 3] = 0.1, 0

    recording = falling_ball(20, vanish)
    first, early, late = (recording.geoms_at(recording.nearest(time))[0] for time in (0, 0.1, 0.3))

    assert first["pos"][2] > early["pos"][2] > late["pos"][2]
    assert (early["half_size"][0], early["rgba"][3]) == (0.3, 1)
    assert (late["half_size"][0], late["rgba"][3]) == (0.1, 0)


def test_a_sheet_shows_the_moments_around_a_flinch_and_spans_the_run():
    chosen = highlights([event(2, "startle"), event(41, "withdrawal", "hand_r")], 0, 60)

    assert len(chosen) == 12
    assert {0, 40.95, 41.1, 41.25, 41.5, 60} <= {round(time, 2) for time in chosen}
    assert chosen[41.25] == "0.25 s after joe pulls the right hand back from the heat"
    assert np.diff(list(chosen)).max() < 20


def test_a_sheet_shows_a_flinch_from_its_first_reflex():
    chosen = highlights([event(1.3, "brace"), event(1.6, "withdrawal", "hand_l")], 0, 4)
    assert chosen[1.25] == "just before joe braces"


def test_a_sheet_of_an_uneventful_run_is_evenly_spread():
    assert list(highlights([], 0, 11)) == pytest.approx(range(12))


def test_a_sheet_shows_nothing_after_the_end_and_no_moment_twice():
    assert max(highlights([event(0.95, "brace")], 0, 1)) == 1
    assert list(highlights([], 0, 0)) == [0]


def test_a_caption_appears_with_its_event_and_outranks_chatter():
    flinch = event(1, "withdrawal", "hand_r")
    news = [flinch, *(event(1.1, "felt", region) for region in ("head", "chest", "pelvis", "foot_l"))]

    assert captioned(news, 0.9) == captioned(news, 9) == []
    assert [flinch] in captioned(news, 1.2)


def test_a_wound_s_caption_is_held_through_what_follows_it():
    shot = event(1, "wounded", "chest", "shot")
    after = ("stagger", "fall", "clutch", "writhe", "curl_up")
    news = [shot, *(event(1.1 + 0.3 * index, "behaviour", cause=each) for index, each in enumerate(after))]
    assert all(captioned(news, time)[0] == [shot] for time in (1, 1.5, 2, 2.9))


def test_the_pain_bar_grows_with_pain():
    def red_pixels(pain):
        image = Image.new("RGB", (640, 360))
        annotate(image, "title", 0, [Vitals("joe" * 500, "stand", {"pain": pain})], [])
        return (np.asarray(image) == (240, 90, 80)).all(axis=2).sum()

    assert red_pixels(0) == 0 < red_pixels(0.3) < red_pixels(0.9)


def test_joined_runs_play_one_after_another_in_real_time(tmp_path):
    path, reports = tmp_path / "-100% a:b.mp4", []

    write_film([falling_ball(12), falling_ball(6)], path, lambda *report: reports.append(report))

    assert imageio_ffmpeg.count_frames_and_secs(path)[0] == 7 + 4
    assert reports == [(done, 11) for done in range(12)]
    assert list(tmp_path.iterdir()) == [path]


def test_a_gif_moves(tmp_path):
    write_film([falling_ball(15)], tmp_path / "drop.GIF")

    with Image.open(tmp_path / "drop.GIF") as gif:
        heights = []
        for frame in (0, gif.n_frames - 1):
            gif.seek(frame)
            heights.append(is_red(np.asarray(gif.convert("RGB"), int)[:, 320]).argmax())
    assert heights[1] > heights[0] + 30


def test_a_film_that_fails_leaves_the_old_one_and_no_litter(tmp_path):
    path = tmp_path / "drop.mp4"
    path.write_bytes(b"yesterday's film")

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_film([falling_ball(12)], path, interrupt)

    assert path.read_bytes() == b"yesterday's film"
    assert list(tmp_path.iterdir()) == [path]


def test_an_encoder_that_fails_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("IMAGEIO_FFMPEG_EXE", sys.executable)  # which refuses ffmpeg's arguments

    with pytest.raises(OSError, match="ffmpeg could not write the film"):
        write_film([falling_ball(4)], tmp_path / "drop.mp4")

    assert not list(tmp_path.iterdir())
