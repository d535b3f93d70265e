"""Opens the sandbox or the pixel world, for the commands that serve them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lodur_harness.cli.content_files import read_file
from lodur_harness.cli.terminal import complain

if TYPE_CHECKING:
    from lodur.content import ContentStore
    from lodur_harness.server.protocol import World
    from lodur_harness.voice import Endpoint


def open_pixel_world(folder: Path | None, data: Path | None, endpoint: Endpoint | None) -> World:
    from lodur.content import data_folder
    from lodur_harness.being.world import PixelWorld

    world = PixelWorld(folder or data_folder(data) / "world", endpoint)
    if world.repair:
        complain(world.repair)
    return world


def open_sandbox(data: Path | None, level: str | None, endpoint: Endpoint | None) -> World:
    store, first_level = open_content(data, level)
    for problem in store.problems():
        complain(problem)

    from lodur_harness.sandbox import Sandbox

    return Sandbox(store, first_level, endpoint=endpoint)


def open_content(data: Path | None, level: str | None) -> tuple[ContentStore, str | None]:
    """Returns the content store and the level to start in. If `level` is a file, the store borrows its documents."""
    from lodur.content import ContentStore
    from lodur_harness.characters import SUFFIXES

    store = ContentStore(data)
    if level is None or (store.has("level", level) and not _is_file(level)):
        return store, level
    if not _is_file(level):
        raise ValueError(f"{level!r} is neither a file nor a level. Choose from: {', '.join(store.names('level'))}.")
    if level.lower().endswith(SUFFIXES):
        raise ValueError(f"{level} is a character, not a level. Drop it on the page, or use `lodur content import`.")
    documents = read_file(Path(level))
    levels = [each.name for each in documents if each.KIND == "level"]
    if not levels:
        raise ValueError(f"The store {level} holds no level.")
    if levels[1:]:
        complain(f"{level} holds {len(levels)} levels. Starting in {levels[0]!r}; the page lists the rest.")
    return ContentStore(data, borrowed=documents), levels[0]


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:
        return False
