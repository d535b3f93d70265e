"""The searched ground motions: one sine for each muscle, for each body and each manoeuvre.

`lodur search-motions` writes the table. Bodies are given with the loss on the left, and mirrored for the right.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lodur.core.model.anatomy import MUSCLE_COUNT, MUSCLES

FORMAT_VERSION = 1
SHIPPED_FILE = Path(__file__).with_name("motions.json")

BODIES = ("intact", "one_arm", "one_leg", "no_legs")
INTACT, ONE_ARM, ONE_LEG, NO_LEGS = range(len(BODIES))
MANOEUVRES = ("ahead", "left", "right", "roll_left", "roll_right", "climb", "climb_left", "climb_right")
AHEAD, LEFT, RIGHT, ROLL_LEFT, ROLL_RIGHT, CLIMB, CLIMB_LEFT, CLIMB_RIGHT = range(len(MANOEUVRES))

# A motion is a row: target = mean + cosine * cos(phase) + sine * sin(phase) for each muscle, then a rate in Hz.
MEAN, COSINE, SINE, RATE = (term * MUSCLE_COUNT for term in range(4))
MOTION_LENGTH = RATE + 1
CRAWL_STRENGTH = 0.8  # the motions were searched at 70 to 100 % of this


@cache
def shipped_motions() -> NDArray[np.float64]:
    return read_motions(SHIPPED_FILE)


def read_motions(file: Path) -> NDArray[np.float64]:
    """A (bodies, manoeuvres, motion) table. A motion that the file lacks is all zeros."""
    try:
        stored = json.loads(file.read_text(encoding="utf-8-sig"))
        if stored["version"] != FORMAT_VERSION or stored["muscles"] != list(MUSCLES):
            raise ValueError("it has another version, or other muscles")
        rows = [
            stored["motions"].get(f"{body} {move}", [0.0] * MOTION_LENGTH) for body in BODIES for move in MANOEUVRES
        ]
        return np.array(rows, np.float64).reshape(len(BODIES), len(MANOEUVRES), MOTION_LENGTH)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{file} is not a table of motions: {error}") from None
