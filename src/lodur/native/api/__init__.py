"""The C API as data. The header, the C# declarations and the ctypes calls are all generated from it."""

from lodur.common.envelope import layout_of
from lodur.core.state.event_log import LOG
from lodur.core.state.records import CHARACTER, SPECIES
from lodur.host.kinematic.records import FIGURE
from lodur.motion.avatars.tables import BONE, DRIVEN, FIT
from lodur.native.api.avatars import AVATAR_CALLS, AVATAR_RECORDS
from lodur.native.api.calls import CALLS, Argument, Call
from lodur.native.api.hosting import HOSTING_CALLS, HOSTING_RECORDS
from lodur.native.api.kinematic import KINEMATIC_CALLS, KINEMATIC_RECORDS
from lodur.native.api.records import RECORDS, Field, Record
from lodur.native.api.words import CONSTANTS, ENUMS, Enum

__all__ = ["CALLS", "CONSTANTS", "ENUMS", "LAYOUT", "RECORDS", "VERSION", "Argument", "Call", "Enum", "Field", "Record"]

RECORDS.update({each.name: each for each in (*HOSTING_RECORDS, *AVATAR_RECORDS, *KINEMATIC_RECORDS)})
CALLS.update({each.name: each for each in (*HOSTING_CALLS, *AVATAR_CALLS, *KINEMATIC_CALLS)})

VERSION = 4
"""Goes up when a call or a field is added. None is ever taken away."""

_SHAPES = [[each.dtype.descr for each in RECORDS.values()], [each.values for each in ENUMS.values()], CONSTANTS]
_PRIVATE = [each.descr for each in (CHARACTER, SPECIES, LOG, FIGURE, FIT, BONE, DRIVEN)]
LAYOUT = int.from_bytes(layout_of(VERSION, _SHAPES, *_PRIVATE)[:7], "little")
"""Differs between any two exports whose headers, files or snapshots cannot be mixed."""
