"""One WebSocket: checks what a tab sends, and sends what is waiting for it."""

import asyncio
import math
import time
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from lodur.content.fields import explain
from lodur_harness.server.game_loop import Simulation, encode
from lodur_harness.server.protocol import Command
from lodur_harness.server.protocol.shared import Notice
from lodur_harness.server.tab import Tab

LARGEST_COMMAND_BYTES = 64 * 2**10
LARGEST_MESSAGE_BYTES = 4 * 2**20  # past this it is not even read: the tab is told, and its socket is closed
COMMANDS_PER_SECOND = 300  # a drag on a fast screen, with room to spare
FLOOD_REST_S = 0.001
TRY_AGAIN_LATER = 1013

_decode = msgspec.json.Decoder(Command).decode


async def converse(socket: WebSocket, simulation: Simulation) -> None:
    """Until the tab goes. The socket has been accepted."""
    loop, has_mail = asyncio.get_running_loop(), asyncio.Event()
    tab = Tab(wake=lambda: has_mail.is_set() or loop.call_soon_threadsafe(has_mail.set))
    simulation.admit(tab)
    speaking = asyncio.create_task(_speak(socket, tab, has_mail))
    try:
        intake = Intake(tab)
        while (message := await socket.receive())["type"] == "websocket.receive":
            if not intake.take(message.get("bytes") or (message.get("text") or "").encode(), time.monotonic()):
                await asyncio.sleep(FLOOD_REST_S)  # reading a flood at full speed would starve the simulation
    finally:
        tab.is_closed = True
        speaking.cancel()


async def _speak(socket: WebSocket, tab: Tab, has_mail: asyncio.Event) -> None:
    with suppress(WebSocketDisconnect, RuntimeError, OSError):  # the listening side sees the tab go, too
        while not tab.has_fallen_behind:
            has_mail.clear()
            if message := tab.next_message():
                await socket.send_text(message.decode())
            else:
                await has_mail.wait()
        await socket.close(TRY_AGAIN_LATER, "This tab fell too far behind.")


class Intake:
    """Turns a tab's messages into commands, and tells it why whenever one is ignored."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._allowance = float(COMMANDS_PER_SECOND)
        self._topped_up_at = self._warned_at = -math.inf

    def take(self, message: bytes, now: float) -> bool:
        """False if the tab is sending too fast."""
        earned = (now - self._topped_up_at) * COMMANDS_PER_SECOND
        self._allowance, self._topped_up_at = min(self._allowance + earned, COMMANDS_PER_SECOND), now
        if self._allowance < 1:
            self._warn_of_flood(f"This tab sent over {COMMANDS_PER_SECOND} commands a second.", now)
            return False
        self._allowance -= 1
        if len(message) > LARGEST_COMMAND_BYTES:
            self._warn(f"A command was ignored: it is over {LARGEST_COMMAND_BYTES >> 10} KB.")
            return True
        try:
            command = _decode(message)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            self._warn(f"A command was ignored: {explain(error):.300}")
            return True
        if not self._tab.ask(command):
            self._warn_of_flood("This tab sent commands faster than the world can obey them.", now)
        return True

    def _warn_of_flood(self, why: str, now: float) -> None:
        if now - self._warned_at >= 1:
            self._warned_at = now
            self._warn(f"{why} Some were ignored.")

    def _warn(self, text: str) -> None:
        self._tab.tell(encode(Notice("warning", text)))
