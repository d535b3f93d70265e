"""A character does what it agrees to, or says that it cannot or has given up, and why."""

import numpy as np
import pytest
from being.player import GROUND, MIDDLE, BeingPlayer, lay_meadow, meadow
from msgspec.structs import replace
from sandbox.player import Player

from lodur_harness.being.land import Cell
from lodur_harness.sandbox import Room
from lodur_harness.server.protocol.chat import ChatTerms, Say
from lodur_harness.server.protocol.shared import Pause, Scrub
from lodur_harness.server.protocol.tools import Launch, Pin
from lodur_harness.voice import chat
from lodur_harness.voice.grammar import parse
from voice.phrasings import MORE_PHRASINGS, PHRASINGS, misread
from voice.visitor import Visitor, as_shown


@pytest.mark.parametrize("table", [PHRASINGS, MORE_PHRASINGS])
def test_orders_are_told_from_questions(table):
    assert misread(table)[1] == []


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Go left and sit down", "walk left, sit"),
        ("Go to the nearest fruit and eat it", "forage, eat"),
        ("Go ahead and sit", "sit"),
        ("Walk, to the left", "walk left"),
        ("Raise your hand, the left one", "raise_hand left"),
        ("Walk, right?", "walk"),
        ("Go right ahead", "walk"),
        ("Go further left", "walk left"),
        ("Go left. No, go right!", "walk right"),
        ("Go left, no wait, right", "walk right"),
        ("Run right! No, stop!", "stop"),
        ("Sit down. Sorry, are you tired? Eat", "sit, eat"),
        ("Stop! No, don't jump", "stop, unknown"),
        ("stop stop stop", "stop"),
        ("Sit down Pip please", "sit"),
        ("Move your hand back in", "unknown"),
        ("Run? Are you mad?", ""),
        ("I can walk, run, and sit", ""),
        ("Which would you like, sit, stand, or run", ""),
        ("Run, or die", "run"),
        ("I can wait, so sit down", "sit"),
    ],
)
def test_a_clause_is_read_with_those_around_it(text, orders):
    found = [" ".join(filter(None, each)) if each else "unknown" for each in parse(text, "Pip").orders]
    assert ", ".join(found) == orders


@pytest.mark.parametrize(
    ("text", "answer", "verbs"),
    [
        ("Stop and eat", "All right, I will stop and eat.", ["stop", "eat"]),
        ("Go left, then eat", "so ask me again to eat.", ["walk"]),
        ("Eat and dance", "I will eat. I do not know how to do the rest.", ["eat"]),
        ("Dance and eat", "I do not know how to do that. You can say: eat, go left, stop.", []),
        ("Stop. Are you hungry?", "I will stop. I am not hungry.", ["stop"]),
        ("Wait, are you hungry?", "I am not hungry.", []),
        ("Can you move?", "My body is fit to move.", []),
    ],
)
def test_every_part_of_a_message_is_answered(text, answer, verbs):
    visitor = Visitor()
    assert answer in visitor.ask(text).text
    assert [each.verb for each in visitor.requests] == verbs


def test_a_model_cannot_agree_in_a_characters_place_nor_talk_over_its_giving_up(visitor, model):
    model.will_say("Of course!")
    visitor.say("Sit down")
    visitor.chat.tell("Pip", "I have given up.")
    visitor.hear("I have given up.")
    assert [(line.speaker, line.text) for line in visitor.lines[1:3]] == [
        ("model", "Of course!"),
        ("rules", "I cannot do that in this world."),
    ]


@pytest.fixture
def being_player(tmp_path):
    player = BeingPlayer(lay_meadow(tmp_path))
    yield player
    player.world.close()


def last_words(being_player):
    return as_shown(being_player.news(object), "Ask")[-1].text


def tell(being_player, text):
    being_player.send("Say", who="Ask", text=text)
    return last_words(being_player)


def test_no_suggested_request_harms_a_new_being_in_the_first_scene(tmp_path, monkeypatch):
    monkeypatch.setattr(chat, "RATE_WINDOW_S", 0)
    being_player = BeingPlayer(tmp_path)
    for request in being_player.news(ChatTerms)[0].requests:
        being_player.send("NewBeing", name="Ask")
        for _ in range(3):
            tell(being_player, request)
            being_player.wait(10)
        being_player.wait(90)
        assert (request, being_player.who.conscious, being_player.being.airway) == (request, True, "clear")
    being_player.send("NewBeing", name="Ask")
    assert "deep water that way, so I will stop short" in tell(being_player, "Run right")
    being_player.wait(10)
    assert tell(being_player, "Run right") == "I cannot do that now. There is deep water that way."

    being_player.send("SendTo", x=1000)
    being_player.wait(5)
    assert "could not breathe" in tell(being_player, "Sit down")
    assert "would drown" in tell(being_player, "Stop")
    tell(being_player, "Go left")
    being_player.wait(20)
    assert being_player.being.airway == "clear"
    being_player.world.close()


def test_the_being_stops_short_of_a_drop(being_player):
    cells = meadow()
    cells[GROUND : GROUND + 150, MIDDLE + 60 :] = Cell.NONE
    being_player.repaint(cells)
    assert "a drop" in tell(being_player, "Run right")
    being_player.wait(5)
    assert (being_player.being.x > MIDDLE + 40, being_player.being.y) == (True, GROUND)


