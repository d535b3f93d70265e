"""Sweeps and their workers."""
