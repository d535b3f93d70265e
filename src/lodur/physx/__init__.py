"""Lodur's characters as puppets in a PhysX scene that the game owns and steps. It needs the extra `physx`."""

from lodur.host import TIMESTEP_S, BlowUp, BlowUpError
from lodur.physx.scene import new_scene
from lodur.physx.stage import Stage

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "new_scene"]
