"""Aseprite's sheet JSON, in its hash and array forms."""

import json
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any, Literal

import charset_normalizer
import msgspec

MAX_FRAMES = 1024
MAX_TAGS = 256
Offset = Annotated[int, msgspec.Meta(ge=0, le=65535)]
Length = Annotated[int, msgspec.Meta(ge=1, le=65535)]
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "latin_1"]


class Frame(msgspec.Struct, frozen=True):
    """Copy the sheet's (x, y, width, height) to (left, top) from the feet: the bottom centre of the untrimmed frame."""

    x: int
    y: int
    width: int
    height: int
    left: int
    top: int


@dataclass(frozen=True)
class Animation:
    frames: tuple[int, ...]  # one pass, as indices into the sheet's frames
    milliseconds: tuple[int, ...]
    length_ms: int | None  # the animation stops after this long; None loops

    def frame_at(self, milliseconds: float) -> int:
        ends = list(accumulate(self.milliseconds))
        if self.length_ms is not None:
            milliseconds = min(milliseconds, self.length_ms - 1)
        return self.frames[bisect_right(ends, max(milliseconds, 0) % ends[-1])]


class _Size(msgspec.Struct):
    w: Length
    h: Length


class _Rectangle(msgspec.Struct):
    x: Offset
    y: Offset
    w: Offset
    h: Offset


class _Frame(msgspec.Struct, rename="camel"):
    frame: _Rectangle
    duration: Length = 100
    rotated: bool = False
    sprite_source_size: _Rectangle | None = None
    source_size: _Size | None = None


class _Tag(msgspec.Struct):
    name: str
    first: Offset = msgspec.field(name="from")
    last: Offset = msgspec.field(name="to")
    direction: Literal["forward", "reverse", "pingpong", "pingpong_reverse"] = "forward"
    repeat: Offset = 0


class _Meta(msgspec.Struct, rename="camel"):
    frame_tags: Annotated[list[_Tag], msgspec.Meta(max_length=MAX_TAGS)] = []
    size: _Size | None = None


class _Document(msgspec.Struct):
    frames: Annotated[list[_Frame], msgspec.Meta(min_length=1, max_length=MAX_FRAMES)]
    meta: _Meta


def read_aseprite(
    data: bytes, sheet_size: tuple[int, int], *, once: tuple[str, ...] = ()
) -> tuple[tuple[Frame, ...], dict[str, Animation]]:
    """Returns the frames, and an animation for each tag. A tag that ends with one of `once` does not loop."""
    document = _parse(data)
    size = document.meta.size
    if size is not None and (size.w, size.h) != sheet_size:
        raise ValueError(
            f"it describes a sheet of {size.w}×{size.h} pixels, but the picture is {sheet_size[0]}×{sheet_size[1]}; "
            "export both again"
        )
    frames = tuple(_place(index, each, sheet_size) for index, each in enumerate(document.frames))
    durations = [each.duration for each in document.frames]
    animations: dict[str, Animation] = {}
    for tag in document.meta.frame_tags:
        name = tag.name.strip().lower()
        animations.setdefault(name, _animate(tag, durations, tag.repeat or int(name.endswith(once))))
    return frames, animations


def _parse(data: bytes) -> _Document:
    # The sample is the opening, `{"frames":{"`, since an artist's own words further on would mislead the guess.
    text = str(
        charset_normalizer.from_bytes(data, steps=1, chunk_size=12, threshold=1e9, cp_isolation=_ENCODINGS).best()
    )
    try:
        tree: Any = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply to be Aseprite's JSON") from None
    if isinstance(tree, dict) and isinstance(tree.get("frames"), dict):
        tree["frames"] = _in_order(tree["frames"])
    try:
        return msgspec.convert(tree, _Document, strict=False)  # Aseprite writes a tag's repeat as a string
    except msgspec.ValidationError as error:
        raise ValueError(f"it is not Aseprite's sheet JSON: {error}") from None


def _in_order(frames: dict[str, Any]) -> list[Any]:
    """Orders frames by number. Tags count by position, and sorting keys puts "being 10" before "being 2"."""
    names = list(frames)
    numbered = len({"".join(letter for letter in name if not letter.isdigit()) for name in names}) == 1
    return [frames[name] for name in (sorted(names, key=lambda name: (len(name), name)) if numbered else names)]


def _place(index: int, frame: _Frame, sheet_size: tuple[int, int]) -> Frame:
    box = frame.frame
    if frame.rotated:
        raise ValueError(f"frame {index} is rotated; export the sheet without rotation")
    if box.x + box.w > sheet_size[0] or box.y + box.h > sheet_size[1]:
        raise ValueError(
            f"frame {index} reaches pixel ({box.x + box.w - 1}, {box.y + box.h - 1}), "
            f"outside the {sheet_size[0]}×{sheet_size[1]} sheet"
        )
    trim = frame.sprite_source_size or _Rectangle(0, 0, box.w, box.h)
    whole = frame.source_size or box
    return Frame(box.x, box.y, box.w, box.h, left=trim.x - whole.w // 2, top=trim.y - whole.h)


def _animate(tag: _Tag, durations: list[int], repeat: int) -> Animation:
    if not tag.first <= tag.last < len(durations):
        raise ValueError(f"tag {tag.name!r} runs from frame {tag.first} to {tag.last}, of 0 to {len(durations) - 1}")
    order = list(range(tag.first, tag.last + 1))
    if tag.direction.endswith("reverse"):
        order.reverse()
    shown = len(order) * repeat
    if tag.direction.startswith("pingpong"):
        shown = 1 + (len(order) - 1) * repeat  # each way counts as one repeat, and the turn is shown once
        order += order[-2:0:-1]
    milliseconds = tuple(durations[index] for index in order)
    passes, rest = divmod(shown, len(order))
    length_ms = passes * sum(milliseconds) + sum(milliseconds[:rest])
    return Animation(tuple(order), milliseconds, length_ms if repeat else None)
