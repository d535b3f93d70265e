"""The pose of a loose limb, from the engine's own state of it."""

from collections.abc import Sequence

from lodur.common import checks
from lodur.core.model.anatomy import LIMBS
from lodur.motion.puppet_pose import PuppetPose, loose_limb_pose
from lodur.motion.rotations import Floats


def limb_pose(limb: str, state: Sequence[float] | Floats, height: float) -> PuppetPose:
    """As `Stage.loose_limb_poses` gives, for any loose limb, even one whose character has been removed.

    `state` is its top bone's position and quaternion, then its three hinges' angles. `height` is its puppet's.
    """
    index = checks.index_of("limb", limb, LIMBS)
    return loose_limb_pose(checks.array("state", state, (10,)), checks.number("height", height, 0), index)
