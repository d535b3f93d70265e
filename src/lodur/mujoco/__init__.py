"""Lodur's characters as puppets in a MuJoCo world that the game owns and steps."""

from lodur.host import BlowUp, BlowUpError
from lodur.mujoco.level_file import load_level
from lodur.mujoco.options import TIMESTEP_S
from lodur.mujoco.stage import Stage

__all__ = ["TIMESTEP_S", "BlowUp", "BlowUpError", "Stage", "load_level"]
