"""Reads a world folder's sprite sheet, and picks the frame for a state and the time spent in it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lodur_harness.being.land.files import MEGABYTE, errors_naming, read_limited
from lodur_harness.being.land.png import decode_png, encode_png, without_hidden_colour
from lodur_harness.being.sprites.aseprite import Animation, Frame, read_aseprite

SHEET_FILE = "sprites.png"
FRAMES_FILE = "sprites.json"
START = "-start"  # "sitting-start" plays once, before "sitting"
# Each state's tag, and then the tags that stand in for it.
TAGS = {
    "standing": ("standing", "stand", "idle"),
    "sitting": ("sitting", "sit"),
    "walking": ("walking", "walk"),
    "running": ("running", "run"),
    "eating": ("eating", "eat"),
    "dead": ("dead", "death", "die"),
    "hungry": ("hungry",),
    "asleep": ("asleep", "sleep"),
    "falling": ("falling", "fall"),
}
STATES = tuple(TAGS)
FALLBACKS = {"running": "walking", "asleep": "sitting"}
EXTRAS = ("asleep", "falling")  # a sheet is complete without these


@dataclass(frozen=True, eq=False)
class Sprites:
    """A sprite sheet whose frames face right. "hungry" is an effect, drawn over the body from the same origin."""

    picture: bytes  # plain 8-bit PNG
    frames: tuple[Frame, ...]
    animations: dict[str, Animation]  # by tag

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.picture + repr((self.frames, self.animations)).encode()).hexdigest()[:16]

    @property
    def notes(self) -> tuple[str, ...]:
        missing = [state for state in STATES if state not in EXTRAS and self._own_tag(state) is None]
        shown = {state: "nothing" if (tag := self._tag(state)) is None else repr(tag) for state in missing}
        return tuple(f"{FRAMES_FILE}: no tag is named {state!r}, so it shows {shown[state]}." for state in missing)

    def frame_at(self, state: str, seconds: float, *, hungry: bool = False, breathless: bool = False) -> Frame:
        """The frame for one of STATES, `seconds` after it began. With no "hungry" tag, that frame is empty.

        `hungry` and `breathless` choose a tag such as "sitting-hungry", where the sheet has one.
        """
        if state not in TAGS:
            raise ValueError(f"Unknown sprite state {state!r}. Choose from: {', '.join(STATES)}.")
        tag = self._tag(state)
        milliseconds = seconds * 1000
        if tag is None:
            return Frame(0, 0, 0, 0, 0, 0)
        start = self.animations.get(tag + START)
        if start is not None and start.length_ms is not None:
            if milliseconds < start.length_ms:
                return self.frames[start.frame_at(milliseconds)]
            milliseconds -= start.length_ms
        moods = [f"{tag}-breathless"] * breathless + [f"{tag}-hungry"] * hungry
        tag = next((mood for mood in moods if mood in self.animations and state != "dead"), tag)
        still = state == "dead" and self._own_tag(state) is None  # the dead must not be seen to breathe
        return self.frames[self.animations[tag].frame_at(0 if still else milliseconds)]

    def _own_tag(self, state: str) -> str | None:
        return next((tag for tag in TAGS[state] if tag in self.animations), None)

    def _tag(self, state: str) -> str | None:
        tag = self._own_tag(state)
        return tag if tag or state in ("standing", "hungry") else self._tag(FALLBACKS.get(state, "standing"))


def read_sprites(folder: Path) -> Sprites:
    """Reads a world folder's sprite sheet, or raises a `WorldError` that names the wrong file."""
    with errors_naming(folder / SHEET_FILE):
        pixels = without_hidden_colour(decode_png(read_limited(folder / SHEET_FILE)))
    with errors_naming(folder / FRAMES_FILE):
        data = read_limited(folder / FRAMES_FILE, 2 * MEGABYTE)
        frames, animations = read_aseprite(data, (pixels.shape[1], pixels.shape[0]), once=(START, *TAGS["dead"]))
        if not any(tag in animations for tag in TAGS["standing"]):
            found = ", ".join(repr(tag[:30]) for tag in list(animations)[:12]) or "none; export it with Tags ticked"
            raise ValueError(f"no tag is named 'standing' or 'idle'. Its tags are: {found}")
    return Sprites(encode_png(pixels), frames, animations)
