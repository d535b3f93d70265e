"""The entries that only the native library calls."""

from lodur.body.tracking.record import ANGLES, ROTATION, TrackedBodies
from lodur.body.tracking.skeleton import pose_regions
from lodur.core.maths.vectors import add_scaled, load, load_quaternion, store
from lodur.core.model import clock
from lodur.core.model.anatomy import REGION_COUNT
from lodur.jit import entry, kernel

_whole_steps = kernel(clock.whole_steps)


@entry
def whole_steps(seconds: float, step_s: float) -> tuple[int, float]:
    return _whole_steps(seconds, step_s)


@entry
def pose_in_world(bodies: TrackedBodies) -> None:
    """Forward kinematics, for engines that know only the pelvis and the joints' angles."""
    me = bodies[0]
    pose_regions(me, load_quaternion(me.pose[ROTATION:]), me.pose[ANGLES:], 0)
    for region in range(REGION_COUNT):
        store(me.positions[region], add_scaled(load(me.pose), load(me.positions[region]), me.size))
