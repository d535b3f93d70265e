"""Writes the page's types from the protocol: `python -m lodur_harness.server.typescript [FILE]`."""

import json
import sys
from pathlib import Path
from typing import Any

from msgspec import inspect

from lodur_harness.server import protocol

DEFAULT_FILE = Path(__file__).resolve().parents[3] / "web" / "src" / "protocol.gen.ts"
_PLAIN: dict[type, str] = {
    inspect.NoneType: "null",
    inspect.BoolType: "boolean",
    inspect.IntType: "number",
    inspect.FloatType: "number",
    inspect.StrType: "string",
    inspect.BytesType: "string",  # base64
}


def declarations(commands: Any, messages: Any) -> str:
    """Returns an interface for each Struct that the two unions reach, and the unions as `Command` and `Message`."""
    command, message = inspect.multi_type_info([commands, messages])
    sent: dict[str, inspect.StructType] = {}
    received: dict[str, inspect.StructType] = {}
    unions = [
        f"export type Command = {_ts_type(command, sent)};",
        f"export type Message = {_ts_type(message, received)};",
    ]
    if clash := [name for name in sent.keys() & received.keys() if sent[name].cls is not received[name].cls]:
        raise TypeError(f"Two Structs are named {clash[0]}.")
    # The page may leave a default out of a command, but finds every field in a message.
    interfaces = [_interface(struct, name in received) for name, struct in sorted((sent | received).items())]
    return "\n\n".join(["// Generated from lodur_harness.server.protocol. Do not edit.", *interfaces, *unions]) + "\n"


def _interface(struct: inspect.StructType, is_received: bool) -> str:
    is_whole = is_received and not struct.cls.__struct_config__.omit_defaults
    lines = [f"  {struct.tag_field}: {json.dumps(struct.tag)};"] if struct.tag_field else []
    for field in struct.fields:
        lines.append(f"  {field.encode_name}{'' if field.required or is_whole else '?'}: {_ts_type(field.type, {})};")
    about = " ".join((struct.cls.__doc__ or "").split()).replace("*/", "* /")
    return "\n".join(
        [*([f"/** {about} */"] if about else []), f"export interface {struct.cls.__name__} {{", *lines, "}"]
    )


def _ts_type(kind: inspect.Type, structs: dict[str, inspect.StructType]) -> str:
    """Returns a type in TypeScript, and adds the Structs that it reaches to `structs`."""
    match kind:
        case inspect.Metadata():
            return _ts_type(kind.type, structs)
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case inspect.UnionType():
            return " | ".join(dict.fromkeys(_ts_type(each, structs) for each in kind.types))
        case inspect.ListType() | inspect.VarTupleType():
            item = _ts_type(kind.item_type, structs)
            return f"({item})[]" if " | " in item else f"{item}[]"
        case inspect.TupleType():
            return f"[{', '.join(_ts_type(each, structs) for each in kind.item_types)}]"
        case inspect.DictType():
            return f"Record<string, {_ts_type(kind.value_type, structs)}>"
        case inspect.StructType() if not kind.array_like:
            name = kind.cls.__name__
            if name not in structs:
                structs[name] = kind
                for field in kind.fields:
                    _ts_type(field.type, structs)
            if structs[name].cls is not kind.cls:
                raise TypeError(f"Two Structs are named {name}.")
            return name
    if type(kind) not in _PLAIN:
        raise TypeError(f"The protocol cannot carry {kind}.")
    return _PLAIN[type(kind)]


if __name__ == "__main__":
    file = Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_FILE
    file.write_text(declarations(protocol.Command, protocol.Message), encoding="utf-8")
