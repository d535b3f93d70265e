"""Records the puppets of a stage, for an animator."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from os import PathLike
from typing import Any, NamedTuple, Protocol

import numpy as np

from lodur.common import checks
from lodur.core.model.anatomy import REFERENCE_HEIGHT_M
from lodur.motion.avatars.avatar import Avatar
from lodur.motion.clip import FRAME_RATE, Clip
from lodur.motion.files import checked_suffix
from lodur.motion.gltf.export import Performer, write_performers
from lodur.motion.puppet_pose import PuppetPose
from lodur.motion.rig_bvh import write_bvh
from lodur.motion.rotations import Floats, quaternions_of, rotations_of, unit

_SAME_TIME_S = 1e-3  # glTF keeps times in 32 bits, and they must all differ


class PosedStage(Protocol):
    """What the recorder needs of a `lodur.host.Stage`."""

    crowd: Any

    def pose_of(self, character: str) -> PuppetPose: ...
    def loose_limb_poses(self, character: str) -> dict[str, PuppetPose]: ...


class _Piece(NamedTuple):
    name: str
    limb: str  # empty for the puppet itself
    height: float


class Recorder:
    """Keeps the poses of every puppet on a stage, from now on. Call `record` after each frame's physics."""

    def __init__(self, stage: PosedStage) -> None:
        self._stage = stage
        self._times: list[float] = []
        self._frames: list[dict[_Piece, PuppetPose]] = []
        self.record()

    @property
    def names(self) -> list[str]:
        """Of the characters that have been recorded, in the order in which they appeared."""
        return list(dict.fromkeys(piece.name for piece in self._pieces()))

    def record(self, time: float | None = None) -> None:
        """Add a frame at the crowd's time, or at `time`. After a rewind, the frames that it undid are dropped."""
        time = self._stage.crowd.time if time is None else checks.number("time", time, 0, np.inf)
        while self._times and self._times[-1] > time - _SAME_TIME_S:
            del self._times[-1], self._frames[-1]
        frame = {}
        for name in [character.name for character in self._stage.crowd]:
            with suppress(ValueError):  # a character of the crowd need not have a body
                for limb, pose in ({"": self._stage.pose_of(name)} | self._stage.loose_limb_poses(name)).items():
                    frame[_Piece(name, limb, pose.height)] = pose
        self._times.append(time)
        self._frames.append(frame)

    def clip(self, name: str) -> Clip:
        """One character's motion, at 60 frames a second. Its path is scaled to the reference rig, as a clip's is."""
        checks.index_of("character", name, self.names)
        performer = self._performer(next(piece for piece in self._pieces() if piece.name == name))
        times, states = performer.times[performer.is_present], performer.states[performer.is_present]
        states[:, 3:7] = quaternions_of(rotations_of(states[:, 3:7]))
        moments = times[0] + np.arange(int((times[-1] - times[0]) * FRAME_RATE + 0.01) + 1) / FRAME_RATE
        states = np.column_stack([np.interp(moments, times, column) for column in states.T])
        return Clip(states[:, 7:], states[:, :3], unit(states[:, 3:7]))

    def write(self, path: str | PathLike[str], avatar: Avatar | Mapping[str, Avatar] | None = None) -> None:
        """Write a .glb or .gltf of everyone. A .bvh holds only the first character.

        `avatar` is one for all, or one for each character's name. A character that has none is on the mannequin.
        """
        suffix = checked_suffix(path, ".glb", ".gltf", ".bvh")
        if not self.names:
            raise ValueError(f"Cannot write {str(path)!r}: no puppet was recorded.")
        if suffix == ".bvh":
            write_bvh(self.clip(self.names[0]), path)
        else:
            avatars = avatar if isinstance(avatar, Mapping) else dict.fromkeys(self.names, avatar)
            for name in avatars:
                checks.index_of("recorded character", name, self.names)
            write_performers([self._performer(piece, avatars.get(piece.name)) for piece in self._pieces()], path)

    def _pieces(self) -> Iterable[_Piece]:
        return dict.fromkeys(piece for frame in self._frames for piece in frame)

    def _performer(self, piece: _Piece, avatar: Avatar | None = None) -> Performer:
        is_present = np.array([piece in frame for frame in self._frames])
        poses = [frame[piece] for frame in self._frames if piece in frame]
        states: Floats = np.array(
            [np.concatenate([each.root_position, each.root_rotation, each.angles]) for each in poses]
        )
        states[:, :3] *= REFERENCE_HEIGHT_M / piece.height
        held = np.maximum(np.cumsum(is_present) - 1, 0)
        missing = np.array([each.missing for each in poses])
        name, times = f"{piece.name} {piece.limb}".strip(), np.array(self._times) - self._times[0]
        return Performer(name, piece.height, times, states[held], missing[held], is_present, avatar)
