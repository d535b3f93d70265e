"""Each puppet's pose and effort."""

from lodur.core.maths.vectors import load, store
from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.jit import entry
from lodur.jit.signatures import Floats1, Floats2, Floats3, Ints1, Ints2


@entry
def read_poses(
    bodies: Ints2, xpos: Floats2, xquat: Floats2, forces: Floats1, limits_nm: Floats3,
    positions: Floats3, rotations: Floats3, efforts: Floats2, worn: Ints1,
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
