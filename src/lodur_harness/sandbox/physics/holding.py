"""Objects in puppets' hands. The stage knows an object by the name of its pooled body."""

import lodur
from lodur.content.behaviours import Fits
from lodur_harness.sandbox.physics.state import SandboxObject
from lodur_harness.sandbox.physics.world import PhysicsWorld

HANDS_BY_PREFERENCE = ("hand_r", "hand_l")


def held_objects(physics: PhysicsWorld, puppet: lodur.Character) -> dict[str, SandboxObject]:
    """By hand."""
    if not (holding := puppet.holding):
        return {}
    by_thing = {physics.thing(each): each for each in physics.state.objects.values()}
    return {hand: by_thing[thing] for hand, thing in holding.items() if thing in by_thing}


def free_hand(puppet: lodur.Character, preferred: str | None = None) -> str:
    """An empty hand if it has one, and else one whose load it will drop."""
    hands = [hand for hand in HANDS_BY_PREFERENCE if f"arm{hand[-2:]}" not in puppet.lost_limbs]
    if not hands:
        raise ValueError(f"{puppet.name} has no hand.")
    return min(hands, key=lambda hand: (hand != preferred, hand in puppet.holding))


def give(physics: PhysicsWorld, puppet: lodur.Character, hand: str, obj: SandboxObject) -> None:
    if not obj.does(Fits):
        raise ValueError(f"{obj.name} does not fit a hand.")
    physics.stage.attach(puppet, hand, physics.thing(obj))
