"""Hot things, and fire that spreads."""

from lodur.content.behaviours import Burns, Explodes, Heats
from lodur_harness.sandbox.objects.queries import is_wet, is_within, objects_near, objects_with, ropes_near
from lodur_harness.sandbox.physics.state import SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld

LIGHTS_FROM_CELSIUS = 200.0
TOUCHING_M = 0.03
WET_CELSIUS = 35.0
FIRST_FLAME = 0.2
GROWTH_S = 1.2  # from the first flame to a blaze
SPREADS_FROM = 0.6


def act(physics: PhysicsWorld, dt: float) -> None:
    scorched = _in_flames(physics) | _on_hot_objects(physics)
    for obj in list(physics.state.objects.values()):
        burns = obj.does(Burns)
        heats = obj.does(Heats)
        is_scorched = obj.name in scorched and not is_wet(physics, obj)
        obj.kindling_s = obj.kindling_s + dt if is_scorched else 0.0
        if is_scorched and obj.kindling_s >= (burns.catch_s if burns else 0.0):
            ignite(physics, obj)
        if burns and obj.fire:
            obj.fire = min(obj.fire + dt / GROWTH_S, 1.0)
            obj.burnt += dt / burns.seconds if burns.seconds else 0.0
        if obj.burnt >= 1:
            physics.add_effect("ash", physics.centre(obj), physics.radius(obj))
            physics.log(obj.name, "burnt", "burns away", notable=False)
            physics.remove_object(obj)
        elif burns or heats:
            flames = burns.celsius * obj.fire if burns and obj.fire else None
            physics.set_heat(obj, _celsius(physics, obj, heats) if heats else None, flames)


def ignite(physics: PhysicsWorld, obj: SandboxObject) -> None:
    """Sets an object on fire and lights its fuse, whichever it has, unless it is wet."""
    if is_wet(physics, obj):
        return
    if obj.does(Burns) and not obj.fire:
        obj.fire = FIRST_FLAME
        physics.log(obj.name, "lit", "catches fire")
    if obj.does(Explodes):
        obj.on = True


def _celsius(physics: PhysicsWorld, obj: SandboxObject, heats: Heats) -> float | None:
    if not obj.on:
        return None
    return min(heats.celsius, WET_CELSIUS) if is_wet(physics, obj) else heats.celsius


def _in_flames(physics: PhysicsWorld) -> set[str]:
    found: set[str] = set()
    for obj, burns in objects_with(physics, Burns):
        if obj.fire >= SPREADS_FROM:
            found |= _lightable(physics, obj, physics.props.solid_geoms(obj.prop), burns.reach)
            for rope in ropes_near(physics, physics.centre(obj), physics.radius(obj) + burns.reach / 2):
                physics.remove_link(rope)
                physics.log(rope, "burnt", "burns through")
    return found


def _on_hot_objects(physics: PhysicsWorld) -> set[str]:
    found: set[str] = set()
    for obj, heats in objects_with(physics, Heats):
        if (_celsius(physics, obj, heats) or 0.0) >= LIGHTS_FROM_CELSIUS:
            found |= _lightable(physics, obj, physics.props.active_geoms(obj.prop), TOUCHING_M)
    return found


def _lightable(physics: PhysicsWorld, source: SandboxObject, geoms: list[int], reach: float) -> set[str]:
    return {
        each.name
        for each in objects_near(physics, physics.centre(source), physics.radius(source) + reach)
        if ((each.does(Burns) and not each.fire) or (each.does(Explodes) and not each.on))
        and each is not source
        and is_within(physics, geoms, each, reach)
    } | ({source.name} if source.fire and source.does(Explodes) else set())
