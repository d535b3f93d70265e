"""Doing things to a character directly: stimuli, remedies and tuning."""

import lodur
import lodur.debug
from lodur.content.behaviours import Treatment
from lodur.content.values import known
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune

STIMULI = ("gunshot", "explosion", "scream", "electric_shock", "cut", "shot")
FULL_TRANSFUSION_ML = 2000.0
NEAR_M = 1.0
HEAT_S = 1.0
SOURCE = "the player"
_BONES = {"arm": ("upper_arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
LIMB_REGIONS = {limb: tuple(bone + limb[-2:] for bone in _BONES[limb[:-2]]) for limb in lodur.LIMBS}


def limb_of(region: str) -> str | None:
    return next((limb for limb, regions in LIMB_REGIONS.items() if region in regions), None)


def obey(crowd: lodur.Crowd, command: Inject | SetVariable | Treat | Tune) -> str:
    """Returns what was done, in words."""
    who = crowd[command.who]
    match command:
        case Inject():
            who.feel(_stimulus(command), command.seconds or (HEAT_S if command.stimulus == "heat" else None))
            return f"Stimulate {who.name}"
        case SetVariable():
            lodur.debug.set_variable(who, command.variable, command.value)
            return f"Set {who.name}'s {command.variable}"
        case Treat():
            treat(who, command.treatment, command.amount, command.region)
            return f"Treat {who.name}"
    if command.parameter == "resolve":
        who.tune(resolve=command.value)
    else:
        value = command.value if command.label is None else {command.label: command.value}
        who.tune(who.species.derive(who.species.name, **{command.parameter: value}))
    return f"Tune {who.name}'s {command.parameter}"


def treat(
    who: lodur.Character, treatment: Treatment, amount: float, region: str | None, must_help: bool = False
) -> str:
    """Returns the words for a caption. What would be wasted on this character is a `ValueError`."""
    known("region", [region] if region else [], lodur.REGIONS)
    if treatment == "heal":
        who.heal()
        return "is made whole"
    if who.frozen or not who.alive:
        raise ValueError(f"{who.name} is {'frozen' if who.alive else 'dead'}, and only healing has any effect.")
    if treatment == "tourniquet":
        chosen, bleeding = limb_of(region or ""), _bleeding_limbs(who)
        limbs = [chosen] if chosen and (chosen in bleeding or not must_help) else bleeding
        if not limbs:
            raise ValueError(f"{who.name} has no bleeding limb to tie off.")
        for limb in limbs:
            who.tourniquet(limb)
        return "is given a tourniquet"
    if treatment == "food":
        who.feed(amount)
        return "eats"
    if treatment == "blood":
        who.transfuse(amount * FULL_TRANSFUSION_ML)
        return "is given blood"
    if treatment == "painkiller":
        who.painkiller(amount)
        return "is given a painkiller"
    who.adrenaline_shot(amount)
    return "is given adrenaline"


def _bleeding_limbs(who: lodur.Character) -> list[str]:
    wounded = {limb_of(region) for region, wound in who.wounds.items() if wound.ml_per_s > 0}
    return [limb for limb in lodur.LIMBS if limb in (*wounded, *who.lost_limbs) and limb not in who.tourniquets]


def _stimulus(command: Inject) -> lodur.Touch | lodur.Impact | lodur.Heat | lodur.Near | lodur.Named:
    region, amount, direction = command.region, command.amount, command.direction
    match command.stimulus:
        case "touch":
            return lodur.Touch(region, direction=direction, source=SOURCE)
        case "impact":
            return lodur.Impact(region, amount, direction=direction, source=SOURCE)
        case "heat":
            return lodur.Heat(region, amount, direction=direction, source=SOURCE)
        case "near":
            return lodur.Near(region, NEAR_M, amount, direction=direction, source=SOURCE)
    return lodur.Named(command.name, region=region, intensity=amount, direction=direction, source=SOURCE)
