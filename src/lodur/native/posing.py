"""Forward kinematics for engines that know only the pelvis and the joints' angles."""

from lodur.body.tracking.record import ANGLES, ROTATION
from lodur.body.tracking.skeleton import pose_regions
from lodur.core.anatomy import REGION_COUNT
from lodur.core.kernel import Array, entry
from lodur.core.maths import add_scaled, load, load_quaternion, store


@entry
def pose_in_world(bodies: Array) -> None:
    me = bodies[0]
    pose_regions(me, load_quaternion(me.pose[ROTATION:]), me.pose[ANGLES:], 0)
    for region in range(REGION_COUNT):
        store(me.positions[region], add_scaled(load(me.pose), load(me.positions[region]), me.size))
