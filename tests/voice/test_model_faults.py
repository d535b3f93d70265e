import logging
import socket
from threading import Event

import pytest

from lodur_harness.cli.chat_options import chat_endpoint
from lodur_harness.voice import Endpoint, completion
from lodur_harness.voice.reply import MAX_BYTES, MAX_REPLY_LENGTH
from voice.mock_model import CUT, DONE, LAST_WORD, MockModel, event, usage, words
from voice.visitor import Visitor, fault_told_to, until

KEY = "sk-made-up-0123456789"


@pytest.mark.parametrize(
    ("status", "body", "reason"),
    [
        (400, {"error": {"message": "The context is too small."}}, "The context is too small."),
        (400, {"error": "stream_options or max_completion_tokens"}, "stream_options or"),
        (401, {"error": {"message": "No."}}, "$LODUR_CHAT_KEY"),
        (404, {"error": "model 'tiny' not found"}, "model 'tiny' not found"),
        (400, {"error": {"message": {"detail": "No such role."}}}, "said: No such role."),
        (400, {"error": {"message": {"en": "No such role.", "code": 7}}}, "said: No such role."),
        (400, [{"error": {"code": 400, "message": "No such role.", "status": "BAD"}}], "said: No such role."),
        (400, {"error": "Bad Request", "message": ["No role.", "No text."]}, "Bad Request: No role.; No text."),
        (422, {"detail": [{"loc": ["body", "model"], "msg": "Field required"}]}, "body.model: Field required"),
        (429, {}, "too often"),
        (502, b"<html>Bad gateway</html>", ""),
    ],
)
def test_an_error_status_is_explained_and_costs_nothing(visitor, model, status, body, reason):
    for _ in range(3):
        model.will_answer(status, body)
    fault = fault_told_to(visitor)
    assert f"status {status}" in fault
    assert reason in fault
    assert visitor.tokens_paid() == 0


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ([CUT], "was cut"),
        ([], "was cut"),
        ([b'data: {"choices": [{"del', CUT], "was cut"),
        ([b"data: nonsense\n\n"], "not a chat completion"),
        ([event(error={"message": "Out of memory"}), DONE], "Out of memory"),
        ([event(error={"message": {"text": "Out of memory"}})], "Out of memory"),
        ([event(object="error", message="Out of memory")], "Out of memory"),
        ([b":" * (MAX_BYTES + 1)], "too much"),
    ],
)
def test_a_broken_stream_keeps_and_charges_what_was_said_and_the_next_reply_works(visitor, model, ending, reason):
    model.will_stream(words("I"), words(" am"), *ending)
    assert reason in fault_told_to(visitor)
    assert (visitor.lines[1].text, visitor.lines[1].is_estimate, visitor.tokens_paid()) == ("I am", True, 2)
    model.will_say("Better.")
    assert visitor.ask("And now?").text == "Better."


def test_an_empty_reply_is_reported_and_still_charged(visitor, model):
    model.will_stream(event(choices=[{"delta": {"reasoning_content": "Hmm"}}]), LAST_WORD, usage(60), DONE)
    assert "said nothing" in fault_told_to(visitor)
    assert visitor.tokens_paid() == 60


def test_a_filtered_reply_is_said_to_be(visitor, model):
    model.will_stream(event(choices=[{"delta": {}, "finish_reason": "content_filter"}]), DONE)
    assert "content filter" in fault_told_to(visitor)


def test_an_endless_reply_is_stopped(visitor, model):
    model.will_stream(*[words("la " * 100)] * 10, Event())
    assert "was stopped" in fault_told_to(visitor)
    assert len(visitor.lines[1].text) == MAX_REPLY_LENGTH


def test_a_server_that_sends_only_comments_times_out(model):
    model.will_stream(Event())
    assert fault_told_to(Visitor(Endpoint(model.url, patience_s=0.3))) == "The model was silent for 0.3 s."


def test_a_whole_reply_has_a_deadline_too(visitor, model, monkeypatch):
    monkeypatch.setattr(completion, "WHOLE_REPLY_TIMEOUTS", 0.002)
    model.will_stream(words("I"), Event())
    assert "in all" in fault_told_to(visitor)


def test_a_port_that_refuses_or_never_answers_is_reported():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{ours.getsockname()[1]}"
        assert "could not be reached" in fault_told_to(Visitor(Endpoint(url)))
        ours.listen()
        assert "silent" in fault_told_to(Visitor(Endpoint(url, patience_s=0.3)))


def test_a_redirect_is_not_followed(visitor, model):
    with MockModel() as elsewhere:
        elsewhere.will_say("Hello.")
        model.will_answer(307, b"Moved", Location=f"{elsewhere.url}/chat/completions")
        assert "status 307" in fault_told_to(visitor)
        assert elsewhere.asked == []


def test_the_key_goes_in_the_header_and_nowhere_else_even_when_it_is_echoed(model, caplog):
    caplog.set_level(logging.DEBUG)
    endpoint, gate = Endpoint(model.url, key=KEY), Event()
    visitor = Visitor(endpoint)
    model.will_answer(401, {"error": {"message": f"Wrong key {KEY[:12]}***"}})
    model.will_answer(500, {"error": {"message": f"{'.' * 232} {KEY}"}})
    model.will_stream(event(error=f"Bad {KEY}"))
    model.will_stream(words(f"It is {KEY[:12]}"), CUT)
    for _ in range(4):
        visitor.ask(f"Is it {KEY}?")
    model.will_stream(words(f"It is {KEY[:12]}"), gate, words(KEY[12:]), LAST_WORD, DONE)
    visitor.say("Go on, tell me")
    until(lambda: visitor.lines[-1].text)
    gate.set()

    assert visitor.hear_out().text == "It is [key]"
    assert model.asked[0].headers["Authorization"] == f"Bearer {KEY}"
    bodies = [each.body for each in model.asked]
    everything = [visitor.news, visitor.chat.greeting(), visitor.chat.lines("Pip"), caplog.text, endpoint, bodies]
    assert KEY[:8] not in repr(everything)


def test_a_placeholder_key_leaves_words_alone(model):
    model.will_say("I need oxygen.")
    assert Visitor(Endpoint(model.url, key="x")).ask("Hi").text == "I need oxygen."


def test_there_is_no_endpoint_unless_one_is_given(monkeypatch):
    monkeypatch.setenv("LODUR_CHAT_KEY", f"{KEY}\n")
    assert chat_endpoint(None, None, 30) is None
    assert chat_endpoint("http://127.0.0.1:8080", "tiny", 30).key == KEY
    with pytest.raises(ValueError, match="--chat-url"):
        chat_endpoint(None, "tiny", 30)


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_may_be_given_in_any_usual_form(path):
    assert Endpoint(f"http://127.0.0.1:8080{path}").completions_url == "http://127.0.0.1:8080/v1/chat/completions"


@pytest.mark.parametrize(
    "settings",
    [
        {"url": KEY},
        {"url": "localhost:8080"},
        {"url": f"http://localhost:{KEY}"},
        {"url": f"http://me:{KEY}@localhost"},
        {"url": f"http://localhost/v1?key={KEY}"},
        {"url": "http://localhost", "key": f"{KEY}\nmore"},
        {"url": "http://localhost", "patience_s": float("nan")},
    ],
)
def test_a_bad_setting_is_refused_without_being_repeated(settings):
    with pytest.raises(ValueError, match="The chat") as refusal:
        Endpoint(**settings)
    assert KEY not in str(refusal.value)
