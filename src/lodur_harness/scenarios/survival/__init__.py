"""Scenarios in which a character tries to stay alive: escape, fear, finding a way, and wounds that kill."""
