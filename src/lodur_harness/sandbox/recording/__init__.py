"""A sandbox run as one file: how it began, all that was done to it, and a checksum of the world after each step."""
