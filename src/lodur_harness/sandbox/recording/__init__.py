"""Records a sandbox run as one file: its start, every input, and a checksum of the world after each step."""
