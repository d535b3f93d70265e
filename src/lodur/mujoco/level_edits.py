"""Follows the game's changes to its level, which MuJoCo overlooks while sleep is on.

It does not wake a sleeping body whose support has moved or gone, and it works out where a fixed geom is only once.
"""

import mujoco
import numpy as np

from lodur.mujoco.reserve import Reserve
from lodur.mujoco.trees import WIDE_AWAKE

LARGEST_WATCHED_TERRAIN = 2**16  # points of height field; more would take too long to compare in every frame
TOUCHING_M = 0.05

_GEOM = ("geom_pos", "geom_quat", "geom_size", "geom_friction", "geom_contype", "geom_conaffinity")
_BODY = ("body_pos", "body_quat", "body_contype", "body_conaffinity")
_MOCAP = ("mocap_pos", "mocap_quat")
_WATCHED = (*_GEOM, *_BODY, *_MOCAP, "eq_active", "eq_data", "gravity", "hfield_data")
_FIXED, _AWAKE = int(mujoco.mjtSleepState.mjS_STATIC), int(mujoco.mjtSleepState.mjS_AWAKE)


class LevelEdits:
    def __init__(self, reserve: Reserve, level: mujoco.MjModel) -> None:
        self._model, self._data = model, data = reserve.model, reserve.data
        owners = dict.fromkeys((*_MOCAP, "eq_active"), data) | {"gravity": model.opt}
        rows = dict.fromkeys(_GEOM, level.ngeom) | dict.fromkeys(_BODY, level.nbody)
        rows |= dict.fromkeys(("eq_active", "eq_data"), reserve.grips.first)
        rows["hfield_data"] = model.nhfielddata if model.nhfielddata <= LARGEST_WATCHED_TERRAIN else 0
        self._live = {name: getattr(owners.get(name, model), name)[: rows.get(name)] for name in _WATCHED}
        self._seen = {name: table.copy() for name, table in self._live.items()}
        self._geom_trees = model.body_treeid[model.geom_bodyid]
        self._geom_mocaps = model.body_mocapid[model.body_rootid[model.geom_bodyid]]
        self._views = [table.data for table in self._live.values() if table.size]
        self._seen_bytes = b"".join(self._views)

    def follow(self, wakes: bool = True) -> None:
        if (now := b"".join(self._views)) == self._seen_bytes:
            return
        self._seen_bytes = now
        differing = (name for name in _WATCHED if self._live[name].tobytes() != self._seen[name].tobytes())
        changed = {name: self._changed_rows(name) for name in differing}
        was_at = self._data.geom_xpos.copy()
        if not changed.keys().isdisjoint(("geom_pos", "geom_quat", "body_pos", "body_quat")):
            self._move_fixed_geoms()
        if wakes:
            self._wake(changed, was_at)
        for name in changed:
            self._seen[name][...] = self._live[name]

    def _changed_rows(self, name: str) -> np.ndarray:
        differs = self._live[name] != self._seen[name]
        return np.flatnonzero(differs.reshape(len(differs), -1).any(axis=1))

    def _move_fixed_geoms(self) -> None:
        model, data = self._model, self._data
        is_fixed = data.body_awake == _FIXED
        data.body_awake[is_fixed] = _AWAKE
        mujoco.mj_kinematics(model, data)
        data.body_awake[is_fixed] = _FIXED

    def _wake(self, changed: dict[str, np.ndarray], was_at: np.ndarray) -> None:
        model, data, trees = self._model, self._data, self._geom_trees
        # What is not solid is parked, and rests on nothing.
        is_solid = model.geom_contype | model.geom_conaffinity != 0
        # One that is counting down to sleep could get there in the very step in which it loses its support.
        if not len(sleepers := np.flatnonzero(np.append(data.tree_asleep > WIDE_AWAKE, False)[trees] & is_solid)):
            return
        is_disturbed = np.full(len(sleepers), "gravity" in changed)
        for equality in {*changed.get("eq_active", ()), *changed.get("eq_data", ())}:
            if model.eq_objtype[equality] == int(mujoco.mjtObj.mjOBJ_BODY):
                ends = model.body_treeid[[model.eq_obj1id[equality], model.eq_obj2id[equality]]]
                is_disturbed |= np.isin(trees[sleepers], ends)
            else:
                is_disturbed[:] = True
        for centre, radius in self._changed_places(changed, was_at):
            gaps = np.linalg.norm(data.geom_xpos[sleepers] - centre, axis=1) - model.geom_rbound[sleepers]
            is_disturbed |= gaps < radius + TOUCHING_M
        if is_disturbed.any():
            disturbed = trees[sleepers[is_disturbed]]
            is_asleep = data.tree_asleep[disturbed] >= 0
            data.qvel[model.tree_dofadr[disturbed[is_asleep]]] = -0.0  # MuJoCo takes any set bit as a nudge
            data.tree_asleep[disturbed[~is_asleep]] = WIDE_AWAKE
            mujoco.mj_kinematics(model, data)

    def _changed_places(self, changed: dict[str, np.ndarray], was_at: np.ndarray) -> list[tuple[np.ndarray, float]]:
        """Spheres that hold each changed geom, where it was and where it is."""
        model, data = self._model, self._data
        is_changed = (was_at != data.geom_xpos).any(axis=1) & (self._geom_trees < 0)
        radii = np.where(model.geom_rbound > 0, model.geom_rbound, np.inf)  # a plane has none
        places = []
        for name, rows in changed.items():
            if name in _GEOM:
                is_changed[rows] = True
            elif name in _BODY:
                is_changed |= np.isin(model.body_rootid[model.geom_bodyid], model.body_rootid[rows])
            elif name == "hfield_data":
                is_changed |= model.geom_type == int(mujoco.mjtGeom.mjGEOM_HFIELD)
            elif name in _MOCAP:  # MuJoCo wakes what it touches, and has forgotten where it was
                for mocap in rows.tolist():
                    geoms = np.flatnonzero(self._geom_mocaps == mocap)
                    origins = data.xpos[model.body_rootid[model.geom_bodyid[geoms]]]
                    reaches = np.linalg.norm(data.geom_xpos[geoms] - origins, axis=1) + radii[geoms]
                    places.append((self._seen["mocap_pos"][mocap], reaches.max(initial=-np.inf)))
        sides = (self._seen, self._live)
        if (resized := changed.get("geom_size")) is not None:
            sizes = (np.linalg.norm(side["geom_size"][resized], axis=1) for side in sides)
            radii[resized] = np.maximum.reduce([radii[resized], *sizes])
        # Nothing rested on what was not solid, and MuJoCo itself wakes whatever a moving body touches.
        was_solid, is_solid = (np.flatnonzero(each["geom_contype"] | each["geom_conaffinity"]) for each in sides)
        left, entered = was_solid[is_changed[was_solid]], is_solid[(is_changed & (self._geom_trees < 0))[is_solid]]
        places += zip(was_at[left], radii[left], strict=True)
        return [*places, *zip(data.geom_xpos[entered], radii[entered], strict=True)]
