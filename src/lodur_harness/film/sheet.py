"""Tiles pictures into one."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from lodur_harness.film.text import BACKGROUND, TEXT_COLOUR, font, shortened

GAP = 4
LABEL_HEIGHT = 26
LABEL_PIXELS = 15


def tile(images: Sequence[Image.Image], labels: Sequence[str] = (), columns: int = 4) -> Image.Image:
    """Lay out pictures of one size in reading order, each above its label."""
    width, height = images[0].size
    columns = min(columns, len(images))
    across, down = width + GAP, height + GAP + (LABEL_HEIGHT if labels else 0)
    sheet = Image.new("RGB", (GAP + across * columns, GAP + down * math.ceil(len(images) / columns)), BACKGROUND)
    pen = ImageDraw.Draw(sheet)
    for index, image in enumerate(images):
        left, top = GAP + across * (index % columns), GAP + down * (index // columns)
        sheet.paste(image, (left, top))
        if index < len(labels):
            label = shortened(labels[index], LABEL_PIXELS, width - 8)
            pen.text((left + 4, top + height + 4), label, TEXT_COLOUR, font(LABEL_PIXELS))
    return sheet
