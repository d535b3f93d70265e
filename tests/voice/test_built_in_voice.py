import pytest

import lodur
from lodur import debug
from lodur_harness.server.protocol.chat import MAX_LINES, MAX_MESSAGE_LENGTH, ChatTerms
from lodur_harness.voice import chat
from lodur_harness.voice.grammar import parse
from lodur_harness.voice.requests import EXAMPLES
from voice.visitor import Visitor, as_shown


@pytest.fixture
def visitor():
    return Visitor()


def test_it_is_labelled_as_rule_based_and_costs_the_brain_nothing(visitor):
    assert visitor.ask("Hello").speaker == "rules"
    assert visitor.chat.greeting()[0] == ChatTerms(None, ["Eat", "Go left", "Stop"], MAX_MESSAGE_LENGTH, MAX_LINES)
    assert visitor.tokens_paid() == 0


def test_it_says_that_it_is_hungry_only_while_it_is(visitor):
    assert "I am not hungry. My stomach is empty" in visitor.ask("Are you hungry?").text
    while not visitor.pip.hungry:
        visitor.crowd.run(10)
    assert "I am hungry." in visitor.ask("are you HUNGRY").text
    assert "hungry" in visitor.ask("How are you?").text

    assert visitor.ask("Please eat something, Pip.").text == "All right, I will eat."
    assert "digesting" in visitor.ask("Did you eat?").text


def test_it_gives_its_pulse_and_what_drives_it(visitor):
    assert "Nothing much" in visitor.ask("What's your pulse?").text
    debug.set_variable(visitor.pip, "effort", 0.25)
    visitor.crowd.run(10)
    answer = visitor.ask("Why is your heart racing?").text
    assert f"{visitor.pip.heart_bpm:.0f} times a minute" in answer
    assert "muscles are working" in answer


def test_it_names_its_wounds_and_remembers_getting_them():
    visitor = Visitor(species="human")
    assert visitor.ask("Does anything hurt?").text == "Nothing hurts. I have no cut, burn or bruise."
    visitor.pip.sever("arm_r")
    visitor.pip.cut("thigh_l", 0.3)
    visitor.crowd.run(3)

    answer = visitor.ask("Are you hurt? Are you bleeding?").text
    for fact in ("lost my right arm", "cut on my left thigh", f"{visitor.pip.blood:.0%} of my blood"):
        assert fact in answer
    assert "loses the right" in visitor.ask("What happened?").text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Can you breathe?", "getting no air"),
        ("how do you feel", "unable to breathe"),
        ("Are you hot?", "on my left hand"),
        ("Where are you?", "standing, by the pond"),
        ("How old are you?", "alive for 5 seconds"),
        ("Are you an AI?", "simple rules"),
        ("What is the capital of Peru?", "did not follow"),
        ("你好", "did not follow"),
    ],
)
def test_it_answers_from_the_body_or_admits_that_it_cannot(visitor, question, words):
    visitor.pip.block_airway()
    visitor.pip.feel(lodur.Heat("hand_l", celsius=42), seconds=10)
    visitor.crowd.run(5.1)
    assert words in visitor.ask(question).text


def test_every_example_that_the_page_offers_is_understood():
    assert {parse(example).orders[0].verb: example for example in EXAMPLES.values()} == EXAMPLES


def test_it_promises_only_what_the_world_carries_out(visitor):
    assert visitor.ask("Sit down").text == "I cannot do that in this world."
    assert visitor.requests == []
    answers = [visitor.ask("eat").text for _ in range(5)]
    assert answers.count("All right, I will eat.") == len(visitor.requests) < 5
    assert answers[-1].startswith("I cannot do that now.")


@pytest.mark.parametrize(("state", "reading"), [("unconscious", "conscious"), ("dead", "alive")])
def test_the_unconscious_and_the_dead_neither_answer_nor_obey(visitor, state, reading):
    visitor.pip.block_airway()
    while getattr(visitor.pip, reading):
        visitor.crowd.run(5)
    line = visitor.ask("Eat")
    assert (line.speaker, line.text) == ("note", f"Pip is {state}, and does not answer.")
    assert visitor.requests == []


@pytest.mark.parametrize(
    ("who", "text", "reason"),
    [
        ("Pip", " \n", "nothing in"),
        ("Pip", "a" * (MAX_MESSAGE_LENGTH + 1), "at most 500"),
        ("Pop", "Hi", "Choose from"),
    ],
)
def test_a_bad_message_is_refused_and_leaves_no_line(visitor, who, text, reason):
    with pytest.raises(ValueError, match=reason):
        visitor.say(text, who)
    assert visitor.chat.poll() == []


def test_a_flood_is_refused_and_history_is_bounded(visitor, monkeypatch):
    monkeypatch.setattr(chat, "RATE_WINDOW_S", 1e9)
    for _ in range(chat.MAX_MESSAGES):
        visitor.say("Hi")
    with pytest.raises(ValueError, match="Wait a little"):
        visitor.say("Hi")

    monkeypatch.setattr(chat, "RATE_WINDOW_S", 0)
    for count in range(MAX_LINES):
        visitor.say(f"Hi {count}")
    kept = visitor.chat.lines("Pip")
    assert len(kept) == MAX_LINES
    assert kept[-2].text == f"Hi {MAX_LINES - 1}"


def test_scrubbing_hides_later_lines_and_playing_on_forgets_them(visitor):
    visitor.say("First")
    visitor.crowd.run(2)
    visitor.say("Second")
    whole = visitor.lines

    visitor.chat.rewind(1)
    assert visitor.lines == whole[:2]
    visitor.chat.rewind(3)
    assert visitor.lines == whole
    visitor.chat.rewind(1)
    visitor.chat.forget_future()
    visitor.chat.rewind(3)
    assert visitor.lines == whole[:2]


def test_a_restored_conversation_greets_a_new_tab_and_goes_on(visitor):
    visitor.say("Hello")
    later = Visitor()
    later.chat.restore("Pip", visitor.chat.lines("Pip"))
    assert as_shown(later.chat.greeting(), "Pip") == visitor.lines
    assert later.ask("Hello again").number == 4
