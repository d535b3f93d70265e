"""Scenarios that show perception and the reflexes: withdrawal, startle and bracing."""
