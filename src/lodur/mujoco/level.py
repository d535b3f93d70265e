"""The game's level: reading it, and compiling it with room for puppets."""

import codecs
import warnings
from os import PathLike
from pathlib import Path

import mujoco
import numpy as np

from lodur.body import Rig
from lodur.hosting.limbs import spare_count
from lodur.hosting.settings import TIMESTEP_S
from lodur.mujoco.mannequin import puppet_spec, spare_limb_spec

LARGEST_LEVEL_BYTES = 32 * 2**20
SLEEP_TOLERANCE = 0.05  # in m/s; a limp body never gets as still as MuJoCo's default asks

_Disable = mujoco.mjtDisableBit
_NEEDED = {
    "constraint": _Disable.mjDSBL_CONSTRAINT,
    "limit": _Disable.mjDSBL_LIMIT,
    "actuation": _Disable.mjDSBL_ACTUATION,
    "filterparent": _Disable.mjDSBL_FILTERPARENT,
}
# What a game may have edited in the compiled model, and so must outlive a recompile.
_EDITABLE = ("body_", "geom_", "jnt_", "dof_", "site_", "actuator_", "eq_", "tendon_", "pair_", "mat_", "light_")
_EDITABLE_WHOLE_NUMBERS = ("contype", "conaffinity", "group", "condim", "priority", "matid", "obj1id", "obj2id")
_STATE = ("qpos", "qvel", "act", "history", "qacc_warmstart", "ctrl", "qfrc_applied", "xfrc_applied", "eq_active")
_STATE += ("mocap_pos", "mocap_quat", "userdata", "plugin_state")  # type: ignore[assignment]


def load_level(path: str | PathLike[str]) -> mujoco.MjSpec:
    """Read an MJCF file. Whatever is wrong with it is a one-line `ValueError`."""
    file = Path(path)
    try:
        if not file.is_file():
            raise ValueError("it is a folder" if file.is_dir() else "there is no such file")
        if file.stat().st_size > LARGEST_LEVEL_BYTES:
            raise ValueError(f"it is over {LARGEST_LEVEL_BYTES >> 20} MB")
        content = file.read_bytes()
        is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if file.suffix in (".xml", ".urdf", ".mjz") and not is_wide:
            spec = mujoco.MjSpec.from_file(str(file.resolve()))
        else:
            spec = mujoco.MjSpec.from_string(content.decode("utf-16" if is_wide else "utf-8-sig"))
            spec.modelfiledir = str(file.resolve().parent)
        spec.copy().compile()
    except (OSError, ValueError, mujoco.FatalError) as error:
        raise ValueError(f"The level {file} cannot be used: {_one_line(error)}") from None
    return spec


class Level:
    """A private copy of the game's spec, which can be compiled with any number of slots."""

    def __init__(self, spec: mujoco.MjSpec) -> None:
        if not isinstance(spec, mujoco.MjSpec):
            raise ValueError(f"A stage needs a mujoco.MjSpec, not {type(spec).__name__}.")
        self._spec = spec.copy()
        self.alone = _compile(self._spec.copy())
        self.keeps_trimmings = not spec.compiler.discardvisual
        for name, bit in _NEEDED.items():
            if self.alone.opt.disableflags & int(bit):
                raise ValueError(f"The level turns off MuJoCo's {name!r} flag, which a puppet needs.")
        if self.alone.opt.disableactuator & 1:
            raise ValueError("The level turns off actuator group 0, which holds a puppet's muscles.")

    def compile(self, slots: int) -> mujoco.MjModel:
        """Puppets and spares go after the level's own elements, whose numbering is therefore kept."""
        spec = self._spec.copy()
        _keep_masses(spec, self.alone)
        puppet, spare = puppet_spec(Rig(), self.keeps_trimmings), spare_limb_spec()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the level's options differ from the puppet's, and win
            for slot in range(slots):
                spec.attach(puppet.copy(), prefix=puppet_prefix(slot), frame=spec.worldbody.add_frame())
                for index in range(spare_count(slot), spare_count(slot + 1)):
                    spec.attach(spare.copy(), prefix=spare_prefix(index), frame=spec.worldbody.add_frame())
            _set_options(spec.option)
            model = _compile(spec)
        if not self.alone.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_SLEEP):
            model.tree_sleep_policy[:] = mujoco.mjtSleepPolicy.mjSLEEP_NEVER
            model.opt.sleep_tolerance = SLEEP_TOLERANCE
        return model


def puppet_prefix(slot: int) -> str:
    return f"lodur/{slot}/"


def spare_prefix(index: int) -> str:
    return f"lodur/spare{index}/"


def carry_over(old_model: mujoco.MjModel, old_data: mujoco.MjData, model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """Copy the game's edits and its state into the same level with more or fewer slots."""
    for name in dir(model):
        old = getattr(old_model, name) if name.startswith(_EDITABLE) else None
        if isinstance(old, np.ndarray) and (old.dtype.kind == "f" or name.endswith(_EDITABLE_WHOLE_NUMBERS)):
            _copy_start(old, getattr(model, name))
    for name in dir(model.opt):
        if not name.startswith("_"):
            setattr(model.opt, name, getattr(old_model.opt, name))
    for name in _STATE:
        _copy_start(getattr(old_data, name), getattr(data, name))
    data.time = old_data.time


def _copy_start(source: np.ndarray, destination: np.ndarray) -> None:
    count = min(len(source), len(destination))
    destination[:count] = source[:count]


def _set_options(option: mujoco.MjOption) -> None:
    option.timestep = min(option.timestep, TIMESTEP_S)
    # Stiff muscles need their damping taken implicitly.
    if option.integrator in (mujoco.mjtIntegrator.mjINT_EULER, mujoco.mjtIntegrator.mjINT_RK4):
        option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # Unused slots sleep, and so cost next to nothing. Sleep needs islands.
    option.enableflags |= int(mujoco.mjtEnableBit.mjENBL_SLEEP)
    option.disableflags &= ~int(_Disable.mjDSBL_ISLAND)


def _keep_masses(spec: mujoco.MjSpec, alone: mujoco.MjModel) -> None:
    """`settotalmass` would share the level's mass out over the puppets as well."""
    if spec.compiler.settotalmass <= 0:
        return
    spec.compile()
    spec.compiler.settotalmass = -1
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
    for body in spec.bodies[1:]:
        compiled = alone.body(body.id)
        body.explicitinertial, body.fullinertia = True, [np.nan] * 6
        body.mass, body.inertia, body.ipos, body.iquat = (
            compiled.mass[0],
            compiled.inertia,
            compiled.ipos,
            compiled.iquat,
        )


def _compile(spec: mujoco.MjSpec) -> mujoco.MjModel:
    try:
        return spec.compile()
    except (ValueError, mujoco.FatalError) as error:
        raise ValueError(f"The level does not compile: {_one_line(error)}") from None


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
