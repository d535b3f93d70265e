"""Write lodur.h from the description of the API."""

import re
import textwrap
from collections.abc import Iterator

from lodur.native.api import CALLS, CONSTANTS, ENUMS, LAYOUT, RECORDS, VERSION, Argument, Call, Enum, Field, Record
from lodur.native.api.words import STATUSES

C_TYPES = {"i4": "int32_t", "flag": "int32_t", "i8": "int64_t", "f8": "double", "f4*": "float *", "size": "size_t"}
C_TYPES |= {"text": "const char *", "bytes": "void", "Crowd*": "LodurCrowd *"}

_OPENING = """\
/* Lodur: a nervous system for simulated characters. Written by `lodur export`: do not edit.
 *
 * Units are SI, angles are radians and temperatures are Celsius. The world is right-handed, with z up.
 * The library allocates nothing and has no global state. Call one crowd from one thread at a time. */
#ifndef LODUR_H
#define LODUR_H

#include <stddef.h>
#include <stdint.h>

#ifndef LODUR_API
#define LODUR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
"""
_CLOSING = """\
#ifdef __cplusplus
}
#endif
#endif
"""


def public_header() -> str:
    constants = {"version": VERSION, **CONSTANTS}
    parts = [
        _OPENING,
        f"#define LODUR_LAYOUT INT64_C({LAYOUT:#x})",
        *(f"#define LODUR_{name.upper()} {value}" for name, value in constants.items()),
        "\ntypedef struct LodurCrowd LodurCrowd;\n",
        *("\n".join(_enum(each)) for each in ENUMS.values()),
        *("\n".join(_record(each)) for each in RECORDS.values()),
        *map(_prototype, CALLS.values()),
        _CLOSING,
    ]
    return "\n".join(parts)


def constant_name(enum: Enum, word: str) -> str:
    return "_".join(filter(None, ["lodur", enum.prefix, re.sub("(?<=[a-z])(?=[A-Z])", "_", word)])).upper()


def _enum(enum: Enum) -> Iterator[str]:
    # The width of a C enumeration is the compiler's choice, so the type is a plain integer.
    yield f"{_comment(enum.doc)}\ntypedef int32_t Lodur{enum.name};\nenum {{"
    for word, value in enum.values.items():
        remark = f" /* {STATUSES[word]} */" if enum.name == "Status" else ""
        yield f"    {constant_name(enum, word)} = {value},{remark}"
    yield "};\n"


def _record(record: Record) -> Iterator[str]:
    yield f"{_comment(record.doc)}\ntypedef struct Lodur{record.name} {{"
    yield from map(_field, record.fields)
    yield f"}} Lodur{record.name};\n"


def _field(field: Field) -> str:
    lengths = "".join(f"[LODUR_{each.upper()}]" if isinstance(each, str) else f"[{each}]" for each in field.shape)
    line = f"    {_declared(_type(field.type), field.name)}{lengths};"
    if len(line) + len(field.doc) > 112:
        return f"{_comment(field.doc, '    ')}\n{line}"
    return f"{line} /* {field.doc} */" if field.doc else line


def _prototype(call: Call) -> str:
    result = f"const Lodur{call.result} *" if call.result in RECORDS else _type(call.result)
    arguments = ", ".join(map(_argument, call.arguments)) or "void"
    line = f"LODUR_API {_declared(result, f'lodur_{call.name}')}({arguments});"
    return "\n".join([_comment(call.doc), *textwrap.wrap(line, 120, subsequent_indent="    "), ""])


def _argument(argument: Argument) -> str:
    name = argument.name if argument.way == "value" else f"*{argument.name}"
    return "const " * (argument.way == "in") + _declared(_type(argument.type), name)


def _type(name: str) -> str:
    return C_TYPES.get(name, f"Lodur{name}")


def _declared(c_type: str, name: str) -> str:
    return c_type + name if c_type.endswith("*") else f"{c_type} {name}"


def _comment(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 117, initial_indent=f"{indent}/* ", subsequent_indent=f"{indent} * ") + " */"
