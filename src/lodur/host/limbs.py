"""How a limb is severed: it stays on its puppet as a ghost, and a loose copy takes its place."""

from lodur.core.model.anatomy import LIMB_ROOT, REGIONS
from lodur.jit import entry

LIMB_BODIES, LOOSE_HINGES = 3, 3
GHOST_SHARE = 1e-6  # of its mass: too light to matter, and the puppet keeps its bodies and joints
# The cut limb's top shape starts this many radii below its joint, clear of the trunk that it overlapped.
CUT_RADII = 2.5
SPARES_PER_PUPPET = 2  # enough for everyone to lose both legs
EXTRA_SPARES = 2  # and for a lone puppet to lose all four limbs


def spare_count(slots: int) -> int:
    """How many loose limbs may lie about."""
    return SPARES_PER_PUPPET * slots + EXTRA_SPARES if slots else 0


def limb_regions(limb: int) -> tuple[str, ...]:
    return REGIONS[LIMB_ROOT[limb] :][:LIMB_BODIES]


def limb_of(regions: tuple[str, ...]) -> int:
    return list(LIMB_ROOT).index(REGIONS.index(regions[0]))


@entry
def cut_short(radius: float, half_length: float, centre_z: float) -> tuple[float, float]:
    """The half length and the centre of a loose limb's top capsule."""
    bottom = centre_z - half_length
    half_length = max(-CUT_RADII * radius - bottom, 0.01) / 2
    return half_length, bottom + half_length
