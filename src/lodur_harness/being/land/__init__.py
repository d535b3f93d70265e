"""The pixel world's land: its layers and cell types. `land.folder` creates and watches a world folder."""

from lodur_harness.being.land.cells import Cell
from lodur_harness.being.land.files import WorldError
from lodur_harness.being.land.layers import HEIGHT, WIDTH, Land, read_land

__all__ = ["HEIGHT", "WIDTH", "Cell", "Land", "WorldError", "read_land"]
