"""A pixel being that a program drives, with no server. It reads a world folder's land, and writes nothing there."""

from lodur_harness.headless.being import ActionRefusedError, Being
from lodur_harness.headless.surroundings import Side, Surroundings

__all__ = ["ActionRefusedError", "Being", "Side", "Surroundings"]
