"""The small, bounded value types that documents and messages are made of. Their limits also refuse NaN."""

import unicodedata
from collections.abc import Collection, Iterable
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

FARTHEST_M = 1000.0

# Any text with no control character and no space at either end. It is never a path, and never markup.
_NAME = r"^(?!\s)[^\x00-\x1f\x7f-\x9f]*[^\s\x00-\x1f\x7f-\x9f](?!\n)$"
Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=60, pattern=_NAME)]
Text: TypeAlias = Annotated[str, Meta(max_length=400)]
Colour: TypeAlias = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$", max_length=7)]  # sRGB
Share: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Metres: TypeAlias = Annotated[float, Meta(ge=-FARTHEST_M, le=FARTHEST_M)]
Point: TypeAlias = tuple[Metres, Metres, Metres]  # z is up
_Half: TypeAlias = Annotated[float, Meta(ge=0.001, le=FARTHEST_M)]
_Unit: TypeAlias = Annotated[float, Meta(ge=-1.001, le=1.001)]
Rotation: TypeAlias = tuple[_Unit, _Unit, _Unit, _Unit]  # a quaternion, w x y z
Finish: TypeAlias = Literal["matte", "gloss", "metal", "wood", "glass", "glow"]

UPRIGHT = (1.0, 0.0, 0.0, 0.0)


class Part(Struct, frozen=True, omit_defaults=True):
    """One shape of an object or of a level's scenery.

    `size` is its half extent along x, y and z. A sphere takes its radius from x. A cylinder or capsule lies
    along z with its radius from x, and a capsule's z leaves out its caps.
    """

    shape: Literal["box", "sphere", "cylinder", "capsule", "ellipsoid"]
    size: tuple[_Half, _Half, _Half]
    at: Point = (0.0, 0.0, 0.0)
    rotation: Rotation = UPRIGHT
    colour: Colour = "#9aa0a6"
    finish: Finish = "matte"
    solid: bool = True  # if not, things pass through it
    active: bool = False  # whether this part is the hot, sharp or live one. It lights up while its object is on

    def __post_init__(self) -> None:
        if sum(each * each for each in self.rotation) < 0.25:
            raise ValueError(f"A rotation must be a unit quaternion, not {self.rotation}.")


def composed(name: str) -> str:
    """One form for names that look the same: macOS writes "ë" as two characters, and a keyboard as one."""
    return unicodedata.normalize("NFC", name)


def known(what: str, names: Iterable[str], choices: Collection[str]) -> None:
    """Raises a `ValueError` that lists the choices, unless every name is one of them."""
    for name in names:
        if name not in choices:
            advice = f"Choose from: {', '.join(choices)}." if choices else "There are none."
            raise ValueError(f"Unknown {what} {name!r}. {advice}")
