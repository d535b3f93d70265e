"""Turns an engine's geometry and contacts into the reports that a crowd takes."""
