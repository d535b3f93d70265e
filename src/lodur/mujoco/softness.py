"""How soft a geom is to a puppet, as the time constant of their contact."""

import mujoco
import numpy as np

FIRM_S = 0.035  # a contact with a longer time constant cushions a landing
_PUPPET_S = 0.02  # MuJoCo's default, which a puppet's geoms have


def contact_time_s(model: mujoco.MjModel, geom: int) -> float:
    """Follows MuJoCo's rules for mixing the `solref` of two geoms."""
    if model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
        return _time_s(model.opt.o_solref)
    solref, priority = model.geom_solref[geom], model.geom_priority[geom]
    if priority < 0:
        return _PUPPET_S
    if priority > 0 or solref[0] <= 0:
        return _time_s(solref)
    return (_time_s(solref) + _PUPPET_S) / 2


def _time_s(solref: np.ndarray) -> float:
    """MuJoCo takes a time constant, or a negative stiffness and damping."""
    first, second = solref.tolist()
    return float(first if first > 0 else 2 / max(-second, 1e-9))
