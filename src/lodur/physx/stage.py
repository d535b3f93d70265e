"""The stage on PhysX."""

from os import PathLike

from lodur import host
from lodur.body import Body
from lodur.host.kinematic.sharing import shared_room
from lodur.physx.engine import PhysxEngine
from lodur.physx.sapien_import import Entity, physx, sapien


class Stage(host.Stage):
    """Puppets in `scene`. The game steps it, and calls `sense` after each step.

    `capacity` is the most puppets at once. `policies` is a folder from `lodur train`, in place of the shipped ones.
    `body` replaces the tracker. With `simulated`, only that many have physics at once, and the others are kinematic.

    `stage.body` and `loose_limbs` give SAPIEN's own links: `.entity_pose`, `.articulation` and the rest.
    PhysX keeps its contacts to itself, so after `restore` the run is close to the first, and not the same.
    """

    def __init__(
        self,
        scene: sapien.Scene,
        seed: int = 0,
        capacity: int | None = None,
        policies: str | PathLike[str] | None = None,
        body: Body | None = None,
        simulated: int | None = None,
    ) -> None:
        puppets, characters = shared_room(capacity, simulated)
        self.scene, self._physx = scene, PhysxEngine(scene, puppets)
        super().__init__(self._physx, seed, policies, body, characters)

    def heat(self, thing: str | Entity | physx.PhysxCollisionShape, celsius: float | None) -> None:
        """Set the temperature of a shape, an entity, or every entity of a name. None makes it ordinary again."""
        super().heat(thing, celsius)

    def sense(self) -> None:
        """Call this straight after each `scene.step()`. A PhysX contact lasts for one step, and would be missed."""
        self._physx.gather()
