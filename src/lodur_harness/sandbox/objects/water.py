"""Water: it puts out fires and fuses, cools what is hot, and stays for a while."""

import lodur
from lodur.content.behaviours import Douses, Explodes
from lodur_harness.sandbox.objects.queries import doing, is_wet, puppets_near, things_near
from lodur_harness.sandbox.physics.state import Thing
from lodur_harness.sandbox.physics.world import Arena

DRYING_S = 8.0
WATER_CELSIUS = 15.0
HOT_SKIN_CELSIUS = 40.0
RINSE_S = 0.3


def act(arena: Arena) -> None:
    for thing, douses in doing(arena, Douses):
        if thing.on and not douses.bursts:
            _wet(arena, thing, douses.reach)


def burst(arena: Arena, thing: Thing) -> None:
    """If it is the sort of thing that does."""
    if (douses := thing.does(Douses)) and douses.bursts:
        arena.show("splash", arena.centre(thing), douses.reach)
        arena.note(thing.name, "burst", "bursts")
        _wet(arena, thing, douses.reach)
        arena.remove_thing(thing)


def _wet(arena: Arena, source: Thing, reach: float) -> None:
    centre = arena.centre(source)
    for thing in things_near(arena, centre, reach):
        has_lit_fuse = thing.on and thing.does(Explodes) is not None
        is_hot = (thing.celsius[0] or 0.0) > 100 and not is_wet(arena, thing)
        if thing.fire or has_lit_fuse or is_hot:
            arena.show("steam", arena.centre(thing), arena.radius(thing))
            arena.note(thing.name, "doused", "is put out" if thing.fire or has_lit_fuse else "is cooled")
        if has_lit_fuse:
            thing.on = False
        thing.fire, thing.wet_until = 0.0, arena.time + DRYING_S
    for puppet in puppets_near(arena, centre, reach):
        arena.state.wet_until[puppet.name] = arena.time + DRYING_S
        for region, celsius in puppet.skin_celsius.items():
            if celsius > HOT_SKIN_CELSIUS:
                puppet.feel(lodur.Heat(region, WATER_CELSIUS, source=source.name), RINSE_S)
