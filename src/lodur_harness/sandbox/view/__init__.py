"""Describes the sandbox to the page: the catalogue, the static scene and each frame."""
