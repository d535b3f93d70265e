"""Vectors, quaternions, coordinate frames and inverse kinematics, as kernels."""
