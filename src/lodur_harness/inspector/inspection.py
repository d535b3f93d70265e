"""Builds the inspector's messages about one character."""

import lodur
import lodur.debug
from lodur.body import Rig
from lodur_harness.inspector.history import VITALS
from lodur_harness.inspector.layers import layers, summary, words_for
from lodur_harness.inspector.stimuli import stimulus_infos
from lodur_harness.server.protocol.inspector import (
    EventInfo,
    Inspection,
    ObjectiveInfo,
    OrganState,
    ParameterInfo,
    RegionState,
    Tuning,
    VariableState,
    VitalInfo,
    Vocabulary,
)
from lodur_harness.trace.captions import declared

NUMBERS = [name for name, reading in declared().readings.items() if reading.kind == "number"]
_MUSCLES = {region: [joint.muscle for joint in Rig().joints if joint.region == region] for region in lodur.REGIONS}
_MUSCLES["pelvis"] = _MUSCLES["abdomen"]  # the pelvis has no joint of its own


def vocabulary() -> Vocabulary:
    resolve = ParameterInfo("resolve", "drive", "Strength of will", 0.0, 1.0, [])
    parameters = [
        ParameterInfo(each.name, layer, each.meaning, each.low, each.high, list(each.labels))
        for layer, in_layer in lodur.Species.parameters().items()
        for each in in_layer
    ]
    tables = declared()
    return Vocabulary(
        regions=list(lodur.REGIONS),
        limbs=list(lodur.LIMBS),
        stimuli=list(tables.named_stimuli),
        parameters=[resolve, *parameters],
        stimulus_kinds=stimulus_infos(),
        objectives=[
            ObjectiveInfo(name, each.label, "point" in each.fields, list(each.regions))
            for name, each in tables.objectives.items()
            if not (each.is_steering or each.name_field)
        ],
        events=[
            EventInfo(name, each.layer, each.importance, each.minor, each.outcome)
            for name, each in tables.events.items()
        ],
        vitals=[VitalInfo(name, tables.readings[name].unit) for name in VITALS],
    )


def tuning(character: lodur.Character, born_as: lodur.Species, born_resolve: float) -> Tuning:
    now = {"resolve": character.resolve, **character.species.values}
    before = {"resolve": born_resolve, **born_as.values}
    values, usual = (
        {name: list(value) if isinstance(value, tuple) else [value] for name, value in each.items()}
        for each in (now, before)
    )
    return Tuning(character.name, values, [name for name in now if now[name] != before[name]], usual)


def inspect(crowd: lodur.Crowd, character: lodur.Character, sort: str) -> Inspection:
    why = character.why()
    variables = lodur.debug.variables(character)
    return Inspection(
        who=character.name,
        sort=sort,
        summary=summary(character, why),
        alive=character.alive,
        conscious=character.conscious,
        airway_blocked=character.airway_blocked,
        behaviour=why.behaviour,
        objective=words_for(character.objective),
        pull=character.pull,
        vitals={name: getattr(character, name) for name in NUMBERS},
        regions=_regions(character, crowd.missing[character.slot].tolist(), variables),
        organs=[
            OrganState(name, each.oxygen, each.glucose, each.activity)
            for name, each in character.organs._asdict().items()
        ],
        stomach_track=list(character.organs.stomach.track),
        heart_drivers=character.heart_drivers,
        layers=layers(character, why, variables["effort"].value),
        scores=why.scores,
        weights=why.weights,
        gains=why.gains,
        variables=[VariableState(name, *each[:3]) for name, each in variables.items() if each.settable],
    )


def _regions(
    character: lodur.Character, missing: list[int], variables: dict[str, lodur.debug.Variable]
) -> list[RegionState]:
    pain = character.pain_by_region
    celsius = character.skin_celsius
    wounds = character.wounds
    states = []
    for region, is_missing in zip(lodur.REGIONS, missing, strict=True):
        strength = min(variables[f"{muscle}.available"].value for muscle in _MUSCLES[region])
        wound = wounds.get(region)
        harm = (wound.bruise, wound.cut, wound.burn, wound.stump, wound.ml_per_s) if wound else (0.0,) * 5
        states.append(RegionState(region, bool(is_missing), pain[region], celsius[region], strength, *harm))
    return states
