"""Finds clear, even ground for a scenario in a user's level."""

from collections.abc import Iterator
from math import acos, cos, degrees, pi, sin
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import ArrayLike

SEARCH_RADIUS_M = 30
LOOSE_THINGS_MARGIN_M = 0.4  # and twice their height, since they may topple
EVEN_M = 0.01
MAX_SLOPE_DEGREES = 5.0
METRES_PER_DEGREE = 5.0  # the extra distance that one degree less of slope is worth
ANKLE_M = 0.05
HEADROOM_M = 2.1
_DOWN = np.array([0.0, 0.0, -1.0])


class Site(NamedTuple):
    """A frame on the ground, which tilts with it."""

    origin: np.ndarray = np.zeros(3)
    quaternion: np.ndarray = np.array([1.0, 0.0, 0.0, 0.0])

    def to_world(self, point: ArrayLike) -> np.ndarray:
        mujoco.mju_rotVecQuat(turned := np.empty(3), np.asarray(point, np.float64), self.quaternion)
        return turned + self.origin  # type: ignore[no-any-return]

    def from_world(self, point: np.ndarray) -> np.ndarray:
        mujoco.mju_rotVecQuat(turned := np.empty(3), point - self.origin, self.quaternion * (1, -1, -1, -1))
        return turned


def find_site(spec: mujoco.MjSpec, extent: tuple[float, float, float, float]) -> Site:
    """Returns the ground nearest the origin that is clear from x and y `extent[:2]` to `extent[2:]`."""
    low, high = np.array(extent[:2]), np.array(extent[2:])
    model = _with_probe(spec, low, high)
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    is_solid = (model.geom_contype | model.geom_conaffinity) != 0
    is_loose = is_solid & (model.body_treeid[model.geom_bodyid] >= 0)
    # MuJoCo's rays hit only visible geoms, so make exactly the fixed, solid ones visible.
    model.geom_matid[:] = -1
    model.geom_rgba[:, 3] = is_solid & ~is_loose
    model.geom_rgba[-1, 3] = 0
    grid = [(x, y) for x in np.arange(low[0], high[0] + 0.1, 0.2) for y in np.arange(low[1], high[1] + 0.1, 0.2)]

    margin_m = LOOSE_THINGS_MARGIN_M + min(2 * np.ptp(data.geom_xpos[is_loose, 2]), 1.2) if is_loose.any() else 0

    best = None
    least_cost = np.inf
    for spot in _spots(model):
        if np.linalg.norm(spot) >= least_cost:
            break
        offsets = data.geom_xpos[is_loose, :2] - spot
        gaps = np.linalg.norm(offsets - np.clip(offsets, low, high), axis=1) - model.geom_rbound[is_loose]
        if (gaps < margin_m).any():
            continue
        for height, normal in _floors(model, data, spot):
            slope = degrees(acos(min(normal[2], 1.0)))
            # Height counts for more than distance, so that a room's floor beats its roof.
            cost = np.linalg.norm(spot) + 3 * abs(height) + METRES_PER_DEGREE * slope
            if slope > MAX_SLOPE_DEGREES + 1e-6 or cost >= least_cost:
                continue
            mujoco.mju_quatZ2Vec(tilt := np.empty(4), normal)
            site = Site(np.array([*spot, height]), tilt)
            drops = (_drop(model, data, site.to_world((*each, ANKLE_M))) for each in grid)
            if all(abs(drop - ANKLE_M) < EVEN_M for drop in drops) and _is_clear(model, data, site):
                best = site
                least_cost = cost
                break
    if best is not None:
        return best
    width, depth = high - low
    raise ValueError(
        f"The level has no clear, flat ground of {width:g} by {depth:g} m within {SEARCH_RADIUS_M} m of its origin. "
        f"It may slope by {MAX_SLOPE_DEGREES:g}° at most."
    )


def _with_probe(spec: mujoco.MjSpec, low: np.ndarray, high: np.ndarray) -> mujoco.MjModel:
    """Compiles the level with one more geom: a movable box that fills the space which the scenario needs."""
    probed = spec.copy()
    half_height = (HEADROOM_M - ANKLE_M) / 2
    probe = probed.worldbody.add_body(mocap=True).add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, contype=1)
    probe.size = [*(high - low) / 2, half_height]
    probe.pos = [*(high + low) / 2, ANKLE_M + half_height]
    probe.fromto = [np.nan] * 6
    return probed.compile()


def _is_clear(model: mujoco.MjModel, data: mujoco.MjData, site: Site) -> bool:
    data.mocap_pos[-1], data.mocap_quat[-1] = site
    mujoco.mj_kinematics(model, data)
    probe = model.ngeom - 1
    gaps = np.linalg.norm(data.geom_xpos - data.geom_xpos[probe], axis=1) - model.geom_rbound[probe]
    near = (model.geom_rgba[:, 3] > 0) & ((gaps < model.geom_rbound) | (model.geom_rbound == 0))
    return all(mujoco.mj_geomDistance(model, data, probe, geom, 0.01, None) > 0 for geom in np.flatnonzero(near))


def _spots(model: mujoco.MjModel) -> Iterator[np.ndarray]:
    yield from _spiral()
    # A plane holds things up beyond the part of it that is drawn.
    model.geom_size[model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE, :2] = 0
    yield from _spiral()


def _spiral() -> Iterator[np.ndarray]:
    yield np.zeros(2)
    for radius in np.arange(0.5, SEARCH_RADIUS_M, 0.5):
        for step in range(16):
            yield radius * np.array([cos(-pi / 2 + step * pi / 8), sin(-pi / 2 + step * pi / 8)]).round(6)


def _floors(model: mujoco.MjModel, data: mujoco.MjData, spot: np.ndarray) -> list[tuple[float, np.ndarray]]:
    """The heights and normals of surfaces at a spot, the nearest to zero first, since a room has a roof as well."""
    floors: list[tuple[float, np.ndarray]] = []
    height = 100.0
    while len(floors) < 16 and (drop := _drop(model, data, np.array([*spot, height]), normal := np.empty(3))) >= 0:
        floors.append((round(height - drop, 9), normal))
        height -= drop + 1e-3
    return sorted(floors, key=lambda floor: abs(floor[0]))


def _drop(model: mujoco.MjModel, data: mujoco.MjData, start: np.ndarray, normal: np.ndarray | None = None) -> float:
    return float(mujoco.mj_ray(model, data, start, _DOWN, None, True, -1, None, normal))
