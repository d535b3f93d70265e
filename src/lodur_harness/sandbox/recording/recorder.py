"""Records a run as it is played."""

import zlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec
import numpy as np

from lodur.content import ContentStore, Document, PuppetDocument, dependencies
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.recording import file
from lodur_harness.sandbox.recording.inputs import Defined, Input, Stored
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.server.protocol.tools import Launch, LoadLevel

_SPARE_BYTES = 2**20  # for the header, and for what compression can add
MOST_AVATAR_BYTES = 12 * 2**20  # in one recording


def checksum(simulation: PhysicsSimulation | CoreOnlySimulation) -> bytes:
    """Returns a checksum of the physics and of each character's state. Any other difference soon shows in these."""
    crowd = simulation.crowd
    slots = [character.slot for character in crowd]
    felt = [
        crowd.time,
        *(value for character in crowd for value in (character.pain, character.blood, character.heart_bpm)),
    ]
    arrays = [np.array(felt), crowd.targets[slots], crowd.strengths[slots]]
    if isinstance(simulation, PhysicsSimulation):
        arrays += [simulation.physics.data.qpos, simulation.physics.data.qvel]
    total = 0
    for array in arrays:
        total = zlib.crc32(array.tobytes(), total)
    return file.CHECKSUM.pack(total)


class Recorder:
    """Records from the loading of a level or a scenario, until one of the file's limits is reached."""

    def __init__(
        self,
        simulation: PhysicsSimulation | CoreOnlySimulation,
        opening: LoadLevel | Launch,
        store: ContentStore,
        room: Room,
        speed: float,
    ) -> None:
        self._simulation = simulation
        self._store = store
        self._defined: dict[tuple[str, str], Document] = {}
        self._avatar_bytes = 0
        content = self._changed([("level", opening.name)] if isinstance(opening, LoadLevel) else [])
        self._start = msgspec.Raw(msgspec.msgpack.encode(file.Start(opening, content, speed, *room)))
        self._inputs: list[msgspec.Raw] = []
        self._checksums = bytearray(checksum(simulation))
        self._bytes_left = file.MAX_BYTES - _SPARE_BYTES - len(self._start)
        self._definitions = self.frames = 0
        self.is_full = False

    def record_frame(self) -> None:
        if self._has_room(self.frames < file.MAX_FRAMES, 0):
            self.frames += 1
            self._checksums += checksum(self._simulation)

    def record(self, recorded_input: Input) -> None:
        """Records an input. Call it after the input has been applied."""
        entry = msgspec.msgpack.encode((self.frames, recorded_input))
        self._definitions += isinstance(recorded_input, Defined)
        if self._has_room(
            len(self._inputs) < file.MAX_INPUTS and self._definitions <= file.MAX_DEFINITIONS, len(entry)
        ):
            self._inputs.append(msgspec.Raw(entry))
            self._checksums += checksum(self._simulation)

    def record_content(self, kind: str, name: str) -> None:
        """Records a content document and its dependencies, if they are new. Call it before they are used."""
        if (content := self._changed([(kind, name)])).documents:
            self.record(content)

    def packed(self) -> bytes:
        fields = (self._start, self.frames, self._inputs, self._checksums, self.is_full)
        return file.pack(dict(zip(file.Recording.__struct_encode_fields__, fields, strict=True)))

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
                    found[key] = self._within_limits(self._store.get(*key), found)
                    waiting += dependencies(found[key])
        changed = [each for key, each in found.items() if self._defined.get(key) != each]
        self._defined |= found
        return Defined(list(map(Stored.of, changed)))

    def _within_limits(self, document: Document, found: dict[tuple[str, str], Document]) -> Document:
        """Returns a sort without its avatar if there is no room for that. A run plays the same on the mannequin."""
        if not (isinstance(document, PuppetDocument) and document.avatar):
            return document
        key, avatar = ("avatar", document.avatar), self._store.get("avatar", document.avatar)
        if avatar not in (self._defined.get(key), found.get(key)):
            if self._avatar_bytes + len(avatar.glb) > MOST_AVATAR_BYTES:
                return msgspec.structs.replace(document, avatar=None)
            self._avatar_bytes += len(avatar.glb)
        found[key] = avatar
        return document
