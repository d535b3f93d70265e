"""Grips, as a driven joint from each hand that holds something."""

from typing import NamedTuple

import numpy as np

from lodur.core.model.anatomy import HAND_L, HAND_R
from lodur.physx.mannequin import Link
from lodur.physx.puppet import Puppet
from lodur.physx.sapien_import import Pose, physx
from lodur.physx.shapes import Body, Shapes

MOST_TORQUE_M = 0.1  # times the force that the hand can bear


class _Held(NamedTuple):
    hand: Link
    body: Body
    drive: physx.PhysxDriveComponent


class GripJoints:
    def __init__(self) -> None:
        self._held: dict[int, _Held] = {}  # by row of the grips
        self._passing: dict[Body, tuple[tuple[int, int], list[list[int]]]] = {}  # with the game's own groups
        self._unsolid: dict[Link, list[int]] = {}

    def update(self, grips: np.ndarray, puppets: dict[int, Puppet], shapes: Shapes) -> None:
        passing: dict[Body, tuple[int, int]] = {}
        unsolid: set[Link] = set()
        for index in sorted({*self._held, *np.flatnonzero(grips["row"] >= 0).tolist()}):
            grip, region = grips[index], (HAND_L, HAND_R)[index % 2]
            is_firm = grip["row"] >= 0 and grip["stiffness"] > 0
            body = shapes.owner(grip["row"]) if grip["row"] >= 0 else None
            if (held := self._held.get(index)) and not (is_firm and held.body is body):
                self._remove(index)
            if body is None:
                continue
            hand = puppets[index // 2].regions[region]
            if grip["passes_through"] and isinstance(body, physx.PhysxArticulationLinkComponent):
                unsolid.add(hand)
            elif grip["passes_through"]:
                family = hand.collision_shapes[0].collision_groups[3]
                bits, known = passing.get(body, (0, family))
                passing[body] = bits | (known == family) << region, known
            if is_firm:
                self._drive(index, hand, body, grip, shapes.frame(grip["row"]))
        self._let_pass(passing)
        self._make_unsolid(unsolid)

    def _make_unsolid(self, hands: set[Link]) -> None:
        """A link has a family of its own, so a hand that holds one collides with nothing."""
        for hand in [each for each in self._unsolid if each not in hands]:
            shape = hand.collision_shapes[0]
            shape.set_collision_groups([*self._unsolid.pop(hand), *shape.collision_groups[2:]])
        for hand in hands.difference(self._unsolid):
            shape = hand.collision_shapes[0]
            self._unsolid[hand] = shape.collision_groups[:2]
            shape.set_collision_groups([0, 0, *shape.collision_groups[2:]])

    def _remove(self, index: int) -> None:
        hand, _, drive = self._held.pop(index)
        hand.entity.remove_component(drive)

    def _drive(self, index: int, hand: Link, body: Body, grip: np.void, shape_in_body: Pose) -> None:
        if index not in self._held:
            drive = physx.PhysxDriveComponent(hand)
            drive.parent = body
            hand.entity.add_component(drive)
            self._held[index] = _Held(hand, body, drive)
            for each in (hand, body):
                if not (isinstance(each, physx.PhysxRigidStaticComponent) or getattr(each, "kinematic", False)):
                    each.wake_up()
        drive = self._held[index].drive
        drive.pose_in_parent = shape_in_body * Pose(grip["anchor_in_shape"])
        drive.pose_in_child = Pose(grip["anchor_in_hand"], grip["shape_in_hand"])
        stiffness, turning, damping_s, most_n = (
            float(grip[name]) for name in ("stiffness", "turn_stiffness", "damping_s", "most_n")
        )
        for set_drive in (drive.set_drive_property_x, drive.set_drive_property_y, drive.set_drive_property_z):
            set_drive(stiffness, stiffness * damping_s, most_n)
        drive.set_drive_property_slerp(turning, turning * damping_s, MOST_TORQUE_M * most_n)

    def _let_pass(self, passing: dict[Body, tuple[int, int]]) -> None:
        """A hand and its forearm share a bit that SAPIEN takes as "ignore" within a family, so the thing joins that."""
        for body, (wanted, groups) in list(self._passing.items()):
            if passing.get(body) != wanted:
                for shape, own in zip(body.collision_shapes, groups, strict=False):
                    shape.set_collision_groups([*shape.collision_groups[:2], *own[2:]])
                del self._passing[body]
        for body, (bits, family) in passing.items():
            if body not in self._passing:
                self._passing[body] = (bits, family), [each.collision_groups for each in body.collision_shapes]
                for shape in body.collision_shapes:
                    shape.set_collision_groups([*shape.collision_groups[:2], bits, family])
