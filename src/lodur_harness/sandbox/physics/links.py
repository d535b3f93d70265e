"""Pins and ropes, made from a pool of reserved constraints that are retargeted with no recompile."""

from collections.abc import Iterable

import mujoco
import numpy as np

from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import ActiveLink, Attachment, Floats, vector

MIN_ROPE_M = 0.05
KNOT_KG = 0.05
# MuJoCo softens a constraint by how light its bodies are. A knot is light, and must hold as if it were not.
KNOT_INVERSE_KG = 0.05
_FIRM = 'solref="0.02 1" solimp="0.99 0.99 0.01"'


def reserved_links(count: int) -> tuple[str, str]:
    """Returns the pool's MJCF bodies and further sections. A rope is a tendon between two knot bodies."""
    knot = (
        f'<inertial pos="0 0 0" mass="{KNOT_KG}" diaginertia="1e-4 1e-4 1e-4"/>'
        '<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint type="slide" axis="0 0 1"/>'
    )
    bodies = []
    tendons = []
    holds = []
    for slot in range(count):
        a, b = f"knot{slot}a", f"knot{slot}b"
        bodies.append(
            f'<body name="{a}">{knot}<site name="{a}" group="5"/>'
            f'<body name="{b}" pos="1 0 0">{knot}<site name="{b}" group="5"/></body></body>'
        )
        tendons.append(
            f'<spatial name="rope{slot}" group="5" limited="true" range="0 2" solreflimit="0.02 1" '
            f'solimplimit="0.99 0.99 0.01"><site site="{a}"/><site site="{b}"/></spatial>'
        )
        holds += [f'<connect name="{name}" body1="{name}" anchor="0 0 0" active="false" {_FIRM}/>' for name in (a, b)]
    return "".join(bodies), f"<tendon>{''.join(tendons)}</tendon><equality>{''.join(holds)}</equality>"


def world_point(data: mujoco.MjData, end: Attachment) -> Floats:
    return data.xpos[end.body] + data.xmat[end.body].reshape(3, 3) @ end.point  # type: ignore[no-any-return]


def attachment_at(data: mujoco.MjData, body: int, point: Floats) -> Attachment:
    return Attachment(body, vector((point - data.xpos[body]) @ data.xmat[body].reshape(3, 3)))


def join(model: mujoco.MjModel, constraint: int, first: Attachment, second: Attachment) -> None:
    model.eq_obj1id[constraint] = first.body
    model.eq_obj2id[constraint] = second.body
    model.eq_data[constraint, :6] = (*first.point, *second.point)


class LinkPool:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, count: int) -> None:
        self._model = model
        self._data = data
        self._sleep = Sleep(model, data)
        self.count = count
        names = [[f"{PREFIX}knot{slot}{end}" for end in "ab"] for slot in range(count)]
        self._knots = [[int(model.body(name).id) for name in pair] for pair in names]
        self._holds = [[int(model.equality(name).id) for name in pair] for pair in names]
        self._ropes = [int(model.tendon(f"{PREFIX}rope{slot}").id) for slot in range(count)]
        model.tendon_invweight0[self._ropes] = model.body_invweight0[np.ravel(self._knots), 0] = KNOT_INVERSE_KG
        for slot in range(count):
            self._free(slot)

    def add_link(self, link: ActiveLink) -> None:
        self._aim(link)
        model, data = self._model, self._data
        if link.kind == "rope":
            start, end = world_point(data, link.start), world_point(data, link.end)
            first, second = self._knots[link.slot]
            address = model.jnt_qposadr[model.body_jntadr[first]]
            data.qpos[address : address + 6] = (*start, *(end - start - model.body_pos[second]))
        data.eq_active[self._holds[link.slot]] = True, link.kind == "rope"
        self._wake(link)

    def remove_link(self, link: ActiveLink) -> None:
        self._wake(link)
        self._free(link.slot)

    def match(self, links: Iterable[ActiveLink]) -> None:
        """Configures the model for these links, for a restore. The caller then restores the data."""
        self._model.tendon_limited[self._ropes] = False
        for knots in self._knots:
            self._sleep.allow(knots[0])
        for link in links:
            self._aim(link)

    def _aim(self, link: ActiveLink) -> None:
        model = self._model
        holds = self._holds[link.slot]
        knots = self._knots[link.slot]
        if link.kind == "pin":
            join(model, holds[0], link.start, link.end)
            return
        for hold, knot, end in zip(holds, knots, (link.start, link.end), strict=True):
            join(model, hold, Attachment(knot, (0.0, 0.0, 0.0)), end)
        rope = self._ropes[link.slot]
        # The lower limit is out of reach, so that a rope never pushes.
        model.tendon_range[rope] = (-1.0, max(link.length, MIN_ROPE_M))
        model.tendon_limited[rope] = True
        self._sleep.allow(knots[0], False)
        self._sleep.wake(knots[0])

    def _free(self, slot: int) -> None:
        self._data.eq_active[self._holds[slot]] = self._model.tendon_limited[self._ropes[slot]] = False
        self._sleep.allow(self._knots[slot][0])
        self._sleep.put_to_sleep(self._knots[slot][0])

    def _wake(self, link: ActiveLink) -> None:
        self._sleep.wake(link.start.body)
        self._sleep.wake(link.end.body)
