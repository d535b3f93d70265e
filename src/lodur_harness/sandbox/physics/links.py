"""Pins and ropes, from reserved constraints that are pointed at bodies with no recompile."""

from collections.abc import Iterable

import mujoco
import numpy as np

from lodur_harness.sandbox.physics.props import PREFIX
from lodur_harness.sandbox.physics.sleep import Sleep
from lodur_harness.sandbox.physics.state import End, Floats, Tie, vector

SHORTEST_ROPE_M = 0.05
KNOT_KG = 0.05
# MuJoCo softens a constraint by how light its bodies are. A knot is light, and must hold as if it were not.
KNOT_INVERSE_KG = 0.05
_FIRM = 'solref="0.02 1" solimp="0.99 0.99 0.01"'


def reserved_links(count: int) -> tuple[str, str]:
    """MJCF bodies and further sections. A rope is a tendon between two knots, each held to what it is tied to."""
    knot = (
        f'<inertial pos="0 0 0" mass="{KNOT_KG}" diaginertia="1e-4 1e-4 1e-4"/>'
        '<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 1 0"/><joint type="slide" axis="0 0 1"/>'
    )
    bodies, tendons, holds = [], [], []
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


def world_point(data: mujoco.MjData, end: End) -> Floats:
    return data.xpos[end.body] + data.xmat[end.body].reshape(3, 3) @ end.point  # type: ignore[no-any-return]


def end_at(data: mujoco.MjData, body: int, point: Floats) -> End:
    return End(body, vector((point - data.xpos[body]) @ data.xmat[body].reshape(3, 3)))


def join(model: mujoco.MjModel, constraint: int, first: End, second: End) -> None:
    model.eq_obj1id[constraint], model.eq_obj2id[constraint] = first.body, second.body
    model.eq_data[constraint, :6] = (*first.point, *second.point)


class Links:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, count: int) -> None:
        self._model, self._data, self._sleep, self.count = model, data, Sleep(model, data), count
        names = [[f"{PREFIX}knot{slot}{end}" for end in "ab"] for slot in range(count)]
        self._knots = [[int(model.body(name).id) for name in pair] for pair in names]
        self._holds = [[int(model.equality(name).id) for name in pair] for pair in names]
        self._ropes = [int(model.tendon(f"{PREFIX}rope{slot}").id) for slot in range(count)]
        model.tendon_invweight0[self._ropes] = model.body_invweight0[np.ravel(self._knots), 0] = KNOT_INVERSE_KG
        for slot in range(count):
            self._free(slot)

    def tie(self, tie: Tie) -> None:
        self._aim(tie)
        model, data = self._model, self._data
        if tie.kind == "rope":
            start, end = world_point(data, tie.start), world_point(data, tie.end)
            first, second = self._knots[tie.slot]
            address = model.jnt_qposadr[model.body_jntadr[first]]
            data.qpos[address : address + 6] = (*start, *(end - start - model.body_pos[second]))
        data.eq_active[self._holds[tie.slot]] = True, tie.kind == "rope"
        self._wake(tie)

    def untie(self, tie: Tie) -> None:
        self._wake(tie)
        self._free(tie.slot)

    def match(self, ties: Iterable[Tie]) -> None:
        """Change the model to suit these. The data is the caller's to set afterwards."""
        self._model.tendon_limited[self._ropes] = False
        for knots in self._knots:
            self._sleep.allow(knots[0])
        for tie in ties:
            self._aim(tie)

    def _aim(self, tie: Tie) -> None:
        model, holds, knots = self._model, self._holds[tie.slot], self._knots[tie.slot]
        if tie.kind == "pin":
            join(model, holds[0], tie.start, tie.end)
            return
        for hold, knot, end in zip(holds, knots, (tie.start, tie.end), strict=True):
            join(model, hold, End(knot, (0.0, 0.0, 0.0)), end)
        rope = self._ropes[tie.slot]
        # The lower limit is out of reach, so that a rope never pushes.
        model.tendon_range[rope], model.tendon_limited[rope] = (-1.0, max(tie.length, SHORTEST_ROPE_M)), True
        self._sleep.allow(knots[0], False)
        self._sleep.wake(knots[0])

    def _free(self, slot: int) -> None:
        self._data.eq_active[self._holds[slot]] = self._model.tendon_limited[self._ropes[slot]] = False
        self._sleep.allow(self._knots[slot][0])
        self._sleep.lull(self._knots[slot][0])

    def _wake(self, tie: Tie) -> None:
        self._sleep.wake(tie.start.body)
        self._sleep.wake(tie.end.body)
