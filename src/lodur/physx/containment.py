"""A puppet that blows up is stopped where it last was, and the rest of the world goes on."""

from collections.abc import Callable

import numpy as np

from lodur.api.crowd import Crowd
from lodur.common import checks
from lodur.host.blow_ups import FASTEST_PUPPET, BlowUpError, Reports
from lodur.physx.cast import Cast
from lodur.physx.mannequin import Mannequin
from lodur.physx.motion import VELOCITY, at_rest, set_state, state_of
from lodur.physx.senses import Senses


class Containment:
    def __init__(self, crowd: Crowd, cast: Cast, senses: Senses, settle: Callable[[int], None]) -> None:
        self._crowd, self._cast, self._senses, self._settle = crowd, cast, senses, settle
        self._kept: dict[Mannequin, np.ndarray] = {}
        self.reports = Reports()

    def check(self, was_asked: bool = False) -> None:
        """Mend what has blown up, and take the rest for the last that was sound."""
        states = {each: state_of(each.articulation) for each in self._cast.everyone()}
        blown = [each for each, state in states.items() if not _is_sound(state, FASTEST_PUPPET)]
        for each in blown:
            states[each] = at_rest(self._kept[each])
            set_state(each.articulation, states[each])
        self._kept = states
        if blown:
            self._senses.forget()  # its impulses may be anything
            slots = [slot for slot, puppet in sorted(self._cast.puppets.items()) if puppet in blown]
            for slot in slots:
                self._settle(slot)
            name_by_slot = {each.slot: each.name for each in self._crowd}
            owners = [*map(name_by_slot.get, slots), *[None] * (len(blown) > len(slots))]
            self.reports.add(self._crowd.time, owners, was_asked)
        self._check_the_level()

    def _check_the_level(self) -> None:
        for body in dict.fromkeys(map(self._senses.shapes.owner, self._senses.shapes.movers)):
            if not _is_sound(state_of(body), checks.LARGEST / 2):
                raise BlowUpError(f"The physics blew up at {self._crowd.time:.2f} s, in the body {body.entity.name!r}.")


def _is_sound(state: np.ndarray, fastest: float) -> bool:
    sizes = np.abs(state)
    return bool(sizes.max() <= checks.LARGEST and sizes[VELOCITY.start :].max() <= fastest)  # false of NaN as well
