"""All that must hold of a stage's snapshot before any of it is restored. The crowd checks its own part."""

from collections.abc import Container
from typing import Any

import mujoco
import numpy as np

from lodur.api.snapshot import label_count
from lodur.body.tracking.record import TRACKED
from lodur.common import checks
from lodur.common.envelope import refusing_damage
from lodur.core.state.ranges import HUGE, check_within
from lodur.host.blow_ups import FASTEST_PUPPET
from lodur.host.limbs import spare_count
from lodur.host.sensing.views import GEOM
from lodur.host.settings import COLLAPSE_S
from lodur.host.snapshot_checks import check_clock, check_geoms, check_lost_limb, check_puppet
from lodur.mujoco.cast import Cast
from lodur.mujoco.level import Level
from lodur.mujoco.sensing.landings import LANDING


def check_snapshot(
    facts: dict[str, Any], crowd: bytes, physics: bytes, geoms: bytes, landings: bytes, cast: Cast, level: Level,
    room: Container[int],
) -> int:  # fmt: skip
    """Returns how many slots it has, which must be in `room`."""
    labels = label_count(crowd)
    with refusing_damage():
        slots = len(facts["cast"]["puppets"])
    if slots not in room:
        raise ValueError(f"This snapshot has room for {slots} puppets, and the stage has {cast.slots}.")
    with refusing_damage():
        _check_cast(**facts["cast"], equalities=len(cast.attachments.describe()))
        if len(
            [checks.whole_number("is_supported", each, 0, 1) for each in facts["is_supported"]]
        ) != slots + spare_count(slots):
            raise ValueError("it does not say which bodies are supported")
        if len([checks.number("limp_s", each, 0, COLLAPSE_S) for each in facts["limp_s"]]) != slots:
            raise ValueError("it does not say for how long each puppet has been limp")
        model = cast.model if slots == cast.slots else level.compile(slots)
        check_clock(facts, model.opt.timestep)
        _check_physics(np.frombuffer(physics), model)
        _check_sleepers(facts["asleep"], model.ntree)
        check_geoms(np.frombuffer(geoms, GEOM), model.ngeom, labels, slots, mujoco.mjMAXVAL)
        _check_landings(np.frombuffer(landings, LANDING), slots, model.ngeom)
        checks.whole_number("is_sweeping", facts["is_sweeping"], 0, 1)
    return slots


def _check_cast(
    puppets: list[Any], homes: list[Any], spares: list[Any], attachments: list[Any], equalities: int
) -> None:
    if [len([checks.number("An attachment's pose", number) for number in each]) for each in attachments] != [
        7
    ] * equalities:
        raise ValueError("it does not give the pose of each attachment")
    if type(puppets) is not list or type(spares) is not list:
        raise TypeError
    for serial, height, weight, missing in (each for each in puppets if each is not None):
        check_puppet(serial, height, weight, missing)
    for puppet, home in zip(puppets, homes, strict=True):
        if (puppet is None) != (home is None) or (home is not None and len(home) != TRACKED["pose"].shape[0]):
            raise ValueError("it does not say where each puppet was spawned")
        for number in home or ():
            checks.number("A spawned pose", number)
    for spare, owner, height, weight, limb in spares:
        checks.whole_number("A loose limb's slot", spare, 0, spare_count(len(puppets)) - 1)
        check_lost_limb(owner, height, weight, limb)


def _check_landings(landings: np.ndarray, slots: int, geoms: int) -> None:
    if len(landings) != slots:
        raise ValueError("it follows the landings of another number of puppets")
    for name in LANDING.names or ():
        check_within(f"a landing's {name}", landings[name], -checks.LARGEST, checks.LARGEST)
    check_within("the latest reading of a landing", landings["latest"], 0, 1)
    check_within("the geom of a landing", landings["geom"], 0, geoms - 1)
    check_within("the normal of a landing", landings["normal_world"], -1.001, 1.001)
    check_within("the speed of a landing", landings["approach"], 0, FASTEST_PUPPET * 2)


def _check_physics(state: np.ndarray, model: mujoco.MjModel) -> None:
    if len(state) != mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_INTEGRATION):
        raise ValueError("its physics is of another size")
    games_own = model.nuserdata + model.npluginstate + model.nplastic  # these come last, and may hold anything
    check_within("a number of the physics", state[: len(state) - games_own], -HUGE, HUGE)
    check_within("a position or a speed", state[: 1 + model.nq + model.nv], -mujoco.mjMAXVAL, mujoco.mjMAXVAL)


def _check_sleepers(asleep: list[int], trees: int) -> None:
    following = [checks.whole_number("asleep", each, -1 - mujoco.mjMINAWAKE, trees - 1) for each in asleep]
    sleepers = [tree for tree, each in enumerate(following) if each >= 0]
    if len(following) != trees or sorted(following[tree] for tree in sleepers) != sleepers:
        raise ValueError("its sleeping bodies do not form rings")
