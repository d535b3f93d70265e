"""The outputs that all senses share: surprise, threat, and the urge to pull a region away."""

from lodur.core.maths.vectors import Vector, store
from lodur.core.state.rows import CharacterRow
from lodur.jit import kernel


@kernel
def notice_threat(me: CharacterRow, threat: float, region: int, toward_world: Vector) -> None:
    if threat > me.threat:
        me.threat, me.threat_region = threat, region
        store(me.threat_toward_world, toward_world)


@kernel
def notice_surprise(me: CharacterRow, surprise: float, region: int, cause: int, source: int) -> None:
    if surprise > me.surprise:
        me.surprise, me.surprise_region = surprise, region
        me.surprise_cause, me.surprise_source = cause, source


@kernel
def notice_hurt(me: CharacterRow, region: int, urge: float, cause: int, source: int, toward_world: Vector) -> None:
    me.sensing_mask |= 1 << region
    me.nociception[region] = max(me.nociception[region], urge)
    if urge > me.urge[region]:
        me.urge[region], me.urge_cause[region], me.urge_source[region] = urge, cause, source
        store(me.urge_toward_world[region], toward_world)
        notice_threat(me, urge, region, toward_world)
