"""The being's history: snapshots for scrubbing, what-if branches, and time series for plots."""
