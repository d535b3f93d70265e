"""Draws text on pictures, in a font that every install has."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

TEXT_COLOUR = (245, 245, 240)
BACKGROUND = (24, 27, 33)


@cache
def font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    # Pillow's own font has only ASCII, which would spoil many names. Matplotlib is slow to import.
    matplotlib = find_spec("matplotlib")
    if matplotlib and matplotlib.origin:
        path = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
        if path.exists():
            return ImageFont.truetype(path, pixels)
    return ImageFont.load_default(pixels)


def shortened(text: str, pixels: int, width: float) -> str:
    """Returns `text` on one line, cut to fit `width`."""
    whole = " ".join(text.split())
    kept = whole[:200]
    while kept and font(pixels).getlength(kept if kept == whole else kept + "…") > width:
        kept = kept[:-1]
    return kept if kept == whole else kept + "…"
