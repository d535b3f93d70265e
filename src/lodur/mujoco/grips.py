"""Grips, as a reserved weld for each hand. Its softness is set so that it acts as an implicit spring and damper."""

import mujoco
import numpy as np

from lodur.core.maths.vectors import (
    add,
    clamp,
    compose,
    inverse,
    load,
    load_quaternion,
    rotate,
    store,
    store_quaternion,
)
from lodur.core.model.anatomy import HAND_L, HAND_R, HANDS
from lodur.host.hands.records import NO_ROW, Grips
from lodur.jit import bind, entry
from lodur.jit.signatures import Floats2, Int32s1, Ints1, UBytes1

NO_PAIR = 2**31 - 1  # sorts after any real pair of bodies, where MuJoCo's search stops


def reserve_grips(spec: mujoco.MjSpec, prefixes: list[str]) -> None:
    """Adds a weld for each hand, which is off, and two exclusions. They must be the model's last."""
    for prefix in prefixes:
        for hand in HANDS:
            weld = spec.add_equality(type=mujoco.mjtEq.mjEQ_WELD, objtype=mujoco.mjtObj.mjOBJ_BODY, active=False)
            weld.name, weld.name1, weld.name2 = f"{prefix}grip_{hand[-1]}", prefix + hand, "world"
            for bone in ("forearm", "hand"):
                spec.add_exclude(bodyname1=f"{prefix}{bone}_{hand[-1]}", bodyname2=prefix + "pelvis")


class GripWelds:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, puppet_bodies: np.ndarray) -> None:
        self._model, self._hands = model, np.ascontiguousarray(puppet_bodies[:, (HAND_L, HAND_R)]).ravel()
        self._puppet_bodies = puppet_bodies
        self.first = model.neq - len(self._hands)
        pelvises = np.repeat(puppet_bodies.min(axis=1), 2)
        others = model.exclude_signature.tolist()
        for signature in _signatures(np.r_[self._hands, self._hands - 1], np.r_[pelvises, pelvises]):
            others.remove(signature)
        self._other_pairs = others
        self.passing = np.zeros(len(self._hands), np.int64)  # for each hand, the body that it passes through, or 0
        self._switches = data.eq_active.view(np.uint8)[self.first :]
        self._are_active = np.zeros_like(self._switches)
        welds = [each[self.first :] for each in (model.eq_obj2id, model.eq_data, model.eq_solref, model.eq_solimp)]
        geoms = model.geom_bodyid, model.geom_pos, model.geom_quat, model.body_invweight0
        self._write = bind(_write_welds, self._hands, self.passing, *welds, self._are_active, *geoms)
        self._exclude()

    def set(self, grips: np.ndarray, step_s: float) -> None:
        if self._write(grips, step_s):
            self._exclude()
        self.switch()

    def switch(self) -> None:
        """A game may turn all of its equalities on or off at once, and mean only its own."""
        self._switches[:] = self._are_active

    def _exclude(self) -> None:
        hands, things = self._hands[self.passing > 0], self.passing[self.passing > 0]
        # A hand at a wrist or an ankle must pass through the hand or the foot beyond it. Else the forearm does too.
        is_limb = np.isin(things, self._puppet_bodies)
        own, others = np.r_[hands, hands - ~is_limb], np.r_[things, things + is_limb]
        pairs = sorted(self._other_pairs + _signatures(own, others))
        self._model.exclude_signature[:] = pairs + [NO_PAIR] * (self._model.nexclude - len(pairs))


def _signatures(bodies: np.ndarray, others: np.ndarray) -> list[int]:
    return ((np.minimum(bodies, others) << 16) + np.maximum(bodies, others)).tolist()  # type: ignore[no-any-return]


@entry
def _write_welds(
    hands: Ints1, passing: Ints1, others: Int32s1, numbers: Floats2, solrefs: Floats2, solimps: Floats2,
    are_active: UBytes1, geom_bodies: Int32s1, geom_positions: Floats2, geom_rotations: Floats2,
    inverse_weights: Floats2, grips: Grips, step_s: float,
) -> bool:  # fmt: skip
    """Returns whether the bodies that pass through the hands have changed."""
    has_changed = False
    for index in range(len(hands)):
        grip = grips[index]
        body = geom_bodies[grip.row] if grip.row != NO_ROW else 0
        has_changed |= passing[index] != body * grip.passes_through
        passing[index], are_active[index] = body * grip.passes_through, grip.row != NO_ROW and grip.stiffness > 0.0
        others[index] = body if are_active[index] else 0
        if not are_active[index]:
            continue
        in_body = load_quaternion(geom_rotations[grip.row])
        store(numbers[index], add(load(geom_positions[grip.row]), rotate(in_body, load(grip.anchor_in_shape))))
        store(numbers[index, 3:], load(grip.anchor_in_hand))
        store_quaternion(numbers[index, 6:], compose(load_quaternion(grip.shape_in_hand), inverse(in_body)))
        # MuJoCo's force is M (wanted acceleration - real one), with M set by the impedance and the inverse weights.
        moving = inverse_weights[hands[index], 0] + inverse_weights[body, 0]
        turning = inverse_weights[hands[index], 1] + inverse_weights[body, 1]
        lag_s = grip.damping_s + step_s
        impedance = clamp(1.0 - 1.0 / (1.0 + grip.stiffness * lag_s * step_s * moving), 1e-4, 0.9999)
        solimps[index, 0] = solimps[index, 1] = impedance
        solrefs[index, 0], solrefs[index, 1] = -impedance / (lag_s * step_s), -impedance / step_s
        numbers[index, 10] = 2.0 * (grip.turn_stiffness * turning / (grip.stiffness * moving)) ** 0.5
    return has_changed
