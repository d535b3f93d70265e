"""Describes the Python names, the words and the commands that programs depend on, and finds what has been broken.

`python tests/promises/surface.py > FOLDER/surface.json`, with a release's `src` on the path, records that release.
"""

import ast
import dataclasses
import inspect
import json
import pkgutil
import re
import sys
import typing
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import PurePath
from tempfile import TemporaryDirectory

EXPORTING = [
    *(f"lodur{each}" for each in ("", ".body", ".content", ".debug", ".motion", ".motion.clip", ".mujoco", ".physx")),
    *(f"lodur_harness.{each}" for each in ("being.land", "being.sprites", "bench", "film", "sandbox", "scenarios")),
    *(f"lodur_harness.{each}" for each in ("scenarios.hosts", "soak", "sweep", "trace", "validation", "voice")),
]
DOCUMENTED = {
    "lodur.content.behaviours": "Heats Burns Douses Cuts Launches Explodes Shocks Sounds Treats Lures",
    "lodur.content.documents": "Anchor Camera Link Objective PlacedObject PlacedPuppet Pose",
    "lodur.content.mjcf": "level_from_mjcf",
    "lodur.content.values": "Part",
    "lodur.training.workers": "Workers WorkerLostError",
    "lodur_harness.cli": "main",
    "lodur_harness.cli.serving": "serve",
    "lodur_harness.server.protocol": "World Post",
}
OPERATORS = {f"__{each}__" for each in ("call", "contains", "enter", "exit", "getitem", "iter", "len")}
BY_IMPORTANCE = "lodur:EVENT_KINDS"  # so a new kind may come between two others
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


def public_names():
    names = [f"{module}:{name}" for module in EXPORTING for name in pkgutil.resolve_name(module).__all__]
    return names + [f"{module}:{name}" for module, listed in DOCUMENTED.items() for name in listed.split()]


def python_surface(names):
    """By name. What a member returns is described under the member's name and `>`, so its class may be renamed."""
    found = {}
    for name in names:
        try:
            found[name] = pkgutil.resolve_name(name)
        except (ImportError, AttributeError):
            continue
    described = {id(each) for each in found.values()}
    return {path: facts for name, each in found.items() for path, facts in _describe(name, each, described)}


def _describe(path, thing, described):
    if inspect.isclass(thing):
        facts = {"bases": [each.__name__ for each in thing.__mro__[1:] if each in (ValueError, RuntimeError, tuple)]}
        if getattr(thing, "_is_protocol", False):
            facts["to_implement"] = sorted(_members(thing))
        elif not issubclass(thing, Exception):
            facts["parameters"] = _parameters(thing)
        yield path, facts | _unpacking(thing)
        yield from _describe_members(f"{path}.", thing, described)
    elif inspect.isroutine(thing):
        yield path, {"parameters": _parameters(thing)}
        yield from _describe_result(path, thing, described)
    elif isinstance(thing, Mapping):
        yield path, {"choices": list(thing)}
    elif isinstance(thing, tuple) and all(isinstance(each, str) for each in thing):
        yield path, {"in_order" if path == BY_IMPORTANCE else "starts_with": list(thing)}
    else:
        yield path, {}


def _unpacking(kind):
    return {"unpacks_as": list(kind._fields)} if hasattr(kind, "_fields") else {}


def _describe_members(prefix, kind, described):
    is_frozen = issubclass(kind, tuple) or hasattr(kind, "__struct_fields__")
    is_frozen |= dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen
    for name in sorted(_members(kind)):
        member = inspect.getattr_static(kind, name, None)
        if isinstance(member, staticmethod | classmethod) or inspect.isfunction(member):
            parameters = _parameters(getattr(kind, name))[inspect.isfunction(member) :]
            yield prefix + name, {"parameters": parameters} | ({} if inspect.isfunction(member) else {"static": True})
            yield from _describe_result(prefix + name, getattr(kind, name), described)
        else:
            is_settable = member.fset is not None if isinstance(member, property) else member is None and not is_frozen
            yield prefix + name, {"attribute": True} | ({"settable": True} if is_settable else {})
            getter = member.func if isinstance(member, cached_property) else getattr(member, "fget", None)
            yield from _describe_result(prefix + name, getter or kind, described, "return" if getter else name)


def _describe_result(path, annotated, described, hint="return"):
    if path.startswith("lodur_harness"):
        return  # what the harness hands out is its own machinery
    try:
        hints = [typing.get_type_hints(annotated).get(hint)]
    except NameError:  # it names a type that is imported only for checking
        return
    while hints:
        hints += typing.get_args(each := hints.pop())
        if inspect.isclass(each) and _is_ours(each) and id(each) not in described:
            if facts := _unpacking(each):
                yield f"{path}>", facts
            yield from _describe_members(f"{path}>", each, described | {id(each)})


def _is_ours(kind):
    return kind.__module__.startswith("lodur")


@cache
def _members(kind):
    names = set()
    for each in filter(_is_ours, kind.__mro__):
        names |= {*vars(each), *inspect.get_annotations(each), *_assigned_to_self(each)}
    return {name for name in names if name in OPERATORS or not name.startswith("_")}


@cache
def _classes_in(module):
    nodes = ast.walk(ast.parse(inspect.getsource(sys.modules[module])))
    return {each.name: each for each in nodes if isinstance(each, ast.ClassDef)}


