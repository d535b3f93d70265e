"""Scenarios of the hands: carrying, aiming, hanging and dragging."""
