"""The stage on MuJoCo."""

from os import PathLike

import mujoco

from lodur import host
from lodur.body import Body
from lodur.host.kinematic.sharing import shared_room
from lodur.mujoco.engine import MujocoEngine


class Stage(host.Stage):
    """Puppets in a copy of `spec`. The game steps `model` and `data` itself.

    With a `capacity`, that many puppets are compiled in now, no more can be spawned, and `model`
    and `data` never change. With none, a spawn that needs room recompiles and replaces them.
    `policies` is a folder from `lodur train`, to use in place of the shipped ones. `body` replaces the tracker.
    With `simulated`, only that many puppets are compiled in, and the other characters are kinematic.

    `stage.body` and `loose_limbs` give MuJoCo's views of a body's data: `.xpos`, `.xquat`, `.id` and the rest.
    After `restore` the run goes on bit for bit. Edits to `model` are not in a snapshot.
    """

    def __init__(
        self,
        spec: mujoco.MjSpec,
        seed: int = 0,
        capacity: int | None = None,
        policies: str | PathLike[str] | None = None,
        body: Body | None = None,
        simulated: int | None = None,
    ) -> None:
        puppets, characters = shared_room(capacity, simulated)
        self._mujoco = MujocoEngine(spec, puppets, warn=lambda fault: self._step_count.warn(fault))
        super().__init__(self._mujoco, seed, policies, body, characters)

    @property
    def model(self) -> mujoco.MjModel:
        return self._mujoco.model

    @property
    def data(self) -> mujoco.MjData:
        return self._mujoco.data

    def heat(self, geom: str | int, celsius: float | None) -> None:
        """Set the temperature of one of the level's geoms, by name or id. None makes it ordinary again."""
        super().heat(geom, celsius)
