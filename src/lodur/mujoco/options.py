"""Which of a level's options a puppet needs changed, and which it cannot live with."""

from itertools import product
from math import atan2, degrees, hypot
from typing import Any

import mujoco
import numpy as np

from lodur.host import settings

TIMESTEP_S = 1 / 120  # under Euler; an implicit integrator needs the finer step of the other hosts
STEEPEST_GRAVITY_DEGREES = 7.0  # off straight down; the policies were trained on slopes up to this
# MuJoCo's own defaults. With much less, a stiff chain on the ground does not converge, and shakes itself apart.
LEAST_ITERATIONS, LEAST_LINE_SEARCHES, LOOSEST_TOLERANCE, LOOSEST_LINE_TOLERANCE = 100, 50, 1e-8, 0.01

_Disable, _Integrator = mujoco.mjtDisableBit, mujoco.mjtIntegrator
SLEEP = int(mujoco.mjtEnableBit.mjENBL_SLEEP)
_NEEDED = {
    "constraint": _Disable.mjDSBL_CONSTRAINT,
    "contact": _Disable.mjDSBL_CONTACT,
    "limit": _Disable.mjDSBL_LIMIT,
    "actuation": _Disable.mjDSBL_ACTUATION,
    "filterparent": _Disable.mjDSBL_FILTERPARENT,
}
# Sleep needs islands, and with no automatic reset a NaN can crash the process.
_TURNED_ON = int(_Disable.mjDSBL_ISLAND) | int(_Disable.mjDSBL_AUTORESET)


def options_for(spec: mujoco.MjSpec, alone: mujoco.MjModel) -> dict[str, Any]:
    """The fields of `MjOption` to set. `alone` is the spec, compiled as it is."""
    own = alone.opt
    _check(own)
    options = {
        "iterations": max(own.iterations, LEAST_ITERATIONS),
        "ls_iterations": max(own.ls_iterations, LEAST_LINE_SEARCHES),
        "tolerance": min(own.tolerance, LOOSEST_TOLERANCE),
        "ls_tolerance": min(own.ls_tolerance, LOOSEST_LINE_TOLERANCE),
        "disableflags": own.disableflags & ~_TURNED_ON,
    }
    is_explicit = own.integrator in (int(_Integrator.mjINT_EULER), int(_Integrator.mjINT_RK4))
    integrators = [_Integrator.mjINT_IMPLICITFAST, _Integrator.mjINT_DISCRETE] if is_explicit else [own.integrator]
    options["timestep"] = min(own.timestep, settings.TIMESTEP_S)
    if is_explicit and _suits_euler(alone):
        integrators, options["timestep"] = [_Integrator.mjINT_EULER], min(own.timestep, TIMESTEP_S)
        if not alone.nv:  # a puppet's flesh damps too little to need the second factorisation
            options["disableflags"] |= int(_Disable.mjDSBL_EULERDAMP)
    # Unused slots sleep, and so cost next to nothing. MuJoCo fails as soon as a tendon equality is active beside sleep.
    may_sleep = not np.any(alone.eq_type == int(mujoco.mjtEq.mjEQ_TENDON))
    faults = []
    for sleep, integrator in product([SLEEP, 0] if may_sleep else [0], integrators):
        candidate = options | {"integrator": integrator, "enableflags": own.enableflags & ~SLEEP | sleep}
        if not (fault := alone.nflex and _fault_with(spec, candidate)):  # each kind of soft body suits only some
            return candidate
        faults.append(fault)
    causes = " And: ".join(dict.fromkeys(faults))
    raise ValueError(f"The level's soft bodies suit no implicit integrator, which muscles need. MuJoCo says: {causes}")


def set_options(spec: mujoco.MjSpec, options: dict[str, Any]) -> None:
    for name, value in options.items():
        setattr(spec.option, name, value)


def _suits_euler(alone: mujoco.MjModel) -> bool:
    """Whether the level asks for a coarse step, and has no force that only an implicit integrator keeps stable."""
    own = alone.opt
    has_explicit_dampers = own.disableflags & int(_Disable.mjDSBL_EULERDAMP) and alone.dof_damping.any()
    is_stiff = alone.nu or alone.nflex or alone.nplugin or alone.tendon_damping.any() or has_explicit_dampers
    return own.timestep > 1.01 * settings.TIMESTEP_S and not (is_stiff or own.density or own.viscosity)


def _check(own: mujoco.MjOption) -> None:
    for name, bit in _NEEDED.items():
        if own.disableflags & int(bit):
            raise ValueError(f"The level turns off MuJoCo's {name!r} flag, which a puppet needs.")
    if own.disableactuator & 1:
        raise ValueError("The level turns off actuator group 0, which holds a puppet's muscles.")
    x, y, z = own.gravity.tolist()
    if (x or y or z) and (tilt := degrees(atan2(hypot(x, y), -z))) > STEEPEST_GRAVITY_DEGREES:
        raise ValueError(
            f"The level's gravity ({x:g}, {y:g}, {z:g}) is {tilt:.0f}° off -z, and a puppet takes +z for up. "
            'Turn the level so that its gravity is "0 0 -9.81", for instance inside a <frame>.'
        )


def _fault_with(spec: mujoco.MjSpec, options: dict[str, Any]) -> str | None:
    set_options(trial := spec.copy(), options)
    try:
        model = trial.compile()
        mujoco.mj_step(model, mujoco.MjData(model))
    except (ValueError, mujoco.FatalError) as error:
        return " ".join(str(error).split())
    return None
