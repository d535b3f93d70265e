"""Applies the inspector's commands to a character: stimuli, treatments, variables and tuning."""

from typing import Any

import lodur
import lodur.debug
from lodur.content.behaviours import Treatment
from lodur.content.values import known
from lodur_harness.inspector.stimuli import inject
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune

FULL_TRANSFUSION_ML = 2000.0
_BONES = {"arm": ("upper_arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
LIMB_REGIONS = {limb: tuple(bone + limb[-2:] for bone in _BONES[limb[:-2]]) for limb in lodur.LIMBS}


def limb_of(region: str) -> str | None:
    return next((limb for limb, regions in LIMB_REGIONS.items() if region in regions), None)


def apply(crowd: lodur.Crowd, command: Inject | SetVariable | Treat | Tune) -> str:
    """Applies a command, and returns its label for the undo button."""
    character = crowd[command.who]
    match command:
        case Inject():
            inject(character, command)
            return f"Stimulate {character.name}"
        case SetVariable():
            lodur.debug.set_variable(character, command.variable, command.value)
            return f"Set {character.name}'s {command.variable}"
        case Treat():
            treat(character, command.treatment, command.amount, command.region)
            return f"Treat {character.name}"
    value: Any = command.value if command.label is None else {command.label: command.value}
    if command.parameter == "resolve":
        character.tune(resolve=value)
    else:
        character.tune(character.species.derive(character.species.name, **{command.parameter: value}))
    return f"Tune {character.name}'s {command.parameter.replace('_', ' ')}"


def treat(
    character: lodur.Character, treatment: Treatment, amount: float, region: str | None, must_help: bool = False
) -> str:
    """Applies a treatment and returns its caption. Raises `ValueError` if it would have no effect."""
    known("region", [region] if region else [], lodur.REGIONS)
    if treatment == "heal":
        character.heal()
        return "is made whole"
    if character.frozen or not character.alive:
        raise ValueError(
            f"{character.name} is {'frozen' if character.alive else 'dead'}, and only healing has any effect."
        )
    if treatment == "tourniquet":
        chosen = limb_of(region or "")
        bleeding = _bleeding_limbs(character)
        limbs = [chosen] if chosen and (chosen in bleeding or not must_help) else bleeding
        if not limbs:
            raise ValueError(f"{character.name} has no bleeding limb to tie off.")
        for limb in limbs:
            character.tourniquet(limb)
        return "is given a tourniquet"
    if treatment == "food":
        character.feed(amount)
        return "eats"
    if treatment == "blood":
        character.transfuse(amount * FULL_TRANSFUSION_ML)
        return "is given blood"
    if treatment == "painkiller":
        character.painkiller(amount)
        return "is given a painkiller"
    character.adrenaline_shot(amount)
    return "is given adrenaline"


def _bleeding_limbs(character: lodur.Character) -> list[str]:
    wounded = {limb_of(region) for region, wound in character.wounds.items() if wound.ml_per_s > 0}
    return [
        limb for limb in lodur.LIMBS if limb in (*wounded, *character.lost_limbs) and limb not in character.tourniquets
    ]
