"""A world's conversations. No call here ever waits for a language model."""

import time
from collections import deque
from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

import lodur
from lodur_harness.server.protocol.chat import (
    MAX_LINES,
    MAX_MESSAGE_LENGTH,
    ChatCommand,
    ChatLine,
    ChatMessage,
    ChatTerms,
    Conversation,
    Hush,
    Said,
)
from lodur_harness.voice import rules
from lodur_harness.voice.completion import Completion, EndpointState, Progress
from lodur_harness.voice.endpoint import Endpoint
from lodur_harness.voice.host import Host
from lodur_harness.voice.prompt import prompt
from lodur_harness.voice.requests import EXAMPLES, Outcome, attempt
from lodur_harness.voice.transcript import Transcript

MAX_MESSAGES = 30  # to the whole world, in each RATE_WINDOW_S of wall time
RATE_WINDOW_S = 60.0
MAX_REPLIES = 4  # from a model at once


class Chat:
    """A world's chat. Call it from the world's own thread only. With no `endpoint`, the built-in voice answers."""

    def __init__(self, host: Host, endpoint: Endpoint | None = None) -> None:
        self._host = host
        self._endpoint = endpoint
        self._endpoint_state = EndpointState()
        self._transcripts: dict[str, Transcript] = {}
        self._replies: dict[str, tuple[Completion, Outcome | None]] = {}
        self._remarks: dict[str, list[str]] = {}  # that wait for a model's reply to end
        self._news: list[ChatMessage] = []
        self._received_at: deque[float] = deque(maxlen=MAX_MESSAGES)

    def greeting(self) -> list[ChatMessage]:
        """Returns the chat's messages for `World.join`."""
        examples = [EXAMPLES[verb] for verb in self._host.verbs]
        terms = ChatTerms(self._endpoint.label if self._endpoint else None, examples, MAX_MESSAGE_LENGTH, MAX_LINES)
        return [terms, *(Conversation(who, list(each.lines)) for who, each in self._transcripts.items())]

    def handle(self, command: ChatCommand) -> None:
        """Applies a chat command, or raises `ValueError`. Speaking after a scrub drops the later lines."""
        if isinstance(command, Hush):
            if command.who in self._replies and not (progress := self._replies[command.who][0].progress).is_over:
                self._finish(command.who, progress, "You cut the reply short.")
            return
        who = command.who
        text = self._validate(command.who, command.text)
        self.forget_future()
        self._add(who, "player", text)
        if silence := _why_silent(self._host.character(who)):
            self._add(who, "note", silence)
            return
        outcome = attempt(self._host, who, text)
        if self._endpoint is None:
            self._answer_by_rules(who, text, outcome)
            return
        messages = prompt(self._host.character(who), self._host.situation(who), self.lines(who), outcome)
        self._replies[who] = Completion(self._endpoint, messages, self._endpoint_state), outcome
        self._add(who, "model", "")

    def tell(self, who: str, text: str) -> None:
        """Has a character say, unasked, that it has given up a request. If it cannot speak, the text is a note."""
        if who in self._replies:
            self._remarks.setdefault(who, []).append(text)
        else:
            self._add(who, "note" if _why_silent(self._host.character(who)) else "rules", text)

    def poll(self) -> list[ChatMessage]:
        """Returns news for every tab. Call it from `World.news`, paused or not. It charges finished replies' tokens."""
        # A character that is scrubbed back to before its spawn has no lines, and may yet return.
        for who in [name for name, each in self._transcripts.items() if each.lines or not each.has_future]:
            try:
                character = self._host.character(who)
            except ValueError:
                self.abandon(who)
                continue
            if who in self._replies:
                self._follow(who, character)
        news = self._news
        self._news = []
        return news

    def rewind(self, time: float) -> None:
        """After a scrub or an undo: drop replies on their way, and hide later lines until a scrub forward."""
        for who, transcript in self._transcripts.items():
            self._cancel(who)
            before = list(transcript.lines)
            transcript.rewind(time)
            if list(transcript.lines) != before:
                self._news.append(Conversation(who, list(transcript.lines)))

    def forget_future(self) -> None:
        """Drops the lines that a scrub has hidden, on resuming from it. It is cheap enough for every frame."""
        for transcript in self._transcripts.values():
            transcript.forget_future()

    def abandon(self, who: str | None = None) -> None:
        """Forget a character, or everyone, with any reply on its way: for a new being, a new level or closing."""
        for name in [each for each in self._transcripts if who in (None, each)]:
            self._cancel(name)
            del self._transcripts[name]
            self._news.append(Conversation(name, []))

    def lines(self, who: str) -> list[ChatLine]:
        """Returns a character's finished lines up to now, for saving."""
        transcript = self._transcripts.get(who)
        return [line for line in transcript.lines if line.is_finished] if transcript else []

    def restore(self, who: str, lines: Iterable[ChatLine]) -> None:
        """Put saved lines in place of the conversation, and drop any reply on its way."""
        self._cancel(who)
        self._transcripts[who] = Transcript(lines)
        self._news.append(Conversation(who, self.lines(who)))

    def _validate(self, who: str, text: str) -> str:
        self._host.character(who)
        if len(text) > MAX_MESSAGE_LENGTH:
            raise ValueError(f"A message holds at most {MAX_MESSAGE_LENGTH} characters, not {len(text)}.")
        if not text.strip():
            raise ValueError("There is nothing in that message.")
        if who in self._replies:
            raise ValueError(f"{who} is still answering. Wait, or stop the reply.")
        if len(self._replies) >= MAX_REPLIES:
            raise ValueError(f"The model is already giving {MAX_REPLIES} replies. Wait for one to end.")
        now = time.monotonic()
        if len(self._received_at) == MAX_MESSAGES and now - self._received_at[0] < RATE_WINDOW_S:
            raise ValueError(f"That is more than {MAX_MESSAGES} messages in a minute. Wait a little.")
        self._received_at.append(now)
        return text.strip()

    def _follow(self, who: str, character: lodur.Character) -> None:
        progress = self._replies[who][0].progress
        lines = self._transcripts[who].lines
        if silence := _why_silent(character):
            self._finish(who, progress._replace(text=lines[-1].text), silence)
        elif progress.is_over:
            self._finish(who, progress, progress.fault or progress.note)
        elif progress.text != lines[-1].text:
            self._write(who, replace(lines[-1], text=progress.text))

    def _finish(self, who: str, progress: Progress, note: str | None) -> None:
        outcome = self._replies[who][1]
        remarks = self._remarks.get(who, [])
        question = self._transcripts[who].lines[-2].text
        self._cancel(who)
        self._host.character(who).think(progress.tokens)
        line = replace(self._transcripts[who].lines[-1], time=self._host.situation(who).time, is_finished=True)
        if progress.text or progress.tokens:
            self._write(
                who, replace(line, text=progress.text, tokens=progress.tokens, is_estimate=progress.is_estimate)
            )
            if note:
                self._add(who, "note", note)
        else:
            self._write(who, ChatLine(line.number, line.time, "note", note or ""))
        if not _why_silent(self._host.character(who)):
            if progress.fault:
                self._answer_by_rules(who, question, outcome)
            elif outcome and outcome.has_caveat:  # a model may agree, whatever it was told
                self._add(who, "rules", outcome.words)
        for text in remarks:
            self.tell(who, text)

    def _cancel(self, who: str) -> None:
        self._remarks.pop(who, None)
        if who in self._replies:
            self._replies.pop(who)[0].cancel()

    def _answer_by_rules(self, who: str, text: str, outcome: Outcome | None) -> None:
        host = self._host
        self._add(who, "rules", rules.answer(text, host.character(who), host.situation(who), outcome, host.verbs))

    def _add(self, who: str, speaker: Literal["player", "rules", "model", "note"], text: str) -> None:
        number = self._transcripts.setdefault(who, Transcript()).next_number
        line = ChatLine(number, self._host.situation(who).time, speaker, text)
        if self._endpoint:
            line = replace(line, text=self._endpoint.censor(text))  # a player may paste the key by mistake
            if speaker == "model":
                line = replace(line, model=self._endpoint.label, is_finished=False)
        self._write(who, line)

    def _write(self, who: str, line: ChatLine) -> None:
        self._transcripts[who].write(line)
        self._news.append(Said(who, line))


def _why_silent(character: lodur.Character) -> str | None:
    if character.alive and character.conscious:
        return None
    return f"{character.name} is {'unconscious' if character.alive else 'dead'}, and does not answer."
