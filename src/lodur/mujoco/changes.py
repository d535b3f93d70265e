"""Whether the puppets no longer match the crowd. In nearly every frame they do, so this is asked in one call."""

import numpy as np

from lodur.api.crowd import Crowd
from lodur.core.model.anatomy import LIMB_ROOT
from lodur.jit import bind, entry
from lodur.jit.signatures import Int32s1, Ints1, Ints2, IntView1, IntView2
from lodur.mujoco.cast import Cast
from lodur.mujoco.trees import READY_TO_SLEEP

_NONE = np.zeros(0, np.int64)


class Changes:
    def __init__(self, cast: Cast, crowd: Crowd) -> None:
        self._cast = cast
        worn = (cast.serials, cast.missing, cast.data.tree_asleep)
        self._differs = bind(_differs, crowd.serials, crowd.missing, *worn)

    def are_waiting(self) -> bool:
        """Someone has left, a limb has been lost or healed, or a parked tree has woken."""
        return self._differs(self._cast.parked if self._cast.can_sleep else _NONE)  # type: ignore[no-any-return]


@entry
def _differs(
    serials: IntView1, missing: IntView2, worn_serials: Ints1, worn_missing: Ints2, asleep: Int32s1, parked: Ints1
) -> bool:
    count = 0
    for slot in range(len(worn_serials)):
        if worn_serials[slot]:
            count += serials[slot] != worn_serials[slot]
            for root in LIMB_ROOT:
                count += missing[slot, root] != worn_missing[slot, root]
    for index in range(len(parked)):
        count += asleep[parked[index]] < READY_TO_SLEEP
    return count > 0
