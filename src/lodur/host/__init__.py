"""The contract with a physics engine. Implement `Engine`, and a `Stage` runs characters in it."""

from lodur.host.combat import RayHit
from lodur.host.containment import BlowUp, BlowUpError
from lodur.host.engine import Contacts, Engine, Geometry, LevelShape, ShapeHit, ThingShape
from lodur.host.hands.records import GRIP
from lodur.host.packing import Appearance, unpack
from lodur.host.settings import FRICTION, TIMESTEP_S
from lodur.host.stage import Stage

__all__ = [
    "FRICTION",
    "GRIP",
    "TIMESTEP_S",
    "Appearance",
    "BlowUp",
    "BlowUpError",
    "Contacts",
    "Engine",
    "Geometry",
    "LevelShape",
    "RayHit",
    "ShapeHit",
    "Stage",
    "ThingShape",
    "unpack",
]
