"""A nervous system for simulated characters. Importing this imports no engine."""

from lodur.core.anatomy import LIMBS, MUSCLES, REGIONS
from lodur.core.character import Character
from lodur.core.crowd import Crowd, Event
from lodur.core.handle import Ongoing
from lodur.core.objectives import GoTo, Hold, Reach
from lodur.core.species import Species
from lodur.core.stimulus_kinds import Heat, Impact, Named, Near, Touch
from lodur.core.vocabulary import BEHAVIOURS, EVENT_KINDS
from lodur.core.why import Why
from lodur.jit import compile_progress

__all__ = [
    "BEHAVIOURS",
    "EVENT_KINDS",
    "LIMBS",
    "MUSCLES",
    "REGIONS",
    "Character",
    "Crowd",
    "Event",
    "GoTo",
    "Heat",
    "Hold",
    "Impact",
    "Named",
    "Near",
    "Ongoing",
    "Reach",
    "Species",
    "Touch",
    "Why",
    "compile_progress",
]
