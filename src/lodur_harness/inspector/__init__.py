"""What both worlds share for debugging: inspection, plots, commands on a character, and a history for scrubbing."""
