"""The ground as a puppet senses it, against the engine's own rays."""

import mujoco
import numpy as np
import pytest
from playing import frames, play, positions, stage_with

import lodur
from lodur.core.model.ground import GROUND_POINTS
from lodur.mujoco import Stage
from lodur_harness.scenarios import start


def numbers(values):
    return " ".join(map(str, np.ravel(values)))


def rubble(random, kind):
    """Low things of one kind all round the origin, which is left clear. Returns assets and geoms."""
    if kind == "hfield":
        heights = random.random((23, 17))
        asset = f'<hfield name="it" nrow="23" ncol="17" size="2 3 .2 1" elevation="{numbers(heights)}"/>'
        return asset, '<geom type="hfield" hfield="it" euler="2 -3 40" pos=".1 .2 .1"/>'
    asset = f'<mesh name="it" vertex="{numbers(random.uniform(-0.16, 0.16, (30, 3)))}"/>'
    geoms = ""
    for angle in np.linspace(0, 2 * np.pi, 12, endpoint=False):
        shape = 'mesh="it"' if kind == "mesh" else f'size="{numbers(random.uniform(0.08, 0.13, 3))}"'
        place = numbers([0.62 * np.cos(angle), 0.62 * np.sin(angle), 0])
        geoms += f'<geom type="{kind}" {shape} pos="{place}" euler="{numbers(random.uniform(0, 360, 3))}"/>'
    return asset, geoms


def sample_points(stage, joe):
    pelvis = stage.body(joe, "pelvis")
    left = pelvis.xmat.reshape(3, 3)[:2, 1]
    left = left / np.linalg.norm(left)
    return pelvis.xpos[:2] + GROUND_POINTS @ [(left[1], -left[0]), left] * joe.height / 1.741


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["box", "sphere", "capsule", "cylinder", "mesh", "hfield"])
def test_the_samples_are_the_heights_that_a_ray_finds(kind, seed):
    random = np.random.default_rng(seed)
    asset, geoms = rubble(random, kind)
    floor = '<geom type="plane" size="0 0 1"/>'
    stage = Stage(
        mujoco.MjSpec.from_string(f"<mujoco><asset>{asset}</asset><worldbody>{floor}{geoms}</worldbody></mujoco>")
    )
    at = (0, 0, stage.ground_height((0, 0, 2)) + 0.1)
    joe = stage.spawn("joe", at=at, facing=random.uniform(0, 6.28), height=random.uniform(1.5, 2))
    play(stage, 1 / 60)
    stage.tick(0.0)
    wanted = [stage.ground_height((x, y, 0.6)) for x, y in sample_points(stage, joe)]
    assert np.ptp(wanted) > 0.02
    assert joe._me["ground_heights"] == pytest.approx(wanted, abs=1e-4)


def test_a_level_of_thousands_of_shapes_is_sensed_where_the_puppet_is():
    tiles = "".join(
        f'<geom type="box" size=".5 .5 {0.01 + 0.002 * ((x + 2 * y) % 5)}" pos="{x} {y} 0"/>'
        for x in range(-25, 25)
        for y in range(-25, 25)
    )
    stage = stage_with(tiles)
    joe = stage.spawn("joe", at=(0, 0, 0.02))
    joe.want(lodur.GoTo((9, 4, 0)))
    for _ in range(10):
        play(stage, 0.5)
        stage.tick(0.0)
        wanted = [stage.ground_height((x, y, 0.3)) for x, y in sample_points(stage, joe)]
        assert joe._me["ground_heights"] == pytest.approx(wanted, abs=1e-6)
    assert stage.body(joe, "pelvis").xpos[0] > 4


@pytest.mark.parametrize(
    "thing",
    [
        '<geom type="box" size="9 .1 2" pos="0 .45 0"/>',
        '<geom type="box" size=".3 .6 .02" pos="3.1 0 .75"/>',
        '<geom type="box" size="9 9 .1" pos="0 0 .1" contype="0" conaffinity="0"/>',
        '<geom type="box" size="9 9 .1" pos="0 0 2.2"/>',
    ],
    ids=["wall", "table", "fog", "ceiling"],
)
def test_what_is_no_ground_to_step_on_leaves_the_gait_as_it_was(thing):
    ends = []
    for things in ("", thing):
        stage = stage_with(things)
        joe = stage.spawn("joe")
        joe.want(lodur.Move((1.0, 0)))  # which avoids nothing
        play(stage, 2.5)
        ends.append(positions(stage, joe))
    assert ends[1] == pytest.approx(ends[0], abs=1e-3)


@pytest.mark.parametrize("seed", range(1, 6))
def test_it_walks_over_a_gentle_ramp(seed):
    assert start("course", seed, {"ground": "ramp", "difficulty": 0.5}).play().measures()["crossed"]


def test_each_seed_builds_another_course():
    assert len({start("course", seed).goal.point for seed in range(6)}) == 6


@pytest.mark.parametrize("seed", range(1, 4))
def test_a_runner_slows_to_a_walk_before_a_kerb(seed):
    stage = stage_with('<geom type="box" size="5 9 .08" pos="17 0 .08"/>')
    joe = stage.spawn("joe", height=1.4 + 0.2 * seed)
    joe.want(lodur.Move((4, 0)))
    along_m = np.array([stage.body(joe, "pelvis").xpos[0] for _ in frames(stage, 9)])
    speeds = np.diff(along_m) * 60
    assert speeds[along_m[1:] < 11].max() > 3.3
    assert speeds[np.searchsorted(along_m, 11.7)] < 2
    assert joe.upright
    assert along_m[-1] > 14
