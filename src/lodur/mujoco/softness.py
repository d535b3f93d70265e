"""How soft a geom is to a puppet, as the time constant of their contact."""

import mujoco

from lodur.jit import entry

_PUPPET_S = 0.02  # MuJoCo's default, which a puppet's geoms have


def contact_time_s(model: mujoco.MjModel, geom: int) -> float:
    """Follows MuJoCo's rules for mixing the `solref` of two geoms."""
    if model.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
        return time_constant(*model.opt.o_solref)
    solref, priority = model.geom_solref[geom], model.geom_priority[geom]
    if priority < 0:
        return _PUPPET_S
    if priority > 0 or solref[0] <= 0:
        return time_constant(*solref)
    return (time_constant(*solref) + _PUPPET_S) / 2


@entry
def time_constant(first: float, second: float) -> float:
    """Of a `solref`, which is a time constant and a damping ratio, or a negative stiffness and damping."""
    return first if first > 0 else 2 / max(-second, 1e-9)
