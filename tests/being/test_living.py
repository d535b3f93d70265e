"""Hunger, food, the scenarios and autonomy."""

import numpy as np
import pytest
from being.player import GROUND, MIDDLE, TREE, meadow

import lodur
from lodur_harness.being.land import HEIGHT, WIDTH, Cell
from lodur_harness.server.protocol.chat import Said


def test_left_alone_it_grows_hungry_stays_put_and_starves(player):
    assert player.being.effect_frame is None
    player.wait(180)
    assert (player.being.hungry, player.being.effect_frame is None) == (True, False)
    player.wait_until(lambda: not player.who.alive)
    dead = player.being
    assert 5 * 60 < dead.age_s < 20 * 60
    assert (dead.x, dead.state, dead.heart_bpm, dead.cause_of_death) == (MIDDLE, "dead", 0, "starvation")
    player.wait(100)
    assert player.being.age_s == dead.age_s > player.view("Clock").time - 10


def test_nothing_raises_the_dead(player):
    player.wait(600, speed=1000)
    assert "death lasts" in player.refusal("Feed")
    assert "death lasts" in player.refusal("Treat", who="Ask", treatment="heal")
    assert "death lasts" in player.refusal("SetVariable", who="Ask", variable="brain.glucose", value=1)
    assert not player.who.alive


def test_a_helping_is_eaten_moves_along_the_gut_and_ends_hunger(player):
    player.wait(170)
    player.send("Feed")
    assert (player.being.state, player.being.food_waiting) == ("eating", 1.0)
    player.wait(60)
    assert (player.being.state, player.being.hungry) == ("standing", False)
    assert np.argmax(player.being.track) >= 2
    assert [bool(player.refusal("Feed")) for _ in range(4)] == [False, False, False, True]


def test_any_variable_can_be_set_and_a_wrong_one_is_answered_with_the_choices(player):
    player.send("Watch", who="Ask")
    player.send("SetVariable", who="Ask", variable="muscle.glucose", value=0.1)
    assert player.view("Inspection").organs[-1].glucose == 0.1
    assert "brain.oxygen" in player.refusal("SetVariable", who="Ask", variable="soul", value=1)
    assert "does not take Undo" in player.refusal("Undo")


def test_starving_empties_the_gut_and_outlasts_autonomy_until_it_is_fed(player):
    player.send("SetAutonomy", on=True)
    player.send("Feed")
    player.send("StartTrial", name="starve")
    player.wait(250)
    assert (player.being.hungry, player.being.x) == (True, MIDDLE)
    player.send("Feed")
    assert player.being.trial is None


def test_overfeeding_ends_in_refused_helpings_and_spilt_food(player):
    player.send("StartTrial", name="overfeed")
    player.wait(300)
    assert "Ask refuses a helping: it is too full" in player.log
    assert player.who.ledger.glucose.spill > 0.1


def test_only_a_full_stomach_is_called_too_full(player):
    life = player.world.playback.life
    with pytest.raises(lodur.StomachFullError, match="too full"):
        life.eat("a test", amount=500)
    with pytest.raises(ValueError, match="must be between"):
        life.eat("a test", amount=-1)


def test_a_sprint_speeds_the_heart_and_with_autonomy_it_then_sits_until_it_is_rested(player):
    resting = player.being.heart_bpm
    player.send("Feed")
    player.send("Feed")
    player.send("SetAutonomy", on=True)
    player.send("StartTrial", name="sprint")
    player.wait(30)
    assert player.being.heart_bpm > resting + 7
    player.wait(35)
    assert (player.being.state, player.being.reason) == ("sitting", "it is tired")
    player.wait_until(lambda: "Ask stands: it is rested" in player.log, 200)


def test_it_holds_its_breath_until_it_faints_and_then_comes_round(player):
    player.send("StartTrial", name="hold_breath")
    player.wait_until(lambda: player.being.state == "unconscious", 60)
    assert "unconscious" in player.refusal("Feed")
    player.wait(30)
    assert "Ask stands: it has come round" in player.log
    assert player.being.state == "standing"


def test_thinking_hard_costs_the_brain_glucose(player):
    player.send("StartTrial", name="think_hard")
    player.wait(20)
    player.wait_until(lambda: player.who.organs.brain.activity > 0.8, 2)  # a beat between two bills pays nothing
    assert player.who.ledger.glucose.thought > 0.05


def test_with_autonomy_it_lives_on_fallen_fruit_and_starves_without_a_tree(player):
    player.send("SetAutonomy", on=True)
    player.wait(100)
    assert player.being.x == MIDDLE
    player.wait(1800, speed=1000)
    assert player.who.conscious
    assert abs(player.being.x - TREE) < 20

    player.repaint(np.zeros((HEIGHT, WIDTH), np.uint8), "background")
    player.wait(1800, speed=1000)
    assert player.being.cause_of_death == "starvation"


def test_fruit_behind_a_wall_is_no_help(player):
    cells = meadow()
    cells[GROUND - 60 :, 400] = Cell.SOIL
    player.repaint(cells)
    player.send("SetAutonomy", on=True)
    player.wait(200)
    assert "finds no food" in player.being.reason


def test_it_does_what_it_is_asked(player):
    player.send("Say", who="Ask", text="Please walk left")
    player.wait(10)
    player.send("Say", who="Ask", text="Sit down")
    assert (player.being.x < MIDDLE, player.being.state, player.being.reason) == (True, "sitting", "you asked it to")
    assert [each.line.speaker for each in player.news(Said)] == ["player", "rules"] * 2
