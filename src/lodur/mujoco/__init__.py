"""Lodur's characters as puppets in a MuJoCo world that the game owns and steps."""

from lodur.hosting.blow_ups import BlowUp, BlowUpError
from lodur.mujoco.level import TIMESTEP_S, load_level
from lodur.mujoco.stage import Stage

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "load_level"]
