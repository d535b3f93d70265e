"""Water puts out fires and fuses, cools hot things, and leaves them wet for a while."""

import lodur
from lodur.content.behaviours import Douses, Explodes
from lodur_harness.sandbox.objects.queries import is_wet, objects_near, objects_with, puppets_near
from lodur_harness.sandbox.physics.state import SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld

DRYING_S = 8.0
WATER_CELSIUS = 15.0
HOT_SKIN_CELSIUS = 40.0
RINSE_S = 0.3


def act(physics: PhysicsWorld) -> None:
    for obj, douses in objects_with(physics, Douses):
        if obj.on and not douses.bursts:
            _wet(physics, obj, douses.reach)


def burst(physics: PhysicsWorld, obj: SandboxObject) -> None:
    """Bursts the object and wets its surroundings, if it is one that bursts."""
    if (douses := obj.does(Douses)) and douses.bursts:
        physics.add_effect("splash", physics.centre(obj), douses.reach)
        physics.log(obj.name, "burst", "bursts")
        _wet(physics, obj, douses.reach)
        physics.remove_object(obj)


def _wet(physics: PhysicsWorld, source: SandboxObject, reach: float) -> None:
    centre = physics.centre(source)
    for obj in objects_near(physics, centre, reach):
        has_lit_fuse = obj.on and obj.does(Explodes) is not None
        is_hot = (obj.celsius[0] or 0.0) > 100 and not is_wet(physics, obj)
        if obj.fire or has_lit_fuse or is_hot:
            physics.add_effect("steam", physics.centre(obj), physics.radius(obj))
            physics.log(obj.name, "doused", "is put out" if obj.fire or has_lit_fuse else "is cooled")
        if has_lit_fuse:
            obj.on = False
        obj.fire = 0.0
        obj.wet_until = physics.time + DRYING_S
    for puppet in puppets_near(physics, centre, reach):
        physics.state.wet_until[puppet.name] = physics.time + DRYING_S
        for region, celsius in puppet.skin_celsius.items():
            if celsius > HOT_SKIN_CELSIUS:
                puppet.feel(lodur.Heat(region, WATER_CELSIUS, source=source.name), RINSE_S)
