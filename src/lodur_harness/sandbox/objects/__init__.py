"""What objects do to puppets and to each other. Each reads its numbers from `lodur.content.behaviours`."""

from lodur_harness.sandbox.objects import blast, contact, fire, machines, water
from lodur_harness.sandbox.physics.state import Floats
from lodur_harness.sandbox.physics.world import Arena

ROUND_S = 0.1  # all but contact can wait this long, which makes it cheap


def act(arena: Arena, cvel_before: Floats) -> None:
    """After a frame of physics. `cvel_before` tells how fast things met, which the meeting has since changed."""
    contact.act(arena, cvel_before)
    if arena.time < arena.state.next_round - 1e-9:
        return
    arena.state.next_round = arena.time + ROUND_S
    water.act(arena)
    fire.act(arena, ROUND_S)
    blast.act(arena)
    machines.act(arena)
