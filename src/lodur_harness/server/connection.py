"""One WebSocket connection: validates a tab's commands, and sends its queued messages."""

import asyncio
import math
import time
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from lodur_harness.server.game_loop import GameLoop, encode
from lodur_harness.server.protocol import Command, describe_fault
from lodur_harness.server.protocol.shared import Notice
from lodur_harness.server.tab import Tab

MAX_COMMAND_BYTES = 64 * 2**10
MAX_MESSAGE_BYTES = 4 * 2**20  # a larger message is not read: the tab is told, and its socket is closed
COMMANDS_PER_SECOND = 300  # a drag on a fast screen, with room to spare
FLOOD_REST_S = 0.001
TRY_AGAIN_LATER = 1013

_decode = msgspec.json.Decoder(Command).decode


async def serve_socket(socket: WebSocket, game_loop: GameLoop) -> None:
    """Serves an accepted socket until its tab closes."""
    loop = asyncio.get_running_loop()
    has_messages = asyncio.Event()
    tab = Tab(wake=lambda: has_messages.is_set() or loop.call_soon_threadsafe(has_messages.set))
    game_loop.add_tab(tab)
    sending = asyncio.create_task(_send_messages(socket, tab, has_messages))
    try:
        reader = CommandReader(tab)
        while (message := await socket.receive())["type"] == "websocket.receive":
            if not reader.take(message.get("bytes") or (message.get("text") or "").encode(), time.monotonic()):
                await asyncio.sleep(FLOOD_REST_S)  # reading a flood at full speed would starve the simulation
    finally:
        tab.is_closed = True
        sending.cancel()


async def _send_messages(socket: WebSocket, tab: Tab, has_messages: asyncio.Event) -> None:
    with suppress(WebSocketDisconnect, RuntimeError, OSError):  # the receiving loop sees the disconnect too
        while not tab.has_fallen_behind:
            has_messages.clear()
            if message := tab.next_message():
                await socket.send_text(message.decode())
            else:
                await has_messages.wait()
        await socket.close(TRY_AGAIN_LATER, "This tab fell too far behind.")


class CommandReader:
    """Decodes and rate-limits a tab's commands, and tells the tab why whenever one is ignored."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._tokens = float(COMMANDS_PER_SECOND)
        self._refilled_at = self._warned_at = -math.inf

    def take(self, message: bytes, now: float) -> bool:
        """Queues the command in a message. Returns False if the tab is sending too fast."""
        earned = (now - self._refilled_at) * COMMANDS_PER_SECOND
        self._tokens = min(self._tokens + earned, COMMANDS_PER_SECOND)
        self._refilled_at = now
        if self._tokens < 1:
            self._warn_of_flood(f"This tab sent over {COMMANDS_PER_SECOND} commands a second.", now)
            return False
        self._tokens -= 1
        if len(message) > MAX_COMMAND_BYTES:
            self._warn(f"A command was ignored: it is over {MAX_COMMAND_BYTES >> 10} KB.")
            return True
        try:
            command = _decode(message)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            self._warn(f"A command was ignored: {describe_fault(error):.300}")
            return True
        if not self._tab.queue_command(command):
            self._warn_of_flood("This tab sent commands faster than the world can obey them.", now)
        return True

    def _warn_of_flood(self, why: str, now: float) -> None:
        if now - self._warned_at >= 1:
            self._warned_at = now
            self._warn(f"{why} Some were ignored.")

    def _warn(self, text: str) -> None:
        self._tab.queue_news(encode(Notice("warning", text)))
