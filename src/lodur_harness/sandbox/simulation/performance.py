"""Keeps the recent poses of every puppet and loose limb, and writes them as glTF."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur.motion import PuppetPose, Recorder, limb_pose
from lodur_harness.inspector.commands import limb_of
from lodur_harness.sandbox.physics.spawning import addresses
from lodur_harness.sandbox.physics.state import PuppetInfo
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.view.skins import avatar_of

KEPT_S = 40.0
_EPSILON_S = 1e-6


class Performer(NamedTuple):
    """A puppet or a loose limb."""

    label: str
    info: PuppetInfo
    limb: str | None
    missing: NDArray[np.int64]
    columns: slice  # of a keyframe's values


class Keyframe(NamedTuple):
    time: float
    performers: tuple[Performer, ...]  # one tuple serves every keyframe until someone comes, goes or loses a limb
    values: NDArray[np.float32]


class Performance:
    """Recording runs in every frame, so it only copies numbers. Poses are made of them on writing."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics
        self.keyframes: deque[Keyframe] = deque()
        self._known: object = None
        self._performers: tuple[Performer, ...] = ()
        self._addresses = np.zeros(0, int)

    def record(self) -> None:
        """Adds the present, in place of any keyframes from then on."""
        physics, keyframes = self._physics, self.keyframes
        state, time = physics.state, physics.time
        while keyframes and keyframes[-1].time > time - _EPSILON_S:
            keyframes.pop()
        while keyframes and keyframes[0].time < time - KEPT_S - _EPSILON_S:
            keyframes.popleft()
        who = [(key, id(info)) for infos in (state.puppet_info, state.limbs) for key, info in infos.items()]
        if (known := (who, len(physics.crowd), physics.crowd.missing.tobytes())) != self._known:
            self._known = known
            self._list_performers()
        keyframes.append(Keyframe(time, self._performers, physics.data.qpos[self._addresses].astype(np.float32)))

    def glb(self) -> bytes:
        """Returns the motion up to the present, which after a scrub is the moment that is shown."""
        until = self._physics.time + _EPSILON_S
        keyframes = [each for each in self.keyframes if each.time <= until]
        if len(keyframes) < 2 or not any(each.performers for each in keyframes):
            raise ValueError("There is no motion to download yet. Place a puppet, and let time run.")
        stage = _RecordedStage()
        recorder = Recorder(stage)
        for keyframe in keyframes:
            stage.show(keyframe)
            recorder.record(keyframe.time - keyframes[0].time)
        avatars = {name: avatar for name, info in stage.infos.items() if (avatar := avatar_of(info.avatar))}
        with TemporaryDirectory() as folder:
            recorder.write(file := Path(folder, "performance.glb"), avatars)
            return file.read_bytes()

    def _list_performers(self) -> None:
        performers: list[Performer] = []
        columns: list[int] = []
        for performer, own in self._present():
            performers.append(performer._replace(columns=slice(len(columns), len(columns) + len(own))))
            columns += own
        self._performers, self._addresses = tuple(performers), np.array(columns, int)

    def _present(self) -> Iterator[tuple[Performer, list[int]]]:
        """Yields each performer with its addresses in `qpos`."""
        physics = self._physics
        state, missing = physics.state, physics.crowd.missing
        for each in physics.crowd:
            root, angles = addresses(physics, each)
            performer = Performer(each.name, physics.info(each.name), None, missing[each.slot].copy(), slice(0))
            yield performer, [*range(root.start, root.stop), *angles]
        owners = {id(info): name for name, info in state.puppet_info.items()}
        for bodies in physics.loose_limbs().values():
            if info := state.limbs.get(min(bodies.values())):
                limb, span = limb_of(next(iter(bodies))), physics.limb_span(bodies)
                label = f"{owners.get(id(info), 'Loose')} {limb}"
                yield Performer(label, info, limb, missing[:0], slice(0)), list(range(span.start, span.stop))


class _Character(NamedTuple):
    name: str


class _Crowd(list[_Character]):
    time = 0.0


class _RecordedStage:
    """Shows keyframes to a `Recorder`. A loose limb is a character of its own there, since it may outlast its owner."""

    def __init__(self) -> None:
        self.crowd = _Crowd()
        self.infos: dict[str, PuppetInfo] = {}
        self._names: dict[tuple[int, str | None], str] = {}
        self._poses: dict[str, PuppetPose] = {}

    def show(self, keyframe: Keyframe) -> None:
        values = keyframe.values.astype(float)
        self._poses = {self._name_of(each): _pose(each, values[each.columns]) for each in keyframe.performers}
        self.crowd[:] = map(_Character, self._poses)

    def pose_of(self, character: str) -> PuppetPose:
        return self._poses[character]

    def loose_limb_poses(self, character: str) -> dict[str, PuppetPose]:
        return {}

    def _name_of(self, performer: Performer) -> str:
        """A new puppet may have taken a deleted one's name, and is then numbered."""
        key = id(performer.info), performer.limb
        if key not in self._names:
            self._names[key] = name = _free(performer.label, self.infos)
            self.infos[name] = performer.info
        return self._names[key]


def _free(label: str, taken: Iterable[str]) -> str:
    names = (f"{label} {number}" if number > 1 else label for number in count(1))
    return next(name for name in names if name not in taken)


def _pose(performer: Performer, values: NDArray[np.float64]) -> PuppetPose:
    if performer.limb:
        return limb_pose(performer.limb, values, performer.info.height)
    pose = PuppetPose(values[-len(lodur.MUSCLES) :], values[:3], values[3:7])
    pose.height, pose.missing = performer.info.height, performer.missing
    return pose
