"""A model that thinks first gets to answer. Its thinking is paid for, and never shown as speech."""

from threading import Event

import pytest

from lodur_harness.cli.chat_options import chat_endpoint
from lodur_harness.server.protocol.chat import Hush, Said
from lodur_harness.voice import Endpoint, completion
from lodur_harness.voice.reply import MAX_BYTES
from voice.mock_model import DONE, LAST_WORD, event, usage, words
from voice.visitor import Visitor, fault_told_to, until

RAN_OUT = event(choices=[{"delta": {}, "finish_reason": "length"}])
# For each kind of server: the thinking's opening, a piece of it, and its close.
FORMS = {
    "reasoning_content": (None, {"reasoning_content": "Hmm ", "content": None}, None),
    "reasoning": (None, {"reasoning": "Hmm ", "content": ""}, None),
    "parts": (None, {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hmm "}]}]}, None),
    "summary": (None, {"content": [{"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm"}]}]}, None),
    "think": ("<think>", {"content": "Hmm "}, "</think>\n\n"),
    "THINK": ("[THINK]", {"content": "Hmm "}, "[/THINK]"),
    "hidden": (None, {}, None),
}
each_form = pytest.mark.parametrize("form", FORMS)


def thinking(form, tokens, then=None):
    opening, piece, close = FORMS[form]
    steps = [words(opening), event(choices=[{"delta": piece}]) * tokens]
    return [*steps, *([words(close), words(then), LAST_WORD] if then else [RAN_OUT]), usage(tokens), DONE]


def limits_asked(model):
    return [each.body["max_tokens"] for each in model.asked]


def ever_spoken(visitor):
    return {each.line.text for each in visitor.news if isinstance(each, Said) and each.line.speaker == "model"} - {""}


@each_form
def test_a_model_that_runs_out_in_thought_is_asked_again_with_room_and_has_it_from_then_on(visitor, model, form):
    model.will_stream(*thinking(form, 400))
    model.will_stream(*thinking(form, 900, then="Hello."))
    line = visitor.ask("Hi")
    assert (line.speaker, line.text, line.tokens, line.is_estimate) == ("model", "Hello.", 1300, False)

    model.will_stream(*thinking(form, 700, then="Well."))
    assert visitor.ask("How are you?").text == "Well."
    assert limits_asked(model) == [400, 4000, 4000]
    assert ever_spoken(visitor) == {"Hello.", "Well."}
    assert "Hmm" not in repr(model.asked[-1].body)


@each_form
def test_a_thinking_model_that_does_not_stream_is_understood(visitor, model, form):
    opening, piece, close = FORMS[form]
    thought = {"content": f"{opening}Hmm "} if opening else piece
    if isinstance(parts := piece.get("content"), list):
        answer = {"content": [*parts, {"type": "text", "text": "Hello."}]}
    else:
        answer = piece | {"content": f"{opening}Hmm {close}Hello." if opening else "Hello."}
    for message, reason, tokens in [(thought, "length", 400), (answer, "stop", 100)]:
        choice = {"message": message, "finish_reason": reason}
        model.will_answer(200, {"choices": [choice], "usage": {"completion_tokens": tokens}})
    assert visitor.ask("Hi").text == "Hello."
    assert visitor.tokens_paid() == 500


def test_an_answer_that_thinking_left_no_room_to_finish_is_asked_for_again(visitor, model):
    model.will_stream(words("<think>Hmm</think>I am"), RAN_OUT, usage(400), DONE)
    model.will_stream(*thinking("think", 500, then="I am well."))
    assert visitor.ask("How are you?").text == "I am well."


@pytest.mark.parametrize("tag", ["think", "thinking", "thought", "reasoning"])
def test_tags_may_be_split_anywhere_and_stand_anywhere(visitor, model, tag):
    gates = [Event() for _ in f"<{tag}>"]
    steps = [step for letter, gate in zip(f"<{tag}>", gates, strict=True) for step in (words(letter), gate)]
    model.will_stream(*steps, *map(words, f"Hmm</{tag}>I <3 you. <{tag}>Hmm</{tag}>1 <"), LAST_WORD, DONE)
    visitor.say("Hi")
    for count, gate in enumerate(gates, 1):
        until(lambda count=count: visitor.chat._replies["Pip"][0].progress.tokens == count)
        assert visitor.lines[-1].text == ""
        gate.set()
    assert visitor.hear_out().text == "I <3 you. 1 <"


