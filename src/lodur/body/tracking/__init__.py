"""The learned tracker's kernels: what a policy sees, and how its actions become joint drives."""
