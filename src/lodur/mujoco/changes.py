"""Whether the puppets no longer match the crowd. In nearly every frame they do, so this is asked in one call."""

import numpy as np

from lodur.core.anatomy import LIMB_ROOT
from lodur.core.crowd import Crowd
from lodur.core.kernel import Array, any_layout, bind, entry, prepare
from lodur.mujoco.cast import Cast
from lodur.mujoco.trees import READY_TO_SLEEP


class Changes:
    def __init__(self, cast: Cast, crowd: Crowd) -> None:
        self._cast = cast
        worn = (cast.serials, cast.missing, cast.data.tree_asleep)
        prepare(_differs, any_layout(np.int64, 1), any_layout(np.int64, 2), *worn, cast.parked)
        self._differs = bind(_differs, crowd.serials, crowd.missing, *worn)

    def are_waiting(self) -> bool:
        """Someone has left, a limb has been lost or healed, or a parked tree has woken."""
        return self._differs(self._cast.parked)  # type: ignore[no-any-return]


@entry
def _differs(
    serials: Array, missing: Array, worn_serials: Array, worn_missing: Array, asleep: Array, parked: Array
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
