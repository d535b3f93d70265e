"""Saves the being to its world folder, and keeps the list of the beings before it."""
