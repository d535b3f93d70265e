"""Write joint drives to MuJoCo's actuators. This is the only way in which Lodur moves a puppet."""

from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats1, Floats2, FloatView2, Ints1
from lodur.mujoco.cast import Cast


class Motors:
    def __init__(self, cast: Cast) -> None:
        model, count = cast.model, cast.slots * MUSCLE_COUNT
        tables = (cast.data.ctrl, model.actuator_gainprm, model.actuator_biasprm, model.actuator_forcerange)
        controls, gains, biases, ranges = (table[len(table) - count :] for table in tables)
        arguments = (cast.serials, controls, gains, biases, ranges)
        self.write = bind(_write, *arguments)
        """Takes the fields of `JointDrives`."""


@entry
def _write(
    serials: Ints1, controls: Floats1, gains: Floats2, biases: Floats2, ranges: Floats2,
    target_rad: FloatView2, stiffness: FloatView2, damping: FloatView2, least_nm: FloatView2, most_nm: FloatView2,
) -> None:  # fmt: skip
    for slot in range(len(serials)):
        is_worn = serials[slot] != 0
        for muscle in range(MUSCLE_COUNT):
            motor = slot * MUSCLE_COUNT + muscle
            controls[motor] = target_rad[slot, muscle] * is_worn
            gains[motor, 0] = stiffness[slot, muscle] * is_worn
            biases[motor, 1] = -gains[motor, 0]
            biases[motor, 2] = -damping[slot, muscle] * is_worn
            ranges[motor, 0], ranges[motor, 1] = least_nm[slot, muscle], most_nm[slot, muscle]
