"""Draws the clock, the gauges and the captions over a frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw

from lodur_harness.film.text import BACKGROUND, TEXT_COLOUR, font, shortened
from lodur_harness.trace.captions import bursts, declared, describe, in_words, is_frequent
from lodur_harness.trace.readings import Vitals

if TYPE_CHECKING:
    from lodur import Event

CAPTION_S = 3.0
HOLD_S = 2.0  # for which a caption gives way only to a more important one
VISIBLE_STRAIN = 0.1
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
    lines = [(describe(*burst), TEXT_COLOUR if is_frequent(burst[0]) else HIGHLIGHT) for burst in captioned(news, time)]
    # Strain takes a moment to fade from a will that has broken.
    broken = {event.who for event in news if event.kind == "resolve_broke" and 0 <= time - event.time < HOLD_S}
    for vitals in crowd[:MAX_PANELS]:
        if (strain := vitals.readings.get("strain", 0.0)) > VISIBLE_STRAIN and vitals.who not in broken:
            lines.append((f"{vitals.who}'s will is {strain:.0%} of the way to breaking", GAUGES["strain"][1]))
    for line, (caption, colour) in enumerate(reversed(lines)):
        words = shortened(caption, 13, image.width - 4 * MARGIN)
        draw_label(pen, words, MARGIN, image.height - MARGIN - 21 - 23 * line, 13, colour)


def captioned(news: Sequence[Event], time: float) -> list[list[Event]]:
    """The bursts of events to caption, oldest first. Each line takes the lead of what the lines before it left."""
    left = dict(enumerate(bursts(event for event in news if event.time <= time + 1e-9)))
    shown: dict[int, list[Event]] = {}
    while left and len(shown) < MAX_CAPTIONS:
        lead = next(iter(left))
        for index, burst in left.items():
            if _takes_over(burst[0], left[lead][0]):
                lead = index
        shown[lead] = left.pop(lead)
    return [burst for _, burst in sorted(shown.items()) if time - burst[0].time < CAPTION_S]


def _takes_over(event: Event, held: Event) -> bool:
    kinds = declared().events
    return event.time - held.time >= HOLD_S or kinds[event.kind].importance > kinds[held.kind].importance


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
    heading = f"{shortened(vitals.who, 12, PANEL_WIDTH / 2)}: {in_words(vitals.behaviour)}"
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
