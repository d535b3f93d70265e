"""Keeping up with limbs as they come off and are healed back on."""

import numpy as np

import lodur
from lodur_harness.sandbox.physics.world import Arena

LIMB_BODIES = 3


def follow_limbs(arena: Arena) -> None:
    """A new loose limb starts just where it was cut, which tells whose it was. What was tied to it stays so."""
    state, xpos = arena.state, arena.data.xpos
    loose = {min(limb.values()): limb for limb in arena.loose_limbs().values()}
    for top in _gone(list(state.limbs), list(loose)):
        arena.let_go_of(range(top, top + LIMB_BODIES))
        del state.limbs[top]

    lost = {
        body: (who.name, region)
        for who in arena.crowd
        for region, body in zip(lodur.REGIONS, arena.bodies(who).tolist(), strict=True)
        if arena.crowd.missing[who.slot, lodur.REGIONS.index(region)]
    }
    for top, limb in loose.items():
        stumps = [body for body, (_, region) in lost.items() if limb.get(region) == top]
        if stumps and top not in state.limbs:
            owner, _ = lost[stumps[np.linalg.norm(xpos[stumps] - xpos[top], axis=1).argmin()]]
            state.limbs[top] = state.roles[owner]
            _retie(arena, {body: limb[part] for body, (name, part) in lost.items() if name == owner and part in limb})
    arena.let_go_of(lost)


def _gone(known: list[int], loose: list[int]) -> list[int]:
    """Both are oldest first. When spares run out the oldest becomes a new limb, and so is found out of its order."""
    in_order = iter(known)
    kept = {top for top in loose if top in known and top in in_order}
    return [top for top in known if top not in kept]


def _retie(arena: Arena, moved: dict[int, int]) -> None:
    for name, tie in list(arena.state.ties.items()):
        if tie.start.body in moved or tie.end.body in moved:
            arena.untie(name)
            start, end = (each._replace(body=moved.get(each.body, each.body)) for each in (tie.start, tie.end))
            arena.tie(tie.kind, start, end, tie.length)
