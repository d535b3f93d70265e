"""Requests one reply from a language model, on a background thread."""

import asyncio
import logging
import math
import re
import time
from dataclasses import dataclass
from threading import Event, Thread
from typing import Any, NamedTuple

import httpx

from lodur_harness.voice.endpoint import Endpoint
from lodur_harness.voice.http_errors import error_message, retry_after_s
from lodur_harness.voice.reply import MAX_BYTES, MAX_REPLY_LENGTH, Reply, ReplyError

MAX_TOKENS = 400  # a model that is seen to think gets the endpoint's `thinking_tokens` too
WHOLE_REPLY_TIMEOUTS = 4
MAX_RETRIES = 2  # after a `Retry-After`
MAX_FAULT_LENGTH = 300  # characters
WATCH_S = 0.05
_ADVICE = {
    401: "Check $LODUR_CHAT_KEY.",
    403: "Check $LODUR_CHAT_KEY.",
    404: "Check the address and the model's name.",
    429: "It is being asked too often.",
}
_THINK_LESS = "turn its thinking off at the server, or choose a model that thinks less."
_TOO_MANY_TOKENS = re.compile(r"context|max_\w*tokens|too large", re.IGNORECASE)

log = logging.getLogger(__name__)


class Progress(NamedTuple):
    text: str = ""
    tokens: int = 0
    is_estimate: bool = False
    is_over: bool = False
    fault: str | None = None  # why there is no answer
    note: str | None = None  # why the answer is incomplete


@dataclass
class EndpointState:
    """What earlier replies have shown of an endpoint. All of a world's completions share one."""

    thinks: bool = False
    starts_in_thought: bool = False
    busy_until: float = -math.inf  # by `time.monotonic`


