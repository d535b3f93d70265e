"""The game's scene: making one that suits a puppet, and checking one that it made itself."""

from lodur.common import checks
from lodur.core.maths.vectors import Vector
from lodur.host.settings import TIMESTEP_S
from lodur.physx.sapien_import import physx, sapien


def new_scene(gravity: Vector = (0.0, 0.0, -9.81)) -> sapien.Scene:
    """An empty scene on the CPU, with the solver and the time step that puppets need. It has no renderer."""
    config, before = physx.PhysxSceneConfig(), physx.get_scene_config()
    config.gravity, config.enable_tgs = checks.vector("gravity", gravity), False
    physx.set_scene_config(config)  # a scene takes its settings from this global
    try:
        scene = sapien.Scene([physx.PhysxCpuSystem()])
    finally:
        physx.set_scene_config(before)
    scene.timestep = TIMESTEP_S
    return scene


def checked_system(scene: sapien.Scene) -> physx.PhysxCpuSystem:
    if not isinstance(scene, sapien.pysapien.Scene):
        raise ValueError(f"A stage needs a sapien.Scene, not {type(scene).__name__}.")
    try:
        system = scene.physx_system
    except RuntimeError:
        system = None
    if not isinstance(system, physx.PhysxCpuSystem):
        raise ValueError("The scene has no PhysxCpuSystem, which a puppet needs.")
    return system
