"""Checks MuJoCo's part of a snapshot before any of it is restored."""

from collections.abc import Container
from typing import Any

import mujoco
import numpy as np

from lodur.common import checks
from lodur.common.envelope import refusing_damage
from lodur.core.state.ranges import HUGE, check_within
from lodur.host.containment import is_sound
from lodur.host.limbs import spare_count
from lodur.mujoco.level import Level
from lodur.mujoco.reserve import Reserve


def check_snapshot(
    state: dict[str, Any], used_slots: list[int], used_spares: list[int], reserve: Reserve, level: Level,
    room: Container[int],
) -> None:  # fmt: skip
    """`room` holds the numbers of slots that the stage can have."""
    with refusing_damage():
        slots = checks.whole_number("slots", state["slots"], 1, 2**31)
    if slots not in room:
        raise ValueError(f"This snapshot has room for {slots} puppets, and the stage has {reserve.slots}.")
    with refusing_damage():
        if max(used_slots, default=0) >= slots or max(used_spares, default=0) >= spare_count(slots):
            raise ValueError("it uses more puppets or loose limbs than it has room for")
        _check_table("a puppet's pose at its spawn", state["homes"], len(used_slots), reserve.homes.shape[1])
        _check_table("an attachment's pose", state["attachments"], len(reserve.attachments.describe()), 7)
        supported = [checks.whole_number("is_supported", each, 0, 1) for each in state["is_supported"]]
        if len(supported) != slots + spare_count(slots):
            raise ValueError("it does not say which bodies are supported")
        for flag in ("is_sweeping", "is_frame_long"):
            checks.whole_number(flag, state[flag], 0, 1)
        model = reserve.model if slots == reserve.slots else level.compile(slots)
        _check_physics(np.frombuffer(state["physics"]), model, level.alone)
        _check_sleepers(state["asleep"], model.ntree)


def _check_table(what: str, table: list[list[float]], rows: int, columns: int) -> None:
    lengths = [len([checks.number(what, number) for number in row]) for row in table]
    if type(table) is not list or lengths != [columns] * rows:
        raise ValueError(f"{what} is missing")


def _check_physics(state: np.ndarray, model: mujoco.MjModel, level: mujoco.MjModel) -> None:
    if len(state) != mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_INTEGRATION):
        raise ValueError("its physics is of another size")
    games_own = model.nuserdata + model.npluginstate + model.nplastic  # these come last, and may hold anything
    check_within("a number of the physics", state[: len(state) - games_own], -HUGE, HUGE)
    check_within("a position or a speed", state[: 1 + model.nq + model.nv], -mujoco.mjMAXVAL, mujoco.mjMAXVAL)
    positions, speeds = np.split(state[1 : 1 + model.nq + model.nv].copy(), [model.nq])
    if not is_sound(positions[level.nq :], speeds[level.nv :]):
        raise ValueError("a puppet in it has blown up")


def _check_sleepers(asleep: list[int], trees: int) -> None:
    following = [checks.whole_number("asleep", each, -1 - mujoco.mjMINAWAKE, trees - 1) for each in asleep]
    sleepers = [tree for tree, each in enumerate(following) if each >= 0]
    if len(following) != trees or sorted(following[tree] for tree in sleepers) != sleepers:
        raise ValueError("its sleeping bodies do not form rings")
