"""Load or compile every entry when the first crowd is made, so that none stalls a game later."""

from functools import cache

import numpy as np

from lodur.core import bulk_doors, doors, request_doors
from lodur.core.drive import calls
from lodur.core.events import LOG
from lodur.core.kernel import prepare
from lodur.core.perception.fields import STIMULUS
from lodur.core.records import CHARACTER, SPECIES
from lodur.core.tick import tick


@cache
def warm_up() -> None:
    characters, species, logs = np.zeros(0, CHARACTER), np.zeros(0, SPECIES), np.zeros(0, LOG)
    indices, numbers, rows, grids = np.zeros(0, np.int64), np.zeros(0), np.zeros((0, 0)), np.zeros((0, 0, 0))
    prepare(tick, characters, species, logs, 0, 0, 0.0)
    prepare(doors.start_character, characters, species, 0, 0)
    prepare(doors.take_animation, characters, species, indices, rows)
    prepare(request_doors.take_objective, characters, species, 0, 0, 0, 0, 0.0, 0.0, 0.0, 0, 0.0)
    prepare(request_doors.give_stimulus, characters, 0, np.zeros(0, STIMULUS), 0.0)
    prepare(request_doors.cancel_stimulus, characters, 0, 0)
    prepare(doors.take_poses, characters, species, 0.0, indices, grids, grids, rows)
    prepare(doors.take_contacts, characters, species, 0, indices, indices, rows, numbers, indices)
    prepare(doors.take_heat, characters, species, 0, indices, indices, numbers, numbers, rows, indices)
    prepare(doors.take_movers, characters, species, 0, rows, rows, numbers, indices)
    prepare(bulk_doors.check_named, characters, indices, indices, numbers, rows)
    prepare(bulk_doors.take_named, characters, np.zeros(0, STIMULUS), indices, indices, numbers, rows)
    prepare(bulk_doors.check_goals, characters, indices, rows, numbers)
    prepare(bulk_doors.take_goals, characters, species, 0, indices, rows, numbers, 0)
    for call in (calls.feed, calls.think, calls.transfuse):
        prepare(call, characters, species, 0, 0.0)
    prepare(calls.block_airway, characters, 0, 0)
    prepare(calls.start_bleed, characters, species, 0, 0, 0.0, 0)
    prepare(calls.cancel_bleed, characters, species, 0, 0)
    prepare(calls.pierce, characters, species, 0, 0, 0.0, 0)
    prepare(calls.sever, characters, species, logs, 0, 0, 0, 0)
    prepare(calls.tie_tourniquet, characters, species, 0, 0, 0)
    prepare(calls.inject, characters, 0, 0.0, 0.0)
    prepare(calls.heal, characters, species, logs, 0, 0)
