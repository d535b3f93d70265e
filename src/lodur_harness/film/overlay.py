"""Draws the clock, the gauges and the captions over a frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from lodur_harness.film.text import BACKGROUND, TEXT_COLOUR, font, shortened
from lodur_harness.trace.captions import describe, is_frequent
from lodur_harness.trace.readings import Vitals

if TYPE_CHECKING:
    from lodur import Event

CAPTION_S = 1.8
MAX_CAPTIONS = 3
MAX_PANELS = 3

MARGIN = 8
PANEL_WIDTH = 138
ROW_HEIGHT = 14
BAR_LEFT = 68
BACKING = (*BACKGROUND, 175)
HIGHLIGHT = (255, 214, 110)
# Each reading's label, its colour, and the value that fills its bar.
GAUGES = {
    "pain": ("pain", (240, 90, 80), 1.0),
    "strain": ("strain", (190, 140, 250), 1.0),
    "adrenaline": ("adrenaline", (250, 195, 70), 1.0),
    "blood": ("blood", (200, 45, 70), 1.0),
    "heart_bpm": ("heart {:.0f}", (250, 140, 170), 200.0),
}


def annotate(image: Image.Image, title: str, time: float, crowd: Sequence[Vitals], news: Sequence[Event]) -> None:
    pen = ImageDraw.Draw(image, "RGBA")
    draw_label(pen, f"{shortened(title, 13, image.width / 2)}   {time:.2f} s", MARGIN, MARGIN, 13, TEXT_COLOUR)
    top = MARGIN
    for vitals in crowd[:MAX_PANELS]:
        top = draw_panel(pen, vitals, image.width - MARGIN - PANEL_WIDTH, top) + 4
    # In a corner, because the middle of the frame is where the feet are.
    for line, event in enumerate(reversed(captioned(news, time))):
        words = shortened(describe(event), 13, image.width - 4 * MARGIN)
        colour = TEXT_COLOUR if is_frequent(event) else HIGHLIGHT
        draw_label(pen, words, MARGIN, image.height - MARGIN - 21 - 23 * line, 13, colour)


def captioned(news: Sequence[Event], time: float) -> list[Event]:
    """The latest events, oldest first. Feelings and behaviours never crowd out a reflex."""
    latest = {describe(event): event for event in news if time - CAPTION_S < event.time <= time + 1e-9}
    kept = sorted(latest.values(), key=lambda event: (not is_frequent(event), event.time))
    return sorted(kept[-MAX_CAPTIONS:], key=lambda event: event.time)


def draw_label(
    pen: ImageDraw.ImageDraw, text: str, left: int, top: int, pixels: int, colour: tuple[int, int, int]
) -> None:
    pen.rounded_rectangle((left, top, left + font(pixels).getlength(text) + 12, top + pixels + 8), 4, BACKING)
    pen.text((left + 6, top + 3), text, colour, font(pixels))


def draw_panel(pen: ImageDraw.ImageDraw, vitals: Vitals, left: int, top: int) -> int:
    """Draw one character's gauges, and return where they end."""
    shown = [name for name in GAUGES if name in vitals.readings]
    bottom = top + 24 + ROW_HEIGHT * len(shown)
    pen.rounded_rectangle((left, top, left + PANEL_WIDTH, bottom), 4, BACKING)
    heading = f"{shortened(vitals.who, 12, PANEL_WIDTH / 2)}: {vitals.behaviour.replace('_', ' ')}"
    pen.text((left + 6, top + 3), shortened(heading, 12, PANEL_WIDTH - 12), TEXT_COLOUR, font(12))
    for row, name in enumerate(shown):
        label, colour, full = GAUGES[name]
        value = vitals.readings[name]
        y = top + 21 + ROW_HEIGHT * row
        start = left + BAR_LEFT
        length = PANEL_WIDTH - BAR_LEFT - 6
        pen.text((left + 6, y), label.format(value), TEXT_COLOUR, font(10))
        pen.rectangle((start, y + 3, start + length, y + 9), (*TEXT_COLOUR, 50))
        if value / full * length >= 0.5:
            pen.rectangle((start, y + 3, start + length * min(value / full, 1.0), y + 9), colour)
    return bottom
