"""What the stage keeps of each character that is kinematic, or could be. A pose and a speed are as an engine's are."""

from typing import TypeAlias

import numpy as np

from lodur.common.checks import LARGEST
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.state.ranges import HUGE
from lodur.jit import Row, Rows

POSE_COUNT, SPEED_COUNT = 7 + MUSCLE_COUNT, 6 + MUSCLE_COUNT
NO_NEED, MILD_NEED, URGENT_NEED = range(3)  # for a simulated body
FIGURE = np.dtype(
    (
        np.record,
        [
            ("serial", "i8"),  # of the character; 0 in a row that is not in use
            ("is_kinematic", "i8"),
            ("is_posed", "i8"),  # the game has given it a pose
            ("is_following", "i8"),  # those poses; or else it keeps the one that it has
            ("is_fresh", "i8"),  # `given` is newer than the last tick
            ("is_continuous", "i8"),  # `shown` is the pose before `given`, and not a place that it has been put
            ("unchanged_s", "f8"),  # for which the game has given the same pose, or none
            ("pose_s", "f8"),  # between its last two poses
            ("need", "i8"),
            ("wedged_s", "f8"),  # until it asks for a body again, after there was no room for one
            ("seen_pain", "f8"),
            ("seen_conscious", "i8"),
            ("seen_reflexes", "i8"),
            ("struck_source", "i8"),  # of the thing that is passing through it, plus one
            ("fade_s", "f8"),
            ("fade_left_s", "f8"),
            # While it is simulated
            ("simulated_s", "f8"),
            ("steady_s", "f8"),  # on its feet and calm, or limp and at rest
            ("falling_s", "f8"),  # since it left the ground or began to fall; 0 once it has landed
            ("landed_s", "f8"),
            ("parting_s", "f8"),  # for which it may still be inside what its pose clipped, so that contacts do no harm
            ("has_recovered", "i8"),
            ("is_dragged", "i8"),
            ("importance", "f8"),
            ("given", "f8", (POSE_COUNT,)),
            ("shown", "f8", (POSE_COUNT,)),
            ("speed", "f8", (SPEED_COUNT,)),
            ("missing", "i8", (REGION_COUNT,)),  # as its last simulated body was
            ("faded", "f8", (POSE_COUNT,)),  # what it fades from, which coasts to a stop
            ("faded_speed", "f8", (SPEED_COUNT,)),
            ("fade_end", "f8", (4,)),  # the rotation that it last faded toward, whose sign says which way round
            ("mixed", "f8", (POSE_COUNT,)),
            # Each region's shape, in the region's frame
            ("shape_kind", "i8", (REGION_COUNT,)),
            ("shape_size", "f8", (REGION_COUNT, 3)),
            ("shape_centre", "f8", (REGION_COUNT, 3)),
            ("is_along_y", "i8", (REGION_COUNT,)),
        ],
    )
)


def largest_of(field: str) -> float:
    """In a snapshot that can be restored."""
    return HUGE if field in ("serial", "struck_source", "simulated_s", "steady_s", "falling_s") else LARGEST


class FigureRow(Row):
    DTYPE = "lodur.host.kinematic.records:FIGURE"


Figures: TypeAlias = Rows[FigureRow]