def test_once_a_model_has_closed_a_tag_that_it_never_opened_its_words_are_held_back(visitor, model):
    model.will_say("They greet me.\n</think>\n\nHello.")
    assert visitor.ask("Hi").text == "Hello."

    model.will_stream(words("Hmm " * 900), gate := Event(), words("</think>Well."), LAST_WORD, DONE)
    visitor.say("How are you?")
    until(lambda: visitor.chat._replies["Pip"][0].progress.tokens)
    assert visitor.lines[-1].text == ""
    gate.set()
    assert visitor.hear_out().text == "Well."
    model.will_say("No thought this time.")
    assert visitor.ask("And now?").text == "No thought this time."


@pytest.mark.parametrize(
    ("second", "told"),
    [
        (4000, "thinking used up its 4,000 tokens. Raise --chat-thinking"),
        (1200, "only 1,200 of the 4,000 tokens that Lodur allows, too few to think and answer. Enlarge its context"),
    ],
)
def test_a_model_that_still_runs_out_is_charged_and_the_cause_and_the_remedy_are_told(visitor, model, second, told):
    model.will_stream(*thinking("reasoning", 400))
    model.will_stream(*thinking("reasoning", second))
    assert told in fault_told_to(visitor)
    assert (visitor.lines[1].text, visitor.lines[1].tokens) == ("", 400 + second)


def test_the_user_sets_how_much_it_may_think(model):
    model.will_stream(*thinking("think", 400))
    assert "--chat-thinking" in fault_told_to(Visitor(chat_endpoint(model.url, None, 120, 0)))
    model.will_stream(*thinking("think", 400))
    model.will_stream(*thinking("think", 9, then="Hello."))
    assert Visitor(chat_endpoint(model.url, None, 120, 8000)).ask("Hi").text == "Hello."
    assert limits_asked(model) == [400, 400, 8400]
    with pytest.raises(ValueError, match="0 to 32,000"):
        Endpoint(model.url, thinking_tokens=-1)


def test_a_limit_that_the_server_s_context_cannot_hold_is_halved(visitor, model):
    model.will_stream(*thinking("reasoning", 400))
    for _ in range(2):
        model.will_answer(400, {"message": "This model's maximum context length is 2048 tokens."})
    model.will_stream(*thinking("reasoning", 600, then="Hello."))
    assert visitor.ask("Hi").text == "Hello."
    assert limits_asked(model) == [400, 4000, 2000, 1000]


def test_a_long_thought_in_wordy_events_is_not_too_much(visitor, model):
    model.will_stream(*thinking("reasoning", 400))
    thought = event(id="x" * 300, choices=[{"delta": {"reasoning": "Hmm "}}]) * 3900
    assert len(thought) > MAX_BYTES
    model.will_stream(thought, words("Hello."), LAST_WORD, DONE)
    line = visitor.ask("Hi")
    assert (line.text, line.tokens, line.is_estimate) == ("Hello.", 400 + 3901, True)


def test_thinking_that_is_counted_only_in_the_total_is_charged(visitor, model):
    counts = {"prompt_tokens": 300, "completion_tokens": 5, "total_tokens": 505}
    model.will_stream(words("Hello."), LAST_WORD, event(usage=counts), DONE)
    visitor.ask("Hi")
    assert visitor.tokens_paid() == 205


def test_stopping_the_second_attempt_charges_both(visitor, model):
    model.will_stream(*thinking("reasoning", 400))
    model.will_stream(words("Once"), Event())
    visitor.say("Hi")
    visitor.hear("Once")
    visitor.chat.handle(Hush("Pip"))
    assert visitor.tokens_paid() == 401


def test_a_model_that_is_still_thinking_at_the_deadline_is_said_to_be(visitor, model, monkeypatch):
    model.will_stream(words("<think>Hmm"), Event())
    visitor.say("Hi")
    until(lambda: visitor.chat._replies["Pip"][0].progress.tokens)
    monkeypatch.setattr(completion, "WHOLE_REPLY_TIMEOUTS", 0)
    visitor.hear_out()
    assert "It was thinking. Raise --chat-timeout" in visitor.lines[-2].text


def test_a_model_that_only_rambles_is_not_asked_again_and_its_reply_is_marked_as_cut_off(visitor, model):
    model.will_stream(words("And then"), RAN_OUT, usage(400), DONE)
    assert "cut off. A reply holds at most 400 tokens." in visitor.ask("Tell me a story").text
    assert [(line.speaker, line.tokens) for line in visitor.lines[1:]] == [("model", 400), ("note", 0)]
