"""The game's level, compiled with room for puppets."""

import warnings

import mujoco
import numpy as np

from lodur.host import LevelShape
from lodur.host.limbs import spare_count
from lodur.mujoco.attachments import exclude_held_things, unposed_equalities
from lodur.mujoco.grips import reserve_grips
from lodur.mujoco.mannequin import reserve_spec
from lodur.mujoco.options import SLEEP, options_for, set_options
from lodur.mujoco.references import PREFIX, References

SLEEP_TOLERANCE = 0.05  # in m/s; a limp body never gets as still as MuJoCo's default asks
LEAST_ARENA_BYTES, ARENA_BYTES_PER_SLOT = 16 * 2**20, 2**20  # added to a level's own `memory`, if it sets one

# What a game may have edited in the compiled model, and so must outlive a recompile.
_EDITABLE = ("body_", "geom_", "jnt_", "dof_", "site_", "actuator_", "eq_", "tendon_", "pair_", "mat_", "light_")
_EDITABLE_WHOLE_NUMBERS = ("contype", "conaffinity", "group", "condim", "priority", "matid", "obj1id", "obj2id")
_STATE = ("qpos", "qvel", "act", "history", "qacc_warmstart", "ctrl", "qfrc_applied", "xfrc_applied", "eq_active")
_STATE += ("mocap_pos", "mocap_quat", "userdata", "plugin_state", "plastic")  # type: ignore[assignment]


class Level:
    """A private copy of the game's spec, which can be compiled with any number of slots."""

    def __init__(self, spec: mujoco.MjSpec) -> None:
        if not isinstance(spec, mujoco.MjSpec):
            raise ValueError(f"A stage needs a mujoco.MjSpec, not {type(spec).__name__}.")
        self._spec = spec.copy()
        self.alone = _compile(self._spec.copy())
        _check_names(self.alone)
        self._references = References(spec, self._spec)
        self._references.check_without_puppets()
        self._options = options_for(self._spec, self.alone)
        self.keeps_trimmings = not spec.compiler.discardvisual
        self.shapes = [_level_shape(self.alone, geom) for geom in range(self.alone.ngeom)]
        self.unposed_equalities = unposed_equalities(spec)

    def compile(self, slots: int) -> mujoco.MjModel:
        """Puppets and spares go after the level's own elements, whose numbering is therefore kept."""
        spec = self._spec.copy()
        _keep_masses(spec, self.alone)
        if max(spec.memory, spec.njmax, spec.nconmax, spec.nstack) >= 0:
            spec.memory = self.alone.narena + LEAST_ARENA_BYTES + slots * ARENA_BYTES_PER_SLOT
            spec.njmax = spec.nconmax = spec.nstack = -1
        # A slot's spares follow it, so that a model with more slots begins with the same rows.
        names = [(f"{slot}/", [f"spare{index}/" for index in _spares_of(slot)]) for slot in range(slots)]
        reserve = reserve_spec(names, self.keeps_trimmings)
        if self._references:
            parts = (*reserve.bodies, *reserve.geoms, *reserve.joints, *reserve.actuators)
            self._references.check({PREFIX + each.name for each in parts}, slots)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the level's options differ from the puppet's, and win
            # All at once, since each attachment takes time in proportion to all that is already there.
            spec.attach(reserve, prefix=PREFIX, frame=spec.worldbody.add_frame())
            self._references.restore(spec)
            exclude_held_things(spec, self.alone)
            reserve_grips(spec, [puppet_prefix(slot) for slot in range(slots)])
            set_options(spec, self._options)
            model = _compile(spec)
        if not self.alone.opt.enableflags & SLEEP:
            model.tree_sleep_policy[:] = mujoco.mjtSleepPolicy.mjSLEEP_NEVER
            model.opt.sleep_tolerance = SLEEP_TOLERANCE
        return model


def puppet_prefix(slot: int) -> str:
    return f"{PREFIX}{slot}/"


def spare_prefix(index: int) -> str:
    return f"{PREFIX}spare{index}/"


def _level_shape(model: mujoco.MjModel, geom: int) -> LevelShape:
    body = model.geom_bodyid[geom]
    can_move = model.body_treeid[body] >= 0 or model.body_mocapid[model.body_rootid[body]] >= 0
    return LevelShape(geom, geom, model.geom(geom).name or model.body(body).name, bool(can_move))


def _spares_of(slot: int) -> range:
    return range(spare_count(slot), spare_count(slot + 1))


def _check_names(alone: mujoco.MjModel) -> None:
    try:
        alone.names.decode()
    except UnicodeDecodeError as error:
        name = error.object[: error.start].rpartition(b"\0")[2] + error.object[error.start :].partition(b"\0")[0]
        raise ValueError(
            f"The level's name {name.decode(errors='replace')!r} is not UTF-8, as MuJoCo needs. Read the level with "
            "lodur.mujoco.load_level, and save any file that it includes as UTF-8."
        ) from None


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
    for name in ("key_time", "key_qpos", "key_qvel", "key_act", "key_mpos", "key_mquat", "key_ctrl"):
        _copy_start(getattr(old_model, name).T, getattr(model, name).T)
    data.time = old_data.time


def _copy_start(source: np.ndarray, destination: np.ndarray) -> None:
    count = min(len(source), len(destination))
    destination[:count] = source[:count]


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
        raise ValueError(f"The level does not compile: {' '.join(str(error).split())}") from None
