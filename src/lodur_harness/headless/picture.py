"""Draws the being in its land, in the page's order of layers."""

import io
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from lodur_harness.being import view
from lodur_harness.being.simulation.life import Life
from lodur_harness.headless.scene import Scene

RIPENING = ("#b5d95a", "#e3d24e", "#f59a3c", "#e8483f")
OUTLINE = "#3a2230"
FRUIT_RADIUS = 3  # pixels


def draw(life: Life, scene: Scene) -> NDArray[np.uint8]:
    behind, foreground, sheet = _pictures(scene)
    shown = view.being(life, scene.sprites, None)
    picture = behind.copy()
    pen = ImageDraw.Draw(picture)
    for fruit in shown.fruit:
        box = (fruit.x - FRUIT_RADIUS, fruit.y - 2 * FRUIT_RADIUS - 1, fruit.x + FRUIT_RADIUS, fruit.y - 1)
        pen.ellipse(box, RIPENING[int(fruit.ripeness * (len(RIPENING) - 1))], OUTLINE)

    def draw_frame(index: int) -> None:
        frame = scene.sprites.frames[index]
        cel = sheet.crop((frame.x, frame.y, frame.x + frame.width, frame.y + frame.height))
        left = frame.left
        if shown.facing == -1:
            cel = ImageOps.mirror(cel)
            left = -frame.left - frame.width
        picture.paste(cel, (shown.x + left, shown.y + frame.top), cel)

    draw_frame(shown.frame)
    picture.paste(foreground, mask=foreground)
    if shown.effect_frame is not None:
        draw_frame(shown.effect_frame)
    return np.array(picture)


@lru_cache(maxsize=2)
def _pictures(scene: Scene) -> tuple[Image.Image, Image.Image, Image.Image]:
    """All that is behind the being, the foreground, and the sprite sheet."""
    files = (*(scene.land.pictures[layer] for layer in ("far", "background", "foreground")), scene.sprites.picture)
    far, background, foreground, sheet = (Image.open(io.BytesIO(data)).convert("RGBA") for data in files)
    return Image.alpha_composite(far, background).convert("RGB"), foreground, sheet
