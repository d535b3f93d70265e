"""Contacts are gathered after each step of the physics, and the world is read once for all those steps."""

import numpy as np

from lodur.api.crowd import Crowd
from lodur.common import checks
from lodur.core.model.anatomy import REGION_COUNT
from lodur.core.perception.fields import NO_HEAT
from lodur.host.sensing.geometry import PUPPET_RADIUS_M
from lodur.host.sensing.reporter import LOOSE_LIMB, MOST_NAMED, Reporter, source_named
from lodur.host.sensing.views import GEOM, NOBODY
from lodur.physx.cast import Cast
from lodur.physx.contacts import Touch, contacts_of, touches
from lodur.physx.engine import physx
from lodur.physx.shapes import Shape, Shapes, bodies_in


class Senses:
    def __init__(self, system: physx.PhysxCpuSystem, cast: Cast, crowd: Crowd) -> None:
        self._system, self._cast, self._crowd = system, cast, crowd
        self.unread_s = 0.0
        """How far the physics has moved on since the last reading."""
        self._touches: list[Touch] = []  # since then
        self._sources: dict[str, int] = {}
        self.shapes, self.geoms = Shapes(system, cast, crowd.capacity), np.zeros(0, GEOM)
        self._survey({})

    def gather(self) -> None:
        self.unread_s += self._system.timestep
        self._touches += touches(self._system)

    def keep_up(self, surely: bool = False) -> None:
        """Take in the bodies that have entered or left the scene."""
        shapes = self.shapes
        if surely or bodies_in(self._system) != shapes.bodies:
            self._cast.take_roll()
            self.shapes = Shapes(self._system, self._cast, self._crowd.capacity)
            self._survey(dict(zip(shapes.all, self.geoms, strict=True)))

    def heat(self, thing: object, celsius: float | None) -> None:
        if not (rows := self.shapes.rows_of(thing)):
            self.keep_up(surely=True)  # a shape may have been added to a body that was there
            rows = self.shapes.rows_of(thing)
        if not rows:
            if isinstance(thing, str):
                names = (self.shapes.owner(row).entity.name for row in self.shapes.games)
                checks.index_of("entity", thing, filter(None, dict.fromkeys(names)))
            raise ValueError(
                f"Only a shape of the game's own in this scene, or its entity, can be heated, not {thing!r}."
            )
        self.geoms["celsius"][rows] = NO_HEAT if celsius is None else celsius
        self._heated = np.flatnonzero(self.geoms["celsius"] != NO_HEAT)

    def remember(self, geoms: np.ndarray) -> None:
        """Start again from these records of the game's shapes, with a crowd that has been restored."""
        self._sources.clear()
        self.forget()
        self.shapes = Shapes(self._system, self._cast, self._crowd.capacity)
        self._survey({self.shapes.all[row]: geom for row, geom in zip(self.shapes.games, geoms, strict=True)})

    def forget(self) -> None:
        self.unread_s = 0.0
        self._touches.clear()

    def read(self) -> None:
        """Report what has happened since the last reading, if the physics has moved on."""
        if not self.unread_s:
            return
        shapes, worn = self.shapes, self._cast.worn
        self.report_poses(worn)
        contacts = contacts_of(self._touches, shapes)
        frames = shapes.data.geom_xmat[self._movers]
        if watched := [*shapes.movers, *self._heated.tolist()]:
            shapes.refresh(watched + shapes.model.puppet_geoms[worn].ravel().tolist())
        others = contacts.pairs[shapes.model.geom_slot[contacts.pairs[:, ::-1]] != NOBODY]
        shapes.refresh_speeds(shapes.movers + others[others >= 0].tolist())
        self._wake_the_unsupported(frames)
        self._reporter.report(worn, self._movers, self._heated, contacts, len(contacts.pairs), self.unread_s)
        self.forget()

    def report_poses(self, slots: np.ndarray) -> None:
        puppets = [self._cast.puppets[slot] for slot in slots.tolist()]
        poses = [link.entity_pose for puppet in puppets for link in puppet.regions]
        positions = np.array([pose.p for pose in poses], np.float64).reshape(-1, REGION_COUNT, 3)
        rotations = np.array([pose.q for pose in poses], np.float64).reshape(-1, REGION_COUNT, 4)
        self._crowd.report_poses(slots, positions, rotations, [puppet.efforts() for puppet in puppets])

    def _wake_the_unsupported(self, frames_before: np.ndarray) -> None:
        """PhysX does not wake what lies on a kinematic body whose pose the game sets."""
        model, data, movers = self.shapes.model, self.shapes.data, self._movers
        was_at = self.geoms["position"][movers]
        has_moved = np.hstack([was_at != data.geom_xpos[movers], frames_before != data.geom_xmat[movers]]).any(axis=1)
        has_moved &= model.body_treeid[model.geom_bodyid[movers]] < 0
        for each in self._cast.everyone() if has_moved.any() else ():
            root = each.articulation.root
            gaps = np.linalg.norm(was_at[has_moved] - root.entity_pose.p, axis=1) - model.geom_rbound[movers[has_moved]]
            if root.sleeping and gaps.min() < PUPPET_RADIUS_M:
                root.wake_up()

    def _survey(self, known: dict[Shape, np.record]) -> None:
        shapes, crowd = self.shapes, self._crowd
        self.geoms = geoms = np.zeros(len(shapes.all), GEOM)
        geoms["celsius"], geoms["position"] = NO_HEAT, shapes.data.geom_xpos
        geoms["source"] = crowd.source_id(LOOSE_LIMB)
        for row in shapes.games:
            if shapes.all[row] in known:
                geoms[row] = known[shapes.all[row]]
            geoms["source"][row] = self._source_of(shapes.owner(row).entity.name)
        for character in crowd:
            if character.slot in self._cast.puppets:
                geoms["source"][shapes.model.puppet_geoms[character.slot]] = crowd.source_id(character)
        self._movers, self._heated = np.array(shapes.movers, np.int64), np.flatnonzero(geoms["celsius"] != NO_HEAT)
        self._reporter = Reporter(crowd, shapes.model, shapes.data, geoms)

    def _source_of(self, name: str) -> int:
        if name not in self._sources and len(self._sources) < MOST_NAMED:
            self._sources[name] = source_named(self._crowd, name)
        return self._sources.get(name, 0)
