"""Detects looming: things that are about to hit."""

from math import cos, sqrt

from lodur.core.maths.frames import centre_world, direction_in_world
from lodur.core.maths.vectors import FORWARD, Vector, add_scaled, dot, length, load, store, subtract, unit
from lodur.core.model.anatomy import CHEST, HEAD
from lodur.core.model.causes import NEAR
from lodur.core.model.events import FELT
from lodur.core.perception.notice import notice_threat
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, LogRow, SpeciesRow
from lodur.jit import kernel

GRAVITY_WORLD = (0.0, 0.0, -9.81)


@kernel
def watch_mover(me: CharacterRow, params: SpeciesRow, at: Vector, velocity: Vector, radius: float, source: int) -> None:
    """Remember a moving thing if it is in sight and is the soonest to reach the head or chest."""
    velocity = subtract(velocity, load(me.ground_velocity_world))
    speed_squared = dot(velocity, velocity)
    if speed_squared < params.looming_speed**2:
        return
    for region in (HEAD, CHEST):
        offset = subtract(at, centre_world(me, region))
        soon_s = -dot(offset, velocity) / speed_squared
        if soon_s <= 0.0 or soon_s > params.looming_s or 0.0 < me.mover_s <= soon_s:
            continue
        # The eye cannot tell a thrown thing from a carried one, so either path alarms.
        straight = add_scaled(offset, velocity, soon_s)
        falling = add_scaled(straight, GRAVITY_WORLD, 0.5 * soon_s * soon_s)
        miss_m = sqrt(min(dot(straight, straight), dot(falling, falling))) - radius
        in_sight = dot(offset, direction_in_world(me, HEAD, FORWARD)) >= cos(params.sight_rad) * length(offset)
        is_bulky = radius * sqrt(speed_squared) >= params.looming_bulk
        alarm_m = params.looming_miss_m if is_bulky else params.looming_face_m if region == HEAD else -radius
        if miss_m < alarm_m and in_sight:
            me.mover_s, me.mover_region, me.mover_source = soon_s, region, source
            me.mover_m = length(offset) - radius
            store(me.mover_toward_world, unit(offset))


@kernel
def feel_looming(
    me: CharacterRow, params: SpeciesRow, log: LogRow, region: int, source: int, toward_world: Vector
) -> None:
    if me.looming_quiet_s == 0.0:
        log_event(log, FELT, region, NEAR, source)
    me.looming, me.looming_quiet_s = 1, params.touch_gap_s
    me.looming_region, me.looming_source = region, source
    store(me.looming_toward_world, toward_world)
    notice_threat(me, params.looming_threat, region, toward_world)
