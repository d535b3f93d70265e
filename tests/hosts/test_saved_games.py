"""Saving a game, and loading it on another stage, whose level may have changed."""

import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.on_mujoco import MujocoWorld
from hosts.suite import each_host
from hosts.test_kinematic import standing

import lodur
from lodur import debug

RIFLE = Thing("rifle", (0.2, 0.02, 0.02), (4, 4, 0.02), kilograms=1)
BALL = Thing("ball", 0.1, (3, -3, 0.1), kilograms=1)
ROOM = {"capacity": 5, "simulated": 3}


def fight(host):
    world = host(RIFLE, BALL, **ROOM)
    joe = world.spawn("joe", resolve=0.9, height=1.9, tempo=2)
    ann, dead = world.spawn("Änn", at=(0, 3, 0), species="being"), world.spawn("dead", at=(0, -3, 0))
    world.stage.set_pose(world.spawn("extra", at=(9, 9, 0)), standing(9, 9))
    world.stage.attach(joe, "hand_r", "rifle")
    joe.tune(reaction_s=0.1), joe.want(lodur.GoTo((8, 0, 0), speed=1.0), pull=0.7), joe.aim("hand_r", (30, 0, 1))
    ann.sever("leg_l"), ann.tourniquet("leg_l"), ann.shoot("chest", 0.3), dead.kill()
    world.play(2)
    world.throw(world.thing("ball"), (0, 1, 4))
    return world


def facts_of(world, who):
    state = who.lost_limbs, who.tourniquets, who.cause_of_death, who.objective, who.pull, who.holding
    return *state, who.species.name, who.species.values, who.resolve, who.height, world.stage.is_simulated(who)


@each_host()
def test_a_fight_goes_on_in_a_new_stage_as_it_would_have(host, tmp_path):
    world, later = fight(host), host(RIFLE, BALL, **ROOM)
    world.stage.save(file := tmp_path / "slot 1.cc")
    assert later.stage.load(file) == []
    for was, now in zip(world.crowd, later.crowd, strict=True):
        assert now.name == was.name
        assert facts_of(later, now) == facts_of(world, was)
        assert debug.condition(now) == pytest.approx(debug.condition(was), abs=1e-9)
        pose = np.concatenate(world.stage.pose_of(was))
        assert np.concatenate(later.stage.pose_of(now)) == pytest.approx(pose, abs=1e-5)
    assert later.crowd.time == pytest.approx(world.crowd.time, abs=0.02) and len(later.stage.loose_limbs()) == 1
    world.play(1.5)
    assert not {"severed", "died", "wounded", "released"} & {each.kind for each in later.play(1.5)}
    for name in ("rifle", "ball"):
        assert later.look(later.thing(name)).centre == pytest.approx(world.look(world.thing(name)).centre, abs=0.6)
    assert later.crowd["joe"].upright and later.crowd["Änn"].blood == pytest.approx(world.crowd["Änn"].blood, abs=0.002)


@each_host()
def test_loading_on_the_same_stage_keeps_the_handles_and_drops_newcomers(host, tmp_path):
    world = fight(host)
    joe, at = world.crowd["joe"], world.stage.pose_of("joe").root_position
    world.stage.save(file := tmp_path / "quick.cc")
    joe.kill(), world.spawn("late", at=(5, 5, 0))
    world.play(1)
    world.stage.load(str(file))
    assert joe.alive and world.crowd["joe"] is joe and "late" not in world.crowd
    assert world.stage.pose_of(joe).root_position == pytest.approx(at, abs=1e-5)


@each_host()
def test_in_a_patched_level_it_says_what_it_could_not_put_back(host, tmp_path):
    world = fight(host)
    world.stage.save(file := tmp_path / "old.cc")
    x, y, _ = world.stage.pose_of("joe").root_position.tolist()
    patched = host(
        Thing("new", 0.2, (-5, 0, 0.2), kilograms=5), Thing("pillar", (0.3, 0.3, 2), (x, y, 2)), BALL, **ROOM
    )
    notes = patched.stage.load(file)
    assert [
        any(words in each for each in notes) for words in ("no longer has 'rifle'", "no longer holds", "moved")
    ] == [True] * 3
    assert patched.look(patched.thing("ball")).velocity[2] == pytest.approx(4, abs=1e-3)
    patched.play(2)
    assert patched.crowd["joe"].upright and not patched.crowd["joe"].wounds and patched.crowd["Änn"].wounds
    assert patched.look(patched.thing("new")).centre == pytest.approx((-5, 0, 0.2), abs=0.01)


@each_host()
def test_a_file_that_cannot_be_used_changes_nothing_and_is_not_replaced(host, tmp_path):
    fight(host).stage.save(good := tmp_path / "good.cc")
    (cut := tmp_path / "cut.cc").write_bytes(good.read_bytes()[:-40])
    (letter := tmp_path / "letter.txt").write_text("Dear all")
    world = host(capacity=2)
    joe = world.spawn("joe")
    for file, words in (
        (cut, "damaged"),
        (letter, "not a saved game"),
        (tmp_path / "none", "no saved game"),
        (good, "room for 2"),
    ):
        with pytest.raises(ValueError, match=words):
            world.stage.load(file)
    with pytest.raises(ValueError, match="not replaced"):
        world.stage.save(letter)
    assert list(world.crowd) == [joe] and letter.read_text() == "Dear all"


