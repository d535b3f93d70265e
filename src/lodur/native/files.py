"""A species and a rig as the bytes that the library reads."""

import struct

import numpy as np

from lodur.api.species import Species, as_record
from lodur.body import Rig, Segment
from lodur.core.model.anatomy import NOWHERE, REGIONS
from lodur.native.api import ENUMS, LAYOUT, RECORDS

SPECIES_TAG = b"LDRSPEC1"
CHECKSUM_FACTOR = 0x9E3779B97F4A7C15


def species_file(species: Species) -> bytes:
    record: bytes = as_record(species).tobytes()
    return struct.pack("<8sqQ", SPECIES_TAG, LAYOUT, checksum_of(record)) + record


def rig_file(rig: Rig) -> bytes:
    joints = [
        (REGIONS.index(each.region), 0, each.axis, each.range_rad, each.torque_nm, each.armature, each.damping)
        for each in rig.joints
    ]
    row = LAYOUT, rig.height, rig.weight, list(map(_segment, rig.segments)), joints
    return np.array(row, RECORDS["Rig"].dtype).tobytes()


def _segment(segment: Segment) -> tuple[object, ...]:
    shape = segment.shape
    parent = NOWHERE if segment.parent is None else REGIONS.index(segment.parent)
    kind = ENUMS["Shape"].values["box" if shape.kind == "box" else f"capsule_{shape.axis}"]
    body = segment.joint_in_parent, segment.mass_kg, segment.centre_of_mass, segment.inertia
    return parent, kind, *body, shape.size, shape.centre


def checksum_of(content: bytes) -> int:
    """As in snapshot.c."""
    total = len(content)
    for (word,) in struct.iter_unpack("<Q", content):
        total = (total ^ word) * CHECKSUM_FACTOR % 2**64
        total ^= total >> 32
    return total
