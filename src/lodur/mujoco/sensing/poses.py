"""Each puppet's pose and effort."""

from lodur.core.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.kernel import Array, entry
from lodur.core.maths import load, store


@entry
def read_poses(
    bodies: Array, xpos: Array, xquat: Array, forces: Array, limits_nm: Array,
    positions: Array, rotations: Array, efforts: Array, worn: Array,
) -> None:  # fmt: skip
    for row in range(len(worn)):
        slot = worn[row]
        for region in range(REGION_COUNT):
            store(positions[row, region], load(xpos[bodies[slot, region]]))
            for axis in range(4):
                rotations[row, region, axis] = xquat[bodies[slot, region], axis]
        for muscle in range(MUSCLE_COUNT):
            force = forces[slot * MUSCLE_COUNT + muscle]
            efforts[row, muscle] = abs(force) / limits_nm[slot, muscle, 1 if force > 0.0 else 0]