class Completion:
    """A request that starts at once. `progress` is replaced whole, so any thread can read it, and holds no key."""

    def __init__(self, endpoint: Endpoint, messages: list[dict[str, str]], endpoint_state: EndpointState) -> None:
        self.progress = Progress()
        self._endpoint = endpoint
        self._endpoint_state = endpoint_state
        self._cancelled = Event()
        self._body: dict[str, Any] = {
            **({"model": endpoint.model} if endpoint.model else {}),
            "messages": [{**each, "content": endpoint.censor(each["content"])} for each in messages],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        self._limit_field = "max_tokens"
        self._replies = [Reply(0)]  # all are paid for, and the last is the answer
        self._retries = 0
        self._waited_s = 0.0
        self._asked_at = self._received_at = time.monotonic()
        Thread(target=lambda: asyncio.run(self._run()), name="completion", daemon=True).start()

    def cancel(self) -> None:
        """Closes the connection soon, so that the model stops generating too."""
        self._cancelled.set()

    async def _run(self) -> None:
        asking = asyncio.create_task(self._ask())
        fault = None
        note = None
        try:
            await self._watch(asking)
        except ReplyError as error:
            fault = str(error)
        except (httpx.ConnectError, httpx.ProxyError):
            fault = "The model's server could not be reached."
        except httpx.HTTPError:
            fault = "The connection to the model was cut."
        except Exception as error:
            # The error's text and traceback could quote the request's headers, and so the key.
            fault = f"Asking the model failed with {type(error).__name__}."
        finally:
            asking.cancel()
        reply = self._replies[-1]
        self._learn_from(reply)
        if reply.is_complete and 0 < len(reply.text) <= MAX_REPLY_LENGTH:
            fault = None  # at worst, the usage was lost
            note = f"The reply was cut off. {self._why_it_ran_out(reply)}" if reply.ran_out else None
        elif not fault and not self._cancelled.is_set():
            fault = self._why_no_answer(reply)
        if fault:
            fault = self._endpoint.censor(fault).strip()[:MAX_FAULT_LENGTH]
            log.warning("%s", fault if fault.isprintable() else ascii(fault))
        self._publish(is_over=True, fault=fault, note=note)

    async def _watch(self, asking: asyncio.Task[None]) -> None:
        """Enforces the time-outs. Only new text resets them, since a stuck server may go on sending comments."""
        patience_s = self._endpoint.patience_s
        while not self._cancelled.is_set():
            await asyncio.wait([asking], timeout=WATCH_S)
            if asking.done():
                return asking.result()
            now = time.monotonic()
            reply = self._replies[-1]
            if now - self._received_at > patience_s:
                advice = " It may be thinking: raise --chat-timeout." if self._endpoint_state.thinks else ""
                raise ReplyError(f"The model was silent for {patience_s:g} s.{advice}")
            if now - self._asked_at > (whole_s := WHOLE_REPLY_TIMEOUTS * patience_s):
                advice = f" It was thinking. Raise --chat-timeout, {_THINK_LESS}" if reply.has_thought else ""
                raise ReplyError(f"The model took more than {whole_s:g} s in all.{advice}")

    async def _ask(self) -> None:
        """Requests the reply. The first token limit is small, since servers refuse one that they could not meet."""
        endpoint = self._endpoint
        headers = {"Accept-Encoding": "identity"} | (
            {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
        )
        with_thinking = MAX_TOKENS + endpoint.thinking_tokens
        first = with_thinking if self._endpoint_state.thinks else MAX_TOKENS
        # Redirects are not followed: the key and the conversation go to the given address only.
        async with httpx.AsyncClient(headers=headers, timeout=None, trust_env=not endpoint.is_local) as client:
            reply = await self._request(client, first)
            if reply.ran_out and reply.has_thought and first < with_thinking:
                self._learn_from(reply)
                await self._request(client, with_thinking)

    async def _request(self, client: httpx.AsyncClient, most_tokens: int) -> Reply:
        while True:
            await self._wait_while_busy()
            body = self._body | {self._limit_field: most_tokens}
            async with client.stream("POST", self._endpoint.completions_url, json=body) as response:
                if response.is_success:
                    return await self._read(response, most_tokens)
                status = response.status_code
                reason = error_message(await _whole(response))
            if status in (400, 422) and self._adapt_to(reason):
                continue
            if status in (400, 413, 422) and _TOO_MANY_TOKENS.search(reason) and most_tokens > MAX_TOKENS:
                most_tokens = max(most_tokens // 2, MAX_TOKENS)
                continue
            wait_s = retry_after_s(response.headers) if status == 429 or status >= 500 else None
            if wait_s is not None:
                self._endpoint_state.busy_until = max(self._endpoint_state.busy_until, time.monotonic() + wait_s)
                self._retries += 1
                if self._retries <= MAX_RETRIES and self._can_wait(wait_s):
                    continue
            # A refused key is often quoted in part, which `censor` would not know.
            quoted = f"It said: {reason}" if reason and status not in (401, 403) else None
            details = " ".join(filter(None, [_ADVICE.get(status), _try_again(wait_s) if wait_s else None, quoted]))
            raise ReplyError(f"The model's server answered with status {status}. {details}")

    async def _wait_while_busy(self) -> None:
        """Waits out a `Retry-After`, which does not count toward the time-out."""
        wait_s = max(self._endpoint_state.busy_until - time.monotonic(), 0)
        if wait_s and not self._can_wait(wait_s):
            raise ReplyError(f"The model's server is busy. {_try_again(wait_s)}")
        self._waited_s += wait_s
        self._asked_at = self._received_at = time.monotonic() + wait_s
        await asyncio.sleep(wait_s)

    def _can_wait(self, wait_s: float) -> bool:
        return self._waited_s + wait_s <= self._endpoint.patience_s

    async def _read(self, response: httpx.Response, most_tokens: int) -> Reply:
        self._replies.append(reply := Reply(most_tokens, self._endpoint_state.starts_in_thought))
        if "event-stream" not in response.headers.get("content-type", ""):
            reply.feed_whole(await _whole(response))
        else:
            async for data in response.aiter_bytes():
                pieces = reply.pieces
                reply.feed_stream(data)
                if reply.pieces > pieces:
                    self._received_at = time.monotonic()
                self._publish()
                if reply.is_closed:
                    break
        self._publish()
        return reply

    def _adapt_to(self, reason: str) -> bool:
        """Changes the request if the server refused one of two fields that servers disagree about."""
        if "stream_options" in reason and self._body.pop("stream_options", None):
            return True
        if "max_completion_tokens" in reason and self._limit_field == "max_tokens":
            self._limit_field = "max_completion_tokens"
            return True
        return False

    def _learn_from(self, reply: Reply) -> None:
        if reply.has_thought:
            self._endpoint_state.thinks = True
        if reply.speech.started_in_thought:
            self._endpoint_state.starts_in_thought = True

    def _why_no_answer(self, reply: Reply) -> str:
        if not reply.is_complete:
            return "The connection to the model was cut."
        if reply.ran_out:
            return self._why_it_ran_out(reply)
        if reply.finish_reason == "content_filter":
            return "The server's content filter withheld the model's reply."
        return "The model thought, and then said nothing." if reply.has_thought else "The model said nothing."

    def _why_it_ran_out(self, reply: Reply) -> str:
        allowed = MAX_TOKENS + self._endpoint.thinking_tokens if reply.has_thought else MAX_TOKENS
        given = reply.reported_tokens or reply.most_tokens
        # Servers count a closing tag or an end of turn in different ways.
        if given < 0.95 * allowed:
            cause = f"The server let the model have only {given:,} of the {allowed:,} tokens that Lodur allows"
            if reply.has_thought:
                return f"{cause}, too few to think and answer. Enlarge its context or its own limit, {_THINK_LESS}"
            return f"{cause}. Enlarge its context or its own limit."
        if reply.has_thought:
            return f"The model's thinking used up its {allowed:,} tokens. Raise --chat-thinking, {_THINK_LESS}"
        return f"A reply holds at most {allowed:,} tokens. If that was thinking, turn on the server's reasoning parser."

    def _publish(self, is_over: bool = False, fault: str | None = None, note: str | None = None) -> None:
        reply = self._replies[-1]
        text = self._endpoint.censor(reply.text, is_whole=reply.is_complete and not reply.ran_out)[:MAX_REPLY_LENGTH]
        tokens = sum(each.tokens for each in self._replies)
        is_estimate = any(each.reported_tokens is None and each.tokens > 0 for each in self._replies)
        self.progress = Progress(text, tokens, is_estimate, is_over, fault, note)


def _try_again(wait_s: float) -> str:
    return f"Try again in {math.ceil(wait_s)} s."


async def _whole(response: httpx.Response) -> bytes:
    body = b""
    async for data in response.aiter_bytes():
        body += data
        if len(body) > MAX_BYTES:
            raise ReplyError("The model's server sent too much.")
    return body
