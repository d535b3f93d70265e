"""Plans routes through a level, a little in each frame."""
