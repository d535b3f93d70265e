"""A nervous system for simulated characters. Importing this imports no engine."""

from lodur.api.character import Character, Ongoing
from lodur.api.crowd import Crowd, Event
from lodur.api.species import Species
from lodur.api.why import Why
from lodur.common.errors import CrowdFullError, NoRoomError, StomachFullError
from lodur.core.model.anatomy import LIMBS, MUSCLES, REGIONS
from lodur.core.model.behaviours import BEHAVIOURS
from lodur.core.model.events import EVENT_KINDS
from lodur.core.model.objectives import Drag, GoTo, Hold, Move, Objective, Reach, Take
from lodur.core.model.stimuli import Food, Heat, Impact, Named, Near, Seat, Stimulus, Touch
from lodur.jit import compile_progress

__version__ = "0.1.0"

__all__ = [
    "BEHAVIOURS",
    "EVENT_KINDS",
    "LIMBS",
    "MUSCLES",
    "REGIONS",
    "Character",
    "Crowd",
    "CrowdFullError",
    "Drag",
    "Event",
    "Food",
    "GoTo",
    "Heat",
    "Hold",
    "Impact",
    "Move",
    "Named",
    "Near",
    "NoRoomError",
    "Objective",
    "Ongoing",
    "Reach",
    "Seat",
    "Species",
    "Stimulus",
    "StomachFullError",
    "Take",
    "Touch",
    "Why",
    "__version__",
    "compile_progress",
]
