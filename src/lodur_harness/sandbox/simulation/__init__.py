"""Steps a level or a scenario, and keeps its history for scrubbing and undo."""
