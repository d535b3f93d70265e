from threading import Event

import pytest

from lodur_harness.server.protocol.chat import Hush
from lodur_harness.voice import Request, chat
from lodur_harness.voice.prompt import MAX_CHARACTERS
from voice.mock_model import CUT, DONE, LAST_WORD, event, usage, words
from voice.visitor import until


def test_a_reply_streams_in_while_the_world_goes_on_and_its_usage_is_charged_once(visitor, model):
    gate = Event()
    model.will_stream(words("I am"), gate, words(" well."), LAST_WORD, usage(42), DONE)
    visitor.say("How are you?")
    visitor.hear("I am")
    visitor.crowd.run(1)
    assert not visitor.lines[-1].is_finished
    assert len(visitor.chat.lines("Pip")) == 1  # half a reply is not for saving

    gate.set()
    line = visitor.hear_out()
    assert (line.speaker, line.model, line.text, line.is_estimate) == ("model", "tiny", "I am well.", False)
    assert line.tokens == visitor.tokens_paid() == 42


def test_the_model_is_told_of_the_body_recent_events_and_the_conversation(visitor, model):
    model.will_say("Hello, Ada.")
    visitor.ask("I am Ada.")
    visitor.pip.sever("arm_l")
    visitor.crowd.run(3)
    model.will_say("Ouch.")
    visitor.ask("Who am I?")

    path, _, body = model.asked[-1]
    assert (path, body["model"], body["stream"]) == ("/v1/chat/completions", "tiny", True)
    brief, *turns = [each["content"] for each in body["messages"]]
    assert turns == ["I am Ada.", "Hello, Ada.", "Who am I?"]
    for fact in (f"{visitor.pip.heart_bpm:.0f} times a minute", "lost my left arm", "ago: Pip loses the left"):
        assert fact in brief


def test_a_long_conversation_is_trimmed_to_alternating_turns(visitor, model):
    for count in range(6):
        model.will_say("b" * 400) if count != 4 else model.will_stream(words("Cut"), CUT)
        visitor.ask("a" * 480)
    _, *turns = model.asked[-1].body["messages"]
    assert [each["role"] for each in turns] == ["user", "assistant"] * (len(turns) // 2) + ["user"]
    assert MAX_CHARACTERS / 2 < sum(len(each["content"]) for each in turns) <= MAX_CHARACTERS


def test_a_request_is_carried_out_by_the_world_and_the_model_is_told(visitor, model):
    model.will_say("Off I go. Eat. Stop.")
    visitor.ask("Walk left")
    assert visitor.requests == [Request("walk", "left")]
    assert "I will go left" in model.asked[0].body["messages"][0]["content"]


@pytest.mark.parametrize("told", [[], [usage(None)], [usage(-5)], [usage("many")], [event(usage={})], [CUT]])
def test_a_missing_usage_field_is_estimated_and_labelled(visitor, model, told):
    model.will_stream(*map(words, ["I", " am", " well", "."]), LAST_WORD, *told, DONE)
    line = visitor.ask("How are you?")
    assert (line.text, line.is_estimate) == ("I am well.", True)
    assert line.tokens == visitor.tokens_paid() == 4


def test_a_stream_may_be_split_anywhere_and_have_any_line_ends(visitor, model):
    stream = (words("Grüß\u2028dich 🌱") + LAST_WORD + usage(9) + DONE).replace(b"\n", b"\r\n").replace(b"a: ", b"a:")
    model.will_stream(*(bytes([each]) for each in stream))
    line = visitor.ask("Hallo")
    assert (line.text, line.tokens) == ("Grüß\u2028dich 🌱", 9)


def test_a_server_that_does_not_stream_is_understood(visitor, model):
    model.will_answer(200, {"choices": [{"message": {"content": "Fine."}}], "usage": {"completion_tokens": 3}})
    line = visitor.ask("How are you?")
    assert (line.text, line.tokens) == ("Fine.", 3)


def test_content_may_be_a_list_of_parts_of_which_only_text_is_said(visitor, model):
    parts = [{"type": "text", "text": "I am"}, {"type": "image_url", "image_url": {"url": "x"}}, " well"]
    model.will_stream(words(parts), words([]), words({"type": "text", "text": "."}), LAST_WORD, DONE)
    assert visitor.ask("How are you?").text == "I am well."


def test_reasoning_is_paid_for_and_not_said(visitor, model):
    model.will_say("<think>They greet me.</think>\nHello.", tokens=30)
    line = visitor.ask("Hi")
    assert (line.text, line.tokens) == ("Hello.", 30)


def test_fields_that_a_server_refuses_are_changed_and_it_is_asked_again(visitor, model):
    model.will_answer(400, {"error": {"message": "Use 'max_completion_tokens' instead."}})
    model.will_answer(422, {"message": {"detail": [{"loc": ["body", "stream_options"], "msg": "Not permitted"}]}})
    model.will_say("Hello.")
    assert visitor.ask("Hi").text == "Hello."
    assert set(model.asked[-1].body) == {"model", "messages", "stream", "max_completion_tokens"}


def test_a_reply_can_be_cut_short_and_what_was_said_is_still_paid_for(visitor, model):
    model.will_stream(words("Once"), words(" up"), Event())
    visitor.say("Tell me a story")
    visitor.hear("Once up")
    with pytest.raises(ValueError, match="still answering"):
        visitor.say("Hurry")

    visitor.chat.handle(Hush("Pip"))
    assert [line.text for line in visitor.lines[1:]] == ["Once up", "You cut the reply short."]
    assert visitor.tokens_paid() == 2
    until(model.was_hung_up_on.is_set)


def test_only_so_many_replies_are_on_their_way_at_once(visitor, model):
    for count in range(chat.MAX_REPLIES):
        model.will_stream(Event())
        visitor.say("Hi", visitor.crowd.spawn(f"Other {count}").name)
    with pytest.raises(ValueError, match="already giving"):
        visitor.say("Hi")


def test_one_who_faints_falls_silent_and_the_model_is_not_asked_again(visitor, model):
    model.will_stream(words("I feel"), Event())
    visitor.say("How are you?")
    visitor.hear("I feel")
    visitor.pip.block_airway()
    while visitor.pip.conscious:
        visitor.crowd.run(5)

    assert [line.text for line in visitor.lines[1:]] == ["I feel", "Pip is unconscious, and does not answer."]
    assert visitor.ask("Pip?").speaker == "note"
    assert len(model.asked) == 1


@pytest.mark.parametrize("abandon", ["scrub", "new being", "removal", "restore"])
def test_a_late_reply_to_an_abandoned_moment_is_dropped_and_never_charged(visitor, model, abandon):
    model.will_stream(words("Late"), LAST_WORD, usage(50), DONE)
    visitor.say("Hello")
    # It has all arrived, and the world has yet to poll: the latest that a reply can be.
    until(lambda: visitor.chat._replies["Pip"][0].progress.is_over)
    if abandon == "scrub":
        visitor.chat.rewind(0)
    elif abandon == "restore":
        visitor.chat.restore("Pip", [])
    else:
        visitor.crowd.remove(visitor.pip)
        visitor.chat.abandon() if abandon == "new being" else visitor.news.extend(visitor.chat.poll())
        visitor.pip = visitor.crowd.spawn("Pip", species="being")

    assert [line.text for line in visitor.lines] == (["Hello"] if abandon == "scrub" else [])
    assert visitor.tokens_paid() == 0
