"""The search's cost functions. Speed alone finds thrashing, so most terms penalise postures unlike a person's."""

from typing import NamedTuple

import numpy as np

from lodur.training.search.terrain import Terrain
from lodur.training.search.trial import TIMESTEP_S, Floats, Trajectory

SETTLE_S = 1.2
TARGET_SPEED = {"intact": 0.36, "one_arm": 0.25, "one_leg": 0.32, "no_legs": 0.22}
TARGET_TURN = 0.5  # rad/s
TARGET_CLIMB_SPEED = 0.3
HEAD_BEARS_N, HEAD_BLOW_NS = 500.0, 30.0  # a blow of this much beyond that force costs 1


class Travel(NamedTuple):
    """Averages over whole cycles, in the body's own heading."""

    ahead: float
    sideways: float
    turn: float


def travel(trajectory: Trajectory, rate_hz: float) -> Travel:
    cycle = 1 / (rate_hz * TIMESTEP_S)
    steps = round(max((len(trajectory.watts) - SETTLE_S / TIMESTEP_S) // cycle, 1) * cycle)
    middle, spine = (
        each[-steps - 1 :, :2]
        for each in (trajectory.centres["abdomen"], trajectory.centres["chest"] - trajectory.centres["pelvis"])
    )
    heading = np.unwrap(np.arctan2(spine[:, 1], spine[:, 0]))
    turned = heading[-1] - heading[0]
    course = heading.mean() + np.linspace(-0.5, 0.5, len(heading) - 1) * turned
    moved = (np.diff(middle, axis=0) @ [1, 1j] * np.exp(-1j * course)).sum()
    return Travel(*(float(each) / (steps * TIMESTEP_S) for each in (moved.real, moved.imag, turned)))


def ahead_cost(trajectory: Trajectory, rate_hz: float, body: str) -> float:
    ahead, sideways, turn = travel(trajectory, rate_hz)
    return -min(ahead / TARGET_SPEED[body], 1.0) + 1.5 * abs(sideways) + 1.0 * abs(turn) + posture_cost(trajectory)


def turn_cost(trajectory: Trajectory, rate_hz: float, side: int) -> float:
    ahead, _, turn = travel(trajectory, rate_hz)
    # A tight turn, so that it neither circles its goal nor ploughs on into what blocks it.
    return -min(side * turn / TARGET_TURN, 1.0) + 2.0 * max(abs(ahead - 0.02) - 0.04, 0) + posture_cost(trajectory)


def roll_cost(trajectory: Trajectory) -> float:
    """Time spent not yet face down. In play the crawl takes over as soon as it is."""
    face_down = np.minimum(-trajectory.chest_front[:, 2], 0.25 - trajectory.pelvis_front[:, 2])
    progress = np.maximum.accumulate(face_down.clip(None, 0.7))
    rolling = progress < 0.7
    flailing = sum(_mean_excess(centre[:, 2] * rolling, 0.55) for centre in trajectory.centres.values())
    return float(
        0.7 - progress[len(progress) // 3 :].mean() + 2 * flailing + (trajectory.watts * rolling).mean() / 1500
    )


def posture_cost(trajectory: Trajectory) -> float:
    start = round(SETTLE_S / TIMESTEP_S)
    at = {region: centre[start:] for region, centre in trajectory.centres.items()}
    height = {region: centre[:, 2] for region, centre in at.items()}
    spine = (at["chest"] - at["pelvis"])[:, :2]
    spine /= np.linalg.norm(spine, axis=1, keepdims=True) + 1e-9

    cost = 3.0 * _mean_excess(trajectory.chest_front[start:, 2], -0.78) + 1.5 * _mean_excess(
        trajectory.pelvis_front[start:, 2], -0.7
    )
    cost += (
        6.0 * _mean_excess(-height["head"], -0.24)
        + 6.0 * _mean_excess(height["pelvis"], 0.17)
        + 4.0 * _mean_excess(height["chest"], 0.3)
    )
    for side in "lr":
        if f"hand_{side}" in at:
            reach = (at[f"hand_{side}"] - at["chest"])[:, :2]
            ahead, out = (reach * spine).sum(axis=1), np.abs(reach[:, 0] * spine[:, 1] - reach[:, 1] * spine[:, 0])
            cost += (
                3.0 * _mean_excess(-ahead, -0.1)
                + 3.0 * _mean_excess(out, 0.4)
                + 4.0 * _mean_excess(height[f"hand_{side}"], 0.14)
            )
            cost += 3.0 * _mean_excess(height[f"forearm_{side}"], 0.15)
        if f"foot_{side}" in at:
            trail = (at[f"foot_{side}"] - at["pelvis"])[:, :2]
            splay = np.abs(trail[:, 0] * spine[:, 1] - trail[:, 1] * spine[:, 0])
            cost += 3.0 * _mean_excess(height[f"foot_{side}"], 0.17) + 2.5 * _mean_excess(splay, 0.38)
    bounce = np.abs(np.diff(height["chest"], 2)).mean() / TIMESTEP_S**2
    return float(cost + trajectory.watts[start:].mean() / 1800 + 0.015 * bounce)


def _mean_excess(values: Floats, limit: float) -> float:
    return float((values - limit).clip(0).mean())


def climb_cost(trajectory: Trajectory, terrain: Terrain, goal_rad: float, size: float) -> float:
    at, seconds = trajectory.centres, len(trajectory.watts) * TIMESTEP_S
    x, y, z = np.mean([at[region][-1] - at[region][0] for region in ("chest", "abdomen", "pelvis")], axis=0) / seconds
    # Sliding along a riser nears the goal too, so ground gained across the edges counts for more.
    speed = 0.6 * x + 0.4 * (x * np.cos(goal_rad) + y * np.sin(goal_rad)) + (0.7 * z if terrain.riser_m > 0 else 0.0)
    spine = (at["chest"] - at["pelvis"])[len(trajectory.watts) // 2 :, :2].mean(axis=0) @ [1, 1j]
    astray_rad = abs(np.angle(spine / np.exp(0.7j * goal_rad)))
    cost = -min(speed / TARGET_CLIMB_SPEED, 1.0) + 0.9 * max(astray_rad - 0.2, 0.0)

    def over_ground(region: str) -> Floats:
        return (at[region][:, 2] - terrain.height_m(at[region][:, 0])) / size

    # Positive is on its back, and 0 is on its side.
    cost += 3.0 * _mean_excess(trajectory.chest_front[:, 2] + trajectory.pelvis_front[:, 2], -1.2)
    cost += 4.0 * _mean_excess(-over_ground("head"), -0.2) + 3.0 * _mean_excess(over_ground("pelvis"), 0.45)
    along = at["chest"] - at["pelvis"]
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    for side in "lr":
        if f"hand_{side}" in at:
            ahead = ((at[f"hand_{side}"] - at["chest"]) * along).sum(axis=1) / size
            cost += 1.5 * _mean_excess(over_ground(f"hand_{side}"), 0.3) + 0.8 * _mean_excess(-ahead, -0.15)
        if f"foot_{side}" in at:
            cost += 2.0 * _mean_excess(over_ground(f"foot_{side}"), 0.3)
    # A lunge that lands on the face knocks it out in play, and one that lands on the chest hurts.
    head_n = trajectory.head_force_n / size**2.5
    cost += head_n.mean() / 400 + _mean_excess(head_n, HEAD_BEARS_N) * seconds / HEAD_BLOW_NS
    jolt = np.linalg.norm(np.diff(at["chest"], 2, axis=0), axis=1) / TIMESTEP_S**2
    return float(cost + 0.08 * _mean_excess(jolt, 15.0) + trajectory.watts.mean() / size**4 / 2500)
