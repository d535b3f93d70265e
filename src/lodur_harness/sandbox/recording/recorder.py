"""Takes down a run as it is played."""

import zlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec
import numpy as np

from lodur.content import ContentStore, Document
from lodur.content.references import needs
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.recording import file
from lodur_harness.sandbox.recording.inputs import Deed, Defined, Stored
from lodur_harness.sandbox.simulation.core_only import Bodiless
from lodur_harness.sandbox.simulation.physical import Play
from lodur_harness.server.protocol.tools import Launch, LoadLevel

_SPARE_BYTES = 2**20  # for the head, and for what compression can add


def checksum(play: Play | Bodiless) -> bytes:
    """Of the physics and of what each character feels and does. Any other difference soon shows in these."""
    crowd = play.crowd
    slots = [who.slot for who in crowd]
    felt = [crowd.time, *(value for who in crowd for value in (who.pain, who.blood, who.heart_bpm))]
    arrays = [np.array(felt), crowd.targets[slots], crowd.strengths[slots]]
    if isinstance(play, Play):
        arrays += [play.arena.data.qpos, play.arena.data.qvel]
    total = 0
    for array in arrays:
        total = zlib.crc32(array.tobytes(), total)
    return file.CHECKSUM.pack(total)


class Recorder:
    """From the loading of a level or a scenario, until one of the file's limits is reached."""

    def __init__(
        self, play: Play | Bodiless, opening: LoadLevel | Launch, store: ContentStore, room: Room, speed: float
    ) -> None:
        self._play, self._store = play, store
        self._defined: dict[tuple[str, str], Document] = {}
        content = self._changed([("level", opening.name)] if isinstance(opening, LoadLevel) else [])
        self._start = msgspec.Raw(msgspec.msgpack.encode(file.Start(opening, content, speed, *room)))
        self._deeds: list[msgspec.Raw] = []
        self._checksums = bytearray(checksum(play))
        self._bytes_left = file.LARGEST_BYTES - _SPARE_BYTES - len(self._start)
        self._definitions = self.frames = 0
        self.is_full = False

    def note_frame(self) -> None:
        if self._has_room(self.frames < file.MOST_FRAMES, 0):
            self.frames += 1
            self._checksums += checksum(self._play)

    def note(self, deed: Deed) -> None:
        """Once it has been done."""
        entry = msgspec.msgpack.encode((self.frames, deed))
        self._definitions += isinstance(deed, Defined)
        if self._has_room(
            len(self._deeds) < file.MOST_DEEDS and self._definitions <= file.MOST_DEFINITIONS, len(entry)
        ):
            self._deeds.append(msgspec.Raw(entry))
            self._checksums += checksum(self._play)

    def note_need(self, kind: str, name: str) -> None:
        """Before a document is used."""
        if (content := self._changed([(kind, name)])).documents:
            self.note(content)

    def packed(self) -> bytes:
        fields = (self._start, self.frames, self._deeds, self._checksums, self.is_full)
        return file.pack(dict(zip(file.Recording.__struct_fields__, fields, strict=True)))

    def _has_room(self, is_within_counts: bool, size: int) -> bool:
        self._bytes_left -= size + file.CHECKSUM.size
        self.is_full |= not is_within_counts or self._bytes_left < 0
        return not self.is_full

    def _changed(self, wanted: Iterable[tuple[str, str]]) -> Defined:
        found: dict[tuple[str, str], Document] = {}
        waiting = list(wanted)
        while waiting:
            if (key := waiting.pop()) not in found:
                with suppress(ValueError):  # the command that needs it will be refused
                    found[key] = self._store.get(*key)
                    waiting += needs(found[key])
        changed = [each for key, each in found.items() if self._defined.get(key) != each]
        self._defined |= found
        return Defined(list(map(Stored.of, changed)))
