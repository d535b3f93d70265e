"""Hot things, and fire that spreads."""

from lodur.content.behaviours import Burns, Explodes, Heats
from lodur_harness.sandbox.objects.queries import doing, is_wet, is_within, ropes_near, things_near
from lodur_harness.sandbox.physics.state import Thing
from lodur_harness.sandbox.physics.world import Arena

LIGHTS_FROM_CELSIUS = 200.0
TOUCHING_M = 0.03
WET_CELSIUS = 35.0
FIRST_FLAME = 0.2
GROWTH_S = 1.2  # from the first flame to a blaze
SPREADS_FROM = 0.6


def act(arena: Arena, dt: float) -> None:
    scorched = _in_flames(arena) | _on_hot_things(arena)
    for thing in list(arena.state.things.values()):
        burns, heats = thing.does(Burns), thing.does(Heats)
        is_scorched = thing.name in scorched and not is_wet(arena, thing)
        thing.kindling_s = thing.kindling_s + dt if is_scorched else 0.0
        if is_scorched and thing.kindling_s >= (burns.catch_s if burns else 0.0):
            ignite(arena, thing)
        if burns and thing.fire:
            thing.fire = min(thing.fire + dt / GROWTH_S, 1.0)
            thing.burnt += dt / burns.seconds if burns.seconds else 0.0
        if thing.burnt >= 1:
            arena.show("ash", arena.centre(thing), arena.radius(thing))
            arena.note(thing.name, "burnt", "burns away", notable=False)
            arena.remove_thing(thing)
        elif burns or heats:
            flames = burns.celsius * thing.fire if burns and thing.fire else None
            arena.set_heat(thing, _celsius(arena, thing, heats) if heats else None, flames)


def ignite(arena: Arena, thing: Thing) -> None:
    """Light whatever about it can be lit."""
    if is_wet(arena, thing):
        return
    if thing.does(Burns) and not thing.fire:
        thing.fire = FIRST_FLAME
        arena.note(thing.name, "lit", "catches fire")
    if thing.does(Explodes):
        thing.on = True


def _celsius(arena: Arena, thing: Thing, heats: Heats) -> float | None:
    if not thing.on:
        return None
    return min(heats.celsius, WET_CELSIUS) if is_wet(arena, thing) else heats.celsius


def _in_flames(arena: Arena) -> set[str]:
    found: set[str] = set()
    for thing, burns in doing(arena, Burns):
        if thing.fire >= SPREADS_FROM:
            found |= _lightable(arena, thing, arena.props.solid_geoms(thing.prop), burns.reach)
            for rope in ropes_near(arena, arena.centre(thing), arena.radius(thing) + burns.reach / 2):
                arena.untie(rope)
                arena.note(rope, "burnt", "burns through")
    return found


def _on_hot_things(arena: Arena) -> set[str]:
    found: set[str] = set()
    for thing, heats in doing(arena, Heats):
        if (_celsius(arena, thing, heats) or 0.0) >= LIGHTS_FROM_CELSIUS:
            found |= _lightable(arena, thing, arena.props.active_geoms(thing.prop), TOUCHING_M)
    return found


def _lightable(arena: Arena, source: Thing, geoms: list[int], reach: float) -> set[str]:
    return {
        each.name
        for each in things_near(arena, arena.centre(source), arena.radius(source) + reach)
        if ((each.does(Burns) and not each.fire) or (each.does(Explodes) and not each.on))
        and each is not source
        and is_within(arena, geoms, each, reach)
    } | ({source.name} if source.fire and source.does(Explodes) else set())
