"""The harness reaches nothing private in the library by attribute. import-linter holds it to the public modules."""

import ast

import pytest
from playing import REPOSITORY

LIBRARY, HARNESS = (REPOSITORY / "src" / name for name in ("lodur", "lodur_harness"))
NOT_OURS = {"_asdict", "_fields", "_make", "_replace", "_cache"}  # a named tuple's, and a Numba dispatcher's
PRIVATE_PACKAGES = {"api", "common", "core", "jit"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in NOT_OURS


def private_uses(source):
    """Private names that are imported from the library, or read from anything but the module's own objects."""
    nodes = list(ast.walk(ast.parse(source)))
    attributes = [each for each in nodes if isinstance(each, ast.Attribute)]
    own = {each.attr for each in attributes if ast.unparse(each.value) in ("self", "cls", "super()")}
    own |= {each.name for each in nodes if isinstance(each, ast.FunctionDef)}
    found = [each.attr for each in attributes if is_private(each.attr) and each.attr not in own]
    found += [each.attr for each in attributes if ast.unparse(each.value) == "lodur" and each.attr in PRIVATE_PACKAGES]
    imports = [each for each in nodes if isinstance(each, ast.ImportFrom) and each.module.split(".")[0] == "lodur"]
    return found + [alias.name for each in imports for alias in each.names if is_private(alias.name)]


def test_the_harness_touches_nothing_private_in_the_library():
    nodes = [node for file in LIBRARY.rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    library_names = {getattr(node, field, None) for node in nodes for field in ("attr", "name", "id")}
    uses = {
        (file.relative_to(HARNESS).as_posix(), name)
        for file in HARNESS.rglob("*.py")
        for name in private_uses(file.read_text("utf-8"))
        if name in library_names | PRIVATE_PACKAGES
    }
    assert uses == set()


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("stage.crowd._characters", ["_characters"]),
        ("from lodur.content.documents import _blank", ["_blank"]),
        ("lodur.core.tick", ["core"]),
        ("self._stage.model, event._replace(time=0), lodur.__version__", []),
    ],
)
def test_the_check_finds_private_uses(source, names):
    assert private_uses(source) == names
