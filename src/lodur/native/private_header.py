"""Write kernels.h, by which the library's C sees the core's records and constants and calls its kernels."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types

from lodur.api.character import MOST_TOKENS
from lodur.api.readings import READINGS
from lodur.api.species import SHIPPED
from lodur.body.tracking.observation import LONGEST_LAYOUT
from lodur.body.tracking.record import TRACKED
from lodur.common import checks
from lodur.core.entries import commands, reports
from lodur.core.model import anatomy, build, clock
from lodur.core.model.causes import WORDS
from lodur.core.model.objectives import NUMBER_RANGES, OBJECTIVE_TABLE
from lodur.core.model.stimuli import HOTTEST_CELSIUS, STIMULUS_TABLE, ZERO_CELSIUS_K
from lodur.core.perception.fields import STIMULUS
from lodur.core.state import ranges
from lodur.core.state.event_log import EVENT, LOG
from lodur.core.state.records import CHARACTER, SPECIES
from lodur.host.kinematic.needs import STEADY_S
from lodur.host.kinematic.records import FIGURE
from lodur.host.sensing.records import SHAPE
from lodur.motion.avatars import mapper, tables
from lodur.motion.gltf.scene import MAX_BONES
from lodur.native.api.words import NAMED_ENUMS
from lodur.native.files import AVATAR_TAG, BONE_NAME_BYTES, CHECKSUM_FACTOR, SPECIES_TAG
from lodur.native.hosting import HOSTING_CONSTANTS
from lodur.native.kernels import SYMBOL_PREFIX, compiled_kernels, parameter_count

_RECORDS = {"Stimulus": STIMULUS, "Event": EVENT, "Log": LOG, "Character": CHARACTER, "Species": SPECIES}
_RECORDS |= {"Tracked": TRACKED, "ShapeRecord": SHAPE, "Figure": FIGURE}
_RECORDS |= {"Fit": tables.FIT, "BoneRow": tables.BONE, "DrivenRow": tables.DRIVEN}
_FIELD_TYPES = {"f8": "double", "i8": "int64_t", "i4": "int32_t", "i2": "int16_t"}
_SCALAR_TYPES = {types.float64: "double", types.int64: "int64_t", types.boolean: "uint8_t"}
_SPLIT = types.Tuple((types.int64, types.float64))
_CONSTANTS = {
    **{name: getattr(clock, name) for name in ("STEP_S", "STEPS_PER_SECOND", "LONGEST_FRAME_S", "LONGEST_RUN_S")},
    **{name: getattr(anatomy, name) for name in ("REFERENCE_HEIGHT_M", "REFERENCE_MASS_KG")},
    **dict(zip(("LEAST_HEIGHT_M", "MOST_HEIGHT_M"), build.HEIGHT_RANGE_M, strict=True)),
    **dict(zip(("LEAST_MASS_INDEX", "MOST_MASS_INDEX"), build.BODY_MASS_INDEX_RANGE, strict=True)),
    **{"ALL_GOOD": reports.ALL_GOOD, "HOTTEST_CELSIUS": HOTTEST_CELSIUS, "ZERO_CELSIUS_K": ZERO_CELSIUS_K},
    **{"LARGEST": checks.LARGEST, "HUGE_NUMBER": ranges.HUGE, "MOST_COUNTED": ranges.MOST_COUNTED},
    **{"UNTIMED": commands.UNTIMED, "MOST_TOKENS": MOST_TOKENS},
    **dict(zip(("LEAST_TEMPO", "MOST_TEMPO"), clock.TEMPO_RANGE, strict=True)),
    **{"STIMULUS_KIND_COUNT": len(STIMULUS_TABLE), "OBJECTIVE_KIND_COUNT": len(OBJECTIVE_TABLE) + 1},
    "LONGEST_LAYOUT": LONGEST_LAYOUT,
    **HOSTING_CONSTANTS,
    "STEADY_S": STEADY_S,
    **dict(zip(("LEAST_GOAL_SPEED", "MOST_GOAL_SPEED"), NUMBER_RANGES["speed"], strict=True)),
    **{"MOST_BONES": MAX_BONES, "BONE_NAME_BYTES": BONE_NAME_BYTES, "FRAME_COUNT": tables.FRAME_COUNT},
    **{"FIXED_WORK_ROWS": mapper.work_rows(0, 0), "HIDDEN_SCALE": mapper.HIDDEN_SCALE},
    "SHIPPED_SPECIES": len(SHIPPED),
    **{"FIRST_NAMED_CAUSE": len(WORDS), "WORD_LIST_COUNT": len(NAMED_ENUMS)},
}


def private_header() -> str:
    parts = [
        '#include "arrays.h"',
        '#include "tables.h"',
        f'#define SPECIES_TAG "{SPECIES_TAG.decode()}"',
        f'#define AVATAR_TAG "{AVATAR_TAG.decode()}"',
        f"#define CHECKSUM_FACTOR UINT64_C({CHECKSUM_FACTOR:#x})",
        *(f"#define {name} ({value!r})" for name, value in _CONSTANTS.items()),
        *(
            f"typedef {_struct(dtype)} {name};\n"
            f'_Static_assert(sizeof({name}) == {dtype.itemsize}, "{name} is laid out as in Python");'
            for name, dtype in _RECORDS.items()
        ),
        "typedef struct { int64_t steps; double left_s; } Split;",
        _reader_of_state(),
        *(_caller(name, compiled) for name, compiled in compiled_kernels().items()),
    ]
    return "\n".join(parts) + "\n"


def _reader_of_state() -> str:
    lines = []
    for name, reading in READINGS.items():
        field = f"me->{reading.field}"
        if reading.kind == "by_region":
            lines.append(f"for (int at = 0; at < LODUR_REGION_COUNT; at++) state->{name}[at] = {field}[at];")
        elif reading.kind == "flag":
            lines.append(f"state->{name} = {field} != 0;")
        else:
            lines.append(f"state->{name} = {field} * {reading.scale!r};")
            if reading.most < np.inf:
                lines.append(f"if (state->{name} > {reading.most!r}) state->{name} = {reading.most!r};")
    body = "".join(f"    {line}\n" for line in lines)
    return f"static inline void copy_readings(const Character *me, LodurState *state) {{\n{body}}}"


def _struct(dtype: np.dtype[Any]) -> str:
    known = {each: name for name, each in _RECORDS.items()}
    fields = []
    for name in dtype.names or ():
        base, lengths = dtype[name].base, "".join(f"[{length}]" for length in dtype[name].shape)
        c_type = (known.get(base) or _struct(base)) if base.names else _FIELD_TYPES[base.str[1:]]
        fields.append(f"    {c_type} {name}{lengths};\n")
    return f"struct {{\n{''.join(fields)}}}"


def _caller(name: str, compiled: Any) -> str:
    """Numba's functions take where to put their result and any exception, then their arguments taken apart."""
    signature, symbol = compiled.signature, SYMBOL_PREFIX + name
    given = list(zip(compiled.fndesc.args, signature.args, strict=True))
    parts = [("void *", "&result"), ("void *", "&exception")]
    parts += [part for argument, numba_type in given for part in _taken_apart(argument, numba_type)]
    if len(parts) != parameter_count(compiled):
        raise RuntimeError(f"This release of Numba passes the arguments of {name} in a way that Lodur does not know.")
    result = (_SCALAR_TYPES | {_SPLIT: "Split", types.none: "void *"})[signature.return_type]
    parameters = ", ".join(f"{_SCALAR_TYPES.get(each) or _array_type(each)} {argument}" for argument, each in given)
    return (
        f"int32_t {symbol}({', '.join(c_type for c_type, _ in parts)});\n"
        f"static inline {result} kernel_{name}({parameters}) {{\n"
        f"    {result} result = {{0}};\n    void *exception;\n"
        f"    {symbol}({', '.join(value for _, value in parts)});\n    return result;\n}}"
    )


def _array_type(numba_type: Any) -> str:
    return "const Array *" if isinstance(numba_type, types.UniTuple) else "Array"


def _taken_apart(name: str, numba_type: Any) -> Iterator[tuple[str, str]]:
    if isinstance(numba_type, types.UniTuple):
        for index in range(numba_type.count):
            yield from _taken_apart(f"{name}[{index}]", numba_type.dtype)
    elif isinstance(numba_type, types.Array):
        shape = [f"{name}.shape[{axis}]" for axis in range(numba_type.ndim)]
        yield from [("void *", "NULL")] * 2  # no owner, and no Python object
        yield from [("int64_t", " * ".join(shape)), ("int64_t", f"{name}.item_bytes"), ("void *", f"{name}.data")]
        yield from (("int64_t", each) for each in (*shape, *(each.replace(".shape", ".strides") for each in shape)))
    else:
        yield _SCALAR_TYPES[numba_type], name
