"""Serves a world to the page."""
