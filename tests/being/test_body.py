"""The sprite's body in the land."""

import pytest
from being.player import GROUND, MIDDLE, meadow
from PIL import Image

from lodur_harness.being.land import HEIGHT, Cell
from lodur_harness.server.protocol.being import FolderProblems


def pond():
    """It shelves from column 600 to a depth of 100."""
    cells = meadow()
    for x in range(600, 900):
        cells[GROUND : GROUND + min(x - 600, 100), x] = Cell.WATER
    return cells


def test_it_stands_on_soil_and_walks_or_runs_to_where_it_is_sent(player):
    player.wait(2)
    assert (player.being.x, player.being.y, player.being.state) == (MIDDLE, GROUND, "standing")
    player.send("SendTo", x=100)
    player.wait(2)
    walked = MIDDLE - player.being.x
    assert (player.being.state, player.being.facing, player.being.state_s) == ("walking", -1, 2)
    player.send("SendTo", x=100, run=True)
    player.wait(2)
    assert MIDDLE - walked - player.being.x > 2 * walked
    player.wait(10)
    assert (player.being.x, player.log[-1]) == (100, "Ask stands: it has arrived")


def test_the_frames_follow_the_state_and_the_time_in_it(player):
    def frames():
        return {player.wait(0.1) or player.being.frame for _ in range(20)}

    standing = frames()
    player.send("SendTo", x=0)
    walking = frames()
    assert min(len(standing), len(walking)) > 1
    assert not standing & walking


def test_the_harder_it_works_the_more_active_its_muscles_are(player):
    activities = []
    for command in ({"x": None}, {"x": 0}, {"x": 1023, "run": True}):
        player.send("SendTo", **command)
        player.wait(5)
        activities.append(player.who.organs.muscle.activity)
    assert 0.24 < activities[0] < 0.26 < activities[1] < 0.6 < 0.95 < activities[2]


def test_it_climbs_a_ledge_and_is_stopped_by_a_thin_wall_and_by_the_edge_even_at_full_speed(player):
    cells = meadow()
    cells[GROUND - 8 :, 550:] = cells[200:, 700] = Cell.SOIL
    player.repaint(cells)
    player.send("SendTo", x=900, run=True)
    player.wait(33, speed=1000)
    assert (player.being.x + player.being.width / 2, player.being.y) == (700, GROUND - 8)
    assert player.log[-1] == "Ask stands: a wall is in the way"
    player.send("SendTo", x=0)
    player.wait(33, speed=1000)
    assert (player.being.x, player.being.y) == (player.being.width / 2, GROUND)


def test_it_falls_when_its_ground_is_erased_and_a_long_fall_hurts(player):
    cells = meadow()
    cells[:, MIDDLE - 40 : MIDDLE + 40] = Cell.NONE
    player.repaint(cells)
    player.wait(0.5)
    assert (player.being.state, player.being.reason) == ("falling", "the ground under it has gone")
    player.wait(3)
    assert player.being.y == HEIGHT
    assert player.who.wounds["foot_l"].bruise > 0


def test_it_cannot_breathe_under_water_and_drowns_if_it_is_left_there(player):
    player.repaint(pond())
    player.send("SendTo", x=610)
    player.wait(10)
    assert player.being.airway == "clear"
    player.send("SendTo", x=750)
    player.wait_until(lambda: not player.who.alive)
    assert (player.being.state, player.being.cause_of_death) == ("dead", "suffocation")
    assert "Ask cannot breathe: its mouth is under water" in player.log


def test_with_autonomy_it_leaves_the_water_for_air(player):
    player.repaint(pond())
    player.send("SetAutonomy", on=True)
    player.send("SendTo", x=750)
    player.wait(100)
    assert (player.who.conscious, player.being.airway) == (True, "clear")
    assert "Ask walks: it needs air" in player.log


def test_it_steps_out_of_a_little_soil_and_is_buried_by_more_until_it_is_dug_out(player):
    cells = meadow()
    cells[GROUND - 10 :] = Cell.SOIL
    player.repaint(cells)
    assert player.being.y == GROUND - 10

    cells[100:] = Cell.SOIL
    player.repaint(cells)
    player.wait(25)
    assert (player.being.y, player.being.airway) == (GROUND - 10, "soil")
    assert player.being.oxygen < 0.45
    assert "held fast by soil" in player.refusal("SendTo", x=0)

    player.repaint(meadow())
    player.wait(30)
    assert (player.being.y, player.being.airway, player.who.conscious) == (GROUND, "clear", True)


def test_a_wrong_layer_keeps_the_last_good_world_and_says_why(player):
    (player.folder / "foreground.png").write_bytes(b"\x89PNG")
    player.wait_by_the_wall(lambda: player.news(FolderProblems)[-1].problems)
    assert player.news(FolderProblems)[-1].problems[0].startswith("foreground.png")
    assert player.being.y == GROUND


@pytest.mark.parametrize(
    ("stimulus", "reason"),
    [
        ({"stimulus": "touch"}, "a startle made it jump"),
        ({"stimulus": "heat", "region": "hand_r", "amount": 70}, "pain made it jump"),
    ],
)
def test_a_poke_or_a_burn_makes_it_jump(player, stimulus, reason):
    player.send("Inject", who="Ask", **stimulus)
    assert min(player.wait(0.1) or player.being.y for _ in range(20)) < GROUND
    assert f"Ask is in the air: {reason}" in player.log


def test_a_map_that_disagrees_with_its_layer_is_reported_though_the_land_is_the_same(player):
    assert player.news(FolderProblems)[-1].disagreements == []
    cells = meadow()
    cells[10, 20] = Cell.SOIL
    Image.fromarray(cells).save(player.folder / "foreground-cells.png")
    player.wait_by_the_wall(lambda: player.news(FolderProblems)[-1].disagreements)
    player.restart()
    assert "pixel (20, 10)" in player.news(FolderProblems)[-1].disagreements[0]
