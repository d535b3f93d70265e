"""A species, a rig and an avatar as the bytes that the library reads."""

import struct

import numpy as np

from lodur.api.species import Species, as_record
from lodur.body import Rig, Segment
from lodur.core.model.anatomy import NOWHERE, REGIONS
from lodur.motion import Avatar
from lodur.native.api import ENUMS, LAYOUT, RECORDS

SPECIES_TAG = b"LDRSPEC1"
AVATAR_TAG = b"LDRAVAT1"
BONE_NAME_BYTES = 128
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


def avatar_file(avatar: Avatar) -> bytes:
    """As avatar.c reads it. Its last part is blank: a mark that it has been opened, and the mapper's working rows."""
    counts = struct.pack("<qqdd", len(avatar.names), len(avatar._tables.driven), avatar.height, avatar.metres_per_unit)
    names = [each.encode(errors="replace")[: BONE_NAME_BYTES - 1].decode(errors="ignore") for each in avatar.names]
    tables = (*avatar._tables, avatar._rest, np.array([each.encode() for each in names], f"S{BONE_NAME_BYTES}"))
    content = counts + b"".join(each.tobytes() for each in tables)
    blank = bytes(8 + np.zeros(avatar._work_shape).nbytes)
    return struct.pack("<8sqQ", AVATAR_TAG, LAYOUT, checksum_of(content)) + content + blank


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
