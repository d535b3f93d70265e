"""What a stage does for hands: it finds handholds, makes grips, and measures their load."""
