"""Tracks loose limbs as they are severed and healed, and moves their links with them."""

import numpy as np

import lodur
from lodur_harness.sandbox.physics.world import PhysicsWorld

LIMB_BODIES = 3


def track_loose_limbs(physics: PhysicsWorld) -> None:
    """Finds each new loose limb's owner, as the puppet with the nearest stump, and moves its links to the limb."""
    state = physics.state
    xpos = physics.data.xpos
    loose = {min(limb.values()): limb for limb in physics.loose_limbs().values()}
    for top in _gone(list(state.limbs), list(loose)):
        physics.detach(range(top, top + LIMB_BODIES))
        del state.limbs[top]

    lost = {
        body: (character.name, region)
        for character in physics.crowd
        for region, body in zip(lodur.REGIONS, physics.bodies(character).tolist(), strict=True)
        if physics.crowd.missing[character.slot, lodur.REGIONS.index(region)]
    }
    for top, limb in loose.items():
        stumps = [body for body, (_, region) in lost.items() if limb.get(region) == top]
        if stumps and top not in state.limbs:
            owner, _ = lost[stumps[np.linalg.norm(xpos[stumps] - xpos[top], axis=1).argmin()]]
            state.limbs[top] = state.puppet_info[owner]
            _move_links(
                physics, {body: limb[part] for body, (name, part) in lost.items() if name == owner and part in limb}
            )
    physics.detach(lost)


def _gone(known: list[int], loose: list[int]) -> list[int]:
    """Returns the known limbs that no longer exist. Both lists are oldest first, so a reused spare is out of order."""
    in_order = iter(known)
    kept = {top for top in loose if top in known and top in in_order}
    return [top for top in known if top not in kept]


def _move_links(physics: PhysicsWorld, moved: dict[int, int]) -> None:
    for name, link in list(physics.state.links.items()):
        if link.start.body in moved or link.end.body in moved:
            physics.remove_link(name)
            start, end = (each._replace(body=moved.get(each.body, each.body)) for each in (link.start, link.end))
            physics.add_link(link.kind, start, end, link.length)
