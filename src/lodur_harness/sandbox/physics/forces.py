"""The only two ways in which the sandbox moves a body: a mouse joint, and a brief push."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import mujoco
import numpy as np

from lodur_harness.sandbox.physics.links import join, world_point
from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import Attachment, Floats, Push, vector

MAX_MOUSE_JOINTS = 4
STIFFNESS = 300.0  # for each kilogram held
DAMPING = 28.0  # for each kilogram held
MAX_ACCELERATION = 60.0
LEADING_ACCELERATION = 1.6  # about 120 N, level or downward. A harder pull on a hand topples a puppet
HALF_FRAME_S = 1 / 120
MAX_HELD_KG = 100.0  # so a mouse joint never pulls with more than 6 kN
MAX_LEAD_M = 1.3  # limits a dragged body to 14 m/s


def reserved_mouse_joints() -> tuple[str, str]:
    """Returns the MJCF bodies and the further MJCF sections that the mouse joints need."""
    holds = (f'<connect name="hand{n}" body1="hands" anchor="0 0 0" active="false"/>' for n in range(MAX_MOUSE_JOINTS))
    return '<body name="hands"/>', f"<equality>{''.join(holds)}</equality>"


def clamp_length(values: Floats, limit: float) -> Floats:
    return values * min(1.0, limit / (float(np.linalg.norm(values)) + 1e-12))


def point_velocity(model: mujoco.MjModel, data: mujoco.MjData, cvel: Floats, body: int, point: Floats) -> Floats:
    """Returns the world velocity of a point on a body. `cvel` is `data.cvel`, or an earlier copy of it."""
    x, y, z = point - data.subtree_com[model.body_rootid[body]]
    a, b, c, u, v, w = cvel[body]
    return np.array([u + b * z - c * y, v + c * x - a * z, w + a * y - b * x])


class MouseJoint(NamedTuple):
    constraint: int
    end: Attachment
    target: Floats
    is_firm: bool


class MouseJoints:
    """Each tab's drag. It is a soft constraint, since a spring that could lift a puppet by a finger would blow up."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model = model
        self._data = data
        self._sleep = Sleep(model, data)
        self._constraints = [int(model.equality(f"{PREFIX}hand{index}").id) for index in range(MAX_MOUSE_JOINTS)]
        self.by_tab: dict[int, MouseJoint] = {}  # by tab

    def grab(self, tab: int, end: Attachment, is_firm: bool) -> None:
        self.release(tab)
        free = set(self._constraints) - {joint.constraint for joint in self.by_tab.values()}
        if not free:
            raise ValueError(f"At most {MAX_MOUSE_JOINTS} things can be held at once.")
        model = self._model
        constraint = min(free)
        kilograms = min(model.body_subtreemass[model.body_rootid[end.body]], MAX_HELD_KG)
        # This impedance makes the constraint's force its reference acceleration times that mass.
        ratio = kilograms * model.body_invweight0[end.body, 0]
        impedance = float(np.clip(ratio / (1 + ratio), 0.001, 0.999))
        model.eq_solimp[constraint, :2] = impedance
        model.eq_solref[constraint] = -STIFFNESS * impedance, -DAMPING * impedance
        self.by_tab[tab] = MouseJoint(constraint, end, world_point(self._data, end), is_firm)

    def drag(self, tab: int, to: Floats) -> None:
        if tab in self.by_tab:
            self.by_tab[tab] = self.by_tab[tab]._replace(target=to)

    def release(self, tab: int) -> None:
        if joint := self.by_tab.pop(tab, None):
            self._data.eq_active[joint.constraint] = False
            self._sleep.wake(joint.end.body)

    def detach(self, bodies: Collection[int]) -> None:
        for tab in [tab for tab, joint in self.by_tab.items() if joint.end.body in bodies]:
            self.release(tab)

    def release_all(self) -> None:
        self.by_tab.clear()
        self._data.eq_active[self._constraints] = False

    def pull(self, is_led: Callable[[int], bool]) -> None:
        """`is_led` says whether a body is the arm of a puppet that could step after it."""
        model, data = self._model, self._data
        for constraint, end, target, is_firm in self.by_tab.values():
            self._sleep.wake(end.body)
            point = world_point(data, end)
            drag = DAMPING * point_velocity(model, data, data.cvel, end.body, point)
            acceleration = clamp_length(STIFFNESS * clamp_length(target - point, MAX_LEAD_M) - drag, MAX_ACCELERATION)
            if not is_firm and is_led(end.body):
                lift, acceleration = acceleration[2], clamp_length(acceleration, LEADING_ACCELERATION)
                acceleration[2] = max(acceleration[2], lift)
                # The anchor stands still for a frame, and a hand that gained on it would lose so light a pull.
                acceleration[:2] += STIFFNESS * HALF_FRAME_S * drag[:2] / DAMPING
            join(model, constraint, end, Attachment(0, vector(point + (acceleration + drag) / STIFFNESS)))
            data.eq_active[constraint] = True


def push_on(data: mujoco.MjData, body: int, impulse: Floats, seconds: float, point: Floats | None = None) -> Push:
    force = impulse / seconds
    torque = np.zeros(3) if point is None else np.cross(point - data.xipos[body], force)
    return Push(body, np.concatenate([force, torque]), seconds)


def apply_pushes(data: mujoco.MjData, pushes: list[Push], dt: float) -> None:
    for body, wrench, seconds in pushes:
        data.xfrc_applied[body] += wrench * min(1.0, seconds / dt)


def age_pushes(data: mujoco.MjData, pushes: list[Push], stepped_s: float) -> list[Push]:
    """Clears the applied forces, and returns the pushes that have time left."""
    for push in pushes:
        data.xfrc_applied[push.body] = 0
    return [push._replace(seconds=push.seconds - stepped_s) for push in pushes if push.seconds > stepped_s + 1e-9]
