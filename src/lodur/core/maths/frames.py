"""Where the character senses its own regions to be."""

from lodur.core.maths.vectors import Vector, add, load, load_quaternion, rotate, scale, subtract, unrotate
from lodur.core.model.anatomy import CENTRE_IN_REGION, JOINT_IN_PARENT, LIMB_ROOT, LIMB_SIDE, PARENT
from lodur.core.state.rows import CharacterRow
from lodur.jit import kernel


@kernel
def direction_in_world(me: CharacterRow, region: int, direction: Vector) -> Vector:
    return rotate(load_quaternion(me.rotation_world[region]), direction)


@kernel
def direction_in_region(me: CharacterRow, region: int, direction_world: Vector) -> Vector:
    return unrotate(load_quaternion(me.rotation_world[region]), direction_world)


@kernel
def centre_world(me: CharacterRow, region: int) -> Vector:
    offset = scale(load(CENTRE_IN_REGION[region]), me.size)
    return add(load(me.position_world[region]), direction_in_world(me, region, offset))


@kernel
def direction_in_limb(me: CharacterRow, limb: int, direction_world: Vector) -> Vector:
    """Limb space has the axes of the chest or the pelvis, with y turned to point outward."""
    x, y, z = direction_in_region(me, PARENT[LIMB_ROOT[limb]], direction_world)
    return x, y * LIMB_SIDE[limb], z


@kernel
def point_in_limb(me: CharacterRow, limb: int, point_world: Vector) -> Vector:
    """Measured from the shoulder or the hip, in the lengths of the reference body."""
    root = LIMB_ROOT[limb]
    from_parent = subtract(point_world, load(me.position_world[PARENT[root]]))
    x, y, z = JOINT_IN_PARENT[root]
    return subtract(scale(direction_in_limb(me, limb, from_parent), 1.0 / me.size), (x, abs(y), z))
