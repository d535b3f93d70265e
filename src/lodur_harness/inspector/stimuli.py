"""Offers every declared stimulus to the inspector, with one number for the player to set, and injects it."""

from dataclasses import fields
from typing import Any

import lodur
import lodur.debug
from lodur.content.values import known
from lodur_harness.server.protocol.inspector import AmountInfo, Inject, StimulusInfo

SOURCE = "the player"
LASTING_S = 1.0  # for a stimulus that would otherwise last until it is cancelled
MAX_SLIDER = 100.0  # either side of zero, for a quantity that declares no typical range
KINDS = lodur.debug.declarations().stimuli


def stimulus_infos() -> list[StimulusInfo]:
    return [StimulusInfo(name, _takes_name(name), _amount_info(name)) for name in KINDS]


def inject(character: lodur.Character, command: Inject) -> None:
    known("stimulus", [command.stimulus], KINDS)
    kind = KINDS[command.stimulus]
    arguments: dict[str, Any] = {"region": command.region, "direction": command.direction, "source": SOURCE}
    arguments |= {name: _usual_value(command.stimulus, name) for name in kind.quantities}
    if adjustable := _adjustable_quantity(command.stimulus):
        arguments[adjustable] = command.amount
    if _takes_name(command.stimulus):
        arguments["name"] = command.name
    stimulus = kind.python_class(**{field.name: arguments[field.name] for field in fields(kind.python_class)})
    character.feel(stimulus, command.seconds or (LASTING_S if kind.lasts else None))


def _takes_name(kind: str) -> bool:
    return any(field.name == "name" for field in fields(KINDS[kind].python_class))


def _adjustable_quantity(kind: str) -> str | None:
    """Returns the quantity that `Inject.amount` sets: the first with a typical range, or else the first of all."""
    quantities = KINDS[kind].quantities
    return min(quantities, key=lambda name: quantities[name].typical is None, default=None)


def _usual_value(kind: str, name: str) -> float:
    quantity = KINDS[kind].quantities[name]
    return min(max(1.0, quantity.low), quantity.high) if quantity.default is None else quantity.default


def _amount_info(kind: str) -> AmountInfo | None:
    name = _adjustable_quantity(kind)
    if name is None:
        return None
    quantity = KINDS[kind].quantities[name]
    if quantity.typical:
        return AmountInfo(*quantity.typical)
    low, high = max(quantity.low, -MAX_SLIDER), min(quantity.high, MAX_SLIDER)
    return AmountInfo(name.replace("_", " ").capitalize(), low, high, _usual_value(kind, name))
