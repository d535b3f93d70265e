"""How a limb is severed: it stays on its puppet as a ghost, and a loose copy takes its place."""

from typing import NamedTuple

from lodur.body import Rig

LIMB_BODIES = 3
GHOST_SHARE = 1e-6  # of its mass: too light to matter, and the puppet keeps its bodies and joints
# The cut limb's top shape starts this many radii below its joint, clear of the trunk that it overlapped.
CUT_RADII = 2.5
SPARES_PER_PUPPET = 2  # enough for everyone to lose both legs
EXTRA_SPARES = 2  # and for a lone puppet to lose all four limbs


class LostLimb(NamedTuple):
    owner: int  # a character's serial
    rig: Rig
    limb: int


def spare_count(slots: int) -> int:
    """How many loose limbs may lie about."""
    return SPARES_PER_PUPPET * slots + EXTRA_SPARES if slots else 0


def cut_short(radius: float, half_length: float, centre_z: float) -> tuple[float, float]:
    """The half length and the centre of a loose limb's top capsule."""
    bottom = centre_z - half_length
    half_length = max(-CUT_RADII * radius - bottom, 0.01) / 2
    return half_length, bottom + half_length
