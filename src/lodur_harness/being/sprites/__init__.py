"""The being's sprites: a sheet with Aseprite's JSON, and the frame for each state and time in that state."""

from lodur_harness.being.sprites.aseprite import Frame
from lodur_harness.being.sprites.sheet import STATES, Sprites, read_sprites

__all__ = ["BODY_HEIGHT", "BODY_WIDTH", "MOUTH_HEIGHT", "STATES", "Frame", "Sprites", "read_sprites"]

# In pixels, of the default sprite as it stands, without its sprout.
BODY_WIDTH = 22
BODY_HEIGHT = 46
MOUTH_HEIGHT = 27
