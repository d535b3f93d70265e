"""The only two ways in which the sandbox moves a body: a player's hand, and a brief push."""

from collections.abc import Collection
from typing import NamedTuple

import mujoco
import numpy as np

from lodur_harness.sandbox.physics.links import join, world_point
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import End, Floats, Push, vector

MOST_HANDS = 4
STIFFNESS, DAMPING = 300.0, 28.0  # for each kilogram held
MOST_ACCELERATION = 60.0
HEAVIEST_KG = 100.0  # so a hand never pulls with more than 6 kN
LONGEST_LEAD_M = 1.3  # which limits its speed to 14 m/s


def reserved_hands() -> tuple[str, str]:
    """MJCF bodies and further sections."""
    holds = (f'<connect name="hand{n}" body1="hands" anchor="0 0 0" active="false"/>' for n in range(MOST_HANDS))
    return '<body name="hands"/>', f"<equality>{''.join(holds)}</equality>"


def at_most(values: Floats, limit: float) -> Floats:
    return values * min(1.0, limit / (float(np.linalg.norm(values)) + 1e-12))


def point_velocity(model: mujoco.MjModel, data: mujoco.MjData, cvel: Floats, body: int, point: Floats) -> Floats:
    """`cvel` is the data's own, or a copy from a moment ago."""
    x, y, z = point - data.subtree_com[model.body_rootid[body]]
    a, b, c, u, v, w = cvel[body]
    return np.array([u + b * z - c * y, v + c * x - a * z, w + a * y - b * x])


class Grip(NamedTuple):
    constraint: int
    end: End
    target: Floats


class Hands:
    """A hand is a soft constraint, since a spring that could lift a puppet by a finger would blow up."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model, self._data, self._sleep = model, data, Sleep(model, data)
        self._constraints = [int(model.equality(f"{PREFIX}hand{index}").id) for index in range(MOST_HANDS)]
        self.grips: dict[int, Grip] = {}  # by tab

    def grab(self, tab: int, end: End) -> None:
        self.release(tab)
        free = set(self._constraints) - {grip.constraint for grip in self.grips.values()}
        if not free:
            raise ValueError(f"At most {MOST_HANDS} things can be held at once.")
        model, constraint = self._model, min(free)
        kilograms = min(model.body_subtreemass[model.body_rootid[end.body]], HEAVIEST_KG)
        # This impedance makes the constraint's force its reference acceleration times that mass.
        ratio = kilograms * model.body_invweight0[end.body, 0]
        impedance = float(np.clip(ratio / (1 + ratio), 0.001, 0.999))
        model.eq_solimp[constraint, :2] = impedance
        model.eq_solref[constraint] = -STIFFNESS * impedance, -DAMPING * impedance
        self.grips[tab] = Grip(constraint, end, world_point(self._data, end))

    def drag(self, tab: int, to: Floats) -> None:
        if tab in self.grips:
            self.grips[tab] = self.grips[tab]._replace(target=to)

    def release(self, tab: int) -> None:
        if grip := self.grips.pop(tab, None):
            self._data.eq_active[grip.constraint] = False
            self._sleep.wake(grip.end.body)

    def let_go_of(self, bodies: Collection[int]) -> None:
        for tab in [tab for tab, grip in self.grips.items() if grip.end.body in bodies]:
            self.release(tab)

    def release_all(self) -> None:
        self.grips.clear()
        self._data.eq_active[self._constraints] = False

    def pull(self) -> None:
        model, data = self._model, self._data
        for constraint, end, target in self.grips.values():
            self._sleep.wake(end.body)
            point = world_point(data, end)
            drag = DAMPING * point_velocity(model, data, data.cvel, end.body, point)
            acceleration = at_most(STIFFNESS * at_most(target - point, LONGEST_LEAD_M) - drag, MOST_ACCELERATION)
            join(model, constraint, end, End(0, vector(point + (acceleration + drag) / STIFFNESS)))
            data.eq_active[constraint] = True


def push_on(data: mujoco.MjData, body: int, impulse: Floats, seconds: float, point: Floats | None = None) -> Push:
    force = impulse / seconds
    torque = np.zeros(3) if point is None else np.cross(point - data.xipos[body], force)
    return Push(body, np.concatenate([force, torque]), seconds)


def apply_pushes(data: mujoco.MjData, pushes: list[Push], dt: float) -> None:
    for body, wrench, seconds in pushes:
        data.xfrc_applied[body] += wrench * min(1.0, seconds / dt)


def spend_pushes(data: mujoco.MjData, pushes: list[Push], stepped_s: float) -> list[Push]:
    """Take them off again, and return what is left of them."""
    for push in pushes:
        data.xfrc_applied[push.body] = 0
    return [push._replace(seconds=push.seconds - stepped_s) for push in pushes if push.seconds > stepped_s + 1e-9]
