"""Where the C, C# and Unity sources are: beside this file in a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKED = Path(__file__).with_name("bindings")
BINDINGS = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3] / "bindings"
