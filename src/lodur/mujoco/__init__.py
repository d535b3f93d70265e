"""Lodur's characters as puppets in a MuJoCo world that the game owns and steps."""

from lodur.host import TIMESTEP_S, BlowUp, BlowUpError
from lodur.mujoco.level_file import load_level
from lodur.mujoco.stage import Stage

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "load_level"]
