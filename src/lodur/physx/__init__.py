"""Lodur's characters as puppets in a PhysX scene that the game owns and steps. It needs the extra `physx`."""

from lodur.host import TIMESTEP_S, BlowUp, BlowUpError
from lodur.physx.contacts import get_contacts
from lodur.physx.scene import new_scene
from lodur.physx.stage import Stage
from lodur.physx.state import get_state, set_state

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "get_contacts", "get_state", "new_scene", "set_state"]
