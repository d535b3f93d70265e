"""A mypy plugin that gives each `Row` class the fields of its dtype, so that a misspelt field fails the check."""

import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
from mypy.plugin import ClassDefContext, Plugin, ReportConfigContext
from mypy.plugins.common import add_attribute_to_class
from mypy.types import AnyType, TypeOfAny

sys.path.insert(1, str(Path(__file__).with_name("src")))  # mypy keeps the first place for itself

ROW, ROWS = "lodur.jit.signatures.Row", "lodur.jit.signatures.Rows"
MODULES_WITH_ROWS = (
    "lodur.core.state.rows",
    "lodur.body.tracking.record",
    "lodur.host.navigation.outlines",
    "lodur.host.sensing.ground",
    "lodur.host.sensing.records",
    "lodur.host.sensing.landings",
)


def dtypes_in(module: str) -> dict[str, np.dtype]:
    members = vars(resolve_name(module)).values()
    rows = [each for each in members if isinstance(each, type) and resolve_name(ROW) in each.__bases__]
    return {f"{each.__module__}.{each.__name__}": resolve_name(each.DTYPE) for each in rows}


def add_fields(context: ClassDefContext) -> None:
    dtypes = dtypes_in(context.cls.info.module_name)
    dtype = dtypes[context.cls.fullname]
    for name in dtype.names:
        field = dtype[name]
        if field.base.names:
            row = next(row for row, each in dtypes.items() if each == field.base)
            kind = context.api.named_type(ROWS, [context.api.named_type(row)])
        elif field.shape:
            kind = AnyType(TypeOfAny.explicit)
        else:
            kind = context.api.named_type("builtins.float" if field.kind == "f" else "builtins.int")
        add_attribute_to_class(context.api, context.cls, name, kind, overwrite_existing=True)


class RecordsPlugin(Plugin):
    def get_base_class_hook(self, fullname: str) -> Callable[[ClassDefContext], None] | None:
        return add_fields if fullname == ROW else None

    def report_config_data(self, context: ReportConfigContext) -> str | None:
        """mypy checks a module again when this changes."""
        return repr(dtypes_in(context.id)) if context.id in MODULES_WITH_ROWS else None


def plugin(version: str) -> type[Plugin]:
    return RecordsPlugin
