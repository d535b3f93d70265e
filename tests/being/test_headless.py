"""A being that a program drives, and the replay of its life for the page."""

import json
import math
from contextlib import closing

import httpx
import numpy as np
import pytest
from being.painted import paint_world
from being.player import GROUND, TAB, TREE, BeingPlayer, meadow, paint
from websockets.sync.client import connect

import lodur.debug
from lodur_harness.being.land import WIDTH, Cell
from lodur_harness.being.simulation.orchard import REACH
from lodur_harness.headless import ActionRefusedError, Being
from lodur_harness.headless.replay import Recording, ReplayWorld
from lodur_harness.server.protocol.shared import Notice


def go(being, pixels):
    being.walk(pixels)
    while being.state == "walking":
        being.advance(0.25)


def go_to(being, x):
    go(being, x - being.position[0])


def variables(character):
    return {name: each.value for name, each in lodur.debug.variables(character).items()}


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_a_life_leaves_the_folder_and_its_saved_being_alone_while_a_server_runs_there(player):
    player.wait(20)
    player.restart()
    player.send("Pause", paused=True)
    before = contents(player.folder)
    being = Being(player.folder)
    with being.watch():
        being.advance(600)
    assert being.character.cause_of_death == "starvation"
    assert contents(player.folder) == before
    player.restart()
    assert player.being.alive
    assert player.being.age_s == 20


def test_files_that_a_folder_lacks_are_the_defaults_and_are_not_written_there(tmp_path):
    before = contents(paint_world(tmp_path, 0))
    assert Being(tmp_path).render().shape == (512, 1024, 3)
    assert contents(tmp_path) == before


def test_a_folder_that_is_no_world_is_refused(tmp_path, meadow_folder):
    with pytest.raises(ValueError, match="no folder"):
        Being(tmp_path / "typo")
    with pytest.raises(ValueError, match="not a world"):
        Being(tmp_path)
    (meadow_folder / "far.png").write_bytes(b"not a picture")
    with pytest.raises(ValueError, match=r"far\.png"):
        Being(meadow_folder)


def test_each_new_being_finds_the_folder_as_it_now_is(meadow_folder):
    assert Being(meadow_folder).position[1] == GROUND
    paint(meadow_folder, "foreground", np.roll(meadow(), -10, axis=0))
    assert Being(meadow_folder).position[1] == GROUND - 10


def test_the_seed_moves_the_birthplace_and_the_fruit():
    beings = [Being(seed=seed) for seed in range(5)]
    assert len({each.position for each in beings}) == 5
    for being in beings:
        go_to(being, 500)
        being.advance(30)
    assert len({each.surroundings.left.fruit for each in beings}) > 2


def test_a_life_is_the_same_however_its_time_is_divided(meadow_folder):
    whole, divided = Being(meadow_folder, 3), Being(meadow_folder, 3)
    for being in (whole, divided):
        being.run(300)
    whole.advance(10)
    for _ in range(1000):
        divided.advance(0.01)
    assert divided.age_s == 10
    assert divided.position == whole.position
    assert variables(divided.character) == variables(whole.character)


def test_fruit_is_eaten_from_just_where_the_surroundings_say_and_only_once(meadow_folder):
    being = Being(meadow_folder)
    go_to(being, TREE + 100)
    being.advance(2)
    assert being.surroundings.left.fruit == 100 - REACH
    assert being.surroundings.right.fruit is None
    go(being, 1 - being.surroundings.left.fruit)
    with pytest.raises(ActionRefusedError, match="no fruit in reach"):
        being.eat()
    go(being, -1)
    assert being.surroundings.has_fruit_in_reach
    being.eat()
    assert being.state == "eating"
    assert being.character.ledger.glucose.intake == 1
    assert not being.surroundings.has_fruit_in_reach


def test_a_full_being_leaves_the_fruit_where_it_is(meadow_folder):
    being = Being(meadow_folder)
    go_to(being, TREE)
    being.advance(2)
    being.character.feed(3)
    with pytest.raises(ActionRefusedError, match="too full"):
        being.eat()
    assert being.surroundings.has_fruit_in_reach


@pytest.mark.parametrize("seed", range(4))
def test_water_walls_and_drops_are_just_where_the_surroundings_say(tmp_path, seed):
    being = Being(paint_world(tmp_path, seed), seed)
    way = -1 if being.surroundings.left.deep_water else 1

    def ahead():
        return being.surroundings[way > 0]

    def airway_after(pixels):
        go(being, way * pixels)
        being.advance(0.5)
        return being.character.airway_blocked

    assert not airway_after(ahead().deep_water - 1)
    assert airway_after(1)
    assert airway_after(ahead().shore - 1)
    assert not airway_after(1)
    if seed % 2:
        assert ahead().drop is None
        go(being, way * ahead().wall)
        with pytest.raises(ActionRefusedError, match="wall"):
            being.walk(way)
    else:
        assert ahead().wall is None
        go(being, way * ahead().drop)
        assert being.state == "standing"
        go(being, way * 5)
        assert being.state == "falling"


def test_a_being_that_is_born_in_soil_cannot_move_and_suffocates(meadow_folder):
    paint(meadow_folder, "foreground", np.full_like(meadow(), Cell.SOIL))
    being = Being(meadow_folder)
    assert being.surroundings.left.wall == 0
    with pytest.raises(ActionRefusedError, match="held fast"):
        being.run(10)
    being.advance(200)
    assert being.character.cause_of_death == "suffocation"