@pytest.mark.parametrize("scenario", ["starve", "overfeed", "sprint", "hold_breath", "think_hard"])
def test_stop_ends_any_scenario(being_player, scenario):
    being_player.send("StartTrial", name=scenario)
    being_player.wait(4)
    assert tell(being_player, "Stop") == "All right, I will stop."
    being_player.wait(4)
    assert (being_player.being.trial, being_player.being.state, being_player.being.airway) == (
        None,
        "standing",
        "clear",
    )


def test_the_being_walks_to_fruit_and_eats_it_or_says_that_there_is_none(being_player):
    being_player.wait(3)
    fruit = len(being_player.being.fruit)
    assert "All right" in tell(being_player, "Walk to the nearest fruit and eat it")
    being_player.wait(12)
    assert len(being_player.being.fruit) == fruit - 1
    assert sum(being_player.being.track) > 0
    assert "no fallen fruit" in tell(being_player, "Find some fruit")


def test_the_being_says_why_it_has_given_up(being_player):
    tell(being_player, "Go left")
    cells = meadow()
    cells[:, MIDDLE - 80 : MIDDLE - 60] = Cell.SOIL
    being_player.repaint(cells)
    being_player.wait(5)
    assert last_words(being_player) == "I have given up on the way. A wall is in the way."

    being_player.repaint(meadow())
    tell(being_player, "Hold your breath")
    being_player.wait(70)
    assert "has passed out" in last_words(being_player)

    being_player.send("SetAutonomy", on=True)
    tell(being_player, "Sit down")
    being_player.wait(150)
    assert last_words(being_player) == "I am on the move again. I am hungry, and have seen fruit."


def heard(player, name):
    player.wait(0)
    return [line.text for line in as_shown(player.heard, name)]


def test_a_maimed_timid_puppet_warns_and_then_gives_up_with_its_reason(tmp_path):
    player = Player(tmp_path)
    joe = player.puppet()
    joe.tune(resolve=0.1)
    joe.sever("leg_l")
    player.wait(3)
    player.do(Say(joe.name, "Go left"))
    assert "may not manage it" in heard(player, joe.name)[-1]
    player.wait(3)
    assert heard(player, joe.name)[-1].startswith("I have given up trying to go left. I have lost my left leg.")
    assert joe.objective is None

    player.do(Scrub(3.6), Pause(False))
    assert len(heard(player, joe.name)) == 2
    player.wait(3)
    assert "given up" in heard(player, joe.name)[-1]


def test_a_pinned_puppet_says_so_and_a_free_one_has_nothing_to_add(tmp_path):
    player = Player(tmp_path)
    pinned = player.puppet().name
    free = player.puppet(x=3).name
    player.do(Pin(player.spot(pinned, "pelvis")), Say(pinned, "Go left"), Say(free, "Go left"))
    player.wait(14)
    player.do(Say(free, "Raise your hand"))
    player.wait(5)
    assert heard(player, pinned)[-1] == "I have given up trying to go left. I am tied fast."
    assert heard(player, free)[1:] == [
        "All right, I will go left.",
        "Raise your hand",
        "All right, I will raise my hand.",
    ]


@pytest.mark.parametrize("hazard", ["Fire", "Hot plate", "Shock pad"])
def test_a_puppet_stops_short_of_a_hazard(tmp_path, hazard):
    player = Player(tmp_path)
    joe = player.puppet()
    player.thing(hazard, y=2.1)
    player.wait(0.5)
    player.do(Say(joe.name, "Go left"))
    player.wait(6)
    assert heard(player, joe.name)[-1].endswith(f"The {hazard.lower()} is in my way, so I will stop short of it.")
    assert player.where(joe.name, "pelvis")[1] > 0.3
    assert not joe.wounds


def test_a_puppet_will_not_go_over_an_edge(tmp_path):
    player = Player(tmp_path, "The clinic", Room())
    player.do(Say("Edith", "Go left"))
    assert heard(player, "Edith")[-1] == "I cannot do that now. There is a drop that way."


def test_a_puppets_held_breath_ends_when_it_is_told_to_stop_or_faints(tmp_path):
    player = Player(tmp_path)
    player.store.put(replace(player.store.get("puppet", "Ordinary"), name="Hasty", tempo=20))
    joe = player.puppet(sort="Hasty")
    player.do(Say(joe.name, "Hold your breath"), Say(joe.name, "Stop"))
    assert not joe.airway_blocked

    player.do(Say(joe.name, "Hold your breath"))
    player.wait(10)
    assert heard(player, joe.name)[-1] == f"{joe.name} has passed out, and breathes again."
    assert (joe.conscious, joe.airway_blocked) == (True, False)


def test_a_puppet_takes_its_hand_out_of_the_box(tmp_path):
    player = Player(tmp_path)
    player.do(Launch("pain-box"))
    player.wait(4)
    inside = player.where("joe", "hand_r")
    player.do(Say("joe", "Take your hand out of the box"))
    player.wait(2)
    assert heard(player, "joe")[1:] == ["All right, I will take my hand back."]
    assert np.linalg.norm(player.where("joe", "hand_r") - inside) > 0.3
    player.do(Say("joe", "Take your hand out of the box"))
    assert "not holding a hand out" in heard(player, "joe")[-1]
