"""The flat records that kernels work on. Each layer declares its own fields, and alone writes them.

Every field is 8 bytes wide, so a record has no padding and equal states have equal bytes.
"""

from typing import Any

import numpy as np

from lodur.common import checks
from lodur.core.behaviour import (
    avoidance,
    climb,
    escape,
    fall,
    flight,
    footholds,
    gait,
    handling,
    idle,
    root_motion,
    route,
    stance,
    steering,
    style,
)
from lodur.core.behaviour import fields as behaviour
from lodur.core.drive import fear, trauma
from lodur.core.drive import fields as drive
from lodur.core.model import grips
from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.behaviours import BEHAVIOUR_COUNT, BEHAVIOUR_TABLE
from lodur.core.model.motions import BODIES, MANOEUVRES, MOTION_LENGTH
from lodur.core.perception import fields as perception
from lodur.core.perception import flames, surroundings
from lodur.core.reflex import fields as reflex

LARGEST_CAPACITY = 100_000
QUIRK_COUNT = 4

FIELDS_BY_WRITER: dict[str, list[Any]] = {
    "game": [
        ("serial", "i8"),  # 0 in an empty slot; never reused within a crowd
        ("label", "i8"),  # of its name
        ("species", "i8"),  # row of the species table
        ("resolve", "f8"),  # 0..1
        ("frozen", "i8"),
        ("tempo", "f8"),  # speeds the slow physiology
        ("size", "f8"),  # height over the reference height
        ("mass_kg", "f8"),
        ("quirks", "f8", (QUIRK_COUNT,)),  # 0..1, from the seed; they keep a crowd out of step
        ("objective", "i8"),
        ("objective_serial", "i8"),
        ("objective_region", "i8"),
        ("objective_world", "f8", (3,)),  # a point, or a velocity
        ("objective_crawling", "i8"),
        ("objective_speed", "f8"),  # in m/s; 0 if the pull sets it
        ("has_objective_facing", "i8"),
        ("objective_facing_rad", "f8"),
        ("objective_crouch", "f8"),
        ("pull", "f8"),  # 0..1
        *grips.GAME_STATE,
        ("is_animated", "i8"),
        ("animation_rad", "f8", (MUSCLE_COUNT,)),  # the game's own pose for it
        ("has_animation_root", "i8"),
        ("animation_root", "f8", (7,)),  # that pose's pelvis in its clip: a position and a quaternion
        *grips.GAME_DETAIL,
    ],
    "drive": [*drive.STATE, *fear.STATE, *trauma.STATE, *grips.DRIVE_STATE],
    "reflex": [*grips.REFLEX_STATE, *reflex.STATE],
    "behaviour": [
        *(*behaviour.STATE, *stance.STATE, *steering.STATE, *gait.STATE, *footholds.STATE, *root_motion.STATE),
        *(*climb.STATE, *route.STATE, *escape.STATE, *flight.STATE, *handling.STATE, *idle.STATE),
        *(*grips.BEHAVIOUR_STATE, *grips.BEHAVIOUR_DETAIL),
    ],
    "perception": [*perception.STATE, *flames.STATE, *surroundings.STATE, *grips.PERCEPTION_STATE],
}
_FIELDS = [field for fields in FIELDS_BY_WRITER.values() for field in fields]
# Every step reads most of the small fields and few of the large, so in this order it misses the cache less.
CHARACTER = np.dtype((np.record, sorted(_FIELDS, key=lambda field: np.dtype([field]).itemsize)))

PARAMETERS_BY_LAYER = {
    "perception": [*perception.PARAMETERS, *flames.PARAMETERS],
    "reflex": [*reflex.PARAMETERS, *grips.REFLEX_PARAMETERS],
    "drive": [*drive.PARAMETERS, *fear.PARAMETERS, *trauma.PARAMETERS, *grips.DRIVE_PARAMETERS],
    "behaviour": [
        *behaviour.PARAMETERS,
        *climb.PARAMETERS,
        *fall.PARAMETERS,
        *stance.PARAMETERS,
        *steering.PARAMETERS,
        *style.PARAMETERS,
        *route.PARAMETERS,
        *avoidance.PARAMETERS,
        *escape.PARAMETERS,
        *flight.PARAMETERS,
        *handling.PARAMETERS,
        *idle.PARAMETERS,
        *grips.BEHAVIOUR_PARAMETERS,
        *(parameter for each in BEHAVIOUR_TABLE for parameter in each.parameters),
    ],
}
PARAMETERS = {each.name: each for layer in PARAMETERS_BY_LAYER.values() for each in layer}
for _behaviour in BEHAVIOUR_TABLE:
    if _behaviour.added_pose:
        checks.index_of("pose", _behaviour.added_pose, (name for name in PARAMETERS if name.endswith("_rad")))
_TUNABLE = [(name, "f8", np.shape(each.default)) for name, each in PARAMETERS.items()]
_DERIVED = [
    ("motions", "f8", (len(BODIES), len(MANOEUVRES), MOTION_LENGTH)),
    ("added_poses", "f8", (BEHAVIOUR_COUNT, MUSCLE_COUNT)),  # a copy of each behaviour's `added_pose`
]
SPECIES = np.dtype((np.record, [*_TUNABLE, *_DERIVED]))
