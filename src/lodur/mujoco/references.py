"""A level's references to puppets, which do not exist until the stage compiles them in.

`MjSpec.copy` drops, without a word, every element whose references do not resolve. So those that may name a puppet
are taken out as plain values and put back beside the puppets, and the loss of any other is an error.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import mujoco

PREFIX = "lodur/"

# By the spec's list: what one is called, and its attributes that name other elements.
_MAY_NAME_PUPPETS = {
    "equalities": ("equality", ("name1", "name2")),
    "excludes": ("exclude", ("bodyname1", "bodyname2")),
    "pairs": ("pair", ("geomname1", "geomname2")),
    "sensors": ("sensor", ("objname", "refname")),
    "skins": ("skin", ("bodyname",)),
}
_MAY_NOT = ("actuators", "tendons", "tuples", "flexes")
_NAMEABLE = ("bodies", "geoms", "joints", "sites", "tendons", "actuators", "cameras", "flexes", "meshes")
_NOT_VALUES = ("classname", "plugin", "info")


class References:
    """What `copy`, a copy of `spec`, has lost."""

    def __init__(self, spec: mujoco.MjSpec, copy: mujoco.MjSpec) -> None:
        for kind in _MAY_NOT:
            if lost := Counter(_names(spec, kind)) - Counter(_names(copy, kind)):
                which = f"{name!r}" if (name := next(iter(lost))) else "with no name"
                raise ValueError(f"One of the level's {kind}, {which}, refers to something that the level lacks.")
        # A whole list is kept, so that its elements can go back in their order and keep their ids.
        self._elements = {
            kind: [_values_of(each) for each in getattr(spec, kind)]
            for kind in _MAY_NAME_PUPPETS
            if len(getattr(spec, kind)) != len(getattr(copy, kind))
        }
        self._level_names = {name for kind in _NAMEABLE if self._elements for name in _names(spec, kind)}

    def __bool__(self) -> bool:
        return bool(self._elements)

    def check(self, puppets_names: set[str], slots: int) -> None:
        """Raises if one names what neither the level nor these puppets have."""
        for kind, name in self._targets():
            if name.startswith(PREFIX) and name not in puppets_names:
                raise ValueError(
                    f"One of the level's {kind} names {name!r}, which no reserved puppet has. Their bodies are named "
                    f"from '{PREFIX}0/head' to '{PREFIX}{slots - 1}/foot_r', and `capacity` reserves more."
                )

    def to_puppets(self) -> list[tuple[str, str]]:
        """Each reference to a puppet's part, as the kind of element that makes it and the part's name."""
        return [(kind, name) for kind, name in self._targets() if name.startswith(PREFIX)]

    def check_without_puppets(self) -> None:
        for kind, name in self._targets():
            if not name.startswith(PREFIX) and name not in self._level_names:
                raise ValueError(f"One of the level's {kind} names {name!r}, and the level has nothing of that name.")

    def restore(self, spec: mujoco.MjSpec) -> None:
        """Into a copy that now has its puppets."""
        for kind, elements in self._elements.items():
            for survivor in list(getattr(spec, kind)):
                spec.delete(survivor)
            for values in elements:
                element = getattr(spec, f"add_{_MAY_NAME_PUPPETS[kind][0]}")()
                for name, value in values.items():
                    setattr(element, name, value)

    def _targets(self) -> Iterator[tuple[str, str]]:
        for kind, elements in self._elements.items():
            for named in (values[attribute] for values in elements for attribute in _MAY_NAME_PUPPETS[kind][1]):
                yield from ((kind, name) for name in ([named] if isinstance(named, str) else named) if name)


def _names(spec: mujoco.MjSpec, kind: str) -> list[str]:
    return [each.name for each in getattr(spec, kind)]


def _values_of(element: Any) -> dict[str, Any]:
    if getattr(element, "plugin", None) and element.plugin.active:
        raise ValueError(f"The plugin sensor {element.name!r} cannot be in a level whose sensors name a puppet.")
    fields = (name for name, field in vars(type(element)).items() if isinstance(field, property) and field.fset)
    return {name: _plain(getattr(element, name)) for name in fields if name not in _NOT_VALUES}


def _plain(value: Any) -> Any:
    """MuJoCo's arrays and vectors are views of the game's spec, which may change or go."""
    is_sequence = hasattr(value, "__len__") and not isinstance(value, str)
    return [_plain(each) for each in value] if is_sequence else value
