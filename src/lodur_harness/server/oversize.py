"""Tells the sender why its socket is closed when a message is too big, which uvicorn does not do by itself."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame, Opcode

from lodur_harness.server.connection import MAX_MESSAGE_BYTES
from lodur_harness.server.game_loop import encode
from lodur_harness.server.protocol.shared import Notice

LINGER_S = 1.0
_NOTICE = Notice("error", f"A message was over {MAX_MESSAGE_BYTES >> 20} MB, so the connection was closed.")


class OversizeNoticeProtocol(WebSocketsSansIOProtocol):
    _is_lingering = False

    def data_received(self, data: bytes) -> None:
        if not self._is_lingering:
            super().data_received(data)

    def handle_parser_exception(self) -> None:
        close = self.conn.close_sent
        if close is None or close.code != CloseCode.MESSAGE_TOO_BIG:
            super().handle_parser_exception()
            return
        self.stop_keepalive()
        notice = Frame(Opcode.TEXT, encode(_NOTICE)).serialize(mask=False)
        self.transport.write(b"".join([notice, *self.conn.data_to_send()]))
        # Closing with the rest of the message unread would reset the connection, and the notice could be lost.
        self.close_sent = self._is_lingering = True
        self.loop.call_later(LINGER_S, self.transport.close)
