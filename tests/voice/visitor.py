"""Someone talking to a being in the least of worlds: a crowd, and a list of what was asked of it."""

import time

import lodur
from lodur_harness.inspector.history import log_entry
from lodur_harness.server.protocol.chat import Conversation, Said, Say
from lodur_harness.voice import Chat, Situation

PATIENCE_S = 120


def until(condition):
    give_up = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < give_up, "It never came true."
        time.sleep(0.005)


def fault_told_to(visitor):
    """Whatever went wrong, the built-in voice answers in the model's place."""
    visitor.ask("Are you hungry?")
    note, answer = visitor.lines[-2:]
    assert (note.speaker, answer.speaker) == ("note", "rules")
    assert "not hungry" in answer.text
    return note.text


def as_shown(news, who):
    """What a page makes of the news."""
    lines = []
    for message in news:
        if isinstance(message, Conversation) and message.who == who:
            lines = list(message.lines)
        elif isinstance(message, Said) and message.who == who:
            lines = [*(line for line in lines if line.number < message.line.number), message.line]
    return lines


class Visitor:
    verbs = ("eat", "walk", "stop")

    def __init__(self, endpoint=None, species="being"):
        self.crowd = lodur.Crowd(seed=1)
        self.pip = self.crowd.spawn("Pip", species=species)
        self.chat = Chat(self, endpoint)
        self.news, self.requests, self._happenings = [], [], []

    def character(self, who):
        return self.crowd[who]

    def situation(self, who):
        self._happenings += [log_entry(each, None) for each in self.crowd.events()]
        return Situation(self.crowd.time, "standing", "by the pond", self.crowd.time, self._happenings)

    def carry_out(self, who, request):
        if request.verb == "eat":
            self.crowd[who].feed(1.0)
        self.requests.append(request)

    def say(self, text, who="Pip"):
        self.chat.handle(Say(who, text))

    def ask(self, text):
        """Returns the last line, once there is no more to come."""
        self.say(text)
        return self.hear_out()

    def hear_out(self):
        until(lambda: self.lines[-1].is_finished)
        return self.lines[-1]

    def hear(self, text):
        until(lambda: self.lines[-1].text == text)

    @property
    def lines(self):
        self.news += self.chat.poll()
        return as_shown(self.news, "Pip")

    def tokens_paid(self):
        """By the ledger, against a twin that is charged a known number."""
        twin = self.crowd.spawn("Twin", species=self.pip.species.name)
        twin.think(100)
        self.crowd.run(20)
        return round(100 * self.pip.ledger.glucose.thought / twin.ledger.glucose.thought, 3)
