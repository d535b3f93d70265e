"""What Lodur costs, each figure beside a baseline that is measured in the same run."""

from collections.abc import Callable

from lodur_harness.bench import avatar, being, core, frames, hitches, kinematic, native, policy, sandbox
from lodur_harness.bench.figure import Figure

__all__ = ["PARTS", "Figure"]

PARTS: dict[str, Callable[[], list[Figure]]] = {
    "core": core.cost,
    "crowd": core.big_crowd,
    "native": native.beside_python,
    "memory": core.allocation,
    "start": core.second_start,
    "frame": frames.beside_physics,
    "integrator": frames.beside_implicit,
    "course": frames.on_the_course,
    "policy": policy.cost,
    "avatar": avatar.cost,
    "kinematic": kinematic.crowd,
    "corpses": frames.corpses,
    "severing": hitches.severing,
    "spawning": hitches.spawning,
    "building": hitches.building,
    "sandbox": sandbox.cost,
    "being": being.cost,
}