def test_the_dead_refuse_every_action(meadow_folder):
    being = Being(meadow_folder)
    being.advance(1e9)
    assert being.age_s < 600
    for act in (Being.stand, Being.sit, Being.eat, lambda it: it.walk(9), lambda it: it.think(9)):
        with pytest.raises(ActionRefusedError, match="is dead"):
            act(being)


def test_healing_the_dead_is_an_error_and_not_a_life_without_time(meadow_folder):
    being = Being(meadow_folder)
    being.advance(1e9)
    being.character.heal()
    for act in (Being.stand, lambda it: it.advance(1)):
        with pytest.raises(ValueError, match="death lasts"):
            act(being)


def test_a_seed_in_the_place_of_the_world_is_named():
    with pytest.raises(ValueError, match="seed="):
        Being(1)


def test_a_thought_is_paid_for_and_logged(meadow_folder):
    thinker, twin = Being(meadow_folder), Being(meadow_folder)
    thinker.think(200, "Where is\nthe fruit?")
    for being in (thinker, twin):
        being.advance(10)
    assert (0, "Ask thinks for 200 tokens: “Where is the fruit?”") in thinker.log
    assert thinker.character.ledger.glucose.thought == pytest.approx(200 * 0.000105)
    assert thinker.character.organs.brain.glucose < twin.character.organs.brain.glucose


@pytest.mark.parametrize(
    ("call", "value", "named"),
    [
        *(("advance", each, "seconds") for each in (-1, math.nan, math.inf, "1", True)),
        *(("walk", each, "pixels") for each in (1.5, "left", None)),
        *(("think", each, "tokens") for each in (-1, 0.5, "hello")),
    ],
)
def test_a_wrong_argument_is_named_and_is_not_taken_for_a_refusal(meadow_files, call, value, named):
    with pytest.raises(ValueError, match=named) as raised:
        getattr(Being(meadow_files), call)(value)
    assert not isinstance(raised.value, ActionRefusedError)


def test_the_picture_shows_the_being_where_it_is_and_the_way_it_faces(meadow_folder):
    being = Being(meadow_folder)
    pictures = []
    for start in (600, 800):
        go_to(being, start)
        go_to(being, 700)
        pictures.append(being.render()[GROUND - 80 : GROUND, 400:WIDTH])
    columns = pictures[0].any(axis=(0, 2)).nonzero()[0] + 400
    assert 675 < columns[0] < 700 < columns[-1] < 725
    assert np.array_equal(pictures[0][:, 260:340], pictures[1][:, 260:340][:, ::-1])


class Spectator(BeingPlayer):
    def __init__(self, being, scratch):
        being._recording = Recording(being._life)
        scratch.mkdir()
        self.world = ReplayWorld(scratch, being._scene, being._recording)
        self.heard = []


@pytest.fixture
def watched(tmp_path):
    """A being with an eventful two minutes behind it, and a world that has yet to play them."""
    being = Being(paint_world(tmp_path / "painted", 1), seed=5)
    being.advance(7)
    spectator = Spectator(being, tmp_path / "scratch")
    random = np.random.default_rng(0)
    for turn in range(40):
        being.think(30, f"Turn {turn}")
        if turn == 20:
            being.character.cut("hand_l", 0.1)
        elif being.surroundings.left.wall > 40 < being.surroundings.right.wall:
            being.run(int(random.integers(-20, 20)))
        being.advance(3)
    with closing(spectator.world):
        yield being, spectator


def test_the_replay_waits_for_a_tab_plays_the_very_same_life_and_waits_for_the_program(watched):
    being, spectator = watched
    spectator.wait(5)
    assert spectator.being.age_s == 7
    spectator.heard = spectator.world.join(TAB)
    spectator.wait(200, speed=200)
    assert spectator.being.age_s == being.age_s
    assert (spectator.being.x, spectator.being.y) == being.position
    assert variables(spectator.who) == variables(being.character)
    assert [each for each in spectator.log if "Turn" in each] == [words for _, words in being.log if "Turn" in words]
    being.advance(1000)
    spectator.wait(1000, speed=1000)
    assert spectator.being.cause_of_death == being.character.cause_of_death is not None


def test_the_page_can_scrub_the_replay_and_play_it_again_but_not_change_it(watched):
    being, spectator = watched
    spectator.heard = spectator.world.join(TAB)
    spectator.wait(100)
    for kind, fields in [("Feed", {}), ("StepBeat", {}), ("NewBeing", {}), ("Say", {"who": "Ask", "text": "Sit"})]:
        assert "A program is living this life" in spectator.refusal(kind, **fields)
    notices = len(spectator.news(Notice))
    spectator.send("Scrub", time=0)
    assert spectator.being.age_s == 7
    spectator.send("Pause", paused=False)
    spectator.wait(200)
    assert spectator.being.what_if is None
    assert len(spectator.news(Notice)) == notices
    assert variables(spectator.who) == variables(being.character)
    assert len([each for each in spectator.log if "Turn" in each]) == 40


def test_watching_serves_the_page_for_as_long_as_the_block_lasts(meadow_folder):
    being = Being(meadow_folder)
    with being.watch() as url:
        being.sit()
        being.advance(1)
        with connect(f"{url.replace('http', 'ws')}being/ws", max_size=None, proxy=None) as socket:
            assert any(each.get("state") == "sitting" for each in map(json.loads, socket))
        with pytest.raises(ValueError, match="already being watched"), being.watch():
            pass
    with pytest.raises(httpx.ConnectError):
        httpx.get(url, trust_env=False)
