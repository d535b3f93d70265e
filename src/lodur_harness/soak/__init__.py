"""Random play through the sandbox's own commands, watched for NaNs, crashes, leaks and silent resets."""

from lodur_harness.soak.run import Report, soak

__all__ = ["Report", "soak"]
