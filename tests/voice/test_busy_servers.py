"""`Retry-After` is obeyed, within bounds."""

import time
from email.utils import formatdate

import pytest

from lodur_harness.server.protocol.chat import Hush
from lodur_harness.voice import Endpoint
from lodur_harness.voice.http_errors import retry_after_s
from voice.visitor import Visitor, fault_told_to, until

SENT = "Sun, 06 Nov 1994 08:49:37 GMT"


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        (" 0.5 ", 0.5),
        ("9" * 400, 600),
        ("Sun, 06 Nov 1994 08:50:07 GMT", 30),
        ("Sunday, 06-Nov-94 08:50:07 GMT", 30),
        ("Sun Nov  6 08:50:07 1994", 30),
        ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
        ("Fri, 31 Dec 9999 23:59:59 GMT", 600),
        *((value, None) for value in ("", "-1", "nan", "soon", "Sun, 99 Nov 1994 08:50:07 GMT")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_it_is_seconds_or_a_date_by_the_server_s_clock(value, seconds):
    assert retry_after_s({"retry-after": value, "date": SENT}) == seconds


def test_a_date_from_a_server_that_does_not_tell_the_time_is_by_our_clock():
    assert 200 < retry_after_s({"retry-after": formatdate(time.time() + 300, usegmt=True)}) <= 300


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_wait_is_kept_and_the_model_then_answers(visitor, model, status):
    model.will_answer(status, {}, **{"Retry-After": "0.3"})
    model.will_say("Hello.")
    began = time.monotonic()
    assert visitor.ask("Hi").text == "Hello."
    assert time.monotonic() - began >= 0.3


def test_a_long_wait_is_told_and_the_server_is_left_alone_meanwhile(model):
    visitor = Visitor(Endpoint(model.url, patience_s=60))
    model.will_answer(429, {"error": "Slow down."}, **{"Retry-After": "300"})
    assert fault_told_to(visitor).endswith("Try again in 300 s. It said: Slow down.")
    assert "is busy. Try again in" in fault_told_to(visitor)
    assert len(model.asked) == 1


def test_a_server_that_is_always_busy_is_asked_three_times(visitor, model):
    for _ in range(4):
        model.will_answer(503, {}, **{"Retry-After": "0"})
    assert "status 503" in fault_told_to(visitor)
    assert len(model.asked) == 3


def test_a_wait_can_be_stopped(visitor, model):
    model.will_answer(429, {}, **{"Retry-After": "100"})
    visitor.say("Hi")
    until(lambda: model.asked)
    reply = visitor.chat._replies["Pip"][0]
    visitor.chat.handle(Hush("Pip"))
    until(lambda: reply.progress.is_over)
    assert len(model.asked) == 1
