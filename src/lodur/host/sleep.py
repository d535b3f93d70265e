"""Decides when a puppet may be put to sleep."""

from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.jit import entry
from lodur.jit.signatures import Floats1, FloatView2, Ints1

COLLAPSE_S = 1.5  # a body that has only just gone limp is still for a moment, and must not sleep on its feet


@entry
def update_sleep(
    limp_s: Floats1, may_sleep: Ints1, slots: Ints1, least_nm: FloatView2, most_nm: FloatView2, dt: float
) -> None:
    """Count for how long each puppet's drives have allowed no torque, up to `COLLAPSE_S`."""
    for index in range(len(slots)):
        slot, is_limp = slots[index], True
        for muscle in range(MUSCLE_COUNT):
            if least_nm[slot, muscle] != most_nm[slot, muscle]:
                is_limp = False
                break
        limp_s[slot] = min(limp_s[slot] + dt, COLLAPSE_S) if is_limp else 0.0
        may_sleep[slot] = limp_s[slot] == COLLAPSE_S
