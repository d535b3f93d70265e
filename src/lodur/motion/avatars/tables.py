"""The flat records that the skeleton mapper's kernels read. `fitting` fills them in, once for each avatar.

Lengths are in the metres of the avatar when it is scaled to the reference height. A *frame* is a rotation in the
world, with the rig's axes. There is one for each region, and four more that only an avatar has.
"""

import numpy as np

from lodur.core.model.anatomy import LIMBS, REGION_COUNT

COLLAR_FRAME = REGION_COUNT  # and the next, by arm
TWISTED_FOREARM_FRAME = REGION_COUNT + 2  # likewise: the forearm with all of the wrist's twist
FRAME_COUNT = REGION_COUNT + 4
HULL_POINTS = 26
RIG_SPHERES = 8
NO_ROW = -1

# One for each bone of the skeleton.
BONE = np.dtype((np.record, [
    ("parent", "i8"),
    ("flip", "f8", 4),              # the half turn that a negative scale on two axes amounts to
    ("parent_metres", "f8"),        # of one unit of its translation; negative in a mirror image
]))  # fmt: skip

# One for each bone that the mapper turns. The pelvis is first, then the rest of the trunk.
DRIVEN = np.dtype((np.record, [
    ("bone", "i8"),
    ("frame", "i8"),                # it turns as this frame does,
    ("other_frame", "i8"),          # blended toward this one
    ("share", "f8"),                # by this much
    ("joined_to", "i8"),            # the row of the bone that it is jointed to in the body
    ("offset", "f8", 3),            # from that bone, in that bone's frame; for the pelvis, from the hips
    ("carrier", "i8"),              # the row of its nearest driven ancestor in the file, which may be another
    ("parent_offset", "f8", 3),     # of its parent in the file, from the carrier
    ("to_parent", "f8", 4),         # from the carrier's frame to that parent's axes
    ("from_bone", "f8", 4),         # from its own axes to its frame
    ("limb", "i8"),                 # -1 in the trunk
    ("heads_limb", "i8"),           # 1 if nothing of its limb carries it, so that hiding the limb must scale it
]))  # fmt: skip

FIT = np.dtype((np.record, [
    ("metres_per_unit", "f8"),
    ("root_count", "i8"),
    ("trunk_rows", "i8"),
    ("region_row", "i8", REGION_COUNT),                 # with no abdomen, that has the pelvis's
    ("has_abdomen", "i8"),
    ("keeps_contacts", "i8"),                           # 0 for the mannequin, which has the rig's own shape
    ("bone_m", "f8", (len(LIMBS), 2)),
    ("palm_m", "f8", 2),                                # from each wrist to the middle of its hand
    ("spread_rad", "f8", 2),                            # by which each arm hangs farther out, to clear the body
    ("likeness", "f8", len(LIMBS)),                     # 1 if it can reach where the rig's limb does .. 0 if not at all
    ("leg_ratio", "f8"),                                # its legs' length over the rig's
    ("clearance_share", "f8"),                          # the least share that it keeps of each gap under the rig
    ("head_pull", "f8"),                                # how far a large head tilts up from the ground, below 1
    ("hull", "f8", (REGION_COUNT, 3, HULL_POINTS)),     # each region's outermost vertices, in its frame
    ("hull_radius", "f8", REGION_COUNT),
    ("rig_spheres", "f8", (REGION_COUNT, 3, RIG_SPHERES)),  # the same for the rig, as the centres of spheres
    ("rig_sphere_radius", "f8", REGION_COUNT),
    ("rig_radius", "f8", REGION_COUNT),
]))  # fmt: skip
