"""Reads FIELD=VALUE as a person types it. The field's type decides whether `True` is a switch or a name."""

import ast
import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import inspect

from lodur.content.documents import Document, LevelDocument
from lodur.content.values import composed

_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_SWITCHES = {"yes": True, "on": True, "1": True, "no": False, "off": False, "0": False}


def parse_assignment(assignment: str, document: Document) -> tuple[str, Any]:
    """The path and the value, for `edited`. What cannot be read stays text, and `edited` says what it expected."""
    path, equals, text = assignment.partition("=")
    path = path.strip()
    if not (path and equals):
        raise ValueError(f"A change is FIELD=VALUE, not {assignment!r}.")
    if isinstance(getattr(document, path, None), str):
        return path, text
    types = _types_at(type(document), path.split("."))
    if any(map(_is_text, types)):
        given = _as_text(text, types)
        if given and isinstance(document, LevelDocument) and path.startswith("links."):
            return path, _as_spelt_in(document, given)
        return path, given
    word = text.strip().lower()
    if word in _SWITCHES and any(isinstance(each, inspect.BoolType) for each in types):
        return path, _SWITCHES[word]
    try:
        value = _literal(text.strip())
    except ValueError as error:
        if word.startswith(("[", "{", "(")):
            raise ValueError(f'The value of {path} is not JSON: {error}. Put text in "quotes".') from None
        return path, text
    if "," in word and word[0] not in "[{(\"'" and any(isinstance(each, inspect.FloatType) for each in types):
        raise ValueError(f"{path} takes one number, with a point before its decimals, not {text!r}.")
    return path, value


def _types_at(kind: type[Document], path: list[str]) -> list[inspect.Type]:
    """Every type that the field may have. A behaviour's fields depend on its `does`, which may be changing too."""
    types: list[inspect.Type] = [inspect.type_info(kind)]
    for step in path:
        inner = [each for container in types for each in _inside(container, step)]
        types = [one for each in inner for one in (each.types if isinstance(each, inspect.UnionType) else [each])]
    return types


def _inside(container: inspect.Type, step: str) -> Iterator[inspect.Type]:
    match container:
        case inspect.StructType():
            yield from (field.type for field in container.fields if field.name == step)
        case inspect.DictType():
            yield container.value_type
        case inspect.CollectionType():
            yield container.item_type
        case inspect.TupleType():
            yield from container.item_types


def _is_text(field: inspect.Type) -> bool:
    if isinstance(field, inspect.LiteralType):
        return isinstance(field.values[0], str)
    return isinstance(field, inspect.StrType | inspect.BytesType)


def _as_text(text: str, types: Iterable[inspect.Type]) -> str | None:
    """The text as it is typed, unless it is a JSON string, or `null` where the field may be empty."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if isinstance(value, str) or (value is None and any(isinstance(each, inspect.NoneType) for each in types)):
            return value
    return text


def _as_spelt_in(level: LevelDocument, name: str) -> str:
    names = [each.name for each in level.objects] + [each.name for each in level.puppets]
    return name if name in names else next((each for each in names if composed(each) == composed(name)), name)


def _literal(text: str) -> Any:
    """Parses JSON, or the same as Python writes it: `.9`, `+1`, `True`, `(0, 0, 1)`, `'text'`."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text.replace("−", "-"))
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        message = str(error)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _Constants().visit(ast.parse(text, mode="eval"))
        return json.loads(json.dumps(ast.literal_eval(tree)))  # which refuses a set, whose order is by chance
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError(message) from None


class _Constants(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        word = node.id.lower()
        return ast.Constant(_CONSTANTS[word]) if word in _CONSTANTS else node