def test_a_game_saved_in_version_1_opens_whole():
    """Never save `game-v1.cc` again: it stands for every game that players keep."""
    world = MujocoWorld(RIFLE, BALL, **ROOM)
    assert world.stage.load(Path(__file__).with_name("game-v1.cc")) == []
    joe, ann, dead, extra = world.crowd
    assert (joe.holding, joe.objective, joe.pull) == ({"hand_r": "rifle"}, lodur.GoTo((8, 0, 0), speed=1.0), 0.7)
    assert (joe.resolve, joe.tempo, joe.species.values["reaction_s"]) == (0.9, 2, 0.1)
    assert (ann.name, ann.lost_limbs, ann.tourniquets, ann.species.name) == ("Änn", ("leg_l",), ("leg_l",), "being")
    assert ann.wounds["chest"].cut > 0 and not dead.alive and not world.stage.is_simulated(extra)
    assert world.stage.pose_of(extra).root_position == pytest.approx((9, 9, 0.92))
    assert len(world.stage.loose_limbs()) == 1 and world.look(world.thing("ball")).velocity == pytest.approx((0, 1, 4))


def test_a_hundred_kills_during_a_save_lose_no_earlier_save(tmp_path):
    world, file, random = fight(MujocoWorld), tmp_path / "slot.cc", np.random.default_rng(1)
    world.stage.save(file)
    reader = MujocoWorld(RIFLE, BALL, **ROOM)
    for _ in range(100):
        if (child := os.fork()) == 0:
            try:
                while True:
                    world.stage.save(file)
            finally:
                os._exit(1)
        time.sleep(random.uniform(0, 0.03))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
        assert reader.stage.load(file) == [] and len(reader.crowd) == 4


@each_host()
def test_one_that_hangs_from_a_rail_with_no_name_goes_on_hanging(host, tmp_path):
    things = Thing("deck", (1, 1, 0.1), (-1, 0, 3.9)), Thing("", (0.02, 2, 0.02), (0.5, 0, 5.7))
    world, later = host(*things), host(*things)
    world.spawn("joe", at=(-0.8, 0, 4)).want(lodur.Move((0.8, 0)))
    world.play(5)
    world.stage.save(file := tmp_path / "hanging.cc")
    assert later.stage.load(file) == [] and world.crowd["joe"].behaviour == "hang"
    assert not {"gripped", "released"} & {each.kind for each in later.play(3)}
    assert later.crowd["joe"].behaviour == "hang"


@each_host()
def test_a_haul_goes_on(host, tmp_path):
    world, later = host(), host()
    world.spawn("ann", posture="supine").kill()
    joe = world.spawn("joe", at=(-2, 1, 0), resolve=0.9)
    joe.want(lodur.Drag("ann", to=(-9, 0, 0)))
    next(time for time in world.frames(12) if joe.behaviour == "drag")
    world.play(2)
    world.stage.save(file := tmp_path / "hauling.cc")
    later.stage.load(file)
    assert "released" not in [each.kind for each in later.play(2)] and later.crowd["joe"].behaviour == "drag"


@each_host()
def test_a_fade_back_to_the_game_s_poses_goes_on(host, tmp_path):
    world = host(**ROOM)
    joe = world.spawn("joe")
    world.stage.set_pose(joe, standing())
    world.stage.simulate(joe)
    world.stage.set_pose(joe, standing(3))
    world.stage.resume(joe)
    world.play(0.5)
    world.stage.save(file := tmp_path / "fade.cc")
    world.stage.load(file)
    path = [world.stage.pose_of(joe).root_position[0] for _ in world.frames(4)]
    assert path[0] < 0.5
    assert np.diff(path).max() < 0.05
    assert path[-1] == pytest.approx(3)


@each_host()
def test_one_that_was_killed_while_no_body_was_free_still_falls(host, tmp_path):
    world = host(capacity=2, simulated=1)
    world.spawn("first", at=(0, 5, 0))
    world.stage.set_pose(dead := world.spawn("dead"), standing())
    world.stage.shoot((5, 5, 1.3), (-1, 0, 0), 1.0)
    dead.kill()
    world.play(0.1)
    assert not world.stage.is_simulated(dead)
    world.stage.save(file := tmp_path / "busy.cc")
    world.stage.load(file)
    world.play(6)
    assert world.stage.pose_of(dead).root_position[2] < 0.4


@pytest.mark.parametrize("path", [".", "", None])
def test_a_path_that_names_no_file_is_refused(path):
    stage = MujocoWorld().stage
    for call in (stage.save, stage.load):
        with pytest.raises(ValueError, match="must name a file"):
            call(path)
