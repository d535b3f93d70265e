"""A scenario played on PhysX, which alone moves anything.

A MuJoCo model of the same level is never stepped. It mirrors PhysX's poses and contacts, for measuring and drawing.
"""

from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from sapien import physx

import lodur
import lodur.physx
from lodur.physx import BlowUp, get_contacts
from lodur_harness.scenarios.hosts.on_mujoco import Host
from lodur_harness.scenarios.hosts.physx_level import PhysxLevel
from lodur_harness.scenarios.hosts.physx_mirror import Mirror


class PhysxHost(Host):
    version = physx.version()

    def __init__(self, spec: mujoco.MjSpec, seed: int, capacity: int, policies: Path | None) -> None:
        super().__init__(spec, seed, capacity, None)
        self._model, self._data = self.stage.model, self.stage.data
        self._model.opt.timestep = min(self._model.opt.timestep, lodur.physx.TIMESTEP_S)
        self._level = PhysxLevel(spec.copy().compile(), self._model.opt.timestep)
        self.physx = lodur.physx.Stage(self._level.scene, seed, capacity, policies)
        self.crowd = self.physx.crowd
        self._touching: set[frozenset[int]] = set()
        self._match_bodies()

    def spawn(self, name: str, at: tuple[float, float, float], **options: Any) -> lodur.Character:
        self._push()
        character = self.physx.spawn(name, at, **options)
        self.stage.spawn(name, at, **options)
        self._match_bodies()
        return character

    def heat(self, geom: str, celsius: float | None) -> None:
        self.physx.heat(self._level.shapes[self._model.geom(geom).id], celsius)

    def attach(self, character: lodur.Character, hand: str, thing: str) -> None:
        self.physx.attach(character, hand, thing)
        self._pull()

    def tick(self, dt: float) -> int:
        self._push()
        self.physx.tick(dt)
        if self.crowd.missing.tobytes() != self.stage.crowd.missing.tobytes():
            for character in self.crowd:
                for limb in character.lost_limbs:
                    if limb not in (mirrored := self.stage.crowd[character.name]).lost_limbs:
                        mirrored.sever(limb)
            self.stage.tick(0.0)
            self._match_bodies()
        return self.physx.substeps

    def step(self, steps: int = 1) -> None:
        self._step(steps, is_felt=True)
        self._data.time += steps * self._model.opt.timestep

    def settle(self, steps: int) -> None:
        self._step(steps, is_felt=False)

    def blow_ups(self) -> list[BlowUp]:
        return self.physx.blow_ups()

    def body(self, character: lodur.Character, region: str) -> Any:
        return self.stage.body(character.name, region)

    def gap(self, geom: int, other: int) -> float:
        """PhysX holds things apart by a hair, where MuJoCo lets them sink in."""
        gap = super().gap(geom, other)
        return min(gap, 0.0) if {geom, other} in self._touching else gap

    def _step(self, steps: int, is_felt: bool) -> None:
        self._push()
        applied = self._data.xfrc_applied
        pushed = np.flatnonzero(applied.any(axis=1)).tolist()
        for _ in range(steps):
            for body in pushed:
                self._links[body].add_force_torque(applied[body, :3], applied[body, 3:])
            self._level.scene.step()
            if is_felt:
                self.physx.sense()
        if steps:
            self._pull()
            self._copy_contacts()

    def _push(self) -> None:
        """Hand PhysX what the scenario has written."""
        if self._data.qpos.tobytes() + self._data.qvel.tobytes() != self._pulled:
            for mirror in self._mirrors:
                mirror.push_if_changed()
            self._pull()

    def _pull(self) -> None:
        model, data = self._model, self._data
        before = data.qvel.copy()
        for mirror in self._mirrors:
            mirror.pull()
        self._pulled, after = data.qpos.tobytes() + data.qvel.tobytes(), data.qvel.copy()
        # As after MuJoCo's own step, bodies show the speeds that they had before it, and so how hard they hit.
        data.qvel[:] = before
        for update in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            update(model, data)
        data.qvel[:] = after

    def _copy_contacts(self) -> None:
        self._data.ncon, self._touching, copy = 0, set(), mujoco.MjContact()
        pair, point, normal = copy.geom, copy.pos, copy.frame[:3]
        for touch in get_contacts(self._level.scene):
            pair[:] = geoms = self._geoms[touch.second], self._geoms[touch.first]
            point[:], normal[:] = touch.point, touch.normal
            mujoco.mj_addContact(self._model, self._data, copy)
            self._touching.add(frozenset(geoms))

    def _match_bodies(self) -> None:
        """Match each of PhysX's bodies with the MuJoCo body that mirrors it."""
        model, level = self._model, self._level
        chains = [
            [(self.physx.body(each, region), self.body(each, region).id) for region in ("pelvis", *lodur.REGIONS)]
            for each in self.crowd
        ]
        for ours, mirrored in zip(self.physx.loose_limbs(), self.stage.loose_limbs(), strict=True):
            chains.append([(link, mirrored[region].id) for region, link in ours.items()])
        self._mirrors = [Mirror(model, self._data, *each) for each in level.trees]
        self._links, self._geoms = dict(level.links), {shape: geom for geom, shape in level.shapes.items()}
        for chain in chains:
            joints = {}
            for link, body in chain:
                self._links[body], self._geoms[link.collision_shapes[0]] = link, model.body_geomadr[body]
                hinge = link
                for joint in reversed(
                    range(model.body_jntadr[body], model.body_jntadr[body] + model.body_jntnum[body])
                ):
                    joints[hinge.joint], hinge = joint, hinge.parent
            self._mirrors.append(Mirror(model, self._data, *chain[0], joints))
        self._pull()
