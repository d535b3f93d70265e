"""Every cause that a kernel can give an event. A behaviour's name is the cause of its `behaviour` event."""

from typing import Any, NamedTuple

import numpy as np

from lodur.core.model.behaviours import BEHAVIOURS
from lodur.jit import kernel


class Cause(NamedTuple):
    name: str
    felt: str | None = None  # completes "Joe ..." for a `felt` event, with {part} for the region
    thermal: bool = False  # a foot that it hurts steps off the floor
    words: str | None = None  # the cause as a noun, where its name is not one
    wounded: str | None = None  # completes "Joe ..." for a `wounded` event, with {part} for the region


UNNAMED = 0
FIRST_BEHAVIOUR_WORD = 1
_FIRST_CAUSE_WORD = FIRST_BEHAVIOUR_WORD + len(BEHAVIOURS)
CAUSE_TABLE: list[Cause] = []


def _declare(name: str, felt: str | None = None, **properties: Any) -> int:
    CAUSE_TABLE.append(Cause(name, felt, **properties))
    return _FIRST_CAUSE_WORD + len(CAUSE_TABLE) - 1


TOUCH = _declare("touch", "feels a touch on {part}", words="a touch")
IMPACT = _declare("impact", "is hit on {part}", words="a blow")
HEAT = _declare("heat", "feels heat on {part}", thermal=True, words="the heat")
NEAR = _declare("near", "sees something coming at {part}", words="something coming")
PAIN = _declare("pain", words="the pain")
GO_TO = _declare("go_to")
BLOOD_LOSS = _declare("blood_loss")
SUFFOCATION = _declare("suffocation")
STARVATION = _declare("starvation")
HEAD_BLOW = _declare("head_blow", words="a blow to the head")
_declare("shock")  # no kernel gives it, but the causes after it must keep their numbers
WOUND = _declare("wound", words="a wound")
RECOVERY = _declare("recovery")
COLD = _declare("cold", "feels cold on {part}", thermal=True, words="the cold")
BURN = _declare("burn", words="a burn", wounded="is burnt on {part}")
BLOW = _declare("blow", words="a blow", wounded="takes a blow to {part}")
FIRE = _declare("fire", "catches fire", thermal=True, words="the flames")
FRACTURE = _declare("fracture", words="a broken bone", wounded="breaks {part}")
KILLED = _declare("killed", words="being killed")
SLIP = _declare("slip", words="a grip that gives way")

# Every crowd's table of labels starts with these, so a kernel can name a cause by a constant.
WORDS = ("", *BEHAVIOURS, *(each.name for each in CAUSE_TABLE))
_IS_THERMAL = np.array([False] * _FIRST_CAUSE_WORD + [each.thermal for each in CAUSE_TABLE])


@kernel
def is_named(cause: int) -> bool:
    """Whether it is a named stimulus, such as a shot."""
    return cause >= len(_IS_THERMAL)


@kernel
def is_thermal(cause: int) -> bool:
    """A game's own causes are numbered past the table."""
    return bool(cause < len(_IS_THERMAL) and _IS_THERMAL[cause])
