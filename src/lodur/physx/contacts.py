"""Reads PhysX's contacts. SAPIEN gives only the impulse along the normal, and none of the friction."""

from typing import NamedTuple

import numpy as np

from lodur.common.checks import LARGEST
from lodur.host import Contacts
from lodur.physx.sapien_import import sapien
from lodur.physx.shapes import Shape, Shapes

GONE = -1  # a shape that has left the scene; what it did is still felt


class ShapeContact(NamedTuple):
    """Two shapes that met in one step. The normal points toward the first, and so does the impulse."""

    first: Shape
    second: Shape
    point: np.ndarray
    normal: np.ndarray
    impulse: tuple[float, float, float]


def get_contacts(scene: sapien.Scene) -> list[ShapeContact]:
    """The shapes that met in the last step, without those that were only near.

    Call this straight after the step: SAPIEN's contacts point at freed memory once the game has removed a body.
    """
    found = []
    for contact in scene.physx_system.get_contacts():
        met, x, y, z = None, 0.0, 0.0, 0.0
        for point in contact.points:
            a, b, c = point.impulse.tolist()
            if a or b or c or point.separation <= 0.0:  # PhysX also lists the points that are only near
                met, x, y, z = point, x + a, y + b, z + c
        if met:
            first, second = contact.shapes
            found.append(ShapeContact(first, second, met.position, met.normal, (x, y, z)))
    return found


def contacts_of(found: list[ShapeContact], shapes: Shapes) -> Contacts:
    row_of = shapes.row_of.get
    rows = [(row_of(each.first, GONE), row_of(each.second, GONE), each[2:]) for each in found]
    rows.sort(key=lambda row: row[:2])  # SAPIEN's order is by address in memory, which differs from run to run
    vectors = np.array([row[2] for row in rows], np.float64).reshape(-1, 3, 3)
    vectors[:, 1:] = -vectors[:, 1:].clip(-LARGEST, LARGEST)  # a crush between hard things knows no limit
    return Contacts(np.array([row[:2] for row in rows], np.int64).reshape(-1, 2), vectors)
