"""Builds the default sprite sheet, with one animation to a row, and the JSON that Aseprite would export for it."""

import json
from functools import cache
from typing import Any

import numpy as np

from lodur_harness.being.land.png import encode_png
from lodur_harness.being.sprites.cel import FRAME_HEIGHT, FRAME_WIDTH
from lodur_harness.being.sprites.figure import draw_hunger, draw_pose
from lodur_harness.being.sprites.poses import BODY_ANIMATIONS
from lodur_harness.being.sprites.sheet import SHEET_FILE


@cache
def draw_sheet() -> tuple[bytes, bytes]:
    """Returns the contents of the sheet's PNG file and JSON file."""
    rows = {tag: [(draw_pose(pose), pose.milliseconds) for pose in poses()] for tag, poses in BODY_ANIMATIONS.items()}
    rows["hungry"] = draw_hunger()
    sheet = np.zeros((len(rows) * FRAME_HEIGHT, max(map(len, rows.values())) * FRAME_WIDTH, 4), np.uint8)
    frames: list[dict[str, Any]] = []
    tags = []
    for row, (tag, cels) in enumerate(rows.items()):
        tags.append({"name": tag, "from": len(frames), "to": len(frames) + len(cels) - 1, "direction": "forward"})
        for column, (pixels, milliseconds) in enumerate(cels):
            x, y = column * FRAME_WIDTH, row * FRAME_HEIGHT
            sheet[y : y + FRAME_HEIGHT, x : x + FRAME_WIDTH] = pixels
            frames.append(_frame(f"{tag} {column}", x, y, milliseconds))
    size = {"w": sheet.shape[1], "h": sheet.shape[0]}
    meta = {"app": "Lodur", "version": "1", "image": SHEET_FILE, "format": "RGBA8888", "size": size, "scale": "1"}
    return encode_png(sheet), json.dumps({"frames": frames, "meta": {**meta, "frameTags": tags}}, indent=1).encode()


def _frame(name: str, x: int, y: int, milliseconds: int) -> dict[str, Any]:
    size = {"w": FRAME_WIDTH, "h": FRAME_HEIGHT}
    return {
        "filename": name,
        "frame": {"x": x, "y": y, **size},
        "rotated": False,
        "trimmed": False,
        "spriteSourceSize": {"x": 0, "y": 0, **size},
        "sourceSize": size,
        "duration": milliseconds,
    }
