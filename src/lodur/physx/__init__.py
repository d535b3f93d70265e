"""Lodur's characters as puppets in a PhysX scene that the game owns and steps. It needs the extra `physx`."""

from lodur.host.blow_ups import BlowUp, BlowUpError
from lodur.host.settings import TIMESTEP_S
from lodur.physx.scene import new_scene
from lodur.physx.stage import Stage

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "new_scene"]
