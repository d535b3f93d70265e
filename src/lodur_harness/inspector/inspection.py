"""One character, read out for the inspector."""

import lodur
import lodur.debug
from lodur.body import Rig
from lodur_harness.inspector.commands import STIMULI
from lodur_harness.inspector.layers import layers, summary, words_for
from lodur_harness.server.protocol.inspector import (
    Inspection,
    OrganState,
    ParameterInfo,
    RegionState,
    Tuning,
    VariableState,
    Vocabulary,
)

VITALS = ("pain", "shock", "adrenaline", "strain", "blood", "fatigue", "heart_bpm", "breaths_per_minute", "bleeding")
_MUSCLES = {region: [joint.muscle for joint in Rig().joints if joint.region == region] for region in lodur.REGIONS}
_MUSCLES["pelvis"] = _MUSCLES["abdomen"]  # it has no joint of its own


def vocabulary() -> Vocabulary:
    resolve = ParameterInfo("resolve", "drive", "Strength of will", 0.0, 1.0, [])
    parameters = [
        ParameterInfo(each.name, layer, each.meaning, each.low, each.high, list(each.labels))
        for layer, declared in lodur.Species.parameters().items()
        for each in declared
    ]
    return Vocabulary(list(lodur.REGIONS), list(lodur.LIMBS), list(STIMULI), [resolve, *parameters])


def tuning(who: lodur.Character, born_as: lodur.Species, born_resolve: float) -> Tuning:
    now, before = {"resolve": who.resolve, **who.species.values}, {"resolve": born_resolve, **born_as.values}
    values = {name: list(value) if isinstance(value, tuple) else [value] for name, value in now.items()}
    return Tuning(who.name, values, [name for name in now if now[name] != before[name]])


def inspect(crowd: lodur.Crowd, who: lodur.Character, sort: str) -> Inspection:
    why, variables = who.why(), lodur.debug.variables(who)
    return Inspection(
        who=who.name,
        sort=sort,
        summary=summary(who, why),
        alive=who.alive,
        conscious=who.conscious,
        behaviour=why.behaviour,
        objective=words_for(who.objective),
        pull=who.pull,
        vitals={name: getattr(who, name) for name in VITALS},
        regions=_regions(who, crowd.missing[who.slot].tolist(), variables),
        organs=[
            OrganState(name, each.oxygen, each.glucose, each.activity) for name, each in who.organs._asdict().items()
        ],
        stomach_track=list(who.organs.stomach.track),
        heart_drivers=who.heart_drivers,
        layers=layers(who, why, variables["effort"].value),
        scores=why.scores,
        weights=why.weights,
        gains=why.gains,
        variables=[VariableState(name, *each[:3]) for name, each in variables.items() if each.settable],
    )


def _regions(who: lodur.Character, missing: list[int], variables: dict[str, lodur.debug.Variable]) -> list[RegionState]:
    pain, celsius, wounds, states = who.pain_by_region, who.skin_celsius, who.wounds, []
    for region, is_missing in zip(lodur.REGIONS, missing, strict=True):
        strength = min(variables[f"{muscle}.available"].value for muscle in _MUSCLES[region])
        wound = wounds.get(region)
        harm = (wound.bruise, wound.cut, wound.burn, wound.stump, wound.ml_per_s) if wound else (0.0,) * 5
        states.append(RegionState(region, bool(is_missing), pain[region], celsius[region], strength, *harm))
    return states
