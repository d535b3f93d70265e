"""Pictures and films of a MuJoCo simulation, on any machine."""

from lodur_harness.film.camera import render_frame
from lodur_harness.film.editing import FILM_SUFFIXES, write_film
from lodur_harness.film.recording import Recording, Take
from lodur_harness.film.sheet import tile

__all__ = ["FILM_SUFFIXES", "Recording", "Take", "render_frame", "tile", "write_film"]
