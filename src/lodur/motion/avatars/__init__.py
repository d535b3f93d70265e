"""Skinned characters: which bone is which, and the mapping of poses between their skeletons and the rig."""
