"""Tapes: all that Python's crowd was told in a run, and what it answered, for another language to replay.

A tape is a run of entries. Each is three little-endian int32 (an index into OPS, a slot, the payload's length in
bytes) and then the payload. Records are those of lodur.h.

    create   Config                           pose, contact, heat, mover   that record
    spawn    Traits, Rig, the name in UTF-8   tick, run   a double
    remove                                    follow      the policies' actions in the order of the batches, as floats
    tune     a double each: species, resolve  read        append State, Targets and Drives to the file of states
    define   a double each: cause, 3 amounts  drain       append each waiting Event to the file of events
    want     Objective                        rewind      take a snapshot, tick for a second, and restore it
    animate  32 doubles, or nothing           cancel      int32: which feel or care of the tape, counted from 0
    feel     Stimulus                         care        Care
    look     3 doubles, or nothing            layer       doubles: the regions' bits, and 32 angles or none
    release  a double: the hand               aim         doubles: the hand, and a point or none
    grip, handhold   that record

`follow` is lodur_observe and lodur_act. A replay that runs the policies itself ignores its payload.
A replay is run as `program TAPE STATES EVENTS`, and `assert_same` checks the two files that it writes.
"""

import struct
from pathlib import Path

import numpy as np

from lodur.native.api import RECORDS

OPS = (
    *("create", "spawn", "remove", "tune", "define", "want", "animate", "feel", "care", "cancel"),
    *("pose", "contact", "heat", "mover", "tick", "run", "follow", "read", "drain", "rewind"),
    *("layer", "look", "aim", "release", "grip", "handhold"),
)
NAMES = ("pain-box", "last-crawl", "starve", "every-call")
READING = np.dtype([(name.lower(), RECORDS[name].dtype) for name in ("State", "Targets", "Drives")])
EVENT = RECORDS["Event"].dtype
TOLERANCE = 1e-6


def entry(op, slot, payload):
    return struct.pack("<3i", OPS.index(op), slot, len(payload)) + payload


class Tape:
    def __init__(self, folder: Path, name: str):
        self.file, self.states, self.events = (folder / f"{name}.{suffix}" for suffix in ("tape", "states", "events"))

    def assert_same(self, states: Path, events: Path) -> float:
        """The same events, and the same state to within 1e-6. Returns the greatest difference."""
        assert np.fromfile(events, EVENT).tolist() == np.fromfile(self.events, EVENT).tolist()
        found, wanted, worst = np.fromfile(states, READING), np.fromfile(self.states, READING), 0.0
        assert len(found) == len(wanted) > 100
        for part in READING.names:
            for field in READING[part].names:
                gaps = np.abs(found[part][field] - wanted[part][field]).reshape(len(found), -1).max(axis=1)
                assert gaps.max() <= TOLERANCE, f"{part}.{field} differs from reading {np.argmin(gaps <= TOLERANCE)} on"
                worst = max(worst, gaps.max())
        return worst
