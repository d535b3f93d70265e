"""What objects do to puppets and to each other. Each reads its numbers from `lodur.content.behaviours`."""

from lodur_harness.sandbox.objects import blast, contact, fire, guns, machines, water
from lodur_harness.sandbox.physics.state import Floats
from lodur_harness.sandbox.physics.world import PhysicsWorld

SLOW_STEP_S = 0.1  # the period of every behaviour but contact, which keeps them cheap


def act(physics: PhysicsWorld, cvel_before: Floats) -> None:
    """Runs the objects' behaviours after a physics frame. `cvel_before` gives the speeds from before any impact."""
    contact.act(physics, cvel_before)
    if physics.time < physics.state.next_slow_step - 1e-9:
        return
    physics.state.next_slow_step = physics.time + SLOW_STEP_S
    water.act(physics)
    fire.act(physics, SLOW_STEP_S)
    blast.act(physics)
    machines.act(physics)
    guns.act(physics)
