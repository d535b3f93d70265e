"""Lodur's characters as puppets in a MuJoCo world that the game owns and steps."""

from lodur.mujoco.containment import BlowUp, BlowUpError
from lodur.mujoco.level import load_level
from lodur.mujoco.stage import Stage

__all__ = ["BlowUp", "BlowUpError", "Stage", "load_level"]