def _assigned_to_self(kind):
    nodes = ast.walk(_classes_in(kind.__module__).get(kind.__name__, ast.Pass()))
    stores = (each for each in nodes if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store))
    return {each.attr for each in stores if getattr(each.value, "id", None) == "self"}


def _parameters(function):
    """Each as its name, its kind, and its default or None."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else _shown(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def _shown(default):
    if isinstance(default, PurePath):
        return default.name if default.is_absolute() else default.as_posix()
    if type(default) is int:
        return repr(float(default))
    if inspect.isroutine(default):
        return "a function"
    if _is_ours(type(default)):  # which may gain fields, and whose own defaults are described
        return f"a {type(default).__name__}"
    if isinstance(default, tuple):
        return f"({', '.join(map(_shown, default))})"
    return re.sub(r" at 0x\w+", "", repr(default))


def word_surface():
    """The words that calls, `--set` and stored documents use."""
    import lodur
    import lodur.debug
    from lodur.api.crowd import READING_NAMES
    from lodur.content import ContentStore
    from lodur.core.model.stimuli import SHIPPED_MEANINGS
    from lodur_harness.scenarios import SCENARIOS

    found = {"Crowd.read": {"choices": list(READING_NAMES)}, "Named": {"choices": list(SHIPPED_MEANINGS)}}
    variables = lodur.debug.variables(lodur.Crowd(1).spawn("joe"))
    found["debug.variables"] = {"choices": list(variables)}
    found["debug.set_variable"] = {"choices": [name for name, each in variables.items() if each.settable]}
    for layer, parameters in lodur.Species.parameters().items():
        found[f"{layer} parameters"] = {"choices": [each.name for each in parameters]}
        for each in parameters:
            found[f"parameter {each.name}"] = {"range": [each.low, each.high], "numbers": len(each.labels) or 1}
    for name, scenario in SCENARIOS.items():
        for key, each in scenario.declared.items():
            allowed = {"choices": list(each.options)} if hasattr(each, "options") else {"range": [each.low, each.high]}
            found[f"scenario {name} --set {key}"] = allowed
    with TemporaryDirectory() as folder:
        store = ContentStore(folder)
        for kind in ("species", "puppet", "object", "level"):
            found[f"shipped {kind}"] = {"choices": store.names(kind)}
    return found


def command_surface():
    import typer

    from lodur_harness.cli import app

    return dict(_describe_command("lodur", typer.main.get_command(app)))


def _describe_command(path, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield path, {"required": sorted(_word_for(each, arguments) for each in command.params if each.required)}
    for each in command.params:
        facts = {"values": 0 if getattr(each, "is_flag", False) else each.nargs, "default": _shown(each.default)}
        facts |= {"repeats": True} if each.multiple else {}
        facts |= {"variable": each.envvar} if each.envvar else {}
        for word in [_word_for(each, arguments)] if each in arguments else [*each.opts, *each.secondary_opts]:
            yield f"{path} {word}", facts
    for name, inner in getattr(command, "commands", {}).items():
        yield from _describe_command(f"{path} {name}", inner)


def _word_for(parameter, arguments):
    return f"<{arguments.index(parameter) + 1}>" if parameter in arguments else parameter.opts[0]


def takes_the_same_calls(then, now):
    kept = {name: (place, kind, default) for place, (name, kind, default) in enumerate(now)}
    for place, (name, kind, default) in enumerate(then):
        if kind.startswith("VAR_"):
            if kind not in (each[1] for each in now):
                return False
            continue
        if kind == "POSITIONAL_ONLY" and place < len(now):
            name = now[place][0]
        if name not in kept:
            return False
        its_place, its_kind, its_default = kept.pop(name)
        if its_kind not in (kind, "POSITIONAL_OR_KEYWORD") or default not in (None, its_default):
            return False
        if kind in POSITIONAL and its_place != place:
            return False
    return all(default is not None or kind.startswith("VAR_") for _, kind, default in kept.values())


HOLDS = {
    "parameters": takes_the_same_calls,
    "bases": lambda then, now: set(then) <= set(now),
    "choices": lambda then, now: set(then) <= set(now),
    "required": lambda then, now: set(then) >= set(now),
    "starts_with": lambda then, now: now[: len(then)] == then,
    "in_order": lambda then, now: [each for each in now if each in then] == then,
    "range": lambda then, now: now[0] <= then[0] and then[1] <= now[1],
}


def broken(then, now, holds=HOLDS):
    """What a program that was written for `then` could trip over. Any fact with no rule in `holds` must be equal."""
    breaks = [f"{path} is gone" for path in then if path not in now]
    for path in (each for each in then if each in now):
        for fact, was in then[path].items():
            found = now[path].get(fact)
            if found is None or not (found == was or (fact in holds and holds[fact](was, found))):
                breaks.append(f"{path}: {fact} was {was}, and is {found}")
    return breaks


def as_json(parts):
    """A line for each name."""
    rows = {
        part: (f"{json.dumps(key)}: {json.dumps(facts)}" for key, facts in each.items()) for part, each in parts.items()
    }
    return "{\n" + ",\n".join(f'"{part}": {{\n' + ",\n".join(each) + "\n}" for part, each in rows.items()) + "\n}"


if __name__ == "__main__":
    print(as_json({"python": python_surface(public_names()), "words": word_surface(), "commands": command_surface()}))
